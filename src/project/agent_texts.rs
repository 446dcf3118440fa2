//! The texts that `setup` gives agents, as this version and every earlier one wrote them. A copy
//! that is none of these has been changed by someone, and is theirs.

use anyhow::Result;

use super::hooks::Markers;
use crate::model::in_place::OUR_BLOCK;
use crate::model::{encoding, yaml};

/// The file that holds our section, among the user's own instructions.
pub const SECTION_FILE: &str = "AGENTS.md";
pub const MARKERS: Markers = Markers {
    open: OUR_BLOCK[0],
    close: OUR_BLOCK[1],
};
/// It stands in the block if the file held nothing else, since linters want a title on the first
/// line.
pub const TITLE: &str = "# Instructions for agents";

const HISTORIAN_PURPOSE: &str = "Answers why things are as they are from the project's memory and \
    history, records decisions and lessons without duplicates, and looks after the memory. Use it \
    for 'health check', 'consolidate', 'scan my projects', 'promote' and 'learn from my past work'.";

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../templates/agents/", $name))
    };
}

/// A file that is ours alone.
#[derive(Clone, Copy)]
pub struct OwnFile {
    /// From the repository's root.
    pub path: &'static str,
    pub versions: fn() -> Versions,
}

const fn own(path: &'static str, versions: fn() -> Versions) -> OwnFile {
    OwnFile { path, versions }
}

pub const CLAUDE_SKILL: OwnFile = own(".claude/skills/git-memory/SKILL.md", skill);
pub const SHARED_SKILL: OwnFile = own(".agents/skills/git-memory/SKILL.md", skill);
pub const CLAUDE_HISTORIAN: OwnFile = own(".claude/agents/historian.md", historian);
pub const CODEX_HISTORIAN: OwnFile = own(".codex/agents/historian.toml", historian_in_toml);
pub const GEMINI_HISTORIAN: OwnFile = own(".gemini/agents/historian.md", historian);
pub const CURSOR_HISTORIAN: OwnFile = own(".cursor/agents/historian.md", historian);
pub const COPILOT_HISTORIAN: OwnFile = own(".github/agents/historian.agent.md", historian);
pub const OPENCODE_HISTORIAN: OwnFile = own(".opencode/agents/historian.md", opencode_historian);
pub const OPENCODE_PLUGIN: OwnFile = own(".opencode/plugins/git-memory.js", opencode_plugin);

pub const OWN_FILES: [OwnFile; 9] = [
    CLAUDE_SKILL,
    SHARED_SKILL,
    CLAUDE_HISTORIAN,
    CODEX_HISTORIAN,
    GEMINI_HISTORIAN,
    CURSOR_HISTORIAN,
    COPILOT_HISTORIAN,
    OPENCODE_HISTORIAN,
    OPENCODE_PLUGIN,
];

/// One text, as it is written now and as it was written before.
pub struct Versions {
    pub current: String,
    earlier: Vec<String>,
}

impl Versions {
    pub fn new(current: impl Into<String>, earlier: &[&str]) -> Versions {
        Versions {
            current: current.into(),
            earlier: earlier.iter().map(|&text| text.to_owned()).collect(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.earlier
            .iter()
            .chain([&self.current])
            .map(String::as_str)
    }

    /// Whether a copy is one of these, in any layout.
    pub fn include(&self, copy: &str) -> bool {
        self.all().any(|text| same_words(copy, text))
    }

    /// Whether a copy is an earlier version that nobody has changed.
    pub fn is_outdated(&self, copy: &str) -> bool {
        if same_words(copy, &self.current) {
            // Only the layout has changed since then. A copy that a formatter has been over is as
            // good as a new one.
            let copy = encoding::unix_lines(copy);
            self.earlier.contains(&copy)
        } else {
            self.include(copy)
        }
    }

    /// As they stand in a block that has [`TITLE`].
    pub fn with_title(&self) -> Versions {
        self.map(|text| format!("{TITLE}\n\n{text}"))
    }

    fn map(&self, change: impl Fn(&str) -> String) -> Versions {
        Versions {
            current: change(&self.current),
            earlier: self.earlier.iter().map(|text| change(text)).collect(),
        }
    }
}

/// Whether two texts differ only in what formatters change: spacing, quotes, bullets and other
/// punctuation.
pub fn same_words(one: &str, other: &str) -> bool {
    let matters = |c: &char| !c.is_whitespace() && !r#"-*_+=#|\;,'"()"#.contains(*c);
    one.chars()
        .filter(matters)
        .eq(other.chars().filter(matters))
}

pub fn section() -> Versions {
    Versions::new(
        template!("section.md"),
        &[template!("earlier/section-1.md")],
    )
}

/// Whether a file has our section as an earlier version wrote it, and nobody has changed it.
pub fn has_outdated_section(file: &str) -> Result<bool> {
    let forms = [section(), section().with_title()];
    let is_outdated = |inside| forms.iter().any(|form| form.is_outdated(inside));
    let blocks = MARKERS.find(file)?;
    Ok(matches!(&blocks[..], [block] if is_outdated(MARKERS.inside(file, block))))
}

fn skill() -> Versions {
    let earlier = [
        template!("earlier/skill-1.md"),
        template!("earlier/skill-2.md"),
    ];
    Versions::new(template!("skill.md"), &earlier)
}

fn historian() -> Versions {
    let purpose = yaml::double_quoted(HISTORIAN_PURPOSE);
    let front_matter = format!("---\nname: historian\ndescription: {purpose}\n---\n");
    let instructions = template!("historian.md");
    let earlier = [
        template!("earlier/historian-1.md"),
        template!("earlier/historian-2.md"),
    ];
    let current = format!("{front_matter}\n# Historian\n\n{instructions}");
    Versions::new(current, &earlier)
}

/// OpenCode takes the name from the file, and must be told what sort of agent it is.
fn opencode_historian() -> Versions {
    historian().map(|text| text.replacen("name: historian", "mode: subagent", 1))
}

fn historian_in_toml() -> Versions {
    let head = format!("name = \"historian\"\ndescription = \"{HISTORIAN_PURPOSE}\"");
    let instructions = template!("historian.md");
    let current = format!("{head}\ndeveloper_instructions = '''\n{instructions}'''\n");
    Versions::new(current, &[template!("earlier/historian-1.toml")])
}

fn opencode_plugin() -> Versions {
    Versions::new(
        template!("opencode-plugin.js"),
        &[template!("earlier/opencode-plugin-1.js")],
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::short_hash;

    /// This is no snapshot, so that no tool rewrites it.
    #[test]
    fn every_text_that_was_ever_written_is_still_known() {
        let written = [
            ("section", section(), "evckt4 wt6vyj"),
            ("skill", skill(), "rvndaz sf5v0g tgn1y8"),
            ("historian", historian(), "29j67d zf8hpx mxvsmj"),
            (
                "OpenCode's historian",
                opencode_historian(),
                "bb37d0 9wwc4h y9argr",
            ),
            ("historian in TOML", historian_in_toml(), "8skv3c 07mn7t"),
            ("plugin", opencode_plugin(), "jcpznm c4ewwz"),
        ];
        let mut changed = Vec::new();
        for (name, versions, pinned) in written {
            let hashes = Vec::from_iter(versions.all().map(|text| short_hash(text, 6))).join(" ");
            if hashes != pinned {
                changed.push(format!("{name}: \"{pinned}\" is now \"{hashes}\""));
            }
        }
        assert!(
            changed.is_empty(),
            "{}\nPeople have the old text, and `setup` must know it to renew or remove it. Save \
             it whole in templates/agents/earlier/, and name it in this file. Then add the new \
             hash to the end of its list, and take none out.",
            changed.join("\n")
        );
    }

    #[test]
    fn the_historian_in_toml_reads_back_as_its_text() {
        let parsed: toml_edit::DocumentMut = historian_in_toml().current.parse().unwrap();
        assert_eq!(parsed["description"].as_str(), Some(HISTORIAN_PURPOSE));
        let instructions = parsed["developer_instructions"].as_str();
        assert_eq!(instructions, Some(template!("historian.md")));
    }
}
