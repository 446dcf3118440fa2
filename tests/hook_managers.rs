//! Our hooks beside the real husky, lefthook and pre-commit.

use crate::harness::{Repo, Text, each, has_program};

/// The manager's own pre-commit job must add a line to `../calls`.
fn works_beside(repo: &Repo, install_manager: &[&str], via: &str) {
    let wire = || repo.run(install_manager[0], &install_manager[1..], b"").ok();
    repo.git(&["switch", "-qc", "ledger"]);
    repo.commit("Add the manager's config");
    wire();
    let before = repo.files("");
    repo.memory(&["hooks", "install"]);
    assert_eq!(repo.json(&["hooks", "install"])["changed"], serde_json::json!([]));
    repo.memory(&["hooks", "uninstall"]);
    assert_eq!(repo.files(""), before);
    repo.memory(&["hooks", "install"]);

    // Once as installed, and once after the manager has retaken git's hook files.
    for round in ["a", "b"] {
        repo.write("../calls", "");
        repo.wait_days(1);
        let said = repo
            .work(&["1", "2", "3", "4", "5"].map(|n| format!("{round}{n}")).each_ref().map(String::as_str));
        assert_eq!(said.matches("with no handoff").count(), 1, "{said}");
        assert_eq!(repo.read("../calls").lines().count(), 5);
        let said = repo.try_git(&["push", "-q"]).ok().all();
        assert_eq!(said.matches("with no handoff").count(), 1, "{said}");
        repo.write(".memory/lesson/broken.md", "---\nid: a: b\n---\n");
        repo.git(&["add", "-A"]);
        let said = repo.try_git(&["commit", "-m", "x"]).exits(1).all();
        assert_eq!(said.matches(".memory/lesson/broken.md:2").count(), 1, "{said}");
        repo.git(&["rm", "-qf", ".memory/lesson/broken.md"]);
        wire();
    }
    assert_eq!(repo.json(&["hooks", "status"])["hooks"][0]["via"], via);
    assert_eq!(each(&repo.json(&["hooks", "status"])["hooks"], "via").len(), 3);
    repo.without_binary().work(&["A teammate without the tool"]);
    repo.without_binary().git(&["push", "-q"]);
    repo.memory(&["hooks", "uninstall"]);
    repo.work(&["After removal"]);
    repo.try_git(&["push", "-q"]).ok().all().lacks("handoff");
}

#[test]
fn husky() {
    if has_program("husky") {
        let repo = Repo::with_remote();
        repo.write(".husky/pre-commit", "echo ran >> ../calls\nexit 0");
        works_beside(&repo, &["husky"], "husky");
    }
}

#[test]
fn lefthook() {
    let configs = [
        (
            "lefthook.yml",
            "# Ours.\npre-commit:\n    jobs:\n        - run: echo ran >> ../calls\n\npre-push:\n  commands:\n    refs:\n      run: grep -q refs/heads\n      use_stdin: true",
        ),
        ("lefthook.toml", "[pre-commit.commands.own]\nrun = 'echo ran >> ../calls'\n"),
        (
            ".lefthook.json",
            "{\"pre-commit\": {\"commands\": {\"own\": {\"run\": \"echo ran >> ../calls\"}}}}\n",
        ),
    ];
    for (name, config) in configs.iter().filter(|_| has_program("lefthook")) {
        let repo = Repo::with_remote();
        repo.write(name, config);
        works_beside(&repo, &["lefthook", "install"], "lefthook");
    }
}

#[test]
fn pre_commit() {
    if has_program("pre-commit") {
        let repo = Repo::with_remote();
        let config = "repos:\n-   repo: local\n    hooks:\n    -   id: own\n        name: own\n        entry: sh -c 'echo ran >> ../calls'\n        \
                      language: system\n        always_run: true\n        stages: [pre-commit]\nfail_fast: false\n";
        repo.write(".pre-commit-config.yaml", config);
        works_beside(&repo, &["pre-commit", "install"], "pre-commit");

        repo.memory(&["hooks", "install"]);
        repo.run("pre-commit", &["install", "-t", "pre-push", "-t", "post-commit"], b"").ok();
        repo.work(&["With every stage wired"]);
        assert_eq!(repo.try_git(&["push", "-q"]).ok().all().matches("with no handoff").count(), 1);
    }
}

#[test]
fn a_config_that_cannot_be_edited_safely_is_left_alone() {
    let repo = Repo::new();
    repo.write("lefthook.yml", "pre-commit: {commands: {own: {run: ls}}}\n");
    let before = (repo.files(""), repo.files(".git/hooks"));
    repo.error("invalid", &["hooks", "install"]).has("lefthook.yml").has("add this by hand");
    assert_eq!((repo.files(""), repo.files(".git/hooks")), before);
}
