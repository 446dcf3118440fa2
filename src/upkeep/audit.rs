//! What `consolidate` and `doctor` find: copies, contradictions, and entries whose time has passed.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use chrono::TimeDelta;

use super::{Action, Proposal};
use crate::anchor::State;
use crate::brain;
use crate::entry::{Relation, Status, kind};
use crate::project::Project;
use crate::recall::evidence;
use crate::search::Filter;
use crate::search::alike::{self, Likeness};
use crate::store::Stored;

const OLD_HANDOFF: TimeDelta = TimeDelta::days(30);
const PROOFS: usize = 3;
const PROVEN_SCORE: f64 = 0.7;

/// The entries in force, and how they are alike.
pub struct Audit {
    pub entries: Vec<Stored>,
    pub pairs: Vec<(usize, usize, Likeness)>,
}

impl Audit {
    pub fn of(project: &Project) -> Result<Audit> {
        let mut rows = project.index().list(&Filter::own())?;
        rows.retain(|row| kind::is_knowledge(&row.kind));
        let entries = project.load_all(&rows);
        let mut pairs = alike::pairs(&entries.iter().map(|stored| &stored.entry).collect::<Vec<_>>());
        pairs.retain(|&(a, b, _)| entries[a].scope == entries[b].scope);
        Ok(Audit { entries, pairs })
    }

    pub fn proposals(&self, project: &Project) -> Result<Vec<Proposal>> {
        let propose =
            |action, reason: &str, stored: Vec<&Stored>| Proposal::new(project, action, reason, stored);
        let opposed = || self.pairs.iter().filter(|pair| pair.2 == Likeness::Contradiction);
        let reason = "They share most words, and may say opposite things";
        let mut proposals: Vec<Proposal> = opposed()
            .map(|&(a, b, _)| {
                propose(Action::Contradiction, reason, vec![&self.entries[a], &self.entries[b]])
            })
            .collect();
        // An entry is in one proposal at a time, so that applying one never voids another.
        let mut taken: HashSet<usize> = opposed().flat_map(|&(a, b, _)| [a, b]).collect();
        for group in self.copies(&mut taken) {
            proposals.push(propose(Action::Merge, "They say the same, and the first says most", group));
        }
        for (index, other) in
            brain::recurring(project, &self.entries).into_iter().filter(|(index, _)| taken.insert(*index))
        {
            proposals.push(propose(
                Action::Promote,
                &format!("The project {other} has this too"),
                vec![&self.entries[index]],
            ));
        }
        let mut by_milestone: BTreeMap<&str, Vec<&Stored>> = BTreeMap::new();
        let scores = evidence::outcomes(project)?.patterns;
        for (_, stored) in self.entries.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
            let entry = &stored.entry;
            let is_proven = || {
                scores.iter().any(|pattern| {
                    pattern.entry.id == entry.id
                        && pattern.eligible >= PROOFS
                        && pattern.score >= PROVEN_SCORE
                })
            };
            if !entry.anchors.is_empty()
                && entry.anchors.iter().all(|anchor| project.tracker().check(anchor).state == State::Gone)
            {
                proposals.push(propose(
                    Action::Archive,
                    "All the code that it is about is gone",
                    vec![stored],
                ));
            } else if entry.status != Status::Validated && is_proven() {
                proposals.push(propose(Action::Validate, "Its checks keep passing", vec![stored]));
            } else if let Some(id) = entry
                .linked(Relation::Milestone)
                .next()
                .filter(|_| entry.kind == kind::DECISION && !entry.pinned)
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

    /// The richest entry, with those that are copies of it. Copies of copies do not chain.
    fn copies(&self, taken: &mut HashSet<usize>) -> Vec<Vec<&Stored>> {
        let mut copies: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &(a, b, _) in self.pairs.iter().filter(|pair| pair.2 == Likeness::Copy) {
            copies.entry(a).or_default().push(b);
            copies.entry(b).or_default().push(a);
        }
        let mut richest: Vec<usize> = copies.keys().copied().collect();
        richest.sort_by_key(|&index| {
            let entry = &self.entries[index].entry;
            (std::cmp::Reverse(entry.title.len() + entry.body.len()), entry.created, &entry.id)
        });
        let group = |keeper: usize| {
            let members: Vec<usize> = [keeper]
                .into_iter()
                .chain(copies[&keeper].iter().copied())
                .filter(|index| !taken.contains(index))
                .collect();
            (members.len() > 1 && members[0] == keeper).then(|| {
                taken.extend(&members);
                members.into_iter().map(|index| &self.entries[index]).collect()
            })
        };
        richest.into_iter().filter_map(group).collect()
    }
}

/// Archives the decisions of a milestone that closed long ago, apart from those confirmed since.
fn of_closed_milestone(project: &Project, id: &str, mut decisions: Vec<&Stored>) -> Result<Option<Proposal>> {
    let long_ago = project.now.checked_sub_signed(TimeDelta::days(project.config().review_after_days.into()));
    decisions.retain(|decision| decision.entry.time("confirmed") < long_ago);
    let Some(milestone) = project.load_all(&project.index().with_id(id)?).pop() else { return Ok(None) };
    let closed = milestone.entry.time("closed").filter(|_| !milestone.entry.status.in_force());
    let reason = format!("Decided for {}, which closed long ago", project.name(&milestone));
    Ok((closed.is_some() && closed < long_ago && !decisions.is_empty())
        .then(|| Proposal::new(project, Action::Archive, &reason, decisions)))
}

fn old_handoffs(project: &Project) -> Result<Vec<Proposal>> {
    let handoffs =
        project.index().list(&Filter { kinds: vec![kind::HANDOFF.to_owned()], ..Filter::own() })?;
    let old = handoffs
        .iter()
        .skip(1)
        .filter(|row| row.dated.is_some_and(|dated| project.now - dated > OLD_HANDOFF));
    let reason = "A handoff over 30 days old, with newer ones after it";
    Ok(project
        .load_all(old)
        .iter()
        .map(|handoff| Proposal::new(project, Action::Archive, reason, vec![handoff]))
        .collect())
}
