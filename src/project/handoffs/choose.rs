//! Which handoff someone who starts here should read.

use anyhow::Result;
use serde::Serialize;

use crate::index::{Filter, Row};
use crate::model::Kind;
use crate::project::{Project, Standing};
use crate::store::{Scope, Stored};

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
    let branch = project.repo.branch();
    let me = Some(project.repo.user_name());
    let here = rows
        .iter()
        .position(|row| row.branch == branch && branch.is_some());
    let mine = |rows: &[Row]| rows.iter().position(|row| row.author == me);
    let is_unmerged = |row: &Row| {
        project
            .load(row)
            .is_some_and(|stored| project.standing(&stored) == Standing::Branch)
    };
    let (index, whose) = if project.is_default(branch.as_deref())? {
        // Every merged branch is now this one, so its handoff beats an older one that was written here.
        let index = mine(&rows[..here.map_or(rows.len(), |at| at + 1)]).unwrap_or(0);
        (index, (Some(index) == here).then_some(Whose::ThisBranch))
    } else if let Some(index) = here {
        (index, Some(Whose::ThisBranch))
    } else if let Some(index) = rows.iter().take(20).position(is_unmerged) {
        (index, Some(Whose::Below))
    } else {
        (mine(&rows).unwrap_or(0), None)
    };
    let Some(row) = (index < rows.len()).then(|| rows.remove(index)) else {
        return Ok(None);
    };
    let whose = whose.unwrap_or(if row.author == me {
        Whose::Mine
    } else {
        Whose::Another
    });
    Ok(project.load(&row).map(|handoff| Chosen {
        handoff,
        whose,
        others: rows,
    }))
}
