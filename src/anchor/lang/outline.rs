//! The symbols of a source file, each with its lines and its fingerprint.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::definitions::{self, Definition};
use super::rules::Rules;
use super::{Language, tokens};
use crate::anchor::fingerprint::Fingerprint;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// The first and last line of each stretch that the grammar could not read.
    pub broken: Vec<(usize, usize)>,
}

/// All definitions of one name: overloads, a getter and its setter, or variants for platforms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symbol {
    /// With its parents, joined by dots.
    pub name: String,
    pub print: Fingerprint,
    pub parts: Vec<Part>,
}

/// One of a symbol's definitions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub first_line: usize,
    pub last_line: usize,
    pub digest: String,
}

impl Outline {
    pub fn parse(language: Language, source: &str) -> Outline {
        let Some(tree) = syntax_tree(language, source) else {
            // With every line broken, no symbol is taken to be gone.
            return Outline {
                symbols: Vec::new(),
                broken: vec![(1, usize::MAX)],
            };
        };
        let found = definitions::find(language.rules(), tree.root_node(), source);
        let mut printer = Fingerprinter {
            rules: language.rules(),
            source,
            by_node: HashMap::new(),
        };
        let groups = group_by_name(&found.definitions);
        Outline {
            symbols: groups.iter().map(|group| printer.symbol(group)).collect(),
            broken: found.broken,
        }
    }

    pub fn named(&self, name: &str) -> Option<&Symbol> {
        let name = dotted(name);
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    /// What a user may mean by a name that leaves out some of its parents.
    pub fn matching(&self, typed: &str) -> Vec<&Symbol> {
        if let Some(exact) = self.named(typed) {
            return vec![exact];
        }
        let name = dotted(typed);
        let fits = |symbol: &&Symbol| abbreviates(&name, &symbol.name);
        self.symbols.iter().filter(fits).collect()
    }
}

impl Symbol {
    /// An anchor that was made before a definition gained overloads still holds for that one.
    pub fn has(&self, print: &Fingerprint) -> bool {
        self.print.digest == print.digest
            || self.parts.iter().any(|part| part.digest == print.digest)
    }

    /// The first and last line of each definition.
    pub fn spans(&self) -> Vec<(usize, usize)> {
        let span = |part: &Part| (part.first_line, part.last_line);
        self.parts.iter().map(span).collect()
    }
}

/// A name without its parents.
pub fn short_name(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

fn syntax_tree(language: Language, source: &str) -> Option<tree_sitter::Tree> {
    let grammar = language.grammar();
    let mut parser = tree_sitter::Parser::new();
    if let Err(error) = parser.set_language(&(grammar.load)()) {
        log::warn!("cannot load the grammar of {}: {error}", grammar.name);
        return None;
    }
    parser.parse(source, None)
}

/// No group is empty. Prototypes come last, and only for names that have nothing else.
fn group_by_name<'d, 'a>(definitions: &'d [Definition<'a>]) -> Vec<Vec<&'d Definition<'a>>> {
    let (prototypes, others): (Vec<_>, Vec<_>) =
        definitions.iter().partition(|each| each.is_prototype);
    let mut groups: Vec<Vec<&Definition<'_>>> = Vec::new();
    let mut positions: HashMap<&str, usize> = HashMap::new();
    for definition in others.into_iter().chain(prototypes) {
        let position = *positions.entry(&definition.name).or_insert(groups.len());
        match groups.get_mut(position) {
            None => groups.push(vec![definition]),
            Some(group) if group[0].is_prototype == definition.is_prototype => {
                group.push(definition);
            }
            Some(_) => {}
        }
    }
    groups
}

struct Fingerprinter<'a> {
    rules: &'static dyn Rules,
    source: &'a str,
    /// Thousands of constants may each extend to the one group that numbers them.
    by_node: HashMap<usize, Fingerprint>,
}

impl<'a> Fingerprinter<'a> {
    fn symbol(&mut self, group: &[&Definition<'a>]) -> Symbol {
        let tokens_of = |definition| tokens::of(self.rules, definition, self.source);
        let mut parts = Vec::new();
        let print = if let [only] = group {
            let known = self.by_node.entry(only.node.id());
            let print = known.or_insert_with(|| Fingerprint::of_tokens(&tokens_of(only)));
            parts.push(Part::of(only, print.digest.clone()));
            print.clone()
        } else {
            let mut streams = Vec::new();
            for definition in group {
                let stream = tokens_of(definition);
                parts.push(Part::of(definition, Fingerprint::digest_of(&stream)));
                streams.push(stream);
            }
            // The order of overloads does not count.
            streams.sort();
            Fingerprint::of_tokens(&streams.concat())
        };
        Symbol {
            name: group[0].name.clone(),
            print,
            parts,
        }
    }
}

impl Part {
    fn of(definition: &Definition<'_>, digest: String) -> Part {
        Part {
            first_line: definition.first_line(),
            last_line: definition.last_line(),
            digest,
        }
    }
}

/// A typed name as an outline spells it. People write `()` after a function, but in `operator()`
/// the parentheses are the name.
fn dotted(typed: &str) -> String {
    let name = typed.replace("::", ".").replace(' ', "");
    match name.strip_suffix("()") {
        Some(function) if !function.ends_with("operator") => function.to_owned(),
        _ => name,
    }
}

/// Whether `short` ends as `full` does, and its parents are among those of `full`, in order.
fn abbreviates(short: &str, full: &str) -> bool {
    let mut wanted = short.rsplit('.');
    let mut own = full.rsplit('.');
    own.next() == wanted.next() && wanted.all(|parent| own.any(|own| own == parent))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(file: &str, source: &str) -> Outline {
        Outline::parse(Language::of(file).unwrap(), source)
    }

    #[test]
    fn a_typed_name_may_leave_out_parents_but_not_reorder_them() {
        let outline = outline("a.rs", "mod a { mod b { fn f() {} } fn f() {} }");
        let names = |typed| Vec::from_iter(outline.matching(typed).iter().map(|s| &*s.name));
        assert_eq!(names("f()"), ["a.b.f", "a.f"]);
        assert_eq!(names("a::f"), ["a.f"]);
        assert_eq!(names("b.f"), ["a.b.f"]);
        assert!(names("b.a.f").is_empty());
    }

    #[test]
    fn a_definition_begins_at_its_first_attribute() {
        let outline = outline("a.rs", "fn e() {}\n#[a]\n// Why.\n#[b]\nfn f() {\n}\n");
        assert_eq!(outline.named("f").unwrap().spans(), [(2, 6)]);
    }

    #[test]
    fn a_prototype_counts_only_without_its_function() {
        let outline = outline("a.c", "int f();\nint g();\nint f() { return 1; }\n");
        assert_eq!(outline.named("f").unwrap().spans(), [(3, 3)]);
        assert_eq!(outline.named("g").unwrap().spans(), [(2, 2)]);
    }

    #[test]
    fn the_order_of_overloads_does_not_count() {
        let print = |methods: &str| {
            let outline = outline("A.java", &format!("class A {{ {methods} }}"));
            outline.named("A.f").unwrap().print.clone()
        };
        assert_eq!(
            print("void f() {} void f(int a) {}"),
            print("void f(int a) {} void f() {}")
        );
    }

    #[test]
    fn a_syntax_error_is_placed_at_its_own_lines() {
        let outline = outline("a.js", "function f() {}\nfunction g() {\n  a b;\n}\n");
        assert_eq!(outline.broken, [(3, 3)]);
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let source = format!("x = {}1{}\n", "[".repeat(20_000), "]".repeat(20_000));
        assert!(outline("a.py", &source).named("x").is_some());
    }
}
