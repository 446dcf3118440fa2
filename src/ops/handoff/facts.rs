//! The part of a handoff that git knows.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::summary::{self, Done};
use crate::base::text::{clip, some_of};
use crate::git::{Change, Commit, Oid};
use crate::model::handoff::{Body, Section};
use crate::model::markdown::{code_span, quoted};
use crate::model::{Document, Kind, Problem, Relation, Status, name};
use crate::project::Project;
use crate::project::handoffs::coverage::{self, MAX_KEYS, Uncovered};
use crate::project::plan::Plan;
use crate::store::{FOLDER, Stored, name_in_store};

const LISTED_ENTRIES: usize = 15;

#[derive(Default)]
pub struct Facts {
    /// Oldest first.
    pub commits: Vec<Done>,
    files: Vec<Change>,
    base: Option<Oid>,
    uncommitted: Vec<String>,
    decisions: Vec<Stored>,
    /// Lines for tasks.
    finished: Vec<String>,
    dropped: Vec<String>,
    under_way: Vec<String>,
    pub next_task: Option<String>,
}

impl Facts {
    pub fn gather(
        project: &Project,
        uncovered: Option<Uncovered>,
        others: &[&Stored],
    ) -> Result<Facts> {
        let repo = &project.repo;
        let Uncovered { work, range } = uncovered.unwrap_or(Uncovered {
            work: Vec::new(),
            range: Vec::new(),
        });
        let mut facts = Facts {
            uncommitted: project.uncommitted()?,
            ..Facts::default()
        };
        let mut files: BTreeMap<String, Change> = BTreeMap::new();
        for work in work.into_iter().rev() {
            let changes = repo.diff(repo.parent(&work.commit), Some(work.commit.id), |top| {
                top != FOLDER
            })?;
            for change in &changes {
                files
                    .entry(change.path.clone())
                    .or_insert_with(|| change.clone())
                    .new = change.new;
            }
            facts.commits.push(Done { work, changes });
        }
        facts.files = files
            .into_values()
            .filter(|change| change.old != change.new)
            .collect();
        facts.base = match facts.commits.first() {
            _ if !project.is_default(repo.branch().as_deref())? => project.fork_point()?,
            Some(oldest) => repo.parent(&oldest.work.commit),
            None => project.head(),
        };
        let reported = others
            .iter()
            .flat_map(|handoff| handoff.entry.linked(Relation::Mention))
            .collect();
        let (added, touched) = store_changes(project, &range)?;
        facts.decisions = new_knowledge(project, &added, &reported);
        let plan = Plan::load(project)?;
        let named = |task: &Stored| {
            format!(
                "{} {}",
                quoted(&project.name(task)),
                clip(&quoted(&task.entry.title), 160)
            )
        };
        let closed = |status: Status, verb: &str| {
            let is_news = |task: &&Stored| {
                task.entry.status == status
                    && touched.contains(&task.path)
                    && !others.iter().any(|handoff| tells(handoff, verb, task))
            };
            let tasks = plan.tasks.iter().filter(is_news);
            capped(
                tasks
                    .map(|task| format!("- {verb} {} [[{}]]", named(task), task.entry.id))
                    .collect(),
            )
        };
        facts.finished = closed(Status::Done, "Finished");
        facts.dropped = closed(Status::Dropped, "Dropped");
        facts.under_way = capped(
            plan.under_way()
                .map(|task| format!("- Under way: {}", named(task)))
                .collect(),
        );
        facts.next_task = plan.next(&repo.user_name()).map(named);
        Ok(facts)
    }

    pub fn is_empty(&self) -> bool {
        self.commits.is_empty()
            && self.uncommitted.is_empty()
            && self.decisions.is_empty()
            && self.finished.is_empty()
            && self.dropped.is_empty()
    }

    pub fn describe(&self, body: &mut Body) {
        let uncommitted: Vec<String> = self
            .uncommitted
            .iter()
            .map(|path| code_span(&quoted(path)))
            .collect();
        let pending = match uncommitted.len() {
            0 if self.under_way.is_empty() => "Nothing uncommitted.".to_owned(),
            0 => "- Nothing uncommitted".to_owned(),
            _ => format!(
                "- Uncommitted, so only in the writer's work tree: {}",
                some_of(&uncommitted, 10)
            ),
        };
        let decision = |stored: &Stored| {
            let entry = &stored.entry;
            let kind = if entry.kind == Kind::Decision {
                String::new()
            } else {
                format!(" ({})", entry.kind)
            };
            format!(
                "- {}{kind} [[{}]]",
                clip(&quoted(&entry.title), 160),
                entry.id
            )
        };
        body.set_generated(
            Section::Implemented,
            &[&self.finished[..], &summary::implemented(&self.commits)].concat(),
        );
        body.set_generated(
            Section::Pending,
            &[&[pending], &self.under_way[..]].concat(),
        );
        let decisions = capped(self.decisions.iter().map(decision).collect());
        body.set_generated(
            Section::Decisions,
            &[&decisions[..], &self.dropped].concat(),
        );
        body.set_generated(Section::Files, &summary::files(&self.files));
    }

    pub fn record(&self, document: &mut Document) -> Result<(), Problem> {
        let commits = self
            .commits
            .iter()
            .map(|done| coverage::commit_key(&done.work.commit));
        let files = self
            .files
            .iter()
            .take(MAX_KEYS)
            .map(|change| coverage::file_key(&change.path, change.new));
        let values = [
            (
                "base",
                self.base.map(|base| base.to_string()).unwrap_or_default(),
            ),
            (
                "head",
                self.commits
                    .last()
                    .map(|done| done.work.commit.id.to_string())
                    .unwrap_or_default(),
            ),
            ("commits", commits.collect::<Vec<_>>().join(" ")),
            ("files", files.collect::<Vec<_>>().join(" ")),
        ];
        values.iter().try_for_each(|(key, value)| {
            document.set_or_remove(key, Some(value.as_str()).filter(|value| !value.is_empty()))
        })
    }
}

/// Whether a handoff has a line that says this of the task, and is no older than its closing.
fn tells(handoff: &Stored, verb: &str, task: &Stored) -> bool {
    let (opening, link) = (format!("- {verb} "), format!("[[{}]]", task.entry.id));
    handoff
        .entry
        .body
        .lines()
        .any(|line| line.starts_with(&opening) && line.contains(&link))
        && handoff.entry.dated() >= task.entry.closed
}

fn capped(mut lines: Vec<String>) -> Vec<String> {
    let more = lines.split_off(lines.len().min(LISTED_ENTRIES)).len();
    if more > 0 {
        lines.push(format!("- and {more} more"));
    }
    lines
}

/// The store's files that these commits or the work tree added, and all that they touched.
fn store_changes(
    project: &Project,
    range: &[Commit],
) -> Result<(BTreeSet<String>, BTreeSet<String>)> {
    let repo = &project.repo;
    let is_new = |path: &&String| {
        project
            .head()
            .is_none_or(|head| repo.find(head, path).is_ok_and(|found| found.is_none()))
    };
    let mut touched = BTreeSet::from_iter(repo.dirty(FOLDER)?);
    let mut added: BTreeSet<String> = touched.iter().filter(is_new).cloned().collect();
    for commit in range.iter().filter(|commit| !commit.is_merge()) {
        for change in repo.diff(repo.parent(commit), Some(commit.id), |top| top == FOLDER)? {
            if change.old.is_none() {
                added.insert(change.path.clone());
            }
            touched.insert(change.path);
        }
    }
    Ok((added, touched))
}

/// The entries among these files that no other handoff has reported.
fn new_knowledge(
    project: &Project,
    paths: &BTreeSet<String>,
    reported: &BTreeSet<&str>,
) -> Vec<Stored> {
    let names: Vec<&str> = paths
        .iter()
        .filter_map(|path| name_in_store(path))
        .filter(|name| name::is_entry(name))
        .collect();
    let mut entries: Vec<Stored> = project
        .shared()
        .load_each(&names, |loaded| loaded.ok()?)
        .into_iter()
        .flatten()
        .collect();
    entries.retain(|Stored { entry, .. }| {
        entry.kind.is_knowledge()
            && entry.status.in_force()
            && !reported.contains(entry.id.as_str())
    });
    entries.sort_by_key(|stored| (stored.entry.kind != Kind::Decision, stored.entry.created));
    entries
}
