//! The handoff's block of a brief.
//!
//! Each part of a handoff may take only a share of the budget, so that one long summary cannot push
//! out the next steps. Whatever is cut for that is counted, and the brief's last line says so.

use super::budget::{Block, Item, Rest};
use crate::base::remedy::Command;
use crate::base::text::{clip, one_line};
use crate::model::handoff::Section;
use crate::ops::recall::Handoff;
use crate::project::handoffs::Whose;

/// A section gets one line for this many bytes of the budget, and never fewer than `MIN_LINES`.
const BYTES_PER_LINE: usize = 150;
const MIN_LINES: usize = 40;

pub fn block(handoff: &Handoff, budget: usize) -> Block {
    let mut parts = Parts {
        items: vec![Item::text(&introduction(handoff))],
        unlisted: 0,
        budget,
    };
    if !handoff.summary.is_empty() {
        parts.push_clipped("", &handoff.summary, budget / 8);
    }
    if handoff.is_left_over {
        let steps = Vec::from_iter(handoff.next_steps.iter().map(|step| format!("- {step}")));
        parts.push_section(
            "Steps left from that work, which may be done by now",
            &steps,
        );
    } else {
        parts.push_section(Section::Next.name(), &numbered_steps(handoff));
        if let (Some(step), Some(previous)) = (&handoff.later_step, &handoff.previous) {
            let author = clip(previous.author.as_deref().unwrap_or("someone"), 60);
            parts.push_aside(
                &format!("Named later by {author}, in {}", previous.id),
                step,
            );
        }
        let earlier_steps = handoff.earlier_steps.join("; ");
        parts.push_aside("Earlier steps, which may be done by now", &earlier_steps);
    }
    parts.push_section(Section::Questions.name(), &listed_questions(handoff));
    for record in &handoff.records {
        // What was pending before a merge says nothing of now.
        if !handoff.is_left_over || record.section != Section::Pending {
            parts.push_section(record.section.name(), &record.lines);
        }
    }
    let earlier_notes = &handoff.earlier_summaries;
    parts.push_aside("Earlier notes, which may be outdated", earlier_notes);
    if let Some(work) = &handoff.last_work {
        let author = clip(work.entry.author.as_deref().unwrap_or("someone"), 60);
        let id = &work.entry.id;
        let line = format!("It only answers questions. The work is in {id}, by {author}:");
        parts.items.push(Item::text(&line));
        if !work.summary.is_empty() {
            parts.push_clipped("", &work.summary, budget / 8);
        }
        for record in &work.records {
            parts.push_section(record.section.name(), &record.lines);
        }
    } else if let Some(previous) = &handoff.previous {
        let author = clip(previous.author.as_deref().unwrap_or("someone"), 60);
        let line = format!("It follows {}, by {author}.", previous.id);
        parts.items.push(Item::text(&line));
    }

    let essential = parts.essential();
    let mut heading = clip(&handoff.entry.title, 100).into_owned();
    if handoff.is_left_over {
        heading += " (merged)";
    }
    Block::new(&heading, parts.items)
        .essential(essential)
        .rest(Rest {
            what: "handoff line",
            command: Command::memory("show").value(&handoff.entry.id),
            unlisted: parts.unlisted,
        })
}

/// Whose handoff it is, and from when.
fn introduction(handoff: &Handoff) -> String {
    let entry = &handoff.entry;
    let author = clip(entry.author.as_deref().unwrap_or("someone"), 60);
    let branch = clip(handoff.branch.as_deref().unwrap_or("no branch"), 80);
    let whose = match handoff.whose {
        // The name may have been used again, for other work.
        Whose::ThisBranch if handoff.is_left_over => {
            format!("The last handoff on {branch}, by {author}")
        }
        Whose::ThisBranch => format!("This branch's handoff, by {author}"),
        Whose::Below => format!("From {branch}, which this branch builds on, by {author}"),
        Whose::Mine => format!("Your own latest handoff ({author}), from {branch}"),
        Whose::Another => format!("You have no handoff here. This is {author}'s, from {branch}"),
    };
    let day = entry.day.as_deref().unwrap_or("undated");
    format!("{whose}, {day} ({}, {}).", entry.id, entry.marks())
}

fn numbered_steps(handoff: &Handoff) -> Vec<String> {
    let steps = (1..).zip(&handoff.next_steps);
    steps.map(|(n, step)| format!("{n}. {step}")).collect()
}

fn listed_questions(handoff: &Handoff) -> Vec<String> {
    let mut lines = Vec::new();
    for question in &handoff.questions {
        lines.push(match question.number {
            Some(number) => format!("- Q{number}. {}", question.text),
            None => format!("- {}", question.text),
        });
    }
    lines
}

struct Parts {
    items: Vec<Item>,
    /// How many lines got no item.
    unlisted: usize,
    budget: usize,
}

impl Parts {
    /// The section's name is in one item with its first line, so that it never stands alone.
    fn push_section(&mut self, name: &str, lines: &[String]) {
        let mut label = match lines {
            [only] if !only.starts_with(['-', '1']) => format!("{name}: "),
            _ => format!("{name}:\n"),
        };
        let most = (self.budget / BYTES_PER_LINE).max(MIN_LINES);
        for line in lines.iter().take(most) {
            self.push_clipped(&label, line, (self.budget / 12).max(100));
            label.clear();
        }
        self.unlisted += lines.len().saturating_sub(most);
    }

    /// Something of less weight, on one line.
    fn push_aside(&mut self, name: &str, text: &str) {
        if !text.is_empty() {
            self.push_clipped(&format!("{name}: "), &one_line(text), self.budget / 15);
        }
    }

    fn push_clipped(&mut self, label: &str, text: &str, bytes: usize) {
        let shown = clip(text, bytes);
        let mut item = Item::text(&format!("{label}{shown}"));
        if shown != text {
            // The line that ends in the ellipsis, and those after it.
            item.cut_lines = 1 + text.lines().count().saturating_sub(shown.lines().count());
        }
        self.items.push(item);
    }

    /// The items in the first two fifths of the budget, and at least the first after the
    /// introduction.
    fn essential(&self) -> usize {
        let mut bytes = 0;
        let mut fitting = 0;
        for item in &self.items {
            bytes += item.bytes() - "\n".len();
            if bytes > self.budget * 2 / 5 {
                break;
            }
            fitting += 1;
        }
        fitting.max(2)
    }
}
