//! Git's editor on a draft. A draft that cannot be stored is kept.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::input::shell;
use super::terminal::Ui;
use crate::base::error::{Code, Failure};
use crate::project::Project;

/// Opens `text`, and passes the result to `store`. On a terminal a refused draft can be opened again.
pub fn edit<T>(
    project: &Project,
    ui: &Ui,
    text: &[u8],
    mut store: impl FnMut(&[u8]) -> Result<T>,
) -> Result<T> {
    // Without a terminal only an editor that was named for this run is started: vi would wait for ever.
    let editor = project
        .repo
        .program("GIT_EDITOR")
        .filter(|_| ui.can_ask() || std::env::var_os("GIT_EDITOR").is_some());
    let editor = editor.ok_or_else(|| {
        Code::Usage.because(
            "there is no editor or terminal here",
            "give the change as flags, such as -m or -F, or set GIT_EDITOR",
        )
    })?;
    let draft = new_draft(project, text).context("cannot write a draft")?;
    loop {
        let status = shell(&format!("{editor} \"$@\""))
            .arg(&draft)
            .status()
            .context("cannot start the editor")?;
        let edited =
            std::fs::read(&draft).with_context(|| format!("cannot read {}", draft.display()))?;
        let aborted =
            || Code::Invalid.because(format!("the editor `{editor}` failed"), "check core.editor");
        let failure = match if status.success() {
            store(&edited)
        } else {
            Err(aborted())
        } {
            Err(error) if edited != text && !edited.trim_ascii().is_empty() => Failure::of(&error),
            done => {
                let _ = std::fs::remove_file(&draft);
                return done;
            }
        };
        if !(ui.can_ask()
            && ui.confirm(&format!(
                "{}\n{}\nEdit it again?",
                failure.message, failure.remedy
            ))?)
        {
            return Err(failure.code.because(
                failure.message,
                format!(
                    "{}. Your text is kept in {}",
                    failure.remedy,
                    draft.display()
                ),
            ));
        }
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
