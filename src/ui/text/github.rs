//! GitHub's workflow commands, which put a note on a line of a pull request.

use std::fmt;

use crate::base::remedy::Command;
use crate::base::text::{clip, printable};
use crate::model::{Problem, Severity};
use crate::ops::review::{MadeStale, Review};

struct Annotation {
    severity: Severity,
    path: String,
    line: usize,
    title: String,
    message: String,
}

pub fn problems(problems: &[Problem]) -> String {
    let mut text = String::new();
    for problem in problems {
        let annotation = Annotation {
            severity: problem.severity,
            path: problem.path.clone(),
            line: problem.line,
            title: "git memory".to_owned(),
            message: format!("{}\n{}", problem.message, problem.remedy),
        };
        text += &annotation.to_string();
    }
    text
}

/// The problems, and a warning on each piece of code that changed under an entry.
pub fn review(review: &Review) -> String {
    let mut text = problems(&review.problems);
    for MadeStale { entry, changes } in &review.made_stale {
        let confirm = Command::memory("confirm").value(&entry.id);
        let advice = format!("Reread {}: if it still holds, run `{confirm}`.", entry.path);
        for change in changes {
            let verdict = &change.verdict;
            // Code that is gone has no line, so the entry gets the note.
            let (path, line) = match verdict.spans.first() {
                Some(span) => (verdict.path(), span.0),
                None => (entry.path.clone(), 1),
            };
            let annotation = Annotation {
                severity: Severity::Warning,
                path,
                line,
                title: format!("This may no longer hold: {}", clip(&entry.title, 200)),
                message: format!("{verdict}. {advice}"),
            };
            text += &annotation.to_string();
        }
    }
    text
}

impl fmt::Display for Annotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let (file, title) = (escaped_property(&self.path), escaped_property(&self.title));
        let (line, message) = (self.line, escaped(&self.message));
        writeln!(
            f,
            "::{level} file={file},line={line},title={title}::{message}"
        )
    }
}

fn escaped(text: &str) -> String {
    // The runner also obeys `##[…]` anywhere in a line.
    printable(text)
        .replace('%', "%25")
        .replace('\n', "%0A")
        .replace("##[", "## [")
}

fn escaped_property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}
