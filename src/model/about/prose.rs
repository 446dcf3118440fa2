//! Whether some words describe a project, and how many of them to keep.

use super::boilerplate::{has_variable, is_template_text};
use crate::model::markdown::sentences_of;

/// A first sentence that is shorter than this, in bytes, takes the second along.
const SHORT_SENTENCE: usize = 60;
/// How notices, directions and pointers begin, in lower case.
const OTHER_OPENINGS: &str = "announcement|attention|author|available in|caution|check out|\
    click|clone|copyright|created by|deprecated|disclaimer|docs|documentation|download the|\
    dual licensed|first|follow|for more|hinweis|if you|important|install the|install it|\
    install with|installation|join|last updated|latest|learn more|license|licensed|looking for|\
    made with|maintained by|maintainer|make sure|news|note|notice|npm|pip install|please|\
    read the|read this|released under|requires|run the|see|special thanks|sponsored|star|status|\
    table of contents|thank|thanks|tip|to build|to get started|to install|to run|try it|\
    version|visit|warning|we are hiring|we re|welcome|you can|you need|you will|注意";
/// What only a notice says, wherever it stands.
const NOTICES: [&str; 12] = [
    "⚠",
    "🚧",
    "all rights reserved",
    "has been archived",
    "has been deprecated",
    "has moved",
    "is deprecated",
    "is now available",
    "no longer maintained",
    "under active development",
    "under construction",
    "work in progress",
];

/// The letters and digits in lower case, by which spellings of a name are compared.
pub fn squashed(text: &str) -> String {
    let letters = text.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// The first sentence or two of a paragraph on one line, if they can be a description.
pub fn description(paragraph: &str) -> Option<String> {
    let sentences = sentences(paragraph);
    let first = *sentences.first()?;
    if !can_describe(first) {
        return None;
    }
    // What leads up to a list or an example stands alone only if it has said something by then.
    if let Some(lead) = first.strip_suffix([':', '：']) {
        return lead.contains(" is a").then(|| format!("{lead}…"));
    }
    Some(match sentences.get(1) {
        Some(second)
            if first.len() < SHORT_SENTENCE && can_describe(second) && !second.ends_with(':') =>
        {
            let space = if first.ends_with('。') { "" } else { " " };
            format!("{first}{space}{second}")
        }
        _ => first.to_owned(),
    })
}

/// Whether a paragraph opens with "NAME is a", perhaps with a remark in brackets after the name.
pub fn defines(paragraph: &str, names: &[&str]) -> bool {
    let verbs = [" is a ", " is an ", " is the ", " was a ", " was an "];
    let Some(end) = verbs.iter().filter_map(|verb| paragraph.find(verb)).min() else {
        return false;
    };
    let subject = squashed(paragraph[..end].split('(').next().unwrap_or_default());
    !subject.is_empty() && names.iter().any(|name| squashed(name) == subject)
}

fn sentences(paragraph: &str) -> Vec<&str> {
    let sentences = sentences_of(paragraph).into_iter();
    let parts = sentences.flat_map(|sentence| sentence.split_inclusive('。'));
    parts.map(str::trim).collect()
}

fn can_describe(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    let words: Vec<&str> = (lower.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty())
        .collect();
    let spaced = words.join(" ") + " ";
    let is_other_opening = |opening: &str| {
        let rest = spaced.strip_prefix(opening);
        rest.is_some_and(|rest| rest.starts_with(' ')) && !begins_a_noun_phrase(opening, &lower)
    };
    has_enough_words(sentence)
        && !OTHER_OPENINGS.split('|').any(is_other_opening)
        && !NOTICES.iter().any(|notice| lower.contains(notice))
        && !lower.starts_with("[!")
        && !sentence.contains(" | ")
        && !has_variable(sentence)
        && !is_template_text(sentence)
}

/// As in "Version control for data" and "Note-taking in the terminal", but not "Version 2 is out".
fn begins_a_noun_phrase(opening: &str, sentence: &str) -> bool {
    let nouns = ["documentation", "license", "news", "status", "version"];
    match sentence.strip_prefix(opening) {
        Some(rest) if rest.starts_with('-') => true,
        Some(rest) if nouns.contains(&opening) => {
            let next = rest.strip_prefix(' ').unwrap_or_default();
            next.starts_with(char::is_alphabetic)
                && !["is ", "can ", "at "]
                    .iter()
                    .any(|verb| next.starts_with(verb))
        }
        _ => false,
    }
}

/// Three words that are no address, or as much in a script that has no spaces.
fn has_enough_words(sentence: &str) -> bool {
    let is_word = |word: &&str| word.contains(char::is_alphabetic) && !word.contains("://");
    let words: Vec<&str> = sentence.split(' ').filter(is_word).collect();
    let is_unspaced = |c: &char| c.is_alphabetic() && *c >= '\u{e00}';
    let unspaced = words
        .iter()
        .flat_map(|word| word.chars())
        .filter(is_unspaced);
    words.len() >= 3 || unspaced.count() >= 6
}
