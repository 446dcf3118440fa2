//! Receipts: that a check was run for an entry, and whether that still speaks for it.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use crate::base::text::{one_line, short_hash};
use crate::index::Filter;
use crate::model::{Kind, Relation, Status};
use crate::project::{Project, View};
use crate::store::Stored;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lapse {
    Superseded,
    Contradicted,
    /// The entry's text or the code in its scope has changed.
    Stale,
    Failed,
}

#[derive(Serialize)]
pub struct Receipt {
    #[serde(flatten)]
    pub entry: View,
    /// The id of the entry that was checked.
    pub subject: String,
    pub eligible: bool,
    /// Why it is not.
    pub reason: Option<Lapse>,
}

#[derive(Serialize)]
pub struct Score {
    #[serde(flatten)]
    pub entry: View,
    pub eligible: usize,
    pub failed: usize,
    /// The share of passes, had there also been one pass and one failure. Lapsed receipts do not count.
    pub score: f64,
}

#[derive(Serialize)]
pub struct Outcomes {
    pub entries: Vec<Receipt>,
    pub patterns: Vec<Score>,
}

/// Of what an entry says, so that a tag or a rewrap changes nothing.
pub fn text_hash(stored: &Stored) -> String {
    let entry = stored.as_written();
    short_hash(format!("{}\0{}", entry.title, one_line(&entry.body)), 16)
}

pub fn outcomes(project: &Project) -> Result<Outcomes> {
    let entries = receipts(project, |_| true)?;
    let mut patterns = Vec::new();
    let mut seen = HashSet::new();
    for subject in entries
        .iter()
        .map(|receipt| &receipt.subject)
        .filter(|subject| seen.insert(*subject))
    {
        let count = |reason| {
            entries
                .iter()
                .filter(|receipt| receipt.subject == *subject && receipt.reason == reason)
                .count()
        };
        let eligible = count(None);
        let failed = count(Some(Lapse::Failed));
        let pattern = project
            .load_all(&project.index().with_id(subject)?)
            .pop()
            .filter(|stored| stored.entry.kind == Kind::Pattern);
        let score = (eligible + 1) as f64 / (eligible + failed + 2) as f64;
        patterns.extend(pattern.map(|pattern| Score {
            entry: project.view(&pattern),
            eligible,
            failed,
            score,
        }));
    }
    patterns.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(Outcomes { entries, patterns })
}

/// The receipts of the subjects that are wanted, newest first.
pub fn receipts(project: &Project, wanted: impl Fn(&str) -> bool) -> Result<Vec<Receipt>> {
    let mut all = project.load_all(&project.index().list(&Filter {
        all: true,
        kinds: vec![Kind::Outcome.into()],
        ..Filter::own()
    })?);
    all.retain(|receipt| receipt.entry.status != Status::Archived);
    let live: HashSet<&str> = all
        .iter()
        .filter(|receipt| receipt.entry.status.in_force())
        .map(|receipt| receipt.entry.id.as_str())
        .collect();
    let disputes = all.iter().flat_map(|receipt| {
        list(receipt, "contradicts")
            .into_iter()
            .map(|other| [receipt.entry.id.as_str(), other])
    });
    let disputed: HashSet<&str> = disputes
        .filter(|sides| sides.iter().all(|side| live.contains(side)))
        .flatten()
        .collect();
    let (mut receipts, mut scopes) = (Vec::new(), HashMap::new());
    for receipt in &all {
        let entry = &receipt.entry;
        let Some(subject) = entry
            .linked(Relation::Related)
            .next()
            .filter(|subject| wanted(subject))
        else {
            continue;
        };
        let text = project
            .load_all(&project.index().with_id(subject)?)
            .pop()
            .map(|stored| text_hash(&stored));
        let scope = list(receipt, "scope");
        if !scopes.contains_key(&scope) {
            scopes.insert(scope.clone(), project.tracker().content_hash(&scope)?);
        }
        let code = &scopes[&scope];
        let lapses = [
            (Lapse::Superseded, !entry.status.in_force()),
            (Lapse::Contradicted, disputed.contains(entry.id.as_str())),
            (
                Lapse::Stale,
                text.is_none()
                    || text.as_deref() != entry.field("text_hash")
                    || Some(code.as_str()) != entry.field("scope_hash"),
            ),
            (Lapse::Failed, entry.field("exit") != Some("0")),
        ];
        let reason = lapses
            .into_iter()
            .find(|lapse| lapse.1)
            .map(|lapse| lapse.0);
        receipts.push(Receipt {
            entry: project.view(receipt),
            subject: subject.to_owned(),
            eligible: reason.is_none(),
            reason,
        });
    }
    Ok(receipts)
}

fn list<'a>(receipt: &'a Stored, key: &str) -> Vec<&'a str> {
    receipt
        .entry
        .fields
        .get(key)
        .map(|node| node.texts())
        .unwrap_or_default()
}
