//! Our commands in lefthook's config, which may be YAML, TOML or JSON.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::block::HASH;
use super::hooks::NAMES;
use super::json::Json;
use super::managers::{add_to_yaml, add_toml_table, calls_us, command};

pub fn is_lefthooks(hook_text: &str) -> bool {
    hook_text.contains("lefthook")
}

pub struct Config {
    pub file: PathBuf,
    /// From the repository's root.
    name: String,
}

impl Config {
    pub fn find(root: &Path) -> Option<Config> {
        let names = ["yml", "yaml", "toml", "json", "jsonc"]
            .into_iter()
            .flat_map(|ending| {
                ["lefthook", ".lefthook", ".config/lefthook"].map(|name| format!("{name}.{ending}"))
            });
        names
            .map(|name| Config {
                file: root.join(&name),
                name,
            })
            .find(|config| config.file.is_file())
    }

    /// The text with a command for each of these hooks.
    pub fn add(&self, text: &str, hooks: &[&str]) -> Result<String> {
        let mut text = self.without_outdated_push(text)?;
        for hook in hooks {
            if !calls_us(&text, hook) {
                text = self.add_command(&text, hook)?;
            }
        }
        Ok(text)
    }

    pub fn remove(&self, text: &str) -> Result<String> {
        if !self.is_json() {
            let outdated_push = format!("run: {}", command("pre-push"));
            return HASH.remove_if_untouched(text, &(self.add("", &NAMES)? + &outdated_push));
        }
        let json = Json::parse(text)?;
        for hook in &NAMES {
            json.remove(&[hook, "commands", "git-memory"]);
        }
        Ok(json.text())
    }

    /// Whether the pre-push command is version 0.1's, which lefthook skips for some pushes.
    pub fn is_outdated(&self, text: &str) -> bool {
        self.without_outdated_push(text)
            .is_ok_and(|rest| rest != text)
    }

    fn add_command(&self, text: &str, hook: &str) -> Result<String> {
        let mut settings = json!({"run": command(hook)});
        if hook == "pre-push" {
            // Lefthook skips a command when the current branch has no files to push, even if another branch is
            // being pushed. It never skips one that names a file, so this one names the config, to `:`.
            settings = json!({
                "files": format!("git ls-files --cached --others {}", self.name),
                "run": format!(": {{files}}; {}", command(hook)),
                "use_stdin": true,
            });
        }
        // These values are spelled alike in JSON, TOML and YAML.
        let lines = |indent: &str, separator: &str| -> String {
            let pairs = settings.as_object().into_iter().flatten();
            pairs
                .map(|(key, value)| format!("\n{indent}{key}{separator}{value}"))
                .collect()
        };
        if self.is_json() {
            let json = Json::parse(text)?;
            json.add(&[hook, "commands", "git-memory"], &settings)?;
            Ok(json.text())
        } else if self.name.ends_with(".toml") {
            add_toml_table(
                text,
                &format!("[{hook}.commands.git-memory]{}", lines("", " = ")),
            )
        } else {
            add_to_yaml(
                text,
                &[hook, "commands"],
                &format!("git-memory:{}", lines("  ", ": ")),
            )
        }
    }

    fn without_outdated_push(&self, text: &str) -> Result<String> {
        let is_outdated = |part: &str| {
            let quoted = ['\'', '"'].map(|quote| format!("{quote}{}{quote}", command("pre-push")));
            quoted.iter().any(|run| part.contains(run))
        };
        if !is_outdated(text) {
            return Ok(text.to_owned());
        }
        if self.is_json() {
            let json = Json::parse(text)?;
            json.remove(&["pre-push", "commands", "git-memory"]);
            return Ok(json.text());
        }
        let mut rest = text.to_owned();
        // A block with any other key holds someone's own settings.
        let is_as_written = |block: &str| {
            let openings = [
                "#",
                "[pre-push.",
                "pre-push:",
                "commands:",
                "git-memory:",
                "run",
                "use_stdin",
            ];
            block.lines().all(|line| {
                openings
                    .iter()
                    .any(|opening| line.trim_start().starts_with(opening))
            })
        };
        let blocks = HASH.find(text)?;
        if let Some(block) = blocks
            .into_iter()
            .find(|block| is_outdated(&text[block.clone()]))
            && is_as_written(&text[block.clone()])
        {
            rest.replace_range(block, "");
        }
        Ok(rest)
    }

    fn is_json(&self) -> bool {
        self.name.contains(".json")
    }
}
