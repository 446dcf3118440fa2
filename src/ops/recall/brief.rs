//! `brief`: where were we. This gathers the facts, and `ui::text::brief` words them and fits them
//! into a budget.

use anyhow::Result;

use super::plan_summary::{PlanSummary, summarize_plan};
use super::resumed::{Answered, Handoff, other_questions, read_handoff};
use super::topics::{EntryGroup, Excerpts, choose_entries};
use crate::base::remedy::Remedy;
use crate::git::Commit;
use crate::index::Row;
use crate::model::secret;
use crate::model::task::Place;
use crate::project::about::About;
use crate::project::elsewhere::Workload;
use crate::project::handoffs::questions::Asked;
use crate::project::handoffs::{self, Chosen, Whose, Work};
use crate::project::{CommitView, Project, brain, stack};
use crate::store::{FOLDER, Scope};

const LISTED_SINCE: usize = 20;
const LAST_COMMITS: usize = 10;
/// How far back those are looked for, among commits that touch only the store.
const SEARCHED_COMMITS: usize = 100;
const LISTED_BRANCHES: usize = 8;
/// Those at the root that agents read. Looking for all documents would cost more than a brief may.
const INSTRUCTION_FILES: [&str; 12] = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    ".claude/rules/",
    ".clinerules",
    ".cursor/rules/",
    ".cursorrules",
    ".github/copilot-instructions.md",
    ".github/instructions/",
    ".kiro/steering/",
    ".roo/rules/",
    ".windsurf/rules/",
];

pub struct Brief {
    pub project: About,
    pub branch: Option<String>,
    /// If the brief is about another branch than the user's.
    pub visited: Option<Visited>,
    pub handoff: Option<Handoff>,
    /// The open questions that the handoff does not list, the newest first.
    pub questions: Vec<Asked>,
    /// What colleagues have answered to the user's questions, or to the handoff's.
    pub answers: Vec<Answered>,
    pub elsewhere: Workload,
    /// The newest commits that no handoff covers.
    pub since: Vec<CommitView>,
    /// How many more such commits there are.
    pub more_since: usize,
    pub uncommitted: Vec<String>,
    /// All of this branch has been merged.
    pub is_finished: bool,
    pub plan: PlanSummary,
    /// How many wait in the inbox. What they say is not for a brief.
    pub drafts: Option<usize>,
    /// The most important first. No entry is in two of them.
    pub groups: Vec<EntryGroup>,
    /// The other handoffs in force, newest first.
    pub other_handoffs: Vec<Row>,
    /// The last commits, without those in `since` and those that touch only the store.
    pub last_commits: Vec<Commit>,
    /// The languages and tools that the project is built with.
    pub stack: Vec<&'static str>,
    pub instruction_files: Vec<&'static str>,
    /// What the user's brain says about them, as `key: value` lines.
    pub identity: Vec<String>,
}

pub struct Visited {
    pub place: Place,
    pub take_over: Remedy,
}

/// `scale` is 1 for a brief of the usual length. With 2, twice as many entries are read.
pub fn brief(project: &Project, scale: usize) -> Result<Brief> {
    project.without_waiting(|project| {
        project.tracker().expect_uncommitted();
        project.expect_elsewhere();
        let chosen = handoffs::choose(project)?;
        gather(project, chosen, &project.repo.user_name(), scale)
    })
}

/// Where the work on a branch stands, for someone who may take it over.
pub fn brief_of_branch(project: &Project, branch: &str, scale: usize) -> Result<Brief> {
    let visit = project.visit(branch)?;
    let Some(take_over) = visit.take_over else {
        return brief(project, scale);
    };
    let there = &visit.project;
    let is_default = there.is_default(there.branch().as_deref())?;
    let is_its_own =
        |chosen: &Chosen| is_default || matches!(chosen.whose, Whose::ThisBranch | Whose::Below);
    let chosen = handoffs::choose(there)?.filter(is_its_own);
    let worker = match (&chosen, there.head()) {
        _ if is_default => None,
        (Some(chosen), _) if matches!(chosen.whose, Whose::ThisBranch) => {
            chosen.handoff.entry.author.clone()
        }
        (_, Some(head)) if there.fork_point()? != Some(head) => {
            Some(there.repo.commit(head)?.author)
        }
        _ => None,
    };
    let worker = worker.unwrap_or_else(|| project.repo.user_name());
    let mut brief = gather(there, chosen, &worker, scale)?;
    for problem in there.problems() {
        project.report(problem);
    }
    let place = visit.place;
    brief.visited = Some(Visited { place, take_over });
    Ok(brief)
}

/// `worker` is the person whose next task is wanted.
fn gather(project: &Project, chosen: Option<Chosen>, worker: &str, scale: usize) -> Result<Brief> {
    let resumed = chosen.as_ref().map(|chosen| &chosen.handoff);
    let is_finished = handoffs::is_branch_finished(project, resumed)?;
    let mut since = if is_finished {
        Vec::new()
    } else {
        handoffs::since(project, resumed)?
    };
    let more_since = since.len().saturating_sub(LISTED_SINCE);
    since.truncate(LISTED_SINCE);
    // Few of the entries depend on what is uncommitted, so they are read while git works on that.
    let mut excerpts = Excerpts::default();
    let mut choices = choose_entries(project, &[], scale)?;
    excerpts.prepare(project, &choices);
    let uncommitted = project.uncommitted()?;
    let in_flight = project.in_flight(&uncommitted)?;
    if !in_flight.is_empty() {
        choices = choose_entries(project, &in_flight, scale)?;
    }
    let groups = excerpts.into_groups(project, choices);
    let last_commits = last_commits(project, &since)?;
    // The rest needs the other branches, which a thread has been reading.
    let (handoff, other_handoffs) = match chosen {
        Some(chosen) => (Some(read_handoff(project, &chosen)?), chosen.others),
        None => (None, Vec::new()),
    };
    let (questions, answers) = other_questions(project, handoff.as_ref())?;
    let plan = summarize_plan(project, worker, scale)?;

    let root = project.repo.root();
    let mut instruction_files = INSTRUCTION_FILES.to_vec();
    instruction_files.retain(|name| root.join(name).exists());
    Ok(Brief {
        project: project.about(),
        branch: project.branch().map(|name| secret::redact(&name)),
        visited: None,
        is_finished,
        handoff,
        questions,
        answers,
        elsewhere: project.workload(|| Ok(in_flight), Some(LISTED_BRANCHES * scale))?,
        since: since.iter().map(|work| view_work(project, work)).collect(),
        more_since,
        plan,
        drafts: project.inbox().count_if_known(),
        groups,
        uncommitted,
        other_handoffs,
        last_commits,
        stack: stack(root),
        instruction_files,
        identity: identity(project),
    })
}

fn view_work(project: &Project, work: &Work) -> CommitView {
    CommitView {
        squashed: work.squashed,
        ..project.commit_view(&work.commit)
    }
}

fn last_commits(project: &Project, listed: &[Work]) -> Result<Vec<Commit>> {
    let Some(head) = project.head() else {
        return Ok(Vec::new());
    };
    let repo = &project.repo;
    let mut commits = Vec::new();
    for id in repo.walk(head, &[])?.take(SEARCHED_COMMITS) {
        let commit = repo.commit(id?)?;
        // The brief shows entries and tasks themselves, so the commits that made them add nothing.
        if repo.top_level_changes(repo.parent(&commit), commit.id)? != [FOLDER] {
            commits.push(commit);
        }
        if commits.len() == LAST_COMMITS {
            break;
        }
    }
    commits.retain(|commit| listed.iter().all(|work| work.commit.id != commit.id));
    Ok(commits)
}

fn identity(project: &Project) -> Vec<String> {
    let mut stores = project.stores().iter();
    let Some(store) = stores.find(|store| store.scope() == Scope::Brain) else {
        return Vec::new();
    };
    match brain::identity(store) {
        Ok(lines) => lines.iter().map(|line| secret::redact(line)).collect(),
        Err(problem) => {
            project.report(problem);
            Vec::new()
        }
    }
}
