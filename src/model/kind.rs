//! Entry types and their statuses.

use serde::Serialize;

pub const DECISION: &str = "decision";
pub const LESSON: &str = "lesson";
pub const PATTERN: &str = "pattern";
pub const CONVENTION: &str = "convention";
pub const PREFERENCE: &str = "preference";
pub const ISSUE: &str = "issue";
pub const CONTEXT: &str = "context";
pub const HANDOFF: &str = "handoff";
pub const MILESTONE: &str = "milestone";
pub const TASK: &str = "task";
pub const OUTCOME: &str = "outcome";

pub const BUILT_IN: [(&str, &str); 11] = [
    (DECISION, "A choice, its reasons, and what was rejected"),
    (LESSON, "Something learned the hard way"),
    (PATTERN, "A solution that is worth repeating"),
    (CONVENTION, "A rule that this project follows"),
    (PREFERENCE, "How a person or the team likes things done"),
    (ISSUE, "A known problem"),
    (
        CONTEXT,
        "Background that the code does not show (the default)",
    ),
    (HANDOFF, "Where a piece of work stands"),
    (MILESTONE, "A goal in the plan"),
    (TASK, "A step in the plan"),
    (OUTCOME, "The receipt of a check that was run for an entry"),
];

/// Other tools' names: the alias, our type, and the tag that keeps the distinction.
const ALIASES: [(&str, &str, Option<&str>); 7] = [
    ("architectural-decision", DECISION, Some("architecture")),
    ("design-decision", DECISION, Some("design")),
    ("learning", LESSON, None),
    ("recurring-pattern", PATTERN, None),
    ("conventions-pattern", CONVENTION, None),
    ("user-preference", PREFERENCE, Some("user")),
    ("project-preference", PREFERENCE, Some("project")),
];

/// The type that a folder or a typed name stands for, and the tag that an alias implies.
pub fn canonical(name: &str) -> (String, Option<&'static str>) {
    let name = name.trim().to_lowercase().replace([' ', '_'], "-");
    let is = |known: &str| name == known || name.strip_suffix('s') == Some(known);
    let aliased = ALIASES
        .iter()
        .find(|alias| is(alias.0))
        .map(|alias| (alias.1, alias.2));
    match aliased.or_else(|| {
        BUILT_IN
            .iter()
            .find(|kind| is(kind.0))
            .map(|kind| (kind.0, None))
    }) {
        Some((kind, tag)) => (kind.to_owned(), tag),
        None => (name, None),
    }
}

/// A type names a folder, so it must be a plain word on every system.
pub fn is_valid(kind: &str) -> bool {
    let numbered_device = kind.len() == 4
        && (kind.starts_with("com") || kind.starts_with("lpt"))
        && kind.ends_with(|c: char| c.is_ascii_digit());
    (1..=40).contains(&kind.len())
        && kind.starts_with(char::is_alphanumeric)
        && kind.chars().all(|c| c.is_alphanumeric() || c == '-')
        && !["con", "prn", "aux", "nul"].contains(&kind)
        && !numbered_device
}

/// The command that writes a type, if `remember` does not.
pub fn own_command(kind: &str) -> Option<&'static str> {
    match kind {
        HANDOFF => Some("handoff"),
        MILESTONE => Some("milestone add"),
        TASK => Some("task add"),
        OUTCOME => Some("observe"),
        _ => None,
    }
}

pub fn is_plan(kind: &str) -> bool {
    kind == TASK || kind == MILESTONE
}

pub fn is_knowledge(kind: &str) -> bool {
    own_command(kind).is_none()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Active,
    Proposed,
    Validated,
    Superseded,
    Archived,
    Open,
    Doing,
    Done,
    Dropped,
    Closed,
}

impl Status {
    /// The statuses of a type. The first is that of a new entry.
    pub fn all_for(kind: &str) -> &'static [Status] {
        use Status::*;
        match kind {
            TASK => &[Open, Doing, Done, Dropped],
            MILESTONE => &[Open, Closed],
            PATTERN => &[Active, Proposed, Validated, Superseded, Archived],
            _ => &[Active, Proposed, Superseded, Archived],
        }
    }

    pub fn initial(kind: &str) -> Status {
        Self::all_for(kind)[0]
    }

    /// What `forget` makes of a type.
    pub fn forgotten(kind: &str) -> Status {
        match kind {
            TASK => Status::Dropped,
            MILESTONE => Status::Closed,
            _ => Status::Archived,
        }
    }

    /// Reads a status of this type, or an everyday word for one.
    pub fn parse(text: &str, kind: &str) -> Option<Status> {
        use Status::*;
        let meant: &[Status] = match text.trim().to_lowercase().replace(['_', '-'], " ").as_str() {
            "active" | "open" | "accepted" | "approved" | "current" | "todo" => &[Active, Open],
            "proposed" | "draft" | "candidate" | "pending" => &[Proposed, Open],
            "validated" => &[Validated],
            "superseded" | "superceded" => &[Superseded],
            "archived" | "deprecated" | "obsolete" | "rejected" => &[Archived, Dropped, Closed],
            "doing" | "in progress" => &[Doing],
            "done" | "completed" => &[Done, Closed],
            "closed" | "resolved" | "fixed" => &[Closed, Done, Archived],
            "dropped" | "cancelled" | "canceled" => &[Dropped],
            _ => &[],
        };
        meant
            .iter()
            .copied()
            .find(|status| Self::all_for(kind).contains(status))
    }

    pub fn choices(kind: &str) -> String {
        Self::all_for(kind)
            .iter()
            .map(|status| status.name())
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn in_force(self) -> bool {
        matches!(
            self,
            Self::Active | Self::Proposed | Self::Validated | Self::Open | Self::Doing
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Proposed => "proposed",
            Self::Validated => "validated",
            Self::Superseded => "superseded",
            Self::Archived => "archived",
            Self::Open => "open",
            Self::Doing => "doing",
            Self::Done => "done",
            Self::Dropped => "dropped",
            Self::Closed => "closed",
        }
    }
}
