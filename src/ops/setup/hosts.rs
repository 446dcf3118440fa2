//! What each agent host needs in the repository. All of it is harmless without the binary.

use serde::Serialize;
use serde_json::json;

use super::part::{HOOK_SIGN, Part, Setting};
use super::target::Target;
use crate::git::Repo;
use crate::model::{encoding, yaml};

const HISTORIAN: &str = include_str!("../../../templates/agents/historian.md");
const HISTORIAN_PURPOSE: &str = "Answers why things are as they are from the project's memory and history, \
    and records decisions and lessons without duplicates.";
const SHARED_SKILL: &str = ".agents/skills/git-memory/SKILL.md";
const OPENCODE_PLUGIN: &str = include_str!("../../../templates/agents/opencode-plugin.js");
const EARLIER_OPENCODE_PLUGIN: &str =
    include_str!("../../../templates/agents/0.1.0/opencode-plugin.js");
/// Gemini CLI shows a hook's stderr, where git complains if the binary is missing. No redirection works in both sh
/// and PowerShell. But git tries an alias only when it finds no program of the name, and runs it in its own sh.
const GEMINI_COMMAND: &str = r#"git -c "alias.memory=!true # git memory hook gemini is not installed" memory hook gemini; exit 0"#;
const CODEX_SERVER: &str =
    "[mcp_servers.git-memory]\ncommand = \"git\"\nargs = [\"memory\", \"mcp\"]";
const COPILOT_POINTER: &str = "Follow the section \"Project memory\" in AGENTS.md.";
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

impl Host {
    pub const ALL: [Host; 6] = [
        Host::Claude,
        Host::Codex,
        Host::Gemini,
        Host::Cursor,
        Host::Copilot,
        Host::Opencode,
    ];

    pub fn name(self) -> &'static str {
        ["claude", "codex", "gemini", "cursor", "copilot", "opencode"][self as usize]
    }

    pub fn named(name: &str) -> Option<Host> {
        Host::ALL.into_iter().find(|host| host.name() == name)
    }

    /// Whether the project has files of this host's.
    pub fn is_used(self, repo: &Repo) -> bool {
        let signs: &[&str] = match self {
            Host::Claude => &["CLAUDE.md", ".claude"],
            Host::Codex => &[".codex"],
            Host::Gemini => &["GEMINI.md", ".gemini"],
            Host::Cursor => &[".cursor", ".cursorrules"],
            Host::Copilot => &[
                ".github/copilot-instructions.md",
                ".github/hooks",
                ".github/instructions",
            ],
            Host::Opencode => &["opencode.json", "opencode.jsonc", ".opencode"],
        };
        signs.iter().any(|sign| repo.root().join(sign).exists())
    }

    pub fn is_set_up(self, repo: &Repo) -> bool {
        let target = Target::find(repo, &repo.root().join(self.hook_file()));
        let content = target
            .ok()
            .and_then(|target| target.content)
            .unwrap_or_default();
        let sign = if self == Host::Opencode {
            "git-memory"
        } else {
            HOOK_SIGN
        };
        encoding::plain_text(&content).is_ok_and(|text| text.contains(sign))
    }

    fn hook_file(self) -> &'static str {
        match self {
            Host::Claude => ".claude/settings.json",
            Host::Codex => ".codex/hooks.json",
            Host::Gemini => ".gemini/settings.json",
            Host::Cursor => ".cursor/hooks.json",
            Host::Copilot => ".github/hooks/git-memory.json",
            Host::Opencode => ".opencode/plugins/git-memory.js",
        }
    }

    /// Each file, with what goes into it.
    pub(super) fn parts(self, repo: &Repo) -> Vec<(&'static str, Part)> {
        let hooks = (self.hook_file(), self.hooks());
        match self {
            Host::Claude => vec![
                ("CLAUDE.md", Part::Pointer("@AGENTS.md")),
                (".mcp.json", Part::Json(vec![server("mcpServers")])),
                hooks,
                (".claude/skills/git-memory/SKILL.md", skill()),
                (".claude/agents/historian.md", historian("name: historian")),
            ],
            Host::Codex => vec![
                (".codex/config.toml", Part::Toml(CODEX_SERVER)),
                hooks,
                (SHARED_SKILL, skill()),
                (".codex/agents/historian.toml", codex_historian()),
            ],
            Host::Gemini => vec![
                ("GEMINI.md", Part::Pointer("@./AGENTS.md")),
                hooks,
                (SHARED_SKILL, skill()),
                (".gemini/agents/historian.md", historian("name: historian")),
            ],
            Host::Cursor => vec![
                (".cursor/mcp.json", Part::Json(vec![server("mcpServers")])),
                hooks,
                (SHARED_SKILL, skill()),
                (".cursor/agents/historian.md", historian("name: historian")),
            ],
            Host::Copilot => vec![
                (
                    ".github/copilot-instructions.md",
                    Part::Pointer(COPILOT_POINTER),
                ),
                (".mcp.json", Part::Json(vec![server("mcpServers")])),
                (".vscode/mcp.json", Part::Json(vec![server("servers")])),
                hooks,
                (SHARED_SKILL, skill()),
                (
                    ".github/agents/historian.agent.md",
                    historian("name: historian"),
                ),
            ],
            Host::Opencode => vec![
                opencode_server(repo),
                hooks,
                (SHARED_SKILL, skill()),
                (".opencode/agents/historian.md", historian("mode: subagent")),
            ],
        }
    }

    /// What goes into `hook_file`.
    fn hooks(self) -> Part {
        // Hosts tie trust to these strings, so they change only when they must. `exit 0` is for a teammate without the binary.
        let command = |argument: &str| format!("git memory hook {}{argument}; exit 0", self.name());
        let timeout = if self == Host::Gemini {
            TIMEOUT_SECONDS * 1000
        } else {
            TIMEOUT_SECONDS
        };
        let usual = if self == Host::Gemini {
            GEMINI_COMMAND.to_owned()
        } else {
            command("")
        };
        let hooks = json!([{"type": "command", "command": usual, "timeout": timeout}]);
        let on = |event| Setting::Hook(event, json!({"hooks": hooks}));
        let on_tools =
            |event, tools: &str| Setting::Hook(event, json!({"matcher": tools, "hooks": hooks}));
        let version = || Setting::Value(vec!["version"], json!(1));
        Part::Json(match self {
            Host::Claude => {
                vec![
                    on("SessionStart"),
                    on_tools("PostToolUse", "Read|Edit|Write|NotebookEdit"),
                    on("Stop"),
                ]
            }
            Host::Codex => vec![on("SessionStart"), on("PostToolUse"), on("Stop")],
            Host::Gemini => vec![
                server("mcpServers"),
                on("SessionStart"),
                on_tools("AfterTool", "read_file|write_file|replace"),
                on("AfterAgent"),
                Setting::Renewed {
                    earlier: command(""),
                    command: usual.clone(),
                },
            ],
            Host::Cursor => {
                let on = |event| Setting::Hook(event, json!({"command": command("")}));
                vec![version(), on("sessionStart"), on("postToolUse"), on("stop")]
            }
            Host::Copilot => {
                // Its payloads do not name their event.
                let on = |event| {
                    let command = command(&format!(" {event}"));
                    Setting::Hook(
                        event,
                        json!({"type": "command", "command": command, "timeoutSec": timeout}),
                    )
                };
                vec![
                    version(),
                    on("sessionStart"),
                    on("postToolUse"),
                    on("agentStop"),
                ]
            }
            Host::Opencode => {
                return Part::Whole {
                    text: OPENCODE_PLUGIN.into(),
                    earlier: EARLIER_OPENCODE_PLUGIN.into(),
                };
            }
        })
    }
}

fn server(key: &'static str) -> Setting {
    Setting::Value(
        vec![key, "git-memory"],
        json!({"command": "git", "args": ["memory", "mcp"]}),
    )
}

fn opencode_server(repo: &Repo) -> (&'static str, Part) {
    let server = json!({"type": "local", "command": ["git", "memory", "mcp"]});
    let settings = vec![Setting::Value(vec!["mcp", "git-memory"], server)];
    if repo.root().join("opencode.jsonc").exists() {
        ("opencode.jsonc", Part::Jsonc(settings))
    } else {
        ("opencode.json", Part::Json(settings))
    }
}

fn skill() -> Part {
    Part::Whole {
        text: include_str!("../../../templates/agents/skill.md").to_owned(),
        earlier: include_str!("../../../templates/agents/0.1.0/skill.md").to_owned(),
    }
}

fn historian(first_key: &str) -> Part {
    let purpose = yaml::double_quoted(HISTORIAN_PURPOSE);
    let front_matter = format!("---\n{first_key}\ndescription: {purpose}\n---\n");
    Part::Whole {
        text: format!("{front_matter}\n# Historian\n\n{HISTORIAN}"),
        earlier: format!("{front_matter}{HISTORIAN}"),
    }
}

fn codex_historian() -> Part {
    let head = format!("name = \"historian\"\ndescription = \"{HISTORIAN_PURPOSE}\"");
    let text = format!("{head}\ndeveloper_instructions = '''\n{HISTORIAN}'''\n");
    Part::Whole {
        earlier: text.clone(),
        text,
    }
}
