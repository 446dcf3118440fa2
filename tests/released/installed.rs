//! The hook files that the release installed keep working with this binary, and it can take them out.

use serde_json::{Value, json};

use super::pinned;
use crate::harness::{Repo, Text, has_program, text};

/// Lays down the files of one installation, as the release left them.
pub fn install_as_released(repo: &Repo, installation: &str) {
    let all: Value = serde_json::from_str(&pinned("installed.json")).unwrap();
    for (path, content) in all[installation].as_object().unwrap() {
        if path.contains("/pre-") || path.contains("/post-") {
            repo.write_script(path, &text(content));
        } else {
            repo.write(path, text(content));
        }
    }
}

/// `wire` is the command that makes git run the installed files.
fn git_hooks_still_work(installation: &str, wire: &str) {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "side"]);
    install_as_released(&repo, installation);
    repo.commit("Add the hooks");
    repo.run("sh", &["-c", wire], b"").ok();

    repo.git(&["config", "memory.remindAfter", "1"]);
    repo.wait_days(1);
    repo.work(&["One"]).has("on side with no handoff");
    repo.git(&["config", "memory.requireHandoff", "true"]);
    repo.try_git(&["push", "-q", "origin", "side"])
        .exits(1)
        .all()
        .has("stopped the push");
    repo.write(".memory/lesson/broken.md", "---\nid: a: b\n---\n");
    repo.git(&["add", "-A"]);
    repo.try_git(&["commit", "-m", "Broken"])
        .exits(1)
        .all()
        .has("broken.md:2");
    for hook in repo.json(&["hooks", "status"])["hooks"].as_array().unwrap() {
        assert_eq!(hook["runs"], true, "{hook}");
    }

    repo.memory(&["hooks", "uninstall"]);
    repo.commit("Nothing checks this now");
    repo.git(&["push", "-q", "origin", "side"]);
    repo.try_git(&["grep", "git-memory"]).exits(1);
}

#[test]
fn the_shims() {
    git_hooks_still_work("shim", "true");
}

#[test]
fn the_scripts_in_a_tracked_folder() {
    git_hooks_still_work("hooks-folder", "git config core.hooksPath githooks");
}

#[test]
fn the_husky_scripts() {
    if has_program("husky") {
        git_hooks_still_work("husky", "husky");
    }
}

#[test]
fn the_lefthook_commands() {
    if has_program("lefthook") {
        for installation in ["lefthook", "lefthook-toml", "lefthook-json"] {
            git_hooks_still_work(installation, "lefthook install");
        }
    }
}

#[test]
fn the_pre_commit_jobs() {
    if has_program("pre-commit") {
        git_hooks_still_work(
            "pre-commit",
            "pre-commit install -t pre-commit -t post-commit -t pre-push",
        );
    }
}

#[test]
fn the_agents_hooks() {
    let repo = Repo::new();
    repo.remember("Keep main empty", &["--commit"]);
    install_as_released(&repo, "agents");
    let grouped = "/hooks/SessionStart/0/hooks/0/command";
    let flat = "/hooks/sessionStart/0/command";
    let specific = "/hookSpecificOutput/additionalContext";
    let hosts = [
        (
            ".claude/settings.json",
            grouped,
            json!({"hook_event_name": "SessionStart"}),
            specific,
        ),
        (
            ".codex/hooks.json",
            grouped,
            json!({"hook_event_name": "SessionStart"}),
            specific,
        ),
        (
            ".gemini/settings.json",
            grouped,
            json!({"hook_event_name": "SessionStart"}),
            specific,
        ),
        (
            ".cursor/hooks.json",
            flat,
            json!({"hook_event_name": "sessionStart"}),
            "/additional_context",
        ),
        (
            ".github/hooks/git-memory.json",
            flat,
            json!({"sessionId": "s"}),
            "/additionalContext",
        ),
    ];
    for (file, command_at, payload, context_at) in hosts {
        let settings: Value = serde_json::from_str(&repo.read(file)).unwrap();
        let command = text(settings.pointer(command_at).unwrap());
        let output = repo
            .run("sh", &["-c", &command], payload.to_string().as_bytes())
            .ok();
        let answer: Value = serde_json::from_str(&output.stdout).unwrap();
        text(answer.pointer(context_at).unwrap()).has("Keep main empty");
    }
    let payload = br#"{"hook_event_name": "SessionStart"}"#;
    repo.run("git", &["memory", "hook", "opencode"], payload)
        .ok()
        .stdout
        .has("Keep main empty");

    repo.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}
