//! What the cache holds of one commit.

use std::collections::BTreeSet;

use anyhow::Result;
use rusqlite::params;

use super::message::{self, Message, SHORTEST_ID};
use crate::base::cache::Db;
use crate::base::text::digest;
use crate::git::{Commit, Oid, Repo};
use crate::index::corpus::{Corpus, Key, Text};
use crate::store::FOLDER;

/// `change` is the same for commits that make the same change again, and `title` is a hash too.
/// `brought` has the commits of each merge that is in `commits`. `reverts` has each id that a commit
/// says it reverts, by the beginning that every abbreviation of it has. `merit` is for
/// `ratings`.
pub const SCHEMA: &str = "
    CREATE TABLE commits(key INTEGER PRIMARY KEY, id UNIQUE, change, is_chore,
        title, reverted_title, committed, merit);
    CREATE INDEX commits_to_rate ON commits(key) WHERE merit IS NULL AND NOT is_chore;
    CREATE INDEX commits_by_merit ON commits(merit DESC, committed DESC, id) WHERE merit > 0;
    CREATE INDEX commits_by_reverted_title ON commits(reverted_title)
        WHERE reverted_title IS NOT NULL;
    CREATE TABLE brought(key, id, PRIMARY KEY(key, id)) WITHOUT ROWID;
    CREATE INDEX brought_by_id ON brought(id);
    CREATE TABLE reverts(key, beginning, id, PRIMARY KEY(key, id)) WITHOUT ROWID;
    CREATE INDEX reverts_by_beginning ON reverts(beginning)";

const MAX_PATHS: usize = 50;
/// A merge of more commits than this joins two lines of work, and is not one change.
const MAX_BROUGHT: usize = 20;
const CHANGELOGS: [&str; 5] = ["changelog", "changes", "history", "news", "release-notes"];

/// What has been read from git.
pub struct Facts {
    commit: Commit,
    message: Message,
    paths: Vec<String>,
    brought: Vec<Commit>,
    reverted: Vec<String>,
}

/// The facts, cut into terms. That can be done on any thread.
pub struct Record {
    id: Oid,
    text: Text,
    change: i64,
    is_chore: bool,
    title: i64,
    reverted_title: Option<i64>,
    committed: i64,
    brought: Vec<Oid>,
    reverted: Vec<String>,
}

impl Facts {
    /// `None` for a merge that says nothing.
    pub fn of_message(commit: Commit) -> Option<Facts> {
        Some(Facts {
            message: Message::of(&commit.raw_subject, &commit.raw_body, commit.is_merge())?,
            reverted: message::reverted_ids(&commit.raw_body),
            commit,
            paths: Vec::new(),
            brought: Vec::new(),
        })
    }

    /// Adds what the commit changed, what a merge brought, and what a reverted merge had brought.
    pub fn read_changes(&mut self, repo: &Repo) -> Result<()> {
        for named in self.reverted.clone() {
            // The id may be of anything, or of nothing in this clone.
            if let Some(Ok(target)) = Oid::parse(&named)
                .filter(|&id| repo.has(id))
                .map(|id| repo.commit(id))
            {
                let brought = repo.brought_by(&target, MAX_BROUGHT)?.unwrap_or_default();
                self.reverted
                    .extend(brought.iter().map(|it| it.id.to_string()));
            }
        }
        let commit = &self.commit;
        if commit.is_merge() {
            match repo.brought_by(commit, MAX_BROUGHT)? {
                Some(brought) => self.brought = brought,
                None => return Ok(()),
            }
        }
        // A first commit, like the oldest of a shallow clone, would be about every file.
        let Some(parent) = repo.parent(commit) else {
            return Ok(());
        };
        let is_code = |top: &str| top != FOLDER;
        match repo.diff_up_to(MAX_PATHS, Some(parent), Some(commit.id), is_code) {
            Ok(changes) => self.paths = changes.into_iter().map(|it| it.path).collect(),
            // Such a clone may lack old trees, and the message can still be found.
            Err(error) if repo.is_partial() => log::debug!("no paths for {}: {error}", commit.id),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl Record {
    pub fn of(facts: &Facts) -> Record {
        let Facts {
            commit,
            message,
            paths,
            brought,
            reverted,
        } = facts;
        let mut body = message.body.clone();
        let own_work = brought.iter().filter(|commit| !commit.is_merge());
        for subject in BTreeSet::from_iter(own_work.clone().map(|it| &it.raw_subject)) {
            if *subject != message.subject {
                body.extend(["\n", subject]);
            }
        }
        let is_secondary = |path: &String| is_changelog(path) || is_test(path);
        let only_follows_up = !paths.is_empty() && paths.iter().all(is_secondary);
        Record {
            id: commit.id,
            text: Text::new(&message.subject, &names_in(paths), &without_links(&body)),
            change: digest((message.gist(), paths)) as i64,
            is_chore: only_follows_up || message.is_bump(),
            brought: own_work.map(|commit| commit.id).collect(),
            title: digest(message.title()) as i64,
            reverted_title: message.reverted_title().map(|title| digest(title) as i64),
            committed: commit.committed.timestamp(),
            reverted: reverted.clone(),
        }
    }

    pub fn insert(&self, db: &Db, corpus: &mut Corpus<'_>) -> Result<()> {
        let key = corpus.add(&self.text)?;
        db.run(
            "INSERT INTO commits(key, id, change, is_chore, title, reverted_title, committed)
            VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![
                key,
                self.id.to_string(),
                self.change,
                self.is_chore,
                self.title,
                self.reverted_title,
                self.committed
            ],
        )?;
        for id in &self.brought {
            let sql = "REPLACE INTO brought(key, id) VALUES (?, ?)";
            db.run(sql, params![key, id.to_string()])?;
        }
        for id in &self.reverted {
            let sql = "REPLACE INTO reverts(key, beginning, id) VALUES (?, ?, ?)";
            db.run(sql, params![key, &id[..SHORTEST_ID], id])?;
        }
        Ok(())
    }
}

pub fn remove(db: &Db, corpus: &mut Corpus<'_>, ids: &[String]) -> Result<()> {
    let mut keys: Vec<Key> = Vec::new();
    for id in ids {
        keys.extend(db.column::<Key>("DELETE FROM commits WHERE id = ? RETURNING key", [id])?);
    }
    // FTS5 writes a segment whenever keys stop rising.
    keys.sort_unstable();
    for key in keys {
        corpus.remove(key)?;
        db.run("DELETE FROM brought WHERE key = ?", [key])?;
        db.run("DELETE FROM reverts WHERE key = ?", [key])?;
    }
    Ok(())
}

/// The names of the folders and files, each once and without its ending.
fn names_in(paths: &[String]) -> String {
    let mut names = Vec::new();
    for name in paths
        .iter()
        .flat_map(|path| without_ending(path).split('/'))
    {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(" ")
}

fn without_ending(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((name, ending))
            if !ending.contains('/') && !name.is_empty() && !name.ends_with('/') =>
        {
            name
        }
        _ => path,
    }
}

/// Such a file has no ending, or that of a document. `history.py` is code.
fn is_changelog(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let (name, ending) = file.split_once('.').unwrap_or((&file, "md"));
    CHANGELOGS.contains(&name.replace('_', "-").as_str())
        && ["md", "rst", "txt", "adoc"].contains(&ending)
}

fn is_test(path: &str) -> bool {
    let mut words = path.split(['/', '_', '.', '-']);
    words.any(|word| {
        ["test", "tests"]
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it))
    })
}

/// Most links in messages lead to the project's own tracker, and would match its name.
fn without_links(body: &str) -> String {
    let words = body.split_whitespace().map(|word| {
        word.split_once("://").map_or(word, |(before, _)| {
            before.trim_end_matches("https").trim_end_matches("http")
        })
    });
    Vec::from_iter(words).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_give_each_name_once_and_no_endings() {
        let paths = ["src/a.rs", "src/b.test.ts", ".github/.env", "v1.2/Makefile"];
        let names = names_in(&paths.map(str::to_owned));
        assert_eq!(names, "src a b.test .github .env v1.2 Makefile");
    }

    #[test]
    fn a_changelog_is_a_document() {
        assert!(is_changelog("CHANGES.rst") && is_changelog("docs/release_notes.md"));
        assert!(is_changelog("NEWS") && !is_changelog("src/history.py"));
    }
}
