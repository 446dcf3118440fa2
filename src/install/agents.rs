//! `setup`: what each agent host needs in the repository. All of it is harmless without the binary.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::block::{HASH, HTML};
use super::edit::Edit;
use super::json::Json;
use super::managers::add_toml_table;
use super::shim::text_of;
use crate::entry::{encoding, markdown, yaml};
use crate::git::{Repo, real_path};

const LONGEST_INTRODUCTION: usize = 4000;
const AGENTS: &str = "AGENTS.md";
const HISTORIAN: &str = include_str!("../../templates/agents/historian.md");
const HISTORIAN_PURPOSE: &str = "Answers why things are as they are from the project's memory and history, and records decisions and lessons without duplicates.";
const SHARED_SKILL: &str = ".agents/skills/git-memory/SKILL.md";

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

#[derive(Serialize)]
pub struct Setup {
    pub hosts: Vec<Host>,
    pub edits: Vec<Edit>,
    pub removed: bool,
}

enum Part {
    Section,
    /// A line that leads a host from its own instructions to AGENTS.md.
    Pointer(&'static str),
    /// A file that is ours alone.
    Whole(String),
    Toml(&'static str),
    Json(Vec<Setting>),
}

enum Setting {
    Value(Vec<&'static str>, Value),
    /// An item in the list of an event's hooks.
    Hook(&'static str, Value),
}

impl Host {
    pub const ALL: [Host; 6] =
        [Host::Claude, Host::Codex, Host::Gemini, Host::Cursor, Host::Copilot, Host::Opencode];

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
            Host::Copilot => &[".github/copilot-instructions.md", ".github/hooks", ".github/instructions"],
            Host::Opencode => &["opencode.json", "opencode.jsonc", ".opencode"],
        };
        signs.iter().any(|sign| repo.root().join(sign).exists())
    }

    pub fn is_set_up(self, repo: &Repo) -> bool {
        text_of(&repo.root().join(self.hook_file())).contains(if self == Host::Opencode {
            "git-memory"
        } else {
            "git memory hook"
        })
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

    fn parts(self, repo: &Repo) -> Vec<(&'static str, Part)> {
        // Hosts tie trust to these strings, so they never change. The `exit 0` is for a teammate without the binary.
        let command = |event: &str| format!("git memory hook {}{event}; exit 0", self.name());
        let nested = |event, matcher: Option<&str>, timeout: u32| {
            let hooks = json!([{"type": "command", "command": command(""), "timeout": timeout}]);
            Setting::Hook(
                event,
                matcher.map_or_else(
                    || json!({"hooks": hooks}),
                    |matcher| json!({"matcher": matcher, "hooks": hooks}),
                ),
            )
        };
        let server = |key| {
            Setting::Value(vec![key, "git-memory"], json!({"command": "git", "args": ["memory", "mcp"]}))
        };
        let versioned = |hooks: [Setting; 3]| {
            Part::Json([Setting::Value(vec!["version"], json!(1))].into_iter().chain(hooks).collect())
        };
        let skill = || Part::Whole(include_str!("../../templates/agents/skill.md").to_owned());
        let historian = |key: &str| {
            Part::Whole(format!(
                "---\n{key}\ndescription: {}\n---\n{HISTORIAN}",
                yaml::double_quoted(HISTORIAN_PURPOSE)
            ))
        };
        let hooks = self.hook_file();
        match self {
            Host::Claude => vec![
                ("CLAUDE.md", Part::Pointer("@AGENTS.md")),
                (".mcp.json", Part::Json(vec![server("mcpServers")])),
                (hooks, Part::Json(vec![nested("SessionStart", None, 30), nested("PostToolUse", Some("Read|Edit|Write|NotebookEdit"), 30), nested("Stop", None, 30)])),
                (".claude/skills/git-memory/SKILL.md", skill()),
                (".claude/agents/historian.md", historian("name: historian")),
            ],
            Host::Codex => vec![
                (".codex/config.toml", Part::Toml("[mcp_servers.git-memory]\ncommand = \"git\"\nargs = [\"memory\", \"mcp\"]")),
                (hooks, Part::Json(vec![nested("SessionStart", None, 30), nested("PostToolUse", None, 30), nested("Stop", None, 30)])),
                (SHARED_SKILL, skill()),
                (".codex/agents/historian.toml", Part::Whole(format!("name = \"historian\"\ndescription = \"{HISTORIAN_PURPOSE}\"\ndeveloper_instructions = '''\n{HISTORIAN}'''\n"))),
            ],
            Host::Gemini => vec![
                ("GEMINI.md", Part::Pointer("@./AGENTS.md")),
                (hooks, Part::Json(vec![server("mcpServers"), nested("SessionStart", None, 30_000), nested("AfterTool", Some("read_file|write_file|replace"), 30_000), nested("AfterAgent", None, 30_000)])),
                (SHARED_SKILL, skill()),
                (".gemini/agents/historian.md", historian("name: historian")),
            ],
            Host::Cursor => vec![
                (".cursor/mcp.json", Part::Json(vec![server("mcpServers")])),
                (hooks, versioned(["sessionStart", "postToolUse", "stop"].map(|event| Setting::Hook(event, json!({"command": command("")}))))),
                (SHARED_SKILL, skill()),
                (".cursor/agents/historian.md", historian("name: historian")),
            ],
            Host::Copilot => vec![
                (".github/copilot-instructions.md", Part::Pointer("Follow the section *Project memory* in AGENTS.md.")),
                (".mcp.json", Part::Json(vec![server("mcpServers")])),
                (".vscode/mcp.json", Part::Json(vec![server("servers")])),
                // Its payloads do not name their event.
                (hooks, versioned(["sessionStart", "postToolUse", "agentStop"].map(|event| {
                    Setting::Hook(event, json!({"type": "command", "command": command(&format!(" {event}")), "timeoutSec": 30}))
                }))),
                (SHARED_SKILL, skill()),
                (".github/agents/historian.agent.md", historian("name: historian")),
            ],
            Host::Opencode => vec![
                (
                    if repo.root().join("opencode.jsonc").exists() { "opencode.jsonc" } else { "opencode.json" },
                    Part::Json(vec![Setting::Value(vec!["mcp", "git-memory"], json!({"type": "local", "command": ["git", "memory", "mcp"]}))]),
                ),
                (hooks, Part::Whole(include_str!("../../templates/agents/opencode-plugin.js").to_owned())),
                (SHARED_SKILL, skill()),
                (".opencode/agents/historian.md", historian("mode: subagent")),
            ],
        }
    }
}

impl Setup {
    /// With no host named: those that the project uses, or for a removal all.
    pub fn plan(repo: &Repo, named: &[Host], remove: bool) -> Result<Setup> {
        let is_meant =
            |host: &Host| if named.is_empty() { remove || host.is_used(repo) } else { named.contains(host) };
        let (hosts, others): (Vec<Host>, Vec<Host>) = Host::ALL.into_iter().partition(is_meant);
        let parts = |host: &Host| [(AGENTS, Part::Section)].into_iter().chain(host.parts(repo));
        // What a host that stays still needs is not removed. Nor is a file edited twice, under the name of a link.
        let staying = others.iter().filter(|host| remove && host.is_set_up(repo));
        let mut seen: std::collections::HashSet<_> =
            staying.flat_map(parts).map(|(path, _)| real_path(&repo.root().join(path))).collect();
        let mut edits = Vec::new();
        for (path, part) in [(AGENTS, Part::Section)].into_iter().chain(hosts.iter().flat_map(parts)) {
            let file = repo.root().join(path);
            if seen.insert(real_path(&file)) {
                edits.extend(if remove {
                    Edit::removing(repo, &file, |text| part.remove(text))?
                } else {
                    Edit::adding(repo, &file, |text| part.add(text))?
                });
            }
        }
        Ok(Setup { hosts, edits, removed: remove })
    }

    pub fn apply(&self, repo: &Repo) -> Result<()> {
        self.edits.iter().try_for_each(|edit| edit.apply(repo))
    }
}

impl Part {
    fn add(&self, text: &str) -> Result<String> {
        Ok(match self {
            Part::Section => at_top(text, include_str!("../../templates/agents/section.md"))?,
            Part::Pointer(line) if text.contains("@AGENTS.md") || text.contains(line) => text.to_owned(),
            Part::Pointer(line) => at_top(text, line)?,
            // One that is there is someone's own, or ours with their changes.
            Part::Whole(ours) => if text.is_empty() { ours } else { text }.to_owned(),
            Part::Toml(_) if text.contains("git-memory") => text.to_owned(),
            Part::Toml(table) => add_toml_table(text, table)?,
            Part::Json(settings) => {
                let json = Json::parse(text)?;
                for setting in settings {
                    match setting {
                        Setting::Value(path, value) => json.add(path, value)?,
                        Setting::Hook(event, item) => {
                            json.add_item(&["hooks", event], item, "git memory hook")?
                        }
                    }
                }
                json.text()
            }
        })
    }

    fn remove(&self, text: &str) -> Result<String> {
        Ok(match self {
            Part::Section | Part::Pointer(_) => HTML.remove(text)?,
            Part::Whole(ours) => if encoding::unix_lines(text) == *ours { "" } else { text }.to_owned(),
            Part::Toml(_) => HASH.remove(text)?,
            Part::Json(_) if !text.contains("git-memory") && !text.contains("git memory hook") => {
                text.to_owned()
            }
            Part::Json(settings) => {
                let json = Json::parse(text)?;
                for setting in settings.iter().rev() {
                    match setting {
                        Setting::Value(path, _) if path.len() > 1 || json.keys() == 1 => json.remove(path),
                        Setting::Value(..) => {}
                        Setting::Hook(event, _) => json.remove_items(&["hooks", event], "git memory hook"),
                    }
                }
                json.text()
            }
        })
    }
}

/// Hosts drop the end of a long file. The block goes below a short introduction, which would otherwise fall under
/// our heading. One that is there already is renewed where it stands.
fn at_top(text: &str, lines: &str) -> Result<String> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let front_matter = markdown::lines(text)
        .skip(1)
        .find(|(_, line)| is_fence(line))
        .filter(|_| text.lines().next().is_some_and(is_fence));
    let title = markdown::lines(text).next().filter(|(_, line)| line.starts_with("# "));
    let top = front_matter.or(title).map_or(0, |(at, line)| at + line.len());
    let first_section =
        markdown::headings(&text[top..]).first().map_or(text.len(), |heading| top + heading.range.start);
    let top = if first_section <= LONGEST_INTRODUCTION { first_section } else { top };
    let offset = HTML.find(text)?.first().map_or(top, |block| block.start);
    Ok(HTML.insert(&HTML.remove(text)?, offset, 0, &encoding::unix_lines(lines)))
}
