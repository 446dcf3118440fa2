//! `setup`.

use serde_json::Value;

use crate::harness::{Repo, Text, has_program, text};

const ALL: [&str; 8] = ["setup", "claude", "codex", "gemini", "cursor", "copilot", "opencode", "--yes"];

fn lived_in() -> Repo {
    let repo = Repo::new();
    repo.write("AGENTS.md", "\u{feff}# Agents\r\n\r\nRun the tests.\r\n");
    std::os::unix::fs::symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    repo.write(".claude/settings.json", "{\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\"hooks\": [{\"type\": \"command\", \"command\": \"make\"}]}\n\t\t]\n\t}\n}\n");
    repo.write(".claude/agents/historian.md", "Our own.\n");
    repo.write(".codex/config.toml", "# Ours\nmodel = 'x'\n");
    repo.write("opencode.jsonc", "{\n  // Ours\n  \"theme\": \"dark\",\n}\n");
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
    assert_eq!(repo.json(&ALL)["edits"], serde_json::json!([]));
    let agents = repo.read("AGENTS.md");
    agents.has("Run the tests.\r\n<!-- git-memory: begin -->\r\n## Project memory\r\n").lacks("@AGENTS.md");
    assert!(agents.len() < 1500 && repo.read(".claude/agents/historian.md") == "Our own.\n");
    repo.read("opencode.jsonc").has("// Ours").has("git-memory");
    repo.commit("Set up");

    // A teammate's clone has no copy of the files as they were.
    repo.add_remote();
    let other = repo.teammate("other", &[]);
    other.memory(&["setup", "--remove", "claude", "codex", "--yes"]);
    assert!(other.exists(".mcp.json") && other.exists(".agents") && !other.exists(".claude/skills"));
    other.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(other.git(&["diff", "HEAD~"]), "");
    let skill = ".claude/skills/git-memory/SKILL.md";
    repo.write(skill, repo.read(skill) + "Our addition.\n");
    repo.memory(&["setup", "--remove", "--yes"]).has("Removed .mcp.json");
    repo.read(skill).has("Our addition.");
    repo.git(&["rm", "-qf", skill]);
    assert_eq!(repo.files(""), before);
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
            &serde_json::from_str::<Value>(&repo.read(file)).unwrap().pointer(place).unwrap()["command"],
        );
        assert_eq!(repo.without_binary().run("sh", &["-c", &command], b"{}").ok().stdout, "");
    }
}

#[test]
fn the_opencode_plugin_brings_the_brief() {
    if has_program("node") {
        let repo = Repo::new();
        repo.remember("Keep main empty", &[]);
        repo.memory(&["setup", "opencode", "--yes"]);
        let script = repo.read(".opencode/plugins/git-memory.js")
            + "const system = []; await (await GitMemory({directory: '.'}))['experimental.chat.system.transform']({sessionID: 's'}, {system}); console.log(system.join())";
        let run = |repo: &Repo| repo.run("node", &["--input-type=module"], script.as_bytes()).ok().stdout;
        run(&repo).has("Keep main empty");
        assert_eq!(run(&repo.without_binary()), "\n");
    }
}

#[test]
fn a_file_that_cannot_be_edited_stops_everything() {
    let repo = Repo::new();
    for (file, content, said) in [
        (".mcp.json", "{ broken", "not JSON"),
        ("AGENTS.md", "<!-- git-memory: begin -->\nMine.\n", "lost its end"),
    ] {
        repo.write(file, content);
        let before = repo.files("");
        repo.error("invalid", &["setup", "claude", "--yes"]).has(file).has(said);
        assert_eq!(repo.files(""), before);
    }
}
