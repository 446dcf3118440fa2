//! The result of a review.

use serde::Serialize;

use super::range::{Names, Range};
use super::staleness::{CodeChange, WithChanges};
use crate::doubt::Doubt;
use crate::doubt::references::DeadReference;
use crate::git::Oid;
use crate::model::{EntryId, Problem, Rule};
use crate::project::plan::TaskView;
use crate::project::{BrokenRule, ConfirmationView, View};

#[derive(Serialize)]
pub struct Review {
    /// Where the change left its base.
    pub base: Oid,
    pub head: Oid,
    #[serde(skip)]
    pub names: Names,
    /// The entries whose rules reach less far than they did.
    pub weakened_rules: Vec<Weakened>,
    pub broken_rules: Vec<BrokenRule>,
    /// A warning among the problems says why.
    #[serde(skip)]
    pub are_rules_unchecked: bool,
    /// Those that a marker in the code excuses.
    pub excused_rules: Vec<BrokenRule>,
    /// The entries that are in more doubt than they were, the most doubtful first.
    pub doubted: Vec<WithChanges>,
    /// What instruction files cite and the change took away.
    pub references: Vec<DeadReference>,
    /// A warning says why.
    #[serde(skip)]
    pub are_references_unchecked: bool,
    pub added: Vec<View>,
    pub changed: Vec<Changed>,
    pub retired: Vec<Retired>,
    pub deleted: Vec<WithChanges>,
    pub confirmed: Vec<Confirmed>,
    /// The change altered the code under them, and they are stale after it.
    pub made_stale: Vec<WithChanges>,
    /// Other entries in force that are anchored to the touched files, and then the documents
    /// that concern those most closely.
    pub applies: Vec<WithChanges>,
    /// How many more parts of documents concern them.
    pub more_documents: usize,
    /// The tasks and milestones among those added, changed and retired.
    pub plan: Vec<TaskView>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
pub struct Changed {
    #[serde(flatten)]
    pub entry: View,
    /// As `git diff --word-diff` writes it.
    pub diff: String,
    /// The same as a unified diff.
    #[serde(skip)]
    pub patch: String,
    /// Its title or its text changed, and not only its keys.
    #[serde(skip)]
    pub is_reworded: bool,
}

#[derive(Serialize)]
pub struct Retired {
    #[serde(flatten)]
    pub entry: View,
    pub reason: Option<String>,
    pub superseded_by: Vec<EntryId>,
    /// The same, with their titles.
    pub successors: Vec<Successor>,
    /// What else changed in its text, if anything did.
    pub diff: Option<String>,
    /// What the change did to its code.
    pub changes: Vec<CodeChange>,
}

#[derive(Serialize)]
pub struct Successor {
    pub id: EntryId,
    pub title: String,
}

#[derive(Serialize)]
pub struct Confirmed {
    #[serde(flatten)]
    pub entry: WithChanges,
    /// Oldest first.
    pub confirmations: Vec<ConfirmationView>,
    pub overruled: Option<Overruled>,
}

/// The doubt that an entry would be in, had nobody confirmed it.
#[derive(Serialize)]
pub struct Overruled {
    pub doubt: Doubt,
    pub evidence: String,
}

#[derive(Serialize)]
pub struct Weakened {
    /// As it was before the change.
    #[serde(flatten)]
    pub entry: View,
    pub losses: Vec<Loss>,
}

#[derive(Serialize)]
#[serde(tag = "how", rename_all = "snake_case")]
pub enum Loss {
    /// The entry is deleted, retired, unreadable or only proposed.
    Retired,
    /// The pattern is gone, or has become another.
    Dropped { rule: Rule },
    /// Its rules no longer reach this place.
    Unanchored { at: String },
    /// It had no anchors, and so its rules reached every file.
    Narrowed,
}

impl Review {
    /// The entries that the change made likely wrong.
    pub fn likely_wrong(&self) -> impl Iterator<Item = &View> {
        let doubted = self.doubted.iter().map(|each| &each.entry);
        doubted.filter(|view| view.judgement.likely().is_some())
    }

    pub(super) fn empty(range: &Range) -> Review {
        Review {
            base: range.base,
            head: range.head,
            names: range.names.clone(),
            weakened_rules: Vec::new(),
            broken_rules: Vec::new(),
            are_rules_unchecked: false,
            excused_rules: Vec::new(),
            doubted: Vec::new(),
            references: Vec::new(),
            are_references_unchecked: false,
            added: Vec::new(),
            changed: Vec::new(),
            retired: Vec::new(),
            deleted: Vec::new(),
            confirmed: Vec::new(),
            made_stale: Vec::new(),
            applies: Vec::new(),
            more_documents: 0,
            plan: Vec::new(),
            problems: Vec::new(),
        }
    }
}
