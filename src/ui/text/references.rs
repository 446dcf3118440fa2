//! Dead references.

use super::{FAINT, ID, Page, STRONG, WARNING};
use crate::base::text::{clip, some_of};
use crate::doubt::references::DeadReference;

pub(super) const HEADING: &str = "Dead references in instruction files";
const HOW_TO_MEND: &str =
    "Correct or delete the lines with dead references. To see what became of one: git show COMMIT";
const SHOWN_LINES: usize = 8;

/// One thing that is gone, and all that cite it.
pub(super) struct Repeats<'a> {
    pub first: &'a DeadReference,
    /// Each file with its lines.
    files: Vec<(&'a str, Vec<usize>)>,
}

impl<'a> Repeats<'a> {
    /// In the order in which they are first cited.
    pub fn among(references: &'a [DeadReference]) -> Vec<Repeats<'a>> {
        let mut groups: Vec<Repeats<'a>> = Vec::new();
        for each in references {
            let (file, line) = (each.file.as_str(), each.line);
            let is_same = |group: &&mut Repeats<'a>| {
                let first = group.first;
                (&first.cited, first.commit, &first.now) == (&each.cited, each.commit, &each.now)
            };
            let Some(group) = groups.iter_mut().find(is_same) else {
                let files = vec![(file, vec![line])];
                groups.push(Repeats { first: each, files });
                continue;
            };
            match group.files.last_mut() {
                Some((last, lines)) if *last == file => lines.push(line),
                _ => group.files.push((file, vec![line])),
            }
        }
        groups
    }

    /// What became of it, and in which commit. `code` gets the names.
    pub fn fate_since(&self, code: impl Fn(&str) -> String) -> String {
        let fate = self.first.fate(code);
        match self.first.commit {
            Some(commit) => format!("{fate}, since {}", commit.short()),
            None => fate,
        }
    }

    /// Such as "AGENTS.md:4, 12", one for each file.
    pub fn places(&self) -> Vec<String> {
        let place = |(file, lines): &(&str, Vec<usize>)| {
            let lines = Vec::from_iter(lines.iter().map(usize::to_string));
            format!("{file}:{}", some_of(&lines, SHOWN_LINES))
        };
        self.files.iter().map(place).collect()
    }
}

impl Page {
    /// With a heading, and what to do. It is nothing if there are none.
    pub fn references_to_mend(&mut self, references: &[DeadReference]) -> &mut Page {
        if references.is_empty() {
            return self;
        }
        self.heading(HEADING).dead_references(references);
        self.note(HOW_TO_MEND)
    }

    /// Each thing once, with where it is cited and the commit that removed it.
    pub fn dead_references(&mut self, references: &[DeadReference]) -> &mut Page {
        for repeats in Repeats::among(references) {
            let first = repeats.first;
            self.put(WARNING, first.fate(|name| format!("`{name}`")))
                .end();
            for place in repeats.places() {
                self.text("    cited in ").put(STRONG, place).end();
            }
            self.text("    since ");
            match (first.commit, &first.subject) {
                (Some(commit), Some(subject)) => self
                    .put(ID, commit.short())
                    .put(FAINT, format!("  {}", clip(subject, 100))),
                _ => self.text("changes that are not committed"),
            };
            self.end();
        }
        self
    }
}
