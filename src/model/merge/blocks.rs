//! A Markdown text as a row of blocks, which can be put together again without changing a byte.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::base::text::one_line;
use crate::model::{REJECTED, markdown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading {
        level: usize,
    },
    Paragraph,
    /// Of a list that is in no other, with all that is nested in it.
    Item,
    Code {
        is_fenced: bool,
    },
    Quotation,
    /// The line that says where a `[reference]` leads.
    Definition,
    /// A table, a rule or HTML.
    Other,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub text: String,
    /// What parts it from the block before. `None` is for the writer to choose.
    pub gap: Option<String>,
    /// The headings that it stands under, in lower case. A heading is in its own section.
    pub section: Vec<String>,
}

/// Where a block stands in its text.
struct Place {
    kind: BlockKind,
    range: Range<usize>,
}

/// A heading whose section has not ended yet.
struct OpenSection {
    level: usize,
    name: String,
}

pub fn parse(text: &str) -> Vec<Block> {
    let headings = markdown::headings(text);
    let mut open: Vec<OpenSection> = Vec::new();
    let mut blocks = Vec::new();
    let mut end = 0;
    for Place { kind, range } in places(text) {
        if let BlockKind::Heading { level } = kind {
            let position = headings.partition_point(|heading| heading.range.end <= range.start);
            let name = headings
                .get(position)
                .map(|heading| heading.text.to_lowercase())
                .unwrap_or_default();
            // The rejected options are one section, wherever an entry keeps them.
            open.retain(|above| above.level < level && !name.eq_ignore_ascii_case(REJECTED));
            open.push(OpenSection { level, name });
        }
        blocks.push(Block {
            kind,
            text: text[range.clone()].to_owned(),
            gap: Some(text[end..range.start].to_owned()),
            section: open.iter().map(|section| section.name.clone()).collect(),
        });
        end = range.end;
    }
    blocks
}

/// Each block's whole lines, without the last line end.
fn places(text: &str) -> Vec<Place> {
    let mut places = Vec::new();
    let mut end = 0;
    for Place { kind, range } in outermost_blocks(text) {
        let line_start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
        let start = line_start.max(end);
        places.extend(definitions(text, end..start));
        end = start + text[start..range.end.max(start)].trim_end().len();
        places.push(Place {
            kind,
            range: start..end,
        });
    }
    places.extend(definitions(text, end..text.len()));
    places
}

/// As the parser reports them. A list is not a block, but each of its items is.
fn outermost_blocks(text: &str) -> Vec<Place> {
    let mut found = Vec::new();
    let mut depth = 0;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::List(_)) | Event::End(TagEnd::List(_)) => {}
            Event::Start(tag) => {
                if depth == 0 {
                    let kind = kind_of(&tag);
                    found.push(Place { kind, range });
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            Event::Rule if depth == 0 => {
                let kind = BlockKind::Other;
                found.push(Place { kind, range });
            }
            _ => {}
        }
    }
    found
}

/// The parser reports no event for definitions, so they are whatever stands between blocks.
fn definitions(text: &str, between: Range<usize>) -> Vec<Place> {
    let mut found: Vec<Place> = Vec::new();
    for (offset, line) in markdown::lines(&text[between.clone()]) {
        if line.trim().is_empty() {
            continue;
        }
        let start = between.start + offset;
        let end = start + line.trim_end().len();
        match found.last_mut() {
            Some(continued) if !line.trim_start().starts_with('[') => continued.range.end = end,
            _ => found.push(Place {
                kind: BlockKind::Definition,
                range: start..end,
            }),
        }
    }
    found
}

fn kind_of(tag: &Tag<'_>) -> BlockKind {
    match tag {
        Tag::Heading { level, .. } => BlockKind::Heading {
            level: *level as usize,
        },
        Tag::Paragraph => BlockKind::Paragraph,
        Tag::Item => BlockKind::Item,
        Tag::CodeBlock(kind) => BlockKind::Code {
            is_fenced: matches!(kind, CodeBlockKind::Fenced(_)),
        },
        Tag::BlockQuote(_) => BlockKind::Quotation,
        _ => BlockKind::Other,
    }
}

pub fn write(blocks: &[Block]) -> String {
    let mut text = String::new();
    for (position, block) in blocks.iter().enumerate() {
        if position > 0 {
            text.push_str(match &block.gap {
                Some(gap) => gap,
                None => gap_before(blocks, position),
            });
        }
        text.push_str(&block.text);
    }
    text
}

/// A blank line, except within a list that has none and between definitions.
fn gap_before(blocks: &[Block], position: usize) -> &'static str {
    let (previous, block) = (&blocks[position - 1], &blocks[position]);
    let is_tight = match (previous.kind, block.kind) {
        (BlockKind::Definition, BlockKind::Definition) => true,
        (BlockKind::Item, BlockKind::Item) if previous.is_numbered() == block.is_numbered() => {
            let follows_an_item = position > 1 && blocks[position - 2].kind == BlockKind::Item;
            let is_spaced = follows_an_item
                && previous
                    .gap
                    .as_ref()
                    .is_some_and(|gap| gap.contains("\n\n"));
            !is_spaced && !previous.text.contains("\n\n")
        }
        _ => false,
    };
    if is_tight { "\n" } else { "\n\n" }
}

impl Block {
    pub fn is_rejected(&self) -> bool {
        self.section
            .first()
            .is_some_and(|name| name.eq_ignore_ascii_case(REJECTED))
    }

    /// An item's bullet, or its number with the dot.
    pub fn marker(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    pub fn is_numbered(&self) -> bool {
        self.kind == BlockKind::Item && self.marker().starts_with(|c: char| c.is_ascii_digit())
    }

    /// An item's text under another marker, and with `bullet` in the lists that it holds.
    pub fn with_marker(&self, marker: &str, bullet: char) -> String {
        let mut text = self.text.clone();
        for (event, range) in Parser::new(&self.text).into_offset_iter() {
            let start = range.end - self.text[range].trim_start().len();
            if matches!(event, Event::Start(Tag::Item))
                && self.text[start..].starts_with(['-', '*', '+'])
            {
                text.replace_range(start..=start, bullet.encode_utf8(&mut [0; 4]));
            }
        }
        let content = text.trim_start()[self.marker().len()..].trim_start_matches([' ', '\t']);
        let old_indent = text.len() - content.len();
        let mut lines = content.lines();
        let mut item = format!("{marker} {}", lines.next().unwrap_or_default());
        for line in lines {
            item.push('\n');
            if !line.trim().is_empty() {
                let indent = line.len() - line.trim_start_matches(' ').len();
                item.push_str(&" ".repeat(marker.len() + 1));
                item.push_str(&line[indent.min(old_indent)..]);
            }
        }
        item
    }

    /// The parts that another text may hold or lack one by one: a paragraph's sentences, or else
    /// the whole block.
    pub fn pieces(&self) -> Vec<&str> {
        // A comment may be a marker for the line that it stands on.
        if self.kind == BlockKind::Paragraph && !self.text.contains("<!--") {
            sentences(&self.text)
        } else {
            vec![&self.text]
        }
    }

    /// What a piece of this block says, apart from its list marker and from where its lines are
    /// wrapped.
    pub fn content(&self, piece: &str) -> String {
        match self.kind {
            BlockKind::Heading { .. } => "#".to_owned(),
            BlockKind::Paragraph => one_line(piece).trim_end_matches('.').to_owned(),
            BlockKind::Item => {
                let item = self.with_marker("-", '-');
                let has_code = !markdown::code_ranges(&item, false).is_empty();
                if has_code {
                    item
                } else {
                    one_line(&item[1..]).trim_end_matches('.').to_owned()
                }
            }
            _ => piece.to_owned(),
        }
    }
}

/// Cuts only outside emphasis, links and code, and only before a capital, so that each part can
/// stand alone.
fn sentences(paragraph: &str) -> Vec<&str> {
    let mut inline = Vec::new();
    for (event, range) in Parser::new(paragraph).into_offset_iter() {
        let is_markup = match event {
            Event::Start(tag) => tag != Tag::Paragraph,
            Event::Code(_) | Event::InlineHtml(_) => true,
            _ => false,
        };
        if is_markup && !markdown::within(&inline, range.start) {
            inline.push(range);
        }
    }
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut open_brackets = 0_usize;
    for (offset, mark) in paragraph.match_indices(['.', '!', '?', '[', ']', '(', ')']) {
        let after = &paragraph[offset + 1..];
        match mark {
            _ if markdown::within(&inline, offset) => {}
            "[" | "(" => open_brackets += 1,
            "]" | ")" => open_brackets = open_brackets.saturating_sub(1),
            _ if open_brackets == 0
                && after.starts_with(char::is_whitespace)
                && after.trim_start().starts_with(char::is_uppercase) =>
            {
                sentences.push(paragraph[start..=offset].trim());
                start = offset + 1;
            }
            _ => {}
        }
    }
    sentences.push(paragraph[start..].trim());
    sentences
}
