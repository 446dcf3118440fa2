//! opencode-historian's Mnemonics: one file an entry, in a folder for its type.

use super::note::Note;
use super::source::File;
use super::{Harvest, Item};
use crate::model::{Kind, NamedKind, Relation, name};

pub fn claims(path: &str) -> bool {
    path.contains("/.mnemonics/") && name::is_markdown(path)
        || path.contains("/.opencode/opencode-historian.json")
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    for file in files {
        if !name::is_markdown(&file.path) {
            let root = jsonc_parser::cst::CstRootNode::parse(&file.text, &Default::default());
            let config = root
                .ok()
                .and_then(|root| root.to_serde_value())
                .unwrap_or_default();
            for custom in config["memoryTypes"].as_array().into_iter().flatten() {
                let text = |key: &str| custom[key].as_str().unwrap_or_default();
                if let Some(named) = Kind::parse(text("name")) {
                    harvest
                        .types
                        .insert(named.kind, text("description").to_owned());
                }
            }
            continue;
        } else if file.folder() == ".mnemonics"
            && ["index", "schema", "log"]
                .contains(&file.stem().split('.').next().unwrap_or_default())
        {
            harvest.skip(&file.path, "the tool generates it");
            continue;
        }
        let note = Note::of(file);
        let named = Kind::parse(&note.key("memory_type").unwrap_or_else(|| file.folder()));
        let NamedKind { kind, tag } = named
            .filter(|named| named.kind.is_knowledge())
            .unwrap_or(Kind::Context.into());
        let mut item = note.whole(&kind, harvest);
        item.tags.extend(tag.map(str::to_owned));
        // Its links are absolute paths on the writer's machine.
        let related = note
            .key("related")
            .unwrap_or_default()
            .replace('\\', "/")
            .to_lowercase();
        let is_related = |other: &&File| {
            related
                .split(", ")
                .any(|path| path.ends_with(&format!("{}/{}.md", other.folder(), other.stem())))
        };
        harvest.items.push(Item {
            links: files
                .iter()
                .filter(is_related)
                .map(|other| (Relation::Related, other.key()))
                .collect(),
            ..item
        });
    }
}
