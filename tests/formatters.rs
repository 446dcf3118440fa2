//! What we write in the store and for hook managers passes the real Prettier and markdownlint.

use crate::harness::formatters::{has_formatters, passes_both};
use crate::harness::{Repo, Text};

fn plan_work_and_hand_off(repo: &Repo) {
    repo.memory(&[
        "milestone",
        "add",
        "Refunds",
        "--goal",
        "Money back",
        "--done-when",
        "Shipped",
    ]);
    for title in ["Design", "Build", "Ship"] {
        repo.memory(&["task", "add", "M1", title]);
    }
    repo.work(&[
        "Fix __init__ and *args",
        "+ Support Vec<T> at https://example.com",
        "1. Mend `a_b` and _c",
    ]);
    repo.memory(&[
        "handoff",
        "-m",
        "Half done.",
        "--next",
        "Build",
        "--question",
        "Which?",
        "--run",
        "true",
    ]);
}

/// With so many commits that they are grouped by area.
fn update_the_handoff(repo: &Repo) {
    repo.work(&[
        "a: 1", "a: 2", "a: 3", "b: 4", "b: 5", "b: 6", "b: 7", "b: 8",
    ]);
    repo.memory(&[
        "handoff",
        "-m",
        "Done.",
        "--next",
        "Ship",
        "--answered",
        "1: That",
        "--tested",
        "By eye",
    ]);
}

#[test]
fn every_kind_of_entry_passes_as_written_and_as_edited() {
    if !has_formatters() {
        return;
    }
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "side"]);
    let tags = "persistence,transactions,serializable,cross-partition,ledger,payments,database";
    let first = repo.remember(
        "Use PostgreSQL",
        &["-m", "It is safe.", "--rejected", "DynamoDB", "--tag", tags],
    );
    let second = repo.remember(
        "Keep main empty",
        &["--anchor", "src/lib.rs#main", "--anchor", "src/"],
    );
    let third = repo.remember(
        "Only an option",
        &["--rejected", "Locks", "--anchor", "src/lib.rs"],
    );
    let written_by_hand = "# By hand\n\nText.\n\n## Rejected\n\nWe looked at two.\n";
    repo.write(".memory/lesson/by-hand.md", written_by_hand);
    plan_work_and_hand_off(&repo);
    passes_both(&repo);
    repo.memory(&["brief"]).has("- Fix `__init__` and `*args`");

    for command in [
        &[
            "edit",
            &first,
            "--rejected",
            "SQLite",
            "--append",
            "More.",
            "--tag",
            "more",
            "--pin",
        ][..],
        &[
            "edit",
            &first,
            "-m",
            "New text.",
            "--title",
            "Use PostgreSQL 16",
            "--anchor",
            "src/",
        ],
        &[
            "edit",
            &second,
            "--unanchor",
            "src/",
            "--anchor",
            "src/lib.rs:1-1",
        ],
        &["edit", &third, "--unanchor", "src/lib.rs"],
        &[
            "edit",
            "by-hand",
            "--rejected",
            "A third",
            "--anchor",
            "src/",
        ],
        &["forget", &third, "--reason", "It's \"gone\": see #2"],
        &["task", "done", "M1-T1", "-d", "Round once", "-n", "M1-T3"],
        &["task", "start", "M1-T2"],
        &[
            "outcomes",
            "record",
            &second,
            "--scope",
            "src",
            "-m",
            "It builds.",
            "--",
            "true",
        ],
    ] {
        repo.memory(command);
    }
    update_the_handoff(&repo);
    let editor = "sed -i.bak 's/^<!-- One line.*/- Queues/; s/^## Rejected/Why.\\\n\\\n&/'";
    repo.with_env("GIT_EDITOR", editor).memory(&[
        "remember",
        "From the editor",
        "-t",
        "decision",
        "-e",
    ]);
    passes_both(&repo);
    repo.read(&repo.path_of(&third)).lacks("anchors");
}

#[test]
fn the_managers_configs_still_pass() {
    if has_formatters() {
        let repo = Repo::new();
        repo.write("lefthook.yml", "pre-commit:\n  jobs:\n    - run: make\n");
        repo.write(
            ".pre-commit-config.yaml",
            "repos:\n  - repo: meta\n    hooks:\n      - id: identity\n",
        );
        repo.memory(&["init", "--yes"]);
        passes_both(&repo);
    }
}

#[test]
fn an_entry_of_the_release_is_not_reformatted() {
    let repo = Repo::new();
    let old = "---\nstatus: active\nid: aaaaaaaa\ncreated: 2026-01-05T09:00:00Z\nauthor: Test User\nanchors:\n  - at: src/\n\n\
               ---\n# Old\n\n## Rejected\n- One\n";
    repo.write(".memory/decision/old-aaaaaaaa.md", old);
    assert_eq!(repo.remember("Old", &["--rejected", "One"]), "aaaaaaaa");
    repo.memory(&["edit", "old", "--rejected", "Two", "--anchor", "src/lib.rs"]);
    let expected = old.replace("src/\n", "src/\n\n  - at: src/lib.rs\n") + "- Two\n";
    assert_eq!(repo.read(".memory/decision/old-aaaaaaaa.md"), expected);
}

#[test]
fn prettier_leaves_the_users_words_alone_in_a_new_store_and_after_init_in_an_old_one() {
    if !has_formatters() {
        return;
    }
    let repo = Repo::new();
    repo.write(
        "package.json",
        "{ \"prettier\": { \"singleQuote\": true } }\n",
    );
    let id = repo.remember(
        "Tests live in __tests__",
        &["-m", "Match **/*.test.ts and src/**/*.tsx."],
    );
    let written = repo.files(".memory");
    repo.run("prettier", &["--write", ".", &repo.path_of(&id)], b"")
        .ok();
    assert_eq!(repo.files(".memory"), written);

    repo.run("rm", &[".memory/.prettierrc.yaml"], b"").ok();
    repo.run("prettier", &["--check", ".memory"], b"").exits(1);
    repo.follow_hint(repo.memory(&["doctor"]).has("Prettier may rewrite entries"));
    repo.run("prettier", &["--check", ".memory"], b"").ok();
}

#[test]
fn the_headings_that_an_import_adds_pass() {
    if has_formatters() {
        let repo = Repo::new();
        let issue = r#"{"id":"bd-1","title":"Do it","design":"D.","notes":"N.","comments":[{"text":"A."},{"text":"B."}]}"#;
        repo.commit_file(".beads/issues.jsonl", issue, "Plan");
        repo.memory(&["import", "--yes"]);
        passes_both(&repo);
    }
}
