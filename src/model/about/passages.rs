//! A README's headings and paragraphs as a reader sees them, whether in Markdown or in HTML.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::base::text::one_line;

static HTML_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<!--(?s:.)*?(?:-->|$)|<(/?)([a-zA-Z][a-zA-Z0-9]*)[^>]*>").expect("a fixed pattern")
});
/// What these hold is not the text's own prose.
const ASIDES: [&str; 9] = [
    "details", "ol", "pre", "script", "style", "sup", "svg", "table", "ul",
];

#[derive(Default)]
pub struct Passage {
    /// Its level, if it is a heading.
    pub heading: Option<usize>,
    /// On one line, without images and markup. Code keeps its backticks.
    pub text: String,
    /// How many of its letters are in links.
    linked: usize,
}

impl Passage {
    /// As a row of languages or of pages is.
    pub fn is_mostly_links(&self) -> bool {
        self.linked * 4 > letters(&self.text) * 3
    }
}

/// Lists, tables, code and alerts are left out.
pub fn passages(markdown: &str) -> Vec<Passage> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_GFM | Options::ENABLE_STRIKETHROUGH;
    // The definition of a link may lie beyond the part of the file that is read.
    let as_link = |_| Some(("".into(), "".into()));
    let mut reader = Reader::default();
    for event in Parser::new_with_broken_link_callback(markdown, options, Some(as_link)) {
        reader.take(event);
    }
    reader.end_passage();
    reader.passages
}

#[derive(Default)]
struct Reader {
    passages: Vec<Passage>,
    current: Passage,
    /// How deep it is in Markdown that is left out.
    skipped_depth: usize,
    /// The same for HTML.
    aside_depth: usize,
    is_in_link: bool,
    /// A block of HTML, which comes line by line.
    html: String,
}

impl Reader {
    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Start(_) if self.skipped_depth > 0 => self.skipped_depth += 1,
            Event::End(_) if self.skipped_depth > 0 => self.skipped_depth -= 1,
            _ if self.skipped_depth > 0 => {}
            Event::Start(
                Tag::Image { .. }
                | Tag::List(_)
                | Tag::Table(_)
                | Tag::CodeBlock(_)
                | Tag::Strikethrough
                | Tag::BlockQuote(Some(_)),
            ) => self.skipped_depth = 1,
            Event::Start(Tag::Heading { level, .. }) => self.begin_heading(level as usize),
            Event::Start(Tag::Link { .. }) => self.is_in_link = true,
            Event::End(TagEnd::Link) => self.is_in_link = false,
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => self.end_passage(),
            Event::End(TagEnd::HtmlBlock) => {
                let html = std::mem::take(&mut self.html);
                self.take_html(&html);
                self.end_passage();
            }
            Event::Html(line) => self.html += &line,
            Event::InlineHtml(tag) => self.take_html(&tag),
            Event::Text(text) => self.add(&text),
            Event::Code(code) => self.add(&format!("`{code}`")),
            Event::SoftBreak | Event::HardBreak => self.add(" "),
            _ => {}
        }
    }

    fn take_html(&mut self, html: &str) {
        let mut from = 0;
        for tag in HTML_TAG.captures_iter(html) {
            let whole = tag.get_match();
            self.add_html_text(&html[from..whole.start()]);
            from = whole.end();
            if let Some(name) = tag.get(2) {
                self.take_tag(&name.as_str().to_lowercase(), tag[1].is_empty());
            }
        }
        // A tag that is cut off is no text.
        self.add_html_text(html[from..].split('<').next().unwrap_or_default());
    }

    fn take_tag(&mut self, name: &str, opens: bool) {
        match name.as_bytes() {
            b"a" => self.is_in_link = opens,
            b"br" if self.current.heading.is_some() => self.add(" - "),
            b"br" => self.add(" "),
            [b'h', level @ b'1'..=b'6'] if opens => self.begin_heading(usize::from(level - b'0')),
            // A heading may hold these.
            b"p" | b"div" if self.current.heading.is_some() => self.add(" "),
            b"p" | b"div" | b"hr" | [b'h', b'1'..=b'6'] => self.end_passage(),
            _ if !ASIDES.contains(&name) => {}
            _ if opens => self.aside_depth += 1,
            _ => self.aside_depth = self.aside_depth.saturating_sub(1),
        }
    }

    /// Markdown's parser knows HTML's entities, and badges are often Markdown inside HTML.
    fn add_html_text(&mut self, text: &str) {
        if text.starts_with(char::is_whitespace) {
            self.add(" ");
        }
        for event in Parser::new(&one_line(text)) {
            if !matches!(event, Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock)) {
                self.take(event);
            }
        }
        if text.ends_with(char::is_whitespace) {
            self.add(" ");
        }
    }

    fn add(&mut self, text: &str) {
        if self.aside_depth == 0 {
            self.current.text += text;
            if self.is_in_link {
                self.current.linked += letters(text);
            }
        }
    }

    fn begin_heading(&mut self, level: usize) {
        self.end_passage();
        self.current.heading = Some(level);
    }

    fn end_passage(&mut self) {
        let mut passage = std::mem::take(&mut self.current);
        let words = passage.text.split_whitespace();
        let words: Vec<&str> = words.filter(|word| !is_emoji_code(word)).collect();
        passage.text = words.join(" ");
        // A title may be only a logo.
        if letters(&passage.text) > 0 || (passage.heading.is_some() && self.aside_depth == 0) {
            self.passages.push(passage);
        }
    }
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).count()
}

/// Such as `:rocket:`.
fn is_emoji_code(word: &str) -> bool {
    word.len() > 2 && word.starts_with(':') && word.ends_with(':')
}
