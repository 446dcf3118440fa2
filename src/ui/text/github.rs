//! GitHub's workflow commands, which put a note on a line of a pull request.

use std::fmt;

use super::review::Affected;
use super::rules::{self, in_backticks};
use crate::anchor::Verdict;
use crate::base::remedy::Command;
use crate::base::text::{clip, printable};
use crate::doubt::references::DeadReference;
use crate::model::{Problem, Severity};
use crate::ops::review::{Review, Weakened};
use crate::project::BrokenRule;

struct Annotation {
    severity: Severity,
    path: String,
    line: usize,
    title: String,
    message: String,
}

pub fn problems(problems: &[Problem]) -> String {
    let mut text = String::new();
    for problem in problems {
        let annotation = Annotation {
            severity: problem.severity,
            path: problem.path.clone(),
            line: problem.line,
            title: "git memory".to_owned(),
            message: format!("{}\n{}", problem.message, problem.remedy),
        };
        text += &annotation.to_string();
    }
    text
}

/// The problems, and a note on each line that breaks a rule, puts an entry in doubt, or cites
/// what is gone.
pub fn review(review: &Review) -> String {
    let mut annotations = Vec::from_iter(review.weakened_rules.iter().map(weakened));
    annotations.extend(review.broken_rules.iter().map(broken));
    for (_, affected) in Affected::sections(review) {
        annotations.extend(affected.iter().flat_map(doubted));
    }
    annotations.extend(review.references.iter().map(dead));
    let lines = annotations.iter().map(Annotation::to_string);
    problems(&review.problems) + &String::from_iter(lines)
}

fn weakened(Weakened { entry, losses }: &Weakened) -> Annotation {
    let losses = losses
        .iter()
        .map(|loss| rules::loss(loss, &entry.rules, in_backticks));
    Annotation {
        severity: Severity::Warning,
        path: entry.path.clone(),
        line: 1,
        title: format!("This weakens a rule: {}", clip(&entry.title, 200)),
        message: Vec::from_iter(losses).join("\n"),
    }
}

fn broken(broken: &BrokenRule) -> Annotation {
    let mut lines = vec![rules::breach(broken, in_backticks), broken.reason.clone()];
    lines.push(rules::how_to_excuse(&broken.id));
    lines.retain(|line| !line.is_empty());
    Annotation {
        severity: Severity::Error,
        path: broken.breach.file.clone(),
        line: broken.breach.line,
        title: format!("This breaks a rule: {}", clip(&broken.title, 200)),
        message: lines.join("\n"),
    }
}

fn dead(reference: &DeadReference) -> Annotation {
    Annotation {
        severity: Severity::Warning,
        path: reference.file.clone(),
        line: reference.line,
        title: "This cites something that the change removes".to_owned(),
        message: format!(
            "{}. Correct or delete this line.",
            reference.fate(in_backticks)
        ),
    }
}

fn doubted(Affected { view, changes }: &Affected<'_>) -> Vec<Annotation> {
    let confirm = Command::memory("confirm").value(&view.id);
    let advice = format!(
        "Reread {}: if it still holds, run `{confirm}`. If not, edit, supersede or forget it.",
        view.path
    );
    let annotation = |opening: &str, place: Option<(String, usize)>, what: &str| {
        // Code that is gone has no line, so the entry gets the note.
        let (path, line) = place.unwrap_or((view.path.clone(), 1));
        Annotation {
            severity: Severity::Warning,
            path,
            line,
            title: format!("{opening}: {}", clip(&view.title, 200)),
            message: format!("{what} {advice}"),
        }
    };
    let place_of = |verdict: &Verdict| Some((verdict.path(), verdict.spans.first()?.0));
    let place = view.judgement.place.clone();
    let place = place.or_else(|| changes.iter().find_map(|change| place_of(&change.verdict)));
    let possible = "This may no longer hold";
    if view.judgement.is_rule_broken {
        // The broken rule has its own note.
        Vec::new()
    } else if let Some(evidence) = view.judgement.likely() {
        vec![annotation("This is now likely wrong", place, evidence)]
    } else if let Some(evidence) = view.possible_doubt() {
        vec![annotation(possible, place, evidence)]
    } else {
        let verdicts = changes.iter().map(|change| &change.verdict);
        let doubtful = verdicts.filter(|it| it.state.is_stale() && !view.is_stale_but_sound());
        doubtful
            .map(|it| annotation(possible, place_of(it), &format!("{it}.")))
            .collect()
    }
}

impl fmt::Display for Annotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let (file, title) = (escaped_property(&self.path), escaped_property(&self.title));
        let (line, message) = (self.line, escaped(&self.message));
        writeln!(
            f,
            "::{level} file={file},line={line},title={title}::{message}"
        )
    }
}

fn escaped(text: &str) -> String {
    // The runner also obeys `##[…]` anywhere in a line.
    printable(text)
        .replace('%', "%25")
        .replace('\n', "%0A")
        .replace("##[", "## [")
}

fn escaped_property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}
