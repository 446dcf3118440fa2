//! A tool's input schema, derived from the type of its arguments.
//!
//! Agents pay for every byte of it, and some hosts refuse `$schema`, `$ref`, `format` or a type
//! that may also be null. So of what schemars writes, only a few keywords are passed on.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::base::text::one_line;

pub struct Schema {
    /// The type's doc comment.
    pub description: String,
    properties: Map<String, Value>,
    required: Option<Value>,
}

impl Schema {
    pub fn of<T: JsonSchema>() -> Schema {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let derived = settings.into_generator().into_root_schema_for::<T>();
        let derived = derived.as_value();
        let mut properties = Map::new();
        if let Some(fields) = derived["properties"].as_object() {
            for (name, field) in fields {
                properties.insert(name.clone(), plain(field));
            }
        }
        Schema {
            description: description(derived).unwrap_or_default(),
            properties,
            required: derived.get("required").cloned(),
        }
    }

    /// Adds an optional argument that is not in the type.
    pub fn add_text(&mut self, name: &str, description: &str) {
        let property = json!({"type": "string", "description": description});
        self.properties.insert(name.to_owned(), property);
    }

    pub fn json(self) -> Map<String, Value> {
        let mut schema = Map::new();
        schema.insert("type".into(), "object".into());
        schema.insert("properties".into(), self.properties.into());
        if let Some(required) = self.required {
            schema.insert("required".into(), required);
        }
        schema.insert("additionalProperties".into(), false.into());
        schema
    }
}

fn plain(derived: &Value) -> Value {
    // An `Option<String>` is `["string", "null"]`. To agents it is a string that is not required.
    let kind = derived["type"].get(0).unwrap_or(&derived["type"]);
    let mut schema = json!({"type": kind});
    if let Some(choices) = derived["enum"].as_array() {
        let words = choices.iter().filter(|choice| !choice.is_null());
        schema["enum"] = words.cloned().collect();
    }
    if let Some(items) = derived.get("items") {
        schema["items"] = plain(items);
    }
    if let Some(description) = description(derived) {
        schema["description"] = description.into();
    }
    schema
}

/// A doc comment, without the line breaks that it has in the source.
fn description(derived: &Value) -> Option<String> {
    derived["description"].as_str().map(one_line)
}
