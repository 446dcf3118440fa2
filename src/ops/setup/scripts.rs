//! Our block in a hook script that the project commits, as with husky or a tracked hooks folder.

use anyhow::Result;

use super::block::HASH;
use super::managers::command;
use crate::model::markdown;

const SHEBANG: &str = "#!/bin/sh";

/// Git LFS installs its hook only where there is none, so a pre-push script that we create must do its work.
const LFS_UPLOAD: &str = r#"  # Git LFS cannot install its own hook while this file is here.
  if git config filter.lfs.clean >/dev/null &&
    { [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null; }; then
    echo "$git_memory_refs" | git lfs pre-push "$@" || exit 1
  fi
"#;

/// Puts a block at the top of a shell script, where no `exit` or `exec` can come before it.
pub fn add(text: &str, hook: &str, is_husky: bool) -> Result<String> {
    let lacks_upload = hook == "pre-push" && is_only_ours(text) && !runs_lfs(text, hook);
    if HASH.are_in(text) && !lacks_upload {
        return Ok(text.to_owned());
    }
    let mut text = remove(text, hook)?;
    let is_new = is_blank(&text);
    if text.is_empty() && !is_husky {
        text = format!("{SHEBANG}\n");
    }
    // Husky 8 runs the script again from the line that includes it.
    let preamble = markdown::lines(&text)
        .filter(|(at, line)| *at == 0 && line.starts_with("#!") || line.contains("_/husky.sh"))
        .last();
    Ok(HASH.insert(
        &text,
        preamble.map_or(0, |(at, line)| at + line.len()),
        0,
        &lines(hook, is_new),
    ))
}

pub fn remove(text: &str, hook: &str) -> Result<String> {
    HASH.remove_if_untouched(text, &lines(hook, true))
}

fn lines(hook: &str, with_upload: bool) -> String {
    if hook == "pre-push" {
        pre_push_lines(with_upload)
    } else {
        format!("{} || exit 1", command(hook))
    }
}

/// They read the refs that git sends, and put them back for the rest of the script.
fn pre_push_lines(with_upload: bool) -> String {
    let check = command("pre-push");
    let upload = if with_upload { LFS_UPLOAD } else { "" };
    format!(
        "git_memory_refs=$(cat)\nif [ -n \"$git_memory_refs\" ]; then\n  echo \"$git_memory_refs\" | {check} || exit 1\n\
         {upload}  exec <<GIT_MEMORY_REFS\n$git_memory_refs\nGIT_MEMORY_REFS\nfi"
    )
}

/// Whether the script is there only for our block.
pub fn is_only_ours(text: &str) -> bool {
    HASH.are_in(text) && HASH.remove(text).is_ok_and(|rest| is_blank(&rest))
}

fn is_blank(text: &str) -> bool {
    ["", SHEBANG].contains(&text.trim())
}

/// Whether a script calls Git LFS's part of a hook. Our shim names the hook by a variable.
pub fn runs_lfs(text: &str, hook: &str) -> bool {
    let calls = [
        format!("git lfs {hook}"),
        format!("git-lfs {hook}"),
        "git lfs \"$hook\"".to_owned(),
    ];
    let mut commands = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    commands.any(|line| calls.iter().any(|call| line.contains(call)))
}

pub fn is_shell_script(text: &str) -> bool {
    let interpreter = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    interpreter.is_none_or(|line| {
        line.split([' ', '/'])
            .any(|word| ["sh", "bash", "dash", "zsh", "ksh"].contains(&word.trim()))
    }) && !text.contains('\0')
}
