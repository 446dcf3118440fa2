//! Colleagues' work and questions, in the words that `brief` and `status` share.

use crate::base::text::{clip, count, some_of};
use crate::model::task::what_became;
use crate::project::elsewhere::{WorkView, Workload};
use crate::project::handoffs::questions::Asked;

const LISTED_TASKS: usize = 3;

pub struct WorkInWords {
    pub who_and_where: String,
    pub details: Vec<String>,
    pub overlap: Option<String>,
}

impl WorkInWords {
    pub fn of(work: &WorkView) -> WorkInWords {
        let size = match &work.updated {
            Some(day) => format!("{}, {day}", count(work.commits, "commit")),
            None => "not committed".to_owned(),
        };
        let (who, place) = (clip(&work.author, 40), work.place.to_string());
        let mut details = Vec::new();
        if work.is_this_branch {
            details.push("That is this branch, with commits that you have not pulled.".to_owned());
        }
        details.extend(tasks(work));
        details.extend(next_step(work));
        let files = clip(&some_of(&work.overlap, 4), 240).into_owned();
        WorkInWords {
            who_and_where: format!("{who} on {} ({size})", clip(&place, 200)),
            details,
            overlap: (!files.is_empty()).then(|| format!("Changes the same files: {files}")),
        }
    }
}

fn tasks(work: &WorkView) -> Option<String> {
    let mut tasks = Vec::new();
    for task in &work.tasks {
        let name = clip(task.label.as_deref().unwrap_or(&task.id), 40);
        let (title, state) = (clip(&task.title, 60), what_became(task.status));
        let by = other_than_author(
            work,
            task.owner.as_deref().filter(|_| task.status.in_force()),
            " by ",
        );
        tasks.push(format!("{name} {title} ({state}{by})"));
    }
    (!tasks.is_empty()).then(|| some_of(&tasks, LISTED_TASKS))
}

/// With none on record, the last commit says most about the work.
fn next_step(work: &WorkView) -> Option<String> {
    if let Some(step) = &work.next_step {
        let age = match work.commits_since_handoff {
            0 => String::new(),
            commits => format!(", as of {} ago", count(commits, "commit")),
        };
        let by = other_than_author(work, work.handoff_by.as_deref(), ", says ");
        return Some(format!("Next{by}{age}: {}", clip(step, 160)));
    }
    let lack = match work.handoff {
        _ if work.incomplete => "This partial clone has not fetched the branch's handoff or tasks",
        Some(_) => "No next step",
        None => "No handoff",
    };
    let subject = work.subject.as_ref()?;
    Some(format!("{lack}. Last commit: {}", clip(subject, 100)))
}

/// The words and the name, unless that is who made the last commit.
fn other_than_author(work: &WorkView, name: Option<&str>, words: &str) -> String {
    match name.filter(|&name| name != work.author) {
        Some(name) => format!("{words}{}", clip(name, 40)),
        None => String::new(),
    }
}

/// What a shallow or partial clone cannot tell.
pub fn cut_off(workload: &Workload) -> Option<String> {
    (workload.unknown > 0).then(|| {
        let branches = count(workload.unknown, "branch");
        format!("This clone has too little history to tell what is being done on {branches}.")
    })
}

pub fn question(asked: &Asked) -> String {
    let place = match &asked.branch {
        Some(branch) => format!(", on {}", clip(branch, 80)),
        None => String::new(),
    };
    let (text, by) = (clip(&asked.text, 300), clip(&asked.by, 40));
    format!("{} {text} ({by}{place})", asked.name())
}
