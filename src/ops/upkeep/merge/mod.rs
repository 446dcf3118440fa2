//! Takes copies into the entry that is kept. What cannot be carried over whole is an obstacle, and is never merged.

mod blocks;
mod fields;
mod text;

use std::collections::HashSet;
use std::fmt;

use anyhow::Result;

use crate::index::terms;
use crate::model::{Document, Entry, Problem, Relation, encoding, markdown};
use crate::project::Project;
use crate::project::receipts::{self, Lapse};
use crate::store::Stored;

/// Why two entries that say the same cannot be merged without a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Key(String),
    Fingerprint {
        at: String,
    },
    Label,
    Receipts,
    Steps,
    Layout,
    /// One of them has a fault, or the result would have one.
    Fault(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Key(key) => write!(f, "they differ in `{key}`"),
            Obstacle::Fingerprint { at } => {
                write!(f, "they were written for different versions of {at}")
            }
            Obstacle::Label => f.write_str("each is known by its own label"),
            Obstacle::Receipts => f.write_str("receipts speak for the text of one as it is"),
            Obstacle::Steps => f.write_str("their numbered steps differ"),
            Obstacle::Layout => f.write_str("their texts cannot be joined as they are laid out"),
            Obstacle::Fault(message) => f.write_str(message),
        }
    }
}

impl From<Problem> for Obstacle {
    fn from(problem: Problem) -> Obstacle {
        Obstacle::Fault(problem.message)
    }
}

/// The ids of the entries that have a receipt in force. A receipt names an entry and hashes its text, so such an
/// entry can neither be retired nor gain a word.
pub struct Vouched(HashSet<String>);

impl Vouched {
    pub fn of(project: &Project) -> Result<Vouched> {
        let receipts = receipts::receipts(project, |_| true)?;
        let in_force = receipts
            .into_iter()
            .filter(|receipt| receipt.reason != Some(Lapse::Superseded));
        Ok(Vouched(in_force.map(|receipt| receipt.subject).collect()))
    }

    pub fn has(&self, stored: &Stored) -> bool {
        self.0.contains(stored.entry.id.as_str())
    }
}

pub struct Merge<'a> {
    /// The entry that is kept, and then those that it has taken in.
    pub members: Vec<&'a Stored>,
    /// What the kept entry's file becomes.
    pub document: Document,
}

impl<'a> Merge<'a> {
    pub fn keeping(keeper: &'a Stored) -> Merge<'a> {
        Merge {
            members: vec![keeper],
            document: keeper.document.clone(),
        }
    }

    /// Nothing changes if there is an obstacle.
    pub fn take(
        &mut self,
        project: &Project,
        other: &'a Stored,
        vouched: &Vouched,
    ) -> Result<(), Obstacle> {
        let keeper = self.members[0];
        // These are read from the documents, which are as they were written and not as they are shown.
        let kept = Entry::parse(&keeper.name, &self.document)?;
        let retired = Entry::parse(&other.name, &other.document)?;
        if let Some(flaw) = kept
            .flaws
            .iter()
            .chain(&retired.flaws)
            .find(|flaw| flaw.is_error())
        {
            return Err(flaw.clone().into());
        }
        let body = text::merge(&kept.body, &text_to_carry(&retired, &kept))?;
        if vouched.has(other) || vouched.has(keeper) && body != kept.body {
            return Err(Obstacle::Receipts);
        }

        let mut document = self.document.clone();
        if body != kept.body {
            // New text could land above a title that does not open its file.
            if title_in_body(&kept).is_some() {
                return Err(Obstacle::Layout);
            }
            document = with_body(&document, &kept.body, &body)?;
        }
        let members: Vec<&str> = self
            .members
            .iter()
            .map(|member| member.entry.id.as_str())
            .collect();
        fields::carry(&mut document, &kept, &retired, &members)?;
        document.extend_list(Relation::Supersedes.key(), [retired.id.as_str()])?;
        let store = project.store(keeper.scope);
        let accepted = store.and_then(|store| store.check(&keeper.name, &document, Some(keeper)));
        accepted.map_err(|error| Obstacle::Fault(error.root_cause().to_string()))?;
        self.document = document;
        self.members.push(other);
        Ok(())
    }
}

/// Replaces the lines of the body, which end the file, and leaves every byte above them alone.
fn with_body(document: &Document, old: &str, new: &str) -> Result<Document, Problem> {
    let (source, encoding) = encoding::decode(&document.to_bytes())?;
    let starts: Vec<usize> = markdown::lines(source.trim_end())
        .map(|(start, _)| start)
        .collect();
    let body_start = starts
        .get(starts.len().saturating_sub(old.lines().count()))
        .copied();
    let mut replaced =
        Document::read(&encoding.encode(&source[..body_start.unwrap_or(source.len())]))?;
    replaced.append(new)?;
    Ok(replaced)
}

/// The body of an entry that is retired, and its title too if that has a word which would otherwise be lost.
fn text_to_carry(retired: &Entry, kept: &Entry) -> String {
    let mut body = retired.body.clone();
    if let Some(title) = title_in_body(retired) {
        body.replace_range(title.range, "\n");
    }
    let known = terms::vocabulary(&format!("{}\n{}\n{body}", kept.title, kept.body));
    if terms::vocabulary(&retired.title).is_subset(&known) {
        body
    } else {
        format!("Also recorded as: {}\n\n{body}", retired.title)
    }
}

/// A title that does not open its file is part of the body too.
fn title_in_body(entry: &Entry) -> Option<markdown::Heading> {
    markdown::title(&entry.body).filter(|heading| heading.text == entry.title)
}
