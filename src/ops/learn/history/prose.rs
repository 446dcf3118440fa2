//! The sentences that the author of a commit wrote, without templates, logs, code and trailers.

use crate::base::text::{Phrases, is_among, one_line};
use crate::model::markdown::{item_text, sentences_of, without_comments};

/// What follows in a longer message is a pasted log or a list of squashed commits.
const MAX_BYTES: usize = 8 << 10;
/// A longer list is a changelog, or the subjects of squashed commits.
const MOST_ITEMS: usize = 8;
/// A line that begins with one of these and a colon, a number or an address points elsewhere.
const POINTERS: &str = "\
    bug cc close closed closes fix fixed fixes issue link pr ref refs related resolves see url";
/// The parts of a template for pull requests that explain nothing.
const IDLE_HEADINGS: &[&str] = &[
    "change log",
    "changelog",
    "checklist",
    "how to test",
    "release note",
    "release notes",
    "screenshots",
    "test",
    "tested",
    "testing",
    "tests",
    "type of change",
    "validation",
    "verification",
];
const MOST_HEADING_WORDS: usize = 6;

/// Each paragraph or item of a list, as its sentences.
pub fn paragraphs(body: &str) -> Vec<Vec<String>> {
    let body = without_comments(&body[..body.floor_char_boundary(MAX_BYTES)]);
    let items = body.lines().filter(|line| item_text(line).is_some());
    let is_a_changelog = items.count() > MOST_ITEMS;

    let mut blocks = vec![String::new()];
    let (mut is_in_code, mut is_in_idle_part, mut is_in_item) = (false, false, false);
    for line in body.lines() {
        let text = line.trim();
        let is_a_fence = text.starts_with("```") || text.starts_with("~~~");
        is_in_code ^= is_a_fence;
        let heading = heading(text).filter(|_| !is_in_code);
        if let Some(heading) = heading {
            is_in_idle_part = Phrases::of(heading).has_any(IDLE_HEADINGS);
        }
        let item = item_text(text);
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        is_in_item = item.is_some() || is_in_item && !text.is_empty();
        let words = item.unwrap_or(text);
        let is_left_out = is_a_fence
            || is_in_code
            || is_in_idle_part
            || heading.is_some()
            || is_indented && !is_in_item
            || is_in_item && is_a_changelog
            || !is_prose(words);
        if is_left_out || item.is_some() {
            blocks.push(String::new());
        }
        if let Some(block) = blocks.last_mut().filter(|_| !is_left_out) {
            block.extend([words, " "]);
        }
    }
    let cut = |block: &String| {
        let block = one_line(block);
        let sentences = sentences_of(&block).into_iter();
        Vec::from_iter(
            sentences
                .filter(|it| !points_elsewhere(it))
                .map(str::to_owned),
        )
    };
    blocks.iter().map(cut).filter(|it| !it.is_empty()).collect()
}

/// Such as "## Motivation", "**Why**" and "Test Plan:".
fn heading(line: &str) -> Option<&str> {
    let marked = line
        .strip_prefix('#')
        .filter(|rest| rest.starts_with(['#', ' ']))
        .or_else(|| line.strip_prefix("**")?.strip_suffix("**"));
    let is_a_label =
        |label: &&str| label.starts_with(char::is_uppercase) && label.split(' ').count() <= 2;
    let labelled = || line.strip_suffix(':').filter(is_a_label);
    marked
        .or_else(labelled)
        .filter(|it| line.starts_with('#') || it.split_whitespace().count() <= MOST_HEADING_WORDS)
}

fn is_prose(line: &str) -> bool {
    let is_markup = ["[ ]", "[x]", "[X]", ">", "|", "$ ", "<", "![", "🤖"]
        .iter()
        .any(|sign| line.starts_with(sign));
    let is_a_trailer = line.split_once(": ").is_some_and(|(key, _)| {
        let is_hyphenated = key.contains('-') && key.starts_with(char::is_uppercase);
        let is_a_footnote = key.starts_with('[') && key.ends_with(']');
        !key.contains(' ') && (is_hyphenated || is_a_footnote) || key.ends_with(" by")
    });
    line.contains(char::is_alphanumeric) && !is_markup && !is_a_trailer && !points_elsewhere(line)
}

/// Such as "Fixes #12" and "See https://…".
fn points_elsewhere(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let first = words.next().unwrap_or_default().to_lowercase();
    let is_a_reference = |word: &str| word.contains('#') || word.contains("://");
    let is_a_pointer = is_among(first.trim_end_matches(':'), POINTERS) || first == "follow-up";
    let rest = Vec::from_iter(words);
    let own_words = rest.iter().filter(|word| !is_a_reference(word)).count();
    is_a_pointer && own_words <= 3 && (own_words < rest.len() || first.ends_with([':', 'p']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_authors_sentences_are_left() {
        let body = "<!-- Say why. -->\n## Motivation\n\nLocks are\nslow. Fixes #3.\n\n    let x = 1;\n\n\
            ```\n# log\n```\n- One reason,\n    wrapped\n- [x] I ran the tests\n\nWe queue.\nCloses #4\n\
            Reviewed-on: https://example.com/1\n\n## Test plan\n\nRan it.";
        let expected = [["Locks are slow."], ["One reason, wrapped"], ["We queue."]];
        assert_eq!(paragraphs(body), expected);
    }

    #[test]
    fn a_long_list_is_a_changelog() {
        let body = format!("Why.\n\n{}", "* Fix it because\n  of that\n".repeat(9));
        assert_eq!(paragraphs(&body), [["Why."]]);
    }
}
