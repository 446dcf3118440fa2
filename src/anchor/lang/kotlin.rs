//! Kotlin. An extension is named with its receiver, as in `String.shout`. What a companion object
//! holds is named as it is called, without `Companion`.

use std::borrow::Cow;

use tree_sitter::Node;

use super::lexer::{Blocks, Lexicon};
use super::rules::{
    Candidate, Defined, Grammar, Grouping, Literal, Punctuation, Relation, Role, Rules, Visit,
};
use super::{literals, names};

const MAX_TEMPLATE_DEPTH: usize = 200;

pub struct Kotlin;

impl Rules for Kotlin {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "Kotlin",
            endings: &["kt", "kts"],
            load: || tree_sitter_kotlin_sg::LANGUAGE.into(),
        }]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        let named = |kind, role| named(candidate, candidate.child(kind)?, role);
        match candidate.node.kind() {
            "function_declaration" => named("simple_identifier", Role::Function),
            "secondary_constructor" => Some(Defined::new("constructor", Role::Function)),
            "anonymous_initializer" => Some(Defined::new("init", Role::Function)),
            "class_declaration" | "object_declaration" | "type_alias" => {
                named("type_identifier", Role::Other)
            }
            "enum_entry" => named("simple_identifier", Role::Other),
            "class_parameter" if candidate.child("binding_pattern_kind").is_some() => {
                named("simple_identifier", Role::Other)
            }
            "property_declaration" if candidate.kind_above(0) != "statements" => {
                property(candidate)
            }
            _ => None,
        }
    }

    /// A second `init` block runs after the first.
    fn relation(&self, candidate: &Candidate<'_>) -> Relation {
        match candidate.node.kind() {
            "anonymous_initializer" => Relation::Replacement,
            _ => Relation::Overload,
        }
    }

    /// The scanner has room for 512 strings inside one another.
    fn made_safe<'s>(&self, source: &'s str) -> Cow<'s, str> {
        let mut safe = Cow::Borrowed(source);
        let mut depth = 0usize;
        for (at, brace) in source.match_indices(['{', '}']) {
            depth = if brace == "{" {
                depth + 1
            } else {
                depth.saturating_sub(1)
            };
            if depth > MAX_TEMPLATE_DEPTH && source[..at].ends_with('$') {
                safe.to_mut().replace_range(at - 1..at, "_");
            }
        }
        safe
    }

    fn is_trailer(&self, node: Node<'_>) -> bool {
        matches!(node.kind(), "getter" | "setter")
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string_literal" if is_trimmed(at) => {
                Some(Literal::Spelled(literals::unindented(at.text)))
            }
            "string_literal" if at.text.starts_with('"') => Some(Literal::String),
            "string_literal" => Some(Literal::Verbatim),
            "character_literal" => Some(Literal::Verbatim),
            "real_literal" | "hex_literal" => Some(Literal::Number),
            _ => None,
        }
    }

    /// Three quotes turn escapes off.
    fn string_content(&self, literal: &str, content: &str) -> String {
        match self.quote_count(literal) {
            1 => content.to_owned(),
            _ => content.replace('\\', "\\\\"),
        }
    }

    fn is_interpolation(&self, node: Node<'_>) -> bool {
        node.kind() == "interpolated_expression"
    }

    fn hides_separators(&self) -> bool {
        true
    }

    fn is_optional(&self, at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        match (punctuation.token, at.kind) {
            (";", _) | ("{" | "}", "control_structure_body") => true,
            (",", "enum_class_body") => true,
            _ => punctuation.is_trailing_comma(),
        }
    }

    /// A getter is inside its property's node if it stands on the same line, and else beside it.
    fn grouping(&self, node: Node<'_>) -> Grouping {
        match node.kind() {
            "property_declaration" => Grouping::Never,
            "statements" => Grouping::IfSeveralStatements,
            _ => Grouping::IfSeveralParts,
        }
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[("variable_declaration", "")]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            blocks: Blocks::BracesAndLines,
            long_quotes: &["`"],
            raw_quotes: &["\"\"\""],
            ..Lexicon::BRACES
        }
    }

    /// The grammar may take a class with an annotation or several modifiers for an expression.
    fn is_misread(&self, node: Node<'_>) -> bool {
        matches!(node.kind(), "prefix_expression" | "infix_expression")
            && node
                .parent()
                .is_some_and(|parent| parent.kind() == "source_file")
    }
}

/// Whether `trimIndent` or `trimMargin` is called on a string.
fn is_trimmed(string: &Visit<'_>) -> bool {
    let after = string
        .source
        .get(string.node.end_byte()..)
        .unwrap_or_default();
    [".trimIndent", ".trimMargin"]
        .iter()
        .any(|call| after.trim_start().starts_with(call))
}

fn property(candidate: &Candidate<'_>) -> Option<Defined> {
    let variable = candidate.child("variable_declaration")?;
    let mut cursor = variable.walk();
    let mut parts = variable.named_children(&mut cursor);
    let name = parts.find(|part| part.kind() == "simple_identifier")?;
    named(candidate, name, Role::Other)
}

fn named(candidate: &Candidate<'_>, name: Node<'_>, role: Role) -> Option<Defined> {
    let own = names::compact(candidate.text(name).trim_matches('`'));
    Some(match candidate.field("receiver") {
        Some(receiver) => {
            let receiver = names::of_type(candidate.text(receiver));
            Defined::new(format!("{receiver}.{own}"), role)
        }
        None => Defined::new(own, role),
    })
}
