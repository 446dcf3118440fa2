//! An anchor on a file, a folder or a glob. Only the lines that the entry is about count.

use anyhow::Result;

use super::Held;
use crate::anchor::{Passage, Tracker};
use crate::doubt::relevance::{self, Spot};
use crate::doubt::{Case, Doubt, Finding, evidence, vocabulary};
use crate::git::Oid;
use crate::model::claims::Claim;
use crate::model::target::fixed_part;

/// In a folder with more files than this, the lines that an entry is about are not sought.
const MAX_FILES: usize = 500;

/// A file under the anchor that is not as it was.
struct Changed {
    then: Passage,
    now: Option<Passage>,
    /// The lines of `then` that the entry is about.
    spots: Vec<usize>,
    /// The anchor is on this very file.
    is_anchored: bool,
}

impl Case<'_> {
    pub(super) fn of_path(&self, held: &Held<'_>) -> Result<Option<Finding>> {
        if held.is_vouched_for && !self.claims.iter().any(Claim::cites_anything) {
            return Ok(None);
        }
        let age = self.written.anchor_age(held.position);
        let mut since_last_edit = Vec::new();
        for dated in self.written.dated(self.claims, age) {
            let Some(commit) = dated.commit else {
                return Ok(None);
            };
            since_last_edit = self.changed_files(held, commit)?;
            for file in &since_last_edit {
                let Some(now) = &file.now else { continue };
                // In a folder, a name may only have gone to the next file.
                let settings =
                    Vec::from_iter(dated.claims.iter().map(|claim| claim.settings_alone()));
                let settings = Vec::from_iter(&settings);
                let claims = if file.is_anchored {
                    &dated.claims
                } else {
                    &settings
                };
                let [then, now] = [&file.then, now].map(std::slice::from_ref);
                if let Some(finding) = self.contradiction(held, claims, then, now)? {
                    return Ok(Some(finding));
                }
            }
        }
        // Whoever last changed the text had the whole entry before them.
        let claims = Vec::from_iter(self.claims);
        Ok(since_last_edit
            .iter()
            .find_map(|file| file.finding(&claims)))
    }

    /// The anchored file, or those of a folder in which the entry is about some line.
    fn changed_files(&self, held: &Held<'_>, commit: Oid) -> Result<Vec<Changed>> {
        let earlier = self.tracker.at(commit);
        let place = match self.written.anchored(held.position) {
            Some((_, place)) if earlier.exists(fixed_part(place)) => place.as_str(),
            _ => held.place_now(),
        };
        let is_file = earlier.is_file(place)?;
        let mut paths = vec![place.to_owned()];
        if !is_file {
            paths = self
                .spots(&earlier, place)?
                .into_iter()
                .map(|spot| spot.path)
                .collect();
            paths.sort_unstable();
            paths.dedup();
        }
        let mut changed = Vec::new();
        for path in paths {
            let now = self.file_now(&path, place, held.place_now())?;
            let Some(then) = earlier.file(&path)? else {
                continue;
            };
            if now.as_ref().is_none_or(|now| now.key() != then.key()) {
                let spots = self.spots(&earlier, place)?.into_iter();
                changed.push(Changed {
                    then,
                    now,
                    spots: spots
                        .filter(|spot| spot.path == path)
                        .map(|spot| spot.line)
                        .collect(),
                    is_anchored: is_file,
                });
            }
        }
        Ok(changed)
    }

    fn spots(&self, earlier: &Tracker, place: &str) -> Result<Vec<Spot>> {
        earlier.kept(("spots", earlier.tip(), place, self.claims), || {
            let mut paths = vec![place.to_owned()];
            if !earlier.is_file(place)? {
                paths = earlier.files_under(place)?;
                paths.retain(|path| vocabulary::is_code(path));
            }
            let mut files = Vec::new();
            if paths.len() <= MAX_FILES {
                for path in &paths {
                    files.extend(earlier.file(path)?);
                }
            }
            Ok(relevance::spots(
                &Vec::from_iter(self.claims),
                place,
                &files,
            ))
        })
    }

    /// What became of a file that was under an anchor. It may have moved with that, or by itself.
    fn file_now(&self, path: &str, place_then: &str, place_now: &str) -> Result<Option<Passage>> {
        let moved = match path.strip_prefix(fixed_part(place_then)) {
            Some(rest) => format!("{}{rest}", fixed_part(place_now)),
            None => path.to_owned(),
        };
        match self.tracker.file(&moved)? {
            Some(file) => Ok(Some(file)),
            None => self.followed(path),
        }
    }
}

impl Changed {
    /// For the first line that the entry is about whose change may matter.
    fn finding(&self, claims: &[&Claim]) -> Option<Finding> {
        let then = &self.then;
        let mut lines = self.spots.clone();
        for function in relevance::named_functions(claims, then) {
            lines.extend(function.code_lines().map(|line| line.number));
        }
        if lines.is_empty() {
            return None;
        }
        let Some(now) = &self.now else {
            return Some(Finding {
                doubt: Doubt::Possible,
                evidence: format!("It is about lines of {}, which is gone.", then.path),
                place: None,
            });
        };
        let edits = relevance::edits(then, now);
        let old = lines.into_iter().find_map(|number| {
            let (edit, old) = edits
                .iter()
                .find_map(|edit| Some((edit, edit.removed_at(number)?)))?;
            let matters = edit.matters(old, claims)
                && !edit.keeps_a_setting(old, claims)
                && !relevance::is_in_kept_definition(old, now);
            matters.then_some(old)
        })?;
        let opening = format!("A line that it is about has changed in {}", now.path);
        Some(evidence::changed(&opening, then, now, Some(old)))
    }
}
