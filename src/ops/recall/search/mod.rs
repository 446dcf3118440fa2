//! `recall`: the entries and commits that answer a question.

mod commits;
mod ranking;

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::list::Detail;
use crate::base::error::{Code, Failure};
use crate::base::feature::Feature;
use crate::base::remedy::{Command, remedy};
use crate::index::{Filter, Findings, FoundCommit, Query, Row, Snippet, reason_in_commit, snippet};
use crate::model::{EntryId, Kind};
use crate::project::meaning::Comparison;
use crate::project::{CommitView, Project, View};
use crate::store::Scope;
use ranking::{Candidate, rounded};

pub use ranking::Explanation;

const SNIPPET_BYTES: usize = 220;
/// How many are shown, unless the request says.
const ENTRIES: usize = 8;
const COMMITS: usize = 5;
/// Boosts can lift a result from this far below the cut.
const SPARE_CANDIDATES: usize = 12;

#[derive(Clone, Debug)]
pub struct Request {
    pub query: String,
    pub filter: Filter,
    /// The most entries, and the most commits.
    pub limit: Option<usize>,
    pub detail: Detail,
    pub commits: bool,
    pub explain: bool,
    /// Lift the entries that have an eligible outcome.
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
    /// If no entry answers, those that came nearest.
    pub guesses: Vec<Guess>,
    pub mode: Mode,
    /// How many entries have no vector yet, and could be found by their words alone.
    pub unembedded: usize,
    /// No entry in force matches, but a retired one does.
    #[serde(skip)]
    pub only_retired: bool,
    /// If nothing was asked, how many changed files were looked up instead.
    #[serde(skip)]
    pub changed_files: Option<usize>,
    /// Why the installed model was not used.
    #[serde(skip)]
    pub model_fault: Option<Failure>,
}

#[derive(Serialize)]
pub struct Found {
    #[serde(flatten)]
    pub entry: View,
    pub score: f64,
    pub snippet: Snippet,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

/// Only what names an entry, since it is no answer.
#[derive(Serialize)]
pub struct Guess {
    pub id: EntryId,
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
}

/// The best first.
#[derive(Default)]
struct Answer {
    candidates: Vec<Candidate>,
    commits: Vec<FoundCommit>,
    guesses: Vec<Row>,
    only_retired: bool,
    changed_files: Option<usize>,
}

pub fn recall(project: &Project, request: &Request) -> Result<Recalled> {
    let query = Query::parse(&request.query);
    let answer = || project.without_waiting(|project| answer(project, request, &query));
    if query.terms.is_empty() {
        return answer();
    }
    commits::while_indexing(project, &request.filter, request.most_commits(), answer)
}

fn answer(project: &Project, request: &Request, query: &Query) -> Result<Recalled> {
    let mut model_fault = None;
    let comparison = match compare_meanings(project, request, query) {
        Ok(comparison) => comparison,
        // Nobody insisted on the model, so words alone will do, and the result says why.
        Err(error) if request.mode.is_none() => {
            log::warn!("the model cannot be used: {error:#}");
            model_fault = Some(Failure::of(&error));
            None
        }
        Err(error) => return Err(error),
    };

    let mut answer = match &query.wanted {
        _ if request.query.trim().is_empty() => answer_without_question(project, request)?,
        Some(kind) if query.subject.is_empty() => newest_of_kind(project, request, kind)?,
        _ => answer_question(project, request, query, comparison.as_ref())?,
    };
    drop_records_of_entries(&mut answer.candidates);
    answer.candidates.truncate(request.most_entries());
    answer.guesses.truncate(request.most_entries());

    let (mode, unembedded) = match comparison {
        Some(comparison) => (Mode::Hybrid, comparison.unembedded),
        None => (Mode::Lexical, 0),
    };
    Ok(Recalled {
        entries: view_entries(project, request, query, answer.candidates),
        commits: view_commits(project, request.detail, query, &answer.commits),
        guesses: answer.guesses.into_iter().map(Guess::of).collect(),
        mode,
        unembedded,
        only_retired: answer.only_retired,
        changed_files: answer.changed_files,
        model_fault,
    })
}

/// A record that has changed since its import is an answer only where its entry is none.
fn drop_records_of_entries(candidates: &mut Vec<Candidate>) {
    let sources = candidates
        .iter()
        .filter_map(|it| it.stored.entry.source_here());
    let sources = HashSet::<String>::from_iter(sources.map(str::to_owned));
    candidates
        .retain(|it| it.stored.scope != Scope::Document || !sources.contains(&it.stored.name));
}

/// `None` if the search goes by words alone.
fn compare_meanings(
    project: &Project,
    request: &Request,
    query: &Query,
) -> Result<Option<Comparison>> {
    if request.mode == Some(Mode::Lexical) || query.subject.is_empty() {
        return Ok(None);
    }
    match project.meaning()? {
        Some(meaning) => Ok(Some(
            meaning.compare(&query.subject, request.filter.takes_documents())?,
        )),
        None if request.mode.is_none() => Ok(None),
        None if !Feature::Model.is_built() => Err(Feature::Model.missing()),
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
    let most = request.most_entries().saturating_add(SPARE_CANDIDATES);
    let Findings {
        hits,
        guesses,
        only_retired,
    } = project.index().search(query, similarities, filter, most)?;
    let mut candidates = ranking::load(project, query, hits);
    let likely_shown = candidates.iter().take(request.most_entries());
    let own = likely_shown
        .filter(|candidate| matches!(candidate.stored.scope, Scope::Project | Scope::Local));
    project
        .tracker()
        .expect_checks(own.flat_map(|candidate| &candidate.stored.entry.anchors));
    let backed = if request.evidence {
        ranking::backed_by_outcomes(project, &candidates)?
    } else {
        Vec::new()
    };
    ranking::boost_and_sort(project, query, &mut candidates, &backed);

    Ok(Answer {
        candidates,
        commits: commits::matching(project, query, filter, request.most_commits())?,
        guesses,
        only_retired,
        changed_files: None,
    })
}

/// For a question that is all frame, such as "what did we decide?".
fn newest_of_kind(project: &Project, request: &Request, kind: &Kind) -> Result<Answer> {
    let mut rows = project.index().list(&request.filter)?;
    rows.retain(|row| row.kind == *kind);
    let entries = project.load_all(rows.iter().take(request.most_entries()));
    Ok(Answer {
        candidates: entries.into_iter().map(Candidate::unranked).collect(),
        ..Answer::default()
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
    let mut entries = project.load_all(rows.iter().take(request.most_entries()));
    if !narrows(filter) && filter.takes_documents() && !files.is_empty() {
        entries.extend(project.documents_about(&files)?);
    }
    Ok(Answer {
        candidates: entries.into_iter().map(Candidate::unranked).collect(),
        commits: commits::changing(project, &files, filter, request.most_commits())?,
        changed_files: (!narrows(filter)).then_some(files.len()),
        ..Answer::default()
    })
}

/// Whether a filter asks for some entries and not others.
fn narrows(filter: &Filter) -> bool {
    filter.narrows_within_stores() || !filter.scopes.is_empty()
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

fn view_commits(
    project: &Project,
    detail: Detail,
    query: &Query,
    commits: &[FoundCommit],
) -> Vec<CommitView> {
    let mut views = Vec::new();
    for FoundCommit {
        commit,
        reverted_by,
    } in commits
    {
        let (view, body) = (project.commit_view(commit), commit.body());
        let reason = reason_in_commit(&view.subject, &body, query, SNIPPET_BYTES);
        views.push(CommitView {
            snippet: Some(reason.redacted()),
            reverted_by: *reverted_by,
            body: (detail == Detail::WithText).then_some(body),
            ..view
        });
    }
    views
}

impl Guess {
    fn of(row: Row) -> Guess {
        Guess {
            id: row.id,
            kind: row.kind.to_string(),
            title: row.title,
        }
    }
}

impl Request {
    fn most_entries(&self) -> usize {
        self.limit.unwrap_or(ENTRIES)
    }

    fn most_commits(&self) -> usize {
        if self.commits {
            self.limit.unwrap_or(COMMITS)
        } else {
            0
        }
    }
}
