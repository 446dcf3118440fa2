//! Which rules a pull request breaks, and which it weakens.

use std::collections::HashSet;

use anyhow::Result;

use super::audience::Audience;
use super::range::Range;
use super::report::{Loss, Review, Weakened};
use crate::anchor::Tracker;
use crate::base::error::Failure;
use crate::base::remedy::{Command, Remedy, remedy};
use crate::doubt::rules::Change;
use crate::git::Oid;
use crate::model::secret::REDACTED;
use crate::model::target::{Reach, is_glob};
use crate::model::{Anchor, Entry, Problem, ProblemCode, RuleKind};
use crate::project::{Action, BrokenRule, Project};
use crate::store::{FOLDER, Stored};

pub struct RuleCheck<'a> {
    /// The project as the change leaves it, and its entries that are in force.
    pub after: &'a Project,
    pub in_force: Vec<&'a Stored>,
    /// The paths of the files that the change touched, in the store and outside it.
    pub touched_entries: &'a HashSet<String>,
    pub touched_code: &'a [String],
    pub audience: Audience,
}

impl RuleCheck<'_> {
    /// A partial clone may lack the files. The rest of the review is still of use then.
    pub fn find_broken(&self, range: &Range, review: &mut Review) -> Result<()> {
        match self.find_breaches(range, review) {
            Err(error) if self.after.repo.is_partial() => {
                let cause = Failure::of(&error).message;
                let fetch = Command::git("diff --stat")
                    .value(range.base)
                    .value(range.head);
                review.are_rules_unchecked = true;
                review
                    .problems
                    .push(unchecked(&cause, remedy![fetch, " fetches the files"]));
                Ok(())
            }
            checked => checked,
        }
    }

    fn find_breaches(&self, range: &Range, review: &mut Review) -> Result<()> {
        let stored = self.with_rules(range)?;
        let entries = Vec::from_iter(stored.iter().map(|stored| &stored.entry));
        let change = Change {
            before: &self.after.tracker().at(range.base),
            after: self.after.tracker(),
            files: self.touched_code,
        };
        for (stored, breaches) in stored.iter().zip(change.breaches(&entries)?) {
            let mut shown = stored.clone();
            self.audience
                .make_presentable(&self.after.repo, &mut shown)?;
            for mut breach in breaches {
                if !shown.entry.rules.contains(&breach.rule) {
                    REDACTED.clone_into(&mut breach.rule.pattern);
                }
                let broken = BrokenRule::of(&shown.entry, breach);
                if broken.is_excused() {
                    review.excused_rules.push(broken);
                } else {
                    review.broken_rules.push(broken);
                }
            }
        }
        for cause in change.unreadable(&entries)? {
            review.problems.push(unchecked(
                &cause,
                remedy!["check the change against the rules yourself"],
            ));
        }
        Ok(())
    }

    /// The entries whose rules will count after the merge: those of the change's own side, with
    /// what its base has done to them meanwhile. Taking one away shows as `weakened`.
    fn with_rules(&self, range: &Range) -> Result<Vec<Stored>> {
        let has_rules = |stored: &Stored| !stored.entry.binding_rules().is_empty();
        let own = self
            .in_force
            .iter()
            .copied()
            .filter(|stored| has_rules(stored));
        let mut entries = Vec::from_iter(own.cloned());
        let is_untouched = |path: &str| !self.touched_entries.contains(path);
        for revision in self
            .after
            .revisions(Some(range.base), range.base_tip, is_untouched)?
        {
            entries.retain(|own| own.entry.id != revision.entry.entry.id);
            if revision.action != Action::Deleted && has_rules(&revision.entry) {
                entries.push(revision.entry);
            }
        }
        let after = self.after;
        let confirmed = |stored| after.as_confirmed(after.tracker(), stored).into_owned();
        Ok(entries.iter().map(confirmed).collect())
    }

    /// An entry loses its rules by an edit, by being deleted or made unreadable, or by another's link.
    pub fn weakened(&self, base: Oid) -> Result<Vec<Weakened>> {
        if self.touched_entries.is_empty() {
            return Ok(Vec::new());
        }
        let before = self.after.at_commit(base)?;
        let mut weakened = Vec::new();
        for mut old in before.with_rules()? {
            let new = self
                .in_force
                .iter()
                .find(|new| new.entry.id == old.entry.id);
            let mut losses = losses(&old.entry, new.map(|new| &new.entry), self.after.tracker());
            if losses.is_empty() {
                continue;
            }
            self.audience.make_presentable(&self.after.repo, &mut old)?;
            for loss in &mut losses {
                if let Loss::Dropped { rule } = loss
                    && !old.entry.rules.contains(rule)
                {
                    REDACTED.clone_into(&mut rule.pattern);
                }
            }
            let entry = before.full_view(&old);
            weakened.push(Weakened { entry, losses });
        }
        Ok(weakened)
    }
}

fn unchecked(cause: &str, remedy: Remedy) -> Problem {
    let message = format!("cannot tell whether the change keeps the rules: {cause}");
    Problem::warning(ProblemCode::CannotTell, 1, message, remedy).at(FOLDER)
}

/// What an entry's rules have lost. `after` is `None` if the entry is no longer in force.
fn losses(before: &Entry, after: Option<&Entry>, code_after: &Tracker) -> Vec<Loss> {
    if before.binding_rules().is_empty() {
        return Vec::new();
    }
    let Some(after) = after.filter(|after| after.binding_rules().len() == after.rules.len()) else {
        return vec![Loss::Retired];
    };
    let dropped = before
        .rules
        .iter()
        .filter(|rule| !after.rules.contains(rule));
    let mut losses = Vec::from_iter(dropped.map(|rule| Loss::Dropped { rule: rule.clone() }));
    let forbids = before
        .rules
        .iter()
        .any(|rule| rule.kind == RuleKind::Forbid);
    if before.anchors.is_empty() && !after.anchors.is_empty() && forbids {
        losses.push(Loss::Narrowed);
    }
    for anchor in &before.anchors {
        if !after.anchors.is_empty() && !is_covered(anchor, after, code_after) {
            let at = anchor.at.to_string();
            losses.push(Loss::Unanchored { at });
        }
    }
    losses
}

/// Whether one of the anchors is the same, has followed the same code, or is on a path around it.
/// That last makes a prohibition stricter, but a requirement easier to meet.
fn is_covered(old: &Anchor, after: &Entry, code: &Tracker) -> bool {
    let only_forbids = after.rules.iter().all(|rule| rule.kind == RuleKind::Forbid);
    let verdict = code.check(old);
    let place = verdict.now.as_deref().unwrap_or(&old.at);
    after.anchors.iter().any(|new| {
        let is_around = only_forbids
            && new.hash.is_none()
            && (!is_glob(&new.at) || !is_glob(place))
            && Reach::of(&new.at).covers(verdict.path().trim_end_matches('/'));
        new.at == old.at || *new.at == *place || is_around
    })
}
