//! Cuts Markdown into sentences and lines of code. What records the past is left out: logs, dated
//! items, ticked boxes, and whatever is introduced as gone or wrong.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::standing::{has_date, heads_a_record, introduces_the_unwanted};
use crate::model::markdown::{lines, sentences_of, split_front_matter};

/// A longer sentence or line is data.
const MAX_PASSAGE_BYTES: usize = 4000;
/// Code blocks that hold commands, or in which a word that looks like a name is more likely a value or a caption.
const NOT_PROGRAMS: [&str; 17] = [
    "",
    "bash",
    "console",
    "sh",
    "shell",
    "zsh",
    "text",
    "txt",
    "plaintext",
    "markdown",
    "md",
    "mermaid",
    "json",
    "jsonc",
    "yaml",
    "yml",
    "toml",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Prose,
    /// In bold, or in a heading.
    Stressed,
    CodeSpan,
    /// A line of a block that holds a program.
    Program,
    /// A line of any other block.
    Listing,
}

pub struct Link {
    /// Where its text begins.
    pub at: usize,
    pub target: String,
}

pub struct Passage {
    /// On one line. Prose keeps its backticks, and `**` around what is stressed.
    pub text: String,
    pub links: Vec<Link>,
    /// A command before it in its block was `cd`.
    pub has_changed_folder: bool,
    style: Style,
    /// Where in the text each of the file's lines begins, with its number.
    lines: Vec<(usize, usize)>,
}

/// A part of a passage that is all in one style.
pub struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
    pub style: Style,
}

impl Passage {
    fn new(style: Style) -> Passage {
        Passage {
            text: String::new(),
            links: Vec::new(),
            has_changed_folder: false,
            style,
            lines: Vec::new(),
        }
    }

    pub fn is_program(&self) -> bool {
        self.style == Style::Program
    }

    pub fn line_at(&self, offset: usize) -> usize {
        let begun = self.lines.iter().rfind(|&&(start, _)| start <= offset);
        begun.or(self.lines.first()).map_or(1, |&(_, line)| line)
    }

    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        let (mut start, mut is_stressed) = (0, self.style == Style::Stressed);
        let mut push = |text, start, style| pieces.push(Piece { text, start, style });
        if matches!(self.style, Style::Program | Style::Listing) {
            push(&self.text[..], 0, self.style);
            return pieces;
        }
        for (position, part) in self.text.split('`').enumerate() {
            if position % 2 == 1 {
                push(part, start, Style::CodeSpan);
            } else {
                let mut at = start;
                for (marks, run) in part.split("**").enumerate() {
                    is_stressed ^= marks > 0;
                    push(
                        run,
                        at,
                        [Style::Prose, Style::Stressed][usize::from(is_stressed)],
                    );
                    at += run.len() + "**".len();
                }
            }
            start += part.len() + 1;
        }
        pieces
    }

    fn push(&mut self, text: &str, line: usize) {
        if self.lines.last().is_none_or(|&(_, last)| last != line) {
            self.lines.push((self.text.len(), line));
        }
        self.text += text;
    }

    fn part(&self, range: Range<usize>) -> Passage {
        let mut part = Passage::new(self.style);
        part.push(&self.text[range.clone()], self.line_at(range.start));
        let later = self.lines.iter().filter(|(at, _)| range.contains(at));
        part.lines
            .extend(later.map(|&(at, line)| (at - range.start, line)));
        for link in &self.links {
            if (range.start..=range.end).contains(&link.at) {
                part.links.push(Link {
                    at: link.at - range.start,
                    target: link.target.clone(),
                });
            }
        }
        part
    }
}

pub fn of(text: &str) -> Vec<Passage> {
    let body = split_front_matter(text).1;
    let skipped = text.len() - body.len();
    let mut reader = Reader {
        line_starts: lines(text).map(|(start, _)| start).collect(),
        passages: Vec::new(),
        block: Passage::new(Style::Prose),
        code: None,
        record_level: None,
        has_had_heading: false,
        depth: 0,
        muted_depth: None,
        is_next_muted: false,
        is_struck: false,
    };
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    for (event, range) in Parser::new_ext(body, options).into_offset_iter() {
        let offset = skipped + range.start;
        let line = reader.line_starts.partition_point(|&start| start <= offset);
        reader.read(event, &body[range], line);
    }
    reader.end_block();
    reader.passages
}

struct Reader {
    line_starts: Vec<usize>,
    passages: Vec<Passage>,
    /// The paragraph, heading, item or row that is being read.
    block: Passage,
    code: Option<CodeBlock>,
    /// The level of the heading that began a record of the past.
    record_level: Option<HeadingLevel>,
    has_had_heading: bool,
    /// How many lists and items are open.
    depth: usize,
    /// Nothing counts until the list or item at this depth ends.
    muted_depth: Option<usize>,
    /// The last paragraph introduced something that is gone or wrong.
    is_next_muted: bool,
    is_struck: bool,
}

struct CodeBlock {
    style: Style,
    has_changed_folder: bool,
    is_muted: bool,
}

impl Reader {
    fn read(&mut self, event: Event<'_>, source: &str, line: usize) {
        match event {
            Event::Text(text) if self.code.is_some() => {
                for (below, code) in text.lines().enumerate() {
                    self.read_code(code, line + below);
                }
            }
            Event::Text(_) | Event::Code(_) if self.is_struck => {}
            Event::Text(text) => self.block.push(&text.replace('`', "'"), line),
            Event::Code(code) => {
                let span = format!("`{}`", code.replace('`', "'"));
                self.block.push(&span, line);
            }
            // Instructions are often wrapped in tags, which makes HTML of their Markdown.
            Event::Html(html) => {
                self.block.push(html.trim_end(), line);
                if !self.is_in_comment() {
                    self.end_block();
                }
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => {
                self.block.text.push(' ');
            }
            Event::TaskListMarker(true) => self.mute(),
            Event::Start(Tag::Strikethrough) => self.is_struck = true,
            Event::End(TagEnd::Strikethrough) => self.is_struck = false,
            // With its own marks, since `__init__.py` is not meant to be bold.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                self.block.push(source.get(..2).unwrap_or_default(), line);
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.block.push("", line);
                let (at, target) = (self.block.text.len(), dest_url.to_string());
                if !self.is_struck {
                    self.block.links.push(Link { at, target });
                }
            }
            Event::Start(tag) => self.open(&tag),
            Event::End(tag) => self.close(tag),
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::Heading { .. } => {
                self.end_block();
                self.block.style = Style::Stressed;
            }
            Tag::List(_) | Tag::Item | Tag::Table(_) => self.go_deeper(),
            Tag::CodeBlock(kind) => {
                self.go_deeper();
                let language = match kind {
                    CodeBlockKind::Fenced(info) => info.split([' ', ',']).next(),
                    CodeBlockKind::Indented => None,
                };
                let is_program = !NOT_PROGRAMS.contains(&language.unwrap_or_default());
                self.code = Some(CodeBlock {
                    style: [Style::Listing, Style::Program][usize::from(is_program)],
                    has_changed_folder: false,
                    is_muted: false,
                });
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(level) => {
                if self.record_level.is_none_or(|outer| level <= outer) {
                    // A date in the title says when the whole file was written.
                    let is_title = level == HeadingLevel::H1 && !self.has_had_heading;
                    let heading = &self.block.text;
                    let is_record = heads_a_record(heading) || has_date(heading) && !is_title;
                    self.record_level = is_record.then_some(level);
                }
                self.has_had_heading = true;
                self.end_block();
            }
            TagEnd::Paragraph | TagEnd::TableHead | TagEnd::TableRow | TagEnd::HtmlBlock => {
                self.end_block();
            }
            TagEnd::List(_) | TagEnd::Item | TagEnd::Table | TagEnd::CodeBlock => {
                self.end_block();
                self.code = None;
                self.is_next_muted = false;
                self.muted_depth.take_if(|depth| *depth == self.depth);
                self.depth = self.depth.saturating_sub(1);
            }
            _ => {}
        }
    }

    fn go_deeper(&mut self) {
        self.end_block();
        self.depth += 1;
        if std::mem::take(&mut self.is_next_muted) {
            self.mute();
        }
    }

    fn mute(&mut self) {
        self.muted_depth.get_or_insert(self.depth);
    }

    fn is_muted(&self) -> bool {
        self.record_level.is_some() || self.muted_depth.is_some()
    }

    fn is_in_comment(&self) -> bool {
        self.block.text.trim_start().starts_with("<!--")
    }

    fn end_block(&mut self) {
        let is_comment = self.is_in_comment();
        let block = std::mem::replace(&mut self.block, Passage::new(Style::Prose));
        if is_comment || block.text.trim().is_empty() && block.links.is_empty() {
            return;
        }
        let sentences = sentences_of(&block.text);
        // A date at either end is that of the whole block. Elsewhere it is that of its sentence.
        let is_dated = sentences.first().is_some_and(|first| has_date(first))
            || sentences
                .last()
                .is_some_and(|it| it.len() < 40 && has_date(it));
        let introduction = sentences.last().filter(|_| block.style == Style::Prose);
        self.is_next_muted = introduction.is_some_and(|last| introduces_the_unwanted(last))
            || is_dated && (self.depth > 0 || block.text.trim_end().ends_with(':'));
        if is_dated || self.is_muted() {
            return;
        }
        let mut start = 0;
        for sentence in sentences {
            if sentence.len() <= MAX_PASSAGE_BYTES && !has_date(sentence) {
                self.passages
                    .push(block.part(start..start + sentence.len()));
            }
            start += sentence.len() + 1;
        }
    }

    fn read_code(&mut self, text: &str, line: usize) {
        let is_block_muted = self.is_muted();
        let Some(code) = &mut self.code else { return };
        // A comment such as "# Wrong:" holds until the next one, or a blank line.
        let bare = text.trim();
        if let Some(comment) = bare.strip_prefix("//").or(bare.strip_prefix('#')) {
            code.is_muted = introduces_the_unwanted(&format!("{comment}:"));
        }
        code.is_muted &= !bare.is_empty();
        code.has_changed_folder |= bare.split(' ').any(|word| ["cd", "(cd"].contains(&word));
        if !is_block_muted && !code.is_muted && text.len() <= MAX_PASSAGE_BYTES && !has_date(text) {
            let mut passage = Passage::new(code.style);
            passage.has_changed_folder = code.has_changed_folder;
            passage.push(text, line);
            self.passages.push(passage);
        }
    }
}
