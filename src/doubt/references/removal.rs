//! Which commit removed a thing. It is followed from file to file for as long as it only moved.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::layout;
use super::manifests::{self, Scripts};
use super::names::{self, Definition};
use super::past::Held;
use super::sorts::{is_foreign, may_define};
use super::timeline::Timeline;
use super::{Fate, Gap};
use crate::git::{FileKind, Oid, Repo};
use crate::model::citations::Thing;

const MAX_MOVES: usize = 20;
/// A merge that brought more commits than this takes the blame itself.
const MAX_MERGED_COMMITS: usize = 500;

#[derive(Clone, Serialize, Deserialize)]
pub struct Removal {
    /// There is none if the tip still has it.
    pub commit: Option<Oid>,
    /// The last commit that had it, and where.
    pub before: Oid,
    pub holder: String,
    /// How many first parents back from the tip the removal took effect.
    pub landed: usize,
}

struct Trail<'a> {
    repo: &'a Repo,
    timeline: &'a Timeline,
    thing: &'a Thing,
    /// How a file is asked for a name.
    definition: fn(&str, &[u8], &str) -> Option<Definition>,
    /// How firmly each version of a file has it.
    versions: RefCell<HashMap<(String, Oid), Option<Definition>>>,
    has_met_a_gap: Cell<bool>,
}

/// Many lines cite the same thing, which is followed once.
pub struct Removals<'a> {
    repo: &'a Repo,
    timeline: &'a Timeline,
    followed: HashMap<(&'a Thing, String), Fate>,
}

impl<'a> Removals<'a> {
    pub fn new(repo: &'a Repo, timeline: &'a Timeline) -> Removals<'a> {
        Removals {
            repo,
            timeline,
            followed: HashMap::new(),
        }
    }

    /// What was in several places is gone with the last of them.
    pub fn last_of(&mut self, thing: &'a Thing, places: Vec<Held>) -> Result<Fate> {
        let mut removals = Vec::new();
        for held in places {
            let fate = match self.followed.entry((thing, held.holder.clone())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(find(self.repo, self.timeline, thing, held)?),
            };
            match fate {
                Fate::Lost(removal) => removals.push(removal.clone()),
                other => return Ok(other.clone()),
            }
        }
        let last = removals
            .into_iter()
            .min_by_key(|it| (it.commit.is_some(), it.landed));
        Ok(last.map_or(Fate::NeverThere, Fate::Lost))
    }
}

fn find(repo: &Repo, timeline: &Timeline, thing: &Thing, held: Held) -> Result<Fate> {
    let trail_by = |definition| Trail {
        repo,
        timeline,
        thing,
        definition,
        versions: RefCell::default(),
        has_met_a_gap: Cell::new(false),
    };
    let (quick, exact) = (
        trail_by(names::seeming_definition),
        trail_by(names::definition),
    );
    let mut removal = quick.follow(held.clone())?;
    // What the quick way saw last may have been commented out.
    if exact.firmness(removal.before, &removal.holder)?.is_none() {
        removal = exact.follow(held)?;
    }
    if quick.has_met_a_gap.get() || exact.has_met_a_gap.get() {
        return Ok(Fate::Unknown(Gap::Files));
    }
    Ok(Fate::Lost(removal))
}

impl Trail<'_> {
    fn follow(&self, mut held: Held) -> Result<Removal> {
        let tip = self.timeline.tip().commit;
        let firmness = self.firmness(held.moment.commit, &held.holder)?;
        let mut moves = 0;
        loop {
            let has = |commit| Ok(self.firmness(commit, &held.holder)? >= firmness);
            if has(tip)? {
                let (commit, before, holder) = (None, tip, held.holder);
                return Ok(Removal {
                    commit,
                    before,
                    holder,
                    landed: 0,
                });
            }
            let lacks = |commit| has(commit).map(|has| !has);
            let after = self
                .timeline
                .last_on_the_line(0, held.moment.landed, lacks)?;
            // It may have been gone when the branch that cites it was merged.
            let before = if after.landed < held.moment.landed {
                self.timeline.back(after.landed + 1)?.commit
            } else {
                held.moment.commit
            };
            moves += 1;
            match self.new_holder(before, after.commit, firmness)? {
                Some(holder) if moves <= MAX_MOVES => {
                    held = Held {
                        moment: after,
                        holder,
                    }
                }
                _ => {
                    let (commit, before) = self.culprit(before, after.commit, has)?;
                    let (commit, holder) = (Some(commit), held.holder);
                    return Ok(Removal {
                        commit,
                        before,
                        holder,
                        landed: after.landed,
                    });
                }
            }
        }
    }

    /// The commit between two that took it away, and its parent.
    fn culprit(
        &self,
        before: Oid,
        after: Oid,
        has: impl Fn(Oid) -> Result<bool>,
    ) -> Result<(Oid, Oid)> {
        if self.timeline.parents(after)? == [before] {
            return Ok((after, before));
        }
        // Most merges only bring a removal, but one may make it. That is the oldest.
        let mut merge = None;
        for commit in self.repo.walk(after, &[before])?.take(MAX_MERGED_COMMITS) {
            let commit = commit?;
            if has(commit)? {
                continue;
            }
            let parents = self.timeline.parents(commit)?;
            for &parent in &parents {
                if !has(parent)? {
                    continue;
                } else if parents.len() == 1 {
                    return Ok((commit, parent));
                }
                merge = Some((commit, parent));
            }
        }
        Ok(merge.unwrap_or((after, before)))
    }

    /// A place that gained it between two commits.
    fn new_holder(
        &self,
        before: Oid,
        after: Oid,
        firmness: Option<Definition>,
    ) -> Result<Option<String>> {
        let mut changes = self.repo.diff(Some(before), Some(after), |_| true)?;
        changes.retain(|change| change.new.is_some() && !is_foreign(&change.path));
        for change in changes {
            let path = change.path.as_str();
            let place = match self.thing {
                Thing::Path(cited) => {
                    let folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
                    folders.chain([path]).find(|it| layout::ends_as(it, cited))
                }
                Thing::Name(_) => may_define(path).then_some(path),
                Thing::Script(runner, _) => manifests::is_for(*runner, path).then_some(path),
            };
            if let Some(place) = place
                && self.firmness(after, place)? >= firmness
                && self.firmness(before, place)? < firmness
            {
                return Ok(Some(place.to_owned()));
            }
        }
        Ok(None)
    }

    fn firmness(&self, commit: Oid, holder: &str) -> Result<Option<Definition>> {
        let Some(file) = self.repo.find(commit, holder)? else {
            return Ok(None);
        };
        if matches!(self.thing, Thing::Path(_)) {
            return Ok((layout::path_of(&file) == holder).then_some(Definition::Firm));
        } else if file.kind != FileKind::File {
            return Ok(None);
        }
        let version = (file.path, file.id);
        if let Some(&known) = self.versions.borrow().get(&version) {
            return Ok(known);
        }
        let bytes = self.repo.try_blob(file.id)?;
        self.has_met_a_gap.update(|has| has || bytes.is_none());
        let bytes = bytes.unwrap_or_default();
        let firmness = match self.thing {
            Thing::Script(runner, name) => {
                let scripts = Scripts::of(*runner, holder, &bytes);
                scripts.defines(name).then_some(Definition::Firm)
            }
            other => (self.definition)(holder, &bytes, other.word()),
        };
        self.versions.borrow_mut().insert(version, firmness);
        Ok(firmness)
    }
}
