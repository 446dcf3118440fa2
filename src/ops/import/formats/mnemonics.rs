//! opencode-historian's Mnemonics: one file an entry, in a folder for its type.

use std::collections::{BTreeSet, HashMap};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;

use crate::model::{Kind, NamedKind, Relation, name};
use crate::ops::import::file::File;
use crate::ops::import::format::Format;
use crate::ops::import::item::Output;
use crate::ops::import::note::Note;

pub struct Mnemonics;

impl Format for Mnemonics {
    fn name(&self) -> &'static str {
        "mnemonics"
    }

    fn owns(&self, path: &str) -> bool {
        (path.contains("/.mnemonics/") && name::is_markdown(path))
            || path.contains("/.opencode/opencode-historian.json")
    }

    fn folders(&self) -> &'static [&'static str] {
        &[".mnemonics"]
    }

    fn read(&self, files: &[File], output: &mut Output) {
        let link_targets = LinkTargets::of(files);
        for file in files {
            if !name::is_markdown(&file.path) {
                read_custom_types(file, output);
            } else if is_generated(file) {
                output.skip(&file.path, "the tool generates it");
            } else {
                read_note(file, &link_targets, output);
            }
        }
    }
}

fn read_custom_types(config: &File, output: &mut Output) {
    let settings = match CstRootNode::parse(&config.text, &ParseOptions::default()) {
        Ok(root) => root.to_serde_value().unwrap_or_default(),
        Err(error) => return output.skip(&config.path, format!("it is not JSON: {error}")),
    };
    let Some(types) = settings["memoryTypes"].as_array() else {
        return;
    };
    for custom in types {
        if let Some(named) = custom["name"].as_str().and_then(Kind::parse) {
            let description = custom["description"].as_str().unwrap_or_default();
            output.types.insert(named.kind, description.to_owned());
        }
    }
}

/// `index.md`, `schema.md` and `log.md`, also with a middle part as in `log.1.md`.
fn is_generated(file: &File) -> bool {
    let stem = file.stem();
    let first_part = stem.split('.').next();
    file.folder() == ".mnemonics" && matches!(first_part, Some("index" | "schema" | "log"))
}

fn read_note(file: &File, link_targets: &LinkTargets, output: &mut Output) {
    let note = Note::of(file);
    let their_type = note.key("memory_type").unwrap_or_else(|| file.folder());
    let NamedKind { kind, tag } = match Kind::parse(&their_type) {
        Some(named) if named.kind.is_knowledge() => named,
        _ => Kind::Context.into(),
    };
    let mut item = note.to_item_without(&["related"], kind, output);
    item.tags.extend(tag.map(str::to_owned));
    if let Some(related) = note.key("related") {
        for position in link_targets.named_in(&related) {
            item.link(Relation::Related, link_targets.keys[position].clone());
        }
    }
    output.items.push(item);
}

/// Links are absolute paths on the writer's machine, so only their last two names tell the file.
struct LinkTargets {
    /// The files' keys, in their order.
    keys: Vec<String>,
    /// Positions in `keys`, by `folder/name.md`.
    by_ending: HashMap<String, Vec<usize>>,
}

impl LinkTargets {
    fn of(files: &[File]) -> LinkTargets {
        let mut by_ending: HashMap<String, Vec<usize>> = HashMap::new();
        for (position, file) in files.iter().enumerate() {
            let ending = format!("{}/{}.md", file.folder(), file.stem());
            by_ending.entry(ending).or_default().push(position);
        }
        LinkTargets {
            keys: files.iter().map(File::key).collect(),
            by_ending,
        }
    }

    fn named_in(&self, paths: &str) -> BTreeSet<usize> {
        let mut positions = BTreeSet::new();
        for path in paths.replace('\\', "/").to_lowercase().split(", ") {
            let ending = match path.rmatch_indices('/').nth(1) {
                Some((slash, _)) => &path[slash + 1..],
                None => path,
            };
            if let Some(found) = self.by_ending.get(ending) {
                positions.extend(found);
            }
        }
        positions
    }
}
