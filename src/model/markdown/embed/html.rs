//! Raw HTML that would reach beyond its text.
//!
//! A browser lets a `<details>` or a comment run on until it is closed, whatever Markdown thinks.
//! So a tag with no partner is shown as text. That is mostly what was meant, as in `Vec<String>`.

use std::mem;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag, TagEnd};
use regex::Regex;

use super::{Edit, events};
use crate::base::text::is_among;

/// These need no end tag. A paragraph ends at the next heading.
const NEVER_OPEN: &str = "area br col embed hr img input link meta p source track wbr";
/// These end with the list or the table that they are in.
const ENDED_BY_PARENT: &str = "caption colgroup dd dt li rp rt tbody td tfoot th thead tr";
/// These change how a browser reads what follows, and no forge shows them.
const NEVER_KEPT: &str =
    "iframe noembed noframes noscript plaintext script style template textarea title xmp";
/// Each end tag is looked for among the open ones, so beyond this many they become text.
const MAX_OPEN: usize = 1000;

/// A whole tag, or else a `<` that a browser would take for the start of a tag or a comment.
static TOKEN: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
    let attribute = r#"\s+[A-Za-z_:][-A-Za-z0-9_.:]*(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?"#;
    let tag = format!("</?([A-Za-z][-A-Za-z0-9]*)(?:{attribute})*\\s*/?>");
    Regex::new(&format!("{tag}|<[A-Za-z/!?]"))
});

/// What must change for the text's HTML to end with it, and for its headings to be no higher than
/// `top_level`.
pub fn repairs(text: &str, top_level: usize) -> Vec<Edit> {
    let mut tags = Tags {
        top_level,
        open: Vec::new(),
        repairs: Vec::new(),
    };
    let mut open_outside = Vec::new();
    let (mut block, mut block_start) = (String::new(), 0);
    let mut pictures = 0;
    for (event, range) in events(text) {
        match event {
            Event::Start(Tag::HtmlBlock) => block_start = range.start,
            Event::Html(_) => {
                // Spaces stand for the `>` of a quotation, so that offsets stay right.
                let gap = range.start.saturating_sub(block_start + block.len());
                block += &" ".repeat(gap);
                block += &text[range];
            }
            Event::End(TagEnd::HtmlBlock) => tags.read(&mem::take(&mut block), block_start),
            // A picture's description is only text.
            Event::Start(Tag::Image { .. }) => pictures += 1,
            Event::End(TagEnd::Image) => pictures -= 1,
            Event::InlineHtml(_) if pictures == 0 => tags.read(&text[range.clone()], range.start),
            // No tag finds its partner beyond a cell, or a footnote, which moves to the document's end.
            Event::Start(Tag::FootnoteDefinition(_) | Tag::TableCell) => {
                open_outside.push(mem::take(&mut tags.open));
            }
            Event::End(TagEnd::FootnoteDefinition | TagEnd::TableCell) => {
                tags.give_up_on_open();
                tags.open = open_outside.pop().unwrap_or_default();
            }
            _ => {}
        }
    }
    tags.give_up_on_open();
    tags.repairs
}

struct Tags {
    top_level: usize,
    /// Each with the offset of its `<`.
    open: Vec<(String, usize)>,
    repairs: Vec<Edit>,
}

impl Tags {
    /// `offset` is where this HTML is in the text.
    fn read(&mut self, html: &str, offset: usize) {
        // The pattern is fixed, and the tests show that it compiles.
        let Ok(pattern) = &*TOKEN else { return };
        let last_comment_end = html.rfind("-->");
        let mut from = 0;
        while let Some(token) = pattern.captures_at(html, from) {
            let range = token.get_match().range();
            let (start, rest) = (range.start, &html[range.start..]);
            from = range.end;
            if let Some(name) = token.get(1) {
                let place = offset + start..offset + range.end;
                self.tag(&html[range], name.as_str().to_ascii_lowercase(), place);
            } else if rest.starts_with("<!--") && last_comment_end > Some(start) {
                from = start + rest.find("-->").unwrap_or_default() + "-->".len();
            } else {
                self.show_as_text(offset + start);
            }
        }
    }

    fn tag(&mut self, tag: &str, name: String, place: Range<usize>) {
        let is_end = tag.starts_with("</");
        if is_among(&name, NEVER_OPEN) {
            return;
        }
        if is_among(&name, NEVER_KEPT) || !is_end && self.open.len() >= MAX_OPEN {
            return self.show_as_text(place.start);
        }
        let level = name
            .strip_prefix('h')
            .and_then(|it| it.parse::<usize>().ok());
        if name.len() == 2 && level.is_some_and(|level| level < self.top_level) {
            let digit = place.start + if is_end { "</h".len() } else { "<h".len() };
            self.repairs
                .push((digit..digit + 1, self.top_level.to_string()));
        }
        if is_end {
            self.close(&name, place.start);
        } else if tag.ends_with("/>") {
            // To a browser, `<a name="x"/>` is still open.
            let slash = place.end - "/>".len();
            self.repairs.push((slash..place.end, format!("></{name}>")));
        } else {
            self.open.push((name, place.start));
        }
    }

    fn close(&mut self, name: &str, start: usize) {
        let Some(partner) = self.open.iter().rposition(|(open, _)| open == name) else {
            return self.show_as_text(start);
        };
        for (inner, start) in self.open.split_off(partner).into_iter().skip(1) {
            if !is_among(&inner, ENDED_BY_PARENT) {
                self.show_as_text(start);
            }
        }
    }

    fn give_up_on_open(&mut self) {
        for (_, start) in mem::take(&mut self.open) {
            self.show_as_text(start);
        }
    }

    fn show_as_text(&mut self, start: usize) {
        self.repairs.push((start..start + 1, "&lt;".to_owned()));
    }
}
