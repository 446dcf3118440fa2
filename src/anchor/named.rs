//! Finds what a name means when the user gave no file.

use anyhow::Result;

use super::fingerprint::Scheme;
use super::lang::typed::without_signature;
use super::outline::Standing;
use super::snapshot::Content;
use super::syntax::{Syntax, telling_word};
use super::tracker::Tracker;
use crate::base::error::Code;
use crate::base::text::some_of;
use crate::model::target::{Part, Target};
use crate::store::name_in_store;

/// How many candidates a refusal lists. The search ends when it has more.
const LISTED: usize = 10;

impl Tracker {
    /// The one definition in the work tree that has this name, or failing any, the one key. It
    /// fails if there are several.
    pub fn only_named(&self, typed: &str) -> Result<Option<Target>> {
        let mut found = self.all_named(typed, Scheme::Symbol)?;
        if found.is_empty() {
            found = self.all_named(typed, Scheme::Key)?;
        }
        if found.len() <= 1 {
            return Ok(found.pop());
        }
        let places: Vec<String> = found.iter().take(LISTED).map(Target::to_string).collect();
        let more = if found.len() > LISTED {
            ", or another"
        } else {
            ""
        };
        Err(Code::Ambiguous.because(
            format!("several things are named `{typed}`"),
            format!("name one of {}{more}", some_of(&places, LISTED)),
        ))
    }

    /// Prototypes count only if nothing else has the name.
    fn all_named(&self, typed: &str, scheme: Scheme) -> Result<Vec<Target>> {
        let word = match scheme {
            Scheme::Key => telling_word(typed, scheme),
            _ => telling_word(&without_signature(typed), scheme),
        };
        let Some(word) = word else {
            return Ok(Vec::new());
        };
        let is_wanted = |syntax: Syntax| match syntax {
            Syntax::Code(_) => scheme == Scheme::Symbol,
            Syntax::Config(_) => scheme == Scheme::Key,
            Syntax::Markdown => false,
        };
        let (mut found, mut best) = (Vec::new(), Standing::Announced);
        for path in self.code.snapshot.repo.files_with_word(&word)? {
            if name_in_store(&path).is_some()
                || Syntax::of(&path).is_some_and(|syntax| !is_wanted(syntax))
            {
                continue;
            }
            let Content::Present(source) = self.code.source(&path)? else {
                continue;
            };
            if !source.syntax.is_some_and(is_wanted) {
                continue;
            }
            for symbol in source.matching(typed) {
                if symbol.standing < best {
                    best = symbol.standing;
                    found.clear();
                }
                if symbol.standing == best {
                    found.push(Target {
                        path: path.clone(),
                        part: Part::Symbol(symbol.name.clone()),
                    });
                }
            }
            if best == Standing::Defined && found.len() > LISTED {
                break;
            }
        }
        Ok(found)
    }
}
