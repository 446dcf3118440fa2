//! Swift. What an extension holds is named as a member of the type. Functions that differ only in
//! their labels are overloads.

use tree_sitter::Node;

use super::lexer::{Blocks, Lexicon};
use super::rules::{
    Candidate, Defined, Grammar, Grouping, Literal, Punctuation, Relation, Role, Rules, Visit,
};
use super::{literals, names};

pub struct Swift;

impl Rules for Swift {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "Swift",
            endings: &["swift"],
            load: || tree_sitter_swift::LANGUAGE.into(),
        }]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        let named = |node, role| {
            let name = candidate.text(node).replace('`', "");
            Some(Defined::new(names::compact(&name), role))
        };
        match candidate.node.kind() {
            "function_declaration" | "protocol_function_declaration" => {
                named(candidate.field("name")?, Role::Function)
            }
            "init_declaration" => Some(Defined::new("init", Role::Function)),
            "deinit_declaration" => Some(Defined::new("deinit", Role::Function)),
            "subscript_declaration" => Some(Defined::new("subscript", Role::Function)),
            "class_declaration" if candidate.field_is("declaration_kind", "extension") => {
                candidate.named_by("name", Role::Prototype)
            }
            "class_declaration"
            | "protocol_declaration"
            | "typealias_declaration"
            | "associatedtype_declaration" => named(candidate.field("name")?, Role::Other),
            // One declaration may have several names.
            "pattern"
                if is_property(candidate.kind_above(0))
                    && candidate.kind_above(1) != "statements" =>
            {
                named(candidate.field("bound_identifier")?, Role::Other)
            }
            "simple_identifier" if candidate.kind_above(0) == "enum_entry" => {
                named(candidate.node, Role::Other)
            }
            _ => None,
        }
    }

    /// Another extension adds to what the file says of the type.
    fn relation(&self, candidate: &Candidate<'_>) -> Relation {
        if candidate.field_is("declaration_kind", "extension") {
            Relation::Replacement
        } else {
            Relation::Overload
        }
    }

    fn extends_to(&self, parent: Node<'_>, _node: Node<'_>, _source: &str) -> bool {
        is_property(parent.kind()) || parent.kind() == "enum_entry"
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "line_string_literal" | "regex_literal" => Some(Literal::Verbatim),
            "multi_line_string_literal" | "raw_string_literal" => {
                Some(Literal::Spelled(literals::without_indent_of_end(at.text)))
            }
            "real_literal" | "hex_literal" => Some(Literal::Number),
            _ => None,
        }
    }

    /// The grammar calls any expression in parentheses a tuple.
    fn only_wraps(&self, at: &Visit<'_>, _inner: Node<'_>) -> bool {
        at.kind == "tuple_expression" && !at.ends_optional_chain()
    }

    fn grouping(&self, node: Node<'_>) -> Grouping {
        match node.kind() {
            "statements" => Grouping::IfSeveralStatements,
            _ => Grouping::IfSeveralParts,
        }
    }

    fn hides_separators(&self) -> bool {
        true
    }

    fn is_optional(&self, _at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        punctuation.token == ";" || punctuation.is_trailing_comma()
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[("property_declaration", "name"), ("for_statement", "item")]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            blocks: Blocks::BracesAndLines,
            long_quotes: &["\"\"\""],
            has_directives: true,
            ..Lexicon::BRACES
        }
    }
}

fn is_property(kind: &str) -> bool {
    matches!(
        kind,
        "property_declaration" | "protocol_property_declaration"
    )
}
