//! How to know lefthook, and our commands in its config.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::markers::HASH_MARKERS;
use super::script::our_command;

pub fn wrote(hook_text: &str) -> bool {
    hook_text.contains("lefthook")
}

pub struct Config {
    pub file: PathBuf,
    /// From the repository's root.
    pub name: String,
    pub syntax: Syntax,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    Toml,
    Json,
}

impl Config {
    pub fn find(root: &Path) -> Option<Config> {
        for (ending, syntax) in [
            ("yml", Syntax::Yaml),
            ("yaml", Syntax::Yaml),
            ("toml", Syntax::Toml),
            ("json", Syntax::Json),
            ("jsonc", Syntax::Json),
        ] {
            for stem in ["lefthook", ".lefthook", ".config/lefthook"] {
                let name = format!("{stem}.{ending}");
                let file = root.join(&name);
                if file.is_file() {
                    return Some(Config { file, name, syntax });
                }
            }
        }
        None
    }

    /// Whether it names a script that lefthook runs before each hook. A file that cannot be read is
    /// reported with the hooks that it holds.
    pub fn has_rc(&self) -> bool {
        let text = std::fs::read(&self.file).unwrap_or_default();
        let key = |line: &str| Some(line.split_once([':', '='])?.0.trim().replace('"', ""));
        let text = String::from_utf8_lossy(&text);
        text.lines().filter_map(key).any(|key| key == "rc")
    }

    /// Whether the pre-push command is version 0.1's, which lefthook skips for some pushes.
    pub fn is_outdated(&self, text: &str) -> bool {
        match self.syntax {
            Syntax::Json => has_outdated_push(text),
            Syntax::Yaml | Syntax::Toml => outdated_block(text).is_some(),
        }
    }
}

/// The block with version 0.1's pre-push command, unless someone has changed it: a block with any
/// other key holds their own settings, and one that has lost its end cannot be told from them.
pub fn outdated_block(text: &str) -> Option<Range<usize>> {
    const OPENINGS: [&str; 7] = [
        "#",
        "[pre-push.",
        "pre-push:",
        "commands:",
        "git-memory:",
        "run",
        "use_stdin",
    ];
    let is_as_written = |line: &str| {
        let line = line.trim_start();
        OPENINGS.iter().any(|opening| line.starts_with(opening))
    };
    let mut blocks = HASH_MARKERS.find(text).ok()?.into_iter();
    let block = blocks.find(|block| has_outdated_push(&text[block.clone()]))?;
    text[block.clone()]
        .lines()
        .all(is_as_written)
        .then_some(block)
}

/// Version 0.1 had nothing but our command between the quotation marks.
fn has_outdated_push(text: &str) -> bool {
    let command = our_command("pre-push");
    text.contains(&format!("'{command}'")) || text.contains(&format!("\"{command}\""))
}
