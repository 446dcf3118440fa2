//! The lists in a handoff's sections. A line that someone gave is stored as one item, and its
//! marker keeps it from being read as anything else.

use super::section::NONE_RECORDED;
use crate::base::text::one_line;
use crate::model::markdown::{self, item_text};

/// A list item, or a loose line that someone typed.
pub struct Item {
    pub first_line: String,
    /// With the lines that continue it, and without its marker.
    pub text: String,
}

/// A section's lines as a reader sees them.
pub fn shown_lines(section: &str) -> Vec<String> {
    markdown::without_markers(section)
        .lines()
        .filter(|line| !["", NONE_RECORDED].contains(&line.trim()))
        .map(str::to_owned)
        .collect()
}

/// Headings that people put between the items are passed over.
pub fn items(lines: &[String]) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for line in lines.iter().filter(|line| !line.starts_with('#')) {
        match items.last_mut() {
            Some(item) if line.starts_with(char::is_whitespace) => {
                item.text = one_line(&format!("{} {line}", item.text));
            }
            _ => items.push(Item {
                first_line: line.clone(),
                text: item_text(line).unwrap_or(line.trim_end()).to_owned(),
            }),
        }
    }
    items
}

/// A section with one more item at its end, and without those whose text `is_replaced` accepts.
pub fn with_item(section: &str, item: &str, is_replaced: impl Fn(&str) -> bool) -> String {
    let mut kept = String::new();
    for line in section.lines() {
        let old = item_text(markdown::without_allow_mark(line));
        if line != NONE_RECORDED && !old.is_some_and(&is_replaced) {
            kept += line;
            kept.push('\n');
        }
    }
    let kept = markdown::closed(kept.trim());
    match markdown::last_bullet(&kept) {
        Some(bullet) => format!("{kept}\n{bullet} {item}"),
        None => format!("{kept}\n\n- {item}"),
    }
}
