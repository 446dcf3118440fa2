//! `setup`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::{Repo, Text, each, has_program, symlink, text};
use crate::released::install_as_released;

pub const ALL: [&str; 8] = [
    "setup", "claude", "codex", "gemini", "cursor", "copilot", "opencode", "--yes",
];

/// The AGENTS.md that `set_up_by_the_first_release` began with.
pub const HOUSE_RULES: &str = "# Agents\n\nRun the tests.\n\n## Style\n\nBe brief.\n";

/// With the files that version 0.1.0 wrote for every host.
pub fn set_up_by_the_first_release() -> Repo {
    let repo = Repo::new();
    install_as_released(&repo, "agents");
    install_as_released(&repo, "section-among-house-rules");
    repo.commit("Set up");
    repo
}

/// With the last texts that taught nothing of drafts. Their layout was that of today's.
pub fn set_up_before_drafts() -> Repo {
    let earlier = |name: &str| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/templates/agents/earlier");
        std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
    };
    let repo = Repo::new();
    repo.memory(&ALL);
    let (open, close) = ("<!-- git-memory: begin -->", "<!-- git-memory: end -->");
    let section = format!("{open}\n\n{}\n{close}\n\n## Style", earlier("section-1.md"));
    repo.write("AGENTS.md", HOUSE_RULES.replace("## Style", &section));
    for path in repo.git(&["ls-files", "--others"]).lines() {
        let text = match path.rsplit('/').next().unwrap() {
            "SKILL.md" => earlier("skill-2.md"),
            "historian.toml" => earlier("historian-1.toml"),
            "historian.md" if path.starts_with(".opencode") => {
                earlier("historian-2.md").replace("name: historian", "mode: subagent")
            }
            "historian.md" | "historian.agent.md" => earlier("historian-2.md"),
            _ => continue,
        };
        repo.write(path, text);
    }
    repo.commit("Set up");
    repo
}

/// The files of which `doctor` says that `setup` would renew them.
pub fn outdated(repo: &Repo) -> Vec<String> {
    let mut problems = repo.json(&["doctor"])["problems"].take();
    let listed = problems.as_array_mut().unwrap();
    listed.retain(|problem| problem["code"] == "outdated_setup");
    each(&problems, "path")
}

fn lived_in() -> Repo {
    let repo = Repo::new();
    repo.write("AGENTS.md", "\u{feff}# Agents\r\n\r\nRun the tests.\r\n");
    symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    repo.write(
        ".claude/settings.json",
        "{\n\t\"hooks\": {\n\t\t\"Stop\": [\n\
        \t\t\t{\"hooks\": [{\"type\": \"command\", \"command\": \"make\"}]}\n\t\t]\n\t}\n}\n",
    );
    repo.write(".claude/agents/historian.md", "Our own.\n");
    repo.write(".codex/config.toml", "# Ours\nmodel = 'x'\n");
    repo.write(
        "opencode.jsonc",
        "{\n  // Ours\n  \"theme\": \"dark\",\n}\n",
    );
    repo.commit("Configure agents");
    repo
}

#[test]
fn it_shows_the_diff_keeps_what_is_there_and_removes_only_its_own() {
    let repo = lived_in();
    let before = repo.files("");
    repo.try_memory(&["setup"])
        .exits(4)
        .stdout
        .has("+## Project memory")
        .has(".codex/hooks.json")
        .lacks(".cursor");
    assert_eq!(repo.files(""), before);
    repo.memory(&ALL);
    assert_eq!(repo.json(&ALL)["edits"], json!([]));
    let agents = repo.read("AGENTS.md");
    agents
        .has("Run the tests.\r\n\r\n<!-- git-memory: begin -->\r\n\r\n## Project memory\r\n")
        .lacks("@AGENTS.md");
    assert!(agents.len() < 1600 && repo.read(".claude/agents/historian.md") == "Our own.\n");
    repo.read("opencode.jsonc").has("// Ours").has("git-memory");
    repo.commit("Set up");

    // A teammate's clone has no copy of the files as they were.
    repo.add_remote();
    let other = repo.teammate("other", &[]);
    other.memory(&["setup", "--remove", "claude", "codex", "--yes"]);
    assert!(
        other.exists(".mcp.json") && other.exists(".agents") && !other.exists(".claude/skills")
    );
    other.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(other.git(&["diff", "HEAD~"]), "");
    let skill = ".claude/skills/git-memory/SKILL.md";
    repo.write(skill, repo.read(skill) + "Our addition.\n");
    repo.memory(&["setup", "--remove", "--yes"])
        .has("Removed .mcp.json");
    repo.read(skill).has("Our addition.");
    repo.git(&["rm", "-qf", skill]);
    assert_eq!(repo.files(""), before);
}

/// The placeholders stay as they are, so a command may fail, but not for its syntax.
#[test]
fn every_command_that_agents_are_taught_is_one_that_we_take() {
    let repo = Repo::new();
    repo.memory(&["setup", "claude", "--yes"]);
    let taught = [
        "AGENTS.md",
        ".claude/skills/git-memory/SKILL.md",
        ".claude/agents/historian.md",
    ];
    let taught = taught.map(|path| repo.read(path)).concat();
    let spans = taught.split('`').skip(1).step_by(2);
    let commands = BTreeSet::from_iter(spans.filter_map(|span| span.strip_prefix("git memory ")));
    assert!(commands.len() > 20, "{commands:?}");
    for command in commands {
        let line = format!("git memory {}", command.replace("COMMAND", "learn"));
        let output = repo.run("sh", &["-c", &line], b"").all();
        output.lacks("unexpected argument");
        output
            .lacks("unrecognized subcommand")
            .lacks("not provided");
    }
    assert_eq!(repo.git(&["rev-list", "--count", "HEAD"]), "1\n");
}

#[test]
fn a_teammate_without_the_binary_is_never_blocked() {
    let repo = Repo::new();
    repo.memory(&ALL);
    let hooks = [
        (".claude/settings.json", "/hooks/PostToolUse/0/hooks/0"),
        (".codex/hooks.json", "/hooks/Stop/0/hooks/0"),
        (".gemini/settings.json", "/hooks/AfterTool/0/hooks/0"),
        (".cursor/hooks.json", "/hooks/stop/0"),
        (".github/hooks/git-memory.json", "/hooks/sessionStart/0"),
    ];
    for (file, place) in hooks {
        let command = text(
            &serde_json::from_str::<Value>(&repo.read(file))
                .unwrap()
                .pointer(place)
                .unwrap()["command"],
        );
        assert_eq!(
            repo.without_binary()
                .run("sh", &["-c", &command], b"{}")
                .ok()
                .stdout,
            ""
        );
    }
}

#[test]
fn the_opencode_plugin_adds_the_brief_to_the_first_system_message() {
    if has_program("node") {
        let repo = Repo::new();
        repo.remember("Keep main empty", &[]);
        repo.memory(&["setup", "opencode", "--yes"]);
        let script = repo.read(".opencode/plugins/git-memory.js")
            + "const system = ['Be good.']; await (await GitMemory({directory: \
               '.'}))['experimental.chat.system.transform']({sessionID: 's'}, {system}); \
               console.log(system.length, system[0])";
        let run = |repo: &Repo| {
            repo.run("node", &["--input-type=module"], script.as_bytes())
                .ok()
                .stdout
        };
        run(&repo).has("1 Be good.\n\n").has("Keep main empty");
        assert_eq!(run(&repo.without_binary()), "1 Be good.\n");
    }
}

#[test]
fn a_file_that_cannot_be_edited_stops_everything() {
    let repo = Repo::new();
    for (file, content, said) in [
        (".mcp.json", "{ broken", "not JSON"),
        (
            "AGENTS.md",
            "<!-- git-memory: begin -->\nMine.\n",
            "lost its end",
        ),
    ] {
        repo.write(file, content);
        let before = repo.files("");
        repo.error("invalid", &["setup", "claude", "--yes"])
            .has(file)
            .has(said);
        assert_eq!(repo.files(""), before);
    }
}

#[test]
fn geminis_hook_is_silent_without_the_binary_and_works_with_it() {
    let repo = Repo::new();
    repo.remember("Keep main empty", &[]);
    repo.memory(&["setup", "gemini", "--yes"]);
    let settings: Value = serde_json::from_str(&repo.read(".gemini/settings.json")).unwrap();
    let command = text(&settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]);
    // Version 0.1.0 finds its hooks by these words.
    command.has("git memory hook");
    let payload = br#"{"hook_event_name": "SessionStart"}"#;
    assert_eq!(
        repo.without_binary()
            .run("bash", &["-c", &command], payload)
            .ok()
            .all(),
        ""
    );
    repo.run("bash", &["-c", &command], payload)
        .ok()
        .stdout
        .has("Keep main empty");
}

#[test]
fn what_the_first_release_wrote_is_renewed_or_removed() {
    is_renewed_or_removed(&set_up_by_the_first_release(), 10);
}

#[test]
fn what_a_later_version_wrote_is_renewed_or_removed() {
    is_renewed_or_removed(&set_up_before_drafts(), 9);
}

fn is_renewed_or_removed(repo: &Repo, outdated_files: usize) {
    let fresh = Repo::new();
    fresh.write("AGENTS.md", HOUSE_RULES);
    fresh.memory(&ALL);
    assert_eq!(outdated(repo).len(), outdated_files);
    let report = repo.json(&ALL);
    assert_eq!(outdated(repo), [""; 0]);
    assert_eq!(report["kept"], json!([]));
    for path in repo.git(&["ls-files"]).lines() {
        assert_eq!(repo.read(path), fresh.read(path), "{path}");
    }
    // Hosts would ask for trust again.
    each(&report["edits"], "path")
        .join(" ")
        .lacks("hooks")
        .lacks(".claude/settings.json");

    repo.git(&["restore", "."]);
    repo.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(repo.git(&["diff", "--name-only", "HEAD~"]), "AGENTS.md\n");
    assert_eq!(repo.read("AGENTS.md"), HOUSE_RULES);
}

#[test]
fn an_earlier_text_that_someone_changed_is_theirs() {
    let repo = set_up_before_drafts();
    let changed = [
        "AGENTS.md",
        ".claude/agents/historian.md",
        ".agents/skills/git-memory/SKILL.md",
        ".codex/agents/historian.toml",
    ];
    for path in changed {
        repo.replace(path, "\nEntries ", "\nAsk finance.\n\nEntries ");
    }
    repo.commit("Add our own rule");
    assert_eq!(outdated(&repo).len(), 5);
    assert_eq!(repo.json(&ALL)["kept"], json!(changed));
    assert_eq!(repo.git(&[&["diff", "--"], &changed[..]].concat()), "");

    repo.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(
        repo.read("AGENTS.md"),
        HOUSE_RULES.replace("## Style", "Ask finance.\n\n## Style")
    );
    assert!(changed.iter().all(|path| repo.exists(path)));
}

#[test]
fn a_renewed_section_keeps_the_title_that_it_gave_the_file() {
    let repo = Repo::new();
    repo.memory(&["setup", "--yes"]);
    let current = repo.read("AGENTS.md") + "\n## Style\n\nBe brief.\n";
    let earlier = current.replace(
        include_str!("../templates/agents/section.md"),
        include_str!("../templates/agents/earlier/section-1.md"),
    );
    repo.write("AGENTS.md", earlier);
    assert_eq!(outdated(&repo), ["AGENTS.md"]);
    repo.memory(&["setup", "--yes"]);
    assert_eq!(repo.read("AGENTS.md"), current);
}

#[test]
fn text_typed_between_the_markers_is_kept_and_mentioned() {
    let repo = Repo::new();
    repo.write("AGENTS.md", HOUSE_RULES);
    repo.memory(&["setup", "codex", "--yes"]);
    repo.replace(
        "AGENTS.md",
        "\nEntries are context",
        "\nAsk finance about billing.\n\nEntries are context",
    );
    repo.replace(
        ".codex/config.toml",
        "# <<<",
        "startup_timeout_sec = 60\n# <<<",
    );
    let before = repo.files("");
    repo.try_memory(&["setup", "codex", "--yes"])
        .ok()
        .stderr
        .has("Kept your changes")
        .has("AGENTS.md");
    assert_eq!(repo.files(""), before);

    assert_eq!(
        repo.json(&["setup", "--remove", "--yes"])["kept"],
        json!(["AGENTS.md", ".codex/config.toml"])
    );
    assert_eq!(
        repo.read("AGENTS.md"),
        HOUSE_RULES.replace("## Style", "Ask finance about billing.\n\n## Style")
    );
    repo.read(".codex/config.toml")
        .has("[mcp_servers.git-memory]")
        .has("startup_timeout_sec = 60");
}

#[test]
fn a_clone_with_crlf_keeps_it() {
    for origin in [set_up_by_the_first_release(), set_up_before_drafts()] {
        origin.add_remote();
        let repo = origin.teammate("windows", &["-c", "core.autocrlf=true"]);
        assert_eq!(outdated(&repo), outdated(&origin));
        let renewed = each(&repo.json(&ALL)["edits"], "path");
        assert_eq!(renewed, each(&origin.json(&ALL)["edits"], "path"));
        assert_eq!(repo.json(&ALL)["edits"], json!([]));
        repo.git(&["ls-files", "--eol"])
            .lacks("w/lf")
            .lacks("w/mixed");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn a_file_that_changes_while_it_waits_for_a_yes_stops_everything() {
    let repo = Repo::new();
    let waiting = repo
        .on_terminal(&["memory", "setup", "claude"])
        .press("Make these changes?", "");
    repo.write(".claude/settings.json", "{\"model\": \"mine\"}\n");
    let before = repo.files("");
    let (succeeded, screen) = waiting.answer("", "y").finish();
    assert!(!succeeded);
    screen.has(".claude/settings.json has changed");
    assert_eq!(repo.files(""), before);
}

#[test]
fn a_teammates_removal_gives_back_every_byte() {
    let repo = Repo::with_remote();
    repo.write("AGENTS.md", "# Agents\n\nNo final line end.");
    repo.write("CLAUDE.md", "");
    repo.write(".codex/config.toml", "model = 'x'");
    repo.write(".mcp.json", "{\"mcpServers\":{}}");
    repo.write(".claude/settings.json", "{}\n");
    repo.write(
        ".cursor/hooks.json",
        "{ \"version\": 1, \"hooks\": { \"stop\": [] } }\n",
    );
    repo.commit("Configure agents");
    repo.memory(&ALL);
    repo.commit("Set up");
    repo.git(&["push", "-q"]);
    for (name, setting) in [
        ("linux", "core.autocrlf=false"),
        ("windows", "core.autocrlf=true"),
    ] {
        let other = repo.teammate(name, &["-c", setting]);
        other.memory(&["setup", "--remove", "--yes"]);
        assert_eq!(other.git(&["diff", "HEAD~"]), "");
    }
    let shallow = repo.teammate("shallow", &["--depth=1"]);
    shallow.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(shallow.read("AGENTS.md"), "# Agents\n\nNo final line end.");
    assert_eq!(shallow.read(".codex/config.toml"), "model = 'x'");
}

#[test]
fn other_agents_files_are_pointed_at_agents_md_and_get_their_bytes_back() {
    let repo = Repo::with_remote();
    let utf16 = "\u{feff}Be brief.\r\n".encode_utf16();
    repo.write(".cursorrules", "Use pnpm.\r\nNo final line end.");
    repo.write(
        ".windsurfrules",
        Vec::from_iter(utf16.flat_map(u16::to_le_bytes)),
    );
    repo.write(".clinerules/style.md", "A folder of rules.\n");
    symlink(".cursorrules", repo.root.join(".rules")).unwrap();
    repo.commit("Add rules");
    let before = repo.files("");
    repo.try_memory(&["init", "--dry-run"])
        .ok()
        .stderr
        .has("point .cursorrules, .windsurfrules at AGENTS.md");
    repo.try_memory(&["setup"]).exits(4);
    assert_eq!(repo.files(""), before);

    repo.memory(&["setup", "--yes"])
        .has("Changed .windsurfrules");
    let rules = repo.read(".cursorrules");
    rules.has("line end.\r\n\r\n<!-- git-memory: begin -->\r\n\r\nRead AGENTS.md");
    assert_eq!(rules.matches("AGENTS.md").count(), 1);
    assert!(!repo.exists(".roorules"));
    assert_eq!(repo.json(&["setup", "--yes"])["edits"], json!([]));
    repo.commit("Set up");
    repo.git(&["push", "-q"]);

    // Windsurf's pointer still needs the section.
    repo.memory(&["setup", "--remove", "cursor", "--yes"]);
    repo.read(".cursorrules").lacks("AGENTS.md");
    repo.read("AGENTS.md").has("Project memory");
    repo.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(repo.files(""), before);
    let other = repo.teammate("other", &[]);
    other.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(other.git(&["diff", "HEAD~"]), "");
}

#[test]
fn another_agents_file_that_cannot_be_edited_is_named_and_stops_nothing() {
    let repo = Repo::new();
    repo.write(".cursorrules", b"Caf\xe9 rules\n");
    repo.write("../outside", "Theirs.\n");
    symlink("../outside", repo.root.join(".clinerules")).unwrap();
    repo.write(".windsurfrules", "Ours.\n");
    repo.memory(&["setup", "claude", "--yes"]).lacks("rules");
    let report = repo.json(&["setup", "--yes"]);
    assert_eq!(
        each(&report["skipped"], "path"),
        [".cursorrules", ".clinerules"]
    );
    assert_eq!(repo.read("../outside"), "Theirs.\n");
    repo.read(".windsurfrules").has("AGENTS.md");
}

#[test]
fn a_file_that_only_gets_a_pointer_is_never_deleted() {
    let repo = Repo::with_remote();
    repo.write(".clinerules", "");
    repo.commit_file(".rules", "\n", "Add rules");
    repo.memory(&["setup", "--yes"]);
    repo.commit("Set up");
    repo.push();
    let other = repo.teammate("other", &["--depth=1"]);
    other.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(other.read(".clinerules"), "");
    assert_eq!(other.read(".rules").trim(), "");
    assert!(!other.exists("AGENTS.md"));
}
