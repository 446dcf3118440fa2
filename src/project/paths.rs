//! Paths as users type them, from where they stand.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::Project;
use crate::anchor::{Part, Target};
use crate::entry::Anchor;
use crate::error::Code;
use crate::git::real_path;

impl Project {
    /// A path that a user typed, from the repository's root. The root itself is empty.
    pub fn path_from_root(&self, typed: &str) -> Result<String> {
        let absolute = self.absolute(typed);
        // The user's own spelling of the root may pass through a link.
        let root = absolute.ancestors().find(|folder| *folder == self.repo.root());
        let root = root
            .or_else(|| absolute.ancestors().filter(|folder| real_path(folder) == self.repo.root()).last());
        let path = root.and_then(|root| absolute.strip_prefix(root).ok()).map(slashed);
        path.filter(|path| path.is_empty() || Anchor::stays_inside(path)).ok_or_else(|| {
            Code::Invalid
                .because(format!("`{typed}` is outside the work tree"), "name a file of this repository")
        })
    }

    /// As `path_from_root`, for code that must exist. A path from the root will do where the other reading names
    /// nothing, and so will `#L10-L20` and `::Name`, which other tools print.
    pub fn place_from_root(&self, typed: &str) -> Result<String> {
        let exists = |at: &String| self.tracker().exists(&self.tracker().target(at).path);
        let lines = typed
            .rsplit_once("#L")
            .map(|(path, range)| format!("{path}:{}", range.replace('L', "")))
            .filter(|at| matches!(Target::parse(at).part, Part::Lines(..)));
        let symbol = typed
            .split_once("::")
            .filter(|_| !typed.contains('#'))
            .map(|(path, name)| format!("{path}#{name}"));
        let typed = lines.or(symbol).unwrap_or_else(|| typed.to_owned());
        let from_here = self.path_from_root(&typed)?;
        Ok(Some(typed)
            .filter(|at| {
                !exists(&from_here) && Anchor::stays_inside(at) && !at.starts_with("./") && exists(at)
            })
            .unwrap_or(from_here))
    }

    /// An anchor on the code that a user named.
    pub fn anchor(&self, typed: &str) -> Result<Anchor> {
        match self.place_from_root(typed)?.as_str() {
            "" => Err(Code::Invalid
                .because("an anchor cannot be the whole repository", "leave it out, or use --pin")),
            at => self.tracker().create(at),
        }
    }

    pub fn absolute(&self, typed: &str) -> PathBuf {
        let mut absolute = PathBuf::new();
        for part in self.folder.join(typed.replace('\\', "/")).components() {
            match part {
                Component::ParentDir => drop(absolute.pop()),
                Component::CurDir => {}
                part => absolute.push(part),
            }
        }
        absolute
    }
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
