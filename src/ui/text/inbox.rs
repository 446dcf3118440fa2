//! Drafts, and where a new entry went.

use super::{BAD, FAINT, ID, Page, Report, STRONG};
use crate::base::remedy::{Command, remedy};
use crate::base::text::clip;
use crate::ops::remember::Remembered;
use crate::ops::remember::inbox::{DraftView, Listing};
use crate::project::inbox::DraftState;
use crate::store::Scope;

impl Page {
    /// What became of a new entry, where its path does not say it all.
    pub(super) fn placement(&mut self, remembered: &Remembered) -> &mut Page {
        let placement = &remembered.placement;
        if let Some(path) = &placement.created_brain {
            self.note(format!("Created the brain at {path}."));
        }
        let waits = match (remembered.created, remembered.updated) {
            (true, _) => "It waits in the inbox",
            (false, true) => {
                "That was drafted already, and has what the flags add. It waits in the inbox"
            }
            (false, false) => "That was drafted already. It waits in the inbox",
        };
        match placement.draft {
            Some(DraftState::Waiting) => self.advise(remedy![
                waits,
                ", and is not recalled until a person accepts it with ",
                Command::memory("inbox"),
                "."
            ]),
            Some(DraftState::Dismissed) => self.advise(remedy![
                "That was drafted before and dismissed, so no draft was made. To bring it back: ",
                Command::memory("inbox --restore").value(&remembered.entry.id)
            ]),
            None if placement.needed_no_draft => {
                self.note("That was remembered already, so no draft was made and nothing changed.")
            }
            None if remembered.updated => {
                self.note("That was remembered already; what the flags add to it is now saved.")
            }
            None if !remembered.created => self.note("That was remembered already."),
            None => self,
        }
    }

    /// One line that names a draft.
    pub fn draft(&mut self, draft: &DraftView) -> &mut Page {
        let view = &draft.entry;
        let mut facts = Vec::from_iter(view.day.clone());
        facts.push(format!("{} draft", draft.draft.name()));
        match view.store {
            Scope::Local => facts.push("for this clone".to_owned()),
            Scope::Brain => facts.push("for the brain".to_owned()),
            Scope::Project | Scope::Document => {}
        }
        self.put(ID, &view.id)
            .text(format!("  {:<10} ", view.kind))
            .put(STRONG, clip(&view.title, 300))
            .put(FAINT, format!("  ({})", facts.join(", ")))
            .end()
    }
}

impl Report for Listing {
    fn render(&self, page: &mut Page) {
        for draft in &self.drafts {
            page.draft(draft);
        }
        for damaged in &self.damaged {
            page.put(ID, &damaged.id)
                .put(BAD, format!("  damaged    {}", damaged.problem))
                .end();
        }
        if self.drafts.is_empty() && self.damaged.is_empty() {
            page.note(format!("No drafts are {}.", self.state.name()));
        }
    }
}
