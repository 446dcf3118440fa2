//! What agent hosts call: the brief at the start, a file's entries when it is touched, and one reminder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::answer::Shape;
use super::once::Once;
use super::payload::{Event, Payload};
use crate::base::error::{Code, Failure};
use crate::base::text::{clip, count, one_line};
use crate::git::real_path;
use crate::model::{REJECTED, markdown, stays_inside};
use crate::ops::recall::{self, DEFAULT_BUDGET};
use crate::ops::setup::hosts::Host;
use crate::project::{Project, handoffs, slashed};
use crate::store::{Scope, Store, Stored};
use crate::ui::environment;

const FILE_ENTRIES: usize = 5;
const MAX_FILES: usize = 50;

/// What to print. `event` is for a host whose payload does not name it.
pub fn run(host: Host, event: Option<&str>) -> Result<Option<String>> {
    let payload = Payload::read()?;
    let Some(event_name) = payload.event_name().or(event) else {
        return Ok(None);
    };
    let Some(event) = Event::named(event_name) else {
        return Ok(None);
    };
    let folders = payload.folders()?;
    let projects = projects_in(&folders)?;

    // Cursor runs Claude's hooks beside its own.
    let is_borrowed = host == Host::Claude && payload.is_from_cursor();
    if is_borrowed
        && projects
            .iter()
            .any(|project| Host::Cursor.is_set_up(&project.repo))
    {
        return Ok(None);
    }
    let host = if is_borrowed { Host::Cursor } else { host };
    let shape = Shape::of(host, &payload);
    let session = Session {
        id: payload.session().map(|id| format!("{} {id}", host.name())),
        projects,
    };

    let context = match event {
        Event::Start => session.start(shape)?,
        Event::ToolUsed => session.touched(&payload.files(&folders))?,
        Event::Stop if payload.is_ordinary_stop() => {
            return Ok(session
                .reminder()?
                .map(|reason| shape.go_on(event_name, &reason)));
        }
        Event::Stop => None,
    };
    Ok(context.map(|text| shape.context(event_name, &text)))
}

/// An agent may well stand outside any repository, so that is no error.
fn open(folder: &Path) -> Result<Option<Project>> {
    match environment::open(folder) {
        Ok(project) => Ok(Some(project)),
        Err(error) => {
            let is_inside = folder
                .ancestors()
                .any(|folder| folder.join(".git").exists());
            if Failure::of(&error).code == Code::NoRepository && !is_inside {
                Ok(None)
            } else {
                Err(error)
            }
        }
    }
}

/// The projects in these folders that have a memory, each once. A folder that fails does not silence the others.
fn projects_in(folders: &[PathBuf]) -> Result<Vec<Project>> {
    let mut projects: Vec<Project> = Vec::new();
    let mut failure = None;
    for folder in folders {
        match open(folder) {
            Ok(Some(project)) => {
                let is_new = projects
                    .iter()
                    .all(|known| known.repo.root() != project.repo.root());
                if is_new && project.stores().iter().any(Store::exists) {
                    projects.push(project);
                }
            }
            Ok(None) => {}
            Err(error) => failure = Some(error),
        }
    }
    // The brain is the same for all, and is no reason to brief several.
    if projects.iter().any(has_own_memory) {
        projects.retain(has_own_memory);
    } else {
        projects.truncate(1);
    }
    match failure {
        Some(error) if projects.is_empty() => Err(error),
        _ => Ok(projects),
    }
}

fn has_own_memory(project: &Project) -> bool {
    project
        .stores()
        .iter()
        .any(|store| store.scope() != Scope::Brain && store.exists())
}

/// The files of one project that a tool touched, from its root.
struct Touched {
    project: Project,
    files: Vec<String>,
}

struct Session {
    id: Option<String>,
    /// The projects that the agent stands in. Only a workspace with several roots has more than one.
    projects: Vec<Project>,
}

impl Session {
    fn start(&self, shape: Shape) -> Result<Option<String>> {
        let mut briefs = Vec::new();
        for project in &self.projects {
            let once = Once::new(project);
            // After a compaction, what was said about files is gone from the context.
            if let Some(id) = &self.id {
                once.forget(&format!("files {id}"))?;
            }
            self.is_first(&once, "session", &beginning(project))?;
            let budget = DEFAULT_BUDGET / shape.copies() / self.projects.len();
            let brief = recall::brief(project, budget)?.text;
            briefs.push(self.label(project) + &brief);
        }
        Ok((!briefs.is_empty()).then(|| briefs.join("\n")))
    }

    fn touched(&self, files: &[PathBuf]) -> Result<Option<String>> {
        let mut groups: Vec<Touched> = Vec::new();
        for file in files.iter().take(MAX_FILES) {
            // A link to a folder may lead into a project, or out of one. The file's own name stays as it is.
            let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else {
                continue;
            };
            let file = real_path(folder).join(name);
            let Some(project) = self.project_of(&file)? else {
                continue;
            };
            let path = file
                .strip_prefix(project.repo.root())
                .map(slashed)
                .unwrap_or_default();
            if !stays_inside(&path) {
                continue;
            }
            match groups
                .iter_mut()
                .find(|group| group.project.repo.root() == project.repo.root())
            {
                Some(group) => group.files.push(path),
                None => groups.push(Touched {
                    project,
                    files: vec![path],
                }),
            }
        }
        let mut texts = Vec::new();
        for group in &groups {
            texts.extend(self.recorded_about(group)?);
        }
        Ok((!texts.is_empty()).then(|| texts.join("\n")))
    }

    /// The innermost project with a memory that holds the file. For a submodule that may be the one around it.
    fn project_of(&self, file: &Path) -> Result<Option<Project>> {
        for folder in file.ancestors() {
            // With `GIT_DIR`, the agent's own work tree need not have a `.git`.
            let is_own_root = self
                .projects
                .iter()
                .any(|project| project.repo.root() == folder);
            if (is_own_root || folder.join(".git").exists())
                && let Some(project) = open(folder)?.filter(has_own_memory)
            {
                return Ok(Some(project));
            }
        }
        Ok(None)
    }

    fn recorded_about(&self, Touched { project, files }: &Touched) -> Result<Option<String>> {
        // What was said is kept where the agent stands, since that is where a compaction clears it.
        let once = Once::new(self.projects.first().unwrap_or(project));
        let mut shown = Vec::new();
        let mut rest = recall::about_files(project, files)?.into_iter();
        while shown.len() < FILE_ENTRIES
            && let Some(row) = rest.next()
        {
            if self.is_first(&once, "files", &row.id)? {
                shown.extend(project.load(&row));
            }
        }
        if shown.is_empty() {
            return Ok(None);
        }
        let mut text = format!(
            "{}Recorded about {}:",
            self.label(project),
            clip(&files.join(", "), 300)
        );
        text.extend(shown.iter().map(|stored| describe(project, stored)));
        if rest.len() > 0 {
            let command = self.command(project);
            text += &format!(
                "\n{} more: {command} why {}",
                rest.len(),
                shell_words::quote(&files[0])
            );
        }
        Ok(Some(text))
    }

    /// Only for a session that has committed, and only where it can be remembered that it was given.
    fn reminder(&self) -> Result<Option<String>> {
        let Some(id) = &self.id else { return Ok(None) };
        for project in &self.projects {
            let Some(threshold) = super::remind_after(&project.repo) else {
                continue;
            };
            let once = Once::new(project);
            if once.was_claimed(&format!("session {id}"), &beginning(project))? {
                continue;
            }
            let owed = handoffs::owed(project)?;
            if owed >= threshold && self.is_first(&once, "session", "reminded")? && once.lasts() {
                return Ok(Some(format!(
                    "This branch has {} with no handoff. If the work has reached a stopping point, `{} handoff -m \
                     SUMMARY --next STEP` records where it stands. This reminder comes once a session.",
                    count(owed, "commit"),
                    self.command(project)
                )));
            }
        }
        Ok(None)
    }

    fn is_first(&self, once: &Once, topic: &str, what: &str) -> Result<bool> {
        self.id
            .as_ref()
            .map_or(Ok(true), |id| once.claim(&format!("{topic} {id}"), what))
    }

    fn stands_only_in(&self, project: &Project) -> bool {
        matches!(&self.projects[..], [only] if only.repo.root() == project.repo.root())
    }

    /// A line that names the project, unless that goes without saying.
    fn label(&self, project: &Project) -> String {
        if self.stands_only_in(project) {
            return String::new();
        }
        format!("In {}:\n", project.repo.root().display())
    }

    /// How the agent reaches the project's memory from where it stands.
    fn command(&self, project: &Project) -> String {
        if self.stands_only_in(project) {
            return "git memory".to_owned();
        }
        format!(
            "git -C {} memory",
            shell_words::quote(&slashed(project.repo.root()))
        )
    }
}

/// What is noted at a session's start. While it still reads the same, the session has committed nothing.
fn beginning(project: &Project) -> String {
    format!("began at {:?}", project.head())
}

fn describe(project: &Project, stored: &Stored) -> String {
    let view = project.view(stored);
    let text = stored.entry.prose();
    let rejected = markdown::section(&text, REJECTED)
        .map(|section| format!("\n  Rejected: {}", clip(&one_line(&text[section]), 400)));
    let reasons = one_line(&markdown::without_sections(&text, |heading, _| {
        heading.eq_ignore_ascii_case(REJECTED)
    }));
    let warning = view
        .warnings()
        .first()
        .map(|warning| format!("\n  ! {}", clip(&warning.to_string(), 200)));
    let details: String = (!reasons.is_empty())
        .then(|| format!("\n  {}", clip(&reasons, 500)))
        .into_iter()
        .chain(rejected)
        .chain(warning)
        .collect();
    format!(
        "\n- {} [{} {}, {}]{details}",
        clip(&view.title, 200),
        view.kind,
        view.name(),
        view.marks()
    )
}
