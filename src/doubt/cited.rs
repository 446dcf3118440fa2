//! The names, settings and paths that an entry cites, sought in the whole repository. This needs no
//! anchor. It compares commits, so an edit that is half done raises no doubt.

use std::collections::BTreeSet;

use anyhow::Result;

use super::blame::is_test;
use super::comparison::Comparison;
use super::vocabulary::{MAX_LINE_BYTES, changed_code, read_code};
use super::{Case, Doubts, Finding};
use crate::anchor::{Passage, State, Tracker, Verdict};
use crate::git::Oid;
use crate::index::terms;
use crate::model::claims::{Claim, Fact, Mention, facts};
use crate::model::{Anchor, Location};
use crate::store::name_in_store;

const MANIFESTS: [&str; 14] = [
    "Cargo.toml",
    "Gemfile",
    "Package.swift",
    "Pipfile",
    "build.gradle",
    "build.gradle.kts",
    "compose.yaml",
    "composer.json",
    "docker-compose.yml",
    "go.mod",
    "package.json",
    "pom.xml",
    "pyproject.toml",
    "setup.py",
];

impl Case<'_> {
    pub(super) fn of_citations(&self) -> Result<Option<Finding>> {
        let Some(tip) = self.tracker.tip() else {
            return Ok(None);
        };
        for dated in self.written.dated(self.claims, usize::MAX) {
            let Some(commit) = dated.commit.filter(|&commit| commit != tip) else {
                continue;
            };
            if let Some(finding) = self.lost_path(commit, tip, &dated.claims)? {
                return Ok(Some(finding));
            }
            if let Some(finding) = self.lost_fact(commit, tip, &dated.claims)? {
                return Ok(Some(finding));
            }
            if let Some(finding) = self.lost_dependency(commit, tip, &dated.claims)? {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    fn lost_path(&self, written: Oid, tip: Oid, claims: &[&Claim]) -> Result<Option<Finding>> {
        let repo = &self.doubts.repo;
        for path in claims.iter().flat_map(|claim| &claim.paths) {
            if name_in_store(path).is_none()
                && repo.find(tip, path)?.is_none()
                && repo.find(written, path)?.is_some()
                && let Some(verdict) = self.fate(path)
                && verdict.state >= State::Moved
                // A file may be named without its folder, and a move leaves that name true.
                && (path.contains('/') || !verdict.path().ends_with(&format!("/{path}")))
            {
                return self.path_lost("It names", &verdict).map(Some);
            }
        }
        Ok(None)
    }

    fn lost_fact(&self, written: Oid, tip: Oid, claims: &[&Claim]) -> Result<Option<Finding>> {
        let vocabulary = &self.doubts.vocabulary;
        let mut absent: Vec<&Mention> = Vec::new();
        for mention in claims.iter().flat_map(|claim| claim.citations()) {
            // Most of what looks like a setting in prose is none, and is not worth a search.
            let may_be_lost = match &mention.fact {
                Fact::Setting { name, .. } => vocabulary.sets(tip, name)?,
                _ => true,
            };
            if may_be_lost && !vocabulary.has(tip, &mention.fact)? {
                absent.push(mention);
            }
        }
        for (mention, path) in absent.iter().zip(self.holders(written, tip, &absent)?) {
            let Some(path) = path else { continue };
            let then = Vec::from_iter(self.tracker.at(written).file(&path)?);
            let now = Vec::from_iter(self.followed(&path)?);
            let comparison = Comparison::of(&then, &now);
            let is_setting = matches!(mention.fact, Fact::Setting { .. });
            if comparison.then.uses(&mention.fact)
                && !comparison.now.has(&mention.fact)
                && (!is_setting || comparison.is_telling(mention, claims))
                && self
                    .fate(&path)
                    .is_some_and(|it| it.state != State::Unknown)
                && let finding = self.lost(&comparison, mention)?
                && finding.is_likely()
            {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    /// Packages are named in plain words, as in "We use Redis". Only a manifest tells them from
    /// English.
    fn lost_dependency(
        &self,
        written: Oid,
        tip: Oid,
        claims: &[&Claim],
    ) -> Result<Option<Finding>> {
        let mut paths = self.doubts.repo.top_level_changes(Some(written), tip)?;
        paths.retain(|path| is_manifest(path));
        for path in paths {
            let then = Vec::from_iter(self.tracker.at(written).file(&path)?);
            let now = Vec::from_iter(self.tracker.at(tip).file(&path)?);
            let comparison = Comparison::of(&then, &now);
            for mention in comparison.lost(claims) {
                if matches!(&mention.fact, Fact::Name(name) if !terms::vocabulary(name).is_empty())
                    && self.is_nowhere(&mention.fact)?
                {
                    return self.lost(&comparison, mention).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// Whether the last commit's code lacks a name or a setting.
    pub(super) fn is_nowhere(&self, fact: &Fact) -> Result<bool> {
        match self.tracker.tip() {
            Some(tip) => Ok(!self.doubts.vocabulary.has(tip, fact)?),
            None => Ok(false),
        }
    }

    /// For each fact that the tip lacks, a file that had it at an earlier commit. Only the files
    /// that differ can have, and so the answer is the same whichever tip is asked.
    fn holders(&self, earlier: Oid, tip: Oid, absent: &[&Mention]) -> Result<Vec<Option<String>>> {
        if absent.is_empty() {
            return Ok(Vec::new());
        }
        let wanted = Vec::from_iter(absent.iter().map(|mention| &mention.fact));
        self.tracker.kept(("holders", earlier, &wanted), || {
            let repo = &self.doubts.repo;
            let mut changes = changed_code(repo, Some(earlier), tip)?;
            // The evidence should rather quote the code than its tests.
            changes.sort_by_key(|change| is_test(&change.path));
            let has_each = |code: &str| Vec::from_iter(wanted.iter().map(|fact| has(code, fact)));
            let found = read_code(repo, &changes, |change| change.old, has_each)?;
            let holder = |position: usize| {
                let mut files = changes.iter().zip(&found);
                let (change, _) = files.find(|(_, has)| has.get(position) == Some(&true))?;
                Some(change.path.clone())
            };
            Ok((0..wanted.len()).map(holder).collect())
        })
    }

    /// The file at a path, or at the one that it was renamed to.
    pub(super) fn followed(&self, path: &str) -> Result<Option<Passage>> {
        match self.fate(path) {
            Some(verdict) if verdict.state != State::Gone => {
                self.tracker.file(verdict.now.as_deref().unwrap_or(path))
            }
            _ => Ok(None),
        }
    }

    fn fate(&self, path: &str) -> Option<Verdict> {
        let at = Location::parse(path)?;
        Some(self.tracker.check(&Anchor { at, hash: None }))
    }
}

/// Whether a file at the repository's root lists what the project depends on.
pub fn is_manifest(path: &str) -> bool {
    MANIFESTS.contains(&path)
        || path.ends_with(".gemspec")
        || path.starts_with("requirements") && path.ends_with(".txt")
}

fn has(code: &str, fact: &Fact) -> bool {
    code.to_lowercase().contains(fact.needle())
        && code.lines().any(|line| fact.within(line).is_some())
}

impl Doubts {
    /// Without one, an entry that cites nothing and has no anchor is never in doubt.
    pub fn has_manifest(&self, tracker: &Tracker) -> Result<bool> {
        let Some(tip) = tracker.tip() else {
            return Ok(false);
        };
        let names = self.repo.top_level_changes(None, tip)?;
        Ok(names.iter().any(|name| is_manifest(name)))
    }

    /// The names and paths that a commit took out of some file. An entry that cites none of them
    /// cannot have been made wrong by it, except through its anchors.
    pub fn names_removed(&self, parent: Oid, commit: Oid) -> Result<BTreeSet<String>> {
        let facts_of = |code: &str| {
            let lines = code.lines().filter(|line| line.len() <= MAX_LINE_BYTES);
            BTreeSet::from_iter(lines.flat_map(facts).map(|(fact, _)| fact))
        };
        let mut names = BTreeSet::new();
        for some in changed_code(&self.repo, Some(parent), commit)?.chunks(128) {
            let before = read_code(&self.repo, some, |change| change.old, facts_of)?;
            let after = read_code(&self.repo, some, |change| change.new, facts_of)?;
            for (before, after) in before.iter().zip(&after) {
                names.extend(
                    before
                        .difference(after)
                        .filter_map(Fact::name)
                        .map(str::to_owned),
                );
            }
        }
        for change in self.repo.diff(Some(parent), Some(commit), |_| true)? {
            if change.new.is_none() {
                let folders = change
                    .path
                    .match_indices('/')
                    .map(|(slash, _)| &change.path[..slash]);
                names.extend(folders.chain([change.path.as_str()]).map(str::to_owned));
            }
        }
        Ok(names)
    }
}
