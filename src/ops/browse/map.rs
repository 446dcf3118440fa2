//! The code map: which places have memory, and which change often and have none.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::catalog::Catalog;
use super::history::{History, with_folders};
use super::site::{Entry, Place};
use crate::doubt::is_test;
use crate::model::secret;
use crate::project::Project;

/// A busy file has at least this many commits, and is in the top tenth of those that have any.
const LEAST_BUSY: usize = 5;

/// On a page of chosen entries no file is called busy, since what was left out may be about it.
pub fn places(
    project: &Project,
    catalog: &Catalog,
    entries: &[Entry],
    history: &History,
    is_filtered: bool,
) -> Result<Vec<Place>> {
    let files = project.tracker().files()?;
    let mut places: BTreeMap<&str, Place> = BTreeMap::new();
    places.entry("").or_default().is_folder = true;
    for file in files {
        for path in with_folders(file) {
            let place = places.entry(path).or_default();
            place.files += 1;
            place.is_folder = path != file;
        }
    }
    for (path, place) in &mut places {
        place.commits = history.commits.get(*path).copied().unwrap_or(0);
    }

    let named = project.places_named_by_documents()?;
    let named = named
        .iter()
        .filter_map(|(id, path)| Some((entries.get(catalog.position_of(id)?)?, path)));
    let anchored = entries
        .iter()
        .flat_map(|entry| entry.anchors.iter().map(move |it| (entry, &it.path)));
    let mut seen = HashSet::new();
    for (entry, path) in anchored.chain(named) {
        // What is gone counts for the nearest folder that is left.
        let nearest = with_folders(path).find(|path| places.contains_key(path));
        if entry.status.in_force()
            && seen.insert((&entry.key, nearest))
            && let Some(place) = nearest.and_then(|path| places.get_mut(path))
        {
            place.entries.push(entry.key.clone());
        }
    }
    if !is_filtered {
        let in_force = entries.iter().filter(|entry| entry.status.in_force());
        let anchors = in_force.flat_map(|entry| &entry.anchors);
        mark_busy(
            &mut places,
            catalog,
            &anchors.map(|it| it.path.as_str()).collect(),
        );
    }

    places.retain(|_, it| it.is_folder || it.commits > 0 || !it.entries.is_empty());
    let with_path = |(path, place): (&str, Place)| Place {
        path: secret::redact(path),
        ..place
    };
    Ok(places.into_iter().map(with_path).collect())
}

fn mark_busy(places: &mut BTreeMap<&str, Place>, catalog: &Catalog, anchored: &HashSet<&str>) {
    let mut changed = Vec::new();
    for (&path, place) in places.iter() {
        let is_a_document = catalog.in_file(path).is_some();
        if !place.is_folder && place.commits > 0 && !is_a_document && !changes_with_others(path) {
            changed.push((place.commits, path));
        }
    }
    changed.sort_by(|a, b| b.cmp(a));
    let top_tenth = changed
        .get(changed.len() / 10)
        .map_or(0, |(commits, _)| *commits);
    for (commits, path) in changed {
        // An anchor on a folder at the top, such as `src`, says little of any one file. So does a
        // document that only names a folder.
        let mut near = with_folders(path).filter(|place| place.contains('/'));
        let is_explained = !places[path].entries.is_empty() || near.any(|it| anchored.contains(it));
        if let Some(place) = places.get_mut(path) {
            place.is_busy = commits >= top_tenth.max(LEAST_BUSY) && !is_explained;
        }
    }
}

/// Tests, prose and lock files change because something else did.
fn changes_with_others(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let endings = [
        ".lock",
        "-lock.json",
        "-lock.yaml",
        "go.sum",
        ".snap",
        ".md",
        ".rst",
        ".adoc",
    ];
    let beginnings = ["changelog", "changes", "news", "release-notes"];
    is_test(path)
        || endings.iter().any(|ending| name.ends_with(ending))
        || beginnings.contains(&name.split('.').next().unwrap_or_default())
}
