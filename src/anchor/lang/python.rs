//! Python.

use tree_sitter::Node;

use super::lexer::{Blocks, Lexicon};
use super::literals::{self, ContinuedLine};
use super::rules::{
    self, Candidate, Defined, Grammar, Grouping, Literal, Punctuation, Relation, Role, Rules,
    Visit, text,
};
use crate::anchor::lines::words;

pub struct Python;

impl Rules for Python {
    fn grammars(&self) -> &'static [Grammar] {
        &[Grammar {
            name: "Python",
            endings: &["py", "pyi", "pyw"],
            load: || tree_sitter_python::LANGUAGE.into(),
        }]
    }

    fn defines(&self, candidate: &Candidate<'_>) -> Option<Defined> {
        match candidate.node.kind() {
            "function_definition" => candidate.named_by("name", Role::Function),
            "class_definition" => candidate.named_by("name", Role::Other),
            "assignment" if !candidate.in_function && candidate.field_is("left", "identifier") => {
                candidate.named_by("left", Role::Other)
            }
            _ => None,
        }
    }

    fn interpreters(&self) -> &'static [&'static str] {
        &["python"]
    }

    fn relation(&self, candidate: &Candidate<'_>) -> Relation {
        let is_only_a_type =
            candidate.node.kind() == "assignment" && candidate.field("right").is_none();
        if is_only_a_type || builds_on_earlier(candidate) {
            return Relation::Overload;
        }
        candidate.relation_by_branch(&[
            "elif_clause",
            "else_clause",
            "except_clause",
            "case_clause",
        ])
    }

    fn extends_to(&self, parent: Node<'_>, _node: Node<'_>, _source: &str) -> bool {
        match parent.kind() {
            "decorated_definition" => true,
            "expression_statement" => parent.named_child_count() == 1,
            _ => false,
        }
    }

    fn is_attribute(&self, node: Node<'_>) -> bool {
        node.kind() == "decorator"
    }

    fn is_comment(&self, node: Node<'_>) -> bool {
        rules::is_comment(node) || node.kind() == "line_continuation"
    }

    fn is_ignored(&self, at: &Visit<'_>) -> bool {
        match at.kind {
            "expression_statement" => is_docstring(at),
            // `class A():` is `class A:`.
            "argument_list" => at.parent == "class_definition" && at.node.named_child_count() == 0,
            _ => false,
        }
    }

    fn literal(&self, at: &Visit<'_>) -> Option<Literal> {
        match at.kind {
            "string" => Some(Literal::String),
            "concatenated_string" => Some(Literal::Concatenation),
            "format_specifier" => Some(Literal::Verbatim),
            "integer" | "float" => Some(Literal::Number),
            _ => None,
        }
    }

    fn only_wraps(&self, at: &Visit<'_>, _inner: Node<'_>) -> bool {
        at.is_parenthesized() || at.kind == "tuple_pattern" && !at.text.contains(',')
    }

    fn is_optional(&self, at: &Visit<'_>, punctuation: &Punctuation<'_>) -> bool {
        match (punctuation.token, at.kind) {
            // `a[1,]` is indexed by a tuple. Its two items are `a` and `1`.
            (",", "subscript") if punctuation.items.len() <= 2 => false,
            ("(" | ")", "tuple" | "tuple_pattern" | "import_from_statement" | "with_clause") => {
                true
            }
            (";", _) => true,
            _ => punctuation.is_trailing_comma(),
        }
    }

    /// A tuple has lost its parentheses and its last comma, and must still differ from its item.
    fn grouping(&self, node: Node<'_>) -> Grouping {
        match node.kind() {
            "tuple" | "tuple_pattern" | "expression_list" | "pattern_list" => {
                Grouping::Always("(,")
            }
            _ => Grouping::IfSeveralParts,
        }
    }

    /// What `r` and `f` do shows in the content, and `u` does nothing.
    fn string_prefix(&self, literal: &str) -> String {
        flags(literal).replace(['u', 'r', 'f'], "")
    }

    fn quote_count(&self, literal: &str) -> usize {
        literals::quote_count(literal, &["\"\"\"", "'''"])
    }

    fn string_content(&self, literal: &str, content: &str) -> String {
        let flags = flags(literal);
        let content = if flags.contains('f') {
            content.replace("{{", "{").replace("}}", "}")
        } else {
            content.to_owned()
        };
        if flags.contains('r') {
            content.replace('\\', "\\\\")
        } else {
            literals::unescaped(&content, ContinuedLine::KeepsIndentation)
        }
    }

    fn is_interpolation(&self, node: Node<'_>) -> bool {
        node.kind() == "interpolation"
    }

    fn bindings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("assignment", "left"),
            ("for_statement", "left"),
            ("named_expression", "name"),
            ("as_pattern", "alias"),
            ("for_in_clause", "left"),
        ]
    }

    fn annotations(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("typed_parameter", ":"),
            ("typed_parameter", "type"),
            ("typed_default_parameter", ":"),
            ("typed_default_parameter", "type"),
            ("function_definition", "->"),
            ("function_definition", "type"),
            ("assignment", ":"),
            ("assignment", "type"),
        ]
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon {
            blocks: Blocks::Indented,
            long_quotes: &["\"\"\"", "'''"],
            ..Lexicon::SCRIPT
        }
    }
}

/// Whether a decorator makes a function an overload, or adds it to something, as `@total.setter`
/// and `@show.register` do.
fn builds_on_earlier(candidate: &Candidate<'_>) -> bool {
    let (Some(parent), Some(name)) = (candidate.parent(), candidate.field("name")) else {
        return false;
    };
    if parent.kind() != "decorated_definition" {
        return false;
    }
    let mut cursor = parent.walk();
    let mut decorators = parent
        .named_children(&mut cursor)
        .filter(|child| child.kind() == "decorator");
    decorators.any(|decorator| {
        let called = candidate
            .text(decorator)
            .split('(')
            .next()
            .unwrap_or_default();
        let parts: Vec<&str> = words(called).collect();
        parts.len() > 1 && parts[0] == candidate.text(name)
            || matches!(parts.last(), Some(&("overload" | "register" | "dispatch")))
    })
}

/// A statement that is only a string does nothing, unless the string has code in it.
fn is_docstring(statement: &Visit<'_>) -> bool {
    let Some(first) = statement.node.named_child(0) else {
        return false;
    };
    statement.node.named_child_count() == 1
        && first.kind() == "string"
        && !flags(text(first, statement.source)).contains('f')
}

/// The letters before a string's opening quote, in lower case.
fn flags(literal: &str) -> String {
    let letters = literal.chars().take_while(char::is_ascii_alphanumeric);
    letters.map(|c| c.to_ascii_lowercase()).collect()
}
