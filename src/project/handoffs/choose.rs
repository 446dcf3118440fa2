//! Which handoff someone who starts here should read.

use anyhow::Result;
use serde::Serialize;

use super::published::is_left_over;
use crate::index::{Filter, Row};
use crate::model::Kind;
use crate::project::{Project, Standing};
use crate::store::{Scope, Stored};

/// How many of the newest handoffs are read to find that of a branch below this one.
const SEARCHED_FOR_UNMERGED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    ThisBranch,
    /// That of an unmerged branch which this one is stacked on, or was renamed from.
    Below,
    Mine,
    Another,
}

pub struct Chosen {
    pub handoff: Stored,
    pub whose: Whose,
    /// The others in force, newest first.
    pub others: Vec<Row>,
}

pub fn choose(project: &Project) -> Result<Option<Chosen>> {
    let mut rows = project.index().list(&Filter {
        scopes: vec![Scope::Project, Scope::Local],
        ..Filter::kind(Kind::Handoff)
    })?;
    if rows.is_empty() {
        return Ok(None);
    }
    let (position, whose) = pick(project, &rows)?;
    let row = rows.remove(position);
    Ok(project.load(&row).map(|handoff| Chosen {
        handoff,
        whose,
        others: rows,
    }))
}

/// The position of the handoff to read among those in force, which are newest first.
fn pick(project: &Project, rows: &[Row]) -> Result<(usize, Whose)> {
    let branch = project.branch();
    let me = Some(project.repo.user_name());
    let here = rows
        .iter()
        .position(|row| branch.is_some() && row.branch == branch);
    let mine_or_newest = |rows: &[Row]| match rows.iter().position(|row| row.author == me) {
        Some(position) => (position, Whose::Mine),
        None => (0, Whose::Another),
    };

    if project.is_default(branch.as_deref())? {
        // Every merged branch is now this one, so its handoff beats an older one that was written
        // here.
        let candidates = here.map_or(rows, |position| &rows[..=position]);
        return Ok(match mine_or_newest(candidates) {
            (position, _) if Some(position) == here => (position, Whose::ThisBranch),
            picked => picked,
        });
    }
    if let Some(position) = here {
        return Ok((position, Whose::ThisBranch));
    }
    for (position, row) in rows.iter().enumerate().take(SEARCHED_FOR_UNMERGED) {
        if let Some(stored) = project.load(row)
            && project.standing(&stored) == Standing::Branch
            && !is_left_over(project, &stored)?
        {
            return Ok((position, Whose::Below));
        }
    }
    Ok(mine_or_newest(rows))
}
