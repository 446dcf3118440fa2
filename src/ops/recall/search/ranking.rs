//! The last step of ranking. The index scores an entry by its text alone. Here that score is
//! multiplied by a factor for each thing that only the project knows: what is being worked on, what
//! links to what, and what an outcome backs.

use anyhow::Result;
use serde::Serialize;

use crate::index::{Hit, Match, Part, Query};
use crate::model::{Entry, EntryId, Kind};
use crate::project::{Project, outcomes};
use crate::store::{Scope, Stored};

/// An entry is lifted if it is linked with one of this many best results.
const LEADERS: usize = 3;
/// How many of an entry's anchors are compared with the files in flight.
const CHECKED_ANCHORS: usize = 10;

const IN_FLIGHT: Boost = Boost::new("anchored to a file that you are changing", 1.2);
const LINKED: Boost = Boost::new("linked with a top result", 1.1);
const ENTRY_POINT: Boost = Boost::new("the brain's entry point", 1.2);
const EVIDENCE: Boost = Boost::new("backed by an outcome", 1.25);
const WANTED: Boost = Boost::new("of the type that was asked for", 1.15);
const QUOTES_OTHERS: Boost = Boost::new("a handoff or an outcome", 0.7);

struct Boost {
    name: &'static str,
    factor: f64,
}

impl Boost {
    const fn new(name: &'static str, factor: f64) -> Boost {
        Boost { name, factor }
    }
}

pub struct Candidate {
    pub stored: Stored,
    pub score: f64,
    pub explanation: Explanation,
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

impl Candidate {
    pub fn unranked(stored: Stored) -> Candidate {
        Candidate {
            stored,
            score: 0.0,
            explanation: Explanation::default(),
        }
    }

    fn apply(&mut self, boost: Boost) {
        self.score *= boost.factor;
        self.explanation.boosts.push(Factor {
            name: boost.name.to_owned(),
            value: boost.factor,
        });
    }
}

pub fn load(project: &Project, query: &Query, hits: Vec<Hit>) -> Vec<Candidate> {
    let mut loaded = project
        .load_all(hits.iter().map(|hit| &hit.row))
        .into_iter()
        .peekable();
    let mut candidates = Vec::new();
    for Hit { row, found } in &hits {
        // One whose file has just gone is not among the loaded.
        if let Some(stored) = loaded.next_if(|it| it.scope == row.scope && it.name == row.name) {
            candidates.push(Candidate {
                stored,
                score: found.score,
                explanation: explain(query, found),
            });
        }
    }
    candidates
}

fn explain(query: &Query, found: &Match) -> Explanation {
    let word_at = |position: usize| &query.terms[position].word;
    let mut words = Vec::new();
    for &(part, value) in &found.parts {
        let name = match part {
            Part::Word(position) => word_at(position).clone(),
            Part::Corrected(position) => format!("{} (as a typo)", word_at(position)),
            Part::Near(position) => format!("{} near the word before", word_at(position)),
        };
        let value = rounded(value);
        words.push(Factor { name, value });
    }
    Explanation {
        words,
        similarity: found.similarity.map(rounded),
        relevance: rounded(found.relevance),
        boosts: Vec::new(),
    }
}

/// The candidates that have an eligible outcome.
pub fn backed_by_outcomes(project: &Project, candidates: &[Candidate]) -> Result<Vec<EntryId>> {
    let mut ids: Vec<EntryId> = candidates
        .iter()
        .map(|candidate| candidate.stored.entry.id.clone())
        .collect();
    let outcomes = outcomes::of_subjects(project, |subject| ids.iter().any(|id| *id == *subject))?;
    ids.retain(|id| {
        outcomes
            .iter()
            .any(|outcome| outcome.eligible && *id == *outcome.subject)
    });
    Ok(ids)
}

/// Takes the candidates in the index's order.
pub fn boost_and_sort(
    project: &Project,
    query: &Query,
    candidates: &mut [Candidate],
    backed: &[EntryId],
) {
    let leaders: Vec<Entry> = candidates
        .iter()
        .take(LEADERS)
        .map(|leader| leader.stored.entry.clone())
        .collect();
    for candidate in &mut *candidates {
        for boost in boosts(project, &candidate.stored, &leaders, backed) {
            candidate.apply(boost);
        }
        if query.wanted.as_ref() == Some(&candidate.stored.entry.kind) {
            candidate.apply(WANTED);
        }
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
}

fn boosts(project: &Project, stored: &Stored, leaders: &[Entry], backed: &[EntryId]) -> Vec<Boost> {
    let entry = &stored.entry;
    let mut boosts = Vec::new();
    if is_about_a_file_in_flight(project, entry) {
        boosts.push(IN_FLIGHT);
    }
    if leaders.iter().any(|leader| are_linked(leader, entry)) {
        boosts.push(LINKED);
    }
    if stored.scope == Scope::Brain && entry.pinned {
        boosts.push(ENTRY_POINT);
    }
    if backed.contains(&entry.id) {
        boosts.push(EVIDENCE);
    }
    if quotes_others(entry) {
        boosts.push(QUOTES_OTHERS);
    }
    boosts
}

fn is_about_a_file_in_flight(project: &Project, entry: &Entry) -> bool {
    for anchor in entry.anchors.iter().take(CHECKED_ANCHORS) {
        if let Some(path) = anchor.at.reach().path() {
            let answer = project.is_in_flight(path);
            if project.or_unknown("which files you are changing", answer) == Some(true) {
                return true;
            }
        }
    }
    false
}

fn are_linked(one: &Entry, other: &Entry) -> bool {
    one.id != other.id && !quotes_others(one) && !quotes_others(other) && one.is_linked_with(other)
}

/// Handoffs and outcomes repeat other entries' titles, and should not outrank what they quote.
fn quotes_others(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Handoff | Kind::Outcome)
}

/// To three decimals, as results show scores.
pub fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
