//! Whether code meets a `require` rule, and whether a change has ended that.

use anyhow::Result;
use regex::Regex;

use super::{Breach, Change, shown_excuse};
use crate::anchor::{Line, Passage, State, Tracker};
use crate::base::align;
use crate::doubt::vocabulary::is_code;
use crate::model::rule::excuse;
use crate::model::target::Part;
use crate::model::{Anchor, Entry, Rule, RuleKind};

/// What an entry's `require` rules say of its code as it is.
pub enum Holding<'a> {
    /// No anchor's code matches this pattern.
    Broken(&'a str),
    /// The positions of the anchors whose code matches one, outside its comments.
    Matches(Vec<usize>),
}

/// How well some code meets a `require` rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    None,
    InComment,
    /// In some of the definitions that share a name. The one that runs may be another.
    InPart,
    InCode,
}

/// A pattern that cannot be used says nothing here. `check` reports it.
pub fn holding<'a>(tracker: &Tracker, entry: &'a Entry) -> Result<Holding<'a>> {
    let mut positions = Vec::new();
    let rules = entry.binding_rules().iter();
    for rule in rules.filter(|rule| rule.kind == RuleKind::Require) {
        let Ok(pattern) = rule.compile() else {
            continue;
        };
        let mut may_hold = entry.anchors.is_empty();
        for (position, anchor) in entry.anchors.iter().enumerate() {
            let found = best_match(tracker, anchor, &pattern)?;
            may_hold |= found != Some(Match::None);
            positions.extend((found == Some(Match::InCode)).then_some(position));
        }
        if !may_hold && !is_excused(tracker, entry)? {
            return Ok(Holding::Broken(&rule.pattern));
        }
    }
    Ok(Holding::Matches(positions))
}

/// Whether a marker in the anchored code excuses it from the entry's rules.
fn is_excused(tracker: &Tracker, entry: &Entry) -> Result<bool> {
    for anchor in &entry.anchors {
        let verdict = tracker.check(anchor);
        let code = match tracker.target(&anchor.at).part {
            Part::Whole => tracker.file(&verdict.path())?,
            _ => tracker.passage(&verdict)?,
        };
        let mut lines = code.iter().flat_map(Passage::written_lines);
        if lines.any(|line| excuse(line.text, &entry.id).is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `None` if the anchor cannot be checked.
fn best_match(tracker: &Tracker, anchor: &Anchor, pattern: &Regex) -> Result<Option<Match>> {
    let verdict = tracker.check(anchor);
    if verdict.state == State::Unknown {
        return Ok(None);
    }
    if tracker.target(&anchor.at).part != Part::Whole {
        let passage = tracker.passage(&verdict)?;
        return Ok(Some(
            passage.map_or(Match::None, |it| Match::of(&it, pattern)),
        ));
    }
    let place = verdict.now.as_deref().unwrap_or(&anchor.at);
    if tracker.is_file(place)? {
        return Ok(tracker.file(place)?.map(|file| Match::of(&file, pattern)));
    }
    let of_file = |path: &str| -> Result<Match> {
        Ok(tracker
            .file(path)?
            .map_or(Match::None, |file| Match::of(&file, pattern)))
    };
    // The file that matched last time nearly always still does.
    let question = ("matched", place, pattern.as_str());
    if let Some(path) = tracker.known::<String>(question)
        && of_file(&path)? == Match::InCode
    {
        return Ok(Some(Match::InCode));
    }
    let mut best = Match::None;
    let mut paths = tracker.files_under(place)?;
    // A document that describes the rule does not meet it, unless documents are all there is.
    if paths.iter().any(|path| is_code(path)) {
        paths.retain(|path| is_code(path));
    }
    for path in paths {
        best = best.max(of_file(&path)?);
        if best == Match::InCode {
            if is_code(&path) {
                tracker.keep(question, &path);
            }
            break;
        }
    }
    Ok(Some(best))
}

impl Match {
    fn of(passage: &Passage, pattern: &Regex) -> Match {
        let matches = |lines: &mut dyn Iterator<Item = Line<'_>>| {
            pattern.is_match(&Vec::from_iter(lines.map(|line| line.text)).join("\n"))
        };
        if !matches(&mut passage.written_lines()) {
            Match::None
        } else if !matches(&mut passage.code_lines()) {
            Match::InComment
        } else if passage.parts().all(|part| matches(&mut part.code_lines())) {
            Match::InCode
        } else {
            Match::InPart
        }
    }
}

impl Change<'_> {
    /// Each anchor whose code matched, and no longer does or does so only in a comment.
    pub(super) fn required(
        &self,
        entry: &Entry,
        rule: &Rule,
        pattern: &Regex,
    ) -> Result<Vec<Breach>> {
        let mut breaches = Vec::new();
        for anchor in entry
            .anchors
            .iter()
            .filter(|each| self.touches_anchor(each))
        {
            let after = best_match(self.after, anchor, pattern)?;
            if after.is_none_or(|found| found >= Match::InPart)
                || best_match(self.before, anchor, pattern)? <= after
            {
                continue;
            }
            let alone = Entry {
                anchors: vec![anchor.clone()],
                ..entry.clone()
            };
            let before = self.code(self.before, &alone)?;
            let Some(matched) = before
                .iter()
                .find(|old| Match::of(old, pattern) > Match::None)
            else {
                continue;
            };
            let now = self.code(self.after, &alone)?;
            let successor = now
                .iter()
                .find(|new| new.path == matched.path || now.len() == 1);
            let mut lines = now.iter().flat_map(Passage::written_lines);
            breaches.push(Breach {
                rule: rule.clone(),
                file: successor.unwrap_or(matched).path.clone(),
                line: successor.map_or(1, |now| line_of_loss(matched, now, pattern)),
                text: None,
                excuse: lines
                    .find_map(|line| excuse(line.text, &entry.id))
                    .map(shown_excuse),
            });
        }
        Ok(breaches)
    }
}

/// The line of the new code at which the old one matched, as near as can be told.
fn line_of_loss(old: &Passage, new: &Passage, pattern: &Regex) -> usize {
    let [old_lines, new_lines] = [old, new].map(|code| Vec::from_iter(code.written_lines()));
    let [old_texts, new_texts] =
        [&old_lines, &new_lines].map(|lines| Vec::from_iter(lines.iter().map(|line| line.text)));
    let matched = old_texts.iter().position(|text| pattern.is_match(text));
    let operations = align::by_unique_lines(&old_texts, &new_texts);
    let position = matched.and_then(|matched| {
        let around = operations
            .iter()
            .find(|it| it.old_range().contains(&matched))?;
        let (old, new) = (around.old_range(), around.new_range());
        Some(new.start + (matched - old.start).min(new.len().saturating_sub(1)))
    });
    let line = new_lines.get(position.unwrap_or(0)).or(new_lines.last());
    line.map_or(1, |line| line.number)
}
