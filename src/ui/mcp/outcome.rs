//! What became of a call, and what is left for a person. The server says this itself, outside the
//! quoted data, where no entry can imitate it and a long answer cannot cut it off.

use crate::project::{Project, Standing, View};
use crate::store::{FOLDER, Scope};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The answer is all there is to say.
    Read,
    /// It lists changes that a person has to approve.
    Proposed,
    /// It shows drafts.
    Waiting,
    Drafted,
    /// A draft was asked for, but an entry or a dismissed draft says the same.
    NotDrafted,
    /// It was a write, and a commit has all of it already.
    Committed,
    Uncommitted,
    /// It went into the store that stays in this clone.
    Private,
}

impl Outcome {
    /// Of a write to this entry.
    pub fn of_writing(project: &Project, entry: &View) -> Outcome {
        // A confirmation is a new file beside an entry that stays as it was committed.
        let has_new_files = !project.shared().created().is_empty();
        match entry.standing {
            _ if entry.store == Scope::Local => Outcome::Private,
            Standing::Branch | Standing::Merged if !has_new_files => Outcome::Committed,
            _ => Outcome::Uncommitted,
        }
    }

    pub fn is_write(self) -> bool {
        !matches!(self, Outcome::Read | Outcome::Proposed | Outcome::Waiting)
    }

    pub fn note(self) -> Option<String> {
        Some(match self {
            Outcome::Read | Outcome::Committed => return None,
            Outcome::Proposed => "Nothing was changed, and no tool applies a proposal. A person \
                goes through them with `git memory consolidate`, and can copy any entry to the \
                brain with `git memory promote ENTRY`."
                .to_owned(),
            Outcome::Waiting => {
                "No tool accepts a draft. A person does, with `git memory inbox`.".to_owned()
            }
            Outcome::Drafted => "Saved as a draft, uncommitted and in this clone only. It waits \
                for a person to accept it with `git memory inbox`."
                .to_owned(),
            Outcome::NotDrafted => "No draft was made, and no entry was changed.".to_owned(),
            Outcome::Uncommitted => format!(
                "Saved, and uncommitted: nobody else has it until {FOLDER}/ is committed, which no \
                 tool does."
            ),
            Outcome::Private => "Saved in this clone only. It is never committed.".to_owned(),
        })
    }
}
