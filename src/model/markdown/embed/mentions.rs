//! `[[links]]`, which forges do not follow.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Surroundings, edited, events};
use crate::model::markdown::structure::mention_at_start;

/// The text with each replaced, unless it is escaped or stands where no link can: in code, in HTML
/// or in another link.
pub fn linked(text: &str, around: &impl Surroundings) -> String {
    if !text.contains("[[") {
        return text.to_owned();
    }
    let mut edits = Vec::new();
    let (mut barriers, mut is_in_table) = (0, false);
    for (event, range) in events(text) {
        match event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_)) => barriers += 1,
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::CodeBlock) => barriers -= 1,
            Event::Start(Tag::Table(_)) => is_in_table = true,
            Event::End(TagEnd::Table) => is_in_table = false,
            Event::Text(_) if barriers == 0 => {
                for (at, _) in text[range.clone()].match_indices('[') {
                    let (before, rest) = text.split_at(range.start + at);
                    let Some((length, mut link)) = link_at_start(rest, around) else {
                        continue;
                    };
                    if is_in_table {
                        // There a bar ends the cell even in code.
                        link = link.replace("\\|", "|").replace('|', "\\|");
                    }
                    let mut place = before.len()..before.len() + length;
                    if before.ends_with('!') && !before.ends_with("\\!") {
                        // It would make a picture of the link.
                        place.start -= 1;
                        link.insert_str(0, "\\!");
                    }
                    if !before.ends_with('\\') {
                        edits.push((place, link));
                    }
                }
            }
            _ => {}
        }
    }
    edited(text, edits)
}

/// The length of the `[[link]]` with which a text begins, and what takes its place.
fn link_at_start(text: &str, around: &impl Surroundings) -> Option<(usize, String)> {
    let (target, inner) = mention_at_start(text)?;
    let words = inner.split_once('|').map(|(_, words)| words.trim());
    let link = around.mention(&target, words.filter(|words| !words.is_empty()))?;
    Some((inner.len() + "[[]]".len(), link))
}
