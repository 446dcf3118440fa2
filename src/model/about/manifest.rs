//! The name and the description in a package's manifest.

use anyhow::Result;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;

use super::boilerplate::{has_variable, is_generic_name, is_template_text};
use super::passages::passages;
use super::prose::squashed;
use crate::base::text::one_line;
use crate::model::{Problem, yaml};

/// `package.json` is late, since projects in every language keep their tools in one.
pub const MANIFESTS: [&str; 10] = [
    "Cargo.toml",
    "pyproject.toml",
    "setup.cfg",
    "go.mod",
    "composer.json",
    "pom.xml",
    "pubspec.yaml",
    "gleam.toml",
    "package.json",
    "deno.json",
];
/// What the top of a repository of several packages adds to the project's name.
const ROOT_ENDINGS: [&str; 4] = ["-monorepo", "-parent", "-root", "-workspace"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub name: Option<String>,
    pub description: Option<String>,
    /// Nobody sees its description in a registry, so that may have been left to age.
    pub is_unpublished: bool,
}

impl Manifest {
    /// `path` is one of [`MANIFESTS`].
    pub fn parse(path: &str, text: &str) -> Result<Manifest> {
        let stated = match path.rsplit('.').next() {
            Some("toml") => from_toml(text)?,
            Some("json") => from_json(text)?,
            Some("xml") => from_pom(text)?,
            Some("yaml") => from_yaml(text)?,
            Some("cfg") => from_setup_cfg(text),
            _ => from_go_mod(text),
        };
        let name = stated.name.as_deref().and_then(own_name);
        let description = stated.description.as_deref().and_then(own_description);
        let only_names_it = |words: &String| Some(squashed(words)) == name.as_deref().map(squashed);
        Ok(Manifest {
            description: description.filter(|words| !only_names_it(words)),
            is_unpublished: stated.is_unpublished,
            name,
        })
    }

    fn of(field: impl Fn(&str) -> Option<String>) -> Manifest {
        Manifest {
            name: field("name"),
            description: field("description"),
            is_unpublished: false,
        }
    }
}

/// Without its scope or vendor. `@ledger/root` is called by its scope.
fn own_name(stated: &str) -> Option<String> {
    let stated = one_line(stated);
    let (scope, mut name) = stated.rsplit_once('/').unwrap_or(("", &stated));
    if ROOT_ENDINGS.iter().any(|ending| ending[1..] == *name) {
        name = scope.trim_start_matches('@');
    }
    for ending in ROOT_ENDINGS {
        name = name.strip_suffix(ending).unwrap_or(name);
    }
    (!is_generic_name(name)).then(|| name.to_owned())
}

/// `npm init` copies a README's first line, even if that is a badge, a heading or HTML.
fn own_description(stated: &str) -> Option<String> {
    let mut words = one_line(stated);
    if words.starts_with(['<', '[', '!', '#', '>']) {
        let passage = passages(&words).into_iter().next()?;
        if passage.heading.is_some() || passage.is_mostly_links() {
            return None;
        }
        words = passage.text;
    }
    let is_pointer = words.starts_with("file:") || words.starts_with("attr:");
    let is_own = !is_generic_name(&words) && !is_template_text(&words) && !has_variable(&words);
    (is_own && !is_pointer).then_some(words)
}

fn from_toml(text: &str) -> Result<Manifest> {
    let document: toml_edit::DocumentMut = text.parse()?;
    let tables: [&[&str]; 5] = [
        &["package"],
        &["workspace", "package"],
        &["project"],
        &["tool", "poetry"],
        &[],
    ];
    Ok(Manifest::of(|key| {
        tables.iter().find_map(|path| {
            let table = (path.iter()).try_fold(document.as_item(), |item, key| item.get(key))?;
            table.get(key)?.as_str().map(str::to_owned)
        })
    }))
}

/// Deno allows comments.
fn from_json(text: &str) -> Result<Manifest> {
    let root = CstRootNode::parse(text, &ParseOptions::default())?;
    let fields = root.to_serde_value().unwrap_or_default();
    Ok(Manifest {
        is_unpublished: fields["private"] == true || fields["type"] == "project",
        ..Manifest::of(|key| fields[key].as_str().map(str::to_owned))
    })
}

fn from_yaml(text: &str) -> Result<Manifest> {
    let fields = yaml::parse_foreign(text).map_err(Problem::into_error)?;
    Ok(Manifest::of(|key| {
        fields.get(key)?.text().map(str::to_owned)
    }))
}

fn from_pom(text: &str) -> Result<Manifest> {
    let document = roxmltree::Document::parse(text)?;
    let field = |key: &str| {
        let mut fields = document.root_element().children();
        let found = fields.find(|field| field.tag_name().name() == key)?;
        found.text().map(str::to_owned)
    };
    Ok(Manifest {
        name: field("artifactId"),
        description: field("description"),
        // That of a parent is about the build.
        is_unpublished: field("packaging").as_deref() == Some("pom"),
    })
}

fn from_setup_cfg(text: &str) -> Manifest {
    Manifest::of(|wanted| {
        let from_header = text.lines().skip_while(|line| line.trim() != "[metadata]");
        let section = from_header.skip(1).take_while(|it| !it.starts_with('['));
        let mut settings = section.filter_map(|line| line.split_once('='));
        let (_, value) = settings.find(|(key, _)| key.trim_end().eq_ignore_ascii_case(wanted))?;
        let value = value.split(" #").next()?.trim();
        Some(value.trim_matches('"').to_owned())
    })
}

/// A module's path may end in its major version, as `/v2` or `.v2`.
fn from_go_mod(text: &str) -> Manifest {
    let module = text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == "module").then(|| words.next())?
    });
    let name = module.map(|path| {
        let path = path.trim_matches('"');
        let rest = path.trim_end_matches(|c: char| c.is_ascii_digit());
        let unversioned = rest.strip_suffix("/v").or(rest.strip_suffix(".v"));
        unversioned.unwrap_or(path).to_owned()
    });
    Manifest {
        name,
        ..Manifest::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_manifest_gives_its_own_fields() {
        for (path, text) in [
            (
                "Cargo.toml",
                "[package]\nname = 'ledger'\ndescription.workspace = true\n\
                            [workspace.package]\ndescription = '''\nKeeps\naccounts'''",
            ),
            (
                "pyproject.toml",
                "[tool.poetry]\nname = 'ledger'\ndescription = 'Keeps accounts'",
            ),
            (
                "setup.cfg",
                "[a]\nname = b\n[metadata]\nName = \"ledger\" # ours\ndescription = Keeps accounts",
            ),
            (
                "package.json",
                r#"{"name": "@ledger/root", "description": "> Keeps accounts"}"#,
            ),
            (
                "deno.json",
                "// Ours\n{\"name\": \"ledger\", \"description\": \"Keeps accounts\",}",
            ),
            (
                "composer.json",
                r#"{"name": "acme/ledger", "description": "Keeps accounts"}"#,
            ),
            (
                "pubspec.yaml",
                "name: ledger\ndescription: >\n  Keeps\n  accounts\n",
            ),
            (
                "pom.xml",
                "<project xmlns='x'><parent><artifactId>other</artifactId></parent>\
                         <artifactId>ledger-parent</artifactId>\
                         <description>Keeps accounts</description></project>",
            ),
        ] {
            let manifest = Manifest::parse(path, text).unwrap();
            assert_eq!(manifest.name.as_deref(), Some("ledger"), "{path}");
            assert_eq!(
                manifest.description.as_deref(),
                Some("Keeps accounts"),
                "{path}"
            );
        }
        let module = Manifest::parse("go.mod", "// x\nmodule example.com/acme/ledger/v12 // y\n");
        assert_eq!(module.unwrap().name.as_deref(), Some("ledger"));
    }

    #[test]
    fn what_a_generator_left_is_no_answer() {
        for description in [
            "",
            "Add your description here",
            "[![The build is green](a.svg)](b)",
            "<p align='center'>",
            "## Getting it to run",
        ] {
            let text = serde_json::json!({"name": "my-app", "description": description});
            let manifest = Manifest::parse("package.json", &text.to_string()).unwrap();
            assert_eq!(manifest, Manifest::default(), "{description}");
        }
        assert_eq!(
            Manifest::parse("package.json", "[1]").unwrap(),
            Manifest::default()
        );
    }
}
