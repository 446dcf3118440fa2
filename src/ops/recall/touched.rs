//! The entries about the files that an agent has just read or edited.

use anyhow::Result;

use crate::index::{Filter, Row};
use crate::model::target::Reach;
use crate::project::Project;
use crate::store::Stored;

/// How many missing paths, and how many entries on them, are followed.
const FOLLOWED: usize = 20;

/// The entries anchored to these files, most narrowly first, and then those whose file has become
/// one of them. It is quick enough for a hook, since only anchors on missing paths are followed.
pub fn about_files(project: &Project, files: &[String]) -> Result<Vec<Row>> {
    let index = project.index();
    let mut rows = index.anchored_to(files, &Filter::own())?;

    let missing: Vec<String> = index
        .anchored_paths()?
        .into_iter()
        .filter(|path| !project.tracker().exists(path))
        .take(FOLLOWED)
        .collect();
    let mut displaced = index.anchored_to(&missing, &Filter::own())?;
    displaced.truncate(FOLLOWED);
    for row in displaced {
        if rows.iter().all(|known| known.id != row.id)
            && let Some(stored) = project.load(&row)
            && has_moved_to(project, &stored, files)
        {
            rows.push(row);
        }
    }
    Ok(rows)
}

fn has_moved_to(project: &Project, stored: &Stored, files: &[String]) -> bool {
    for anchor in &project
        .as_confirmed(project.tracker(), stored)
        .entry
        .anchors
    {
        if let Some(now) = project.tracker().check(anchor).now
            && files.iter().any(|file| Reach::of(&now).covers(file))
        {
            return true;
        }
    }
    false
}
