//! The conflict that two branches get when each has rewritten an entry's fingerprints, as `confirm`
//! does in version 0.1.

use super::{Document, encoding, markdown};

/// Each side of a conflicted entry as a whole file, ours first. `None` unless the conflicts are in
/// nothing but what `confirm` writes.
pub fn sides(bytes: &[u8]) -> Option<[Document; 2]> {
    let (source, encoding) = encoding::decode(bytes).ok()?;
    let mut sides = [String::new(), String::new()];
    // The first character of the last marker, while inside a conflict.
    let mut part = None;
    for line in source.split_inclusive('\n') {
        let is_marker = markdown::is_conflict_marker(line.trim_end())
            || part.is_some() && (line.trim_end() == "=======" || line.starts_with("|||||||"));
        if is_marker {
            part = line.chars().next().filter(|&sign| sign != '>');
            continue;
        }
        let key = line.trim_start_matches([' ', '-']).split(':').next();
        if part.is_some() && !matches!(key.map(str::trim), Some("" | "at" | "hash" | "confirmed")) {
            return None;
        }
        for (side, sign) in sides.iter_mut().zip(['<', '=']) {
            if part.is_none() || part == Some(sign) {
                side.push_str(line);
            }
        }
    }
    let [ours, theirs] = sides.map(|side| Document::read(&encoding.encode(&side)).ok());
    let (ours, theirs) = (ours?, theirs?);
    (part.is_none() && ours.text_part() == theirs.text_part()).then_some([ours, theirs])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conflicted(ours: &str, base: &str, theirs: &str) -> Option<[String; 2]> {
        let conflict = format!("<<<<<<< HEAD\n{ours}\n{base}=======\n{theirs}\n>>>>>>> side\n");
        let file = format!("---\nanchors:\n  - at: a.py#f\n{conflict}---\n# T\n");
        Some(sides(file.as_bytes())?.map(|side| side.source().to_owned()))
    }

    #[test]
    fn a_conflict_of_fingerprints_has_two_sides_in_any_style() {
        for base in ["", "||||||| base\n    hash: c\n"] {
            let [ours, theirs] = conflicted("    hash: a", base, "    hash: b").unwrap();
            assert_eq!(
                ours,
                "---\nanchors:\n  - at: a.py#f\n    hash: a\n---\n# T\n"
            );
            assert_eq!(theirs, ours.replace("hash: a", "hash: b"));
        }
    }

    #[test]
    fn any_other_conflict_is_for_a_person() {
        assert_eq!(conflicted("status: active", "", "status: archived"), None);
    }
}
