//! The keys of config files.
//!
//! Each format has a file that reads it into a `tree`. This one lists the values of that tree as
//! symbols, under the names that `path` spells.

mod ini;
mod json;
pub mod path;
mod properties;
mod toml;
mod tree;
pub mod typed;
mod yaml;

use std::collections::HashMap;

use super::outline::{Outline, Symbol};
use tree::{Content, Member, Unreadable, Value};

/// What has a longer name is not listed, since each of its members would repeat that name.
const MAX_NAME_BYTES: usize = 500;
/// A file of data may have millions of items. After this many symbols, those with no label are
/// left out.
const MAX_SYMBOLS_WITH_ITEMS: usize = 100_000;
/// A longer value does not name an item.
const MAX_LABEL_BYTES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Json,
    Yaml,
    Toml,
    Ini,
    Properties,
}

impl Format {
    /// The format of a file, by its name.
    pub fn of(path: &str) -> Option<Format> {
        let file_name = path.rsplit('/').next()?.to_lowercase();
        let ending = file_name.rsplit('.').next()?;
        Some(match (file_name.as_str(), ending) {
            ("cargo.lock" | "poetry.lock" | "uv.lock" | "pipfile", _) => Format::Toml,
            ("composer.lock" | "pipfile.lock" | "flake.lock" | "bun.lock", _) => Format::Json,
            _ if !file_name.contains('.') => return None,
            (_, "json" | "jsonc" | "json5" | "webmanifest" | "babelrc" | "eslintrc" | "swcrc") => {
                Format::Json
            }
            // Prettier's may be JSON too, which YAML reads.
            (_, "yaml" | "yml" | "clang-format" | "clang-tidy" | "prettierrc") => Format::Yaml,
            (_, "toml") => Format::Toml,
            (_, "properties") => Format::Properties,
            (
                _,
                "ini" | "cfg" | "editorconfig" | "npmrc" | "gitmodules" | "flake8" | "pylintrc"
                | "coveragerc",
            ) => Format::Ini,
            _ => return None,
        })
    }

    pub fn outline(self, text: &str) -> Outline {
        let documents = match self {
            Format::Json => json::read(text),
            Format::Yaml => yaml::read(text),
            Format::Toml => toml::read(text),
            Format::Ini => Ok(vec![ini::read(text)]),
            Format::Properties => Ok(vec![properties::read(text)]),
        };
        let root = Names::default();
        let mut symbols = Vec::new();
        match documents.as_deref() {
            // Another object may well join one of Kubernetes, and have the same keys.
            Ok([only]) if self != Format::Yaml || kind_and_name(&only.value).is_none() => {
                list_members(&only.value, &root, &mut symbols);
            }
            Ok(several) => list_items(several, &root, &mut symbols),
            Err(&Unreadable(line)) => return Outline::unread_from(line),
        }
        Outline::of(symbols)
    }
}

/// The two full names of a value.
#[derive(Default)]
struct Names {
    /// With the names of the items that have one.
    own: String,
    by_position: String,
}

fn list(member: &Member, names: Names, symbols: &mut Vec<Symbol>) {
    if names.own.len() > MAX_NAME_BYTES {
        return;
    }
    symbols.push(Symbol {
        alias: (names.by_position != names.own).then(|| names.by_position.clone()),
        ..Symbol::new(
            names.own.clone(),
            member.spans.clone(),
            member.value.fingerprint(),
        )
    });
    list_members(&member.value, &names, symbols);
}

fn list_members(value: &Value, parent: &Names, symbols: &mut Vec<Symbol>) {
    match &value.content {
        Content::Scalar(_) => {}
        Content::List(items) => list_items(items, parent, symbols),
        Content::Table(members) => {
            for (key, member) in members {
                let names = Names {
                    own: path::with_key(&parent.own, key),
                    by_position: path::with_key(&parent.by_position, key),
                };
                list(member, names, symbols);
            }
        }
    }
}

/// An item is known by its label if no other has that, since its position changes when one is added
/// above it.
fn list_items(items: &[Member], parent: &Names, symbols: &mut Vec<Symbol>) {
    let labels: Vec<Option<String>> = items.iter().map(|item| label(&item.value)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for label in labels.iter().flatten() {
        *uses.entry(label).or_default() += 1;
    }
    for (position, (item, label)) in items.iter().zip(&labels).enumerate() {
        let position = position.to_string();
        let unique = label.as_deref().filter(|label| uses[label] == 1);
        if unique.is_none() && symbols.len() > MAX_SYMBOLS_WITH_ITEMS {
            continue;
        }
        let names = Names {
            own: path::with_item(&parent.own, unique.unwrap_or(&position)),
            by_position: path::with_item(&parent.by_position, &position),
        };
        list(item, names, symbols);
    }
}

/// `name=Build`, `id=ruff`, or `Deployment=web` for an object of Kubernetes.
fn label(item: &Value) -> Option<String> {
    let by_key = |key| {
        let value = item.get(key)?.text()?;
        if matches!(key, "name" | "id") {
            return Some((key, value));
        }
        // Of `actions/checkout@v4` and the like, `checkout`.
        let last = value.trim_end_matches('/').rsplit('/').next()?;
        Some((key, last.split('@').next()?.trim_end_matches(".git")))
    };
    let (key, value) = path::LABEL_KEYS
        .into_iter()
        .find_map(by_key)
        .or_else(|| kind_and_name(item))?;
    let label = format!("{key}={value}");
    (label.len() <= MAX_LABEL_BYTES).then_some(label)
}

fn kind_and_name(object: &Value) -> Option<(&str, &str)> {
    let name = object.get("metadata")?.get("name")?;
    Some((object.get("kind")?.text()?, name.text()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(file: &str, text: &str) -> Outline {
        Format::of(file).unwrap().outline(text)
    }

    fn digest(file: &str, text: &str, name: &str) -> String {
        outline(file, text)
            .named(name)
            .expect(text)
            .print
            .digest
            .clone()
    }

    #[test]
    fn a_key_has_all_the_lines_that_have_a_part_in_it() {
        let yaml = "base: &base\n  a: 1\nb:\n  run: |\n    x\n\n  none:\n# Why.\nc: [\n  1,\n]\nd:\n  <<: *base\n";
        let toml = "[a]\nb = 1\n\n[c]\nd.e = [\n  1,\n]\n\n[a.f]\ng = 2\n";
        for (file, text, name, spans) in [
            ("a.yml", yaml, "b.run", &[(4, 5)][..]),
            ("a.yml", yaml, "b.none", &[(7, 7)]),
            ("a.yml", yaml, "b", &[(3, 7)]),
            ("a.yml", yaml, "c", &[(9, 11)]),
            ("a.yml", yaml, "d", &[(2, 2), (12, 13)]),
            ("a.toml", toml, "a", &[(1, 2), (9, 10)]),
            ("a.toml", toml, "c.d", &[(5, 7)]),
            ("a.json", "{\n\"a\":\n[\n1]\n}", "a", &[(2, 4)]),
            (
                "a.ini",
                "[a]\nb =\n  c\n\n  d\n# Why.\n[e]\n",
                "a",
                &[(1, 5)],
            ),
        ] {
            assert_eq!(
                outline(file, text).named(name).unwrap().spans,
                spans,
                "{file}#{name}"
            );
        }
    }

    #[test]
    fn a_value_counts_with_its_type_its_tag_and_what_it_inherits() {
        for (file, one, other) in [
            ("a.yml", "a: 3.10", "a: '3.10'"),
            ("a.yml", "a: !Ref b", "a: b"),
            ("a.yml", "a: [1, 2]", "a: [2, 1]"),
            (
                "a.yml",
                "b: &b {c: 1}\na: {<<: *b}",
                "b: &b {c: 2}\na: {<<: *b}",
            ),
            ("a.json", "{\"a\": []}", "{\"a\": {}}"),
            ("a.json", "{\"a\": 1}", "{\"a\": 1, \"a\": 2}"),
            ("a.toml", "a = 1", "a = 1.0"),
            ("a.ini", "a = b ; python < 3", "a = b ; python < 4"),
            ("a.ini", "a = #fff", "a = #000"),
        ] {
            assert_ne!(digest(file, one, "a"), digest(file, other, "a"), "{one}");
        }
    }

    #[test]
    fn a_typed_name_needs_no_quotes_and_may_count_items() {
        let text = "a.b: {c/d: 1}\n.e: 1\nsteps:\n- run: x\n- {name: Build it, run: y}\n";
        let outline = outline("a.yml", text);
        let names = |typed| {
            Vec::from_iter(
                typed::matching(&outline, typed)
                    .iter()
                    .map(|key| &*key.name),
            )
        };
        assert_eq!(names("a.b.c/d"), ["\"a.b\".c%2Fd"]);
        assert_eq!(names(".['a.b']"), ["\"a.b\""]);
        assert_eq!(names(".e"), ["\".e\""]);
        for typed in ["steps[1].run", "steps.1.run", "steps[Build it].run"] {
            assert_eq!(names(typed), ["steps[name=Build it].run"]);
        }
        assert_eq!(names("steps.run").len(), 2);
        assert!(names("a.run").is_empty());
    }

    #[test]
    fn a_file_that_would_take_all_memory_is_not_read() {
        let mut bomb = "a0: &a0 [x, x]\n".to_owned();
        for level in 1..60 {
            bomb += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
        }
        let deep = format!("{}{}", "[".repeat(400), "]".repeat(400));
        for (file, text) in [("a.yml", &bomb), ("a.yml", &deep), ("a.json", &deep)] {
            assert!(outline(file, text).has_errors);
        }
    }
}
