//! Which worktree a call is about. A host starts the server once, and its agent may then move to another.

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
    /// Opens the worktree that `cwd` or the paths among the arguments name, or else the server's own. It takes
    /// `cwd` out of the arguments, and rewrites the paths that lead into another worktree to work from there.
    pub fn of_call(arguments: &mut Map<String, Value>) -> Result<Worktree> {
        let own = environment::open_here()?;
        let own_root = own.repo.root().to_owned();
        let mut roots = own.repo.other_worktrees()?;
        // Git also lists a bare repository, and a worktree whose folder was deleted.
        roots.retain(|root| root.join(".git").exists());
        roots.push(own_root.clone());

        let cwd = arguments
            .remove(CWD)
            .and_then(|cwd| Some(own.absolute(cwd.as_str()?)));
        let mut project = match &cwd {
            Some(folder) => open_among(&roots, folder)?,
            None => own,
        };
        let mut chosen = cwd.is_some().then(|| project.repo.root().to_owned());
        for typed in paths(arguments) {
            let absolute = project.absolute(typed);
            let Some(root) = root_of(&roots, &absolute) else {
                continue;
            };
            // A path such as `src/lib.rs` means the same in every worktree, so it chooses none.
            if root == project.repo.root() && Path::new(typed).is_relative() {
                continue;
            }
            if let Some(other) = chosen.filter(|other| other != root) {
                return Err(Code::Ambiguous.because(
                    format!(
                        "this call names two worktrees, {} and {}",
                        other.display(),
                        root.display()
                    ),
                    "pass the one that you work in as `cwd`, and give paths from its root",
                ));
            }
            chosen = Some(root.to_owned());
            if root != project.repo.root() {
                *typed = slashed(&absolute);
            }
        }
        if let Some(root) = chosen.filter(|root| root != project.repo.root()) {
            project = open_among(&roots, &root)?;
        }
        Ok(Worktree {
            is_servers_own: project.repo.root() == own_root,
            has_others: roots.len() > 1,
            project,
        })
    }

    /// A line that says which worktree was used, where the agent could be in doubt.
    pub fn note(&self, wrote: bool) -> Option<String> {
        let repo = &self.project.repo;
        let branch = repo
            .branch()
            .map(|name| format!(", on the branch {name}"))
            .unwrap_or_default();
        let used = format!(
            "This call used the worktree {}{branch}.",
            repo.root().display()
        );
        if !self.is_servers_own {
            Some(format!(
                "{used} Pass it as `{CWD}` in each call that is meant for it."
            ))
        } else if wrote && self.has_others {
            Some(format!(
                "{used} If you work in another, pass that as `{CWD}`."
            ))
        } else {
            None
        }
    }
}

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
    let is_root = |folder: &Path| roots.iter().find(|root| **root == real_path(folder));
    path.ancestors().find_map(is_root).map(PathBuf::as_path)
}

fn open_among(roots: &[PathBuf], folder: &Path) -> Result<Project> {
    let real = real_path(folder);
    if let Some(root) = root_of(roots, &real).filter(|_| real.is_dir()) {
        let project = environment::open(&real)?;
        // Otherwise the folder is in a submodule, or in another repository that lies inside this one.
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
