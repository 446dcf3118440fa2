//! Checks code against the rules that entries carry. A change answers only for what it did itself.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;
use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::anchor::{Line, Passage, State, Tracker, words};
use crate::base::text::clip;
use crate::model::rule::excuse;
use crate::model::target::{Part, Reach, fixed_part};
use crate::model::{Anchor, Entry, Rule, RuleKind};

const SHOWN_LINE_BYTES: usize = 200;

/// What an entry's `require` rules say of its code as it is.
pub enum Holding<'a> {
    /// No anchor's code matches this pattern.
    Broken(&'a str),
    /// The positions of the anchors whose code matches one, outside its comments.
    Matches(Vec<usize>),
}

/// A place where a change goes against a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Breach {
    #[serde(flatten)]
    pub rule: Rule,
    pub file: String,
    pub line: usize,
    /// The added line. A `require` rule has none.
    pub text: Option<String>,
    /// The reason that a marker in the code gives for it.
    pub excuse: Option<String>,
}

/// The code before and after a change.
pub struct Change<'a> {
    pub before: &'a Tracker,
    pub after: &'a Tracker,
    /// The files outside the store that may differ.
    pub files: &'a [String],
}

/// How well some code meets a `require` rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    None,
    InComment,
    InCode,
}

/// A line that a `forbid` rule matches.
struct Hit<'a> {
    line: Line<'a>,
    excuse: Option<&'a str>,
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
        if !may_hold {
            return Ok(Holding::Broken(&rule.pattern));
        }
    }
    Ok(Holding::Matches(positions))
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
    for path in tracker.files_under(place)? {
        best = best.max(of_file(&path)?);
        if best == Match::InCode {
            tracker.keep(question, &path);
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
        } else if matches(&mut passage.code_lines()) {
            Match::InCode
        } else {
            Match::InComment
        }
    }
}

impl Change<'_> {
    /// For each entry, where the change goes against its rules.
    pub fn breaches(&self, entries: &[&Entry]) -> Result<Vec<Vec<Breach>>> {
        let touched = Vec::from_iter(entries.iter().map(|entry| self.touches(entry)));
        // Compiling is most of the cost, so it is done on all cores, and only where it is needed.
        let compile = |(entry, &is_touched): (&&Entry, &bool)| {
            let rules = entry.binding_rules().iter().filter(|_| is_touched);
            Vec::from_iter(rules.map(|rule| rule.compile().ok()))
        };
        let patterns: Vec<_> = entries.par_iter().zip(&touched).map(compile).collect();
        let mut all = Vec::new();
        for (entry, patterns) in entries.iter().zip(patterns) {
            let mut breaches = Vec::new();
            for (rule, pattern) in entry.binding_rules().iter().zip(patterns) {
                // `check` reports a pattern that cannot be used.
                let Some(pattern) = pattern else { continue };
                breaches.extend(match rule.kind {
                    RuleKind::Forbid => self.forbidden(entry, rule, &pattern)?,
                    RuleKind::Require => self.required(entry, rule, &pattern)?,
                });
            }
            all.push(breaches);
        }
        Ok(all)
    }

    fn touches(&self, entry: &Entry) -> bool {
        let mut anchors = entry.anchors.iter();
        entry.anchors.is_empty() || anchors.any(|anchor| self.touches_anchor(anchor))
    }

    fn touches_anchor(&self, anchor: &Anchor) -> bool {
        let reaches = |place: &str| {
            let reach = Reach::of(place);
            self.files.iter().any(|file| reach.covers(file))
        };
        // To follow every anchor would cost more than all the rest, and few can have come here.
        let target = anchor.at.target();
        let may_have_moved_here = || match &target.part {
            _ if !self.after.exists(fixed_part(&target.path)) => true,
            Part::Symbol(name) => {
                let own = words(name).last().unwrap_or_default();
                let mut files = self.files.iter().map(|file| self.after.file(file));
                files.any(|file| matches!(file, Ok(Some(file)) if file.file_text().contains(own)))
            }
            Part::Lines(..) => true,
            Part::Whole => false,
        };
        let is_here_now = || {
            self.after
                .check(anchor)
                .now
                .is_some_and(|now| reaches(&now))
        };
        reaches(&anchor.at) || may_have_moved_here() && is_here_now()
    }

    /// The changed files under an entry's anchors, or the anchored parts of them.
    fn code(&self, tracker: &Tracker, entry: &Entry) -> Result<Vec<Passage>> {
        let mut passages = Vec::new();
        let mut reaches = Vec::new();
        for anchor in entry
            .anchors
            .iter()
            .filter(|each| self.touches_anchor(each))
        {
            let verdict = tracker.check(anchor);
            if tracker.target(&anchor.at).part == Part::Whole {
                reaches.push(Reach::of(&anchor.at));
                reaches.extend(verdict.now.as_deref().map(Reach::of));
            } else {
                passages.extend(tracker.passage(&verdict)?);
            }
        }
        for file in self.files {
            if entry.anchors.is_empty() || reaches.iter().any(|reach| reach.covers(file)) {
                passages.extend(tracker.file(file)?);
            }
        }
        Ok(passages)
    }

    /// A line that matches is blamed unless the change took the same line away too, as it does when
    /// it moves or indents an old one.
    fn forbidden(&self, entry: &Entry, rule: &Rule, pattern: &Regex) -> Result<Vec<Breach>> {
        let after = self.code(self.after, entry)?;
        let mut new = hits(&after, pattern, &entry.id);
        if new.is_empty() {
            return Ok(Vec::new());
        }
        let mut before = self.code(self.before, entry)?;
        // An anchor that has followed its code names nothing in the old tree.
        let is_lost = |anchor| self.before.check(anchor).state == State::Gone;
        if entry.anchors.iter().any(is_lost) {
            for file in self.files.iter().filter(|file| !self.after.exists(file)) {
                before.extend(self.before.file(file)?);
            }
        }
        let mut old: HashMap<(String, bool), usize> = HashMap::new();
        for hit in hits(&before, pattern, &entry.id) {
            *old.entry(hit.key()).or_default() += 1;
        }
        if new.iter().any(|hit| old.contains_key(&hit.key())) {
            self.put_kept_lines_first(&mut new)?;
        }
        new.retain(|hit| match old.get_mut(&hit.key()) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        });
        new.sort_by_key(|hit| (&hit.line.passage.path, hit.line.number));
        let breach = |hit: &Hit<'_>| {
            let shown = hit.line.shown();
            Breach {
                rule: rule.clone(),
                file: hit.line.passage.path.clone(),
                line: hit.line.number,
                text: Some(clip(&shown, SHOWN_LINE_BYTES).into_owned()),
                excuse: hit.excuse.map(shown_excuse),
            }
        };
        Ok(new.iter().map(breach).collect())
    }

    /// Of several lines that say the same, the one to blame is the one that a diff shows as added.
    fn put_kept_lines_first(&self, hits: &mut [Hit<'_>]) -> Result<()> {
        let mut kept: HashMap<&str, Vec<std::ops::Range<usize>>> = HashMap::new();
        for passage in hits.iter().map(|hit| hit.line.passage) {
            if kept.contains_key(passage.path.as_str()) {
                continue;
            }
            let old = self.before.file(&passage.path)?;
            let old = old.as_ref().map_or("", Passage::file_text);
            let [old, new] =
                [old, passage.file_text()].map(|text| Vec::from_iter(text.lines().map(str::trim)));
            let mut operations = capture_diff_slices(Algorithm::Patience, &old, &new);
            operations.retain(|operation| matches!(operation, DiffOp::Equal { .. }));
            kept.insert(
                &passage.path,
                operations.iter().map(DiffOp::new_range).collect(),
            );
        }
        hits.sort_by_key(|hit| {
            let mut ranges = kept
                .get(hit.line.passage.path.as_str())
                .into_iter()
                .flatten();
            !ranges.any(|range| range.contains(&(hit.line.number - 1)))
        });
        Ok(())
    }

    /// Each anchor whose code matched, and no longer does or does so only in a comment.
    fn required(&self, entry: &Entry, rule: &Rule, pattern: &Regex) -> Result<Vec<Breach>> {
        let mut breaches = Vec::new();
        for anchor in entry
            .anchors
            .iter()
            .filter(|each| self.touches_anchor(each))
        {
            let after = best_match(self.after, anchor, pattern)?;
            if after.is_none_or(|found| found == Match::InCode)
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
    let operations = capture_diff_slices(Algorithm::Patience, &old_texts, &new_texts);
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

/// Each line once, though anchors may overlap. A marker may stand on the line or on the one above.
fn hits<'a>(passages: &'a [Passage], pattern: &Regex, id: &str) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    for passage in passages {
        let mut above = "";
        for line in passage.written_lines() {
            if pattern.is_match(line.text) {
                // One that follows code of its own is for that line.
                let own_line = || excuse(above, id).filter(|_| !pattern.is_match(above));
                let excuse = excuse(line.text, id).or_else(own_line);
                hits.push(Hit { line, excuse });
            }
            above = line.text;
        }
    }
    hits.sort_by_key(|hit| (&hit.line.passage.path, hit.line.number));
    hits.dedup_by_key(|hit| (&hit.line.passage.path, hit.line.number));
    hits
}

impl Hit<'_> {
    /// It is the same for a line that was only reformatted.
    fn key(&self) -> (String, bool) {
        let is_layout = |c: char| c.is_whitespace() || "\"',;".contains(c);
        (self.line.text.replace(is_layout, ""), self.excuse.is_some())
    }
}

fn shown_excuse(reason: &str) -> String {
    clip(&crate::model::secret::redact(reason), SHOWN_LINE_BYTES).into_owned()
}
