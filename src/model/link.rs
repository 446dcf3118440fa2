//! Links from one entry to another.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub relation: Relation,
    /// As it was written, in lower case. It may name no entry.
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
