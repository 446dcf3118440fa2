//! What a user can do about a failure or a finding.
//!
//! A remedy is words and commands. The commands stay data until a front end words them for its
//! reader, so nothing has to search a sentence for them, and every value in one is quoted for the
//! shell.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Builds a [`Remedy`] from words and commands, in the order in which they are read.
///
/// ```text
/// remedy!["reread it, and run ", Command::memory("confirm").value(id)]
/// ```
macro_rules! remedy {
    ($($part:expr),+ $(,)?) => {
        $crate::base::remedy::Remedy::default()$(.then($part))+
    };
}
pub(crate) use remedy;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remedy {
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Words(String),
    Command(Command),
}

/// A command line to suggest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    pub program: Program,
    /// The fixed words after the program, such as `task done` or `list --all`.
    pub opening: Cow<'static, str>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Program {
    GitMemory,
    Git,
    /// The command's opening names it.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Argument {
    /// Flags and placeholders of our own, which are shown as they are.
    Fixed(Cow<'static, str>),
    /// An id, a path or other text that came from outside, which is quoted.
    Value(String),
}

impl Remedy {
    pub fn then(mut self, more: impl Into<Remedy>) -> Remedy {
        self.parts.extend(more.into().parts);
        self
    }

    pub fn has_command(&self) -> bool {
        self.parts
            .iter()
            .any(|part| matches!(part, Part::Command(_)))
    }

    /// The remedy as a sentence, with each command as `word_command` puts it.
    pub fn worded(&self, word_command: impl Fn(&Command) -> String) -> String {
        let mut sentence = String::new();
        for part in &self.parts {
            match part {
                Part::Words(words) => sentence += words,
                Part::Command(command) => sentence += &word_command(command),
            }
        }
        sentence
    }
}

impl Command {
    pub fn memory(opening: &'static str) -> Command {
        Command::of(Program::GitMemory, opening)
    }

    pub fn git(opening: &'static str) -> Command {
        Command::of(Program::Git, opening)
    }

    pub fn other(opening: &'static str) -> Command {
        Command::of(Program::Other, opening)
    }

    fn of(program: Program, opening: &'static str) -> Command {
        Command {
            program,
            opening: opening.into(),
            arguments: Vec::new(),
        }
    }

    /// Only text of our own has the static lifetime, so nothing that a user typed can go unquoted.
    pub fn words(mut self, words: &'static str) -> Command {
        self.arguments.push(Argument::Fixed(words.into()));
        self
    }

    pub fn value(mut self, value: impl fmt::Display) -> Command {
        self.arguments.push(Argument::Value(value.to_string()));
        self
    }
}

/// The line to paste into a shell.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = match self.program {
            Program::GitMemory => "git memory ",
            Program::Git => "git ",
            Program::Other => "",
        };
        write!(f, "{program}{}", self.opening)?;
        for argument in &self.arguments {
            match argument {
                Argument::Fixed(words) => write!(f, " {words}")?,
                Argument::Value(value) => write!(f, " {}", shell_words::quote(value))?,
            }
        }
        Ok(())
    }
}

/// The wording for someone at a shell.
impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|command| format!("`{command}`")))
    }
}

/// In JSON a remedy is the `hint`, one string.
impl Serialize for Remedy {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl From<String> for Remedy {
    fn from(words: String) -> Remedy {
        Remedy {
            parts: vec![Part::Words(words)],
        }
    }
}

impl From<&str> for Remedy {
    fn from(words: &str) -> Remedy {
        words.to_owned().into()
    }
}

impl From<Command> for Remedy {
    fn from(command: Command) -> Remedy {
        Remedy {
            parts: vec![Part::Command(command)],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_each_value_back_as_one_word() {
        for value in ["a b.py#f", "it's", "$(touch x)", "*", "", "two\nlines"] {
            let command = Command::git("add").words("--force").value(value);
            let words = shell_words::split(&command.to_string()).unwrap();
            assert_eq!(words, ["git", "add", "--force", value]);
        }
    }

    #[test]
    fn commands_are_known_by_their_type_and_not_by_the_wording() {
        let remedy = remedy!["run ", Command::memory("confirm").value("k3f9x2ab")];
        assert!(remedy.has_command());
        assert_eq!(remedy.to_string(), "run `git memory confirm k3f9x2ab`");
        assert!(!Remedy::from("the title quotes `git status`").has_command());
    }
}
