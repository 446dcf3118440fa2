//! `setup` beside the real Prettier and markdownlint.

use serde_json::json;

use crate::harness::formatters::{has_formatters, passes_both, passes_markdownlint};
use crate::harness::{Repo, Text};
use crate::setup::{ALL, HOUSE_RULES, outdated, set_up_before_drafts, set_up_by_the_first_release};

#[test]
fn new_files_pass() {
    if has_formatters() {
        let repo = Repo::new();
        repo.memory(&ALL);
        passes_both(&repo);
    }
}

#[test]
fn files_that_passed_still_pass_and_come_back_in_a_teammates_clone() {
    if !has_formatters() {
        return;
    }
    let long = format!(
        "# Agents\n\n{}\n## Style\n\nBe brief.\n",
        "A long introduction.\n".repeat(300)
    );
    let repo = Repo::with_remote();
    for (path, content) in [
        ("AGENTS.md", long.as_str()),
        (
            "CLAUDE.md",
            "---\nowner: us\n---\n\n<!-- Read this first. -->\n\n# Claude\n\n## Style\n\n\
             Be brief.\n",
        ),
        ("GEMINI.md", "# Gemini\n\n- A list\n- at the end\n"),
        (
            ".github/copilot-instructions.md",
            "# Copilot\n\nBe _brief_.\n\n## Style\n\nVery.\n",
        ),
        (
            ".mcp.json",
            "{ \"mcpServers\": { \"db\": { \"command\": \"db\" } } }\n",
        ),
        (".vscode/mcp.json", "{\n  // Ours\n  \"servers\": {}\n}\n"),
        (
            ".claude/settings.json",
            "{ \"hooks\": { \"Stop\": [{ \"hooks\": [] }] } }\n",
        ),
        (
            ".codex/hooks.json",
            "{ \"hooks\": { \"Stop\": [] }, \"other\": [1, 2] }\n",
        ),
        (
            ".cursor/hooks.json",
            "{\n  \"hooks\": { \"stop\": [{ \"command\": \"make\" }] },\n  \"version\": 1\n}\n",
        ),
        (".gemini/settings.json", "{}\n"),
        ("opencode.jsonc", "{ \"theme\": \"dark\" }\n"),
    ] {
        repo.write(path, content);
    }
    passes_both(&repo);
    repo.commit("Configure agents");
    repo.memory(&ALL);
    passes_both(&repo);

    repo.commit("Set up");
    repo.git(&["push", "-q"]);
    let other = repo.teammate("other", &[]);
    other.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(other.git(&["diff", "HEAD~"]), "");
}

#[test]
fn the_section_takes_the_files_own_style() {
    if !has_formatters() {
        return;
    }
    for rules in [
        "Agents\n======\n\n* Be __brief__.\n\nStyle\n-----\n\nVery.\n",
        "# Agents #\n\n+ Be brief.\n",
    ] {
        let repo = Repo::new();
        repo.write("AGENTS.md", rules);
        repo.memory(&["setup", "--yes"]);
        passes_markdownlint(&repo);
    }
}

#[test]
fn after_prettier_there_is_nothing_to_change_and_everything_is_removed() {
    if !has_formatters() {
        return;
    }
    let options = [
        "--prose-wrap=always",
        "--no-semi",
        "--single-quote",
        "--use-tabs",
        "--arrow-parens=avoid",
    ];
    let current = Repo::new();
    current.write("AGENTS.md", HOUSE_RULES);
    current.memory(&ALL);
    let earlier = [set_up_by_the_first_release(), set_up_before_drafts()];
    let outdated_before = earlier.each_ref().map(outdated);
    for repo in earlier.iter().chain([&current]) {
        repo.run("prettier", &[&["--write", "."], &options[..]].concat(), b"")
            .ok();
    }
    let report = current.json(&ALL);
    assert_eq!(
        (&report["edits"], &report["kept"]),
        (&json!([]), &json!([]))
    );
    for (repo, before) in earlier.iter().zip(outdated_before) {
        repo.commit("Format");
        assert_eq!(outdated(repo), before);
        assert_eq!(repo.json(&ALL)["kept"], json!([]));
        for path in ["AGENTS.md", ".claude/agents/historian.md"] {
            repo.read(path).has("--draft");
        }
        assert_eq!(outdated(repo), [""; 0]);
        repo.git(&["restore", "."]);
    }
    for repo in earlier.iter().chain([&current]) {
        repo.memory(&["setup", "--remove", "--yes"]);
        repo.git(&["add", "-A"]);
        assert_eq!(repo.git(&["ls-files"]), "AGENTS.md\nsrc/lib.rs\n");
        assert_eq!(repo.read("AGENTS.md"), HOUSE_RULES);
    }
}
