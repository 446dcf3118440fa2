//! Which worktree a call is about. A host starts the server once, and its agent may then move to
//! another.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value};

use crate::base::error::Code;
use crate::git::real_path;
use crate::model::name;
use crate::project::{Project, slashed};
use crate::ui::environment;

/// The argument by which an agent names the folder that it works in.
pub const CWD: &str = "cwd";
const PATH_ARGUMENTS: [&str; 3] = ["anchors", "path", "place"];
/// These take an entry's id, or the path of its file.
const ENTRY_ARGUMENTS: [&str; 4] = ["entry", "supersedes", "task", "after"];

pub struct Worktree {
    pub project: Project,
    /// Whether the server was started in this one.
    is_servers_own: bool,
    /// Whether the repository has others, for which it could be mistaken.
    has_others: bool,
}

impl Worktree {
    /// Opens the worktree that `cwd` or the paths among the arguments name, or else the server's
    /// own. It takes `cwd` out of the arguments, and rewrites the paths that lead into another
    /// worktree to work from there.
    pub fn of_call(arguments: &mut Map<String, Value>) -> Result<Worktree> {
        let mut project = environment::open_here()?;
        let own_root = project.repo.root().to_owned();
        let mut roots = project.repo.other_worktrees()?;
        // Git also lists a bare repository, and a worktree whose folder was deleted.
        roots.retain(|root| root.join(".git").exists());
        roots.push(own_root.clone());

        let mut named = None;
        if let Some(Value::String(cwd)) = arguments.remove(CWD) {
            project = open_among(&roots, &project.absolute(&cwd))?;
            named = Some(project.repo.root().to_owned());
        }
        for typed in paths(arguments) {
            let absolute = project.absolute(typed);
            let Some(root) = root_of(&roots, &absolute) else {
                continue;
            };
            if root != project.repo.root() {
                *typed = slashed(&absolute);
            } else if Path::new(typed).is_relative() {
                // A path such as `src/lib.rs` means the same in every worktree, so it names none.
                continue;
            }
            match &named {
                Some(other) if other != root => return Err(two_worktrees(other, root)),
                _ => named = Some(root.to_owned()),
            }
        }
        if let Some(root) = named
            && root != project.repo.root()
        {
            project = open_among(&roots, &root)?;
        }
        Ok(Worktree {
            is_servers_own: project.repo.root() == own_root,
            has_others: roots.len() > 1,
            project,
        })
    }

    /// A line that says which worktree was used, if that was not the server's own.
    pub fn note(&self) -> Option<String> {
        if self.is_servers_own {
            return None;
        }
        let used = self.describe();
        Some(format!(
            "{used} Pass it as `{CWD}` in each call that is meant for it."
        ))
    }

    /// A write to the wrong worktree does harm, so then it is named wherever there is a choice.
    pub fn note_after_write(&self) -> Option<String> {
        if !self.is_servers_own || !self.has_others {
            return self.note();
        }
        let used = self.describe();
        Some(format!(
            "{used} If you work in another, pass that as `{CWD}`."
        ))
    }

    fn describe(&self) -> String {
        let repo = &self.project.repo;
        let root = repo.root().display();
        match repo.branch() {
            Some(branch) => format!("This call used the worktree {root}, on the branch {branch}."),
            None => format!("This call used the worktree {root}."),
        }
    }
}

fn two_worktrees(one: &Path, other: &Path) -> anyhow::Error {
    let (one, other) = (one.display(), other.display());
    Code::Ambiguous.because(
        format!("this call names two worktrees, {one} and {other}"),
        "pass the one that you work in as `cwd`, and give paths from its root",
    )
}

/// The texts among the arguments that are paths.
fn paths(arguments: &mut Map<String, Value>) -> Vec<&mut String> {
    let mut found = Vec::new();
    for (argument, value) in arguments {
        let items = match value {
            Value::Array(items) => items.as_mut_slice(),
            single => std::slice::from_mut(single),
        };
        for item in items {
            let Value::String(text) = item else { continue };
            let is_entry_file =
                ENTRY_ARGUMENTS.contains(&argument.as_str()) && name::is_markdown(text);
            if is_entry_file || PATH_ARGUMENTS.contains(&argument.as_str()) {
                found.push(text);
            }
        }
    }
    found
}

/// The innermost root that holds the path, since one worktree may lie inside another.
fn root_of<'a>(roots: &'a [PathBuf], path: &Path) -> Option<&'a Path> {
    for folder in path.ancestors().map(real_path) {
        if let Some(root) = roots.iter().find(|root| **root == folder) {
            return Some(root);
        }
    }
    None
}

/// Opens the project at a folder, which must be in one of these worktrees.
fn open_among(roots: &[PathBuf], folder: &Path) -> Result<Project> {
    let real = real_path(folder);
    if real.is_dir()
        && let Some(root) = root_of(roots, &real)
    {
        let project = environment::open(&real)?;
        // Otherwise the folder is in a submodule, or in another repository inside this one.
        if project.repo.root() == root {
            return Ok(project);
        }
    }
    let listed: Vec<String> = roots
        .iter()
        .map(|root| root.display().to_string())
        .collect();
    Err(Code::Invalid.because(
        format!(
            "{} is not a folder in a worktree of this repository",
            folder.display()
        ),
        format!("`{CWD}` takes one of {}", listed.join(", ")),
    ))
}
