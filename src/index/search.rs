//! Finding entries by what they say.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::corpus::{Corpus, Key};
use super::documents;
use super::entries::Index;
use super::filter::Filter;
use super::query::Query;
use super::rank::{self, Match};
use super::row::{Row, by_key, select};
use crate::base::cache::Db;
use crate::model::{Relation, Status};

/// A word that this many entries hold says little about which of them are alike.
const COMMON: usize = 200;
/// How many of a text's words are looked up to find the entries that are like it.
const TELLING_WORDS: usize = 24;
const GUESSES: usize = 3;

#[derive(Clone, Debug)]
pub struct Hit {
    pub row: Row,
    pub found: Match,
}

#[derive(Debug, Default)]
pub struct Findings {
    /// The best first. There are none unless one of them is relevant.
    pub hits: Vec<Hit>,
    /// If there are none, the entries that came nearest.
    pub guesses: Vec<Row>,
    /// If there are none, whether an entry that is retired would have answered.
    pub only_retired: bool,
}

impl Index {
    /// The best matches. `similarities` holds the question's cosine with each of the `meanings`.
    pub fn search(
        &self,
        query: &Query,
        similarities: Option<&HashMap<i64, f64>>,
        filter: &Filter,
        limit: usize,
    ) -> Result<Findings> {
        // How rare a word is depends on the documents too, whatever the filter takes.
        self.read_with_documents(|db| {
            let corpus = Corpus::open(db)?;
            let mut matches = rank::entries::by_words(&corpus, query)?;
            if let Some(similarities) = similarities {
                rank::meaning::fuse(&mut matches, &by_entry(db, similarities)?, query);
            }
            let ranked = rank::ordered(&corpus, query, matches)?;
            let best = hits(db, &ranked, filter, limit)?;
            if has_an_answer(&best) {
                return Ok(Findings {
                    hits: best,
                    ..Findings::default()
                });
            }
            let with_retired = Filter {
                all: true,
                ..filter.clone()
            };
            let nearest = best.into_iter().filter(|hit| hit.found.is_worth_a_guess());
            Ok(Findings {
                hits: Vec::new(),
                guesses: nearest.take(GUESSES).map(|hit| hit.row).collect(),
                only_retired: rank::has_an_answer(&ranked)
                    && has_an_answer(&hits(db, &ranked, &with_retired, limit)?),
            })
        })
    }

    /// A hash for each distinct text, by which its vector is cached.
    pub fn meanings(&self, with_documents: bool) -> Result<Vec<i64>> {
        self.select_meanings("GROUP BY meaning", with_documents)
    }

    /// The same, newest first, which costs several times as much.
    pub fn newest_meanings(&self, with_documents: bool) -> Result<Vec<i64>> {
        self.select_meanings("GROUP BY meaning ORDER BY max(dated) DESC", with_documents)
    }

    fn select_meanings(&self, order: &str, with_documents: bool) -> Result<Vec<i64>> {
        let all = "SELECT meaning FROM files WHERE meaning IS NOT NULL";
        if with_documents {
            return self.read_with_documents(|db| Ok(db.column(&format!("{all} {order}"), [])?));
        }
        // This keeps the query on the index of meanings, which does not have the store.
        let no_documents = "key NOT IN (SELECT key FROM files WHERE scope = 'document')";
        self.read(|db| Ok(db.column(&format!("{all} AND {no_documents} {order}"), [])?))
    }

    /// The entries with this text, or if there are none, the parts of documents.
    pub fn with_meaning(&self, meaning: i64) -> Result<Vec<Row>> {
        let entries = self.rows_where("meaning = ?", [meaning])?;
        if !entries.is_empty() {
            return Ok(entries);
        }
        self.read_with_documents(|db| Ok(documents::select(db, "meaning = ?", [meaning])?))
    }

    /// The entries in force that share the most uncommon words with a text.
    pub fn sharing_words(&self, words: &BTreeSet<String>, limit: usize) -> Result<Vec<Row>> {
        self.sharing_words_among(words, &Filter::default(), limit)
    }

    pub fn sharing_words_among(
        &self,
        words: &BTreeSet<String>,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Row>> {
        // Long words are the rare ones, so they find a near copy for the fewest lookups.
        let mut telling: Vec<&String> = words.iter().collect();
        telling.sort_by_key(|word| Reverse(word.len()));
        telling.truncate(TELLING_WORDS);
        let search = |db: &Db| {
            let corpus = Corpus::open(db)?;
            let mut matches: HashMap<Key, Match> = HashMap::new();
            for word in &telling {
                let holders = corpus.holding(word, Some(COMMON))?;
                if holders.len() == COMMON {
                    continue;
                }
                for &key in &holders {
                    let found = matches.entry(key).or_insert_with(|| Match::relevant(0.0));
                    found.score += 1.0 / (holders.len() as f64).sqrt();
                }
            }
            let hits = hits(db, &rank::best_first(matches), filter, limit)?;
            Ok(hits.into_iter().map(|hit| hit.row).collect())
        };
        if filter.documents {
            self.read_with_documents(search)
        } else {
            self.read(search)
        }
    }
}

/// The similarity of each entry whose text has one.
fn by_entry(db: &Db, by_meaning: &HashMap<i64, f64>) -> Result<Vec<(Key, f64)>> {
    let sql = "SELECT key, meaning FROM files WHERE meaning IS NOT NULL";
    let mut similarities = Vec::new();
    for (key, meaning) in db.rows(sql, [], |row| <(Key, i64)>::try_from(row))? {
        if let Some(&similarity) = by_meaning.get(&meaning) {
            similarities.push((key, similarity));
        }
    }
    Ok(similarities)
}

fn has_an_answer(hits: &[Hit]) -> bool {
    hits.iter().any(|hit| hit.found.is_relevant())
}

fn hits(db: &Db, ranked: &[(Key, Match)], filter: &Filter, limit: usize) -> Result<Vec<Hit>> {
    let mut seen = BTreeSet::new();
    let best = rank::best(ranked, limit, |key| {
        let rows = rows_for_match(db, key, filter, &mut seen)?;
        Ok((!rows.is_empty()).then_some(rows))
    })?;
    let mut hits = Vec::new();
    for (rows, found) in best {
        for row in rows {
            let found = found.clone();
            hits.push(Hit { row, found });
        }
    }
    hits.sort_by(|a, b| {
        let by_score = b.found.score.total_cmp(&a.found.score);
        by_score.then_with(|| a.row.order().cmp(&b.row.order()))
    });
    hits.truncate(limit);
    Ok(hits)
}

/// What to show for an entry that matched, apart from those `seen` before. A question in the words
/// of a superseded entry is answered by those that took its place, unless the filter takes all.
fn rows_for_match(
    db: &Db,
    key: Key,
    filter: &Filter,
    seen: &mut BTreeSet<Key>,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut pending = Vec::from_iter(by_key(db, key)?);
    if pending.is_empty() && filter.takes_documents() {
        pending.extend(documents::by_key(db, key)?);
    }
    while let Some(row) = pending.pop() {
        if !seen.insert(row.key) {
            continue;
        }
        if row.status == Status::Superseded && !filter.all {
            // The next handoff retires one too, but need not be about the same thing.
            let replacing = "key IN (SELECT key FROM links WHERE target = ? AND relation = ?)";
            let link = [row.id.as_str(), Relation::Supersedes.key()];
            pending.extend(select(db, replacing, link)?);
            if filter.takes_documents() {
                let newer = "id IN (SELECT newer FROM successions WHERE older = ?)";
                pending.extend(documents::select(db, newer, [row.id.as_str()])?);
            }
        } else if filter.accepts(db, &row)? {
            rows.push(row);
        }
    }
    Ok(rows)
}
