//! A fault in a file, with its place and its remedy.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::error::Code;
use crate::base::remedy::Remedy;
use crate::base::text::is_unprintable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// The `code` of a problem in JSON. Scripts depend on these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemCode {
    /// The file is not text in an encoding that we read.
    Encoding,
    Yaml,
    /// A key has a value that it cannot have.
    Field,
    Anchor,
    /// A pattern in `forbid` or `require` cannot be used.
    Rule,
    Limit,
    /// A merge conflict's marker is in the file.
    Conflict,
    Secret,
    HiddenUnicode,
    Config,
    NewerFormat,
    Unreadable,
    Symlink,
    /// Only one of git's filters could restore or protect the text.
    Filtered,
    Ignored,
    DuplicateId,
    MissingId,
    MissingHash,
    UnknownType,
    DanglingLink,
    /// Entries supersede each other, so none of them is in force.
    SupersedeCycle,
    /// Something that the answer depends on could not be read.
    CannotTell,
    Moved,
    Stale,
    /// An instruction file cites something that is gone.
    DeadReference,
    Unreviewed,
    Duplicate,
    Contradiction,
    RecurringLesson,
    TwoSuccessors,
    SharedLabel,
    ClosedMilestone,
    /// Tasks wait for each other.
    Cycle,
    Hooks,
    Prettier,
    /// An earlier version wrote the texts that agents get.
    OutdatedSetup,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub code: ProblemCode,
    pub severity: Severity,
    pub path: String,
    pub line: usize,
    pub message: String,
    #[serde(rename = "hint")]
    pub remedy: Remedy,
}

impl Problem {
    pub fn error(
        code: ProblemCode,
        line: usize,
        message: impl Into<String>,
        remedy: impl Into<Remedy>,
    ) -> Self {
        // A message may quote a value, and the value may be a credential.
        let message = super::secret::redact(&message.into());
        Problem {
            code,
            severity: Severity::Error,
            path: String::new(),
            line,
            message,
            remedy: remedy.into(),
        }
    }

    pub fn warning(
        code: ProblemCode,
        line: usize,
        message: impl Into<String>,
        remedy: impl Into<Remedy>,
    ) -> Self {
        Problem {
            severity: Severity::Warning,
            ..Self::error(code, line, message, remedy)
        }
    }

    pub fn at(self, path: impl Into<String>) -> Self {
        Problem {
            path: path.into(),
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn into_error(self) -> anyhow::Error {
        let message = self.to_string();
        self.into_error_saying(message)
    }

    /// For a caller that can name the place better than by a path and a line.
    pub fn into_error_saying(self, message: String) -> anyhow::Error {
        let code = match self.code {
            ProblemCode::Secret => Code::Secret,
            ProblemCode::Limit => Code::Limit,
            ProblemCode::NewerFormat => Code::NewerFormat,
            ProblemCode::Unreadable => Code::Io,
            _ => Code::Invalid,
        };
        code.because(message, self.remedy)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(f, "line {}: {}", self.line, self.message),
            path => write!(f, "{path}:{}: {}", self.line, self.message),
        }
    }
}

/// The place of the first character on each line that could hide text from a reviewer.
pub(super) fn hidden_characters(text: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let hidden = line.chars().filter(|&c| is_unprintable(c));
        let Some(worst) = hidden.min_by_key(|&c| is_harmless(c)) else {
            continue;
        };
        let message = format!(
            "this line holds the invisible character U+{:04X}",
            u32::from(worst)
        );
        let remedy = "retype the line without it";
        let mut problem = Problem::error(ProblemCode::HiddenUnicode, index + 1, message, remedy);
        if is_harmless(worst) {
            problem.severity = Severity::Warning;
        }
        problems.push(problem);
    }
    problems
}

/// These come with text that was pasted from a page, and hide nothing themselves.
fn is_harmless(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{2060}' | '\u{feff}'
        )
}
