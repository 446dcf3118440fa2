//! Our commands in lefthook's config, which may be YAML, TOML or JSON.

use anyhow::Result;
use serde_json::{Map, Value};

use crate::ops::setup::config_file::{add_to_yaml, add_toml_table};
use crate::ops::setup::json::Json;
use crate::project::hooks::lefthook::{Config, Syntax, outdated_block};
use crate::project::hooks::script::{calls_us, our_command};
use crate::project::hooks::{HASH_MARKERS, NAMES};

/// The text with a command for each of these hooks.
pub fn add(config: &Config, text: &str, hooks: &[&str]) -> Result<String> {
    let mut text = without_outdated_push(config, text)?;
    for hook in hooks {
        if !calls_us(&text, hook) {
            text = add_command(config, &text, hook)?;
        }
    }
    Ok(text)
}

pub fn remove(config: &Config, text: &str) -> Result<String> {
    if config.syntax == Syntax::Json {
        return remove_from_json(text, &NAMES);
    }
    let present_lines = add(config, "", &NAMES)?;
    let outdated_line = format!("run: {}", our_command("pre-push"));
    HASH_MARKERS.remove_if_untouched(text, &(present_lines + &outdated_line))
}

fn remove_from_json(text: &str, hooks: &[&str]) -> Result<String> {
    let json = Json::parse(text)?;
    for hook in hooks {
        json.remove(&[hook, "commands", "git-memory"]);
    }
    Ok(json.text())
}

fn without_outdated_push(config: &Config, text: &str) -> Result<String> {
    if config.syntax == Syntax::Json && config.is_outdated(text) {
        return remove_from_json(text, &["pre-push"]);
    }
    let mut rest = text.to_owned();
    if let Some(block) = outdated_block(text) {
        rest.replace_range(block, "");
    }
    Ok(rest)
}

fn add_command(config: &Config, text: &str, hook: &str) -> Result<String> {
    let settings = command_settings(config, hook);
    // Their values are spelled alike in JSON, TOML and YAML.
    match config.syntax {
        Syntax::Json => {
            let json = Json::parse(text)?;
            json.add(&[hook, "commands", "git-memory"], &Value::Object(settings))?;
            Ok(json.text())
        }
        Syntax::Toml => {
            let mut table = format!("[{hook}.commands.git-memory]");
            for (key, value) in settings {
                table += &format!("\n{key} = {value}");
            }
            add_toml_table(text, &table)
        }
        Syntax::Yaml => {
            let mut lines = "git-memory:".to_owned();
            for (key, value) in settings {
                lines += &format!("\n  {key}: {value}");
            }
            add_to_yaml(text, &[hook, "commands"], &lines)
        }
    }
}

fn command_settings(config: &Config, hook: &str) -> Map<String, Value> {
    let command = our_command(hook);
    let mut settings = Map::new();
    if hook == "pre-push" {
        // Lefthook skips a command when the current branch has no files to push, even if another
        // branch is being pushed. It never skips one that names a file, so this one hands the
        // config's name to `:`, which does nothing.
        let list_config = format!("git ls-files --cached --others {}", config.name);
        settings.insert("files".into(), list_config.into());
        settings.insert("run".into(), format!(": {{files}}; {command}").into());
        settings.insert("use_stdin".into(), true.into());
    } else {
        settings.insert("run".into(), command.into());
    }
    settings
}
