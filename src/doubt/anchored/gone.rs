//! An anchor whose code is nowhere.

use std::collections::HashSet;

use anyhow::Result;

use super::Held;
use crate::anchor::{Passage, State};
use crate::doubt::comparison::Side;
use crate::doubt::evidence::named;
use crate::doubt::{Case, Doubt, Finding};
use crate::git::Oid;
use crate::model::Location;
use crate::model::claims::{Claim, Fact, Stance, facts};
use crate::model::target::Part;

impl Case<'_> {
    pub(super) fn of_gone(&self, held: &Held<'_>) -> Result<Option<Finding>> {
        let entry = &self.stored.entry;
        if self.tells_of_absence(&held.anchor.at) {
            return Ok(None);
        }
        // Lines are lost from sight by any thorough edit.
        let target = held.anchor.at.target();
        let may_be_edited =
            matches!(target.part, Part::Lines(..)) && self.tracker.exists(&target.path);
        let mut verdicts = entry.anchors.iter().map(|each| self.tracker.check(each));
        let is_all_gone = verdicts.all(|each| each.state == State::Gone);
        if may_be_edited || !is_all_gone || !entry.kind.is_knowledge() {
            return Ok(Some(Finding::of_verdict(&held.verdict)));
        }

        let mut finding = self.path_lost("It is about", &held.verdict)?;
        let anchored = self.written.anchored(held.position);
        let heir = match self.tracker.original(held.anchor, anchored)? {
            Some((_, original)) if original.is_code() => self.heir_of_definition(&original)?,
            Some((commit, original)) => self.heir_of_key(commit, &original)?,
            None => None,
        };
        if let Some(heir) = heir {
            finding.evidence += &format!(" {} may have taken its place.", named(&heir));
            finding.doubt = Doubt::Possible;
        }
        Ok(Some(finding))
    }

    /// A new definition of the same file that has all that the entry cites of the old one.
    fn heir_of_definition(&self, original: &Passage) -> Result<Option<Passage>> {
        let Some(file) = self.followed(&original.path)? else {
            return Ok(None);
        };
        let then = Side::of(std::slice::from_ref(original));
        let mut cited = Vec::new();
        for mention in self.claims.iter().flat_map(Claim::asserted) {
            let is_exact = mention.is_code || matches!(mention.fact, Fact::Number(_));
            if is_exact && then.uses(&mention.fact) {
                cited.push(mention.fact.clone());
            }
        }
        let earlier = original.definitions(|_| true);
        let old_names: HashSet<&str> = earlier.iter().filter_map(Passage::short_name).collect();
        let is_new = |name: &str| !old_names.contains(name);
        Ok(first_with_all(file.definitions(is_new), &cited))
    }

    /// A key of the same name and with the same words in another config file at the root, as when
    /// a tool's settings go from `setup.cfg` to `pyproject.toml`.
    fn heir_of_key(&self, commit: Oid, original: &Passage) -> Result<Option<Passage>> {
        let mut candidates = Vec::new();
        let tip = self.tracker.tip().unwrap_or(commit);
        for path in self.doubts.repo.top_level_changes(Some(commit), tip)? {
            if let Some(file) = self.tracker.file(&path)?.filter(Passage::is_config) {
                candidates.extend(file.definitions(|name| Some(name) == original.short_name()));
            }
        }
        let all = original.code_lines().flat_map(|line| facts(line.text));
        let mut words = Vec::from_iter(all.map(|(fact, _)| fact));
        words.retain(|fact| matches!(fact, Fact::Name(_)));
        Ok(first_with_all(candidates, &words))
    }

    /// Whether the entry says that what an anchor names was removed, or is to be.
    fn tells_of_absence(&self, at: &Location) -> bool {
        let target = at.target();
        let name = match &target.part {
            Part::Symbol(name) => name.rsplit(['.', '#']).next(),
            _ => target.path.trim_end_matches('/').rsplit('/').next(),
        };
        let name = name.unwrap_or_default();
        let stem = name
            .split('.')
            .find(|part| !part.is_empty())
            .unwrap_or(name);
        let name = Fact::Name(stem.to_lowercase().replace('-', "_"));
        let mut mentions = self.claims.iter().flat_map(|claim| &claim.mentions);
        mentions.any(|mention| mention.stance == Stance::Past && mention.fact == name)
    }
}

fn first_with_all(candidates: Vec<Passage>, wanted: &[Fact]) -> Option<Passage> {
    candidates.into_iter().find(|candidate| {
        let side = Side::of(std::slice::from_ref(candidate));
        !wanted.is_empty() && wanted.iter().all(|fact| side.has(fact))
    })
}
