//! Our jobs in the config of the pre-commit framework.
//!
//! Version 3.2 renamed the stages `commit` and `push` to `pre-commit` and `pre-push`. Earlier
//! versions reject the new names, which stops every commit, and later ones warn of the old. One
//! config serves a whole team, so it names neither. The check is a job with no stage, and pre-push
//! is left to our shim, which the framework runs as a "legacy" hook.

use anyhow::Result;

use crate::model::{Problem, yaml};
use crate::ops::setup::config_file::add_to_yaml;
use crate::project::hooks::HASH_MARKERS;
use crate::project::hooks::pre_commit::{is_outdated, with_empty_list_closed, with_list_opened};
use crate::project::hooks::script::our_command;

pub fn add(text: &str) -> Result<String> {
    let text = if is_outdated(text) {
        HASH_MARKERS.remove(text)?
    } else {
        text.to_owned()
    };
    if HASH_MARKERS.are_in(&text) {
        return Ok(text);
    }
    let mut lines = "- repo: local\n  hooks:".to_owned();
    if runs_at_commit_by_default(&text)? {
        lines += &job("pre-commit");
    }
    lines += &job("post-commit");
    // The framework hides a passing hook's output, and a reminder is nothing else.
    lines += "\n      stages: [post-commit]\n      verbose: true";
    add_to_yaml(&with_list_opened(&text), &["repos"], &lines)
}

pub fn remove(text: &str) -> Result<String> {
    let rest = if is_outdated(text) {
        HASH_MARKERS.remove(text)?
    } else {
        HASH_MARKERS.remove_if_untouched(text, &add("")?)?
    };
    Ok(if rest == text {
        rest
    } else {
        with_empty_list_closed(&rest)
    })
}

/// On Windows the framework finds no `sh`. Git has one of its own, with which it runs an alias.
fn job(hook: &str) -> String {
    let command = our_command(hook);
    format!(
        "
    - id: git-memory-{hook}
      name: git memory
      entry: git -c 'alias.memory-hook=!{command}' memory-hook
      language: system
      always_run: true
      pass_filenames: false"
    )
}

fn runs_at_commit_by_default(text: &str) -> Result<bool> {
    let config = yaml::parse_foreign(text).map_err(Problem::into_error)?;
    let Some(stages) = config.get("default_stages") else {
        return Ok(true);
    };
    let stages = stages.texts();
    Ok(stages.contains(&"commit") || stages.contains(&"pre-commit"))
}
