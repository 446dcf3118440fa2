//! Our hooks beside the real Git LFS. What counts is that its objects reach the remote.

use crate::harness::{Repo, Text, has_program};
use crate::released::install_as_released;

/// With Git LFS set up for the user, as its package does, and not yet used in the repository.
fn repo() -> Repo {
    let repo = Repo::with_remote();
    repo.git(&["lfs", "install", "--skip-repo"]);
    repo
}

/// Pushes a new large file, and returns what git and its hooks said.
#[track_caller]
fn push_uploads(repo: &Repo, name: &str) -> String {
    repo.git(&["lfs", "track", "*.bin"]);
    repo.commit_file(&format!("{name}.bin"), name, name);
    let said = repo.try_git(&["push", "-q"]).ok().all();
    assert_is_uploaded(repo, name);
    said
}

#[track_caller]
fn assert_is_uploaded(repo: &Repo, content: &str) {
    let objects = repo.files("../origin.git/lfs/objects");
    assert!(
        objects
            .values()
            .any(|(bytes, _)| bytes == content.as_bytes()),
        "{content} was not uploaded"
    );
}

#[test]
fn objects_reach_the_remote_whichever_tool_came_first() {
    for lfs_is_first in [true, false].into_iter().filter(|_| has_program("git-lfs")) {
        let repo = repo();
        if lfs_is_first {
            repo.git(&["lfs", "install"]);
        }
        repo.memory(&["hooks", "install"]);
        push_uploads(&repo, "one").has("with no handoff");

        // Git LFS finds its place taken, and shows the hook that is there.
        repo.try_git(&["lfs", "install"])
            .all()
            .has("It runs Git LFS for you");
        push_uploads(&repo, "two").has("with no handoff");
        push_uploads(&repo.without_binary(), "three");
    }
}

#[test]
fn each_push_runs_lfs_once_and_only_where_it_is_used() {
    if has_program("git-lfs") {
        let runs = |repo: &Repo| {
            let said = repo
                .with_env("GIT_TRACE", "1")
                .try_git(&["push", "-q"])
                .ok()
                .stderr;
            said.matches("exec: git-lfs pre-push").count()
        };
        let repo = repo();
        repo.memory(&["hooks", "install"]);
        assert_eq!(runs(&repo), 0);
        push_uploads(&repo, "one");
        assert_eq!(runs(&repo), 1);
        repo.memory(&["hooks", "uninstall"]);
        repo.memory(&["hooks", "install"]);
        assert_eq!(runs(&repo), 1);
    }
}

#[test]
fn a_failed_upload_stops_the_push() {
    for is_released in [true, false].into_iter().filter(|_| has_program("git-lfs")) {
        let repo = repo();
        if is_released {
            install_as_released(&repo, "shim");
        } else {
            repo.memory(&["hooks", "install"]);
        }
        repo.git(&["lfs", "track", "*.bin"]);
        repo.commit_file("lost.bin", "lost", "Add a file");
        repo.run("sh", &["-c", "rm -r .git/lfs/objects/* lost.bin"], b"")
            .ok();
        repo.try_git(&["push", "-q"]).exits(1).all().has("lost.bin");
    }
}

#[test]
fn lfs_gets_its_place_when_we_leave() {
    if has_program("git-lfs") {
        let repo = repo();
        repo.memory(&["hooks", "install"]);
        repo.git(&["lfs", "track", "*.bin"]);
        repo.commit_file("one.bin", "one", "Add a file");
        repo.memory(&["hooks", "uninstall"]);
        repo.git(&["push", "-q"]);
        assert_is_uploaded(&repo, "one");
    }
}

#[test]
fn a_forced_install_of_lfs_is_named_and_mended() {
    if has_program("git-lfs") {
        let repo = repo();
        repo.memory(&["hooks", "install"]);
        repo.git(&["lfs", "install", "--force"]);
        repo.memory(&["hooks", "status"])
            .has("pre-push is Git LFS's, and does not run git-memory");
        repo.memory(&["hooks", "install"]);
        push_uploads(&repo, "one").has("with no handoff");
    }
}

#[test]
fn the_releases_shim_uploads_with_this_binary_and_is_renewed() {
    if has_program("git-lfs") {
        let repo = repo();
        install_as_released(&repo, "shim");
        push_uploads(&repo, "one");
        repo.follow_hint(
            repo.memory(&["doctor"])
                .has("keeps Git LFS from installing")
                .lines()
                .nth(1)
                .unwrap(),
        );
        push_uploads(&repo.without_binary(), "two");
    }
}

#[test]
fn a_script_that_we_create_uploads_for_teammates_too() {
    let wirings = [
        ("hooks-folder", "git config core.hooksPath githooks"),
        ("husky", "husky"),
    ];
    for (installation, wire) in wirings
        .iter()
        .filter(|_| has_program("git-lfs") && has_program("husky"))
    {
        let repo = repo();
        repo.run("sh", &["-c", wire], b"").ok();
        install_as_released(&repo, installation);
        repo.git(&["lfs", "track", "*.bin"]);
        repo.commit_file("early.bin", "early", "Add a file");
        repo.try_git(&["push", "-q"])
            .ok()
            .all()
            .has("uploads no Git LFS objects");

        repo.memory(&["hooks", "install"]);
        push_uploads(&repo, "one").lacks("uploads no");
        push_uploads(&repo.without_binary(), "two");
        let said = repo.try_memory(&["hooks", "uninstall"]).ok().stderr;
        if *installation == "husky" {
            said.has("add `git lfs pre-push \"$@\"` to .husky/pre-push");
        } else {
            push_uploads(&repo, "three");
        }
    }
}

#[test]
fn objects_reach_the_remote_beside_lefthook_and_pre_commit() {
    let managers = [
        (
            "lefthook",
            "lefthook.yml",
            "colors: false\n",
            "lefthook install",
        ),
        (
            "pre-commit",
            ".pre-commit-config.yaml",
            "repos:\n",
            "pre-commit install -t pre-push",
        ),
    ];
    for (_, config, text, wire) in managers
        .iter()
        .filter(|manager| has_program("git-lfs") && has_program(manager.0))
    {
        let repo = repo();
        repo.write(config, text);
        repo.memory(&["hooks", "install"]);
        repo.commit("Add hooks");
        repo.run("sh", &["-c", wire], b"").ok();
        push_uploads(&repo, "one").has("with no handoff");
    }
}

#[test]
fn code_that_lfs_holds_is_never_judged_by_its_pointer() {
    if has_program("git-lfs") {
        let repo = repo();
        repo.git(&["lfs", "track", "*.csv", ".memory/lesson/*"]);
        repo.commit_file("rates.csv", "currency,rate\nEUR,1\n", "Add rates");
        repo.remember(
            "Euros are the base",
            &["-t", "decision", "--anchor", "rates.csv:1-2", "--commit"],
        );
        repo.remember("Kept in LFS", &["-t", "lesson", "--commit"]);
        repo.git(&["push", "-q"]);
        repo.memory(&["list", "--at", "HEAD"]).has("Kept in LFS");

        let without_objects = repo
            .with_env("GIT_LFS_SKIP_SMUDGE", "1")
            .teammate("pointers", &[]);
        assert_eq!(without_objects.verdict("euros-are-the-base"), "unknown");
        let said = without_objects.try_memory(&["check", "--fix"]).ok().all();
        said.has("a Git LFS pointer").has("git lfs pull");
        assert_eq!(without_objects.git(&["status", "--porcelain"]), "");
    }
}
