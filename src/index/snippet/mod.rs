//! The part of an entry or a commit message that a result shows.

mod layout;
mod sections;

use super::commits::own_words;
use super::query::Term;
use super::{Query, terms};
use crate::base::text::clip;
use crate::model::{Entry, Kind};
pub use layout::Snippet;
use sections::{Place, Role, Section, Sentence, sections};

/// How far before the question's word a snippet begins, in a sentence too long to show whole.
const LEAD_IN: usize = 60;
/// The title is shown already, so a sentence gains little by repeating one of its words.
const REPEAT_SHARE: f64 = 0.2;
/// What a sentence is worth for stating the decision, for giving a reason, and for opening a commit's
/// message, where most authors say what was wrong. A name from the question is worth 1.
const DECISION_WORTH: f64 = 0.5;
const REASON_WORTH: f64 = 0.6;
const OPENING_WORTH: f64 = 0.25;
const BACKGROUND_SHARE: f64 = 0.3;
const ASIDE_SHARE: f64 = 0.2;
const REASON_WORDS: &str = "because|since |so that|so we |otherwise|reason|in order to|to avoid|\
    to prevent|motivat|rationale|caused|due to|the problem|turns out|this lets|this allows|why";

/// At most `bytes` of an entry, from the sentence that answers the question best. With no question
/// that is the opening, or the decision if it is a decision record.
pub fn snippet(entry: &Entry, query: &Query, bytes: usize) -> Snippet {
    let sections = sections(&entry.prose(), entry.kind == Kind::Decision);
    excerpt(&entry.title, &sections, query, bytes, |_, _| 0.0).into()
}

/// The same of a commit's message, where a sentence that gives a reason is preferred.
pub fn reason_in_commit(subject: &str, body: &str, query: &Query, bytes: usize) -> Snippet {
    let sections = sections(&own_words(body), false);
    excerpt(subject, &sections, query, bytes, |position, sentence| {
        let sentence = sentence.to_lowercase();
        let gives_reason = REASON_WORDS.split('|').any(|word| sentence.contains(word));
        let for_reason = if gives_reason { REASON_WORTH } else { 0.0 };
        for_reason + if position == 0 { OPENING_WORTH } else { 0.0 }
    })
    .into()
}

/// `merit` takes a sentence and its position in its section.
fn excerpt(
    title: &str,
    sections: &[Section],
    query: &Query,
    bytes: usize,
    merit: impl Fn(usize, &str) -> f64,
) -> String {
    let whole = Vec::from_iter(sections.iter().map(|section| from_sentence(section, 0)));
    let whole = whole.join("\n");
    let is_record = sections
        .iter()
        .any(|it| it.heading.is_some() && it.role == Role::Decision);
    if whole.len() <= bytes && !is_record {
        return whole;
    }

    let in_title = mentioned(title, query);
    let mut best: Option<(f64, &Section, usize)> = None;
    for section in sections {
        for (position, sentence) in section.sentences.iter().enumerate() {
            let mut worth = merit(position, &sentence.text);
            for (term, _) in mentioned(&sentence.text, query) {
                let is_repeat = in_title.iter().any(|(own, _)| own.stem == term.stem);
                worth += term.telling * if is_repeat { REPEAT_SHARE } else { 1.0 };
            }
            let worth = in_its_place(worth, sentence, section.role);
            if best.is_none_or(|(most, ..)| worth > most) {
                best = Some((worth, section, position));
            }
        }
    }
    match best {
        Some((_, section, position)) => shown(section, position, query, bytes),
        None => String::new(),
    }
}

/// Even with nothing else to speak for it, a sentence of prose is worth more than an aside.
fn in_its_place(worth: f64, sentence: &Sentence, role: Role) -> f64 {
    match role {
        _ if sentence.is_aside => worth * ASIDE_SHARE,
        Role::Reference => worth * ASIDE_SHARE,
        Role::Background => (worth + 0.1) * BACKGROUND_SHARE,
        Role::Other => worth + 0.1,
        Role::Decision => worth + DECISION_WORTH,
    }
}

/// A sentence with those after it. It comes with those before it too, if they fit.
fn shown(section: &Section, position: usize, query: &Query, bytes: usize) -> String {
    let label = label(section);
    let room = bytes.saturating_sub(label.len());
    let up_to_it = &section.sentences[..=position];
    let length: usize = up_to_it.iter().map(|it| it.text.len() + 1).sum();
    let is_prose = up_to_it.iter().all(|sentence| !sentence.is_aside);
    let first = if length < room && is_prose {
        0
    } else {
        position
    };

    let sentence = &section.sentences[first].text;
    let mention = mentioned(sentence, query)
        .into_iter()
        .map(|(_, at)| at)
        .min();
    match mention.filter(|at| at + LEAD_IN > room && sentence.len() > room) {
        Some(at) => {
            let rest = &sentence[sentence.floor_char_boundary(at.saturating_sub(LEAD_IN))..];
            let word_start = rest
                .find(' ')
                .filter(|at| *at < LEAD_IN)
                .map_or(0, |at| at + 1);
            clip(&format!("{label}…{}", &rest[word_start..]), bytes).into_owned()
        }
        None => clip(&from_sentence(section, first), bytes).into_owned(),
    }
}

fn from_sentence(section: &Section, first: usize) -> String {
    let mut text = label(section);
    for (position, sentence) in section.sentences[first..].iter().enumerate() {
        if position > 0 {
            text.push(if sentence.place == Place::Within {
                ' '
            } else {
                '\n'
            });
        } else {
            // A list or a table stands below its heading, and not beside it.
            if sentence.place == Place::OpensLine && text.pop().is_some() {
                text.push('\n');
            }
            if first > 0 {
                text.push('…');
            }
        }
        text += &sentence.text;
    }
    text
}

/// A sentence keeps its heading, or a rejected option would read as the decision.
fn label(section: &Section) -> String {
    match &section.heading {
        Some(heading) => format!("{}: ", clip(heading.trim_end_matches(':'), LEAD_IN)),
        None => String::new(),
    }
}

/// The question's terms that a text has, each with the offset of its first mention.
fn mentioned<'a>(text: &str, query: &'a Query) -> Vec<(&'a Term, usize)> {
    let mut found: Vec<(&Term, usize)> = Vec::new();
    if query.terms.is_empty() {
        return found;
    }
    terms::each(text, |stem, _, offset| {
        for term in &query.terms {
            let is_spelling = |run: &Vec<String>| matches!(&run[..], [only] if only == stem);
            let is_meant = term.stem == stem || term.spellings.iter().any(is_spelling);
            if is_meant && found.iter().all(|(known, _)| known.stem != term.stem) {
                found.push((term, offset));
            }
        }
    });
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, question: &str) -> String {
        excerpt(
            "Queues",
            &sections(text, true),
            &Query::parse(question),
            100,
            |_, _| 0.0,
        )
    }

    #[test]
    fn it_begins_with_the_sentence_that_has_most_distinct_words() {
        let filler = "Nothing of note. ".repeat(10);
        let text = format!("Lock, lock, lock. {filler}So we lock the ledger. {filler}");
        assert!(shown(&text, "ledger locks").starts_with("…So we lock the ledger."));
        assert!(shown(&text, "lock").starts_with("Lock, lock"));
        assert!(shown(&text, "absent").starts_with("Lock, lock"));
    }

    #[test]
    fn it_keeps_to_its_size_in_text_without_spaces() {
        let text = format!("{0}数据库{0}", "甲乙".repeat(100));
        let shown = shown(&text, "数据库");
        assert!(shown.contains("数据库") && shown.len() <= 100);
    }

    #[test]
    fn a_short_text_is_whole_and_its_headings_lead_into_it() {
        assert_eq!(
            shown("So.\n\n## Why\n\nIt is\n#1 here", "here"),
            "So.\nWhy: It is #1 here"
        );
    }

    #[test]
    fn a_record_shows_its_decision_unless_another_part_was_asked_about() {
        let record = "Date: 2026-01-05\n\n## Context\n\nOur queue drops payouts.\n\n\
            ## Decision\n\nWe move to NATS.\n\n## Rejected\n\n- Kafka needs a team.\n\n\
            ## Links\n\n- [Queue payouts](q.md)";
        for question in ["", "queue", "queue payouts"] {
            assert_eq!(shown(record, question), "Decision: We move to NATS.");
        }
        assert_eq!(
            shown(record, "why not kafka"),
            "Rejected:\n- Kafka needs a team."
        );
    }

    #[test]
    fn what_does_not_hold_is_not_shown_as_if_it_did() {
        let record = "## Old solution\n\nWe poll.\n\n## 2. Decision\n\nWe use [NATS][n] for all jobs. \n\n\
            ~~It is free. It is zippy.~~\n\n## Rejected\n\n### Kafka\n\nWe stream by topic.\n\n[n]: n.md";
        assert!(shown(record, "").starts_with("2. Decision: We use NATS for all jobs."));
        assert!(shown(record, "zippy").contains("~~It is free."));
        assert!(shown(record, "stream topic").starts_with("Rejected: Kafka: We stream"));
    }

    #[test]
    fn only_a_decision_is_known_by_such_a_heading() {
        let text = "Never on Fridays.\n\n## Outcome\n\nTwo hours down.";
        assert_eq!(sections(text, false)[0].role, Role::Decision);
        assert_eq!(
            shown("Call handlers[i](event).", ""),
            "Call handlers[i](event)."
        );
    }

    #[test]
    fn a_commit_shows_its_reason_and_no_trailer() {
        let reason =
            |body: &str| reason_in_commit("Drop clap", body, &Query::parse("clap"), 60).one_line();
        let body = format!(
            "{}It goes because builds were slow.",
            "Clap is gone. ".repeat(9)
        );
        assert_eq!(reason(&body), "…It goes because builds were slow.");
        assert_eq!(reason("Signed-off-by: A <a@b.c>"), "");
    }
}
