//! Takes copies into the entry that is kept, one by one, and only if nothing is lost.

use std::collections::HashSet;

use crate::index::terms;
use crate::model::merge::{Obstacle, fields, text};
use crate::model::{Document, Entry, Problem, Relation, encoding, markdown};
use crate::project::Project;
use crate::store::Stored;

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
    ///
    /// `with_outcomes` are the ids of the entries that have an outcome in force. An outcome names an
    /// entry and hashes its text, so such an entry can neither be retired nor gain a word.
    pub fn take(
        &mut self,
        project: &Project,
        other: &'a Stored,
        with_outcomes: &HashSet<String>,
    ) -> Result<(), Obstacle> {
        let keeper = self.members[0];
        // The documents are as they were written, and not as they are shown.
        let mut kept = Entry::parse(&keeper.name, &self.document)?;
        let mut retired = Entry::parse(&other.name, &other.document)?;
        use_confirmed_fingerprints(project, keeper, &mut kept);
        use_confirmed_fingerprints(project, other, &mut retired);
        let mut flaws = kept.flaws.iter().chain(&retired.flaws);
        if let Some(flaw) = flaws.find(|flaw| flaw.is_error()) {
            return Err(flaw.clone().into());
        }

        let body = text::merge(&kept.body, &text_to_carry(&retired, &kept))?;
        let gains_text = body != kept.body;
        let has_outcomes = |entry: &Entry| with_outcomes.contains(entry.id.as_str());
        if has_outcomes(&retired) || has_outcomes(&kept) && gains_text {
            return Err(Obstacle::Outcomes);
        }
        let mut document = self.document.clone();
        if gains_text {
            // New text could land above a title that does not open its file.
            if title_in_body(&kept).is_some() {
                return Err(Obstacle::Layout);
            }
            document = with_body(&document, &kept.body, &body)?;
        }

        let members = Vec::from_iter(self.members.iter().map(|member| member.entry.id.as_str()));
        fields::carry(&mut document, &kept, &retired, &members)?;
        document.extend_list(Relation::Supersedes.key(), [retired.id.as_str()])?;
        let merged = Stored {
            document,
            ..keeper.clone()
        };
        if let Err(refusal) = project.validate(&merged, Some(keeper)) {
            return Err(Obstacle::Fault(refusal.root_cause().to_string()));
        }
        self.document = merged.document;
        self.members.push(other);
        Ok(())
    }
}

/// What counts is the code that an entry is known to hold for, which its own file may not say.
fn use_confirmed_fingerprints(project: &Project, stored: &Stored, entry: &mut Entry) {
    let confirmed = project.as_confirmed(project.tracker(), stored);
    for (anchor, renewed) in entry.anchors.iter_mut().zip(&confirmed.entry.anchors) {
        anchor.hash.clone_from(&renewed.hash);
    }
}

/// Replaces the lines of the body, which end the file, and leaves every byte above them alone.
fn with_body(document: &Document, old: &str, new: &str) -> Result<Document, Problem> {
    let (source, encoding) = encoding::decode(&document.to_bytes())?;
    let lines = Vec::from_iter(markdown::lines(source.trim_end()));
    let lines_above = lines.len().saturating_sub(old.lines().count());
    let body_start = lines
        .get(lines_above)
        .map_or(source.len(), |&(start, _)| start);
    let mut replaced = Document::read(&encoding.encode(&source[..body_start]))?;
    replaced.append(new)?;
    Ok(replaced)
}

/// The body of an entry that is retired, and its title too if that has a word which would
/// otherwise be lost.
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
