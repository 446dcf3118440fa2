//! What the manifests in TOML have in common, and Cargo's aliases.

use toml_edit::{DocumentMut, Item};

use super::Scripts;

pub fn read_cargo(scripts: &mut Scripts, text: &str) -> Option<()> {
    let document: DocumentMut = text.parse().ok()?;
    define_all(scripts, document.as_item(), "alias");
    if document.contains_key("include") {
        scripts.allow_any();
    }
    Some(())
}

/// Each key of the tables at this path is a script.
pub fn define_all(scripts: &mut Scripts, root: &Item, path: &str) {
    for (name, body) in entries(root, path) {
        scripts.define(name, &body.to_string());
        let aliases = ["alias", "aliases"]
            .into_iter()
            .flat_map(|key| texts(body, key));
        scripts.possible.extend(aliases.map(str::to_owned));
    }
}

/// What lies at a path of keys with dots between them. A `*` stands for any key.
pub fn find<'a>(root: &'a Item, path: &str) -> Vec<&'a Item> {
    path.split_terminator('.').fold(vec![root], |items, key| {
        let all = items.into_iter().flat_map(members);
        all.filter(|(name, _)| key == "*" || key == *name)
            .map(|(_, item)| item)
            .collect()
    })
}

/// The members of the tables at a path.
pub fn entries<'a>(root: &'a Item, path: &str) -> Vec<(&'a str, &'a Item)> {
    find(root, path).into_iter().flat_map(members).collect()
}

/// The strings at a path, alone or in lists.
pub fn texts<'a>(root: &'a Item, path: &str) -> Vec<&'a str> {
    let mut texts = Vec::new();
    for item in find(root, path) {
        texts.extend(item.as_str());
        texts.extend(
            item.as_array()
                .into_iter()
                .flatten()
                .filter_map(|it| it.as_str()),
        );
    }
    texts
}

pub fn members(item: &Item) -> impl Iterator<Item = (&str, &Item)> {
    item.as_table_like().into_iter().flat_map(|it| it.iter())
}
