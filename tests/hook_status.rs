//! `hooks status` and `doctor` name the real reason why a hook does not run, and a remedy that
//! works.

use crate::harness::{Repo, Text, has_program, text};

/// Returns the hint.
#[track_caller]
fn obstacle(repo: &Repo, reason: &str) -> String {
    let status = repo.json(&["hooks", "status"]);
    let hook = &status["hooks"][2];
    assert_eq!(hook["runs"], false);
    text(&hook["obstacle"]["reason"]).has(reason);
    repo.memory(&["hooks", "status"]).has(reason);
    repo.memory(&["doctor"]).has(reason);
    text(&hook["obstacle"]["hint"])
}

#[test]
fn each_hint_makes_the_hook_run() {
    for (spoil, reason) in [
        ("rm .git/hooks/pre-push", "not installed"),
        (
            "chmod -x .git/hooks/pre-push",
            ".git/hooks/pre-push is not executable",
        ),
        (
            "echo 'exit 0' > .git/hooks/pre-push",
            "is another hook, and does not run git-memory",
        ),
        (
            "git config core.hooksPath 'my hooks'",
            "core.hooksPath now sends git to my hooks",
        ),
    ] {
        if cfg!(windows) && spoil.starts_with("chmod") {
            // A file there has no bit that makes it executable.
            continue;
        }
        let repo = Repo::with_remote();
        repo.memory(&["hooks", "install"]);
        repo.run("sh", &["-c", spoil], b"").ok();
        repo.inside("src").follow_hint(&obstacle(&repo, reason));
        repo.work(&["One"]);
        repo.try_git(&["push", "-q"]).ok().stderr.has("no handoff");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs /dev/null")]
fn hooks_that_are_turned_off_altogether() {
    let repo = Repo::new();
    repo.git(&["config", "core.hooksPath", "/dev/null"]);
    obstacle(&repo, "core.hooksPath is /dev/null").has("--show-origin");
}

#[test]
fn what_can_go_wrong_with_husky() {
    if has_program("husky") && has_program("git-lfs") {
        let repo = Repo::with_remote();
        repo.run("husky", &[], b"").ok();
        repo.memory(&["hooks", "install"]);
        repo.commit("Add hooks");
        repo.git(&["push", "-q"]);
        obstacle(&repo.with_env("HUSKY", "0"), "HUSKY=0 turns it off");
        let new = repo.teammate("new one", &[]);
        let hint = obstacle(&new, "husky is not set up in this clone");
        // `npx` would look for husky in the project, and here it is on PATH.
        new.inside("src")
            .follow_hint(&hint.has("npx husky`").replace("npx ", ""));
        assert_eq!(new.json(&["hooks", "status"])["hooks"][2]["runs"], true);
        let older = repo.teammate("older", &[]);
        older.write(".husky/commit-msg", ". \"$(dirname \"$0\")/_/husky.sh\"\n");
        obstacle(&older, "husky is not set up").has("npx husky install`");
        repo.git(&["worktree", "add", "-q", "../second"]);
        obstacle(
            &repo.beside("second"),
            "husky has not written .husky/_/pre-push",
        )
        .has("npx husky");
        repo.git(&["lfs", "install", "--force"]);
        obstacle(&repo, "Git LFS has overwritten husky's .husky/_/pre-push");
    }
}

#[test]
fn an_uninstall_does_not_read_like_a_fault() {
    let repo = Repo::new();
    repo.write_script(".git/hooks/pre-push", "#!/bin/sh\n");
    repo.memory(&["hooks", "install"]);
    repo.try_memory(&["hooks", "uninstall"])
        .ok()
        .all()
        .has("pre-push     not installed")
        .lacks("hooks install");
}

#[test]
fn a_husky_script_that_is_a_link_is_named() {
    if has_program("husky") {
        let repo = Repo::new();
        repo.run(
            "sh",
            &[
                "-c",
                "husky && touch common.sh && ln -s ../common.sh .husky/pre-push",
            ],
            b"",
        )
        .ok();
        repo.memory(&["hooks", "install"]);
        obstacle(&repo, ".husky/pre-push is a link").has("git-memory hook pre-push");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn a_hook_that_cannot_be_read_is_neither_judged_nor_moved() {
    let repo = Repo::new();
    repo.memory(&["hooks", "install"]);
    let user = repo.unprivileged(&["src"]);
    repo.run("chmod", &["111", ".git/hooks/pre-push"], b"").ok();
    obstacle(&user, "cannot tell whether it runs").has("permissions");
    for command in ["install", "uninstall"] {
        user.error("io", &["hooks", command])
            .has(".git/hooks/pre-push");
    }
    assert!(repo.exists(".git/hooks/pre-commit"));
    assert!(!repo.exists(".git/hooks.before-git-memory"));
}
