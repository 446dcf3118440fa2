//! Finds the entries that a user may mean by a description, where a name was expected.

use anyhow::Result;

use super::Project;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::{clip, one_line};
use crate::index::{Filter, Query};
use crate::store::Stored;

const MOST_CANDIDATES: usize = 8;

pub struct Candidates {
    description: String,
    /// At least one, the best first.
    pub entries: Vec<Stored>,
    /// The first fits all of the description, and not only a word of it.
    is_covered: bool,
}

impl Project {
    /// `no_such_name` is why `find` failed. It stays the error if no entry fits the description.
    pub fn described(&self, description: &str, no_such_name: anyhow::Error) -> Result<Candidates> {
        if !is_phrase(description) && !self.near_names(description.trim())?.is_empty() {
            return Err(no_such_name);
        }
        let query = Query::parse(description);
        // One word that names nothing is more often a mistyped name, and the model would find
        // something close to any.
        let comparison = (is_phrase(description) && !query.subject.is_empty()).then(|| {
            self.by_meaning("what that means", |meaning| {
                meaning.compare(&query.subject, false)
            })
        });
        let comparison = comparison.flatten();
        let similarities = comparison.as_ref().map(|it| &it.similarities);
        let found =
            (self.index()).search(&query, similarities, &Filter::default(), MOST_CANDIDATES)?;

        let relevant = found.hits.iter().filter(|hit| hit.found.is_relevant());
        let is_covered = relevant
            .clone()
            .next()
            .is_some_and(|hit| hit.found.covers(&query));
        let entries = self.load_all(relevant.map(|hit| &hit.row));
        if entries.is_empty() {
            return Err(no_such_name);
        }
        Ok(Candidates {
            description: one_line(description),
            entries,
            is_covered,
        })
    }
}

impl Candidates {
    /// The entry that is meant beyond much doubt: the only one that fits, or with that very title.
    /// A single word never settles it, since a script may pass the name of an entry that is gone.
    pub fn sole(&self) -> Option<&Stored> {
        let wanted = self.description.to_lowercase();
        let has_title = |stored: &&Stored| stored.entry.title.to_lowercase() == wanted;
        let titled = Vec::from_iter(self.entries.iter().filter(has_title));
        match (&titled[..], &self.entries[..]) {
            _ if !is_phrase(&self.description) => None,
            ([only], _) => Some(only),
            (_, [only]) if self.is_covered => Some(only),
            _ => None,
        }
    }

    /// The error that lists them. `command` takes the id of one.
    pub fn to_choose_from(&self, command: &'static str) -> anyhow::Error {
        let described = clip(&self.description, 100);
        let mut message = format!("no entry is called `{described}`, but it may describe:");
        for Stored { entry, .. } in &self.entries {
            message += &format!("\n  {}  {}", entry.id, clip(&entry.title, 100));
        }
        let first = Command::memory(command).value(&self.entries[0].entry.id);
        Code::NotFound.because(
            message,
            remedy!["name the one that you mean, as in ", first],
        )
    }
}

fn is_phrase(text: &str) -> bool {
    text.trim().contains(char::is_whitespace)
}
