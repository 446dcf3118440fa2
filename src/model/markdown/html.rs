//! The HTML that people put in Markdown, cut into tags and text.
//!
//! This decides what is shown, and not what is safe. A tag that is misread here becomes text, since
//! [`super::tree`] has no way to say a script or a handler.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser};
use regex::{Captures, Regex};

pub enum Piece<'a> {
    Text(&'a str),
    Tag(HtmlTag<'a>),
}

pub struct HtmlTag<'a> {
    /// As it was written, with its brackets.
    pub written: &'a str,
    pub name: &'a str,
    pub is_closing: bool,
    attributes: &'a str,
}

/// The patterns are fixed, and the tests of `tree` show that they compile.
type Pattern = LazyLock<Result<Regex, regex::Error>>;

/// Comments are left out.
pub fn pieces(html: &str) -> Vec<Piece<'_>> {
    static TAG: Pattern = LazyLock::new(|| {
        Regex::new(r#"(?s)<!--.*?-->|<(/?)([A-Za-z][-A-Za-z0-9]*)((?:[^<>"']|"[^"]*"|'[^']*')*)>"#)
    });
    let mut pieces = Vec::new();
    let mut from = 0;
    for found in TAG.iter().flat_map(|tag| tag.captures_iter(html)) {
        let whole = found.get_match();
        pieces.push(Piece::Text(&html[from..whole.start()]));
        from = whole.end();
        if let (Some(name), Some(attributes)) = (found.get(2), found.get(3)) {
            pieces.push(Piece::Tag(HtmlTag {
                written: whole.as_str(),
                name: name.as_str(),
                is_closing: !found[1].is_empty(),
                attributes: attributes.as_str(),
            }));
        }
    }
    pieces.push(Piece::Text(&html[from..]));
    pieces
}

impl HtmlTag<'_> {
    pub fn attribute(&self, name: &str) -> Option<String> {
        static ATTRIBUTE: Pattern =
            LazyLock::new(|| Regex::new(r#"([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))"#));
        let mut all = ATTRIBUTE
            .iter()
            .flat_map(|pattern| pattern.captures_iter(self.attributes));
        let found = all.find(|found| found[1].eq_ignore_ascii_case(name))?;
        let value = found.get(2).or(found.get(3)).or(found.get(4))?;
        Some(decoded(value.as_str()))
    }
}

/// With a character for each entity, such as `&amp;`.
pub fn decoded(text: &str) -> String {
    static ENTITY: Pattern = LazyLock::new(|| Regex::new("&#?[A-Za-z0-9]+;"));
    // The Markdown parser has the table of their names.
    let character = |entity: &Captures<'_>| {
        let texts = Parser::new(&entity[0]).filter_map(|event| match event {
            Event::Text(text) => Some(text.into_string()),
            _ => None,
        });
        texts.collect::<String>()
    };
    match ENTITY.as_ref() {
        Ok(entity) => entity.replace_all(text, character).into_owned(),
        Err(_) => text.to_owned(),
    }
}
