//! Differences between two texts, for people to read. None shows a credential.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use similar::udiff::UnifiedHunkHeader;
use similar::{ChangeTag, DiffOp, DiffableStr, group_diff_ops};

use crate::base::align;
use crate::base::text::count;
use crate::model::encoding::unix_lines;
use crate::model::secret;

/// Past this a diff gets coarser, which keeps huge unlike texts from stalling a command.
const PATIENCE: Duration = Duration::from_secs(1);
const CONTEXT_LINES: usize = 3;
const SHORT_LINES: usize = 16;

fn steps(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    align::by_fewest_changes(old, new, Instant::now() + PATIENCE)
}

/// Lines are compared as they are and shown without credentials, so one whose credential changed is
/// still listed.
pub fn unified(old: &str, new: &str) -> String {
    let (old, new) = (unix_lines(old), unix_lines(new));
    let (shown_old, shown_new) = (secret::redact(&old), secret::redact(&new));
    let (shown_old, shown_new) = (lines_of(&shown_old), lines_of(&shown_new));
    let (old, new) = (lines_of(&old), lines_of(&new));
    let mut patch = String::new();
    for hunk in group_diff_ops(steps(&old, &new), CONTEXT_LINES) {
        patch += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            let line = match (change.old_index(), change.new_index()) {
                (_, Some(index)) => shown_new.get(index),
                (index, None) => index.and_then(|index| shown_old.get(index)),
            };
            let line = line.map_or("", |line| line.trim_end_matches('\n'));
            patch += &format!("{}{line}\n", change.tag());
        }
    }
    patch
}

/// The changes of a unified diff that `bearing` rates highest, in their order and each with a line
/// of context, up to about a screen. A last line counts the rest.
pub fn shortened(patch: &str, bearing: impl Fn(&str) -> usize) -> String {
    let lines = Vec::from_iter(patch.lines());
    let is_change = |line: &&str| line.starts_with(['+', '-']);
    let mut runs = Vec::new();
    let mut start = 0;
    for run in lines.chunk_by(|a, b| is_change(a) == is_change(b)) {
        if run.first().is_some_and(is_change) {
            runs.push((bearing(&run.join("\n")), start..start + run.len()));
        }
        start += run.len();
    }
    runs.sort_by_key(|(rating, _)| Reverse(*rating));
    let mut shown = BTreeSet::new();
    for (_, run) in runs {
        let around = run.start.saturating_sub(1)..lines.len().min(run.end + 1);
        if shown.is_empty() || shown.len() + around.len() <= SHORT_LINES {
            shown.extend(around.take(SHORT_LINES));
        }
    }
    shown.retain(|&at| !lines[at].starts_with('@'));
    let mut text = String::new();
    for &at in &shown {
        if !text.is_empty() && !shown.contains(&(at - 1)) {
            text += "@@\n";
        }
        text += &format!("{}\n", lines[at]);
    }
    let hidden = (0..lines.len()).filter(|at| is_change(&lines[*at]) && !shown.contains(at));
    if let hidden @ 1.. = hidden.count() {
        text += &format!("@@ and {}\n", count(hidden, "more changed line"));
    }
    text
}

fn lines_of(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// The changed lines in the notation of `git diff --word-diff`: `[-old-]{+new+}`.
pub fn words(old: &str, new: &str) -> String {
    let old = secret::redact(&unix_lines(old));
    let new = secret::redact(&unix_lines(new));
    let old: Vec<&str> = old.lines().collect();
    let new: Vec<&str> = new.lines().collect();
    let mut changed = Vec::new();
    for group in group_diff_ops(steps(&old, &new), 0) {
        if let (Some(first), Some(last)) = (group.first(), group.last()) {
            let old = old[first.old_range().start..last.old_range().end].join("\n");
            let new = new[first.new_range().start..last.new_range().end].join("\n");
            changed.push(with_changes_marked(&old, &new));
        }
    }
    changed.retain(|text| !text.trim().is_empty());
    changed.join("\n")
}

/// Changed words that follow each other, and are marked as one.
#[derive(Default)]
struct Run {
    removed: String,
    added: String,
}

fn with_changes_marked(old: &str, new: &str) -> String {
    let (old, new) = (old.tokenize_words(), new.tokenize_words());
    let steps = steps(&old, &new);
    let changes = steps.iter().flat_map(|step| step.iter_changes(&old, &new));
    let mut changes = changes.peekable();
    let mut text = String::new();
    let mut run = Run::default();
    while let Some(change) = changes.next() {
        let goes_on = changes
            .peek()
            .is_some_and(|next| next.tag() != ChangeTag::Equal);
        let is_replacement = !run.removed.is_empty() && !run.added.is_empty();
        match change.tag() {
            ChangeTag::Delete => run.removed += change.value(),
            ChangeTag::Insert => run.added += change.value(),
            // A space between two changed words belongs to the change.
            ChangeTag::Equal if change.value() == " " && goes_on && is_replacement => {
                run.removed.push(' ');
                run.added.push(' ');
            }
            ChangeTag::Equal => {
                text += &std::mem::take(&mut run).marked();
                text += change.value();
            }
        }
    }
    text + &run.marked()
}

impl Run {
    fn marked(&self) -> String {
        each_line_between("[-", &self.removed, "-]") + &each_line_between("{+", &self.added, "+}")
    }
}

fn each_line_between(open: &str, text: &str, close: &str) -> String {
    let mut lines = Vec::new();
    for line in text.split('\n') {
        if line.trim().is_empty() {
            lines.push(line.to_owned());
        } else {
            lines.push(format!("{open}{line}{close}"));
        }
    }
    lines.join("\n")
}

/// The files that the input of Codex's tool `apply_patch` writes.
pub fn files_in_codex_patch(patch: &str) -> impl Iterator<Item = &str> {
    const HEADERS: [&str; 3] = ["*** Update File: ", "*** Add File: ", "*** Move to: "];
    patch.lines().filter_map(|line| {
        let path = HEADERS.iter().find_map(|header| line.strip_prefix(header));
        path.map(str::trim)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_diff_keeps_the_change_that_bears_on_the_claim() {
        let patch = format!("@@\n a\n{} b\n c\n d\n-limit\n e\n f\n", "+x\n".repeat(20));
        assert_eq!(
            shortened(&patch, |run| run.matches("limit").count()),
            " d\n-limit\n e\n@@ and 20 more changed lines\n"
        );
    }

    #[test]
    fn only_changed_lines_are_shown_with_neighbouring_words_as_one_change() {
        let diff = words(
            "Same.\nUse row locks here.\n",
            "Same.\r\nUse table latches here.\r\n",
        );
        assert_eq!(diff, "Use [-row locks-]{+table latches+} here.");
    }

    #[test]
    fn a_patch_has_hunks_and_no_file_names() {
        assert_eq!(unified("a\nb\n", "a\nc\n"), "@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
    }
}
