//! A text as a tree of elements, for a page to show.
//!
//! No HTML is made of it. An element can have only the fields below, so nothing that someone wrote
//! can become a script, a handler or a style. HTML in the text is kept where it is plain layout, such
//! as `<details>`, and otherwise reads as it was typed.

use std::collections::{HashMap, HashSet};

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use serde::Serialize;

use super::html::{self, HtmlTag, Piece};
use super::structure::heading_slug;

/// What is nested more deeply loses its elements and keeps its text, so that any walk may recurse.
const MAX_DEPTH: usize = 40;
const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];
const WITHOUT_CONTENT: [&str; 3] = ["br", "hr", "img"];
const KEPT_HTML: &str = "a b blockquote br center code dd del details div dl dt em h1 h2 h3 h4 h5 h6 \
    hr i img ins kbd li mark ol p picture pre s small span strong sub summary sup table tbody td \
    tfoot th thead tr u ul";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Element(Box<Element>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Element {
    pub tag: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Node>,
    /// What a link or a picture names, as it was written. It is never handed to the page.
    #[serde(skip)]
    pub destination: Option<String>,
    /// What the destination turned out to be.
    #[serde(flatten)]
    pub target: Option<Target>,
    /// The name by which a link finds this place in the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The language of code, the side of a cell, the sort of a quotation, the first number of a list,
    /// the width of a picture, or whether a box is checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// How many columns and rows a cell takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<(u8, u8)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Target {
    Web {
        url: String,
    },
    /// With no entry, a place in the same text.
    Entry {
        entry: Option<String>,
        at: Option<String>,
    },
    /// By its position among the page's pictures.
    Picture {
        picture: usize,
    },
    /// Why it is not shown or followed.
    Nothing {
        missing: String,
    },
}

impl Element {
    pub fn new(tag: &'static str, children: Vec<Node>) -> Element {
        Element {
            tag,
            children,
            ..Element::default()
        }
    }

    /// From 1 for the most important, if it is a heading.
    pub fn level(&self) -> Option<usize> {
        Some(HEADINGS.iter().position(|it| *it == self.tag)? + 1)
    }

    pub fn text(&self) -> String {
        let text = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(element) => element.text(),
        };
        self.children.iter().map(text).collect()
    }

    fn with_detail(self, detail: Option<String>) -> Element {
        Element { detail, ..self }
    }

    fn leading_to(self, destination: Option<String>) -> Element {
        Element {
            destination,
            ..self
        }
    }
}

impl From<Element> for Node {
    fn from(element: Element) -> Node {
        Node::Element(Box::new(element))
    }
}

/// Its headings begin at the second level and skip none, since the page's own title is the first.
pub fn parse(text: &str) -> Vec<Node> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let mut builder = Builder {
        closed_tags: closed_tags(text),
        ..Builder::default()
    };
    for event in Parser::new_ext(text, options) {
        builder.take(event);
    }
    while !builder.open.is_empty() {
        builder.close();
    }
    builder.top
}

fn closed_tags(text: &str) -> HashSet<&str> {
    let after_openings = text.split("</").skip(1);
    let names = after_openings.filter_map(|rest| Some(rest.split_once('>')?.0.trim_end()));
    names.collect()
}

#[derive(Default)]
struct Builder<'a> {
    top: Vec<Node>,
    open: Vec<Open>,
    /// How many elements have begun, and not ended, beyond the greatest depth.
    too_deep: usize,
    /// A tag that is never closed is more likely a placeholder, as in `FROM <table>`.
    closed_tags: HashSet<&'a str>,
    /// The block of HTML that is being read, since a tag may go on over several lines.
    html: String,
    columns: Vec<Alignment>,
    /// The levels, as they were written, of the headings above this place.
    outline: Vec<usize>,
    slugs: HashMap<String, usize>,
}

struct Open {
    element: Element,
    is_html: bool,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>) {
        let bare = |tag| Element::new(tag, Vec::new());
        match event {
            Event::Start(Tag::HtmlBlock) => {}
            Event::Html(html) => self.html += &html,
            Event::End(TagEnd::HtmlBlock) => {
                let block = std::mem::take(&mut self.html);
                self.take_html(&block);
            }
            Event::InlineHtml(html) => self.take_html(&html),
            Event::Start(_) if self.open.len() >= MAX_DEPTH => self.too_deep += 1,
            Event::Start(tag) => {
                let element = self.element_for(tag);
                let is_html = false;
                self.open.push(Open { element, is_html });
            }
            Event::End(_) if self.too_deep > 0 => self.too_deep -= 1,
            Event::End(_) => {
                while self.open.last().is_some_and(|open| open.is_html) {
                    self.close();
                }
                self.close();
            }
            Event::Text(text) | Event::InlineMath(text) | Event::DisplayMath(text) => {
                self.add_text(&text);
            }
            Event::Code(code) => self.add(Element::new("code", vec![Node::Text(code.to_string())])),
            Event::SoftBreak => self.add_text("\n"),
            Event::HardBreak => self.add(bare("br")),
            Event::Rule => self.add(bare("hr")),
            Event::TaskListMarker(is_checked) => {
                self.add(bare("checkbox").with_detail(is_checked.then(|| "checked".to_owned())));
            }
            Event::FootnoteReference(name) => {
                let link = Element::new("a", vec![Node::Text(format!("[{name}]"))]);
                let link = link.leading_to(Some(format!("#{}", footnote_id(&name))));
                self.add(Element::new("sup", vec![link.into()]));
            }
        }
    }

    fn element_for(&mut self, tag: Tag<'_>) -> Element {
        let bare = |tag| Element::new(tag, Vec::new());
        match tag {
            Tag::Paragraph => bare("p"),
            Tag::Heading { level, .. } => bare(HEADINGS[level as usize - 1]),
            Tag::BlockQuote(kind) => {
                bare("blockquote").with_detail(kind.map(|it| format!("{it:?}")))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => bare("pre"),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let language = info.split([' ', ',', '{']).find(|word| !word.is_empty());
                bare("pre").with_detail(language.map(str::to_lowercase))
            }
            Tag::List(None) => bare("ul"),
            Tag::List(Some(first)) => bare("ol").with_detail(Some(first.to_string())),
            Tag::Item => bare("li"),
            Tag::FootnoteDefinition(name) => Element {
                id: Some(footnote_id(&name)),
                ..bare("footnote").with_detail(Some(name.to_string()))
            },
            Tag::Table(columns) => {
                self.columns = columns;
                bare("table")
            }
            Tag::TableHead => bare("head"),
            Tag::TableRow => bare("tr"),
            Tag::TableCell => self.cell(),
            Tag::Emphasis => bare("em"),
            Tag::Strong => bare("strong"),
            Tag::Strikethrough => bare("del"),
            Tag::Link {
                link_type: LinkType::Email,
                dest_url,
                ..
            } => bare("a").leading_to(Some(format!("mailto:{dest_url}"))),
            Tag::Link { dest_url, .. } => bare("a").leading_to(Some(dest_url.to_string())),
            Tag::Image { dest_url, .. } => bare("img").leading_to(Some(dest_url.to_string())),
            // The options that give the others are off.
            _ => bare("span"),
        }
    }

    fn cell(&self) -> Element {
        let row = self.open.last().map(|open| &open.element);
        let is_head = row.is_some_and(|row| row.tag == "head");
        let side = match self.columns.get(row.map_or(0, |row| row.children.len())) {
            Some(Alignment::Center) => Some("center".to_owned()),
            Some(Alignment::Right) => Some("right".to_owned()),
            _ => None,
        };
        Element::new(if is_head { "th" } else { "td" }, Vec::new()).with_detail(side)
    }

    fn take_html(&mut self, html: &str) {
        for piece in html::pieces(html) {
            match piece {
                Piece::Text(text) => self.add_text(&html::decoded(text)),
                Piece::Tag(tag) => self.take_tag(&tag),
            }
        }
    }

    fn take_tag(&mut self, tag: &HtmlTag<'_>) {
        // A `<picture>` has an `<img>` too, which is the one that is shown.
        if tag.name == "source"
            && self
                .open
                .last()
                .is_some_and(|it| it.element.tag == "picture")
        {
            return;
        }
        let Some(name) = KEPT_HTML.split_whitespace().find(|it| *it == tag.name) else {
            return self.add_text(tag.written);
        };
        if tag.is_closing {
            let mut within = self.open.iter().rev().take_while(|open| open.is_html);
            let inner = within.position(|open| open.element.tag == name);
            for _ in 0..inner.map_or(0, |inner| inner + 1) {
                self.close();
            }
        } else if WITHOUT_CONTENT.contains(&name) {
            self.add(element_of_html(name, tag));
        } else if !self.closed_tags.contains(name) {
            self.add_text(tag.written);
        } else if self.open.len() < MAX_DEPTH {
            let (element, is_html) = (element_of_html(name, tag), true);
            self.open.push(Open { element, is_html });
        }
    }

    fn close(&mut self) {
        let Some(Open { mut element, .. }) = self.open.pop() else {
            return;
        };
        if let Some(level) = element.level() {
            self.outline.retain(|above| *above < level);
            self.outline.push(level);
            element.tag = HEADINGS[self.outline.len().min(HEADINGS.len() - 1)];
            let slug = heading_slug(&element.text());
            let repeats = self.slugs.entry(slug.clone()).or_default();
            element.id = Some(match *repeats {
                0 => slug,
                count => format!("{slug}-{count}"),
            });
            *repeats += 1;
        }
        if element.tag == "head" {
            element = Element::new("thead", vec![Element::new("tr", element.children).into()]);
        }
        self.add(element);
    }

    fn siblings(&mut self) -> &mut Vec<Node> {
        match self.open.last_mut() {
            Some(open) => &mut open.element.children,
            None => &mut self.top,
        }
    }

    fn add(&mut self, element: Element) {
        self.siblings().push(element.into());
    }

    fn add_text(&mut self, text: &str) {
        let siblings = self.siblings();
        match siblings.last_mut() {
            Some(Node::Text(earlier)) => *earlier += text,
            _ if text.is_empty() => {}
            _ => siblings.push(Node::Text(text.to_owned())),
        }
    }
}

fn element_of_html(name: &'static str, tag: &HtmlTag<'_>) -> Element {
    let bare = Element::new(name, Vec::new());
    let count = |name| tag.attribute(name).and_then(|it| it.parse().ok());
    match name {
        "a" => Element {
            id: tag.attribute("id").or_else(|| tag.attribute("name")),
            ..bare.leading_to(tag.attribute("href"))
        },
        "img" => Element::new(name, Vec::from_iter(tag.attribute("alt").map(Node::Text)))
            .leading_to(tag.attribute("src"))
            .with_detail(tag.attribute("width")),
        "td" | "th" => Element {
            span: Some((count("colspan").unwrap_or(1), count("rowspan").unwrap_or(1))),
            ..bare
        },
        _ => bare,
    }
}

fn footnote_id(name: &str) -> String {
    format!("note-{}", heading_slug(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Elements as `tag(children)`.
    fn outline(nodes: &[Node]) -> String {
        let of_one = |node: &Node| match node {
            Node::Text(text) => text.trim_matches('\n').to_owned(),
            Node::Element(it) => format!("{}({})", it.tag, outline(&it.children)),
        };
        nodes.iter().map(of_one).collect()
    }

    #[test]
    fn html_is_layout_or_else_reads_as_it_was_typed() {
        for (text, expected) in [
            ("a<br>b <kbd>&lt;C</kbd>", "p(abr()b kbd(<C))"),
            ("<div>&copy; &nope;<!-- no --></div>", "div(© &nope;)"),
            (
                "<details><summary>Why</summary>\n\n*So.*\n\n</details>\n\nEnd",
                "details(summary(Why)p(em(So.)))p(End)",
            ),
            (
                "A Vec<String> FROM <table>",
                "p(A Vec<String> FROM <table>)",
            ),
            ("<script>alert(1)</script>", "<script>alert(1)</script>"),
            ("*a <b>b* c</b> d", "p(em(a b(b)) c d)"),
            ("|a|\n|-|\n|b|", "table(thead(tr(th(a)))tr(td(b)))"),
        ] {
            assert_eq!(outline(&parse(text)), expected, "{text}");
        }
    }

    #[test]
    fn headings_begin_at_the_second_level_and_each_has_its_own_name() {
        let nodes = parse("### Why?\n###### Cost\n# Why\n");
        assert_eq!(outline(&nodes), "h2(Why?)h3(Cost)h2(Why)");
        let id = |node: &Node| match node {
            Node::Element(it) => it.id.clone(),
            Node::Text(_) => None,
        };
        let ids = Vec::from_iter(nodes.iter().filter_map(id));
        assert_eq!(ids, ["why", "cost", "why-1"]);
    }

    #[test]
    fn endless_nesting_keeps_its_text() {
        for opening in [">", "<div>", "- "] {
            let text = format!("{} deep</div>\n\nafter", opening.repeat(50_000));
            let shown = outline(&parse(&text));
            assert!(shown.contains("deep") && shown.contains("after"));
            assert!(shown.matches('(').count() <= MAX_DEPTH + 1);
        }
    }
}
