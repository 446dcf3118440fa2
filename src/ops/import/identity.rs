//! Which entry an item becomes.

use super::item::Item;
use crate::model::{EntryId, name};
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

pub fn id_of(key: &str) -> EntryId {
    EntryId::of_import(key)
}
