//! Finds what a name means when the user gave no file.

use anyhow::Result;

use super::fingerprint::Scheme;
use super::hints::{self, LISTED_NAMES};
use super::lang::typed::{is_in_full, without_signature};
use super::lines::words;
use super::outline::{Standing, short_name};
use super::snapshot::Content;
use super::source::Source;
use super::syntax::{Syntax, telling_word};
use super::tracker::Tracker;
use crate::base::error::Code;
use crate::model::target::{Part, Target};
use crate::store::name_in_store;

impl Tracker {
    /// The one definition in the work tree that has this name, or failing any, the one key. It
    /// fails if there are several.
    pub fn only_named(&self, typed: &str) -> Result<Option<Target>> {
        let mut found = self.all_named(typed, Scheme::Symbol)?;
        if found.is_empty() {
            found = self.all_named(typed, Scheme::Key)?;
        }
        if found.len() > 1 {
            let places: Vec<String> = found
                .iter()
                .take(LISTED_NAMES)
                .map(Target::to_string)
                .collect();
            let more = if found.len() > LISTED_NAMES {
                ", or another"
            } else {
                ""
            };
            return Err(Code::Ambiguous.because(
                format!("several things are named `{typed}`"),
                format!("name one of {}{more}", hints::to_choose_from(&places)),
            ));
        }
        match found.pop() {
            None => self.in_file_of_parent(typed),
            only => Ok(only),
        }
    }

    /// For a mistyped member of a class. Asking that file for it gives the best hint.
    fn in_file_of_parent(&self, typed: &str) -> Result<Option<Target>> {
        let name = without_signature(typed);
        let parent = name.strip_suffix(short_name(&name)).unwrap_or_default();
        let parent = parent.trim_end_matches(['.', '#']);
        // `Cart.java` and `setup.cgf` are more likely meant as files.
        if Syntax::of(typed).is_some() || !parent.starts_with(char::is_uppercase) {
            return Ok(None);
        }
        Ok(match &self.all_named(parent, Scheme::Symbol)?[..] {
            [only] => Some(Target {
                path: only.path.clone(),
                part: Part::Symbol(typed.to_owned()),
            }),
            _ => None,
        })
    }

    fn all_named(&self, typed: &str, scheme: Scheme) -> Result<Vec<Target>> {
        let words = Vec::from_iter(word_to_seek(typed, scheme));
        let paths = self.code.snapshot.repo.files_with_words(&words)?;
        self.named_among(typed, scheme, paths, |_| true)
    }

    /// Prototypes count only if nothing else has the name. If it has parents, so do the symbols
    /// that have more. The search ends when there are too many to list.
    pub(super) fn named_among(
        &self,
        typed: &str,
        scheme: Scheme,
        mut paths: Vec<String>,
        mut is_worth_parsing: impl FnMut(&Source) -> bool,
    ) -> Result<Vec<Target>> {
        let is_wanted = |syntax: Syntax| match syntax {
            Syntax::Code(_) => scheme == Scheme::Symbol,
            Syntax::Config(_) => scheme == Scheme::Key,
            Syntax::Markdown => false,
        };
        let (mut found, mut best) = (Vec::new(), (Standing::Announced, true));
        // Those at the top are likelier meant than examples and fixtures.
        paths.sort_by_key(|path| path.matches('/').count());
        for path in paths {
            if name_in_store(&path).is_some()
                || Syntax::of(&path).is_some_and(|syntax| !is_wanted(syntax))
            {
                continue;
            }
            let Content::Present(source) = self.code.source(&path)? else {
                continue;
            };
            if !source.syntax.is_some_and(is_wanted) || !is_worth_parsing(&source) {
                continue;
            }
            for symbol in source.matching(&path, typed) {
                let is_abbreviated =
                    typed.contains(['.', ':', '#', '\\']) && !is_in_full(typed, &symbol.name);
                let rank = (symbol.standing, is_abbreviated);
                if rank < best {
                    best = rank;
                    found.clear();
                }
                if rank == best {
                    found.push(Target {
                        path: path.clone(),
                        part: Part::Symbol(symbol.name.clone()),
                    });
                }
            }
            if best.0 == Standing::Defined && found.len() > LISTED_NAMES {
                break;
            }
        }
        Ok(found)
    }
}

/// A word that every file has which defines this name.
pub(super) fn word_to_seek(typed: &str, scheme: Scheme) -> Option<String> {
    match scheme {
        Scheme::Key => telling_word(typed, scheme),
        _ => telling_word(&without_signature(typed), scheme).or_else(|| {
            // An operator is sought by its class.
            words(typed)
                .filter(|&word| word != "operator")
                .last()
                .map(str::to_owned)
        }),
    }
}
