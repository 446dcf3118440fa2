//! The key `imported`: a digest of what an import wrote, by which a later one knows whether the entry
//! was edited here. Anchors, `related`, pins, rules and confirmations are not in it, and outlast an
//! update.
//!
//! It is stored data. If the digest changed, every imported entry would pass for edited.

use crate::base::text::short_hash;
use crate::model::{Document, Entry, Problem, Relation, date, markdown};

const KEY: &str = "imported";
const LENGTH: usize = 10;

/// `None` for an entry from version 0.1.
pub fn of(entry: &Entry) -> Option<&str> {
    entry.fields.get(KEY)?.text()
}

/// Whether an entry is just what an import wrote. It is as written, with any credentials.
pub fn is_unedited(entry: &Entry) -> bool {
    of(entry).is_some_and(|mark| mark == digest(entry))
}

/// Marks the entry in a document as being what its source says. `name` is from the store's root.
pub fn write(name: &str, document: &mut Document) -> Result<(), Problem> {
    let digest = digest(&Entry::parse(name, document)?);
    document.set(KEY, &digest)
}

/// `entry` is as written, with any credentials.
pub fn digest(entry: &Entry) -> String {
    let mut facts = vec![
        entry.kind.name().to_owned(),
        entry.status.name().to_owned(),
        entry.title.clone(),
        text_lines(&entry.body).join("\n"),
        entry.reason.clone().unwrap_or_default(),
        entry.author.clone().unwrap_or_default(),
        entry.created.map(date::day).unwrap_or_default(),
        entry.closed.map(date::day).unwrap_or_default(),
        sorted(entry.tags.iter().map(String::as_str)),
    ];
    for relation in LINKS {
        facts.push(sorted(entry.linked(relation)));
    }
    short_hash(facts.join("\0"), LENGTH)
}

/// The links that follow the source. `related` only ever gains from it.
pub const LINKS: [Relation; 4] = [
    Relation::Supersedes,
    Relation::After,
    Relation::Milestone,
    Relation::Task,
];

/// Blank lines, spaces at the ends of lines and the marks that allow a credential are no edit.
pub fn text_lines(body: &str) -> Vec<&str> {
    let lines = body.lines().map(markdown::without_allow_mark);
    let lines = lines.map(str::trim_end);
    lines.filter(|line| !line.is_empty()).collect()
}

fn sorted<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let mut items = Vec::from_iter(items.map(str::to_lowercase));
    items.sort();
    items.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest_of(text: &str) -> String {
        let document = Document::read(text.as_bytes()).unwrap();
        digest(&Entry::parse("decision/a.md", &document).unwrap())
    }

    #[test]
    fn the_digest_is_pinned_and_ignores_layout() {
        let pinned = "pn4qxeej2d";
        assert_eq!(
            digest_of("---\ntags: [a, b]\n---\n# T\n\nOne\nTwo\n"),
            pinned
        );
        let laid_out = "---\r\npinned: true\r\ntags: [b, a]\r\n---\r\n# T\r\nOne \r\n\r\nTwo";
        assert_eq!(digest_of(laid_out), pinned);
    }
}
