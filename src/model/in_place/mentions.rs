//! The code that a document names. Unlike an anchor, that is no promise that it exists.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Parser, Tag};

use crate::model::{Entry, claims};

/// Paths as they are written, and code names in lower case. The target of a link is from the root.
pub fn mentions(path: &str, part: &Entry) -> BTreeSet<String> {
    let mut names = claims::cited_names(&part.title, &part.body);
    if !part.body.contains("](") && !part.body.contains("]:") {
        return names;
    }
    for event in Parser::new(&part.body) {
        if let Event::Start(Tag::Link { dest_url, .. }) = event
            && !dest_url.contains(':')
        {
            let target = dest_url.split(['#', '?']).next().unwrap_or_default();
            // A forge takes a leading slash for the root. Cursor's links are left to the sentence.
            let from = if target.starts_with('/') { "" } else { path };
            if !target.is_empty() {
                names.extend(path_from(from, target.trim_start_matches('/')));
            }
        }
    }
    names
}

/// The path from the root that `relative` means in a file, unless that is outside.
pub fn path_from(file: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::from_iter(file.split('/'));
    parts.pop();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    (!relative.starts_with('/')).then(|| parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{EntryId, Kind};

    #[test]
    fn paths_names_and_links_are_mentions() {
        let part = Entry {
            body: "`src/pay.rs` calls `send_mail`. See [the queue](../../lib/queue#L3).".into(),
            ..Entry::blank(EntryId::derived_from("a"), Kind::Decision)
        };
        let found = mentions("docs/adr/1.md", &part);
        for name in ["src/pay.rs", "send_mail", "lib/queue"] {
            assert!(found.contains(name), "{name} is not in {found:?}");
        }
        assert_eq!(path_from("a/b.md", "../../c"), None);
    }
}
