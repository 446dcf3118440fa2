//! What a change means for one entry in force, by what it did to the entry's code.

use anyhow::Result;

use super::audience::Audience;
use super::report::{Confirmed, Overruled, Review};
use super::staleness::{CodeChange, Sides, WithChanges};
use crate::anchor::Tracker;
use crate::doubt::{Doubt, Judgement};
use crate::model::confirmation::sentence_keys;
use crate::model::target::Reach;
use crate::model::{date, secret};
use crate::project::{Action, ConfirmationView, Project, Revision, View};
use crate::store::Stored;

/// The evidence against an encrypted entry would give its words away.
const WITHHELD_EVIDENCE: &str = "Its code has changed.";

pub struct CodeCheck<'a> {
    /// The project as the change found it, and as it leaves it.
    pub before: &'a Project,
    pub after: &'a Project,
    pub code_before: Tracker,
    /// The files outside the store that the change touched.
    pub touched: &'a [String],
    pub audience: Audience,
}

impl CodeCheck<'_> {
    /// `edit` is what the change did to the entry itself. Most entries are none of the change's
    /// business, and are never made presentable.
    pub fn weigh(
        &self,
        stored: &Stored,
        edit: Option<&Revision>,
        review: &mut Review,
    ) -> Result<()> {
        let (after, code_after) = (self.after, self.after.tracker());
        let confirmed = after.as_confirmed(code_after, stored);
        let (mut is_stale, mut is_on_touched_file) = (false, false);
        for anchor in &confirmed.entry.anchors {
            let verdict = code_after.check(anchor);
            is_stale |= verdict.state.is_stale();
            is_on_touched_file |=
                self.touches(&anchor.at) || verdict.now.is_some_and(|now| self.touches(&now));
        }
        let judgement = after.weigh(code_after, stored);
        if !is_stale && !is_on_touched_file && judgement.doubt.is_none() && edit.is_none() {
            return Ok(());
        }

        let earlier = edit.map_or(Some(stored), |edit| edit.before.as_ref());
        let earlier = earlier.map(|earlier| self.before.subject(earlier));
        let was = earlier
            .as_ref()
            .map(|it| it.as_confirmed(&self.code_before));
        let sides = Sides {
            code_before: &self.code_before,
            code_after,
            before: was.as_ref().map(|was| &was.entry),
            after: &confirmed.entry,
        };
        let changes = sides.code_changes();
        let view = self.presentable(stored, &judgement)?;
        let is_doubted = match &earlier {
            Some(earlier) => {
                after.has_doubt_grown(earlier, &self.code_before, code_after, &judgement)
            }
            None => judgement.doubt.is_some(),
        };
        let with = |changes| WithChanges {
            entry: view.clone(),
            changes,
        };
        if is_doubted {
            let changes = self.with_files(&sides, &changes, &judgement);
            review.doubted.push(with(changes));
        }
        if let Some(edit) = edit
            && let confirmations @ [_, ..] = &self.confirmations(stored, edit)?[..]
        {
            let overruled = self.without_confirmation(edit);
            review.confirmed.push(Confirmed {
                entry: with(self.with_files(&sides, &changes, &overruled)),
                confirmations: confirmations.to_vec(),
                overruled: self.overruled(stored, &overruled, judgement.doubt)?,
            });
        }
        let (stale, sound): (Vec<_>, Vec<_>) = changes
            .into_iter()
            .partition(|it| it.verdict.state.is_stale());
        if !stale.is_empty() {
            review.made_stale.push(with(stale));
        } else if edit.is_none() && is_on_touched_file && !is_doubted {
            review.applies.push(with(sound));
        }
        Ok(())
    }

    /// For an entry that the change took out of force, and that so raises no doubt.
    pub fn changes_under(&self, stored: &Stored) -> Vec<CodeChange> {
        let was = self.before.as_confirmed(&self.code_before, stored);
        let sides = Sides {
            code_before: &self.code_before,
            code_after: self.after.tracker(),
            before: Some(&was.entry),
            after: &was.entry,
        };
        sides.code_changes()
    }

    fn presentable(&self, stored: &Stored, judgement: &Judgement) -> Result<View> {
        let mut view = self.audience.view(self.after, stored)?;
        if judgement.doubt.is_some() && self.audience.is_kept_from(&self.after.repo, stored)? {
            view.judgement.doubt = judgement.doubt;
            view.judgement.evidence = Some(WITHHELD_EVIDENCE.to_owned());
        }
        Ok(view)
    }

    /// Adds the diffs of the files that the entry is anchored to as a whole.
    fn with_files(
        &self,
        sides: &Sides<'_>,
        changes: &[CodeChange],
        by: &Judgement,
    ) -> Vec<CodeChange> {
        let first = by.place.as_ref().map(|(path, _)| path.as_str());
        let files = sides.file_changes(self.touched, first);
        let files = self.after.or_unknown("how an entry's files changed", files);
        [changes.to_vec(), files.unwrap_or_default()].concat()
    }

    /// Who says, in this change, that the entry still holds.
    fn confirmations(&self, stored: &Stored, edit: &Revision) -> Result<Vec<ConfirmationView>> {
        let Some(before) = &edit.before else {
            return Ok(Vec::new());
        };
        let mut made = self.after.subject(stored).confirmations;
        let is_rewritten = edit.action == Action::Confirmed || stored.entry.confirms(&before.entry);
        if !edit.confirmations.is_empty() || !is_rewritten {
            made.retain(|each| edit.confirmations.contains(each));
        } else if made.is_empty() {
            // They were folded into the entry's file.
            made = self.before.subject(before).confirmations;
        } else {
            made.clear();
        }
        let mut views = Vec::from_iter(made.iter().rev().map(ConfirmationView::of));
        if self.audience.is_kept_from(&self.after.repo, stored)? {
            for view in &mut views {
                view.why = None;
            }
        }
        if views.is_empty() && edit.confirmations.is_empty() && is_rewritten {
            views.extend(self.last_editor(stored)?);
        }
        Ok(views)
    }

    /// Version 0.1 confirms by rewriting the entry's file, and only history tells who did.
    fn last_editor(&self, stored: &Stored) -> Result<Option<ConfirmationView>> {
        let tracker = self.after.tracker();
        let change = tracker
            .tip()
            .map(|tip| tracker.last_change(tip, &stored.path));
        let Some(commit) = change.transpose()?.flatten() else {
            return Ok(None);
        };
        let commit = self.after.repo.commit(commit)?;
        Ok(Some(ConfirmationView {
            by: commit.author,
            date: date::timestamp(commit.authored),
            why: None,
        }))
    }

    /// What would speak against an entry that still says all that it said, had nobody confirmed it.
    fn without_confirmation(&self, edit: &Revision) -> Judgement {
        match &edit.before {
            Some(before)
                if sentence_keys(&before.entry).is_subset(&sentence_keys(&edit.entry.entry)) =>
            {
                let subject = self.before.subject(before);
                self.after.doubts().weigh(self.after.tracker(), &subject)
            }
            _ => Judgement::default(),
        }
    }

    fn overruled(
        &self,
        stored: &Stored,
        without: &Judgement,
        remaining: Option<Doubt>,
    ) -> Result<Option<Overruled>> {
        let (Some(doubt), Some(evidence)) = (without.doubt, &without.evidence) else {
            return Ok(None);
        };
        let is_withheld = self.audience.is_kept_from(&self.after.repo, stored)?;
        let evidence = if is_withheld {
            WITHHELD_EVIDENCE
        } else {
            evidence
        };
        Ok((Some(doubt) > remaining).then(|| Overruled {
            doubt,
            evidence: secret::redact(evidence),
        }))
    }

    fn touches(&self, place: &str) -> bool {
        let reach = Reach::of(place);
        self.touched.iter().any(|file| reach.covers(file))
    }
}
