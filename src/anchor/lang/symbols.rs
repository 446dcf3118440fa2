//! Turns definitions into symbols: one for each name, with its lines and its fingerprint.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use super::definitions::Definition;
use super::rules::{Relation, Role, Rules};
use super::tokens;
use crate::anchor::fingerprint::{Fingerprint, Scheme};
use crate::anchor::lines::Span;
use crate::anchor::outline::{Standing, Symbol};

/// Ends each of several definitions whose order counts.
const IN_ORDER: &str = "\u{4}";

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
    pub relation: Relation,
}

/// The definitions of a syntax tree that are symbols.
pub fn read<'a>(
    rules: &dyn Rules,
    definitions: Vec<Definition<'a>>,
    source: &'a str,
    scheme: Scheme,
) -> Vec<Reading<'a>> {
    // Thousands of constants may each extend to the one group that numbers them.
    let mut by_node: HashMap<usize, Tokens<'a>> = HashMap::new();
    let mut readings = Vec::new();
    for definition in definitions {
        if definition.role == Role::Scope {
            continue;
        }
        let tokens = by_node
            .entry(definition.listed.unwrap_or(definition.node).id())
            .or_insert_with(|| Rc::new(tokens::of(rules, &definition, source)));
        readings.push(Reading {
            span: definition.span(),
            name: definition.name,
            role: definition.role,
            tokens: Rc::clone(tokens),
            scheme,
            other_digests: Vec::new(),
            relation: definition.relation,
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
            relation: reading.relation.in_file(&in_file),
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
        let (print, other_digests) = match group[..] {
            [only] => {
                let print = by_tokens
                    .entry(Rc::as_ptr(&only.tokens))
                    .or_insert_with(|| Fingerprint::of_tokens(only.scheme, &only.tokens));
                (print.clone(), only.other_digests.clone())
            }
            _ => fingerprint_of_several(&group),
        };
        let spans = group.iter().map(|reading| reading.span).collect();
        symbols.push(Symbol {
            other_digests,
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

/// With the other digests that hold for the group.
///
/// The order of overloads does not count. That of other definitions does, which the first release
/// cannot check. Its anchors have the digest without order, and go on holding.
fn fingerprint_of_several(group: &[&Reading<'_>]) -> (Fingerprint, Vec<String>) {
    let mut streams: Vec<&[Cow<'_, str>]> = group.iter().map(|each| &each.tokens[..]).collect();
    let in_order: Vec<&str> = streams
        .iter()
        .flat_map(|stream| stream.iter().map(AsRef::as_ref).chain([IN_ORDER]))
        .collect();
    streams.sort();
    let sorted: Vec<&str> = streams.into_iter().flatten().map(AsRef::as_ref).collect();

    let is_overload = |reading: &&Reading<'_>| reading.relation == Relation::Overload;
    let (print, other) = if group.iter().any(|each| each.scheme == Scheme::Tokens) {
        (Fingerprint::of_tokens(Scheme::Tokens, &sorted), in_order)
    } else if group[1..].iter().all(is_overload) {
        (Fingerprint::of_tokens(group[0].scheme, &sorted), in_order)
    } else {
        (
            Fingerprint::of_tokens(Scheme::Definition, &in_order),
            sorted,
        )
    };
    let mut other_digests = vec![Fingerprint::digest_of(&other)];
    // An anchor that was made before a definition gained overloads still holds for that one.
    for reading in in_force(group) {
        other_digests.push(Fingerprint::digest_of(&reading.tokens));
        other_digests.extend(reading.other_digests.iter().cloned());
    }
    (print, other_digests)
}

/// The definitions that no later one replaces.
fn in_force<'r, 'a>(group: &[&'r Reading<'a>]) -> Vec<&'r Reading<'a>> {
    let mut spared_lines = (0, usize::MAX);
    let mut kept = Vec::new();
    for &reading in group.iter().rev() {
        if (spared_lines.0..=spared_lines.1).contains(&reading.span.0) {
            kept.push(reading);
        }
        match reading.relation {
            Relation::Overload => {}
            Relation::Replacement => break,
            Relation::Alternative((first, last)) => {
                spared_lines = (spared_lines.0.max(first), spared_lines.1.min(last));
            }
        }
    }
    kept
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
