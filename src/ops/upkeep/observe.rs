//! `observe`: the receipt of a check. The door runs the command, between `prepare` and `record`.

use anyhow::Result;

use crate::base::error::Code;
use crate::base::text::clip;
use crate::model::markdown::code_block;
use crate::model::target::Part;
use crate::model::{Document, Kind, Location, Problem, Relation, Status};
use crate::ops::remember::{self, Changes};
use crate::project::Project;
use crate::project::receipts::text_hash;
use crate::store::Stored;

pub struct Observation {
    pub entry: String,
    pub scope: Vec<String>,
    pub text: String,
    pub task: Option<String>,
    pub supersedes: Vec<String>,
    pub contradicts: Vec<String>,
    pub command: Vec<String>,
}

impl Observation {
    /// The receipt without its result. It hashes the code that the command is about to see.
    pub fn prepare(&self, project: &Project) -> Result<Stored> {
        let subject = project.find(&self.entry)?;
        let store = project.store(subject.scope)?;
        let task = self
            .task
            .as_deref()
            .map(|typed| project.find_kind(Kind::Task, typed))
            .transpose()?;
        if let Some(task) = task
            .as_ref()
            .filter(|task| task.entry.status != Status::Done)
        {
            return Err(Code::Conflict.because(
                format!("{} is not done", project.name(task)),
                "finish it with `git memory task done`, or leave out --task",
            ));
        }
        let path = |typed: &String| match project.anchor(typed)?.at {
            at if project.tracker().target(&at).part == Part::Whole => Ok(at),
            at => Err(Code::Invalid.because(
                format!("`{at}` is a part of a file"),
                "a scope is a file, a folder or a glob",
            )),
        };
        let scope: Vec<Location> = self.scope.iter().map(path).collect::<Result<_>>()?;
        let receipts = |typed: &[String]| {
            typed
                .iter()
                .map(|typed| {
                    Ok(project
                        .find_kind(Kind::Outcome, typed)?
                        .entry
                        .id
                        .to_string())
                })
                .collect::<Result<Vec<_>>>()
        };
        let superseded = receipts(&self.supersedes)?;
        let contradicted = receipts(&self.contradicts)?;
        Changes {
            related: [&superseded[..], &contradicted].concat(),
            ..Changes::default()
        }
        .resolve(project, subject.scope)?;

        let body = format!(
            "{}\n\n{}",
            self.text,
            code_block("sh", &shell_words::join(&self.command))
        );
        let mut receipt = remember::draft(
            project,
            store,
            &Kind::Outcome,
            &format!("Checked: {}", clip(&subject.entry.title, 100)),
            &body,
        )?;
        let scope_hash = project.tracker().content_hash(&scope)?;
        let fill = |document: &mut Document| -> Result<(), Problem> {
            document.set_or_remove(
                Relation::Task.key(),
                task.as_ref().map(|task| task.entry.id.as_str()),
            )?;
            document.set_list(Relation::Supersedes.key(), &superseded)?;
            document.set_list(Relation::Related.key(), &[&subject.entry.id])?;
            document.set_list("contradicts", &contradicted)?;
            document.set("text_hash", &text_hash(&subject))?;
            document.set_list("scope", &scope)?;
            document.set("scope_hash", &scope_hash)
        };
        fill(&mut receipt.document).map_err(Problem::into_error)?;
        store.check(&receipt.name, &receipt.document, None)
    }

    /// With no status, a signal ended the command.
    pub fn record(project: &Project, mut receipt: Stored, status: Option<i32>) -> Result<Stored> {
        receipt
            .document
            .set_yaml(
                "exit",
                &status.map_or_else(|| "killed".to_owned(), |status| status.to_string()),
            )
            .map_err(Problem::into_error)?;
        project
            .store(receipt.scope)?
            .lock()?
            .write(&receipt.name, &receipt.document)
    }
}
