//! The plan, as a checklist for each milestone.

use super::super::review_markdown::escape::prose;
use super::in_brackets;
use super::links::Linker;
use crate::model::Status;
use crate::model::plan::Progress;
use crate::ops::import::{Compilation, Reference, Step};

/// The name of the plan's place.
pub const NAME: &str = "the-plan";

pub fn blocks(compilation: &Compilation, linker: &Linker<'_>) -> Vec<String> {
    let mut blocks = Vec::new();
    for checklist in &compilation.checklists {
        match &checklist.milestone {
            Some((milestone, progress)) => {
                blocks.push(format!("### {}", linker.to(milestone)));
                blocks.push(how_far(compilation, milestone, progress));
            }
            None => blocks.push("### In no milestone".to_owned()),
        }
        let steps = checklist.steps.iter();
        blocks.push(Vec::from_iter(steps.map(|it| line(compilation, linker, it))).join("\n"));
    }
    blocks
}

fn how_far(compilation: &Compilation, milestone: &Reference, progress: &Progress) -> String {
    let is_closed = matches!(milestone, Reference::Article(position)
        if !compilation.articles[*position].view.status.in_force());
    let closed = if is_closed { "Closed. " } else { "" };
    match progress {
        Progress { total: 0, .. } => format!("{closed}No tasks."),
        Progress { done, total } => format!("{closed}{done} of {total} done."),
    }
}

fn line(compilation: &Compilation, linker: &Linker<'_>, step: &Step) -> String {
    let task = &compilation.articles[step.task];
    let link = linker.to(&Reference::Article(step.task));
    let mut remarks = Vec::new();
    let item = match task.view.status {
        Status::Done => format!("[x] {link}"),
        Status::Dropped => {
            remarks.push("dropped".to_owned());
            format!("[ ] ~~{link}~~")
        }
        Status::Doing => {
            remarks.push("under way".to_owned());
            format!("[ ] {link}")
        }
        _ => format!("[ ] {link}"),
    };
    remarks.extend(
        task.owner
            .as_deref()
            .map(|it| format!("owner: {}", prose(it))),
    );
    // Labels are enough here, since the titles are in the lines nearby.
    let by_label = |other: &Reference| match other {
        Reference::Article(position) => {
            linker.worded(other, &prose(compilation.articles[*position].view.name()))
        }
        _ => linker.to(other),
    };
    for (verb, others) in [("waits for", &step.waits_for), ("blocks", &step.blocks)] {
        if !others.is_empty() {
            let others = Vec::from_iter(others.iter().map(by_label));
            remarks.push(format!("{verb} {}", others.join(", ")));
        }
    }
    format!("- {item}{}", in_brackets(&remarks))
}
