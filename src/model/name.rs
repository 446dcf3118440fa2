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
    for c in title
        .nfkc()
        .flat_map(char::to_lowercase)
        .filter(|c| !matches!(c, '\'' | '’'))
    {
        let base = std::iter::once(c)
            .nfd()
            .next()
            .filter(char::is_ascii_alphabetic)
            .unwrap_or(c);
        if base.is_alphanumeric()
            || is_combining_mark(base) && slug.ends_with(|c: char| !c.is_ascii())
        {
            slug.push(base);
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
