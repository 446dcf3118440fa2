//! What an agent is told in the course of a session, each thing once.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::projects::{self, Touched};
use super::said::AlreadySaid;
use super::{correction, documents};
use crate::base::remedy::Command;
use crate::base::text::{clip, count, digest, one_line, some_of};
use crate::model::{REJECTED, markdown};
use crate::ops::setup::hosts::Host;
use crate::ops::{recall, review};
use crate::project::{Project, View, handoffs, slashed};
use crate::store::Stored;
use crate::ui::text::{Page, brief, for_shell, lesser_warning, likely_warning, rules};

const FILE_ENTRIES: usize = 5;
/// The topic under which a session's start and its reminder are noted.
const SESSION: &str = "session";
/// The topic under which the entries that it was shown are noted.
const FILES: &str = "files";
/// The topic under which the rules that a file breaks are noted.
const RULES: &str = "rules";
/// The topic under which the doubts that uncommitted changes bring are noted.
const DOUBTS: &str = "doubts";
/// The topic under which the entries that its own edits put in doubt wait for the turn's end.
const OWED: &str = "owed";

pub struct Session {
    host: Host,
    /// If the host gives none, nothing can be remembered from one call to the next.
    id: Option<String>,
    /// The projects that the agent stands in. Only a workspace with several roots has several.
    projects: Vec<Project>,
}

impl Session {
    pub fn new(host: Host, id: Option<String>, projects: Vec<Project>) -> Session {
        Session { host, id, projects }
    }

    /// A brief of each project. They share the budget.
    pub fn start(&self, budget: usize) -> Result<Option<String>> {
        let mut briefs = Vec::new();
        for project in &self.projects {
            if let Some(id) = &self.id {
                let said = AlreadySaid::new(project);
                // After a compaction, what was said about files is gone from the context.
                said.forget(&occasion(FILES, id))?;
                said.claim(&occasion(SESSION, id), &beginning(project))?;
            }
            let budget = budget / self.projects.len();
            let facts = recall::brief(project, brief::scale_for(budget))?;
            briefs.push(self.label(project) + &brief::word(facts, budget, for_shell).text);
            log_problems(project);
        }
        Ok(joined(&briefs))
    }

    /// The entries about these files that the session has not been shown, and what its edit did.
    /// The agent works in `folders`.
    pub fn touch(
        &self,
        files: &[PathBuf],
        folders: &[PathBuf],
        is_reading: bool,
    ) -> Result<Option<String>> {
        let mut texts = Vec::new();
        for touched in projects::of_files(files, &self.projects, folders)? {
            let question = "whether an edit breaks a rule";
            let broken = touched
                .project
                .or_unknown(question, self.broken_rules(&touched));
            texts.extend(broken.flatten());
            texts.extend(self.recorded_about(&touched)?);
            let question = "whether an edit puts an entry in doubt";
            let doubted = self.doubts_of_edit(&touched, is_reading);
            texts.extend(touched.project.or_unknown(question, doubted).flatten());
            log_problems(&touched.project);
        }
        Ok(joined(&texts))
    }

    /// The rules that uncommitted changes of the files break. Each is told once, and again if it is
    /// mended and then broken anew.
    fn broken_rules(&self, touched: &Touched) -> Result<Option<String>> {
        let Touched { project, files } = touched;
        let broken = review::broken_in_files(project, files)?;
        let said = AlreadySaid::new(self.projects.first().unwrap_or(project));
        let mut untold = Vec::new();
        for file in files {
            let in_file = Vec::from_iter(broken.iter().filter(|each| each.breach.file == *file));
            let Some(id) = &self.id else {
                untold.extend(in_file);
                continue;
            };
            let occasion = occasion(
                &format!("{RULES} {}", project.repo.root().join(file).display()),
                id,
            );
            let state = in_file
                .iter()
                .map(|it| (&it.id, &it.breach.rule, &it.breach.text));
            if said.replace(
                &occasion,
                (!in_file.is_empty()).then(|| digest(Vec::from_iter(state))),
            )? {
                untold.extend(in_file);
            }
        }
        let Some(first) = untold.first() else {
            return Ok(None);
        };
        let mut page = Page::default();
        page.text(self.label(project))
            .line("Uncommitted changes break a rule of this project:");
        for each in untold.iter().take(FILE_ENTRIES) {
            page.broken_rule(each);
        }
        page.text(format!("Fix the code. {}", rules::how_to_excuse(&first.id)));
        Ok(Some(page.plain()))
    }

    /// Each doubt is told once. One that is there when a file is only read is someone else's doing.
    fn doubts_of_edit(&self, touched: &Touched, is_reading: bool) -> Result<Option<String>> {
        let Touched { project, files } = touched;
        let said = AlreadySaid::new(project);
        let mut untold = Vec::new();
        for doubted in review::doubted_by_edits(project, files)? {
            // A broken rule has its own message.
            let mut is_new = !doubted.judgement.is_rule_broken;
            if let Some(id) = self.id.as_ref().filter(|_| is_new) {
                let confirmed = project.last_confirmed(&doubted.stored);
                let state = (&doubted.stored.entry.id, doubted.judgement.doubt, confirmed);
                is_new = said.claim(&occasion(DOUBTS, id), &format!("{state:?}"))?;
                if is_new && !is_reading {
                    said.claim(&occasion(OWED, id), &doubted.stored.entry.id)?;
                }
            }
            if is_new && !is_reading {
                untold.push(doubted);
            }
        }
        if untold.is_empty() {
            return Ok(None);
        }
        let mut page = Page::default();
        page.text(self.label(project))
            .line(format!(
                "Your edit puts {} in doubt:",
                count(untold.len(), "entry")
            ))
            .newly_doubted(&untold, FILE_ENTRIES)
            .text(self.how_to_settle(project));
        Ok(Some(page.plain()))
    }

    fn how_to_settle(&self, project: &Project) -> String {
        format!(
            "`{}` shows the claim and the change. If it still holds, run `{}`. If not, undo the \
             edit, or edit or supersede the entry.",
            self.command(project, "stale ENTRY"),
            self.command(project, "confirm ENTRY -m WHY")
        )
    }

    fn recorded_about(&self, touched: &Touched) -> Result<Option<String>> {
        let Touched { project, files } = touched;
        // What was said is kept where the agent stands, since that is where a compaction clears it.
        let said = AlreadySaid::new(self.projects.first().unwrap_or(project));
        let is_new = |entry: &str| match &self.id {
            Some(id) => said.claim(&occasion(FILES, id), entry),
            None => Ok(true),
        };
        let mut shown = Vec::new();
        let mut rest = recall::about_files(project, files)?.into_iter();
        while shown.len() < FILE_ENTRIES
            && let Some(row) = rest.next()
        {
            if is_new(&row.id)? {
                shown.extend(project.load(&row));
            }
        }
        let documents = documents::about_files(project, self.host, files, is_new);
        let documents = project
            .or_unknown("what the documents say", documents)
            .unwrap_or_default();
        if shown.is_empty() && documents.is_empty() {
            return Ok(None);
        }

        let mut text = self.label(project);
        text += &format!("Recorded about {}:", clip(&files.join(", "), 300));
        let mut shown = Vec::from_iter(shown.iter().map(|stored| (stored, project.view(stored))));
        shown.sort_by_key(|(_, view)| view.judgement.likely().is_none());
        for (stored, view) in &shown {
            text += &describe(stored, view);
        }
        text.extend(documents);
        if rest.len() > 0 {
            let command = self.command(project, "why").value(&files[0]);
            text += &format!("\n{} more: {command}", rest.len());
        }
        Ok(Some(text))
    }

    /// What the session owes as its turn ends. It asks only where it can remember having asked,
    /// since otherwise the agent could never stop.
    pub fn reminder(&self, transcript: Option<&Path>) -> Result<Option<String>> {
        let Some(id) = &self.id else { return Ok(None) };
        let mut texts = Vec::new();
        for project in &self.projects {
            texts.extend(self.unsettled_doubts(project, id)?);
        }
        for project in &self.projects {
            if let Some(text) = self.owed_handoff(project, id)? {
                texts.push(text);
                break;
            }
        }
        if let (Some(project), Some(transcript)) = (self.projects.first(), transcript) {
            let is_due = correction::is_question_due(project, self.host, id, transcript);
            if project.or_unknown("whether the user corrected the agent", is_due) == Some(true) {
                texts.push(correction::question(self.command(project, "remember")));
            }
        }
        Ok(joined(&texts))
    }

    /// A host gives this to the agent as an instruction, so it holds no word of an entry.
    fn unsettled_doubts(&self, project: &Project, session: &str) -> Result<Option<String>> {
        let said = AlreadySaid::new(project);
        let mut ids = Vec::new();
        for id in said.take(&occasion(OWED, session))? {
            let entries = project.load_all(&project.index().with_id(&id)?);
            let mut judgements = entries
                .iter()
                .map(|it| project.weigh(project.tracker(), it));
            if judgements.any(|judgement| judgement.doubt.is_some()) {
                ids.push(id);
            }
        }
        Ok((!ids.is_empty()).then(|| {
            format!(
                "Your edits have left {} in doubt: {}. {} This reminder comes once.",
                count(ids.len(), "entry"),
                some_of(&ids, 10),
                self.how_to_settle(project)
            )
        }))
    }

    fn owed_handoff(&self, project: &Project, session: &str) -> Result<Option<String>> {
        let Some(threshold) = super::remind_after(&project.repo) else {
            return Ok(None);
        };
        let (said, occasion) = (AlreadySaid::new(project), occasion(SESSION, session));
        let has_committed = !said.contains(&occasion, &beginning(project))?;
        if !has_committed {
            return Ok(None);
        }
        let owed = handoffs::owed(project)?;
        let is_due = owed >= threshold && said.claim(&occasion, "reminded")? && said.lasts();
        Ok(is_due.then(|| {
            format!(
                "This branch has {} with no handoff. If the work has reached a stopping point, \
                 `{}` records where it stands. This reminder comes once a session.",
                count(owed, "commit"),
                self.command(project, "handoff -m SUMMARY --next STEP")
            )
        }))
    }

    fn stands_only_in(&self, project: &Project) -> bool {
        matches!(&self.projects[..], [only] if projects::is_same(only, project))
    }

    /// A line that names the project, unless that goes without saying.
    fn label(&self, project: &Project) -> String {
        if self.stands_only_in(project) {
            return String::new();
        }
        format!("In {}:\n", project.repo.root().display())
    }

    /// A command of ours that reaches the project from where the agent stands.
    fn command(&self, project: &Project, words: &'static str) -> Command {
        if self.stands_only_in(project) {
            return Command::memory(words);
        }
        let root = slashed(project.repo.root());
        Command::git("-C").value(root).words("memory").words(words)
    }
}

fn occasion(topic: &str, session: &str) -> String {
    format!("{topic} {session}")
}

/// What is noted at a session's start. While it reads the same, the session has committed nothing.
fn beginning(project: &Project) -> String {
    format!("began at {:?}", project.head())
}

fn joined(texts: &[String]) -> Option<String> {
    (!texts.is_empty()).then(|| texts.join("\n"))
}

/// A command prints these as warnings. A hook does not, since some hosts show stderr to the user on
/// every step.
fn log_problems(project: &Project) {
    if log::log_enabled!(log::Level::Warn) {
        for problem in project.problems() {
            log::warn!("{problem} ({})", problem.remedy);
        }
    }
}

/// A list item: the title, the reasons, the rejected options, the rules and the worst warning.
fn describe(stored: &Stored, view: &View) -> String {
    let title = clip(&view.title, 200);
    let mut item = format!(
        "\n- {title} [{} {}, {}]",
        view.kind,
        view.name(),
        view.marks()
    );

    if let Some(warning) = likely_warning(view) {
        item += &format!("\n  ! {warning}");
    }
    let prose = stored.entry.prose();
    let reasons =
        markdown::without_sections(&prose, |heading, _| heading.eq_ignore_ascii_case(REJECTED));
    if !reasons.trim().is_empty() {
        item += &format!("\n  {}", clip(&one_line(&reasons), 500));
    }
    if let Some(section) = markdown::section(&prose, REJECTED) {
        item += "\n  Rejected:";
        let options = clip(prose[section].trim(), 400);
        for line in options.lines().filter(|line| !line.trim().is_empty()) {
            item += &format!("\n  {}", one_line(line));
        }
    }
    for rule in stored.entry.binding_rules().iter().take(3) {
        item += &format!("\n  It {}.", rules::rule(rule, rules::in_backticks));
    }
    if let Some(warning) = lesser_warning(view) {
        item += &format!("\n  ! {warning}");
    }
    item
}
