//! How far a handoff's commits have been pushed. A push usually follows the handoff, so readers ask afresh.

use std::collections::HashSet;

use super::coverage::{commit_key, keys};
use crate::base::text::count;
use crate::git::Oid;
use crate::model::handoff::{Body, Section};
use crate::model::markdown::code_span;
use crate::project::Project;
use crate::store::Stored;

/// How many other commits may lie above a handoff's own on a remote branch.
const SEARCH_DEPTH: usize = 1000;

/// A handoff's text, with *Published* as it stands now.
pub fn refreshed(project: &Project, handoff: &Stored) -> Body {
    let mut body = Body::new(&handoff.entry.body);
    if body.has(Section::Published) {
        body.set_generated(Section::Published, &[published(project, handoff)]);
    }
    body
}

pub fn published(project: &Project, handoff: &Stored) -> String {
    let repo = &project.repo;
    let own: HashSet<&str> = keys(handoff, "commits").collect();
    let base = handoff
        .entry
        .field("base")
        .and_then(Oid::parse)
        .filter(|&base| repo.has(base));
    let found_on = |tip: Oid| {
        let commits = repo
            .commits(tip, base.as_slice(), own.len() + SEARCH_DEPTH)
            .unwrap_or_default();
        commits
            .iter()
            .map(commit_key)
            .filter(|key| own.contains(key.as_str()))
            .collect::<HashSet<_>>()
            .len()
    };
    let holds_handoff = |tip: Oid| {
        repo.find(tip, &handoff.path)
            .is_ok_and(|found| found.is_some())
    };
    let branch = handoff.entry.field("branch");
    if let Some(default) = repo
        .default_branch()
        .filter(|default| Some(default.name.as_str()) != branch && holds_handoff(default.tip))
    {
        return format!("Merged into {}.", code_span(&default.shown));
    }
    let remotes = branch
        .map(|branch| repo.remote_branches(branch))
        .unwrap_or_default();
    // A shallow clone lacks the commits, but a branch that holds this very text holds them.
    let has_this_text = |tip: Oid| project.is_committed_in(tip, handoff);
    let pushed = |tip: Oid| {
        if has_this_text(tip) {
            own.len()
        } else {
            found_on(tip)
        }
    };
    let local = branch
        .filter(|_| project.at.is_none())
        .and_then(|branch| repo.reference(&format!("refs/heads/{branch}")));
    let has_diverged = |tip: Oid| {
        local.is_some_and(|local| {
            repo.merge_base(local, tip)
                .is_some_and(|base| base != local && base != tip)
        })
    };
    let note = if remotes.iter().all(|remote| has_diverged(remote.tip)) {
        ", from which the local branch has since diverged"
    } else {
        ""
    };
    match remotes
        .iter()
        .map(|remote| (pushed(remote.tip), code_span(&remote.shown)))
        .max_by_key(|found| found.0)
    {
        _ if own.is_empty() => "No commits to push.".to_owned(),
        _ if repo.remotes().is_empty() => "Not pushed: the repository has no remote.".to_owned(),
        None | Some((0, _)) => "Not pushed yet.".to_owned(),
        Some((pushed, remote)) if pushed == own.len() => format!("Pushed to {remote}{note}."),
        Some((pushed, remote)) => {
            format!(
                "{pushed} of {} pushed to {remote}{note}.",
                count(own.len(), "commit")
            )
        }
    }
}
