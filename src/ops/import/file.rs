//! A source file, once it has been read.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use chrono::{DateTime, Utc};
use serde_json::Value;

use super::item::Output;
use crate::model::date::{self, DateError};
use crate::model::{encoding, lenient, name};

const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub struct File {
    /// From the repository's root. Outside it, from the folder that was named, so that it is the
    /// same on any machine.
    pub path: String,
    /// With `\n` line ends.
    pub text: String,
}

/// One line of a file of JSON Lines.
pub struct JsonLine {
    /// `FILE:LINE`.
    pub place: String,
    pub object: Value,
}

impl File {
    /// The error is the reason to skip the file. A link is not followed.
    pub fn read(path: &str, place: &Path) -> Result<File> {
        let metadata = place.symlink_metadata()?;
        ensure!(
            metadata.is_file() && metadata.len() <= MAX_BYTES,
            "it is a link, or over the limit of 256 MiB"
        );
        File::decode(path, &std::fs::read(place)?)
    }

    pub fn decode(path: &str, bytes: &[u8]) -> Result<File> {
        let mut text = encoding::plain_text(bytes)
            .map_err(|problem| anyhow!("{problem} ({})", problem.remedy))?;
        ensure!(!text.trim().is_empty(), "it is empty");
        if name::is_markdown(path) {
            // On many Mac keyboards `#` takes Option, which turns the next space into a no-break
            // one and spoils the heading.
            text = text.replace("#\u{a0}", "# ");
        }
        Ok(File {
            path: path.to_owned(),
            text,
        })
    }

    /// In lower case, without folders and ending.
    pub fn stem(&self) -> String {
        name::stem(&self.path).to_lowercase()
    }

    /// The name of the folder that it is in, in lower case.
    pub fn folder(&self) -> String {
        let folder = self.path.rsplit('/').nth(1);
        folder.unwrap_or_default().to_lowercase()
    }

    /// The key of an item that is this whole file.
    pub fn key(&self) -> String {
        self.path.to_lowercase()
    }

    /// Lines that are neither JSON objects nor comments are listed as skipped.
    pub fn json_lines(&self, output: &mut Output) -> Vec<JsonLine> {
        let mut lines = Vec::new();
        for (number, line) in (1..).zip(self.text.lines()) {
            if line.trim().is_empty() || line.starts_with("# ") {
                continue;
            }
            let place = format!("{}:{number}", self.path);
            match serde_json::from_str(line) {
                Ok(object @ Value::Object(_)) => lines.push(JsonLine { place, object }),
                _ => output.skip(&place, "the line is not a JSON object"),
            }
        }
        lines
    }
}

impl JsonLine {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.object[key].as_str()
    }

    /// As `text`, unless it is only space.
    pub fn filled_text(&self, key: &str) -> Option<&str> {
        self.text(key).filter(|text| !text.trim().is_empty())
    }

    pub fn list(&self, key: &str) -> &[Value] {
        self.object[key].as_array().map_or(&[], Vec::as_slice)
    }

    /// The texts in a list, or in one text that parts them with commas.
    pub fn texts(&self, key: &str) -> Vec<String> {
        match &self.object[key] {
            Value::Array(items) => items.iter().map(flat).collect(),
            other => lenient::tags(&flat(other)),
        }
    }

    /// Any value as a text. `None` if it says nothing.
    pub fn flat(&self, key: &str) -> Option<String> {
        Some(flat(&self.object[key])).filter(|text| !text.trim().is_empty())
    }

    /// The values of all keys but those in `taken`, which parts them with spaces.
    pub fn other_values(&self, taken: &str) -> Vec<(String, String)> {
        let fields = self.object.as_object().into_iter().flatten();
        fields
            .filter(|(key, _)| !taken.split(' ').any(|known| known == *key))
            .map(|(key, value)| (key.clone(), flat(value)))
            .collect()
    }

    /// A date that cannot be read is reported.
    pub fn time(&self, key: &str, output: &mut Output) -> Option<DateTime<Utc>> {
        let written = &self.flat(key)?;
        match whole_date(written) {
            Ok(time) => Some(time),
            Err(error) => {
                output.doubt(&self.place, error.describe(written));
                None
            }
        }
    }
}

/// A remark may stand beside the date, but digits that run on make it none.
fn whole_date(written: &str) -> Result<DateTime<Utc>, DateError> {
    let is_digit = |c: char| c.is_ascii_digit();
    let runs_on = date::find(written).is_some_and(|found| {
        written[..found.range.start].ends_with(is_digit)
            || written[found.range.end..].starts_with(is_digit)
    });
    if runs_on {
        date::parse(written)
    } else {
        date::parse_within(written)
    }
}

/// A value as one text, however it is nested.
fn flat(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(flat)).join(", "),
        Value::Object(fields) => {
            let pair = |(key, value)| format!("{key}: {}", flat(value));
            Vec::from_iter(fields.iter().map(pair)).join("; ")
        }
        other => other.to_string(),
    }
}
