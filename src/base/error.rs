//! The error that users see: what failed, a stable code, and what to do next.

use std::fmt;

use serde::Serialize;

/// The `code` of a JSON error. Scripts depend on these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Usage,
    NoRepository,
    NotFound,
    Ambiguous,
    Invalid,
    Secret,
    Limit,
    NewerFormat,
    Conflict,
    NeedsApproval,
    Git,
    Io,
    Network,
}

impl Code {
    pub fn because(self, message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
        Failure {
            code: self,
            message: message.into(),
            hint: hint.into(),
        }
        .into()
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Code::Usage => 2,
            Code::NeedsApproval => 4,
            _ => 3,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub code: Code,
    pub message: String,
    pub hint: String,
}

impl Failure {
    /// Gives any error a code and a hint, and keeps the context that was added on its way up.
    pub fn of(error: &anyhow::Error) -> Failure {
        let message = format!("{error:#}");
        if let Some(failure) = error.downcast_ref::<Failure>() {
            return Failure {
                message,
                ..failure.clone()
            };
        }
        let (code, hint) = match error
            .downcast_ref::<std::io::Error>()
            .map(std::io::Error::kind)
        {
            Some(std::io::ErrorKind::StorageFull) => {
                (Code::Io, "free some disk space, and run it again")
            }
            Some(_) => (
                Code::Io,
                "check that path and its permissions, and run it again",
            ),
            None => (
                Code::Git,
                "check the repository with `git status` and `git fsck`",
            ),
        };
        Failure {
            code,
            message,
            hint: hint.into(),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
