//! What a definition does, without the changes that cannot alter it: other names for its local
//! variables, and annotations of types that the language does not enforce.
//!
//! Unlike a fingerprint this is never stored in an entry, so it is free to improve.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::definitions::Definition;
use super::rules::{Role, Rules, text};
use super::tokens;
use crate::anchor::lines::words;
use crate::base::text::digest;

/// The kinds of nodes by which grammars refer to a variable.
const VARIABLES: [&str; 3] = ["identifier", "simple_identifier", "variable_name"];
/// With one of these, a name that is assigned may not be local, or may be looked up by its text.
const ESCAPES: &[&str] = &[
    "global", "globals", "nonlocal", "extern", "locals", "vars", "eval", "binding", "compact",
    "extract", "nameof",
];
/// In nodes of such kinds a variable's name is also the name of a field, as in `{ total }`.
const NAMING_KINDS: [&str; 3] = ["shorthand", "anonymous_object", "keyed_element"];
/// Any other decorator may read the annotations, as those of web frameworks do.
const PLAIN_DECORATORS: [&str; 3] = ["@staticmethod", "@classmethod", "@property"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Behaviour {
    digest: u64,
    /// Each with its place.
    annotations: BTreeSet<(usize, String)>,
}

impl Behaviour {
    /// An annotation may be added. One that is changed counts, since frameworks read them.
    pub fn is_kept_by(&self, later: &Behaviour) -> bool {
        self.digest == later.digest && self.annotations.is_subset(&later.annotations)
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
            bindings: Vec::new(),
            uses: Vec::new(),
            pinned: HashSet::new(),
            annotations: Vec::new(),
            has_escape: false,
        };
        survey.walk(definition);
        let tokens = tokens::disregarding(rules, definition, source, &survey.disregarded());
        let behaviour = behaviours.entry(definition.name.clone()).or_default();
        behaviour.digest = digest((behaviour.digest, tokens));
        for &(place, node) in survey
            .annotations
            .iter()
            .filter(|(_, node)| node.is_named())
        {
            behaviour
                .annotations
                .insert((place, meaning(text(node, source))));
        }
    }
    behaviours
}

/// One spelling for `t.Optional[List[str]]` and `list[str] | None`.
fn meaning(annotation: &str) -> String {
    let lower = annotation.to_lowercase();
    let is_optional = words(&lower).any(|word| word == "optional" || word == "none");
    let mut parts = Vec::from_iter(words(&lower));
    parts.retain(|part| !["t", "typing", "union", "optional", "none"].contains(part));
    format!(
        "{} {is_optional} {}",
        parts.join(" "),
        lower.matches("[]").count()
    )
}

struct Survey<'a, 'r> {
    rules: &'r dyn Rules,
    source: &'a str,
    /// Each name that is bound, with the bytes in which it then means that variable.
    bindings: Vec<(&'a str, Range<usize>)>,
    uses: Vec<Node<'a>>,
    /// The names that something else can see, such as a format string.
    pinned: HashSet<&'a str>,
    /// Each with how many variables come before it.
    annotations: Vec<(usize, Node<'a>)>,
    has_escape: bool,
}

/// A node that is yet to be looked at.
#[derive(Clone, Copy)]
struct Pending<'a> {
    node: Node<'a>,
    /// The kind of its parent.
    parent: &'a str,
    in_function: bool,
    /// Something may read the annotations here: a decorator, or a class whose fields they make.
    are_annotations_read: bool,
    /// It is what a declaration or an assignment names, or a part of such a pattern.
    is_bound: bool,
    /// The byte at which the braces around it close.
    scope_end: usize,
}

impl<'a> Survey<'a, '_> {
    fn walk(&mut self, definition: &Definition<'a>) {
        let in_function = definition.role == Role::Function;
        let is_field = !in_function && definition.name.contains('.');
        let mut pending = vec![Pending {
            node: definition.node,
            parent: "",
            in_function,
            are_annotations_read: is_field || definition.nodes().any(|it| self.is_decorator(it)),
            is_bound: false,
            scope_end: definition.node.end_byte(),
        }];
        while let Some(next) = pending.pop() {
            let (kind, written) = (next.node.kind(), text(next.node, self.source));
            self.has_escape |= ESCAPES.contains(&written);
            self.pin_visible_names(next, written);
            if !next.are_annotations_read && self.rules.annotations().contains(&(next.parent, kind))
            {
                self.annotations.push((self.uses.len(), next.node));
            } else if VARIABLES.contains(&kind) {
                if next.is_bound {
                    self.bindings
                        .push((written, next.node.start_byte()..next.scope_end));
                }
                self.uses.push(next.node);
            } else {
                pending.extend(self.children(next).into_iter().rev());
            }
        }
    }

    fn is_decorator(&self, node: Node<'_>) -> bool {
        node.kind() == "decorator" && !PLAIN_DECORATORS.contains(&text(node, self.source).trim())
    }

    fn pin_visible_names(&mut self, at: Pending<'a>, written: &'a str) {
        let kind = at.node.kind();
        let names_a_field = |word: &&str| kind.contains(word) || at.parent.contains(word);
        let is_format = kind == "string_content" && written.contains('{')
            || kind == "interpolation" && written.contains('=');
        // PHP's `$_SESSION` and its like are everywhere.
        let is_leaf = at.node.child_count() == 0 || VARIABLES.contains(&kind);
        if is_leaf && (NAMING_KINDS.iter().any(names_a_field) || written.starts_with("$_")) {
            self.pinned.insert(written);
        } else if is_format {
            self.pinned.extend(words(written));
        }
    }

    /// Without the names of members and of arguments, which are no variables.
    fn children(&self, parent: Pending<'a>) -> Vec<Pending<'a>> {
        let kind = parent.node.kind();
        let is_any = |words: &[&str]| words.iter().any(|word| kind.contains(word));
        let nodes: Vec<Node<'a>> = parent.node.children(&mut parent.node.walk()).collect();
        let is_function = is_any(&["function", "method", "lambda"]);
        let is_block = is_any(&["block", "body", "compound"])
            && nodes.first().is_some_and(|it| it.kind() == "{");
        let is_decorated = nodes.iter().any(|&node| self.is_decorator(node));
        let inherited = Pending {
            parent: kind,
            in_function: parent.in_function || is_function,
            are_annotations_read: parent.are_annotations_read || is_decorated,
            scope_end: if is_block {
                parent.node.end_byte()
            } else {
                parent.scope_end
            },
            ..parent
        };
        let passes_binding_on = parent.is_bound && is_any(&["pattern", "list", "declarator"]);

        let mut cursor = parent.node.walk();
        cursor.goto_first_child();
        let mut children = Vec::new();
        for (index, &node) in nodes.iter().enumerate() {
            let field = cursor.field_name().unwrap_or_default();
            cursor.goto_next_sibling();
            let before = index.checked_sub(1).map_or("", |at| nodes[at].kind());
            let after = nodes.get(index + 1).map_or("", Node::kind);
            let is_member = [".", "->", "::", "?.", "&."].contains(&before);
            let is_label =
                is_any(&["argument"]) && ["=", ":"].contains(&after) || is_any(&["label"]);
            if (is_member || is_label) && node.child_count() == 0 {
                continue;
            }
            let binds = inherited.in_function && self.rules.bindings().contains(&(kind, field));
            let is_field = kind == "block"
                && parent.parent == "class_definition"
                && !node.kind().ends_with("definition");
            children.push(Pending {
                node,
                are_annotations_read: inherited.are_annotations_read || is_field,
                is_bound: binds
                    || passes_binding_on && !["type", "value", "right"].contains(&field),
                ..inherited
            });
        }
        children
    }

    /// A local variable is known by the order in which they are bound. A name that is also used
    /// before that or outside its block, as a parameter is, stays as it is written.
    fn disregarded(&self) -> Disregarded {
        let annotations = self.annotations.iter();
        let mut replaced =
            HashMap::from_iter(annotations.map(|(_, node)| (node.id(), String::new())));
        if self.has_escape {
            return Disregarded { replaced };
        }
        let mut scopes: HashMap<&str, Vec<&Range<usize>>> = HashMap::new();
        for (name, scope) in &self.bindings {
            scopes.entry(name).or_default().push(scope);
        }
        let mut pinned = self.pinned.clone();
        for &node in &self.uses {
            let name = text(node, self.source);
            let mut own = scopes.get(name).into_iter().flatten();
            if !own.any(|scope| scope.contains(&node.start_byte())) {
                pinned.insert(name);
            }
        }
        let mut numbers = HashMap::new();
        for &node in &self.uses {
            let name = text(node, self.source);
            if !pinned.contains(name) {
                let next = numbers.len();
                let number = numbers.entry(name).or_insert(next);
                replaced.insert(node.id(), format!("\u{5}{number}"));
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
    fn what_only_looks_like_a_new_name_or_an_annotation_counts() {
        for (file, code, old, new) in [
            (
                "a.py",
                "def f(a, b):\n  @ = @.strip()\n  return @\n",
                "a",
                "b",
            ),
            (
                "a.py",
                "def f(a):\n  if not a:\n    @ = 5\n  return g(@)\n",
                "a",
                "b",
            ),
            (
                "a.py",
                "def f():\n  @\n  return {a: 0}\n",
                "a=1; b=2",
                "b=1; a=2",
            ),
            ("a.py", "def f():\n  @ = 1\n  return f'{@=}'\n", "a", "b"),
            (
                "a.js",
                "function f() { @; return {a}; }",
                "let a=1, b=2",
                "let b=1, a=2",
            ),
            (
                "a.js",
                "function f() { if (x) { let @ = 1; } return @; }",
                "a",
                "b",
            ),
            (
                "a.php",
                "<?php function f() { @ = []; }",
                "$_SESSION",
                "$_COOKIE",
            ),
            ("a.rs", "fn f() { let @ = 1; print!(\"{a}\") }", "a", "c"),
            (
                "a.cs",
                "class A { object f() { var @ = 1; return new { @ }; } }",
                "a",
                "b",
            ),
            ("a.c", "void f() { extern int @; @ = 1; }", "a", "b"),
            ("a.py", "def f(@): pass\n", "a: int, b", "a, b: int"),
            ("a.py", "class f:\n  @ = 3\n", "b", "b: int"),
            (
                "a.py",
                "#app.get('/')\ndef f(@): pass\n",
                "user",
                "user: Admin",
            ),
            ("a.ts", "class f { g(#Body() @) {} }", "b", "b: Dto"),
        ] {
            let [old, new] = [old, new].map(|part| code.replace('@', part).replace('#', "@"));
            assert!(!is_kept(file, &old, &new), "{new}");
        }
    }

    #[test]
    fn an_annotation_may_be_spelled_anew() {
        let [old, new] = ["t.Optional[t.List[str]]", "list[str] | None"]
            .map(|spelling| format!("def f(a: {spelling}): pass\n"));
        assert!(is_kept("a.py", &old, &new));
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
