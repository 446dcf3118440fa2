//! Whether a part of a document was imported, and so would be shown twice.
//!
//! A record has one copy, which stands for it from then on. An instruction file may have gained
//! sections since, and those must not be hidden. So a section counts as imported only while the
//! entries from its file have all of its lines.

use std::collections::HashSet;

use rusqlite::Result;

use crate::base::cache::Db;
use crate::base::text::digest;
use crate::index::row::Row;
use crate::model::Kind;

pub(super) fn has_imported_copy(db: &Db, part: &Row) -> Result<bool> {
    let sql = "SELECT copy.lines FROM files part JOIN files copy ON copy.source = part.source
        WHERE part.key = ? AND +copy.scope IN ('project', 'local')";
    let copies: Vec<Vec<u8>> = db.column(sql, [part.key])?;
    if copies.is_empty() || part.kind == Kind::Decision {
        return Ok(!copies.is_empty());
    }
    let copied: HashSet<_> = copies.iter().flat_map(|it| it.as_chunks::<4>().0).collect();
    let own: Vec<Vec<u8>> = db.column("SELECT lines FROM files WHERE key = ?", [part.key])?;
    let mut own_lines = own.iter().flat_map(|it| it.as_chunks::<4>().0);
    Ok(own_lines.all(|line| copied.contains(line)))
}

/// Four bytes for each line that has words. An import changes links and markup, so those do not
/// count.
pub fn line_hashes(text: &str) -> Vec<u8> {
    let mut hashes = Vec::new();
    for line in text.lines() {
        let before_links = line.split('[').next().unwrap_or_default();
        let words = String::from_iter(before_links.chars().filter(|c| c.is_alphanumeric()));
        if !words.is_empty() {
            hashes.extend((digest(words) as u32).to_le_bytes());
        }
    }
    hashes
}
