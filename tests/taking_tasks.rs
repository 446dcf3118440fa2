//! Who has which task, across branches and worktrees.

use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::{Merge, Repo, Text, each, text};

/// With these tasks of `M1` pushed.
fn with_tasks(titles: &[&str]) -> Repo {
    let repo = Repo::with_remote();
    repo.memory(&["milestone", "add", "Export"]);
    for title in titles {
        repo.memory(&["task", "add", "M1", title]);
    }
    repo.commit("Plan");
    repo.push();
    repo
}

fn push_from(colleague: &Repo, branch: &str, task_args: &[&str]) {
    colleague.branch_off(branch);
    colleague.memory(&[&["task"], task_args].concat());
    colleague.work(&[branch]);
    colleague.push();
}

fn next(repo: &Repo) -> String {
    text(&repo.json(&["status"])["next"]["label"])
}

#[test]
fn a_task_that_is_done_on_another_branch_is_not_next_and_says_where() {
    let me = with_tasks(&["CSV", "PDF"]);
    push_from(&me.teammate("colleague", &[]), "csv", &["done", "M1-T1"]);
    assert_eq!(next(&me), "M1-T1");
    me.git(&["fetch", "-q"]);
    assert_eq!(next(&me), "M1-T2");
    for args in [&["brief"][..], &["plan"], &["task", "list"]] {
        me.memory(args).has("done by colleague on origin/csv");
    }
    me.memory(&["status"])
        .has("colleague on origin/csv")
        .has("M1-T1 CSV (done)");
    assert_eq!(me.titles(&["task", "list", "--ready"]), ["PDF"]);
    let elsewhere = json!({"status": "done", "by": "colleague", "takeovers": 0, "branch": "origin/csv", "worktree": null});
    assert_eq!(
        me.json(&["task", "list"])["entries"][0]["elsewhere"],
        elsewhere
    );

    me.branch_off("mine");
    me.land("csv", Merge::Squash);
    me.git(&["fetch", "-q"]);
    assert_eq!(next(&me), "M1-T2");
}

#[test]
fn a_task_that_a_colleague_started_is_taken_only_by_force() {
    let me = with_tasks(&["CSV", "PDF"]);
    let colleague = me.teammate("colleague", &[]);
    push_from(&colleague, "csv", &["start", "M1-T1"]);
    me.git(&["fetch", "-q"]);
    let refusal = me.error("conflict", &["task", "start", "M1-T1"]);
    refusal.has("started by colleague on origin/csv");
    assert!(me.titles(&["task", "list", "--mine"]).is_empty());
    assert_eq!(colleague.titles(&["task", "list", "--mine"]), ["CSV"]);
    me.follow_hint(&refusal);
    assert_eq!(me.titles(&["task", "list", "--mine"]), ["CSV"]);
}

#[test]
fn a_task_is_free_again_once_its_branch_is_gone_or_it_is_reopened() {
    let me = with_tasks(&["CSV", "PDF"]);
    let colleague = me.teammate("colleague", &[]);
    push_from(&colleague, "csv", &["start", "M1-T1"]);
    push_from(&colleague, "pdf", &["start", "M1-T2"]);
    me.git(&["fetch", "-q"]);
    me.error("not_found", &["task", "start"])
        .has("every open task is taken");
    colleague.memory(&["task", "reopen", "M1-T2", "--commit"]);
    colleague.push();
    colleague.git(&["push", "-q", "origin", ":csv"]);
    me.git(&["fetch", "-q", "--prune"]);
    assert_eq!(me.titles(&["task", "list", "--ready"]), ["CSV", "PDF"]);
}

#[test]
fn four_agents_that_ask_at_once_get_four_tasks() {
    let repo = with_tasks(&["One", "Two", "Three", "Four"]);
    let agents = ["a", "b", "c", "d"].map(|name| {
        repo.git(&["worktree", "add", "-q", "-b", name, &format!("../{name}")]);
        repo.beside(name)
    });
    let started = std::thread::scope(|scope| {
        let asking = agents
            .each_ref()
            .map(|agent| scope.spawn(|| agent.json(&["task", "start"])));
        asking.map(|thread| text(&thread.join().unwrap()["entry"]["label"]))
    });
    assert_eq!(BTreeSet::from(started).len(), 4);
    repo.error("not_found", &["task", "start"]);
    let tasks = repo.json(&["task", "list", "--mine"])["entries"].take();
    assert_eq!(each(&tasks, "title").len(), 4);
    repo.memory(&["plan"])
        .has(&format!("in the worktree {}", agents[0].root.display()));
}

#[test]
fn whoever_loses_a_task_is_told_so() {
    let me = with_tasks(&["CSV", "PDF"]);
    push_from(&me, "mine", &["start", "M1-T1"]);
    let colleague = me.teammate("colleague", &[]);
    push_from(&colleague, "theirs", &["start", "M1-T1", "--force"]);
    me.git(&["fetch", "-q"]);
    assert_eq!([next(&me), next(&colleague)], ["M1-T2", "M1-T1"]);
    assert!(me.titles(&["task", "list", "--mine"]).is_empty());
    let state = "taken over by colleague on origin/theirs";
    me.memory(&["brief"]).has(state);

    me.memory(&["task", "start", "M1-T1", "--force", "--commit"]);
    me.push();
    colleague.git(&["fetch", "-q"]);
    assert_eq!([next(&me), next(&colleague)], ["M1-T1", "M1-T2"]);
    colleague.memory(&["task", "start", "M1-T1", "--force", "--commit"]);
    colleague.push();
    me.git(&["fetch", "-q"]);
    me.try_memory(&["task", "done", "M1-T1"])
        .ok()
        .stderr
        .has(state);
}

#[test]
fn the_next_task_on_a_branch_is_the_one_that_was_started_there() {
    let me = with_tasks(&["CSV", "PDF", "Mail"]);
    me.memory(&["task", "start", "M1-T1", "--commit"]);
    me.push();
    push_from(&me, "pdf", &["start"]);
    assert_eq!(next(&me), "M1-T2");
    let colleague = me.teammate("colleague", &[]);
    colleague
        .memory(&["brief", "pdf"])
        .has("Next task: M1-T2 PDF (started by Test User)");
}

#[test]
fn a_clone_that_lacks_a_branch_warns_as_it_hands_out_a_task() {
    let me = with_tasks(&["CSV", "PDF"]);
    push_from(&me, "csv", &["start", "M1-T1"]);
    me.beside("origin.git")
        .git(&["config", "uploadpack.allowFilter", "true"]);
    let clones: [&[&str]; 3] = [
        &["--filter=blob:none"],
        &["--filter=tree:0"],
        &["--depth=1", "--no-single-branch"],
    ];
    for (n, flags) in clones.into_iter().enumerate() {
        let clone = me.teammate(&format!("clone-{n}"), flags);
        let warning = clone.try_memory(&["task", "next"]).ok().stderr;
        clone.follow_hint(warning.has("cannot tell which tasks are taken on 1 branch"));
        assert_eq!(next(&clone), "M1-T2", "{flags:?}");
    }
}

#[test]
fn an_owner_cannot_add_a_line_to_a_brief() {
    let me = with_tasks(&["CSV"]);
    me.memory(&["task", "start"]);
    me.replace(
        &me.path_of("M1-T1"),
        "owner: Test User",
        r#"owner: "other\nNext task: forged""#,
    );
    me.memory(&["brief"])
        .has("started by other")
        .lacks("forged");
}
