//! Which definitions a user may mean by a name, in whichever way their language writes it.

use std::collections::HashSet;

use super::names;
use crate::anchor::lines::words;
use crate::anchor::outline::{Outline, Standing, Symbol, short_name};

/// How well a typed name fits a symbol, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// It leaves out parents.
    Abbreviated,
    /// It has `Cart.total` for Ruby's `Cart#total`, or `total` for PHP's `$total`.
    OtherSigns,
    /// It begins with a package or a namespace, which the symbol's name leaves out.
    Qualified,
    QualifiedWithOtherSigns,
}

/// Whether a word names a package, a module or a namespace of the file.
type IsQualifier<'a> = &'a dyn Fn(&str) -> bool;

/// The symbols that fit best.
pub fn matching<'o>(
    outline: &'o Outline,
    typed: &str,
    is_qualifier: IsQualifier<'_>,
) -> Vec<&'o Symbol> {
    let names = [spelled(typed), without_signature(typed)];
    let mut fitting = Vec::new();
    for symbol in &outline.symbols {
        if let Some(fit) = names
            .iter()
            .filter_map(|name| fit(name, symbol, is_qualifier))
            .min()
        {
            fitting.push(((symbol.standing == Standing::Doubtful, fit), symbol));
        }
    }
    let best = fitting.iter().map(|&(rank, _)| rank).min();
    fitting.retain(|&(rank, _)| Some(rank) == best);
    let mut symbols: Vec<&Symbol> = fitting.into_iter().map(|(_, symbol)| symbol).collect();
    // A class's name does not mean its constructor.
    let names: HashSet<&str> = symbols.iter().map(|symbol| symbol.name.as_str()).collect();
    symbols.retain(|symbol| {
        let parent = symbol.name.rsplit_once('.').map(|(parent, _)| parent);
        !parent.is_some_and(|parent| names.contains(parent))
    });
    symbols
}

/// Whether a word is in a file's path, or in a line that declares its package or namespace. A macro
/// such as `BEGIN_DETAIL_NAMESPACE` does that too.
pub fn is_qualifier(word: &str, path: &str, text: &str) -> bool {
    let has = |text: &str, wanted: &str| {
        let mut parts = words(text).flat_map(|own| own.split('_').chain([own]));
        parts.any(|part| part.eq_ignore_ascii_case(wanted))
    };
    let declares = |line: &str| {
        let first = words(line).next().unwrap_or_default();
        first == "package" || has(first, "namespace")
    };
    has(path, word) || text.lines().any(|line| declares(line) && has(line, word))
}

/// Whether a typed name has parents, and leaves out none of those of a full one.
pub fn is_in_full(typed: &str, name: &str) -> bool {
    let typed = parents(&without_signature(typed)).count();
    typed > 0 && typed >= parents(name).count()
}

/// A typed name as an outline spells it. People write `()` after a function, but in `operator()`
/// the parentheses are the name.
pub fn spelled(typed: &str) -> String {
    let name = names::storable(&typed.replace("::", ".").replace([' ', '`'], ""));
    match name.strip_suffix("()") {
        Some(function) if !function.ends_with("operator") => function.to_owned(),
        _ => name,
    }
}

/// `Cart.add` for `\Cart->add($item)`, for `Cart<T>.add` and for Swift's `Cart.add(_:to:)`.
pub fn without_signature(typed: &str) -> String {
    let name = typed.split('(').next().unwrap_or(typed);
    let name = name
        .trim_start_matches('\\')
        .replace('\\', ".")
        .replace("->", ".");
    if name.contains('>') {
        spelled(&names::without_type_arguments(&name))
    } else {
        spelled(&name)
    }
}

/// Whether `short` ends as `full` does, and its parents are among those of `full`, in order.
pub fn abbreviates(short: &str, full: &str) -> bool {
    let mut own_parents = parents(full).rev();
    short_name(short) == short_name(full)
        && parents(short)
            .rev()
            .all(|parent| own_parents.any(|own| own == parent))
}

fn fit(typed: &str, symbol: &Symbol, is_qualifier: IsQualifier<'_>) -> Option<Fit> {
    let name = symbol.name.as_str();
    if typed == name {
        return Some(Fit::Exact);
    }
    // The grammar of C++ takes `operator bool() const` whole for the name.
    let own = short_name(name);
    let bare = own.strip_prefix('$').or_else(|| own.split('(').next());
    let wanted = short_name(typed);
    // Ruby's `attr_accessor :total` defines `total=` too.
    let is_setter = wanted.strip_suffix('=') == Some(own) && words(own).next().is_some();
    if wanted != own && Some(wanted) != bare && !is_setter {
        return None;
    }
    let has_same_signs = wanted == own && (joint(typed).is_none() || joint(typed) == joint(name));
    let mut own_parents = parents(name).rev();
    let mut wanted_parents = parents(typed)
        .rev()
        .filter(|&parent| !matches!(parent, "self" | "Companion"));
    if wanted_parents.all(|parent| own_parents.any(|own| own == parent)) {
        return Some(if has_same_signs {
            Fit::Abbreviated
        } else {
            Fit::OtherSigns
        });
    }
    let (own_parents, wanted_parents) = (
        Vec::from_iter(parents(name)),
        Vec::from_iter(parents(typed)),
    );
    let qualifiers = wanted_parents.strip_suffix(&own_parents[..])?;
    if !qualifiers.iter().all(|word| is_qualifier(word)) {
        None
    } else if has_same_signs {
        Some(Fit::Qualified)
    } else {
        Some(Fit::QualifiedWithOtherSigns)
    }
}

fn parents(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    let before = &name[..name.len() - short_name(name).len()];
    before.split(['.', '#']).filter(|part| !part.is_empty())
}

/// The sign between a name's last parent and the rest.
fn joint(name: &str) -> Option<char> {
    name[..name.len() - short_name(name).len()].chars().last()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anchor::lang::Language;

    fn names(file: &str, source: &str, typed: &str) -> Vec<String> {
        let outline = Language::of(file).unwrap().outline(source);
        let found = matching(&outline, typed, &|word| is_qualifier(word, file, source));
        found.iter().map(|symbol| symbol.name.clone()).collect()
    }

    #[test]
    fn a_typed_name_may_leave_out_parents_but_not_reorder_them() {
        let names = |typed| names("a.rs", "mod a { mod b { fn f() {} } fn f() {} }", typed);
        assert_eq!(names("f()"), ["a.b.f", "a.f"]);
        assert_eq!(names("a::f"), ["a.f"]);
        assert_eq!(names("b.f"), ["a.b.f"]);
        assert!(names("b.a.f").is_empty());
    }

    #[test]
    fn the_sign_before_a_ruby_method_tells_which_is_meant() {
        let source = "module M\nclass A\ndef self.f; end\ndef f; end\ndef g; end\nend\nend\n";
        let names = |typed| names("a.rb", source, typed);
        assert_eq!(names("f"), ["M.A.f", "M.A#f"]);
        assert_eq!(names("A#f"), ["M.A#f"]);
        assert_eq!(names("A.f"), ["M.A.f"]);
        assert_eq!(names("self.f"), ["M.A.f"]);
        assert_eq!(names("M::A.g"), ["M.A#g"]);
    }

    #[test]
    fn an_accessor_has_its_setters_name_and_an_operator_only_its_own() {
        let source = "class A\nattr_accessor :size\ndef [](i); end\nend\n";
        let names = |typed| names("a.rb", source, typed);
        assert_eq!(names("size="), ["A#size"]);
        assert!(names("[]=").is_empty());
        assert!(names("other").is_empty());
    }

    #[test]
    fn a_php_property_needs_its_dollar_only_beside_a_method_of_that_name() {
        let source = "<?php\nnamespace Shop;\nclass A { private $f; private $g; function f() {} }";
        let names = |typed| names("a.php", source, typed);
        assert_eq!(names("Shop\\A->f($x)"), ["A.f"]);
        assert_eq!(names("A::$f"), ["A.$f"]);
        assert_eq!(names("g"), ["A.$g"]);
    }
}
