//! A review for the terminal.

use std::ops::Range;

use super::rules::{self, in_backticks};
use super::upkeep::{NO_DOUBT, WHAT_TO_DO};
use super::{BAD, GOOD, Page, Report, WARNING};
use crate::ops::review::{Changed, CodeChange, Retired, Review};
use crate::project::View;

pub(super) const WEAKENED: &str = "Rules that this change weakens";
pub(super) const EXCUSED: &str = "Exceptions to rules";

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

/// An entry that the change put in doubt, or whose anchored code it altered.
pub(super) struct Affected<'a> {
    pub view: &'a View,
    pub changes: &'a [CodeChange],
}

impl Affected<'_> {
    /// Those that are likely wrong, and then the others, each under its heading.
    pub fn sections(review: &Review) -> [(&'static str, Vec<Affected<'_>>); 2] {
        let changes_of = |view: &View| {
            let stale = review
                .made_stale
                .iter()
                .find(|it| it.entry.path == view.path);
            stale.map_or(&[][..], |stale| &stale.changes)
        };
        let is_doubted = |view: &&View| review.doubted.iter().any(|it| it.path == view.path);
        let only_stale = review
            .made_stale
            .iter()
            .map(|it| &it.entry)
            .filter(|it| !is_doubted(it));
        let all = review
            .doubted
            .iter()
            .chain(only_stale)
            .map(|view| Affected {
                view,
                changes: changes_of(view),
            });
        let (likely, others) = all.partition(|each| each.view.judgement.likely().is_some());
        [
            ("Likely wrong after this change", likely),
            ("Made stale by this change", others),
        ]
    }

    fn render(&self, page: &mut Page) {
        page.entry(self.view).body(self.view);
        if let Some(evidence) = self.view.possible_doubt() {
            page.put(WARNING, format!("    ! {evidence}")).end();
        }
        for change in self.changes {
            if self.view.is_stale_but_sound() {
                page.line(format!("    {}{NO_DOUBT}", change.verdict));
            } else {
                page.put(WARNING, format!("    ! {}", change.verdict)).end();
            }
            page.patch(change.diff.as_deref().unwrap_or_default());
        }
    }
}

impl Report for Review {
    fn render(&self, page: &mut Page) {
        for weakened in section(page, WEAKENED, &self.weakened_rules) {
            page.entry(&weakened.entry).body(&weakened.entry);
            for loss in &weakened.losses {
                let loss = rules::loss(loss, &weakened.entry.rules, in_backticks);
                page.put(BAD, format!("    ! {loss}")).end();
            }
        }
        if !self.problems.is_empty() {
            page.heading("Problems").problems(&self.problems);
        }
        for broken in section(page, "Broken rules", &self.broken_rules) {
            page.broken_rule(broken);
        }
        if let Some(first) = self.broken_rules.first() {
            page.note(rules::how_to_excuse(&first.id));
        }
        for (heading, affected) in Affected::sections(self) {
            for each in section(page, heading, &affected) {
                each.render(page);
            }
        }
        let mut stale = self.made_stale.iter().map(|stale| &stale.entry);
        if stale.any(|view| !view.is_stale_but_sound()) || !self.doubted.is_empty() {
            page.note(WHAT_TO_DO);
        }
        for excused in section(page, EXCUSED, &self.excused_rules) {
            page.broken_rule(excused);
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
        page.unchecked(self.doubted.iter().chain(&self.applies));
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
