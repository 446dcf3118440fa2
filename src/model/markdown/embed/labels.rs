//! The labels of `[links][label]` and `[^footnotes]`, which hold for a whole file.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::{Edit, edited, events};
use crate::model::markdown::lines::lines;
use crate::model::markdown::structure::within;

/// The text with the prefix on each label that it defines, there and wherever it is used.
pub fn prefixed(text: &str, prefix: &str) -> String {
    if !text.contains("]:") {
        return text.to_owned();
    }
    let mut edits = Vec::new();
    // All but the marks of lists and quotations, and the definitions of links.
    let mut content: Vec<Range<usize>> = Vec::new();
    for (event, range) in events(text) {
        match &event {
            Event::Start(Tag::FootnoteDefinition(_)) | Event::FootnoteReference(_) => {
                let label = text[range.clone()]
                    .find("[^")
                    .map(|at| range.start + at + 2);
                edits.extend(label.map(|at| (at..at, format!("{prefix}-"))));
            }
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                let label = place_of_label(text, range.clone(), *link_type);
                edits.extend(label.map(|place| (place, format!("[{prefix} {id}]"))));
            }
            _ => {}
        }
        let holds_blocks = matches!(
            event,
            Event::Start(
                Tag::BlockQuote(_) | Tag::List(_) | Tag::Item | Tag::FootnoteDefinition(_)
            ) | Event::End(_)
        );
        if !holds_blocks {
            add(&mut content, range);
        }
    }
    edits.extend(of_definitions(text, &content, prefix));
    edited(text, edits)
}

/// Keeps the ranges apart and in order. A checkbox comes after the start of its paragraph, though it
/// stands before it.
fn add(ranges: &mut Vec<Range<usize>>, mut new: Range<usize>) {
    while let Some(last) = ranges.pop_if(|last| last.end > new.start) {
        new = last.start.min(new.start)..last.end.max(new.end);
    }
    ranges.push(new);
}

/// With its brackets. It is empty for `[label]`, which has no second pair.
fn place_of_label(text: &str, link: Range<usize>, link_type: LinkType) -> Option<Range<usize>> {
    let written = &text[link.clone()];
    match link_type {
        LinkType::Reference => {
            let mut openings = written.rmatch_indices('[').map(|(at, _)| at);
            let opening = openings.find(|&at| !written[..at].ends_with('\\'))?;
            Some(link.start + opening..link.end)
        }
        LinkType::Collapsed if written.ends_with("[]") => Some(link.end - 2..link.end),
        LinkType::Collapsed => Some(link.end..link.end + 2),
        LinkType::Shortcut => Some(link.end..link.end),
        _ => None,
    }
}

/// The parser tells only of the first definition of a label, and a second would hold for the other
/// texts. So they are found as the brackets that belong to nothing else.
fn of_definitions(text: &str, content: &[Range<usize>], prefix: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (start, line) in lines(text) {
        let mut brackets = line.match_indices('[').map(|(at, _)| start + at);
        let opening = brackets.find(|&at| !within(content, at) && !text[at..].starts_with("[^"));
        edits.extend(opening.map(|at| (at + 1..at + 1, format!("{prefix} "))));
    }
    edits
}
