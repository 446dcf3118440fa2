//! A handoff's text, for a page or a document that is passed on.

use super::Section;
use crate::model::markdown::{self, Marker};

/// Without *Published*, which each push changes, and without the titles that stand before links.
pub fn passed_on(body: &str) -> String {
    let is_published = |heading: &str, _: &str| Section::named(heading) == Some(Section::Published);
    let mut text = String::new();
    let mut is_generated = false;
    for line in markdown::without_sections(body, is_published).lines() {
        match Marker::on_line(line) {
            Some(Marker::Generated { .. }) => is_generated = true,
            Some(Marker::EndOfGenerated) => is_generated = false,
            _ => {}
        }
        match without_title(line).filter(|_| is_generated) {
            Some(shorter) => text += &shorter,
            None => text += line,
        }
        text.push('\n');
    }
    text
}

/// `handoff` lists an entry as `- Title [[id]]`. There the link shows that title, or hides
/// it if the entry is left out.
fn without_title(line: &str) -> Option<String> {
    let (words, id) = line
        .strip_prefix("- ")?
        .strip_suffix("]]")?
        .rsplit_once(" [[")?;
    let mut verbs = ["Finished ", "Dropped "].into_iter();
    let verb = verbs
        .find(|verb| words.starts_with(verb))
        .unwrap_or_default();
    Some(format!("- {verb}[[{id}]]"))
}
