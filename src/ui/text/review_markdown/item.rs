//! One entry or finding in a review's comment: a line, and what stands below it.

use super::escape::{escaped, prose, readable, safe_in_logs, span};
use crate::base::remedy::Command;
use crate::base::text::{clip, some_of};
use crate::model::handoff::Body;
use crate::model::markdown::code_block;
use crate::model::{Kind, Problem};
use crate::ops::review::{Changed, CodeChange, Confirmed, Retired, Weakened, WithChanges};
use crate::project::{BrokenRule, View};
use crate::ui::text::references::Repeats;
use crate::ui::text::review::{
    Affected, remark_on, what_changed, who_confirmed, why_retired, without_confirmation,
};
use crate::ui::text::rules;

/// A longer diff is folded.
const OPEN_DIFF_LINES: usize = 40;

pub struct Item {
    line: String,
    details: Vec<Detail>,
}

enum Detail {
    /// A paragraph of ours, which is escaped already.
    Remark(String),
    /// What an entry says.
    Text(String),
    /// The same, folded away under a summary.
    FoldedText(&'static str, String),
    Code {
        summary: &'static str,
        language: &'static str,
        text: String,
    },
}

impl Item {
    pub fn new(line: String) -> Item {
        Item {
            line,
            details: Vec::new(),
        }
    }

    /// With each detail cut to about this many bytes.
    pub fn layout(&self, bytes: usize) -> String {
        let mut text = format!("- {}\n", self.line.trim_end());
        for detail in self.details.iter().filter_map(|it| it.layout(bytes)) {
            // It is indented, so that it belongs to its item.
            for line in format!("\n{detail}\n\n").lines() {
                let indent = if line.is_empty() { "" } else { "  " };
                text += &format!("{indent}{line}\n");
            }
        }
        text.replace("\n\n\n", "\n\n")
    }

    fn with_code(mut self, summary: &'static str, language: &'static str, text: &str) -> Item {
        let text = text.to_owned();
        self.details.push(Detail::Code {
            summary,
            language,
            text,
        });
        self
    }

    fn with_diffs(self, changes: &[CodeChange]) -> Item {
        let mut diffs = String::new();
        for change in changes {
            if let Some(diff) = change.diff.as_ref().filter(|diff| !diff.is_empty()) {
                let verdict = &change.verdict;
                diffs += &format!("# {}\n{diff}", verdict.now.as_ref().unwrap_or(&verdict.at));
            }
        }
        self.with_code("The code's change", "diff", &diffs)
    }

    /// For an entry that no longer holds.
    pub fn folded_away(view: &View) -> Item {
        let mut item = Item::new(named_with_status(view));
        item.details
            .push(Detail::FoldedText("Text", view.shown_body()));
        item
    }

    pub fn with_text(view: &View) -> Item {
        if view.kind == Kind::Handoff && !view.status.in_force() {
            return Item::folded_away(view);
        }
        let mut item = Item::new(named(view));
        if view.kind == Kind::Handoff && view.body.is_some() {
            let parts = Body::new(&view.shown_body()).for_reviewer();
            item.details.push(Detail::Text(parts.lead));
            item.details
                .push(Detail::FoldedText("What was done", parts.rest));
        } else {
            item.details.push(Detail::Text(view.shown_body()));
        }
        item
    }

    pub fn problem(problem: &Problem) -> Item {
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
    pub fn weakened(weakened: &Weakened) -> Item {
        let view = &weakened.entry;
        let losses = weakened.losses.iter().take(5);
        let losses = Vec::from_iter(losses.map(|loss| rules::loss(loss, &view.rules, span)));
        let mut line = format!("{}: {}", named(view), losses.join(" "));
        if !view.shown_body().trim().is_empty() {
            line += &format!(" Its reason: {}", prose(&view.shown_body()));
        }
        Item::new(line)
    }

    pub fn dead_reference(repeats: &Repeats<'_>) -> Item {
        let places = Vec::from_iter(repeats.places().iter().map(|place| span(place)));
        let fate = repeats.fate_since(span);
        Item::new(format!("{}: {fate}.", some_of(&places, 3)))
    }

    pub fn broken_rule(broken: &BrokenRule) -> Item {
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

    pub fn affected(Affected { view, changes }: &Affected<'_>) -> Item {
        let what = match view.judgement.likely().or(view.possible_doubt()) {
            Some(evidence) => prose(evidence),
            None => described(view, changes),
        };
        let confirm = span(&Command::memory("confirm").value(&view.id).to_string());
        let mut item = Item::with_text(view);
        item.line += &format!(": {what}");
        if view.judgement.likely().is_some() && changes.iter().any(|it| it.was_stale) {
            item.line += " It was stale before this change.";
        }
        if !view.judgement.is_rule_broken {
            item.line += &format!(
                " If it still holds, run {confirm}. If not, edit, supersede or forget it."
            );
        }
        item.with_diffs(changes)
    }

    pub fn confirmed(confirmed: &Confirmed) -> Item {
        let WithChanges { entry, changes } = &confirmed.entry;
        let mut item = Item::with_text(entry);
        if !changes.is_empty() {
            item.line += &format!(": {}", described(entry, changes));
        }
        for confirmation in confirmed.confirmations.iter().rev().take(3).rev() {
            item.details
                .push(Detail::Remark(who_confirmed(confirmation, prose)));
        }
        if let Some(overruled) = &confirmed.overruled {
            let (opening, evidence) = (without_confirmation(overruled), prose(&overruled.evidence));
            item.details
                .push(Detail::Remark(format!("**{opening}** {evidence}")));
        }
        item.with_diffs(changes)
    }

    pub fn changed(changed: &Changed) -> Item {
        match changed.entry.kind {
            Kind::Handoff => Item::with_text(&changed.entry),
            _ => Item::new(named_with_status(&changed.entry)).with_code(
                "Diff",
                "diff",
                &changed.patch,
            ),
        }
    }

    pub fn retired(retired: &Retired) -> Item {
        let (name, status) = (named(&retired.entry), retired.entry.status.name());
        let why = why_retired(retired, escaped, span);
        let line = match retired.successors[..] {
            [] => format!("{name} is {status}. {why}"),
            _ => format!("{name}: {why}"),
        };
        let diff = retired.diff.as_deref().unwrap_or_default();
        let mut item = Item::new(line);
        item.details.push(Detail::Text(retired.entry.shown_body()));
        item.with_code("Its text changed too", "text", diff)
            .with_diffs(&retired.changes)
    }

    pub fn deleted(WithChanges { entry, changes }: &WithChanges) -> Item {
        Item::with_text(entry).with_diffs(changes)
    }

    pub fn applying(WithChanges { entry, changes }: &WithChanges) -> Item {
        let mut item = Item::new(named(entry));
        if let Some(evidence) = entry.judgement.likely() {
            item.line += &format!(": likely wrong already. {}", prose(evidence));
        } else if let Some(worst) = entry.warnings().first() {
            item.line += &format!(": {}", worst.describe(span));
        } else if !changes.is_empty() {
            item.line += &format!(": {}", described(entry, changes));
        }
        item.details
            .push(Detail::FoldedText("Text", entry.shown_body()));
        item.with_diffs(changes)
    }
}

impl Detail {
    /// It is nothing if it has no text or no room.
    fn layout(&self, bytes: usize) -> Option<String> {
        let fitted = |text: &str| {
            let has_room = bytes > 0 && !text.trim().is_empty();
            has_room.then(|| clip(text, bytes).into_owned())
        };
        let quoted = |text: &str| {
            let text = readable(&fitted(text)?);
            let lines = text
                .lines()
                .map(|line| format!("> {line}").trim_end().to_owned());
            Some(Vec::from_iter(lines).join("\n"))
        };
        let folded = |attribute: &str, summary: &str, inside: &str| {
            format!("<details{attribute}><summary>{summary}</summary>\n\n{inside}\n\n</details>")
        };
        Some(match self {
            Detail::Remark(remark) => remark.clone(),
            Detail::Text(text) => quoted(text)?,
            Detail::FoldedText(summary, text) => folded("", summary, &quoted(text)?),
            Detail::Code {
                summary,
                language,
                text,
            } => {
                let text = fitted(&safe_in_logs(text))?;
                let is_short = text.lines().count() <= OPEN_DIFF_LINES;
                let attribute = if is_short { " open" } else { "" };
                folded(attribute, summary, code_block(language, &text).trim_end())
            }
        })
    }
}

/// A sentence on what became of the code.
fn described(view: &View, changes: &[CodeChange]) -> String {
    let mut clauses = Vec::new();
    for change in changes.iter().take(3) {
        let what = if change.verdict.state.is_stale() {
            change.verdict.describe(span)
        } else {
            what_changed(change, span)
        };
        clauses.push(what + remark_on(view, change));
    }
    clauses.join("; ") + "."
}

/// The status is given only if the entry is retired.
fn named_with_status(view: &View) -> String {
    if view.status.in_force() {
        named(view)
    } else {
        format!("{} is {}.", named(view), view.status.name())
    }
}

fn named(view: &View) -> String {
    let (title, kind) = (escaped(&view.title), escaped(view.kind.name()));
    match view.line {
        Some(line) => format!(
            "**{title}** ({kind} in {})",
            span(&format!("{}:{line}", view.path))
        ),
        None => format!("**{title}** ({kind} {})", span(view.name())),
    }
}
