//! What the text of a hook, or of a manager's config, tells about it.

use std::path::Path;

use anyhow::{Context, Result};

use super::markers::HASH_MARKERS;
use crate::base::files;
use crate::git::real_path;

pub const SHEBANG: &str = "#!/bin/sh";
/// A hook may be a large program. The signs that we look for stand near the top of a script.
const MAX_BYTES: u64 = 1 << 20;

/// The text to look for signs in, which is empty if there is no regular file.
pub fn read(file: &Path) -> Result<String> {
    let bytes = files::read_plain(&real_path(file), MAX_BYTES)
        .with_context(|| format!("cannot read {}", file.display()))?;
    Ok(String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned())
}

/// Our line for husky, lefthook and pre-commit. It is committed, so it must let a teammate without
/// the binary pass, and stop git only on exit 1.
pub fn our_command(hook: &str) -> String {
    format!(
        "if command -v git-memory >/dev/null 2>&1; then git-memory hook {hook} || test $? -ne 1; fi"
    )
}

pub fn calls_us(text: &str, hook: &str) -> bool {
    has_command(text, &format!("git-memory hook {hook}"))
}

/// Whether a script calls Git LFS's part of a hook. Our shim names the hook by a variable.
pub fn runs_lfs(text: &str, hook: &str) -> bool {
    has_command(text, &format!("git lfs {hook}"))
        || has_command(text, &format!("git-lfs {hook}"))
        || has_command(text, "git lfs \"$hook\"")
}

fn has_command(text: &str, command: &str) -> bool {
    text.lines()
        .any(|line| line.contains(command) && !line.trim_start().starts_with('#'))
}

/// Husky 9's scripts include a file called `h`.
pub fn is_huskys(text: &str) -> bool {
    text.contains("/h\"")
}

/// Whether a script is there only for our block. With a block that has lost its end, the rest may
/// be anyone's.
pub fn is_only_ours(text: &str) -> bool {
    HASH_MARKERS.are_in(text) && HASH_MARKERS.remove(text).is_ok_and(|rest| is_blank(&rest))
}

pub fn is_blank(text: &str) -> bool {
    ["", SHEBANG].contains(&text.trim())
}

/// Git gives a script that names no interpreter to the shell.
pub fn is_for_shell(text: &str) -> bool {
    const SHELLS: [&str; 5] = ["sh", "bash", "dash", "zsh", "ksh"];
    if text.contains('\0') {
        return false;
    }
    match text.lines().next().and_then(|line| line.strip_prefix("#!")) {
        Some(interpreter) => interpreter
            .split([' ', '/'])
            .any(|word| SHELLS.contains(&word.trim())),
        None => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_calls_nothing() {
        assert!(calls_us(&our_command("pre-push"), "pre-push"));
        assert!(!calls_us(&our_command("pre-push"), "pre-commit"));
        assert!(!calls_us("  # git-memory hook pre-push", "pre-push"));
        assert!(!runs_lfs("# git lfs pre-push", "pre-push"));
    }

    #[test]
    fn only_a_shell_script_can_take_our_lines() {
        for text in ["", "npm test", "#!/usr/bin/env bash\r\n", "#!/bin/sh -e"] {
            assert!(is_for_shell(text), "{text}");
        }
        for text in ["#!/usr/bin/env python3", "#!/usr/bin/fish", "\u{7f}ELF\0"] {
            assert!(!is_for_shell(text), "{text}");
        }
    }
}
