//! What becomes of a handoff once its pull request is merged.

use crate::harness::{Merge, Repo, Text, text};

const STEP: &str = "Get the PR reviewed and merged";

fn hand_off_and_push(repo: &Repo) {
    repo.memory(&["handoff", "--next", STEP, "--commit"]);
    repo.push();
}

fn merged(how: Merge) -> Repo {
    let repo = Repo::with_remote();
    repo.branch_off("refunds");
    repo.work(&["Add refunds", "Test refunds"]);
    hand_off_and_push(&repo);
    repo.land("refunds", how);
    repo.pull_main();
    repo
}

#[test]
fn its_steps_are_left_over_and_no_other_work_inherits_them() {
    for how in Merge::ALL {
        let repo = merged(how);
        repo.memory(&["brief"])
            .has(&format!(
                "Steps left from that work, which may be done by now:\n- {STEP}"
            ))
            .has("Merged into `origin/main`")
            .lacks(&format!("1. {STEP}"));
        repo.branch_off("search");
        repo.work(&["Add search"]);
        text(&repo.json(&["handoff"])["text"]).lacks(STEP);
        repo.memory(&["brief"]).lacks(STEP);
    }
}

#[test]
fn its_file_says_nothing_that_a_push_made_false() {
    let repo = merged(Merge::Squash);
    let (bytes, _) = repo.files(".memory/handoff").into_values().next().unwrap();
    String::from_utf8(bytes)
        .unwrap()
        .has("Published")
        .lacks("Not pushed");
}

#[test]
fn nothing_is_due_after_two_squashes_of_one_file() {
    let repo = Repo::with_remote();
    repo.commit_file("list.txt", "a\nb\nc\nd\ne\nf\ng\n", "Add the list");
    repo.memory(&["handoff", "--commit"]);
    repo.push();
    for (branch, old) in [("one", "a"), ("two", "g")] {
        repo.branch_off(branch);
        repo.replace("list.txt", old, branch);
        repo.commit(branch);
        hand_off_and_push(&repo);
    }
    repo.land("one", Merge::Squash);
    repo.land("two", Merge::Squash);
    repo.pull_main();
    assert_eq!(repo.json(&["status"])["commits_since_handoff"], 0);
    repo.memory(&["brief"]).lacks("with no handoff");
}

#[test]
fn work_that_a_squash_added_after_the_handoff_is_still_due() {
    let repo = Repo::with_remote();
    repo.branch_off("refunds");
    repo.work(&["Add refunds"]);
    hand_off_and_push(&repo);
    repo.work(&["Add an afterthought"]);
    repo.push();
    repo.land("refunds", Merge::Squash);
    repo.pull_main();
    repo.memory(&["brief"]).has("may include later work");
}

#[test]
fn a_merged_branch_says_so_and_owes_no_handoff() {
    let repo = Repo::with_remote();
    repo.branch_off("refunds");
    repo.work(&["Add refunds"]);
    hand_off_and_push(&repo);
    repo.work(&["Mend a typo"]);
    repo.push();
    repo.land("refunds", Merge::Squash);
    repo.git(&["fetch", "-q"]);
    repo.memory(&["brief"]).has("This branch has been merged");
    assert_eq!(repo.json(&["status"])["commits_since_handoff"], 0);
    repo.work(&["Cap refunds"]);
    repo.memory(&["brief"])
        .lacks("This branch has been merged")
        .has("Cap refunds");
}

#[test]
fn commits_that_the_merge_left_out_are_not_called_merged() {
    for how in Merge::ALL {
        // Both commits of the handoff then have one key, as in a script.
        let repo = Repo::with_remote().with_env("GIT_AUTHOR_DATE", "2026-01-05T10:00:00Z");
        repo.branch_off("refunds");
        repo.work(&["Add refunds"]);
        hand_off_and_push(&repo);
        repo.work(&["Cap refunds"]);
        repo.memory(&["handoff", "--commit"]);
        repo.land("refunds", how);
        repo.git(&["fetch", "-q"]);
        repo.memory(&["brief"])
            .has("Only an earlier state of this work is merged")
            .has("1 of 2 commits pushed")
            .lacks("has been merged");
    }
}

/// `high` grew from `low`, which then went on and was squashed. `high` is merging `main`.
fn stacked_and_in_conflict(on_high: impl Fn(&Repo)) -> Repo {
    let repo = Repo::with_remote();
    repo.memory(&["task", "add", "Refunds", "--commit"]);
    repo.push();
    repo.branch_off("low");
    repo.memory(&["task", "start", "T1"]);
    repo.work(&["Add refunds"]);
    repo.memory(&[
        "handoff",
        "-m",
        "Begun.",
        "--next",
        "Test it",
        "--question",
        "Why?",
        "--commit",
    ]);
    repo.git(&["branch", "high"]);
    repo.memory(&["task", "done", "T1"]);
    repo.work(&["Test refunds"]);
    repo.memory(&["handoff", "-m", "Done.", "--answered", "1: because"]);
    hand_off_and_push(&repo);
    repo.land("low", Merge::Squash);
    repo.git(&["switch", "-q", "high"]);
    on_high(&repo);
    repo.work(&["Build on refunds"]);
    repo.try_git(&["pull", "--no-rebase", "origin", "main"])
        .exits(1);
    repo
}

#[test]
fn one_command_mends_what_a_squash_does_to_a_stacked_branch() {
    let repo = stacked_and_in_conflict(|_| {});
    repo.memory(&["check", "--fix"]);
    repo.commit("Merge main");
    assert_eq!(repo.git(&["diff", "FETCH_HEAD", "--", ".memory"]), "");
}

#[test]
fn that_command_never_drops_what_someone_typed() {
    for (old, new) in [
        ("Begun.", "Begun, and mind the ledger."),
        ("1. Test it", "1. Test it\n2. Get the PR"),
        ("# Handoff: low", "# Handoff: refunds"),
        ("\ncreated:", "\ntags: [ledger]\ncreated:"),
        ("### Tested\n", "### Tested\n\n- `make` fails on Windows\n"),
    ] {
        let repo = stacked_and_in_conflict(|repo| {
            repo.replace(&text(&repo.json(&["brief"])["handoff"]["path"]), old, new);
        });
        repo.try_memory(&["check", "--fix"])
            .exits(1)
            .all()
            .has("handoff/");
    }
}

#[test]
fn that_command_leaves_a_task_that_was_reopened() {
    let repo = stacked_and_in_conflict(|repo| {
        for action in ["done", "reopen"] {
            repo.memory(&["task", action, "T1", "--commit"]);
        }
        repo.memory(&["task", "start", "T1", "--force", "--commit"]);
    });
    repo.try_memory(&["check", "--fix"])
        .exits(1)
        .all()
        .has("task/");
}

#[test]
fn a_branch_with_anything_that_the_default_one_lacks_is_not_called_merged() {
    let later_work: [fn(&Repo); 3] = [
        |repo| repo.write("steps.sh", "two\none\n"),
        |repo| repo.write_script("steps.sh", "one\ntwo\n"),
        |repo| {
            repo.git(&["switch", "-qc", "side", "main"]);
            repo.work(&["Add more"]);
            repo.git(&["switch", "-q", "steps"]);
            repo.git(&["merge", "-q", "--no-edit", "side"]);
        },
    ];
    for (work, how) in later_work
        .into_iter()
        .zip([Merge::Squash, Merge::Squash, Merge::Rebase])
    {
        let repo = Repo::with_remote();
        repo.branch_off("steps");
        repo.commit_file("steps.sh", "one\ntwo\n", "Add steps");
        hand_off_and_push(&repo);
        repo.land("steps", how);
        repo.git(&["fetch", "-q"]);
        repo.memory(&["brief"]).has("This branch has been merged");
        work(&repo);
        repo.try_git(&["commit", "-qam", "Go on"]);
        repo.memory(&["brief"]).lacks("This branch has been merged");
    }
}

#[test]
fn a_review_folds_a_handoff_that_a_later_one_follows() {
    let repo = Repo::with_remote();
    repo.branch_off("refunds");
    repo.memory(&["handoff", "--question", "Which currency?", "--commit"]);
    repo.git(&["config", "user.name", "colleague"]);
    repo.memory(&[
        "handoff",
        "--answered",
        "1: euros",
        "--tested",
        "By hand",
        "--commit",
    ]);
    let comment = repo.memory(&["review", "--format", "markdown"]);
    let (shown, _) = comment.split_once("is superseded.\n\n  <details>").unwrap();
    shown
        .has("> **Tested**\n  >\n  > - By hand")
        .has("~~Q1. Which currency?~~");
}
