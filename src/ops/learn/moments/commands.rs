//! Whether a command that worked is the mended form of one that failed.
//!
//! Most failures are a test that fails or a guess at a path, and teach nothing. What does teach is
//! the same command again with a step, a wrapper or a variable before it, or with other flags.

use serde::{Deserialize, Serialize};

use crate::base::text::is_among;
use crate::ops::learn::event::Cause;

/// Programs that are the same in every project, and with which agents only look around.
const EVERYDAY: &str = "awk cat cd cp curl diff echo find git grep head jq ls mkdir mv nl printf \
    ps rg rm sed sleep sort stat tail test timeout wc which xargs";
/// A longer command is a script for the occasion.
const LONGEST_COMMAND: usize = 160;
const MOST_ADDED_WORDS: usize = 6;

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub command: String,
    pub cause: Cause,
}

/// The weight of the lesson, if `worked` mends the failure.
pub fn mends(failure: &Failure, worked: &str) -> Option<f64> {
    let is_plain =
        |command: &str| command.len() <= LONGEST_COMMAND && !command.trim().contains('\n');
    // After a new pipe or `||`, it is another program's exit code that we see.
    let is_masked =
        worked.matches(['|', ';']).count() > failure.command.matches(['|', ';']).count();
    if !is_plain(&failure.command) || !is_plain(worked) || is_masked {
        return None;
    }
    if folder(&failure.command) != folder(worked) {
        return None;
    }
    let (before, after) = (words(&failure.command), words(worked));
    let program = program(&before)?;
    let added = Vec::from_iter(after.iter().filter(|word| !before.contains(word)));
    let removed = Vec::from_iter(before.iter().filter(|word| !after.contains(word)));
    let kept = before.len() - removed.len();
    let asks_for_help = added
        .iter()
        .any(|word| is_among(word, "--help -h --version which"));
    let is_much_the_same = removed.len() <= kept && added.len() <= MOST_ADDED_WORDS;
    if is_among(program, EVERYDAY) || before == after || !is_much_the_same || asks_for_help {
        return None;
    }
    // `rm ./tool` ends as `./tool` does, but does not run it.
    if self::program(&after).is_some_and(|it| is_among(it, EVERYDAY)) && !after.contains(&"&&") {
        return None;
    }
    let is_prepared = after.ends_with(&before);
    let has_new_flags = added.iter().any(|word| word.starts_with('-'));
    match failure.cause {
        Cause::Setup if is_prepared => Some(5.0),
        Cause::Setup => Some(3.5),
        Cause::Other if is_prepared => Some(3.5),
        Cause::Usage => Some(2.5),
        Cause::Other if has_new_flags && removed.is_empty() => Some(1.5),
        Cause::Other => None,
    }
}

/// The folder that a command begins by going to.
pub fn folder(command: &str) -> Option<&str> {
    let (folder, _) = command
        .trim_start()
        .strip_prefix("cd ")?
        .split_once(['&', ';'])?;
    Some(folder.trim().trim_matches(['"', '\'']))
}

/// Without a leading `cd`, and without redirections.
fn words(command: &str) -> Vec<&str> {
    let mut words = Vec::from_iter(command.split_whitespace());
    if let ["cd", _, "&&", ..] = words[..] {
        words.drain(..3);
    }
    words.retain(|word| !word.starts_with("2>"));
    words
}

fn program<'a>(words: &[&'a str]) -> Option<&'a str> {
    words.iter().copied().find(|word| !word.contains('='))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_command_in_a_better_form_is_a_lesson() {
        use Cause::{Other, Setup, Usage};
        for (failed, cause, worked, is_lesson) in [
            ("pytest tests/", Setup, "uv run pytest tests/", true),
            ("make check", Other, "DATABASE=test make check", true),
            (
                "npm run test --watch=no",
                Usage,
                "npm run test -- --run",
                true,
            ),
            (
                "python manage.py check",
                Setup,
                "python3 manage.py check",
                true,
            ),
            ("cargo test", Other, "cargo test", false),
            ("cargo test", Other, "cargo test 2>&1 | tail", false),
            ("cargo test", Other, "cd /work && cargo test", false),
            ("cargo test", Setup, "cargo test || true", false),
            ("cargo test parse", Other, "cargo test lexer", false),
            ("tox -e py", Usage, "tox -e py --help", false),
            ("./tool", Other, "rm ./tool", false),
            ("ls --nope src", Usage, "ls src", false),
            ("pytest tests/", Setup, "cargo build", false),
        ] {
            let failure = Failure {
                command: failed.to_owned(),
                cause,
            };
            assert_eq!(mends(&failure, worked).is_some(), is_lesson, "{worked}");
        }
    }
}
