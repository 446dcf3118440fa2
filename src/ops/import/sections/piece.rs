//! The structure of a file of many entries: its headings, each with the text that belongs to it.

use crate::model::{lenient, markdown};

/// Headings and labels that name a part of an entry.
const PARTS: [&str; 17] = [
    "context",
    "decision",
    "rationale",
    "consequences",
    "status",
    "implementation details",
    "implications",
    "alternatives",
    "impact",
    "lesson",
    "problem",
    "solution",
    "shape",
    "trade-off",
    "why",
    "options",
    "outcome",
];

pub struct Piece {
    /// 0 for the text above the first heading.
    pub level: usize,
    pub heading: String,
    /// With the headings that are its parts, such as "Rationale".
    pub body: String,
}

/// The text above the first heading, and then each heading that is no part of the one before.
pub fn pieces(text: &str) -> Vec<Piece> {
    let mut headings = markdown::headings(text);
    // A rule right under a paragraph reads as a heading's underline, which nobody means here.
    headings.retain(|heading| text[heading.range.start..].trim_start().starts_with('#'));
    let start_of = |index: usize| match headings.get(index) {
        Some(heading) => heading.range.start,
        None => text.len(),
    };
    let mut pieces = vec![Piece {
        level: 0,
        heading: String::new(),
        body: text[..start_of(0)].to_owned(),
    }];
    for (index, heading) in headings.iter().enumerate() {
        let end = start_of(index + 1);
        match pieces.last_mut() {
            Some(last) if last.takes_in(heading) => last.body += &text[heading.range.start..end],
            _ => pieces.push(Piece {
                level: heading.level,
                heading: heading.text.clone(),
                body: text[heading.range.end..end].to_owned(),
            }),
        }
    }
    pieces
}

impl Piece {
    /// Whether the heading that follows is a part of this entry. Below `###` every deeper one is.
    /// Below `##`, which may head a group of entries, only one that is named like a part.
    fn takes_in(&self, next: &markdown::Heading) -> bool {
        let name = next.text.trim_matches(['*', ':', ' ']).to_lowercase();
        let is_named_like_a_part = PARTS.contains(&name.as_str());
        if self.level <= 1 {
            false
        } else if next.level > self.level {
            self.level > 2 || is_named_like_a_part
        } else {
            let is_beside_roo_record = next.level == self.level && self.is_roo_record();
            is_beside_roo_record && is_named_like_a_part && name != "decision"
        }
    }

    /// Roo heads every record `Decision`, states it in the first line, and gives its parts headings
    /// of the same level.
    pub fn is_roo_record(&self) -> bool {
        self.heading.eq_ignore_ascii_case("decision")
    }

    /// The line that says what it is about.
    pub fn title_line(&self) -> &str {
        if self.is_roo_record() {
            self.body
                .lines()
                .find(|line| is_prose(line))
                .unwrap_or_default()
        } else {
            &self.heading
        }
    }

    pub fn has_text(&self) -> bool {
        markdown::without_comments(&self.body).lines().any(is_prose)
    }

    pub fn is_all_code(&self) -> bool {
        self.body.trim_start().starts_with("```")
            && self
                .body
                .trim_end_matches(['-', '\n', ' '])
                .ends_with("```")
    }

    /// The items, if the body is nothing but a list and they are not the parts of one entry.
    pub fn bullets(&self) -> Option<Vec<String>> {
        let mut items: Vec<String> = Vec::new();
        for line in markdown::without_comments(&self.body).lines() {
            if !says_something(line) {
                continue;
            }
            if let Some(item) = line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")) {
                items.push(item.to_owned());
            } else if line.starts_with([' ', '\t']) {
                *items.last_mut()? += &format!("\n{line}");
            } else {
                return None;
            }
        }
        let has_part = |part: &&str| lenient::labelled_line(&self.body, part).is_some();
        (!PARTS.iter().any(has_part)).then_some(items)
    }
}

fn is_prose(line: &str) -> bool {
    !line.starts_with('#') && says_something(line)
}

fn says_something(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headings(text: &str) -> Vec<String> {
        let below_top = pieces(text).into_iter().skip(1);
        below_top.map(|piece| piece.heading).collect()
    }

    #[test]
    fn parts_stay_with_their_entry() {
        assert_eq!(headings("## A\n### Why\n### B\n#### Any\n"), ["A", "B"]);
        let roo = "## Decision\n## Rationale\n## Decision\n";
        assert_eq!(headings(roo), ["Decision", "Decision"]);
    }

    #[test]
    fn only_a_bare_list_is_cut_at_its_bullets() {
        let bullets = |text| pieces(text)[0].bullets();
        assert_eq!(bullets("- a\n  b\n* c\n").unwrap(), ["a\n  b", "c"]);
        assert_eq!(bullets("- a\n\nProse.\n"), None);
        assert_eq!(bullets("- Problem: a\n- Solution: b\n"), None);
    }
}
