//! Which code an entry is known to hold for, once its confirmations are counted.
//!
//! A confirmation gives an anchor a newer fingerprint. When two branches have each changed a
//! function and confirmed it, the merged function has neither's fingerprint. It counts as confirmed
//! if it is exactly one side's code plus the other side's edit, which their line sums tell. That
//! needs no history, so it holds after a squash or a rebase and in a shallow clone, and an edit that
//! nobody confirmed never passes for one that somebody did.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::Result;

use crate::anchor::{Tracker, Version};
use crate::model::confirmation::{self, Confirmation};
use crate::model::line_sum::LineSum;
use crate::model::target::Target;
use crate::model::vouched::{self, Side};
use crate::model::{Anchor, Problem};
use crate::store::{Store, Stored};

/// An entry as its file has it, with its confirmations.
pub struct Subject<'a> {
    pub stored: &'a Stored,
    pub store: &'a Store,
    /// Those that were made for its present text, newest first.
    pub confirmations: Vec<Confirmation>,
    /// It has others, which were made for another text.
    pub has_outdated: bool,
}

/// The versions of one anchor's code that somebody has vouched for.
struct Vouched<'a> {
    /// The anchor with each of their fingerprints, newest first.
    anchors: Vec<Anchor>,
    sides: Vec<Side>,
    /// The sums of their merges, each with how many sides it takes in.
    merges: HashMap<LineSum, usize>,
    /// Where the code was anchored, and where it is now.
    places: [&'a str; 2],
}

/// How a version of the code came to be vouched for.
#[derive(PartialEq)]
enum Basis {
    Fingerprint(Anchor),
    Merge(LineSum),
}

impl<'a> Subject<'a> {
    /// `report` gets each confirmation that cannot be read, and so does not count.
    pub fn of(store: &'a Store, stored: &'a Stored, report: impl Fn(Problem)) -> Subject<'a> {
        let mut all = Vec::new();
        let names = store.confirmations_of(&stored.entry.id);
        for name in names.map_err(&report).unwrap_or_default() {
            all.extend(
                store
                    .load_confirmation(&name)
                    .map_err(&report)
                    .unwrap_or_default(),
            );
        }
        let mut confirmations = Vec::new();
        if !all.is_empty() {
            confirmations = confirmation::for_present_text(&all, &stored.as_written());
        }
        let made = all.iter().filter(|each| each.keeps.is_empty());
        Subject {
            stored,
            store,
            has_outdated: made.count() > confirmations.len(),
            confirmations,
        }
    }

    /// The entry as if its confirmations were written into it. Its anchors are in the same order.
    pub fn as_confirmed(&self, tracker: &Tracker) -> Cow<'a, Stored> {
        let Some(newest) = self.confirmations.first() else {
            return Cow::Borrowed(self.stored);
        };
        let mut stored = self.stored.clone();
        stored.entry.confirmed = stored.entry.confirmed.max(Some(newest.date));
        for anchor in &mut stored.entry.anchors {
            *anchor = renewed(tracker, anchor, &self.confirmations);
        }
        Cow::Owned(stored)
    }
}

/// The anchor with the fingerprint of the last code that it was known to hold for.
fn renewed(tracker: &Tracker, own: &Anchor, confirmations: &[Confirmation]) -> Anchor {
    let (renewals, sides): (Vec<_>, Vec<_>) =
        vouched::sides(confirmations, own).into_iter().unzip();
    let mut anchors = Vec::new();
    // The entry's own fingerprint is the newer one if it was written after them, or beside them.
    let mut all = confirmations.iter().flat_map(|each| &each.anchors);
    if renewals.is_empty() || !all.any(|renewal| renewal.replaces(own)) {
        anchors.push(own.clone());
    }
    for renewal in renewals {
        let anchor = with_hash(own, &renewal.hash);
        if !anchors.contains(&anchor) {
            anchors.push(anchor);
        }
    }
    let newest = anchors[0].clone();
    if anchors.len() == 1 {
        return newest;
    }
    let found = last_vouched_for(tracker, own, anchors, sides).unwrap_or_else(|error| {
        // The check of the anchor reads the same code and history, and reports the failure.
        log::warn!("cannot tell when {} was last confirmed: {error:#}", own.at);
        None
    });
    found.unwrap_or(newest)
}

fn last_vouched_for(
    tracker: &Tracker,
    own: &Anchor,
    anchors: Vec<Anchor>,
    mut sides: Vec<Side>,
) -> Result<Option<Anchor>> {
    let is_own_newer = anchors[0] == *own;
    if is_own_newer
        && tracker
            .version_at(own, &own.at)?
            .is_some_and(|it| it.is_unchanged)
    {
        return Ok(Some(own.clone()));
    }
    if is_own_newer && let Some((_, original)) = tracker.original(own, None)? {
        sides.push(Side {
            sum: Some(original.line_sum()),
            ..Side::default()
        });
    }
    let verdict = tracker.check(&anchors[0]);
    let vouched = Vouched {
        merges: vouched::merges(&sides),
        places: [&own.at, verdict.now.as_deref().unwrap_or(&own.at)],
        anchors,
        sides,
    };

    let present = vouched.basis_in(tracker)?;
    if let Some((basis, anchor)) = &present {
        // Code that lacks a side's edit, though an earlier commit had it, has been put back.
        if let Some(fuller) = vouched.newest_with_more_than(tracker, vouched.sides_in(basis))? {
            return Ok(Some(fuller));
        }
        if matches!(basis, Basis::Fingerprint(_)) {
            return Ok(Some(anchor.clone()));
        }
    }
    let found = match (present, vouched.newest_merge_of(tracker, 1)?) {
        // Lines can be reordered and keep their sum, so the first version with it is the merge.
        (Some((present, _)), Some((earlier, anchor))) if present == earlier => Some(anchor),
        (present, committed) => present.or(committed).map(|(_, anchor)| anchor),
    };
    Ok(found)
}

impl Vouched<'_> {
    /// Why this tracker's code counts as confirmed, if it does, and an anchor that fits it.
    fn basis_in(&self, code: &Tracker) -> Result<Option<(Basis, Anchor)>> {
        let mut edited: Option<Version> = None;
        for place in self.places {
            for anchor in &self.anchors {
                match code.version_at(anchor, place)? {
                    Some(version) if version.is_unchanged => {
                        return Ok(Some((Basis::Fingerprint(anchor.clone()), anchor.clone())));
                    }
                    Some(version) if self.merges.contains_key(&version.code.line_sum()) => {
                        edited.get_or_insert(version);
                    }
                    _ => {}
                }
            }
        }
        Ok(edited.map(|version| {
            let anchor = with_hash(&self.anchors[0], &version.hash);
            (Basis::Merge(version.code.line_sum()), anchor)
        }))
    }

    fn sides_in(&self, basis: &Basis) -> usize {
        match basis {
            Basis::Fingerprint(_) => 1,
            Basis::Merge(sum) => self.merges.get(sum).copied().unwrap_or(1),
        }
    }

    fn newest_with_more_than(&self, tracker: &Tracker, sides: usize) -> Result<Option<Anchor>> {
        if self.merges.values().all(|&taken_in| taken_in <= sides) {
            return Ok(None);
        }
        Ok(self
            .newest_merge_of(tracker, sides + 1)?
            .map(|(_, anchor)| anchor))
    }

    /// Of the newest commit that brought confirmed code which takes in at least this many sides.
    fn newest_merge_of(&self, tracker: &Tracker, sides: usize) -> Result<Option<(Basis, Anchor)>> {
        let paths = self.places.map(|place| Target::parse(place).path);
        let mut paths = Vec::from_iter(paths.iter().map(String::as_str));
        paths.dedup();
        let question = ("confirmed", sides, &self.anchors, &self.sides, self.places);
        let basis_in = |code: &Tracker| -> Result<_> { Ok(self.basis_in(code)?.map(|it| it.0)) };
        let commit = tracker.newest_change(&paths, question, |before, after| {
            let basis = basis_in(after)?.filter(|basis| self.sides_in(basis) >= sides);
            Ok(basis.is_some() && basis != basis_in(before)?)
        })?;
        match commit {
            Some(commit) => self.basis_in(&tracker.at(commit)),
            None => Ok(None),
        }
    }
}

fn with_hash(anchor: &Anchor, hash: &str) -> Anchor {
    Anchor {
        at: anchor.at.clone(),
        hash: Some(hash.to_owned()),
    }
}
