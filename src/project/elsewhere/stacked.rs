//! A branch that grew from another one has that one's tasks and handoff too. They are shown only
//! where they belong.

use std::collections::{HashMap, HashSet};

use super::Work;
use super::notes::HandoffNote;

/// `own` is the name of the branch that is checked out here.
pub fn drop_inherited(works: &mut [Work], own: Option<&str>) {
    drop_inherited_tasks(works);
    let is_foreign = |work: &Work, handoff: &HandoffNote| handoff.branch != work.source.name;
    if !works
        .iter()
        .any(|work| work.notes.handoffs.iter().any(|it| is_foreign(work, it)))
    {
        return;
    }
    let mut names: HashSet<String> = works
        .iter()
        .filter_map(|it| it.source.name.clone())
        .collect();
    names.extend(own.map(str::to_owned));
    for work in works {
        work.notes.handoffs.retain(|handoff| {
            let has_a_home = handoff.has_arrived
                || handoff
                    .branch
                    .as_ref()
                    .is_some_and(|name| names.contains(name));
            handoff.branch == work.source.name || !has_a_home
        });
    }
}

/// A task belongs to its owner's branch, and else to the shortest.
fn drop_inherited_tasks(works: &mut [Work]) {
    let mut holders: HashMap<_, Vec<_>> = HashMap::new();
    for (position, work) in works.iter().enumerate() {
        for task in &work.notes.tasks {
            let is_foreign = task
                .owner
                .as_ref()
                .is_some_and(|owner| *owner != work.author);
            let length = work.commits.as_ref().map(|commits| commits.count);
            let state = (&task.id, task.status.name(), &task.owner);
            holders
                .entry(state)
                .or_default()
                .push((is_foreign, length, position));
        }
    }
    let mut inherited = Vec::new();
    for ((id, ..), mut holding) in holders.into_iter().filter(|(_, it)| it.len() > 1) {
        holding.sort_unstable();
        inherited.extend(
            holding[1..]
                .iter()
                .map(|&(.., position)| (position, id.clone())),
        );
    }
    for (position, id) in inherited {
        works[position].notes.tasks.retain(|task| task.id != id);
    }
}
