//! What the changes under an entry's anchors mean for it.

mod content;
mod gone;
mod path;

use anyhow::Result;

use super::comparison::Comparison;
use super::{Case, Finding};
use crate::anchor::{Passage, State, Verdict};
use crate::model::claims::Claim;
use crate::model::target::Part;
use crate::model::{Anchor, Kind, RuleKind};

/// One anchor of the entry.
struct Held<'a> {
    position: usize,
    anchor: &'a Anchor,
    verdict: Verdict,
    /// A rule checks its code, so only what the entry cites speaks against it.
    is_vouched_for: bool,
}

impl Held<'_> {
    fn place_now(&self) -> &str {
        self.verdict.now.as_deref().unwrap_or(&self.anchor.at)
    }
}

impl Case<'_> {
    /// The first finding that is likely, or else the first of all. `vouched_for` are the positions
    /// of the anchors whose code meets a `require` rule.
    pub(super) fn of_anchors(&self, vouched_for: &[usize]) -> Result<Option<Finding>> {
        let entry = &self.stored.entry;
        // A path then says where the rule applies, and the rule itself watches over it.
        let forbids = entry
            .binding_rules()
            .iter()
            .any(|rule| rule.kind == RuleKind::Forbid);
        let mut first = None;
        for (position, anchor) in entry.anchors.iter().enumerate() {
            let held = Held {
                position,
                anchor,
                verdict: self.tracker.check(anchor),
                is_vouched_for: vouched_for.contains(&position) || forbids && anchor.hash.is_none(),
            };
            let finding = match held.verdict.state {
                State::Unknown => None,
                State::Gone => self.of_gone(&held)?,
                _ if self.tracker.target(&anchor.at).part == Part::Whole => self.of_path(&held)?,
                _ => self.of_content(&held)?,
            };
            match finding {
                Some(finding) if finding.is_likely() => return Ok(Some(finding)),
                finding if !held.is_vouched_for => first = first.or(finding),
                _ => {}
            }
        }
        Ok(first)
    }

    /// Evidence that anchored code no longer bears out these claims. It is only possible if what
    /// they cite went to another file.
    fn contradiction(
        &self,
        held: &Held<'_>,
        claims: &[&Claim],
        then: &[Passage],
        now: &[Passage],
    ) -> Result<Option<Finding>> {
        let comparison = Comparison::of(then, now);
        let mut moved = None;
        for mention in comparison.lost(claims) {
            if (mention.is_code || !held.is_vouched_for) && comparison.is_telling(mention, claims) {
                let finding = self.lost(&comparison, mention)?;
                if finding.is_likely() {
                    return Ok(Some(finding));
                }
                moved.get_or_insert(finding);
            }
        }
        // Code that goes against a convention is at fault itself, and a rule is the way to say so.
        let describes_code = !matches!(self.stored.entry.kind, Kind::Convention | Kind::Preference);
        match comparison.gained(claims) {
            Some((claim, mention)) if describes_code => {
                self.gained(&comparison, claim, mention).map(Some)
            }
            _ => Ok(moved),
        }
    }
}
