//! `--commit` beside a project's conventions and hooks.

use crate::harness::{Repo, Text, has_program, skip, symlink};

fn last_subject(repo: &Repo) -> String {
    repo.git(&["log", "-1", "--format=%s"])
        .trim_end()
        .to_owned()
}

#[test]
fn every_subject_passes_the_real_commitlint() {
    let Some(modules) = std::env::var_os("TEST_NODE_MODULES").filter(|_| has_program("commitlint"))
    else {
        return assert!(!skip("commitlint is not installed"));
    };
    let repo = Repo::new();
    repo.work(&[
        "feat: add refunds",
        "fix(api): retry",
        "docs: explain fees",
        "chore: tidy",
    ]);
    repo.git(&["switch", "-qc", "JIRA-12/Refunds"]);
    let long = "PostgreSQL Is The Ledger's \"Only\" Store, And Every Transfer Goes Through It, \
        Without Exception.";
    let id = repo.remember(long, &["--commit"]);
    for command in [
        &["edit", &id, "--title", "USE POSTGRESQL."][..],
        &["confirm", &id],
        &["milestone", "add", "Refunds"],
        &["task", "add", "M1", "API"],
        &["task", "done", "M1-T1"],
        &["forget", &id],
        &["handoff", "--next", "Ship"],
    ] {
        repo.memory(&[command, &["--commit"]].concat());
    }
    assert_eq!(last_subject(&repo), "chore: hand off JIRA-12/Refunds");
    assert_eq!(repo.git(&["rev-list", "--count", "main.."]), "8\n");
    symlink(modules, repo.root.join("node_modules")).unwrap();
    repo.run(
        "commitlint",
        &[
            "--extends",
            "@commitlint/config-conventional",
            "--from",
            "main",
            "--strict",
        ],
        b"",
    )
    .ok();
}

#[test]
fn the_users_setting_comes_before_the_projects_and_that_before_history() {
    let repo = Repo::new();
    let subject_of = |title: &str| {
        repo.remember(title, &["--commit"]);
        last_subject(&repo)
    };
    assert_eq!(subject_of("One"), "Remember: One");
    repo.write("commitlint.config.js", "");
    assert_eq!(subject_of("Two"), "chore: remember \"Two\"");
    repo.write(
        ".memory/config.yaml",
        "format: 1\ncommit_prefix: \"chore(memory):\"\n",
    );
    assert_eq!(subject_of("Three"), "chore(memory): remember \"Three\"");
    repo.git(&["config", "memory.commitPrefix", "PAY-7"]);
    assert_eq!(subject_of("Four"), "PAY-7 Remember: Four");
    repo.git(&["config", "memory.commitPrefix", ""]);
    assert_eq!(subject_of("Five"), "Remember: Five");
}

#[test]
fn a_refused_commit_names_the_setting_and_a_command_that_can_be_pasted() {
    let repo = Repo::new();
    repo.write_script(
        ".git/hooks/commit-msg",
        "#!/bin/sh\necho 'needs a ticket'; exit 1\n",
    );
    let title = "Don't run $(touch owned) or \"quote\" it";
    let error = repo.error("git", &["remember", title, "--commit"]);
    error.has("needs a ticket").has("memory.commitPrefix");
    repo.run("rm", &[".git/hooks/commit-msg"], b"").ok();
    repo.inside("src").follow_hint(&error);
    assert_eq!(last_subject(&repo), format!("Remember: {title}"));
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_hook_that_reformats_an_entry_is_named_and_leaves_nothing_staged() {
    let repo = Repo::new();
    let hook = "#!/bin/sh\nfor file in .memory/*/*.md; do echo Formatted. >> \"$file\"; git add \
        \"$file\"; done\n";
    repo.write_script(".git/hooks/pre-commit", hook);
    repo.try_memory(&["remember", "One", "--commit"])
        .ok()
        .stderr
        .has("A hook rewrote .memory/context/one-");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_conventional_handoff_commit_is_no_work_in_a_shallow_clone() {
    let repo = Repo::with_remote();
    repo.work(&["feat: one", "fix: two"]);
    repo.memory(&["handoff", "--commit"]);
    assert_eq!(last_subject(&repo), "chore: hand off main");
    repo.git(&["push", "-q"]);
    assert_eq!(
        repo.teammate("shallow", &["--depth=1"]).json(&["brief"])["since"],
        serde_json::json!([])
    );
}

#[test]
fn hints_about_odd_paths_can_be_pasted() {
    let repo = Repo::new();
    repo.commit_file(
        "app/(shop) & co/$id.py",
        "def total(): pass\n",
        "Add a route",
    );
    let id = repo.remember(
        "Totals",
        &["--anchor", "app/(shop) & co/$id.py#total", "--commit"],
    );
    repo.git(&["rm", "-rq", "app"]);
    repo.inside("src")
        .follow_hint(&repo.error("not_found", &["confirm", &id]));
    assert_eq!(repo.entry(&id)["anchors"], serde_json::json!([]));
}

/// `main` and `side` have changed one line in two ways, and an entry is not yet committed.
fn diverged() -> Repo {
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "side"]);
    repo.commit_file("src/lib.rs", "side\n", "On the side");
    repo.git(&["switch", "-q", "main"]);
    repo.commit_file("src/lib.rs", "one\n", "One");
    repo.commit_file("src/lib.rs", "two\n", "Two");
    repo.remember("Earlier", &[]);
    repo
}

#[test]
fn an_unfinished_operation_keeps_its_state_and_its_abort_takes_no_entry() {
    for (begin, name, abort) in [
        (&["merge", "side"][..], "merge", &["merge", "--abort"][..]),
        (
            &["cherry-pick", "side"],
            "cherry-pick",
            &["cherry-pick", "--abort"],
        ),
        (&["revert", "HEAD~"], "revert", &["revert", "--abort"]),
        (
            &["merge", "--squash", "side"],
            "squash",
            &["reset", "--hard"],
        ),
    ] {
        let repo = diverged();
        repo.try_git(begin).exits(1);
        repo.error("conflict", &["remember", "During", "--commit"])
            .has(name);
        repo.git(abort);
        assert_eq!(repo.titles(&["list"]), ["During", "Earlier"]);
    }
}

#[test]
fn a_commit_in_a_rebase_says_that_an_abort_would_drop_it() {
    let repo = diverged();
    repo.try_git(&["rebase", "side"]).exits(1);
    repo.try_memory(&["remember", "During", "--commit"])
        .ok()
        .stderr
        .has("`git rebase --abort` would drop");
}

#[test]
fn a_refused_commit_leaves_nothing_staged_for_a_reset_to_delete() {
    let repo = diverged();
    repo.write_script(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
    repo.error("git", &["remember", "Refused", "--commit"]);
    repo.git(&["reset", "-q", "--hard"]);
    assert_eq!(repo.titles(&["list"]), ["Refused", "Earlier"]);
}

#[test]
fn commitlint_is_seen_in_package_json_and_a_prefix_that_is_no_text_is_named() {
    let repo = Repo::new();
    repo.write(
        "package.json",
        r#"{"commitlint": {"extends": ["@commitlint/config-conventional"]}}"#,
    );
    repo.remember("One", &["--commit"]);
    assert_eq!(last_subject(&repo), "chore: remember \"One\"");
    repo.write(
        ".memory/config.yaml",
        "format: 1\ncommit_prefix: [skip ci]\n",
    );
    repo.error("invalid", &["remember", "Two", "--commit"])
        .has("commit_prefix")
        .has("quotation marks");
}

#[test]
fn it_names_the_earlier_changes_that_went_into_the_commit() {
    let repo = Repo::new();
    let commit = |args: &[&str]| repo.try_memory(&[args, &["--commit"]].concat()).ok().stderr;
    commit(&["remember", "Old", "--anchor", "src/lib.rs#main"]).lacks("Also committed");
    commit(&["remember", "New", "--supersedes", "old"]).lacks("Also committed");
    commit(&["confirm", "new"]).lacks("Also committed");

    repo.memory(&["confirm", "new", "-m", "To be discarded"]);
    commit(&["remember", "Other"])
        .has("Also committed: .memory/confirm")
        .lacks("other-");

    for number in 1..=7 {
        repo.remember(&format!("Fact {number}"), &[]);
    }
    commit(&["forget", "new", "--purge", "--yes"])
        .has("Also committed: .memory/context/fact-1-")
        .has(" and 2 more");
}
