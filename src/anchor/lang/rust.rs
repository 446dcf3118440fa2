//! Rust.

use tree_sitter::Node;

use super::lexer::Lexicon;
use super::literals::{self, ContinuedLine};
use super::names;
use super::rules::{Candidate, Defined, Grammar, Literal, Punctuation, Role, Rules, Visit, text};

pub struct Rust;

impl Rules for Rust {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "Rust",
            endings: &["rs"],
            load: || tree_sitter_rust::LANGUAGE.into(),
        }]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        match candidate.node.kind() {
            "function_item" | "function_signature_item" => {
                candidate.named_by("name", Role::Function)
            }
            "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item"
            | "associated_type" | "const_item" | "static_item" | "macro_definition"
            | "mod_item" => candidate.named_by("name", Role::Other),
            "impl_item" => Some(impl_scope(candidate)),
            _ => None,
        }
    }

    fn is_attribute(&self, node: Node<'_>) -> bool {
        node.kind() == "attribute_item"
    }

    /// `#[doc = "…"]` is a comment in another spelling.
    fn is_ignored(&self, at: &Visit<'_>) -> bool {
        let after_doc = at.text.strip_prefix("#[doc");
        at.kind == "attribute_item"
            && after_doc.is_some_and(|rest| rest.trim_start().starts_with('='))
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string_literal" => Some(Literal::String),
            "raw_string_literal" | "char_literal" => Some(Literal::Verbatim),
            "integer_literal" | "float_literal" => Some(Literal::Number),
            _ => None,
        }
    }

    fn only_wraps(&self, at: &Visit<'_>, inner: Node<'_>) -> bool {
        match (at.kind, at.parent) {
            // rustfmt adds and removes these braces as lines grow and shrink.
            ("block", "match_arm" | "closure_expression") => {
                can_stand_without_braces(inner, at.source)
            }
            _ => at.is_parenthesized(),
        }
    }

    fn is_optional(&self, at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        match (punctuation.token, at.kind) {
            // `(a,)` is a tuple, and `(a)` is none.
            (",", "tuple_type" | "tuple_pattern") if punctuation.items.len() <= 1 => false,
            (",", "match_arm") => true,
            (";", "expression_statement") => punctuation.items.first().is_some_and(is_jump),
            ("|", "or_pattern") => punctuation.is_first,
            _ => punctuation.is_trailing_comma(),
        }
    }

    fn string_content(&self, _literal: &str, content: &str) -> String {
        literals::unescaped(content, ContinuedLine::LosesIndentation)
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("let_declaration", "pattern"),
            ("for_expression", "pattern"),
            ("parameter", "pattern"),
            ("closure_parameters", ""),
        ]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            long_quotes: &["\""],
            has_lifetimes: true,
            ..Lexicon::BRACES
        }
    }
}

/// `Store` for `impl Store`, and `Store.Display` for `impl Display for Store`.
fn impl_scope(candidate: &Candidate<'_>) -> Defined {
    let mut parts = Vec::new();
    for field in ["type", "trait"] {
        if let Some(node) = candidate.field(field) {
            parts.push(names::of_type(text(node, candidate.source)));
        }
    }
    Defined {
        name: parts.join("."),
        role: Role::Scope,
    }
}

/// Whether the only thing in a block means the same on its own.
fn can_stand_without_braces(inner: Node<'_>, source: &str) -> bool {
    if inner.kind() == "expression_statement" {
        let ends_in_semicolon = text(inner, source).ends_with(';');
        return !ends_in_semicolon || inner.named_child(0).as_ref().is_some_and(is_jump);
    }
    let statements = ["_statement", "_declaration", "_item"];
    !statements.iter().any(|end| inner.kind().ends_with(end))
}

/// A semicolon after one of these changes nothing.
fn is_jump(expression: &Node<'_>) -> bool {
    matches!(
        expression.kind(),
        "return_expression" | "break_expression" | "continue_expression"
    )
}
