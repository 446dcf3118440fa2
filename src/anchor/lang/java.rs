//! Java.

use super::lexer::Lexicon;
use super::names;
use super::rules::{Candidate, Defined, Grammar, Literal, Role, Rules, Visit, text};

pub struct Java;

impl Rules for Java {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "Java",
            endings: &["java"],
            load: || tree_sitter_java::LANGUAGE.into(),
        }]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        match candidate.node.kind() {
            "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration" => candidate.named_by("name", Role::Function),
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration"
            | "enum_constant" => candidate.named_by("name", Role::Other),
            "field_declaration" | "constant_declaration" => {
                let name = candidate.field("declarator")?.child_by_field_name("name")?;
                Some(Defined {
                    name: names::plain(text(name, candidate.source)),
                    role: Role::Other,
                })
            }
            _ => None,
        }
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string_literal" => Some(Literal::String),
            _ => None,
        }
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("variable_declarator", "name"),
            ("enhanced_for_statement", "name"),
            ("formal_parameter", "name"),
        ]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            long_quotes: &["\"\"\""],
            ..Lexicon::BRACES
        }
    }
}
