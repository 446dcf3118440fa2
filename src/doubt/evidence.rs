//! The sentences that say why an entry is in doubt: what it says, and who changed that to what.

use anyhow::Result;

use super::comparison::Comparison;
use super::relevance::edits;
use super::{Case, Doubt, Finding};
use crate::anchor::{Line, Passage, Tracker, Verdict};
use crate::base::text::clip;
use crate::git::Oid;
use crate::model::claims::{Claim, Fact, Mention};

const QUOTED_BYTES: usize = 100;
const SENTENCE_BYTES: usize = 160;

/// What made a change.
#[derive(Clone, Copy)]
enum Culprit {
    Commit(Oid),
    Uncommitted,
    /// History is cut off, or the code took a way through other files.
    Unknown,
}

/// Where a fact is followed through history.
#[derive(Hash)]
struct Trail<'a> {
    fact: &'a Fact,
    /// Each file, and the definition in it if the whole file is not meant.
    places: Vec<(&'a str, Option<&'a str>)>,
    is_gained: bool,
}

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
        let (says, who) = (says(mention), culprit.name());
        // The line may have been changed again since, and each commit answers only for its own part.
        let wrote = |new: Line<'_>| -> Result<bool> {
            let Culprit::Commit(commit) = culprit else {
                return Ok(true);
            };
            let file = self.tracker.at(commit).file(&new.passage.path)?;
            Ok(file.is_some_and(|file| file.file_text().contains(new.text.trim())))
        };

        let new_value = comparison.new_value(fact);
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
            None => "removed that".to_owned(),
        };
        Ok(Finding {
            doubt: Doubt::Likely,
            evidence: format!("{opening} {}. {who} {what}.", quoted(&verdict.at)),
            place: None,
        })
    }

    fn culprit(&self, trail: &Trail<'_>) -> Result<Culprit> {
        let Some(tip) = self.tracker.tip() else {
            return Ok(Culprit::Uncommitted);
        };
        if trail.is_held(&self.tracker.at(tip))? != trail.is_gained {
            return Ok(Culprit::Uncommitted);
        }
        let mut paths = Vec::from_iter(trail.places.iter().map(|&(path, _)| path));
        paths.dedup();
        let did_it = |before: &Tracker, after: &Tracker| trail.is_changed_by(before, after);
        Ok(Culprit::of(
            self.tracker.newest_change(&paths, trail, did_it)?,
        ))
    }
}

impl Culprit {
    fn of(commit: Option<Oid>) -> Culprit {
        commit.map_or(Culprit::Unknown, Culprit::Commit)
    }

    /// As the subject of a sentence.
    fn name(self) -> String {
        match self {
            Culprit::Commit(commit) => format!("Commit {}", commit.short()),
            Culprit::Uncommitted => "An uncommitted change".to_owned(),
            Culprit::Unknown => "A later change".to_owned(),
        }
    }
}

impl<'a> Trail<'a> {
    fn of(fact: &'a Fact, one: &'a Passage, other: Option<&'a Passage>, is_gained: bool) -> Self {
        let passages = [one].into_iter().chain(other);
        let mut places = Vec::from_iter(passages.map(|it| (it.path.as_str(), it.name.as_deref())));
        places.dedup();
        Trail {
            fact,
            places,
            is_gained,
        }
    }

    fn is_changed_by(&self, before: &Tracker, after: &Tracker) -> Result<bool> {
        // Most commits leave these lines alone, and so their files are never parsed.
        if self.lines_with_needle(before)? == self.lines_with_needle(after)? {
            return Ok(false);
        }
        let (with, without) = if self.is_gained {
            (after, before)
        } else {
            (before, after)
        };
        Ok(self.is_held(with)? && !self.is_held(without)? && self.is_in_place(without)?)
    }

    fn lines_with_needle(&self, tracker: &Tracker) -> Result<Vec<String>> {
        let mut found = Vec::new();
        for (path, _) in &self.places {
            if let Some(file) = tracker.file(path)? {
                let text = file.file_text().to_lowercase();
                let lines = text
                    .lines()
                    .filter(|line| line.contains(self.fact.needle()));
                found.extend(lines.map(str::to_owned));
            }
        }
        Ok(found)
    }

    fn passages(&self, tracker: &Tracker) -> Result<Vec<Passage>> {
        let mut passages = Vec::new();
        for (path, name) in &self.places {
            match (tracker.file(path)?, name) {
                (Some(file), Some(name)) => passages.extend(file.definition(name)),
                (file, _) => passages.extend(file),
            }
        }
        Ok(passages)
    }

    /// Code that stood at a third place for a while was not changed by the commit that took it there.
    fn is_in_place(&self, tracker: &Tracker) -> Result<bool> {
        Ok(self.places.len() == 1 || !self.passages(tracker)?.is_empty())
    }

    fn is_held(&self, tracker: &Tracker) -> Result<bool> {
        let passages = self.passages(tracker)?;
        let mut lines = passages.iter().flat_map(Passage::code_lines);
        Ok(lines.any(|line| self.fact.within(line.text).is_some()))
    }
}

/// Code has changed in a way that may matter. `old` is the line that the entry is most about.
pub fn changed(opening: &str, then: &Passage, now: &Passage, old: Option<Line<'_>>) -> Finding {
    let edits = edits(then, now);
    let new = match old {
        Some(old) => successor(old, now),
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
        place: Some(new.map_or((now.path.clone(), now.first_line()), place_of)),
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
