//! The paths, code names and scripts that an instruction file cites as being there.
//!
//! Much of what is found here is something else, such as an example or another project's file. Only
//! the repository can tell, so this errs on the side of finding too much.
//!
//! | Job | File |
//! |---|---|
//! | Cutting a file into sentences and lines of code, without its logs | `passages` |
//! | Whether a sentence tells of something that is gone or unwanted | `standing` |
//! | Finding paths, names and commands in one | `paths`, `names`, `commands` |
//! | What an entry is about, for its anchors | `subjects` |

mod commands;
mod names;
mod passages;
mod paths;
mod standing;
mod subjects;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use memchr::memmem;

pub use commands::{Runner, runs_a_script};
pub use names::{identifiers, is_compound, is_name_letter, places};
use passages::Passage;
use standing::Standing;
pub use subjects::{Reading, Subject, subjects};

const MAX_COMPARED_PLACES: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    /// It may be from the root, from the file that cites it, or only the end of a path.
    Path(String),
    Name(String),
    Script(Runner, String),
}

#[derive(Clone, Debug, Hash)]
pub struct Citation {
    pub thing: Thing,
    /// As the file has it, with the command that runs a script.
    pub cited: String,
    pub line: usize,
    /// It says where the thing is, so that one of the same name elsewhere is another thing.
    pub is_placed: bool,
    /// It may well be something else, as a name in sample code or "input/output" in prose may.
    pub is_casual: bool,
    /// The other words of its sentence, or of its line of code.
    pub wording: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    None,
    /// Half of the words are there.
    TouchedUp,
    Same,
}

/// A thing at its place in a passage.
struct Found {
    thing: Thing,
    cited: String,
    range: Range<usize>,
    is_placed: bool,
    is_casual: bool,
}

impl Thing {
    /// What every text that cites it contains.
    pub fn word(&self) -> &str {
        let (Thing::Path(name) | Thing::Name(name) | Thing::Script(_, name)) = self;
        // A link spells a space otherwise.
        name.split_whitespace().next().unwrap_or(name)
    }
}

impl Citation {
    /// The words around each mention of the thing in an earlier text, within its paragraph.
    pub fn surroundings<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let word = self.thing.word();
        let length: usize = self.wording.iter().map(|it| it.len() + 1).sum();
        // Links and indentation make a sentence longer than its words.
        let reach = length * 2 + 200;
        places(text, word).take(MAX_COMPARED_PLACES).map(move |at| {
            let start = text.floor_char_boundary(at.saturating_sub(reach));
            let end = text.ceil_char_boundary(at + word.len() + reach);
            let gap_before = memmem::rfind(&text.as_bytes()[start..at], b"\n\n");
            let gap_after = memmem::find(&text.as_bytes()[at..end], b"\n\n");
            &text[start + gap_before.unwrap_or(0)..gap_after.map_or(end, |gap| at + gap)]
        })
    }

    /// How much of its sentence some surroundings have. Markup and the ends of lines do not count,
    /// and so the earlier text need not be parsed.
    pub fn likeness_to(&self, surroundings: &str) -> Likeness {
        let surroundings = surroundings.to_lowercase();
        let words = surroundings.split(|c: char| !c.is_alphanumeric());
        let kept = BTreeSet::from_iter(words.filter(|&word| self.wording.contains(word))).len();
        if kept == self.wording.len() {
            Likeness::Same
        } else if kept * 2 >= self.wording.len() {
            Likeness::TouchedUp
        } else {
            Likeness::None
        }
    }
}

/// In the order of their lines, and each thing once in a line.
pub fn citations(text: &str) -> Vec<Citation> {
    let mut citations = Vec::new();
    let mut seen = HashSet::new();
    let passages = passages::of(text);
    let samples = passages.iter().filter(|it| it.is_program());
    let declared = HashSet::<&str>::from_iter(samples.flat_map(|it| names::declared_in(&it.text)));
    for passage in &passages {
        let mut found = things_in(passage);
        // Sample code that declares a name does not need the project to.
        found.retain(|it| !passage.is_program() || !declared.contains(it.cited.as_str()));
        if found.is_empty() {
            continue;
        }
        let standing = Standing::of(&passage.text);
        let wording = words_of(&passage.text);
        for each in found {
            let line = passage.line_at(each.range.start);
            if standing.relies_on(&each.range) && seen.insert((line, each.thing.clone())) {
                let own = words_of(each.thing.word());
                citations.push(Citation {
                    thing: each.thing,
                    cited: each.cited,
                    line,
                    is_placed: each.is_placed,
                    is_casual: each.is_casual,
                    wording: &wording - &own,
                });
            }
        }
    }
    citations.sort_by_key(|citation| citation.line);
    citations
}

fn things_in(passage: &Passage) -> Vec<Found> {
    let mut found = Vec::new();
    for piece in passage.pieces() {
        let mut here = commands::find(&piece, passage.has_changed_folder);
        // The parts of a script's name are no paths, and those of a path are no names.
        for more in [paths::find(&piece), names::find(&piece)] {
            let is_free = |it: &Found| !here.iter().any(|taken| taken.covers(it));
            here.extend(Vec::from_iter(more.into_iter().filter(is_free)));
        }
        for each in &mut here {
            each.range = piece.start + each.range.start..piece.start + each.range.end;
        }
        found.extend(here);
    }
    found.extend(passage.links.iter().filter_map(paths::linked));
    if passage.text.to_lowercase().contains("branch") {
        // `docs/` and `test/login` are then likely to be names of branches.
        found.retain(|it| !matches!(&it.thing, Thing::Path(path) if !path.contains('.')));
    }
    found.sort_by_key(|it| it.range.start);
    found
}

impl Found {
    fn covers(&self, other: &Found) -> bool {
        let mut own = self.range.clone();
        if let Thing::Path(path) = &self.thing {
            // `store.flush` may be a file or a method.
            if paths::may_be_a_member(path) {
                return false;
            }
            own.end -= paths::names_after_package(path).len();
        }
        own.contains(&other.range.start)
    }
}

fn words_of(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests;
