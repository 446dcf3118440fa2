//! `handoff`: writes a new one, or brings this branch's up to date.

use anyhow::Result;
use serde::Serialize;

use super::coverage::{self, COMMIT_PREFIX};
use super::facts::Facts;
use super::{Body, Section, published};
use crate::entry::markdown::{code_span, quoted};
use crate::entry::{Document, Problem, Relation, date, kind, name};
use crate::error::Code;
use crate::project::{Project, View};
use crate::record;
use crate::store::{Scope, Stored};
use crate::text::{clip, count, one_line};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Created,
    Updated,
    Unchanged,
    /// There was nothing to hand off.
    Nothing,
}

#[derive(Serialize)]
pub struct Written {
    pub entry: Option<View>,
    pub outcome: Outcome,
    pub dry_run: bool,
    /// How many commits it covers.
    pub covers: usize,
    pub next: Vec<String>,
    /// The whole file.
    pub text: Option<String>,
}

pub fn commit_subject(handoff: &View) -> String {
    format!("{COMMIT_PREFIX}{}", clip(handoff.title.trim_start_matches("Handoff: "), 60))
}

pub fn write(project: &Project, request: &Request) -> Result<Written> {
    let scope = if request.local { Scope::Local } else { Scope::Project };
    let store = project.store(scope)?;
    let writer = (!request.dry_run).then(|| store.lock()).transpose()?;
    project.index().expire();
    let handoffs = coverage::recorded(project, &[Scope::Project, scope])?;
    let (branch, topic) =
        (project.repo.branch(), request.topic.as_deref().map(record::clean_title).transpose()?);
    let line = Line { project, scope, branch: branch.as_deref(), topic: topic.as_deref() };
    let existing = handoffs.iter().find(|handoff| line.updates(handoff));
    let previous = line.previous(&handoffs).filter(|_| existing.is_none());

    let replaced = existing.map(|handoff| handoff.entry.id.as_str());
    let uncovered =
        project.head().map(|head| coverage::uncovered(project, head, line.branch, &handoffs, replaced));
    let facts = Facts::gather(
        project,
        uncovered.transpose()?,
        handoffs.iter().filter(|other| Some(other.entry.id.as_str()) != replaced),
    )?;
    if existing.is_none() && facts.is_empty() && !request.says_anything() {
        return Ok(Written {
            entry: None,
            outcome: Outcome::Nothing,
            dry_run: request.dry_run,
            covers: 0,
            next: Vec::new(),
            text: None,
        });
    }

    let mut body = existing.map_or_else(
        || {
            carried_over(
                previous,
                request.next.is_empty() || previous.is_some_and(|previous| !line.is_mine(previous)),
            )
        },
        |handoff| Body::new(&handoff.entry.body),
    );
    let asked_before =
        existing.or(previous).and_then(|handoff| handoff.entry.field("questions")?.parse().ok()).unwrap_or(0);
    let questions = add_typed(project, &mut body, request, asked_before)?;
    facts.describe(&mut body);
    body.set_generated(Section::Restart, &[restart_prompt(&body, line.branch, facts.next_task.as_deref())]);

    let mut handoff = match existing {
        Some(handoff) => handoff.clone(),
        None => record::draft(
            project,
            store,
            kind::HANDOFF,
            &format!("Handoff: {}", line.topic.or(line.branch).unwrap_or("detached HEAD")),
            "",
        )?,
    };
    let fill = |document: &mut Document| -> Result<(), Problem> {
        document.set_or_remove("branch", line.branch)?;
        if let Some(topic) = line.topic.filter(|_| document.fields().get("topic").is_none()) {
            document.set("topic", topic)?;
            document.set_title(&format!("Handoff: {topic}"))?;
        }
        previous
            .into_iter()
            .try_for_each(|previous| document.set(Relation::Previous.key(), &previous.entry.id))?;
        (questions > 0).then(|| document.set_yaml("questions", &questions.to_string())).transpose()?;
        facts.record(document)?;
        document.set_body(body.text())
    };
    fill(&mut handoff.document).map_err(Problem::into_error)?;
    let changed = existing.is_none_or(|old| old.document.source() != handoff.document.source());
    if changed {
        handoff = store
            .parse(&handoff.name, &handoff.document.to_bytes())
            .map_err(|problem| problem.at("").into_error())?;
        body.set_generated(Section::Published, &[published::published(project, &handoff)]);
        finish(project, &mut handoff.document, &body, request).map_err(Problem::into_error)?;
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
        next: body.next_steps(),
        text: Some(handoff.document.source().to_owned()),
    })
}

fn finish(project: &Project, document: &mut Document, body: &Body, request: &Request) -> Result<(), Problem> {
    document.set_body(body.text())?;
    document.set_yaml("as_of", &date::timestamp(project.now))?;
    if request.allow_secret { document.allow_secrets() } else { Ok(()) }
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
}

impl Line<'_> {
    /// With no topic named, any is meant.
    fn is_live_on_topic(&self, handoff: &Stored) -> bool {
        let is_same =
            |topic: &str| handoff.entry.field("topic").is_none_or(|own| name::slug(own) == name::slug(topic));
        handoff.scope == self.scope && handoff.entry.status.in_force() && self.topic.is_none_or(is_same)
    }

    fn is_mine(&self, handoff: &Stored) -> bool {
        handoff.entry.author == Some(self.project.repo.user_name())
    }

    /// A pull request carries one handoff, so one that has not reached the default branch is brought up to date.
    fn updates(&self, handoff: &Stored) -> bool {
        let repo = &self.project.repo;
        let is_merged = || {
            repo.default_branch().is_some_and(|default| {
                repo.find(default.tip, &handoff.path).is_ok_and(|found| found.is_some())
            })
        };
        self.is_live_on_topic(handoff)
            && self.is_mine(handoff)
            && handoff.entry.field("branch") == self.branch
            && !is_merged()
    }

    fn previous<'a>(&self, handoffs: &'a [Stored]) -> Option<&'a Stored> {
        let live = || handoffs.iter().filter(|handoff| self.is_live_on_topic(handoff));
        // On the default branch everyone has a line of their own. Elsewhere a branch is handed from one to the next.
        let takes_over = |handoff: &&Stored| {
            !self.project.is_default(self.branch) && handoff.entry.field("branch") == self.branch
        };
        live().find(takes_over).or_else(|| live().find(|handoff| self.is_mine(handoff)))
    }
}

/// A new handoff begins with what the last one left open.
fn carried_over(previous: Option<&Stored>, keep_steps: bool) -> Body {
    let (mut body, old) = (Body::blank(), Body::new(previous.map_or("", |handoff| &handoff.entry.body)));
    let mut last = old.last_question();
    for question in old.open_questions() {
        last += usize::from(question.number.is_none());
        body.add_question(question.number.unwrap_or(last), &question.text);
    }
    if keep_steps {
        const CARRIED: &str = " (from the last handoff)";
        let marked = |step: &String| format!("{}{CARRIED}", step.trim_end_matches(CARRIED));
        body.set_next_steps(&old.next_steps().iter().map(marked).collect::<Vec<_>>());
    }
    body
}

/// Adds the writer's own words. Returns the highest number that a question has had.
fn add_typed(project: &Project, body: &mut Body, request: &Request, asked_before: usize) -> Result<usize> {
    let lines = |typed: &[String]| -> Vec<String> {
        typed.iter().map(|text| one_line(text)).filter(|text| !text.is_empty()).collect()
    };
    body.add_summary(request.summary.as_deref().unwrap_or_default());
    body.set_next_steps(&lines(&request.next));
    for text in lines(&request.tested) {
        let item = format!("{text} (the writer's word)");
        body.add_item(Section::Tested, &item, &item);
    }
    for run in &request.runs {
        let result = match run.status {
            Some(0) => "passed (exit 0)".to_owned(),
            Some(status) => format!("failed (exit {status})"),
            None => "was killed".to_owned(),
        };
        let (command, at) =
            (code_span(&run.command) + " ", project.head().map(|head| format!(" at {}", head.short())));
        body.add_item(
            Section::Tested,
            &format!("{command}{result}{} on {}", at.unwrap_or_default(), date::day(project.now)),
            &command,
        );
    }
    let mut last = body.last_question().max(asked_before);
    for question in body.open_questions().iter().filter(|question| question.number.is_none()) {
        last += 1;
        body.number_question(question, last);
    }
    lines(&request.answered).iter().try_for_each(|typed| answer(body, typed, &date::day(project.now)))?;
    for text in lines(&request.questions) {
        if !body.open_questions().iter().any(|open| open.text == text) {
            last += 1;
            body.add_question(last, &text);
        }
    }
    Ok(last)
}

/// `typed` is a question's number or some of its words, and may go on with `: the answer`.
fn answer(body: &mut Body, typed: &str, day: &str) -> Result<()> {
    let open = body.open_questions();
    let matching = |name: &str| -> Vec<_> {
        match name.trim_start_matches(['Q', 'q', '#']).parse() {
            Ok(number) => open.iter().filter(|question| question.number == Some(number)).collect(),
            Err(_) => open
                .iter()
                .filter(|question| question.text.to_lowercase().contains(&name.to_lowercase()))
                .collect(),
        }
    };
    let (name, reply) = typed.split_once(':').filter(|_| matching(typed).is_empty()).unwrap_or((typed, ""));
    let [question] = matching(name)[..] else {
        let listed: Vec<String> = open
            .iter()
            .map(|open| format!("Q{} {}", open.number.unwrap_or(0), clip(&open.text, 60)))
            .collect();
        let hint = if open.is_empty() {
            "no question is open".to_owned()
        } else {
            format!("give its number: {}", listed.join("; "))
        };
        let code = if matching(name).is_empty() { Code::NotFound } else { Code::Ambiguous };
        return Err(code.because(format!("`{name}` does not name one open question"), hint));
    };
    body.answer(question, &format!("Answered {day}{}{reply}", if reply.is_empty() { "." } else { ":" }));
    Ok(())
}

fn restart_prompt(body: &Body, branch: Option<&str>, task: Option<&str>) -> String {
    let place = branch.map(|branch| format!(" on {}", code_span(&quoted(branch)))).unwrap_or_default();
    let mut prompt =
        format!("> Continue the work{place}. Run `git memory brief` to see what came after this handoff.");
    match body.next_steps().first() {
        Some(step) => prompt += &format!(" Then start with: {}.", quoted(step).trim_end_matches('.')),
        None if task.is_none() => prompt += " No next step was named, so ask what comes next.",
        None => {}
    }
    prompt.extend(task.map(|task| format!(" The next task is {}.", task.trim_end_matches('.'))));
    if let open @ 1.. = body.open_questions().len() {
        prompt += &format!(" Mind the {}.", count(open, "open question"));
    }
    prompt
}
