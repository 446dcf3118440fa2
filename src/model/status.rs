//! The statuses that each type of entry can have. `lifecycle` says how one becomes another.

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::base::error::Code;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    pub fn all_for(kind: &Kind) -> &'static [Status] {
        use Status::*;
        match kind {
            Kind::Task => &[Open, Doing, Done, Dropped],
            Kind::Milestone => &[Open, Closed],
            Kind::Pattern => &[Active, Proposed, Validated, Superseded, Archived],
            _ => &[Active, Proposed, Superseded, Archived],
        }
    }

    pub fn initial(kind: &Kind) -> Status {
        Self::all_for(kind)[0]
    }

    /// What `forget` makes of a type.
    pub fn forgotten(kind: &Kind) -> Status {
        match kind {
            Kind::Task => Status::Dropped,
            Kind::Milestone => Status::Closed,
            _ => Status::Archived,
        }
    }

    /// Reads a status of this type, or an everyday word for one.
    pub fn parse(text: &str, kind: &Kind) -> Option<Status> {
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

    /// The refusal of a word that is no status of this type.
    pub fn unknown(typed: &str, kind: &Kind) -> anyhow::Error {
        Code::Invalid.because(
            format!("`{typed}` is not a status of a {kind}"),
            format!("use one of: {}", Status::choices(kind)),
        )
    }

    /// The statuses of a type, as a list in a sentence.
    pub fn choices(kind: &Kind) -> String {
        let statuses = Self::all_for(kind).iter();
        Vec::from_iter(statuses.map(|status| status.name())).join(", ")
    }

    /// Whether an entry with this status still holds, or is still to be done.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_status_reads_back_and_forgetting_retires() {
        for kind in Kind::BUILT_IN {
            for &status in Status::all_for(&kind) {
                assert_eq!(Status::parse(status.name(), &kind), Some(status));
            }
            let forgotten = Status::forgotten(&kind);
            assert!(Status::all_for(&kind).contains(&forgotten) && !forgotten.in_force());
        }
    }

    #[test]
    fn an_everyday_word_means_what_fits_the_type() {
        assert_eq!(Status::parse("Fixed", &Kind::Task), Some(Status::Done));
        assert_eq!(Status::parse("Fixed", &Kind::Issue), Some(Status::Archived));
        assert_eq!(Status::parse("in-progress", &Kind::Lesson), None);
    }
}
