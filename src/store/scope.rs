//! The stores, and where the project's own one lies.

use serde::Serialize;

/// The project's store, from the repository's root.
pub const FOLDER: &str = ".memory";

/// The local store, in git's common folder.
pub const LOCAL_FOLDER: &str = "memory-local";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Committed, and shared with the team.
    Project,
    /// Private to this clone.
    Local,
    /// The user's own, across projects.
    Brain,
    /// A file that the project already has, such as AGENTS.md. It is only read.
    Document,
}

impl Scope {
    /// Those that hold files of ours.
    pub const ALL: [Scope; 3] = [Scope::Project, Scope::Local, Scope::Brain];

    pub fn name(self) -> &'static str {
        match self {
            Scope::Project => "project",
            Scope::Local => "local",
            Scope::Brain => "brain",
            Scope::Document => "document",
        }
    }
}

/// The name in the project's store of a path from the repository's root.
pub fn name_in_store(path: &str) -> Option<&str> {
    path.strip_prefix(FOLDER)?.strip_prefix('/')
}
