//! Adding and removing tags. Letter case does not tell two apart.

use std::collections::HashSet;

use anyhow::Result;

use crate::base::error::Code;
use crate::base::text::{one_line, some_of};

/// The whole new list. `implied` is the tag that goes with the name of a type.
pub fn changed(
    old: &[String],
    added: &[String],
    removed: &[String],
    implied: Option<&str>,
) -> Result<Vec<String>> {
    let mut present: HashSet<String> = old.iter().map(|tag| tag.to_lowercase()).collect();
    for unwanted in split(removed) {
        if !present.remove(&unwanted.to_lowercase()) {
            let hint = if old.is_empty() {
                "it has no tags".to_owned()
            } else {
                format!("its tags are {}", some_of(old, 10))
            };
            return Err(Code::NotFound.because(format!("the entry has no tag `{unwanted}`"), hint));
        }
    }
    let mut tags = old.to_vec();
    tags.retain(|tag| present.contains(&tag.to_lowercase()));
    for wanted in split(added).chain(implied.map(str::to_owned)) {
        if present.insert(wanted.to_lowercase()) {
            tags.push(wanted);
        }
    }
    Ok(tags)
}

/// One argument may hold several tags, with commas between them.
fn split(typed: &[String]) -> impl Iterator<Item = String> {
    let tags = typed.iter().flat_map(|tags| tags.split(','));
    tags.map(one_line).filter(|tag| !tag.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_keep_their_order_and_their_first_spelling() {
        let old = ["DB".to_owned(), "old".to_owned()];
        let tags = changed(
            &old,
            &["db, new,,NEW".to_owned()],
            &["OLD".to_owned()],
            Some("design"),
        );
        assert_eq!(tags.unwrap(), ["DB", "new", "design"]);
        assert!(changed(&old, &[], &["other".to_owned()], None).is_err());
    }
}
