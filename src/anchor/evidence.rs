//! Whether a piece of code in some file is the one that an anchor has lost.
//!
//! Code that is the same or alike may be a copy, or a coincidence. With history the test is simple:
//! it counts if it did not stand there yet when ours was last in its place. Without history it must
//! be large enough to be known by, or stand in a file with the name of the one that is missing.
//!
//! Each file is judged by itself, and nothing here reads one.

use std::rc::Rc;

use anyhow::Result;

use super::fingerprint::{ALIKE, Fingerprint, Scheme, VERY_ALIKE};
use super::outline::{Standing, Symbol, is_parent, short_name};
use super::place::{Place, locate};
use super::renames::file_name;
use super::source::Source;
use super::{find, keys};
use crate::git::Oid;
use crate::model::target::{Part, Target};

/// A symbol that kept its name beats any that did not, however alike that is.
const KEPT_NAME_BONUS: f32 = 1.0;
/// Of two that are otherwise equal, one that may be misread loses.
const DOUBT_PENALTY: f32 = 0.5;

/// Content that is not where its anchor says.
pub struct Sought<'a> {
    pub target: &'a Target,
    pub print: &'a Fingerprint,
    /// Its own file under that file's present name, unless that is gone.
    pub home: Option<&'a str>,
    /// The last commit that had it in its place, if history has one.
    pub origin: Option<Oid>,
    /// The telling word of its name, if it has one.
    pub word: Option<String>,
}

/// How closely a file is looked at. Comparing needs a file to be parsed, so not all can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scrutiny {
    /// For the same lines, or a symbol of the same name.
    Glance,
    /// For edited lines and renamed symbols too.
    Compare,
}

/// A file that may hold what is sought.
pub struct Candidate<'a> {
    pub path: &'a str,
    pub source: &'a Rc<Source>,
    pub scrutiny: Scrutiny,
    /// Reads the file as it was at the origin. It is called only where something is alike.
    pub earlier: &'a dyn Fn() -> Result<Earlier>,
}

#[derive(Clone)]
pub enum Earlier {
    Was(Rc<Source>),
    Absent,
    /// There is no history, or this version cannot be read from it.
    Unknown,
}

pub struct Edited {
    pub place: Place,
    /// The higher, the likelier.
    pub score: f32,
}

impl Sought<'_> {
    /// The very content, where it has newly come to stand in this file.
    pub fn unchanged_in(&self, file: &Candidate<'_>) -> Result<Option<Place>> {
        let mut copies = self.copies_in(file);
        if copies.is_empty() {
            return Ok(None);
        }
        copies.sort_by_key(|copy| copy.target.part != self.target.part);
        let earlier = (file.earlier)()?;
        Ok(copies.into_iter().find(|copy| self.is_move(copy, &earlier)))
    }

    /// What is likeliest in this file to be the content after an edit.
    pub fn edited_in(&self, file: &Candidate<'_>) -> Result<Option<Edited>> {
        match &self.target.part {
            Part::Symbol(name) => self.edited_symbol(name, file),
            _ => self.edited_lines(file),
        }
    }

    /// A quick test of a symbol that has the short name of ours. It passes all that a glance at its
    /// file could find. `earlier` gives the symbol of its full name at the origin.
    pub fn may_be<'a>(
        &self,
        path: &str,
        namesake: &Symbol,
        earlier: impl FnOnce() -> Option<&'a Symbol>,
    ) -> bool {
        if self.print.scheme == Scheme::Key {
            let is_same_key = matches!(&self.target.part, Part::Symbol(name) if keys::path::has_same_keys(name, &namesake.name));
            is_same_key
                && earlier().is_none_or(|old| namesake.has(self.print) && !old.has(self.print))
        } else if namesake.has(self.print) {
            !earlier().is_some_and(|old| old.has(self.print))
        } else if self.is_renamed_file(path) {
            true
        } else {
            self.print.likeness(&namesake.print) >= ALIKE && earlier().is_none()
        }
    }

    fn copies_in(&self, file: &Candidate<'_>) -> Vec<Place> {
        let mut copies = Vec::new();
        if let Part::Symbol(name) = &self.target.part {
            if self.may_be_named_in(file) {
                for symbol in find::copies(file.source.outline(), name, self.print) {
                    copies.push(Place::of_symbol(file.path, file.source, symbol));
                }
            }
        } else {
            for span in file.source.lines().copies(self.print) {
                copies.extend(Place::of_lines(file.path, file.source, span));
            }
        }
        copies
    }

    fn is_move(&self, copy: &Place, earlier: &Earlier) -> bool {
        let path = copy.target.path.as_str();
        match (earlier, &copy.target.part) {
            (Earlier::Absent, _) => true,
            (Earlier::Was(old), Part::Symbol(name)) => {
                !old.symbol(name).is_some_and(|old| old.has(self.print))
            }
            (Earlier::Was(old), _) => old.lines().copies(self.print).is_empty(),
            (Earlier::Unknown, _) if self.home == Some(path) => {
                !self.print.is_trivial() && self.print.copies == 1
            }
            (Earlier::Unknown, part) => {
                let kept_name = !matches!(part, Part::Symbol(_)) || *part == self.target.part;
                !self.print.is_trivial() || kept_name && self.is_renamed_file(path)
            }
        }
    }

    fn edited_symbol(&self, name: &str, file: &Candidate<'_>) -> Result<Option<Edited>> {
        if !self.is_compared(file) && !self.may_be_named_in(file) {
            return Ok(None);
        }
        let mut best: Option<(f32, &Symbol)> = None;
        for symbol in &file.source.outline().symbols {
            let score = match self.print.scheme {
                Scheme::Key => self.score_of_key(name, symbol, file)?,
                _ => self.score(name, symbol, file)?,
            };
            if let Some(score) = score
                && best.is_none_or(|(best_score, _)| score >= best_score)
            {
                best = Some((score, symbol));
            }
        }
        Ok(best.map(|(score, symbol)| Edited {
            place: Place::of_symbol(file.path, file.source, symbol),
            score,
        }))
    }

    /// How likely a symbol is to be ours, which was called `name`. `None` if it cannot be.
    fn score(&self, name: &str, symbol: &Symbol, file: &Candidate<'_>) -> Result<Option<f32>> {
        let likeness = self.print.likeness(&symbol.print);
        if symbol.name == name && self.is_renamed_file(file.path) {
            return Ok(Some(likeness + KEPT_NAME_BONUS));
        }
        if likeness < ALIKE {
            return Ok(None);
        }
        let kept_name = short_name(&symbol.name) == short_name(name);
        let is_at_home = self.origin.is_some() && self.home == Some(file.path);
        let is_alike_enough =
            kept_name || self.is_compared(file) && (is_at_home || likeness >= VERY_ALIKE);
        // A parent is much like its only member.
        if !is_alike_enough || is_parent(&symbol.name, name) {
            return Ok(None);
        }
        let is_new = self.is_new(symbol, file)?;
        let bonus = if kept_name { KEPT_NAME_BONUS } else { 0.0 };
        let penalty = if symbol.standing == Standing::Doubtful {
            DOUBT_PENALTY
        } else {
            0.0
        };
        Ok(is_new.then_some(likeness + bonus - penalty))
    }

    /// A key means what its whole name says. Under another name even the same value has changed, as
    /// when a dependency has become one for development only.
    fn score_of_key(&self, name: &str, key: &Symbol, file: &Candidate<'_>) -> Result<Option<f32>> {
        let likeness = self.print.likeness(&key.print);
        let is_at_home = self.home == Some(file.path);
        let has_same_value = key.has(self.print);
        let is_alike = has_same_value || self.is_compared(file) && likeness >= ALIKE;
        let has_same_keys = (is_alike || short_name(name) == short_name(&key.name))
            && keys::path::has_same_keys(name, &key.name);
        if key.name == name && self.is_renamed_file(file.path) {
            return Ok(Some(likeness + KEPT_NAME_BONUS));
        }
        let may_be_ours = if has_same_keys {
            // The items of a list have the same keys, so there the value must speak too.
            is_alike || keys::path::is_shifted(name, &key.name)
        } else {
            (is_alike || keys::path::ends_with_same_label(name, &key.name))
                && is_at_home
                && keys::path::is_relative(name, &key.name)
                && !is_parent(&key.name, name)
        };
        let bonus = if has_same_keys { KEPT_NAME_BONUS } else { 0.0 };
        Ok((may_be_ours && self.is_new(key, file)?).then_some(likeness + bonus))
    }

    /// Whether a symbol cannot be another one, which was there beside ours.
    fn is_new(&self, symbol: &Symbol, file: &Candidate<'_>) -> Result<bool> {
        Ok(match (file.earlier)()? {
            Earlier::Was(old) => match old.symbol(&symbol.name) {
                // In a file with errors the anchor may have been made under a misread name.
                Some(then) => {
                    then.has(self.print)
                        && then.alias.is_some()
                        && self.print.scheme == Scheme::Symbol
                }
                None => true,
            },
            Earlier::Absent => true,
            Earlier::Unknown => {
                symbol.print.digest != self.print.digest && !self.print.is_trivial()
            }
        })
    }

    /// A file that lacks the name need not be parsed.
    fn may_be_named_in(&self, file: &Candidate<'_>) -> bool {
        self.word
            .as_ref()
            .is_none_or(|word| file.source.text.contains(word))
    }

    fn edited_lines(&self, file: &Candidate<'_>) -> Result<Option<Edited>> {
        if !self.is_compared(file) {
            return Ok(None);
        }
        let needed = if self.is_renamed_file(file.path) {
            ALIKE
        } else {
            VERY_ALIKE
        };
        let alike = match file.source.lines().most_like(self.print, 0) {
            Some(alike) if alike.likeness >= needed => alike,
            _ => return Ok(None),
        };
        let Some(place) = Place::of_lines(file.path, file.source, alike.span) else {
            return Ok(None);
        };
        let is_new = match (file.earlier)()? {
            Earlier::Was(old) => locate(file.path, &old, &place.target.part, &place.print)
                .is_none_or(|then| !then.is_unchanged()),
            Earlier::Absent => true,
            Earlier::Unknown => place.print.digest != self.print.digest,
        };
        Ok(is_new.then_some(Edited {
            place,
            score: alike.likeness,
        }))
    }

    /// Trivial content is like too much else.
    fn is_compared(&self, file: &Candidate<'_>) -> bool {
        file.scrutiny == Scrutiny::Compare && !self.print.is_trivial()
    }

    /// With no history, a file of the same name stands for the one that is missing.
    fn is_renamed_file(&self, path: &str) -> bool {
        self.origin.is_none()
            && self.home.is_none()
            && file_name(path) == file_name(&self.target.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEE: &str = "def fee(amount):\n    rate = lookup_rate(amount.currency)\n    \
                       floor = minimum_fee(amount.currency, amount.country)\n    \
                       return max(floor, round(amount * rate, 2))\n";
    const CLOSE: &str = "def close():\n    pass\n";

    /// What is found of the only function of `old/pay.py`, which is gone, in one other file.
    fn found(lost: &str, path: &str, text: &str, earlier: Earlier, scrutiny: Scrutiny) -> String {
        let old = Source::for_test("old/pay.py", lost);
        let place = Place::of_symbol("old/pay.py", &old, &old.outline().symbols[0]);
        let sought = Sought {
            target: &place.target,
            print: &place.fingerprint(),
            home: None,
            word: None,
            origin: match earlier {
                Earlier::Unknown => None,
                _ => Oid::parse(&"1".repeat(40)),
            },
        };
        let file = Candidate {
            path,
            source: &Source::for_test(path, text),
            scrutiny,
            earlier: &|| Ok(earlier.clone()),
        };
        match (sought.unchanged_in(&file), sought.edited_in(&file)) {
            (Ok(Some(place)), _) => format!("moved to {}", place.target),
            (_, Ok(Some(edited))) => format!("edited at {}", edited.place.target),
            _ => "nothing".to_owned(),
        }
    }

    fn was(text: &str) -> Earlier {
        Earlier::Was(Source::for_test("b.py", text))
    }

    #[test]
    fn a_copy_counts_only_if_it_is_new() {
        let copy = |earlier| found(FEE, "b.py", FEE, earlier, Scrutiny::Glance);
        assert_eq!(copy(Earlier::Absent), "moved to b.py#fee");
        assert_eq!(copy(was(CLOSE)), "moved to b.py#fee");
        assert_eq!(copy(was(FEE)), "nothing");
    }

    #[test]
    fn without_history_a_trivial_body_counts_only_in_a_file_of_the_same_name() {
        let copy = |lost, path| found(lost, path, lost, Earlier::Unknown, Scrutiny::Compare);
        assert_eq!(copy(FEE, "b.py"), "moved to b.py#fee");
        assert_eq!(copy(CLOSE, "b.py"), "nothing");
        assert_eq!(copy(CLOSE, "new/pay.py"), "moved to new/pay.py#close");
    }

    #[test]
    fn a_glance_finds_an_edit_under_the_old_name_and_a_comparison_a_new_name() {
        let new = |text: &str, scrutiny| found(FEE, "b.py", text, Earlier::Absent, scrutiny);
        let edited = FEE.replace("2))", "4))");
        let renamed = FEE.replace("def fee", "def charge");
        assert_eq!(new(&edited, Scrutiny::Glance), "edited at b.py#fee");
        assert_eq!(new(&renamed, Scrutiny::Glance), "nothing");
        assert_eq!(new(&renamed, Scrutiny::Compare), "edited at b.py#charge");
    }

    #[test]
    fn a_look_alike_that_was_there_already_is_not_ours() {
        let twin = FEE.replace("def fee", "def charge");
        let found = found(FEE, "b.py", &twin, was(&twin), Scrutiny::Compare);
        assert_eq!(found, "nothing");
    }

    #[test]
    fn a_kept_name_beats_a_closer_likeness() {
        let both = FEE.replace("2))", "4) + 1)") + &FEE.replace("def fee", "def charge");
        let found = found(FEE, "b.py", &both, Earlier::Absent, Scrutiny::Compare);
        assert_eq!(found, "edited at b.py#fee");
    }
}
