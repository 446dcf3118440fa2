//! It leaves nothing behind, and holds nothing up.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::harness::{Repo, Text, has_program};

/// Commands and hooks that only read, as lines for the shell.
const READS: &str = r#"
    for command in brief recall "recall ledger" list types log status plan stale check doctor \
        outcomes export "review main" "why src/lib.rs" "consolidate --dry-run" \
        "handoff --dry-run" "import --dry-run" reindex "hooks status" "model status" brain mcp \
        "hook pre-commit" "hook post-commit" "hook pre-push"; do
        git memory $command < /dev/null || exit
    done
    for payload in ../payloads/*; do git memory hook claude < "$payload"; done"#;

fn in_use() -> Repo {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "ledger"]);
    repo.remember("One ledger", &["--anchor", "src/lib.rs#main", "--commit"]);
    repo.memory(&["hooks", "install"]);
    let payload = |event: &str, path: &str| {
        json!({"hook_event_name": event, "session_id": "s", "tool_input": {"file_path": path}})
            .to_string()
    };
    repo.write("../payloads/start", payload("SessionStart", ""));
    repo.write("../payloads/stop", payload("Stop", ""));
    for (name, path) in [
        ("code", "src/lib.rs"),
        ("refs", ".git/refs/heads/x"),
        ("outside", "../home/x"),
    ] {
        repo.write(&format!("../payloads/{name}"), payload("PostToolUse", path));
    }
    repo
}

#[test]
fn reading_leaves_no_file_and_no_process() {
    let repo = in_use();
    let state = || ["", "../home", ".git/refs", ".git/objects"].map(|folder| repo.files(folder));
    let before = state();
    let mut command = repo.command("sh", &["-c", READS]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let shell = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    #[cfg(unix)]
    let group = rustix::process::Pid::from_child(&shell);
    let done = shell.wait_with_output().unwrap();
    assert!(
        done.status.success(),
        "{}",
        String::from_utf8_lossy(&done.stderr)
    );
    String::from_utf8_lossy(&done.stdout).has("Recorded about src/lib.rs");
    #[cfg(unix)]
    assert!(
        rustix::process::test_kill_process_group(group).is_err(),
        "a process outlived its command"
    );
    assert_eq!(state(), before);
    assert_eq!(
        repo.try_git(&["fsck", "--strict", "--no-dangling"])
            .ok()
            .all(),
        ""
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs strace")]
fn nothing_opens_the_network_or_the_terminal() {
    if !has_program("strace") {
        return;
    }
    let repo = in_use();
    repo.work(&["One", "Two", "Three", "Four"]);
    let writes = "git commit --allow-empty -m Five && git push -q && git memory remember x && git \
        memory handoff";
    let script = format!("{writes} && {READS}");
    let traced = [
        "-f",
        "-o",
        "../calls",
        "-e",
        "trace=socket,openat",
        "sh",
        "-c",
        &script,
    ];
    repo.run("strace", &traced, b"")
        .ok()
        .stderr
        .has("5 commits on ledger with no handoff");
    repo.read("../calls")
        .has(".memory/config.yaml")
        .lacks("AF_INET")
        .lacks("/dev/tty");
}

#[test]
fn hooks_end_while_gits_stdin_is_held_open() {
    let repo = in_use();
    let script = "for n in 1 2 3 4 5; do git commit -q --allow-empty -m $n; done; git push -q";
    let mut command = repo.command("sh", &["-c", script]);
    let mut shell = command
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (_held_open, mut said) = (shell.stdin.take(), String::new());
    shell
        .stderr
        .take()
        .unwrap()
        .read_to_string(&mut said)
        .unwrap();
    assert!(shell.wait().unwrap().success());
    said.has("5 commits on ledger with no handoff")
        .has("this push includes 5 commits");
}

#[test]
fn an_old_commit_stays_free_of_memory() {
    let repo = in_use();
    repo.git(&["switch", "-qc", "old", "main"]);
    repo.work(&["Mend an old release"]);
    repo.git(&["push", "-q"]);
    repo.run("sh", &["-c", READS], b"").ok();
    assert!(!repo.exists(".memory"));
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn merges_and_rebases_go_on_without_the_binary_the_store_or_the_cache() {
    let harms: [fn(Repo) -> Repo; 3] = [
        |repo| repo.without_binary(),
        |repo| {
            repo.git(&["rm", "-rq", ".memory"]);
            repo
        },
        |repo| {
            repo.write(".git/memory-cache/entries.db", "garbage".repeat(1000));
            repo
        },
    ];
    for repo in harms.map(|harm| harm(in_use()).with_env("GIT_EDITOR", "true")) {
        repo.commit_file("notes.txt", "ours", "Ours");
        repo.git(&["switch", "-q", "main"]);
        repo.commit_file("notes.txt", "theirs", "Theirs");
        for (branch, operation) in [("merged", "merge"), ("rebased", "rebase")] {
            repo.git(&["switch", "-qc", branch, "ledger"]);
            repo.try_git(&[operation, "main"]).exits(1);
            repo.write("notes.txt", "both");
            repo.git(&["add", "notes.txt"]);
            repo.try_git(&[operation, "--continue"])
                .ok()
                .all()
                .lacks("git memory");
        }
    }
}
