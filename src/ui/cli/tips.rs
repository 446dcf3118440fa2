//! Tips for a mistaken command line that clap cannot give: what a wrong guess was meant to do, and
//! that a text needs quotes.

use std::ffi::OsString;

use clap::CommandFactory;
use clap::error::{ContextKind, ErrorKind};

use super::Cli;
use crate::base::remedy::Command;
use crate::model::Kind;

/// The command under which people guess, the words that they try there, and the command for that.
const GUESSES: &[(&str, &[&str], &str)] = &[
    ("", &["add", "new", "create", "save", "note"], "remember"),
    ("", &["search", "find", "grep", "query"], "recall"),
    ("", &["rm", "remove", "delete", "archive"], "forget"),
    ("", &["ls"], "list"),
    (
        "",
        &["answer", "reply"],
        "handoff --answered 'ID/N: the answer'",
    ),
    ("", &["ask"], "handoff --question TEXT"),
    ("", &["done", "finish", "close"], "task done TASK"),
    ("", &["start", "claim"], "task start"),
    ("", &["next"], "task next"),
    ("", &["tasks", "todo"], "task list"),
    ("", &["milestones"], "plan"),
    (
        "",
        &["supersede", "replace"],
        "remember TITLE --supersedes ENTRY",
    ),
    ("", &["install"], "init"),
    ("milestone", &["list", "ls", "show"], "plan"),
    ("milestone", &["new", "create"], "milestone add TITLE"),
    (
        "milestone",
        &["done", "finish"],
        "milestone close MILESTONE",
    ),
    ("task", &["ls"], "task list"),
    ("task", &["new", "create"], "task add TITLE"),
    ("task", &["close", "finish"], "task done TASK"),
    (
        "task",
        &["drop", "rm", "remove"],
        "task done TASK --drop REASON",
    ),
    ("task", &["show"], "show TASK"),
    ("task", &["edit"], "edit TASK"),
    ("hooks", &["list", "ls"], "hooks status"),
    ("hooks", &["rm", "remove"], "hooks uninstall"),
];

/// The same, for the guesses that no one command answers.
const EXPLANATIONS: &[(&str, &[&str], &str)] = &[
    (
        "",
        &["questions", "question"],
        "`git memory brief` lists the open questions, and \
         `git memory handoff --answered 'ID/N: the answer'` closes one",
    ),
    (
        "",
        &["uninstall", "deinit"],
        "`git memory hooks uninstall` removes the hooks, and `git memory man --uninstall` the man \
         pages",
    ),
    (
        "task",
        &["move", "mv"],
        "a task's label names its milestone, so add it there with \
         `git memory task add MILESTONE TITLE`, and `git memory forget` the old one",
    ),
    (
        "doctor",
        &["--fix"],
        "`doctor` changes nothing, and each finding names its own fix, such as \
         `git memory check --fix` or `git memory stale --fix`",
    ),
];

/// A command line, as far as it names commands that exist.
pub struct Typed {
    /// Such as `task done`. It is empty if no command was named.
    command: String,
    /// The first word after the command that is no option.
    first_word: Option<String>,
}

impl Typed {
    pub fn of(args: &[OsString]) -> Typed {
        let words = args.iter().skip(1).map(|word| word.to_string_lossy());
        let mut words = words
            .filter(|word| !word.starts_with('-') && word != "help")
            .peekable();
        let root = Cli::command();
        let mut command = &root;
        let mut names = Vec::new();
        while let Some(below) = words
            .peek()
            .and_then(|word| command.find_subcommand(&**word))
        {
            command = below;
            names.push(below.get_name());
            words.next();
        }
        Typed {
            command: names.join(" "),
            first_word: words.next().map(String::from),
        }
    }

    /// The command that prints this command's help.
    pub fn help(&self) -> Command {
        let names = self.command.split_whitespace();
        names.fold(Command::memory("help"), Command::value)
    }

    pub fn tip(&self, error: &clap::Error) -> Option<String> {
        let word = match error.kind() {
            ErrorKind::InvalidSubcommand => error.get(ContextKind::InvalidSubcommand)?,
            ErrorKind::UnknownArgument => error.get(ContextKind::InvalidArg)?,
            _ => return None,
        };
        let word = word.to_string();
        if let Some(meant) = self.look_up(GUESSES, &word) {
            return Some(command_for_that(&Command::memory(meant)));
        }
        if let Some(explanation) = self.look_up(EXPLANATIONS, &word) {
            return Some(explanation.to_owned());
        }
        if word.starts_with('-') {
            return None;
        }
        if self.first_word.as_ref() == Some(&word) {
            return self.tip_for_listing(&word);
        }
        (error.kind() == ErrorKind::UnknownArgument)
            .then(|| "a text of several words needs quotes".to_owned())
    }

    fn look_up(&self, table: &[(&str, &[&str], &'static str)], word: &str) -> Option<&'static str> {
        let mut rows = table.iter();
        let row = rows.find(|(under, words, _)| *under == self.command && words.contains(&word));
        row.map(|(_, _, answer)| *answer)
    }

    /// For `list decisions`, and for `decisions` alone.
    fn tip_for_listing(&self, word: &str) -> Option<String> {
        let kind = Kind::parse(word).map(|named| named.kind);
        match (self.command.as_str(), kind.filter(|kind| !kind.is_custom())) {
            ("" | "list", Some(kind)) => {
                Some(command_for_that(&Command::memory("list -t").value(kind)))
            }
            ("list", None) => Some(
                "`git memory list -t TYPE` lists one type, and `git memory recall WORDS` searches"
                    .to_owned(),
            ),
            _ => None,
        }
    }
}

fn command_for_that(command: &Command) -> String {
    format!("the command for that is `{command}`")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::cli::parse;

    #[test]
    fn every_guess_is_wrong_and_every_command_that_a_tip_names_parses() {
        let parses = |line: String| {
            let words = shell_words::split(&format!("git-memory {line}")).unwrap();
            parse(&Vec::from_iter(words.iter().map(Into::into))).is_ok()
        };
        for (under, words, _) in GUESSES.iter().chain(EXPLANATIONS) {
            for word in *words {
                assert!(!parses(format!("{under} {word}")), "{under} {word}");
            }
        }
        for (_, _, meant) in GUESSES {
            let is_bare_name = Cli::command().find_subcommand(meant).is_some();
            assert!(is_bare_name || parses((*meant).to_owned()), "{meant}");
        }
    }
}
