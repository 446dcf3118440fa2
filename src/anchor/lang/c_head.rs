//! What a declaration of C or C++ defines, by its tokens.
//!
//! A macro may stand anywhere in it, so little can be relied on. A function's name is the last word
//! before parentheses that is neither a keyword nor, if there is a choice, a macro.

use super::lexer::{Kind, Token};
use super::names;
use super::rules::{Defined, Role};

/// Parentheses after one of these hold no parameters.
const KEYWORDS: [&str; 21] = [
    "alignas",
    "asm",
    "catch",
    "decltype",
    "explicit",
    "for",
    "if",
    "noexcept",
    "requires",
    "sizeof",
    "static_assert",
    "switch",
    "throw",
    "typeof",
    "while",
    "void",
    "int",
    "char",
    "bool",
    "const",
    "return",
];
const TYPES: [&str; 4] = ["class", "struct", "union", "enum"];

/// Words in capitals are macros by custom. One or two capitals are more likely a type.
pub fn is_macro(word: &str) -> bool {
    let has_only_capitals = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    has_only_capitals && word.len() > 2 && !word.contains(['~', '.'])
}

/// Of each bracket, `tokens` has the opening one only.
pub fn defined_by(tokens: &[&Token<'_>]) -> Option<Defined> {
    if let [only] = tokens {
        let name = only.text.split_once("define")?.1.trim_start();
        let name = name
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()?;
        return (!name.is_empty()).then(|| Defined::new(name, Role::Other));
    }
    let parts = parts(tokens);
    let has_body = tokens.iter().any(|token| token.text == "{");
    // The rest is a value, a list of bases or of initial values, or a type to return.
    let end = parts
        .iter()
        .position(|part| matches!(part.as_str(), "=" | ":" | "->" | "{" | ";"));
    let (head, rest) = parts.split_at(end.unwrap_or(parts.len()));
    let has = |word: &str| head.iter().any(|part| part == word);

    if has("namespace") {
        let name = head
            .last()
            .filter(|&last| last != "namespace" && has_body)?;
        return Some(Defined::new(name, Role::Scope));
    }
    if has("friend") && !has("(") || has("using") && rest.first()? != "=" {
        return None;
    }
    let is_type = has_body && TYPES.into_iter().any(has) && head.last()? != "(" && rest[0] != "=";
    if has("typedef") {
        return last_name(&parts).map(|name| Defined::new(name, Role::Other));
    }
    if is_type {
        return last_name(head).map(|name| Defined::new(name, Role::Other));
    }
    match function_name(head) {
        Some(name)
            if has_body
                || rest
                    .iter()
                    .any(|part| part == "default" || part == "delete") =>
        {
            Some(Defined::new(name, Role::Function))
        }
        Some(name) if !is_macro(name) => Some(Defined::new(name, Role::Prototype)),
        // A variable has a type before its name, which `REGISTER(a);` has not.
        _ => {
            let name = last_name(head.get(1..)?)?;
            Some(Defined::new(name, Role::Other))
        }
    }
}

/// The tokens without directives and template arguments, and with each name as one part, spelled as
/// in an outline.
fn parts(tokens: &[&Token<'_>]) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        rest = after;
        let mut part = token.text.replace("::", ".");
        match token.text {
            _ if token.kind == Kind::Directive => continue,
            "<" if let Some(length) = template_arguments(after) => {
                rest = &after[length..];
                continue;
            }
            "operator" => {
                // The first parentheses of `operator()` are part of the name.
                let sign = after
                    .iter()
                    .skip(1)
                    .take_while(|next| next.text != "(")
                    .count()
                    + 1;
                let (sign, later) = after.split_at(sign.min(after.len()));
                part.extend(sign.iter().map(|token| match token.text {
                    "(" => "()",
                    "[" => "[]",
                    text => text,
                }));
                part = names::compact(&part);
                rest = later;
            }
            _ => {}
        }
        match parts.last_mut() {
            Some(last) if last.ends_with(['.', '~']) || part == "." && is_name(last) => {
                *last += &part;
            }
            _ => parts.push(part),
        }
    }
    parts
}

/// How many tokens there are up to and with the `>` that closes them.
fn template_arguments(after_opening: &[&Token<'_>]) -> Option<usize> {
    let mut depth = 1;
    for (position, token) in after_opening.iter().enumerate().take(500) {
        match token.text {
            "<" => depth += 1,
            ">" if depth == 1 => return Some(position + 1),
            ">" => depth -= 1,
            _ => {}
        }
    }
    None
}

fn function_name(head: &[String]) -> Option<&str> {
    let before_parentheses = head.windows(2).filter(|pair| pair[1] == "(");
    let names: Vec<&str> = before_parentheses
        .map(|pair| pair[0].as_str())
        .filter(|name| is_name(name))
        .collect();
    let is_attribute =
        |name: &str| name.starts_with("__") && name.ends_with("__") || name == "__declspec";
    let plain = || {
        names
            .iter()
            .copied()
            .filter(|name| !is_macro(name) && !is_attribute(name))
    };
    // Names that begin with two underscores are often those of macros too.
    plain()
        .rfind(|name| !name.starts_with("__"))
        .or_else(|| plain().next_back())
        .or_else(|| names.iter().copied().rfind(|name| !is_attribute(name)))
}

/// The name of a type or a variable. Attributes and macros may follow it.
fn last_name(parts: &[String]) -> Option<&str> {
    let mut names = Vec::new();
    for (position, part) in parts.iter().enumerate() {
        let is_called = parts.get(position + 1).is_some_and(|next| next == "(");
        if TYPES.contains(&part.as_str()) {
            names.clear();
        } else if is_name(part) && part != "final" && part != "typedef" && !is_called {
            names.push(part.as_str());
        }
    }
    match names[..] {
        [.., name, last] if last.ends_with("FINAL") => Some(name),
        _ => names.last().copied(),
    }
}

fn is_name(part: &str) -> bool {
    part.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '~')
        && !KEYWORDS.contains(&part)
}

#[cfg(test)]
mod tests {
    use crate::anchor::lang::Language;

    #[test]
    fn macros_do_not_hide_what_is_defined() {
        for (source, name) in [
            (
                "template <class T, ENABLE_IF(a<T>::b)> API INLINE auto f(T a) -> T { return a; }",
                "f",
            ),
            ("API WARN(1) A<T>::~A() NOEXCEPT_IF(a) : b{1} {}", "A.~A"),
            ("API CONST bool A::operator<(A a) NOTHROW {}", "A.operator<"),
            ("API CONST auto operator()(int a) -> int {}", "operator()"),
            ("static __printf(1, 2) void __log(char *a) {}", "__log"),
            (
                "class API ALIGN(8) Store final : public Base<int> { int a; };",
                "Store",
            ),
            ("class API Store { void put(); };", "Store.put"),
            (
                "BEGIN_SPACE\nnamespace a::b { API CONST int limit = 1; }",
                "a.b.limit",
            ),
            ("API CONST struct point *origin(void);", "origin"),
        ] {
            let outline = Language::of("a.cc").unwrap().outline(source);
            let symbol = outline.named(name).expect(source);
            assert_ne!(
                symbol.standing,
                crate::anchor::outline::Standing::Doubtful,
                "{source}"
            );
        }
    }
}
