//! How to know the pre-commit framework, and our jobs in its config.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::markers::HASH_MARKERS;
use super::script;
use crate::base::text::short_hash;
use crate::git::Repo;
use crate::model::encoding::unix_lines;
use crate::model::markdown;

pub const CONFIG: &str = ".pre-commit-config.yaml";
const LIST_KEY: &str = "repos:";
/// The hash of the letters and digits in version 0.1's block, which named the new stages.
const OUTDATED_BLOCK: &str = "y90cjp6yrv4r0k8j";

pub fn find_config(root: &Path) -> Option<PathBuf> {
    let file = root.join(CONFIG);
    file.is_file().then_some(file)
}

pub fn wrote(hook_text: &str) -> bool {
    hook_text.contains("pre-commit.com")
}

/// The name under which the framework runs a hook besides its own.
pub fn legacy_name(hook_file: &Path) -> PathBuf {
    hook_file.with_added_extension("legacy")
}

/// Whether the config holds version 0.1's block. One that has lost its end is not that.
pub fn is_outdated(config: &str) -> bool {
    let blocks = HASH_MARKERS.find(config);
    let Ok([block]) = blocks.as_deref() else {
        return false;
    };
    let mut letters = config[block.clone()].to_owned();
    letters.retain(|c| c.is_ascii_alphanumeric());
    short_hash(letters, 16) == OUTDATED_BLOCK
}

/// No item can be put below `repos: []`, so the brackets go.
pub fn with_list_opened(config: &str) -> String {
    let opened = |line: &str| {
        let value = line
            .strip_prefix(LIST_KEY)?
            .trim_start()
            .strip_prefix('[')?;
        let rest = value.trim_start().strip_prefix(']')?;
        Some(format!("{LIST_KEY}{rest}"))
    };
    let lines = config.split_inclusive('\n');
    lines
        .map(|line| opened(line).unwrap_or_else(|| line.to_owned()))
        .collect()
}

/// The framework rejects a `repos:` with nothing below it, so such a list gets its brackets back.
pub fn with_empty_list_closed(config: &str) -> String {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with('#');
    for (offset, line) in markdown::lines(config) {
        if line
            .strip_prefix(LIST_KEY)
            .is_some_and(|value| !is_content(&value))
        {
            let next = config[offset..].lines().skip(1).find(is_content);
            if !next.is_some_and(|next| next.starts_with([' ', '-'])) {
                let (above, below) = config.split_at(offset + LIST_KEY.len());
                return format!("{above} []{below}");
            }
        }
    }
    config.to_owned()
}

/// The framework refuses a commit that leaves out a change to its config. If that change is only
/// our block, this names the config, so that it can go with the commit.
pub fn config_that_blocks_commits(repo: &Repo) -> Result<Option<&'static str>> {
    let present = unix_lines(&script::read(&repo.root().join(CONFIG))?);
    if present.is_empty() {
        return Ok(None);
    }
    let Some(committed) = committed_config(repo)? else {
        return Ok(None);
    };
    if !differ_only_in_our_block(&present, &committed) {
        return Ok(None);
    }
    let hook = script::read(&repo.hooks_dir()?.join("pre-commit"))?;
    Ok(wrote(&hook).then_some(CONFIG))
}

/// Where a partial clone lacks the content, the config is left out, and if the framework then
/// refuses the commit, it says why.
fn committed_config(repo: &Repo) -> Result<Option<String>> {
    let Some(head) = repo.head() else {
        return Ok(None);
    };
    let Some(file) = repo.find(head, CONFIG)? else {
        return Ok(None);
    };
    let bytes = repo.blob(file.id);
    Ok(bytes.map(|bytes| unix_lines(&String::from_utf8_lossy(&bytes))))
}

fn differ_only_in_our_block(one: &str, other: &str) -> bool {
    match (HASH_MARKERS.remove(one), HASH_MARKERS.remove(other)) {
        (Ok(one_rest), Ok(other_rest)) => {
            let [one_rest, other_rest] = [one_rest, other_rest].map(|it| with_list_opened(&it));
            one != other && one_rest.trim_end() == other_rest.trim_end()
        }
        // With a block that has lost its end, nobody can tell whose change it is.
        _ => false,
    }
}
