//! The sentences that say why an entry is in doubt: what it says, and who changed that to what.

use anyhow::Result;

use super::blame::{Culprit, Trail};
use super::comparison::Comparison;
use super::relevance::edits;
use super::{Case, Doubt, Finding};
use crate::anchor::{Line, Passage, Verdict};
use crate::base::text::clip;
use crate::model::claims::{Claim, Fact, Mention};

const QUOTED_BYTES: usize = 100;
const SENTENCE_BYTES: usize = 160;
/// Through how many files a name is followed.
const MAX_MOVES: usize = 4;

impl Case<'_> {
    /// The code had what the entry says, and has it no more.
    pub(super) fn lost(&self, comparison: &Comparison<'_>, mention: &Mention) -> Result<Finding> {
        let fact = &mention.fact;
        let old = comparison.then.lines_with(fact)[0];
        let later = comparison.now.passages;
        let now = later
            .iter()
            .find(|now| now.short_name() == old.passage.short_name());
        let now = now.or(later.first());
        let trail = Trail::of(fact, old.passage, now, false);
        let culprit = self.culprit(&trail)?;
        let new_value = comparison.new_value(fact);
        let left = [old.passage.path.as_str(), now.map_or("", |now| &now.path)];
        // Every change has some small numbers, so only a long one is followed.
        let is_small = matches!(fact, Fact::Number(digits) if digits.len() == 1);
        if new_value.is_none()
            && !is_small
            && let Some(path) = self.moved_to(culprit, fact, &left)?
        {
            return self.lost_elsewhere(mention, culprit, path);
        }

        let (says, who) = (says(mention), culprit.name());
        // The line may have been changed again since, and each commit answers only for its own part.
        let wrote = |new: Line<'_>| -> Result<bool> {
            let Culprit::Commit(commit) = culprit else {
                return Ok(true);
            };
            let file = self.tracker.at(commit).file(&new.passage.path)?;
            Ok(file.is_some_and(|file| file.file_text().contains(new.text.trim())))
        };
        let new = new_value.as_ref().map(|&(_, line)| line);
        let new = new.or_else(|| successor(old, now?));
        let evidence = match (new_value, new) {
            (Some((value, new)), _) if wrote(new)? => {
                format!("{says} {who} made that {}.", setting(&value, new))
            }
            (Some((value, new)), _) => {
                format!(
                    "{says} {who} changed that, and it is now {}.",
                    setting(&value, new)
                )
            }
            (None, Some(new)) if wrote(new)? => {
                let (old, new) = (quoted(&old.shown()), quoted(&new.shown()));
                format!("{says} {who} changed {old} to {new}.")
            }
            _ if fact.name().is_some() && self.is_nowhere(fact)? => {
                let place = named(old.passage);
                format!("{says} {who} removed that from {place}, and no other code has it.")
            }
            _ => {
                let (place, old) = (named(old.passage), quoted(&old.shown()));
                format!("{says} {who} removed that from {place}, which had {old}.")
            }
        };
        Ok(Finding {
            doubt: Doubt::Likely,
            evidence,
            place: new.map(place_of),
        })
    }

    /// The code has gained what the entry denies or rejects.
    pub(super) fn gained(
        &self,
        comparison: &Comparison<'_>,
        claim: &Claim,
        mention: &Mention,
    ) -> Result<Finding> {
        let new = comparison.now.lines_with(&mention.fact)[0];
        let then = comparison.then.passages.first();
        let who = self
            .culprit(&Trail::of(&mention.fact, new.passage, then, true))?
            .name();
        let verb = if claim.is_rejected { "rejects" } else { "says" };
        let sentence = clip(claim.sentence.trim_end_matches('.'), SENTENCE_BYTES);
        let (line, place) = (quoted(&new.shown()), named(new.passage));
        Ok(Finding {
            doubt: Doubt::Likely,
            evidence: format!("It {verb} \"{sentence}\". {who} added {line} to {place}."),
            place: Some(place_of(new)),
        })
    }

    /// A path that the entry names is not there. `verdict` is of an anchor on that path.
    pub(super) fn path_lost(&self, opening: &str, verdict: &Verdict) -> Result<Finding> {
        let mut anchors = self.stored.entry.anchors.iter();
        let own = anchors.find(|anchor| *anchor.at == verdict.at);
        let culprit = match (own, self.tracker.tip()) {
            (Some(anchor), _) => match self.tracker.story(anchor, verdict)? {
                story if story.uncommitted => Culprit::Uncommitted,
                story => Culprit::of(story.commits.first().copied()),
            },
            (None, Some(tip)) => Culprit::of(self.tracker.last_change(tip, &verdict.at)?),
            (None, None) => Culprit::Uncommitted,
        };
        let who = culprit.name();
        let what = match &verdict.now {
            Some(now) => format!("moved that to {}", quoted(now)),
            None => "deleted that".to_owned(),
        };
        Ok(Finding {
            doubt: Doubt::Likely,
            evidence: format!("{opening} {}. {who} {what}.", quoted(&verdict.at)),
            place: None,
        })
    }

    /// What the entry cites left its place for another file. It may be there still, or have been
    /// taken out of that one later.
    fn lost_elsewhere(&self, mention: &Mention, first: Culprit, path: String) -> Result<Finding> {
        let (fact, says) = (&mention.fact, says(mention));
        let (mut culprit, mut path) = (first, path);
        for _ in 0..MAX_MOVES {
            let trail = Trail::in_file(fact, &path);
            if trail.is_held(self.tracker)? {
                break;
            }
            let next = self.culprit(&trail)?;
            let Some(further) = self.moved_to(next, fact, &[&path])? else {
                return Ok(Finding {
                    doubt: Doubt::Likely,
                    evidence: format!(
                        "{says} {} removed that from {path}, where it had moved.",
                        next.name()
                    ),
                    place: None,
                });
            };
            (culprit, path) = (next, further);
        }
        Ok(Finding {
            doubt: Doubt::Possible,
            evidence: format!("{says} {} moved that to {path}.", culprit.name()),
            place: None,
        })
    }
}

/// Code has changed in a way that may matter. `old` is the line that the entry is most about.
pub fn changed(opening: &str, then: &Passage, now: &Passage, old: Option<Line<'_>>) -> Finding {
    let edits = edits(then, now);
    let new = match old {
        Some(old) => edits
            .iter()
            .find_map(|edit| match (&edit.removed[..], &edit.added[..]) {
                ([only], &[new]) if only.number == old.number => Some(new),
                _ => edit.successor(edit.removed_at(old.number)?),
            }),
        None => edits.iter().find_map(|edit| edit.added.first().copied()),
    };
    let shown = |line: Option<Line<'_>>| line.map(|line| quoted(&line.shown()));
    let how = match (shown(old), shown(new)) {
        (Some(old), Some(new)) if old != new => format!(": {old} is now {new}"),
        (Some(old), None) => format!(": it had {old}"),
        (None, Some(new)) => format!(": {new} is new"),
        _ => String::new(),
    };
    Finding {
        doubt: Doubt::Possible,
        evidence: format!("{opening}{how}."),
        place: new.map(place_of),
    }
}

fn successor<'a>(old: Line<'a>, now: &'a Passage) -> Option<Line<'a>> {
    let edits = edits(old.passage, now);
    let edit = edits
        .iter()
        .find(|edit| edit.removed_at(old.number).is_some())?;
    edit.successor(old)
}

fn says(mention: &Mention) -> String {
    let written = mention.written.trim_end_matches(['"', '\'']);
    match mention.fact {
        Fact::Name(_) if mention.is_code => format!("It names {}.", quoted(written)),
        _ if mention.is_code => format!("It says {}.", quoted(written)),
        _ => format!("It says \"{written}\"."),
    }
}

/// The part of a line that sets a value, or the whole line if that would cut a string or a call.
fn setting(value: &Fact, line: Line<'_>) -> String {
    let shown = line.shown();
    let part = value.within(&shown).map(|range| &shown[range]);
    quoted(
        part.filter(|part| !part.contains(['"', '\'', '(']))
            .unwrap_or(&shown),
    )
}

pub fn quoted(code: &str) -> String {
    format!(
        "`{}`",
        clip(code.trim_end_matches([',', ';']), QUOTED_BYTES)
    )
}

/// As an anchor would name it.
pub fn named(passage: &Passage) -> String {
    match &passage.name {
        Some(name) => format!("{}#{name}", passage.path),
        None => passage.path.clone(),
    }
}

fn place_of(line: Line<'_>) -> (String, usize) {
    (line.passage.path.clone(), line.number)
}
