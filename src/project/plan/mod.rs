//! The plan: milestones and tasks. Progress and the next task are derived, so branches have nothing to fight over.

mod view;

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use chrono::{DateTime, Utc};

use crate::index::Filter;
use crate::model::{EntryId, Kind, Relation, Status, date, label};
use crate::project::Project;
use crate::store::{Scope, Stored};

pub use view::{Milestone, Task};

pub struct Plan {
    /// In the order of their labels.
    pub milestones: Vec<Stored>,
    /// By milestone, and in the order of their labels.
    pub tasks: Vec<Stored>,
    open: HashMap<EntryId, usize>,
}

impl Plan {
    pub fn load(project: &Project) -> Result<Plan> {
        let all = |kind| -> Result<Vec<Stored>> {
            let mut entries = project.load_all(&project.index().list(&Filter {
                all: true,
                scopes: vec![Scope::Project],
                ..Filter::kind(kind)
            })?);
            entries.sort_by_cached_key(|Stored { entry, .. }| {
                (
                    entry
                        .label
                        .as_deref()
                        .and_then(label::split)
                        .map_or(u64::MAX, |label| label.1),
                    entry.created,
                    entry.id.clone(),
                )
            });
            Ok(entries)
        };
        let milestones = all(Kind::Milestone)?;
        let mut tasks = all(Kind::Task)?;
        let places: HashMap<&str, usize> = milestones
            .iter()
            .map(|milestone| milestone.entry.id.as_str())
            .zip(0..)
            .collect();
        tasks.sort_by_key(|task| {
            milestone_id(task)
                .and_then(|id| places.get(id).copied())
                .unwrap_or(usize::MAX)
        });
        let open = tasks
            .iter()
            .zip(0..)
            .filter(|(task, _)| task.entry.status.in_force())
            .map(|(task, index)| (task.entry.id.clone(), index))
            .collect();
        Ok(Plan {
            milestones,
            tasks,
            open,
        })
    }

    /// The open task that I named last, else one under way, else the first that nothing blocks.
    pub fn next(&self, me: &str) -> Option<&Stored> {
        let namings = self
            .tasks
            .iter()
            .filter_map(Naming::of)
            .filter(|naming| naming.author == me);
        let named = namings
            .filter_map(|naming| Some((naming.time, self.open_task(naming.task)?)))
            .max_by_key(|named| named.0);
        let is_ready =
            |task: &&Stored| task.entry.status.in_force() && self.blockers(task).is_empty();
        named
            .map(|named| named.1)
            .or_else(|| self.under_way().next())
            .or_else(|| self.tasks.iter().find(is_ready))
    }

    pub fn under_way(&self) -> impl Iterator<Item = &Stored> {
        self.tasks
            .iter()
            .filter(|task| task.entry.status == Status::Doing)
    }

    /// The open tasks that must come first.
    pub fn blockers(&self, task: &Stored) -> Vec<&Stored> {
        task.entry
            .linked(Relation::After)
            .filter_map(|id| self.open_task(id))
            .collect()
    }

    pub fn milestone_of(&self, task: &Stored) -> Option<&Stored> {
        self.milestones
            .iter()
            .find(|milestone| Some(milestone.entry.id.as_str()) == milestone_id(task))
    }

    pub fn tasks_of<'a>(&'a self, milestone: &'a Stored) -> impl Iterator<Item = &'a Stored> {
        self.tasks
            .iter()
            .filter(|task| milestone_id(task) == Some(&milestone.entry.id))
    }

    /// The next task's milestone, else the first that is open.
    pub fn current(&self, me: &str) -> Option<&Stored> {
        let first_open = || {
            self.milestones
                .iter()
                .find(|milestone| milestone.entry.status.in_force())
        };
        self.next(me)
            .and_then(|task| self.milestone_of(task))
            .or_else(first_open)
    }

    /// Whether one task comes after another, directly or through others. Finished ones count: they can be reopened.
    pub fn comes_after(&self, task: &Stored, other: &str) -> bool {
        let by_id: HashMap<&str, &Stored> = self
            .tasks
            .iter()
            .map(|task| (task.entry.id.as_str(), task))
            .collect();
        let (mut pending, mut seen) = (vec![task], HashSet::new());
        while let Some(task) = pending.pop() {
            pending.extend(
                task.entry
                    .linked(Relation::After)
                    .filter(|id| seen.insert(*id))
                    .filter_map(|id| by_id.get(id)),
            );
        }
        seen.contains(other)
    }

    /// The open tasks that can never start, since two branches' dependencies have met in a cycle.
    /// Each comes with a task that it waits for.
    pub fn deadlocked(&self) -> Vec<(&Stored, &Stored)> {
        let mut edges = Vec::new();
        for &index in self.open.values() {
            let blockers = self.tasks[index]
                .entry
                .linked(Relation::After)
                .filter_map(|id| self.open.get(id));
            edges.extend(blockers.map(|&blocker| (index, blocker)));
        }
        // Tasks that only lead to a cycle go too, once the edges are turned round.
        for _ in 0..2 {
            edges = without_dead_ends(edges, self.tasks.len())
                .into_iter()
                .map(|(from, to)| (to, from))
                .collect();
        }
        edges.sort_unstable();
        edges.dedup_by_key(|edge| edge.0);
        edges
            .into_iter()
            .map(|(task, blocker)| (&self.tasks[task], &self.tasks[blocker]))
            .collect()
    }

    pub fn open_tasks(&self) -> usize {
        self.open.len()
    }

    fn open_task(&self, id: &str) -> Option<&Stored> {
        self.open.get(id).map(|&index| &self.tasks[index])
    }
}

/// The edges along which one can go on for ever.
fn without_dead_ends(mut edges: Vec<(usize, usize)>, nodes: usize) -> Vec<(usize, usize)> {
    let (mut exits, mut sources) = (vec![0; nodes], vec![Vec::new(); nodes]);
    for &(from, to) in &edges {
        exits[from] += 1;
        sources[to].push(from);
    }
    let mut dead: Vec<usize> = (0..nodes).filter(|&node| exits[node] == 0).collect();
    while let Some(node) = dead.pop() {
        for &source in &sources[node] {
            exits[source] -= 1;
            if exits[source] == 0 {
                dead.push(source);
            }
        }
    }
    edges.retain(|&(_, to)| exits[to] > 0);
    edges
}

fn milestone_id(task: &Stored) -> Option<&str> {
    task.entry.linked(Relation::Milestone).next()
}

/// A `next` key: `TASK TIME AUTHOR`. `task done` writes it on the task that it closes, so that two branches
/// which name the same next task do not meet in one file.
pub struct Naming<'a> {
    task: &'a str,
    time: DateTime<Utc>,
    author: &'a str,
}

impl<'a> Naming<'a> {
    pub const KEY: &'static str = "next";

    fn of(task: &'a Stored) -> Option<Naming<'a>> {
        let mut parts = task.entry.field(Self::KEY)?.splitn(3, ' ');
        Some(Naming {
            task: parts.next()?,
            time: date::parse(parts.next()?).ok()?,
            author: parts.next()?,
        })
    }

    /// Later than every other naming, even within one second or after a clock that ran ahead.
    pub fn text(project: &Project, plan: &Plan, task: &Stored) -> String {
        let last = plan
            .tasks
            .iter()
            .filter_map(Naming::of)
            .map(|naming| naming.time + chrono::TimeDelta::seconds(1))
            .max();
        format!(
            "{} {} {}",
            task.entry.id,
            date::timestamp(last.map_or(project.now(), |last| last.max(project.now()))),
            project.repo.user_name()
        )
    }
}
