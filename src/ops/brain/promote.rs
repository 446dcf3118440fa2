//! The second half of `promote --move`. The copy is made by `project::brain::Promotion`.

use anyhow::Result;

use crate::base::error::Code;
use crate::model::Status;
use crate::model::lifecycle::StatusChange;
use crate::project::Project;
use crate::store::Stored;

/// `copied` is the entry as it went to the brain. If it was edited since, as while the user was
/// being asked, the brain lacks that edit, and the entry stays in force.
pub fn archive_original(project: &Project, copied: &Stored) -> Result<Stored> {
    let archive = StatusChange::to(Status::Archived).because(Some("Moved to the brain"));
    project.write(copied.scope, |transaction| {
        transaction.change(copied, |current| {
            if current.document.source() != copied.document.source() {
                return Err(Code::Conflict.because(
                    format!(
                        "{} changed as it was copied, and is not archived",
                        copied.path
                    ),
                    "promote it again",
                ));
            }
            project.apply_status(current, &archive)
        })
    })
}
