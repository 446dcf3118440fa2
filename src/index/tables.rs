//! What the cache holds of each entry's file, and how it gets there.

use std::collections::BTreeSet;

use rusqlite::{Result, ToSql, params, params_from_iter};

use super::corpus::{Key, Text};
use super::documents::line_hashes;
use super::meaning::meaning_of;
use super::problem_list::ProblemList;
use crate::base::cache::Db;
use crate::base::text::digest;
use crate::model::claims;
use crate::model::handoff::Body;
use crate::model::handoff::questions::{Listed, identity};
use crate::model::{
    Anchor, Entry, EntryId, Kind, Link, Problem, ProblemCode, Rule, Status, target,
};
use crate::store::{Scope, Stored};

/// `files` has a row for a file that is no readable entry too, with null from `id` on. `entries` is
/// the other rows but those of documents, with what only other files can say about them. Its `+` keeps SQLite from reading
/// all rows through `files_by_id` where another index would give a few.
pub const SCHEMA: &str = "
    CREATE TABLE files(key INTEGER PRIMARY KEY, scope, name, bucket, stamp, content, problems,
        id, kind, title, status, in_force, label, slug, pinned, dated, author, branch,
        meaning, body_hash, source, lines);
    CREATE INDEX files_by_source ON files(source) WHERE source IS NOT NULL;
    CREATE INDEX files_by_meaning ON files(meaning, dated);
    CREATE INDEX files_by_bucket ON files(scope, bucket);
    CREATE INDEX files_by_id ON files(id);
    CREATE INDEX files_by_kind ON files(kind, in_force, dated DESC, scope DESC, name, id);
    CREATE INDEX files_by_label ON files(label) WHERE label IS NOT NULL;
    CREATE INDEX files_pinned ON files(pinned) WHERE pinned;
    CREATE INDEX files_with_problems ON files(key) WHERE problems IS NOT NULL;

    CREATE TABLE tags(key, tag, PRIMARY KEY(key, tag)) WITHOUT ROWID;
    CREATE TABLE links(key, relation, target, PRIMARY KEY(key, relation, target)) WITHOUT ROWID;
    CREATE INDEX links_by_target ON links(target);
    CREATE TABLE retirements(key, target, PRIMARY KEY(key, target)) WITHOUT ROWID;
    CREATE INDEX retirements_by_target ON retirements(target);
    CREATE TABLE anchors(key, place, at, hash, PRIMARY KEY(key, place, at, hash)) WITHOUT ROWID;
    CREATE INDEX anchors_by_place ON anchors(place);
    CREATE TABLE citations(key, name, PRIMARY KEY(key, name)) WITHOUT ROWID;
    CREATE INDEX citations_by_name ON citations(name);
    CREATE TABLE rules(key, needle, PRIMARY KEY(key, needle)) WITHOUT ROWID;
    CREATE TABLE questions(key, position, identity, number, text, answer,
        PRIMARY KEY(key, position)) WITHOUT ROWID;
    CREATE INDEX questions_by_identity ON questions(identity);

    CREATE VIEW entries AS SELECT *,
        EXISTS (SELECT 1 FROM retirements WHERE target = files.id) AS has_successor,
        scope = 'brain' AND EXISTS (
            SELECT 1 FROM files own
            WHERE own.meaning = files.meaning AND own.body_hash = files.body_hash
                AND +own.scope IN ('project', 'local') AND own.in_force
        ) AS is_copy
    FROM files WHERE +id IS NOT NULL AND +scope != 'document'";

/// Which file a record was read from.
pub struct Origin<'a> {
    pub scope: Scope,
    pub name: &'a str,
    pub bucket: i64,
    pub stamp: i64,
}

/// What a file gives the cache. It can be worked out on any thread.
pub struct Record {
    /// A hash of what was read. There is none if the next attempt might read something else.
    pub content: Option<i64>,
    pub text: Text,
    problems: ProblemList,
    entry: Option<EntryRecord>,
}

struct EntryRecord {
    id: EntryId,
    kind: Kind,
    title: String,
    /// As the file says it.
    status: Status,
    label: Option<String>,
    slug: String,
    pinned: bool,
    dated: Option<i64>,
    author: Option<String>,
    branch: Option<String>,
    /// A hash of the text that is embedded, by which its vector is cached.
    meaning: i64,
    body_hash: i64,
    /// The file that it was imported from, or that it is a part of.
    source: Option<String>,
    /// To compare an imported entry with its source.
    lines: Vec<u8>,
    tags: Vec<String>,
    links: Vec<Link>,
    retires: Vec<String>,
    anchors: Vec<Anchor>,
    /// The names and paths that it cites.
    citations: BTreeSet<String>,
    /// Code that breaks one of its rules has one of these.
    needles: BTreeSet<String>,
    questions: Vec<Listed>,
}

impl Record {
    pub fn prepare(loaded: Result<Option<Stored>, Problem>) -> Record {
        let (content, problems) = match loaded {
            Ok(Some(stored)) => return Record::of_entry(stored),
            // It has gone since the scan.
            Ok(None) => (None, Vec::new()),
            Err(problem) if problem.code == ProblemCode::Unreadable => (None, vec![problem]),
            Err(problem) => (Some(digest(format!("{problem:?}")) as i64), vec![problem]),
        };
        Record {
            content,
            text: Text::default(),
            problems: ProblemList(problems),
            entry: None,
        }
    }

    /// For the part of a document. Its anchors and successors go into tables of their own, since
    /// no question about entries may meet them.
    pub fn of_part(mut stored: Stored, content: i64) -> Record {
        let source = Some(stored.path.clone());
        let anchors = std::mem::take(&mut stored.entry.anchors);
        // The same words are no copy where they are about other code.
        let body_hash = digest((&stored.entry.body, anchors)) as i64;
        let lines = line_hashes(&stored.entry.body);
        let record = Record::of_entry(stored);
        Record {
            content: Some(content),
            problems: ProblemList(Vec::new()),
            entry: record.entry.map(|entry| EntryRecord {
                source,
                body_hash,
                lines,
                retires: Vec::new(),
                ..entry
            }),
            ..record
        }
    }

    fn of_entry(stored: Stored) -> Record {
        let slug = stored.slug();
        let entry = stored.entry;
        let prose = entry.prose();
        let dated = entry.dated().map(|time| time.timestamp());
        let branch = entry.branch().map(str::to_owned);
        let retires = entry.retires().map(str::to_owned).collect();
        let mut citations = BTreeSet::new();
        if entry.kind.is_knowledge() && stored.in_place.is_none() {
            citations = claims::cited_names(&entry.title, &prose);
        }
        let source = entry.source_here().map(str::to_owned);
        let hashed_lines = match source {
            Some(_) => line_hashes(&format!("{}\n{}", entry.title, entry.body)),
            None => Vec::new(),
        };
        let mut questions = Vec::new();
        if entry.kind == Kind::Handoff {
            questions = Body::new(&entry.body).questions();
        }
        let Entry {
            id,
            kind,
            title,
            status,
            label,
            tags,
            pinned,
            author,
            mut links,
            anchors,
            rules,
            body,
            flaws,
            // These count through `dated` and `branch`.
            created: _,
            fields: _,
            // No entry is chosen by these. What is shown is read from the file.
            confirmed: _,
            closed: _,
            reason: _,
        } = entry;
        links.retain(|link| id != *link.target);
        let problems = flaws.into_iter().map(|flaw| flaw.at(&stored.path));

        let mut keywords: Vec<&str> = tags.iter().map(String::as_str).collect();
        keywords.extend(label.as_deref());
        let mut lines = vec![prose.as_str()];
        lines.extend(anchors.iter().map(|anchor| anchor.at.as_str()));
        Record {
            content: Some(digest(stored.document.source()) as i64),
            text: Text::new(&title, &keywords.join(" "), &lines.join("\n")),
            problems: ProblemList(problems.collect()),
            entry: Some(EntryRecord {
                meaning: meaning_of(&title, &prose),
                body_hash: digest(body) as i64,
                source,
                lines: hashed_lines,
                id,
                kind,
                title,
                status,
                label,
                slug,
                pinned,
                dated,
                author,
                branch,
                tags,
                links,
                retires,
                anchors,
                citations,
                needles: rules.iter().flat_map(Rule::needles).collect(),
                questions,
            }),
        }
    }

    pub fn insert(&self, db: &Db, key: Key, origin: &Origin<'_>) -> Result<()> {
        let file: &[Column<'_>] = &[
            ("key", &key),
            ("scope", &origin.scope.name()),
            ("name", &origin.name),
            ("bucket", &origin.bucket),
            ("stamp", &origin.stamp),
            ("content", &self.content),
            ("problems", &self.problems.to_column()?),
        ];
        match &self.entry {
            Some(entry) => entry.insert(db, key, file),
            None => insert_file(db, file),
        }
    }
}

impl EntryRecord {
    fn insert(&self, db: &Db, key: Key, file: &[Column<'_>]) -> Result<()> {
        let EntryRecord {
            id,
            kind,
            title,
            status,
            label,
            slug,
            pinned,
            dated,
            author,
            branch,
            meaning,
            body_hash,
            source,
            lines,
            tags,
            links,
            retires,
            anchors,
            citations,
            needles,
            questions,
        } = self;
        let entry: &[Column<'_>] = &[
            ("id", &id.as_str()),
            ("kind", &kind.name()),
            ("title", title),
            ("status", &status.name()),
            ("in_force", &status.in_force()),
            ("label", label),
            ("slug", slug),
            ("pinned", pinned),
            ("dated", dated),
            ("author", author),
            ("branch", branch),
            ("meaning", meaning),
            ("body_hash", body_hash),
            ("source", source),
            ("lines", lines),
        ];
        insert_file(db, &[file, entry].concat())?;

        for tag in tags {
            let sql = "REPLACE INTO tags(key, tag) VALUES (?, ?)";
            db.run(sql, params![key, tag.to_lowercase()])?;
        }
        for link in links {
            let sql = "REPLACE INTO links(key, relation, target) VALUES (?, ?, ?)";
            db.run(sql, params![key, link.relation.key(), link.target])?;
        }
        for older in retires {
            let sql = "REPLACE INTO retirements(key, target) VALUES (?, ?)";
            db.run(sql, params![key, older])?;
        }
        for name in citations {
            db.run(
                "INSERT INTO citations(key, name) VALUES (?, ?)",
                params![key, name],
            )?;
        }
        for needle in needles {
            db.run(
                "INSERT INTO rules(key, needle) VALUES (?, ?)",
                params![key, needle],
            )?;
        }
        insert_questions(db, key, questions)?;
        for Anchor { at, hash } in anchors {
            // A part of a primary key cannot be null.
            let hash = hash.as_deref().unwrap_or("");
            for place in target::places(at) {
                let sql = "REPLACE INTO anchors(key, place, at, hash) VALUES (?, ?, ?, ?)";
                db.run(sql, params![key, place, at.as_str(), hash])?;
            }
        }
        Ok(())
    }
}

fn insert_questions(db: &Db, key: Key, questions: &[Listed]) -> Result<()> {
    let sql = "INSERT INTO questions(key, position, identity, number, text, answer)
        VALUES (?, ?, ?, ?, ?, ?)";
    for (
        position,
        Listed {
            number,
            text,
            answer,
        },
    ) in (0_u32..).zip(questions)
    {
        let number = number.map(|number| number as i64);
        db.run(
            sql,
            params![key, position, identity(text), number, text, answer],
        )?;
    }
    Ok(())
}

/// A column's name and its value.
type Column<'a> = (&'static str, &'a dyn ToSql);

fn insert_file(db: &Db, columns: &[Column<'_>]) -> Result<()> {
    let (names, values): (Vec<&str>, Vec<&dyn ToSql>) = columns.iter().copied().unzip();
    let marks = vec!["?"; names.len()].join(", ");
    let sql = format!("INSERT INTO files({}) VALUES ({marks})", names.join(", "));
    db.run(&sql, params_from_iter(values))?;
    Ok(())
}

pub fn remove(db: &Db, key: Key) -> Result<()> {
    for table in [
        "files",
        "tags",
        "links",
        "retirements",
        "anchors",
        "citations",
        "rules",
        "questions",
    ] {
        db.run(&format!("DELETE FROM {table} WHERE key = ?"), [key])?;
    }
    Ok(())
}
