//! The kinds of thing that `setup` puts into a file, and how each goes in and comes out.

use anyhow::Result;
use serde_json::Value;

use super::config_file::add_toml_table;
use super::json::Json;
use super::recognize::{HOOK_SIGN, mentions_us};
use super::section;
use crate::model::encoding;
use crate::project::agent_texts::{self, Versions, same_words};
use crate::project::hooks::HASH_MARKERS;

pub enum Part {
    /// Our instructions, in AGENTS.md.
    Section,
    /// A line that leads a host from its own instructions to AGENTS.md.
    Pointer(&'static str),
    /// A file that is ours alone.
    Whole(Versions),
    /// A table.
    Toml(&'static str),
    Json(Vec<Setting>),
    /// The same in a `.jsonc` file, where Prettier wants trailing commas.
    Jsonc(Vec<Setting>),
}

pub enum Setting {
    /// A value under nested keys.
    Value {
        path: Vec<&'static str>,
        value: Value,
    },
    /// An item in the list of an event's hooks.
    Hook { event: &'static str, item: Value },
    /// A hook's command that version 0.1.0 wrote, and the one that replaces it.
    Renewed { earlier: String, command: String },
}

impl Part {
    pub fn add(&self, text: &str) -> Result<String> {
        match self {
            Part::Section => section::add(text, &agent_texts::section()),
            Part::Pointer(line) => add_pointer(text, line),
            Part::Whole(ours) => Ok(add_whole(text, ours)),
            Part::Toml(table) => add_table(text, table),
            Part::Json(settings) => add_settings(text, settings),
            Part::Jsonc(settings) => add_settings_with_commas(text, settings),
        }
    }

    pub fn remove(&self, text: &str) -> Result<String> {
        match self {
            Part::Section => section::remove(text, &agent_texts::section()),
            Part::Pointer(line) => section::remove(text, &Versions::new(*line, &[])),
            Part::Whole(ours) if ours.include(text) => Ok(String::new()),
            Part::Whole(_) => Ok(text.to_owned()),
            // Without our table's header, the user's keys would fall into the table above it.
            Part::Toml(_) if self.is_changed(text)? => Ok(text.to_owned()),
            Part::Toml(_) => HASH_MARKERS.remove(text),
            Part::Json(_) | Part::Jsonc(_) if !mentions_us(text) => Ok(text.to_owned()),
            Part::Json(settings) | Part::Jsonc(settings) => remove_settings(text, settings),
        }
    }

    /// Whether someone has changed what we wrote, in more than its layout. Their text is kept.
    pub fn is_changed(&self, text: &str) -> Result<bool> {
        match self {
            Part::Section => section::is_changed(text, &agent_texts::section()),
            Part::Pointer(line) => section::is_changed(text, &Versions::new(*line, &[])),
            Part::Whole(ours) => Ok(mentions_us(text) && !ours.include(text)),
            Part::Toml(table) => {
                let mut blocks = HASH_MARKERS.find(text)?.into_iter();
                Ok(blocks.any(|block| !same_words(HASH_MARKERS.inside(text, &block), table)))
            }
            Part::Json(_) | Part::Jsonc(_) => Ok(false),
        }
    }

    pub fn is_pointer_in(&self, text: &str) -> bool {
        matches!(self, Part::Pointer(line) if section::is_in(text) && text.contains(line))
    }
}

fn add_pointer(text: &str, line: &str) -> Result<String> {
    let points_already = text.contains("@AGENTS.md") || text.contains(line);
    if points_already && !section::is_in(text) {
        return Ok(text.to_owned());
    }
    section::add(text, &Versions::new(line, &[]))
}

fn add_whole(text: &str, ours: &Versions) -> String {
    if text.is_empty() || ours.is_outdated(text) {
        ours.current.replace('\n', encoding::line_end(text))
    } else {
        text.to_owned()
    }
}

fn add_table(text: &str, table: &str) -> Result<String> {
    if text.contains("git-memory") {
        return Ok(text.to_owned());
    }
    let added = add_toml_table(text, table)?;
    if text.is_empty() || text.ends_with('\n') {
        return Ok(added);
    }
    // Ending as the file did tells a removal to take away the line end before the block.
    Ok(added.trim_end().to_owned())
}

fn add_settings(text: &str, settings: &[Setting]) -> Result<String> {
    let json = Json::parse(text)?;
    for setting in settings {
        match setting {
            Setting::Value { path, value } => json.add(path, value)?,
            Setting::Hook { event, item } => json.add_item(&["hooks", event], item, HOOK_SIGN)?,
            Setting::Renewed { earlier, command } => json.replace_string(earlier, command),
        }
    }
    Ok(json.text())
}

/// Our lines get trailing commas if the file has them wherever it could.
fn add_settings_with_commas(text: &str, settings: &[Setting]) -> Result<String> {
    let added = add_settings(text, settings)?;
    if Json::parse(text)?.with_trailing_commas() == text {
        Ok(Json::parse(&added)?.with_trailing_commas())
    } else {
        Ok(added)
    }
}

fn remove_settings(text: &str, settings: &[Setting]) -> Result<String> {
    let json = Json::parse(text)?;
    for setting in settings.iter().rev() {
        match setting {
            // A key at the top, such as `version`, stays while anyone else's hooks need it.
            Setting::Value { path, .. } if path.len() == 1 && json.count_top_keys() > 1 => {}
            Setting::Value { path, .. } => json.remove(path),
            Setting::Hook { event, .. } => json.remove_items(&["hooks", event], HOOK_SIGN),
            Setting::Renewed { .. } => {}
        }
    }
    Ok(json.text())
}
