//! A review for the terminal.

use std::ops::Range;

use super::rules::{self, in_backticks};
use super::upkeep::NO_DOUBT;
use super::{BAD, GOOD, Page, Report, WARNING};
use crate::base::remedy::Command;
use crate::base::text::clip;
use crate::doubt::Doubt;
use crate::model::handoff::Body;
use crate::model::{Kind, markdown};
use crate::ops::review::{
    Changed, CodeChange, Confirmed, NewlyDoubted, Overruled, Retired, Review, WithChanges,
};
use crate::project::{ConfirmationView, View};

pub(super) const WEAKENED: &str = "Rules that this change weakens";
pub(super) const ADDED_AND_RETIRED: &str = "Added, and already retired";
pub(super) const EXCUSED: &str = "Exceptions to rules";
pub(super) const CONFIRMED: &str = "Confirmed against the code";
/// It follows the verdict of an anchor whose code was changed once more.
const WAS_STALE: &str = ", and was stale before this change";

/// The added, changed and retired entries, apart from the plan's, which are shown as a checklist.
/// A task whose text changed is here too.
pub(super) struct BesidePlan<'a> {
    pub added: Vec<&'a View>,
    /// The change both wrote and retired these, so they must not read as if they held.
    pub added_and_retired: Vec<&'a View>,
    pub changed: Vec<&'a Changed>,
    pub retired: Vec<&'a Retired>,
}

impl BesidePlan<'_> {
    pub fn of(review: &Review) -> BesidePlan<'_> {
        let mut added = Vec::from_iter(&review.added);
        added.retain(|view| !view.kind.is_plan());
        // One handoff follows another as a matter of course.
        let (added, added_and_retired) = added
            .into_iter()
            .partition(|view| view.status.in_force() || view.kind == Kind::Handoff);
        let mut changed = Vec::from_iter(&review.changed);
        changed.retain(|changed| !changed.entry.kind.is_plan() || changed.is_reworded);
        let mut retired = Vec::from_iter(&review.retired);
        retired.retain(|retired| !retired.entry.kind.is_plan() || retired.diff.is_some());
        BesidePlan {
            added,
            added_and_retired,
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
        let is_doubted = |stale: &&WithChanges| {
            let mut doubted = review.doubted.iter();
            doubted.any(|it| it.entry.path == stale.entry.path)
        };
        let only_stale = review.made_stale.iter().filter(|it| !is_doubted(it));
        let all = review.doubted.iter().chain(only_stale).map(|it| Affected {
            view: &it.entry,
            changes: &it.changes,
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
        code_changes(page, self.view, self.changes);
    }
}

impl Page {
    /// For a hook: the first few, each in a line or two.
    pub fn newly_doubted(&mut self, doubted: &[NewlyDoubted], most: usize) -> &mut Page {
        for each in doubted.iter().take(most) {
            let (entry, judgement) = (&each.stored.entry, &each.judgement);
            self.text(format!("  {} {}", entry.id, clip(&entry.title, 60)));
            let remark = if each.was_stale { WAS_STALE } else { "" };
            match (judgement.likely(), &each.verdict) {
                (Some(evidence), _) => self
                    .end()
                    .indented(&format!("Likely wrong now. {evidence}")),
                (None, Some(verdict)) => self.line(format!(" ({verdict}{remark})")),
                (None, None) => self
                    .end()
                    .indented(judgement.evidence.as_deref().unwrap_or_default()),
            };
        }
        if let more @ 1.. = doubted.len().saturating_sub(most) {
            self.line(format!("  and {more} more"));
        }
        self
    }
}

fn code_changes(page: &mut Page, view: &View, changes: &[CodeChange]) {
    for change in changes {
        let (verdict, remark) = (&change.verdict, remark_on(view, change));
        if verdict.state.is_stale() && !view.is_stale_but_sound() {
            page.put(WARNING, format!("    ! {verdict}{remark}")).end();
        } else if verdict.state.is_stale() {
            page.line(format!("    {verdict}{remark}"));
        } else {
            page.line(format!(
                "    {}{remark}",
                what_changed(change, str::to_owned)
            ));
        }
        page.patch(change.diff.as_deref().unwrap_or_default());
    }
}

/// For code whose anchor is not stale, and so has no verdict to tell of it.
pub(super) fn what_changed(change: &CodeChange, code: impl Fn(&str) -> String) -> String {
    let verdict = &change.verdict;
    format!(
        "{} changed",
        code(verdict.now.as_deref().unwrap_or(&verdict.at))
    )
}

/// What follows the words about a change.
pub(super) fn remark_on(view: &View, change: &CodeChange) -> &'static str {
    if change.was_stale {
        WAS_STALE
    } else if change.verdict.state.is_stale() && view.is_stale_but_sound() {
        NO_DOUBT
    } else {
        ""
    }
}

/// `quote` gets what people wrote.
pub(super) fn who_confirmed(confirmation: &ConfirmationView, quote: fn(&str) -> String) -> String {
    let (by, day) = (quote(&confirmation.by), confirmation.day());
    match &confirmation.why {
        Some(why) => format!("Confirmed by {by} on {day}: {}", quote(why)),
        None => format!("Confirmed by {by} on {day}, with no reason given."),
    }
}

/// How the evidence that a confirmation set aside is introduced.
pub(super) fn without_confirmation(overruled: &Overruled) -> &'static str {
    match overruled.doubt {
        Doubt::Likely => "Without this confirmation, it would be likely wrong.",
        Doubt::Possible => "Without this confirmation, it would be in doubt.",
    }
}

fn confirmed(page: &mut Page, confirmed: &Confirmed) {
    let WithChanges { entry, changes } = &confirmed.entry;
    page.entry(entry).body(entry);
    for confirmation in &confirmed.confirmations {
        page.indented(&who_confirmed(confirmation, str::to_owned));
    }
    if let Some(overruled) = &confirmed.overruled {
        let opening = without_confirmation(overruled);
        page.put(WARNING, format!("    ! {opening} {}", overruled.evidence))
            .end();
    }
    code_changes(page, entry, changes);
}

/// A handoff's text is put in the order in which a reviewer needs it. One that a later handoff
/// follows no longer says what is open.
fn text_for_reviewer(page: &mut Page, view: &View) {
    if view.kind != Kind::Handoff {
        page.body(view);
    } else if view.status.in_force() {
        let parts = Body::new(&view.shown_body()).for_reviewer();
        page.indented(markdown::trim_blank_lines(&(parts.lead + &parts.rest)));
    }
}

impl Report for Review {
    fn render(&self, page: &mut Page) {
        let (base, head) = (&self.names.base, &self.names.head);
        page.line(format!("Review of {head} against {base}"));
        // It comes first, so that nobody blames the base for what follows.
        if self.names.may_mean_base {
            let other_way = Command::memory("review").value(format!("...{base}"));
            page.line(format!("To review {base} itself: {other_way}"));
        }
        let opening = page.styled().len();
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
            page.what_to_do();
        }
        page.references_to_mend(&self.references);
        for each in section(page, CONFIRMED, &self.confirmed) {
            confirmed(page, each);
        }
        for excused in section(page, EXCUSED, &self.excused_rules) {
            page.broken_rule(excused);
        }
        let entries = BesidePlan::of(self);
        for view in section(page, "Added", &entries.added) {
            text_for_reviewer(page.entry(view), view);
            page.warnings(view);
        }
        for view in section(page, ADDED_AND_RETIRED, &entries.added_and_retired) {
            page.entry(view).body(view);
        }
        for changed in section(page, "Changed", &entries.changed) {
            page.entry(&changed.entry);
            match changed.entry.kind {
                Kind::Handoff => text_for_reviewer(page, &changed.entry),
                _ => word_diff(page, &changed.diff),
            }
        }
        for retired in section(page, "Retired", &entries.retired) {
            let why = why_retired(retired, str::to_owned, str::to_owned);
            page.entry(&retired.entry)
                .indented(&why)
                .body(&retired.entry);
            word_diff(page, retired.diff.as_deref().unwrap_or_default());
            code_changes(page, &retired.entry, &retired.changes);
        }
        if !self.plan.is_empty() {
            page.heading("Plan").checklist(&self.plan);
        }
        for WithChanges { entry, changes } in section(page, "Deleted", &self.deleted) {
            page.entry(entry);
            if !changes.is_empty() {
                code_changes(page.body(entry), entry, changes);
            }
        }
        for applying in section(
            page,
            "Entries that apply to the changed files",
            &self.applies,
        ) {
            page.entry(&applying.entry).warnings(&applying.entry);
            code_changes(page, &applying.entry, &applying.changes);
        }
        if let Some(more) = more_documents(self) {
            page.line(more);
        }
        let judged = self.doubted.iter().chain(&self.applies);
        page.unchecked(judged.map(|each| &each.entry));
        if page.styled().len() == opening {
            page.note(
                "These commits change no entry, and no entry applies to the files that \
                they change.",
            );
        }
    }
}

pub(super) fn more_documents(review: &Review) -> Option<String> {
    let more = Some(review.more_documents).filter(|&more| more > 0)?;
    Some(format!(
        "and {more} more in documents, which `git memory why FILE` lists"
    ))
}

/// Writes the heading if there are items to go under it, and hands them back.
fn section<'a, T>(page: &mut Page, heading: &str, items: &'a [T]) -> &'a [T] {
    if !items.is_empty() {
        page.heading(heading);
    }
    items
}

/// `quote` gets what people wrote, and `code` the ids.
pub(super) fn why_retired(
    retired: &Retired,
    quote: fn(&str) -> String,
    code: fn(&str) -> String,
) -> String {
    let mut sentences = Vec::new();
    for successor in &retired.successors {
        let (title, id) = (quote(&successor.title), code(&successor.id));
        sentences.push(format!("Superseded by “{title}” ({id})."));
    }
    sentences.extend(retired.reason.as_deref().map(quote));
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
