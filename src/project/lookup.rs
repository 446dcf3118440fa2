//! Finds the entry that a user means.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;

use super::{Project, read_only, slashed};
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::base::text::{clip, near_matches, some_of};
use crate::index::{Filter, Row};
use crate::model::{Kind, Problem, ProblemCode, name};
use crate::store::{FOLDER, Scope, Store, Stored};

const MOST_SUGGESTIONS: usize = 5;
/// Fewer letters than this begin too many names to mean any.
const SHORTEST_BEGINNING: usize = 3;
/// One letter in this many may be wrong in the beginning of a name.
const LETTERS_PER_MISTAKE: usize = 5;

impl Project {
    /// Takes an id, a unique prefix of one, a label, a slug or a path. A document is refused, with
    /// the file to open.
    pub fn find(&self, typed: &str) -> Result<Stored> {
        match self.find_with_documents(typed)? {
            part if part.scope == Scope::Document => Err(read_only(&part)),
            entry => Ok(entry),
        }
    }

    pub(super) fn find_entry(&self, typed: &str) -> Result<Stored> {
        if let Some(stored) = self.find_by_path(typed)? {
            return self.with_true_status(stored);
        }
        let wanted: String = typed
            .trim()
            .trim_matches(['[', ']'])
            .to_lowercase()
            .nfc()
            .collect();
        let mut rows = self.index().named(&wanted)?;
        if rows.is_empty() {
            // The cache is shared, and another process may have scanned while the file was replaced.
            self.refresh();
            rows = self.index().named(&wanted)?;
        }
        if rows.iter().any(|row| row.scope != Scope::Brain) {
            rows.retain(|row| row.scope != Scope::Brain);
        }
        match &rows[..] {
            [] => Err(self.not_found(typed, &wanted)?),
            [row] => match self.load(row) {
                Some(stored) => Ok(stored),
                None => Err(self.not_found(typed, &wanted)?),
            },
            rows => Err(self.ambiguous(typed, rows)?),
        }
    }

    /// An entry that was read from its file, with the status that is in effect.
    pub fn with_true_status(&self, mut stored: Stored) -> Result<Stored> {
        let has_successor = !self.index().successors(&stored.entry.id)?.is_empty();
        stored.entry.status = stored.entry.status.in_effect(has_successor);
        Ok(stored)
    }

    /// As `find`, for an entry of one type.
    pub fn find_kind(&self, kind: Kind, typed: &str) -> Result<Stored> {
        let found = match self.find(typed) {
            Err(error) if kind.is_plan() && Failure::of(&error).code == Code::NotFound => {
                return Err(self.not_in_plan(&kind, typed)?);
            }
            found => found?,
        };
        if found.entry.kind != kind {
            return Err(Code::Invalid.because(
                format!("`{typed}` has the type {}, not {kind}", found.entry.kind),
                remedy!["see ", Command::memory("list -t").value(kind)],
            ));
        }
        Ok(found)
    }

    /// Tasks and milestones go by their labels, which a search does not help to find.
    fn not_in_plan(&self, kind: &Kind, typed: &str) -> Result<anyhow::Error> {
        let guess = match &self.near_names(&typed.to_lowercase())?[..] {
            [] => String::new(),
            near => format!("did you mean {}? ", near.join(", ")),
        };
        let remedy = if *kind == Kind::Task {
            remedy![guess, Command::memory("task list"), " shows the open tasks"]
        } else {
            remedy![guess, Command::memory("plan"), " shows the milestones"]
        };
        let message = format!("no {kind} is called `{}`", clip(typed, 100));
        Ok(Code::NotFound.because(message, remedy))
    }

    /// Each entry once, in the order given.
    pub fn find_all(&self, typed: &[String]) -> Result<Vec<Stored>> {
        let mut found = Vec::new();
        let mut paths = HashSet::new();
        for name in typed {
            let stored = self.find(name)?;
            if paths.insert(stored.path.clone()) {
                found.push(stored);
            }
        }
        Ok(found)
    }

    fn find_by_path(&self, typed: &str) -> Result<Option<Stored>> {
        if !name::is_markdown(typed) {
            return Ok(None);
        }
        // A path that we printed is from the root, wherever the user stands.
        let from_root = self.absolute(&slashed(&self.repo.root().join(typed)));
        for path in [self.absolute(typed), from_root] {
            for store in self.stores() {
                if let Some(name) = self.name_in(store, &path)
                    && let Some(stored) = store.load(&name).map_err(Problem::into_error)?
                {
                    return Ok(Some(stored));
                }
            }
        }
        Ok(None)
    }

    /// The name in a store of an entry at this path, unless the way there passes through a link.
    fn name_in(&self, store: &Store, path: &Path) -> Option<String> {
        let root = match store.root() {
            Some(root) => root.to_owned(),
            None => self.repo.root().join(FOLDER),
        };
        let name = slashed(path.strip_prefix(&root).ok()?);
        let mut way = path.ancestors().take_while(|part| *part != root);
        (name::is_entry(&name) && !way.any(Path::is_symlink)).then_some(name)
    }

    /// If the entry that is meant has a file that cannot be read, that is the error.
    fn not_found(&self, typed: &str, wanted: &str) -> Result<anyhow::Error> {
        for problem in self.index().problems()? {
            let id = name::id_in(&problem.path).unwrap_or_default();
            let is_meant = wanted.len() >= 4 && id.starts_with(wanted)
                || name::slug_of(&problem.path, id) == wanted;
            if is_meant && (problem.is_error() || problem.code == ProblemCode::Filtered) {
                return Ok(problem.into_error());
            }
        }
        if let Some(error) = self.inbox().not_an_entry(typed) {
            return Ok(error);
        }
        let mut near = self.near_names(wanted)?;
        if near.is_empty() {
            near = self.names_begun_by(wanted)?;
        }
        let remedy = if near.is_empty() {
            remedy![
                "find it with ",
                Command::memory("recall"),
                " or ",
                Command::memory("list --all")
            ]
        } else {
            remedy![format!(
                "did you mean {}?",
                some_of(&near, MOST_SUGGESTIONS)
            )]
        };
        Ok(Code::NotFound.because(format!("no entry is called `{}`", clip(typed, 100)), remedy))
    }

    /// The ids and slugs of which this may be a mistyping.
    pub(super) fn near_names(&self, wanted: &str) -> Result<Vec<String>> {
        let names = self.all_names()?;
        let near = near_matches(&clip(wanted, 100), names.iter().map(String::as_str));
        Ok(near.into_iter().map(str::to_owned).collect())
    }

    /// The ids and slugs of which this is the beginning, or nearly so. The closest come first.
    fn names_begun_by(&self, wanted: &str) -> Result<Vec<String>> {
        let beginning = name::slug(name::stem(wanted));
        let length = beginning.chars().count();
        if length < SHORTEST_BEGINNING || !wanted.contains(char::is_alphanumeric) {
            return Ok(Vec::new());
        }
        let mut begun = BTreeSet::new();
        for name in self.all_names()? {
            let own = String::from_iter(name.chars().take(length));
            let mistakes = strsim::damerau_levenshtein(&beginning, &own);
            if mistakes <= length / LETTERS_PER_MISTAKE {
                begun.insert((mistakes, name));
            }
        }
        Ok(begun.into_iter().map(|(_, name)| name).collect())
    }

    /// The id and the slug of every entry.
    fn all_names(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for row in self.index().list(&Filter {
            all: true,
            ..Filter::default()
        })? {
            names.extend([row.id.to_string(), name::slug_of(&row.name, &row.id)]);
        }
        Ok(names)
    }

    fn ambiguous(&self, typed: &str, rows: &[Row]) -> Result<anyhow::Error> {
        let mut message = format!("`{typed}` could mean {} entries:", rows.len());
        for row in rows.iter().take(20) {
            let shares_id = rows.iter().filter(|other| other.id == row.id).count() > 1;
            let name = if shares_id {
                self.store(row.scope)?.path(&row.name)
            } else {
                row.id.to_string()
            };
            message += &format!("\n  {name}  {}", clip(&row.title, 100));
        }
        Ok(Code::Ambiguous.because(message, "name one as it is listed"))
    }
}
