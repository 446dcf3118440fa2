//! The lines of a section that `handoff` works out from git.
//!
//! They stand between two markers, so that a later run can replace them. People type between the
//! markers too, so the opening one lists a short key for each generated line, and any other line is
//! theirs.

use super::section::NONE_RECORDED;
use crate::base::text::short_hash;
use crate::model::markdown::{Marker, item_text};

const KEY_LENGTH: usize = 3;

/// What people typed in a section.
#[derive(Default)]
pub struct Typed {
    pub above: String,
    /// With what they typed between the markers.
    pub below: String,
}

/// The lines between their markers, or nothing if there are none.
pub fn block(lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let keys: String = lines.iter().map(|line| key_of(line)).collect();
    let mut block = format!("{}\n\n", Marker::Generated { keys: &keys });
    // Formatters want a blank line around each list and paragraph.
    for paragraph in lines.chunk_by(|a, b| item_text(a).is_some() && item_text(b).is_some()) {
        block += &paragraph.join("\n");
        block += "\n\n";
    }
    block + &Marker::EndOfGenerated.to_string()
}

impl Typed {
    pub fn around_generated(section: &str) -> Typed {
        let mut typed = Typed::default();
        let mut has_passed_opening = false;
        // While between the markers, the keys of the generated lines.
        let mut open_keys = None;
        for line in section.lines().filter(|line| *line != NONE_RECORDED) {
            match (Marker::on_line(line), open_keys) {
                (Some(Marker::Generated { keys }), _) => {
                    open_keys = Some(keys);
                    has_passed_opening = true;
                }
                (Some(Marker::EndOfGenerated), _) => open_keys = None,
                (_, Some(keys)) if has_key(keys, line) => {}
                // The blank lines around generated ones would pile up.
                (_, Some(_)) if line.trim().is_empty() && typed.below.ends_with("\n\n") => {}
                _ if has_passed_opening => typed.below += &format!("{line}\n"),
                _ => typed.above += &format!("{line}\n"),
            }
        }
        typed
    }
}

fn has_key(keys: &str, line: &str) -> bool {
    let wanted = key_of(line);
    keys.as_bytes()
        .chunks(KEY_LENGTH)
        .any(|key| key == wanted.as_bytes())
}

/// Layout does not count, so that a Markdown formatter does not turn generated lines into typed
/// ones.
fn key_of(line: &str) -> String {
    let letters: String = line.chars().filter(|c| c.is_alphanumeric()).collect();
    short_hash(letters, KEY_LENGTH)
}
