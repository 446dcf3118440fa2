//! `recall`: the entries and commits that answer a question.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::meaning::Meaning;
use crate::base::error::{Code, Failure};
use crate::git::Commit;
use crate::index::meaning::install;
use crate::index::{CommitIndex, Filter, Hit, Part, Query, snippet};
use crate::model::target::Reach;
use crate::model::{Entry, Kind};
use crate::project::{CommitView, Project, View, receipts};
use crate::store::{Scope, Stored};

const SNIPPET_BYTES: usize = 220;
const COMMITS: usize = 5;
/// Boosts can lift a result from this far below the cut.
const SPARE_CANDIDATES: usize = 12;
const IN_FLIGHT_BOOST: f64 = 1.2;
const ENTRY_POINT_BOOST: f64 = 1.2;
const LINK_BOOST: f64 = 1.1;
/// Handoffs and receipts repeat other entries' titles, and should not outrank what they quote.
const ECHO_WEIGHT: f64 = 0.7;
const EVIDENCE_BOOST: f64 = 1.25;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub query: String,
    pub filter: Filter,
    pub limit: usize,
    pub full: bool,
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
    pub model_fault: Option<String>,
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

#[derive(Clone, Default, Serialize)]
pub struct Explanation {
    /// What each word of the question added.
    pub words: Vec<Factor>,
    /// The cosine of its meaning with the question's.
    pub similarity: Option<f64>,
    /// The answer is empty unless some entry reaches 1.
    pub relevance: f64,
    /// What the score was then multiplied by.
    pub boosts: Vec<Factor>,
}

#[derive(Clone, Serialize)]
pub struct Factor {
    pub name: String,
    pub value: f64,
}

struct Candidate {
    stored: Stored,
    score: f64,
    explanation: Explanation,
}

pub fn recall(project: &Project, request: &Request) -> Result<Recalled> {
    let query = Query::parse(&request.query);
    let (compared, model_fault) = match compare_meanings(project, request) {
        Err(error) if request.mode.is_none() => (
            None,
            Some(Failure::of(&error)).map(|fault| format!("{} ({})", fault.message, fault.remedy)),
        ),
        compared => (compared?, None),
    };
    let (similarities, unembedded) = compared.unzip();
    let (candidates, commits) = match request.query.trim() {
        "" => in_flight(project, request)?,
        _ => (
            ranked(project, &query, similarities.as_ref(), request)?,
            matching_commits(project, &query, request)?,
        ),
    };
    project.prepare_standing(
        candidates
            .iter()
            .take(request.limit)
            .map(|candidate| &candidate.stored),
    );
    let found = |candidate: Candidate| Found {
        entry: if request.full {
            project.full_view(&candidate.stored)
        } else {
            project.view(&candidate.stored)
        },
        score: rounded(candidate.score),
        snippet: snippet(&candidate.stored.entry, &query, SNIPPET_BYTES),
        explanation: request.explain.then_some(candidate.explanation),
    };
    let commit = |commit: &Commit| CommitView {
        body: request.full.then(|| commit.body()),
        ..project.commit_view(commit)
    };
    let with_retired = Filter {
        all: true,
        ..request.filter.clone()
    };
    Ok(Recalled {
        mode: if similarities.is_some() {
            Mode::Hybrid
        } else {
            Mode::Lexical
        },
        unembedded: unembedded.unwrap_or(0),
        only_retired: candidates.is_empty()
            && !project
                .index()
                .search(&query, None, &with_retired, 1)?
                .is_empty(),
        model_fault,
        entries: candidates
            .into_iter()
            .take(request.limit)
            .map(found)
            .collect(),
        commits: commits.iter().map(commit).collect(),
    })
}

fn compare_meanings(
    project: &Project,
    request: &Request,
) -> Result<Option<(HashMap<i64, f64>, usize)>> {
    if request.mode == Some(Mode::Lexical) || request.query.trim().is_empty() {
        return Ok(None);
    }
    match install::current(&project.settings)? {
        Some(files) => Meaning::open(project, &files)?
            .compare(&request.query)
            .map(Some),
        None if request.mode.is_none() => Ok(None),
        None => Err(Code::NotFound.because(
            "hybrid search needs a model",
            "run `git memory model install`",
        )),
    }
}

fn ranked(
    project: &Project,
    query: &Query,
    similarities: Option<&HashMap<i64, f64>>,
    request: &Request,
) -> Result<Vec<Candidate>> {
    let hits = project.index().search(
        query,
        similarities,
        &request.filter,
        request.limit.saturating_add(SPARE_CANDIDATES),
    )?;
    let candidate = |Hit { row, found }: Hit| {
        let name = |part: Part| match part {
            Part::Word(position) => query.terms[position].word.clone(),
            Part::Corrected(position) => format!("{} (as a typo)", query.terms[position].word),
            Part::Near(position) => format!("{} near the word before", query.terms[position].word),
        };
        let word = |&(part, value): &(Part, f64)| Factor {
            name: name(part),
            value: rounded(value),
        };
        let explanation = Explanation {
            words: found.parts.iter().map(word).collect(),
            similarity: found.similarity.map(rounded),
            relevance: rounded(found.relevance),
            boosts: Vec::new(),
        };
        Some(Candidate {
            stored: project.load(&row)?,
            score: found.score,
            explanation,
        })
    };
    let mut candidates: Vec<Candidate> = hits.into_iter().filter_map(candidate).collect();
    let is_candidate = |id: &str| {
        candidates
            .iter()
            .any(|candidate| candidate.stored.entry.id == *id)
    };
    let receipts = if request.evidence {
        receipts::receipts(project, is_candidate)?
    } else {
        Vec::new()
    };
    let is_echo = |entry: &Entry| [Kind::Handoff, Kind::Outcome].contains(&entry.kind);
    let leaders: Vec<_> = candidates
        .iter()
        .take(3)
        .map(|leader| leader.stored.entry.clone())
        .collect();
    for Candidate {
        stored: Stored { entry, scope, .. },
        score,
        explanation,
    } in &mut candidates
    {
        let links = |from: &Entry, to: &Entry| {
            !is_echo(from)
                && !is_echo(to)
                && from.id != to.id
                && from.links.iter().any(|link| to.id == *link.target)
        };
        let is_in_flight = entry.anchors.iter().take(10).any(|anchor| {
            Reach::of(&anchor.at).path().is_some_and(|path| {
                project.or_unknown("which files are in flight", project.is_in_flight(path))
                    == Some(true)
            })
        });
        let boosts = [
            (
                "anchored to a file in flight",
                IN_FLIGHT_BOOST,
                is_in_flight,
            ),
            (
                "linked with a top result",
                LINK_BOOST,
                leaders
                    .iter()
                    .any(|leader| links(leader, entry) || links(entry, leader)),
            ),
            (
                "the brain's entry point",
                ENTRY_POINT_BOOST,
                *scope == Scope::Brain && entry.pinned,
            ),
            (
                "backed by a receipt",
                EVIDENCE_BOOST,
                receipts
                    .iter()
                    .any(|receipt| receipt.eligible && entry.id == *receipt.subject),
            ),
            ("a handoff or a receipt", ECHO_WEIGHT, is_echo(entry)),
        ];
        for (name, value, _) in boosts.into_iter().filter(|boost| boost.2) {
            *score *= value;
            explanation.boosts.push(Factor {
                name: name.to_owned(),
                value,
            });
        }
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(candidates)
}

/// With no question: what is anchored to the files in flight, or else whatever passes the filters.
fn in_flight(project: &Project, request: &Request) -> Result<(Vec<Candidate>, Vec<Commit>)> {
    let filter = &request.filter;
    let is_filtered = !filter.paths.is_empty()
        || !filter.kinds.is_empty()
        || !filter.tags.is_empty()
        || filter.since.is_some()
        || filter.author.is_some();
    let files = if is_filtered {
        filter.paths.clone()
    } else {
        project.in_flight(&project.uncommitted()?)?
    };
    let rows = if is_filtered {
        project.index().list(filter)?
    } else {
        project.index().anchored_to(&files, filter)?
    };
    let entries = project.load_all(rows.iter().take(request.limit));
    let mut commits = Vec::new();
    if let Some(head) = project
        .head()
        .filter(|_| wants_commits(request) && !files.is_empty())
    {
        for id in
            project
                .repo
                .path_history(head, &files[..files.len().min(50)], Some(COMMITS * 4))?
        {
            commits.extend(
                Some(project.repo.commit(id)?)
                    .filter(|commit| !commit.is_merge() && passes(filter, commit)),
            );
        }
    }
    commits.truncate(COMMITS.min(request.limit));
    Ok((
        entries
            .into_iter()
            .map(|stored| Candidate {
                stored,
                score: 0.0,
                explanation: Explanation::default(),
            })
            .collect(),
        commits,
    ))
}

fn matching_commits(project: &Project, query: &Query, request: &Request) -> Result<Vec<Commit>> {
    let Some(head) = project.head().filter(|_| wants_commits(request)) else {
        return Ok(Vec::new());
    };
    let (filter, repo) = (&request.filter, &project.repo);
    let on_paths = (!filter.paths.is_empty())
        .then(|| repo.path_history(head, &filter.paths, None))
        .transpose()?;
    let on_paths = on_paths.map(HashSet::<_>::from_iter);
    let accept = |commit: &Commit| {
        Ok(passes(filter, commit)
            && on_paths.as_ref().is_none_or(|ids| ids.contains(&commit.id))
            && !project.is_memory_only(commit))
    };
    let found = CommitIndex::new(&project.caches(), repo, head).search(
        query,
        COMMITS.min(request.limit),
        accept,
    )?;
    Ok(found.into_iter().map(|(commit, _)| commit).collect())
}

/// Commits have no type, tag or store, so a filter on those leaves none.
fn wants_commits(request: &Request) -> bool {
    let filter = &request.filter;
    request.commits && filter.kinds.is_empty() && filter.tags.is_empty() && filter.scopes.is_empty()
}

fn passes(filter: &Filter, commit: &Commit) -> bool {
    filter.accepts_author(&commit.author)
        && filter.since.is_none_or(|since| commit.authored >= since)
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
