//! `config.yaml`. It arrives with every clone, so nothing in it can run a command or leave the repository.

use super::Store;
use crate::base::text::one_line;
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
        let invalid = |key: &str, message: &str, hint: &str| {
            Problem::error(
                ProblemCode::Config,
                fields.field(key).map_or(1, |field| field.line),
                format!("`{key}` {message}"),
                hint,
            )
        };
        let number = |key: &str, default: u32| match fields.get(key) {
            None => Ok(default),
            Some(node) => (node
                .text()
                .and_then(|text| text.trim_end_matches(".0").parse().ok()))
            .ok_or_else(|| {
                invalid(
                    key,
                    "is not a whole number",
                    &format!("write `{key}: {default}`"),
                )
            }),
        };
        let format = number("format", FORMAT)?;
        if format > FORMAT {
            let message =
                format!("the store has format {format}, and this git-memory knows only {FORMAT}");
            return Err(Problem::error(
                ProblemCode::NewerFormat,
                1,
                message,
                "upgrade git-memory; until then it only reads",
            ));
        }
        let plan = fields.get("plan").and_then(Node::text);
        if plan.is_some_and(|plan| !stays_inside(plan) || plan.starts_with('~')) {
            return Err(invalid(
                "plan",
                "points outside the repository",
                "write a path from its root, or a web address",
            ));
        }
        let commit_prefix = match fields.get("commit_prefix").map(|node| &node.value) {
            None => None,
            Some(Value::Text(prefix, _)) => Some(one_line(prefix)),
            Some(_) => {
                return Err(invalid(
                    "commit_prefix",
                    "is not text",
                    "put it in quotation marks",
                ));
            }
        };
        Ok(Config {
            types: fields
                .get("types")
                .map(custom_types)
                .transpose()?
                .unwrap_or_default(),
            review_after_days: number("review_after_days", Config::default().review_after_days)?,
            plan: plan.map(secret::redact),
            commit_prefix,
        })
    }

    pub fn knows(&self, kind: &Kind) -> bool {
        !kind.is_custom() || self.types.iter().any(|custom| custom.kind == *kind)
    }
}

/// Types are a list of names or of maps with a `name`, or a map from name to description or to such a map.
fn custom_types(types: &Node) -> Result<Vec<CustomType>, Problem> {
    let custom = |name: Option<&str>, details: &Node, description: Option<&str>| {
        let kind = name
            .and_then(Kind::parse)
            .map(|named| named.kind)
            .ok_or_else(|| {
                Problem::error(
                    ProblemCode::Config,
                    details.line,
                    "this type has no usable name",
                    "write `- name: runbook`, with letters, digits and `-`",
                )
            })?;
        let text = |key| details.get(key).and_then(Node::text);
        let description = description
            .or(text("description"))
            .map(secret::redact)
            .unwrap_or_default();
        Ok(CustomType {
            kind,
            description,
            template: text("template").map(str::to_owned),
        })
    };
    match types.fields() {
        [] => types
            .items()
            .iter()
            .map(|item| custom(item.get("name").unwrap_or(item).text(), item, None))
            .collect(),
        fields => fields
            .iter()
            .map(|field| custom(Some(&field.key), &field.node, field.node.text()))
            .collect(),
    }
}
