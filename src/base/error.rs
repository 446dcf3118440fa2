//! The error that users see: what failed, a stable code, and what to do next.

use std::fmt;

use serde::Serialize;

use super::remedy::Remedy;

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
    /// A fault of ours, or of a library that we use.
    Internal,
}

impl Code {
    pub fn because(self, message: impl Into<String>, remedy: impl Into<Remedy>) -> anyhow::Error {
        Failure {
            code: self,
            message: message.into(),
            remedy: remedy.into(),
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
    #[serde(rename = "hint")]
    pub remedy: Remedy,
}

impl Failure {
    /// Gives any error a code and a remedy, and keeps the context that was added on its way up.
    pub fn of(error: &anyhow::Error) -> Failure {
        let message = format!("{error:#}");
        if let Some(failure) = error.downcast_ref::<Failure>() {
            return Failure {
                message,
                ..failure.clone()
            };
        }
        let (code, remedy) = match error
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
                Code::Internal,
                "this may be a fault in git-memory; run it again with GIT_MEMORY_LOG=debug, \
                 and report what that shows",
            ),
        };
        Failure {
            code,
            message,
            remedy: remedy.into(),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
