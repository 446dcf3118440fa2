//! The clauses of a line, and the records that each may name.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::place::{is_among_records, number_in};
use super::vocabulary::{
    self, BEFORE_NAMES, CONNECTORS, HEDGES, Meaning, NEGATIONS, PARTLY, is_in, plain,
};

/// Stands for a mention, whose own words and signs say nothing about the record that has it.
const MARK: char = '\u{fffc}';

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mention {
    /// A link's destination or a file's name, as written.
    pub file: Option<String>,
    /// The 7 of "ADR-0007".
    pub number: Option<u32>,
}

impl Mention {
    /// A link to a product's site is not.
    pub fn is_like_a_record(&self) -> bool {
        match &self.file {
            Some(file) if file.contains("://") => is_among_records(file),
            _ => true,
        }
    }
}

pub struct Clause {
    /// With a mark in place of each mention.
    text: String,
    pub mentions: Vec<Mention>,
    /// It opens a remark in brackets.
    is_aside: bool,
}

/// What a clause says, and how surely.
#[derive(Clone, Copy)]
pub struct Statement {
    pub meaning: Meaning,
    /// The words are a status and no more, as "Rejected in May" is and "Rejected options" is not.
    pub stands_alone: bool,
}

/// The clauses of a line. What is struck out does not count.
pub fn clauses(line: &str) -> Vec<Clause> {
    let line: String = line.split("~~").step_by(2).collect();
    let (marked, mentions) = mark_mentions(&line.replace(MARK, " "));
    let mut mentions = mentions.into_iter();
    let mut marked = marked;
    for separator in ["->", "=>", " - ", ". ", ".*", " / "] {
        marked = marked.replace(separator, ";");
    }
    let separators = [
        ',', ';', '(', ')', '|', '→', '—', '–', '，', '、', '；', '（', '）', '。',
    ];
    let openers = [""].into_iter().chain(marked.matches(separators));
    marked
        .split(separators)
        .zip(openers)
        .filter(|(part, _)| part.contains(|c: char| c.is_alphabetic() || c == MARK))
        .map(|(part, opener)| Clause {
            is_aside: matches!(opener, "(" | "（"),
            text: part.to_owned(),
            mentions: mentions.by_ref().take(part.matches(MARK).count()).collect(),
        })
        .collect()
}

impl Clause {
    pub fn statement(&self) -> Option<Statement> {
        let words = plain(&self.text);
        let words = without_lead_in(&words);
        if let Some((first, rest)) = words.split_once(' ')
            && is_in(NEGATIONS, first)
            && vocabulary::phrase(rest).is_some_and(|it| it.meaning == Meaning::Accepted)
        {
            // "Not implemented" and "not decided" leave it open.
            let is_open = [
                "impl", "done", "compl", "decided", "final", "umge", "entsch", "реал",
            ];
            return (!is_open.iter().any(|word| rest.starts_with(word))).then_some(Statement {
                meaning: Meaning::Rejected,
                stands_alone: !rest.contains(' '),
            });
        }
        let phrase = vocabulary::phrase(words)?;
        let next = phrase.rest.split(' ').next().unwrap_or_default();
        let has_agent = is_in(CONNECTORS, next);
        let meaning = match phrase.meaning {
            Meaning::Replaced if has_agent || next.is_empty() && self.mentions.is_empty() => {
                Meaning::Superseded
            }
            Meaning::Replaced => Meaning::Supersedes,
            meaning => meaning,
        };
        // "Rejected by the mobile team at first" tells a story.
        let is_story = meaning == Meaning::Rejected && phrase.rest.split(' ').count() > 4;
        Some(Statement {
            meaning,
            stands_alone: has_agent && !is_story || next.is_empty(),
        })
    }

    /// The clause up to its colon, as in "Deprecated: we have moved on".
    pub fn before_colon(&self) -> Option<Clause> {
        let (text, _) = self.text.split_once([':', '：'])?;
        Some(Clause {
            text: text.to_owned(),
            mentions: Vec::new(),
            is_aside: self.is_aside,
        })
    }

    /// Whether its first mention is what its verb is about: "supersedes ADR 3", and not "supersedes
    /// the timeout that ADR 3 chose".
    pub fn is_about_its_mentions(&self) -> bool {
        let Some((before, _)) = self.text.split_once(MARK) else {
            return false;
        };
        let before = plain(before);
        let before = without_lead_in(&before);
        let between = vocabulary::phrase(before).map_or(before, |phrase| phrase.rest);
        // Other scripts put particles there, and their short phrases have been checked whole.
        let is_filler = |word: &str| {
            word.is_empty()
                || is_in(CONNECTORS, word)
                || is_in(BEFORE_NAMES, word)
                || word.starts_with(['被', '由', '已'])
                || is_month(word)
        };
        between.split(' ').all(is_filler)
    }

    /// Whether it is no more than a further name in a list.
    pub fn is_only_names(&self) -> bool {
        let words = plain(&self.text);
        words.is_empty() || words.split(' ').all(|word| is_in(BEFORE_NAMES, word))
    }

    pub fn says_partly(&self) -> bool {
        vocabulary::has_any(PARTLY, &plain(&self.text))
    }

    /// Whether its acceptance is a later step in a history, as in "Proposed 2020; accepted 2021", and
    /// not a remark on a proposal, as in "Proposed (approved in principle)".
    pub fn settles_a_proposal(&self, opens_line: bool) -> bool {
        let words = plain(&self.text);
        if self.says_partly()
            || vocabulary::has_any(HEDGES, &words)
            || words.starts_with("was ")
            || self.text.contains('?')
        {
            return false;
        }
        let is_bare =
            vocabulary::phrase(without_lead_in(&words)).is_some_and(|it| it.rest.is_empty());
        let is_dated = self.text.contains(|c: char| c.is_ascii_digit());
        opens_line || is_dated || is_bare && (!self.is_aside || words.starts_with("now "))
    }

    /// Whether it speaks of retirement somewhere after its first word.
    pub fn hints_at_retirement(&self) -> bool {
        let text = plain(&self.text);
        let words = Vec::from_iter(text.split(' '));
        let pairs = words.windows(2).map(|pair| pair.join(" "));
        words
            .iter()
            .map(|&word| word.to_owned())
            .chain(pairs)
            .any(|words| {
                vocabulary::phrase(&words).is_some_and(|phrase| {
                    use Meaning::*;
                    matches!(phrase.meaning, Rejected | Deprecated | Superseded)
                })
            })
    }
}

/// Without the words before the verb in "This ADR has been superseded" or "Partly superseded".
fn without_lead_in(words: &str) -> &str {
    const LEAD_IN: &str = "this,adr,decision,record,is,was,has,been,now,later,then,but,and,fully";
    let mut rest = words;
    while let Some((first, after)) = rest.split_once(' ')
        && (is_in(LEAD_IN, first) || is_in(PARTLY, first) || after.starts_with("part "))
    {
        rest = after;
    }
    rest
}

fn is_month(word: &str) -> bool {
    crate::model::date::parse(&format!("1 {word} 2000")).is_ok()
}

fn mark_mentions(line: &str) -> (String, Vec<Mention>) {
    static PATTERN: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        let forms = [
            r"!?\[(?<text>[^\]]*)\]\((?:<(?<spaced>[^>]*)>|(?<to>[^)]*))\)",
            r"\[\[(?<wiki>[^\]|]+)[^\]]*\]\]",
            r"(?<file>[-0-9A-Za-z_./%]+\.(?:md|adoc|rst))(?-u:\b)",
            r"(?-u:\b)[Aa][Dd][Rr][-_ #]{0,2}(?<number>[0-9]+)",
            r"(?:^|[ \[#])(?<padded>0[0-9]{2,4})(?-u:\b)",
        ];
        Regex::new(&forms.join("|"))
    });
    let mut mentions = Vec::new();
    // The pattern is fixed, and the tests show that it compiles.
    let Ok(pattern) = PATTERN.as_ref() else {
        return (line.to_owned(), mentions);
    };
    let marked = pattern.replace_all(line, |found: &Captures<'_>| {
        let part = |names: &[&str]| Some(names.iter().find_map(|name| found.name(name))?.as_str());
        let text = part(&["text"]).unwrap_or_default();
        // A status may be a link, or the words of a badge.
        let words = plain(text);
        let is_status = vocabulary::phrase(&words).is_some_and(|phrase| phrase.rest.is_empty());
        if is_status && words.is_ascii() && !text.contains(|c: char| c.is_ascii_digit()) {
            return format!(" {words} ");
        }
        mentions.push(Mention {
            file: part(&["spaced", "to", "wiki", "file"]).map(str::to_owned),
            number: part(&["number", "padded", "text"]).and_then(number_in),
        });
        format!(" {MARK} ")
    });
    (marked.into_owned(), mentions)
}
