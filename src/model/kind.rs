//! The types of entries. The code says "kind", because `type` is a keyword.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Decision,
    Lesson,
    Pattern,
    Convention,
    Preference,
    Issue,
    #[default]
    Context,
    Handoff,
    Milestone,
    Task,
    /// The record of a check that was run for an entry.
    Outcome,
    /// One of the project's own, from its config or from the name of a folder.
    Custom(CustomName),
}

/// A plain word that no built-in type has. Only [`Kind::parse`] makes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CustomName(String);

/// What the name of a type stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedKind {
    pub kind: Kind,
    /// Other tools have types that we fold into one. This tag keeps their distinction.
    pub tag: Option<&'static str>,
}

impl Kind {
    pub const BUILT_IN: [Kind; 11] = [
        Kind::Decision,
        Kind::Lesson,
        Kind::Pattern,
        Kind::Convention,
        Kind::Preference,
        Kind::Issue,
        Kind::Context,
        Kind::Handoff,
        Kind::Milestone,
        Kind::Task,
        Kind::Outcome,
    ];

    /// Reads a folder's name or a typed one, in any letter case, in the plural, or as another tool
    /// spells it. There is no type for a name that could not be a folder's on every system.
    pub fn parse(name: &str) -> Option<NamedKind> {
        let name = name.trim().to_lowercase().replace([' ', '_'], "-");
        let singular = name.strip_suffix('s').unwrap_or(&name);
        if let Some(known) = Kind::known(singular) {
            return Some(known);
        }
        is_portable_folder_name(&name).then_some(NamedKind {
            kind: Kind::Custom(CustomName(name)),
            tag: None,
        })
    }

    fn known(name: &str) -> Option<NamedKind> {
        let (kind, tag) = match name {
            "architectural-decision" => (Kind::Decision, Some("architecture")),
            "design-decision" => (Kind::Decision, Some("design")),
            "learning" => (Kind::Lesson, None),
            "recurring-pattern" => (Kind::Pattern, None),
            "conventions-pattern" => (Kind::Convention, None),
            "user-preference" => (Kind::Preference, Some("user")),
            "project-preference" => (Kind::Preference, Some("project")),
            _ => (
                Kind::BUILT_IN
                    .into_iter()
                    .find(|kind| kind.name() == name)?,
                None,
            ),
        };
        Some(NamedKind { kind, tag })
    }

    pub fn name(&self) -> &str {
        match self {
            Kind::Decision => "decision",
            Kind::Lesson => "lesson",
            Kind::Pattern => "pattern",
            Kind::Convention => "convention",
            Kind::Preference => "preference",
            Kind::Issue => "issue",
            Kind::Context => "context",
            Kind::Handoff => "handoff",
            Kind::Milestone => "milestone",
            Kind::Task => "task",
            Kind::Outcome => "outcome",
            Kind::Custom(name) => &name.0,
        }
    }

    /// The config describes the project's own types.
    pub fn description(&self) -> Option<&'static str> {
        Some(match self {
            Kind::Decision => "A choice, its reasons, and what was rejected",
            Kind::Lesson => "Something learned the hard way",
            Kind::Pattern => "A solution that is worth repeating",
            Kind::Convention => "A rule that this project follows",
            Kind::Preference => "How a person or the team likes things done",
            Kind::Issue => "A known problem",
            Kind::Context => "Background that the code does not show (the default)",
            Kind::Handoff => "Where a piece of work stands",
            Kind::Milestone => "A goal in the plan",
            Kind::Task => "A step in the plan",
            Kind::Outcome => "The result of a check that was run for an entry",
            Kind::Custom(_) => return None,
        })
    }

    /// The command that writes this type, if `remember` does not.
    pub fn own_command(&self) -> Option<&'static str> {
        match self {
            Kind::Handoff => Some("handoff"),
            Kind::Milestone => Some("milestone add"),
            Kind::Task => Some("task add"),
            Kind::Outcome => Some("outcomes record"),
            _ => None,
        }
    }

    pub fn is_custom(&self) -> bool {
        matches!(self, Kind::Custom(_))
    }

    pub fn is_plan(&self) -> bool {
        matches!(self, Kind::Task | Kind::Milestone)
    }

    /// Whether it says what the team knows, and not what it is doing.
    pub fn is_knowledge(&self) -> bool {
        self.own_command().is_none()
    }
}

impl From<Kind> for NamedKind {
    fn from(kind: Kind) -> NamedKind {
        NamedKind { kind, tag: None }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for Kind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Windows keeps some names for its devices.
fn is_portable_folder_name(name: &str) -> bool {
    let is_numbered_device = name.len() == 4
        && (name.starts_with("com") || name.starts_with("lpt"))
        && name.ends_with(|c: char| c.is_ascii_digit());
    let is_device = is_numbered_device || ["con", "prn", "aux", "nul"].contains(&name);
    (1..=40).contains(&name.len())
        && name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || c == '-')
        && !is_device
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_type_reads_back_from_its_name_and_its_plural() {
        for kind in Kind::BUILT_IN {
            let plural = format!("{}S", kind.name().to_uppercase());
            assert_eq!(Kind::parse(kind.name()), Some(kind.clone().into()));
            assert_eq!(Kind::parse(&plural), Some(kind.into()));
        }
    }

    #[test]
    fn another_tools_type_keeps_its_distinction_as_a_tag() {
        let named = Kind::parse("Architectural Decisions").unwrap();
        assert_eq!(
            (named.kind, named.tag),
            (Kind::Decision, Some("architecture"))
        );
    }

    #[test]
    fn a_custom_type_is_a_portable_folder_name() {
        assert_eq!(Kind::parse("Run_Books").unwrap().kind.name(), "run-books");
        for name in ["", "../x", "-x", "nul", "com1", &"x".repeat(41)] {
            assert_eq!(Kind::parse(name), None, "{name}");
        }
    }
}
