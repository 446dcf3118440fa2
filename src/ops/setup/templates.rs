//! The pieces that several hosts share, and those that come from `templates/agents/`.

use serde_json::{Value, json};

use super::part::{Part, Setting};
use super::recognize::HOOK_SIGN;
use crate::model::yaml;

const HISTORIAN: &str = include_str!("../../../templates/agents/historian.md");
const HISTORIAN_PURPOSE: &str = "Answers why things are as they are from the project's memory and \
    history, and records decisions and lessons without duplicates.";

/// Hosts tie their trust to this text, so it changes only when it must. `exit 0` is for a teammate
/// without the binary.
pub fn hook_command(arguments: &str) -> String {
    format!("{HOOK_SIGN} {arguments}; exit 0")
}

/// A hook as Claude Code has it, which other hosts have taken over: a group that may be limited to
/// some tools.
pub struct HookGroup {
    hooks: Value,
}

impl HookGroup {
    /// `timeout` is in the host's own unit.
    pub fn running(command: &str, timeout: u32) -> HookGroup {
        HookGroup {
            hooks: json!([{"type": "command", "command": command, "timeout": timeout}]),
        }
    }

    pub fn on(&self, event: &'static str) -> Setting {
        Setting::Hook {
            event,
            item: json!({"hooks": self.hooks}),
        }
    }

    pub fn on_tools(&self, event: &'static str, tools: &str) -> Setting {
        Setting::Hook {
            event,
            item: json!({"matcher": tools, "hooks": self.hooks}),
        }
    }
}

/// For a file of hooks that must state the version of its format.
pub fn version_1() -> Setting {
    Setting::Value {
        path: vec!["version"],
        value: json!(1),
    }
}

/// `servers` is the key under which the host lists them.
pub fn mcp_server(servers: &'static str) -> Setting {
    Setting::Value {
        path: vec![servers, "git-memory"],
        value: json!({"command": "git", "args": ["memory", "mcp"]}),
    }
}

pub fn skill() -> Part {
    Part::Whole {
        text: include_str!("../../../templates/agents/skill.md").to_owned(),
        earlier: include_str!("../../../templates/agents/0.1.0/skill.md").to_owned(),
    }
}

pub fn opencode_plugin() -> Part {
    Part::Whole {
        text: include_str!("../../../templates/agents/opencode-plugin.js").to_owned(),
        earlier: include_str!("../../../templates/agents/0.1.0/opencode-plugin.js").to_owned(),
    }
}

/// The subagent, with the line that the host wants first in its front matter.
pub fn historian(first_line: &str) -> Part {
    let purpose = yaml::double_quoted(HISTORIAN_PURPOSE);
    let front_matter = format!("---\n{first_line}\ndescription: {purpose}\n---\n");
    Part::Whole {
        text: format!("{front_matter}\n# Historian\n\n{HISTORIAN}"),
        earlier: format!("{front_matter}{HISTORIAN}"),
    }
}

pub fn historian_in_toml() -> Part {
    let head = format!("name = \"historian\"\ndescription = \"{HISTORIAN_PURPOSE}\"");
    let text = format!("{head}\ndeveloper_instructions = '''\n{HISTORIAN}'''\n");
    Part::Whole {
        earlier: text.clone(),
        text,
    }
}
