//! The part of an entry that a result shows.

use super::{Query, terms};
use crate::base::text::{clip, one_line};
use crate::model::Entry;

/// How far before the first match a snippet may begin, to catch the start of its sentence.
const LEAD_IN: usize = 60;

/// A word of the question, where it stands in the text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mention {
    offset: usize,
    /// Its position in the question.
    term: usize,
}

/// The stretch of at most `bytes` that holds most of the question's words, or else the opening.
pub fn snippet(entry: &Entry, query: &Query, bytes: usize) -> String {
    stretch(&as_one_line(&entry.prose()), query, bytes)
}

fn stretch(text: &str, query: &Query, bytes: usize) -> String {
    let mentions = mentions(text, query);
    let first = text.floor_char_boundary(richest_start(&mentions, bytes.saturating_sub(LEAD_IN)));
    if first <= LEAD_IN || text.len() <= bytes {
        return clip(text, bytes).into_owned();
    }
    let earliest = text.floor_char_boundary(first - LEAD_IN);
    let lead = &text[earliest..first];
    let skipped = match (lead.rfind(". "), lead.find(' ')) {
        (Some(end_of_sentence), _) => end_of_sentence + 2,
        (None, Some(end_of_word)) => end_of_word + 1,
        (None, None) => 0,
    };
    format!("…{}", clip(&text[earliest + skipped..], bytes))
}

/// A heading becomes its words and a colon.
fn as_one_line(markdown: &str) -> String {
    let mut text = String::new();
    for line in markdown.lines() {
        match line.trim_start_matches('#').strip_prefix(' ') {
            Some(heading) if line.starts_with('#') => text.extend([heading, ": "]),
            _ => text.extend([line, " "]),
        }
    }
    one_line(&text)
}

/// In the order of the text.
fn mentions(text: &str, query: &Query) -> Vec<Mention> {
    let mut mentions = Vec::new();
    if !query.terms.is_empty() {
        terms::each(text, |stem, _, offset| {
            if let Some(term) = query.terms.iter().position(|term| term.stem == stem) {
                mentions.push(Mention { offset, term });
            }
        });
    }
    mentions.sort_unstable();
    mentions
}

/// The offset of the first mention that has the most distinct terms within `reach` bytes of it.
fn richest_start(mentions: &[Mention], reach: usize) -> usize {
    let (mut start, mut most) = (mentions.first().map_or(0, |first| first.offset), 0);
    for (index, first) in mentions.iter().enumerate() {
        // One bit for each term. A question has at most 64.
        let mut terms = 0u64;
        for mention in &mentions[index..] {
            if mention.offset >= first.offset + reach {
                break;
            }
            terms |= 1 << (mention.term % 64);
        }
        if terms.count_ones() > most {
            (start, most) = (first.offset, terms.count_ones());
        }
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, question: &str) -> String {
        stretch(text, &Query::parse(question), 100)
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
        assert!(shown.contains("数据库") && shown.len() <= 100 + '…'.len_utf8());
    }

    #[test]
    fn headings_lead_into_their_text() {
        assert_eq!(
            as_one_line("## Why\n\nIt is\n#1 here"),
            "Why: It is #1 here"
        );
    }
}
