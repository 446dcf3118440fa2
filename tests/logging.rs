//! `GIT_MEMORY_LOG`.

use serde_json::{Value, json};

use crate::harness::{Output, Repo, Text, made_up_key};

fn with_an_entry() -> Repo {
    let repo = Repo::new();
    repo.remember("Keep main empty", &["--anchor", "src/lib.rs", "--commit"]);
    repo
}

fn hook(repo: &Repo, payload: Value) -> Output {
    let input = payload.to_string();
    repo.run("git", &["memory", "hook", "claude"], input.as_bytes())
        .ok()
}

#[test]
fn it_is_off_unless_it_is_asked_for() {
    let repo = with_an_entry();
    for quiet in [
        repo.clone(),
        repo.with_env("RUST_LOG", "trace"),
        repo.with_env("GIT_MEMORY_LOG", ""),
        repo.with_env("GIT_MEMORY_LOG", "0"),
        repo.with_env("GIT_MEMORY_LOG", "off"),
        // Nothing goes wrong here.
        repo.with_env("GIT_MEMORY_LOG", "warn"),
    ] {
        assert_eq!(quiet.try_memory(&["why", "src/lib.rs"]).ok().stderr, "");
    }
    for word in ["debug", "1"] {
        let logged = repo.with_env("GIT_MEMORY_LOG", word);
        let output = logged.try_memory(&["why", "src/lib.rs"]).ok();
        output.stderr.has(" ms DEBUG ").has("blame");
    }
}

#[test]
fn it_leaves_stdout_as_it_is() {
    let repo = with_an_entry();
    let start = json!({"hook_event_name": "SessionStart"}).to_string();
    let hello =
        json!({"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}});
    let call = json!({"id": 2, "method": "tools/call", "params": {"name": "memory_brief"}});
    let session = format!("{hello}\n{call}\n");
    for (args, input) in [
        (&["memory", "brief"][..], ""),
        (&["memory", "--json", "why", "src/lib.rs"], ""),
        (&["memory", "hook", "claude"], &start),
        (&["memory", "mcp"], &session),
    ] {
        let plain = repo.run("git", args, input.as_bytes()).ok();
        let logged = repo.with_env("GIT_MEMORY_LOG", "debug");
        let logged = logged.run("git", args, input.as_bytes()).ok();
        assert_eq!(logged.stdout, plain.stdout.has("Keep main empty"));
        logged.stderr.has(" ms DEBUG ");
    }
}

#[test]
fn it_shows_no_credential_and_no_control_character() {
    let repo = Repo::new().with_env("GIT_MEMORY_LOG", "debug");
    let name = format!("notes {}\u{1b}[2J", made_up_key());
    repo.commit_file(&name, "Text.\n", "Add notes");
    let log = repo.try_memory(&["why", &name]).ok().stderr;
    log.has("notes ").lacks(&made_up_key()).lacks("\u{1b}");
}

#[test]
fn it_shows_what_an_agents_hook_passes_over() {
    let repo = with_an_entry();
    repo.write(".memory/lesson/broken.md", "---\nnever: closed\n");
    let damaged = repo.beside("damaged");
    damaged.write(".git", "gitdir: nowhere\n");
    let roots = [&repo.root, &damaged.root];
    let start = json!({"hook_event_name": "SessionStart", "workspace_roots": roots});

    let quiet = hook(&repo, start.clone());
    quiet.stdout.has("Keep main empty");
    assert_eq!(quiet.stderr, "");
    hook(&repo.with_env("GIT_MEMORY_LOG", "warn"), start)
        .stderr
        .has(&format!("cannot open {}", damaged.root.display()))
        .has("broken.md:1: the front matter is never closed");
}
