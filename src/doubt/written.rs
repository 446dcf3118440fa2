//! When each sentence and each anchor of an entry was written or last confirmed. The code of that
//! commit is what the entry was true of.
//!
//! It is read from history, so a new tag or one more paragraph does not vouch for the rest.

use std::borrow::Cow;
use std::collections::HashSet;

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::ledger::Held;
use super::{Doubts, Subject};
use crate::anchor::Tracker;
use crate::git::{Oid, PathWalk};
use crate::model::claims::Claim;
use crate::model::{Anchor, Entry, Location, ProblemCode};
use crate::store::{Scope, Store, Stored};

/// How many versions of an entry's file are read.
const MAX_VERSIONS: usize = 100;

#[derive(Hash)]
pub struct Written {
    /// The commit of each version of the entry, newest first, back to its last confirmation. Only
    /// the first can be `None`: it is not committed, and is as new as the code.
    commits: Vec<Option<Oid>>,
    /// For each claim, the position in `commits` of the oldest version that has it.
    claim_ages: Vec<usize>,
    /// The same for each anchor, with the place that it named then.
    anchor_ages: Vec<(usize, Location)>,
}

/// When an entry's confirmations were made.
enum Confirmed {
    Never,
    /// The first commit that has all of them, and the entry's file there.
    In(Oid, Option<Oid>),
    /// When they were last saved, if the disk says.
    Uncommitted(Option<DateTime<Utc>>),
}

/// Some claims, and the commit whose code they were made about.
pub struct Dated<'a> {
    pub commit: Option<Oid>,
    pub claims: Vec<&'a Claim>,
    pub age: usize,
}

impl Written {
    /// The claims by age, oldest first. One that is older than `oldest` counts as that old.
    pub fn dated<'a>(&self, claims: &'a [Claim], oldest: usize) -> Vec<Dated<'a>> {
        let mut groups = Vec::new();
        for (age, &commit) in self.commits.iter().enumerate().rev() {
            let aged = claims.iter().zip(&self.claim_ages);
            let of_age = aged.filter(|&(_, &own)| own.min(oldest) == age);
            let claims = Vec::from_iter(of_age.map(|(claim, _)| claim));
            if !claims.is_empty() {
                groups.push(Dated {
                    commit,
                    claims,
                    age,
                });
            }
        }
        groups
    }

    pub fn anchor_age(&self, position: usize) -> usize {
        self.anchor_ages[position].0
    }

    /// The commit since which the entry has had an anchor, and the place that it named there.
    pub fn anchored(&self, position: usize) -> Option<(Oid, &Location)> {
        let (age, place) = &self.anchor_ages[position];
        Some((self.commits[*age]?, place))
    }

    pub fn oldest_commit(&self) -> Option<Oid> {
        *self.commits.last()?
    }

    /// Takes in the version before those that it has.
    fn add(&mut self, commit: Oid, older: &Entry, entry: &Entry, claims: &[Claim]) {
        let previous = self.commits.len() - 1;
        self.commits.push(Some(commit));
        let older_claims = older.claims().into_iter();
        let sentences: HashSet<String> = older_claims.map(|claim| claim.sentence).collect();
        for (claim, age) in claims.iter().zip(&mut self.claim_ages) {
            if *age == previous && sentences.contains(&claim.sentence) {
                *age += 1;
            }
        }
        for (position, (age, place)) in self.anchor_ages.iter_mut().enumerate() {
            if *age == previous
                && let Some(earlier) = earlier_form(older, entry, position, place)
            {
                (*age, *place) = (previous + 1, earlier.at.clone());
            }
        }
    }
}

/// An anchor as an older version of the entry had it. It may have followed its code since.
fn earlier_form<'a>(
    older: &'a Entry,
    entry: &Entry,
    position: usize,
    place: &Location,
) -> Option<&'a Anchor> {
    let hash = &entry.anchors[position].hash;
    let is_same = |old: &&Anchor| old.hash == *hash && (hash.is_some() || old.at == *place);
    let was_replaced = |old: &&Anchor| {
        hash.is_none() && old.hash.is_none() && entry.anchors.iter().all(|new| new.at != old.at)
    };
    let same = older.anchors.iter().find(is_same);
    same.or_else(|| older.anchors.get(position).filter(was_replaced))
}

impl Doubts {
    pub(super) fn written(
        &self,
        tracker: &Tracker,
        subject: &Subject<'_>,
        claims: &[Claim],
    ) -> Result<Written> {
        let stored = subject.stored;
        let entry = &stored.entry;
        let mut written = Written {
            commits: vec![None],
            claim_ages: vec![0; claims.len()],
            anchor_ages: Vec::from_iter(entry.anchors.iter().map(|each| (0, each.at.clone()))),
        };
        let Some(tip) = tracker.tip() else {
            return Ok(written);
        };
        let own_blob = self.repo.blob_id(&stored.document.to_bytes());
        let confirmed_in = match self.confirmed(tracker, tip, subject)? {
            Confirmed::Never | Confirmed::In(_, None) => None,
            Confirmed::In(commit, blob) if blob == own_blob => {
                written.commits[0] = Some(commit);
                return Ok(written);
            }
            Confirmed::In(commit, Some(blob)) => Some((commit, blob)),
            Confirmed::Uncommitted(saved) => {
                if let Some(saved) = saved {
                    written.commits[0] = self.first_commit_after(tracker, tip, saved)?;
                }
                return Ok(written);
            }
        };
        let mut next = None;
        if stored.scope == Scope::Project {
            next = self.repo.find(tip, &stored.path)?.map(|file| Held {
                commit: tip,
                path: file.path,
                blob: file.id,
            });
        }
        if let Some(committed) = next.take_if(|held| Some(held.blob) == own_blob) {
            let writing = self.ledger.writing(tracker, &committed)?;
            written.commits[0] = writing.as_ref().map(|writing| writing.commit);
            next = writing.and_then(|writing| writing.earlier);
        } else if let Some(saved) = subject.store.saved(&stored.name) {
            written.commits[0] = self.first_commit_after(tracker, tip, saved)?;
        }

        let mut newer = Cow::Borrowed(entry);
        while written.commits.len() < MAX_VERSIONS
            && let Some(held) = next
            && let Some(older) = self.version(stored, held.blob)?
            && !newer.confirms(&older)
            && let Some(writing) = self.ledger.writing(tracker, &held)?
        {
            if let Some((commit, _)) = confirmed_in.filter(|&(_, blob)| blob == held.blob) {
                written.add(commit, &older, entry, claims);
                break;
            }
            written.add(writing.commit, &older, entry, claims);
            (newer, next) = (Cow::Owned(older), writing.earlier);
        }
        Ok(written)
    }

    /// Confirmations from two branches vouch for the commit that joined them.
    fn confirmed(&self, tracker: &Tracker, tip: Oid, subject: &Subject<'_>) -> Result<Confirmed> {
        let Subject { stored, store, .. } = subject;
        let names = subject.confirmations.iter().map(|each| &each.name);
        let paths = Vec::from_iter(names.clone().map(|name| store.path(name)));
        if paths.is_empty() {
            return Ok(Confirmed::Never);
        }
        for path in &paths {
            if stored.scope != Scope::Project || self.repo.find(tip, path)?.is_none() {
                let saved = names.chain([&stored.name]).map(|name| store.saved(name));
                return Ok(Confirmed::Uncommitted(saved.max().flatten()));
            }
        }
        let paths = Vec::from_iter(paths.iter().map(String::as_str));
        let Some(commit) = tracker.last_change_of_any(tip, &paths)? else {
            return Ok(Confirmed::Never);
        };
        let file = self.repo.find(commit, &stored.path)?;
        Ok(Confirmed::In(commit, file.map(|file| file.id)))
    }

    /// `None` if that version was no entry.
    fn version(&self, stored: &Stored, id: Oid) -> Result<Option<Entry>> {
        match Store::of_blob(&self.repo, &stored.path, id).load(&stored.name) {
            Ok(loaded) => Ok(loaded.map(|older| older.entry)),
            Err(problem) if problem.code == ProblemCode::Unreadable => Err(problem.into_error()),
            Err(_) => Ok(None),
        }
    }

    /// Text that is not committed may be about code that was not either, so it counts from the
    /// next commit. The answer is kept under the tip, where the next walk then ends.
    fn first_commit_after(
        &self,
        tracker: &Tracker,
        tip: Oid,
        time: DateTime<Utc>,
    ) -> Result<Option<Oid>> {
        let walk = PathWalk::new(&self.repo);
        let question = |commit: Oid| ("first after", commit, time);
        let mut passed = Vec::new();
        let mut first = None;
        let mut next = Some(tip);
        while let Some(commit) = next
            && self.repo.commit(commit)?.committed > time
        {
            first = Some(commit);
            if let Some(known) = tracker.known(question(commit)) {
                first = known;
                break;
            }
            passed.push(commit);
            next = walk.parents(commit)?.first().copied();
        }
        if let Some(&newest) = passed.first() {
            tracker.keep(question(newest), &first);
        }
        Ok(first)
    }
}
