//! Entries and instructions that may no longer be true.

use std::collections::HashSet;

use anyhow::Result;

use crate::anchor::{State, Verdict};
use crate::base::remedy::{Command, Remedy, remedy};
use crate::doubt::references::DeadReference;
use crate::model::{Kind, Problem, ProblemCode};
use crate::ops::upkeep::audit::review_cutoff;
use crate::project::Project;
use crate::store::{FOLDER, Stored};

pub fn stale(project: &Project, all: &[Stored]) -> Vec<Problem> {
    let in_force = all.iter().filter(|stored| stored.entry.status.in_force());
    in_force
        .filter_map(|stored| {
            likely_wrong(project, stored).or_else(|| worst_anchor(project, stored))
        })
        .collect()
}

fn likely_wrong(project: &Project, stored: &Stored) -> Option<Problem> {
    let judgement = project.weigh(project.tracker(), stored);
    let evidence = judgement.likely()?;
    let worst = worst_verdict(project, stored).filter(|worst| worst.state.is_stale());
    let (finding, remedy) = if judgement.is_rule_broken {
        let edit = Command::memory("edit").value(&stored.entry.id);
        (
            "the entry's rule is broken",
            remedy!["fix the code, or change the rule with ", edit],
        )
    } else {
        (
            "the entry is likely wrong",
            ways_out(stored, worst.as_ref()),
        )
    };
    let message = match worst {
        Some(worst) => format!("{worst}, and {finding}. {evidence}"),
        None => format!("{finding}. {evidence}"),
    };
    Some(Problem::warning(ProblemCode::Stale, 1, message, remedy).at(&stored.path))
}

/// Confirming would silence the evidence, so it is the last thing to advise.
fn ways_out(stored: &Stored, worst: Option<&Verdict>) -> Remedy {
    let id = &stored.entry.id;
    let mut confirm = Command::memory("confirm").value(id);
    if worst.is_some_and(|worst| worst.state == State::Gone) {
        confirm = confirm.words("--anchor PLACE");
    }
    remedy![
        "correct it with ",
        Command::memory("edit").value(id),
        ", replace it with ",
        Command::memory("remember")
            .words("TITLE --supersedes")
            .value(id),
        ", or run ",
        Command::memory("forget").value(id),
        "; if it holds after all, run ",
        confirm
    ]
}

fn worst_verdict(project: &Project, stored: &Stored) -> Option<Verdict> {
    let confirmed = project.as_confirmed(project.tracker(), stored);
    let anchors = confirmed.entry.anchors.iter();
    let verdicts = anchors.map(|anchor| project.tracker().check(anchor));
    verdicts.max_by_key(|verdict| verdict.state)
}

fn worst_anchor(project: &Project, stored: &Stored) -> Option<Problem> {
    let worst = worst_verdict(project, stored)?;
    let confirm = Command::memory("confirm").value(&stored.entry.id);
    let forget = Command::memory("forget").value(&stored.entry.id);
    let replace = Command::memory("remember TITLE --supersedes").value(&stored.entry.id);
    let (code, remedy) = match worst.state {
        // `stale` lists the anchors that cannot be checked.
        State::Fresh | State::Unknown => return None,
        State::Moved => (
            ProblemCode::Moved,
            remedy!["run ", Command::memory("stale --fix")],
        ),
        State::Changed => (
            ProblemCode::Stale,
            remedy![
                "reread it, and run ",
                confirm,
                ", ",
                replace,
                " or ",
                forget
            ],
        ),
        State::Gone => (
            ProblemCode::Stale,
            remedy!["run ", forget, ", or ", confirm.words("--anchor PLACE")],
        ),
    };
    Some(Problem::warning(code, 1, worst.to_string(), remedy).at(&stored.path))
}

pub fn dead_references(project: &Project) -> Vec<Problem> {
    let dead = project.or_unknown("which references are dead", project.dead_references());
    let problem = |dead: DeadReference| {
        let fate = dead.fate(|name| format!("`{name}`"));
        let check = Command::memory("stale").value(&dead.file);
        let remedy = remedy!["correct or delete the line, and run ", check];
        Problem::warning(ProblemCode::DeadReference, dead.line, fate, remedy).at(dead.file)
    };
    dead.into_iter().flatten().map(problem).collect()
}

/// The decisions that nobody has written, confirmed or edited for a long time.
pub fn unreviewed(project: &Project, all: &[Stored]) -> Result<Vec<Problem>> {
    let Some(cutoff) = review_cutoff(project) else {
        return Ok(Vec::new());
    };
    let is_old = |stored: &&Stored| {
        let entry = &stored.entry;
        let last = entry.created.max(project.last_confirmed(stored));
        entry.kind == Kind::Decision
            && entry.status.in_force()
            && last.is_none_or(|last| last < cutoff)
    };
    let old: Vec<&Stored> = all.iter().filter(is_old).collect();
    if old.is_empty() {
        return Ok(Vec::new());
    }
    let mut edited: HashSet<String> = project.repo.dirty(FOLDER)?.into_iter().collect();
    if let Some(head) = project.head() {
        edited.extend(project.repo.changed_since(head, FOLDER, cutoff)?);
    }
    let days = project.config().review_after_days;
    let mut problems = Vec::new();
    for stored in old {
        if edited.contains(&stored.path) {
            continue;
        }
        let message = format!("nobody has touched this decision for {days} days");
        let remedy = remedy![
            "if it still holds, run ",
            Command::memory("confirm").value(&stored.entry.id),
            "; if not, ",
            Command::memory("forget").value(&stored.entry.id)
        ];
        let problem = Problem::warning(ProblemCode::Unreviewed, 1, message, remedy);
        problems.push(problem.at(&stored.path));
    }
    Ok(problems)
}
