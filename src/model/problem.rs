//! A fault in a file, with its place and its remedy.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::error::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub code: Cow<'static, str>,
    pub severity: Severity,
    pub path: String,
    pub line: usize,
    pub message: String,
    pub hint: String,
}

impl Problem {
    pub fn error(
        code: &'static str,
        line: usize,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        // A message may quote a value, and the value may be a credential.
        let message = super::secret::redact(&message.into());
        Problem {
            code: code.into(),
            severity: Severity::Error,
            path: String::new(),
            line,
            message,
            hint: hint.into(),
        }
    }

    pub fn warning(
        code: &'static str,
        line: usize,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Problem {
            severity: Severity::Warning,
            ..Self::error(code, line, message, hint)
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
        let code = match &*self.code {
            "secret" => Code::Secret,
            "limit" => Code::Limit,
            "newer_format" => Code::NewerFormat,
            "unreadable" => Code::Io,
            _ => Code::Invalid,
        };
        code.because(self.to_string(), self.hint)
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
    // These come with text that was pasted from a page, and hide nothing themselves.
    let is_harmless = |c: char| {
        c.is_control()
            || matches!(
                c,
                '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{2060}' | '\u{feff}'
            )
    };
    let on_line = |(index, line): (usize, &str)| {
        let found = line
            .chars()
            .filter(|&c| crate::base::text::is_unprintable(c))
            .min_by_key(|&c| is_harmless(c))?;
        let make = if is_harmless(found) {
            Problem::warning
        } else {
            Problem::error
        };
        let message = format!(
            "this line holds the invisible character U+{:04X}",
            u32::from(found)
        );
        Some(make(
            "hidden_unicode",
            index + 1,
            message,
            "retype the line without it",
        ))
    };
    text.lines().enumerate().filter_map(on_line).collect()
}
