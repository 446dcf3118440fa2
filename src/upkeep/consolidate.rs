//! `consolidate`: proposes, and applies only what is approved. Nothing is ever deleted.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use chrono::TimeDelta;
use serde::Serialize;

use crate::anchor::State;
use crate::brain::{self, Promotion};
use crate::entry::{Document, Entry, Problem, REJECTED, Relation, Status, kind, markdown};
use crate::error::Code;
use crate::project::{Project, View};
use crate::recall::evidence;
use crate::record::{change_with, with_rejected};
use crate::search::Filter;
use crate::search::alike::{self, Likeness};
use crate::store::Stored;
use crate::text::{clip, short_hash};

const OLD_HANDOFF: TimeDelta = TimeDelta::days(30);
const PROOFS: usize = 3;
const PROVEN_SCORE: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Into the first entry.
    Merge,
    Archive,
    Validate,
    /// To the brain.
    Promote,
    /// Only a person can say which is right, so this is never applied.
    Contradiction,
}

#[derive(Serialize)]
pub struct Proposal {
    /// The same for as long as its entries' files are.
    pub id: String,
    pub action: Action,
    pub reason: String,
    pub entries: Vec<View>,
    #[serde(skip)]
    stored: Vec<Stored>,
}

/// The entries in force, and how they are alike.
pub struct Audit {
    pub entries: Vec<Stored>,
    pub pairs: Vec<(usize, usize, Likeness)>,
}

impl Audit {
    pub fn of(project: &Project) -> Result<Audit> {
        let mut rows = project.index().list(&Filter::own())?;
        rows.retain(|row| kind::is_knowledge(&row.kind));
        let entries = project.load_all(&rows);
        let mut pairs = alike::pairs(&entries.iter().map(|stored| &stored.entry).collect::<Vec<_>>());
        pairs.retain(|&(a, b, _)| entries[a].scope == entries[b].scope);
        Ok(Audit { entries, pairs })
    }

    pub fn proposals(&self, project: &Project) -> Result<Vec<Proposal>> {
        let propose =
            |action, reason: &str, stored: Vec<&Stored>| Proposal::new(project, action, reason, stored);
        let opposed = || self.pairs.iter().filter(|pair| pair.2 == Likeness::Contradiction);
        let reason = "They share most words, and may say opposite things";
        let mut proposals: Vec<Proposal> = opposed()
            .map(|&(a, b, _)| {
                propose(Action::Contradiction, reason, vec![&self.entries[a], &self.entries[b]])
            })
            .collect();
        // An entry is in one proposal at a time, so that applying one never voids another.
        let mut taken: HashSet<usize> = opposed().flat_map(|&(a, b, _)| [a, b]).collect();
        for group in self.copies(&mut taken) {
            proposals.push(propose(Action::Merge, "They say the same, and the first says most", group));
        }
        for (index, other) in
            brain::recurring(project, &self.entries).into_iter().filter(|(index, _)| taken.insert(*index))
        {
            proposals.push(propose(
                Action::Promote,
                &format!("The project {other} has this too"),
                vec![&self.entries[index]],
            ));
        }
        let mut by_milestone: BTreeMap<&str, Vec<&Stored>> = BTreeMap::new();
        let scores = evidence::outcomes(project)?.patterns;
        for (_, stored) in self.entries.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
            let entry = &stored.entry;
            let is_proven = || {
                scores.iter().any(|pattern| {
                    pattern.entry.id == entry.id
                        && pattern.eligible >= PROOFS
                        && pattern.score >= PROVEN_SCORE
                })
            };
            if !entry.anchors.is_empty()
                && entry.anchors.iter().all(|anchor| project.tracker().check(anchor).state == State::Gone)
            {
                proposals.push(propose(
                    Action::Archive,
                    "All the code that it is about is gone",
                    vec![stored],
                ));
            } else if entry.status != Status::Validated && is_proven() {
                proposals.push(propose(Action::Validate, "Its checks keep passing", vec![stored]));
            } else if let Some(id) = entry
                .linked(Relation::Milestone)
                .next()
                .filter(|_| entry.kind == kind::DECISION && !entry.pinned)
            {
                by_milestone.entry(id).or_default().push(stored);
            }
        }
        let long_ago =
            project.now.checked_sub_signed(TimeDelta::days(project.config().review_after_days.into()));
        for (id, mut decisions) in by_milestone {
            decisions.retain(|decision| decision.entry.time("confirmed") < long_ago);
            let Some(milestone) =
                project.load_all(&project.index().with_id(id)?).pop().filter(|_| !decisions.is_empty())
            else {
                continue;
            };
            if !milestone.entry.status.in_force()
                && milestone.entry.time("closed").is_some_and(|closed| Some(closed) < long_ago)
            {
                proposals.push(propose(
                    Action::Archive,
                    &format!("Decided for {}, which closed long ago", project.name(&milestone)),
                    decisions,
                ));
            }
        }
        let handoffs =
            project.index().list(&Filter { kinds: vec![kind::HANDOFF.to_owned()], ..Filter::own() })?;
        let old = project.load_all(
            handoffs
                .iter()
                .skip(1)
                .filter(|row| row.dated.is_some_and(|dated| project.now - dated > OLD_HANDOFF)),
        );
        proposals.extend(old.iter().map(|handoff| {
            propose(Action::Archive, "A handoff over 30 days old, with newer ones after it", vec![handoff])
        }));
        Ok(proposals)
    }

    /// The richest entry, with those that are copies of it. Copies of copies do not chain.
    fn copies(&self, taken: &mut HashSet<usize>) -> Vec<Vec<&Stored>> {
        let mut copies: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &(a, b, _) in self.pairs.iter().filter(|pair| pair.2 == Likeness::Copy) {
            copies.entry(a).or_default().push(b);
            copies.entry(b).or_default().push(a);
        }
        let mut richest: Vec<usize> = copies.keys().copied().collect();
        richest.sort_by_key(|&index| {
            let entry = &self.entries[index].entry;
            (std::cmp::Reverse(entry.title.len() + entry.body.len()), entry.created, &entry.id)
        });
        let group = |keeper: usize| {
            let members: Vec<usize> = [keeper]
                .into_iter()
                .chain(copies[&keeper].iter().copied())
                .filter(|index| !taken.contains(index))
                .collect();
            (members.len() > 1 && members[0] == keeper).then(|| {
                taken.extend(&members);
                members.into_iter().map(|index| &self.entries[index]).collect()
            })
        };
        richest.into_iter().filter_map(group).collect()
    }
}

impl Proposal {
    fn new(project: &Project, action: Action, reason: &str, stored: Vec<&Stored>) -> Proposal {
        let mut files: Vec<String> = stored
            .iter()
            .map(|stored| format!("{}\0{}", stored.name, stored.document.source().replace('\r', "")))
            .collect();
        files.sort();
        Proposal {
            id: short_hash(format!("{action:?}\0{}", files.join("\0")), 8),
            action,
            reason: reason.to_owned(),
            entries: stored
                .iter()
                .map(|stored| View {
                    body: Some(clip(&stored.entry.prose(), 400).into_owned()),
                    ..project.view(stored)
                })
                .collect(),
            stored: stored.into_iter().cloned().collect(),
        }
    }

    /// The command that settles it.
    pub fn command(&self) -> String {
        match (self.action, &self.entries[..]) {
            (Action::Contradiction, [newer, older]) => {
                format!("git memory edit {} --supersedes {}", newer.id, older.id)
            }
            _ => format!("git memory consolidate --apply {}", self.id),
        }
    }

    pub fn apply(&self, project: &Project) -> Result<()> {
        let Some((first, rest)) = self.stored.split_first() else { return Ok(()) };
        let store = project.store(first.scope)?;
        let writer = store.lock()?;
        let is_as_seen = |seen: &Stored| {
            store
                .load(&seen.name)
                .is_ok_and(|now| now.is_some_and(|now| now.document.source() == seen.document.source()))
        };
        if !self.stored.iter().all(is_as_seen) {
            return Err(outdated(&self.id));
        }
        let edit = |stored: &Stored, change: &dyn Fn(&mut Document) -> Result<(), Problem>| {
            change_with(project, &writer, &stored.name, |stored| {
                change(&mut stored.document).map_err(Problem::into_error)
            })
            .map(drop)
        };
        let set_status =
            |stored: &Stored, status: Status| edit(stored, &|document| document.set("status", status.name()));
        match self.action {
            Action::Contradiction => Err(Code::Conflict.because(
                "only you can settle a contradiction",
                format!("if the newer is right: {}", self.command()),
            )),
            Action::Promote => Promotion::of(project, first, None)?.apply(),
            Action::Validate => set_status(first, Status::Validated),
            Action::Archive => self.stored.iter().try_for_each(|stored| {
                edit(stored, &|document| {
                    document
                        .set("status", Status::Archived.name())
                        .and_then(|()| document.set("reason", &self.reason))
                })
            }),
            Action::Merge => {
                edit(first, &|document| rest.iter().try_for_each(|other| self.absorb(document, other)))?;
                rest.iter().try_for_each(|other| set_status(other, Status::Superseded))
            }
        }
    }

    fn absorb(&self, keeper: &mut Document, Stored { entry: other, .. }: &Stored) -> Result<(), Problem> {
        let is_member =
            |target: &str| self.stored.iter().any(|member| member.names().iter().any(|name| name == target));
        keeper.extend_list("tags", other.tags.iter().map(String::as_str))?;
        keeper.extend_list(Relation::Supersedes.key(), [other.id.as_str()])?;
        for link in other.links.iter().filter(|link| !is_member(&link.target)) {
            match link.relation {
                Relation::Supersedes => keeper.extend_list(link.relation.key(), [link.target.as_str()])?,
                Relation::Mention
                    if keeper.source().to_lowercase().contains(&format!("[[{}", link.target)) => {}
                Relation::Mention => keeper.append(&format!("See also [[{}]].", link.target))?,
                _ => keeper.extend_list(Relation::Related.key(), [link.target.as_str()])?,
            }
        }
        if let Some(section) = markdown::section(&other.body, REJECTED) {
            let options: Vec<String> = other.body[section]
                .lines()
                .filter_map(|line| Some(line.strip_prefix("- ")?.to_owned()))
                .collect();
            let body = Entry::parse(&self.stored[0].name, keeper)?.body;
            keeper.set_body(&with_rejected(&body, &options))?;
        }
        let own = &self.stored[0].entry.anchors;
        other
            .anchors
            .iter()
            .filter(|anchor| !own.iter().any(|own| own.at == anchor.at))
            .try_for_each(|anchor| keeper.put_anchor(anchor))?;
        if other.pinned { keeper.set_yaml("pinned", "true") } else { Ok(()) }
    }
}

pub fn outdated(id: &str) -> anyhow::Error {
    Code::Conflict.because(
        format!("there is no proposal {id}, or its entries have changed since it was made"),
        "run `git memory consolidate` again",
    )
}
