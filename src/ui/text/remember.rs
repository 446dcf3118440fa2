//! The commands that write entries.

use super::{ID, Page, Report};
use crate::base::remedy::{Command, remedy};
use crate::base::text::{count, some_of};
use crate::ops::handoff::{Outcome, Written};
use crate::ops::remember::{Advice, Remembered};

impl Report for Advice {
    fn render(&self, page: &mut Page) {
        for remark in &self.remarks {
            page.advise(remedy![
                format!("{}: ", remark.message),
                remark.remedy.clone()
            ]);
        }
    }
}

impl Page {
    pub fn anchored_to(&mut self, places: &[String]) -> &mut Page {
        if !places.is_empty() {
            self.note(format!("Anchored to {}", some_of(places, 10)));
        }
        self
    }
}

impl Report for Remembered {
    fn render(&self, page: &mut Page) {
        let entry = &self.entry;
        page.put(ID, &entry.id).line(format!("  {}", entry.path));
        page.placement(self);
        if self.placement.took_nothing() {
            return;
        }
        if self.created && self.guessed {
            let retype = Command::memory("edit").value(&entry.id).words("-t TYPE");
            page.suggest(
                format!("Picked the type {}. To change it", entry.kind),
                retype,
            );
        }
        page.anchored_to(&self.spelled_out);
        if self.inherited {
            let mut traits = Vec::new();
            if entry.pinned {
                traits.push("pinned".to_owned());
            }
            let places: Vec<&str> = entry
                .anchors
                .iter()
                .map(|anchor| anchor.at.as_str())
                .collect();
            if !places.is_empty() {
                traits.push(format!("anchored to {}", some_of(&places, 5)));
            }
            page.note(format!(
                "It takes the older entry's place, and is {}.",
                traits.join(" and ")
            ));
        }
        self.advice.render(page);
        for other in &self.similar {
            page.note(format!("Similar: {}  {}", other.id, other.title));
        }
        if let Some(other) = self.similar.first() {
            let edit = Command::memory("edit").value(&entry.id);
            page.suggest(
                "If this one replaces it",
                edit.words("--supersedes").value(&other.id),
            );
        }
    }
}

impl Report for Written {
    fn render(&self, page: &mut Page) {
        let Some(entry) = &self.entry else {
            page.note(
                "Nothing to hand off: no new commits, changes or entries. \
                 To write a handoff anyway, give -m or --next.",
            );
            return;
        };
        if self.dry_run {
            page.text(self.text.as_deref().unwrap_or_default())
                .note(format!("Dry run: {} was not written.", entry.path));
            return;
        }
        page.put(ID, &entry.id).line(format!("  {}", entry.path));
        let covers = count(self.covers, "commit");
        page.note(match self.outcome {
            Outcome::Created if self.covers == 0 => "Wrote a handoff.".to_owned(),
            Outcome::Updated if self.covers == 0 => "Updated this branch's handoff.".to_owned(),
            _ if self.covers == 0 => "This branch's handoff is up to date.".to_owned(),
            Outcome::Created => format!("Wrote a handoff that covers {covers}."),
            Outcome::Updated => {
                format!("Updated this branch's handoff, which now covers {covers}.")
            }
            _ => format!("This branch's handoff is up to date, and covers {covers}."),
        });
        for question in &self.answered {
            page.note(format!("Answered: {question}"));
        }
        if self.next_steps.is_empty() && !self.only_answers {
            page.suggest(
                "It names no next step. Add one with",
                Command::memory("handoff --next TEXT"),
            );
        }
    }
}
