//! An anchor on a definition, a key, a section or some lines.

use anyhow::Result;

use super::Held;
use crate::anchor::{Passage, State};
use crate::doubt::evidence::{self, named, quoted};
use crate::doubt::{Case, Doubt, Finding, constants, relevance};
use crate::git::Oid;

impl Case<'_> {
    pub(super) fn of_content(&self, held: &Held<'_>) -> Result<Option<Finding>> {
        let is_changed = held.verdict.state == State::Changed;
        let by_verdict = is_changed.then(|| Finding::of_verdict(&held.verdict));
        let Some(code) = self.tracker.passage(&held.verdict)? else {
            return Ok(by_verdict);
        };
        let anchored = self.written.anchored(held.position);
        if !is_changed && anchored.is_none() {
            return Ok(None);
        }
        if let Some(finding) = self.deprecated(held, &code)? {
            return Ok(Some(finding));
        }
        let constants = constants::used_by(&code, self.tracker, &self.doubts.vocabulary)?;
        if !is_changed && constants.is_empty() {
            return Ok(None);
        }
        let Some((commit, original)) = self.tracker.original(held.anchor, anchored)? else {
            return Ok(by_verdict);
        };
        let now = [vec![code], constants].concat();
        let then = self.with_earlier_constants(commit, original, &now)?;

        // A contradiction names a commit, and so depends on history. The rest depends on this alone.
        let code = Vec::from_iter(then.iter().chain(&now).map(|it| (&it.path, it.key())));
        let entry = (self.claims, &self.stored.entry.kind, &self.written);
        let question = (
            "compared",
            code,
            entry,
            held.verdict.to_string(),
            held.is_vouched_for,
        );
        if let Some(known) = self.tracker.known(&question) {
            return Ok(known);
        }
        let changed = self.changed_part(held, &then, &now);
        if changed.is_some()
            && let Some(finding) = self.contradiction_of_any_age(held, &then, &now)?
        {
            return Ok(Some(finding));
        }
        self.tracker.keep(&question, &changed);
        Ok(changed)
    }

    /// `then` is the code as it was anchored. A later sentence is held against what it found.
    fn contradiction_of_any_age(
        &self,
        held: &Held<'_>,
        then: &[Passage],
        now: &[Passage],
    ) -> Result<Option<Finding>> {
        let age = self.written.anchor_age(held.position);
        for dated in self.written.dated(self.claims, age) {
            let earlier = match dated.commit {
                _ if dated.age == age => Some(then.to_vec()),
                Some(commit) => self.content_at(commit, held, now)?,
                None => None,
            };
            if let Some(earlier) = earlier
                && let Some(finding) = self.contradiction(held, &dated.claims, &earlier, now)?
            {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    /// The anchored code or one of its constants, if that does anything else than it did.
    fn changed_part(&self, held: &Held<'_>, then: &[Passage], now: &[Passage]) -> Option<Finding> {
        let claims = Vec::from_iter(self.claims);
        let changed = |opening: &str, old: &Passage, new: &Passage| {
            let line = relevance::most_telling(old, new, &claims);
            evidence::changed(opening, old, new, line)
        };
        if held.verdict.state == State::Changed
            && !then[0].is_kept_by(&now[0])
            && !relevance::is_only_a_bump(&then[0], &now[0], &claims)
        {
            return Some(changed(&held.verdict.to_string(), &then[0], &now[0]));
        }
        now[1..].iter().find_map(|new| {
            let name = new.short_name()?;
            let old = then[1..]
                .iter()
                .find(|old| old.short_name() == Some(name))?;
            let opening = format!(
                "{} uses {}, which has changed",
                named(&now[0]),
                quoted(name)
            );
            (!old.is_kept_by(new)).then(|| changed(&opening, old, new))
        })
    }

    /// A definition that has been marked as deprecated since the entry was written.
    fn deprecated(&self, held: &Held<'_>, now: &Passage) -> Result<Option<Finding>> {
        let mut sentences = self
            .claims
            .iter()
            .map(|claim| claim.sentence.to_lowercase());
        if let Some(mark) = now.deprecation()
            && !sentences.any(|sentence| sentence.contains("deprecat"))
            && let Some((commit, place)) = self.written.anchored(held.position)
            && let Some(then) = self.tracker.at(commit).passage_at(held.anchor, place)?
            && then.deprecation().is_none()
        {
            let (place, line) = (named(now), quoted(&mark.shown()));
            return Ok(Some(Finding {
                doubt: Doubt::Likely,
                evidence: format!("It is about {place}, which has since been deprecated: {line}."),
                place: Some((now.path.clone(), mark.number)),
            }));
        }
        Ok(None)
    }

    /// An earlier version of anchored code, with the constants of its own file, and those that it
    /// took from the same other files as it does now.
    fn with_earlier_constants(
        &self,
        commit: Oid,
        code: Passage,
        now: &[Passage],
    ) -> Result<Vec<Passage>> {
        let earlier = self.tracker.at(commit);
        let mut passages = constants::of_own_file(&code);
        for constant in now[1..].iter().filter(|each| each.path != now[0].path) {
            if let (Some(file), Some(name)) = (earlier.file(&constant.path)?, &constant.name) {
                passages.extend(file.definition(name));
            }
        }
        passages.insert(0, code);
        Ok(passages)
    }

    /// The anchored code as a later sentence of the entry found it.
    fn content_at(
        &self,
        commit: Oid,
        held: &Held<'_>,
        now: &[Passage],
    ) -> Result<Option<Vec<Passage>>> {
        let earlier = self.tracker.at(commit);
        for place in [held.anchor.at.as_str(), held.place_now()] {
            if let Some(code) = earlier.passage_at(held.anchor, place)? {
                return self.with_earlier_constants(commit, code, now).map(Some);
            }
        }
        Ok(None)
    }
}
