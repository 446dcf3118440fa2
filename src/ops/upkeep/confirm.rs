//! `confirm`: someone has reread an entry, and it holds for the code as it is now.
//!
//! That goes into a new file. The entry's own file changes only where an anchor has to name another
//! place or has no fingerprint, so branches that confirm one entry merge.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use crate::anchor::{State, Tracker, Verdict, words};
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::base::text::one_line;
use crate::doubt::rules::{Holding, holding};
use crate::model::confirmation::{self, Renewal};
use crate::model::line_sum::LineSum;
use crate::model::target::Part;
use crate::model::{Anchor, Document, Entry, Location, Problem, date, vouched};
use crate::project::{Project, View};
use crate::store::Stored;

#[derive(Serialize)]
pub struct Confirmed {
    #[serde(flatten)]
    pub entry: View,
    /// The code behind each fingerprint that was renewed.
    pub renewed: Vec<Renewed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overruled: Option<Overruled>,
    /// The names and paths that the entry's text still cites, though its code has left them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outdated_names: Vec<String>,
}

/// The entry was likely wrong until it was confirmed.
#[derive(Serialize)]
pub struct Overruled {
    pub evidence: String,
    /// The path of the new confirmation.
    #[serde(skip)]
    pub file: String,
    /// The entry's own file was given other anchors.
    #[serde(skip)]
    pub is_entry_changed: bool,
}

#[derive(Serialize)]
pub struct Renewed {
    pub at: String,
    pub code: Option<String>,
}

/// What `confirm` will write, worked out for every entry before any is changed.
pub struct Confirmation {
    stored: Stored,
    why: Option<String>,
    /// For the entry's own file, each with the location of the anchor that it replaces.
    replaced: Vec<(Location, Anchor)>,
    dropped: Vec<Location>,
    added: Vec<Anchor>,
    /// For the new file.
    renewals: Vec<Renewal>,
    with_new_fingerprint: Vec<Anchor>,
}

/// Where an anchor's code is.
enum Found {
    /// With the fingerprint that it has now.
    At(Anchor),
    /// It is not there, or the user has said anew where it is.
    Lost,
    /// It cannot be checked, and so is neither renewed nor dropped.
    Unknown,
}

impl Confirmation {
    /// `typed` anchors take the place of those that are gone, and of changed ones in the same file.
    pub fn of(
        project: &Project,
        stored: Stored,
        typed: &[String],
        why: Option<&str>,
    ) -> Result<Confirmation> {
        let why = why.map(one_line).filter(|why| !why.is_empty());
        let faults = confirmation::faults(why.as_deref().unwrap_or_default());
        if let Some(fault) = faults.into_iter().find(Problem::is_error) {
            return Err(fault.into_error().context("the reason cannot be stored"));
        }
        let mut added = project.anchors(typed)?;
        let confirmed = project
            .as_confirmed(project.tracker(), &stored)
            .into_owned();
        must_keep_its_rules(project, &confirmed, &added)?;
        let typed_files = BTreeSet::from_iter(added.iter().map(|new| new.at.target().path));
        // To name a place that the entry has already is to confirm it there.
        let is_anchored =
            |new: &mut Anchor| stored.entry.anchors.iter().any(|own| own.at == new.at);
        let named_again = Vec::from_iter(added.extract_if(.., is_anchored));
        let mut plan = Confirmation {
            stored: stored.clone(),
            why,
            replaced: Vec::new(),
            dropped: Vec::new(),
            added: added.clone(),
            renewals: Vec::new(),
            with_new_fingerprint: Vec::new(),
        };
        for (own, last) in stored.entry.anchors.iter().zip(&confirmed.entry.anchors) {
            if let Some(present) = named_again.iter().find(|named| named.at == own.at) {
                plan.renew(project, own, last, present.clone());
                continue;
            }
            let verdict = project.tracker().check(last);
            match find(project, last, &verdict, &typed_files)? {
                Found::At(present) => plan.renew(project, own, last, present),
                Found::Lost | Found::Unknown if typed.is_empty() => {
                    return Err(not_found(&stored, &verdict));
                }
                Found::Lost => plan.dropped.push(own.at.clone()),
                Found::Unknown => {}
            }
        }
        for new in added {
            plan.renewals.retain(|renewal| *renewal.at != *new.at);
            plan.renewals.extend(renewal(project, &new, &new, &new));
            if new.hash.is_some() && !confirmed.entry.anchors.contains(&new) {
                plan.with_new_fingerprint.push(new);
            }
        }
        Ok(plan)
    }

    /// `own` is the anchor in the entry's file, and `last` is that with its last confirmed
    /// fingerprint.
    fn renew(&mut self, project: &Project, own: &Anchor, last: &Anchor, present: Anchor) {
        let (old, new) = (own.at.target(), present.at.target());
        // Lines shift differently on each branch, and are found by their content anyway.
        let only_shifted = old.path == new.path && matches!(new.part, Part::Lines(..));
        let kept = match own.hash {
            None => present.clone(),
            Some(_) if only_shifted => own.clone(),
            Some(_) => Anchor {
                at: present.at.clone(),
                hash: own.hash.clone(),
            },
        };
        self.renewals
            .extend(renewal(project, &kept, last, &present));
        if kept != *own {
            self.replaced.push((own.at.clone(), kept));
        }
        if present.hash != last.hash {
            self.with_new_fingerprint.push(present);
        }
    }

    pub fn apply(self, project: &Project) -> Result<Confirmed> {
        let is_repeat = self.is_repeat(project);
        let doubted = project.weigh(project.tracker(), &self.stored);
        let mut new_file = None;
        let written = project.write(self.stored.scope, |transaction| {
            if transaction.current(&self.stored)?.document.source() != self.stored.document.source()
            {
                let message = format!("{} has changed since it was read", self.stored.path);
                return Err(Code::Conflict.because(message, "reread it, and confirm it again"));
            }
            let written = transaction.edit(&self.stored, |file| self.write_anchors(file))?;
            if !is_repeat {
                let earlier = project.subject(&written).confirmations;
                let latest = vouched::latest(&earlier).into_iter();
                let new = confirmation::Confirmation {
                    follows: latest.map(|each| each.name.clone()).collect(),
                    why: self.why.clone(),
                    anchors: self.renewals.clone(),
                    ..project.draft_confirmation(&written)?
                };
                transaction.add_confirmation(&new)?;
                new_file = Some(project.store(written.scope)?.path(&new.name));
            }
            project.with_true_status(written)
        })?;
        let tracker = project.tracker();
        let mut renewed = Vec::new();
        for anchor in &self.with_new_fingerprint {
            renewed.push(Renewed {
                at: anchor.at.to_string(),
                code: tracker.code(&tracker.check(anchor)),
            });
        }
        let entry = project.view(&written);
        let evidence = doubted
            .likely()
            .filter(|&evidence| entry.judgement.likely() != Some(evidence));
        let overruled = evidence.zip(new_file).map(|(evidence, file)| Overruled {
            evidence: evidence.to_owned(),
            file,
            is_entry_changed: written.document.source() != self.stored.document.source(),
        });
        Ok(Confirmed {
            entry,
            renewed,
            overruled,
            outdated_names: self.outdated_names(project, &written.entry),
        })
    }

    /// What `entry` cites of the places that its anchors have just left.
    fn outdated_names(&self, project: &Project, entry: &Entry) -> Vec<String> {
        let tracker = project.tracker();
        let claims = entry.claims();
        let cites = |name: &String| {
            let mut cited = claims.iter().flat_map(|claim| claim.citations());
            cited.any(|mention| words(&mention.written).any(|word| word == name))
        };
        let kept = Vec::from_iter(entry.anchors.iter().filter_map(|it| last_name(&it.at)));
        let mut outdated = BTreeSet::new();
        for left in self
            .replaced
            .iter()
            .map(|(old, _)| old)
            .chain(&self.dropped)
        {
            let path = left.target().path;
            if claims.iter().any(|claim| claim.paths.contains(&path)) && is_gone(tracker, &path) {
                outdated.insert(path);
            }
            let name = last_name(left).filter(|name| !kept.contains(name) && cites(name));
            outdated.extend(name.filter(|_| is_gone(tracker, left)));
        }
        outdated.into_iter().collect()
    }

    /// Whether the user has said just this today, so that another file would add nothing.
    fn is_repeat(&self, project: &Project) -> bool {
        let said_today = |earlier: &confirmation::Confirmation| {
            earlier.by == project.repo.user_name()
                && date::day(earlier.date) == date::day(project.now())
                && (self.why.is_none() || self.why == earlier.why)
        };
        let confirmations = project.subject(&self.stored).confirmations;
        self.with_new_fingerprint.is_empty()
            && confirmations.first().is_some_and(said_today)
            && project.view(&self.stored).judgement.doubt.is_none()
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

/// `append` for `ledger.py#Ledger.append`.
fn last_name(at: &Location) -> Option<String> {
    match at.target().part {
        Part::Symbol(name) => words(&name).last().map(str::to_owned),
        _ => None,
    }
}

/// This only adds advice, so a place that cannot be checked is not called gone.
fn is_gone(tracker: &Tracker, at: &str) -> bool {
    let created = tracker.create(at);
    created.is_err_and(|error| Failure::of(&error).code == Code::NotFound)
}

/// `None` for a path, which has no fingerprint.
fn renewal(project: &Project, kept: &Anchor, last: &Anchor, present: &Anchor) -> Option<Renewal> {
    let question = "how this branch changed the code";
    let sums = project.or_unknown(question, Sums::of(project, last, present));
    let Sums {
        lines,
        at_fork,
        from,
    } = sums.unwrap_or_default();
    let edit = lines.zip(at_fork).map(|(lines, at_fork)| lines - at_fork);
    Some(Renewal {
        at: kept.at.to_string(),
        was: kept.hash.clone()?,
        hash: present.hash.clone()?,
        lines,
        edit: edit.filter(|&edit| edit != LineSum::default()),
        from,
    })
}

/// The code's line sum now, where this branch began, and when the entry was last known to hold.
#[derive(Default)]
struct Sums {
    lines: Option<LineSum>,
    at_fork: Option<LineSum>,
    from: Option<LineSum>,
}

impl Sums {
    fn of(project: &Project, last: &Anchor, present: &Anchor) -> Result<Sums> {
        let tracker = project.tracker();
        let now = tracker.passage_at(present, &present.at)?;
        let at_fork = tracker.at_or_empty(project.fork_point()?.or(project.head()));
        let then = match at_fork.passage_at(last, &last.at)? {
            None => at_fork.passage_at(present, &present.at)?,
            found => found,
        };
        Ok(Sums {
            lines: now.map(|code| code.line_sum()),
            at_fork: then.map(|code| code.line_sum()),
            from: tracker
                .original(last, None)?
                .map(|(_, code)| code.line_sum()),
        })
    }
}

fn find(
    project: &Project,
    anchor: &Anchor,
    verdict: &Verdict,
    typed_files: &BTreeSet<String>,
) -> Result<Found> {
    let lacks_fingerprint = anchor.hash.is_none() && anchor.at.target().part != Part::Whole;
    match verdict.state {
        State::Fresh if verdict.now.is_none() => return Ok(Found::At(anchor.clone())),
        State::Changed if typed_files.contains(&verdict.path()) => return Ok(Found::Lost),
        State::Gone => return Ok(Found::Lost),
        State::Unknown if !lacks_fingerprint => return Ok(Found::Unknown),
        _ => {}
    }
    let at = verdict.now.as_deref().unwrap_or(&anchor.at);
    match project.tracker().create(at) {
        Ok(present) => Ok(Found::At(present)),
        Err(error) => match Failure::of(&error).code {
            Code::NotFound | Code::Ambiguous => Ok(Found::Lost),
            // Its file is not text, or is in a language that this version does not know.
            Code::Invalid => Ok(Found::Unknown),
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
            "fix the code, or drop the rule with ",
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
