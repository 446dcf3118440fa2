//! A question as it was typed. It is never syntax, apart from balanced "quoted phrases".

use super::terms::{self, Form};
use super::words::{self, Frame};
use crate::model::Kind;

/// More distinct words than this add cost and no aim.
const MAX_TERMS: usize = 64;
/// What follows in a pasted text is not read.
const MAX_WORDS: usize = 512;
/// With at most this many terms outside its quotes, a question is mainly about its phrases.
const MAX_TERMS_BESIDE_PHRASES: usize = 2;
/// The most that an everyday word tells.
const EVERYDAY: f64 = 0.5;
const QUOTES: [char; 3] = ['"', '“', '”'];

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// What it is about. The words of its frame are not among them.
    pub terms: Vec<Term>,
    /// Runs of terms that were quoted.
    pub phrases: Vec<String>,
    /// A result must hold them. In a longer sentence they only lift the results that do.
    pub needs_phrases: bool,
    /// The text from the end of its opening frame, for the model. It is empty if all is frame.
    pub subject: String,
    /// The type of entry that its frame asks for, as "what did we decide" does.
    pub wanted: Option<Kind>,
    /// It is a few words to look for, and no sentence.
    pub is_keywords: bool,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub stem: String,
    /// As it was typed, for explanations.
    pub word: String,
    pub form: Form,
    /// Runs of terms that a text may have in its place, such as its short form.
    pub spellings: Vec<Vec<String>>,
    /// How much it says in any text about software, from nearly 0 to 1.
    pub telling: f64,
    /// It says little without the others. It is an everyday verb, as in "how do we store images?",
    /// or a small number, of which titles, lists and versions are full.
    pub is_minor: bool,
}

/// A word as it was typed. An identifier is one word with several terms.
struct Word {
    offset: usize,
    lower_case: String,
    terms: Vec<(String, Form)>,
    is_quoted: bool,
}

impl Query {
    pub fn parse(text: &str) -> Query {
        // Every second piece stands between two quotation marks.
        let pieces: Vec<&str> = text.split(QUOTES).collect();
        let unquoted: Vec<&str> = pieces.iter().copied().step_by(2).collect();
        let beside_phrases = terms::indexed(&unquoted.join(" ")).line;

        let words = words_of(text);
        let unquoted_words = Vec::from_iter(words.iter().map(Word::unless_quoted));
        let frame = Frame::of(&unquoted_words);
        let terms = distinct_terms(&words, &frame);
        let subject = match frame.subject_start(&unquoted_words) {
            Some(position) => &text[words[position].offset..],
            None if terms.is_empty() && !words.is_empty() => "",
            None => text,
        };
        if subject.is_empty() && !words.is_empty() && frame.wanted.is_none() {
            return Query::word_for_word(text, &words);
        }
        let has_only_content = |word: &Word| !terms::is_stop_word(&word.lower_case);
        Query {
            terms,
            phrases: phrases(&pieces),
            needs_phrases: beside_phrases.split_whitespace().count() <= MAX_TERMS_BESIDE_PHRASES,
            subject: subject.trim().to_owned(),
            wanted: frame.wanted,
            is_keywords: words.iter().all(has_only_content),
        }
    }

    /// A question that is all frame may still be a title, as "How we work" is.
    fn word_for_word(text: &str, words: &[Word]) -> Query {
        let all_terms = words.iter().flat_map(|word| &word.terms).take(MAX_TERMS);
        Query {
            terms: all_terms
                .map(|(stem, form)| Term::bare(stem, *form))
                .collect(),
            phrases: phrases(&["", text, ""]),
            needs_phrases: true,
            ..Query::default()
        }
    }
}

impl Word {
    /// Whoever quotes a word means it, so it is never part of a frame.
    fn unless_quoted(&self) -> &str {
        if self.is_quoted { "" } else { &self.lower_case }
    }
}

fn words_of(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    terms::each(text, |stem, form, offset| {
        let last = words.last().map(|word| (word.offset, word.is_quoted));
        let (last_offset, was_quoted) = last.unwrap_or((0, false));
        if form == Form::Character || words.len() > MAX_WORDS {
            return;
        }
        if last.is_none() || offset != last_offset {
            let between = text.get(last_offset..offset).unwrap_or("");
            let marks = between.matches(|c| QUOTES.contains(&c) || c == '`').count();
            let rest = text.get(offset..).unwrap_or("");
            let typed = rest
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next();
            let typed = typed.filter(|_| stem.is_ascii()).unwrap_or(stem);
            words.push(Word {
                // Folding can move the offsets inside a run of CJK text.
                offset: text.floor_char_boundary(offset),
                lower_case: typed.to_lowercase(),
                terms: Vec::new(),
                is_quoted: was_quoted ^ (marks % 2 == 1),
            });
        }
        if let Some(word) = words.last_mut().filter(|word| word.terms.len() < MAX_TERMS) {
            word.terms.push((stem.to_owned(), form));
        }
    });
    words
}

/// Stop words count only in a question that has no others, and no frame.
fn distinct_terms(words: &[Word], frame: &Frame) -> Vec<Term> {
    let mut all_terms = words.iter().flat_map(|word| &word.terms);
    let keeps_stop_words =
        !frame.holds.contains(&true) && all_terms.all(|(_, form)| *form == Form::Stop);
    let mut unframed = Vec::new();
    for (word, &is_frame) in words.iter().zip(&frame.holds) {
        unframed.push(if is_frame { "" } else { &word.lower_case });
    }

    let mut found: Vec<Term> = Vec::new();
    for (position, word) in words.iter().enumerate() {
        for (stem, form) in &word.terms {
            let is_repeat = found.iter().any(|it| it.stem == *stem && it.form == *form);
            let is_idle = frame.holds[position] || *form == Form::Stop && !keeps_stop_words;
            if is_repeat || is_idle || found.len() == MAX_TERMS {
                continue;
            }
            let mut term = if word.terms.len() == 1 {
                Term::of_word(stem, *form, &unframed, position)
            } else {
                Term::bare(stem, *form)
            };
            let is_verb = frame.verbs.contains(&position) && term.telling <= EVERYDAY;
            term.is_minor = is_verb || stem.len() <= 2 && stem.parse::<u8>().is_ok();
            found.push(term);
        }
    }
    // In "how do we deploy?" the verb is all there is.
    if let [only] = &mut found[..] {
        only.is_minor = false;
    }
    found
}

impl Term {
    /// A part of an identifier has only its stem to show.
    fn bare(stem: &str, form: Form) -> Term {
        Term {
            stem: stem.to_owned(),
            word: stem.to_owned(),
            form,
            spellings: Vec::new(),
            telling: words::telling(stem),
            is_minor: false,
        }
    }

    fn of_word(stem: &str, form: Form, question: &[&str], position: usize) -> Term {
        let mut term = Term::bare(stem, form);
        // What was typed lacks the signs of `c++`.
        if stem.chars().all(char::is_alphanumeric) {
            term.word = question[position].to_owned();
            term.spellings = words::other_spellings(question, position);
        }
        if let Some(long) = words::long_form(&term.word) {
            term.telling = words::telling(&terms::sequence(long).concat());
        }
        term
    }
}

fn phrases(pieces: &[&str]) -> Vec<String> {
    let mut phrases = Vec::new();
    let is_balanced = pieces.len() % 2 == 1;
    if !is_balanced {
        return phrases;
    }
    for quoted in pieces.iter().skip(1).step_by(2) {
        let mut sequence = terms::sequence(quoted);
        sequence.truncate(MAX_TERMS);
        if !sequence.is_empty() {
            phrases.push(sequence.join(" "));
        }
        if phrases.len() == MAX_TERMS {
            break;
        }
    }
    phrases
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let terms = Query::parse(text).terms;
        terms.into_iter().map(|term| term.word).collect()
    }

    #[test]
    fn stop_words_and_repeats_go_unless_nothing_else_is_asked() {
        assert_eq!(words("Why are Retries retried?"), ["retries"]);
        assert_eq!(words("to be or not to be"), ["to", "be", "or", "not"]);
    }

    #[test]
    fn a_frame_is_left_out_unless_it_is_quoted() {
        assert_eq!(words("How do we handle refunds?"), ["refunds"]);
        assert!(words("What did we decide about it?").is_empty());
        assert_eq!(Query::parse("how we work").phrases, ["how we work"]);
        assert_eq!(words("do we `use` it"), ["use"]);
        assert_eq!(words("\"we decided\" refunds"), ["decided", "refunds"]);
    }

    #[test]
    fn the_model_gets_the_text_after_an_opening_frame() {
        let subject = |text| Query::parse(text).subject;
        assert_eq!(subject("I'm going to add a CSV export"), "CSV export");
        assert_eq!(subject("Why is it slow?"), "Why is it slow?");
        assert_eq!(subject("How do we handle it?"), "");
    }

    #[test]
    fn an_identifier_is_asked_for_by_its_parts_and_whole() {
        assert_eq!(words("maxCount"), ["max", "count", "maxcount"]);
    }

    #[test]
    fn only_balanced_quotes_make_phrases() {
        assert_eq!(Query::parse("“the locks” and \"\"").phrases, ["the lock"]);
        assert!(Query::parse("a 5\" disk \"drive\"").phrases.is_empty());
    }

    #[test]
    fn a_phrase_is_required_only_in_a_short_question() {
        assert!(Query::parse("ledger \"row lock\" timeout").needs_phrases);
        assert!(!Query::parse("why does the \"row lock\" time out").needs_phrases);
    }

    #[test]
    fn a_huge_question_is_cut_short() {
        let text: String = (0..1000).map(|n| format!("\"w{n}\" ")).collect();
        let query = Query::parse(&text);
        assert_eq!([query.terms.len(), query.phrases.len()], [MAX_TERMS; 2]);
    }
}
