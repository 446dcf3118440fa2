//! Makes a source's relative links lead to the same files from the entry's place.

use std::collections::HashMap;

use anyhow::Result;

use super::identity::{id_for, name_of, scope_of};
use super::item::{Item, Output};
use crate::base::text::some_of;
use crate::model::markdown;
use crate::project::Project;
use crate::store::Scope;

pub struct Relinker<'a> {
    project: &'a Project,
    /// The store and the name there of each entry whose source is outside the work tree, by its key.
    outside: HashMap<&'a str, (Scope, String)>,
}

impl<'a> Relinker<'a> {
    pub fn new(project: &'a Project, items: &'a [Item]) -> Result<Self> {
        let mut outside = HashMap::new();
        for item in items.iter().filter(|item| item.is_outside) {
            // An entry keeps its file's name when its title changes.
            let place = match project.index().with_id(&id_for(item))?.pop() {
                Some(row) => (row.scope, row.name),
                None => (scope_of(item), name_of(item)),
            };
            outside.insert(item.key.as_str(), place);
        }
        Ok(Relinker { project, outside })
    }

    /// Outside the work tree, only a link to another imported file can be kept. The others are noted.
    pub fn relink(&self, item: &Item, body: &str, output: &mut Output) -> String {
        let mut lost = Vec::new();
        let body = markdown::with_relative_links(body, |written| {
            let moved = if item.is_outside {
                self.to_entry(item, written)
            } else {
                Some(way_to_root(item).to_owned() + &markdown::link_from_root(&item.path, written))
            };
            if moved.is_none() {
                lost.push(written.to_owned());
            }
            moved
        });
        if !lost.is_empty() && item.exported.is_none() {
            let lost = some_of(&lost, 3);
            let reason =
                format!("it is outside the repository, so these links lead nowhere: {lost}");
            output.doubt(&item.path, reason);
        }
        body
    }

    fn to_entry(&self, item: &Item, written: &str) -> Option<String> {
        let key = markdown::linked_path(&item.path, written)?.to_lowercase();
        let (scope, name) = self.outside.get(key.as_str())?;
        let fragment = written.find('#').map_or("", |at| &written[at..]);
        match scope {
            _ if *scope == scope_of(item) => Some(format!("../{name}{fragment}")),
            Scope::Project => {
                let path = self.project.shared().path(name);
                Some(format!("{}{path}{fragment}", way_to_root(item)))
            }
            // A project's entry never names a private one.
            _ => None,
        }
    }
}

/// From `.memory/TYPE/`, or from `.git/memory-local/TYPE/`.
fn way_to_root(item: &Item) -> &'static str {
    if item.is_private {
        "../../../"
    } else {
        "../../"
    }
}
