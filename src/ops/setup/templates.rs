//! The settings that several hosts share.

use serde_json::{Value, json};

use super::part::Setting;
use super::recognize::HOOK_SIGN;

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
