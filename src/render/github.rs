//! GitHub's workflow commands, which put a note on a line of a pull request.

use crate::entry::Problem;
use crate::text::printable;

pub fn annotation(level: &str, path: &str, line: usize, title: &str, message: &str) -> String {
    // The runner also obeys `##[…]` anywhere in a line.
    let data = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A").replace("##[", "## [");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    format!("::{level} file={},line={line},title={}::{}\n", property(path), property(title), data(message))
}

pub fn problems(problems: &[Problem]) -> String {
    let one = |problem: &Problem| {
        let level = if problem.is_error() { "error" } else { "warning" };
        annotation(
            level,
            &problem.path,
            problem.line,
            "git memory",
            &format!("{}\n{}", problem.message, problem.hint),
        )
    };
    problems.iter().map(one).collect()
}
