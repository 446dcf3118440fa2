//! Finds the entry that a user means.

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;

use super::{Project, slashed};
use crate::base::error::Code;
use crate::base::text::{clip, near_matches};
use crate::index::{Filter, Row};
use crate::model::{Kind, Problem, ProblemCode, Status, name};
use crate::store::{FOLDER, Scope, Stored};

impl Project {
    /// Takes an id, a unique prefix of one, a label, a slug or a path.
    pub fn find(&self, typed: &str) -> Result<Stored> {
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
        if rows.iter().any(|row| row.scope != Scope::Brain) {
            rows.retain(|row| row.scope != Scope::Brain);
        }
        match &rows[..] {
            [] => Err(self.not_found(typed, &wanted)?),
            [row] => self
                .load(row)
                .map_or_else(|| Err(self.not_found(typed, &wanted)?), Ok),
            rows => Err(self.ambiguous(typed, rows)),
        }
    }

    /// An entry that another supersedes is superseded, whatever its own file says.
    pub fn with_true_status(&self, mut stored: Stored) -> Result<Stored> {
        if stored.entry.status.in_force() && !self.index().successors(&stored.entry.id)?.is_empty()
        {
            stored.entry.status = Status::Superseded;
        }
        Ok(stored)
    }

    /// As `find`, for an entry of one type.
    pub fn find_kind(&self, kind: Kind, typed: &str) -> Result<Stored> {
        let found = self.find(typed)?;
        let wrong = || {
            Code::Invalid.because(
                format!("`{typed}` has the type {}, not {kind}", found.entry.kind),
                format!("see `git memory list -t {kind}`"),
            )
        };
        if found.entry.kind == kind {
            Ok(found)
        } else {
            Err(wrong())
        }
    }

    /// Each entry once, in the order given.
    pub fn find_all(&self, typed: &[String]) -> Result<Vec<Stored>> {
        let mut found: Vec<Stored> = Vec::new();
        for stored in typed.iter().map(|typed| self.find(typed)) {
            let stored = stored?;
            if !found.iter().any(|known| known.path == stored.path) {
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
        for path in [
            self.absolute(typed),
            self.absolute(&slashed(&self.repo.root().join(typed))),
        ] {
            for store in self.stores() {
                let root = store
                    .root()
                    .map_or_else(|| self.repo.root().join(FOLDER), ToOwned::to_owned);
                let Some(name) = path
                    .strip_prefix(&root)
                    .ok()
                    .map(slashed)
                    .filter(|name| name::is_entry(name))
                else {
                    continue;
                };
                let through_link = path
                    .ancestors()
                    .take_while(|folder| *folder != root)
                    .any(|part| part.is_symlink());
                if !through_link
                    && let Some(stored) = store.load(&name).map_err(Problem::into_error)?
                {
                    return Ok(Some(stored));
                }
            }
        }
        Ok(None)
    }

    fn not_found(&self, typed: &str, wanted: &str) -> Result<anyhow::Error> {
        let is_meant = |problem: &Problem| {
            let id = name::id_in(&problem.path).unwrap_or_default();
            (problem.is_error() || problem.code == ProblemCode::Filtered)
                && (wanted.len() >= 4 && id.starts_with(wanted)
                    || name::slug_of(&problem.path, id) == wanted)
        };
        if let Some(problem) = self.index().problems()?.into_iter().find(is_meant) {
            return Ok(problem.into_error());
        }
        let rows = self.index().list(&Filter {
            all: true,
            ..Filter::default()
        })?;
        let names: Vec<String> = rows
            .iter()
            .flat_map(|row| [row.id.to_string(), name::slug_of(&row.name, &row.id)])
            .collect();
        let hint = match &near_matches(&clip(wanted, 100), names.iter().map(String::as_str))[..] {
            [] => "find it with `git memory recall` or `git memory list --all`".to_owned(),
            near => format!("did you mean {}?", near.join(", ")),
        };
        Ok(Code::NotFound.because(format!("no entry is called `{}`", clip(typed, 100)), hint))
    }

    fn ambiguous(&self, typed: &str, rows: &[Row]) -> anyhow::Error {
        let shares_id = |row: &Row| rows.iter().filter(|other| other.id == row.id).count() > 1;
        let line = |row: &Row| {
            let path = self
                .store(row.scope)
                .map(|store| store.path(&row.name))
                .unwrap_or_default();
            format!(
                "\n  {}  {}",
                if shares_id(row) {
                    &path
                } else {
                    row.id.as_str()
                },
                clip(&row.title, 100)
            )
        };
        let listed: String = rows.iter().take(20).map(line).collect();
        Code::Ambiguous.because(
            format!("`{typed}` could mean {} entries:{listed}", rows.len()),
            "name one as it is listed",
        )
    }
}
