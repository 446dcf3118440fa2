//! Differences between two texts, for people to read. None shows a credential.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::model::encoding::unix_lines;
use crate::model::secret;

/// Past this a diff gets coarser, which keeps huge unlike texts from stalling a command.
const PATIENCE: Duration = Duration::from_secs(1);

/// Lines are compared as they are and shown without credentials, so one whose credential changed is still listed.
pub fn unified(old: &str, new: &str) -> String {
    let (old, new) = (unix_lines(old), unix_lines(new));
    let (shown_old, shown_new) = (secret::redact(&old), secret::redact(&new));
    let (shown_old, shown_new) = (lines_of(&shown_old), lines_of(&shown_new));
    let (old, new) = (lines_of(&old), lines_of(&new));
    let diff = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_slices(&old, &new);
    let mut patch = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        patch += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            let line = match (change.old_index(), change.new_index()) {
                (_, Some(index)) => shown_new.get(index),
                (index, None) => index.and_then(|index| shown_old.get(index)),
            };
            patch += &format!(
                "{}{}\n",
                change.tag(),
                line.unwrap_or(&"").trim_end_matches('\n')
            );
        }
    }
    patch
}

fn lines_of(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// The changed lines in the notation of `git diff --word-diff`: `[-old-]{+new+}`.
pub fn words(old: &str, new: &str) -> String {
    let (old, new) = (
        secret::redact(&unix_lines(old)),
        secret::redact(&unix_lines(new)),
    );
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let lines = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_slices(&old, &new);
    let changed = lines.grouped_ops(0).into_iter().filter_map(|group| {
        let (first, last) = (group.first()?, group.last()?);
        let old = old[first.old_range().start..last.old_range().end].join("\n");
        Some(marked(
            &old,
            &new[first.new_range().start..last.new_range().end].join("\n"),
        ))
    });
    changed
        .filter(|text| !text.trim().is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

fn marked(old: &str, new: &str) -> String {
    let mut text = String::new();
    let mut removed = String::new();
    let mut added = String::new();
    let flush = |text: &mut String, removed: &mut String, added: &mut String| {
        for (run, open, close) in [(removed, "[-", "-]"), (added, "{+", "+}")] {
            let lines = run.split('\n').map(|line| {
                if line.trim().is_empty() {
                    line.to_owned()
                } else {
                    format!("{open}{line}{close}")
                }
            });
            *text += &lines.collect::<Vec<_>>().join("\n");
            run.clear();
        }
    };
    let diff = TextDiff::configure().timeout(PATIENCE).diff_words(old, new);
    let mut changes = diff.iter_all_changes().peekable();
    while let Some(change) = changes.next() {
        let goes_on = changes
            .peek()
            .is_some_and(|next| next.tag() != ChangeTag::Equal);
        match change.tag() {
            ChangeTag::Delete => removed += change.value(),
            ChangeTag::Insert => added += change.value(),
            // A space between two changed words belongs to the change.
            ChangeTag::Equal
                if change.value() == " " && goes_on && !removed.is_empty() && !added.is_empty() =>
            {
                removed.push(' ');
                added.push(' ');
            }
            ChangeTag::Equal => {
                flush(&mut text, &mut removed, &mut added);
                text += change.value();
            }
        }
    }
    flush(&mut text, &mut removed, &mut added);
    text
}
