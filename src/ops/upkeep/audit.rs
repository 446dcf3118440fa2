//! Which entries are copies of each other, and which disagree. `consolidate` and `doctor` both
//! report that.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::time::SystemTime;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};

use super::merge::Merge;
use super::proposal::{Action, Proposal};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::clip;
use crate::index::Filter;
use crate::index::alike::{self, Claims, Conflict, Likeness, Pair};
use crate::model::merge::Obstacle;
use crate::project::{Project, outcomes};
use crate::store::{Scope, Stored};

/// How much of a sentence a reason quotes.
const QUOTED_BYTES: usize = 100;
const PARAPHRASE_REASON: &str =
    "They are close in meaning, so read whether they say the same. If not, link them as related";

/// The knowledge in force, and how it is alike. An entry is known here by its position.
pub struct Audit {
    pub entries: Vec<Stored>,
    /// Only of entries in one store.
    pub pairs: Vec<Pair>,
}

#[derive(Default)]
pub struct Findings<'a> {
    /// The contradictions, and then the merges.
    pub proposals: Vec<Proposal>,
    pub unmerged: Vec<Unmerged<'a>>,
    /// The entries in those proposals. They get no other, so that applying one proposal never
    /// voids another.
    pub taken: HashSet<usize>,
}

/// A copy that a merge would lose something of.
pub struct Unmerged<'a> {
    pub keeper: &'a Stored,
    pub copy: &'a Stored,
    pub obstacle: Obstacle,
}

impl Audit {
    pub fn of(project: &Project) -> Result<Audit> {
        let mut rows = project.index().list(&Filter::own())?;
        rows.retain(|row| row.kind.is_knowledge());
        let entries = project.load_all(&rows);
        let mut pairs = alike::pairs(&Vec::from_iter(entries.iter().map(|stored| &stored.entry)));
        pairs.retain(|pair| entries[pair.lower].scope == entries[pair.higher].scope);
        Ok(Audit { entries, pairs })
    }

    pub fn findings(&self, project: &Project) -> Result<Findings<'_>> {
        let mut findings = Findings::default();
        for pair in &self.pairs {
            if let Likeness::Contradiction(conflict) = &pair.likeness {
                let both = self.newer_first(project, pair).map(|at| &self.entries[at]);
                let reason = reason_for(conflict);
                let proposal = Proposal::new(project, Action::Contradiction, &reason, &both);
                findings.proposals.push(proposal);
                findings.taken.extend([pair.lower, pair.higher]);
            }
        }
        self.find_merges(project, &mut findings)?;
        Ok(findings)
    }

    /// With a model, the pairs that may say the same in other words, apart from entries that are
    /// `taken`. Whoever has linked two entries has seen both, and is not asked again.
    pub fn paraphrases(&self, project: &Project, taken: &HashSet<usize>) -> Vec<Proposal> {
        let entries = Vec::from_iter(self.entries.iter().map(|stored| &stored.entry));
        let question = "which entries say the same in other words";
        let close = project.by_meaning(question, |meaning| meaning.paraphrases(&entries));
        let mut proposals = Vec::new();
        for (lower, higher) in close.unwrap_or_default() {
            let [one, other] = [lower, higher].map(|at| &self.entries[at]);
            let is_taken = taken.contains(&lower) || taken.contains(&higher);
            if is_taken || one.scope != other.scope || one.entry.is_linked_with(&other.entry) {
                continue;
            }
            let claims = [one, other].map(|stored| Claims::of(&stored.entry));
            let (action, reason) = match claims[0].opposed_choice(&claims[1]) {
                Some(conflict) => (Action::Contradiction, reason_for(&conflict)),
                None if claims[0].differs_in_one_word_of_title(&claims[1]) => continue,
                None => (Action::Paraphrase, PARAPHRASE_REASON.to_owned()),
            };
            let pair = Pair {
                lower,
                higher,
                likeness: Likeness::Kindred,
            };
            let both = self.newer_first(project, &pair).map(|at| &self.entries[at]);
            proposals.push(Proposal::new(project, action, &reason, &both));
        }
        proposals
    }

    /// The positions of a pair's entries. One whose age is unknown is never taken for the newer of
    /// the two, unless the other's is unknown too.
    pub fn newer_first(&self, project: &Project, pair: &Pair) -> [usize; 2] {
        let age = |position: usize| {
            let stored = &self.entries[position];
            let question = format!("when {} was written", stored.path);
            let written = project.or_unknown(&question, written(project, stored));
            // `created` counts whole seconds, and a script writes several entries in one.
            (written, modified(project, stored))
        };
        if age(pair.lower) < age(pair.higher) {
            [pair.higher, pair.lower]
        } else {
            [pair.lower, pair.higher]
        }
    }

    /// Each entry in turn, the best keeper first, takes in those of its copies that are still free
    /// and that also agree with each other. Copies of copies do not chain.
    fn find_merges<'a>(&'a self, project: &Project, findings: &mut Findings<'a>) -> Result<()> {
        let copies = self.copies();
        if copies.is_empty() {
            return Ok(());
        }
        let with_outcomes = outcomes::subjects(project)?;
        let mut keepers: Vec<usize> = copies.keys().copied().collect();
        self.sort_best_keeper_first(&mut keepers, &with_outcomes);
        let mut had_their_turn = HashSet::new();
        for position in keepers {
            if findings.taken.contains(&position) {
                continue;
            }
            had_their_turn.insert(position);
            let keeper = &self.entries[position];
            let mut merge = Merge::keeping(keeper);
            let mut taken_in: Vec<Claims> = Vec::new();
            for &other in &copies[&position] {
                if findings.taken.contains(&other) || had_their_turn.contains(&other) {
                    continue;
                }
                let copy = &self.entries[other];
                let claims = Claims::of(&copy.entry);
                if taken_in
                    .iter()
                    .any(|member| member.conflict(&claims).is_some())
                {
                    continue;
                }
                match merge.take(project, copy, &with_outcomes) {
                    Ok(()) => {
                        findings.taken.extend([position, other]);
                        taken_in.push(claims);
                    }
                    Err(obstacle) => findings.unmerged.push(Unmerged {
                        keeper,
                        copy,
                        obstacle,
                    }),
                }
            }
            if !taken_in.is_empty() {
                findings.proposals.push(Proposal::merge(project, merge));
            }
        }
        Ok(())
    }

    /// Each entry's copies. A decision and an issue, or a rule and a proposal for one, are never
    /// the same thing.
    fn copies(&self) -> BTreeMap<usize, Vec<usize>> {
        let mut copies: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for pair in &self.pairs {
            let [a, b] = [pair.lower, pair.higher].map(|at| &self.entries[at].entry);
            if pair.likeness == Likeness::Copy && a.kind == b.kind && a.status == b.status {
                copies.entry(pair.lower).or_default().push(pair.higher);
                copies.entry(pair.higher).or_default().push(pair.lower);
            }
        }
        copies
    }

    /// An entry with outcomes or a label cannot be retired, so it is kept. Otherwise the longest
    /// is, and then the oldest.
    fn sort_best_keeper_first(&self, positions: &mut [usize], with_outcomes: &HashSet<String>) {
        positions.sort_by_key(|&position| {
            let entry = &self.entries[position].entry;
            let has_outcomes = with_outcomes.contains(entry.id.as_str());
            let length = entry.title.len() + entry.body.len();
            let merit = (has_outcomes, entry.label.is_some(), length);
            (Reverse(merit), entry.created, &entry.id)
        });
    }
}

/// What nobody has touched since then is due for review. `None` if the config turns that off, or
/// names more days than there have been.
pub fn review_cutoff(project: &Project) -> Option<DateTime<Utc>> {
    match project.config().review_after_days {
        0 => None,
        days => project
            .now()
            .checked_sub_signed(TimeDelta::days(days.into())),
    }
}

fn reason_for(conflict: &Conflict) -> String {
    let [one, other] = conflict
        .sides
        .each_ref()
        .map(|side| clip(side, QUOTED_BYTES));
    let verdict = if conflict.is_likely() {
        "They may say opposite things"
    } else {
        "They share most words, and differ in a way that may matter"
    };
    format!("{verdict}: \"{one}\" and \"{other}\"")
}

/// An entry without a date is as old as the commit that added it, and new if it is in no commit.
fn written(project: &Project, stored: &Stored) -> Result<DateTime<Utc>> {
    if let Some(created) = stored.entry.created {
        return Ok(created);
    }
    let (Some(head), Scope::Project) = (project.head(), stored.scope) else {
        return Ok(project.now());
    };
    if let Some(commit) = project.repo.introduction(head, &stored.path)? {
        return Ok(commit.authored);
    }
    if project.repo.find(head, &stored.path)?.is_none() {
        return Ok(project.now());
    }
    Err(Code::NotFound.because(
        "this clone's history does not go back that far",
        remedy!["run ", Command::git("fetch --unshallow")],
    ))
}

/// It only breaks a tie, so a file whose time cannot be read simply has none.
fn modified(project: &Project, stored: &Stored) -> Option<SystemTime> {
    let root = project.store(stored.scope).ok()?.root()?;
    root.join(&stored.name).metadata().ok()?.modified().ok()
}
