//! How an entry and a commit look, in whichever command shows them.

use super::{FAINT, ID, Page, STRONG, WARNING};
use crate::base::text::{clip, some_of};
use crate::model::markdown;
use crate::project::{CommitView, View};

const SHOWN_WARNINGS: usize = 5;
const SHOWN_FILES: usize = 3;

impl Page {
    /// One line that names an entry.
    pub fn entry(&mut self, view: &View) -> &mut Page {
        self.put(ID, &view.id).text(format!("  {:<10} ", view.kind));
        if let Some(label) = &view.label {
            self.text(format!("{label} "));
        }
        let mut facts = Vec::new();
        facts.extend(view.day.clone());
        facts.push(view.marks());
        if view.pinned {
            facts.push("pinned".to_owned());
        }
        self.put(STRONG, clip(&view.title, 300))
            .put(FAINT, format!("  ({})", facts.join(", ")))
            .end()
    }

    pub fn warnings(&mut self, view: &View) -> &mut Page {
        for warning in view.warnings().into_iter().take(SHOWN_WARNINGS) {
            self.put(WARNING, format!("    ! {warning}")).end();
        }
        self
    }

    /// The text, if the view has it.
    pub fn body(&mut self, view: &View) -> &mut Page {
        let text = view.shown_body();
        self.indented(markdown::trim_blank_lines(&text))
    }

    /// One line that names a commit.
    pub fn commit(&mut self, commit: &CommitView) -> &mut Page {
        self.put(ID, commit.id.short())
            .text(format!("  {}", clip(&commit.subject, 200)))
            .put(FAINT, format!("  ({}, {})", commit.day(), commit.author))
            .end()
    }

    /// Each with its message, if the view has that, and its first files.
    pub fn commits(&mut self, commits: &[CommitView]) -> &mut Page {
        for commit in commits {
            self.commit(commit)
                .indented(commit.body.as_deref().unwrap_or_default());
            if !commit.files.is_empty() {
                let files = some_of(&commit.files, SHOWN_FILES);
                self.put(FAINT, format!("    {files}")).end();
            }
        }
        self
    }
}
