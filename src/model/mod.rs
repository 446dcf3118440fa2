//! The entry format. Nothing here touches a file or git.

pub mod date;
pub mod diff;
mod document;
pub mod encoding;
pub mod handoff;
pub mod kind;
pub mod label;
pub mod markdown;
pub mod name;
mod parse;
mod problem;
mod redact;
pub mod secret;
mod splice;
pub mod target;
pub mod yaml;

use chrono::{DateTime, Utc};

pub use document::{Document, Header};
pub use kind::Status;
pub use problem::{Problem, ProblemCode, Severity};
pub use redact::Hide;

pub const MAX_BYTES: usize = 1 << 20;
pub const MAX_FRONT_MATTER_BYTES: usize = 64 << 10;
pub const MAX_ANCHORS: usize = 200;
/// What an empty section of a handoff says, and the heading of its last.
pub const NONE_RECORDED: &str = "None recorded.";
pub const RESTART_PROMPT: &str = "Restart prompt";
/// The heading over the options that a decision turned down.
pub const REJECTED: &str = "Rejected";

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub id: String,
    pub kind: String,
    pub title: String,
    pub status: Status,
    pub label: Option<String>,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub created: Option<DateTime<Utc>>,
    pub author: Option<String>,
    pub links: Vec<Link>,
    pub anchors: Vec<Anchor>,
    /// The text without its title, with `\n` line ends.
    pub body: String,
    /// The whole front matter, for the keys that only one type has.
    pub fields: yaml::Node,
    /// Faults that did not keep the entry from being read.
    pub flaws: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub at: String,
    pub hash: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub relation: Relation,
    pub target: String,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Supersedes,
    Previous,
    Related,
    After,
    Milestone,
    Task,
    /// A `[[link]]` in the text, which may hold a label or a slug instead of an id.
    Mention,
}

impl Relation {
    pub const KEYED: [Relation; 6] = [
        Self::Supersedes,
        Self::Previous,
        Self::Related,
        Self::After,
        Self::Milestone,
        Self::Task,
    ];

    pub fn key(self) -> &'static str {
        match self {
            Self::Supersedes => "supersedes",
            Self::Previous => "previous",
            Self::Related => "related",
            Self::After => "after",
            Self::Milestone => "milestone",
            Self::Task => "task",
            Self::Mention => "mention",
        }
    }

    /// Whether the link takes its target out of force.
    pub fn retires(self) -> bool {
        matches!(self, Self::Supersedes | Self::Previous)
    }
}

impl Entry {
    /// Everything that is wrong with this entry's file, judged on its own.
    pub fn faults(&self, document: &Document) -> Vec<Problem> {
        [
            self.flaws.clone(),
            secret::scan(document.source()),
            problem::hidden_characters(document.source()),
        ]
        .concat()
    }

    /// The text that says something: without comments, and without a handoff's empty sections and prompt.
    pub fn prose(&self) -> String {
        let text = markdown::without_comments(&self.body);
        if self.kind != kind::HANDOFF {
            return text;
        }
        markdown::without_sections(&text, |heading, text| {
            heading == RESTART_PROMPT || ["", NONE_RECORDED].contains(&text)
        })
    }

    pub fn linked(&self, relation: Relation) -> impl Iterator<Item = &str> {
        self.links
            .iter()
            .filter(move |link| link.relation == relation)
            .map(|link| link.target.as_str())
    }

    pub fn field(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.text()
    }

    pub fn time(&self, key: &str) -> Option<DateTime<Utc>> {
        date::parse(self.field(key)?).ok()
    }

    /// When the entry was written. A handoff that was updated in place counts from that update.
    pub fn dated(&self) -> Option<DateTime<Utc>> {
        self.time("as_of").or(self.created)
    }
}
