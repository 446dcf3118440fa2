//! Fits a call's arguments to its tool's schema. What can mean only one thing is accepted. Any
//! other argument is named in an error, with what it takes.

use anyhow::Result;
use rmcp::model::Tool;
use serde_json::{Map, Value, json};

use super::worktree::CWD;
use crate::base::error::Code;
use crate::base::text::{clip, near_matches};
use crate::ui::host_json::{self, Keep};

/// Fields that hosts add for their own use. Gemini CLI adds the first to every tool, and Cursor the
/// second to a tool that has no arguments.
const HOST_FIELDS: [&str; 3] = ["wait_for_previous", "random_string", "_meta"];
/// How much of an unknown argument's name is repeated, and compared with the known ones.
const NAME_BYTES: usize = 80;

#[derive(Debug, Default)]
pub struct Arguments {
    pub values: Map<String, Value>,
    /// The names of unknown arguments that were passed over, for the answer to mention.
    pub ignored: Vec<String>,
}

pub fn fit(tool: &Tool, given: Map<String, Value>) -> Result<Arguments> {
    let schemas = schemas_by_name(tool);
    let mut arguments = Arguments::default();
    for (name, value) in given {
        // Models fill in what they do not need.
        if is_empty(&value) || HOST_FIELDS.contains(&name.as_str()) {
            continue;
        }
        if let Some(schema) = schemas.get(&name) {
            let Some(fitted) = convert(&value, schema) else {
                return Err(wrong_value(&name, &value, schema));
            };
            arguments.values.insert(name, fitted);
        } else if can_be_ignored(tool, &value) {
            arguments.ignored.push(clip(&name, NAME_BYTES).into_owned());
        } else {
            return Err(unknown(tool, &clip(&name, NAME_BYTES), &schemas));
        }
    }

    for (name, schema) in &schemas {
        if is_required(tool, name) && !arguments.values.contains_key(name) {
            return Err(Code::Usage.because(
                format!("{} needs `{name}`", tool.name),
                format!("pass {}", describe(schema)),
            ));
        }
    }
    Ok(arguments)
}

/// With `cwd`, which every tool takes even if it does not list it.
fn schemas_by_name(tool: &Tool) -> Map<String, Value> {
    let mut schemas = match tool.input_schema.get("properties") {
        Some(Value::Object(listed)) => listed.clone(),
        _ => Map::new(),
    };
    schemas.entry(CWD).or_insert(json!({"type": "string"}));
    schemas
}

fn is_required(tool: &Tool, name: &str) -> bool {
    match tool.input_schema.get("required") {
        Some(Value::Array(names)) => names.iter().any(|required| required == name),
        _ => false,
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Whether a call may go on without an argument that the tool does not know. Text may be the very
/// thing to store or look for, and a flag on a write may mean "keep it private".
fn can_be_ignored(tool: &Tool, value: &Value) -> bool {
    let hints = tool.annotations.as_ref();
    let only_reads = hints.is_some_and(|hints| hints.read_only_hint == Some(true));
    only_reads && (value.is_boolean() || value.is_number())
}

/// The value as the schema wants it, if it can mean only one thing.
fn convert(value: &Value, schema: &Value) -> Option<Value> {
    if let Some(choices) = schema["enum"].as_array() {
        let typed = text(value)?.trim().to_lowercase();
        return choices.iter().find(|choice| **choice == typed).cloned();
    }
    match schema["type"].as_str()? {
        "array" => list(value).map(Value::from),
        "boolean" => flag(value).map(Value::from),
        "integer" => whole_number(value).map(Value::from),
        _ => text(value).map(Value::from),
    }
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Array(items) if items.len() == 1 => text(&items[0]),
        _ => None,
    }
}

fn list(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Array(items) => items
            .iter()
            .filter(|item| !item.is_null())
            .map(text)
            .collect(),
        Value::String(written) => match host_json::parse(written, Keep::Everything) {
            Ok(items @ Value::Array(_)) => list(&items),
            _ if is_broken_list(written) => None,
            _ => Some(vec![written.clone()]),
        },
        _ => Some(vec![text(value)?]),
    }
}

/// Whether text that is not JSON was meant as a list. `[WIP] Refunds` and `[id].tsx` were not.
fn is_broken_list(text: &str) -> bool {
    text.trim_start()
        .strip_prefix('[')
        .is_some_and(|rest| rest.trim_start().starts_with(['"', '\'']))
}

fn flag(value: &Value) -> Option<bool> {
    if let Value::Bool(flag) = value {
        return Some(*flag);
    }
    match text(value)?.trim().to_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

fn whole_number(value: &Value) -> Option<usize> {
    let written = text(value)?;
    let digits = written.trim();
    digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
}

fn describe(schema: &Value) -> String {
    if let Some(choices) = schema["enum"].as_array() {
        let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
        return format!("one of {}", choices.join(", "));
    }
    let wanted = match schema["type"].as_str() {
        Some("array") => "a list of strings",
        Some("boolean") => "true or false",
        Some("integer") => "a whole number, not negative",
        _ => "a string",
    };
    wanted.to_owned()
}

/// The value is not quoted back, since it may hold a credential.
fn wrong_value(name: &str, value: &Value, schema: &Value) -> anyhow::Error {
    let sent = match value {
        Value::Array(_) => "this list",
        Value::Object(_) => "an object",
        Value::String(_) => "this text",
        Value::Number(_) => "this number",
        Value::Bool(_) | Value::Null => "true or false",
    };
    let message = format!("`{name}` takes {}, and not {sent}", describe(schema));
    Code::Usage.because(
        message,
        format!("nothing was done; correct `{name}`, and call again"),
    )
}

fn unknown(tool: &Tool, name: &str, schemas: &Map<String, Value>) -> anyhow::Error {
    let known: Vec<&str> = schemas.keys().map(String::as_str).collect();
    let guess = match near_matches(name, known.iter().copied()).first() {
        Some(near) => format!("did you mean `{near}`? "),
        None => String::new(),
    };
    let tool = &tool.name;
    Code::Usage.because(
        format!("{tool} has no argument `{name}`, so nothing was done"),
        format!("{guess}it takes {}", known.join(", ")),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_converted_only_if_it_can_mean_one_thing() {
        for (kind, sent, read) in [
            ("array", json!(r#"["a", 2]"#), Some(json!(["a", "2"]))),
            ("array", json!("a, b"), Some(json!(["a, b"]))),
            (
                "array",
                json!("[WIP] Refunds"),
                Some(json!(["[WIP] Refunds"])),
            ),
            ("array", json!(2), Some(json!(["2"]))),
            ("array", json!("['a', 'b']"), None),
            ("array", json!([{"option": "a"}]), None),
            ("boolean", json!("False"), Some(json!(false))),
            ("boolean", json!("maybe"), None),
            ("integer", json!(" 5"), Some(json!(5))),
            ("integer", json!(5.0), Some(json!(5))),
            ("integer", json!(5.5), None),
            ("integer", json!(-1), None),
            ("string", json!(404), Some(json!("404"))),
            (
                "string",
                json!(r#"["kept as text"]"#),
                Some(json!(r#"["kept as text"]"#)),
            ),
            ("string", json!(["a", "b"]), None),
        ] {
            assert_eq!(
                convert(&sent, &json!({"type": kind})),
                read,
                "{sent} as {kind}"
            );
        }
    }
}
