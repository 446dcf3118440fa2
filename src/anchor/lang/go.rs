//! Go.

use tree_sitter::Node;

use super::lexer::{Blocks, Lexicon};
use super::names;
use super::rules::{Candidate, Defined, Grammar, Literal, Punctuation, Role, Rules, Visit, text};

pub struct Go;

impl Rules for Go {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "Go",
            endings: &["go"],
            load: || tree_sitter_go::LANGUAGE.into(),
        }]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        match candidate.node.kind() {
            "function_declaration" | "method_elem" => candidate.named_by("name", Role::Function),
            "method_declaration" => method(candidate),
            "type_spec" | "type_alias" | "const_spec" | "var_spec" if !candidate.in_function => {
                candidate.named_by("name", Role::Other)
            }
            _ => None,
        }
    }

    fn extends_to(&self, parent: Node<'_>, node: Node<'_>, source: &str) -> bool {
        match parent.kind() {
            "const_declaration" if depends_on_its_place(node, source) => true,
            "type_declaration" | "const_declaration" | "var_declaration" => {
                parent.named_child_count() == 1
            }
            _ => false,
        }
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "raw_string_literal" | "interpreted_string_literal" => Some(Literal::Verbatim),
            "float_literal" => Some(Literal::Number),
            _ => None,
        }
    }

    fn is_optional(&self, at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        match punctuation.token {
            // In the head of a loop, semicolons tell which clause is which.
            ";" => at.kind != "for_clause",
            _ => punctuation.is_trailing_comma(),
        }
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("short_var_declaration", "left"),
            ("var_spec", "name"),
            ("range_clause", "left"),
            ("parameter_declaration", "name"),
        ]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            blocks: Blocks::BracesAndLines,
            raw_quotes: &["`"],
            ..Lexicon::BRACES
        }
    }
}

/// `Store.Append` for `func (s *Store) Append()`.
fn method(candidate: &Candidate<'_>) -> Option<Defined> {
    let receiver = candidate.field("receiver")?.named_child(0)?;
    let owner = names::of_type(text(
        receiver.child_by_field_name("type")?,
        candidate.source,
    ));
    let mut method = candidate.named_by("name", Role::Function)?;
    method.name = format!("{owner}.{}", method.name);
    Some(method)
}

/// A constant without a value repeats the one before it, and `iota` is its place in the group.
fn depends_on_its_place(constant: Node<'_>, source: &str) -> bool {
    let value = constant.child_by_field_name("value");
    value.is_none_or(|value| text(value, source).contains("iota"))
}
