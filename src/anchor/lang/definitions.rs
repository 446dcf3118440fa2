//! The definitions in a syntax tree, each with its full name and all the nodes that belong to it.
//!
//! The walk keeps its own path from the root. So deep nesting cannot overflow the stack, and it
//! need not ask tree-sitter for a parent or a sibling, each of which is a search from the root.

use std::rc::Rc;

use tree_sitter::Node;

use super::rules::{Candidate, Role, Rules};

/// A definition's tokens are hashed for itself and again for each parent, so nesting is bounded.
const MAX_NESTING: usize = 16;

pub struct Definition<'a> {
    /// With its parents, joined by dots.
    pub name: String,
    pub attributes: Vec<Node<'a>>,
    /// With the parents that are part of it.
    pub node: Node<'a>,
    pub is_prototype: bool,
}

impl Definition<'_> {
    pub fn first_line(&self) -> usize {
        let first = self.attributes.first().unwrap_or(&self.node);
        first.start_position().row + 1
    }

    pub fn last_line(&self) -> usize {
        // A node that takes in its line end stops at the start of the next line.
        let end = self.node.end_position();
        let last = if end.column == 0 {
            end.row
        } else {
            end.row + 1
        };
        last.max(self.first_line())
    }
}

#[derive(Default)]
pub struct Found<'a> {
    /// In the order of the file.
    pub definitions: Vec<Definition<'a>>,
    /// The first and last line of each syntax error.
    pub broken: Vec<(usize, usize)>,
}

pub fn find<'a>(rules: &dyn Rules, root: Node<'a>, source: &'a str) -> Found<'a> {
    let mut walk = Walk {
        rules,
        source,
        path: Vec::new(),
        found: Found::default(),
    };
    walk.enter(root, Scope::default());
    while let Some(ancestor) = walk.path.last_mut() {
        if let Some(&child) = ancestor.children.get(ancestor.entered) {
            ancestor.entered += 1;
            let scope = ancestor.scope.clone();
            walk.enter(child, scope);
        } else {
            walk.path.pop();
        }
    }
    walk.found
}

struct Walk<'a, 'r> {
    rules: &'r dyn Rules,
    source: &'a str,
    /// The ancestors of the node that is being entered, the root first.
    path: Vec<Ancestor<'a>>,
    found: Found<'a>,
}

struct Ancestor<'a> {
    node: Node<'a>,
    /// The scope of its children.
    scope: Scope,
    children: Vec<Node<'a>>,
    /// How many of them the walk has entered. It is now in the last of those.
    entered: usize,
}

#[derive(Clone, Default)]
struct Scope {
    /// The full name of the innermost definition.
    name: Option<Rc<str>>,
    depth: usize,
    in_function: bool,
}

impl<'a> Walk<'a, '_> {
    fn enter(&mut self, node: Node<'a>, outer: Scope) {
        let children: Vec<Node<'a>> = node.named_children(&mut node.walk()).collect();
        // A node has an error if anything in it has. The innermost such node shows the place.
        if node.is_error() || node.has_error() && !children.iter().any(Node::has_error) {
            let lines = (node.start_position().row + 1, node.end_position().row + 1);
            self.found.broken.push(lines);
        }
        let scope = self.define(node, outer);
        self.path.push(Ancestor {
            node,
            scope,
            children,
            entered: 0,
        });
    }

    /// Notes what a node defines, and returns the scope inside it.
    fn define(&mut self, node: Node<'a>, outer: Scope) -> Scope {
        let candidate = Candidate {
            node,
            parent: self.path.last().map(|parent| parent.node),
            source: self.source,
            in_function: outer.in_function,
        };
        let defined = match self.rules.defines(&candidate) {
            Some(defined) if !defined.name.is_empty() && outer.depth < MAX_NESTING => defined,
            _ => {
                let in_function = outer.in_function || self.rules.is_anonymous_function(node);
                return Scope {
                    in_function,
                    ..outer
                };
            }
        };
        let name = match outer.name {
            Some(parents) => format!("{parents}.{}", defined.name),
            None => defined.name,
        };
        let inner = Scope {
            name: Some(name.as_str().into()),
            depth: outer.depth + 1,
            in_function: defined.role == Role::Function,
        };
        if defined.role != Role::Scope {
            let definition = self.whole_definition(name, node, defined.role);
            self.found.definitions.push(definition);
        }
        inner
    }

    /// Adds to a node the parents that are part of it, and the attributes that stand before those.
    fn whole_definition(&self, name: String, mut node: Node<'a>, role: Role) -> Definition<'a> {
        let mut earlier_siblings: &[Node<'a>] = &[];
        for parent in self.path.iter().rev() {
            if !self.rules.extends_to(parent.node, node, self.source) {
                earlier_siblings = &parent.children[..parent.entered - 1];
                break;
            }
            node = parent.node;
        }
        let mut attributes = Vec::new();
        for &sibling in earlier_siblings.iter().rev() {
            if self.rules.is_attribute(sibling) {
                attributes.push(sibling);
            } else if !sibling.is_extra() {
                break;
            }
        }
        attributes.reverse();
        Definition {
            name,
            attributes,
            node,
            is_prototype: role == Role::Prototype,
        }
    }
}
