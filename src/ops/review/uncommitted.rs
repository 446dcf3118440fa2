//! The rules that work breaks before it is committed.

use anyhow::Result;

use crate::anchor::Tracker;
use crate::doubt::rules::Change;
use crate::git::{self, File};
use crate::project::{BrokenRule, Project};
use crate::store::{FOLDER, Store, Stored, name_in_store};

#[derive(Default)]
pub struct CheckedRules {
    /// Without those that a marker excuses.
    pub broken: Vec<BrokenRule>,
    /// Why some files could not be checked.
    pub unreadable: Vec<String>,
}

/// Checks the next commit. `staged` is how it differs from `HEAD`.
///
/// The rules are those of the work tree. With `is_strict`, an edit that is not staged cannot take
/// one away, which costs a `git status` to tell.
pub fn check_staged_code(
    project: &Project,
    staged: &[git::Change],
    is_strict: bool,
) -> Result<CheckedRules> {
    let mut files = Vec::from_iter(staged.iter().map(|change| change.path.clone()));
    files.retain(|path| name_in_store(path).is_none());
    if files.is_empty() {
        return Ok(CheckedRules::default());
    }
    let after = project.tracker().staged(staged);
    let mut entries = project.with_rules_for(&after, &files)?;
    if is_strict {
        for stored in staged_otherwise(project)? {
            entries.retain(|own| own.path != stored.path);
            entries.push(stored);
        }
    }
    let change = Change {
        before: &after,
        after: &after,
        files: &files,
    };
    Ok(CheckedRules {
        broken: newly_broken(project, &after, &files, &entries)?,
        unreadable: change.unreadable(&Vec::from_iter(entries.iter().map(|it| &it.entry)))?,
    })
}

/// The staged versions of the entries with rules whose files have changed since the last commit.
fn staged_otherwise(project: &Project) -> Result<Vec<Stored>> {
    let mut files = Vec::new();
    for path in project.repo.dirty(FOLDER)? {
        if let Some(staged) = project.repo.tracked(&path)? {
            let (id, kind) = (staged.id, staged.kind);
            files.push(File { path, id, kind });
        }
    }
    let mut entries = Store::of_files(&project.repo, files).load_all().entries;
    entries.retain(|stored| !stored.entry.binding_rules().is_empty());
    Ok(entries)
}

/// The rules that uncommitted edits of these files break.
pub fn broken_in_files(project: &Project, files: &[String]) -> Result<Vec<BrokenRule>> {
    let after = project.tracker();
    let entries = project.with_rules_for(after, files)?;
    let mut broken = newly_broken(project, after, files, &entries)?;
    if !broken.is_empty() {
        // The line may have come from another file, and the file may be one that git ignores.
        broken = newly_broken(project, after, after.uncommitted()?, &entries)?;
        broken.retain(|each| files.contains(&each.breach.file));
    }
    Ok(broken)
}

/// A merge answers only for what neither side had.
fn newly_broken(
    project: &Project,
    after: &Tracker,
    files: &[String],
    entries: &[Stored],
) -> Result<Vec<BrokenRule>> {
    let against = |parent| {
        let before = &project.tracker().at_or_empty(parent);
        BrokenRule::all_in(
            &Change {
                before,
                after,
                files,
            },
            entries,
        )
    };
    let mut broken = against(project.head())?;
    broken.retain(|each| !each.is_excused());
    if !broken.is_empty()
        && let Some(other_side) = project.repo.merge_head()?
    {
        let new_there = against(Some(other_side))?;
        broken.retain(|own| new_there.iter().any(|other| other.breach == own.breach));
    }
    Ok(broken)
}
