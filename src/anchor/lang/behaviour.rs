//! What a definition does, without the changes that cannot alter it: other names for its local
//! variables, and annotations of types that the language does not enforce.
//!
//! Unlike a fingerprint this is never stored in an entry, so it is free to improve.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::definitions::Definition;
use super::rules::{Role, Rules, text};
use super::tokens;
use crate::base::text::digest;

/// The kinds of nodes by which grammars refer to a variable.
const VARIABLES: [&str; 3] = ["identifier", "simple_identifier", "variable_name"];
/// With one of these, a name that is assigned may not be local, or may be looked up by its text.
const ESCAPES: [&str; 8] = [
    "global", "nonlocal", "locals", "eval", "binding", "compact", "extract", "nameof",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Behaviour {
    digest: u64,
    annotations: Vec<String>,
}

impl Behaviour {
    /// An annotation may be added. One that is changed counts, since frameworks read them.
    pub fn is_kept_by(&self, later: &Behaviour) -> bool {
        let mut remaining = later.annotations.iter();
        let mut own = self.annotations.iter();
        self.digest == later.digest && own.all(|old| remaining.any(|new| new == old))
    }
}

/// What the tokens of one definition leave out or replace.
#[derive(Default)]
pub struct Disregarded {
    /// By the id of its node, what stands for it. An annotation is replaced by nothing.
    pub replaced: HashMap<usize, String>,
}

/// By full name. Definitions that share one count together.
pub fn behaviours(
    rules: &dyn Rules,
    definitions: &[Definition<'_>],
    source: &str,
) -> HashMap<String, Behaviour> {
    let mut behaviours: HashMap<String, Behaviour> = HashMap::new();
    for definition in definitions.iter().filter(|each| each.role != Role::Scope) {
        let mut survey = Survey {
            rules,
            source,
            locals: Vec::new(),
            uses: Vec::new(),
            annotations: Vec::new(),
            has_escape: false,
        };
        survey.walk(definition);
        let tokens = tokens::disregarding(rules, definition, source, &survey.disregarded());
        let behaviour = behaviours.entry(definition.name.clone()).or_default();
        behaviour.digest = digest((behaviour.digest, tokens));
        let types = survey.annotations.iter().filter(|node| node.is_named());
        let types = types.map(|&node| text(node, source).replace([' ', '\n', '"', '\''], ""));
        behaviour.annotations.extend(types);
    }
    behaviours
}

struct Survey<'a, 'r> {
    rules: &'r dyn Rules,
    source: &'a str,
    /// Each name, with the byte at which it is first bound.
    locals: Vec<(&'a str, usize)>,
    uses: Vec<Node<'a>>,
    annotations: Vec<Node<'a>>,
    has_escape: bool,
}

/// A node that is yet to be looked at.
#[derive(Clone, Copy)]
struct Pending<'a> {
    node: Node<'a>,
    in_function: bool,
    /// It is what a declaration or an assignment names, or a part of such a pattern.
    is_bound: bool,
}

impl<'a> Survey<'a, '_> {
    fn walk(&mut self, definition: &Definition<'a>) {
        let mut pending = vec![Pending {
            node: definition.node,
            in_function: definition.role == Role::Function,
            is_bound: false,
        }];
        while let Some(next) = pending.pop() {
            let name = text(next.node, self.source);
            self.has_escape |= ESCAPES.contains(&name);
            if !VARIABLES.contains(&next.node.kind()) {
                pending.extend(self.children(next).into_iter().rev());
                continue;
            }
            if next.is_bound && self.locals.iter().all(|&(known, _)| known != name) {
                self.locals.push((name, next.node.start_byte()));
            }
            self.uses.push(next.node);
        }
    }

    /// Those that may hold a variable. Annotations are noted on the way.
    fn children(&mut self, parent: Pending<'a>) -> Vec<Pending<'a>> {
        let kind = parent.node.kind();
        let is_any = |words: &[&str]| words.iter().any(|word| kind.contains(word));
        let in_function = parent.in_function || is_any(&["function", "method", "lambda"]);
        let passes_binding_on = parent.is_bound && is_any(&["pattern", "list", "declarator"]);
        let nodes: Vec<Node<'a>> = parent.node.children(&mut parent.node.walk()).collect();
        let mut cursor = parent.node.walk();
        cursor.goto_first_child();
        let mut children = Vec::new();
        for (index, &node) in nodes.iter().enumerate() {
            let field = cursor.field_name().unwrap_or_default();
            cursor.goto_next_sibling();
            let before = index.checked_sub(1).map_or("", |at| nodes[at].kind());
            let after = nodes.get(index + 1).map_or("", Node::kind);
            let is_member = [".", "->", "::", "?.", "&."].contains(&before);
            let is_label = is_any(&["argument", "pair", "keyed"]) && ["=", ":"].contains(&after)
                || is_any(&["shorthand", "label"]);
            if self.rules.annotations().contains(&(kind, node.kind())) {
                self.annotations.push(node);
            } else if !(is_member || is_label) || node.child_count() > 0 {
                let binds = self.rules.bindings().contains(&(kind, field));
                children.push(Pending {
                    node,
                    in_function,
                    is_bound: in_function && binds
                        || passes_binding_on && !["type", "value", "right"].contains(&field),
                });
            }
        }
        children
    }

    /// A local variable is known by the order in which they are bound. Before that place its name
    /// means something else, such as a parameter that callers name.
    fn disregarded(&self) -> Disregarded {
        let mut replaced = HashMap::new();
        for annotation in &self.annotations {
            replaced.insert(annotation.id(), String::new());
        }
        if self.has_escape {
            return Disregarded { replaced };
        }
        let mut numbers = HashMap::new();
        for (number, &(name, bound_at)) in self.locals.iter().enumerate() {
            numbers.insert(name, (number, bound_at));
        }
        for &node in &self.uses {
            let name = text(node, self.source);
            match numbers.get(name) {
                Some(&(number, bound_at)) if node.start_byte() >= bound_at => {
                    replaced.insert(node.id(), format!("\u{5}{number}"));
                }
                _ => {}
            }
        }
        Disregarded { replaced }
    }
}

#[cfg(test)]
mod tests {
    use crate::anchor::lang::Language;

    fn is_kept(file: &str, old: &str, new: &str) -> bool {
        let of = |source| {
            let behaviours = Language::of(file).unwrap().behaviours(source);
            let mut named = behaviours.into_iter();
            named.find(|(name, _)| name.ends_with('f')).unwrap().1
        };
        of(old).is_kept_by(&of(new))
    }

    #[test]
    fn a_local_variable_may_be_renamed_in_every_language() {
        for (file, code) in [
            ("a.py", "def f(a):\n  one = a.one\n  return g(one, one=2)\n"),
            (
                "a.js",
                "function f(a) { const one = a.one; return g(one); }",
            ),
            ("a.rs", "fn f(a: A) { let mut one = a.one; g(one) }"),
            ("a.go", "package p\nfunc f(a A) { one := a.one; g(one) }"),
            (
                "A.java",
                "class A { void f() { int one = a.one; g(one); } }",
            ),
            ("a.c", "void f() { int *one = a.one; g(one); }"),
            ("a.cs", "class A { void f() { var one = a.one; g(one); } }"),
            ("a.kt", "fun f() {\n val one = a.one\n g(one)\n}"),
            ("a.swift", "func f() {\n let one = a.one\n g(one)\n}"),
            ("a.rb", "def f\n one = a.one\n g(one)\nend"),
            ("a.php", "<?php function f() { $one = $a->one; g($one); }"),
        ] {
            let bound = code.replacen("one", "two", 1);
            let renamed = bound.replace("g(one", "g(two").replace("g($one", "g($two");
            assert!(is_kept(file, code, &renamed), "{file}");
            assert!(!is_kept(file, code, &bound), "{file}: a use was left");
            let with_member = code.replace("one", "two");
            assert!(!is_kept(file, code, &with_member), "{file}: a member");
        }
    }

    #[test]
    fn what_others_can_see_is_not_local() {
        for code in [
            "def f(one):\n  one = one or 1\n  return one\n",
            "def f():\n  global one\n  one = 1\n",
            "class f:\n  one = 1\n",
        ] {
            assert!(!is_kept("a.py", code, &code.replace("one", "two")));
        }
        let shorthand = "function f() { const one = 1; return { one }; }";
        assert!(!is_kept(
            "a.js",
            shorthand,
            &shorthand.replace("one", "two")
        ));
    }

    #[test]
    fn an_annotation_may_be_added_but_not_changed() {
        for (file, bare, typed) in [
            (
                "a.py",
                "def f(a, *r, b=1):\n  c = a\n",
                "def f(a: int, *r: int, b: int = 1) -> None:\n  c: int = a\n",
            ),
            (
                "a.ts",
                "function f(a, b = 1) { let c = a; }",
                "function f(a: int, b: int = 1): void { let c: int = a; }",
            ),
        ] {
            assert!(is_kept(file, bare, typed), "{file}");
            assert!(!is_kept(file, typed, &typed.replace("a: int", "a: str")));
            assert!(!is_kept(file, bare, &typed.replace('1', "2")));
        }
    }
}
