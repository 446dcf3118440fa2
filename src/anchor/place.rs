//! A symbol or a range of lines in one file.

use std::rc::Rc;

use super::find::{self, Sameness};
use super::fingerprint::{ALIKE, Fingerprint, Scheme};
use super::lines::Span;
use super::outline::Symbol;
use super::source::Source;
use super::syntax::Syntax;
use crate::model::target::{Part, Target};

/// Code that an anchor names.
#[derive(Clone)]
pub struct Place {
    pub target: Target,
    pub spans: Vec<Span>,
    pub(super) source: Rc<Source>,
    /// Of the code as it stands here. A symbol's does not count its copies.
    pub(super) print: Fingerprint,
}

/// Where fingerprinted content was found.
#[derive(Clone)]
pub struct Located {
    pub place: Place,
    pub sameness: Sameness,
}

impl Place {
    pub(super) fn of_symbol(path: &str, source: &Rc<Source>, symbol: &Symbol) -> Place {
        Place {
            target: Target {
                path: path.to_owned(),
                part: Part::Symbol(symbol.name.clone()),
            },
            spans: symbol.spans.clone(),
            source: Rc::clone(source),
            print: symbol.print.clone(),
        }
    }

    /// `None` if the range holds only blank lines.
    pub(super) fn of_lines(path: &str, source: &Rc<Source>, span: Span) -> Option<Place> {
        Some(Place {
            target: Target {
                path: path.to_owned(),
                part: Part::Lines(span.0, span.1),
            },
            spans: vec![span],
            source: Rc::clone(source),
            print: source.lines().fingerprint(span)?,
        })
    }

    /// What an anchor on this place stores.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let mut print = self.print.clone();
        if let Part::Symbol(name) = &self.target.part {
            print.copies = find::count_copies(self.source.outline(), name, &self.print);
        }
        // The first release knows a language only by a file's ending.
        if print.scheme == Scheme::Symbol && Syntax::of(&self.target.path).is_none() {
            print.scheme = Scheme::Definition;
        }
        print
    }

    /// The code, without credentials.
    pub fn code(&self) -> String {
        self.source.shown_excerpt(&self.spans)
    }
}

impl Located {
    pub fn unchanged(place: Place) -> Located {
        Located {
            place,
            sameness: Sameness::Unchanged,
        }
    }

    pub fn edited(place: Place) -> Located {
        Located {
            place,
            sameness: Sameness::Edited,
        }
    }

    pub fn is_unchanged(&self) -> bool {
        self.sameness != Sameness::Edited
    }
}

/// Where fingerprinted content stands in the file that is expected to hold it. A symbol is known
/// by its name, and lines by what they say.
pub fn locate(
    path: &str,
    source: &Rc<Source>,
    part: &Part,
    print: &Fingerprint,
) -> Option<Located> {
    match part {
        Part::Symbol(name) => {
            let (symbol, sameness) = source.find(name, print)?;
            let place = Place::of_symbol(path, source, &symbol);
            Some(Located { place, sameness })
        }
        Part::Lines(first, last) => locate_lines(path, source, (*first, *last), print),
        Part::Whole => None,
    }
}

/// Looks at the very lines, then at the nearest copy, then for what is most like them.
fn locate_lines(
    path: &str,
    source: &Rc<Source>,
    span: Span,
    print: &Fingerprint,
) -> Option<Located> {
    let place_at = |span| Place::of_lines(path, source, span);
    let in_place = match place_at(span) {
        Some(place) if place.print.digest == print.digest => {
            return Some(Located::unchanged(place));
        }
        other => other,
    };
    let (first, _) = span;
    let copies = source.lines().copies(print);
    if let Some(&nearest) = copies.iter().min_by_key(|copy| copy.0.abs_diff(first)) {
        if copies.len() >= print.copies {
            return place_at(nearest).map(Located::unchanged);
        }
        // One of several copies has changed, and it may be ours.
        return in_place.or_else(|| place_at(nearest)).map(Located::edited);
    }
    let alike = source.lines().most_like(print, first)?;
    if alike.likeness < ALIKE {
        return None;
    }
    place_at(alike.span).map(Located::edited)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: &str = "open the ledger now\nadd each entry of today\nclose the ledger again\n";

    /// Fingerprints the first three lines of one text, and says where they are in another.
    fn found(old: &str, new: &str) -> Option<(String, bool)> {
        let old = Source::for_test("a.txt", old);
        let print = old.lines().fingerprint((1, 3)).unwrap();
        let new = Source::for_test("a.txt", new);
        let located = locate("a.txt", &new, &Part::Lines(1, 3), &print)?;
        Some((located.place.target.to_string(), located.is_unchanged()))
    }

    #[test]
    fn lines_are_followed_when_they_shift_or_are_edited() {
        let shifted = format!("a title\n\n{BLOCK}");
        assert_eq!(found(BLOCK, &shifted), Some(("a.txt:3-5".into(), true)));
        let edited = shifted.replace("today", "monday");
        assert_eq!(found(BLOCK, &edited), Some(("a.txt:3-5".into(), false)));
        assert_eq!(found(BLOCK, "nothing\nlike\nit\n"), None);
    }

    #[test]
    fn a_second_copy_does_not_hide_an_edit_of_the_first() {
        let twice = format!("{BLOCK}--\n{BLOCK}");
        let edited = twice.replacen("today", "monday", 1);
        assert_eq!(found(&twice, &edited), Some(("a.txt:1-3".into(), false)));
    }
}
