//! The part of a handoff that git and the plan know.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::areas::Done;
use super::summary;
use crate::base::text::{clip, some_of};
use crate::git::{Change, Commit, Oid};
use crate::model::handoff::{Body, Coverage, NOTHING_PENDING, Section};
use crate::model::markdown::{code_span, quoted};
use crate::model::{Kind, Relation, Status, name};
use crate::project::Project;
use crate::project::handoffs::Uncovered;
use crate::project::handoffs::coverage::{self, MAX_KEYS};
use crate::project::plan::Plan;
use crate::store::{FOLDER, Stored, name_in_store};

const LISTED_ENTRIES: usize = 15;
const TITLE_BYTES: usize = 160;

pub struct Facts {
    /// Oldest first.
    pub commits: Vec<Done>,
    /// What the commits changed, taken together.
    files: Vec<Change>,
    /// The keys by which a squash of these commits is known.
    edits: BTreeSet<String>,
    base: Option<Oid>,
    uncommitted: Vec<String>,
    /// Git could read every folder of the work tree.
    saw_everything: bool,
    new_entries: Vec<Stored>,
    pub tasks: Tasks,
}

/// The lines that a handoff has for tasks.
pub struct Tasks {
    finished: Vec<String>,
    dropped: Vec<String>,
    under_way: Vec<String>,
    /// Only its name.
    pub next: Option<String>,
}

/// The store's files that some commits or the work tree changed.
#[derive(Default)]
struct StoreChanges {
    added: BTreeSet<String>,
    /// With those that were added.
    touched: BTreeSet<String>,
}

impl Facts {
    /// What one of the `others` has reported is not reported again.
    pub fn gather(project: &Project, uncovered: Uncovered, others: &[&Stored]) -> Result<Facts> {
        let repo = &project.repo;
        let mut commits = Vec::new();
        for work in uncovered.work.into_iter().rev() {
            let changes = repo.diff(repo.parent(&work.commit), Some(work.commit.id), |top| {
                top != FOLDER
            })?;
            commits.push(Done { work, changes });
        }
        let is_default = project.is_default(repo.branch().as_deref())?;
        let base = if !is_default {
            project.fork_point()?
        } else if let Some(oldest) = commits.first() {
            repo.parent(&oldest.work.commit)
        } else {
            project.head()
        };
        let in_store = StoreChanges::of(project, &uncovered.range)?;
        let files = taken_together(&commits);
        let mut edits = BTreeSet::new();
        if !is_default && !commits.is_empty() {
            edits = edit_keys(project, &files)?;
        }
        Ok(Facts {
            files,
            edits,
            commits,
            base,
            uncommitted: project.uncommitted()?,
            saw_everything: repo.unseen_folders().is_empty(),
            new_entries: new_knowledge(project, &in_store.added, others),
            tasks: Tasks::of(project, &in_store.touched, others)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.commits.is_empty()
            && self.uncommitted.is_empty()
            && self.new_entries.is_empty()
            && self.tasks.finished.is_empty()
            && self.tasks.dropped.is_empty()
    }

    /// Writes the generated lines of each section.
    pub fn describe(&self, body: &mut Body) {
        let mut implemented = self.tasks.finished.clone();
        implemented.extend(summary::implemented(&self.commits));
        body.set_generated(Section::Implemented, &implemented);

        let mut pending = vec![self.uncommitted_line()];
        pending.extend_from_slice(&self.tasks.under_way);
        body.set_generated(Section::Pending, &pending);

        let mut decisions = capped(self.new_entries.iter().map(entry_line).collect());
        decisions.extend_from_slice(&self.tasks.dropped);
        body.set_generated(Section::Decisions, &decisions);

        body.set_generated(Section::Files, &summary::files(&self.files));
    }

    pub fn coverage(&self) -> Coverage {
        let commit_key = |done: &Done| coverage::commit_key(&done.work.commit);
        let file_key = |change: &Change| coverage::file_key(&change.path, change.new);
        Coverage {
            base: self.base.map(|base| base.to_string()),
            head: self
                .commits
                .last()
                .map(|done| done.work.commit.id.to_string()),
            commits: self.commits.iter().map(commit_key).collect(),
            files: self.files.iter().take(MAX_KEYS).map(file_key).collect(),
            edits: self.edits.iter().cloned().collect(),
        }
    }

    fn uncommitted_line(&self) -> String {
        let paths: Vec<String> = self
            .uncommitted
            .iter()
            .map(|path| code_span(&quoted(path)))
            .collect();
        if !paths.is_empty() {
            format!(
                "- Uncommitted when this was written: {}",
                some_of(&paths, 10)
            )
        } else if !self.saw_everything {
            "- Nothing uncommitted in the folders that could be read".to_owned()
        } else if self.tasks.under_way.is_empty() {
            NOTHING_PENDING.to_owned()
        } else {
            "- Nothing uncommitted".to_owned()
        }
    }
}

impl Tasks {
    fn of(project: &Project, touched: &BTreeSet<String>, others: &[&Stored]) -> Result<Tasks> {
        let plan = Plan::across_branches(project)?;
        let me = project.repo.user_name();
        let named = |task: &Stored| {
            let title = quoted(&task.entry.title);
            format!(
                "{} {}",
                quoted(&project.name(task)),
                clip(&title, TITLE_BYTES)
            )
        };
        let ended = |status: Status, verb: &str| {
            let mut lines = Vec::new();
            for task in plan.tasks.iter().filter(|task| task.entry.status == status) {
                if touched.contains(&task.path)
                    && !others.iter().any(|other| tells(other, verb, task))
                {
                    lines.push(format!("- {verb} {} [[{}]]", named(task), task.entry.id));
                }
            }
            capped(lines)
        };
        let under_way = plan
            .under_way()
            .filter(|task| !plan.is_taken(task, &me))
            .map(|task| format!("- Under way: {}", named(task)));
        Ok(Tasks {
            finished: ended(Status::Done, "Finished"),
            dropped: ended(Status::Dropped, "Dropped"),
            under_way: capped(under_way.collect()),
            next: plan.next(&me).map(named),
        })
    }
}

impl StoreChanges {
    fn of(project: &Project, range: &[Commit]) -> Result<StoreChanges> {
        let repo = &project.repo;
        let mut found = StoreChanges::default();
        for path in repo.dirty(FOLDER)? {
            if project.committed_file(&path)?.is_none() {
                found.added.insert(path.clone());
            }
            found.touched.insert(path);
        }
        for commit in range.iter().filter(|commit| !commit.is_merge()) {
            for change in repo.diff(repo.parent(commit), Some(commit.id), |top| top == FOLDER)? {
                if change.old.is_none() {
                    found.added.insert(change.path.clone());
                }
                found.touched.insert(change.path);
            }
        }
        Ok(found)
    }
}

/// Each file from its first content to its last. One that ends as it began is left out.
fn taken_together(commits: &[Done]) -> Vec<Change> {
    let mut files: BTreeMap<&str, Change> = BTreeMap::new();
    for change in commits.iter().flat_map(|done| &done.changes) {
        let so_far = files.entry(&change.path).or_insert_with(|| change.clone());
        so_far.new = change.new;
    }
    files
        .into_values()
        .filter(|change| change.old != change.new)
        .collect()
}

/// A squash has the whole branch's edits, or only these if the branch below it was merged first.
fn edit_keys(project: &Project, own: &[Change]) -> Result<BTreeSet<String>> {
    let repo = &project.repo;
    let mut whole = Vec::new();
    if let Some(fork) = project.fork_point()? {
        whole = repo.diff_up_to(MAX_KEYS, Some(fork), project.head(), |top| top != FOLDER)?;
    }
    let changes = whole.iter().chain(own.iter().take(MAX_KEYS));
    Ok(changes
        .filter_map(|change| coverage::edit_key(repo, change))
        .collect())
}

/// The entries among these files that no other handoff links to, decisions first.
fn new_knowledge(project: &Project, paths: &BTreeSet<String>, others: &[&Stored]) -> Vec<Stored> {
    let links = others
        .iter()
        .flat_map(|handoff| handoff.entry.linked(Relation::Mention));
    let reported: BTreeSet<&str> = links.collect();
    let in_store = paths.iter().filter_map(|path| name_in_store(path));
    let names: Vec<&str> = in_store.filter(|name| name::is_entry(name)).collect();

    let mut entries = project.load_named(project.shared(), &names);
    entries.retain(|Stored { entry, .. }| {
        entry.kind.is_knowledge()
            && entry.status.in_force()
            && !reported.contains(entry.id.as_str())
    });
    entries.sort_by_key(|stored| (stored.entry.kind != Kind::Decision, stored.entry.created));
    entries
}

fn entry_line(Stored { entry, .. }: &Stored) -> String {
    let mut line = format!("- {}", clip(&quoted(&entry.title), TITLE_BYTES));
    if entry.kind != Kind::Decision {
        line += &format!(" ({})", entry.kind);
    }
    format!("{line} [[{}]]", entry.id)
}

/// Whether a handoff has a line that says this of the task, and is no older than its closing. What
/// stands in its summary does not count.
fn tells(handoff: &Stored, verb: &str, task: &Stored) -> bool {
    if handoff.entry.dated() < task.entry.closed
        || !handoff
            .entry
            .linked(Relation::Mention)
            .any(|id| task.entry.id == *id)
    {
        return false;
    }
    let (opening, link) = (format!("- {verb} "), format!("[[{}]]", task.entry.id));
    let body = Body::new(&handoff.entry.body);
    let mut lines = body.lines(Section::Implemented);
    lines.extend(body.lines(Section::Decisions));
    lines
        .iter()
        .any(|line| line.starts_with(&opening) && line.contains(&link))
}

fn capped(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > LISTED_ENTRIES {
        let more = lines.len() - LISTED_ENTRIES;
        lines.truncate(LISTED_ENTRIES);
        lines.push(format!("- and {more} more"));
    }
    lines
}
