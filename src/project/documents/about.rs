//! Which documents bear on a piece of code.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::index::{Mention, Row};
use crate::model::in_place::path_from;
use crate::model::target::fixed_part;
use crate::model::{EntryId, name};
use crate::project::Project;
use crate::store::Stored;

/// Why a document bears on some code. The closest tie sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    NamesSymbol,
    NamesPath,
    /// It names as code what the file is called after: `CardReader`, for `card_reader.rb`.
    NamesSubject,
    /// Its globs or its own folder cover the code. They begin this many folders deep.
    Anchored(Reverse<usize>),
    /// It names a folder that holds the code, and is this deep.
    NamesFolder(Reverse<usize>),
}

impl Project {
    /// The parts in force that name these files or are anchored to them, the closest first.
    pub fn documents_about(&self, files: &[String]) -> Result<Vec<Stored>> {
        let tied = self.documents_firmly_tied_to(files)?;
        Ok(tied.into_iter().map(|(stored, _)| stored).collect())
    }

    /// Those that are worth showing to someone who has not asked.
    pub fn documents_firmly_tied_to(&self, files: &[String]) -> Result<Vec<(Stored, Tie)>> {
        let mut tied = self.naming(files, false)?;
        tied.extend(self.anchored_to(files)?);
        Ok(self.closest_first(tied, files))
    }

    /// All parts in force that bear on a file or a folder, or on a symbol in it.
    pub fn documents_tied_to(
        &self,
        path: &str,
        symbol: Option<&str>,
    ) -> Result<Vec<(Stored, Tie)>> {
        let paths = [path.to_owned()];
        let mut tied = self.naming(&paths, true)?;
        for mention in self.index().mentioning(&names_of(symbol))? {
            tied.push((mention.row, Tie::NamesSymbol));
        }
        let naming_subject = self.naming_subject(path)?.into_iter();
        tied.extend(naming_subject.map(|row| (row, Tie::NamesSubject)));
        tied.extend(self.anchored_to(&paths)?);
        Ok(self.closest_first(tied, &paths))
    }

    fn anchored_to(&self, paths: &[String]) -> Result<Vec<(Row, Tie)>> {
        let reached = self.index().reaching(paths)?.into_iter();
        Ok(reached
            .map(|(row, at)| (row, Tie::Anchored(Reverse(depth(fixed_part(&at))))))
            .collect())
    }

    /// Reads each part once, and gives it with its closest tie.
    fn closest_first(&self, mut tied: Vec<(Row, Tie)>, paths: &[String]) -> Vec<(Stored, Tie)> {
        // A document does not explain itself.
        tied.retain(|(row, _)| {
            let is_own =
                |path: &String| row.name.starts_with(path) && depth(path) == depth(&row.name);
            let is_repeated = row.is_copy || row.has_entry;
            row.status.in_force() && !is_repeated && !paths.iter().any(is_own)
        });

        let mut closest: BTreeMap<&str, Tie> = BTreeMap::new();
        for (row, tie) in &tied {
            let known = closest.entry(&row.name).or_insert(*tie);
            *known = (*tie).min(*known);
        }
        let mut rows = Vec::from_iter(tied.iter().map(|(row, _)| row));
        rows.sort_by_key(|row| &row.name);
        rows.dedup_by_key(|row| &row.name);
        let mut parts = Vec::new();
        for stored in self.load_all(rows) {
            let tie = closest.get(stored.name.as_str()).copied();
            parts.extend(tie.map(|tie| (stored, tie)));
        }
        // A decision says why, so it comes before the instructions. The newest does so first.
        parts.sort_by_cached_key(|(stored, tie)| {
            (
                *tie,
                Reverse(stored.entry.created),
                stored.path.clone(),
                stored.line(),
            )
        });
        parts
    }

    /// Each file or folder that a document names, with the id of the part that does.
    pub fn places_named_by_documents(&self) -> Result<Vec<(EntryId, String)>> {
        let files = self.tracker().files()?;
        let mut places = Vec::new();
        for (row, _, path) in self.naming_which(files, true)? {
            places.push((row.id, path.to_owned()));
        }
        // A spelling that several files share means none of them.
        let mut subjects: BTreeMap<String, Option<&String>> = BTreeMap::new();
        for path in files {
            let spellings = spellings_of_subject(path);
            // Near the root, one word such as `app` or `setup` is rather a word than `app.json`.
            if spellings.len() == 1 && depth(path) <= 2 {
                continue;
            }
            for spelling in spellings {
                let subject = subjects.entry(spelling);
                subject.and_modify(|it| *it = None).or_insert(Some(path));
            }
        }
        let spellings = subjects.keys().cloned().collect();
        for mention in self.index().mentioning(&spellings)? {
            if let Some(&Some(path)) = subjects.get(&mention.name) {
                places.push((mention.row.id, path.clone()));
            }
        }
        Ok(places)
    }

    /// The parts that name one of these paths, and if wanted a folder above one.
    fn naming(&self, paths: &[String], with_folders: bool) -> Result<Vec<(Row, Tie)>> {
        let named = self.naming_which(paths, with_folders)?.into_iter();
        Ok(named.map(|(row, tie, _)| (row, tie)).collect())
    }

    /// As `naming`, with the path that each names.
    fn naming_which<'a>(
        &self,
        paths: &'a [String],
        with_folders: bool,
    ) -> Result<Vec<(Row, Tie, &'a str)>> {
        // By each way to write a path, from `src/pay/card.rs` to `card.rs`, what it may mean.
        let mut meanings: BTreeMap<&str, Vec<(&str, Tie)>> = BTreeMap::new();
        for path in paths.iter().map(|path| path.trim_end_matches('/')) {
            // A folder at the top, such as `src`, is named by too much to say anything.
            let folders = path
                .match_indices('/')
                .skip(1)
                .map(|(slash, _)| &path[..slash]);
            let folders = folders
                .filter(|_| with_folders)
                .map(|it| (it, Tie::NamesFolder(Reverse(depth(it)))));
            for (meant, tie) in folders.chain([(path, Tie::NamesPath)]) {
                let ends = meant
                    .match_indices('/')
                    .map(|(slash, _)| &meant[slash + 1..]);
                // A plain word is more often a word than a folder.
                for written in ends.filter(|end| end.contains(['/', '.'])).chain([meant]) {
                    let known = meanings.entry(written).or_default();
                    if known.last() != Some(&(meant, tie)) {
                        known.push((meant, tie));
                    }
                }
            }
        }
        let names = meanings.keys().map(|&name| name.to_owned()).collect();
        let mut tied = Vec::new();
        for mention in self.index().mentioning(&names)? {
            for &(meant, tie) in meanings.get(mention.name.as_str()).into_iter().flatten() {
                if self.means(&mention, meant)? {
                    tied.push((mention.row, tie, meant));
                    break;
                }
            }
        }
        Ok(tied)
    }

    fn naming_subject(&self, path: &str) -> Result<Vec<Row>> {
        let file = path.rsplit('/').next().unwrap_or(path);
        let mentions = self.index().mentioning(&spellings_of_subject(path))?;
        // Of many files called `index.ts`, none is the index.
        let is_namesake = |other: &String| other != path && other.rsplit('/').next() == Some(file);
        if mentions.is_empty() || self.tracker().files()?.iter().any(is_namesake) {
            return Ok(Vec::new());
        }
        Ok(mentions.into_iter().map(|mention| mention.row).collect())
    }

    /// A path is written from the root or from the document, or is cut short where that leaves no
    /// doubt.
    fn means(&self, mention: &Mention, path: &str) -> Result<bool> {
        if let Some(beside) = path_from(&mention.path, &mention.name)
            && (beside == path || self.tracker().exists(&beside))
        {
            return Ok(beside == path);
        }
        if mention.name == path || self.tracker().exists(&mention.name) {
            return Ok(mention.name == path);
        }
        let (as_end, as_folder) = (format!("/{}", mention.name), format!("/{}/", mention.name));
        let is_rival = |file: &String| {
            (file.ends_with(&as_end) || file.contains(&as_folder)) && !file.starts_with(path)
        };
        Ok(!self.tracker().files()?.iter().any(is_rival))
    }
}

/// What a file is called after, as mentions are spelled.
fn spellings_of_subject(path: &str) -> BTreeSet<String> {
    let file = path.rsplit('/').next().unwrap_or(path);
    let subject = name::stem(file).to_lowercase().replace('-', "_");
    BTreeSet::from([subject.replace('_', ""), subject])
}

/// The names in `Ledger.post_entry` that no other code is likely to have, as mentions are spelled.
fn names_of(symbol: Option<&str>) -> BTreeSet<String> {
    let is_telling = |name: &&str| {
        name.trim_matches('_').contains('_') || name.len() > 3 && name.contains(char::is_uppercase)
    };
    let names = symbol
        .unwrap_or_default()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    names.filter(is_telling).map(str::to_lowercase).collect()
}

fn depth(path: &str) -> usize {
    path.split_terminator('/').count()
}
