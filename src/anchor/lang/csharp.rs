//! C#. A name leaves out its namespace, which may be written around a file or above it.

use tree_sitter::Node;

use super::lexer::Lexicon;
use super::rules::{
    self, Candidate, Defined, Grammar, Literal, Punctuation, Relation, Role, Rules, Visit,
};
use super::{literals, names};

pub struct CSharp;

impl Rules for CSharp {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "C#",
            endings: &["cs", "csx"],
            load: || tree_sitter_c_sharp::LANGUAGE.into(),
        }]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        let function = |prefix: &str, field: &str| {
            let name = candidate.text(candidate.field(field)?);
            Some(Defined::new(
                names::compact(&format!("{prefix}{name}")),
                Role::Function,
            ))
        };
        match candidate.node.kind() {
            "method_declaration" | "constructor_declaration" | "local_function_statement" => {
                function("", "name")
            }
            "destructor_declaration" => function("~", "name"),
            "operator_declaration" => function("operator", "operator"),
            "conversion_operator_declaration" => function("operator", "type"),
            "indexer_declaration" => Some(Defined::new("this[]", Role::Function)),
            "class_declaration"
            | "struct_declaration"
            | "interface_declaration"
            | "record_declaration"
            | "enum_declaration"
            | "enum_member_declaration"
            | "delegate_declaration"
            | "property_declaration"
            | "event_declaration" => candidate.named_by("name", Role::Other),
            "variable_declarator" if is_field(candidate.kind_above(1)) => {
                candidate.named_by("name", Role::Other)
            }
            "parameter" if candidate.kind_above(1) == "record_declaration" => {
                candidate.named_by("name", Role::Other)
            }
            _ => None,
        }
    }

    /// Another part of a partial class adds to the class. Fields of one name are for different
    /// builds.
    fn relation(&self, candidate: &Candidate<'_>) -> Relation {
        let mut cursor = candidate.node.walk();
        let mut children = candidate.node.named_children(&mut cursor);
        let is_partial =
            children.any(|child| child.kind() == "modifier" && candidate.text(child) == "partial");
        match candidate.node.kind() {
            "variable_declarator" => Relation::ALTERNATIVE_TO_ALL,
            kind if is_partial && kind != "method_declaration" => Relation::Replacement,
            _ => Relation::Overload,
        }
    }

    fn is_listed(&self, candidate: &Candidate<'_>) -> bool {
        candidate.node.kind() == "variable_declarator"
    }

    fn extends_to(&self, parent: Node<'_>, _node: Node<'_>, _source: &str) -> bool {
        parent.kind() == "variable_declaration" || is_field(parent.kind())
    }

    /// Regions fold code in an editor, and the two others silence warnings.
    fn is_comment(&self, node: Node<'_>) -> bool {
        rules::is_comment(node)
            || matches!(
                node.kind(),
                "#" | "preproc_region"
                    | "preproc_endregion"
                    | "preproc_pragma"
                    | "preproc_nullable"
            )
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "raw_string_literal" | "interpolated_string_expression"
                if at.text.trim_start_matches('$').starts_with("\"\"\"") =>
            {
                Some(Literal::Spelled(literals::without_indent_of_end(at.text)))
            }
            "string_literal"
            | "verbatim_string_literal"
            | "character_literal"
            | "interpolated_string_expression" => Some(Literal::Verbatim),
            "integer_literal" | "real_literal" => Some(Literal::Number),
            _ => None,
        }
    }

    fn only_wraps(&self, at: &Visit<'_>, _inner: Node<'_>) -> bool {
        let is_body_of_a_branch = matches!(
            at.parent,
            "if_statement"
                | "while_statement"
                | "for_statement"
                | "foreach_statement"
                | "using_statement"
                | "lock_statement"
        );
        at.is_parenthesized() && !at.ends_optional_chain()
            || at.kind == "block" && is_body_of_a_branch
    }

    /// The commas of `int[,]` and `Dictionary<,>` count what is left out.
    fn is_optional(&self, _at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        punctuation.is_trailing_comma() && !punctuation.items.is_empty()
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("variable_declarator", "name"),
            ("foreach_statement", "left"),
        ]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            raw_quotes: &["\"\"\""],
            has_directives: true,
            ..Lexicon::BRACES
        }
    }

    /// The grammar reads the first branch of an `#if`, and takes the others for plain text.
    fn is_misread(&self, node: Node<'_>) -> bool {
        matches!(node.kind(), "preproc_else" | "preproc_elif")
    }
}

fn is_field(kind: &str) -> bool {
    matches!(kind, "field_declaration" | "event_field_declaration")
}
