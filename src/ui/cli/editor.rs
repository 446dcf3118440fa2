//! Git's editor on a draft. A draft that cannot be stored is kept.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::input::shell;
use super::terminal::Ui;
use crate::base::error::{Code, Failure};
use crate::project::Project;

/// Opens `text`, and passes the result to `store`. On a terminal a refused draft can be opened
/// again.
pub fn edit<T>(
    project: &Project,
    ui: &Ui,
    text: &[u8],
    mut store: impl FnMut(&[u8]) -> Result<T>,
) -> Result<T> {
    let editor = choose_editor(project, ui)?;
    let draft = new_draft(project, text).context("cannot write a draft")?;
    loop {
        let status = shell(&format!("{editor} \"$@\""))
            .arg(&draft)
            .status()
            .context("cannot start the editor")?;
        let edited =
            std::fs::read(&draft).with_context(|| format!("cannot read {}", draft.display()))?;
        let result = if status.success() {
            store(&edited)
        } else {
            Err(Code::Invalid.because(format!("the editor `{editor}` failed"), "check core.editor"))
        };
        let holds_new_text = edited != text && !edited.trim_ascii().is_empty();
        let Failure {
            code,
            message,
            remedy,
        } = match result {
            Err(error) if holds_new_text => Failure::of(&error),
            result => {
                if let Err(error) = std::fs::remove_file(&draft) {
                    log::warn!("cannot remove {}: {error}", draft.display());
                }
                return result;
            }
        };
        if !ui.confirm(&format!("{message}\n{remedy}\nEdit it again?"))? {
            let kept = format!(". Your text is kept in {}", draft.display());
            return Err(code.because(message, remedy.then(kept)));
        }
    }
}

/// Without a terminal only an editor that was named for this run is started: vi would wait for
/// ever.
fn choose_editor(project: &Project, ui: &Ui) -> Result<String> {
    let may_start = ui.can_ask() || std::env::var_os("GIT_EDITOR").is_some();
    match project.repo.program("GIT_EDITOR")? {
        Some(editor) if may_start => Ok(editor),
        _ => Err(Code::Usage.because(
            "there is no editor or terminal here",
            "give the change as flags, such as -m or -F, or set GIT_EDITOR",
        )),
    }
}

fn new_draft(project: &Project, text: &[u8]) -> std::io::Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("MEMORY_DRAFT-").suffix(".md");
    let mut file = builder
        .tempfile_in(project.repo.git_dir())
        .or_else(|_| builder.tempfile())?;
    file.write_all(text)?;
    Ok(file.keep()?.1)
}
