//! What the user says about themselves, for every brief.

use crate::model::yaml::{self, Node};
use crate::model::{Problem, encoding};
use crate::store::Store;

pub const IDENTITY: &str = "identity.yaml";

/// What the user filled in, as `key: value` lines.
pub fn identity(brain: &Store) -> Result<Vec<String>, Problem> {
    let Some(bytes) = brain.read(IDENTITY)? else {
        return Ok(Vec::new());
    };
    let settings = encoding::plain_text(&bytes)
        .and_then(|text| yaml::parse_foreign(&text))
        .map_err(|problem| problem.at(brain.path(IDENTITY)))?;
    Ok(filled_fields(&settings, ": "))
}

/// Each key that has a value, with `separator` between the two.
fn filled_fields(node: &Node, separator: &str) -> Vec<String> {
    let mut filled = Vec::new();
    for field in node.fields() {
        let value = on_one_line(&field.node);
        if !value.is_empty() {
            filled.push(format!("{}{separator}{value}", field.key));
        }
    }
    filled
}

fn on_one_line(node: &Node) -> String {
    let mut parts = filled_fields(node, " ");
    let items = node.items().iter().filter_map(Node::text);
    parts.extend(items.map(str::to_owned));
    parts.join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_values_are_flattened_and_empty_ones_left_out() {
        let text = "name:\nstyle:\n  tone: plain\n  width:\nrules: [test, lint]\nstack:\n  web:\n";
        let lines = filled_fields(&yaml::parse_foreign(text).unwrap(), ": ");
        assert_eq!(lines, ["style: tone plain", "rules: test; lint"]);
    }
}
