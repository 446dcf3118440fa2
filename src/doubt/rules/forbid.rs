//! The lines that a change adds against a `forbid` rule.

use std::collections::HashMap;

use anyhow::Result;
use regex::Regex;
use similar::DiffOp;

use super::{Breach, Change, SHOWN_LINE_BYTES, shown_excuse};
use crate::anchor::{Line, Passage, State};
use crate::base::align;
use crate::base::text::clip;
use crate::model::rule::excuse;
use crate::model::{Entry, Rule};

/// No more are reported of one rule. Nobody reads on, and a generated file may have thousands.
pub const MAX_BREACHES: usize = 50;

/// A line that a `forbid` rule matches.
struct Hit<'a> {
    line: Line<'a>,
    excuse: Option<&'a str>,
}

impl Change<'_> {
    /// A line that matches is blamed unless the change took the same line away too, as it does when
    /// it moves or indents an old one.
    pub(super) fn forbidden(
        &self,
        entry: &Entry,
        rule: &Rule,
        pattern: &Regex,
    ) -> Result<Vec<Breach>> {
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
        new.sort_by_key(|hit| {
            (
                hit.excuse.is_some(),
                &hit.line.passage.path,
                hit.line.number,
            )
        });
        new.truncate(MAX_BREACHES);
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
            let mut operations = align::by_unique_lines(&old, &new);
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
        let line = self.line.text.trim_end().trim_end_matches([',', ';']);
        let line = line.replace(char::is_whitespace, "").replace('\'', "\"");
        (line, self.excuse.is_some())
    }
}
