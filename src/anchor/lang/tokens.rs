//! A definition as a stream of tokens, without what a formatter or a documentation pass changes.
//!
//! Every node with several parts is bracketed. So the shape of the tree counts, and with it
//! indented blocks and the effect of parentheses, while the parentheses themselves can go.
//! Fingerprints are stored data: any change to this stream needs a new version in `fingerprint`.

use std::borrow::Cow;

use tree_sitter::Node;

use super::behaviour::Disregarded;
use super::definitions::Definition;
use super::rules::{Grouping, Literal, Punctuation, Rules, Visit, text};
use super::{lexer, literals};
use crate::anchor::fingerprint::{CLOSE, OPEN};

/// Below this depth a node counts as plain text, which keeps the stack small.
const MAX_DEPTH: usize = 200;
/// Begins the token of a string, and so tells it from a name.
const STRING_MARK: &str = "\"";

pub fn of<'a>(
    rules: &dyn Rules,
    definition: &Definition<'a>,
    source: &'a str,
) -> Vec<Cow<'a, str>> {
    disregarding(rules, definition, source, &Disregarded::default())
}

pub fn disregarding<'a>(
    rules: &dyn Rules,
    definition: &Definition<'a>,
    source: &'a str,
    disregarded: &Disregarded,
) -> Vec<Cow<'a, str>> {
    let mut stream = Stream {
        rules,
        disregarded,
        source,
        listed: definition.listed,
        tokens: Vec::new(),
    };
    for node in definition.nodes() {
        stream.node(node, "", 0);
    }
    stream.tokens.retain(|token| !token.is_empty());
    stream.tokens
}

/// The same for any statement.
pub fn of_node<'a>(rules: &dyn Rules, node: Node<'a>, source: &'a str) -> Vec<Cow<'a, str>> {
    let mut stream = Stream {
        rules,
        disregarded: &Disregarded::default(),
        source,
        listed: None,
        tokens: Vec::new(),
    };
    stream.node(node, node.parent().map_or("", |parent| parent.kind()), 0);
    stream.tokens.retain(|token| !token.is_empty());
    stream.tokens
}

struct Stream<'a, 'r> {
    rules: &'r dyn Rules,
    disregarded: &'r Disregarded,
    source: &'a str,
    listed: Option<Node<'a>>,
    /// An empty token is a place that was kept for a bracket.
    tokens: Vec<Cow<'a, str>>,
}

impl<'a> Stream<'a, '_> {
    fn node(&mut self, node: Node<'a>, parent: &'a str, depth: usize) {
        let at = Visit {
            node,
            kind: node.kind(),
            text: text(node, self.source),
            parent,
            source: self.source,
        };
        if self.rules.is_comment(node) || node.is_missing() || self.rules.is_ignored(&at) {
            return;
        }
        if let Some(stand_in) = self.disregarded.replaced.get(&node.id()) {
            self.push(stand_in.clone());
        } else if depth > MAX_DEPTH {
            self.push(literals::without_layout(at.text));
        } else if node.is_named()
            && let Some(literal) = self.rules.literal(&at)
        {
            self.literal(&at, literal, depth);
        } else if node.child_count() == 0 {
            self.push(at.text.trim());
        } else {
            self.branch(&at, depth);
        }
    }

    fn branch(&mut self, at: &Visit<'a>, depth: usize) {
        let children: Vec<Node<'a>> = at.node.children(&mut at.node.walk()).collect();
        let mut items = children.clone();
        items.retain(|&child| child.is_named() && !self.rules.is_comment(child));
        if let [inner] = items[..]
            && self.rules.only_wraps(at, inner)
        {
            return self.node(inner, at.parent, depth + 1);
        }

        let bracket = self.tokens.len();
        self.tokens.push("".into());
        let parts = self.children(at, &children, &items, depth);
        let opening = match self.rules.grouping(at.node) {
            Grouping::Always(opening) => Some(opening),
            Grouping::IfSeveralParts if parts > 1 => Some(OPEN),
            Grouping::IfSeveralStatements if parts > 1 => Some(";"),
            _ => None,
        };
        if let Some(opening) = opening {
            self.tokens[bracket] = opening.into();
            self.push(CLOSE);
        } else if self.tokens.len() == bracket + 1 {
            // Nothing in it counts, so it must not look like a part of its parent.
            self.tokens.pop();
        }
    }

    /// Returns how many of them gave any token.
    fn children(
        &mut self,
        at: &Visit<'a>,
        children: &[Node<'a>],
        items: &[Node<'a>],
        depth: usize,
    ) -> usize {
        // Of the names that a declaration lists, only our own counts.
        let listed = self.listed.filter(|own| children.contains(own));
        let mut parts = 0;
        let mut read_to = at.node.start_byte();
        for (index, &child) in children.iter().enumerate() {
            let tokens_before = self.tokens.len();
            self.gap(read_to, child.start_byte());
            read_to = child.end_byte();
            if listed.is_some_and(|own| child != own && [own.kind(), ","].contains(&child.kind())) {
                continue;
            }
            let counts = child.is_named() || {
                let mut later = children[index + 1..].iter();
                let next = later.find(|&&next| !self.rules.is_comment(next));
                let punctuation = Punctuation {
                    token: child.kind(),
                    is_first: index == 0,
                    next: next.map(Node::kind),
                    items,
                };
                !self.rules.is_optional(at, &punctuation)
            };
            if counts {
                self.node(child, at.kind, depth + 1);
            }
            if self.tokens.len() > tokens_before {
                parts += 1;
            }
        }
        self.gap(read_to, at.node.end_byte());
        parts
    }

    /// Grammars have no node for some tokens. Those count too.
    fn gap(&mut self, from: usize, to: usize) {
        let between = self.source.get(from..to).unwrap_or_default();
        let between = between.trim_matches(|c: char| c.is_whitespace() || c == '\\');
        if between.is_empty() || !self.rules.hides_separators() {
            return self.push(between);
        }
        for token in lexer::tokens(&self.rules.lexicon(), between) {
            if token.text != ";" {
                self.push(token.text);
            }
        }
    }

    fn literal(&mut self, at: &Visit<'a>, literal: Literal, depth: usize) {
        match literal {
            Literal::String => self.string(&[at.node], STRING_MARK, depth),
            Literal::QuotedName => self.string(&[at.node], "", depth),
            Literal::Concatenation => {
                let mut pieces: Vec<_> = at.node.named_children(&mut at.node.walk()).collect();
                pieces.retain(|&piece| !self.rules.is_comment(piece));
                self.string(&pieces, STRING_MARK, depth);
            }
            Literal::Number => self.push(literals::number(at.text)),
            Literal::Verbatim => self.push(at.text),
            Literal::Spelled(text) => self.push(text),
            Literal::Unparsed => self.push(literals::without_layout(at.text)),
            Literal::Prose => {
                for word in at.text.split_whitespace() {
                    self.push(word);
                }
            }
        }
    }

    /// The text of all pieces becomes one token, so it does not matter how a string is split over
    /// lines. Code inside the string ends that token, and another begins after it.
    fn string(&mut self, pieces: &[Node<'a>], mark: &str, depth: usize) {
        let (rules, source) = (self.rules, self.source);
        let mut token = mark.to_owned();
        for (index, &piece) in pieces.iter().enumerate() {
            let literal = text(piece, source);
            let (prefix, quoted) = literals::split_prefix(literal);
            if quoted.len() < 2 {
                // It has no quotes, like the name of a macro among strings.
                token += &format!("\0{literal}\0");
                continue;
            }
            if index == 0 {
                token.insert_str(0, &rules.string_prefix(literal));
            }
            let content = |from: usize, to: usize| {
                rules.string_content(literal, source.get(from..to).unwrap_or_default())
            };
            let quotes = rules.quote_count(literal);
            let mut read_to = piece.start_byte() + prefix.len() + quotes;
            for child in piece.named_children(&mut piece.walk()) {
                if rules.is_interpolation(child) {
                    // The grammar of Bash takes a space before `$` for part of that sign.
                    let code = text(child, source).trim_start();
                    token += &content(read_to, child.end_byte() - code.len());
                    self.push(std::mem::take(&mut token));
                    self.node(child, piece.kind(), depth + 1);
                    read_to = child.end_byte();
                }
            }
            token += &content(read_to, piece.end_byte() - quotes);
        }
        self.push(token);
    }

    fn push(&mut self, token: impl Into<Cow<'a, str>>) {
        let token = token.into();
        if !token.is_empty() {
            self.tokens.push(token);
        }
    }
}
