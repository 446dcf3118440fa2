//! The kinds of thing that `setup` puts into a file, and how each goes in and comes out.

use anyhow::Result;
use serde_json::Value;

use super::block::{HASH, HTML};
use super::edit::mentions_us;
use super::json::Json;
use super::managers::add_toml_table;
use super::section;
use crate::model::encoding;

const SECTION: &str = include_str!("../../../templates/agents/section.md");
/// Every version finds its hooks by these words, so each command must hold them.
pub const HOOK_SIGN: &str = "git memory hook";

pub enum Part {
    Section,
    /// A line that leads a host from its own instructions to AGENTS.md.
    Pointer(&'static str),
    /// A file that is ours alone. `earlier` is what version 0.1.0 wrote in its place.
    Whole {
        text: String,
        earlier: String,
    },
    Toml(&'static str),
    Json(Vec<Setting>),
    /// The same in a `.jsonc` file, where Prettier wants trailing commas.
    Jsonc(Vec<Setting>),
}

pub enum Setting {
    Value(Vec<&'static str>, Value),
    /// An item in the list of an event's hooks.
    Hook(&'static str, Value),
    /// A hook's command that version 0.1.0 wrote, and the one that replaces it.
    Renewed {
        earlier: String,
        command: String,
    },
}

impl Part {
    pub fn add(&self, text: &str) -> Result<String> {
        match self {
            Part::Section => section::add(text, SECTION),
            Part::Pointer(line) => {
                let has_its_own = text.contains("@AGENTS.md") || text.contains(line);
                if has_its_own && !HTML.are_in(text) {
                    Ok(text.to_owned())
                } else {
                    section::add(text, line)
                }
            }
            Part::Whole {
                text: ours,
                earlier,
            } => {
                // If only the layout has changed since then, a copy that a formatter has been over is as good.
                let is_outdated = encoding::unix_lines(text) == *earlier
                    || same_words(text, earlier) && !same_words(text, ours);
                if text.is_empty() || is_outdated {
                    return Ok(ours.replace('\n', encoding::line_end(text)));
                }
                Ok(text.to_owned())
            }
            Part::Toml(_) if text.contains("git-memory") => Ok(text.to_owned()),
            Part::Toml(table) => {
                let added = add_toml_table(text, table)?;
                // Ending as the file did tells a removal to take away the line end that was added before the block.
                Ok(if text.is_empty() || text.ends_with('\n') {
                    added
                } else {
                    added.trim_end().to_owned()
                })
            }
            Part::Json(settings) => add_settings(text, settings),
            Part::Jsonc(settings) => {
                let added = add_settings(text, settings)?;
                let has_every_comma = Json::parse(text)?.with_trailing_commas() == text;
                Ok(if has_every_comma {
                    Json::parse(&added)?.with_trailing_commas()
                } else {
                    added
                })
            }
        }
    }

    pub fn remove(&self, text: &str) -> Result<String> {
        match self {
            Part::Section => section::remove(text, SECTION),
            Part::Pointer(line) => section::remove(text, line),
            Part::Whole { .. } if self.is_ours(text) => Ok(String::new()),
            Part::Whole { .. } => Ok(text.to_owned()),
            // Without our table's header, the user's keys would fall into the table above it.
            Part::Toml(_) if self.is_changed(text)? => Ok(text.to_owned()),
            Part::Toml(_) => HASH.remove(text),
            Part::Json(_) | Part::Jsonc(_) if !mentions_us(text) => Ok(text.to_owned()),
            Part::Json(settings) | Part::Jsonc(settings) => remove_settings(text, settings),
        }
    }

    /// Whether someone has changed what we wrote, in more than its layout. Their text is kept.
    pub fn is_changed(&self, text: &str) -> Result<bool> {
        match self {
            Part::Section => section::is_changed(text, SECTION),
            Part::Pointer(line) => section::is_changed(text, line),
            Part::Whole { .. } => Ok(mentions_us(text) && !self.is_ours(text)),
            Part::Toml(table) => Ok(HASH
                .find(text)?
                .iter()
                .any(|block| !same_words(HASH.inside(text, block), table))),
            Part::Json(_) | Part::Jsonc(_) => Ok(false),
        }
    }

    fn is_ours(&self, file: &str) -> bool {
        matches!(self, Part::Whole { text, earlier } if same_words(file, text) || same_words(file, earlier))
    }
}

/// Whether two texts differ only in what formatters change: spacing, quotes, bullets and other punctuation.
pub fn same_words(one: &str, other: &str) -> bool {
    let matters = |c: &char| !c.is_whitespace() && !r#"-*_+=#|\;,'"()"#.contains(*c);
    one.chars()
        .filter(matters)
        .eq(other.chars().filter(matters))
}

fn add_settings(text: &str, settings: &[Setting]) -> Result<String> {
    let json = Json::parse(text)?;
    for setting in settings {
        match setting {
            Setting::Value(path, value) => json.add(path, value)?,
            Setting::Hook(event, item) => json.add_item(&["hooks", event], item, HOOK_SIGN)?,
            Setting::Renewed { earlier, command } => json.replace_string(earlier, command),
        }
    }
    Ok(json.text())
}

fn remove_settings(text: &str, settings: &[Setting]) -> Result<String> {
    let json = Json::parse(text)?;
    for setting in settings.iter().rev() {
        match setting {
            // A key at the top, such as `version`, stays while anyone else's hooks need it.
            Setting::Value(path, _) if path.len() > 1 || json.keys() == 1 => json.remove(path),
            Setting::Hook(event, _) => json.remove_items(&["hooks", event], HOOK_SIGN),
            Setting::Value(..) | Setting::Renewed { .. } => {}
        }
    }
    Ok(json.text())
}
