//! Slugs and file names.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{EntryId, Kind};
use crate::base::error::Code;
use crate::base::text::{BASE32, one_line};

const MAX_SLUG_BYTES: usize = 59;

/// Latin letters lose their accents; other scripts stay as they are.
pub fn slug(title: &str) -> String {
    let mut slug = String::new();
    for c in title.nfkc().flat_map(char::to_lowercase) {
        if matches!(c, '\'' | '’') {
            continue;
        }
        let c = without_latin_accent(c);
        let belongs_to_last_letter =
            is_combining_mark(c) && slug.ends_with(|last: char| !last.is_ascii());
        if c.is_alphanumeric() || belongs_to_last_letter {
            slug.push(c);
        } else if !slug.is_empty() && !slug.ends_with('-') {
            slug.push('-');
        }
        if slug.len() > MAX_SLUG_BYTES {
            let whole_words = slug.rfind('-').filter(|&at| at > MAX_SLUG_BYTES / 2);
            slug.truncate(whole_words.unwrap_or(slug.floor_char_boundary(MAX_SLUG_BYTES)));
            break;
        }
    }
    match slug.trim_end_matches('-') {
        "" => "entry".to_owned(),
        slug => slug.to_owned(),
    }
}

fn without_latin_accent(c: char) -> char {
    match std::iter::once(c).nfd().next() {
        Some(base) if base.is_ascii_alphabetic() => base,
        _ => c,
    }
}

/// Where a new entry goes, from the store's root.
pub fn file_name(kind: &Kind, title: &str, id: &EntryId) -> String {
    format!("{kind}/{}-{id}.md", slug(&super::secret::redact(title)))
}

/// The file's name without folders and ending.
pub fn stem(name: &str) -> &str {
    let file = name.rsplit('/').next().unwrap_or(name);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

pub fn slug_of(name: &str, id: &str) -> String {
    let stem = stem(name).to_lowercase();
    stem.strip_suffix(id)
        .and_then(|slug| slug.strip_suffix('-'))
        .unwrap_or(&stem)
        .nfc()
        .collect()
}

/// The id at the end of a file name of ours.
pub fn id_in(name: &str) -> Option<&str> {
    let (_, id) = stem(name).rsplit_once('-')?;
    (id.len() == EntryId::LENGTH && id.bytes().all(|byte| BASE32.contains(&byte))).then_some(id)
}

pub fn is_markdown(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, end)| {
        end.eq_ignore_ascii_case("md") || end.eq_ignore_ascii_case("markdown")
    })
}

/// Whether a path from the store's root is an entry's. Editors' and systems' dot files are not.
pub fn is_entry(name: &str) -> bool {
    is_markdown(name)
        && !name.starts_with('.')
        && !name.contains("/.")
        && !name.eq_ignore_ascii_case("README.md")
}

/// Whether a path from the store's root is an entry's or a confirmation's.
pub fn is_memory(name: &str) -> bool {
    is_entry(name) || super::confirmation::entry_of(name).is_some()
}

/// A title as a user typed it, on one line.
pub fn clean_title(typed: &str) -> anyhow::Result<String> {
    let title = one_line(typed);
    if title.is_empty() {
        return Err(Code::Invalid.because(
            "the title is empty",
            "say in one line what should be remembered",
        ));
    }
    Ok(title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_are_short_and_portable() {
        assert_eq!(
            slug("Don't use <café> on C:\\tmp/../x?"),
            "dont-use-cafe-on-c-tmp-x"
        );
        assert_eq!(slug("Храним журнал в 数据库"), "храним-журнал-в-数据库");
        assert_eq!(slug("???"), "entry");
        assert_eq!(slug(&"数".repeat(50)).len(), 57);
        assert_eq!(slug(&"seven77 ".repeat(20)), ["seven77"; 7].join("-"));
    }

    #[test]
    fn a_files_name_gives_back_its_slug_and_its_id() {
        let id = EntryId::derived_from("key");
        let name = file_name(&Kind::Lesson, "Retry later", &id);
        assert_eq!(id_in(&name), Some(id.as_str()));
        assert_eq!(slug_of(&name, &id), "retry-later");
        assert_eq!(id_in("lesson/by-hand.md"), None);
    }
}
