//! Which instruction files an agent's host loads by itself. Sending them again would only fill the
//! agent's context. Where that is in doubt, a file counts as not loaded.

use std::collections::HashSet;

use anyhow::Result;

use crate::model::in_place::{applies_everywhere, parts_of_instructions, path_from};
use crate::ops::setup::hosts::Host;
use crate::project::{InstructionFile, Project};

/// Codex drops what is beyond this.
const CODEX_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// Only what every session begins with.
    Always,
    /// The agent has just touched a file, so its host has loaded the rules for that too.
    AtTheirFiles,
}

/// The sections that a host has loaded, by their text, since CLAUDE.md is often a copy of AGENTS.md.
#[derive(Default)]
pub struct InContext(HashSet<String>);

impl InContext {
    pub fn of(project: &Project, host: Host, moment: Moment) -> Result<InContext> {
        let files = project.instruction_documents()?;
        let texts = project.instruction_files()?;
        let mut loaded: Vec<&InstructionFile> = Vec::new();
        for own in &texts {
            let aliases = files
                .iter()
                .filter(|file| file.path == own.path)
                .flat_map(|file| &file.aliases);
            let is_loaded = |path: &String| {
                reads(host, path, moment)
                    && (moment == Moment::AtTheirFiles || applies_everywhere(path, &own.text))
            };
            if aliases.chain([&own.path]).any(is_loaded) {
                loaded.push(own);
            }
        }
        if matches!(host, Host::Claude | Host::Gemini) {
            let imported: HashSet<String> = loaded.iter().flat_map(|file| imports(file)).collect();
            loaded.extend(texts.iter().filter(|file| imported.contains(&file.path)));
        }

        let mut bodies = HashSet::new();
        for InstructionFile { path, text } in loaded {
            let end = match host {
                Host::Codex => text.floor_char_boundary(CODEX_BYTES),
                _ => text.len(),
            };
            let parts = parts_of_instructions(path, &[], &text[..end]);
            bodies.extend(parts.into_iter().map(|part| part.entry.body));
        }
        Ok(InContext(bodies))
    }

    pub fn has(&self, body: &str) -> bool {
        self.0.contains(body)
    }
}

/// The host that an MCP client's name stands for.
pub fn host_of_client(name: &str) -> Option<Host> {
    let signs = [
        ("claude-code", Host::Claude),
        ("codex", Host::Codex),
        ("gemini-cli", Host::Gemini),
        ("cursor", Host::Cursor),
        ("copilot", Host::Copilot),
        ("opencode", Host::Opencode),
    ];
    let name = name.to_lowercase();
    signs
        .into_iter()
        .find_map(|(sign, host)| name.contains(sign).then_some(host))
}

fn reads(host: Host, path: &str, moment: Moment) -> bool {
    let own: &[&str] = match host {
        Host::Claude => &["CLAUDE.md", ".claude/rules/"],
        Host::Gemini => &["GEMINI.md"],
        Host::Cursor => &["AGENTS.md", ".cursorrules", ".cursor/rules/"],
        Host::Copilot => &[
            "AGENTS.md",
            ".github/copilot-instructions.md",
            ".github/instructions/",
        ],
        Host::Codex | Host::Opencode => &["AGENTS.md"],
    };
    // Codex reads no file below the folder that it was started in.
    if host == Host::Codex && moment == Moment::AtTheirFiles {
        return own.contains(&path);
    }
    let path = format!("/{path}");
    own.iter().any(|name| match name.strip_suffix('/') {
        Some(_) => path.contains(&format!("/{name}")),
        None => path.ends_with(&format!("/{name}")),
    })
}

/// The files that `@AGENTS.md` and its like bring in.
fn imports(file: &InstructionFile) -> impl Iterator<Item = String> {
    let written = file
        .text
        .split_whitespace()
        .filter_map(|word| word.strip_prefix('@'));
    written.filter_map(|path| path_from(&file.path, path))
}
