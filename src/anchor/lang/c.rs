//! C and C++, whose grammar extends C's.

use tree_sitter::Node;

use super::lexer::Lexicon;
use super::rules::{
    Candidate, Defined, Grammar, HeadReader, Literal, Relation, Role, Rules, Visit, text,
};
use super::{c_head, names};

pub struct C;

impl Rules for C {
    fn grammars(&self) -> &'static [Grammar] {
        &[
            Grammar {
                name: "C",
                endings: &["c"],
                load: || tree_sitter_c::LANGUAGE.into(),
            },
            Grammar {
                name: "C++",
                // A header may be either, and the C++ grammar reads nearly all C.
                endings: &[
                    "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "ipp", "inl",
                ],
                load: || tree_sitter_cpp::LANGUAGE.into(),
            },
        ]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        match candidate.node.kind() {
            "function_definition" => Some(Defined {
                role: Role::Function,
                ..declared(candidate.node, candidate.source)?
            }),
            "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
                type_with_body(candidate)
            }
            "namespace_definition" => named(candidate, Role::Scope),
            "preproc_def" | "preproc_function_def" | "alias_declaration" | "concept_definition" => {
                named(candidate, Role::Other)
            }
            "type_definition" | "declaration" | "field_declaration" if !candidate.in_function => {
                declared(candidate.node, candidate.source)
            }
            _ => None,
        }
    }

    /// Nothing overloads a macro, so its definitions are for different builds.
    fn relation(&self, candidate: &Candidate<'_>) -> Relation {
        match candidate.node.kind() {
            "preproc_def" | "preproc_function_def" => Relation::ALTERNATIVE_TO_ALL,
            _ => Relation::Overload,
        }
    }

    fn extends_to(&self, parent: Node<'_>, _node: Node<'_>, _source: &str) -> bool {
        parent.kind() == "template_declaration"
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string_literal" => Some(Literal::String),
            "concatenated_string" => Some(Literal::Concatenation),
            "raw_string_literal" | "char_literal" => Some(Literal::Verbatim),
            "preproc_arg" => Some(Literal::Unparsed),
            "number_literal" => Some(Literal::Number),
            _ => None,
        }
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("declaration", "declarator"),
            ("parameter_declaration", "declarator"),
        ]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            has_directives: true,
            has_macros: true,
            ..Lexicon::BRACES
        }
    }

    /// `class EXPORT Store {…}` and `BEGIN_MACRO namespace db {…}` pass for functions that have no
    /// parameters.
    fn is_misread(&self, node: Node<'_>) -> bool {
        node.kind() == "function_definition"
            && node
                .child_by_field_name("declarator")
                .is_some_and(|declarator| declarator.kind() == "identifier")
    }

    fn head_reader(&self) -> Option<HeadReader> {
        Some(c_head::defined_by)
    }
}

fn named(candidate: &Candidate<'_>, role: Role) -> Option<Defined> {
    let name = spelled(candidate.field("name")?, candidate.source);
    Some(Defined { name, role })
}

fn type_with_body(candidate: &Candidate<'_>) -> Option<Defined> {
    candidate.field("body")?;
    let own = named(candidate, Role::Other)?;
    // `typedef struct point {…} point;` is one definition, and the typedef has been counted.
    if let Some(parent) = candidate.parent()
        && parent.kind() == "type_definition"
        && declared(parent, candidate.source).is_some_and(|alias| alias.name == own.name)
    {
        return None;
    }
    Some(own)
}

/// What a declaration declares. Its name is at the heart of declarators such as `*f(int)`.
fn declared(declaration: Node<'_>, source: &str) -> Option<Defined> {
    let mut node = declaration.child_by_field_name("declarator")?;
    let mut role = Role::Other;
    while node.kind().ends_with("declarator") {
        if node.kind() == "function_declarator" {
            role = Role::Prototype;
        }
        node = node
            .child_by_field_name("declarator")
            .or_else(|| node.named_child(0))?;
    }
    let name = spelled(node, source);
    Some(Defined { name, role })
}

/// The `<` of `Store<T>::operator<` opens no template arguments.
fn spelled(name: Node<'_>, source: &str) -> String {
    let written = text(name, source);
    let may_be_operator = name.kind().contains("operator") || name.kind() == "qualified_identifier";
    match written.split_once("operator") {
        Some((owner, sign)) if may_be_operator => {
            let owner = names::without_type_arguments(owner);
            names::compact(&format!("{owner}operator{sign}"))
        }
        _ => names::plain(written),
    }
}
