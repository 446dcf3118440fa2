//! Which entries a question is about.

use chrono::{DateTime, Utc};
use rusqlite::{Result, params};

use super::documents;
use super::row::Row;
use crate::base::cache::Db;
use crate::model::{Kind, Location, NamedKind};
use crate::store::Scope;

/// Entries pass if they have one of the kinds, all of the tags, and an anchor on one of the paths.
/// An empty list asks for nothing.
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
    /// Documents too, unless `scopes` names stores. They also pass if it names theirs.
    pub documents: bool,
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

    pub fn takes_documents(&self) -> bool {
        self.documents && self.scopes.is_empty() || self.scopes.contains(&Scope::Document)
    }

    /// Whether it asks for some of a store's entries and not others. It is taken apart with no `..`,
    /// so that a new field does not compile until it is answered for.
    pub fn narrows_within_stores(&self) -> bool {
        let Filter {
            kinds,
            tags,
            paths,
            since,
            author,
            pinned,
            scopes: _,
            // These let more through, not less.
            all: _,
            documents: _,
        } = self;
        !kinds.is_empty()
            || !tags.is_empty()
            || !paths.is_empty()
            || since.is_some()
            || author.is_some()
            || *pinned
    }

    pub fn accepts_author(&self, author: &str) -> bool {
        match &self.author {
            Some(wanted) => author.to_lowercase().contains(&wanted.to_lowercase()),
            None => true,
        }
    }

    /// Those of the rows that pass, in their order.
    pub(super) fn apply(&self, db: &Db, rows: Vec<Row>) -> Result<Vec<Row>> {
        let mut kept = Vec::new();
        for row in rows {
            if self.accepts(db, &row)? {
                kept.push(row);
            }
        }
        Ok(kept)
    }

    /// What the row itself can answer comes first, since the rest takes lookups.
    pub(super) fn accepts(&self, db: &Db, row: &Row) -> Result<bool> {
        Ok((self.all || row.status.in_force())
            && self.accepts_scope(row)
            && (row.pinned || !self.pinned)
            && (self.since.is_none() || row.dated >= self.since)
            && self.accepts_author(row.author.as_deref().unwrap_or(""))
            && self.accepts_kind(db, row)?
            && self.accepts_tags(db, row)?
            && self.accepts_anchors(db, row)?)
    }

    /// A copy would only repeat its original, unless its own store alone is asked for.
    fn accepts_scope(&self, row: &Row) -> bool {
        if row.is_copy {
            self.scopes == [row.scope]
        } else if row.scope == Scope::Document {
            self.takes_documents()
        } else {
            self.scopes.is_empty() || self.scopes.contains(&row.scope)
        }
    }

    /// A name such as `architectural-decision` asks for a tag too, but only of its own type.
    fn accepts_kind(&self, db: &Db, row: &Row) -> Result<bool> {
        for named in self.kinds.iter().filter(|named| named.kind == row.kind) {
            match named.tag {
                Some(tag) if !has_tag(db, row, tag)? => {}
                _ => return Ok(true),
            }
        }
        Ok(self.kinds.is_empty())
    }

    fn accepts_tags(&self, db: &Db, row: &Row) -> Result<bool> {
        for tag in &self.tags {
            if !has_tag(db, row, tag)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn accepts_anchors(&self, db: &Db, row: &Row) -> Result<bool> {
        if self.paths.is_empty() {
            return Ok(true);
        }
        if row.scope == Scope::Document {
            return documents::concerns(db, row, &self.paths);
        }
        for at in db.column::<Location>("SELECT at FROM anchors WHERE key = ?", [row.key])? {
            let reach = at.reach();
            if self.paths.iter().any(|path| reach.meets(path)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn has_tag(db: &Db, row: &Row, tag: &str) -> Result<bool> {
    let mut lookup = db.prepare_cached("SELECT 1 FROM tags WHERE key = ? AND tag = ?")?;
    lookup.exists(params![row.key, tag.to_lowercase()])
}
