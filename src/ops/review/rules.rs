//! What a change does to rules: which it weakens, and which it breaks before it is committed.

use anyhow::Result;
use serde::Serialize;

use crate::anchor::Tracker;
use crate::doubt::rules::Change;
use crate::git;
use crate::model::target::{Reach, is_glob};
use crate::model::{Anchor, Entry, Rule, RuleKind};
use crate::project::{BrokenRule, Project, View};
use crate::store::name_in_store;

#[derive(Serialize)]
pub struct Weakened {
    /// As it was before the change.
    #[serde(flatten)]
    pub entry: View,
    pub losses: Vec<Loss>,
}

#[derive(Serialize)]
#[serde(tag = "how", rename_all = "snake_case")]
pub enum Loss {
    /// The entry is deleted, retired, unreadable or only proposed.
    Retired,
    /// The pattern is gone, or has become another.
    Dropped { rule: Rule },
    /// Its rules no longer reach this place.
    Unanchored { at: String },
    /// It had no anchors, and so its rules reached every file.
    Narrowed,
}

/// What an entry's rules have lost. `after` is `None` if the entry is no longer in force.
pub fn losses(before: &Entry, after: Option<&Entry>, code_after: &Tracker) -> Vec<Loss> {
    if before.binding_rules().is_empty() {
        return Vec::new();
    }
    let Some(after) = after.filter(|after| after.binding_rules().len() == after.rules.len()) else {
        return vec![Loss::Retired];
    };
    let dropped = before
        .rules
        .iter()
        .filter(|rule| !after.rules.contains(rule));
    let mut losses = Vec::from_iter(dropped.map(|rule| Loss::Dropped { rule: rule.clone() }));
    let forbids = before
        .rules
        .iter()
        .any(|rule| rule.kind == RuleKind::Forbid);
    if before.anchors.is_empty() && !after.anchors.is_empty() && forbids {
        losses.push(Loss::Narrowed);
    }
    for anchor in &before.anchors {
        if !after.anchors.is_empty() && !is_covered(anchor, &after.anchors, code_after) {
            let at = anchor.at.to_string();
            losses.push(Loss::Unanchored { at });
        }
    }
    losses
}

/// Whether one of the anchors is the same, has followed the same code, or is on a path around it.
fn is_covered(old: &Anchor, anchors: &[Anchor], code: &Tracker) -> bool {
    let verdict = code.check(old);
    let place = verdict.now.as_deref().unwrap_or(&old.at);
    anchors.iter().any(|new| {
        let is_around = new.hash.is_none()
            && (!is_glob(&new.at) || !is_glob(place))
            && Reach::of(&new.at).covers(verdict.path().trim_end_matches('/'));
        new.at == old.at || *new.at == *place || is_around
    })
}

/// The rules that the next commit would break. `staged` is how it differs from `HEAD`. A merge
/// answers only for what neither side had.
pub fn broken_by_staged(project: &Project, staged: &[git::Change]) -> Result<Vec<BrokenRule>> {
    let files = Vec::from_iter(staged.iter().map(|change| change.path.clone()));
    let files = Vec::from_iter(
        files
            .into_iter()
            .filter(|path| name_in_store(path).is_none()),
    );
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let after = project.tracker().staged(staged);
    let entries = project.with_rules_for(&after, &files)?;
    let against = |parent| {
        let change = Change {
            before: &project.tracker().at_or_empty(parent),
            after: &after,
            files: &files,
        };
        BrokenRule::all_in(&change, &entries)
    };
    let mut broken = against(project.head())?;
    if !broken.is_empty()
        && let Some(other_side) = project.repo.merge_head()?
    {
        let new_there = against(Some(other_side))?;
        broken.retain(|own| new_there.iter().any(|other| other.breach == own.breach));
    }
    Ok(broken)
}

/// The rules that uncommitted edits of these files break.
pub fn broken_in_files(project: &Project, files: &[String]) -> Result<Vec<BrokenRule>> {
    let after = project.tracker();
    let entries = project.with_rules_for(after, files)?;
    let before = after.at_or_empty(project.head());
    let in_files = |files: &[String]| {
        let change = Change {
            before: &before,
            after,
            files,
        };
        let mut broken = BrokenRule::all_in(&change, &entries)?;
        broken.retain(|each| !each.is_excused());
        anyhow::Ok(broken)
    };
    let mut broken = in_files(files)?;
    if !broken.is_empty() {
        // The line may have come from another file, and the file may be one that git ignores.
        broken = in_files(after.uncommitted()?)?;
        broken.retain(|each| files.contains(&each.breach.file));
    }
    Ok(broken)
}
