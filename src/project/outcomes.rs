//! The project's outcomes, held against its entries and its code as they are now.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use crate::index::Filter;
use crate::model::outcome::{self, Circumstances, Ineligible, Outcome, Tally};
use crate::model::{Kind, Status};
use crate::project::{Project, View};
use crate::store::Stored;

#[derive(Serialize)]
pub struct OutcomeView {
    #[serde(flatten)]
    pub entry: View,
    /// The id of the entry that was checked.
    pub subject: String,
    pub eligible: bool,
    /// Why it is not.
    pub reason: Option<Ineligible>,
}

#[derive(Serialize)]
pub struct Score {
    #[serde(flatten)]
    pub entry: View,
    #[serde(flatten)]
    pub tally: Tally,
    pub score: f64,
}

#[derive(Serialize)]
pub struct Outcomes {
    pub entries: Vec<OutcomeView>,
    /// The best first.
    pub patterns: Vec<Score>,
}

pub fn outcomes(project: &Project) -> Result<Outcomes> {
    let entries = of_subjects(project, |_| true)?;
    let mut tallies: HashMap<&str, Tally> = HashMap::new();
    for outcome in &entries {
        let tally = tallies.entry(&outcome.subject).or_default();
        match outcome.reason {
            None => tally.eligible += 1,
            Some(Ineligible::Failed) => tally.failed += 1,
            Some(_) => {}
        }
    }
    // In the order of the outcomes, so that of two equal scores the one checked last comes first.
    let mut patterns = Vec::new();
    for outcome in &entries {
        if let Some(tally) = tallies.remove(outcome.subject.as_str())
            && let Some(subject) = load_subject(project, &outcome.subject)?
            && subject.entry.kind == Kind::Pattern
        {
            patterns.push(Score {
                entry: project.view(&subject),
                tally,
                score: tally.score(),
            });
        }
    }
    patterns.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(Outcomes { entries, patterns })
}

/// The outcomes of the subjects whose ids are `wanted`, newest first.
pub fn of_subjects(project: &Project, wanted: impl Fn(&str) -> bool) -> Result<Vec<OutcomeView>> {
    let all = load_unarchived(project)?;
    let disputed = outcome::disputed(all.iter().map(|stored| &stored.entry));
    // Outcomes share subjects and scopes, and each of those is hashed once.
    let mut text_hashes = HashMap::new();
    let mut scope_hashes = HashMap::new();
    let mut views = Vec::new();
    for stored in &all {
        let Some(outcome) = Outcome::read(&stored.entry) else {
            continue;
        };
        if !wanted(&outcome.subject) {
            continue;
        }
        if !text_hashes.contains_key(&outcome.subject) {
            let subject = load_subject(project, &outcome.subject)?;
            let hash = subject.map(|subject| outcome::text_hash(&subject.as_written()));
            text_hashes.insert(outcome.subject.clone(), hash);
        }
        if !scope_hashes.contains_key(&outcome.scope) {
            let hash = project.tracker().content_hash(&outcome.scope);
            let hash = project.or_unknown("whether an outcome's code has changed", hash);
            scope_hashes.insert(outcome.scope.clone(), hash);
        }
        let reason = outcome.why_ineligible(Circumstances {
            is_in_force: stored.entry.status.in_force(),
            is_disputed: disputed.contains(stored.entry.id.as_str()),
            text_hash: text_hashes[&outcome.subject].as_deref(),
            scope_hash: scope_hashes[&outcome.scope].as_deref(),
        });
        views.push(OutcomeView {
            entry: project.view(stored),
            subject: outcome.subject,
            eligible: reason.is_none(),
            reason,
        });
    }
    Ok(views)
}

/// The ids of the entries that have an outcome in force, whatever it says.
pub fn subjects(project: &Project) -> Result<HashSet<String>> {
    let mut subjects = HashSet::new();
    for stored in load_unarchived(project)? {
        if stored.entry.status.in_force() {
            subjects.extend(Outcome::read(&stored.entry).map(|outcome| outcome.subject));
        }
    }
    Ok(subjects)
}

fn load_unarchived(project: &Project) -> Result<Vec<Stored>> {
    let mut rows = project.index().list(&Filter {
        all: true,
        kinds: vec![Kind::Outcome.into()],
        ..Filter::own()
    })?;
    rows.retain(|row| row.status != Status::Archived);
    Ok(project.load_all(&rows))
}

fn load_subject(project: &Project, id: &str) -> Result<Option<Stored>> {
    Ok(project.load_all(&project.index().with_id(id)?).pop())
}
