//! The other records that a record names, and what it says of them.

use std::collections::HashMap;

use super::Record;
use super::facts::Facts;
use super::mention::{Clause, Mention, clauses};
use super::place::{folder_and_name, number_in};
use super::status::Standing;
use super::vocabulary::Meaning;
use crate::model::markdown;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordRelation {
    Supersedes,
    SupersededBy,
    Related,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordLink {
    pub relation: RecordRelation,
    /// The other record's, as it was given to `Names::of`.
    pub path: String,
}

/// A link whose other end has not been looked up.
pub struct Reference {
    pub relation: RecordRelation,
    mention: Mention,
}

/// What the records of a project may be called.
#[derive(Default)]
pub struct Names {
    /// Paths, by their folder and a name in it, both in lower case.
    paths: HashMap<(String, Name), Vec<String>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Name {
    /// Without its ending, since a link may be to the page that is made of it.
    File(String),
    Number(u32),
}

impl Names {
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<str>>) -> Names {
        let mut names = Names::default();
        for path in paths {
            let lower = path.as_ref().to_lowercase();
            let (folder, name) = folder_and_name(&lower);
            let number = number_in(name).map(Name::Number);
            for name in number.into_iter().chain([Name::File(name.to_owned())]) {
                let paths = names.paths.entry((folder.to_owned(), name)).or_default();
                paths.push(path.as_ref().to_owned());
            }
        }
        names
    }

    /// The record that the one at `from` means. A number counts only within its own folder.
    fn find(&self, from: &str, mention: &Mention) -> Option<&str> {
        let from = from.to_lowercase();
        let (own_folder, _) = folder_and_name(&from);
        let by_number = || self.only(own_folder, Name::Number(mention.number?));
        let Some(written) = &mention.file else {
            return by_number();
        };
        let written = written.to_lowercase();
        let file = written.split(" \"").next().unwrap_or_default();
        let Some(target) = markdown::linked_path(&from, file) else {
            // An address on the forge ends in the record's own path.
            let address = file.split(['#', '?']).next().unwrap_or_default();
            let (folder, name) = folder_and_name(address);
            let is_ours = folder.ends_with(&format!("/{own_folder}"));
            return self
                .only(own_folder, Name::File(name.to_owned()))
                .filter(|_| is_ours);
        };
        let (folder, name) = folder_and_name(&target);
        let by_file = |folder| self.only(folder, Name::File(name.to_owned()));
        by_file(folder)
            .or_else(|| by_file(folder_and_name(file).0))
            // A record keeps its number when it is renamed.
            .or_else(|| by_number().filter(|_| folder == own_folder))
    }

    /// A name that two records share names neither.
    fn only(&self, folder: &str, name: Name) -> Option<&str> {
        match &self.paths.get(&(folder.to_owned(), name))?[..] {
            [path] => Some(path),
            _ => None,
        }
    }
}

impl Record {
    /// One link for each other record that this one, at `path`, names. Either of two records may be
    /// the one to say that the newer replaces the older.
    pub fn links(&self, path: &str, names: &Names) -> Vec<RecordLink> {
        let mut links: Vec<RecordLink> = Vec::new();
        for reference in &self.references {
            let other = names.find(path, &reference.mention);
            let Some(other) = other.filter(|other| *other != path) else {
                continue;
            };
            let relation = self.in_effect(reference.relation);
            match links.iter_mut().find(|link| link.path == other) {
                Some(link) => link.relation = link.relation.min(relation),
                None => links.push(RecordLink {
                    relation,
                    path: other.to_owned(),
                }),
            }
        }
        links
    }

    /// Whether it says that it supersedes a record that cannot be told among `names`.
    pub fn supersedes_unknown(&self, path: &str, names: &Names) -> bool {
        self.references.iter().any(|reference| {
            self.in_effect(reference.relation) == RecordRelation::Supersedes
                && names.find(path, &reference.mention).is_none()
        })
    }

    /// What has not been accepted replaces nothing yet.
    fn in_effect(&self, relation: RecordRelation) -> RecordRelation {
        match (relation, self.standing) {
            (RecordRelation::Supersedes, Some(Standing::Proposed | Standing::Rejected))
            | (RecordRelation::SupersededBy, Some(Standing::PartlySuperseded)) => {
                RecordRelation::Related
            }
            _ => relation,
        }
    }
}

/// Other records are named in the status, in other labelled values, or in a list such as MADR's
/// "Links". Elsewhere only a sentence that is about superseding counts.
pub fn references(facts: &Facts, body: &str) -> Vec<Reference> {
    let mut references = Vec::new();
    for line in facts.lines_about_the_record() {
        references.extend(references_in(&line));
    }
    let code = markdown::code_ranges(body, false);
    let mut opens_paragraph = true;
    for (start, line) in markdown::lines(body) {
        let is_bullet = line.starts_with(['-', '*']);
        let opens_sentence = is_bullet || opens_paragraph && !line.starts_with([' ', '\t', '|']);
        opens_paragraph = line.starts_with('#') || line.trim_matches([' ', '>', '\n']).is_empty();
        if !opens_sentence || markdown::within(&code, start) {
            continue;
        }
        let clauses = clauses(line);
        let mut mentions = clauses.iter().flat_map(|clause| &clause.mentions);
        if !mentions.any(Mention::is_like_a_record) {
            continue;
        }
        if clauses.first().and_then(relation_of).is_some() {
            references.extend(references_in(line));
        } else if is_bullet {
            let mentions = clauses.into_iter().flat_map(|clause| clause.mentions);
            references.extend(mentions.map(|mention| Reference {
                relation: RecordRelation::Related,
                mention,
            }));
        }
    }
    references
}

fn references_in(line: &str) -> Vec<Reference> {
    let clauses = clauses(line);
    let is_partial = clauses.iter().any(Clause::says_partly);
    let mut references = Vec::new();
    let mut relation = RecordRelation::Related;
    for clause in clauses {
        // In "supersedes ADR 1, ADR 2" and in "superseded, see ADR 3" the verb goes on.
        let names_successor = relation == RecordRelation::SupersededBy
            && clause.statement().is_none()
            && clause.is_about_its_mentions();
        let goes_on = names_successor || clause.is_only_names();
        if !goes_on {
            relation = relation_of(&clause)
                .filter(|_| !is_partial)
                .unwrap_or(RecordRelation::Related);
        }
        let mentions = clause.mentions.into_iter();
        references.extend(mentions.map(|mention| Reference { relation, mention }));
    }
    references
}

fn relation_of(clause: &Clause) -> Option<RecordRelation> {
    let relation = match clause.statement()?.meaning {
        Meaning::Supersedes => RecordRelation::Supersedes,
        Meaning::Superseded => RecordRelation::SupersededBy,
        _ => return None,
    };
    (clause.mentions.is_empty() || clause.is_about_its_mentions()).then_some(relation)
}
