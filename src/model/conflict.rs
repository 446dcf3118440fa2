//! An entry's file with git's conflict markers in it.

use super::{Document, encoding, markdown};

pub struct Conflict {
    /// Each side as a whole file, ours first.
    pub sides: [Document; 2],
    /// What stands before the first colon, on each line that is in conflict.
    keys: Vec<String>,
}

impl Conflict {
    /// `None` if either side cannot be read.
    pub fn read(bytes: &[u8]) -> Option<Conflict> {
        let (source, encoding) = encoding::decode(bytes).ok()?;
        let mut sides = [String::new(), String::new()];
        let mut keys = Vec::new();
        // The first character of the last marker, while inside a conflict.
        let mut part = None;
        for line in source.split_inclusive('\n') {
            let is_marker = markdown::is_conflict_marker(line.trim_end())
                || part.is_some() && (line.trim_end() == "=======" || line.starts_with("|||||||"));
            if is_marker {
                part = line.chars().next().filter(|&sign| sign != '>');
                continue;
            }
            if part.is_some() && !line.trim().is_empty() {
                let key = line.trim_start_matches([' ', '-']).split(':').next();
                keys.extend(key.map(|key| key.trim().to_owned()));
            }
            for (side, sign) in sides.iter_mut().zip(['<', '=']) {
                if part.is_none() || part == Some(sign) {
                    side.push_str(line);
                }
            }
        }
        let [ours, theirs] = sides.map(|side| Document::read(&encoding.encode(&side)).ok());
        let sides = [ours?, theirs?];
        part.is_none().then_some(Conflict { sides, keys })
    }

    /// Whether the sides differ in nothing but these keys.
    pub fn is_only_in(&self, keys: &[&str]) -> bool {
        let [ours, theirs] = &self.sides;
        ours.text_part() == theirs.text_part() && self.keys.iter().all(|key| keys.contains(&&**key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_conflict_has_two_sides_in_any_style() {
        for base in ["", "||||||| base\n    hash: c\n"] {
            let lines =
                format!("<<<<<<< HEAD\n    hash: a\n{base}=======\n    hash: b\n>>>>>>> side\n");
            let file = format!("---\nanchors:\n  - at: a.py#f\n{lines}---\n# T\n");
            let conflict = Conflict::read(file.as_bytes()).unwrap();
            let [ours, theirs] = conflict.sides.each_ref().map(Document::source);
            assert_eq!(
                ours,
                "---\nanchors:\n  - at: a.py#f\n    hash: a\n---\n# T\n"
            );
            assert_eq!(theirs, ours.replace("hash: a", "hash: b"));
            assert!(conflict.is_only_in(&["hash"]) && !conflict.is_only_in(&["status"]));
        }
    }
}
