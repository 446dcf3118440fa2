//! Our jobs in the config of the pre-commit framework.
//!
//! Version 3.2 renamed the stages `commit` and `push` to `pre-commit` and `pre-push`. Earlier versions reject the
//! new names, which stops every commit, and later ones warn of the old. One config serves a whole team, so it names
//! neither. The check is a job with no stage, and pre-push is left to our shim, which the framework runs as a
//! "legacy" hook.

use anyhow::Result;

use super::block::HASH;
use super::managers::{add_to_yaml, command};
use crate::base::text::short_hash;
use crate::model::yaml;

pub const CONFIG: &str = ".pre-commit-config.yaml";
/// The hash of the letters and digits in version 0.1's block, which named the new stages.
const OUTDATED_BLOCK: &str = "y90cjp6yrv4r0k8j";

pub fn is_framework(hook_text: &str) -> bool {
    hook_text.contains("pre-commit.com")
}

pub fn add(text: &str) -> Result<String> {
    let text = if is_outdated(text) {
        HASH.remove(text)?
    } else {
        text.to_owned()
    };
    if HASH.are_in(&text) {
        return Ok(text);
    }
    let mut jobs = String::new();
    if runs_at_commit_by_default(&text) {
        jobs += &job("pre-commit");
    }
    // The framework hides a passing hook's output, and a reminder is nothing else.
    jobs += &format!(
        "{}\n      stages: [post-commit]\n      verbose: true",
        job("post-commit")
    );
    add_to_yaml(&text, &["repos"], &format!("- repo: local\n  hooks:{jobs}"))
}

pub fn remove(text: &str) -> Result<String> {
    if is_outdated(text) {
        HASH.remove(text)
    } else {
        HASH.remove_if_untouched(text, &add("")?)
    }
}

pub fn is_outdated(text: &str) -> bool {
    let letters = |block: &str| {
        block
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect::<String>()
    };
    let blocks = HASH.find(text).unwrap_or_default();
    matches!(&blocks[..], [block] if short_hash(letters(&text[block.clone()]), 16) == OUTDATED_BLOCK)
}

/// On Windows the framework finds no `sh`. Git has one of its own, with which it runs an alias.
fn job(hook: &str) -> String {
    format!(
        "\n    - id: git-memory-{hook}\n      name: git memory\n      \
         entry: git -c 'alias.memory-hook=!{}' memory-hook\n      \
         language: system\n      always_run: true\n      pass_filenames: false",
        command(hook)
    )
}

fn runs_at_commit_by_default(text: &str) -> bool {
    // `add_to_yaml` reports a config that does not parse.
    let config = yaml::parse_foreign(text).unwrap_or_default();
    let at_commit = |stages: &yaml::Node| {
        stages
            .texts()
            .iter()
            .any(|stage| ["commit", "pre-commit"].contains(stage))
    };
    config.get("default_stages").is_none_or(at_commit)
}
