//! The definitions in a syntax tree, each with its full name and all the nodes that belong to it.
//!
//! The walk keeps its own path from the root. So deep nesting cannot overflow the stack, and it
//! need not ask tree-sitter for a parent or a sibling, each of which is a search from the root.

use std::rc::Rc;

use tree_sitter::Node;

use super::names;
use super::rules::{Candidate, Relation, Role, Rules};
use crate::anchor::lines::Span;

/// A definition's tokens are hashed for itself and again for each parent, so nesting is bounded.
const MAX_NESTING: usize = 16;

pub struct Definition<'a> {
    /// With its parents.
    pub name: String,
    pub role: Role,
    pub relation: Relation,
    /// Its own part of a declaration that may list several names.
    pub listed: Option<Node<'a>>,
    attributes: Vec<Node<'a>>,
    /// With the parents that are part of it.
    pub node: Node<'a>,
    trailers: Vec<Node<'a>>,
}

impl<'a> Definition<'a> {
    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        let before = self.attributes.iter().chain([&self.node]);
        before.chain(&self.trailers).copied()
    }

    /// Its bytes, if it has no syntax error.
    pub fn sound_extent(&self) -> Option<(usize, usize)> {
        let start = self.nodes().next()?.start_byte();
        let is_sound = !self.nodes().any(|node| node.has_error());
        is_sound.then_some((start, self.nodes().last()?.end_byte()))
    }

    pub fn span(&self) -> Span {
        let start = self.attributes.first().unwrap_or(&self.node);
        let first = start.start_position().row + 1;
        // A node that takes in its line end stops at the start of the next line.
        let end = self.trailers.last().unwrap_or(&self.node).end_position();
        let last = if end.column == 0 {
            end.row
        } else {
            end.row + 1
        };
        (first, last.max(first))
    }
}

pub struct Found<'a> {
    /// In the order of the file, scopes included.
    pub definitions: Vec<Definition<'a>>,
    pub has_errors: bool,
}

pub fn find<'a>(rules: &dyn Rules, root: Node<'a>, source: &'a str) -> Found<'a> {
    let mut walk = Walk {
        rules,
        source,
        path: Vec::new(),
        ancestors: Vec::new(),
        found: Found {
            definitions: Vec::new(),
            has_errors: root.has_error(),
        },
    };
    walk.enter(root, Scope::default());
    while let Some(ancestor) = walk.path.last_mut() {
        if let Some(&child) = ancestor.children.get(ancestor.entered) {
            ancestor.entered += 1;
            let scope = ancestor.scope.clone();
            walk.enter(child, scope);
        } else {
            walk.path.pop();
            walk.ancestors.pop();
        }
    }
    walk.found
}

struct Walk<'a, 'r> {
    rules: &'r dyn Rules,
    source: &'a str,
    /// The ancestors of the node that is being entered, the root first.
    path: Vec<Ancestor<'a>>,
    /// The nodes of `path`.
    ancestors: Vec<Node<'a>>,
    found: Found<'a>,
}

struct Ancestor<'a> {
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
        self.found.has_errors = self.found.has_errors || self.rules.is_misread(node);
        let scope = self.define(node, outer);
        self.ancestors.push(node);
        self.path.push(Ancestor {
            scope,
            children,
            entered: 0,
        });
    }

    /// Notes what a node defines, and returns the scope inside it.
    fn define(&mut self, node: Node<'a>, outer: Scope) -> Scope {
        let candidate = Candidate {
            node,
            ancestors: &self.ancestors,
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
        let own = names::storable(&defined.name);
        let name = match outer.name {
            Some(parents) => format!("{parents}{}{own}", self.rules.joint(&candidate)),
            None => own,
        };
        let inner = Scope {
            name: Some(name.as_str().into()),
            depth: outer.depth + 1,
            in_function: defined.role == Role::Function,
        };
        let definition = self.made_whole(Definition {
            name,
            role: defined.role,
            relation: self.rules.relation(&candidate),
            listed: self.rules.is_listed(&candidate).then_some(node),
            attributes: Vec::new(),
            node,
            trailers: Vec::new(),
        });
        self.found.definitions.push(definition);
        inner
    }

    /// Adds the parents that are part of a definition, and what belongs to it on either side.
    fn made_whole(&self, mut definition: Definition<'a>) -> Definition<'a> {
        for (parent, &parent_node) in self.path.iter().zip(&self.ancestors).rev() {
            if self
                .rules
                .extends_to(parent_node, definition.node, self.source)
            {
                definition.node = parent_node;
                continue;
            }
            let earlier = parent.children[..parent.entered - 1].iter().rev();
            definition.attributes = adjoining(earlier, |node| self.rules.is_attribute(node));
            definition.attributes.reverse();
            let later = parent.children[parent.entered..].iter();
            definition.trailers = adjoining(later, |node| self.rules.is_trailer(node));
            break;
        }
        definition
    }
}

/// The siblings that belong, up to the first that does not. Comments are passed over.
fn adjoining<'s, 'a: 's>(
    siblings: impl Iterator<Item = &'s Node<'a>>,
    belongs: impl Fn(Node<'a>) -> bool,
) -> Vec<Node<'a>> {
    let mut found = Vec::new();
    for &sibling in siblings {
        if belongs(sibling) {
            found.push(sibling);
        } else if !sibling.is_extra() {
            break;
        }
    }
    found
}
