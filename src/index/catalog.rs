//! Questions about entries, answered from the cache without reading their files.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use chrono::{DateTime, Utc};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Params, params};

use super::corpus::{Corpus, Key};
use super::{Index, Match, Query, rank};
use crate::base::cache::Db;
use crate::model::target::Reach;
use crate::model::{Anchor, EntryId, Kind, Location, NamedKind, Status};
use crate::store::Scope;

const SELECT: &str = "
    SELECT key, scope, name, id, kind, title, status, label, dated, author, branch,
        in_force AND EXISTS (SELECT 1 FROM links WHERE target = id AND retires), pinned,
        scope = 'brain' AND EXISTS (SELECT 1 FROM files own WHERE own.meaning = files.meaning AND own.scope != 'brain' AND own.in_force)
    FROM files WHERE id IS NOT NULL AND";
/// A word that more entries hold than this says little about which of them are alike.
const COMMON: i64 = 200;

/// Enough of an entry to choose it. What is shown is read from its file.
#[derive(Clone, Debug)]
pub struct Row {
    key: Key,
    pub scope: Scope,
    pub name: String,
    pub id: EntryId,
    pub kind: Kind,
    pub title: String,
    /// `superseded` once another entry says so, whatever the file does.
    pub status: Status,
    pub label: Option<String>,
    pub dated: Option<DateTime<Utc>>,
    pub author: Option<String>,
    pub branch: Option<String>,
    pinned: bool,
    /// It is the brain's copy of an entry that is in force here.
    pub is_copy: bool,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub row: Row,
    pub found: Match,
}

/// Entries pass if they have one of the kinds, all of the tags, and an anchor on one of the paths.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub kinds: Vec<NamedKind>,
    pub tags: Vec<String>,
    pub paths: Vec<String>,
    pub since: Option<DateTime<Utc>>,
    pub author: Option<String>,
    pub scopes: Vec<Scope>,
    pub pinned: bool,
    /// Retired entries too.
    pub all: bool,
}

impl Filter {
    pub fn kind(kind: Kind) -> Filter {
        Filter {
            kinds: vec![kind.into()],
            ..Filter::default()
        }
    }

    /// Project and local entries, without the brain's.
    pub fn own() -> Filter {
        Filter {
            scopes: vec![Scope::Project, Scope::Local],
            ..Filter::default()
        }
    }

    pub fn accepts_author(&self, author: &str) -> bool {
        self.author
            .as_ref()
            .is_none_or(|wanted| author.to_lowercase().contains(&wanted.to_lowercase()))
    }

    /// A name such as `architectural-decision` asks for a tag too, but only of entries of that type.
    fn accepts_kind(&self, db: &Db, row: &Row) -> rusqlite::Result<bool> {
        for named in self.kinds.iter().filter(|named| named.kind == row.kind) {
            let Some(tag) = named.tag else {
                return Ok(true);
            };
            let sql = "SELECT 1 FROM tags WHERE key = ? AND tag = ?";
            if db.prepare_cached(sql)?.exists(params![row.key, tag])? {
                return Ok(true);
            }
        }
        Ok(self.kinds.is_empty())
    }

    fn accepts(&self, db: &Db, row: &Row) -> rusqlite::Result<bool> {
        let mut passes = (self.all || row.status.in_force())
            && (!row.is_copy || self.scopes == [Scope::Brain])
            && (!self.pinned || row.pinned)
            && (self.scopes.is_empty() || self.scopes.contains(&row.scope))
            && (self.since.is_none() || row.dated >= self.since)
            && self.accepts_author(row.author.as_deref().unwrap_or_default());
        passes = passes && self.accepts_kind(db, row)?;
        if passes && !self.tags.is_empty() {
            let tags: Vec<String> = db.column("SELECT tag FROM tags WHERE key = ?", [row.key])?;
            passes = self
                .tags
                .iter()
                .all(|tag| tags.contains(&tag.to_lowercase()));
        }
        if passes && !self.paths.is_empty() {
            let anchors: Vec<String> =
                db.column("SELECT at FROM anchors WHERE key = ?", [row.key])?;
            passes = anchors
                .iter()
                .map(|at| Reach::of(at))
                .any(|reach| self.paths.iter().any(|path| reach.meets(path)));
        }
        Ok(passes)
    }
}

impl Index {
    /// Newest first.
    pub fn list(&self, filter: &Filter) -> Result<Vec<Row>> {
        self.read(|db| {
            let rows = match &filter.kinds[..] {
                [named] => select(db, "kind = ?", [named.kind.name()])?,
                _ => select(db, "1", [])?,
            };
            passing(db, rows, filter)
        })
    }

    /// The newest `limit` entries of a type that are in force, and how many there are in all.
    pub fn newest(&self, kind: &Kind, limit: usize) -> Result<(Vec<Row>, usize)> {
        // `files_by_kind` holds every column named here, in this order, so no row is read only to be counted.
        const LIVE: &str =
            "kind = ?1 AND in_force = 1 AND id NOT IN (SELECT target FROM links WHERE retires)";
        self.read(|db| {
            let rows = select(
                db,
                &format!("{LIVE} ORDER BY dated DESC, scope DESC, name LIMIT ?2"),
                params![kind.name(), limit as i64],
            )?;
            let count = || {
                db.query_row(
                    &format!("SELECT count(*) FROM files WHERE {LIVE}"),
                    [kind.name()],
                    |row| row.get::<_, u32>(0),
                )
            };
            let total = if rows.len() < limit {
                rows.len()
            } else {
                count()? as usize
            };
            Ok((rows, total))
        })
    }

    pub fn pinned(&self) -> Result<Vec<Row>> {
        self.read(|db| passing(db, select(db, "pinned", [])?, &Filter::default()))
    }

    pub fn with_id(&self, id: &str) -> Result<Vec<Row>> {
        self.read(|db| Ok(select(db, "id = ?", [id])?))
    }

    /// The entries that a lower-case name could mean: by id, else label, else slug, else the start of an id.
    pub fn named(&self, name: &str) -> Result<Vec<Row>> {
        let conditions = [
            "id = ?1",
            "(label = upper(?1) OR instr(?1, '.') AND label = upper(substr(?1, 1, instr(?1, '.') - 1))
                AND instr(id, substr(?1, instr(?1, '.') + 1)) = 1)",
            "(slug = ?1 OR slug || '-' || id = ?1)",
            "length(?1) >= 4 AND instr(id, ?1) = 1",
        ];
        self.read(|db| {
            let mut found = conditions
                .iter()
                .map(|condition| select(db, condition, [name]));
            Ok(found
                .find(|rows| !rows.as_ref().is_ok_and(Vec::is_empty))
                .transpose()?
                .unwrap_or_default())
        })
    }

    pub fn labelled(&self, label: &str) -> Result<Vec<Row>> {
        self.read(|db| Ok(select(db, "label = ?", [label])?))
    }

    pub fn titled(&self, kind: &Kind, title: &str) -> Result<Vec<Row>> {
        self.read(|db| Ok(select(db, "kind = ? AND title = ?", [kind.name(), title])?))
    }

    /// The entries that supersede this one, or follow it as a handoff.
    pub fn successors(&self, id: &str) -> Result<Vec<Row>> {
        self.read(|db| {
            Ok(select(
                db,
                "key IN (SELECT key FROM links WHERE target = ? AND retires)",
                [id],
            )?)
        })
    }

    /// The entries with a link to any of these names.
    pub fn linking_to(&self, names: &[String]) -> Result<Vec<Row>> {
        let condition =
            "key IN (SELECT key FROM links WHERE target IN (SELECT value FROM json_each(?)))";
        self.read(|db| Ok(select(db, condition, [serde_json::to_string(names)?])?))
    }

    /// The project and local entries in force that have any anchor, each with its anchors.
    pub fn anchored(&self) -> Result<Vec<(Row, Vec<Anchor>)>> {
        self.read(|db| {
            let mut anchors: HashMap<Key, Vec<Anchor>> = HashMap::new();
            let read = |row: &rusqlite::Row<'_>| {
                Ok((
                    row.get(0)?,
                    Anchor {
                        at: row.get(1)?,
                        hash: row.get(2)?,
                    },
                ))
            };
            for (key, anchor) in db.rows(
                "SELECT DISTINCT key, at, nullif(hash, '') FROM anchors",
                [],
                read,
            )? {
                anchors.entry(key).or_default().push(anchor);
            }
            let rows = passing(
                db,
                select(db, "key IN (SELECT key FROM anchors)", [])?,
                &Filter::own(),
            )?;
            Ok(rows
                .into_iter()
                .filter_map(|row| anchors.remove(&row.key).map(|own| (row, own)))
                .collect())
        })
    }

    /// The distinct files and folders that anchors name.
    pub fn anchored_paths(&self) -> Result<Vec<String>> {
        self.read(|db| {
            Ok(db.column(
                "SELECT DISTINCT place FROM anchors WHERE place NOT GLOB '*[#:*?{]*' ORDER BY place",
                [],
            )?)
        })
    }

    /// The entries with an anchor on one of these files, the most narrowly anchored first.
    pub fn anchored_to(&self, files: &[impl AsRef<str>], filter: &Filter) -> Result<Vec<Row>> {
        let mut under: HashMap<&str, Vec<&str>> = HashMap::new();
        for file in files.iter().map(AsRef::as_ref) {
            let folders = file.match_indices('/').map(|(at, _)| &file[..at]);
            for place in folders.chain(["", file]) {
                under.entry(place).or_default().push(file);
            }
        }
        self.read(|db| {
            let mut breadth: HashMap<Key, usize> = HashMap::new();
            for (place, files) in &under {
                let sql = "SELECT key, at FROM anchors WHERE place = ?";
                for (key, at) in db.rows(sql, [place], |row| {
                    Ok((row.get(0)?, row.get::<_, String>(1)?))
                })? {
                    let reach = Reach::of(&at);
                    if let Some(file) = files.iter().find(|file| reach.covers(file)) {
                        let own = file[place.len()..].split_terminator('/').count();
                        breadth
                            .entry(key)
                            .and_modify(|least| *least = own.min(*least))
                            .or_insert(own);
                    }
                }
            }
            let rows = breadth
                .keys()
                .filter_map(|&key| by_key(db, key).transpose())
                .collect::<Result<_, _>>()?;
            let mut rows = passing(db, rows, filter)?;
            rows.sort_by_key(|row| breadth[&row.key]);
            Ok(rows)
        })
    }

    /// The best matches. Unless the filter takes retired entries, a superseded one stands for its successors.
    pub fn search(
        &self,
        query: &Query,
        similarities: Option<&HashMap<i64, f64>>,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        self.read(|db| {
            let corpus = Corpus::open(db)?;
            let mut matches = rank::by_words(&corpus, query)?;
            if let Some(similarities) = similarities {
                let known = db.rows(
                    "SELECT key, meaning FROM files WHERE meaning IS NOT NULL",
                    [],
                    |row| Ok((row.get(0)?, row.get(1)?)),
                )?;
                let known: Vec<(Key, f64)> = known
                    .into_iter()
                    .filter_map(|(key, meaning)| Some((key, *similarities.get(&meaning)?)))
                    .collect();
                rank::fuse(&mut matches, &known);
            }
            hits(db, rank::ordered(&corpus, query, matches)?, filter, limit)
        })
    }

    /// A hash for each distinct text, by which its vector is cached. Newest first.
    pub fn meanings(&self) -> Result<Vec<i64>> {
        let sql = "SELECT meaning FROM files WHERE meaning IS NOT NULL GROUP BY meaning ORDER BY max(dated) DESC";
        self.read(|db| Ok(db.column(sql, [])?))
    }

    pub fn with_meaning(&self, meaning: i64) -> Result<Option<Row>> {
        self.read(|db| Ok(select(db, "meaning = ? LIMIT 1", [meaning])?.pop()))
    }

    /// The entries in force that share the most uncommon words with a text.
    pub fn sharing_words(&self, words: &BTreeSet<String>, limit: usize) -> Result<Vec<Row>> {
        self.read(|db| {
            let corpus = Corpus::open(db)?;
            // Long words are the rare ones, so they find a near copy for the fewest lookups.
            let mut telling: Vec<&String> = words.iter().collect();
            telling.sort_by_key(|word| std::cmp::Reverse(word.len()));
            let mut shared: HashMap<Key, Match> = HashMap::new();
            for word in telling.into_iter().take(24) {
                let holders = corpus.holding(word, COMMON)?;
                for &key in holders.iter().filter(|_| (holders.len() as i64) < COMMON) {
                    shared
                        .entry(key)
                        .or_insert_with(|| Match {
                            relevance: 1.0,
                            ..Match::default()
                        })
                        .score += 1.0 / (holders.len() as f64).sqrt();
                }
            }
            let mut ranked: Vec<_> = shared.into_iter().collect();
            ranked.sort_unstable_by(|a, b| b.1.score.total_cmp(&a.1.score));
            Ok(hits(db, ranked, &Filter::default(), limit)?
                .into_iter()
                .map(|hit| hit.row)
                .collect())
        })
    }
}

fn hits(db: &Db, ranked: Vec<(Key, Match)>, filter: &Filter, limit: usize) -> Result<Vec<Hit>> {
    let mut seen = BTreeSet::new();
    let taken = rank::best(ranked, limit, |key| {
        let mut pending = Vec::from_iter(by_key(db, key)?);
        let mut standing_for = Vec::new();
        while let Some(row) = pending.pop() {
            if !seen.insert(row.key) {
                continue;
            } else if row.status == Status::Superseded && !filter.all {
                let successors =
                    "key IN (SELECT key FROM links WHERE target = ? AND relation = 'supersedes')";
                pending.extend(select(db, successors, [row.id.as_str()])?);
            } else if filter.accepts(db, &row)? {
                standing_for.push(row);
            }
        }
        Ok(Some(standing_for).filter(|rows| !rows.is_empty()))
    })?;
    let mut hits: Vec<Hit> = taken
        .into_iter()
        .flat_map(|(rows, found)| {
            rows.into_iter().map(move |row| Hit {
                row,
                found: found.clone(),
            })
        })
        .collect();
    hits.sort_by(|a, b| {
        b.found
            .score
            .total_cmp(&a.found.score)
            .then_with(|| a.row.order().cmp(&b.row.order()))
    });
    hits.truncate(limit);
    Ok(hits)
}

impl Row {
    /// Newest first, and the same in every cache.
    pub fn order(&self) -> impl Ord + use<'_> {
        (std::cmp::Reverse(self.dated), self.scope, &self.name)
    }
}

fn passing(db: &Db, rows: Vec<Row>, filter: &Filter) -> Result<Vec<Row>> {
    let mut kept = Vec::new();
    for row in rows {
        if filter.accepts(db, &row)? {
            kept.push(row);
        }
    }
    kept.sort_by(|a, b| a.order().cmp(&b.order()));
    Ok(kept)
}

fn by_key(db: &Db, key: Key) -> rusqlite::Result<Option<Row>> {
    Ok(select(db, "key = ?", [key])?.pop())
}

fn select(db: &Db, condition: &str, params: impl Params) -> rusqlite::Result<Vec<Row>> {
    let mut rows = db.rows(&format!("{SELECT} {condition}"), params, |row| {
        let (scope, kind, status): (String, Kind, String) = (row.get(1)?, row.get(4)?, row.get(6)?);
        Ok(Row {
            key: row.get(0)?,
            scope: Scope::ALL
                .into_iter()
                .find(|known| known.name() == scope)
                .unwrap_or(Scope::Project),
            name: row.get(2)?,
            id: row.get(3)?,
            title: row.get(5)?,
            status: if row.get(11)? {
                Status::Superseded
            } else {
                Status::parse(&status, &kind).unwrap_or_default()
            },
            label: row.get(7)?,
            dated: row
                .get::<_, Option<i64>>(8)?
                .and_then(|seconds| DateTime::from_timestamp(seconds, 0)),
            author: row.get(9)?,
            branch: row.get(10)?,
            pinned: row.get(12)?,
            is_copy: row.get(13)?,
            kind,
        })
    })?;
    rows.sort_by(|a, b| a.order().cmp(&b.order()));
    Ok(rows)
}

/// A value that does not parse is damage, which fails as SQLite's own errors do.
fn parsed<T>(value: ValueRef<'_>, parse: impl Fn(&str) -> Option<T>) -> FromSqlResult<T> {
    parse(value.as_str()?).ok_or(FromSqlError::InvalidType)
}

impl FromSql for EntryId {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        parsed(value, EntryId::parse)
    }
}

impl FromSql for Kind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(parsed(value, Kind::parse)?.kind)
    }
}

impl FromSql for Location {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        parsed(value, Location::parse)
    }
}
