//! What each agent host needs in the repository. All of it is harmless without the binary.
//!
//! A host is a variant of [`Host`] and a [`Profile`] below.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::part::{Part, Setting};
use super::recognize::HOOK_SIGN;
use super::target::Target;
use super::templates::{HookGroup, hook_command, mcp_server, version_1};
use crate::git::Repo;
use crate::model::encoding;
use crate::project::agent_texts::{self, OwnFile};

const TIMEOUT_SECONDS: u32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    Opencode,
}

/// Files, from the repository's root, each with what goes into it.
pub(super) type Parts = Vec<(&'static str, Part)>;

struct Profile {
    /// As typed after `setup` and `hook`.
    name: &'static str,
    /// The files and folders that show that a project uses the host.
    signs: &'static [&'static str],
    /// The file that makes the host call us.
    hook_file: &'static str,
    /// What that file holds once the host is set up.
    hook_sign: &'static str,
    /// Gets the repository's root.
    parts: fn(&Path) -> Parts,
}

impl Host {
    pub const ALL: [Host; 6] = [
        Host::Claude,
        Host::Codex,
        Host::Gemini,
        Host::Cursor,
        Host::Copilot,
        Host::Opencode,
    ];

    fn profile(self) -> &'static Profile {
        match self {
            Host::Claude => &CLAUDE,
            Host::Codex => &CODEX,
            Host::Gemini => &GEMINI,
            Host::Cursor => &CURSOR,
            Host::Copilot => &COPILOT,
            Host::Opencode => &OPENCODE,
        }
    }

    pub fn name(self) -> &'static str {
        self.profile().name
    }

    pub fn named(name: &str) -> Option<Host> {
        Host::ALL.into_iter().find(|host| host.name() == name)
    }

    /// Whether the project has files of this host's.
    pub fn is_used(self, repo: &Repo) -> bool {
        let mut signs = self.profile().signs.iter();
        signs.any(|sign| repo.root().join(sign).exists())
    }

    /// Whether the host will call us. It will not if its file cannot be read.
    pub fn is_set_up(self, repo: &Repo) -> bool {
        self.has_our_hooks(repo).unwrap_or_else(|error| {
            log::warn!("cannot tell whether {} is set up: {error:#}", self.name());
            false
        })
    }

    pub(super) fn has_our_hooks(self, repo: &Repo) -> Result<bool> {
        let Profile {
            hook_file,
            hook_sign,
            ..
        } = self.profile();
        // We never write through a link that leads outside.
        let Some(target) = Target::find_inside(repo, &repo.root().join(hook_file))? else {
            return Ok(false);
        };
        let bytes = target.content.unwrap_or_default();
        // The sign is ASCII, so it is found in an older encoding too.
        let text = encoding::plain_text(&bytes)
            .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
        Ok(text.contains(hook_sign))
    }

    pub(super) fn parts(self, repo: &Repo) -> Parts {
        (self.profile().parts)(repo.root())
    }
}

fn whole(file: OwnFile) -> (&'static str, Part) {
    (file.path, Part::Whole((file.versions)()))
}

const CLAUDE: Profile = Profile {
    name: "claude",
    signs: &["CLAUDE.md", ".claude"],
    hook_file: ".claude/settings.json",
    hook_sign: HOOK_SIGN,
    parts: claude_parts,
};

fn claude_parts(_root: &Path) -> Parts {
    let hook = HookGroup::running(&hook_command("claude"), TIMEOUT_SECONDS);
    let hooks = vec![
        hook.on("SessionStart"),
        hook.on_tools("PostToolUse", "Read|Edit|Write|NotebookEdit"),
        hook.on("Stop"),
    ];
    vec![
        ("CLAUDE.md", Part::Pointer("@AGENTS.md")),
        (".mcp.json", Part::Json(vec![mcp_server("mcpServers")])),
        (CLAUDE.hook_file, Part::Json(hooks)),
        whole(agent_texts::CLAUDE_SKILL),
        whole(agent_texts::CLAUDE_HISTORIAN),
    ]
}

const CODEX: Profile = Profile {
    name: "codex",
    signs: &[".codex"],
    hook_file: ".codex/hooks.json",
    hook_sign: HOOK_SIGN,
    parts: codex_parts,
};

fn codex_parts(_root: &Path) -> Parts {
    let server = "[mcp_servers.git-memory]\ncommand = \"git\"\nargs = [\"memory\", \"mcp\"]";
    let hook = HookGroup::running(&hook_command("codex"), TIMEOUT_SECONDS);
    let hooks = ["SessionStart", "PostToolUse", "Stop"].map(|event| hook.on(event));
    vec![
        (".codex/config.toml", Part::Toml(server)),
        (CODEX.hook_file, Part::Json(hooks.into())),
        whole(agent_texts::SHARED_SKILL),
        whole(agent_texts::CODEX_HISTORIAN),
    ]
}

const GEMINI: Profile = Profile {
    name: "gemini",
    signs: &["GEMINI.md", ".gemini"],
    hook_file: ".gemini/settings.json",
    hook_sign: HOOK_SIGN,
    parts: gemini_parts,
};

fn gemini_parts(_root: &Path) -> Parts {
    // Gemini CLI shows a hook's stderr, where git complains if the binary is missing. No
    // redirection works in both sh and PowerShell. But git tries an alias only when it finds no
    // program of the name, and runs it in its own sh.
    let command = concat!(
        r#"git -c "alias.memory=!true # git memory hook gemini is not installed" "#,
        "memory hook gemini; exit 0"
    );
    let timeout_milliseconds = TIMEOUT_SECONDS * 1000;
    let hook = HookGroup::running(command, timeout_milliseconds);
    let settings = vec![
        mcp_server("mcpServers"),
        hook.on("SessionStart"),
        hook.on_tools("AfterTool", "read_file|write_file|replace"),
        hook.on("AfterAgent"),
        Setting::Renewed {
            earlier: hook_command("gemini"),
            command: command.to_owned(),
        },
    ];
    vec![
        ("GEMINI.md", Part::Pointer("@./AGENTS.md")),
        (GEMINI.hook_file, Part::Json(settings)),
        whole(agent_texts::SHARED_SKILL),
        whole(agent_texts::GEMINI_HISTORIAN),
    ]
}

const CURSOR: Profile = Profile {
    name: "cursor",
    signs: &[".cursor", ".cursorrules"],
    hook_file: ".cursor/hooks.json",
    hook_sign: HOOK_SIGN,
    parts: cursor_parts,
};

fn cursor_parts(_root: &Path) -> Parts {
    let mut hooks = vec![version_1()];
    for event in ["sessionStart", "postToolUse", "stop"] {
        let item = json!({"command": hook_command("cursor")});
        hooks.push(Setting::Hook { event, item });
    }
    vec![
        (
            ".cursor/mcp.json",
            Part::Json(vec![mcp_server("mcpServers")]),
        ),
        (CURSOR.hook_file, Part::Json(hooks)),
        whole(agent_texts::SHARED_SKILL),
        whole(agent_texts::CURSOR_HISTORIAN),
    ]
}

const COPILOT: Profile = Profile {
    name: "copilot",
    signs: &[
        ".github/copilot-instructions.md",
        ".github/hooks",
        ".github/instructions",
    ],
    hook_file: ".github/hooks/git-memory.json",
    hook_sign: HOOK_SIGN,
    parts: copilot_parts,
};

fn copilot_parts(_root: &Path) -> Parts {
    let pointer = "Follow the section \"Project memory\" in AGENTS.md.";
    let mut hooks = vec![version_1()];
    for event in ["sessionStart", "postToolUse", "agentStop"] {
        // Its payloads do not name their event.
        let command = hook_command(&format!("copilot {event}"));
        let item = json!({"type": "command", "command": command, "timeoutSec": TIMEOUT_SECONDS});
        hooks.push(Setting::Hook { event, item });
    }
    vec![
        (".github/copilot-instructions.md", Part::Pointer(pointer)),
        (".mcp.json", Part::Json(vec![mcp_server("mcpServers")])),
        (".vscode/mcp.json", Part::Json(vec![mcp_server("servers")])),
        (COPILOT.hook_file, Part::Json(hooks)),
        whole(agent_texts::SHARED_SKILL),
        whole(agent_texts::COPILOT_HISTORIAN),
    ]
}

const OPENCODE: Profile = Profile {
    name: "opencode",
    signs: &["opencode.json", "opencode.jsonc", ".opencode"],
    hook_file: agent_texts::OPENCODE_PLUGIN.path,
    hook_sign: "git-memory",
    parts: opencode_parts,
};

fn opencode_parts(root: &Path) -> Parts {
    let server = vec![Setting::Value {
        path: vec!["mcp", "git-memory"],
        value: json!({"type": "local", "command": ["git", "memory", "mcp"]}),
    }];
    let config = if root.join("opencode.jsonc").exists() {
        ("opencode.jsonc", Part::Jsonc(server))
    } else {
        ("opencode.json", Part::Json(server))
    };
    vec![
        config,
        whole(agent_texts::OPENCODE_PLUGIN),
        whole(agent_texts::SHARED_SKILL),
        whole(agent_texts::OPENCODE_HISTORIAN),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `doctor` goes by that list.
    #[test]
    fn every_file_that_is_ours_alone_is_in_the_list_of_them() {
        let listed = agent_texts::OWN_FILES.map(|file| file.path);
        for host in Host::ALL {
            for (path, part) in (host.profile().parts)(Path::new("/nowhere")) {
                assert_eq!(matches!(part, Part::Whole(_)), listed.contains(&path));
            }
        }
    }

    #[test]
    fn every_host_is_known_again_by_what_it_writes() {
        for host in Host::ALL {
            let profile = host.profile();
            assert_eq!(json!(host), json!(profile.name));
            let parts = (profile.parts)(Path::new("/nowhere"));
            let (_, hooks) = parts
                .iter()
                .find(|(path, _)| *path == profile.hook_file)
                .unwrap();
            assert!(
                hooks.add("").unwrap().contains(profile.hook_sign),
                "{host:?}"
            );
        }
    }
}
