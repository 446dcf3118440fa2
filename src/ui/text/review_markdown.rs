//! A review as a pull request's comment: short, most important first, details folded.
//!
//! Entries' words appear only escaped or inside code, so they cannot mention anyone or bring in
//! HTML.

use super::plan::checkbox;
use super::review::{Affected, BesidePlan, EXCUSED, WEAKENED, why_retired};
use super::rules;
use super::upkeep::NO_DOUBT;
use crate::base::remedy::Command;
use crate::base::text::{clip, one_line, printable};
use crate::model::Problem;
use crate::model::markdown::{code_block, code_span};
use crate::ops::review::{Changed, Retired, Review, Weakened};
use crate::project::{BrokenRule, View};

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
    items: Vec<Item>,
}

struct Item {
    line: String,
    details: Vec<Detail>,
}

/// A code block that is folded away under an item.
struct Detail {
    summary: &'static str,
    language: &'static str,
    text: String,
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
    let added = entries.added.into_iter().map(Item::with_text);
    let changed = entries.changed.into_iter().map(Item::changed);
    let retired = entries.retired.into_iter().map(Item::retired);
    let plan = review
        .plan
        .iter()
        .map(|task| Item::new(checkbox(task, escaped)));
    let deleted = review.deleted.iter().map(Item::with_text);
    let confirmed = review.confirmed.iter().map(Item::with_text);
    let mut applies = Section::new(
        "In force for the touched files",
        "in force for these files",
        review.applies.iter().map(Item::applying),
    );
    applies.is_folded = applies.items.len() > 5;
    vec![
        Section::new(WEAKENED, "with weakened rules", weakened),
        Section::new("Problems", "to mend", problems),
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
        Section::new(EXCUSED, "excused", excused),
        Section::new("Added", "added", added),
        Section::new("Changed", "changed", changed),
        Section::new("Retired", "retired", retired),
        Section::new("Plan", "in the plan", plan),
        Section::new("Deleted", "deleted", deleted),
        Section::new(
            "Confirmed against the code, text untouched",
            "confirmed",
            confirmed,
        ),
        applies,
    ]
}

fn layout(sections: &[Section], limits: Limits) -> String {
    let mut counts = Vec::new();
    for section in sections {
        counts.push(format!("{} {}", section.items.len(), section.counted_as));
    }
    let opening = if counts.is_empty() {
        "No memory changes, and none applies to these files".to_owned()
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
            items: items.collect(),
        }
    }

    fn layout(&self, limits: Limits) -> String {
        let mut list = String::new();
        for item in self.items.iter().take(limits.items_per_section) {
            list += &format!("- {}\n", item.line.trim_end());
            for detail in &item.details {
                list += &detail.layout(limits.bytes_per_detail);
            }
        }
        if let more @ 1.. = self.items.len().saturating_sub(limits.items_per_section) {
            list += &format!("- and {more} more, which `git memory review` lists\n");
        }
        let heading = self.heading;
        if self.is_folded {
            format!("\n<details><summary>{heading}</summary>\n\n{list}\n</details>\n")
        } else {
            format!("\n### {heading}\n\n{list}")
        }
    }
}

impl Item {
    fn new(line: String) -> Item {
        Item {
            line,
            details: Vec::new(),
        }
    }

    fn with_detail(mut self, summary: &'static str, language: &'static str, text: &str) -> Item {
        let text = text.to_owned();
        self.details.push(Detail {
            summary,
            language,
            text,
        });
        self
    }

    fn with_text(view: &View) -> Item {
        let text = view.shown_body();
        Item::new(named(view)).with_detail("Text", "markdown", &text)
    }

    fn problem(problem: &Problem) -> Item {
        let severity = if problem.is_error() {
            "**Error**"
        } else {
            "Warning"
        };
        let place = span(&format!("{}:{}", problem.path, problem.line));
        Item::new(format!(
            "{severity} in {place}: {}",
            escaped(&problem.message)
        ))
    }

    /// Nothing of it is folded.
    fn weakened(weakened: &Weakened) -> Item {
        let view = &weakened.entry;
        let losses = weakened.losses.iter().take(5);
        let losses = Vec::from_iter(losses.map(|loss| rules::loss(loss, &view.rules, span)));
        let mut line = format!("{}: {}", named(view), losses.join(" "));
        if !view.shown_body().trim().is_empty() {
            line += &format!(" Its reason: {}", prose(&view.shown_body()));
        }
        Item::new(line)
    }

    fn broken_rule(broken: &BrokenRule) -> Item {
        let place = span(&format!("{}:{}", broken.breach.file, broken.breach.line));
        let (title, id) = (escaped(&broken.title), span(&broken.id));
        let mut line = format!(
            "{place}: **{title}** ({id}). {}",
            rules::breach(broken, span)
        );
        match &broken.breach.excuse {
            Some(excuse) => line += &format!("<br>Excused: {}", escaped(excuse)),
            None if broken.reason.is_empty() => {}
            None => line += &format!("<br>Why: {}", prose(&broken.reason)),
        }
        Item::new(line)
    }

    fn affected(Affected { view, changes }: &Affected<'_>) -> Item {
        let what = match view.judgement.likely().or(view.possible_doubt()) {
            Some(evidence) => prose(evidence),
            None => {
                let first_changes = changes.iter().take(3);
                let what =
                    Vec::from_iter(first_changes.map(|change| change.verdict.describe(span)));
                let remark = if view.is_stale_but_sound() {
                    NO_DOUBT
                } else {
                    ""
                };
                format!("{}{remark}.", what.join("; "))
            }
        };
        let confirm = span(&Command::memory("confirm").value(&view.id).to_string());
        let mut item = Item::with_text(view);
        item.line += &format!(": {what}");
        if !view.judgement.is_rule_broken {
            item.line += &format!(" If it still holds, run {confirm}.");
        }
        let diff: String = changes
            .iter()
            .filter_map(|change| change.diff.as_deref())
            .collect();
        item.with_detail("The code's change", "diff", &diff)
    }

    fn changed(changed: &Changed) -> Item {
        Item::new(named(&changed.entry)).with_detail("Diff", "diff", &changed.patch)
    }

    fn retired(retired: &Retired) -> Item {
        let (name, status) = (named(&retired.entry), retired.entry.status.name());
        let line = format!("{name} is {status}. {}", escaped(&why_retired(retired)));
        let diff = retired.diff.as_deref().unwrap_or_default();
        Item::new(line).with_detail("Its text changed too", "text", diff)
    }

    fn applying(view: &View) -> Item {
        let mut item = Item::with_text(view);
        if let Some(evidence) = view.judgement.likely() {
            item.line += &format!(": likely wrong already. {}", prose(evidence));
        } else if let Some(worst) = view.warnings().first() {
            item.line += &format!(": {}", worst.describe(span));
        }
        item
    }
}

impl Detail {
    /// Indented, so that it belongs to its item. It is nothing if it has no text or no room.
    fn layout(&self, bytes: usize) -> String {
        if bytes == 0 || self.text.trim().is_empty() {
            return String::new();
        }
        let block = code_block(self.language, &clip(&safe_in_logs(&self.text), bytes));
        let summary = self.summary;
        let folded = format!("<details><summary>{summary}</summary>\n\n{block}\n</details>");
        let mut indented = String::new();
        for line in folded.lines() {
            let indent = if line.is_empty() { "" } else { "  " };
            indented += &format!("{indent}{line}\n");
        }
        indented
    }
}

fn named(view: &View) -> String {
    let (title, kind) = (escaped(&view.title), escaped(view.kind.name()));
    format!("**{title}** ({kind} {})", span(view.name()))
}

/// The text may be printed to a job's log, where a line that begins with `::` is a command, and so
/// is `##[` anywhere.
fn safe_in_logs(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        let line = printable(line).replace("##[", "## [");
        if line.trim_start().starts_with("::") {
            lines.push(line.replacen("::", ": :", 1));
        } else {
            lines.push(line);
        }
    }
    lines.join("\n")
}

fn span(text: &str) -> String {
    code_span(&clip(&safe_in_logs(text), 200))
}

fn escaped(text: &str) -> String {
    let line = one_line(&safe_in_logs(text));
    let words: Vec<String> = clip(&line, 300).split(' ').map(escaped_word).collect();
    words.join(" ")
}

/// As `escaped`, with what stands in backticks kept as code.
fn prose(text: &str) -> String {
    let line = one_line(&safe_in_logs(text));
    let mut markdown = String::new();
    for (index, piece) in clip(&line, 600).split('`').enumerate() {
        if index % 2 == 1 && !piece.trim().is_empty() {
            markdown += &span(piece);
        } else {
            // Two code spans that touched would read as one, and end in the wrong place.
            let words = Vec::from_iter(piece.split(' ').map(escaped_word)).join(" ");
            let before = if words.starts_with('`') || words.is_empty() && index > 0 {
                " "
            } else {
                ""
            };
            let after = if words.ends_with('`') { " " } else { "" };
            markdown += &format!("{before}{words}{after}");
        }
    }
    markdown.trim().to_owned()
}

fn escaped_word(word: &str) -> String {
    // A forge links these whatever is escaped, but never inside code.
    let is_reference = word.contains(['@', '#'])
        || word.contains("://")
        || word.contains("www.")
        || word.starts_with(['!', '%', '~', '/']);
    if is_reference {
        return code_span(word);
    }
    let mut escaped = String::new();
    for c in word.chars() {
        if "\\`*_[]<>|~&!$:".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped_and_references_become_code() {
        assert_eq!(
            escaped("ask @all\nabout <b> #1"),
            r"ask `@all` about \<b\> `#1`"
        );
    }

    #[test]
    fn no_line_is_a_command_to_a_job() {
        assert_eq!(
            safe_in_logs(" ::error::x\na::b ##[c]"),
            " : :error::x\na::b ## [c]"
        );
    }
}
