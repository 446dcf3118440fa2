//! Writes a new handoff, or brings this branch's up to date.

use anyhow::Result;
use serde::Serialize;

use super::facts::Facts;
use super::line_of_work::LineOfWork;
use super::request::Request;
use super::{questions, typed};
use crate::base::remedy::Command;
use crate::base::text::count;
use crate::model::handoff::{Body, Handoff, Section};
use crate::model::markdown::{code_span, quoted};
use crate::model::{Kind, Problem, name};
use crate::project::handoffs::{self, STORED_AS_PUBLISHED, Uncovered};
use crate::project::{Project, Transaction, View};
use crate::store::{Scope, Stored};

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
    /// The writer answered questions, and said nothing else.
    #[serde(skip)]
    pub only_answers: bool,
    /// The questions that this run answered.
    #[serde(skip)]
    pub answered: Vec<String>,
}

/// The handoff that the work starts from.
#[derive(Clone, Copy)]
enum Earlier<'a> {
    /// It is updated in place.
    Updated(&'a Stored),
    /// A new one follows it, and takes over what it left open.
    Followed(&'a Stored),
    None,
}

impl<'a> Earlier<'a> {
    fn handoff(self) -> Option<&'a Stored> {
        match self {
            Earlier::Updated(old) | Earlier::Followed(old) => Some(old),
            Earlier::None => None,
        }
    }
}

pub fn write(project: &Project, request: &Request) -> Result<Written> {
    let line = LineOfWork {
        project,
        scope: if request.local {
            Scope::Local
        } else {
            Scope::Project
        },
        branch: project.repo.branch(),
        topic: request
            .topic
            .as_deref()
            .map(name::clean_title)
            .transpose()?,
    };
    if request.dry_run {
        write_with(&line, request, None)
    } else {
        project.write(line.scope, |transaction| {
            write_with(&line, request, Some(transaction))
        })
    }
}

/// With no transaction, the handoff is made and judged, and not written.
fn write_with(
    line: &LineOfWork<'_>,
    request: &Request,
    transaction: Option<&Transaction<'_>>,
) -> Result<Written> {
    let project = line.project;
    let handoffs = handoffs::recorded(project, &[Scope::Project, line.scope])?;
    let updated = line.to_update(&handoffs)?;
    let earlier = match updated {
        Some(handoff) => Earlier::Updated(handoff),
        None => line
            .to_follow(&handoffs)?
            .map_or(Earlier::None, Earlier::Followed),
    };
    let facts = gather_facts(line, &handoffs, updated)?;
    if updated.is_none() && facts.is_empty() && !request.says_anything() {
        return Ok(Written {
            dry_run: request.dry_run,
            ..Written::default()
        });
    }

    let mut handoff = compose(line, request, earlier, &facts)?;
    let outcome = match updated {
        None => Outcome::Created,
        Some(old) if old.document.source() == handoff.document.source() => Outcome::Unchanged,
        Some(_) => Outcome::Updated,
    };
    if outcome != Outcome::Unchanged {
        finish(project, &mut handoff, request, earlier).map_err(Problem::into_error)?;
        handoff = match transaction {
            Some(transaction) => transaction.put(&handoff)?,
            None => project.validate(&handoff, updated)?,
        };
    }
    Ok(Written {
        entry: Some(project.view(&handoff)),
        outcome,
        dry_run: request.dry_run,
        covers: facts.commits.len(),
        next_steps: Body::new(&handoff.entry.body).next_steps(),
        text: Some(handoff.document.shown()),
        only_answers: request.only_answers(),
        answered: newly_answered(&handoff, updated),
    })
}

fn newly_answered(handoff: &Stored, before: Option<&Stored>) -> Vec<String> {
    let answered_in = |handoff: &Stored| Body::new(&handoff.entry.body).answered_questions();
    let earlier = before.map(answered_in).unwrap_or_default();
    let mut answered = answered_in(handoff);
    answered.retain(|text| !earlier.contains(text));
    answered
}

fn gather_facts(
    line: &LineOfWork<'_>,
    handoffs: &[Stored],
    updated: Option<&Stored>,
) -> Result<Facts> {
    let project = line.project;
    let replaced = updated.map(|handoff| &handoff.entry.id);
    let uncovered = match project.head() {
        Some(head) => {
            handoffs::uncovered(project, head, line.branch.as_deref(), handoffs, replaced)?
        }
        None => Uncovered::default(),
    };
    let mut others = Vec::from_iter(handoffs);
    others.retain(|other| Some(&other.entry.id) != replaced);
    Facts::gather(project, uncovered, &others)
}

/// The handoff with what was typed and what git knows. If nothing is new, its file is as it was.
fn compose(
    line: &LineOfWork<'_>,
    request: &Request,
    earlier: Earlier<'_>,
    facts: &Facts,
) -> Result<Stored> {
    let project = line.project;
    let mut keys = Handoff::default();
    let mut body = Body::blank();
    let mut previous = None;
    match earlier {
        Earlier::Updated(old) => {
            keys = Handoff::of(&old.as_written());
            body = Body::new(&old.document.body());
        }
        Earlier::Followed(old) => {
            keys.questions = Handoff::of(&old.entry).questions;
            body = questions::with_open_questions(old);
            // New steps replace one's own, but a colleague's must not get lost.
            if line.continues(old)? && (request.next.is_empty() || !line.is_mine(old)) {
                typed::carry_over_steps(old, &mut body);
            }
            previous = Some(&old.entry.id);
        }
        Earlier::None => {}
    }

    typed::add_typed(project, &mut body, request);
    keys.questions = questions::add_typed(
        project,
        &mut body,
        request,
        earlier.handoff(),
        keys.questions,
    )?;
    facts.describe(&mut body);
    body.set_generated(Section::Published, &[STORED_AS_PUBLISHED.to_owned()]);
    let prompt = restart_prompt(&body, line, facts.tasks.next.as_deref())?;
    body.set_generated(Section::Restart, &[prompt]);
    keys.branch.clone_from(&line.branch);
    keys.coverage = facts.coverage();

    let mut handoff = match earlier {
        Earlier::Updated(old) => old.clone(),
        _ => project.draft(line.scope, &Kind::Handoff, &line.title(), "")?,
    };
    let document = &mut handoff.document;
    if keys.topic.is_none() && line.topic.is_some() {
        keys.topic.clone_from(&line.topic);
        document
            .set_title(&line.title())
            .map_err(Problem::into_error)?;
    }
    keys.write(document, previous)
        .map_err(Problem::into_error)?;
    document
        .set_body(&handoff.entry.title, &body.text())
        .map_err(Problem::into_error)?;
    Ok(handoff)
}

/// Adds what should not by itself count as a change: the time, and the marks on allowed credentials.
fn finish(
    project: &Project,
    handoff: &mut Stored,
    request: &Request,
    earlier: Earlier<'_>,
) -> Result<(), Problem> {
    let document = &mut handoff.document;
    Handoff::set_updated(document, project.now())?;
    if request.allow_secret {
        document.allow_secrets()?;
    }
    if let Some(old) = earlier.handoff() {
        document.allow_secrets_as_in(&old.document)?;
    }
    Ok(())
}

fn restart_prompt(body: &Body, line: &LineOfWork<'_>, task: Option<&str>) -> Result<String> {
    let mut prompt = "> Continue the work".to_owned();
    if let Some(branch) = &line.branch {
        prompt += &format!(" on {}", code_span(&quoted(branch)));
    }
    if !line.project.is_default(line.branch.as_deref())? {
        prompt += ", unless it has been merged";
    }
    prompt.push('.');
    prompt += &format!(
        " Run `{}` to see what came after this handoff.",
        Command::memory("brief")
    );
    match body.next_steps().first() {
        Some(step) => {
            prompt += &format!(" Then start with: {}.", quoted(step).trim_end_matches('.'));
        }
        None if task.is_none() => prompt += " No next step was named, so ask what comes next.",
        None => {}
    }
    if let Some(task) = task {
        prompt += &format!(" The next task is {}.", task.trim_end_matches('.'));
    }
    let open = body.open_questions().len();
    if open > 0 {
        prompt += &format!(" Mind the {}.", count(open, "open question"));
    }
    Ok(prompt)
}
