//! An entry's text, with each link and picture led to its target or to nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::catalog::{Catalog, Listed};
use super::pictures::Pictures;
use super::web::Web;
use crate::model::markdown::tree::{Element, Node, Target};
use crate::model::record::is_record_path;
use crate::model::{markdown, secret};
use crate::project::PrivateFiles;
use crate::store::{Scope, Stored};

const WEB_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

pub struct Linker<'a, 'p> {
    pub catalog: &'a Catalog,
    pub web: &'a Web<'p>,
    pub private: &'a PrivateFiles<'p>,
    pub pictures: &'a mut Pictures<'p>,
    /// The entry whose text it is.
    pub from: &'a Stored,
}

impl Linker<'_, '_> {
    pub fn link(&mut self, nodes: Vec<Node>) -> Vec<Node> {
        self.link_within(nodes, true)
    }

    /// `may_add` is false in code and in links, where words do not become links.
    fn link_within(&mut self, nodes: Vec<Node>, may_add: bool) -> Vec<Node> {
        let mut linked = Vec::new();
        for node in nodes {
            match node {
                Node::Text(text) if may_add => self.link_words(&text, &mut linked),
                Node::Text(_) => linked.push(node),
                Node::Element(element) => linked.push(self.link_element(*element, may_add).into()),
            }
        }
        linked
    }

    fn link_element(&mut self, mut element: Element, may_add: bool) -> Element {
        let is_opaque = ["a", "code", "pre", "img"].contains(&element.tag);
        let children = std::mem::take(&mut element.children);
        element.children = self.link_within(children, may_add && !is_opaque);
        if let Some(destination) = element.destination.take() {
            let decoded = markdown::percent_decoded(&destination);
            let is_harmless = secret::find(&decoded).is_empty();
            let destination =
                secret::redact(if is_harmless { &destination } else { &decoded }.trim());
            element.target = Some(match element.tag {
                "img" => self.picture(&destination),
                _ => self.target(&destination),
            });
        } else if element.tag == "code"
            && may_add
            && let Some(target) = self.named_as_code(&element.text())
        {
            return link_to(target, element.into());
        }
        element
    }

    fn picture(&mut self, destination: &str) -> Target {
        match self.path_of(destination) {
            Some(path) => self.pictures.embed(&path, self.private),
            // The page offers it as a link, which loads nothing until someone follows it.
            None => web_address(destination)
                .unwrap_or_else(|| nothing("it is no file of the repository")),
        }
    }

    fn target(&self, destination: &str) -> Target {
        let recorded = self.record_at(destination);
        if let (None, Some(address)) = (&recorded, web_address(destination)) {
            return address;
        }
        let fragment = destination.split_once('#').map(|(_, fragment)| fragment);
        let at = fragment.map(|it| markdown::percent_decoded(it).to_lowercase());
        let is_here = destination.starts_with('#');
        let path = is_here.then(|| self.from.path.clone());
        let Some(path) = path.or(recorded).or_else(|| self.path_of(destination)) else {
            return nothing("This link leads to no web page, and to no file of the repository");
        };
        if let Some(section) = at.as_ref().and_then(|at| self.catalog.section(&path, at)) {
            return to_entry(section, None);
        }
        if is_here {
            return Target::Entry { entry: None, at };
        }
        if let Some(listed) = self.catalog.in_file(&path) {
            return to_entry(listed, at);
        }
        match (self.web.file(&path, None), fragment) {
            (Some(url), None) => Target::Web { url },
            (Some(url), Some(fragment)) => Target::Web {
                url: format!("{url}#{fragment}"),
            },
            (None, _) => nothing(&path),
        }
    }

    /// Records often name each other by their addresses on the forge.
    fn record_at(&self, address: &str) -> Option<String> {
        let mut paths = self.web.paths_in(address).map(markdown::percent_decoded);
        paths.find(|path| is_record_path(path) && self.catalog.in_file(path).is_some())
    }

    /// A note in the brain is about other files than this project's.
    fn path_of(&self, destination: &str) -> Option<String> {
        match self.from.scope {
            Scope::Brain => None,
            Scope::Local => markdown::linked_path("", destination),
            _ => markdown::linked_path(&self.from.path, destination),
        }
    }

    /// For a code span that is a file's path, or a commit's id.
    fn named_as_code(&self, code: &str) -> Option<Target> {
        let is_a_path = code.contains(['/', '.'])
            && !code.contains(char::is_whitespace)
            && code
                .split_terminator('/')
                .all(|part| !["", ".", ".."].contains(&part));
        let url = match self.from.scope {
            Scope::Brain => None,
            _ if is_a_path => self.web.file(code, None),
            _ if code.len() >= 7 => self.web.commit_beginning(code),
            _ => None,
        };
        url.map(|url| Target::Web { url })
    }

    /// Makes links of `[[names]]`, bare addresses and the ids of commits.
    fn link_words(&self, text: &str, nodes: &mut Vec<Node>) {
        static LINKABLE: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
            Regex::new(r#"\[\[[^\[\]\n]+\]\]|https?://[^\s<>"]+|(?-u:\b)[0-9a-f]{7,64}(?-u:\b)"#)
        });
        let mut copied = 0;
        // The pattern is fixed, and the tests show that it compiles.
        for found in LINKABLE.iter().flat_map(|pattern| pattern.find_iter(text)) {
            let mut written = found.as_str();
            let link = if written.starts_with("[[") {
                self.mention(written)
            } else if written.contains("://") {
                written = without_closing_punctuation(written);
                web_address(written).map(|it| link_to(it, Node::Text(written.to_owned())))
            } else {
                let url = self.web.commit_beginning(written);
                url.map(|url| link_to(Target::Web { url }, Node::Text(written.to_owned())))
            };
            if let Some(link) = link {
                nodes.extend([
                    Node::Text(text[copied..found.start()].to_owned()),
                    link.into(),
                ]);
                copied = found.start() + written.len();
            }
        }
        nodes.push(Node::Text(text[copied..].to_owned()));
    }

    /// With no words of its own, the page gives it the entry's title.
    fn mention(&self, written: &str) -> Option<Element> {
        let (name, inner) = markdown::mention_at_start(written)?;
        let words = inner
            .split_once('|')
            .map(|(_, words)| Node::Text(words.to_owned()));
        Some(Element {
            target: Some(to_entry(self.catalog.named(&name)?, None)),
            ..Element::new("a", Vec::from_iter(words))
        })
    }
}

fn web_address(destination: &str) -> Option<Target> {
    let lower = destination.to_lowercase();
    let is_web = WEB_SCHEMES.iter().any(|scheme| lower.starts_with(scheme));
    is_web.then(|| Target::Web {
        url: destination.to_owned(),
    })
}

fn to_entry(listed: &Listed, at: Option<String>) -> Target {
    let entry = Some(listed.key.clone());
    Target::Entry { entry, at }
}

fn nothing(why: &str) -> Target {
    let missing = why.to_owned();
    Target::Nothing { missing }
}

fn link_to(target: Target, content: Node) -> Element {
    Element {
        target: Some(target),
        ..Element::new("a", vec![content])
    }
}

/// A bracket at the end belongs to the address only if the address opened one.
fn without_closing_punctuation(address: &str) -> &str {
    let has_opened = address.contains('(');
    address.trim_end_matches(|c| ".,:;!?'*_]".contains(c) || c == ')' && !has_opened)
}

/// Takes a heading and all that is under it out of a text.
pub fn take_section(nodes: &mut Vec<Node>, name: &str) -> Vec<Node> {
    let is_named = |node| heading(node).is_some_and(|(_, it)| it.eq_ignore_ascii_case(name));
    let Some(start) = nodes.iter().position(is_named) else {
        return Vec::new();
    };
    let level = heading(&nodes[start]).map(|(level, _)| level);
    let is_within = |node: &&Node| heading(node).is_none_or(|(other, _)| Some(other) > level);
    let length = nodes[start + 1..].iter().take_while(is_within).count();
    nodes.drain(start..=start + length).collect()
}

/// Moves these sections up to stand before the first heading.
pub fn put_first(nodes: &mut Vec<Node>, names: &[&str]) {
    let moved = Vec::from_iter(names.iter().flat_map(|name| take_section(nodes, name)));
    let opening = nodes
        .iter()
        .take_while(|node| heading(node).is_none())
        .count();
    nodes.splice(opening..opening, moved);
}

/// Its level and its words.
fn heading(node: &Node) -> Option<(usize, String)> {
    match node {
        Node::Element(element) => Some((element.level()?, element.text())),
        Node::Text(_) => None,
    }
}

/// The keys of the entries that a text links to.
pub fn linked_entries(nodes: &[Node]) -> Vec<String> {
    let mut keys = Vec::new();
    for node in nodes {
        if let Node::Element(element) = node {
            if let Some(Target::Entry { entry, .. }) = &element.target {
                keys.extend(entry.clone());
            }
            keys.extend(linked_entries(&element.children));
        }
    }
    keys
}

/// A sentence of ours that quotes code between backticks. The code is not Markdown.
pub fn with_quoted_code(sentence: &str) -> Vec<Node> {
    let node = |(position, part): (usize, &str)| match position % 2 {
        0 => Node::Text(part.to_owned()),
        _ => Element::new("code", vec![Node::Text(part.to_owned())]).into(),
    };
    sentence.split('`').enumerate().map(node).collect()
}

/// Takes out a credential that only reads as one once its escapes are undone, as in `ghp\_…`.
pub fn redact(nodes: &mut [Node]) {
    for node in nodes {
        match node {
            Node::Text(text) => *text = secret::redact(text),
            Node::Element(element) => {
                // Its name was made of its words.
                let words = [
                    element.detail.clone(),
                    element.id.clone(),
                    element.level().map(|_| element.text()),
                ];
                if words
                    .iter()
                    .flatten()
                    .any(|it| !secret::find(it).is_empty())
                {
                    (element.id, element.detail) = (None, None);
                }
                redact(&mut element.children);
            }
        }
    }
}
