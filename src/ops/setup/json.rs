//! Edits to JSON files that keep their comments, order and layout.

use anyhow::Result;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{
    CstArray, CstInputValue, CstNode, CstObject, CstRootNode, TrailingCommaMode,
};
use serde_json::Value;

use crate::base::error::Code;

pub struct Json {
    root: CstRootNode,
    top: CstObject,
}

impl Json {
    /// An empty text is an empty object.
    pub fn parse(text: &str) -> Result<Json> {
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        let root = CstRootNode::parse(text, &ParseOptions::default())
            .map_err(|error| invalid(format!("this is not JSON: {error}")))?;
        let top = root
            .object_value_or_create()
            .ok_or_else(|| unexpected("the top level", "an object"))?;
        Ok(Json { root, top })
    }

    /// Sets a value, unless the key has one: that may be the user's own version.
    pub fn add(&self, path: &[&str], value: &Value) -> Result<()> {
        let Some((key, parents)) = path.split_last() else {
            return Ok(());
        };
        let present = self.object_at(parents).and_then(|parent| parent.get(key));
        if present.is_none() {
            self.unfolded(parents)?.append(key, input(value));
        }
        Ok(())
    }

    /// Appends to a list, unless one of its items mentions `sign`.
    pub fn add_item(&self, path: &[&str], item: &Value, sign: &str) -> Result<()> {
        let Some((key, parents)) = path.split_last() else {
            return Ok(());
        };
        if let Some(list) = self.list_at(path)
            && list.elements().iter().any(|item| mentions(item, sign))
        {
            return Ok(());
        }
        let list = self
            .unfolded(parents)?
            .array_value_or_create(key)
            .ok_or_else(|| unexpected(key, "a list"))?;
        list.ensure_multiline();
        list.append(input(item));
        Ok(())
    }

    /// Removes the items that mention `sign`, and a list that this leaves empty.
    pub fn remove_items(&self, path: &[&str], sign: &str) {
        if let Some(list) = self.list_at(path)
            && remove_from(&list, sign)
        {
            self.remove(path);
        }
    }

    /// Replaces every string that is exactly `old`.
    pub fn replace_string(&self, old: &str, new: &str) {
        let mut pending: Vec<CstNode> = self.top.children();
        while let Some(node) = pending.pop() {
            match node.as_string_lit() {
                Some(string) if string.decoded_value().is_ok_and(|text| text == old) => {
                    string.set_raw_value(Value::from(new).to_string());
                }
                _ => pending.extend(node.children()),
            }
        }
    }

    pub fn count_top_keys(&self) -> usize {
        self.top.properties().len()
    }

    /// Removes a key, and the objects that this leaves empty.
    pub fn remove(&self, path: &[&str]) {
        let Some((key, parents)) = path.split_last() else {
            return;
        };
        let Some(parent) = self.object_at(parents) else {
            return;
        };
        let Some(property) = parent.get(key) else {
            return;
        };
        property.remove();
        if parent.properties().is_empty() {
            self.remove(parents);
        }
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }

    /// The text with a comma after the last item of everything that spans lines.
    pub fn with_trailing_commas(self) -> String {
        self.root
            .set_trailing_commas(TrailingCommaMode::IfMultiline);
        self.text()
    }

    fn list_at(&self, path: &[&str]) -> Option<CstArray> {
        let (key, parents) = path.split_last()?;
        self.object_at(parents)?.array_value(key)
    }

    fn object_at(&self, path: &[&str]) -> Option<CstObject> {
        path.iter()
            .try_fold(self.top.clone(), |object, key| object.object_value(key))
    }

    /// The object at a path, which is created if it is missing. Whatever stood on one line along
    /// the way is spread over several, as a formatter would do once it holds our lines.
    fn unfolded(&self, path: &[&str]) -> Result<CstObject> {
        let mut object = self.top.clone();
        object.ensure_multiline();
        for key in path {
            object = object
                .object_value_or_create(key)
                .ok_or_else(|| unexpected(key, "an object"))?;
            object.ensure_multiline();
        }
        Ok(object)
    }
}

/// Returns whether that emptied the list. A group of hooks stays while it holds someone else's.
fn remove_from(list: &CstArray, sign: &str) -> bool {
    let had_items = !list.elements().is_empty();
    for item in list.elements() {
        if !mentions(&item, sign) {
            continue;
        }
        let is_all_ours = match item
            .as_object()
            .and_then(|group| group.array_value("hooks"))
        {
            Some(hooks_of_group) => remove_from(&hooks_of_group, sign),
            None => true,
        };
        if is_all_ours {
            item.remove();
        }
    }
    had_items && list.elements().is_empty()
}

fn mentions(node: &CstNode, sign: &str) -> bool {
    node.to_string().contains(sign)
}

fn unexpected(place: &str, wanted: &str) -> anyhow::Error {
    invalid(format!("`{place}` is not {wanted}"))
}

fn invalid(message: String) -> anyhow::Error {
    Code::Invalid.because(message, "fix it, and run this again")
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_that_is_there_is_the_users() {
        let text = "{\n  // Mine\n  \"a\": { \"b\": 1 }\n}\n";
        let json = Json::parse(text).unwrap();
        json.add(&["a", "b"], &json!(2)).unwrap();
        assert_eq!(json.text(), text);
    }

    #[test]
    fn a_group_stays_for_someone_elses_hook() {
        let groups = r#"{"on": [{"hooks": ["ours"]}, {"hooks": ["ours", "theirs"]}]}"#;
        let json = Json::parse(groups).unwrap();
        json.remove_items(&["on"], "ours");
        let left: Value = serde_json::from_str(&json.text()).unwrap();
        assert_eq!(left, json!({"on": [{"hooks": ["theirs"]}]}));
    }
}
