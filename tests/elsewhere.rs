//! Work in progress on other branches and in other worktrees.

use serde_json::{Value, json};

use crate::harness::{Merge, Repo, Text, each, made_up_key};

/// My clone, which has fetched a colleague's `refunds`, and the colleague's.
fn with_colleague() -> (Repo, Repo) {
    let me = Repo::with_remote();
    let colleague = me.teammate("colleague", &[]);
    colleague.branch_off("refunds");
    colleague.work(&["Add refunds"]);
    colleague.commit_file("src/lib.rs", "fn main() { refund() }\n", "Call refunds");
    colleague.memory(&[
        "handoff",
        "-m",
        "Refunds work.",
        "--next",
        "Cap refunds",
        "--commit",
    ]);
    colleague.push();
    me.git(&["fetch", "-q"]);
    (me, colleague)
}

fn work_elsewhere(repo: &Repo) -> Value {
    repo.json(&["status", "--all"])["elsewhere"]["branches"].take()
}

fn branches(repo: &Repo) -> Vec<String> {
    each(&work_elsewhere(repo), "branch")
}

#[test]
fn brief_and_status_say_who_does_what_and_whether_it_touches_my_files() {
    let (me, _) = with_colleague();
    for command in ["brief", "status"] {
        me.memory(&[command])
            .has("colleague on origin/refunds")
            .has("Next: Cap refunds")
            .lacks("same files");
    }
    me.write("src/lib.rs", "fn main() { search() }\n");
    for command in ["brief", "status"] {
        me.memory(&[command])
            .has("Changes the same files: src/lib.rs");
    }
}

#[test]
fn it_follows_each_fetch_and_makes_none() {
    let (me, colleague) = with_colleague();
    me.memory(&["brief"]).has("Next: Cap refunds");
    colleague.work(&["Cap refunds"]);
    colleague.push();
    me.memory(&["brief"]).has("Next: Cap refunds");
    me.git(&["fetch", "-q"]);
    me.memory(&["brief"])
        .has("Next, as of 1 commit ago: Cap refunds");
    colleague.git(&["push", "-q", "origin", ":refunds"]);
    me.git(&["fetch", "-q", "--prune"]);
    assert!(branches(&me).is_empty());
}

#[test]
fn a_merged_branch_is_no_work_in_progress_though_its_ref_stays() {
    for how in Merge::ALL {
        let (me, colleague) = with_colleague();
        colleague.branch_off("plain");
        colleague.work(&["Tidy up", "Tidy more"]);
        colleague.push();
        me.git(&["fetch", "-q"]);
        assert_eq!(branches(&me), ["origin/refunds", "origin/plain"]);
        for branch in ["refunds", "plain"] {
            me.land(branch, how);
        }
        me.git(&["fetch", "-q"]);
        colleague.pull_main();
        for repo in [&me, &colleague, &me.teammate("new", &[])] {
            assert_eq!(work_elsewhere(repo), json!([]), "{how:?}");
        }
    }
}

#[test]
fn work_that_goes_on_after_a_squash_is_in_progress() {
    let (me, colleague) = with_colleague();
    me.land("refunds", Merge::Squash);
    colleague.work(&["Cap refunds"]);
    colleague.push();
    me.git(&["fetch", "-q"]);
    assert_eq!(branches(&me), ["origin/refunds"]);
}

#[test]
fn my_own_branch_is_not_elsewhere_until_someone_pushes_to_it() {
    let (me, colleague) = with_colleague();
    assert!(branches(&colleague).is_empty());
    me.git(&["switch", "-q", "refunds"]);
    me.work(&["Cap refunds"]);
    assert!(branches(&me).is_empty());
    me.push();
    colleague.git(&["fetch", "-q"]);
    assert_eq!(each(&work_elsewhere(&colleague), "author"), ["Test User"]);
}

#[test]
fn brief_of_a_branch_says_where_it_stands_and_how_to_take_it_over() {
    let (me, _) = with_colleague();
    let brief = me.memory(&["brief", "refunds"]);
    brief
        .has("Refunds work.")
        .has("1. Cap refunds")
        .has("by colleague");
    assert_eq!(me.git(&["branch", "--show-current"]), "main\n");
    me.follow_hint(
        brief
            .lines()
            .find(|line| line.contains("take it over"))
            .unwrap(),
    );
    assert_eq!(me.git(&["branch", "--show-current"]), "refunds\n");
    me.error("not_found", &["brief", "refund"])
        .has("brief refunds");
}

#[test]
fn another_worktree_counts_before_it_commits() {
    let repo = Repo::new();
    repo.git(&["worktree", "add", "-q", "-b", "search", "../search"]);
    assert!(branches(&repo).is_empty());
    let other = repo.beside("search");
    other.write("src/lib.rs", "fn main() { search() }\n");
    other.memory(&["handoff", "--next", "Rank the results"]);
    repo.write("src/lib.rs", "fn main() { refund() }\n");
    repo.memory(&["brief"])
        .has(&format!(
            "on search in the worktree {}",
            other.root.display()
        ))
        .has("Next: Rank the results")
        .has("Changes the same files: src/lib.rs");
    repo.memory(&["brief", "search"]).has("1. Rank the results");
    std::fs::remove_dir_all(&other.root).unwrap();
    assert!(branches(&repo).is_empty());
}

#[test]
fn many_branches_read_the_same_from_a_warm_a_damaged_and_an_outdated_cache() {
    let (me, colleague) = with_colleague();
    for n in 0..25 {
        let tip = me.git(&[
            "commit-tree",
            "-p",
            "origin/refunds",
            "-m",
            &format!("Try {n}"),
            "origin/refunds^{tree}",
        ]);
        me.git(&["branch", &format!("try-{n}"), tip.trim()]);
    }
    let cold = me.memory(&["brief"]);
    cold.has("Next: Cap refunds").has("18 other branches");
    assert_eq!(me.memory(&["brief"]), cold);
    me.write(".git/memory-cache/branches.db", "damaged");
    assert_eq!(me.memory(&["brief"]), cold);
    colleague.memory(&["handoff", "--next", "Ship refunds", "--commit"]);
    colleague.push();
    me.git(&["fetch", "-q"]);
    me.memory(&["brief"]).has("Next: Ship refunds");
}

#[test]
fn an_idle_branch_is_only_counted() {
    let (me, _) = with_colleague();
    me.wait_days(60);
    me.memory(&["brief"]).has("origin/refunds");
    me.work(&["Move on"]);
    me.push();
    me.memory(&["brief"])
        .lacks("origin/refunds")
        .has("1 other branch (`git memory status --all`)");
    assert_eq!(branches(&me), ["origin/refunds"]);
}

#[test]
fn a_clone_that_lacks_the_work_says_that_it_cannot_tell() {
    let (me, _) = with_colleague();
    me.beside("origin.git")
        .git(&["config", "uploadpack.allowFilter", "true"]);
    let blobless = me.teammate("blobless", &["--filter=blob:none"]);
    blobless
        .memory(&["brief"])
        .has("This partial clone has not fetched the branch's handoff")
        .lacks("No handoff.");
    let shallow = me.teammate("shallow", &["--depth", "1", "--no-single-branch"]);
    shallow
        .memory(&["brief"])
        .has("too little history to tell what is being done on 1 branch");
    shallow.git(&["fetch", "-q", "--unshallow"]);
    shallow.memory(&["brief"]).has("Next: Cap refunds");
}

#[test]
fn what_another_branch_says_stays_text() {
    let (me, colleague) = with_colleague();
    let path =
        colleague.path_of(&each(&colleague.json(&["list", "-t", "handoff"])["entries"], "id")[0]);
    colleague.replace(
        &path,
        "Cap refunds",
        &format!("Use \x1b[31m {}", made_up_key()),
    );
    colleague.commit_file(
        ".memory/task/broken.md",
        "---\na: [b\n---\n",
        "Break a task",
    );
    colleague.push();
    me.git(&["fetch", "-q"]);
    for args in [
        &["brief"][..],
        &["status"],
        &["--json", "status"],
        &["brief", "refunds"],
    ] {
        me.memory(args)
            .has("Use ")
            .lacks("\x1b")
            .lacks(&made_up_key());
    }
}

#[test]
fn a_branch_of_which_only_some_commits_have_landed_is_in_progress() {
    let (me, colleague) = with_colleague();
    colleague.work(&["Mend a crash"]);
    colleague.push();
    me.git(&["fetch", "-q"]);
    me.git(&["cherry-pick", "origin/refunds"]);
    me.push();
    assert_eq!(branches(&me), ["origin/refunds"]);

    for how in [Merge::Squash, Merge::Rebase] {
        let (me, colleague) = with_colleague();
        colleague.work(&["Cap refunds"]);
        me.land("refunds", how);
        colleague.push();
        me.git(&["fetch", "-q"]);
        assert_eq!(branches(&me), ["origin/refunds"], "{how:?}");
    }
}

#[test]
fn a_commit_that_was_amended_after_it_landed_is_in_progress() {
    let me = Repo::with_remote();
    me.branch_off("typo");
    me.work(&["Mend a typo"]);
    me.push();
    me.land("typo", Merge::Rebase);
    me.write("src/more.txt", "");
    me.git(&["add", "-A"]);
    me.git(&["commit", "-q", "--amend", "--no-edit"]);
    me.pull_main();
    assert_eq!(branches(&me), ["typo"]);
}

#[test]
fn a_copy_from_before_the_last_push_is_merged_with_its_branch() {
    let (me, colleague) = with_colleague();
    colleague.work(&["Mend a typo"]);
    colleague.push();
    me.land("refunds", Merge::Squash);
    me.pull_main();
    assert!(branches(&me).is_empty());
}

#[test]
fn a_commit_of_mine_does_not_hide_what_a_colleague_pushed_to_my_branch() {
    let (me, colleague) = with_colleague();
    me.git(&["switch", "-q", "refunds"]);
    me.work(&["Cap refunds"]);
    me.push();
    colleague.git(&["fetch", "-q"]);
    colleague.work(&["Log refunds"]);
    colleague
        .memory(&["brief"])
        .has("commits that you have not pulled")
        .lacks("same files");
    colleague.git(&["switch", "-q", "main"]);
    assert_eq!(branches(&colleague), ["refunds", "origin/refunds"]);
}

#[test]
fn a_branch_that_i_have_rewritten_is_one_piece_of_work() {
    let (_, colleague) = with_colleague();
    colleague.git(&["commit", "-q", "--amend", "-m", "Hand off again"]);
    assert!(branches(&colleague).is_empty());
    colleague.git(&["switch", "-q", "main"]);
    assert_eq!(branches(&colleague), ["refunds"]);
}

#[test]
fn a_stacked_branch_is_not_credited_with_the_work_below_it() {
    let (me, colleague) = with_colleague();
    colleague.memory(&["task", "add", "Refunds"]);
    colleague.memory(&["task", "start", "T1", "--commit"]);
    colleague.push();
    let third = me.teammate("third", &[]);
    third.git(&["switch", "-qc", "reports", "origin/refunds"]);
    third.work(&["Report refunds"]);
    third.push();
    let assert_it_has_only_its_own = || {
        me.git(&["fetch", "-q"]);
        let all = work_elsewhere(&me);
        let stacked = all
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["author"] == "third")
            .unwrap();
        assert_eq!(
            json!([stacked["tasks"], stacked["next_step"]]),
            json!([[], null])
        );
    };
    assert_it_has_only_its_own();
    me.error("not_found", &["task", "start", "T1"])
        .has("only on origin/refunds");
    colleague.memory(&["task", "done", "T1", "--commit"]);
    colleague.push();
    me.land("refunds", Merge::Squash);
    assert_it_has_only_its_own();
}

#[test]
fn a_step_is_not_lost_when_two_people_hand_off_one_branch_before_they_pull() {
    let (me, colleague) = with_colleague();
    me.git(&["switch", "-q", "refunds"]);
    me.memory(&["handoff", "--next", "Log refunds", "--commit"]);
    me.push();
    colleague.memory(&["handoff", "--next", "Ship refunds", "--commit"]);
    colleague.git(&["pull", "-q", "--rebase", "origin", "refunds"]);
    colleague
        .memory(&["brief"])
        .has("1. Log refunds")
        .has("Named later by colleague")
        .has("Ship refunds");
}

#[test]
fn the_arrival_of_a_handoff_hides_no_commit_that_was_never_pushed() {
    let (me, colleague) = with_colleague();
    colleague.commit_file("src/lib.rs", "fn main() { cap() }\n", "Cap refunds");
    me.git(&["switch", "-q", "refunds"]);
    me.work(&["Mend a typo"]);
    me.push();
    me.land("refunds", Merge::Squash);
    colleague.pull_main();
    assert_eq!(branches(&colleague), ["refunds"]);
}

#[test]
fn a_remote_ref_that_missed_the_last_review_fix_is_merged() {
    let (me, colleague) = with_colleague();
    for fix in ["Mend a typo", "Mend another"] {
        me.git(&["fetch", "-q"]);
        colleague.work(&[fix]);
        colleague.push();
    }
    me.land("refunds", Merge::Squash);
    me.pull_main();
    assert!(branches(&me).is_empty());
}

#[test]
fn what_i_pushed_from_another_machine_is_not_taken_for_a_rewrite() {
    let (me, colleague) = with_colleague();
    me.git(&["config", "user.name", "colleague"]);
    me.git(&["switch", "-q", "refunds"]);
    me.memory(&["handoff", "--next", "Log refunds", "--commit"]);
    me.push();
    colleague.work(&["Cap refunds"]);
    colleague.git(&["fetch", "-q"]);
    colleague.memory(&["brief"]).has("Next: Log refunds");
}

#[test]
fn a_branch_that_applies_a_reverted_commit_again_is_in_progress() {
    let (me, _) = with_colleague();
    me.work(&["Add search"]);
    me.git(&["revert", "--no-edit", "HEAD"]);
    me.push();
    me.branch_off("again");
    me.git(&["cherry-pick", "HEAD~"]);
    me.git(&["switch", "-q", "main"]);
    assert_eq!(branches(&me), ["origin/refunds", "again"]);
}

#[test]
fn a_squashed_branch_that_merges_the_default_one_stays_merged() {
    let (me, colleague) = with_colleague();
    me.land("refunds", Merge::Squash);
    colleague.git(&["pull", "-q", "--no-rebase", "--no-edit", "origin", "main"]);
    colleague.push();
    me.git(&["fetch", "-q"]);
    assert!(branches(&me).is_empty());
}
