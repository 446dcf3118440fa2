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
    let elsewhere =
        json!({"status": "done", "by": "colleague", "branch": "origin/csv", "worktree": null});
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
