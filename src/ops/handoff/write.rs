//! `handoff`: writes a new one, or brings this branch's up to date.

use anyhow::Result;
use serde::Serialize;

use super::facts::Facts;
use super::typed::{add_typed, carried_over};
use crate::base::text::count;
use crate::git::Oid;
use crate::model::handoff::{Body, Section};
use crate::model::markdown::{code_span, quoted};
use crate::model::{Document, Kind, Problem, Relation, date, name};
use crate::ops::remember;
use crate::project::handoffs::{coverage, published};
use crate::project::{Project, View};
use crate::store::{Scope, Stored};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub topic: Option<String>,
    pub summary: Option<String>,
    pub next: Vec<String>,
    pub questions: Vec<String>,
    pub answered: Vec<String>,
    pub tested: Vec<String>,
    pub runs: Vec<Run>,
    pub local: bool,
    pub dry_run: bool,
    pub allow_secret: bool,
    /// Write one even with nothing to say, because an editor is about to open on it.
    pub always: bool,
}

/// A command that the door ran. With no status, a signal ended it.
#[derive(Clone, Debug)]
pub struct Run {
    pub command: String,
    pub status: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Created,
    Updated,
    Unchanged,
    /// There was nothing to hand off.
    #[default]
    Nothing,
}

#[derive(Default, Serialize)]
pub struct Written {
    pub entry: Option<View>,
    pub outcome: Outcome,
    pub dry_run: bool,
    /// How many commits it covers.
    pub covers: usize,
    pub next_steps: Vec<String>,
    /// The whole file.
    pub text: Option<String>,
}

pub fn write(project: &Project, request: &Request) -> Result<Written> {
    let scope = if request.local {
        Scope::Local
    } else {
        Scope::Project
    };
    let store = project.store(scope)?;
    let writer = (!request.dry_run).then(|| store.lock()).transpose()?;
    project.index().expire();
    let handoffs = coverage::recorded(project, &[Scope::Project, scope])?;
    let branch = project.repo.branch();
    let topic = request
        .topic
        .as_deref()
        .map(name::clean_title)
        .transpose()?;
    let line = Line {
        project,
        scope,
        branch: branch.as_deref(),
        topic: topic.as_deref(),
        default_tip: project.repo.default_branch()?.map(|default| default.tip),
        is_default: project.is_default(branch.as_deref())?,
    };
    let existing = handoffs.iter().find(|handoff| line.updates(handoff));
    let previous = line.previous(&handoffs).filter(|_| existing.is_none());

    let replaced = existing.map(|handoff| handoff.entry.id.as_str());
    let uncovered = project
        .head()
        .map(|head| coverage::uncovered(project, head, line.branch, &handoffs, replaced));
    let others = Vec::from_iter(
        handoffs
            .iter()
            .filter(|other| Some(other.entry.id.as_str()) != replaced),
    );
    let facts = Facts::gather(project, uncovered.transpose()?, &others)?;
    if existing.is_none() && facts.is_empty() && !request.says_anything() {
        return Ok(Written {
            dry_run: request.dry_run,
            ..Written::default()
        });
    }

    let keeps_steps =
        request.next.is_empty() || previous.is_some_and(|previous| !line.is_mine(previous));
    let mut body = match existing {
        Some(handoff) => Body::new(&handoff.as_written().body),
        None => carried_over(previous, keeps_steps),
    };
    let asked_before = existing
        .or(previous)
        .and_then(|handoff| handoff.entry.field("questions")?.parse().ok())
        .unwrap_or(0);
    let questions = add_typed(project, &mut body, request, asked_before)?;
    facts.describe(&mut body);
    body.set_generated(
        Section::Restart,
        &[restart_prompt(
            &body,
            line.branch,
            facts.next_task.as_deref(),
        )],
    );

    let mut handoff = match existing {
        Some(handoff) => handoff.clone(),
        None => remember::draft(project, store, &Kind::Handoff, &line.title(), "")?,
    };
    let fill = |document: &mut Document| -> Result<(), Problem> {
        line.record(document, previous)?;
        if questions > 0 {
            document.set_yaml("questions", &questions.to_string())?;
        }
        facts.record(document)?;
        document.set_body(body.text())
    };
    fill(&mut handoff.document).map_err(Problem::into_error)?;
    let changed = existing.is_none_or(|old| old.document.source() != handoff.document.source());
    if changed {
        handoff = store
            .parse(&handoff.name, &handoff.document.to_bytes())
            .map_err(|problem| problem.at("").into_error())?;
        body.set_generated(Section::Published, &[published(project, &handoff)]);
        finish(project, &mut handoff.document, &body, request).map_err(Problem::into_error)?;
        if let Some(earlier) = existing.or(previous) {
            handoff
                .document
                .allow_secrets_as_in(&earlier.document)
                .map_err(Problem::into_error)?;
        }
        handoff = match &writer {
            Some(writer) => writer.write(&handoff.name, &handoff.document)?,
            None => store.check(&handoff.name, &handoff.document, existing)?,
        };
    }
    Ok(Written {
        entry: Some(project.view(&handoff)),
        outcome: if existing.is_none() {
            Outcome::Created
        } else if changed {
            Outcome::Updated
        } else {
            Outcome::Unchanged
        },
        dry_run: request.dry_run,
        covers: facts.commits.len(),
        next_steps: Body::new(&handoff.entry.body).next_steps(),
        text: Some(handoff.document.shown()),
    })
}

fn finish(
    project: &Project,
    document: &mut Document,
    body: &Body,
    request: &Request,
) -> Result<(), Problem> {
    document.set_body(body.text())?;
    document.set_yaml("as_of", &date::timestamp(project.now()))?;
    if request.allow_secret {
        document.allow_secrets()
    } else {
        Ok(())
    }
}

impl Request {
    fn says_anything(&self) -> bool {
        let lists = [&self.next, &self.questions, &self.answered, &self.tested];
        self.always
            || self.summary.is_some()
            || !self.runs.is_empty()
            || lists.iter().any(|list| !list.is_empty())
    }
}

/// The line of work that a handoff belongs to.
struct Line<'a> {
    project: &'a Project,
    scope: Scope,
    branch: Option<&'a str>,
    topic: Option<&'a str>,
    default_tip: Option<Oid>,
    is_default: bool,
}

impl Line<'_> {
    fn title(&self) -> String {
        format!(
            "Handoff: {}",
            self.topic.or(self.branch).unwrap_or("detached HEAD")
        )
    }

    fn record(&self, document: &mut Document, previous: Option<&Stored>) -> Result<(), Problem> {
        document.set_or_remove("branch", self.branch)?;
        if let Some(topic) = self
            .topic
            .filter(|_| document.fields().get("topic").is_none())
        {
            document.set("topic", topic)?;
            document.set_title(&self.title())?;
        }
        if let Some(previous) = previous {
            document.set(Relation::Previous.key(), &previous.entry.id)?;
        }
        Ok(())
    }

    /// With no topic named, any is meant.
    fn is_live_on_topic(&self, handoff: &Stored) -> bool {
        let is_same = |topic: &str| {
            handoff
                .entry
                .field("topic")
                .is_none_or(|own| name::slug(own) == name::slug(topic))
        };
        handoff.scope == self.scope
            && handoff.entry.status.in_force()
            && self.topic.is_none_or(is_same)
    }

    fn is_mine(&self, handoff: &Stored) -> bool {
        handoff.entry.author == Some(self.project.repo.user_name())
    }

    /// A pull request carries one handoff, so one that has not reached the default branch is brought up to date.
    fn updates(&self, handoff: &Stored) -> bool {
        let repo = &self.project.repo;
        let is_merged = || {
            self.default_tip.is_some_and(|tip| {
                repo.find(tip, &handoff.path)
                    .is_ok_and(|found| found.is_some())
            })
        };
        self.is_live_on_topic(handoff)
            && self.is_mine(handoff)
            && handoff.entry.field("branch") == self.branch
            && !is_merged()
    }

    fn previous<'a>(&self, handoffs: &'a [Stored]) -> Option<&'a Stored> {
        let live = || {
            handoffs
                .iter()
                .filter(|handoff| self.is_live_on_topic(handoff))
        };
        // On the default branch everyone has a line of their own. Elsewhere a branch is handed from one to the next.
        let takes_over =
            |handoff: &&Stored| !self.is_default && handoff.entry.field("branch") == self.branch;
        live()
            .find(takes_over)
            .or_else(|| live().find(|handoff| self.is_mine(handoff)))
    }
}

fn restart_prompt(body: &Body, branch: Option<&str>, task: Option<&str>) -> String {
    let place = branch
        .map(|branch| format!(" on {}", code_span(&quoted(branch))))
        .unwrap_or_default();
    let mut prompt = format!(
        "> Continue the work{place}. Run `git memory brief` to see what came after this handoff."
    );
    match body.next_steps().first() {
        Some(step) => {
            prompt += &format!(" Then start with: {}.", quoted(step).trim_end_matches('.'))
        }
        None if task.is_none() => prompt += " No next step was named, so ask what comes next.",
        None => {}
    }
    prompt.extend(task.map(|task| format!(" The next task is {}.", task.trim_end_matches('.'))));
    if let open @ 1.. = body.open_questions().len() {
        prompt += &format!(" Mind the {}.", count(open, "open question"));
    }
    prompt
}
