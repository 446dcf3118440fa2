//! Drafts, and where a new entry went.

use super::recall::{field, styled_field};
use super::{BAD, FAINT, ID, Page, Report, STRONG, WARNING};
use crate::anchor::State;
use crate::base::remedy::{Command, remedy};
use crate::base::text::clip;
use crate::model::{Relation, Status};
use crate::ops::remember::Remembered;
use crate::ops::remember::inbox::{DamagedView, DraftView, Listing, Moved};
use crate::project::View;
use crate::project::inbox::DraftState;
use crate::store::Scope;

impl Page {
    /// What became of a new entry, where its path does not say it all.
    pub(super) fn placement(&mut self, remembered: &Remembered) -> &mut Page {
        let placement = &remembered.placement;
        if let Some(path) = &placement.created_brain {
            self.note(created_brain(path));
        }
        if placement.is_redirected {
            self.note("This folder is the brain, so that is a note for every project.")
                .stranded(&placement.stranded);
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
        self.draft_titled(draft, &clip(&draft.entry.title, 300))
    }

    fn draft_titled(&mut self, draft: &DraftView, title: &str) -> &mut Page {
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
            .put(STRONG, title)
            .put(FAINT, format!("  ({})", facts.join(", ")))
            .end()
    }

    /// All that a person approves by accepting it, with nothing cut short. Its text is indented, so
    /// that none of it can pass for a row of ours.
    pub fn draft_in_full(&mut self, draft: &DraftView) -> &mut Page {
        let view = &draft.entry;
        self.draft_titled(draft, &view.title);
        field(self, "goes to", audience(view.store));
        if view.status != Status::initial(&view.kind) {
            field(self, "status", view.status.name());
        }
        field(self, "tags", &view.tags.join(", "));
        if view.pinned {
            field(self, "pinned", "it is shown in every brief");
        }
        for anchor in &view.anchors {
            match anchor.state {
                State::Fresh => field(self, "anchor", &format!("{anchor} (fresh)")),
                _ => styled_field(self, "anchor", WARNING, &anchor.to_string()),
            }
        }
        for rule in &view.rules {
            field(self, rule.kind.verb(), &rule.pattern);
        }
        if let Some(evidence) = &view.judgement.evidence {
            styled_field(self, "doubt", WARNING, evidence);
        }
        links(self, draft);
        for other in draft.surroundings.iter().flat_map(|around| &around.similar) {
            field(self, "similar", &named(other));
        }
        let text = view.shown_body();
        if view.body.as_ref().is_some_and(|body| *body != text) {
            let warning = "its text has a line that is marked as allowed to hold one";
            styled_field(self, "credential", WARNING, warning);
        }
        if !text.trim().is_empty() {
            self.gap().body(view);
        }
        self
    }

    pub fn damaged_draft(&mut self, damaged: &DamagedView) -> &mut Page {
        self.put(ID, &damaged.id)
            .put(BAD, format!("  {:<10} {}", "damaged", damaged.problem))
            .end()
    }
}

pub fn created_brain(path: &str) -> String {
    format!("Created the brain at {path}.")
}

fn audience(scope: Scope) -> &'static str {
    match scope {
        Scope::Local => "the local store, which is private to this clone",
        Scope::Brain => "the brain, which all of your projects read",
        Scope::Project | Scope::Document => "the project's store, which the team shares",
    }
}

fn links(page: &mut Page, draft: &DraftView) {
    for (relation, ids) in [
        (Relation::Supersedes, &draft.supersedes),
        (Relation::Related, &draft.related),
    ] {
        for id in ids {
            let Some(around) = &draft.surroundings else {
                field(page, relation.key(), id);
                continue;
            };
            let Some(target) = around.linked.iter().find(|target| target.id == **id) else {
                styled_field(
                    page,
                    relation.key(),
                    WARNING,
                    &format!("{id}, which is not here"),
                );
                continue;
            };
            field(page, relation.key(), &named(target));
            let is_retired_by_it = relation.retires() && target.status.in_force();
            for rule in target.rules.iter().filter(|_| is_retired_by_it) {
                let (verb, pattern) = (rule.kind.verb(), &rule.pattern);
                let loss = format!("which ends its rule: it {verb} {pattern}");
                styled_field(page, "", WARNING, &loss);
            }
        }
    }
}

fn named(view: &View) -> String {
    format!(
        "{}  {}  ({})",
        view.id,
        clip(&view.title, 200),
        view.marks()
    )
}

fn rows(page: &mut Page, listing: &Listing) {
    for draft in &listing.drafts {
        match draft.surroundings {
            Some(_) => page.gap().draft_in_full(draft),
            None => page.draft(draft).warnings(&draft.entry),
        };
    }
    for damaged in &listing.damaged {
        page.damaged_draft(damaged);
    }
}

impl Report for Listing {
    fn render(&self, page: &mut Page) {
        rows(page, self);
        if self.drafts.is_empty() && self.damaged.is_empty() {
            page.note(format!("No drafts are {}.", self.state.name()));
        }
    }
}

impl Report for Moved {
    fn render(&self, page: &mut Page) {
        let Moved(listing) = self;
        rows(page, listing);
        let readable = listing.drafts.iter().map(|draft| draft.entry.id.as_str());
        let damaged = listing.damaged.iter().map(|damaged| damaged.id.as_str());
        let ids = Vec::from_iter(readable.chain(damaged));
        if ids.is_empty() {
            page.note("There is no such draft, so nothing was changed.");
        } else if listing.state == DraftState::Dismissed {
            let undo = ids
                .iter()
                .fold(Command::memory("inbox --restore"), Command::value);
            page.advise(remedy!["Dismissed. To undo that: ", undo]);
        }
    }
}
