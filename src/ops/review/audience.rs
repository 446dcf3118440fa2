//! What a review may show of an entry.

use anyhow::Result;

use crate::git::Repo;
use crate::model::{Document, Entry, Hide, Problem};
use crate::project::{Project, View};
use crate::store::Stored;

/// Who gets to read a review.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Whoever runs the command, and so can read the files.
    User,
    /// Everyone who can see the pull request.
    Forge,
}

impl Audience {
    /// Every entry passes through here before any of it gets into the review. That lands in logs
    /// and comments, which outlive a commit that is rewritten to drop a credential, so even those
    /// that are marked as harmless are hidden.
    pub(super) fn make_presentable(self, repo: &Repo, stored: &mut Stored) -> Result<()> {
        stored.entry.hide_credentials(&stored.document, Hide::All);
        if self.is_kept_from(repo, stored)? {
            let entry = stored.entry.clone();
            stored.entry = Entry {
                title: "An encrypted entry".to_owned(),
                status: entry.status,
                links: entry.links,
                anchors: entry.anchors,
                ..Entry::blank(entry.id, entry.kind)
            };
            stored.document = Document::read(b"").map_err(Problem::into_error)?;
        }
        Ok(())
    }

    /// An entry with its text, as far as that may be shown.
    pub(super) fn view(self, project: &Project, stored: &Stored) -> Result<View> {
        let mut shown = stored.clone();
        // Without its words, its confirmations would not be known for its own.
        if self.is_kept_from(&project.repo, stored)? {
            shown = project.as_confirmed(project.tracker(), stored).into_owned();
        }
        self.make_presentable(&project.repo, &mut shown)?;
        Ok(project.full_view(&shown))
    }

    /// Whether nothing that an entry says may be shown.
    pub(super) fn is_kept_from(self, repo: &Repo, stored: &Stored) -> Result<bool> {
        self.is_kept_from_file(repo, &stored.path)
    }

    pub(super) fn is_kept_from_file(self, repo: &Repo, path: &str) -> Result<bool> {
        Ok(self == Audience::Forge && repo.encrypting_filter(path)?.is_some())
    }
}
