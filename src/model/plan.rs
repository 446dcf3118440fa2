//! The rules of the plan. Progress and the next task are derived from the entries and never
//! stored, so branches have nothing to fight over.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};

use super::cycles::Cycles;
use super::label::Label;
use super::task::{Claim, Naming, Task};
use super::{Entry, EntryId, Status};

/// Milestones and tasks. `E` is an entry, or something that holds one.
pub struct Plan<E> {
    /// In the order of their labels.
    pub milestones: Vec<E>,
    /// By milestone, and in the order of their labels.
    pub tasks: Vec<E>,
    /// Where each open task is in `tasks`.
    open: HashMap<EntryId, usize>,
    /// What became of open tasks on other branches.
    claims: HashMap<EntryId, Claim>,
    /// The tasks that were started on this branch, and not just inherited from the default one.
    pub started_here: HashSet<EntryId>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    /// Without the dropped tasks.
    pub total: usize,
}

/// An open task that waits for itself, because two branches' dependencies have met in a cycle.
pub struct Deadlock<'a, E> {
    pub task: &'a E,
    /// The next task on the cycle.
    pub waits_for: &'a E,
}

impl AsRef<Entry> for Entry {
    fn as_ref(&self) -> &Entry {
        self
    }
}

impl<E: AsRef<Entry>> Plan<E> {
    pub fn new(mut milestones: Vec<E>, mut tasks: Vec<E>) -> Plan<E> {
        sort_by_label(&mut milestones);
        sort_by_label(&mut tasks);
        let mut places = HashMap::new();
        for (place, milestone) in milestones.iter().enumerate() {
            places.insert(milestone.as_ref().id.as_str(), place);
        }
        tasks.sort_by_key(|task| {
            let place = as_task(task).milestone().and_then(|id| places.get(id));
            place.copied().unwrap_or(usize::MAX)
        });
        let mut open = HashMap::new();
        for (place, task) in tasks.iter().enumerate() {
            if is_open(task) {
                open.insert(task.as_ref().id.clone(), place);
            }
        }
        Plan {
            milestones,
            tasks,
            open,
            claims: HashMap::new(),
            started_here: HashSet::new(),
        }
    }

    /// Records what became of a task elsewhere, unless that is old news here. An end or a takeover
    /// counts for more than a start, and otherwise the first claim stands. `claim` is called only
    /// for a task that is open here.
    pub fn add_claim(&mut self, id: &str, claim: impl FnOnce() -> Claim) {
        let Some(entry) = self.open_task(id).map(AsRef::as_ref) else {
            return;
        };
        let (task, claim) = (Task::of(entry), claim());
        let is_known = claim.status == entry.status
            && match claim.takeovers.cmp(&task.takeovers()) {
                Ordering::Less => true,
                Ordering::Equal => task.owner().is_none_or(|owner| owner == claim.by),
                Ordering::Greater => false,
            };
        let is_outdone = |first: &Claim| {
            !first.status.in_force()
                || claim.status.in_force() && claim.takeovers <= first.takeovers
        };
        if !is_known && !self.claims.get(id).is_some_and(is_outdone) {
            self.claims.insert(entry.id.clone(), claim);
        }
    }

    pub fn claim(&self, task: &E) -> Option<&Claim> {
        self.claims.get(&task.as_ref().id)
    }

    /// Whether someone else has a task, or it has ended elsewhere. One that I started is mine
    /// until it is taken over from me.
    pub fn is_taken(&self, task: &E, me: &str) -> bool {
        match (as_task(task).owner(), self.claim(task)) {
            (Some(owner), claim) if owner == me => claim.is_some_and(|claim| {
                let is_later = claim.takeovers > as_task(task).takeovers();
                !claim.status.in_force() || is_later && claim.by != me
            }),
            (owner, claim) => owner.is_some() || claim.is_some(),
        }
    }

    /// The open task that I named last, else one that I have under way, else the most urgent that
    /// nothing blocks. It is never one that is taken.
    pub fn next(&self, me: &str) -> Option<&E> {
        let is_free = |task: &&E| !self.is_taken(task, me);
        let is_mine = |task: &&E| as_task(*task).owner() == Some(me);
        let is_from_below = |task: &&E| !self.started_here.contains(&task.as_ref().id);
        self.last_named_by(me)
            .or_else(|| {
                self.under_way()
                    .filter(is_free)
                    .filter(is_mine)
                    .min_by_key(is_from_below)
            })
            .or_else(|| self.under_way().find(is_free))
            .or_else(|| self.most_urgent(|task| self.is_ready(task, me)))
    }

    /// The task to hand to someone who asks for one. Nobody has started it, not even under their
    /// name, since several agents may work under one.
    pub fn next_to_start(&self, me: &str) -> Option<&E> {
        let is_waiting =
            |task: &&E| task.as_ref().status == Status::Open && self.is_ready(task, me);
        let named = self.last_named_by(me).filter(is_waiting);
        named.or_else(|| self.most_urgent(is_waiting))
    }

    /// Of equally urgent tasks, the first.
    fn most_urgent(&self, is_wanted: impl Fn(&&E) -> bool) -> Option<&E> {
        let wanted = self.tasks.iter().filter(is_wanted);
        wanted.min_by_key(|task| as_task(*task).urgency())
    }

    fn last_named_by(&self, author: &str) -> Option<&E> {
        let is_free = |id| {
            self.open_task(id)
                .is_some_and(|task| !self.is_taken(task, author))
        };
        let last = self
            .namings()
            .filter(|naming| naming.author == author && is_free(naming.task))
            .max_by_key(|naming| naming.time)?;
        self.open_task(last.task)
    }

    /// A naming that is later than every other, even within one second or after a clock that ran
    /// ahead.
    pub fn naming<'a>(&self, task: &'a E, author: &'a str, now: DateTime<Utc>) -> Naming<'a> {
        let mut time = now;
        for earlier in self.namings() {
            time = time.max(earlier.time + TimeDelta::seconds(1));
        }
        Naming {
            task: &task.as_ref().id,
            time,
            author,
        }
    }

    fn namings(&self) -> impl Iterator<Item = Naming<'_>> {
        self.tasks.iter().filter_map(|task| as_task(task).naming())
    }

    pub fn under_way(&self) -> impl Iterator<Item = &E> {
        self.tasks
            .iter()
            .filter(|task| task.as_ref().status == Status::Doing)
    }

    /// Whether a task is open, is not taken, and nothing blocks it.
    pub fn is_ready(&self, task: &E, me: &str) -> bool {
        is_open(task) && !self.is_taken(task, me) && self.blockers(task).is_empty()
    }

    /// The open tasks that must come first.
    pub fn blockers(&self, task: &E) -> Vec<&E> {
        let earlier = as_task(task).after();
        earlier.filter_map(|id| self.open_task(id)).collect()
    }

    pub fn milestone_of(&self, task: &E) -> Option<&E> {
        let id = as_task(task).milestone()?;
        self.milestones
            .iter()
            .find(|milestone| milestone.as_ref().id == *id)
    }

    pub fn tasks_of<'a>(&'a self, milestone: &'a E) -> impl Iterator<Item = &'a E> {
        let id = milestone.as_ref().id.as_str();
        self.tasks
            .iter()
            .filter(move |task| as_task(*task).milestone() == Some(id))
    }

    pub fn progress_of(&self, milestone: &E) -> Progress {
        let mut progress = Progress::default();
        for task in self.tasks_of(milestone) {
            let status = task.as_ref().status;
            progress.done += usize::from(status == Status::Done);
            progress.total += usize::from(status != Status::Dropped);
        }
        progress
    }

    /// Whether a milestone is closed with nothing left to do. A merge can bring an open task into
    /// a closed milestone.
    pub fn is_over(&self, milestone: &E) -> bool {
        !is_open(milestone) && !self.tasks_of(milestone).any(is_open)
    }

    /// The next task's milestone, else the first that is open.
    pub fn current(&self, me: &str) -> Option<&E> {
        let of_next = self.next(me).and_then(|task| self.milestone_of(task));
        of_next.or_else(|| self.milestones.iter().find(|milestone| is_open(*milestone)))
    }

    /// Whether making `task` wait for `other` would close a cycle. Finished tasks count, since
    /// they can be reopened.
    pub fn would_deadlock(&self, task: &E, other: &E) -> bool {
        let mut by_id = HashMap::new();
        for known in self.tasks.iter().chain([other]) {
            by_id.insert(known.as_ref().id.as_str(), as_task(known));
        }
        let mut reached = HashSet::new();
        let mut pending = vec![other.as_ref().id.as_str()];
        while let Some(id) = pending.pop() {
            if reached.insert(id)
                && let Some(known) = by_id.get(id)
            {
                pending.extend(known.after());
            }
        }
        reached.contains(task.as_ref().id.as_str())
    }

    /// The tasks that are on a cycle, without those that only wait for one.
    pub fn deadlocks(&self) -> Vec<Deadlock<'_, E>> {
        let mut waits = Vec::new();
        for task in self.tasks.iter().filter(|task| is_open(*task)) {
            for waits_for in self.blockers(task) {
                waits.push(Deadlock { task, waits_for });
            }
        }
        let cycles = Cycles::among(waits.iter().map(Deadlock::ids));
        waits.retain(|wait| {
            let (task, waits_for) = wait.ids();
            cycles.includes(task, waits_for)
        });
        waits.dedup_by(|a, b| std::ptr::eq(a.task, b.task));
        waits
    }

    pub fn open_tasks(&self) -> usize {
        self.open.len()
    }

    fn open_task(&self, id: &str) -> Option<&E> {
        self.open.get(id).map(|&place| &self.tasks[place])
    }
}

impl<'a, E: AsRef<Entry>> Deadlock<'a, E> {
    fn ids(&self) -> (&'a str, &'a str) {
        (&self.task.as_ref().id, &self.waits_for.as_ref().id)
    }
}

fn as_task(task: &impl AsRef<Entry>) -> Task<'_> {
    Task::of(task.as_ref())
}

fn is_open(entry: &impl AsRef<Entry>) -> bool {
    entry.as_ref().status.in_force()
}

/// Those with no numbered label come last, and the older of two with one number first.
fn sort_by_label(entries: &mut [impl AsRef<Entry>]) {
    entries.sort_by_cached_key(|entry| {
        let entry = entry.as_ref();
        let number = Label::of(entry).map(|label| label.number);
        (number.is_none(), number, entry.created, entry.id.clone())
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Document, date};

    /// Each entry is an id and its other keys. The ids of milestones begin with `m`.
    fn plan(entries: &[(&str, &str)]) -> Plan<Entry> {
        let (mut milestones, mut tasks) = (Vec::new(), Vec::new());
        for (id, keys) in entries {
            let text = format!("---\nid: {id}\n{}\n---\n# T\n", keys.replace("; ", "\n"));
            let document = Document::read(text.as_bytes()).unwrap();
            if id.starts_with('m') {
                milestones.push(Entry::parse("milestone/a.md", &document).unwrap());
            } else {
                tasks.push(Entry::parse("task/a.md", &document).unwrap());
            }
        }
        Plan::new(milestones, tasks)
    }

    fn ids<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> String {
        entries.into_iter().map(|entry| entry.id.as_str()).collect()
    }

    #[test]
    fn tasks_are_in_the_order_of_their_milestones_and_numbers() {
        let plan = plan(&[
            ("m10", "label: M10"),
            ("m9", "label: M9"),
            ("a", "label: T1"),
            ("b", "label: M10-T1; milestone: m10"),
            ("c", "milestone: m9"),
            ("d", "label: M9-T10; milestone: m9"),
            ("e", "label: M9-T2; milestone: m9"),
        ]);
        assert_eq!(ids(&plan.tasks), "edcba");
        assert_eq!(ids(plan.current("me")), "m9");
    }

    #[test]
    fn only_open_tasks_block() {
        let plan = plan(&[
            ("a", "after: [b, c, unknown]"),
            ("b", "status: dropped"),
            ("c", "after: b"),
        ]);
        assert_eq!(ids(plan.blockers(&plan.tasks[0])), "c");
        assert_eq!(ids(plan.next("me")), "c");
    }

    #[test]
    fn the_next_task_is_my_last_naming_of_an_open_one() {
        let plan = plan(&[
            ("a", "status: doing; next: b 2026-01-01T00:00:00Z me"),
            ("b", "next: c 2026-01-02T00:00:00Z me"),
            ("c", "next: d 2026-01-03T00:00:00Z me"),
            ("d", "status: done"),
        ]);
        assert_eq!(ids(plan.next("me")), "c");
        assert_eq!(ids(plan.next("you")), "a");
        let naming = plan.naming(&plan.tasks[1], "me", date::parse("2025-01-01").unwrap());
        assert_eq!(naming.to_string(), "b 2026-01-03T00:00:01Z me");
    }

    #[test]
    fn a_task_that_someone_else_has_is_never_next() {
        let mut plan = plan(&[
            ("a", "status: doing; owner: you"),
            ("b", "next: b 2026-01-01T00:00:00Z me"),
            ("c", ""),
        ]);
        let claim = |status| Claim {
            status,
            by: "you".to_owned(),
            takeovers: 0,
            place: crate::model::task::Place {
                branch: Some("origin/b".to_owned()),
                worktree: None,
            },
        };
        assert_eq!(ids(plan.next("me")), "b");
        for status in [Status::Doing, Status::Done, Status::Doing] {
            plan.add_claim("b", || claim(status));
        }
        assert_eq!(plan.claim(&plan.tasks[1]), Some(&claim(Status::Done)));
        assert_eq!(ids(plan.next("me")), "c");
        assert_eq!(ids(plan.next("you")), "a");
        assert_eq!(ids(plan.next_to_start("you")), "c");
    }

    #[test]
    fn a_dropped_task_does_not_count_and_an_open_one_keeps_its_milestone_going() {
        let plan = plan(&[
            ("m", "status: closed"),
            ("a", "milestone: m; status: done"),
            ("b", "milestone: m; status: dropped"),
            ("c", "milestone: m"),
        ]);
        let milestone = &plan.milestones[0];
        assert_eq!(plan.progress_of(milestone), Progress { done: 1, total: 2 });
        assert!(!plan.is_over(milestone));
    }

    #[test]
    fn a_cycle_through_a_finished_task_is_refused_but_blocks_nothing() {
        let plan = plan(&[
            ("a", ""),
            ("b", "after: a; status: done"),
            ("c", "after: b"),
        ]);
        let (first, last) = (&plan.tasks[0], &plan.tasks[2]);
        assert!(plan.would_deadlock(first, last));
        assert!(plan.would_deadlock(first, first));
        assert!(!plan.would_deadlock(last, first));
        assert!(plan.is_ready(last, "me"));
    }

    #[test]
    fn a_task_between_two_cycles_is_on_neither() {
        let plan = plan(&[
            ("a", "after: b"),
            ("b", "after: a"),
            ("c", "after: a"),
            ("d", "after: [c, e]"),
            ("e", "after: d"),
        ]);
        let found = plan.deadlocks();
        let found = Vec::from_iter(found.iter().map(|found| ids([found.task, found.waits_for])));
        assert_eq!(found, ["ab", "ba", "de", "ed"]);
    }
}
