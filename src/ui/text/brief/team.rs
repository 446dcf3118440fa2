//! The blocks of a brief that tell of colleagues: their branches, questions and answers.

use super::budget::{Block, Item, Rest, Role};
use crate::base::remedy::Command;
use crate::base::text::clip;
use crate::ops::recall::Brief;
use crate::project::elsewhere::Workload;
use crate::project::handoffs::questions::Asked;
use crate::ui::text::Wording;
use crate::ui::text::elsewhere::{self, WorkInWords};

/// More would crowd out the project's entries.
const MOST_QUESTIONS: usize = 10;

/// What to know before working on the branch: that one is not on it, or that it has been merged.
pub fn standing_of_branch(brief: &Brief, wording: Wording) -> Block {
    let Some(visited) = &brief.visited else {
        let advice = brief
            .is_finished
            .then(|| Item::text("Begin new work from the default branch."));
        return Block::new("This branch has been merged", Vec::from_iter(advice));
    };
    let opening = match &brief.handoff {
        _ if brief.is_finished => "It has been merged. To go there",
        Some(handoff) if handoff.is_left_over => "Its handoff has been merged. To go there",
        _ => "To take it over",
    };
    let line = format!("{opening}: {}.", visited.take_over.worded(wording));
    Block::new("You are not on this branch", vec![Item::text(&line)])
}

pub fn work_elsewhere(workload: &Workload, wording: Wording) -> Block {
    let mut items = Vec::from_iter(elsewhere::cut_off(workload).map(|line| Item::text(&line)));
    for work in &workload.branches {
        let words = WorkInWords::of(work);
        let mut item = Item::text(&format!("- {}", words.who_and_where));
        for line in &words.details {
            item.push(Role::Text, &format!("  {line}"));
        }
        if let Some(overlap) = &words.overlap {
            item.push(Role::Warning, &format!("  ! {overlap}"));
        }
        items.push(item);
    }
    let more_of_one = wording(&Command::memory("brief").words("BRANCH"));
    let heading = format!("In progress elsewhere ({more_of_one} tells more)");
    Block::new(&heading, items).essential(3).rest(Rest {
        what: "other branch",
        command: Command::memory("status --all"),
        unlisted: workload.more,
    })
}

pub fn questions(open: &[Asked], wording: Wording) -> Block {
    let item = |asked| Item::text(&format!("- {}", elsewhere::question(asked)));
    let items = open.iter().take(MOST_QUESTIONS).map(item).collect();
    let answer = wording(&Command::memory("handoff --answered").value("ID/N: the answer"));
    let heading = format!("Open questions ({answer} closes one)");
    Block::new(&heading, items).essential(3).rest(Rest {
        what: "open question",
        command: Command::memory("status --all"),
        unlisted: open.len().saturating_sub(MOST_QUESTIONS),
    })
}

pub fn answers(brief: &Brief) -> Block {
    let mut items = Vec::new();
    for answered in &brief.answers {
        let mut item = Item::text(&format!("- {}", clip(&answered.question, 200)));
        item.push(Role::Text, &format!("  {}", clip(&answered.answer, 400)));
        items.push(item);
    }
    Block::new("Answered by colleagues", items)
        .essential(3)
        .rest(Rest {
            what: "answer",
            command: Command::memory("handoff --dry-run"),
            unlisted: 0,
        })
}
