//! The plan's block of a brief.

use super::TITLE_BYTES;
use super::budget::{Block, Item, Rest, Role};
use crate::base::remedy::Command;
use crate::base::text::{clip, count, one_line, some_of};
use crate::model::Status;
use crate::ops::recall::{Milestone, NamedTask, PlanSummary};

const GOAL_LINES: usize = 2;
const STATE_BYTES: usize = 200;

pub fn block(plan: &PlanSummary) -> Block {
    let mut items = Vec::from_iter(plan.milestone.as_ref().map(milestone_item));
    let is_next = |task: &NamedTask| {
        plan.next
            .as_ref()
            .is_some_and(|next| next.name() == task.name)
    };
    if let Some(next) = &plan.next {
        let title = clip(&next.title, TITLE_BYTES);
        let under_way = plan.taken.iter().find(|task| is_next(task));
        let state = under_way.map(remark).unwrap_or_default();
        items.push(Item::text(&format!(
            "Next task: {} {title}{state}",
            next.name()
        )));
    } else if plan.open_tasks > 0 {
        items.push(Item::text(
            "No task is free: each open one is taken, or waits for another.",
        ));
    }
    if let Some(place) = &plan.kept_in {
        let line = format!("The plan is kept in {}.", clip(place, 200));
        items.push(Item::text(&line));
    }
    for task in plan.taken.iter().filter(|task| !is_next(task)) {
        let label = match task.elsewhere.as_ref().map(|claim| claim.status) {
            None | Some(Status::Doing) => "Under way",
            Some(Status::Done) => "Done elsewhere",
            Some(_) => "Dropped elsewhere",
        };
        items.push(Item::text(&format!(
            "{label}: {}{}",
            named(task),
            remark(task)
        )));
    }
    for blocked in &plan.blocked {
        let others = Vec::from_iter(blocked.waits_for.iter().map(blocker));
        let line = format!(
            "Blocked: {}, by {}",
            named(&blocked.task),
            some_of(&others, 3)
        );
        items.push(Item::text(&line));
    }
    Block::new("Plan", items).essential(8).rest(Rest {
        what: "plan line",
        command: Command::memory("plan"),
        unlisted: plan.more,
    })
}

/// A task that has ended on another branch blocks only because that branch is not merged.
fn blocker(task: &NamedTask) -> String {
    let until = match &task.elsewhere {
        Some(claim) if !claim.status.in_force() => " until that work is merged into this branch",
        _ => "",
    };
    format!("{}{}{until}", task.name, remark(task))
}

fn named(task: &NamedTask) -> String {
    format!("{} {}", task.name, clip(&task.title, TITLE_BYTES))
}

/// Who has a task and where, in brackets.
fn remark(task: &NamedTask) -> String {
    let mut states = Vec::new();
    let has_ended = task
        .elsewhere
        .as_ref()
        .is_some_and(|claim| !claim.status.in_force());
    if let Some(owner) = task
        .owner
        .as_ref()
        .filter(|_| task.is_under_way && !has_ended)
    {
        states.push(format!("started by {owner}"));
    }
    if let Some(mut claim) = task.elsewhere.clone() {
        // The block on other branches gives a worktree's path, which is long.
        claim
            .place
            .worktree
            .take_if(|_| claim.place.branch.is_some());
        states.push(claim.to_string());
    }
    if states.is_empty() {
        return String::new();
    }
    format!(" ({})", clip(&states.join("; "), STATE_BYTES))
}

fn milestone_item(milestone: &Milestone) -> Item {
    let mut item = Item::text(&format!(
        "Milestone: {} {} ({} of {} done)",
        milestone.name,
        clip(&milestone.title, TITLE_BYTES),
        milestone.done,
        count(milestone.total, "task")
    ));
    let goal = milestone.goal.lines().map(one_line);
    for line in goal.filter(|line| !line.is_empty()).take(GOAL_LINES) {
        item.push(Role::Text, &format!("  {}", clip(&line, 160)));
    }
    item
}
