//! A definition as a stream of tokens, without what a formatter or a documentation pass changes.
//!
//! Every node with several parts is bracketed. So the tree's shape counts, and with it Python's blocks and
//! the effect of parentheses, while the parentheses and separators themselves can go.
//! Fingerprints are stored data: any change to this stream needs a new version in `fingerprint`.

use std::borrow::Cow;

use tree_sitter::Node;

use super::{Language, text};
use crate::anchor::fingerprint::{CLOSE, OPEN};

/// Below this depth a node counts as plain text, which keeps the stack small.
const MAX_DEPTH: usize = 200;

pub fn of<'a>(language: Language, nodes: &[Node<'_>], source: &'a str) -> Vec<Cow<'a, str>> {
    let mut stream = Stream {
        language,
        source,
        tokens: Vec::new(),
    };
    for node in nodes {
        stream.node(*node, "", 0);
    }
    stream.tokens.retain(|token| !token.is_empty());
    stream.tokens
}

struct Stream<'a> {
    language: Language,
    source: &'a str,
    tokens: Vec<Cow<'a, str>>,
}

impl<'a> Stream<'a> {
    fn node(&mut self, node: Node<'_>, parent: &str, depth: usize) {
        let (kind, own) = (node.kind(), text(node, self.source));
        match kind {
            _ if self.is_ignored(node, parent) => {}
            _ if depth > MAX_DEPTH => self.push(without_layout(own)),
            "string" | "string_literal" | "concatenated_string" | "template_string"
                if node.is_named() =>
            {
                self.string(node, parent, depth);
            }
            "raw_string_literal"
            | "interpreted_string_literal"
            | "char_literal"
            | "regex"
            | "format_specifier" => self.push(own),
            "preproc_arg" => self.push(without_layout(own)),
            "jsx_text" => own.split_whitespace().for_each(|word| self.push(word)),
            "number" | "integer" | "float" | "integer_literal" | "float_literal"
            | "number_literal"
                if node.is_named() =>
            {
                self.push(number(own));
            }
            _ if node.child_count() == 0 => self.push(own.trim()),
            _ => self.branch(node, parent, depth),
        }
    }

    fn branch(&mut self, node: Node<'_>, parent: &str, depth: usize) {
        let mut cursor = node.walk();
        let children: Vec<Node<'_>> = node.children(&mut cursor).collect();
        let items: Vec<Node<'_>> = children
            .iter()
            .copied()
            .filter(|child| child.is_named() && !is_comment(*child))
            .collect();
        if let Some(inner) = self.only_wraps(node, parent, &items) {
            return self.node(inner, parent, depth + 1);
        }
        let is_tuple = self.language == Language::Python
            && matches!(
                node.kind(),
                "tuple" | "tuple_pattern" | "expression_list" | "pattern_list"
            );
        // A place for the bracket, in case the node turns out to have several parts.
        let start = self.tokens.len();
        let mut parts = 0;
        let mut from = node.start_byte();
        self.tokens
            .push(if is_tuple { "(,".into() } else { "".into() });
        for (index, &child) in children.iter().enumerate() {
            let before = self.tokens.len();
            self.gap(from, child.start_byte());
            from = child.end_byte();
            let next = || {
                children[index + 1..]
                    .iter()
                    .find(|next| !is_comment(**next))
                    .map(Node::kind)
            };
            if child.is_named()
                || !self.is_optional(child.kind(), index, next(), (node.kind(), parent), &items)
            {
                self.node(child, node.kind(), depth + 1);
            }
            parts += usize::from(self.tokens.len() > before);
        }
        self.gap(from, node.end_byte());
        if is_tuple || parts > 1 && node.kind() != "jsx_element" {
            self.tokens[start] = if is_tuple { "(,".into() } else { OPEN.into() };
            self.push(CLOSE);
        } else if self.tokens.len() == start + 1 {
            self.tokens.pop();
        }
    }

    /// What stands inside brackets that mean nothing.
    fn only_wraps<'t>(&self, node: Node<'t>, parent: &str, items: &[Node<'t>]) -> Option<Node<'t>> {
        let [inner] = *items else { return None };
        let is_bare = |kind: &str| {
            !kind.ends_with("_statement")
                && !kind.ends_with("_declaration")
                && !kind.ends_with("_item")
        };
        match (self.language, node.kind(), parent) {
            (_, "parenthesized_expression" | "parenthesized_type", _) => Some(inner),
            (Language::Python, "tuple_pattern", _) if !text(node, self.source).contains(',') => {
                Some(inner)
            }
            // rustfmt adds and removes these braces as lines grow and shrink.
            (Language::Rust, "block", "match_arm" | "closure_expression") => {
                let ends_in_semicolon = text(inner, self.source).ends_with(';');
                (is_bare(inner.kind())
                    || inner.kind() == "expression_statement"
                        && (!ends_in_semicolon || jumps(inner.named_child(0))))
                .then_some(inner)
            }
            _ => None,
        }
    }

    /// Whether formatters add or remove this punctuation.
    fn is_optional(
        &self,
        token: &str,
        index: usize,
        next: Option<&str>,
        (kind, parent): (&str, &str),
        items: &[Node<'_>],
    ) -> bool {
        use Language::*;
        match (self.language, token, kind) {
            (Python, ",", "subscript") | (Rust, ",", "tuple_type" | "tuple_pattern")
                if items.len() <= 1 + usize::from(kind == "subscript") =>
            {
                false
            }
            (Rust, ",", "match_arm") | (JavaScript, ",", "object_type" | "interface_body") => true,
            (_, ",", _) => matches!(next, None | Some(")" | "]" | "}" | ">" | "|")),
            (
                Python,
                "(" | ")",
                "tuple" | "tuple_pattern" | "import_from_statement" | "with_clause",
            ) => true,
            (JavaScript, "(" | ")", "formal_parameters") => {
                parent == "arrow_function" && items.len() == 1
            }
            (Rust, ";", "expression_statement") => jumps(items.first().copied()),
            (Python | JavaScript | Go, ";", _) => {
                !["for_statement", "for_clause"].contains(&kind)
                    && (kind, parent) != ("empty_statement", "for_statement")
            }
            (_, "|", "union_type" | "or_pattern") | (_, "&", "intersection_type") => index == 0,
            _ => false,
        }
    }

    fn is_ignored(&self, node: Node<'_>, parent: &str) -> bool {
        let own = text(node, self.source);
        match (self.language, node.kind()) {
            _ if is_comment(node) || node.is_missing() => true,
            (Language::Python, "expression_statement") => {
                let is_plain = |string: Node<'_>| {
                    string.kind() == "string" && !prefix(text(string, self.source)).contains('f')
                };
                node.named_child_count() == 1 && node.named_child(0).is_some_and(is_plain)
            }
            (Language::Python, "argument_list") => {
                parent == "class_definition" && node.named_child_count() == 0
            }
            (Language::Rust, "attribute_item") => {
                own.starts_with("#[doc") && own[5..].trim_start().starts_with('=')
            }
            (Language::JavaScript, "arguments") => {
                parent == "new_expression" && node.named_child_count() == 0
            }
            (Language::JavaScript, "jsx_expression") => {
                ["{\" \"}", "{' '}"].contains(&own)
                    || node
                        .named_child(0)
                        .is_none_or(|only| is_comment(only) && node.named_child_count() == 1)
            }
            _ => false,
        }
    }

    /// A string counts by what it holds, whatever its quotes and however it is split over lines.
    fn string(&mut self, node: Node<'_>, parent: &str, depth: usize) {
        let mut cursor = node.walk();
        let pieces: Vec<Node<'_>> = if node.kind() == "concatenated_string" {
            node.named_children(&mut cursor).collect()
        } else {
            vec![node]
        };
        let is_key = matches!(
            parent,
            "pair" | "pair_pattern" | "property_signature" | "method_definition"
        ) && self.language == Language::JavaScript
            && node.next_sibling().is_some();
        let mut held = if is_key {
            String::new()
        } else {
            "\"".to_owned()
        };
        for (index, piece) in pieces
            .into_iter()
            .filter(|piece| !is_comment(*piece))
            .enumerate()
        {
            let own = text(piece, self.source);
            let flags = prefix(own);
            let quoted = own.trim_start_matches(char::is_alphanumeric);
            let is_python = self.language == Language::Python;
            let quotes = if quoted.len() >= 6
                && (quoted.starts_with("\"\"\"") || is_python && quoted.starts_with("'''"))
            {
                3
            } else {
                1
            };
            if quoted.len() < 2 {
                held += &format!("\0{own}\0");
                continue;
            }
            if index == 0 {
                held.insert_str(
                    0,
                    &if is_python {
                        flags.replace(['u', 'r', 'f'], "")
                    } else {
                        own[..own.len() - quoted.len()].to_owned()
                    },
                );
            }
            let content = |from: usize, to: usize| {
                unescaped(
                    self.source.get(from..to).unwrap_or_default(),
                    if is_python { &flags } else { "" },
                    self.language,
                )
            };
            let mut from = piece.end_byte() - quoted.len() + quotes;
            let mut holes = Vec::new();
            for hole in piece
                .named_children(&mut piece.walk())
                .filter(|child| matches!(child.kind(), "interpolation" | "template_substitution"))
            {
                holes.push((
                    std::mem::take(&mut held) + &content(from, hole.start_byte()),
                    hole,
                ));
                from = hole.end_byte();
            }
            held += &content(from, piece.end_byte() - quotes);
            for (before, hole) in holes {
                self.push(before);
                self.node(hole, "string", depth + 1);
            }
        }
        self.push(held);
    }

    /// Grammars keep some tokens to themselves. Those count too.
    fn gap(&mut self, from: usize, to: usize) {
        self.push(
            self.source
                .get(from..to)
                .unwrap_or_default()
                .trim_matches(|c: char| c.is_whitespace() || c == '\\'),
        );
    }

    fn push(&mut self, token: impl Into<Cow<'a, str>>) {
        self.tokens
            .extend(Some(token.into()).filter(|token| !token.is_empty()));
    }
}

fn is_comment(node: Node<'_>) -> bool {
    node.kind().ends_with("comment") || node.kind() == "line_continuation"
}

fn jumps(expression: Option<Node<'_>>) -> bool {
    expression.is_some_and(|node| {
        matches!(
            node.kind(),
            "return_expression" | "break_expression" | "continue_expression"
        )
    })
}

/// The letters before a string's opening quote.
fn prefix(string: &str) -> String {
    string
        .chars()
        .take_while(char::is_ascii_alphanumeric)
        .collect::<String>()
        .to_lowercase()
}

/// One spelling for quotes and backslashes. `flags` are those of a Python string.
fn unescaped(content: &str, flags: &str, language: Language) -> String {
    let content = if flags.contains('f') {
        content.replace("{{", "{").replace("}}", "}")
    } else {
        content.to_owned()
    };
    if flags.contains('r') {
        return content.replace('\\', "\\\\");
    }
    let mut plain = String::new();
    let mut characters = content.chars().peekable();
    while let Some(c) = characters.next() {
        match (c, characters.next_if(|_| c == '\\')) {
            (_, Some(quote @ ('"' | '\''))) => plain.push(quote),
            (_, Some('\n')) => {
                while language == Language::Rust
                    && characters.next_if(|c| c.is_whitespace()).is_some()
                {}
            }
            (c, escaped) => plain.extend([c].into_iter().chain(escaped)),
        }
    }
    plain
}

/// `1.50`, `1.5` and `0XFF`, `0xff` are the same.
fn number(text: &str) -> String {
    let lower = text.to_lowercase();
    match lower.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!(
                "{}.{}",
                whole.trim_start_matches('0'),
                fraction.trim_end_matches('0')
            )
        }
        _ => lower,
    }
}

/// Unparsed text, such as a macro's body, with only the spaces that part words or stand in a string.
fn without_layout(text: &str) -> String {
    let mut kept = String::new();
    let mut in_string = false;
    let mut spaced = false;
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for c in text.replace("\\\n", "").chars() {
        if c.is_whitespace() && !in_string {
            spaced = true;
            continue;
        }
        if std::mem::take(&mut spaced) && is_word(c) && kept.ends_with(is_word) {
            kept.push(' ');
        }
        in_string ^= c == '"' && !kept.ends_with('\\');
        kept.push(c);
    }
    kept
}
