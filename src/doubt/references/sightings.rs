//! Whether the code has a word anywhere. The tree is searched once for all words.
//!
//! The cache notes one file that has each word, or a commit that lacks it. The first holds while
//! that file is unchanged, and after the second only the files that differ are searched.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::names::Finder;
use super::present::Present;
use super::sorts::Sort;
use crate::anchor::Table;
use crate::git::{File, FileKind, Oid, Scanned};

/// With more, the cache keeps only the words that were last asked about.
const MAX_NOTES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Seen,
    Absent,
    /// It is in none of the files that this clone has.
    Unsure,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Note {
    In {
        path: String,
        blob: Oid,
    },
    NotIn {
        commit: Oid,
        unsearched: Vec<String>,
    },
}

impl Present<'_> {
    pub fn look_for<'w>(&self, words: &[&'w str]) -> Result<HashMap<&'w str, Sight>> {
        let mut sights = HashMap::new();
        if words.is_empty() {
            return Ok(sights);
        }
        let key = Table::History.key("sightings");
        let mut notes: HashMap<String, Note> = self.memo.get(key).unwrap_or_default();
        // Words with the same note need the same files searched.
        let mut groups: BTreeMap<Option<Note>, Vec<&str>> = BTreeMap::new();
        for &word in words {
            match notes.get(word) {
                Some(Note::In { path, blob }) if self.is_unedited(path, *blob) => {
                    sights.insert(word, Sight::Seen);
                }
                Some(Note::In { .. }) | None => groups.entry(None).or_default().push(word),
                note => groups.entry(note.cloned()).or_default().push(word),
            }
        }
        if notes.len() > MAX_NOTES {
            notes.retain(|word, _| words.contains(&word.as_str()));
        }
        let mut is_changed = false;
        for (note, words) in groups {
            let found = self.search(&words, self.unsearched(note)?)?;
            for (word, (sight, note)) in words.into_iter().zip(found) {
                sights.insert(word, sight);
                is_changed |= notes.insert(word.to_owned(), note.clone()) != Some(note);
            }
        }
        if is_changed {
            self.memo.put(key, &notes);
        }
        self.look_in_edits(&mut sights)?;
        Ok(sights)
    }

    pub fn is_unedited(&self, path: &str, blob: Oid) -> bool {
        !self.edited.contains_key(path) && self.committed.get(path).is_some_and(|it| it.id == blob)
    }

    /// The tip's files that a note says nothing about.
    fn unsearched(&self, note: Option<Note>) -> Result<Vec<&File>> {
        let mut files = match note {
            Some(Note::NotIn { commit, unsearched }) if self.repo.has(commit) => {
                let changes = self.repo.diff(Some(commit), Some(self.tip), |_| true)?;
                let paths = changes.into_iter().map(|change| change.path);
                let paths = BTreeSet::from_iter(paths.chain(unsearched));
                Vec::from_iter(paths.iter().filter_map(|path| self.committed.get(path)))
            }
            _ => Vec::from_iter(self.committed.values()),
        };
        files.retain(|file| file.kind == FileKind::File && Sort::of(&file.path) != Sort::Other);
        Ok(files)
    }

    /// Searches those of the files that are not edited. There is one result for each word.
    fn search(&self, words: &[&str], files: Vec<&File>) -> Result<Vec<(Sight, Note)>> {
        let (edited, files): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|file| self.edited.contains_key(&file.path));
        let mut unsearched = Vec::from_iter(edited.iter().map(|file| file.path.clone()));
        let mut holders: Vec<Option<&File>> = vec![None; words.len()];
        let mut sight = Sight::Absent;
        if !files.is_empty() {
            log::debug!("files searched for {} names: {}", words.len(), files.len());
            for (file, scanned) in files.iter().zip(self.scan(words, &files)?) {
                match scanned {
                    Scanned::Read(found) => {
                        for position in found {
                            holders[position] = Some(file);
                        }
                    }
                    Scanned::Skipped => {}
                    Scanned::Lacking => {
                        unsearched.push(file.path.clone());
                        if Sort::of(&file.path) != Sort::Data && file.path.contains('.') {
                            sight = Sight::Unsure;
                        }
                    }
                }
            }
        }
        unsearched.sort();
        let result = |holder: Option<&File>| match holder.cloned() {
            Some(File { path, id: blob, .. }) => (Sight::Seen, Note::In { path, blob }),
            None => {
                let (commit, unsearched) = (self.tip, unsearched.clone());
                (sight, Note::NotIn { commit, unsearched })
            }
        };
        Ok(holders.into_iter().map(result).collect())
    }

    /// A word is sought only until it is found.
    fn scan(&self, words: &[&str], files: &[&File]) -> Result<Vec<Scanned<BTreeSet<usize>>>> {
        let finder = Finder::new(words)?;
        let is_found = Vec::from_iter(words.iter().map(|_| AtomicBool::new(false)));
        let is_wanted = |position: usize| !is_found[position].load(Ordering::Relaxed);
        let most_bytes = |file: &File| {
            let is_over = !(0..words.len()).any(is_wanted);
            if is_over {
                0
            } else {
                Sort::of(&file.path).most_bytes()
            }
        };
        self.repo.scan(files, most_bytes, |file, bytes| {
            let found = finder.used(&file.path, bytes, is_wanted);
            for &position in &found {
                is_found[position].store(true, Ordering::Relaxed);
            }
            found
        })
    }

    fn look_in_edits(&self, sights: &mut HashMap<&str, Sight>) -> Result<()> {
        let unseen = sights.iter().filter(|&(_, &sight)| sight != Sight::Seen);
        let words = Vec::from_iter(unseen.map(|(&word, _)| word));
        let mut paths = Vec::from_iter(self.edited.keys());
        paths.retain(|path| Sort::of(path) != Sort::Other);
        if words.is_empty() || paths.is_empty() {
            return Ok(());
        }
        let finder = Finder::new(&words)?;
        for path in paths {
            let bytes = self.read(path)?.unwrap_or_default();
            if bytes.len() as u64 <= Sort::of(path).most_bytes() {
                for position in finder.used(path, &bytes, |_| true) {
                    sights.insert(words[position], Sight::Seen);
                }
            }
        }
        Ok(())
    }
}
