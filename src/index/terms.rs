//! Turns text into search terms. No stock tokenizer splits identifiers or Chinese, so we do it ourselves.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer words are hashes or encoded data, which their beginning identifies well enough.
const MAX_TERM_BYTES: usize = 48;
const MAX_REMEMBERED_STEMS: usize = 100_000;

/// English words that say nothing about a subject, in order.
const STOP_WORDS: &str = "a about above after again against all also am an and any are aren as at be because been before \
    being below between both but by can cannot could couldn d did didn do does doesn doing don down during each few for \
    from further had hadn has hasn have haven having he her here hers herself him himself his how i if in into is isn it \
    its itself just ll m me might more most must my myself no nor not now of off on once only or other our ours \
    ourselves out over own re s same shall she should shouldn so some such t than that the their theirs them themselves \
    then there these they this those through to too under until up us ve very was wasn we were weren what when where \
    which while who whom whose why will with won would wouldn you your yours yourself yourselves";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A word, a part of an identifier, or two neighbouring CJK characters. These follow the text's order.
    Word,
    Stop,
    /// An identifier's parts joined, so that `retry_count` and `retryCount` meet.
    Whole,
    /// One CJK character out of a longer run.
    Character,
}

impl Form {
    pub fn is_in_sequence(self) -> bool {
        matches!(self, Form::Word | Form::Stop)
    }
}

/// Calls `found` with each term, its form, and the offset of the word that it comes from.
pub fn each(text: &str, mut found: impl FnMut(&str, Form, usize)) {
    let mut rest = text;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let run = &rest[start..];
        let offset = text.len() - run.len();
        let length = if run.starts_with(is_cjk) {
            let length = run
                .find(|c| !is_cjk(c) && !is_combining_mark(c))
                .unwrap_or(run.len());
            ideographs(&run[..length], offset, &mut found);
            length
        } else {
            let length = word_length(run);
            word(&run[..length], &mut |term, form| found(term, form, offset));
            length
        };
        rest = &run[length..];
    }
}

/// The terms as one line for the index, and how many of them carry meaning.
/// Those out of sequence come last, so that they do not break up phrases.
pub fn indexed(text: &str) -> (String, usize) {
    let mut sequence = String::new();
    let mut others = String::new();
    let mut length = 0;
    each(text, |term, form, _| {
        let line = if form.is_in_sequence() {
            &mut sequence
        } else {
            &mut others
        };
        line.push_str(term);
        line.push(' ');
        length += usize::from(form == Form::Word);
    });
    (sequence + &others, length)
}

/// The terms that follow the text's order, as a phrase is matched.
pub fn sequence(text: &str) -> Vec<String> {
    let mut sequence = Vec::new();
    each(text, |term, form, _| {
        if form.is_in_sequence() {
            sequence.push(term.to_owned());
        }
    });
    sequence
}

/// The distinct words that carry meaning.
pub fn vocabulary(text: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    each(text, |term, form, _| {
        if form == Form::Word && !words.contains(term) {
            words.insert(term.to_owned());
        }
    });
    words
}

fn is_cjk(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{e4e}' | '\u{1100}'..='\u{11ff}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}'
        | '\u{20000}'..='\u{3134f}')
}

fn ideographs(run: &str, offset: usize, found: &mut impl FnMut(&str, Form, usize)) {
    let run: String = run.nfkc().collect();
    let bounds: Vec<usize> = run
        .char_indices()
        .map(|(at, _)| at)
        .chain([run.len()])
        .collect();
    for pair in bounds.windows(3) {
        found(&run[pair[0]..pair[2]], Form::Word, offset + pair[0]);
    }
    let form = if bounds.len() == 2 {
        Form::Word
    } else {
        Form::Character
    };
    for one in bounds.windows(2) {
        found(&run[one[0]..one[1]], form, offset + one[0]);
    }
}

/// A word runs through underscores, and keeps the signs of `c++` and `c#`.
fn word_length(text: &str) -> usize {
    let continues = |c: char| {
        c.is_ascii_alphanumeric()
            || c == '_'
            || !c.is_ascii() && !is_cjk(c) && (c.is_alphanumeric() || is_combining_mark(c))
    };
    let length = text.find(|c| !continues(c)).unwrap_or(text.len());
    let signs = ["++", "#"]
        .into_iter()
        .find(|signs| length == 1 && text[1..].starts_with(signs));
    length
        + signs
            .filter(|_| text.starts_with(char::is_alphabetic))
            .map_or(0, str::len)
}

fn word(word: &str, found: &mut impl FnMut(&str, Form)) {
    let is_plain = word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    let parts = if is_plain {
        Vec::new()
    } else {
        identifier_parts(word)
    };
    if parts.len() < 2 {
        return stem(word.trim_end_matches('_'), found);
    }
    for part in &parts {
        stem(part, found);
    }
    stem(&parts.concat(), &mut |term, _| found(term, Form::Whole));
}

/// `HTTPServer_v2` is `HTTP`, `Server` and `v2`; `URLs` is one word.
fn identifier_parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let (mut start, mut previous) = (0, ' ');
        for (at, c) in piece.char_indices() {
            let lower_follows = || {
                piece[at..]
                    .chars()
                    .skip(1)
                    .take(2)
                    .filter(|c| c.is_lowercase())
                    .count()
                    == 2
            };
            if at > 0 && c.is_uppercase() && (previous.is_lowercase() || lower_follows()) {
                parts.push(&piece[start..at]);
                start = at;
            }
            previous = c;
        }
        parts.push(&piece[start..]);
    }
    parts
}

fn stem(word: &str, found: &mut impl FnMut(&str, Form)) {
    thread_local! {
        // Stemming is most of the cost of indexing, and texts repeat their words.
        static STEMS: RefCell<HashMap<String, (String, Form)>> = RefCell::default();
    }
    STEMS.with_borrow_mut(|stems| {
        if let Some((term, form)) = stems.get(word) {
            return found(term, *form);
        }
        let folded = fold(&word[..word.floor_char_boundary(MAX_TERM_BYTES)]);
        let form = if is_stop_word(&folded) {
            Form::Stop
        } else {
            Form::Word
        };
        let term = Stemmer::create(Algorithm::English)
            .stem(&folded)
            .into_owned();
        found(&term, form);
        if stems.len() < MAX_REMEMBERED_STEMS {
            stems.insert(word.to_owned(), (term, form));
        }
    });
}

fn is_stop_word(word: &str) -> bool {
    static SORTED: std::sync::LazyLock<Vec<&str>> =
        std::sync::LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SORTED.binary_search(&word).is_ok()
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}');
    let is_kept = |c: &char| !c.is_ascii() || c.is_ascii_alphanumeric();
    let folded: String = word
        .nfkd()
        .flat_map(char::to_lowercase)
        .filter(|c| !is_accent(c) && is_kept(c))
        .collect();
    folded
        .replace('ß', "ss")
        .replace('ø', "o")
        .replace('ł', "l")
        .replace('ς', "σ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_match_whole_and_by_parts() {
        assert_eq!(
            indexed("HTTPServer retries").0,
            "http server retri httpserver "
        );
        assert_eq!(indexed("retry_count").0, indexed("retryCount").0);
        assert_eq!(indexed("URLs in C++, C#").0, "url in c++ c# ");
    }

    #[test]
    fn accents_case_and_width_fold() {
        assert_eq!(
            indexed("CAFÉ Straße ｄｂ").0,
            indexed("cafe\u{301} strasse db").0
        );
    }

    #[test]
    fn cjk_is_found_inside_a_sentence() {
        assert_eq!(indexed("用数据库v2").0, "用数 数据 据库 v2 用 数 据 库 ");
    }

    #[test]
    fn stop_words_are_in_order() {
        assert!(STOP_WORDS.split(' ').is_sorted());
    }
}
