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

mod commands;
mod names;
mod passages;
mod paths;
mod standing;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

pub use commands::Runner;
pub use names::{identifiers, is_compound, is_name_letter};
use passages::Passage;
use standing::Standing;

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
    /// It is a name in sample code or in plain prose, which may be anybody's.
    pub is_casual: bool,
    /// The words of its sentence, or of its line of code.
    pub wording: BTreeSet<String>,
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
        name.split(' ').next().unwrap_or(name)
    }
}

impl Citation {
    /// Whether this says what an earlier citation did, though it may have been moved, wrapped
    /// anew or touched up since.
    pub fn continues(&self, earlier: &Citation) -> bool {
        let kept = self.wording.intersection(&earlier.wording).count();
        self.thing == earlier.thing && kept * 2 >= self.wording.len()
    }

    pub fn repeats(&self, earlier: &Citation) -> bool {
        self.thing == earlier.thing && self.wording == earlier.wording
    }
}

/// In the order of their lines, and each thing once in a line.
pub fn citations(text: &str) -> Vec<Citation> {
    let mut citations = Vec::new();
    let mut seen = HashSet::new();
    for passage in &passages::of(text) {
        let found = things_in(passage);
        if found.is_empty() {
            continue;
        }
        let standing = Standing::of(&passage.text);
        let wording = words_of(&passage.text);
        for each in found {
            let line = passage.line_at(each.range.start);
            if standing.relies_on(&each.range) && seen.insert((line, each.thing.clone())) {
                citations.push(Citation {
                    thing: each.thing,
                    cited: each.cited,
                    line,
                    is_placed: each.is_placed,
                    is_casual: each.is_casual,
                    wording: wording.clone(),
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
        // `store.flush` may be a file or a method.
        let may_be_both = matches!(&self.thing, Thing::Path(path) if paths::may_be_a_member(path));
        !may_be_both && self.range.contains(&other.range.start)
    }
}

fn words_of(text: &str) -> BTreeSet<String> {
    let words = text.split_whitespace();
    let bare = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    bare.filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests;
