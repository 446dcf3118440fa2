//! Labels such as `M2-T3`, which people type in place of an id.

use std::fmt;

use super::{Document, Entry, Kind, Problem};

/// A label that ends in a number. An entry may have any other text as its label, but that has no
/// place in an order, and no successor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub series: Series,
    pub number: u32,
}

/// What stands before the number, such as `M2-T`. Each series is numbered on its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Series(String);

impl Label {
    pub fn parse(text: &str) -> Option<Label> {
        let series = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = text[series.len()..].parse().ok()?;
        Some(Label {
            series: Series(series.to_owned()),
            number,
        })
    }

    pub fn of(entry: &Entry) -> Option<Label> {
        Label::parse(entry.label.as_deref()?)
    }

    pub fn write(&self, document: &mut Document) -> Result<(), Problem> {
        document.set("label", &self.to_string())
    }

    /// Finds the label in a file that cannot be read as an entry, as in the middle of a merge.
    pub fn in_broken_file(text: &str) -> impl Iterator<Item = Label> {
        text.lines().filter_map(|line| {
            let line = line.trim().to_uppercase();
            let value = line.strip_prefix("LABEL:")?.split_whitespace().next()?;
            Label::parse(value.trim_matches(['"', '\'']))
        })
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.series.0, self.number)
    }
}

impl Series {
    pub fn milestones() -> Series {
        Series::within(None, 'M')
    }

    pub fn tasks(milestone: Option<&Entry>) -> Series {
        Series::within(milestone, 'T')
    }

    pub fn decisions(milestone: Option<&Entry>) -> Series {
        Series::within(milestone, 'D')
    }

    fn within(milestone: Option<&Entry>, letter: char) -> Series {
        match milestone.and_then(|milestone| milestone.label.as_ref()) {
            Some(label) => Series(format!("{label}-{letter}")),
            None => Series(letter.to_string()),
        }
    }

    /// The type of the entries that it numbers, unless someone made the series up.
    pub fn kind(&self) -> Option<Kind> {
        match self.0.rsplit('-').next()? {
            "M" => Some(Kind::Milestone),
            "T" => Some(Kind::Task),
            "D" => Some(Kind::Decision),
            _ => None,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_a_series_and_a_number() {
        let label = Label::parse("M2-T13").unwrap();
        assert_eq!((label.series.as_str(), label.number), ("M2-T", 13));
        assert_eq!(label.series.kind(), Some(Kind::Task));
        assert_eq!(label.to_string(), "M2-T13");
        assert_eq!(Label::parse("ADR-7").unwrap().series.kind(), None);
        for text in ["", "M2-T", "T99999999999"] {
            assert_eq!(Label::parse(text), None, "{text}");
        }
    }

    #[test]
    fn both_sides_of_a_conflict_have_their_label() {
        let text = "---\n<<<<<<< ours\nlabel: T4\n=======\nLabel: 't5' # new\n>>>>>>> theirs\n";
        let found = Vec::from_iter(Label::in_broken_file(text).map(|label| label.to_string()));
        assert_eq!(found, ["T4", "T5"]);
    }
}
