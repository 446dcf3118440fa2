//! GitHub's workflow commands, which put a note on a line of a pull request.

use crate::base::text::{clip, printable};
use crate::model::Problem;
use crate::ops::review::Review;

fn annotation(level: &str, path: &str, line: usize, title: &str, message: &str) -> String {
    // The runner also obeys `##[…]` anywhere in a line.
    let data = |text: &str| {
        printable(text)
            .replace('%', "%25")
            .replace('\n', "%0A")
            .replace("##[", "## [")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    format!(
        "::{level} file={},line={line},title={}::{}\n",
        property(path),
        property(title),
        data(message)
    )
}

pub fn problems(problems: &[Problem]) -> String {
    let one = |problem: &Problem| {
        let level = if problem.is_error() {
            "error"
        } else {
            "warning"
        };
        annotation(
            level,
            &problem.path,
            problem.line,
            "git memory",
            &format!("{}\n{}", problem.message, problem.remedy),
        )
    };
    problems.iter().map(one).collect()
}

/// The problems, and a warning on each piece of code that changed under an entry.
pub fn review(review: &Review) -> String {
    let warnings = review.made_stale.iter().flat_map(|stale| {
        stale.changes.iter().map(move |change| {
            let (entry, verdict) = (&stale.entry, &change.verdict);
            let (path, line) = verdict
                .spans
                .first()
                .map_or((entry.path.clone(), 1), |span| (verdict.path(), span.0));
            let message = format!(
                "{verdict}. Reread {}: if it still holds, run `git memory confirm {}`.",
                entry.path, entry.id
            );
            annotation(
                "warning",
                &path,
                line,
                &format!("This may no longer hold: {}", clip(&entry.title, 200)),
                &message,
            )
        })
    });
    problems(&review.problems) + &warnings.collect::<String>()
}
