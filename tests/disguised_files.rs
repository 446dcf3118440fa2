//! Files that are not the plain ones they seem: links, filtered and ignored files, and other
//! worktrees'.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::harness::{Repo, Text, each, has_program, made_up_key, symlink};

#[test]
fn nothing_is_read_through_a_linked_store() {
    let repo = Repo::new();
    repo.write("../outside/decision/private.md", "# Private\n");
    repo.write("../outside/config.yaml", "types:\n  - name: private\n");
    symlink("../outside", repo.root.join(".memory")).unwrap();
    repo.error("not_found", &["show", ".memory/decision/private.md"]);
    repo.try_memory(&["types"])
        .ok()
        .all()
        .lacks("private")
        .has("symbolic link");
    repo.error("invalid", &["remember", "New"])
        .has("symbolic link");
}

/// Whether a command ends by itself. Only a hang takes a minute.
fn ends(repo: &Repo, command: &str) -> bool {
    let mut command = repo.command("git-memory", &[command]);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while child.try_wait().unwrap().is_none() {
        if Instant::now() > deadline {
            child.kill().unwrap();
            child.wait().unwrap();
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_ne!(child.wait().unwrap().code(), Some(101), "it panicked");
    true
}

#[test]
#[cfg_attr(windows, ignore = "needs a named pipe")]
fn other_tools_settings_are_not_read_from_outside_or_from_a_pipe() {
    for name in [
        ".adr-dir",
        ".log4brains.yml",
        ".brain-link",
        "lefthook.yml",
        ".husky/pre-commit",
        "CLAUDE.md",
    ] {
        let repo = Repo::new();
        repo.run("sh", &["-c", "mkdir .husky && mkfifo ../pipe"], b"")
            .ok();
        symlink(repo.beside("pipe").root, repo.root.join(name)).unwrap();
        for command in ["init", "doctor"] {
            // Opening the pipe would wait for ever.
            assert!(ends(&repo, command), "{name}");
        }
    }
}

#[test]
fn a_link_in_the_store_that_is_checked_out_as_text_stays_as_it_is() {
    let origin = Repo::new();
    origin.write("docs/rule.md", "# A rule\n");
    origin.remember("Real", &["-t", "lesson"]);
    symlink(
        "../../docs/rule.md",
        origin.root.join(".memory/lesson/rule.md"),
    )
    .unwrap();
    origin.commit("Link a rule");
    origin.add_remote();
    let repo = origin.teammate("windows", &["-c", "core.symlinks=false"]);
    assert_eq!(repo.titles(&["list"]), ["Real"]);
    repo.memory(&["check", "--fix"]).has("symbolic link");
    repo.error("not_found", &["edit", ".memory/lesson/rule.md", "--pin"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

/// Decisions are encrypted, and `side` is checked out.
fn encrypted() -> Repo {
    let repo = Repo::new();
    repo.run("git-crypt", &["init"], b"").ok();
    repo.commit_file(
        ".gitattributes",
        ".memory/decision/** filter=git-crypt diff=git-crypt\n",
        "Encrypt",
    );
    repo.memory(&["hooks", "install"]);
    repo.add_remote();
    repo.git(&["switch", "-qc", "side"]);
    repo.remember(
        "Vendor",
        &[
            "-t",
            "decision",
            "-m",
            "They give us a third off.",
            "--commit",
        ],
    );
    repo.git(&["push", "-q"]);
    repo
}

#[test]
fn encrypted_entries_read_like_plain_ones_and_stay_out_of_comments() {
    if !has_program("git-crypt") {
        return;
    }
    let repo = encrypted();
    repo.git(&["grep", "-l", "GITCRYPT", "HEAD"]).has("vendor");
    assert_eq!(repo.entry("vendor")["standing"], "branch");
    for command in [
        &["review"][..],
        &["log", "-p"],
        &["list", "--full", "--at", "HEAD"],
    ] {
        repo.memory(command).has("a third off");
    }
    repo.memory(&["review", "--format", "markdown"])
        .has("An encrypted entry")
        .lacks("third")
        .lacks("Vendor");

    repo.write(".memory/decision/key.md", made_up_key());
    repo.git(&["add", "-A"]);
    repo.try_git(&["commit", "-m", "Leak"])
        .exits(1)
        .stderr
        .has("key.md:1: error: this line holds");
}

#[test]
fn a_locked_clone_says_so_and_commits_nothing_in_the_clear() {
    if !has_program("git-crypt") {
        return;
    }
    let locked = encrypted().teammate("locked", &["--branch", "side"]);
    locked
        .memory(&["check"])
        .has("warning")
        .has("git-crypt unlock");
    locked
        .memory(&["review", "origin/main", "--fail-on", "invalid"])
        .has("this clone is locked");
    locked
        .error("invalid", &["show", "vendor"])
        .has("git-crypt unlock");
    locked.remember("Not secret", &["-t", "lesson", "--commit"]);
    locked
        .error(
            "invalid",
            &["remember", "Secret", "-t", "decision", "--commit"],
        )
        .has("in the clear");
    locked.memory(&["hooks", "install"]);
    locked.git(&["add", "-A"]);
    locked
        .try_git(&["commit", "-m", "Leak"])
        .exits(1)
        .stderr
        .has("in the clear");
}

#[test]
fn an_entry_that_is_ignored_by_accident_is_named_and_committed() {
    for (rule, command) in [
        ("*credentials*", &["remember", "Rotate credentials"][..]),
        ("task/", &["task", "add", "Rotate them"]),
        ("20*", &["handoff", "-m", "Rotated."]),
    ] {
        let repo = Repo::new();
        repo.commit_file(".gitignore", &format!("{rule}\n"), "Ignore");
        let said = repo.try_memory(command).ok().stderr;
        said.has(&format!(
            "git ignores this file because of `{rule}` in .gitignore, line 1"
        ));
        repo.memory(&["doctor"]).has("git ignores this file");
        repo.try_memory(&["remember", "More credentials", "--commit"])
            .ok()
            .stderr
            .lacks("ignores");
        assert_eq!(
            each(&repo.json(&["list"])["entries"], "standing"),
            ["merged", "merged"]
        );
    }
}

#[test]
fn the_hint_for_an_ignored_entry_works_from_any_folder() {
    let repo = Repo::new();
    repo.commit_file(".gitignore", "*credentials*\nconfig.yaml\n", "Ignore");
    repo.remember("Rotate credentials", &[]);
    for hint in each(&repo.json(&["check"])["problems"], "hint") {
        repo.inside("src").follow_hint(&hint);
    }
    repo.git(&["ls-files"])
        .has("rotate-credentials")
        .has(".memory/config.yaml");
}

#[test]
fn what_is_ignored_on_purpose_stays_out() {
    let repo = Repo::new();
    repo.commit_file(".gitignore", ".memory/handoff/\n*.local.md\n", "Ignore");
    repo.write(".memory/notes.local.md", "# Mine\n");
    repo.try_memory(&["handoff", "-m", "Mine too."])
        .ok()
        .stderr
        .lacks("ignores");
    repo.error("git", &["handoff", "--commit"])
        .has("`.memory/handoff/` in .gitignore");
    repo.remember("Shared", &["--commit"]);
    repo.git(&["ls-files"])
        .has("shared")
        .lacks("local")
        .lacks("handoff");
}

#[test]
fn a_store_under_a_rule_for_dot_folders_works_once_it_is_tracked() {
    let repo = Repo::new();
    repo.write(".git/info/exclude", ".*\n");
    repo.error("git", &["remember", "One", "--commit"])
        .has("git ignores .memory/ because of `.*`");
    repo.memory(&["doctor"]).has("git ignores the store");
    repo.git(&["add", "--force", ".memory"]);
    repo.commit("Track the store");
    repo.remember("Two", &["--commit"]);
    repo.memory(&["forget", "one", "--commit"]);
    assert_eq!(
        each(&repo.json(&["list", "--all"])["entries"], "standing"),
        ["merged", "merged"]
    );
}

#[test]
fn an_anchor_that_teammates_cannot_have_is_named_or_refused() {
    let repo = Repo::new();
    repo.commit_file(".gitignore", "build/\nmy trees/\n", "Ignore");
    repo.write("build/out.rs", "fn main() {}\n");
    let said = repo
        .try_memory(&["remember", "Generated", "--anchor", "build/out.rs#main"])
        .ok()
        .stderr;
    said.has("in other clones the anchor is gone");
    repo.git(&["worktree", "add", "-q", "my trees/side"]);
    let refusal = repo.error(
        "invalid",
        &[
            "remember",
            "Elsewhere",
            "--anchor",
            "my trees/side/src/lib.rs#main",
        ],
    );
    repo.follow_hint(refusal.has("is in another worktree"));
}
