//! A review as a pull request's comment: most important first, and lesser details folded.
//!
//! Entries' words appear only escaped or inside code, so they cannot mention anyone or bring in
//! HTML.

pub(super) mod escape;
mod item;

use super::plan::checkbox;
use super::references::{self, Repeats};
use super::review::{
    ADDED_AND_RETIRED, Affected, BesidePlan, CONFIRMED, EXCUSED, WEAKENED, more_documents,
};
use crate::ops::review::Review;
use escape::escaped;
use item::Item;

/// GitHub takes 65,536 characters. The rest is room for whoever posts it.
const MAX_BYTES: usize = 60_000;

/// Tried in this order until the comment fits. Details give way first, and then the ends of long
/// lists.
const ATTEMPTS: [Limits; 5] = [
    Limits::new(4000, 200),
    Limits::new(1000, 100),
    Limits::new(300, 50),
    Limits::new(0, 50),
    Limits::new(0, 10),
];

#[derive(Clone, Copy)]
struct Limits {
    bytes_per_detail: usize,
    items_per_section: usize,
}

impl Limits {
    const fn new(bytes_per_detail: usize, items_per_section: usize) -> Limits {
        Limits {
            bytes_per_detail,
            items_per_section,
        }
    }
}

struct Section {
    heading: &'static str,
    /// What its items are called in the opening line.
    counted_as: &'static str,
    is_folded: bool,
    /// A last line about items that are left out.
    rest: Option<String>,
    items: Vec<Item>,
}

pub fn markdown(review: &Review) -> String {
    let mut sections = sections(review);
    sections.retain(|section| !section.items.is_empty());
    for limits in ATTEMPTS {
        let text = layout(&sections, limits);
        if text.len() <= MAX_BYTES {
            return text;
        }
    }
    layout(&sections, Limits::new(0, 0))
}

fn sections(review: &Review) -> Vec<Section> {
    let entries = BesidePlan::of(review);
    let problems = review.problems.iter().map(Item::problem);
    let [(likely_heading, likely), (stale_heading, stale)] = Affected::sections(review);
    let weakened = review.weakened_rules.iter().map(Item::weakened);
    let broken = review.broken_rules.iter().map(Item::broken_rule);
    let excused = review.excused_rules.iter().map(Item::broken_rule);
    let dead = Repeats::among(&review.references);
    let added = entries.added.into_iter().map(Item::with_text);
    let added_and_retired = entries.added_and_retired.into_iter().map(Item::folded_away);
    let changed = entries.changed.into_iter().map(Item::changed);
    let retired = entries.retired.into_iter().map(Item::retired);
    let plan = review
        .plan
        .iter()
        .map(|task| Item::new(checkbox(task, escaped)));
    let deleted = review.deleted.iter().map(Item::deleted);
    let confirmed = review.confirmed.iter().map(Item::confirmed);
    let mut applies = Section::new(
        "Entries that apply to the changed files",
        "about the changed files",
        review.applies.iter().map(Item::applying),
    );
    let is_any_changed = review.applies.iter().any(|it| !it.changes.is_empty());
    applies.rest = more_documents(review);
    applies.is_folded = applies.items.len() > 5 && !is_any_changed;
    vec![
        Section::new(WEAKENED, "with weakened rules", weakened),
        Section::new("Problems", "to fix", problems),
        Section::new("Broken rules", "against the rules", broken),
        Section::new(
            likely_heading,
            "likely wrong",
            likely.iter().map(Item::affected),
        ),
        Section::new(
            stale_heading,
            "made stale",
            stale.iter().map(Item::affected),
        ),
        Section::new(
            references::HEADING,
            "cited but gone",
            dead.iter().map(Item::dead_reference),
        ),
        Section::new(CONFIRMED, "confirmed", confirmed),
        Section::new(EXCUSED, "excused", excused),
        Section::new("Added", "added", added),
        Section::new(ADDED_AND_RETIRED, "added and retired", added_and_retired),
        Section::new("Changed", "changed", changed),
        Section::new("Retired", "retired", retired),
        Section::new("Plan", "in the plan", plan),
        Section::new("Deleted", "deleted", deleted),
        applies,
    ]
}

fn layout(sections: &[Section], limits: Limits) -> String {
    let mut counts = Vec::new();
    for section in sections {
        counts.push(format!("{} {}", section.items.len(), section.counted_as));
    }
    let opening = if counts.is_empty() {
        // contrib/post_review.py, in released versions too, knows this line by its first words.
        "No memory changes, and no entry applies to the changed files".to_owned()
    } else {
        counts.join(" · ")
    };
    let mut text = format!("## Project memory\n\n{opening}\n");
    for section in sections {
        text += &section.layout(limits);
    }
    text
}

impl Section {
    fn new(
        heading: &'static str,
        counted_as: &'static str,
        items: impl Iterator<Item = Item>,
    ) -> Section {
        Section {
            heading,
            counted_as,
            is_folded: false,
            rest: None,
            items: items.collect(),
        }
    }

    fn layout(&self, limits: Limits) -> String {
        let mut list = String::new();
        for item in self.items.iter().take(limits.items_per_section) {
            list += &item.layout(limits.bytes_per_detail);
        }
        if let more @ 1.. = self.items.len().saturating_sub(limits.items_per_section) {
            list += &format!("- and {more} more, which `git memory review` lists\n");
        }
        list.extend(self.rest.iter().map(|rest| format!("- {rest}\n")));
        let heading = self.heading;
        if self.is_folded {
            format!("\n<details><summary>{heading}</summary>\n\n{list}\n</details>\n")
        } else {
            format!("\n### {heading}\n\n{list}")
        }
    }
}
