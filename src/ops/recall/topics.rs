//! The entries that a brief shows, in groups by the reason for showing them.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::index::{Filter, Query, Row, Snippet, snippet};
use crate::model::{EntryId, Kind};
use crate::project::{Project, View};
use crate::store::{Scope, Stored};

/// How many of the newest entries of a type are looked at, to find some that are not shown yet.
const NEWEST_CANDIDATES: usize = 20;
const OPENING_BYTES: usize = 140;
const PINNED_OPENING_BYTES: usize = 300;

/// Why a group of entries is in the brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// It would be under one of the others, were there no evidence against it.
    LikelyWrong,
    Pinned,
    Context,
    /// Anchored to a file that this branch or the work tree has changed.
    InFlight,
    Issues,
    Lessons,
    Decisions,
    Conventions,
    Preferences,
}

pub struct EntryGroup {
    pub topic: Topic,
    pub entries: Vec<Excerpt>,
    /// How many more entries belong to the topic.
    pub more: usize,
}

pub struct Excerpt {
    pub entry: View,
    /// How its text begins.
    pub opening: Snippet,
}

impl Topic {
    /// Those for which entries are chosen, by priority. An entry that belongs to several is shown under the first.
    const ALL: [Topic; 8] = [
        Topic::Pinned,
        Topic::Context,
        Topic::InFlight,
        Topic::Issues,
        Topic::Lessons,
        Topic::Decisions,
        Topic::Conventions,
        Topic::Preferences,
    ];

    /// The type of its entries, if they are chosen by type.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Topic::LikelyWrong | Topic::Pinned | Topic::InFlight => None,
            Topic::Context => Some(Kind::Context),
            Topic::Issues => Some(Kind::Issue),
            Topic::Lessons => Some(Kind::Lesson),
            Topic::Decisions => Some(Kind::Decision),
            Topic::Conventions => Some(Kind::Convention),
            Topic::Preferences => Some(Kind::Preference),
        }
    }

    /// How many of its entries a brief of the usual length can use.
    fn most_entries(self) -> usize {
        match self {
            Topic::LikelyWrong | Topic::Pinned => 20,
            Topic::InFlight => 8,
            Topic::Issues => 5,
            Topic::Lessons | Topic::Decisions | Topic::Conventions => 4,
            Topic::Context | Topic::Preferences => 3,
        }
    }
}

/// The entries of one topic, before their files are read.
pub struct Choice {
    topic: Topic,
    rows: Vec<Row>,
    more: usize,
}

/// What has been read and weighed so far, by each entry's store and name.
#[derive(Default)]
pub struct Excerpts(HashMap<(Scope, String), Excerpt>);

pub fn choose_entries(
    project: &Project,
    in_flight: &[String],
    scale: usize,
) -> Result<Vec<Choice>> {
    let index = project.index();
    let mut taken: HashSet<EntryId> = HashSet::new();
    let mut choices = Vec::new();
    for topic in Topic::ALL {
        let mut more = 0;
        let mut rows = if let Some(kind) = topic.kind() {
            let newest = index.newest(&kind, NEWEST_CANDIDATES * scale)?;
            more = newest.total - newest.rows.len();
            newest.rows
        } else if topic == Topic::Pinned {
            index.pinned()?
        } else {
            let mut rows = index.anchored_to(in_flight, &Filter::own())?;
            rows.retain(|row| row.kind != Kind::Handoff);
            rows
        };
        rows.retain(|row| !row.is_copy && !taken.contains(&row.id));

        let most = topic.most_entries() * scale;
        more += rows.len().saturating_sub(most);
        rows.truncate(most);
        taken.extend(rows.iter().map(|row| row.id.clone()));
        choices.push(Choice { topic, rows, more });
    }
    Ok(choices)
}

impl Excerpts {
    pub fn prepare(&mut self, project: &Project, choices: &[Choice]) {
        let rows = choices.iter().flat_map(|choice| &choice.rows);
        let unread = rows.filter(|row| !self.0.contains_key(&(row.scope, row.name.clone())));
        let loaded = project.load_all(unread);
        project.prepare_standing(&loaded);
        for stored in loaded {
            let excerpt = excerpt(project, &stored);
            self.0.insert((stored.scope, stored.name), excerpt);
        }
    }

    pub fn into_groups(mut self, project: &Project, choices: Vec<Choice>) -> Vec<EntryGroup> {
        self.prepare(project, &choices);
        let mut groups = vec![EntryGroup {
            topic: Topic::LikelyWrong,
            entries: Vec::new(),
            more: 0,
        }];
        for Choice { topic, rows, more } in choices {
            let excerpts = rows
                .into_iter()
                .filter_map(|row| self.0.remove(&(row.scope, row.name)));
            let (entries, likely_wrong): (Vec<_>, Vec<_>) =
                excerpts.partition(|excerpt| excerpt.entry.judgement.likely().is_none());
            groups[0].entries.extend(likely_wrong);
            groups.push(EntryGroup {
                topic,
                entries,
                more,
            });
        }
        groups
    }
}

fn excerpt(project: &Project, stored: &Stored) -> Excerpt {
    let bytes = if stored.entry.pinned {
        PINNED_OPENING_BYTES
    } else {
        OPENING_BYTES
    };
    Excerpt {
        entry: project.view(stored),
        opening: snippet(&stored.entry, &Query::default(), bytes),
    }
}
