//! Whether a part of a document was imported, and so would be shown twice.
//!
//! A source may have gained text since, and that must not be hidden. So a part counts as a copy only
//! while the entries from its file have all of its lines.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use rusqlite::Result;

use crate::base::cache::Db;
use crate::base::text::digest;
use crate::index::row::Row;
use crate::model::Kind;

/// What an import may rewrite: the targets of links, and HTML's tags and comments.
static TARGETS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\]\(<[^>]*>[^)]*\)|\]\((?:[^()]|\([^()]*\))*\)|^\s*\[[^\]]*\]:.*|<[^<>]*>")
        .expect("the pattern is valid")
});

/// Sets `has_entry` and `is_copy`.
pub(super) fn compare_with_entries(db: &Db, part: &mut Row) -> Result<()> {
    let sql = "SELECT copy.lines, copy.in_force
        FROM files part JOIN files copy ON copy.source = part.source
        WHERE part.key = ? AND +copy.scope IN ('project', 'local')";
    let copies: Vec<(Vec<u8>, bool)> = db.rows(sql, [part.key], |row| row.try_into())?;
    if copies.is_empty() {
        return Ok(());
    }
    part.has_entry = part.kind == Kind::Decision;
    // A decision that was retired here does not come back with an edit of its record.
    let is_retired = part.has_entry && copies.iter().all(|&(_, is_in_force)| !is_in_force);
    let copies = Vec::from_iter(copies.into_iter().map(|(lines, _)| lines));
    part.is_copy = part.is_copy || is_retired || has_only_lines_of(db, part, &copies)?;
    Ok(())
}

fn has_only_lines_of(db: &Db, part: &Row, copies: &[Vec<u8>]) -> Result<bool> {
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
        let mut line = Cow::Borrowed(line);
        // Compiling the pattern is costly, and most lines need none.
        if line.contains([']', '<']) {
            line = Cow::Owned(TARGETS.replace_all(&line, "").into_owned());
        }
        let words = String::from_iter(line.chars().filter(|c| c.is_alphanumeric()));
        if !words.is_empty() {
            hashes.extend((digest(words) as u32).to_le_bytes());
        }
    }
    hashes
}
