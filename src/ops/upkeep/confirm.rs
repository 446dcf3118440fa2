//! `confirm`: someone has reread an entry, and it holds for the code as it is now.

use std::collections::BTreeSet;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;

use crate::anchor::{State, Verdict};
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::doubt::rules::{Holding, holding};
use crate::model::target::Part;
use crate::model::{Anchor, Document, Location, Problem, date};
use crate::project::{Project, View};
use crate::store::Stored;

#[derive(Serialize)]
pub struct Confirmed {
    #[serde(flatten)]
    pub entry: View,
    /// The code behind each fingerprint that was renewed.
    pub renewed: Vec<Renewed>,
}

#[derive(Serialize)]
pub struct Renewed {
    pub at: String,
    pub code: Option<String>,
}

/// What `confirm` will write, worked out for every entry before any is changed.
pub struct Confirmation {
    stored: Stored,
    /// Each with the location of the anchor that it replaces.
    replaced: Vec<(Location, Anchor)>,
    dropped: Vec<Location>,
    added: Vec<Anchor>,
}

/// What becomes of one anchor.
enum Renewal {
    NotNeeded,
    To(Anchor),
    /// Its code is not there, or the user has said anew where it is.
    Lost,
    /// It cannot be checked, and so is neither renewed nor dropped.
    Unknown,
}

impl Confirmation {
    /// `typed` anchors take the place of those that are gone, and of changed ones in the same file.
    pub fn of(project: &Project, stored: Stored, typed: &[String]) -> Result<Confirmation> {
        let mut added = Vec::new();
        for typed in typed {
            added.push(project.anchor(typed)?);
        }
        must_keep_its_rules(project, &stored, &added)?;
        let typed_files = BTreeSet::from_iter(added.iter().map(|new| new.at.target().path));
        let mut replaced = Vec::new();
        let mut dropped = Vec::new();
        for anchor in &stored.entry.anchors {
            let verdict = project.tracker().check(anchor);
            match renewal(project, anchor, &verdict, &typed_files)? {
                Renewal::To(renewed) => replaced.push((anchor.at.clone(), renewed)),
                Renewal::Lost | Renewal::Unknown if added.is_empty() => {
                    return Err(not_found(&stored, &verdict));
                }
                Renewal::Lost => dropped.push(anchor.at.clone()),
                Renewal::NotNeeded | Renewal::Unknown => {}
            }
        }
        Ok(Confirmation {
            stored,
            replaced,
            dropped,
            added,
        })
    }

    pub fn apply(self, project: &Project) -> Result<Confirmed> {
        let with_new_fingerprint = self.with_new_fingerprint();
        let is_doubted = project
            .weigh(project.tracker(), &self.stored)
            .doubt
            .is_some();
        let written = project.write(self.stored.scope, |transaction| {
            transaction.change(&self.stored, |current| {
                let before = current.as_written();
                let in_file = |problem: Problem| problem.at(&self.stored.path).into_error();
                self.write_anchors(&mut current.document).map_err(in_file)?;
                // A new fingerprint is record enough, and a date would conflict between two
                // branches that confirm the same code.
                let is_recorded = current.as_written().confirms(&before);
                if with_new_fingerprint.is_empty() || is_doubted && !is_recorded {
                    let time = stamp(project.now(), before.confirmed.filter(|_| is_doubted));
                    current
                        .document
                        .set_yaml("confirmed", &time)
                        .map_err(in_file)?;
                }
                Ok(())
            })
        })?;
        let tracker = project.tracker();
        let mut renewed = Vec::new();
        for anchor in with_new_fingerprint {
            renewed.push(Renewed {
                at: anchor.at.to_string(),
                code: tracker.code(&tracker.check(anchor)),
            });
        }
        Ok(Confirmed {
            entry: project.view(&written),
            renewed,
        })
    }

    fn with_new_fingerprint(&self) -> Vec<&Anchor> {
        let old = &self.stored.entry.anchors;
        let replacements = self.replaced.iter().map(|(_, anchor)| anchor);
        replacements
            .chain(&self.added)
            .filter(|new| new.hash.is_some() && !old.iter().any(|old| old.hash == new.hash))
            .collect()
    }

    fn write_anchors(&self, document: &mut Document) -> Result<(), Problem> {
        for at in &self.dropped {
            document.remove_anchor(at)?;
        }
        document.replace_anchors(&self.replaced)?;
        for anchor in &self.added {
            document.put_anchor(anchor)?;
        }
        Ok(())
    }
}

/// The day, which is the same on two branches. To clear a doubt it must differ from the `earlier`
/// stamp, and so a second one on the same day has the time too.
fn stamp(now: DateTime<Utc>, earlier: Option<DateTime<Utc>>) -> String {
    match earlier {
        Some(earlier) if date::day(earlier) == date::day(now) => {
            date::timestamp(now.max(earlier + TimeDelta::seconds(1)))
        }
        _ => date::day(now),
    }
}

fn renewal(
    project: &Project,
    anchor: &Anchor,
    verdict: &Verdict,
    typed_files: &BTreeSet<String>,
) -> Result<Renewal> {
    let lacks_fingerprint = anchor.hash.is_none() && anchor.at.target().part != Part::Whole;
    match verdict.state {
        State::Fresh if verdict.now.is_none() => return Ok(Renewal::NotNeeded),
        State::Changed if typed_files.contains(&verdict.path()) => return Ok(Renewal::Lost),
        State::Gone => return Ok(Renewal::Lost),
        State::Unknown if !lacks_fingerprint => return Ok(Renewal::Unknown),
        _ => {}
    }
    let at = verdict.now.as_deref().unwrap_or(&anchor.at);
    match project.tracker().create(at) {
        Ok(renewed) => Ok(Renewal::To(renewed)),
        Err(error) => match Failure::of(&error).code {
            Code::NotFound | Code::Ambiguous => Ok(Renewal::Lost),
            // Its file is not text, or is in a language that this version does not know.
            Code::Invalid => Ok(Renewal::Unknown),
            _ => Err(error),
        },
    }
}

/// A broken rule is no doubt that rereading could clear.
fn must_keep_its_rules(project: &Project, stored: &Stored, added: &[Anchor]) -> Result<()> {
    let mut entry = stored.entry.clone();
    entry.anchors.extend_from_slice(added);
    let Holding::Broken(pattern) = holding(project.tracker(), &entry)? else {
        return Ok(());
    };
    Err(Code::Invalid.because(
        format!(
            "{} requires `{pattern}`, which its code does not match",
            entry.id
        ),
        remedy![
            "mend the code, or drop the rule with ",
            Command::memory("edit")
                .value(&entry.id)
                .words("--unrequire")
                .value(pattern)
        ],
    ))
}

fn not_found(stored: &Stored, verdict: &Verdict) -> anyhow::Error {
    let id = &stored.entry.id;
    Code::NotFound.because(
        format!("the code of {id} is not found: {verdict}"),
        remedy![
            "say where it is now with ",
            Command::memory("confirm").value(id).words("--anchor PLACE"),
            ", or drop it with ",
            Command::memory("edit")
                .value(id)
                .words("--unanchor")
                .value(&verdict.at)
        ],
    )
}
