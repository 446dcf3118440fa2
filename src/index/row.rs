//! An entry as the cache gives it back.

use std::cmp::Reverse;
use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Params, Result};

use super::corpus::Key;
use crate::base::cache::{Db, damage};
use crate::model::{EntryId, Kind, Location, Status};
use crate::store::Scope;

/// The columns of the view `entries` that a row is made of.
const COLUMNS: [&str; 14] = [
    "key",
    "scope",
    "name",
    "id",
    "kind",
    "title",
    "status",
    "has_successor",
    "label",
    "dated",
    "author",
    "branch",
    "pinned",
    "is_copy",
];

/// Enough of an entry to choose it. What is shown is read from its file.
#[derive(Clone, Debug)]
pub struct Row {
    pub(super) key: Key,
    pub scope: Scope,
    pub name: String,
    pub id: EntryId,
    pub kind: Kind,
    pub title: String,
    /// The status in effect, which another entry's link may have changed from what the file says.
    pub status: Status,
    pub label: Option<String>,
    pub dated: Option<DateTime<Utc>>,
    pub author: Option<String>,
    pub branch: Option<String>,
    pub(super) pinned: bool,
    /// It is the brain's copy of an entry that is here too, and not marked as retired. Or it is
    /// the part of a document that another document, or an imported entry, has too.
    pub is_copy: bool,
    /// It is a decision record that has been imported. Unless it is a copy, it says more than its
    /// entry.
    pub has_entry: bool,
}

impl Row {
    /// Newest first, and the same in every cache.
    pub fn order(&self) -> impl Ord + use<'_> {
        (Reverse(self.dated), self.scope, &self.name)
    }

    fn read(row: &rusqlite::Row<'_>) -> Result<Row> {
        let kind = column(row, "kind")?;
        let written = Status::parse(&column::<String>(row, "status")?, &kind)
            .ok_or_else(|| damage("an entry has an unknown status"))?;
        let dated = match column(row, "dated")? {
            Some(seconds) => Some(
                DateTime::from_timestamp(seconds, 0)
                    .ok_or_else(|| damage("an entry has an impossible date"))?,
            ),
            None => None,
        };
        Ok(Row {
            key: column(row, "key")?,
            scope: column(row, "scope")?,
            name: column(row, "name")?,
            id: column(row, "id")?,
            kind,
            title: column(row, "title")?,
            status: written.in_effect(column(row, "has_successor")?),
            label: column(row, "label")?,
            dated,
            author: column(row, "author")?,
            branch: column(row, "branch")?,
            pinned: column(row, "pinned")?,
            is_copy: column(row, "is_copy")?,
            has_entry: false,
        })
    }
}

/// The entries for which a condition in SQL holds, newest first.
pub fn select(db: &Db, condition: &str, params: impl Params) -> Result<Vec<Row>> {
    select_from(db, "entries", condition, params)
}

pub fn select_from(db: &Db, view: &str, condition: &str, params: impl Params) -> Result<Vec<Row>> {
    static NAMES: LazyLock<String> = LazyLock::new(|| COLUMNS.join(", "));
    let sql = format!("SELECT {} FROM {view} WHERE {condition}", *NAMES);
    let mut rows = db.rows(&sql, params, Row::read)?;
    rows.sort_by(|a, b| a.order().cmp(&b.order()));
    Ok(rows)
}

pub fn by_key(db: &Db, key: Key) -> Result<Option<Row>> {
    Ok(select(db, "key = ?", [key])?.pop())
}

/// `row.get(name)` would ask SQLite for the names of the columns, for each value of each row.
fn column<T: FromSql>(row: &rusqlite::Row<'_>, name: &str) -> Result<T> {
    match COLUMNS.iter().position(|column| *column == name) {
        Some(position) => row.get(position),
        None => Err(rusqlite::Error::InvalidColumnName(name.to_owned())),
    }
}

/// A value that does not parse is damage. It fails as SQLite's own errors do, and so rebuilds.
fn parsed<T>(value: ValueRef<'_>, parse: impl Fn(&str) -> Option<T>) -> FromSqlResult<T> {
    parse(value.as_str()?).ok_or(FromSqlError::InvalidType)
}

impl FromSql for Scope {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let by_name = |name: &str| {
            let mut scopes = Scope::ALL.into_iter().chain([Scope::Document]);
            scopes.find(|scope| scope.name() == name)
        };
        parsed(value, by_name)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// One that did not would look like damage, and rebuild the cache on every call.
    #[test]
    fn every_status_reads_back_from_its_name() {
        for kind in Kind::BUILT_IN {
            for &status in Status::all_for(&kind) {
                assert_eq!(Status::parse(status.name(), &kind), Some(status));
            }
        }
    }
}
