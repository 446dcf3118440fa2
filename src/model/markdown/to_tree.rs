//! Reads a text into a [`super::tree`]. HTML in it is kept where it is plain layout, such as
//! `<details>`, and otherwise reads as it was typed.

use std::collections::{HashMap, HashSet};

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::html::{self, HtmlTag, Piece};
use super::structure::{heading_slug, numbered};
use super::tree::{Element, HEADINGS, Node};

/// What is nested more deeply loses its elements and keeps its text, so that any walk may recurse.
const MAX_DEPTH: usize = 40;
const WITHOUT_CONTENT: [&str; 3] = ["br", "hr", "img"];
/// They only say how something else looks. A `<picture>` has an `<img>` too, which is shown.
const PASSED_OVER: [&str; 3] = ["col", "colgroup", "source"];

/// Its headings begin at the second level and skip none, since the page's own title is the first.
pub fn to_tree(text: &str) -> Vec<Node> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let events = || Parser::new_ext(text, options);
    let mut builder = Builder::default();
    if text.contains("</") {
        builder.closed_tags = closed_tags(events());
    }
    for event in events() {
        builder.take(event);
    }
    while !builder.open.is_empty() {
        builder.close();
    }
    builder.top
}

fn closed_tags<'a>(events: impl Iterator<Item = Event<'a>>) -> HashSet<&'static str> {
    let mut names = HashSet::new();
    for event in events {
        if let Event::Html(html) | Event::InlineHtml(html) = event {
            names.extend(
                html::pieces(&html)
                    .into_iter()
                    .filter_map(|piece| match piece {
                        Piece::Tag(tag) if tag.is_closing => tag.name,
                        _ => None,
                    }),
            );
        }
    }
    names
}

/// For a tag that needs no end tag, the elements that it stands in.
fn parents_of(name: &str) -> &'static [&'static str] {
    match name {
        "li" => &["ul", "ol"],
        "dt" | "dd" => &["dl"],
        "td" | "th" => &["tr"],
        "tr" => &["table", "thead", "tbody", "tfoot"],
        "thead" | "tbody" | "tfoot" | "caption" => &["table"],
        _ => &[],
    }
}

#[derive(Default)]
struct Builder {
    top: Vec<Node>,
    open: Vec<Open>,
    /// How many elements have begun, and not ended, beyond the greatest depth.
    too_deep: usize,
    /// A tag that is never closed is more likely a placeholder, as in `FROM <table>`.
    closed_tags: HashSet<&'static str>,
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

impl Builder {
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
                bare("pre").with_detail(language.map(str::to_owned))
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
        let Some(name) = tag.name else {
            return self.add_text(tag.written);
        };
        let is_understood = if PASSED_OVER.contains(&name) {
            self.open.last().is_some_and(|open| open.is_html)
        } else if tag.is_closing {
            let is_open = self.close_up_to(&[name]);
            if is_open {
                self.close();
            }
            is_open
        } else if WITHOUT_CONTENT.contains(&name) {
            self.add(element_of_html(name, tag));
            true
        } else {
            let has_place = match parents_of(name) {
                [] => self.closed_tags.contains(name),
                parents => self.close_up_to(parents),
            };
            let is_kept = has_place && self.open.len() < MAX_DEPTH;
            if is_kept {
                let (element, is_html) = (element_of_html(name, tag), true);
                self.open.push(Open { element, is_html });
            }
            is_kept
        };
        if !is_understood {
            self.add_text(tag.written);
        }
    }

    /// Closes what is open within the nearest of these HTML elements, if there is one. No tag reaches
    /// out of a paragraph or any other part of the Markdown.
    fn close_up_to(&mut self, names: &[&str]) -> bool {
        let mut within = self.open.iter().rev().take_while(|open| open.is_html);
        let inner = within.position(|open| names.contains(&open.element.tag));
        for _ in 0..inner.unwrap_or(0) {
            self.close();
        }
        inner.is_some()
    }

    fn close(&mut self) {
        let Some(Open { mut element, .. }) = self.open.pop() else {
            return;
        };
        if let Some(level) = element.level() {
            self.outline.retain(|above| *above < level);
            self.outline.push(level);
            element.tag = HEADINGS[self.outline.len().min(HEADINGS.len() - 1)];
            element.id = Some(numbered(heading_slug(&element.text()), &mut self.slugs));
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
        "ol" => bare.with_detail(tag.attribute("start")),
        "details" => bare.with_detail(tag.has("open").then(|| "open".to_owned())),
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
            ("*a <b>b* c</b> d", "p(em(a b(b)) c</b> d)"),
            (
                "`</table>` FROM <table> x",
                "p(code(</table>) FROM <table> x)",
            ),
            ("a<BR>b Vec<Img> <li>", "p(abr()b Vec<Img> <li>)"),
            ("<ul><li>a<li>b</ul>", "ul(li(a)li(b))"),
            (
                "<table><caption>c</caption><col><tr><td>a<td>b<tr><td>c</table>",
                "table(caption(c)tr(td(a)td(b))tr(td(c)))",
            ),
            ("|a|\n|-|\n|b|", "table(thead(tr(th(a)))tr(td(b)))"),
        ] {
            assert_eq!(outline(&to_tree(text)), expected, "{text}");
        }
    }

    #[test]
    fn headings_begin_at_the_second_level_and_each_has_its_own_name() {
        let nodes = to_tree("### Why?\n###### Cost\n# Why\n");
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
            let shown = outline(&to_tree(&text));
            assert!(shown.contains("deep") && shown.contains("after"));
            assert!(shown.matches('(').count() <= MAX_DEPTH + 1);
        }
    }
}
