//! What has to be said of items taken together, or of their files, and that no reader can know.

use std::collections::{BTreeMap, BTreeSet};

use super::item::{Item, Output};
use super::likeness::Words;
use crate::base::text::{clip, count};
use crate::model::{Cycles, EntryId, Relation};
use crate::project::Project;

/// For an item with the id of an earlier one, which is the one that counts.
pub fn skip_copy(copy: &Item, first: &Item, id: &EntryId, output: &mut Output) {
    let comparison = if Words::of_item(copy) == Words::of_item(first) {
        "the same"
    } else {
        "another"
    };
    let taken = first.place();
    let reason = format!("a second copy of {id}, with {comparison} text; {taken} is the one taken");
    output.skip(copy.place(), reason);
}

/// An item stays superseded though the newer one was refused, since its source says so.
pub fn note_missing_successors(refused: &[&Item], items: &[Item], output: &mut Output) {
    for newer in refused {
        let keys = Vec::from_iter(superseded_by(newer));
        for older in items.iter().filter(|it| keys.contains(&it.key.as_str())) {
            let (title, other) = (clip(&older.title, 60), newer.place());
            let reason = format!("\"{title}\" is superseded by {other}, which was skipped");
            output.doubt(older.place(), reason);
        }
    }
}

/// Records that supersede each other, directly or by way of others, leave none of them in force.
pub fn note_circles(items: &[Item], output: &mut Output) {
    let links = items
        .iter()
        .flat_map(|item| superseded_by(item).map(|older| (item.key.as_str(), older)));
    let cycles = Cycles::among(links);
    for item in items {
        if superseded_by(item).any(|older| cycles.includes(&item.key, older)) {
            let title = clip(&item.title, 60);
            let reason =
                format!("\"{title}\" and another record supersede each other, so neither applies");
            output.doubt(item.place(), reason);
        }
    }
}

/// Git may ignore a file because it is personal. `shared` are the items that are new to the shared store.
pub fn note_ignored(project: &Project, shared: &[&Item], output: &mut Output) {
    let inside = shared.iter().filter(|item| !item.is_outside);
    let paths = BTreeSet::from_iter(inside.map(|item| item.path.clone()));
    let ignored = project.repo.ignored(&Vec::from_iter(paths));
    let ignored = project.or_unknown("whether git ignores the sources", ignored);
    let mut by_rule: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for file in ignored.unwrap_or_default() {
        by_rule.entry(file.rule()).or_default().push(file.path);
    }
    for (rule, paths) in by_rule {
        let others = match paths.len() - 1 {
            0 => String::new(),
            more => format!(" and {}", count(more, "other source")),
        };
        let reason = format!(
            "git ignores this{others} ({rule}), but the entries go to the shared store, so read \
             them before you commit"
        );
        output.doubt(&paths[0], reason);
    }
}

fn superseded_by(item: &Item) -> impl Iterator<Item = &str> {
    let links = item.links.iter();
    links
        .filter(|link| link.relation == Relation::Supersedes && link.key != item.key)
        .map(|link| link.key.as_str())
}
