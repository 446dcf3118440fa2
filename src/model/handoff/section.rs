//! The sections of a handoff's text.

/// What an empty section says.
pub const NONE_RECORDED: &str = "None recorded.";
/// What *Pending* says if there is nothing to mind.
pub const NOTHING_PENDING: &str = "Nothing uncommitted.";

/// Stands above notes and steps that newer ones have replaced.
pub const EARLIER: &str = "Earlier:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// It has no text of its own, and holds the next four.
    WhatChanged,
    Implemented,
    Tested,
    Published,
    Pending,
    Decisions,
    Questions,
    Next,
    Files,
    Restart,
}

impl Section {
    /// In the order in which they are written.
    pub const ALL: [Section; 10] = [
        Section::WhatChanged,
        Section::Implemented,
        Section::Tested,
        Section::Published,
        Section::Pending,
        Section::Decisions,
        Section::Questions,
        Section::Next,
        Section::Files,
        Section::Restart,
    ];

    pub fn named(heading: &str) -> Option<Section> {
        Section::ALL
            .into_iter()
            .find(|section| section.name().eq_ignore_ascii_case(heading))
    }

    pub fn name(self) -> &'static str {
        match self {
            Section::WhatChanged => "What changed",
            Section::Implemented => "Implemented",
            Section::Tested => "Tested",
            Section::Published => "Published",
            Section::Pending => "Pending",
            Section::Decisions => "Decisions made",
            Section::Questions => "Open questions",
            Section::Next => "Next steps",
            Section::Files => "Files modified",
            Section::Restart => "Restart prompt",
        }
    }

    pub(super) fn is_subsection(self) -> bool {
        matches!(
            self,
            Section::Implemented | Section::Tested | Section::Published | Section::Pending
        )
    }
}
