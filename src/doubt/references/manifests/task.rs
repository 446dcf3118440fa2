//! Taskfiles.

use super::Scripts;
use crate::model::yaml::{self, Field, Node, Value};

pub fn read(scripts: &mut Scripts, text: &str) -> Option<()> {
    let root = yaml::parse_foreign(text).ok()?;
    let section = |key| root.get(key).map_or(&[][..], Node::fields);
    for task in section("tasks") {
        scripts.define(&task.key.replace('*', "%"), &content(&task.node));
        for alias in aliases(task) {
            scripts.allow(&alias.replace('*', "%"));
        }
    }
    for include in section("includes") {
        // The namespace alone runs the file's default task.
        for namespace in aliases(include).into_iter().chain([include.key.as_str()]) {
            scripts.allow(namespace);
            scripts.allow(&format!("{namespace}:%"));
        }
        if include
            .node
            .field("flatten")
            .is_some_and(|it| it.node.text() != Some("false"))
        {
            scripts.allow_any();
        }
    }
    // What YAML's aliases and merges bring is not read.
    let mut keys = root
        .fields()
        .iter()
        .chain(section("tasks"))
        .chain(section("includes"));
    let is_alias = |key| root.field(key).is_some() && root.get(key).is_none();
    if keys.any(|it| it.key == "<<")
        || text.contains('*') && (is_alias("tasks") || is_alias("includes"))
    {
        scripts.allow_any();
    }
    Some(())
}

/// The other names of a task or a namespace. One that is a YAML alias may be any.
fn aliases(field: &Field) -> Vec<&str> {
    match field.node.field("aliases").map(|it| &it.node) {
        None => Vec::new(),
        Some(Node {
            value: Value::Null, ..
        }) => vec!["%"],
        Some(list) => list
            .items()
            .iter()
            .map(|it| it.text().unwrap_or("%"))
            .collect(),
    }
}

/// All that a task says, apart from its description.
fn content(node: &Node) -> String {
    let parts = match &node.value {
        Value::Null => Vec::new(),
        Value::Text(text, _) => vec![text.clone()],
        Value::List(items) => items.iter().map(content).collect(),
        Value::Map(fields) => {
            let fields = fields.iter().filter(|it| it.key != "desc");
            fields
                .map(|it| format!("{}: {}", it.key, content(&it.node)))
                .collect()
        }
    };
    parts.join("\n")
}
