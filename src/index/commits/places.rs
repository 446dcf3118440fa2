//! Gives each change one place among the results, however many commits tell of it. A merge shares
//! its place with the commits that it brought, and a commit with its copies on other branches.

use std::collections::HashSet;

use anyhow::Result;

use crate::base::cache::{Db, damage};
use crate::git::{Commit, Oid, Repo};
use crate::index::Query;
use crate::index::corpus::Key;
use crate::index::rank::{self, Match};

/// For a version bump, and a commit that changes only tests or the changelog.
const CHORE_FACTOR: f64 = 0.8;
/// A question with one of these stems may be about just such a commit.
const CHORE_WORDS: [&str; 8] = [
    "test",
    "bump",
    "upgrad",
    "depend",
    "dep",
    "releas",
    "version",
    "changelog",
];
/// However few are shown, an answer is sought among this many.
const JUDGED: usize = 5;

struct Candidate {
    key: Key,
    commit: Commit,
    found: Match,
    /// A candidate that has one of these too takes the same place.
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mark {
    Change(i64),
    Merge(Key),
}

/// The commits for the best `limit` places, or none if none of them is relevant. Of equals, the
/// newer comes first.
pub fn best(
    (db, repo): (&Db, &Repo),
    query: &Query,
    ranked: &[(Key, Match)],
    limit: usize,
    accept: impl Fn(&Commit) -> Result<bool>,
) -> Result<Vec<Commit>> {
    if !rank::has_an_answer(ranked) {
        return Ok(Vec::new());
    }
    let is_about_chores = query
        .terms
        .iter()
        .any(|it| CHORE_WORDS.contains(&&*it.stem));
    let wanted = limit.max(JUDGED);
    let mut places: Vec<Candidate> = Vec::new();
    let mut taken = HashSet::new();
    // A chore waits here until no other commit can score more. The best is the last.
    let mut waiting: Vec<Candidate> = Vec::new();
    let mut equals = ranked
        .chunk_by(|(_, a), (_, b)| a.score == b.score)
        .peekable();
    while places.len() < wanted {
        let next_score = equals.peek().map(|next| next[0].1.score);
        let is_due = |best: &mut Candidate| next_score.is_none_or(|next| best.found.score > next);
        if let Some(next) = waiting.pop_if(is_due) {
            if (places.first()).is_some_and(|first| next.found.is_far_weaker_than(&first.found)) {
                break;
            }
            if next.marks.iter().all(|mark| !taken.contains(mark)) && accept(&next.commit)? {
                taken.extend(next.marks.iter().copied());
                places.push(next);
            }
        } else if let Some(next) = equals.next() {
            for (key, found) in next {
                waiting.push(Candidate::read(db, repo, *key, found, is_about_chores)?);
            }
            waiting.sort_by(|a, b| {
                let by_score = a.found.score.total_cmp(&b.found.score);
                by_score
                    .then((a.commit.committed, a.commit.id).cmp(&(b.commit.committed, b.commit.id)))
            });
        } else {
            break;
        }
    }
    if !places.iter().any(|place| place.found.is_relevant()) {
        return Ok(Vec::new());
    }
    let mut commits = Vec::new();
    for place in places.into_iter().take(limit) {
        let sole = sole_commit(db, repo, &place, ranked)?;
        commits.push(match sole {
            Some(commit) if accept(&commit)? => commit,
            _ => place.commit,
        });
    }
    Ok(commits)
}

impl Candidate {
    fn read(
        db: &Db,
        repo: &Repo,
        key: Key,
        found: &Match,
        is_about_chores: bool,
    ) -> Result<Candidate> {
        let sql = "SELECT id, change, is_chore FROM commits WHERE key = ?";
        let row = db
            .rows(sql, [key], |row| <(String, i64, bool)>::try_from(row))?
            .pop();
        let (id, change, is_chore) = row.ok_or_else(|| damage("a commit's row is missing"))?;
        let commit = repo.commit(parse_id(&id)?)?;

        let merges = db.column("SELECT key FROM brought WHERE id = ?", [&id])?;
        let mut marks = Vec::from_iter(merges.into_iter().map(Mark::Merge));
        marks.push(Mark::Change(change));
        marks.extend(commit.is_merge().then_some(Mark::Merge(key)));
        let mut found = found.clone();
        if is_chore && !is_about_chores {
            found.score *= CHORE_FACTOR;
        }
        Ok(Candidate {
            key,
            commit,
            found,
            marks,
        })
    }
}

/// The one commit that a merge brought, if that matches too. It has the author's own message.
fn sole_commit(
    db: &Db,
    repo: &Repo,
    place: &Candidate,
    ranked: &[(Key, Match)],
) -> Result<Option<Commit>> {
    if !place.commit.is_merge() {
        return Ok(None);
    }
    let sql = "SELECT commits.key, id FROM brought JOIN commits USING (id) WHERE brought.key = ?";
    let brought = db.rows(sql, [place.key], |row| <(Key, String)>::try_from(row))?;
    let matches = |key: &Key| {
        let mut others = ranked
            .iter()
            .take_while(|(_, it)| !it.is_far_weaker_than(&place.found));
        others.any(|(own, _)| own == key)
    };
    match &brought[..] {
        [(key, id)] if matches(key) => Ok(Some(repo.commit(parse_id(id)?)?)),
        _ => Ok(None),
    }
}

pub fn parse_id(id: &str) -> rusqlite::Result<Oid> {
    Oid::parse(id).ok_or_else(|| damage("a commit's id is garbled"))
}
