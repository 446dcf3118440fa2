//! What `consolidate` and `doctor` find: copies, contradictions, and entries whose time has passed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};

use super::merge::{Merge, Obstacle, Vouched};
use super::{Action, Proposal};
use crate::anchor::State;
use crate::base::text::clip;
use crate::index::Filter;
use crate::index::alike::{self, Claims, Conflict, Likeness, Pair};
use crate::model::{Kind, Relation, Status};
use crate::ops::brain;
use crate::project::{Project, receipts};
use crate::store::Stored;

const OLD_HANDOFF: TimeDelta = TimeDelta::days(30);
/// How much of a sentence a reason quotes.
const QUOTED_BYTES: usize = 100;
const PROOFS: usize = 3;
const PROVEN_SCORE: f64 = 0.7;

/// The entries in force, and how they are alike.
pub struct Audit {
    pub entries: Vec<Stored>,
    pub pairs: Vec<Pair>,
}

#[derive(Default)]
pub struct Findings<'a> {
    pub proposals: Vec<Proposal>,
    pub unmerged: Vec<Unmerged<'a>>,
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
        let mut pairs = alike::pairs(
            &entries
                .iter()
                .map(|stored| &stored.entry)
                .collect::<Vec<_>>(),
        );
        pairs.retain(|pair| entries[pair.lower].scope == entries[pair.higher].scope);
        Ok(Audit { entries, pairs })
    }

    pub fn proposals(&self, project: &Project) -> Result<Vec<Proposal>> {
        Ok(self.findings(project)?.proposals)
    }

    pub fn findings(&self, project: &Project) -> Result<Findings<'_>> {
        let mut findings = Findings::default();
        // An entry is in one proposal at a time, so that applying one never voids another.
        let mut taken = HashSet::new();
        for pair in &self.pairs {
            if let Likeness::Contradiction(conflict) = &pair.likeness {
                taken.extend([pair.lower, pair.higher]);
                let both = self
                    .newer_first(project, pair)
                    .map(|index| &self.entries[index]);
                let reason = reason_for(conflict);
                findings.proposals.push(Proposal::new(
                    project,
                    Action::Contradiction,
                    &reason,
                    both.into(),
                ));
            }
        }
        self.find_merges(project, &mut taken, &mut findings)?;
        findings
            .proposals
            .extend(self.other_proposals(project, taken)?);
        Ok(findings)
    }

    /// The positions of a pair's entries.
    pub fn newer_first(&self, project: &Project, pair: &Pair) -> [usize; 2] {
        let (lower, higher) = (&self.entries[pair.lower], &self.entries[pair.higher]);
        // `created` counts whole seconds, and a script writes several entries in one.
        let modified = |stored: &Stored| {
            let root = project.store(stored.scope).ok()?.root()?;
            root.join(&stored.name)
                .metadata()
                .and_then(|file| file.modified())
                .ok()
        };
        let order = written(project, lower).cmp(&written(project, higher));
        if order
            .then_with(|| modified(lower).cmp(&modified(higher)))
            .is_lt()
        {
            [pair.higher, pair.lower]
        } else {
            [pair.lower, pair.higher]
        }
    }

    /// For the entries that are neither `taken` by a contradiction nor by a merge.
    fn other_proposals(
        &self,
        project: &Project,
        mut taken: HashSet<usize>,
    ) -> Result<Vec<Proposal>> {
        let propose = |action, reason: &str, stored: Vec<&Stored>| {
            Proposal::new(project, action, reason, stored)
        };
        let mut proposals = Vec::new();
        for (index, other) in brain::recurring(project, &self.entries)
            .into_iter()
            .filter(|(index, _)| taken.insert(*index))
        {
            proposals.push(propose(
                Action::Promote,
                &format!("The project {other} has this too"),
                vec![&self.entries[index]],
            ));
        }
        let mut by_milestone: BTreeMap<&str, Vec<&Stored>> = BTreeMap::new();
        let scores = receipts::outcomes(project)?.patterns;
        for (_, stored) in self
            .entries
            .iter()
            .enumerate()
            .filter(|(index, _)| !taken.contains(index))
        {
            let entry = &stored.entry;
            let is_proven = || {
                scores.iter().any(|pattern| {
                    pattern.entry.id == entry.id
                        && pattern.eligible >= PROOFS
                        && pattern.score >= PROVEN_SCORE
                })
            };
            if !entry.anchors.is_empty()
                && entry
                    .anchors
                    .iter()
                    .all(|anchor| project.tracker().check(anchor).state == State::Gone)
            {
                proposals.push(propose(
                    Action::Archive,
                    "All the code that it is about is gone",
                    vec![stored],
                ));
            } else if entry.status != Status::Validated && is_proven() {
                proposals.push(propose(
                    Action::Validate,
                    "Its checks keep passing",
                    vec![stored],
                ));
            } else if let Some(id) = entry
                .linked(Relation::Milestone)
                .next()
                .filter(|_| entry.kind == Kind::Decision && !entry.pinned)
            {
                by_milestone.entry(id).or_default().push(stored);
            }
        }
        for (id, decisions) in by_milestone {
            proposals.extend(of_closed_milestone(project, id, decisions)?);
        }
        proposals.extend(old_handoffs(project)?);
        Ok(proposals)
    }

    /// Each entry's copies. A decision and an issue, or a rule and a proposal for one, are never the same thing.
    fn copies(&self) -> BTreeMap<usize, Vec<usize>> {
        let mut copies: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for pair in self
            .pairs
            .iter()
            .filter(|pair| pair.likeness == Likeness::Copy)
        {
            let (a, b) = (
                &self.entries[pair.lower].entry,
                &self.entries[pair.higher].entry,
            );
            if a.kind == b.kind && a.status == b.status {
                copies.entry(pair.lower).or_default().push(pair.higher);
                copies.entry(pair.higher).or_default().push(pair.lower);
            }
        }
        copies
    }

    /// An entry takes in those of its copies that also agree with each other. Copies of copies do not chain.
    fn find_merges<'a>(
        &'a self,
        project: &Project,
        taken: &mut HashSet<usize>,
        findings: &mut Findings<'a>,
    ) -> Result<()> {
        let copies = self.copies();
        if copies.is_empty() {
            return Ok(());
        }
        let vouched = Vouched::of(project)?;
        // An entry with receipts or a label cannot be retired, so it is kept. Otherwise the richest is.
        let mut keepers: Vec<usize> = copies.keys().copied().collect();
        keepers.sort_by_key(|&index| {
            let stored @ Stored { entry, .. } = &self.entries[index];
            let claim = (
                vouched.has(stored),
                entry.label.is_some(),
                entry.title.len() + entry.body.len(),
            );
            (Reverse(claim), entry.created, &entry.id)
        });
        let mut tried = HashSet::new();
        for index in keepers {
            if taken.contains(&index) {
                continue;
            }
            tried.insert(index);
            let keeper = &self.entries[index];
            let mut merge = Merge::keeping(keeper);
            let mut retired: Vec<Claims> = Vec::new();
            for &other in &copies[&index] {
                if taken.contains(&other) || tried.contains(&other) {
                    continue;
                }
                let copy = &self.entries[other];
                let claims = Claims::of(&copy.entry);
                if retired
                    .iter()
                    .any(|member| member.conflict(&claims).is_some())
                {
                    continue;
                }
                match merge.take(project, copy, &vouched) {
                    Ok(()) => {
                        taken.extend([index, other]);
                        retired.push(claims);
                    }
                    Err(obstacle) => findings.unmerged.push(Unmerged {
                        keeper,
                        copy,
                        obstacle,
                    }),
                }
            }
            if !retired.is_empty() {
                findings.proposals.push(Proposal::merge(project, merge));
            }
        }
        Ok(())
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

/// An entry without a date is as old as the commit that added it, and new if there is none.
fn written(project: &Project, stored: &Stored) -> DateTime<Utc> {
    let committed = || {
        Some(
            project
                .repo
                .introduction(project.head()?, &stored.path)
                .ok()??
                .authored,
        )
    };
    stored
        .entry
        .created
        .or_else(committed)
        .unwrap_or(project.now())
}

/// Archives the decisions of a milestone that closed long ago, apart from those confirmed since.
fn of_closed_milestone(
    project: &Project,
    id: &str,
    mut decisions: Vec<&Stored>,
) -> Result<Option<Proposal>> {
    let long_ago = project
        .now()
        .checked_sub_signed(TimeDelta::days(project.config().review_after_days.into()));
    decisions.retain(|decision| decision.entry.confirmed < long_ago);
    let Some(milestone) = project.load_all(&project.index().with_id(id)?).pop() else {
        return Ok(None);
    };
    let closed = milestone
        .entry
        .closed
        .filter(|_| !milestone.entry.status.in_force());
    let reason = format!(
        "Decided for {}, which closed long ago",
        project.name(&milestone)
    );
    Ok(
        (closed.is_some() && closed < long_ago && !decisions.is_empty())
            .then(|| Proposal::new(project, Action::Archive, &reason, decisions)),
    )
}

fn old_handoffs(project: &Project) -> Result<Vec<Proposal>> {
    let handoffs = project.index().list(&Filter {
        kinds: vec![Kind::Handoff.into()],
        ..Filter::own()
    })?;
    let old = handoffs.iter().skip(1).filter(|row| {
        row.dated
            .is_some_and(|dated| project.now() - dated > OLD_HANDOFF)
    });
    let reason = "A handoff over 30 days old, with newer ones after it";
    Ok(project
        .load_all(old)
        .iter()
        .map(|handoff| Proposal::new(project, Action::Archive, reason, vec![handoff]))
        .collect())
}
