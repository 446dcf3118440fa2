//! The definitions in a syntax tree, each with its parents and what stands before it.

use tree_sitter::Node;

use super::names::{Candidate, Role, is_function_value};
use super::{Language, text};

/// Each definition's tokens are hashed once for itself and once for each parent, so nesting is bounded.
const MAX_NESTING: usize = 16;

pub struct Definition<'a> {
    pub name: String,
    /// With the attributes or decorators before it.
    pub nodes: Vec<Node<'a>>,
    pub first_line: usize,
    pub last_line: usize,
    pub is_prototype: bool,
}

#[derive(Clone, Default)]
struct Scope {
    name: String,
    depth: usize,
    in_function: bool,
}

/// The definitions in order, and the lines with syntax errors.
pub fn find<'a>(
    language: Language,
    root: Node<'a>,
    source: &str,
) -> (Vec<Definition<'a>>, Vec<(usize, usize)>) {
    let (mut found, mut broken) = (Vec::new(), Vec::new());
    let mut scopes = vec![Scope::default()];
    let mut pending = vec![(root, 0)];
    while let Some((node, mut scope)) = pending.pop() {
        if node.is_error()
            || node.has_error()
                && !node
                    .named_children(&mut node.walk())
                    .any(|child| child.has_error())
        {
            broken.push((node.start_position().row + 1, node.end_position().row + 1));
        }
        let outer = scopes[scope].clone();
        let named = Candidate {
            node,
            source,
            in_function: outer.in_function,
        }
        .name_in(language)
        .filter(|named| !named.0.is_empty() && outer.depth < MAX_NESTING);
        if let Some((own, role)) = named {
            let name = if outer.name.is_empty() {
                own
            } else {
                format!("{}.{own}", outer.name)
            };
            if !matches!(role, Role::Scope) {
                found.push(Definition::new(
                    name.clone(),
                    node,
                    source,
                    matches!(role, Role::Prototype),
                ));
            }
            scope = scopes.len();
            scopes.push(Scope {
                name,
                depth: outer.depth + 1,
                in_function: matches!(role, Role::Function),
            });
        } else if !outer.in_function && is_function_value(node) {
            scope = scopes.len();
            scopes.push(Scope {
                in_function: true,
                ..outer
            });
        }
        let first = pending.len();
        pending.extend(
            node.named_children(&mut node.walk())
                .map(|child| (child, scope)),
        );
        pending[first..].reverse();
    }
    (found, broken)
}

impl<'a> Definition<'a> {
    fn new(name: String, mut node: Node<'a>, source: &str, is_prototype: bool) -> Definition<'a> {
        while let Some(parent) = node.parent().filter(|parent| wraps(*parent, node, source)) {
            node = parent;
        }
        let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
        let is_attribute = |node: &Node<'_>| matches!(node.kind(), "attribute_item" | "decorator");
        let mut nodes: Vec<Node<'_>> = before
            .take_while(|node| is_attribute(node) || node.is_extra())
            .filter(is_attribute)
            .collect();
        nodes.reverse();
        nodes.push(node);
        let end = node.end_position();
        let first_line = nodes[0].start_position().row + 1;
        let last_line = end.row + usize::from(end.column > 0);
        Definition {
            name,
            nodes,
            first_line,
            last_line: last_line.max(first_line),
            is_prototype,
        }
    }
}

/// Whether a parent is part of the definition: `export`, `template<…>`, the `const` of `const f = …`.
fn wraps(parent: Node<'_>, node: Node<'_>, source: &str) -> bool {
    match parent.kind() {
        "decorated_definition"
        | "export_statement"
        | "template_declaration"
        | "ambient_declaration" => true,
        // Under Go's `iota` a constant's value is its place in the group.
        "const_declaration"
            if node
                .child_by_field_name("value")
                .is_none_or(|value| text(value, source).contains("iota")) =>
        {
            true
        }
        "lexical_declaration"
        | "variable_declaration"
        | "expression_statement"
        | "type_declaration"
        | "const_declaration"
        | "var_declaration" => parent.named_child_count() == 1,
        _ => false,
    }
}
