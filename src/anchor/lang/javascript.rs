//! JavaScript and TypeScript, whose grammar extends JavaScript's.

use tree_sitter::Node;

use super::lexer::{Blocks, Lexicon};
use super::rules::{
    Candidate, Defined, Grammar, Grouping, Literal, Punctuation, Role, Rules, Visit,
};

pub struct JavaScript;

impl Rules for JavaScript {
    fn grammars(&self) -> &'static [Grammar] {
        &[
            Grammar {
                name: "JavaScript",
                endings: &["js", "mjs", "cjs", "jsx"],
                load: || tree_sitter_javascript::LANGUAGE.into(),
            },
            Grammar {
                name: "TypeScript",
                endings: &["ts", "mts", "cts"],
                load: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            },
            Grammar {
                name: "TypeScript",
                endings: &["tsx"],
                load: || tree_sitter_typescript::LANGUAGE_TSX.into(),
            },
        ]
    }

    fn interpreters(&self) -> &'static [&'static str] {
        &["node"]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        let holds_function = |field| {
            let value = candidate.field(field);
            value.is_some_and(|value| self.is_anonymous_function(value))
        };
        match candidate.node.kind() {
            "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "method_definition"
            | "method_signature"
            | "abstract_method_signature" => candidate.named_by("name", Role::Function),
            "class_declaration"
            | "abstract_class_declaration"
            | "interface_declaration"
            | "type_alias_declaration"
            | "enum_declaration"
            | "internal_module"
            | "module"
            | "public_field_definition" => candidate.named_by("name", Role::Other),
            "field_definition" => candidate.named_by("property", Role::Other),
            "variable_declarator"
                if candidate.field_is("name", "identifier")
                    && (!candidate.in_function || holds_function("value")) =>
            {
                candidate.named_by("name", Role::Other)
            }
            "pair" if holds_function("value") => candidate.named_by("key", Role::Function),
            "assignment_expression" if holds_function("right") => {
                candidate.named_by("left", Role::Function)
            }
            "export_statement" if candidate.field("value").is_some() => Some(Defined {
                name: "default".to_owned(),
                role: Role::Other,
            }),
            _ => None,
        }
    }

    fn is_anonymous_function(&self, node: Node<'_>) -> bool {
        matches!(
            node.kind(),
            "arrow_function" | "function_expression" | "generator_function"
        )
    }

    fn extends_to(&self, parent: Node<'_>, _node: Node<'_>, _source: &str) -> bool {
        match parent.kind() {
            "export_statement" | "ambient_declaration" => true,
            "lexical_declaration" | "variable_declaration" | "expression_statement" => {
                parent.named_child_count() == 1
            }
            _ => false,
        }
    }

    fn is_attribute(&self, node: Node<'_>) -> bool {
        node.kind() == "decorator"
    }

    fn is_ignored(&self, at: &Visit<'_>) -> bool {
        match at.kind {
            // `new Date()` is `new Date`.
            "arguments" => at.parent == "new_expression" && at.node.named_child_count() == 0,
            // Braces in JSX that hold a space, nothing, or only a comment.
            "jsx_expression" => match at.node.named_child(0) {
                _ if ["{\" \"}", "{' '}"].contains(&at.text) => true,
                Some(first) => self.is_comment(first) && at.node.named_child_count() == 1,
                None => true,
            },
            _ => false,
        }
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string" | "template_string" if is_key(at) => Some(Literal::QuotedName),
            "string" | "template_string" => Some(Literal::String),
            "regex" => Some(Literal::Verbatim),
            "jsx_text" => Some(Literal::Prose),
            "number" => Some(Literal::Number),
            _ => None,
        }
    }

    fn is_optional(&self, at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        match (punctuation.token, at.kind) {
            // The members of a type may be parted by commas, semicolons or line ends.
            (",", "object_type" | "interface_body") => true,
            ("(" | ")", "formal_parameters") => {
                at.parent == "arrow_function" && punctuation.items.len() == 1
            }
            // In the head of a loop, semicolons tell which clause is which.
            (";", "for_statement") => false,
            (";", "empty_statement") => at.parent != "for_statement",
            (";", _) => true,
            ("|", "union_type") | ("&", "intersection_type") => punctuation.is_first,
            _ => punctuation.is_trailing_comma(),
        }
    }

    fn grouping(&self, node: Node<'_>) -> Grouping {
        match node.kind() {
            "jsx_element" => Grouping::Never,
            _ => Grouping::IfSeveralParts,
        }
    }

    fn is_interpolation(&self, node: Node<'_>) -> bool {
        node.kind() == "template_substitution"
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("variable_declarator", "name"),
            ("for_in_statement", "left"),
            ("catch_clause", "parameter"),
            ("formal_parameters", ""),
            ("required_parameter", "pattern"),
            ("arrow_function", "parameter"),
        ]
    }

    fn annotations(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("required_parameter", "type_annotation"),
            ("optional_parameter", "type_annotation"),
            ("variable_declarator", "type_annotation"),
            ("public_field_definition", "type_annotation"),
            ("function_declaration", "type_annotation"),
            ("function_expression", "type_annotation"),
            ("arrow_function", "type_annotation"),
            ("method_definition", "type_annotation"),
        ]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            blocks: Blocks::BracesAndLines,
            long_quotes: &["`"],
            has_regex_literals: true,
            ..Lexicon::BRACES
        }
    }
}

/// Formatters add and remove the quotes around the name of a property. A value comes last.
fn is_key(string: &Visit<'_>) -> bool {
    let is_in_property = matches!(
        string.parent,
        "pair" | "pair_pattern" | "property_signature" | "method_definition"
    );
    is_in_property && string.node.next_sibling().is_some()
}
