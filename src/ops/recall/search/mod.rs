//! `recall`: the entries and commits that answer a question.

mod commits;
mod ranking;

use anyhow::Result;
use serde::Serialize;

use super::list::Detail;
use super::meaning::{Comparison, Meaning};
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::git::Commit;
use crate::index::meaning::install;
use crate::index::{Filter, Query, snippet};
use crate::project::{CommitView, Project, View};
use crate::store::Scope;
use ranking::{Candidate, rounded};

pub use ranking::Explanation;

const SNIPPET_BYTES: usize = 220;
const COMMITS: usize = 5;
/// Boosts can lift a result from this far below the cut.
const SPARE_CANDIDATES: usize = 12;

#[derive(Clone, Debug)]
pub struct Request {
    pub query: String,
    pub filter: Filter,
    pub limit: usize,
    pub detail: Detail,
    pub commits: bool,
    pub explain: bool,
    /// Lift the entries that have an eligible receipt.
    pub evidence: bool,
    /// With none, hybrid if there is a model.
    pub mode: Option<Mode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Lexical,
    Hybrid,
}

#[derive(Serialize)]
pub struct Recalled {
    pub entries: Vec<Found>,
    pub commits: Vec<CommitView>,
    pub mode: Mode,
    /// How many entries have no vector yet, and could be found by their words alone.
    pub unembedded: usize,
    /// No entry in force matches, but a retired one does.
    #[serde(skip)]
    pub only_retired: bool,
    /// Why the installed model was not used.
    #[serde(skip)]
    pub model_fault: Option<Failure>,
}

#[derive(Serialize)]
pub struct Found {
    #[serde(flatten)]
    pub entry: View,
    pub score: f64,
    pub snippet: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

/// The best first.
struct Answer {
    candidates: Vec<Candidate>,
    commits: Vec<Commit>,
}

pub fn recall(project: &Project, request: &Request) -> Result<Recalled> {
    let query = Query::parse(&request.query);
    let mut model_fault = None;
    let comparison = match compare_meanings(project, request) {
        Ok(comparison) => comparison,
        // Nobody insisted on the model, so words alone will do, and the result says why.
        Err(error) if request.mode.is_none() => {
            log::warn!("the model cannot be used: {error:#}");
            model_fault = Some(Failure::of(&error));
            None
        }
        Err(error) => return Err(error),
    };

    let Answer {
        mut candidates,
        commits,
    } = if request.query.trim().is_empty() {
        answer_without_question(project, request)?
    } else {
        answer_question(project, request, &query, comparison.as_ref())?
    };
    let only_retired = candidates.is_empty() && matches_retired(project, &query, &request.filter)?;
    candidates.truncate(request.limit);

    let (mode, unembedded) = match comparison {
        Some(comparison) => (Mode::Hybrid, comparison.unembedded),
        None => (Mode::Lexical, 0),
    };
    Ok(Recalled {
        entries: view_entries(project, request, &query, candidates),
        commits: view_commits(project, request.detail, &commits),
        mode,
        unembedded,
        only_retired,
        model_fault,
    })
}

/// `None` if the search goes by words alone.
fn compare_meanings(project: &Project, request: &Request) -> Result<Option<Comparison>> {
    if request.mode == Some(Mode::Lexical) || request.query.trim().is_empty() {
        return Ok(None);
    }
    match install::current(&project.settings)? {
        Some(files) => {
            let meaning = Meaning::open(project, &files)?;
            Ok(Some(meaning.compare(&request.query)?))
        }
        None if request.mode.is_none() => Ok(None),
        None => Err(Code::NotFound.because(
            "hybrid search needs a model",
            remedy!["run ", Command::memory("model install")],
        )),
    }
}

fn answer_question(
    project: &Project,
    request: &Request,
    query: &Query,
    comparison: Option<&Comparison>,
) -> Result<Answer> {
    let filter = &request.filter;
    let similarities = comparison.map(|comparison| &comparison.similarities);
    let most = request.limit.saturating_add(SPARE_CANDIDATES);
    let hits = project.index().search(query, similarities, filter, most)?;
    let mut candidates = ranking::load(project, query, hits);
    let likely_shown = candidates.iter().take(request.limit);
    let own = likely_shown.filter(|candidate| candidate.stored.scope != Scope::Brain);
    project
        .tracker()
        .expect_checks(own.flat_map(|candidate| &candidate.stored.entry.anchors));
    let backed = if request.evidence {
        ranking::backed_by_receipts(project, &candidates)?
    } else {
        Vec::new()
    };
    ranking::boost_and_sort(project, &mut candidates, &backed);

    let commits = commits::matching(project, query, filter, request.most_commits())?;
    Ok(Answer {
        candidates,
        commits,
    })
}

/// Whatever passes the filter, or if that lets everything pass, what bears on the files in flight.
fn answer_without_question(project: &Project, request: &Request) -> Result<Answer> {
    let (index, filter) = (project.index(), &request.filter);
    let (rows, files) = if narrows(filter) {
        (index.list(filter)?, filter.paths.clone())
    } else {
        let in_flight = project.in_flight(&project.uncommitted()?)?;
        (index.anchored_to(&in_flight, filter)?, in_flight)
    };
    let entries = project.load_all(rows.iter().take(request.limit));
    Ok(Answer {
        candidates: entries.into_iter().map(Candidate::unranked).collect(),
        commits: commits::changing(project, &files, filter, request.most_commits())?,
    })
}

/// Whether a filter asks for some entries and not others. It is taken apart with no `..`, so that a
/// new field does not compile until it is answered for.
fn narrows(filter: &Filter) -> bool {
    let Filter {
        kinds,
        tags,
        paths,
        since,
        author,
        scopes,
        pinned,
        // This lets more through, not less.
        all: _,
    } = filter;
    !kinds.is_empty()
        || !tags.is_empty()
        || !paths.is_empty()
        || since.is_some()
        || author.is_some()
        || !scopes.is_empty()
        || *pinned
}

fn matches_retired(project: &Project, query: &Query, filter: &Filter) -> Result<bool> {
    let with_retired = Filter {
        all: true,
        ..filter.clone()
    };
    let hits = project.index().search(query, None, &with_retired, 1)?;
    Ok(!hits.is_empty())
}

fn view_entries(
    project: &Project,
    request: &Request,
    query: &Query,
    candidates: Vec<Candidate>,
) -> Vec<Found> {
    project.prepare_standing(candidates.iter().map(|candidate| &candidate.stored));
    let mut found = Vec::new();
    for candidate in candidates {
        found.push(Found {
            entry: request.detail.view(project, &candidate.stored),
            score: rounded(candidate.score),
            snippet: snippet(&candidate.stored.entry, query, SNIPPET_BYTES),
            explanation: request.explain.then_some(candidate.explanation),
        });
    }
    found
}

fn view_commits(project: &Project, detail: Detail, commits: &[Commit]) -> Vec<CommitView> {
    let mut views = Vec::new();
    for commit in commits {
        let mut view = project.commit_view(commit);
        if detail == Detail::WithText {
            view.body = Some(commit.body());
        }
        views.push(view);
    }
    views
}

impl Request {
    fn most_commits(&self) -> usize {
        if self.commits {
            COMMITS.min(self.limit)
        } else {
            0
        }
    }
}
