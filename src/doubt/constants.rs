//! The constants that a definition uses. They count as part of it.

use std::collections::BTreeSet;

use anyhow::Result;

use super::vocabulary::Vocabulary;
use crate::anchor::{Passage, Tracker, words};

/// How many constants of one definition are followed.
const MAX_CONSTANTS: usize = 20;
const MAX_FILES_PER_NAME: usize = 10;

/// The name in capitals that a line of code sets, as `const MAX: u32 = 3` does.
pub fn defined_by(line: &str) -> Option<&str> {
    let line = line.trim_start();
    if let Some(definition) = line.strip_prefix("#define ") {
        return words(definition)
            .next()
            .filter(|&name| is_in_capitals(name));
    }
    let head = head_of_value(line)?;
    let names = head.split(':').next().unwrap_or(head);
    words(names).find(|&name| is_in_capitals(name))
}

/// What stands before the `=` of a line that gives something a value which is no function.
fn head_of_value(line: &str) -> Option<&str> {
    let (head, value) = line.split_once('=')?;
    let is_function = value.contains("=>") && !value.contains('[')
        || words(value)
            .take(2)
            .any(|word| ["function", "func", "lambda"].contains(&word));
    let head = head.trim_start().trim_start_matches("pub(crate)");
    let is_assignment = !head.contains(['(', '.', '!']) && !value.starts_with(['=', '>']);
    (is_assignment && !is_function).then_some(head)
}

fn is_in_capitals(name: &str) -> bool {
    name.len() > 2
        && !name.contains(char::is_lowercase)
        && name.contains(|c: char| c.is_ascii_uppercase())
}

pub fn is_value(definition: &Passage) -> bool {
    let first = definition.code_lines().next();
    first.is_some_and(|line| head_of_value(line.text).is_some() || line.text.contains("#define"))
}

/// The values that a passage names and that its own file defines.
pub fn of_own_file(passage: &Passage) -> Vec<Passage> {
    let names = names_in(passage);
    let mut constants = passage.definitions(|name| names.contains(name));
    constants.retain(|definition| {
        // A field's name says little without the object before it.
        let is_visible = definition.name.as_deref() == definition.short_name()
            || definition.short_name().is_some_and(is_in_capitals);
        is_visible && !passage.covers(definition.first_line()) && is_value(definition)
    });
    constants.truncate(MAX_CONSTANTS);
    constants
}

/// A quick look at the text as it is written, which spares most passages a closer one.
pub fn may_be_used_by(passage: &Passage) -> bool {
    let values = passage.names_of_assignments();
    let is_own = |name: &str| passage.short_name() == Some(name);
    let lines = passage.written_lines().filter(|_| passage.is_code());
    let mut names = lines.flat_map(|line| words(line.text));
    names.any(|name| !is_own(name) && (is_in_capitals(name) || values.contains(name)))
}

/// Those of its own file, and those in capitals that another file defines.
pub fn used_by(
    passage: &Passage,
    tracker: &Tracker,
    vocabulary: &Vocabulary,
) -> Result<Vec<Passage>> {
    let mut constants = of_own_file(passage);
    let mut foreign = names_in(passage);
    foreign
        .retain(|name| is_in_capitals(name) && passage.definitions(|own| own == *name).is_empty());
    for name in foreign.into_iter().take(MAX_CONSTANTS) {
        constants.extend(imported(passage, name, tracker, vocabulary)?);
    }
    Ok(constants)
}

fn names_in(passage: &Passage) -> BTreeSet<&str> {
    if !may_be_used_by(passage) {
        return BTreeSet::new();
    }
    passage
        .code_lines()
        .flat_map(|line| words(line.text))
        .collect()
}

/// The one definition of a name in the same language, or the one whose file the passage's names.
fn imported(
    passage: &Passage,
    name: &str,
    tracker: &Tracker,
    vocabulary: &Vocabulary,
) -> Result<Option<Passage>> {
    let Some(tip) = tracker.tip() else {
        return Ok(None);
    };
    let paths = vocabulary.defining(tip, name)?;
    if paths.len() > MAX_FILES_PER_NAME {
        return Ok(None);
    }
    let mut found = Vec::new();
    for path in paths {
        if let Some(file) = tracker.file(&path)?.filter(|file| file.is_kin_of(passage)) {
            found.extend(file.definitions(|own| own == name));
        }
    }
    if found.len() > 1 {
        found.retain(|definition| {
            let file_name = definition.path.rsplit('/').next().unwrap_or_default();
            let stem = file_name.split('.').next();
            words(passage.file_text()).any(|word| Some(word) == stem)
        });
    }
    Ok(found.pop().filter(|_| found.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_is_known_by_its_line() {
        for line in [
            "MAX = 3",
            "pub(crate) const MAX: U32 = 3;",
            "  static final int MAX = 3;",
            "#define MAX 3",
        ] {
            assert_eq!(defined_by(line), Some("MAX"), "{line}");
        }
        for line in ["if MAX == 3:", "x = MAX", "f(MAX=3)", "MAX => 3,"] {
            assert_eq!(defined_by(line), None, "{line}");
        }
    }
}
