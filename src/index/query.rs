//! A question as it was typed. It is a sentence, never syntax, apart from balanced "quoted phrases".

use super::terms::{self, Form};

/// More distinct words than this add cost and no aim.
const MAX_TERMS: usize = 64;
const QUOTES: [char; 3] = ['"', '“', '”'];

#[derive(Clone, Debug, Default)]
pub struct Query {
    pub terms: Vec<Term>,
    /// Runs of terms that were quoted.
    pub phrases: Vec<String>,
    /// A result must hold them. In a longer sentence quotation marks are punctuation, and only lift those that do.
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
        let mut all: Vec<Term> = Vec::new();
        terms::each(text, |stem, form, offset| {
            let room = all.len() < MAX_TERMS * 2 && form != Form::Character;
            if room
                && !all
                    .iter()
                    .any(|known| known.stem == stem && known.form == form)
            {
                let rest = text.get(offset..).unwrap_or_default();
                let word = rest
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .next()
                    .unwrap_or_default();
                let word = if stem.is_ascii()
                    && form == Form::Word
                    && word.bytes().skip(1).all(|b| b.is_ascii_lowercase())
                {
                    word
                } else {
                    stem
                };
                all.push(Term {
                    stem: stem.to_owned(),
                    word: word.to_lowercase(),
                    form,
                });
            }
        });
        if all.iter().any(|term| term.form != Form::Stop) {
            all.retain(|term| term.form != Form::Stop);
        }
        all.truncate(MAX_TERMS);
        let unquoted: Vec<&str> = text.split(QUOTES).step_by(2).collect();
        Query {
            terms: all,
            phrases: phrases(text),
            needs_phrases: terms::indexed(&unquoted.join(" "))
                .0
                .split_whitespace()
                .count()
                <= 2,
        }
    }
}

fn phrases(text: &str) -> Vec<String> {
    let pieces: Vec<&str> = text.split(QUOTES).collect();
    let sequence = |phrase: &&str| {
        let mut sequence = terms::sequence(phrase);
        sequence.truncate(MAX_TERMS);
        sequence.join(" ")
    };
    let quoted = pieces
        .iter()
        .skip(1)
        .step_by(2)
        .filter(|_| pieces.len() % 2 == 1);
    quoted
        .map(sequence)
        .filter(|sequence| !sequence.is_empty())
        .take(MAX_TERMS)
        .collect()
}
