//! Looking entries up by name, type, link or anchor, without reading their files.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use rusqlite::{Params, params};

use super::corpus::Key;
use super::documents;
use super::entries::Index;
use super::filter::Filter;
use super::row::{Row, by_key, select};
use crate::base::cache::Db;
use crate::model::{Anchor, Kind, Location};

pub struct Newest {
    pub rows: Vec<Row>,
    /// With those beyond the limit.
    pub total: usize,
}

pub struct Anchored {
    pub row: Row,
    pub anchors: Vec<Anchor>,
}

impl Index {
    /// Newest first, as are all rows unless a method says otherwise.
    pub fn list(&self, filter: &Filter) -> Result<Vec<Row>> {
        let mut rows = self.read(|db| {
            let rows = match &filter.kinds[..] {
                [named] => select(db, "kind = ?", [named.kind.name()])?,
                _ => select(db, "true", [])?,
            };
            Ok(filter.apply(db, rows)?)
        })?;
        if filter.takes_documents() {
            let parts = |db: &Db| Ok(filter.apply(db, documents::select(db, "true", [])?)?);
            rows.extend(self.read_with_documents(parts)?);
            rows.sort_by(|a, b| a.order().cmp(&b.order()));
        }
        Ok(rows)
    }

    /// The start of what `list` gives for a type, and the length of it all.
    pub fn newest(&self, kind: &Kind, limit: usize) -> Result<Newest> {
        // This is `Status::in_effect` as a condition, and a test holds the two together. With it
        // `files_by_kind` answers alone, so no row is read only to be counted.
        let in_force = "kind = ?1 AND in_force = 1 AND +scope != 'document'
            AND id NOT IN (SELECT target FROM retirements)";
        self.read(|db| {
            let first = format!("{in_force} ORDER BY dated DESC, scope DESC, name LIMIT ?2");
            let rows = select(db, &first, params![kind.name(), limit as i64])?;
            let mut total = rows.len();
            if total == limit {
                let count = format!("SELECT count(*) FROM files WHERE {in_force}");
                let mut count = db.prepare_cached(&count)?;
                total = count.query_row([kind.name()], |row| row.get::<_, u32>(0))? as usize;
            }
            Ok(Newest { rows, total })
        })
    }

    pub fn pinned(&self) -> Result<Vec<Row>> {
        self.read(|db| Ok(Filter::default().apply(db, select(db, "pinned", [])?)?))
    }

    pub fn with_id(&self, id: &str) -> Result<Vec<Row>> {
        self.rows_where("id = ?", [id])
    }

    /// The entries that a lower-case name could mean, by the first of these ways that finds any.
    pub fn named(&self, name: &str) -> Result<Vec<Row>> {
        let by_id = "id = ?1";
        // `t3`, or with the start of an id if several share the label: `t3.k9f2`.
        let by_label = "label = upper(?1)
            OR instr(?1, '.') AND label = upper(substr(?1, 1, instr(?1, '.') - 1))
                AND instr(id, substr(?1, instr(?1, '.') + 1)) = 1";
        let by_file_name = "slug = ?1 OR slug || '-' || id = ?1";
        let by_start_of_id = "length(?1) >= 4 AND instr(id, ?1) = 1";
        for condition in [by_id, by_label, by_file_name, by_start_of_id] {
            let rows = self.rows_where(condition, [name])?;
            if !rows.is_empty() {
                return Ok(rows);
            }
        }
        Ok(Vec::new())
    }

    pub fn labelled(&self, label: &str) -> Result<Vec<Row>> {
        self.rows_where("label = ?", [label])
    }

    pub fn titled(&self, kind: &Kind, title: &str) -> Result<Vec<Row>> {
        self.rows_where("kind = ? AND title = ?", [kind.name(), title])
    }

    /// The entries that supersede this one, or follow it as a handoff.
    pub fn successors(&self, id: &str) -> Result<Vec<Row>> {
        self.rows_where(
            "key IN (SELECT key FROM retirements WHERE target = ?)",
            [id],
        )
    }

    /// The entries with a link to any of these names.
    pub fn linking_to(&self, names: &[String]) -> Result<Vec<Row>> {
        let condition =
            "key IN (SELECT key FROM links WHERE target IN (SELECT value FROM json_each(?)))";
        self.rows_where(condition, [&serde_json::to_string(names)?])
    }

    /// The project and local entries in force that have any anchor.
    pub fn anchored(&self) -> Result<Vec<Anchored>> {
        self.read(|db| {
            let mut by_entry = all_anchors(db)?;
            let rows = select(db, "key IN (SELECT key FROM anchors)", [])?;
            let mut anchored = Vec::new();
            for row in Filter::own().apply(db, rows)? {
                if let Some(anchors) = by_entry.remove(&row.key) {
                    anchored.push(Anchored { row, anchors });
                }
            }
            Ok(anchored)
        })
    }

    /// The project and local entries in force that have a rule which some code may break.
    /// `code_has` says whether that code has a text.
    pub fn with_rules(&self, mut code_has: impl FnMut(&str) -> Result<bool>) -> Result<Vec<Row>> {
        let sql = "SELECT DISTINCT needle FROM rules";
        let mut needles = Vec::new();
        for needle in self.read(|db| Ok(db.column::<String>(sql, [])?))? {
            if needle.is_empty() || code_has(&needle)? {
                needles.push(needle);
            }
        }
        let condition =
            "key IN (SELECT key FROM rules WHERE needle IN (SELECT value FROM json_each(?)))";
        self.own_where(condition, [&serde_json::to_string(&needles)?])
    }

    /// Those that cite anything, or have a rule.
    pub fn with_claims(&self) -> Result<Vec<Row>> {
        self.own_where(
            "key IN (SELECT key FROM citations UNION SELECT key FROM rules)",
            [],
        )
    }

    /// The project and local entries in force that cite one of these names or paths.
    pub fn citing(&self, names: &BTreeSet<String>) -> Result<Vec<Row>> {
        let condition =
            "key IN (SELECT key FROM citations WHERE name IN (SELECT value FROM json_each(?)))";
        self.own_where(condition, [&serde_json::to_string(names)?])
    }

    pub fn has_citations(&self) -> Result<bool> {
        self.read(|db| Ok(db.prepare_cached("SELECT 1 FROM citations")?.exists([])?))
    }

    fn own_where(&self, condition: &str, params: impl Params + Copy) -> Result<Vec<Row>> {
        self.read(|db| Ok(Filter::own().apply(db, select(db, condition, params)?)?))
    }

    /// The distinct files and folders that anchors name.
    pub fn anchored_paths(&self) -> Result<Vec<String>> {
        let sql =
            "SELECT DISTINCT place FROM anchors WHERE place NOT GLOB '*[#:*?{]*' ORDER BY place";
        self.read(|db| Ok(db.column(sql, [])?))
    }

    /// The entries with an anchor on one of these files, the most narrowly anchored first.
    pub fn anchored_to(&self, files: &[impl AsRef<str>], filter: &Filter) -> Result<Vec<Row>> {
        let files_by_place = by_place(files);
        self.read(|db| {
            let distances = anchor_distances(db, &files_by_place)?;
            let mut rows = Vec::new();
            for &key in distances.keys() {
                rows.extend(by_key(db, key)?);
            }
            let mut rows = filter.apply(db, rows)?;
            rows.sort_by(|a, b| {
                let by_distance = distances[&a.key].cmp(&distances[&b.key]);
                by_distance.then_with(|| a.order().cmp(&b.order()))
            });
            Ok(rows)
        })
    }

    pub(super) fn rows_where(
        &self,
        condition: &str,
        params: impl Params + Copy,
    ) -> Result<Vec<Row>> {
        self.read(|db| Ok(select(db, condition, params)?))
    }
}

fn all_anchors(db: &Db) -> Result<HashMap<Key, Vec<Anchor>>> {
    let mut statement =
        db.prepare_cached("SELECT DISTINCT key, at, nullif(hash, '') AS hash FROM anchors")?;
    let mut rows = statement.query([])?;
    let mut by_entry: HashMap<Key, Vec<Anchor>> = HashMap::new();
    while let Some(row) = rows.next()? {
        by_entry.entry(row.get("key")?).or_default().push(Anchor {
            at: row.get("at")?,
            hash: row.get("hash")?,
        });
    }
    Ok(by_entry)
}

/// An anchor is filed under its place: its file, or the folder in which a glob begins. So the
/// anchors on a file are among those of the file itself, of each folder above it, and of the root.
fn by_place(files: &[impl AsRef<str>]) -> HashMap<&str, Vec<&str>> {
    let mut files_by_place: HashMap<&str, Vec<&str>> = HashMap::new();
    for file in files.iter().map(AsRef::as_ref) {
        let folders = file.match_indices('/').map(|(slash, _)| &file[..slash]);
        for place in folders.chain(["", file]) {
            files_by_place.entry(place).or_default().push(file);
        }
    }
    files_by_place
}

/// For each entry with an anchor on one of the files, how far above that its nearest anchor is.
fn anchor_distances(
    db: &Db,
    files_by_place: &HashMap<&str, Vec<&str>>,
) -> Result<HashMap<Key, usize>> {
    let mut statement = db.prepare_cached("SELECT key, at FROM anchors WHERE place = ?")?;
    let mut distances: HashMap<Key, usize> = HashMap::new();
    for (place, files) in files_by_place {
        let mut anchors = statement.query([place])?;
        while let Some(anchor) = anchors.next()? {
            let reach = anchor.get::<_, Location>("at")?.reach();
            if let Some(file) = files.iter().find(|file| reach.covers(file)) {
                let distance = file[place.len()..].split_terminator('/').count();
                let nearest = distances.entry(anchor.get("key")?).or_insert(distance);
                *nearest = distance.min(*nearest);
            }
        }
    }
    Ok(distances)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cache::Folders;
    use crate::model::{Status, Supersessions};
    use crate::store::{Scope, Store};

    #[test]
    fn the_index_and_the_model_agree_on_what_is_in_force() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("pattern")).unwrap();
        let write = |id: &str, more: String| {
            let text = format!("---\nid: {id}\n{more}\n---\n# {id}\n");
            std::fs::write(folder.path().join(format!("pattern/{id}.md")), text).unwrap();
        };
        for status in Status::all_for(&Kind::Pattern)
            .iter()
            .map(|each| each.name())
        {
            let [alone, older, newer] = ["a", "o", "n"].map(|start| format!("{start}-{status}"));
            write(&alone, format!("status: {status}\nsupersedes: [{alone}]"));
            write(&older, format!("status: {status}"));
            write(&newer, format!("status: archived\nsupersedes: [{older}]"));
        }
        let store = Store::in_folder(Scope::Local, folder.path().to_owned(), "local".to_owned());
        let index = Index::new(&Folders::default(), vec![store.clone()]);
        let everything = Filter {
            all: true,
            ..Filter::default()
        };
        let rows = index.list(&everything).unwrap();
        assert_eq!(rows.len(), 15);

        let names: Vec<&str> = rows.iter().map(|row| row.name.as_str()).collect();
        let entries = store.load_each(&names, |loaded| loaded.unwrap().unwrap().entry);
        let links = Supersessions::among(&entries);
        for (row, entry) in rows.iter().zip(&entries) {
            assert_eq!(row.status, links.status_of(entry), "{}", row.id);
        }
        let ids = |rows: &[Row]| Vec::from_iter(rows.iter().map(|row| row.id.clone()));
        let in_force = ids(&index.list(&Filter::default()).unwrap());
        let newest = index.newest(&Kind::Pattern, 2).unwrap();
        assert_eq!(ids(&newest.rows), in_force[..2]);
        assert_eq!([newest.total, in_force.len()], [3, 3]);
    }
}
