//! Our hooks beside the real husky, lefthook and pre-commit.

use crate::harness::{Repo, Text, each, has_program, skip};
use crate::released::install_as_released;

/// The manager's own pre-commit job must add a line to `../calls`.
fn works_beside(repo: &Repo, install_manager: &[&str], via: &str) {
    let wire = || {
        repo.run(install_manager[0], &install_manager[1..], b"")
            .ok()
    };
    repo.git(&["switch", "-qc", "ledger"]);
    repo.commit("Add the manager's config");
    wire();
    let before = repo.files("");
    repo.memory(&["hooks", "install"]);
    assert_eq!(
        repo.json(&["hooks", "install"])["changed"],
        serde_json::json!([])
    );
    repo.memory(&["hooks", "uninstall"]);
    assert_eq!(repo.files(""), before);
    repo.memory(&["hooks", "install"]);

    // Once as installed, and once after the manager has retaken git's hook files.
    for round in ["a", "b"] {
        repo.write("../calls", "");
        repo.wait_days(1);
        let said = repo.work(
            &["1", "2", "3", "4", "5"]
                .map(|n| format!("{round}{n}"))
                .each_ref()
                .map(String::as_str),
        );
        assert_eq!(said.matches("with no handoff").count(), 1, "{said}");
        assert_eq!(repo.read("../calls").lines().count(), 5);
        let said = repo.try_git(&["push", "-q"]).ok().all();
        assert_eq!(said.matches("with no handoff").count(), 1, "{said}");
        repo.write(".memory/lesson/broken.md", "---\nid: a: b\n---\n");
        repo.git(&["add", "-A"]);
        let said = repo.try_git(&["commit", "-m", "x"]).exits(1).all();
        assert_eq!(
            said.matches(".memory/lesson/broken.md:2").count(),
            1,
            "{said}"
        );
        repo.git(&["rm", "-qf", ".memory/lesson/broken.md"]);
        wire();
    }
    assert_eq!(repo.json(&["hooks", "status"])["hooks"][0]["via"], via);
    assert_eq!(
        each(&repo.json(&["hooks", "status"])["hooks"], "via").len(),
        3
    );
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
            "# Ours.\npre-commit:\n    jobs:\n        - run: echo ran >> ../calls\n\n\
             pre-push:\n  commands:\n    refs:\n      run: grep -q refs/heads\n      use_stdin: \
             true",
        ),
        (
            "lefthook.toml",
            "[pre-commit.commands.own]\nrun = 'echo ran >> ../calls'\n",
        ),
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

const OWN_JOB: &str = "repos:\n-   repo: local\n    hooks:\n    -   id: own\n        name: own\n        \
                       entry: sh -c 'echo ran >> ../calls'\n        language: system\n        files: ''\n";

/// A repository with the framework's config for each version of it: the newest, and Debian 12's.
fn with_each_pre_commit() -> Vec<Repo> {
    let mut repos = Vec::new();
    if has_program("pre-commit") {
        repos.push(Repo::with_remote());
    }
    match std::env::var_os("TEST_OLD_PRE_COMMIT") {
        Some(folder) => {
            let repo = Repo::with_remote().with_programs_from(folder);
            repo.run("pre-commit", &["--version"], b"")
                .stdout
                .has("3.0.4");
            repos.push(repo);
        }
        None => drop(skip("pre-commit 3.0.4 is not installed")),
    }
    for repo in &repos {
        repo.write(
            ".pre-commit-config.yaml",
            format!("{OWN_JOB}fail_fast: false\n"),
        );
    }
    repos
}

#[test]
fn pre_commit() {
    for repo in with_each_pre_commit() {
        works_beside(&repo, &["pre-commit", "install"], "pre-commit");
    }
}

#[test]
fn pre_commit_with_every_stage_wired_before_or_after_us() {
    let wire = [
        "install",
        "-t",
        "pre-commit",
        "-t",
        "pre-push",
        "-t",
        "post-commit",
        "-t",
        "post-checkout",
    ];
    for is_first in [true, false] {
        for repo in with_each_pre_commit() {
            repo.commit("Add the config");
            if is_first {
                repo.run("pre-commit", &wire, b"").ok();
            }
            repo.memory(&["hooks", "install"]);
            repo.run("pre-commit", &wire, b"").ok();
            repo.work(&["With every stage wired"]).lacks("WARNING");

            // What is staged is no business of a checkout or a push.
            repo.write(".memory/lesson/broken.md", "---\nid: a: b\n---\n");
            repo.git(&["add", "-A"]);
            repo.git(&["switch", "-qc", "side"]);
            assert_eq!(
                repo.try_git(&["push", "-q"])
                    .ok()
                    .all()
                    .matches("with no handoff")
                    .count(),
                1
            );
            assert_eq!(
                repo.try_git(&["commit", "-m", "x"])
                    .exits(1)
                    .all()
                    .matches("broken.md:2")
                    .count(),
                1
            );
        }
    }
}

#[test]
fn pre_commit_whose_jobs_run_by_default_at_another_stage() {
    for repo in with_each_pre_commit() {
        repo.replace(
            ".pre-commit-config.yaml",
            "fail_fast: false",
            "default_stages: [manual]",
        );
        repo.commit("Add the config");
        repo.run("pre-commit", &["install"], b"").ok();
        repo.memory(&["hooks", "install"]);
        repo.write(".memory/lesson/broken.md", "---\nid: a: b\n---\n");
        repo.git(&["add", "-A"]);
        repo.try_git(&["commit", "-m", "x"])
            .exits(1)
            .all()
            .has("broken.md:2");
    }
}

#[test]
fn pre_commit_allows_a_commit_straight_after_init() {
    for repo in with_each_pre_commit() {
        repo.commit("Add the config");
        repo.run("pre-commit", &["install"], b"").ok();
        repo.memory(&["init", "--yes"]);
        repo.try_memory(&["remember", "First", "--commit"])
            .ok()
            .stderr
            .has("were committed too");
        assert_eq!(repo.git(&["status", "--porcelain"]), "");

        // The user's own change is not ours to commit.
        repo.replace(
            ".pre-commit-config.yaml",
            "fail_fast: false",
            "fail_fast: true",
        );
        repo.error("git", &["remember", "Second", "--commit"])
            .has("commit .pre-commit-config.yaml first");
    }
}

#[test]
fn pre_commit_accepts_our_manifest_and_the_releases_jobs_once_renewed() {
    for repo in with_each_pre_commit() {
        let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/.pre-commit-hooks.yaml");
        assert_eq!(
            repo.run("pre-commit", &["validate-manifest", manifest], b"")
                .ok()
                .all(),
            ""
        );
        install_as_released(&repo, "pre-commit");
        repo.memory(&["doctor"]).has("pre-commit before 3.2");
        repo.memory(&["hooks", "install"]);
        assert_eq!(
            repo.run(
                "pre-commit",
                &["validate-config", ".pre-commit-config.yaml"],
                b""
            )
            .ok()
            .all(),
            ""
        );
        repo.memory(&["doctor"]).lacks("pre-commit before 3.2");
    }
}

#[test]
fn lefthook_checks_the_push_of_another_branch_also_after_the_release() {
    for installation in ["lefthook", "lefthook-toml", "lefthook-json"]
        .iter()
        .filter(|_| has_program("lefthook"))
    {
        let repo = Repo::with_remote();
        install_as_released(&repo, installation);
        repo.memory(&["doctor"])
            .has("lefthook skips git-memory's pre-push");
        repo.memory(&["hooks", "install"]);
        repo.commit("Add lefthook");
        repo.git(&["push", "-q", "--no-verify", "-u", "origin", "main"]);
        repo.run("lefthook", &["install"], b"").ok();
        repo.git(&["switch", "-qc", "side"]);
        repo.work(&["One"]);
        repo.git(&["switch", "-q", "main"]);
        repo.git(&["config", "memory.requireHandoff", "true"]);
        repo.try_git(&["push", "origin", "side"])
            .exits(1)
            .all()
            .has("stopped the push");
    }
}

#[test]
fn lefthook_is_not_made_to_displace_the_users_own_hook() {
    if has_program("lefthook") {
        let repo = Repo::with_remote();
        repo.commit_file(
            "lefthook.yml",
            "pre-commit:\n  jobs:\n    - run: \"true\"\n",
            "Add lefthook",
        );
        repo.write_script(".git/hooks/pre-push", "#!/bin/sh\ntouch ../pushed\n");
        repo.memory(&["hooks", "install"]);
        repo.run("lefthook", &["install"], b"").ok();
        repo.try_git(&["push", "-q"])
            .ok()
            .all()
            .has("with no handoff");
        assert!(repo.exists("../pushed"));
    }
}

#[test]
fn lines_typed_between_our_markers_are_not_removed() {
    for (file, start, own) in [
        (
            "lefthook.yml",
            "colors: false\n",
            "    lint:\n      run: make lint\n",
        ),
        (
            ".pre-commit-config.yaml",
            "repos:\n  - repo: meta\n",
            "      - id: mine\n",
        ),
        (".husky/pre-commit", "npm test\n", "make lint\n"),
    ] {
        let repo = Repo::new();
        repo.write(file, start);
        repo.memory(&["hooks", "install"]);
        let text = repo.read(file);
        let closing = text[..text.find("# <<<").unwrap()].rfind('\n').unwrap() + 1;
        repo.write(file, [&text[..closing], own, &text[closing..]].concat());
        repo.error("conflict", &["hooks", "uninstall"])
            .has(file)
            .has("between our markers");
        repo.read(file).has(own);
    }
}

#[test]
fn a_config_that_cannot_be_edited_safely_is_left_alone() {
    let repo = Repo::new();
    repo.write("lefthook.yml", "pre-commit: {commands: {own: {run: ls}}}\n");
    let before = (repo.files(""), repo.files(".git/hooks"));
    repo.error("invalid", &["hooks", "install"])
        .has("lefthook.yml")
        .has("add this by hand");
    assert_eq!((repo.files(""), repo.files(".git/hooks")), before);
}

#[test]
fn an_empty_list_of_repos_takes_our_jobs_and_comes_back() {
    const CONFIG: &str = ".pre-commit-config.yaml";
    for config in ["repos: []\n", "repos: [] # None yet\r\nfail_fast: true\r\n"] {
        let repo = Repo::new();
        repo.commit_file(CONFIG, config, "Add the config");
        repo.memory(&["hooks", "install"]);
        repo.read(CONFIG).has("git-memory-post-commit").lacks("[]");
        if has_program("pre-commit") {
            repo.run("pre-commit", &["validate-config", CONFIG], b"")
                .ok();
        }
        repo.memory(&["hooks", "uninstall"]);
        assert_eq!(repo.read(CONFIG), config);
    }
}
