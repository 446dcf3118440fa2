//! The HTML that people put in Markdown, cut into tags and text.
//!
//! This decides what is shown, and not what is safe. A tag that is misread here becomes text, since
//! [`super::tree`] has no way to say a script or a handler.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser};
use regex::{Captures, Regex};

const KEPT: &str = "a b blockquote br caption center code col colgroup dd del details div dl dt em h1 \
    h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p picture pre s small source span strong sub summary \
    sup table tbody td tfoot th thead tr u ul";

pub enum Piece<'a> {
    Text(&'a str),
    Tag(HtmlTag<'a>),
}

pub struct HtmlTag<'a> {
    /// As it was written, with its brackets.
    pub written: &'a str,
    /// In lower case. There is none unless it is plain layout.
    pub name: Option<&'static str>,
    pub is_closing: bool,
    attributes: &'a str,
}

/// The patterns are fixed, and the tests of `to_tree` show that they compile.
type Pattern = LazyLock<Result<Regex, regex::Error>>;

/// Comments are left out.
pub fn pieces(html: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut rest = html;
    while let Some((before, after)) = rest.split_once("<!--")
        && let Some((_, after)) = after.split_once("-->")
    {
        cut(before, &mut pieces);
        rest = after;
    }
    cut(rest, &mut pieces);
    pieces
}

/// No tag goes on past a `<`, so no part of the text is searched twice.
fn cut<'a>(html: &'a str, pieces: &mut Vec<Piece<'a>>) {
    static TAG: Pattern = LazyLock::new(|| {
        Regex::new(r#"<(/?)([A-Za-z][-A-Za-z0-9]*)([\s/](?:[^<>"']|"[^<"]*"|'[^<']*')*|)>"#)
    });
    let mut from = 0;
    for found in TAG.iter().flat_map(|tag| tag.captures_iter(html)) {
        let (written, [slash, name, attributes]) = found.extract();
        pieces.push(Piece::Text(&html[from..found.get_match().start()]));
        from = found.get_match().end();
        pieces.push(Piece::Tag(HtmlTag {
            written,
            name: kept_name(name),
            is_closing: !slash.is_empty(),
            attributes,
        }));
    }
    pieces.push(Piece::Text(&html[from..]));
}

/// In mixed case it is rather the name of a type, as in `Vec<Table>`.
fn kept_name(written: &str) -> Option<&'static str> {
    let is_mixed = written.contains(char::is_uppercase) && written.contains(char::is_lowercase);
    KEPT.split_whitespace()
        .find(|it| !is_mixed && it.eq_ignore_ascii_case(written))
}

impl HtmlTag<'_> {
    pub fn has(&self, name: &str) -> bool {
        let mut words = self.attributes.split([' ', '\n', '=']);
        words.any(|word| word.eq_ignore_ascii_case(name))
    }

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
