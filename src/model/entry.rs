//! An entry as it was read from its file.

use chrono::{DateTime, Utc};

use super::handoff::Body;
use super::{
    Anchor, Document, EntryId, Kind, Link, Problem, Relation, Rule, Status, date, markdown,
    problem, secret, yaml,
};

pub const MAX_BYTES: usize = 1 << 20;
pub const MAX_FRONT_MATTER_BYTES: usize = 64 << 10;
pub const MAX_ANCHORS: usize = 200;
/// The code that indexes, shows or redacts an entry takes it apart with no `..`, so a new field
/// does not compile until each of them has dealt with it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub id: EntryId,
    pub kind: Kind,
    pub title: String,
    pub status: Status,
    pub label: Option<String>,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub created: Option<DateTime<Utc>>,
    /// When someone last said that it still holds.
    pub confirmed: Option<DateTime<Utc>>,
    /// When a task or a milestone ended.
    pub closed: Option<DateTime<Utc>>,
    /// Why it was retired.
    pub reason: Option<String>,
    pub author: Option<String>,
    pub links: Vec<Link>,
    pub anchors: Vec<Anchor>,
    pub rules: Vec<Rule>,
    /// The text without its title, with `\n` line ends.
    pub body: String,
    /// The whole front matter, for the keys that only one type has.
    pub fields: yaml::Node,
    /// Faults that did not keep the entry from being read.
    pub flaws: Vec<Problem>,
}

impl Entry {
    /// The key that says that its source is not in the repository.
    pub const FROM_OUTSIDE: &str = "source_outside";

    /// An entry that says nothing.
    pub fn blank(id: EntryId, kind: Kind) -> Entry {
        Entry {
            id,
            status: Status::initial(&kind),
            kind,
            title: String::new(),
            label: None,
            tags: Vec::new(),
            pinned: false,
            created: None,
            confirmed: None,
            closed: None,
            reason: None,
            author: None,
            links: Vec::new(),
            anchors: Vec::new(),
            rules: Vec::new(),
            body: String::new(),
            fields: yaml::Node::default(),
            flaws: Vec::new(),
        }
    }

    /// Everything that is wrong with this entry's file, judged on its own.
    pub fn faults(&self, document: &Document) -> Vec<Problem> {
        [
            self.flaws.clone(),
            self.rule_faults(),
            super::lenient::loose_lines(document.fields()),
            secret::scan(document.source()),
            problem::hidden_characters(document.source()),
        ]
        .concat()
    }

    /// The text that says something: without our markers, and without a handoff's empty sections
    /// and prompt.
    pub fn prose(&self) -> String {
        match self.kind {
            Kind::Handoff => Body::new(&self.body).prose(),
            _ => markdown::without_allow_marks(&self.body),
        }
    }

    /// Whether, between an older version and this one, someone said that it still holds: it has a
    /// new date for that, or a fingerprint in place of another.
    pub fn confirms(&self, older: &Entry) -> bool {
        let has_own_hash = |one: &Entry, other: &Entry| {
            let mut hashes = one.anchors.iter().filter(|anchor| anchor.hash.is_some());
            hashes.any(|own| other.anchors.iter().all(|anchor| anchor.hash != own.hash))
        };
        self.confirmed.is_some() && self.confirmed != older.confirmed
            || has_own_hash(self, older) && has_own_hash(older, self)
    }

    /// The file that it was imported from.
    pub fn source(&self) -> Option<&str> {
        self.field("source")
    }

    /// As `source`, unless that is outside the repository, where its name means another file.
    pub fn source_here(&self) -> Option<&str> {
        self.source().filter(|_| !self.is_from_outside())
    }

    pub fn is_from_outside(&self) -> bool {
        self.field(Self::FROM_OUTSIDE) == Some("true")
    }

    /// What a message calls it.
    pub fn label_or_id(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.id)
    }

    /// Whether either has a link to the other.
    pub fn is_linked_with(&self, other: &Entry) -> bool {
        let links = |from: &Entry, to: &Entry| from.links.iter().any(|link| to.id == *link.target);
        links(self, other) || links(other, self)
    }

    pub fn linked(&self, relation: Relation) -> impl Iterator<Item = &str> {
        self.links
            .iter()
            .filter(move |link| link.relation == relation)
            .map(|link| link.target.as_str())
    }

    pub(super) fn field(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.text()
    }

    pub(super) fn time(&self, key: &str) -> Option<DateTime<Utc>> {
        date::parse(self.field(key)?).ok()
    }

    /// When the entry was written. A handoff that was updated in place counts from that update.
    pub fn dated(&self) -> Option<DateTime<Utc>> {
        self.time("as_of").or(self.created)
    }
}
