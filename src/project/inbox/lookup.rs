//! Finds the draft that a user means.

use anyhow::Result;

use super::{DraftFile, DraftState, Drafts, Inbox};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::clip;
use crate::model::name;

/// As for an entry, a shorter start of an id is more likely a slip than a name.
const SHORTEST_PREFIX: usize = 4;

impl Inbox<'_> {
    /// Takes an id, a unique prefix of one, a slug or a path. The file may be a damaged one.
    pub fn find(&self, state: DraftState, typed: &str) -> Result<DraftFile> {
        match &self.called(state, typed)?[..] {
            [] => Err(self.not_found(state, typed)?),
            [file] => Ok(file.clone()),
            files => {
                let mut message = format!("`{typed}` could mean {} drafts:", files.len());
                for file in files.iter().take(20) {
                    message += &format!("\n  {}", file.path);
                }
                Err(Code::Ambiguous.because(message, "name one by its id or its path"))
            }
        }
    }

    /// Each draft once, in the order given.
    pub fn find_all(&self, state: DraftState, typed: &[String]) -> Result<Vec<DraftFile>> {
        let mut files: Vec<DraftFile> = Vec::new();
        for name in typed {
            let file = self.find(state, name)?;
            if files.iter().all(|known| known.path != file.path) {
                files.push(file);
            }
        }
        Ok(files)
    }

    /// The state of the draft that has this name, if one has.
    pub fn state_of(&self, typed: &str) -> Result<Option<DraftState>> {
        for state in [DraftState::Waiting, DraftState::Dismissed] {
            if !self.called(state, typed)?.is_empty() {
                return Ok(Some(state));
            }
        }
        Ok(None)
    }

    fn called(&self, state: DraftState, typed: &str) -> Result<Vec<DraftFile>> {
        let wanted = typed.trim().to_lowercase();
        let is_called = |file: &DraftFile, id: &str| {
            id == wanted
                || wanted.len() >= SHORTEST_PREFIX && id.starts_with(&wanted)
                || name::slug_of(&file.name, id) == wanted
                || file.path == typed
        };
        let Drafts {
            mut readable,
            mut damaged,
        } = self.drafts(state)?;
        readable.retain(|draft| is_called(&draft.file, &draft.entry().id));
        damaged.retain(|draft| is_called(&draft.file, &draft.file.id()));
        Ok(Drafts { readable, damaged }.into_files())
    }

    fn not_found(&self, state: DraftState, typed: &str) -> Result<anyhow::Error> {
        let message = format!("no {} draft is called `{}`", state.name(), clip(typed, 100));
        let remedy = match (self.state_of(typed)?, state) {
            (Some(DraftState::Dismissed), _) => remedy![
                "it was dismissed; bring it back with ",
                Command::memory("inbox --restore").value(typed)
            ],
            (Some(DraftState::Waiting), _) => remedy![
                "it is waiting; see it with ",
                Command::memory("inbox").value(typed)
            ],
            (None, DraftState::Waiting) => remedy!["see ", Command::memory("inbox --list")],
            (None, DraftState::Dismissed) => remedy!["see ", Command::memory("inbox --dismissed")],
        };
        Ok(Code::NotFound.because(message, remedy))
    }

    /// The error for a name that no entry has, if a draft has it.
    pub fn not_an_entry(&self, typed: &str) -> Option<anyhow::Error> {
        let question = "whether a draft has that name";
        let (what, command) = match self.project.or_unknown(question, self.state_of(typed))?? {
            DraftState::Waiting => ("a draft that waits in the inbox", "inbox"),
            DraftState::Dismissed => ("a draft that was dismissed", "inbox --dismissed"),
        };
        Some(Code::NotFound.because(
            format!("`{typed}` is not an entry, but {what}"),
            remedy!["see it with ", Command::memory(command).value(typed)],
        ))
    }
}
