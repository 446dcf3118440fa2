//! Edits to JSON files that keep their comments, order and layout.

use anyhow::Result;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use crate::error::Code;

pub struct Json {
    root: CstRootNode,
    top: CstObject,
}

impl Json {
    pub fn parse(text: &str) -> Result<Json> {
        let root =
            CstRootNode::parse(if text.trim().is_empty() { "{}\n" } else { text }, &ParseOptions::default())
                .map_err(|error| {
                    Code::Invalid.because(format!("this is not JSON: {error}"), "mend it, and run this again")
                })?;
        Ok(Json {
            top: root.object_value_or_create().ok_or_else(|| unexpected("the top level", "an object"))?,
            root,
        })
    }

    /// Sets a value, unless the key has one: that may be the user's own version.
    pub fn add(&self, path: &[&str], value: &Value) -> Result<()> {
        let Some((key, parents)) = path.split_last() else { return Ok(()) };
        let parent = self.object(parents)?;
        if parent.get(key).is_none() {
            parent.append(key, input(value));
        }
        Ok(())
    }

    /// Appends to a list, unless one of its items mentions `sign`.
    pub fn add_item(&self, path: &[&str], item: &Value, sign: &str) -> Result<()> {
        let Some((key, parents)) = path.split_last() else { return Ok(()) };
        let list =
            self.object(parents)?.array_value_or_create(key).ok_or_else(|| unexpected(key, "a list"))?;
        if !list.elements().iter().any(|item| item.to_string().contains(sign)) {
            list.append(input(item));
        }
        Ok(())
    }

    /// Removes the items that mention `sign`, and a list that this leaves empty.
    pub fn remove_items(&self, path: &[&str], sign: &str) {
        let list = path.split_last().and_then(|(key, parents)| self.existing(parents)?.array_value(key));
        if list.is_some_and(|list| remove_from(&list, sign)) {
            self.remove(path);
        }
    }

    pub fn keys(&self) -> usize {
        self.top.properties().len()
    }

    /// Removes a key, and the objects that this leaves empty.
    pub fn remove(&self, path: &[&str]) {
        let Some((key, parents)) = path.split_last() else { return };
        let Some(parent) = self.existing(parents) else { return };
        let Some(property) = parent.get(key) else { return };
        property.remove();
        if parent.properties().is_empty() {
            self.remove(parents);
        }
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }

    fn existing(&self, path: &[&str]) -> Option<CstObject> {
        path.iter().try_fold(self.top.clone(), |object, key| object.object_value(key))
    }

    fn object(&self, path: &[&str]) -> Result<CstObject> {
        let enter = |object: CstObject, key: &&str| {
            object.object_value_or_create(key).ok_or_else(|| unexpected(key, "an object"))
        };
        path.iter().try_fold(self.top.clone(), enter)
    }
}

/// Returns whether that emptied the list. A group of hooks stays while it holds someone else's.
fn remove_from(list: &CstArray, sign: &str) -> bool {
    let before = list.elements().len();
    for item in list.elements().into_iter().filter(|item| item.to_string().contains(sign)) {
        if item
            .as_object()
            .and_then(|group| group.array_value("hooks"))
            .is_none_or(|inner| remove_from(&inner, sign))
        {
            item.remove();
        }
    }
    before > 0 && list.elements().is_empty()
}

fn unexpected(place: &str, wanted: &str) -> anyhow::Error {
    Code::Invalid.because(format!("`{place}` is not {wanted}"), "mend it, and run this again")
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
