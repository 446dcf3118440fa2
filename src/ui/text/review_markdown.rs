//! A review as a pull request's comment: short, most important first, details folded.
//!
//! Entries' words appear only escaped or inside code, so they cannot mention anyone or bring in HTML.

use super::review::why_retired;
use crate::anchor::Verdict;
use crate::base::text::{clip, one_line, printable};
use crate::model::markdown::{code_block, code_span, without_comments};
use crate::ops::review::Review;
use crate::project::View;

/// GitHub takes 65,536 characters. The rest is room for whoever posts it.
const MAX_BYTES: usize = 60_000;

struct Section {
    heading: &'static str,
    /// What its items are called in the opening line.
    counted_as: &'static str,
    folded: bool,
    items: Vec<Item>,
}

struct Item {
    line: String,
    /// Each is a label, a language and a text.
    details: Vec<(&'static str, &'static str, String)>,
}

pub fn markdown(review: &Review) -> String {
    let sections: Vec<Section> = sections(review)
        .into_iter()
        .filter(|section| !section.items.is_empty())
        .collect();
    // Details give way first, and then the ends of long lists.
    let attempts = [
        (4000, 200),
        (1000, 100),
        (300, 50),
        (0, 50),
        (0, 10),
        (0, 0),
    ];
    let mut layouts = attempts
        .into_iter()
        .map(|(detail_bytes, items)| layout(&sections, detail_bytes, items));
    layouts
        .find(|text| text.len() <= MAX_BYTES)
        .unwrap_or_default()
}

fn sections(review: &Review) -> Vec<Section> {
    let section = |heading, counted_as, folded, items| Section {
        heading,
        counted_as,
        folded,
        items,
    };
    let with_text = |view: &View| Item {
        line: named(view),
        details: Vec::from_iter(
            view.body
                .as_deref()
                .map(|body| ("Text", "markdown", without_comments(body))),
        ),
    };
    let problems = review.problems.iter().map(|problem| Item {
        line: format!(
            "{} {}: {}",
            if problem.is_error() {
                "**Error** in"
            } else {
                "Warning in"
            },
            span(&format!("{}:{}", problem.path, problem.line)),
            escaped(&problem.message)
        ),
        details: Vec::new(),
    });
    let (added, changed, retired) = review.beside_plan();
    let plan = review.plan.iter().map(|task| Item {
        line: task.checkbox(escaped),
        details: Vec::new(),
    });
    let changed = changed.iter().map(|changed| Item {
        line: named(&changed.entry),
        details: vec![("Diff", "diff", changed.patch.clone())],
    });
    let retired = retired.iter().map(|retired| Item {
        line: format!(
            "{} is {}. {}",
            named(&retired.entry),
            retired.entry.status.name(),
            escaped(&why_retired(retired))
        ),
        details: Vec::from_iter(
            retired
                .diff
                .clone()
                .map(|diff| ("Its text changed too", "text", diff)),
        ),
    });
    let made_stale = review.made_stale.iter().map(|stale| {
        let what: Vec<String> = stale
            .changes
            .iter()
            .take(3)
            .map(|change| verdict(&change.verdict))
            .collect();
        let diff: String = stale
            .changes
            .iter()
            .filter_map(|change| change.diff.as_deref())
            .collect();
        let mut item = with_text(&stale.entry);
        item.line += &format!(
            ": {}. If it still holds, run {}.",
            what.join("; "),
            span(&format!("git memory confirm {}", stale.entry.id))
        );
        item.details.push(("The code's change", "diff", diff));
        item
    });
    let applies = review.applies.iter().map(|view| {
        let mut item = with_text(view);
        item.line.extend(
            view.warnings()
                .first()
                .map(|warning| format!(": {}", verdict(warning))),
        );
        item
    });
    vec![
        section("Problems", "to mend", false, problems.collect()),
        section(
            "Made stale by this change",
            "made stale",
            false,
            made_stale.collect(),
        ),
        section(
            "Added",
            "added",
            false,
            added.into_iter().map(with_text).collect(),
        ),
        section("Changed", "changed", false, changed.collect()),
        section("Retired", "retired", false, retired.collect()),
        section("Plan", "in the plan", false, plan.collect()),
        section(
            "Deleted",
            "deleted",
            false,
            review.deleted.iter().map(with_text).collect(),
        ),
        section(
            "Confirmed against the code, text untouched",
            "confirmed",
            false,
            review.confirmed.iter().map(with_text).collect(),
        ),
        section(
            "In force for the touched files",
            "in force for these files",
            review.applies.len() > 5,
            applies.collect(),
        ),
    ]
}

fn layout(sections: &[Section], detail_bytes: usize, most: usize) -> String {
    let counts: Vec<String> = sections
        .iter()
        .map(|section| format!("{} {}", section.items.len(), section.counted_as))
        .collect();
    let opening = if counts.is_empty() {
        "No memory changes, and none applies to these files".to_owned()
    } else {
        counts.join(" · ")
    };
    let mut text = format!("## Project memory\n\n{opening}\n");
    for section in sections {
        text += &if section.folded {
            format!("\n<details><summary>{}</summary>\n\n", section.heading)
        } else {
            format!("\n### {}\n\n", section.heading)
        };
        for item in section.items.iter().take(most) {
            text += &format!("- {}\n", item.line.trim_end());
            for (label, language, detail) in item
                .details
                .iter()
                .filter(|detail| detail_bytes > 0 && !detail.2.trim().is_empty())
            {
                let block = code_block(language, &clip(&safe(detail), detail_bytes));
                let folded =
                    format!("<details><summary>{label}</summary>\n\n{block}\n</details>\n");
                text.extend(folded.lines().map(|line| {
                    if line.is_empty() {
                        "\n".to_owned()
                    } else {
                        format!("  {line}\n")
                    }
                }));
            }
        }
        if section.items.len() > most {
            text += &format!(
                "- and {} more, which `git memory review` lists\n",
                section.items.len() - most
            );
        }
        text += if section.folded { "\n</details>\n" } else { "" };
    }
    text
}

fn verdict(verdict: &Verdict) -> String {
    verdict.describe(span)
}

fn named(view: &View) -> String {
    format!(
        "**{}** ({} {})",
        escaped(&view.title),
        escaped(view.kind.name()),
        span(view.name())
    )
}

/// The text may be printed to a job's log, where a line that begins with `::` is a command.
fn safe(text: &str) -> String {
    let line = |line: &str| {
        let line = printable(line).replace("##[", "## [");
        if line.trim_start().starts_with("::") {
            line.replacen("::", ": :", 1)
        } else {
            line
        }
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn span(text: &str) -> String {
    code_span(&clip(&safe(text), 200))
}

fn escaped(text: &str) -> String {
    let word = |word: &str| {
        // A forge links these whatever is escaped, but never inside code.
        let is_reference = word.contains(['@', '#'])
            || word.contains("://")
            || word.contains("www.")
            || word.starts_with(['!', '%', '~', '/']);
        let escape = |c: char| {
            if "\\`*_[]<>|~&!$:".contains(c) {
                format!("\\{c}")
            } else {
                c.to_string()
            }
        };
        if is_reference {
            code_span(word)
        } else {
            word.chars().map(escape).collect()
        }
    };
    clip(&one_line(&safe(text)), 300)
        .split(' ')
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}
