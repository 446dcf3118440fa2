//! One file for each format that can be imported.

mod adr;
mod backlog;
mod beads;
mod claude;
mod claude_folders;
mod jsonl;
mod markdown;
mod memory_bank;
mod mnemonics;
mod mulch;
mod serena;
mod zecher;
mod zerochat;

use super::format::Format;

/// A file goes to the first that wants it, so a tool's own folder comes before `decisions/`.
pub const FORMATS: &[&dyn Format] = &[
    &zecher::Zecher,
    &zerochat::ZeroChat,
    &mnemonics::Mnemonics,
    &memory_bank::MemoryBank,
    &claude::Claude,
    &serena::Serena,
    &beads::Beads,
    &backlog::Backlog,
    &mulch::Mulch,
    &adr::Adr,
    &jsonl::JsonLines,
    &markdown::Markdown,
];

pub fn format_names() -> Vec<&'static str> {
    FORMATS.iter().map(|format| format.name()).collect()
}
