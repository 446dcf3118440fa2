//! A question as it was typed. It is never syntax, apart from balanced "quoted phrases".

use super::terms::{self, Form};

/// More distinct words than this add cost and no aim.
const MAX_TERMS: usize = 64;
/// With at most this many terms outside its quotes, a question is mainly about its phrases.
const MAX_TERMS_BESIDE_PHRASES: usize = 2;
const QUOTES: [char; 3] = ['"', '“', '”'];

#[derive(Clone, Debug, Default)]
pub struct Query {
    pub terms: Vec<Term>,
    /// Runs of terms that were quoted.
    pub phrases: Vec<String>,
    /// A result must hold them. In a longer sentence they only lift the results that do.
    pub needs_phrases: bool,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub stem: String,
    /// As it was typed, for explanations.
    pub word: String,
    pub form: Form,
}

impl Query {
    pub fn parse(text: &str) -> Query {
        // Every second piece stands between two quotation marks.
        let pieces: Vec<&str> = text.split(QUOTES).collect();
        let unquoted: Vec<&str> = pieces.iter().copied().step_by(2).collect();
        let beside_phrases = terms::indexed(&unquoted.join(" ")).line;
        Query {
            terms: distinct_terms(text),
            phrases: phrases(&pieces),
            needs_phrases: beside_phrases.split_whitespace().count() <= MAX_TERMS_BESIDE_PHRASES,
        }
    }
}

/// Stop words count only in a question that has no others.
fn distinct_terms(text: &str) -> Vec<Term> {
    let mut found: Vec<Term> = Vec::new();
    terms::each(text, |stem, form, offset| {
        // There is room for the stop words, which go later.
        if found.len() >= MAX_TERMS * 2 || form == Form::Character {
            return;
        }
        if !found
            .iter()
            .any(|known| known.stem == stem && known.form == form)
        {
            found.push(Term {
                stem: stem.to_owned(),
                word: as_typed(text.get(offset..).unwrap_or(""), stem, form).to_lowercase(),
                form,
            });
        }
    });
    if found.iter().any(|term| term.form != Form::Stop) {
        found.retain(|term| term.form != Form::Stop);
    }
    found.truncate(MAX_TERMS);
    found
}

/// The plain word with which `text` begins. A part of an identifier has only its stem to show.
fn as_typed<'a>(text: &'a str, stem: &'a str, form: Form) -> &'a str {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    let word = &text[..end.unwrap_or(text.len())];
    if form == Form::Word && stem.is_ascii() && terms::is_plain_word(word) {
        word
    } else {
        stem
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
