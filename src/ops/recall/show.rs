//! `show`: one entry with its links in both directions, or one commit with its whole message.

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::anchor::{State, Verdict};
use crate::base::error::{Code, Failure};
use crate::git::Oid;
use crate::index::Row;
use crate::model::target::is_glob;
use crate::model::{Kind, Relation, Status};
use crate::project::{CommitView, Project, View, handoffs};
use crate::store::{Scope, Stored};

const MAX_LINKS: usize = 200;
const MAX_BROUGHT: usize = 50;
/// Fewer hexadecimal digits than this could too easily be the start of a lost entry's id.
const SHORTEST_COMMIT_ID: usize = 6;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Showing {
    Entry(Box<Shown>),
    Commit {
        commit: Box<CommitView>,
        /// What a merge brought in, unless that was a great many commits.
        brought: Vec<CommitView>,
    },
}

#[derive(Serialize)]
pub struct Shown {
    pub entry: View,
    /// Why it was retired.
    pub reason: Option<String>,
    pub links: Vec<Linked>,
    pub backlinks: Vec<Linked>,
    /// The commit that added it.
    pub introduced: Option<CommitView>,
    /// One for each anchor on a file or a folder that is where it was.
    pub touched: Vec<Touched>,
    /// It was found by a description, and not by a name.
    #[serde(rename = "described", skip_serializing_if = "std::ops::Not::not")]
    pub is_described: bool,
}

#[derive(Serialize)]
pub struct Touched {
    pub at: String,
    /// How many have changed it since the entry was written or confirmed. Null if that cannot be
    /// told.
    pub commits: Option<usize>,
}

/// The entry at the other end of a link.
#[derive(PartialEq, Serialize)]
pub struct Linked {
    #[serde(serialize_with = "relation_key")]
    pub relation: Relation,
    /// As it was written, if it names no entry. The title is then null.
    pub id: String,
    pub title: Option<String>,
    pub status: Option<Status>,
}

impl Linked {
    fn to(row: &Row, relation: Relation) -> Linked {
        Linked {
            relation,
            id: row.id.to_string(),
            title: Some(row.title.clone()),
            status: Some(row.status),
        }
    }
}

fn relation_key<S: Serializer>(relation: &Relation, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(relation.key())
}

/// Takes an entry's name, a commit, or a description of an entry, in that order.
pub fn show(project: &Project, typed: &str) -> Result<Showing> {
    let no_such_name = match project.find_with_documents(typed) {
        Err(error) if Failure::of(&error).code == Code::NotFound => error,
        found => return Ok(Showing::Entry(Box::new(show_entry(project, &found?)?))),
    };
    if let Some(id) = commit_named(project, typed)? {
        return show_commit(project, id);
    }
    let candidates = project.described(typed, no_such_name)?;
    let Some(stored) = candidates.sole() else {
        return Err(candidates.to_choose_from("show"));
    };
    Ok(Showing::Entry(Box::new(Shown {
        is_described: true,
        ..show_entry(project, stored)?
    })))
}

/// A branch is not taken for its commit, since a handoff is named after its branch.
fn commit_named(project: &Project, typed: &str) -> Result<Option<Oid>> {
    if typed.contains(char::is_whitespace) || typed.starts_with('^') {
        return Ok(None);
    }
    if typed == "HEAD" || typed.contains(['~', '^']) {
        return project.repo.resolve(typed).map(Some);
    }
    let is_id = typed.len() >= SHORTEST_COMMIT_ID && typed.chars().all(|c| c.is_ascii_hexdigit());
    let revision = if is_id {
        typed.to_owned()
    } else {
        format!("refs/tags/{typed}")
    };
    match project.repo.resolve(&revision) {
        Err(error) if Failure::of(&error).code == Code::NotFound => Ok(None),
        id => id.map(Some),
    }
}

fn show_commit(project: &Project, id: Oid) -> Result<Showing> {
    let commit = project.repo.commit(id)?;
    let reverted_by = project.reverted_by(&[id])?.remove(&id);
    let brought = project.repo.brought_by(&commit, MAX_BROUGHT)?;
    let view = CommitView {
        body: Some(commit.body()),
        reverted_by,
        ..project.commit_view(&commit)
    };
    Ok(Showing::Commit {
        commit: Box::new(view),
        brought: brought
            .iter()
            .flatten()
            .map(|it| project.commit_view(it))
            .collect(),
    })
}

fn show_entry(project: &Project, stored: &Stored) -> Result<Shown> {
    let body = match stored.entry.kind {
        Kind::Handoff => handoffs::refreshed(project, stored)?
            .text()
            .trim_end()
            .to_owned(),
        _ => stored.entry.body.clone(),
    };
    let entry = View {
        body: Some(body),
        references: project.references_of(&[stored]).concat(),
        ..project.view(stored)
    };
    Ok(Shown {
        touched: touched(project, stored, &entry),
        entry,
        reason: stored.entry.reason.clone(),
        links: links(project, stored)?,
        backlinks: backlinks(project, stored)?,
        introduced: introduction(project, stored)?,
        is_described: false,
    })
}

fn touched(project: &Project, stored: &Stored, view: &View) -> Vec<Touched> {
    let is_path = |verdict: &Verdict| verdict.state == State::Fresh && verdict.spans.is_empty();
    if stored.scope == Scope::Document || !view.anchors.iter().any(is_path) {
        return Vec::new();
    }
    let question = "how many commits have touched the anchors";
    let since = project.or_unknown(question, project.anchored_since(stored));
    let count = |position: usize, at: &str| match (since.as_ref()?[position], project.head()) {
        (Some(since), _) if project.repo.shallow_boundary().contains(&since) => None,
        (Some(since), Some(head)) => {
            let is_literal = !is_glob(at) || project.tracker().exists(at);
            project.or_unknown(
                question,
                project.repo.count_changes(since, head, at, is_literal),
            )?
        }
        _ => Some(0),
    };
    let paths = view
        .anchors
        .iter()
        .enumerate()
        .filter(|(_, verdict)| is_path(verdict));
    let touched = paths.map(|(position, verdict)| Touched {
        at: verdict.at.clone(),
        commits: count(position, &verdict.at),
    });
    touched.collect()
}

fn links(project: &Project, stored: &Stored) -> Result<Vec<Linked>> {
    let mut links = Vec::new();
    for link in stored.entry.links.iter().take(MAX_LINKS) {
        let rows = project.ends_of_link(link.relation, &link.target)?;
        let linked = match rows.first() {
            Some(row) => Linked::to(row, link.relation),
            None => Linked {
                relation: link.relation,
                id: link.target.clone(),
                title: None,
                status: None,
            },
        };
        if !links.contains(&linked) {
            links.push(linked);
        }
    }
    // Often it is only the older record that tells of the newer.
    if stored.scope == Scope::Document {
        for older in project.index().records_replaced_by(&stored.entry.id)? {
            links.retain(|link| older.id != *link.id);
            links.push(Linked::to(&older, Relation::Supersedes));
        }
    }
    Ok(links)
}

fn backlinks(project: &Project, stored: &Stored) -> Result<Vec<Linked>> {
    let names = stored.names();
    let mut backlinks = Vec::new();
    let mut rows = project.index().linking_to(&names)?;
    if stored.scope == Scope::Document {
        for newer in project.index().records_replacing(&stored.entry.id)? {
            backlinks.push(Linked::to(&newer, Relation::Supersedes));
        }
        rows.extend(project.index().parts_linking_to(&stored.entry.id)?);
    }
    for row in rows {
        let is_listed = backlinks.iter().any(|known| row.id == *known.id);
        if row.id == stored.entry.id || is_listed {
            continue;
        }
        let Some(other) = project.load(&row) else {
            continue;
        };
        let mut links = other.entry.links.iter();
        if let Some(link) = links.find(|link| names.contains(&link.target)) {
            backlinks.push(Linked::to(&row, link.relation));
        }
    }
    Ok(backlinks)
}

fn introduction(project: &Project, stored: &Stored) -> Result<Option<CommitView>> {
    // A section may be much younger than its file.
    let is_record = stored.scope == Scope::Document && stored.name == stored.path;
    let Some(head) = project
        .head()
        .filter(|_| stored.scope == Scope::Project || is_record)
    else {
        return Ok(None);
    };
    let commit = project.repo.latest_addition(head, &stored.path)?;
    Ok(commit.map(|commit| project.commit_view(&commit)))
}
