//! Which projects an agent stands in, and which ones its files belong to.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::error::{Code, Failure};
use crate::git::real_path;
use crate::model::stays_inside;
use crate::project::{Project, slashed};
use crate::store::{Scope, Store};
use crate::ui::environment;

/// The files of one project that a tool touched, from its root.
pub struct Touched {
    pub project: Project,
    pub files: Vec<String>,
}

/// The projects in these folders that have a memory, each once. A folder that fails does not
/// silence the others.
pub fn in_folders(folders: &[PathBuf]) -> Result<Vec<Project>> {
    let mut projects: Vec<Project> = Vec::new();
    let mut failure = None;
    for folder in folders {
        match open(folder) {
            Ok(Some(project)) => {
                let is_new = !projects.iter().any(|known| is_same(known, &project));
                if is_new && project.stores().iter().any(Store::exists) {
                    projects.push(project);
                }
            }
            Ok(None) => {}
            Err(error) => {
                log::warn!("cannot open {}: {error:#}", folder.display());
                failure = Some(error);
            }
        }
    }
    // The brain is the same for all, and is no reason to brief several.
    if projects.iter().any(has_own_memory) {
        projects.retain(has_own_memory);
    } else {
        projects.truncate(1);
    }
    match failure {
        Some(error) if projects.is_empty() => Err(error),
        _ => Ok(projects),
    }
}

/// Sorts files by the project that holds each. `standing_in` are the agent's own projects, and
/// `folders` those that it works in.
pub fn of_files(
    files: &[PathBuf],
    standing_in: &[Project],
    folders: &[PathBuf],
) -> Result<Vec<Touched>> {
    let mut groups: Vec<Touched> = Vec::new();
    for file in files {
        let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else {
            continue;
        };
        // A link to a folder may lead into a project, or out of one. The file's own name stays.
        let file = real_path(folder).join(name);
        let Some(project) = holding(&file, standing_in, folders)? else {
            continue;
        };
        let path = match file.strip_prefix(project.repo.root()).map(slashed) {
            Ok(path) if stays_inside(&path) => path,
            _ => continue,
        };
        let mut known = groups.iter_mut();
        match known.find(|group| is_same(&group.project, &project)) {
            Some(group) => group.files.push(path),
            None => groups.push(Touched {
                project,
                files: vec![path],
            }),
        }
    }
    Ok(groups)
}

pub fn is_same(one: &Project, other: &Project) -> bool {
    one.repo.root() == other.repo.root()
}

/// The innermost project with a memory that holds the file. For a submodule that may be the one
/// around it. A project with no memory has its documents, but those of a repository that the agent
/// only looks into are none of its business.
fn holding(file: &Path, standing_in: &[Project], own: &[PathBuf]) -> Result<Option<Project>> {
    let mut without_memory = None;
    for folder in file.ancestors() {
        // With `GIT_DIR`, the agent's own work tree need not have a `.git`.
        let is_own_root = standing_in.iter().any(|own| own.repo.root() == folder);
        if (is_own_root || has_git_folder(folder))
            && let Some(project) = open(folder)?
        {
            if has_own_memory(&project) {
                return Ok(Some(project));
            } else if own.iter().any(|own| real_path(own).starts_with(folder)) {
                without_memory.get_or_insert(project);
            }
        }
    }
    Ok(without_memory)
}

/// An agent may well stand outside any repository, so that is no error.
fn open(folder: &Path) -> Result<Option<Project>> {
    let error = match environment::open(folder) {
        Ok(project) => return Ok(Some(project)),
        Err(error) => error,
    };
    let is_outside =
        Failure::of(&error).code == Code::NoRepository && !folder.ancestors().any(has_git_folder);
    if is_outside { Ok(None) } else { Err(error) }
}

fn has_git_folder(folder: &Path) -> bool {
    folder.join(".git").exists()
}

fn has_own_memory(project: &Project) -> bool {
    let mut stores = project.stores().iter();
    stores.any(|store| store.scope() != Scope::Brain && store.exists())
}
