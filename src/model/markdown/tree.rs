//! A text as a tree of elements, for a page to show.
//!
//! No HTML is made of it. An element can have only the fields below, so nothing that someone wrote
//! can become a script, a handler or a style.

use serde::Serialize;

pub(super) const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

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
    /// the width of a picture, or whether a box is checked or unfolded.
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

    pub(super) fn with_detail(self, detail: Option<String>) -> Element {
        Element { detail, ..self }
    }

    pub(super) fn leading_to(self, destination: Option<String>) -> Element {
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
