//! Our block in a hook script that the project commits, as with husky or a tracked hooks folder.

use anyhow::Result;

use crate::model::markdown;
use crate::project::hooks::HASH_MARKERS;
use crate::project::hooks::script::{SHEBANG, is_blank, is_only_ours, our_command, runs_lfs};

/// Git LFS installs its hook only where there is none, so a pre-push script that we create must do
/// its work.
const LFS_UPLOAD: &str = r#"  # Git LFS cannot install its own hook while this file is here.
  if git config filter.lfs.clean >/dev/null &&
    { [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null; }; then
    echo "$git_memory_refs" | git lfs pre-push "$@" || exit 1
  fi
"#;

/// What starts a script. Husky's need no `#!` line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runner {
    Git,
    Husky,
}

/// Puts a block at the top of a shell script, where no `exit` or `exec` can come before it.
pub fn add(text: &str, hook: &str, runner: Runner) -> Result<String> {
    let lacks_upload = hook == "pre-push" && is_only_ours(text) && !runs_lfs(text, hook);
    if HASH_MARKERS.are_in(text) && !lacks_upload {
        return Ok(text.to_owned());
    }
    let mut text = remove(text, hook)?;
    // A script of the project's own must call Git LFS itself, as it had to before.
    let upload = if is_blank(&text) { LFS_UPLOAD } else { "" };
    if text.is_empty() && runner == Runner::Git {
        text = format!("{SHEBANG}\n");
    }
    let lines = our_lines(hook, upload);
    Ok(HASH_MARKERS.insert(&text, end_of_preamble(&text), 0, &lines))
}

pub fn remove(text: &str, hook: &str) -> Result<String> {
    HASH_MARKERS.remove_if_untouched(text, &our_lines(hook, LFS_UPLOAD))
}

/// Past the `#!` line, and past the one that includes husky 8, which runs the script again.
fn end_of_preamble(text: &str) -> usize {
    let mut end = 0;
    for (start, line) in markdown::lines(text) {
        if (start == 0 && line.starts_with("#!")) || line.contains("_/husky.sh") {
            end = start + line.len();
        }
    }
    end
}

/// For pre-push they read the refs that git sends, run `upload` too, and put the refs back for the
/// rest of the script.
fn our_lines(hook: &str, upload: &str) -> String {
    let command = our_command(hook);
    if hook != "pre-push" {
        return format!("{command} || exit 1");
    }
    format!(
        r#"git_memory_refs=$(cat)
if [ -n "$git_memory_refs" ]; then
  echo "$git_memory_refs" | {command} || exit 1
{upload}  exec <<GIT_MEMORY_REFS
$git_memory_refs
GIT_MEMORY_REFS
fi"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_block_stands_before_an_exit_and_comes_out_again() {
        let script = "#!/bin/sh\n. \"$(dirname \"$0\")/_/husky.sh\"\nexit 0\n";
        let added = add(script, "pre-push", Runner::Husky).unwrap();
        assert!(added.contains(&format!("husky.sh\"\n{}", HASH_MARKERS.open)));
        assert_eq!(add(&added, "pre-push", Runner::Husky).unwrap(), added);
        assert_eq!(remove(&added, "pre-push").unwrap(), script);
    }

    #[test]
    fn only_a_script_that_we_create_uploads_for_lfs() {
        let uploads = |text| runs_lfs(&add(text, "pre-push", Runner::Git).unwrap(), "pre-push");
        assert!(uploads(""));
        assert!(!uploads("#!/bin/sh\nmake test\n"));
    }
}
