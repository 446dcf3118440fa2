//! A file's problems as one column of the cache. Their public JSON will not do, since it has the
//! remedy as a finished sentence.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::{Deserialize, Serialize};

use crate::base::remedy::{Part, Remedy};
use crate::model::{Problem, ProblemCode, Severity};

/// An empty list is stored as null.
pub struct ProblemList(pub Vec<Problem>);

#[derive(Serialize, Deserialize)]
struct Cached {
    code: ProblemCode,
    severity: Severity,
    path: String,
    line: usize,
    message: String,
    remedy: Vec<Part>,
}

impl ProblemList {
    pub fn to_column(&self) -> rusqlite::Result<Option<String>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let cached: Vec<Cached> = self.0.iter().cloned().map(Cached::from).collect();
        match serde_json::to_string(&cached) {
            Ok(json) => Ok(Some(json)),
            Err(error) => Err(rusqlite::Error::ToSqlConversionFailure(error.into())),
        }
    }
}

impl FromSql for ProblemList {
    /// A damaged list fails as SQLite's own errors do, so the cache is rebuilt.
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let cached: Vec<Cached> = serde_json::from_str(value.as_str()?)
            .map_err(|error| FromSqlError::Other(error.into()))?;
        Ok(ProblemList(cached.into_iter().map(Problem::from).collect()))
    }
}

impl From<Problem> for Cached {
    fn from(problem: Problem) -> Cached {
        Cached {
            code: problem.code,
            severity: problem.severity,
            path: problem.path,
            line: problem.line,
            message: problem.message,
            remedy: problem.remedy.parts,
        }
    }
}

impl From<Cached> for Problem {
    fn from(cached: Cached) -> Problem {
        Problem {
            code: cached.code,
            severity: cached.severity,
            path: cached.path,
            line: cached.line,
            message: cached.message,
            remedy: Remedy {
                parts: cached.remedy,
            },
        }
    }
}
