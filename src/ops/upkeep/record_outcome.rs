//! `outcomes record`. The caller runs the check's command, between
//! [`OutcomeRequest::prepare`] and [`Pending::record`].

use anyhow::Result;

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::clip;
use crate::model::markdown::{closed, code_block};
use crate::model::outcome::{Exit, Outcome, text_hash};
use crate::model::target::Part;
use crate::model::{Kind, Problem, Relation, Status};
use crate::project::Project;
use crate::store::{Scope, Stored};

pub struct OutcomeRequest {
    pub entry: String,
    pub scope: Vec<String>,
    pub text: String,
    pub task: Option<String>,
    pub supersedes: Vec<String>,
    pub contradicts: Vec<String>,
    pub command: Vec<String>,
}

/// An outcome that lacks only the result of its check.
pub struct Pending {
    draft: Stored,
    outcome: Outcome,
}

impl OutcomeRequest {
    /// Hashes the code that the command is about to see. Whatever would keep the outcome from
    /// being written is refused here, before the command runs.
    pub fn prepare(&self, project: &Project) -> Result<Pending> {
        let subject = project.find(&self.entry)?;
        let task = match &self.task {
            Some(typed) => Some(find_done_task(project, typed)?.entry.id),
            None => None,
        };
        let scope = self.paths_in_scope(project)?;
        let superseded = outcome_ids(project, subject.scope, &self.supersedes)?;
        let outcome = Outcome {
            subject: subject.entry.id.to_string(),
            text_hash: Some(text_hash(&subject.as_written())),
            contradicts: outcome_ids(project, subject.scope, &self.contradicts)?,
            scope_hash: Some(project.tracker().content_hash(&scope)?),
            scope,
            exit: None,
        };

        let title = format!("Checked: {}", clip(&subject.entry.title, 100));
        let command = code_block("sh", &shell_words::join(&self.command));
        let body = format!("{}\n\n{command}", closed(&self.text));
        let mut draft = project.draft(subject.scope, &Kind::Outcome, &title, &body)?;
        let document = &mut draft.document;
        document
            .set_or_remove(Relation::Task.key(), task.as_deref())
            .and_then(|()| document.set_list(Relation::Supersedes.key(), &superseded))
            .and_then(|()| outcome.write(document))
            .map_err(Problem::into_error)?;
        let draft = project.validate(&draft, None)?;
        Ok(Pending { draft, outcome })
    }

    fn paths_in_scope(&self, project: &Project) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for typed in &self.scope {
            let at = project.anchor(typed)?.at;
            if project.tracker().target(&at).part != Part::Whole {
                return Err(Code::Invalid.because(
                    format!("`{at}` is a part of a file"),
                    "a scope is a file, a folder or a glob",
                ));
            }
            paths.push(at.to_string());
        }
        Ok(paths)
    }
}

impl Pending {
    pub fn record(self, project: &Project, exit: Exit) -> Result<Stored> {
        let Pending {
            mut draft,
            mut outcome,
        } = self;
        outcome.exit = Some(exit);
        outcome
            .write(&mut draft.document)
            .map_err(Problem::into_error)?;
        project.write(draft.scope, |transaction| transaction.put(&draft))
    }
}

fn find_done_task(project: &Project, typed: &str) -> Result<Stored> {
    let task = project.find_kind(Kind::Task, typed)?;
    if task.entry.status != Status::Done {
        return Err(Code::Conflict.because(
            format!("{} is not done", project.name(&task)),
            remedy![
                "finish it with ",
                Command::memory("task done"),
                ", or leave out --task"
            ],
        ));
    }
    Ok(task)
}

/// The ids of other outcomes, for a new one in `scope` to link to.
fn outcome_ids(project: &Project, scope: Scope, typed: &[String]) -> Result<Vec<String>> {
    let mut outcomes = Vec::new();
    for typed in typed {
        outcomes.push(project.find_kind(Kind::Outcome, typed)?);
    }
    project.must_be_linkable(scope, &outcomes)?;
    Ok(outcomes
        .iter()
        .map(|outcome| outcome.entry.id.to_string())
        .collect())
}
