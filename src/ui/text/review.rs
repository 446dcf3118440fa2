//! A review for the terminal.

use std::ops::Range;

use super::upkeep::WHAT_TO_DO;
use super::{BAD, GOOD, Page, Report, WARNING};
use crate::ops::review::{Changed, MadeStale, Retired, Review};
use crate::project::View;

/// The added, changed and retired entries, apart from the plan's, which are shown as a checklist.
/// A task whose text changed is here too.
pub(super) struct BesidePlan<'a> {
    pub added: Vec<&'a View>,
    pub changed: Vec<&'a Changed>,
    pub retired: Vec<&'a Retired>,
}

impl BesidePlan<'_> {
    pub fn of(review: &Review) -> BesidePlan<'_> {
        let mut added = Vec::from_iter(&review.added);
        added.retain(|view| !view.kind.is_plan());
        let mut changed = Vec::from_iter(&review.changed);
        changed.retain(|changed| !changed.entry.kind.is_plan() || changed.is_reworded);
        let mut retired = Vec::from_iter(&review.retired);
        retired.retain(|retired| !retired.entry.kind.is_plan() || retired.diff.is_some());
        BesidePlan {
            added,
            changed,
            retired,
        }
    }
}

impl Report for Review {
    fn render(&self, page: &mut Page) {
        if !self.problems.is_empty() {
            page.heading("Problems").problems(&self.problems);
        }
        for stale in section(page, "Made stale by this change", &self.made_stale) {
            made_stale(page, stale);
        }
        if !self.made_stale.is_empty() {
            page.note(WHAT_TO_DO);
        }
        let entries = BesidePlan::of(self);
        for view in section(page, "Added", &entries.added) {
            page.entry(view).body(view).warnings(view);
        }
        for changed in section(page, "Changed", &entries.changed) {
            page.entry(&changed.entry);
            word_diff(page, &changed.diff);
        }
        for retired in section(page, "Retired", &entries.retired) {
            page.entry(&retired.entry).indented(&why_retired(retired));
            word_diff(page, retired.diff.as_deref().unwrap_or_default());
        }
        if !self.plan.is_empty() {
            page.heading("Plan").checklist(&self.plan);
        }
        for view in section(page, "Deleted", &self.deleted) {
            page.entry(view);
        }
        let confirmed = "Confirmed against the code, text untouched";
        for view in section(page, confirmed, &self.confirmed) {
            page.entry(view);
        }
        for view in section(page, "In force for the touched files", &self.applies) {
            page.entry(view).warnings(view);
        }
        if page.styled().is_empty() {
            page.note("These commits change no memory, and none applies to their files.");
        }
    }
}

/// Writes the heading if there are items to go under it, and hands them back.
fn section<'a, T>(page: &mut Page, heading: &str, items: &'a [T]) -> &'a [T] {
    if !items.is_empty() {
        page.heading(heading);
    }
    items
}

fn made_stale(page: &mut Page, stale: &MadeStale) {
    page.entry(&stale.entry).body(&stale.entry);
    for change in &stale.changes {
        page.put(WARNING, format!("    ! {}", change.verdict)).end();
        page.patch(change.diff.as_deref().unwrap_or_default());
    }
}

pub(super) fn why_retired(retired: &Retired) -> String {
    let mut sentences = Vec::new();
    if !retired.superseded_by.is_empty() {
        let successors = retired.superseded_by.join(", ");
        sentences.push(format!("Superseded by {successors}."));
    }
    sentences.extend(retired.reason.clone());
    sentences.join(" ")
}

/// Colours the `[-removed-]` and `{+added+}` words.
fn word_diff(page: &mut Page, diff: &str) {
    for line in diff.lines() {
        page.text("    ");
        let mut rest = line;
        while let Some(marked) = first_marked(rest) {
            let words = &rest[marked.clone()];
            let style = if words.starts_with('[') { BAD } else { GOOD };
            page.text(&rest[..marked.start]).put(style, words);
            rest = &rest[marked.end..];
        }
        page.line(rest);
    }
}

/// With its brackets.
fn first_marked(text: &str) -> Option<Range<usize>> {
    let between = |open: &str, close: &str| {
        let start = text.find(open)?;
        let inside = start + open.len();
        Some(start..inside + text[inside..].find(close)? + close.len())
    };
    let found = between("[-", "-]").into_iter().chain(between("{+", "+}"));
    found.min_by_key(|marked| marked.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_counts_only_if_it_is_closed() {
        assert_eq!(first_marked("a {+b+} [-c-]"), Some(2..7));
        assert_eq!(first_marked("[-] {+b+}"), Some(4..9));
        assert_eq!(first_marked("x[-1] + {+"), None);
    }
}
