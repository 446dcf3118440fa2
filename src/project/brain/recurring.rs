//! Finds the entries that deserve a place in the brain, because another project has them too.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::cards;
use super::promotion::copy_id;
use crate::base::text::some_of;
use crate::index::alike::{self, Likeness};
use crate::model::{Entry, Problem, ProblemCode, Status, Supersessions};
use crate::project::{Project, slashed};
use crate::store::{FOLDER, Loaded, Scope, Store, Stored};

pub struct Recurring {
    /// Among the entries that were asked about.
    pub position: usize,
    /// The name of a project that has it too.
    pub project: String,
}

/// The entries of the brain and of the other registered projects.
#[derive(Default)]
struct Elsewhere {
    entries: Vec<Outsider>,
    /// The paths of the files and folders that could not be read.
    unreadable: Vec<String>,
}

struct Outsider {
    /// `None` for the brain's.
    project: Option<String>,
    entry: Entry,
}

/// Those of `own` that another registered project has too, that none disputes, and that the brain
/// lacks. A project that is not registered itself has none.
pub fn recurring(project: &Project, own: &[Stored]) -> Result<Vec<Recurring>> {
    let is_our_brain =
        |store: &&Store| store.scope() == Scope::Brain && store.exists() && !store.is_foreign();
    let Some(brain) = project.stores().iter().find(is_our_brain) else {
        return Ok(Vec::new());
    };
    let elsewhere = Elsewhere::read(project, brain)?;
    // A copy loses nothing and needs approval, so one broken file somewhere does not stop it.
    if !elsewhere.unreadable.is_empty() {
        let message = format!(
            "cannot tell what the brain and other projects say in {}",
            some_of(&elsewhere.unreadable, 3)
        );
        let remedy = "fix those files; until then, proposals to promote an entry ignore them";
        project.report(Problem::warning(ProblemCode::CannotTell, 1, message, remedy).at(FOLDER));
    }
    Ok(elsewhere.copies_among(own))
}

impl Elsewhere {
    fn read(project: &Project, brain: &Store) -> Result<Elsewhere> {
        let registered = cards::read_all(brain, project.now())?;
        let mut elsewhere = Elsewhere::default();
        for card in &registered.unreadable {
            elsewhere.unreadable.push(slashed(card));
        }
        let (here, others): (Vec<_>, Vec<_>) = registered
            .projects
            .into_iter()
            .partition(|card| card.path.as_deref() == Some(project.repo.root()));
        if here.is_empty() {
            return Ok(elsewhere);
        }
        for card in others {
            if let Some(root) = &card.path {
                elsewhere.add_project(&card.name, root);
            }
        }
        if !elsewhere.entries.is_empty() {
            for entry in elsewhere.load(brain) {
                let project = None;
                elsewhere.entries.push(Outsider { project, entry });
            }
        }
        Ok(elsewhere)
    }

    /// Adds the knowledge that is in force there.
    fn add_project(&mut self, name: &str, root: &Path) {
        let folder = root.join(FOLDER);
        let shown = slashed(&folder);
        let entries = self.load(&Store::in_folder(Scope::Project, folder, shown));
        let supersessions = Supersessions::among(&entries);
        for entry in &entries {
            if entry.kind.is_knowledge() && supersessions.status_of(entry).in_force() {
                self.entries.push(Outsider {
                    project: Some(name.to_owned()),
                    entry: entry.clone(),
                });
            }
        }
    }

    fn load(&mut self, store: &Store) -> Vec<Entry> {
        let Loaded {
            entries: loaded,
            unreadable,
        } = store.load_all();
        let paths = unreadable.into_iter().map(|problem| problem.path);
        self.unreadable.extend(paths);
        loaded.into_iter().map(|stored| stored.entry).collect()
    }

    fn copies_among(&self, own: &[Stored]) -> Vec<Recurring> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let mut all: Vec<&Entry> = own.iter().map(|stored| &stored.entry).collect();
        all.extend(self.entries.iter().map(|outsider| &outsider.entry));
        let mut found = BTreeMap::new();
        let mut unwanted = HashSet::new();
        for pair in alike::pairs(&all) {
            if pair.lower >= own.len() || pair.higher < own.len() {
                continue;
            }
            let other = &self.entries[pair.higher - own.len()];
            match (&pair.likeness, &other.project) {
                (Likeness::Copy, Some(name)) if are_one_rule(all[pair.lower], &other.entry) => {
                    found.entry(pair.lower).or_insert(name);
                }
                // The brain has it already, or it does not hold everywhere.
                (Likeness::Copy, None) | (Likeness::Contradiction(_), _) => {
                    unwanted.insert(pair.lower);
                }
                _ => {}
            }
        }
        let ids: HashSet<_> = self.entries.iter().map(|other| &other.entry.id).collect();
        let mut recurring = Vec::new();
        for (position, project) in found {
            let was_promoted = ids.contains(&copy_id(&own[position].entry.id));
            if !was_promoted && !unwanted.contains(&position) {
                let project = project.clone();
                recurring.push(Recurring { position, project });
            }
        }
        recurring
    }
}

/// The same words as an issue, or as a mere proposal, do not say the same.
fn are_one_rule(one: &Entry, other: &Entry) -> bool {
    one.kind == other.kind && one.status != Status::Proposed && other.status != Status::Proposed
}
