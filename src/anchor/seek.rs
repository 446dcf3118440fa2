//! Finds fingerprinted content again: where it was, where its file went, or elsewhere.

use std::rc::Rc;

use super::fingerprint::Fingerprint;
use super::lang::{Language, short_name};
use super::source::Source;
use super::tracker::Place;
use super::{State, Tracker};
use crate::model::target::{Part, Target};

/// How alike edited content must be where it is expected: in its own file, or under its own name.
const ALIKE: f32 = 0.35;
/// How alike it must be when nothing else speaks for it.
const VERY_ALIKE: f32 = 0.65;
/// Edited content is sought in this many other files. Unchanged content is sought in all.
const COMPARED_FILES: usize = 200;

impl Tracker {
    pub(super) fn seek(&self, target: &Target, print: &Fingerprint) -> (State, Option<Place>) {
        let home = match self.source(&target.path) {
            Ok(source) => Some((target.path.clone(), source)),
            Err(State::Gone) => self
                .renamed(&target.path)
                .and_then(|path| Some((self.source(&path).ok()?, path)))
                .map(|(source, path)| (path, source)),
            Err(state) => return (state, None),
        };
        let at_home = home
            .as_ref()
            .and_then(|(path, source)| self.locate(path, source, target, print));
        match at_home {
            Some((true, place)) => {
                return (
                    if place.target.path == target.path {
                        State::Fresh
                    } else {
                        State::Moved
                    },
                    Some(place),
                );
            }
            // A symbol that kept its name is the one that is meant, whatever stands elsewhere.
            Some((false, place)) if matches!(target.part, Part::Symbol(_)) => {
                return (State::Changed, Some(place));
            }
            _ => {}
        }
        let is_in_doubt = home
            .as_ref()
            .is_some_and(|(_, source)| self.may_be_unparsed(source, target));
        let search = Search {
            tracker: self,
            target,
            print,
            before: self.last_good(target, print).map(|commit| self.at(commit)),
            home: home.map(|home| home.0),
        };
        let files = search.files();
        match search.unchanged(&files) {
            Some(place) if !is_in_doubt || Some(&place.target.path) != search.home.as_ref() => {
                return (State::Moved, Some(place));
            }
            _ if is_in_doubt => return (State::Unknown, None),
            _ => {}
        }
        match at_home
            .map(|(_, place)| place)
            .or_else(|| search.edited(&files))
        {
            Some(place) => (State::Changed, Some(place)),
            None if files
                .iter()
                .any(|path| matches!(self.source(path), Err(State::Unknown))) =>
            {
                (State::Unknown, None)
            }
            None => (State::Gone, None),
        }
    }

    /// Where the target stands in one file, and whether its content is the same.
    pub(super) fn locate(
        &self,
        path: &str,
        source: &Rc<Source>,
        target: &Target,
        print: &Fingerprint,
    ) -> Option<(bool, Place)> {
        let (first, last) = match &target.part {
            Part::Symbol(name) => {
                let symbol = self.memo.outline(source).named(name)?;
                return Some((symbol.has(print), self.symbol_place(path, source, symbol)));
            }
            Part::Lines(first, last) => (*first, *last),
            Part::Whole => return None,
        };
        let in_place = Place::of_lines(path, source, (first, last));
        if in_place
            .as_ref()
            .is_some_and(|place| place.print.digest == print.digest)
        {
            return in_place.map(|place| (true, place));
        }
        let copies = source.lines().copies(print);
        match copies.iter().min_by_key(|copy| copy.0.abs_diff(first)) {
            Some(&nearest) if copies.len() >= print.copies => {
                Some((true, Place::of_lines(path, source, nearest)?))
            }
            // One of several copies has changed, and it may be ours.
            Some(&nearest) => Some((
                false,
                in_place.or_else(|| Place::of_lines(path, source, nearest))?,
            )),
            None => {
                let (span, _) = source
                    .lines()
                    .most_like(print, first)
                    .filter(|found| found.1 >= ALIKE)?;
                Some((false, Place::of_lines(path, source, span)?))
            }
        }
    }

    /// Below a syntax error a definition may be missed, or hung under the wrong parent.
    fn may_be_unparsed(&self, source: &Source, target: &Target) -> bool {
        let Part::Symbol(name) = &target.part else {
            return false;
        };
        let Some(&(first, _)) = self.memo.outline(source).broken.first() else {
            return false;
        };
        source
            .excerpt(&[(first, usize::MAX)])
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == short_name(name))
    }
}

/// For content that is not where it was.
struct Search<'a> {
    tracker: &'a Tracker,
    target: &'a Target,
    print: &'a Fingerprint,
    /// The code just before the content left, if history has it.
    before: Option<Tracker>,
    /// Its own file, under that file's present name.
    home: Option<String>,
}

impl Search<'_> {
    /// The files that changed since, or with no history all of its kind. The likeliest come first.
    fn files(&self) -> Vec<String> {
        let snapshot = &self.tracker.snapshot;
        let changed = self.before.as_ref().and_then(|before| {
            snapshot
                .repo
                .diff(before.snapshot.tip(), snapshot.tip(), |top| {
                    top != crate::store::FOLDER
                })
                .ok()
        });
        let mut files: Vec<String> = match changed {
            Some(changes) => changes
                .into_iter()
                .map(|change| change.path)
                .chain(snapshot.uncommitted().iter().cloned())
                .collect(),
            None => snapshot.files().to_vec(),
        };
        let kind = |path: &str| {
            Language::of(path).map(Language::family).ok_or_else(|| {
                file_name(path)
                    .rsplit_once('.')
                    .map(|(_, end)| end.to_lowercase())
            })
        };
        files.retain(|path| kind(path) == kind(&self.target.path));
        files.extend(self.home.clone());
        files.sort_by_cached_key(|path| {
            (
                Some(path) != self.home.as_ref(),
                file_name(path) != file_name(&self.target.path),
                path.clone(),
            )
        });
        files.dedup();
        files
    }

    fn unchanged(&self, files: &[String]) -> Option<Place> {
        let is_evidence = |place: &Place| match &self.before {
            Some(before) => !before.source(&place.target.path).is_ok_and(|source| {
                self.copies(&place.target.path, &source)
                    .iter()
                    .any(|old| same_name(old, place))
            }),
            None if self.home.as_ref() == Some(&place.target.path) => {
                !self.print.is_trivial() && self.print.copies == 1
            }
            None => !self.print.is_trivial() || self.is_renamed_file(place),
        };
        files.iter().find_map(|path| {
            let mut copies = self.copies(path, &self.tracker.source(path).ok()?);
            copies.sort_by_key(|place| place.target.part != self.target.part);
            copies.into_iter().find(is_evidence)
        })
    }

    fn copies(&self, path: &str, source: &Rc<Source>) -> Vec<Place> {
        match &self.target.part {
            Part::Symbol(name) if !source.text.contains(short_name(name)) => Vec::new(),
            Part::Symbol(_) => {
                let symbols = self.tracker.memo.outline(source).symbols.iter();
                symbols
                    .filter(|symbol| symbol.has(self.print))
                    .map(|symbol| self.tracker.symbol_place(path, source, symbol))
                    .collect()
            }
            _ => source
                .lines()
                .copies(self.print)
                .into_iter()
                .filter_map(|span| Place::of_lines(path, source, span))
                .collect(),
        }
    }

    fn edited(&self, files: &[String]) -> Option<Place> {
        let in_file = |(index, path): (usize, &String)| -> Option<(f32, Place)> {
            let source = self.tracker.source(path).ok()?;
            let is_compared = index < COMPARED_FILES && !self.print.is_trivial();
            let Part::Symbol(name) = &self.target.part else {
                let (span, likeness) =
                    is_compared.then(|| source.lines().most_like(self.print, 0))??;
                let place = Place::of_lines(path, &source, span)?;
                return (likeness
                    >= if self.is_renamed_file(&place) {
                        ALIKE
                    } else {
                        VERY_ALIKE
                    }
                    && self.is_new(&place))
                .then_some((likeness, place));
            };
            let symbols = (is_compared || source.text.contains(short_name(name)))
                .then(|| &self.tracker.memo.outline(&source).symbols)?;
            let scored = symbols.iter().filter_map(|symbol| {
                let likeness = self.print.likeness(&symbol.print);
                let kept_name = short_name(&symbol.name) == short_name(name);
                let needed =
                    if kept_name || self.before.is_some() && self.home.as_ref() == Some(path) {
                        ALIKE
                    } else {
                        VERY_ALIKE
                    };
                // A parent is much like its only member.
                let is_parent = name.starts_with(&format!("{}.", symbol.name));
                let place = ((kept_name || is_compared) && !is_parent && likeness >= needed
                    || symbol.name == *name)
                    .then(|| self.tracker.symbol_place(path, &source, symbol))?;
                let is_evidence = self.is_renamed_file(&place)
                    || likeness >= needed
                        && self.is_new(&place)
                        && (self.before.is_some() || !self.print.is_trivial());
                is_evidence.then_some((likeness + f32::from(u8::from(kept_name)), place))
            });
            scored.max_by(|a, b| a.0.total_cmp(&b.0))
        };
        files
            .iter()
            .enumerate()
            .filter_map(in_file)
            .min_by(|a, b| b.0.total_cmp(&a.0))
            .map(|(_, place)| place)
    }

    /// Whether the place did not stand there already, as far as history can tell.
    fn is_new(&self, place: &Place) -> bool {
        let Some(before) = &self.before else {
            return place.print.digest != self.print.digest;
        };
        let old = before.source(&place.target.path).ok().and_then(|source| {
            before.locate(&place.target.path, &source, &place.target, &place.print)
        });
        old.is_none_or(|(is_same, _)| !is_same && !matches!(place.target.part, Part::Symbol(_)))
    }

    /// With no history, a file of the same name stands for the one that is missing.
    fn is_renamed_file(&self, place: &Place) -> bool {
        let kept_name =
            !matches!(self.target.part, Part::Symbol(_)) || place.target.part == self.target.part;
        self.before.is_none()
            && self.home.is_none()
            && kept_name
            && file_name(&place.target.path) == file_name(&self.target.path)
    }
}

fn same_name(a: &Place, b: &Place) -> bool {
    !matches!(a.target.part, Part::Symbol(_)) || a.target.part == b.target.part
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
