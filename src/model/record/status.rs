//! What a status that another tool or another team wrote means.
//!
//! The store does not read entries with this. It knows more words than `lenient` does, and a new
//! word there would change what a stored entry means.

use std::collections::BTreeSet;

use super::facts::Facts;
use super::links::{RecordRelation, Reference};
use super::mention::{Clause, Statement, clauses};
use super::vocabulary::{self, Label, Meaning};
use crate::base::text::{clip, one_line};
use crate::model::{Kind, Status, lenient, markdown};

pub const NO_STATUS: &str = "no status was found, so it is active";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Proposed,
    Accepted,
    PartlySuperseded,
    Rejected,
    Deprecated,
    Superseded,
}

impl Standing {
    pub fn status(self, kind: &Kind) -> Option<Status> {
        match self {
            Self::Proposed => Status::parse("proposed", kind),
            Self::Accepted | Self::PartlySuperseded => Some(Status::initial(kind)),
            Self::Rejected | Self::Deprecated => Some(Status::forgotten(kind)),
            Self::Superseded => Status::parse("superseded", kind).or(Some(Status::forgotten(kind))),
        }
    }

    fn is_retired(self) -> bool {
        matches!(self, Self::Rejected | Self::Deprecated | Self::Superseded)
    }
}

/// A status of any type of entry, in any language that is known.
pub fn foreign_status(text: &str, kind: &Kind) -> Option<Status> {
    // Only `lenient` knows the words of tasks, issues and patterns, such as "done" or "validated".
    match (lenient::status(text, kind), standing(text)) {
        (Some(status), Some(Standing::PartlySuperseded)) if !status.in_force() => {
            Some(Status::initial(kind))
        }
        (Some(status), Some(standing)) if status.in_force() && standing.is_retired() => {
            standing.status(kind)
        }
        (Some(status), _) => Some(status),
        // "Umgesetzt" finishes a task, and "akzeptiert" does not.
        (None, Some(Standing::Accepted)) if !kind.is_knowledge() || *kind == Kind::Issue => None,
        (None, standing) => standing?.status(kind),
    }
}

/// The status that a note's front matter states, or the top of `body`, under a label in any language.
pub fn stated_status(note: &lenient::Note<'_>, body: &str) -> Option<String> {
    Facts::of(note, body).status()
}

/// Whether a key or a label means "status" in any language.
pub fn is_status_label(label: &str) -> bool {
    vocabulary::label(label) == Some(Label::Status)
}

/// The note for a status that was not understood.
pub fn not_understood(stated: &str, kind: &Kind) -> String {
    let (stated, taken) = (shown(stated), Status::initial(kind).name());
    format!("the status \"{stated}\" was not understood, so it is {taken}")
}

/// What a record's status, its title and its word on other records come to, and any doubt about it.
pub fn of_record(
    facts: &Facts,
    title: &str,
    references: &[Reference],
) -> (Option<Standing>, Option<String>) {
    let stated = facts.status().unwrap_or_default();
    let by_status = standing(&stated);
    let names_successor = |it: &Reference| it.relation == RecordRelation::SupersededBy;
    let is_replaced =
        by_status != Some(Standing::PartlySuperseded) && references.iter().any(names_successor);
    let retired = by_status
        .filter(|standing| standing.is_retired())
        .or(is_replaced.then_some(Standing::Superseded))
        .or_else(|| marked_in_title(title));
    if retired.is_some() {
        return (retired, None);
    }
    let all = facts.all_statuses();
    let mut all_clauses = ticked_lines(&all).flat_map(clauses);
    let doubt = match by_status {
        None if stated.is_empty() => Some(NO_STATUS.to_owned()),
        None => Some(not_understood(&stated, &Kind::Decision)),
        Some(Standing::PartlySuperseded) => {
            Some("only a part of it is superseded, so it still applies".to_owned())
        }
        Some(Standing::Proposed)
            if ticked_lines(&stated)
                .flat_map(clauses)
                .any(|it| accepts(&it)) =>
        {
            Some(format!(
                "the status \"{}\" does not clearly accept it, so it is proposed",
                shown(&stated)
            ))
        }
        Some(_) if all_clauses.any(|clause| clause.hints_at_retirement()) => Some(format!(
            "the status \"{}\" does not clearly retire it, so it still applies",
            shown(&all)
        )),
        Some(_) => None,
    };
    (by_status, doubt)
}

/// A status may be a history, over several lines or clauses. Once retired, a record stays so.
fn standing(stated: &str) -> Option<Standing> {
    let stated = markdown::without_comments(stated);
    let mut history = Vec::new();
    for line in ticked_lines(&stated) {
        if is_list_of_choices(line) {
            continue;
        }
        // In a list, "Deprecated: the old calls" is about those.
        let is_item = markdown::item_text(line.trim()).is_some();
        let line = clauses(&line.replace("[x]", "").replace("[X]", ""));
        let is_partial = line.iter().any(Clause::says_partly);
        for (place, clause) in line.iter().enumerate() {
            let label = clause.before_colon().filter(|_| place == 0 && !is_item);
            let is_opening = history.is_empty() && place == 0;
            let statement = [Some(clause), label.as_ref()]
                .into_iter()
                .filter_map(|clause| clause?.statement())
                .find(|statement| statement.stands_alone || is_opening);
            let is_only_proposed = history.last() == Some(&Standing::Proposed);
            let is_remark = |it: &Statement| {
                let said = label
                    .as_ref()
                    .filter(|label| accepts(label))
                    .unwrap_or(clause);
                it.meaning == Meaning::Accepted && !said.settles_a_proposal(place == 0)
            };
            let statement = statement.filter(|it| !is_only_proposed || !is_remark(it));
            history.extend(statement.and_then(|it| step(it.meaning, is_partial, &history)));
        }
    }
    history
        .into_iter()
        .max_by_key(|&it| (it.is_retired(), it == Standing::PartlySuperseded))
}

fn accepts(clause: &Clause) -> bool {
    let statement = clause.statement();
    statement.is_some_and(|it| it.meaning == Meaning::Accepted && it.stands_alone)
}

/// A template may have a box to tick for each status.
fn ticked_lines(stated: &str) -> impl Iterator<Item = &str> {
    let is_unticked = |line: &str| line.contains("[ ]") || line.contains('☐');
    stated.lines().filter(move |line| !is_unticked(line))
}

fn step(meaning: Meaning, is_partial: bool, history: &[Standing]) -> Option<Standing> {
    Some(match meaning {
        Meaning::Superseded | Meaning::Deprecated if is_partial => Standing::PartlySuperseded,
        Meaning::Rejected if is_partial => return None,
        // "Accepted, pending the audit" is accepted.
        Meaning::Proposed if !history.is_empty() => return None,
        Meaning::Proposed => Standing::Proposed,
        Meaning::Amended if !history.is_empty() => return None,
        Meaning::Accepted | Meaning::Amended => Standing::Accepted,
        Meaning::Rejected => Standing::Rejected,
        Meaning::Deprecated => Standing::Deprecated,
        Meaning::Superseded => Standing::Superseded,
        Meaning::Supersedes | Meaning::Replaced => return None,
    })
}

/// A template's "proposed | accepted | rejected", of which nobody has picked one.
fn is_list_of_choices(line: &str) -> bool {
    let meaning = |choice| Some(clauses(choice).first()?.statement()?.meaning);
    let is_dated = line.contains(" 20") || line.contains("(20");
    let meanings: BTreeSet<Meaning> = line.split(['|', '/', ',']).filter_map(meaning).collect();
    meanings.len() >= 3 && !is_dated
}

/// "[Superseded] Use files", or "Use files (deprecated)".
fn marked_in_title(title: &str) -> Option<Standing> {
    let in_brackets = title.split(['[', '(']).skip(1);
    in_brackets
        .filter_map(|rest| rest.split_once([']', ')']))
        .filter(|(mark, _)| {
            let statement = clauses(mark).first().and_then(Clause::statement);
            statement.is_some_and(|statement| statement.stands_alone)
        })
        .filter_map(|(mark, _)| standing(mark))
        .find(|standing| standing.is_retired())
}

fn shown(stated: &str) -> String {
    clip(&one_line(stated), 60).into_owned()
}
