//! Paths as users type them, from where they stand.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::Project;
use crate::base::error::Code;
use crate::git::real_path;
use crate::model::target::{Part, Target};
use crate::model::{Anchor, Problem, ProblemCode, stays_inside};

impl Project {
    /// A path that a user typed, from the repository's root. The root itself is empty.
    pub fn path_from_root(&self, typed: &str) -> Result<String> {
        let absolute = self.absolute(typed);
        // The user's own spelling of the root may pass through a link.
        let root = absolute
            .ancestors()
            .find(|folder| *folder == self.repo.root());
        let root = root.or_else(|| {
            absolute
                .ancestors()
                .filter(|folder| real_path(folder) == self.repo.root())
                .last()
        });
        let path = root
            .and_then(|root| absolute.strip_prefix(root).ok())
            .map(slashed);
        let path = path.map(|path| self.in_true_case(path));
        path.filter(|path| path.is_empty() || stays_inside(path))
            .ok_or_else(|| {
                Code::Invalid.because(
                    format!("`{typed}` is outside the work tree"),
                    "name a file of this repository",
                )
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
                !exists(&from_here) && stays_inside(at) && !at.starts_with("./") && exists(at)
            })
            .unwrap_or(from_here))
    }

    /// An anchor on the code that a user named.
    pub fn anchor(&self, typed: &str) -> Result<Anchor> {
        let at = self.place_from_root(typed)?;
        if at.is_empty() {
            return Err(Code::Invalid.because(
                "an anchor cannot be the whole repository",
                "leave it out, or use --pin",
            ));
        }
        let path = self.tracker().target(&at).path;
        self.refuse_other_worktree(&path)?;
        let anchor = self.tracker().create(&at)?;
        self.warn_if_ignored(&path);
        Ok(anchor)
    }

    /// A worktree may lie inside another. Its files are those of another branch, under a path that nobody else has.
    fn refuse_other_worktree(&self, path: &str) -> Result<()> {
        let root = self.repo.root();
        let file = root.join(path);
        let mut folders = file.ancestors().take_while(|folder| *folder != root);
        match folders.find(|folder| folder.join(".git").is_file()) {
            Some(folder) if self.repo.other_worktrees()?.contains(&real_path(folder)) => {
                Err(Code::Invalid.because(
                    format!("`{path}` is in another worktree"),
                    format!(
                        "run the command there: `cd {}`",
                        shell_words::quote(&slashed(folder))
                    ),
                ))
            }
            _ => Ok(()),
        }
    }

    fn warn_if_ignored(&self, path: &str) {
        let is_committed = |head| {
            self.repo
                .find(head, path)
                .is_ok_and(|found| found.is_some())
        };
        if self.head().is_some_and(is_committed) {
            return;
        }
        // Git refuses the question for a path in a submodule or behind a link, and no rule of ours hides those.
        for ignored in self.repo.ignored(&[path.to_owned()]).unwrap_or_default() {
            let message = format!(
                "git ignores this because of {}, so in other clones the anchor is gone",
                ignored.rule()
            );
            self.report(
                Problem::warning(
                    ProblemCode::Ignored,
                    1,
                    message,
                    "anchor the tracked file that it comes from",
                )
                .at(path),
            );
        }
    }

    /// On a disk that ignores letter case any spelling opens a file, but only its own does on a teammate's.
    fn in_true_case(&self, at: String) -> String {
        if at.is_empty() || !self.repo.config_flag("core.ignoreCase") {
            return at;
        }
        let Target { path, .. } = Target::parse(&at);
        let mut spelled = PathBuf::new();
        for part in path.split('/') {
            let listing = self
                .repo
                .root()
                .join(&spelled)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten();
            let mut names: Vec<String> = listing
                .map(|item| slashed(&self.repo.precomposed(item.file_name().into())))
                .collect();
            names.retain(|name| name.to_lowercase() == part.to_lowercase());
            match &names[..] {
                [name] => spelled.push(name),
                _ => spelled.push(part),
            }
        }
        slashed(&spelled) + &at[path.len()..]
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
        self.repo.precomposed(absolute)
    }
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
