//! PHP. A name leaves out its namespace, and a property keeps its dollar: `Cart.$items`.

use tree_sitter::Node;

use super::lexer::Lexicon;
use super::rules::{Candidate, Defined, Grammar, Literal, Role, Rules, Visit};
use super::{literals, names};

/// In double quotes, a backslash makes plain text of these.
const ESCAPED_SIGNS: &str = "\"$";
/// With these it begins a character's code, such as `\n`, `\x41` or `\101`.
const ESCAPE_CODES: &str = "efnrtuvx01234567";

pub struct Php;

impl Rules for Php {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "PHP",
            endings: &["php", "phtml"],
            load: || tree_sitter_php::LANGUAGE_PHP.into(),
        }]
    }

    fn interpreters(&self) -> &'static [&'static str] {
        &["php"]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        match candidate.node.kind() {
            "function_definition" | "method_declaration" => {
                candidate.named_by("name", Role::Function)
            }
            "class_declaration"
            | "interface_declaration"
            | "trait_declaration"
            | "enum_declaration"
            | "enum_case"
            | "property_element"
            | "property_promotion_parameter" => candidate.named_by("name", Role::Other),
            "const_element" => {
                let name = candidate.text(candidate.child("name")?);
                Some(Defined::new(name, Role::Other))
            }
            "function_call_expression" if !candidate.in_function => defined_constant(candidate),
            _ => None,
        }
    }

    fn is_anonymous_function(&self, node: Node<'_>) -> bool {
        matches!(node.kind(), "anonymous_function" | "arrow_function")
    }

    fn extends_to(&self, parent: Node<'_>, _node: Node<'_>, _source: &str) -> bool {
        matches!(parent.kind(), "const_declaration" | "property_declaration")
    }

    fn is_listed(&self, candidate: &Candidate<'_>) -> bool {
        matches!(candidate.node.kind(), "const_element" | "property_element")
    }

    /// `new Cart()` is `new Cart`.
    fn is_ignored(&self, at: &Visit<'_>) -> bool {
        at.kind == "arguments"
            && at.parent == "object_creation_expression"
            && at.node.named_child_count() == 0
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string" | "encapsed_string" => Some(Literal::String),
            "heredoc" | "nowdoc" => {
                let from_name = at.text.trim_start_matches(['<', ' ', '\t']);
                let text = literals::without_indent_of_end(from_name);
                Some(Literal::Spelled(format!("<<<{text}")))
            }
            "shell_command_expression" => Some(Literal::Verbatim),
            "text" => Some(Literal::Prose),
            "integer" | "float" => Some(Literal::Number),
            _ => None,
        }
    }

    fn only_wraps(&self, at: &Visit<'_>, _inner: Node<'_>) -> bool {
        let is_body_of_a_branch = matches!(
            at.parent,
            "if_statement"
                | "else_clause"
                | "else_if_clause"
                | "while_statement"
                | "for_statement"
                | "foreach_statement"
        );
        at.is_parenthesized() || at.kind == "compound_statement" && is_body_of_a_branch
    }

    fn quote_count(&self, _literal: &str) -> usize {
        1
    }

    fn string_content(&self, literal: &str, content: &str) -> String {
        if literal.ends_with('\'') {
            literals::single_quoted(content)
        } else {
            literals::double_quoted(content, ESCAPED_SIGNS, ESCAPE_CODES)
        }
    }

    fn is_interpolation(&self, node: Node<'_>) -> bool {
        !matches!(node.kind(), "string_content" | "escape_sequence")
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[("assignment_expression", "left")]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            line_comments: &["//", "#"],
            long_quotes: &["\"", "'"],
            heredoc: Some("<<<"),
            opening_tag: "<?php",
            ..Lexicon::BRACES
        }
    }
}

/// `define('LIMIT', 10)`.
fn defined_constant(call: &Candidate<'_>) -> Option<Defined> {
    if call.text(call.field("function")?) != "define" {
        return None;
    }
    let first = call.text(call.field("arguments")?.named_child(0)?);
    let is_string = first.starts_with(['\'', '"']);
    is_string.then(|| Defined::new(names::compact(first), Role::Other))
}
