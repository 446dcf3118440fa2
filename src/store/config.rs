//! `config.yaml`. It arrives with every clone, so nothing in it can run a command or leave the
//! repository.

use std::collections::BTreeMap;

use super::Store;
use crate::base::text::one_line;
use crate::model::in_place::Selection;
use crate::model::yaml::{self, Node, Value};
use crate::model::{Kind, Problem, ProblemCode, encoding, secret, stays_inside};

pub const CONFIG: &str = "config.yaml";
const FORMAT: u32 = 1;

#[derive(Clone, Debug)]
pub struct Config {
    pub types: Vec<CustomType>,
    pub review_after_days: u32,
    /// A path or a web address.
    pub plan: Option<String>,
    /// What the subjects of `--commit` begin with. It may be empty.
    pub commit_prefix: Option<String>,
    pub documents: Selection,
}

#[derive(Clone, Debug)]
pub struct CustomType {
    pub kind: Kind,
    pub description: String,
    pub template: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        Config {
            types: Vec::new(),
            review_after_days: 90,
            plan: None,
            commit_prefix: None,
            documents: Selection::default(),
        }
    }
}

impl Store {
    pub fn config(&self) -> Result<Config, Problem> {
        let Some(bytes) = self.read(CONFIG)? else {
            return Ok(Config::default());
        };
        Config::parse(&bytes).map_err(|problem| problem.at(self.path(CONFIG)))
    }
}

impl Config {
    pub(super) fn parse(bytes: &[u8]) -> Result<Config, Problem> {
        let fields = yaml::parse(&encoding::plain_text(bytes)?, 1)?;
        let format = number(&fields, "format", FORMAT)?;
        if format > FORMAT {
            let message =
                format!("the store has format {format}, and this git-memory knows only {FORMAT}");
            let remedy = "upgrade git-memory; until then it only reads";
            return Err(Problem::error(ProblemCode::NewerFormat, 1, message, remedy));
        }
        let plan = fields.get("plan").and_then(Node::text);
        if plan.is_some_and(|plan| !stays_inside(plan) || plan.starts_with('~')) {
            let remedy = "write a path from its root, or a web address";
            return Err(invalid(
                &fields,
                "plan",
                "points outside the repository",
                remedy,
            ));
        }
        let commit_prefix = match fields.get("commit_prefix").map(|node| &node.value) {
            None => None,
            Some(Value::Text(prefix, _)) => Some(one_line(prefix)),
            Some(_) => {
                return Err(invalid(
                    &fields,
                    "commit_prefix",
                    "is not text",
                    "put it in quotation marks",
                ));
            }
        };
        let default_days = Config::default().review_after_days;
        Ok(Config {
            types: match fields.get("types") {
                Some(types) => custom_types(types)?,
                None => Vec::new(),
            },
            review_after_days: number(&fields, "review_after_days", default_days)?,
            plan: plan.map(secret::redact),
            commit_prefix,
            documents: selection(&fields)?,
        })
    }

    pub fn knows(&self, kind: &Kind) -> bool {
        !kind.is_custom() || self.types.iter().any(|custom| custom.kind == *kind)
    }
}

/// A config's bytes with more types, each with its description, at the top of its list.
pub(super) fn with_types(
    config: &[u8],
    types: &BTreeMap<Kind, String>,
) -> Result<Vec<u8>, Problem> {
    let (text, encoding) = encoding::decode(config)?;
    let line_end = encoding::line_end(&text);
    let key = format!("\ntypes:{line_end}");
    let mut list = key.clone();
    for (kind, description) in types {
        list += &format!("  - name: {}{line_end}", yaml::scalar(kind.name()));
        list += &format!("    description: {}{line_end}", yaml::quoted(description));
    }
    let new = if text.contains(&key) {
        text.replacen(&key, &list, 1)
    } else {
        format!("{text}{list}")
    };
    Ok(encoding.encode(&new))
}

fn selection(fields: &Node) -> Result<Selection, Problem> {
    let mut selection = Selection::default();
    let Some(documents) = fields.get("documents") else {
        return Ok(selection);
    };
    let remedy =
        "under `documents:`, write `include`, `decisions` or `exclude`, each with a list of paths";
    if !matches!(documents.value, Value::Map(_) | Value::Null) {
        return Err(invalid(fields, "documents", "is not a map", remedy));
    }
    for (key, paths) in [
        ("include", &mut selection.include),
        ("decisions", &mut selection.decisions),
        ("exclude", &mut selection.exclude),
    ] {
        for item in documents.get(key).map_or(&[][..], Node::items) {
            let Some(path) = item.text() else {
                return Err(invalid(documents, key, "is not a list of paths", remedy));
            };
            let path = path.replace('\\', "/");
            let path = path.trim_start_matches("./");
            if !stays_inside(path) {
                let remedy = "write a path or a glob from its root";
                return Err(invalid(
                    documents,
                    key,
                    "points outside the repository",
                    remedy,
                ));
            }
            paths.push(path.to_owned());
        }
    }
    Ok(selection)
}

fn number(fields: &Node, key: &str, default: u32) -> Result<u32, Problem> {
    let Some(node) = fields.get(key) else {
        return Ok(default);
    };
    match node.text().map(|text| text.trim_end_matches(".0").parse()) {
        Some(Ok(number)) => Ok(number),
        _ => Err(invalid(
            fields,
            key,
            "is not a whole number",
            &format!("write `{key}: {default}`"),
        )),
    }
}

fn invalid(fields: &Node, key: &str, fault: &str, remedy: &str) -> Problem {
    let line = fields.field(key).map_or(1, |field| field.line);
    Problem::error(
        ProblemCode::Config,
        line,
        format!("`{key}` {fault}"),
        remedy,
    )
}

/// Types are a list of names or of maps with a `name`, or a map from name to description or to such
/// a map.
fn custom_types(types: &Node) -> Result<Vec<CustomType>, Problem> {
    let mut found = Vec::new();
    for field in types.fields() {
        found.push(custom_type(
            Some(&field.key),
            field.node.text(),
            &field.node,
        )?);
    }
    if found.is_empty() {
        for item in types.items() {
            found.push(custom_type(
                item.get("name").unwrap_or(item).text(),
                None,
                item,
            )?);
        }
    }
    Ok(found)
}

fn custom_type(
    name: Option<&str>,
    description: Option<&str>,
    details: &Node,
) -> Result<CustomType, Problem> {
    let Some(named) = name.and_then(Kind::parse) else {
        let remedy = "write `- name: runbook`, with letters, digits and `-`";
        return Err(Problem::error(
            ProblemCode::Config,
            details.line,
            "this type has no usable name",
            remedy,
        ));
    };
    let detail = |key| details.get(key).and_then(Node::text);
    Ok(CustomType {
        kind: named.kind,
        description: secret::redact(description.or(detail("description")).unwrap_or_default()),
        template: detail("template").map(str::to_owned),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_may_be_a_list_or_a_map() {
        for text in [
            "types: [{name: Runbook, description: Steps}]",
            "types:\n  runbook: Steps",
        ] {
            let types = Config::parse(text.as_bytes()).unwrap().types;
            assert_eq!(types[0].kind.name(), "runbook");
            assert_eq!(types[0].description, "Steps");
        }
    }

    #[test]
    fn added_types_join_the_list_with_the_files_line_ends() {
        let types = BTreeMap::from([(Kind::parse("faq").unwrap().kind, "Asked: often".to_owned())]);
        let new = with_types(b"format: 1\r\ntypes:\r\n  - runbook\r\n", &types).unwrap();
        let expected = "format: 1\r\ntypes:\r\n  - name: faq\r\n    description: \"Asked: often\"\r\n  - runbook\r\n";
        assert_eq!(String::from_utf8(new).unwrap(), expected);
    }
}
