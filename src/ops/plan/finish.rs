//! `task done`.

use anyhow::Result;

use super::edit::{find_open, with_locked};
use super::labels::Labels;
use super::start::how_taken;
use crate::base::error::Code;
use crate::model::label::Series;
use crate::model::lifecycle::StatusChange;
use crate::model::name::clean_title;
use crate::model::{Kind, Problem, ProblemCode, Relation, Status, date, rejected, task};
use crate::project::plan::Plan;
use crate::project::{Project, Transaction};
use crate::store::Stored;

#[derive(Default)]
pub struct Done {
    pub task: String,
    /// Its first line is the title.
    pub decision: Option<String>,
    pub next: Option<String>,
    /// Why it is dropped instead.
    pub dropped: Option<String>,
    pub date: Option<String>,
}

/// Returns the task, and the decision if there is one.
///
/// Nothing is written until the task is known to close. The decision is then written first, and a
/// repeat finds it again by its link. So a run that was killed can simply be repeated.
pub fn finish(project: &Project, done: &Done) -> Result<(Stored, Option<Stored>)> {
    let change = done.status_change(project)?;
    let labels = Labels::lock(project)?;
    with_locked(project, Kind::Task, &done.task, |transaction, task| {
        let plan = Plan::across_branches(project)?;
        warn_if_taken_elsewhere(project, &plan, &task);
        let mut closed = task.clone();
        project.apply_status(&mut closed, &change)?;
        if let Some(typed) = &done.next {
            write_naming(project, &plan, &mut closed, typed)?;
        }
        project.validate(&closed, Some(&task))?;

        let mut decision = None;
        if let Some(text) = &done.decision {
            let draft = Decision::draft(project, &plan, &task, text)?;
            decision = Some(draft.record(project, transaction, &labels)?);
        }
        let written = transaction.change(&task, |current| {
            current.document = closed.document;
            Ok(())
        })?;
        Ok((written, decision))
    })
}

fn warn_if_taken_elsewhere(project: &Project, plan: &Plan, task: &Stored) {
    let state = how_taken(plan, task, &project.repo.user_name());
    if let Some(state) = state.filter(|_| plan.claim(task).is_some()) {
        let message = format!("{} was {state}", project.name(task));
        let remedy = "make sure that the work is not done twice";
        project.report(Problem::warning(ProblemCode::Conflict, 1, message, remedy).at(&task.path));
    }
}

impl Done {
    fn status_change(&self, project: &Project) -> Result<StatusChange> {
        let mut change = match &self.dropped {
            Some(reason) => StatusChange::to(Status::Dropped).because(Some(reason)),
            None => StatusChange::to(Status::Done),
        };
        if let Some(typed) = &self.date {
            let day = date::parse_since(typed, project.now())
                .map_err(|error| Code::Usage.because(error.describe(typed), date::HINT))?;
            change.closed = Some(day);
        }
        Ok(change)
    }
}

/// Names the next task in the file of the one that closes.
fn write_naming(project: &Project, plan: &Plan, closed: &mut Stored, typed: &str) -> Result<()> {
    let next = find_open(project, Kind::Task, typed)?;
    if next.entry.id == closed.entry.id {
        return Err(Code::Invalid.because(
            "a task cannot follow itself",
            "name another with -n, or leave that out",
        ));
    }
    plan.naming(&next, &project.repo.user_name(), project.now())
        .write(&mut closed.document)
        .map_err(Problem::into_error)
}

/// A decision that was made for a task, and is not written yet.
struct Decision<'a> {
    draft: Stored,
    task: &'a Stored,
    series: Series,
}

impl<'a> Decision<'a> {
    fn draft(project: &Project, plan: &Plan, task: &'a Stored, text: &str) -> Result<Self> {
        let (title, body) = text.trim().split_once('\n').unwrap_or((text, ""));
        let mut draft = project.draft(task.scope, &Kind::Decision, &clean_title(title)?, body)?;
        let milestone = plan.milestone_of(task).map(|milestone| &milestone.entry);
        task::set_milestone(&mut draft.document, milestone)
            .and_then(|()| draft.document.set(Relation::Task.key(), &task.entry.id))
            .map_err(Problem::into_error)?;
        Ok(Decision {
            draft: project.validate(&draft, None)?,
            task,
            series: Series::decisions(milestone),
        })
    }

    /// If the task has a decision with this title, that one gains whatever text is new.
    fn record(
        mut self,
        project: &Project,
        transaction: &Transaction<'_>,
        labels: &Labels<'_>,
    ) -> Result<Stored> {
        let Some(earlier) = self.recorded_earlier(project)? else {
            labels.assign(&mut self.draft, &self.series)?;
            return transaction.put(&self.draft);
        };
        let text = &self.draft.entry.body;
        transaction.change(&earlier, |current| {
            if has_passage(&current.entry.body, text) {
                return Ok(());
            }
            let body = rejected::with_paragraph(&current.document.body(), text);
            current
                .document
                .set_body(&current.entry.title, &body)
                .map_err(Problem::into_error)
        })
    }

    /// One that was retired since does not count, for nobody would see what is added to it.
    fn recorded_earlier(&self, project: &Project) -> Result<Option<Stored>> {
        let title = &self.draft.entry.title;
        let mut rows = project.index().titled(&Kind::Decision, title)?;
        rows.retain(|row| row.scope == self.task.scope && row.status.in_force());
        let is_for_task = |decision: &Stored| {
            let mut tasks = decision.entry.linked(Relation::Task);
            tasks.any(|id| self.task.entry.id == *id)
        };
        Ok(project.load_all(&rows).into_iter().find(is_for_task))
    }
}

/// Whether a text has all the lines of a passage, one after the other. Blank lines do not count,
/// since a formatter may have added some.
fn has_passage(text: &str, passage: &str) -> bool {
    let [text, passage] = [text, passage].map(|text| {
        let lines = text.lines().map(str::trim_end);
        Vec::from_iter(lines.filter(|line| !line.is_empty()))
    });
    passage.is_empty() || text.windows(passage.len()).any(|lines| lines == passage)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_is_whole_lines_in_their_order() {
        let text = "Do not retry.\n\n- a\n- b";
        assert!(has_passage(text, "") && has_passage(text, "Do not retry.\n- a"));
        assert!(!has_passage(text, "retry.") && !has_passage(text, "- b\n- a"));
    }
}
