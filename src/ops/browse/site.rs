//! What the page is given. `templates/page/site.d.ts` says the same to its script.
//!
//! Whoever has the file can read all of this, shown or not. So a field holds no credential, no path
//! of this machine, and nothing of an entry that was left out. An entry is named by its `key`.

use std::ops::Not;

use serde::Serialize;

use crate::anchor::State;
use crate::doubt::Doubt;
use crate::model::markdown::tree::Node;
use crate::model::{Kind, Rule, Status};
use crate::project::{ConfirmationView, Standing};
use crate::store::Scope;

#[derive(Serialize)]
pub struct Site {
    pub name: String,
    pub description: Option<String>,
    pub forge: Option<Named>,
    /// The day on which the page was written.
    pub made: String,
    pub commit: Option<CommitLink>,
    pub branch: Option<String>,
    /// It shows a revision, and not the work tree.
    pub is_past: bool,
    pub is_filtered: bool,
    pub starts_with_retired: bool,
    /// How many things could not be read or told.
    pub warnings: usize,
    /// How many entries are left out because git encrypts or ignores their files.
    pub withheld: usize,
    pub entries: Vec<Entry>,
    /// Each as a `data:` address.
    pub pictures: Vec<String>,
    pub excerpts: Vec<Excerpt>,
    /// The milestones and then the tasks, in the order in which they are to be done.
    pub plan: Vec<String>,
    /// Where the config says that the plan is kept.
    pub plan_elsewhere: Option<String>,
    pub questions: Vec<Question>,
    pub branches: Branches,
    /// There is none if the files could not be listed.
    pub map: Option<Vec<Place>>,
    /// There is none if it could not be read.
    pub history: Option<HistorySummary>,
    pub releases: Vec<Release>,
    pub reverts: Vec<CommitLink>,
}

#[derive(Serialize)]
pub struct Entry {
    /// Its id, with a number after it if an earlier entry has that id too.
    pub key: String,
    /// What a person would type to name it.
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub title: String,
    pub status: Status,
    pub store: Scope,
    pub standing: Standing,
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub is_pinned: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub is_draft: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub is_private: bool,
    /// The day to show, and the moment to sort by.
    pub day: Option<String>,
    pub time: Option<i64>,
    pub author: Option<String>,
    /// One that is not in the repository has none.
    pub file: Option<Named>,
    /// Where the section of a document begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub text: Vec<Node>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<Node>,
    /// Why it was retired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub links: Vec<Link>,
    pub anchors: Vec<Anchor>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// Each reason for the doubt.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Vec<Node>>,
    /// What else a reader should know before relying on it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cautions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<ConfirmationView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff: Option<Handoff>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<Planned>,
}

/// Something that the forge may have a page for.
#[derive(Serialize)]
pub struct Named {
    pub name: String,
    pub url: Option<String>,
}

#[derive(Serialize)]
pub struct CommitLink {
    /// Shortened.
    pub id: String,
    pub subject: String,
    pub author: String,
    pub day: String,
    pub time: i64,
    pub url: Option<String>,
}

#[derive(PartialEq, Serialize)]
pub struct Link {
    pub relation: &'static str,
    /// There is none if it leads to no entry on the page.
    pub key: Option<String>,
    pub written: String,
}

#[derive(Serialize)]
pub struct Anchor {
    pub at: String,
    /// That of a retired entry, or of a document, is not checked.
    pub state: Option<State>,
    pub now: Option<String>,
    /// Why it cannot be checked, or why its code is not shown.
    pub note: Option<String>,
    /// The file or folder where the code is, or was.
    pub path: String,
    pub url: Option<String>,
    /// Positions among the page's excerpts.
    pub excerpts: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
}

#[derive(Serialize)]
pub struct Excerpt {
    pub first_line: usize,
    pub text: String,
    pub is_cut: bool,
    /// It is the beginning of a file that is anchored as a whole.
    pub is_opening: bool,
}

#[derive(Serialize)]
pub struct Change {
    pub commits: Vec<CommitLink>,
    pub is_uncommitted: bool,
    pub diff: Option<String>,
}

#[derive(Serialize)]
pub struct Handoff {
    pub next_steps: Vec<String>,
}

/// A task or a milestone, as the plan has it.
#[derive(Default, Serialize)]
pub struct Planned {
    pub milestone: Option<String>,
    pub owner: Option<String>,
    /// The open tasks that must come first. One that is not on the page has no key.
    pub blocked_by: Vec<Option<String>>,
    pub elsewhere: Option<Claim>,
    pub closed: Option<String>,
    pub closed_time: Option<i64>,
    /// Of a milestone's tasks.
    pub done: usize,
    pub total: usize,
}

/// What became of a task on another branch.
#[derive(Serialize)]
pub struct Claim {
    pub status: Status,
    pub by: String,
    pub branch: Option<String>,
}

#[derive(Serialize)]
pub struct Question {
    /// What `--answered` takes for it.
    pub name: String,
    pub text: String,
    pub by: String,
    pub handoff: Option<String>,
    pub branch: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Branches {
    pub listed: Vec<Branch>,
    /// How many more there are, idle ones included.
    pub more: usize,
    /// How many this clone has too little history to read.
    pub unknown: usize,
}

#[derive(Serialize)]
pub struct Branch {
    pub name: String,
    pub author: String,
    pub commits: usize,
    pub updated: Option<String>,
    pub subject: Option<String>,
    pub next_step: Option<String>,
    pub tasks: Vec<TaskThere>,
}

#[derive(Serialize)]
pub struct TaskThere {
    pub key: Option<String>,
    pub title: String,
    pub status: Status,
}

/// A folder, or a file of which there is something to say. The root's path is empty.
#[derive(Default, Serialize)]
pub struct Place {
    pub path: String,
    pub is_folder: bool,
    /// How many are in it, at any depth.
    pub files: usize,
    /// How many of the commits that were read have changed it.
    pub commits: usize,
    /// Those in force that are about this very place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<String>,
    /// It is a file that changes often, and nothing is written about it.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_busy: bool,
}

#[derive(Serialize)]
pub struct HistorySummary {
    /// How many commits were counted, and the day of the oldest.
    pub commits: usize,
    pub since: Option<String>,
    pub is_shallow: bool,
}

#[derive(Serialize)]
pub struct Release {
    #[serde(flatten)]
    pub tag: Named,
    pub day: String,
    pub time: i64,
}
