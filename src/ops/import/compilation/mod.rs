//! What `export --format markdown` shows: the chosen entries, their plan, and where their links lead.
//!
//! The document is meant to be committed. So nothing here depends on the day, on other branches, or
//! on what has been committed or pushed.

mod links;

use std::collections::HashMap;

use anyhow::Result;

use super::export::chosen;
use crate::anchor::{State, Verdict};
use crate::git::Oid;
use crate::index::Filter;
use crate::model::plan::Progress;
use crate::model::target::{Part, fixed_part};
use crate::model::task::Task;
use crate::model::{Kind, Relation, handoff, markdown};
use crate::project::plan::Plan;
use crate::project::{PrivateFiles, Project, View};
use crate::store::{Scope, Stored};
pub use links::{Connection, Reference};
use links::{Links, base};

pub struct Compilation {
    /// By type. Within one, the entries come oldest first, and then the documents by their paths.
    pub articles: Vec<Article>,
    pub checklists: Vec<Checklist>,
    /// The entries and the exported records, by the paths that a link to their files would have.
    pub files: HashMap<String, Reference>,
    /// The commit that was read, if not the work tree.
    pub at: Option<Oid>,
    /// How many entries are left out because git encrypts or ignores their files.
    pub withheld: usize,
}

/// An entry as the document shows it.
pub struct Article {
    pub view: View,
    /// The path from which its relative links start.
    pub base: String,
    /// Why it was retired.
    pub reason: Option<String>,
    pub owner: Option<String>,
    pub connections: Vec<(Connection, Reference)>,
    /// What its `[[links]]` name, by their targets.
    pub mentions: HashMap<String, Reference>,
    /// For each of its anchors, where the code is, if it is anywhere.
    pub places: Vec<Option<Place>>,
}

impl Article {
    /// Whether its file is in the work tree, and so on the forge.
    pub fn has_file(&self) -> bool {
        matches!(self.view.store, Scope::Project | Scope::Document)
    }
}

pub struct Place {
    pub path: String,
    pub line: Option<usize>,
}

pub struct Checklist {
    /// With the progress of all its tasks, also of those that were not chosen.
    pub milestone: Option<(Reference, Progress)>,
    pub steps: Vec<Step>,
}

pub struct Step {
    /// A position in `articles`.
    pub task: usize,
    /// The open tasks that must come first.
    pub waits_for: Vec<Reference>,
    /// The open tasks that wait for it.
    pub blocks: Vec<Reference>,
}

impl Compilation {
    pub fn of(project: &Project, filter: Filter) -> Result<Compilation> {
        let scopes = filter.scopes.clone();
        let mut entries = chosen(project, filter)?;
        let withheld = PrivateFiles::of(project).withhold(&mut entries, &scopes);
        let has_plan = entries.iter().any(|stored| stored.entry.kind.is_plan());
        let plan = if has_plan {
            Plan::load(project)?
        } else {
            Plan::new(Vec::new(), Vec::new())
        };
        sort(&mut entries, &plan);
        let links = Links::among(project, &entries);
        let mut articles = Vec::new();
        let dead = project.references_of(&Vec::from_iter(&entries));
        for (stored, dead) in entries.iter().zip(dead) {
            let mut article = article(project, &links, stored)?;
            article.view.references = dead;
            articles.push(article);
        }
        Ok(Compilation {
            articles,
            checklists: checklists(&links, &plan),
            files: links.files(&entries)?,
            at: project.at,
            withheld,
        })
    }
}

fn sort(entries: &mut [Stored], plan: &Plan) {
    let planned = plan.milestones.iter().chain(&plan.tasks);
    let in_plan: HashMap<&str, usize> = planned.map(|it| it.path.as_str()).zip(0..).collect();
    entries.sort_by_cached_key(|stored| {
        let is_document = stored.scope == Scope::Document;
        (
            stored.entry.kind.clone(),
            in_plan.get(stored.path.as_str()).copied(),
            is_document,
            stored.entry.dated().filter(|_| !is_document),
            stored.path.clone(),
            stored.line(),
        )
    });
}

fn article(project: &Project, links: &Links<'_>, stored: &Stored) -> Result<Article> {
    let entry = &stored.entry;
    let body = match entry.kind {
        Kind::Handoff => handoff::passed_on(&entry.body),
        _ => entry.body.clone(),
    };
    let mut mentions = HashMap::new();
    for (target, _) in markdown::mentions(&body) {
        let reference = links.to_target(Relation::Mention, &target)?;
        mentions.insert(target, reference);
    }
    let view = View {
        body: Some(body),
        ..project.view(stored)
    };
    Ok(Article {
        base: base(stored.scope, &stored.name, &stored.path),
        reason: entry.reason.clone(),
        owner: Task::of(entry).owner().map(str::to_owned),
        connections: links.connections(stored)?,
        mentions,
        places: view.anchors.iter().map(|it| place(project, it)).collect(),
        view,
    })
}

/// A symbol gets no line, which every edit above it would change. A glob leads to its folder.
fn place(project: &Project, verdict: &Verdict) -> Option<Place> {
    let tracker = project.tracker();
    let target = tracker.target(verdict.now.as_ref().unwrap_or(&verdict.at));
    let mut paths = [&target.path, fixed_part(&target.path)].into_iter();
    let path = paths.find(|path| !path.is_empty() && tracker.exists(path))?;
    let line = match target.part {
        Part::Lines(first, _) if verdict.state != State::Gone => Some(first),
        _ => None,
    };
    Some(Place {
        path: path.to_owned(),
        line,
    })
}

fn checklists(links: &Links<'_>, plan: &Plan) -> Vec<Checklist> {
    let is_open = |task: &&Stored| task.entry.status.in_force();
    let mut waiting: HashMap<&str, Vec<Reference>> = HashMap::new();
    for task in plan.tasks.iter().filter(is_open) {
        for blocker in plan.blockers(task) {
            let waiters = waiting.entry(&blocker.path).or_default();
            waiters.push(links.to_stored(task));
        }
    }
    let step = |task: &Stored| {
        let blockers = is_open(&task).then(|| plan.blockers(task));
        Some(Step {
            task: links.position(task.scope, &task.name)?,
            waits_for: Vec::from_iter(blockers.iter().flatten().map(|it| links.to_stored(it))),
            blocks: waiting.get(task.path.as_str()).cloned().unwrap_or_default(),
        })
    };
    let mut checklists = Vec::new();
    for milestone in &plan.milestones {
        checklists.push(Checklist {
            milestone: Some((links.to_stored(milestone), plan.progress_of(milestone))),
            steps: plan.tasks_of(milestone).filter_map(step).collect(),
        });
    }
    let loose = plan
        .tasks
        .iter()
        .filter(|it| plan.milestone_of(it).is_none());
    checklists.push(Checklist {
        milestone: None,
        steps: loose.filter_map(step).collect(),
    });
    checklists.retain(|checklist| {
        matches!(checklist.milestone, Some((Reference::Article(_), _)))
            || !checklist.steps.is_empty()
    });
    checklists
}
