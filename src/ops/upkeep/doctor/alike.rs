//! Entries that say the same, or the opposite.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use crate::base::remedy::{Command, remedy};
use crate::base::text::some_of;
use crate::index::alike::Likeness;
use crate::model::{Kind, Problem, ProblemCode};
use crate::ops::upkeep::audit::{Audit, Unmerged};
use crate::ops::upkeep::proposal::{Action, Proposal, supersede};
use crate::project::Project;

pub fn copies_and_contradictions(project: &Project, audit: &Audit) -> Result<Vec<Problem>> {
    let findings = audit.findings(project)?;
    let mut problems = Vec::from_iter(findings.proposals.iter().filter_map(of_proposal));
    problems.extend(findings.unmerged.iter().map(of_unmerged));
    Ok(problems)
}

fn of_proposal(proposal: &Proposal) -> Option<Problem> {
    let (first, others) = proposal.entries.split_first()?;
    let others = some_of(&Vec::from_iter(others.iter().map(|view| &view.id)), 5);
    let problem = match proposal.action {
        Action::Merge => Problem::warning(
            ProblemCode::Duplicate,
            1,
            format!("{others} says the same"),
            remedy!["run ", proposal.settled_by()],
        ),
        Action::Contradiction => Problem::warning(
            ProblemCode::Contradiction,
            1,
            format!("{others} may say the opposite"),
            remedy!["if this one is right, run ", proposal.settled_by()],
        ),
        Action::Archive
        | Action::Validate
        | Action::Fold
        | Action::Promote
        | Action::Paraphrase => return None,
    };
    Some(problem.at(&first.path))
}

fn of_unmerged(unmerged: &Unmerged<'_>) -> Problem {
    let (keeper, copy) = (&unmerged.keeper.entry.id, &unmerged.copy.entry.id);
    let obstacle = &unmerged.obstacle;
    let message = format!("{copy} says the same, and cannot be merged: {obstacle}");
    let remedy = remedy!["move over what you need, and run ", supersede(keeper, copy)];
    Problem::warning(ProblemCode::Duplicate, 1, message, remedy).at(&unmerged.keeper.path)
}

/// Lessons that are alike are reported at the newer one. Each older one is named once, and is then
/// not reported itself.
pub fn recurring_lessons(project: &Project, audit: &Audit) -> Vec<Problem> {
    // A lesson that another entry disputes is not ready to become a rule.
    let mut disputed = HashSet::new();
    for pair in &audit.pairs {
        if matches!(pair.likeness, Likeness::Contradiction(_)) {
            disputed.extend([pair.lower, pair.higher]);
        }
    }
    let is_settled_lesson = |position: usize| {
        audit.entries[position].entry.kind == Kind::Lesson && !disputed.contains(&position)
    };
    let mut earlier_lessons: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    let mut named = HashSet::new();
    for pair in &audit.pairs {
        // A copy is reported as a duplicate, with other advice.
        let is_copy = matches!(pair.likeness, Likeness::Copy);
        if is_copy || !is_settled_lesson(pair.lower) || !is_settled_lesson(pair.higher) {
            continue;
        }
        let [newer, older] = audit.newer_first(project, pair);
        if !named.contains(&newer) && named.insert(older) {
            let id = &audit.entries[older].entry.id;
            earlier_lessons.entry(newer).or_default().push(id);
        }
    }
    let mut problems = Vec::new();
    for (position, earlier) in earlier_lessons {
        let lesson = &audit.entries[position];
        let message = format!("this was learned before, in {}", some_of(&earlier, 5));
        let edit = Command::memory("edit").value(&lesson.entry.id);
        let remedy = remedy![
            "make it a rule that every brief shows: ",
            edit.words("-t convention --pin")
        ];
        let problem = Problem::warning(ProblemCode::RecurringLesson, 1, message, remedy);
        problems.push(problem.at(&lesson.path));
    }
    problems
}
