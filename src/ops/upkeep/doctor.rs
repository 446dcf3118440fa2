//! `doctor`: a health report that changes nothing. Every finding names the command that mends it.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use chrono::TimeDelta;
use serde::Serialize;

use super::{Action, Audit, check};
use crate::anchor::State;
use crate::base::files;
use crate::base::remedy::Remedy;
use crate::base::text::some_of;
use crate::index::Filter;
use crate::index::alike::Likeness;
use crate::model::{Kind, Problem, ProblemCode, Relation, date};
use crate::project::Project;
use crate::project::hooks::Hooks;
use crate::project::plan::Plan;
use crate::store::{FOLDER, PRETTIER_SETTINGS, Stored};

#[derive(Serialize)]
pub struct Health {
    pub problems: Vec<Problem>,
    /// By type.
    pub stats: BTreeMap<String, Stats>,
}

#[derive(Default, Serialize)]
pub struct Stats {
    pub in_force: usize,
    pub retired: usize,
    pub last_change: Option<String>,
}

pub fn doctor(project: &Project) -> Result<Health> {
    let mut problems = check(project, false)?.problems;
    for problem in problems
        .iter_mut()
        .filter(|problem| !problem.remedy.to_string().contains("`git "))
    {
        problem.remedy = format!(
            "open the file, {}, and run `git memory check`",
            problem.remedy
        )
        .into();
    }
    let audit = Audit::of(project)?;
    let all = project.load_all(&project.index().list(&Filter {
        all: true,
        ..Filter::own()
    })?);
    problems.extend(
        [
            stale(project, &all),
            unreviewed(project, &audit)?,
            alike(project, &audit)?,
            rivals(project, &all),
            plan(project)?,
            setup(project)?,
        ]
        .concat(),
    );
    let mut stats: BTreeMap<String, Stats> = BTreeMap::new();
    for Stored { entry, .. } in &all {
        let own = stats.entry(entry.kind.to_string()).or_default();
        *(if entry.status.in_force() {
            &mut own.in_force
        } else {
            &mut own.retired
        }) += 1;
        own.last_change = own
            .last_change
            .take()
            .max(entry.dated().map(date::timestamp));
    }
    for (kind, own) in &mut stats {
        let last = project
            .head()
            .map(|head| {
                project
                    .repo
                    .path_history(head, &[format!("{FOLDER}/{kind}")], Some(1))
            })
            .transpose()?;
        let committed = last
            .and_then(|mut ids| project.repo.commit(ids.pop()?).ok())
            .map(|commit| date::timestamp(commit.committed));
        own.last_change = own.last_change.take().max(committed);
    }
    Ok(Health { problems, stats })
}

fn finding(
    code: ProblemCode,
    stored: &Stored,
    message: impl Into<String>,
    hint: impl Into<Remedy>,
) -> Problem {
    Problem::warning(code, 1, message, hint).at(&stored.path)
}

fn stale(project: &Project, all: &[Stored]) -> Vec<Problem> {
    let doubt = |stored: &Stored| {
        let verdict = stored
            .entry
            .anchors
            .iter()
            .map(|anchor| project.tracker().check(anchor))
            .max_by_key(|verdict| verdict.state)?;
        let id = &stored.entry.id;
        let (code, hint) = match verdict.state {
            State::Fresh | State::Unknown => return None,
            State::Moved => (
                ProblemCode::Moved,
                "run `git memory stale --fix`".to_owned(),
            ),
            State::Changed => (
                ProblemCode::Stale,
                format!("reread it, and run `git memory confirm {id}` or `git memory forget {id}`"),
            ),
            State::Gone => (
                ProblemCode::Stale,
                format!(
                    "run `git memory forget {id}`, or `git memory confirm {id} --anchor PLACE`"
                ),
            ),
        };
        Some(finding(code, stored, verdict.to_string(), hint))
    };
    all.iter()
        .filter(|stored| stored.entry.status.in_force())
        .filter_map(doubt)
        .collect()
}

fn unreviewed(project: &Project, audit: &Audit) -> Result<Vec<Problem>> {
    let days = project.config().review_after_days;
    let Some(since) = project
        .now()
        .checked_sub_signed(TimeDelta::days(days.into()))
        .filter(|_| days > 0)
    else {
        return Ok(Vec::new());
    };
    let is_old = |stored: &&Stored| {
        stored.entry.kind == Kind::Decision
            && stored.entry.created.max(stored.entry.confirmed) < Some(since)
    };
    let repo = &project.repo;
    let mut old = audit.entries.iter().filter(is_old).collect::<Vec<_>>();
    if !old.is_empty() {
        let committed = project
            .head()
            .map(|head| repo.changed_since(head, FOLDER, since))
            .transpose()?
            .unwrap_or_default();
        let touched: HashSet<String> = committed.into_iter().chain(repo.dirty(FOLDER)?).collect();
        old.retain(|stored| !touched.contains(&stored.path));
    }
    let one = |stored: &Stored| {
        let hint = format!(
            "if it still holds, run `git memory confirm {0}`; if not, `git memory forget {0}`",
            stored.entry.id
        );
        finding(
            ProblemCode::Unreviewed,
            stored,
            format!("nobody has touched this decision for {days} days"),
            hint,
        )
    };
    Ok(old.into_iter().map(one).collect())
}

fn alike(project: &Project, audit: &Audit) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    let findings = audit.findings(project)?;
    for proposal in findings.proposals {
        let others: Vec<&str> = proposal.entries[1..]
            .iter()
            .map(|view| view.id.as_str())
            .collect();
        let (code, message, condition) = match proposal.action {
            Action::Merge => (
                ProblemCode::Duplicate,
                format!("{} says the same", some_of(&others, 5)),
                "",
            ),
            Action::Contradiction => (
                ProblemCode::Contradiction,
                format!("{} may say the opposite", some_of(&others, 5)),
                "if this one is right, ",
            ),
            _ => continue,
        };
        problems.push(
            Problem::warning(
                code,
                1,
                message,
                format!("{condition}run `{}`", proposal.command()),
            )
            .at(&proposal.entries[0].path),
        );
    }
    for unmerged in findings.unmerged {
        let (keeper, copy) = (&unmerged.keeper.entry.id, &unmerged.copy.entry.id);
        let message = format!(
            "{copy} says the same, and cannot be merged: {}",
            unmerged.obstacle
        );
        let hint = format!(
            "move over what you need, and run `git memory edit {keeper} --supersedes {copy}`"
        );
        problems.push(finding(
            ProblemCode::Duplicate,
            unmerged.keeper,
            message,
            hint,
        ));
    }
    problems.extend(recurring_lessons(project, audit));
    Ok(problems)
}

fn recurring_lessons(project: &Project, audit: &Audit) -> Vec<Problem> {
    let mut earlier = BTreeMap::<usize, Vec<&str>>::new();
    let mut counted = HashSet::new();
    // A lesson that another entry disputes is not ready to become a rule.
    let disputed: HashSet<usize> = (audit.pairs.iter())
        .filter(|pair| matches!(pair.likeness, Likeness::Contradiction(_)))
        .flat_map(|pair| [pair.lower, pair.higher])
        .collect();
    let is_settled_lesson = |index: usize| {
        audit.entries[index].entry.kind == Kind::Lesson && !disputed.contains(&index)
    };
    for pair in audit
        .pairs
        .iter()
        .filter(|pair| is_settled_lesson(pair.lower) && is_settled_lesson(pair.higher))
    {
        let [newer, older] = audit.newer_first(project, pair);
        if !counted.contains(&newer) && counted.insert(older) {
            earlier
                .entry(newer)
                .or_default()
                .push(&audit.entries[older].entry.id);
        }
    }
    let recurring = earlier.into_iter().map(|(index, others)| {
        let stored = &audit.entries[index];
        let hint = format!(
            "make it a rule that every brief shows: `git memory edit {} -t convention --pin`",
            stored.entry.id
        );
        finding(
            ProblemCode::RecurringLesson,
            stored,
            format!("this was learned before, in {}", some_of(&others, 5)),
            hint,
        )
    });
    recurring.collect()
}

/// What two branches can each do rightly, and leave wrong together.
fn rivals(project: &Project, all: &[Stored]) -> Vec<Problem> {
    let mut successors = BTreeMap::<&str, Vec<&Stored>>::new();
    let mut labels = BTreeMap::<&str, Vec<&Stored>>::new();
    for stored in all {
        let superseded = stored
            .entry
            .linked(Relation::Supersedes)
            .filter(|_| stored.entry.status.in_force());
        for id in superseded {
            successors.entry(id).or_default().push(stored);
        }
        if let Some(label) = &stored.entry.label {
            labels.entry(label).or_default().push(stored);
        }
    }
    let two_successors = successors
        .iter()
        .filter(|(_, live)| live.len() > 1)
        .map(|(id, live)| {
            let (newer, other) = (&live[0].entry.id, &live[1].entry.id);
            let hint =
                format!("if this one is right, run `git memory edit {newer} --supersedes {other}`");
            finding(
                ProblemCode::TwoSuccessors,
                live[0],
                format!("both this and {other} supersede {id}"),
                hint,
            )
        });
    let shared_labels =
        labels
            .iter()
            .filter(|(_, holders)| holders.len() > 1)
            .map(|(label, holders)| {
                let hint = format!(
                    "name it as {}, or run `git memory task relabel {}`",
                    project.name(holders[0]),
                    holders[0].entry.id
                );
                finding(
                    ProblemCode::SharedLabel,
                    holders[0],
                    format!("{} is {label} too", holders[1].entry.id),
                    hint,
                )
            });
    two_successors.chain(shared_labels).collect()
}

fn plan(project: &Project) -> Result<Vec<Problem>> {
    let plan = Plan::load(project)?;
    let stranded = plan
        .tasks
        .iter()
        .filter(|task| task.entry.status.in_force())
        .filter_map(|task| {
            let closed = plan
                .milestone_of(task)
                .filter(|milestone| !milestone.entry.status.in_force())?;
            Some(finding(
                ProblemCode::ClosedMilestone,
                task,
                "this task is open, and its milestone is closed",
                format!("run `git memory milestone reopen {}`", closed.entry.id),
            ))
        });
    let cycles = plan.deadlocked().into_iter().map(|(task, other)| {
        let hint = format!(
            "run `git memory task after {} {} --remove`",
            task.entry.id, other.entry.id
        );
        finding(
            ProblemCode::Cycle,
            task,
            "this task waits for itself, through others",
            hint,
        )
    });
    Ok(stranded.chain(cycles).collect())
}

fn setup(project: &Project) -> Result<Vec<Problem>> {
    let warning =
        |code, message: String, hint: &str| Problem::warning(code, 1, message, hint).at(FOLDER);
    let status = Hooks::of(project)?.status();
    let mut problems = Vec::new();
    for alike in status.hooks.chunk_by(|a, b| a.obstacle == b.obstacle) {
        if let Some(obstacle) = &alike[0].obstacle {
            let names: Vec<&str> = alike.iter().map(|hook| hook.name).collect();
            let message = format!(
                "git would not run our {} hook: {}",
                names.join(", "),
                obstacle.reason
            );
            problems.push(
                Problem::warning(ProblemCode::Hooks, 1, message, obstacle.hint.clone()).at(FOLDER),
            );
        }
    }
    for outdated in status.warnings {
        problems.push(
            Problem::warning(ProblemCode::Hooks, 1, outdated.reason, outdated.hint).at(FOLDER),
        );
    }
    if !status.on_path {
        let message = "git-memory is not on PATH, so hooks do nothing".to_owned();
        problems.push(warning(
            ProblemCode::Hooks,
            message,
            "add its folder to PATH, and run `git memory hooks status`",
        ));
    }
    let store = project.shared();
    if store.exists()
        && matches!(store.read(PRETTIER_SETTINGS), Ok(None))
        && uses_prettier(project)?
    {
        let message =
            "Prettier may rewrite entries, and take words such as `__tests__` for emphasis"
                .to_owned();
        problems.push(warning(
            ProblemCode::Prettier,
            message,
            "to keep it out of the store, run `git memory init`",
        ));
    }
    if let Some(ignored) = project.store_ignored_by()? {
        let message = format!(
            "git ignores the store because of {}, so nobody else gets it",
            ignored.rule()
        );
        let hint = format!("remove that rule, which `git check-ignore -v :/{FOLDER}/` shows too");
        problems.push(warning(ProblemCode::Ignored, message, &hint));
    }
    Ok(problems)
}

fn uses_prettier(project: &Project) -> Result<bool> {
    let mut uses = false;
    for name in ["package.json", ".pre-commit-config.yaml"] {
        let settings = files::read_settings(project.repo.root(), name)?.unwrap_or_default();
        uses |= String::from_utf8_lossy(&settings).contains("prettier");
    }
    Ok(uses)
}
