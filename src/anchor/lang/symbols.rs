//! Turns definitions into symbols: one for each name, with its lines and its fingerprint.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use super::definitions::Definition;
use super::rules::{Role, Rules};
use super::tokens;
use crate::anchor::fingerprint::{Fingerprint, Scheme};
use crate::anchor::lines::Span;
use crate::anchor::outline::{Standing, Symbol};

pub type Tokens<'a> = Rc<Vec<Cow<'a, str>>>;

/// One definition, as the grammar or the recovery has read it.
pub struct Reading<'a> {
    /// With its parents.
    pub name: String,
    pub role: Role,
    pub span: Span,
    pub tokens: Tokens<'a>,
    /// How the tokens were made.
    pub scheme: Scheme,
    pub other_digests: Vec<String>,
    /// See [`Rules::alters_earlier`].
    pub alters_earlier: bool,
}

/// The definitions of a syntax tree that are symbols.
pub fn read<'a>(
    rules: &dyn Rules,
    definitions: Vec<Definition<'a>>,
    source: &'a str,
) -> Vec<Reading<'a>> {
    // Thousands of constants may each extend to the one group that numbers them.
    let mut by_node: HashMap<usize, Tokens<'a>> = HashMap::new();
    let mut readings = Vec::new();
    for definition in definitions {
        if definition.role == Role::Scope {
            continue;
        }
        let tokens = by_node
            .entry(definition.node.id())
            .or_insert_with(|| Rc::new(tokens::of(rules, &definition, source)));
        readings.push(Reading {
            span: definition.span(),
            name: definition.name,
            role: definition.role,
            tokens: Rc::clone(tokens),
            scheme: Scheme::Definition,
            other_digests: Vec::new(),
            alters_earlier: definition.alters_earlier,
        });
    }
    readings
}

/// For readings of a piece that was parsed apart from its file: they get tokens of their own, and
/// their lines in the file.
pub fn detached(
    readings: Vec<Reading<'_>>,
    in_file: impl Fn(usize) -> usize,
) -> Vec<Reading<'static>> {
    let mut copies: HashMap<_, Tokens<'static>> = HashMap::new();
    let mut detached = Vec::new();
    for reading in &readings {
        let copy = copies
            .entry(Rc::as_ptr(&reading.tokens))
            .or_insert_with(|| {
                let owned = reading.tokens.iter().map(|token| token.to_string().into());
                Rc::new(owned.collect())
            });
        detached.push(Reading {
            name: reading.name.clone(),
            span: (in_file(reading.span.0), in_file(reading.span.1)),
            tokens: Rc::clone(copy),
            other_digests: Vec::new(),
            ..*reading
        });
    }
    detached
}

pub fn symbols(readings: &[Reading<'_>]) -> Vec<Symbol> {
    let mut by_tokens = HashMap::new();
    let mut symbols = Vec::new();
    for group in group_by_name(readings) {
        let print = match group[..] {
            [only] => by_tokens
                .entry(Rc::as_ptr(&only.tokens))
                .or_insert_with(|| Fingerprint::of_tokens(only.scheme, &only.tokens))
                .clone(),
            _ => fingerprint_of_several(&group),
        };
        let spans = group.iter().map(|reading| reading.span).collect();
        symbols.push(Symbol {
            other_digests: other_digests(&group),
            standing: match group[0].role {
                Role::Prototype => Standing::Announced,
                _ => Standing::Defined,
            },
            ..Symbol::new(group[0].name.clone(), spans, print)
        });
    }
    symbols
}

/// No group is empty. Prototypes come last, and only for names that have nothing else.
fn group_by_name<'r, 'a>(readings: &'r [Reading<'a>]) -> Vec<Vec<&'r Reading<'a>>> {
    let is_prototype = |reading: &Reading<'_>| reading.role == Role::Prototype;
    let (prototypes, others): (Vec<_>, Vec<_>) =
        readings.iter().partition(|each| is_prototype(each));
    let mut groups: Vec<Vec<&Reading<'_>>> = Vec::new();
    let mut positions: HashMap<&str, usize> = HashMap::new();
    for reading in others.into_iter().chain(prototypes) {
        let position = *positions.entry(&reading.name).or_insert(groups.len());
        match groups.get_mut(position) {
            None => groups.push(vec![reading]),
            Some(group) if is_prototype(group[0]) == is_prototype(reading) => group.push(reading),
            Some(_) => {}
        }
    }
    groups
}

/// The order of overloads does not count.
fn fingerprint_of_several(group: &[&Reading<'_>]) -> Fingerprint {
    let mut streams: Vec<&[Cow<'_, str>]> = group.iter().map(|each| &each.tokens[..]).collect();
    streams.sort();
    let all: Vec<&str> = streams.into_iter().flatten().map(AsRef::as_ref).collect();
    if group.iter().any(|each| each.scheme == Scheme::Tokens) {
        Fingerprint::of_tokens(Scheme::Tokens, &all)
    } else {
        Fingerprint::of_tokens(Scheme::Definition, &all)
    }
}

/// An anchor that was made before a definition gained overloads still holds for that one. It does
/// not once a later definition shadows it.
fn other_digests(group: &[&Reading<'_>]) -> Vec<String> {
    let last_to_alter = group.iter().rposition(|reading| reading.alters_earlier);
    let mut digests = Vec::new();
    for reading in &group[last_to_alter.unwrap_or(0)..] {
        if group.len() > 1 {
            digests.push(Fingerprint::digest_of(&reading.tokens));
        }
        digests.extend(reading.other_digests.iter().cloned());
    }
    digests
}

#[cfg(test)]
mod tests {
    use crate::anchor::lang::Language;
    use crate::anchor::outline::Outline;

    fn outline(file: &str, source: &str) -> Outline {
        Language::of(file).unwrap().outline(source)
    }

    #[test]
    fn a_definition_begins_at_its_first_attribute() {
        let outline = outline("a.rs", "fn e() {}\n#[a]\n// Why.\n#[b]\nfn f() {\n}\n");
        assert_eq!(outline.named("f").unwrap().spans, [(2, 6)]);
    }

    #[test]
    fn a_prototype_counts_only_without_its_function() {
        let outline = outline("a.c", "int f();\nint g();\nint f() { return 1; }\n");
        assert_eq!(outline.named("f").unwrap().spans, [(3, 3)]);
        assert_eq!(outline.named("g").unwrap().spans, [(2, 2)]);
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
    fn deep_nesting_does_not_overflow_the_stack() {
        let source = format!("x = {}1{}\n", "[".repeat(20_000), "]".repeat(20_000));
        assert!(outline("a.py", &source).named("x").is_some());
    }
}
