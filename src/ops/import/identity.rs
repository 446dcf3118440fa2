//! Which entry an item becomes, and which source an entry came from.

use super::item::Item;
use crate::model::{Entry, EntryId, name};
use crate::store::Scope;

/// From the store's root.
pub fn name_of(item: &Item) -> String {
    name::file_name(&item.kind, &item.title, &id_for(item))
}

pub fn id_for(item: &Item) -> EntryId {
    item.chosen_id.clone().unwrap_or_else(|| id_of(&item.key))
}

pub fn scope_of(item: &Item) -> Scope {
    if item.is_private {
        Scope::Local
    } else {
        Scope::Project
    }
}

/// The path that an entry was imported from.
pub fn source_of(entry: &Entry) -> Option<&str> {
    entry.fields.get("source")?.text()
}

pub fn id_of(key: &str) -> EntryId {
    EntryId::of_import(key)
}
