//! Commits that explain a choice or a revert.
//!
//! | Job | File |
//! |---|---|
//! | Taking the author's sentences out of a message | `prose` |
//! | Choosing the passage to quote, and rating it | `explanation`, with `cues` |
//! | Whether the change still stands | `remains` |
//!
//! Each message is rated once, and the cache of commits keeps the rating. Only the best are then held
//! against today's code, so the cost does not grow with history.

mod cues;
mod explanation;
mod prose;
mod remains;

use std::collections::BTreeSet;

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::candidate::{Candidate, MAX_FILES, Reason, Source};
use super::passwords::redacted;
use crate::base::text::clip;
use crate::git::Commit;
use crate::index::terms::vocabulary;
use crate::index::{CommitIndex, is_revert, own_words};
use crate::project::Project;
use explanation::{Explanation, explanation};
use remains::{Present, Remains};

/// How many of the best messages are held against today's code, beside those that were settled.
const COMPARED: usize = 400;
/// Two quotes that share so much of their words say the same.
const SAME_WORDS: f64 = 0.8;
const MAX_SUBJECT_BYTES: usize = 160;
/// With less of it left, a change was undone or written anew.
const LEAST_SHARE: f64 = 0.15;

/// The best come first.
pub fn candidates(project: &Project, since: Option<DateTime<Utc>>) -> Result<Vec<Candidate>> {
    let Some(head) = project.head() else {
        return Ok(Vec::new());
    };
    let index = CommitIndex::new(&project.caches(), &project.repo, head);
    let most = COMPARED + project.inbox().settled_candidates()?.len();
    let present = Present::new(&project.caches(), &project.repo, head);

    let newest = project.repo.commit(head)?.committed;

    let mut ranked = Vec::new();
    for commit in index.best_rated(merit_of, since, most)? {
        // Credentials are taken out of the whole message, since one may span sentences.
        let Some(explanation) = explanation_in(&commit, &redacted(&commit.raw_body)) else {
            continue;
        };
        if let Some(remains) = present.remains_of(&commit)?
            && remains.share >= LEAST_SHARE
        {
            let rank = explanation.merit
                * weight(&remains, &explanation.quote)
                * weight_for_age(&commit, newest);
            ranked.push((rank, candidate(&commit, explanation, remains)));
        }
    }
    ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    Ok(without_repeats(ranked.into_iter().map(|(_, it)| it)))
}

/// A cherry-pick, a backport and the merge that brought a commit all repeat its words, or nearly.
/// The first stays, and the others are settled along with it.
fn without_repeats(candidates: impl Iterator<Item = Candidate>) -> Vec<Candidate> {
    let mut kept: Vec<(Candidate, BTreeSet<String>)> = Vec::new();
    for candidate in candidates {
        let words = vocabulary(&candidate.quote);
        let says_the_same = |other: &BTreeSet<String>| {
            let (fewer, more) = (words.len().min(other.len()), words.len().max(other.len()));
            let enough = SAME_WORDS * more as f64;
            fewer as f64 >= enough && words.intersection(other).count() as f64 >= enough
        };
        match kept.iter_mut().find(|(_, other)| says_the_same(other)) {
            Some((first, _)) if first.id == candidate.id => {}
            Some((first, _)) => first.other_ids.push(candidate.id),
            None => kept.push((candidate, words)),
        }
    }
    kept.into_iter().map(|(candidate, _)| candidate).collect()
}

fn merit_of(commit: &Commit) -> f64 {
    explanation_in(commit, &commit.raw_body).map_or(0.0, |it| it.merit)
}

fn explanation_in(commit: &Commit, body: &str) -> Option<Explanation> {
    if body.is_empty() || commit.is_by_a_bot() {
        return None;
    }
    explanation(&commit.raw_subject, &own_words(body), undoes(commit))
}

/// A revert of a revert brings something back, which is a choice like any other.
fn undoes(commit: &Commit) -> bool {
    let subject = commit.raw_subject.to_lowercase();
    let brings_back = subject.starts_with("revert \"revert") || subject.starts_with("reapply");
    let says_so = subject.starts_with("revert") || subject.contains(": revert ");
    // A squash lists the subjects that it gathers, and a revert among them is not its point.
    let is_a_squash = commit.raw_body.matches("\n\n* ").count() > 1;
    (says_so || is_revert(commit) && !is_a_squash) && !brings_back
}

/// By how much the state of the code lowers what a message is worth.
fn weight(remains: &Remains, quote: &str) -> f64 {
    let words = vocabulary(quote);
    let is_in_comments = words.intersection(&remains.commented).count() * 3 > words.len() * 2;
    let mut weight = 0.4 + 0.6 * remains.share;
    for (applies, share) in [
        // The code shows it already.
        (is_in_comments, 0.7),
        (remains.is_secondary, 0.6),
        (remains.is_sweeping, 0.85),
    ] {
        if applies {
            weight *= share;
        }
    }
    weight
}

/// The platforms and libraries that a reason speaks of go away, although the code may stay. A revert
/// ages faster, since what failed is often tried again.
fn weight_for_age(commit: &Commit, newest: DateTime<Utc>) -> f64 {
    let years = (newest - commit.authored).num_days().max(0) as f64 / 365.0;
    let halved_after = if undoes(commit) { 12.0 } else { 20.0 };
    1.0 / (1.0 + years / halved_after)
}

fn candidate(commit: &Commit, explanation: Explanation, remains: Remains) -> Candidate {
    Candidate {
        id: Candidate::id_of(&explanation.quote),
        reason: if undoes(commit) {
            Reason::Revert
        } else {
            Reason::Choice
        },
        quote: explanation.quote,
        context: Some(clip(&redacted(&commit.subject()), MAX_SUBJECT_BYTES).into_owned()),
        message: None,
        reply: None,
        files: remains.files.into_iter().take(MAX_FILES).collect(),
        source: Source::Commit {
            commit: commit.id.to_string(),
        },
        date: Some(commit.authored),
        conversations: 0,
        other_ids: Vec::new(),
    }
}
