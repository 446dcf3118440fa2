//! The work on other branches as commands show it, with what matters most to this one first.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use chrono::{DateTime, TimeDelta};
use serde::Serialize;

use super::Work;
use crate::model::task::Place;
use crate::model::{Status, date};
use crate::project::Project;

/// A branch is idle if its last commit is this much older than the default branch's.
const IDLE_AFTER: TimeDelta = TimeDelta::days(30);
/// How many of the files in flight are compared in each other worktree.
const COMPARED_FILES: usize = 200;

#[derive(Default, Serialize)]
pub struct Workload {
    pub branches: Vec<WorkView>,
    /// How many more there are, idle ones included.
    pub more: usize,
    /// How many branches a shallow or partial clone cannot compare with the default one.
    pub unknown: usize,
}

#[derive(Clone, Serialize)]
pub struct WorkView {
    #[serde(flatten)]
    pub place: Place,
    pub author: String,
    /// How many commits the default branch lacks.
    pub commits: usize,
    /// The day and the subject of the last of them.
    pub updated: Option<String>,
    pub subject: Option<String>,
    /// The id of its handoff.
    pub handoff: Option<String>,
    pub handoff_by: Option<String>,
    pub next_step: Option<String>,
    pub commits_since_handoff: usize,
    /// Those that were started or have ended there.
    pub tasks: Vec<TaskThere>,
    /// The files that both it and this branch change.
    pub overlap: Vec<String>,
    /// A partial clone lacks some of its tasks or handoffs.
    pub incomplete: bool,
    /// It is this branch's own remote.
    #[serde(skip)]
    pub is_this_branch: bool,
}

#[derive(Clone, Serialize)]
pub struct TaskThere {
    pub id: String,
    pub label: Option<String>,
    pub title: String,
    pub status: Status,
    pub owner: Option<String>,
}

impl Project {
    /// `in_flight` gives the files that this branch changes. With no `limit`, idle branches are
    /// listed too.
    pub fn workload(
        &self,
        in_flight: impl FnOnce() -> Result<Vec<String>>,
        limit: Option<usize>,
    ) -> Result<Workload> {
        let elsewhere = self.elsewhere();
        let mut workload = Workload {
            unknown: elsewhere.cut_off,
            ..Workload::default()
        };
        let (Some(summaries), [_, ..]) = (&elsewhere.summaries, &elsewhere.works[..]) else {
            return Ok(workload);
        };
        let in_flight = in_flight()?;
        let mut committed = HashMap::new();
        if !in_flight.is_empty() {
            committed = summaries.changing(&in_flight)?;
        }
        let mut found = Vec::new();
        for work in &elsewhere.works {
            let mut overlap = self.edited_there(work, &in_flight)?;
            if let Some(files) = committed
                .get(&work.source.tip)
                .filter(|_| work.commits.is_some())
            {
                overlap.extend(self.changed_on_both(work, files)?);
            }
            if work.commits.is_some() || work.has_notes() || !overlap.is_empty() {
                found.push((work, overlap));
            }
        }
        let total = found.len();
        let idle_before = self.idle_before()?;
        let is_idle = |work: &Work| work.source.root.is_none() && work.updated() < idle_before;
        found.sort_by_cached_key(|(work, overlap)| {
            (is_idle(work), overlap.is_empty(), !work.has_notes())
        });
        if let Some(limit) = limit {
            found.retain(|(work, _)| !is_idle(work));
            found.truncate(limit);
        }
        workload.more = total - found.len();
        workload.branches = found
            .into_iter()
            .map(|(work, overlap)| work.view(overlap, self.branch().as_deref()))
            .collect();
        Ok(workload)
    }

    /// It goes by the default branch and not by the clock, so that whoever returns to a quiet
    /// project still sees what was going on.
    fn idle_before(&self) -> Result<Option<i64>> {
        let Some(tip) = self
            .repo
            .default_branch()?
            .map(|branch| branch.tip)
            .or(self.head())
        else {
            return Ok(None);
        };
        let latest = self.repo.commit(tip)?.committed.min(self.now());
        Ok(Some((latest - IDLE_AFTER).timestamp()))
    }

    /// Of the files that both change, those that each has changed since the two parted.
    fn changed_on_both(&self, work: &Work, files: &[String]) -> Result<Vec<String>> {
        let (repo, mut files) = (&self.repo, files.to_vec());
        if work.shares_commits
            && let Some(head) = self.head()
            && let Some(parting) = repo.merge_base(head, work.source.tip)?
        {
            let changed_up_to = |tip| -> Result<BTreeSet<String>> {
                let changes = repo.diff(Some(parting), Some(tip), |_| true)?;
                Ok(changes.into_iter().map(|change| change.path).collect())
            };
            let (mut mine, theirs) = (changed_up_to(head)?, changed_up_to(work.source.tip)?);
            mine.extend(self.uncommitted()?);
            files.retain(|file| mine.contains(file) && theirs.contains(file));
        }
        Ok(files)
    }

    /// Those of the files that have uncommitted changes in the work's own worktree.
    fn edited_there(&self, work: &Work, paths: &[String]) -> Result<BTreeSet<String>> {
        let mut edited = BTreeSet::new();
        let Some(root) = &work.source.root else {
            return Ok(edited);
        };
        for path in paths.iter().take(COMPARED_FILES) {
            let question = "whether another worktree changes the same files";
            if self.or_unknown(
                question,
                self.is_edited_in(root, Some(work.source.tip), path),
            ) == Some(true)
            {
                edited.insert(path.clone());
            }
        }
        Ok(edited)
    }
}

impl Work {
    fn has_notes(&self) -> bool {
        !self.notes.handoffs.is_empty() || !self.notes.tasks.is_empty()
    }

    fn view(&self, overlap: BTreeSet<String>, own: Option<&str>) -> WorkView {
        let commits = self.commits.as_ref();
        let handoff = self.handoff();
        let updated = self
            .updated()
            .and_then(|seconds| DateTime::from_timestamp(seconds, 0));
        let tasks = self.notes.tasks.iter().map(|task| TaskThere {
            id: task.id.clone(),
            label: task.label.clone(),
            title: task.title.clone(),
            status: task.status,
            owner: task.owner.clone(),
        });
        let since_handoff = handoff
            .zip(commits)
            .filter(|(handoff, commits)| handoff.dated < Some(commits.updated));
        WorkView {
            place: self.place(),
            author: self.author.clone(),
            commits: commits.map_or(0, |commits| commits.count),
            updated: updated.map(date::day),
            subject: commits.map(|commits| commits.subject.clone()),
            handoff: handoff.map(|handoff| handoff.id.clone()),
            handoff_by: handoff.map(|handoff| handoff.author.clone()),
            next_step: handoff.and_then(|handoff| handoff.next_step.clone()),
            commits_since_handoff: since_handoff.map_or(0, |(_, commits)| commits.after_handoff),
            tasks: tasks.collect(),
            overlap: overlap.into_iter().collect(),
            incomplete: self.notes.lacking.is_some(),
            is_this_branch: self.shares_commits
                && own.is_some()
                && self.source.name.as_deref() == own,
        }
    }
}
