//! Turns text into search terms. No stock tokenizer splits identifiers or Chinese, so we do.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer words are hashes or encoded data, which their beginning identifies well enough.
pub const MAX_TERM_BYTES: usize = 48;
const MAX_REMEMBERED_STEMS: usize = 100_000;

/// English words that say nothing about a subject, in order.
const STOP_WORDS: &str = "\
    a about above after again against all also am an and any are aren as at be because been \
    before being below between both but by can cannot could couldn d did didn do does doesn doing \
    don down during each few for from further had hadn has hasn have haven having he her here \
    hers herself him himself his how i if in into is isn it its itself just ll m me might more \
    most must my myself no nor not now of off on once only or other our ours ourselves out over \
    own re s same shall she should shouldn so some such t than that the their theirs them \
    themselves then there these they this those through to too under until up us ve very was wasn \
    we were weren what when where which while who whom whose why will with won would wouldn you \
    your yours yourself yourselves";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A word, a part of an identifier, or two neighbouring CJK characters.
    Word,
    /// One of the `STOP_WORDS`.
    Stop,
    /// An identifier's parts joined, so that `retry_count` and `retryCount` meet.
    Whole,
    /// One CJK character out of a longer run.
    Character,
}

impl Form {
    /// Whether such terms follow the text's order. The others say the same text again.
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

/// A text as the index takes it.
#[derive(Default)]
pub struct Indexed {
    /// Each term and a space. Those out of sequence come last, so as not to break up phrases.
    pub line: String,
    /// How many of the terms carry meaning.
    pub length: usize,
}

pub fn indexed(text: &str) -> Indexed {
    let mut indexed = Indexed::default();
    let mut out_of_sequence = String::new();
    each(text, |term, form, _| {
        if form.is_in_sequence() {
            indexed.line.extend([term, " "]);
        } else {
            out_of_sequence.extend([term, " "]);
        }
        if form == Form::Word {
            indexed.length += 1;
        }
    });
    indexed.line += &out_of_sequence;
    indexed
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

/// Whether it has only small ASCII letters after its first, and so is no identifier with parts.
fn is_plain_word(word: &str) -> bool {
    word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

/// The scripts whose words cannot be told apart by spaces.
fn is_cjk(c: char) -> bool {
    matches!(
        c,
        '\u{e01}'..='\u{e4e}' // Thai
        | '\u{1100}'..='\u{11ff}' | '\u{ac00}'..='\u{d7af}' // Hangul
        | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}' // Kana
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3134f}' // Han
    )
}

/// Any two neighbouring characters may be a word, so each pair is a term. Single characters are
/// indexed too, for a question that is only one.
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
        if c.is_ascii() {
            c.is_ascii_alphanumeric() || c == '_'
        } else {
            !is_cjk(c) && (c.is_alphanumeric() || is_combining_mark(c))
        }
    };
    let length = text.find(|c| !continues(c)).unwrap_or(text.len());
    if length == 1 && text.starts_with(char::is_alphabetic) {
        for signs in ["++", "#"] {
            if text[length..].starts_with(signs) {
                return length + signs.len();
            }
        }
    }
    length
}

fn word(word: &str, found: &mut impl FnMut(&str, Form)) {
    let parts = if is_plain_word(word) {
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
            if at > 0
                && c.is_uppercase()
                && (previous.is_lowercase() || has_two_small_letters(&piece[at + c.len_utf8()..]))
            {
                parts.push(&piece[start..at]);
                start = at;
            }
            previous = c;
        }
        parts.push(&piece[start..]);
    }
    parts
}

/// Whether it begins with two. One alone is the plural of an abbreviation.
fn has_two_small_letters(text: &str) -> bool {
    text.chars().take(2).filter(|c| c.is_lowercase()).count() == 2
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

pub fn is_stop_word(word: &str) -> bool {
    static SORTED: LazyLock<Vec<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SORTED.binary_search(&word).is_ok()
}

/// In lower case, without accents, and with wide and joined letters spelled out.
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
            indexed("HTTPServer retries").line,
            "http server retri httpserver "
        );
        assert_eq!(indexed("retry_count").line, indexed("retryCount").line);
        assert_eq!(indexed("URLs in C++, C#").line, "url in c++ c# ");
    }

    #[test]
    fn accents_case_and_width_fold() {
        assert_eq!(
            indexed("CAFÉ Straße ｄｂ").line,
            indexed("cafe\u{301} strasse db").line
        );
    }

    #[test]
    fn cjk_is_found_inside_a_sentence() {
        assert_eq!(indexed("用数据库v2").line, "用数 数据 据库 v2 用 数 据 库 ");
    }

    #[test]
    fn stop_words_keep_their_place_in_a_phrase_but_add_no_length() {
        assert_eq!(sequence("the retryCount"), ["the", "retri", "count"]);
        assert_eq!(indexed("the retryCount").length, 2);
    }

    #[test]
    fn each_term_is_placed_at_the_word_that_it_comes_from() {
        let mut offsets = Vec::new();
        each("é, max_count", |_, _, offset| offsets.push(offset));
        assert_eq!(offsets, [0, 4, 4, 4]);
    }

    #[test]
    fn a_very_long_word_is_known_by_its_beginning() {
        let start = "ж".repeat(MAX_TERM_BYTES);
        assert_eq!(
            sequence(&format!("x{start}а")),
            sequence(&format!("x{start}б"))
        );
    }

    #[test]
    fn stop_words_are_in_order() {
        assert!(STOP_WORDS.split(' ').is_sorted());
    }
}
