//! Which entries may link to which.

use anyhow::Result;

use super::Project;
use crate::base::error::Code;
use crate::store::{Scope, Stored};

impl Project {
    /// Refuses links from an entry in `scope` that others could not follow. A local entry is read
    /// in this clone alone, so it may link to any store.
    pub fn must_be_linkable(&self, scope: Scope, targets: &[Stored]) -> Result<()> {
        if scope == Scope::Local {
            return Ok(());
        }
        let Some(private) = targets.iter().find(|target| target.scope != scope) else {
            return Ok(());
        };
        let message = format!(
            "a {} entry cannot link to the {} entry {}",
            scope.name(),
            private.scope.name(),
            private.entry.id
        );
        Err(Code::Invalid.because(
            message,
            "others would not have it; leave the link out, or add --local",
        ))
    }
}
