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
                "Left over from that work, and may be done:\n- {STEP}"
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
