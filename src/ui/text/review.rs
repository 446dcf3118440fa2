//! A review for the terminal.

use super::upkeep::WHAT_TO_DO;
use super::{BAD, GOOD, Page, Report, WARNING};
use crate::ops::review::{Retired, Review};
use crate::project::View;

impl Report for Review {
    fn render(&self, page: &mut Page) {
        if !self.problems.is_empty() {
            page.heading("Problems").problems(&self.problems);
        }
        section(
            page,
            "Made stale by this change",
            &self.made_stale,
            |page, stale| {
                page.entry(&stale.entry).body(&stale.entry);
                for change in &stale.changes {
                    page.put(WARNING, format!("    ! {}", change.verdict)).end();
                    page.patch(change.diff.as_deref().unwrap_or_default());
                }
                page
            },
        );
        if !self.made_stale.is_empty() {
            page.note(WHAT_TO_DO);
        }
        let (added, changed, retired) = self.beside_plan();
        section(page, "Added", &added, |page, view| {
            page.entry(view).body(view).warnings(view)
        });
        section(page, "Changed", &changed, |page, changed| {
            word_diff(page.entry(&changed.entry), &changed.diff)
        });
        section(page, "Retired", &retired, |page, retired| {
            word_diff(
                page.entry(&retired.entry).indented(&why_retired(retired)),
                retired.diff.as_deref().unwrap_or_default(),
            )
        });
        if !self.plan.is_empty() {
            page.heading("Plan").checklist(&self.plan);
        }
        let named = |page: &mut Page, heading, views: &[View]| {
            section(page, heading, views, |page, view| page.entry(view));
        };
        named(page, "Deleted", &self.deleted);
        named(
            page,
            "Confirmed against the code, text untouched",
            &self.confirmed,
        );
        section(
            page,
            "In force for the touched files",
            &self.applies,
            |page, view| page.entry(view).warnings(view),
        );
        if page.styled().is_empty() {
            page.note("These commits change no memory, and none applies to their files.");
        }
    }
}

pub(super) fn why_retired(retired: &Retired) -> String {
    let successors = (!retired.superseded_by.is_empty())
        .then(|| format!("Superseded by {}.", retired.superseded_by.join(", ")));
    successors
        .into_iter()
        .chain(retired.reason.clone())
        .collect::<Vec<_>>()
        .join(" ")
}

fn section<T>(
    page: &mut Page,
    heading: &str,
    items: &[T],
    each: impl for<'a> Fn(&'a mut Page, &T) -> &'a mut Page,
) {
    if !items.is_empty() {
        page.heading(heading);
        for item in items {
            each(page, item);
        }
    }
}

fn word_diff<'a>(page: &'a mut Page, diff: &str) -> &'a mut Page {
    for mut rest in diff.lines() {
        page.text("    ");
        let next = |text: &str| {
            let marked = [("[-", "-]", BAD), ("{+", "+}", GOOD)]
                .into_iter()
                .filter_map(|(open, close, style)| {
                    let start = text.find(open)?;
                    Some((start, start + 2 + text[start + 2..].find(close)? + 2, style))
                });
            marked.min_by_key(|found| found.0)
        };
        while let Some((start, end, style)) = next(rest) {
            page.text(&rest[..start]).put(style, &rest[start..end]);
            rest = &rest[end..];
        }
        page.line(rest);
    }
    page
}
