//! What `consolidate` proposes: the audit's merges and contradictions, and what to do with entries
//! that have proved themselves or whose time has passed.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use chrono::TimeDelta;

use super::audit::{Audit, Findings, review_cutoff};
use super::fold;
use super::proposal::{Action, Proposal};
use crate::anchor::State;
use crate::index::{Filter, Row};
use crate::model::{Entry, EntryId, Kind, Relation, Status};
use crate::project::brain::{Recurring, recurring};
use crate::project::handoffs::questions::Questions;
use crate::project::{Project, outcomes};
use crate::store::Stored;

const OLD_HANDOFF: TimeDelta = TimeDelta::days(30);

pub fn proposals(project: &Project) -> Result<Vec<Proposal>> {
    let audit = Audit::of(project)?;
    let Findings {
        mut proposals,
        mut taken,
        ..
    } = audit.findings(project)?;
    let mut propose = |action, reason: &str, stored: &Stored| {
        proposals.push(Proposal::new(project, action, reason, &[stored]));
    };
    for Recurring {
        position,
        project: other,
    } in recurring(project, &audit.entries)?
    {
        if taken.insert(position) {
            let reason = format!("The project {other} has this too");
            propose(Action::Promote, &reason, &audit.entries[position]);
        }
    }

    let proven = proven_patterns(project)?;
    let mut decisions_by_milestone: BTreeMap<&str, Vec<&Stored>> = BTreeMap::new();
    for (position, stored) in audit.entries.iter().enumerate() {
        let entry = &stored.entry;
        if taken.contains(&position) {
            continue;
        }
        if is_all_code_gone(
            project,
            &project.as_confirmed(project.tracker(), stored).entry,
        ) {
            propose(
                Action::Archive,
                "All the code that it is about is gone",
                stored,
            );
        } else if entry.status != Status::Validated && proven.contains(&entry.id) {
            propose(Action::Validate, "Its checks keep passing", stored);
        } else if entry.kind == Kind::Decision
            && !entry.pinned
            && let Some(id) = entry.linked(Relation::Milestone).next()
        {
            decisions_by_milestone.entry(id).or_default().push(stored);
        }
    }
    for (milestone, decisions) in decisions_by_milestone {
        proposals.extend(of_closed_milestone(project, milestone, decisions)?);
    }
    proposals.extend(old_handoffs(project)?);
    proposals.extend(folding(project, &proposals)?);
    proposals.extend(audit.paraphrases(project, &taken));
    Ok(proposals)
}

/// An anchor that cannot be checked is not gone, so one of those keeps the entry. So does a
/// folder that git could not look into, since the code may have moved there.
fn is_all_code_gone(project: &Project, entry: &Entry) -> bool {
    let is_gone = |anchor| project.tracker().check(anchor).state == State::Gone;
    !entry.anchors.is_empty()
        && entry.anchors.iter().all(is_gone)
        && project.repo.unseen_folders().is_empty()
}

fn proven_patterns(project: &Project) -> Result<HashSet<EntryId>> {
    let mut patterns = outcomes::outcomes(project)?.patterns;
    patterns.retain(|pattern| pattern.tally.is_proof());
    Ok(patterns
        .into_iter()
        .map(|pattern| pattern.entry.id)
        .collect())
}

/// Archives the decisions of a milestone that closed long ago, apart from those confirmed since.
fn of_closed_milestone(
    project: &Project,
    id: &str,
    mut decisions: Vec<&Stored>,
) -> Result<Option<Proposal>> {
    let Some(long_ago) = review_cutoff(project) else {
        return Ok(None);
    };
    let Some(milestone) = project.load_all(&project.index().with_id(id)?).pop() else {
        return Ok(None);
    };
    let closed_long_ago = !milestone.entry.status.in_force()
        && milestone.entry.closed.is_some_and(|day| day < long_ago);
    decisions.retain(|decision| {
        project
            .last_confirmed(decision)
            .is_none_or(|day| day < long_ago)
    });
    if !closed_long_ago || decisions.is_empty() {
        return Ok(None);
    }
    let name = project.name(&milestone);
    let reason = format!("It was decided for {name}, which closed long ago");
    Ok(Some(Proposal::new(
        project,
        Action::Archive,
        &reason,
        &decisions,
    )))
}

fn old_handoffs(project: &Project) -> Result<Vec<Proposal>> {
    let newest_first = project.index().list(&Filter {
        kinds: vec![Kind::Handoff.into()],
        ..Filter::own()
    })?;
    let is_old = |dated| project.now() - dated > OLD_HANDOFF;
    // A question stays in sight only while its handoff is in force.
    let questions = Questions::load(project, &[])?;
    let asks = |row: &Row| questions.open().any(|asked| asked.is_in(&row.id));
    let earlier = newest_first.iter().skip(1).filter(|row| !asks(row));
    let old = project.load_all(earlier.filter(|row| row.dated.is_some_and(is_old)));
    let reason = "A handoff over 30 days old, with newer ones after it";
    let archive = |handoff| Proposal::new(project, Action::Archive, reason, &[handoff]);
    Ok(old.iter().map(archive).collect())
}

/// One proposal for all entries. Those that another proposal is about wait for the next run.
fn folding(project: &Project, others: &[Proposal]) -> Result<Option<Proposal>> {
    let taken: HashSet<&str> = HashSet::from_iter(
        others
            .iter()
            .flat_map(|other| &other.entries)
            .map(|view| view.path.as_str()),
    );
    let mut entries = fold::candidates(project)?;
    entries.retain(|stored| !taken.contains(stored.path.as_str()));
    let whose = if entries.len() == 1 {
        "this entry's"
    } else {
        "each entry's"
    };
    let reason = format!(
        "Copy {whose} merged confirmations into its own file, and delete their separate files"
    );
    let entries = Vec::from_iter(&entries);
    Ok((!entries.is_empty()).then(|| Proposal::new(project, Action::Fold, &reason, &entries)))
}
