//! Paths as users type them, from where they stand.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::Project;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::git::real_path;
use crate::model::target::{Part, Target};
use crate::model::{Anchor, MAX_ANCHORS, Problem, ProblemCode, stays_inside};

impl Project {
    /// A path that a user typed, from the repository's root. The root itself is empty.
    /// A name after the path is left as it is.
    pub fn path_from_root(&self, typed: &str) -> Result<String> {
        match Target::parse(typed) {
            Target {
                path,
                part: Part::Symbol(name),
            } if !path.ends_with(['/', '\\']) && !self.absolute(typed).exists() => {
                Ok(format!("{}#{name}", self.file_from_root(&path)?))
            }
            _ => self.file_from_root(typed),
        }
    }

    fn file_from_root(&self, typed: &str) -> Result<String> {
        let absolute = self.absolute(typed);
        // The user's own spelling of the root may pass through a link.
        let root = self.repo.root();
        let spelled_root = if absolute.starts_with(root) {
            Some(root)
        } else {
            absolute
                .ancestors()
                .filter(|folder| real_path(folder) == root)
                .last()
        };
        if let Some(root) = spelled_root
            && let Ok(inside) = absolute.strip_prefix(root)
        {
            let path = self.in_true_case(slashed(inside));
            if path.is_empty() || stays_inside(&path) {
                return Ok(path);
            }
        }
        Err(Code::Invalid.because(
            format!("`{typed}` is outside the work tree"),
            "name a file of this repository",
        ))
    }

    /// As `path_from_root`, for code that must exist. A path from the root will do where the other
    /// reading names nothing, and so will `#L10-L20` and `::Name`, which other tools print.
    pub fn place_from_root(&self, typed: &str) -> Result<String> {
        let exists = |at: &str| self.tracker().exists(&self.tracker().target(at).path);
        let typed = in_our_spelling(typed);
        let from_here = self.path_from_root(&typed)?;
        let could_be_from_root = stays_inside(&typed) && !typed.starts_with("./");
        if could_be_from_root && !exists(&from_here) && exists(&typed) {
            Ok(typed)
        } else {
            Ok(from_here)
        }
    }

    /// How to type a place so that it is the same place from where the user stands.
    pub fn as_typed_here(&self, at: &str) -> String {
        // If the plain spelling fails, the longer one is still right.
        let is_plain = self
            .place_from_root(at)
            .is_ok_and(|read| read == at.trim_end_matches('/') || read == at);
        if is_plain && !at.starts_with('-') {
            return at.to_owned();
        }
        match self.folder.strip_prefix(self.repo.root()) {
            Ok(below) => format!("./{}{at}", "../".repeat(below.components().count())),
            Err(_) => slashed(&self.repo.root().join(at)),
        }
    }

    /// What a user means by a name with no path, such as `Store.append`. `None` if it is a path, or
    /// if nothing has that name.
    pub fn place_of_name(&self, typed: &str) -> Result<Option<String>> {
        if typed.contains('/') || matches!(Target::parse(typed).part, Part::Lines(..)) {
            return Ok(None);
        }
        let tracker = self.tracker();
        // PHP may begin a name with a backslash.
        let path = tracker
            .target(&self.place_from_root(typed.trim_start_matches('\\'))?)
            .path;
        if path.is_empty() || tracker.names_anything(&path)? {
            return Ok(None);
        }
        Ok(tracker.only_named(typed)?.map(|target| target.to_string()))
    }

    /// As `anchor` for each. Too many are refused before any code is read.
    pub fn anchors(&self, typed: &[String]) -> Result<Vec<Anchor>> {
        let mut seen = HashSet::new();
        let distinct: Vec<&String> = typed.iter().filter(|at| seen.insert(*at)).collect();
        if distinct.len() > MAX_ANCHORS {
            return Err(Code::Limit.because(
                format!(
                    "{} anchors are over the limit of {MAX_ANCHORS}",
                    distinct.len()
                ),
                "anchor a folder or a glob instead",
            ));
        }
        distinct.into_iter().map(|at| self.anchor(at)).collect()
    }

    /// An anchor on the code that a user named.
    pub fn anchor(&self, typed: &str) -> Result<Anchor> {
        let at = match self.place_of_name(typed)? {
            Some(at) => at,
            None => self.place_from_root(typed)?,
        };
        if at.is_empty() {
            return Err(Code::Invalid.because(
                "an anchor cannot be the whole repository",
                "leave it out, or use --pin",
            ));
        }
        let path = self.tracker().target(&at).path;
        self.refuse_other_worktree(&path)?;
        let anchor = self.tracker().create(&at)?;
        self.or_unknown(
            "whether git ignores the anchored file",
            self.warn_if_ignored(&path),
        );
        Ok(anchor)
    }

    /// A worktree may lie inside another. Its files are those of another branch, under a path that
    /// nobody else has.
    fn refuse_other_worktree(&self, path: &str) -> Result<()> {
        let root = self.repo.root();
        let file = root.join(path);
        let mut folders = file.ancestors().take_while(|folder| *folder != root);
        if let Some(folder) = folders.find(|folder| folder.join(".git").is_file())
            && self.repo.other_worktrees()?.contains(&real_path(folder))
        {
            return Err(Code::Invalid.because(
                format!("`{path}` is in another worktree"),
                remedy![
                    "run the command there: ",
                    Command::other("cd").value(slashed(folder))
                ],
            ));
        }
        Ok(())
    }

    fn warn_if_ignored(&self, path: &str) -> Result<()> {
        // Git refuses the question for a path in a submodule or behind a link, and no rule of ours
        // hides those.
        let root = self.repo.root();
        let file = root.join(path);
        let mut way = file
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != root);
        let is_elsewhere = way.any(|folder| folder.is_symlink() || folder.join(".git").exists());
        if is_elsewhere || self.committed_file(path)?.is_some() {
            return Ok(());
        }
        for ignored in self.repo.ignored(&[path.to_owned()])? {
            let message = format!(
                "git ignores this because of {}, so in other clones the anchor is gone",
                ignored.rule()
            );
            let remedy = "anchor the tracked file that it comes from";
            self.report(Problem::warning(ProblemCode::Ignored, 1, message, remedy).at(path));
        }
        Ok(())
    }

    /// On a disk that ignores letter case any spelling opens a file, but only its own does on a
    /// teammate's.
    fn in_true_case(&self, at: String) -> String {
        if at.is_empty() || !self.repo.config_flag("core.ignoreCase") {
            return at;
        }
        let Target { path, .. } = Target::parse(&at);
        let mut spelled = PathBuf::new();
        for part in path.split('/') {
            let on_disk = self.only_spelling(&spelled, part);
            spelled.push(on_disk.as_deref().unwrap_or(part));
        }
        slashed(&spelled) + &at[path.len()..]
    }

    /// How a folder spells a name, if it has exactly one that differs at most in letter case. Where
    /// the folder cannot be listed, what the user typed stands, and opening it will say what is
    /// wrong.
    fn only_spelling(&self, folder: &Path, name: &str) -> Option<String> {
        let mut spellings = Vec::new();
        for item in self.repo.root().join(folder).read_dir().ok()? {
            let spelling = slashed(&self.repo.precomposed(item.ok()?.file_name().into()));
            if spelling.to_lowercase() == name.to_lowercase() {
                spellings.push(spelling);
            }
        }
        if spellings.len() == 1 {
            spellings.pop()
        } else {
            None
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
        self.repo.precomposed(absolute)
    }
}

/// Rewrites `path#L10-L20` and `path::Name`.
fn in_our_spelling(typed: &str) -> String {
    if let Some((path, range)) = typed.rsplit_once("#L") {
        let lines = format!("{path}:{}", range.replace('L', ""));
        if matches!(Target::parse(&lines).part, Part::Lines(..)) {
            return lines;
        }
    }
    match typed.split_once("::") {
        Some((path, name)) if !typed.contains('#') => format!("{path}#{name}"),
        _ => typed.to_owned(),
    }
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
