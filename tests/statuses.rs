//! One set of rules for statuses, whichever command changes one.

use crate::harness::{Repo, Text, each};

fn with_a_milestone() -> Repo {
    let repo = Repo::new();
    repo.memory(&["milestone", "add", "Payments"]);
    repo.memory(&["task", "add", "M1", "Charge"]);
    repo.memory(&["task", "add", "M1", "Refund"]);
    repo
}

#[test]
fn no_command_closes_a_milestone_that_has_open_tasks() {
    let repo = with_a_milestone();
    let before = repo.files(".memory");
    for args in [
        &["forget", "M1"][..],
        &["forget", "M1-T1", "M1"],
        &["edit", "M1", "--status", "closed"],
    ] {
        repo.error("conflict", args)
            .has("M1 still has open tasks")
            .has("M1-T2");
    }
    assert_eq!(repo.files(".memory"), before);

    let forgotten = repo.json(&["forget", "M1", "M1-T1", "M1-T2"]);
    assert_eq!(
        each(&forgotten["entries"], "status"),
        ["closed", "dropped", "dropped"]
    );
    for args in [
        &["restore", "M1-T1"][..],
        &["edit", "M1-T1", "--status", "open"],
    ] {
        repo.error("conflict", args).has("M1 is closed");
    }
}

#[test]
fn a_task_that_is_done_stays_done_until_it_is_reopened() {
    let repo = with_a_milestone();
    repo.memory(&["task", "done", "M1-T1"]);
    repo.error("conflict", &["edit", "M1-T1", "--status", "dropped"]);
    repo.error("conflict", &["forget", "M1-T1"])
        .has("M1-T1 is done");
    assert_eq!(repo.entry("M1-T1")["status"], "done");
    repo.memory(&["restore", "M1-T1"]);
    repo.read(&repo.path_of("M1-T1"))
        .has("status: open")
        .lacks("closed");
}

#[test]
fn a_link_that_would_close_a_cycle_is_refused() {
    let repo = Repo::new();
    let tabs = repo.remember("Use tabs", &[]);
    let spaces = repo.remember("Use spaces", &["--supersedes", &tabs]);
    let either = repo.remember("Use either", &["--supersedes", &spaces]);
    repo.error("conflict", &["edit", &tabs, "--status", "active"])
        .has("is superseded by");
    let refusal = repo
        .try_memory(&["edit", &tabs, "--supersedes", &either])
        .exits(3)
        .all();
    assert_eq!(repo.titles(&["list"]), ["Use either"]);

    repo.follow_hint(&refusal);
    repo.memory(&["edit", &tabs, "--supersedes", &either]);
    assert_eq!(repo.titles(&["list"]), ["Use tabs"]);
}

#[test]
fn a_successor_takes_over_an_anchor_that_cannot_be_checked() {
    let repo = Repo::new();
    repo.commit_file("pay.py", "def charge():\n    return 1\n", "Add payments");
    let old = "---\nid: old\nanchors:\n  - at: pay.py#charge\n    hash: from-a-newer-version\n---\n# Old\n";
    repo.write(".memory/decision/old.md", old);
    let new = repo.remember("New", &["--supersedes", "old"]);
    repo.read(&repo.path_of(&new))
        .has("hash: from-a-newer-version");
}

#[test]
fn a_task_that_cannot_be_read_keeps_its_milestone_open() {
    let repo = with_a_milestone();
    repo.memory(&["task", "done", "M1-T1"]);
    repo.replace(&repo.path_of("M1-T2"), "status: open", "status: [open");
    repo.error("invalid", &["milestone", "close", "M1"])
        .has("cannot tell whether every task has ended");
}

#[test]
fn words_in_a_hand_written_text_do_not_retire_it() {
    let repo = Repo::new();
    repo.write(
        ".memory/decision/a.md",
        "# Postgres\n\n## Status\n\nAccepted.\nReplaced the old setup.\n",
    );
    repo.write(
        ".memory/lesson/b.md",
        "# Retries\n\nThe gateway says\n\n> Status: declined\n",
    );
    repo.write(
        ".memory/decision/c.md",
        "# MySQL\n\nDate: 2024-01-05\nStatus: Deprecated\n",
    );
    let mut titles = repo.titles(&["list"]);
    titles.sort();
    assert_eq!(titles, ["Postgres", "Retries"]);
}
