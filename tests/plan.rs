//! Milestones and tasks.

use std::process::Stdio;

use crate::harness::{BINARY, Repo, Text, each, made_up_key, text};

fn add(repo: &Repo, args: &[&str]) -> String {
    text(&repo.json(&[&["task", "add"], args].concat())["entry"]["label"])
}

fn planned() -> Repo {
    let repo = Repo::new();
    repo.memory(&["milestone", "add", "Export", "--goal", "Get data out"]);
    for title in ["CSV", "PDF", "Mail"] {
        add(&repo, &["M1", title]);
    }
    repo.commit("Plan");
    repo
}

fn next(repo: &Repo) -> String {
    text(&repo.json(&["status"])["next"]["label"])
}

#[test]
fn a_project_runs_through_its_milestones() {
    let repo = Repo::new();
    for number in 1..=3 {
        let (milestone, first, second) = (
            format!("M{number}"),
            format!("m{number}-t1"),
            format!("M{number}-T2"),
        );
        repo.memory(&["milestone", "add", "Goal"]);
        add(&repo, &[&milestone, "First"]);
        add(&repo, &[&milestone, "Second", "--after", &first]);
        assert_eq!(repo.titles(&["task", "list", "--ready"]), ["First"]);
        repo.memory(&["task", "done", &first, "-d", "Keep it simple"])
            .has(&format!("M{number}-D1"))
            .has(&format!("Next: {second}"));
        repo.memory(&[])
            .has("[##########----------] 1 of 2 tasks done");
        repo.error("conflict", &["milestone", "close", &milestone])
            .has(&second);
        repo.memory(&["task", "done", &second, "--drop", "Not needed"]);
        repo.memory(&["milestone", "close", &milestone, "--commit"]);
    }
    repo.memory(&["plan"])
        .has("1 milestone closed earlier (M1)")
        .has("- [x] M3-T1 First (2026-01-05)\n- [x] M3-T2 Second (dropped: Not needed)")
        .lacks("M1-T1");
    assert_eq!(repo.titles(&["list"]).len(), 3);
    repo.error("conflict", &["task", "reopen", "M1-T1"])
        .has("milestone reopen");
    repo.error("usage", &["task", "add", "M1"]).has("M1 TITLE");
    assert_eq!(add(&repo, &["Loose"]), "T1");
}

#[test]
fn status_stays_short_in_a_large_plan() {
    let repo = Repo::new();
    for m in 1..=100 {
        repo.write(
            &format!(".memory/milestone/m{m}.md"),
            format!("---\nid: m{m}\nlabel: M{m}\n---\n# Goal\n"),
        );
        for t in 1..=20 {
            repo.write(
                &format!(".memory/task/{m}-{t}.md"),
                format!("---\nstatus: doing\nlabel: M{m}-T{t}\nmilestone: m{m}\n---\n# Step\n"),
            );
        }
    }
    assert!(
        repo.memory(&["status"])
            .has("Next         M1-T1 Step")
            .lines()
            .count()
            < 30
    );
}

#[test]
fn the_next_task_is_named_else_under_way_else_unblocked() {
    let repo = planned();
    repo.memory(&["task", "after", "M1-T1", "M1-T2"]);
    repo.memory(&["task", "after", "M1-T2", "M1-T3"]);
    repo.error("invalid", &["task", "after", "M1-T3", "M1-T1"])
        .has("cycle");
    assert_eq!(next(&repo), "M1-T3");
    repo.memory(&["task", "start", "M1-T2"]);
    assert_eq!(next(&repo), "M1-T2");
    repo.memory(&["task", "next", "M1-T1"]);
    assert_eq!(next(&repo), "M1-T1");
    repo.git(&["config", "user.name", "Someone else"]);
    assert_eq!(next(&repo), "M1-T3");
}

#[test]
fn two_branches_work_on_one_plan() {
    let repo = planned();
    for (branch, task) in [("one", "M1-T1"), ("two", "M1-T2")] {
        repo.git(&["switch", "-qc", branch, "main"]);
        add(&repo, &["M1", branch]);
        repo.memory(&[
            "task",
            "done",
            task,
            "-d",
            &format!("Decided on {branch}"),
            "-n",
            "M1-T3",
            "--commit",
        ]);
        // A fresh clone would know the other branch's labels from its tip alone.
        std::fs::remove_file(repo.root.join(".git/memory-labels.json")).unwrap();
    }
    repo.memory(&["review"])
        .has("Plan\n- [x] M1-T2 PDF (2026-01-05)\n- [ ] M1-T5 two");
    repo.memory(&["task", "start", "M1-T5"]);
    text(&repo.json(&["handoff", "--commit"])["text"])
        .has("- Finished M1-T2 PDF")
        .has("- Under way: M1-T5 two")
        .has("The next task is M1-T3 Mail.");
    repo.git(&["merge", "-q", "--no-edit", "one"]);
    let status = repo.json(&["status"]);
    assert_eq!(
        (
            status["milestone"]["done"].as_u64(),
            status["milestone"]["total"].as_u64(),
            next(&repo).as_str()
        ),
        (Some(2), Some(5), "M1-T3")
    );
    assert_eq!(
        each(&repo.json(&["list", "-t", "decision"])["entries"], "label"),
        ["M1-D2", "M1-D1"]
    );
    assert_eq!(repo.json(&["brief"])["next"]["label"], "M1-T3");
}

#[test]
fn worktrees_never_get_the_same_label() {
    let repo = planned();
    repo.git(&["worktree", "add", "-q", "../other"]);
    let trees = [repo.clone(), repo.beside("other")];
    let labels: std::collections::HashSet<String> = std::thread::scope(|scope| {
        let jobs: Vec<_> = trees
            .iter()
            .cycle()
            .take(12)
            .map(|tree| scope.spawn(move || add(tree, &["M1", "Step"])))
            .collect();
        jobs.into_iter().map(|job| job.join().unwrap()).collect()
    });
    assert_eq!(labels.len(), 12);
    repo.memory(&["forget", &add(&repo, &["M1", "Gone"]), "--purge", "--yes"]);
    assert_eq!(add(&repo, &["M1", "Last"]), "M1-T17");
}

#[test]
fn offline_clones_that_share_a_label_keep_both_tasks() {
    let repo = planned();
    repo.add_remote();
    let other = repo.teammate("other", &[]);
    assert_eq!(
        [
            add(&repo, &["M1", "Ours", "--commit"]),
            add(&other, &["M1", "Theirs", "--commit"])
        ],
        ["M1-T4", "M1-T4"]
    );
    repo.git(&["pull", "-q", "--no-rebase", "--no-edit", "../other", "main"]);
    repo.error("ambiguous", &["task", "done", "M1-T4"])
        .has("Ours")
        .has("Theirs");
    let labels = each(&repo.json(&["task", "list"])["entries"], "label");
    assert_eq!(
        [&labels[3], &labels[4]].map(|label| text(&repo.entry(label.has("M1-T4."))["title"])),
        ["Ours", "Theirs"]
    );
    repo.memory(&["doctor"]).has("is M1-T4 too");
    assert_eq!(
        repo.json(&["task", "relabel", &labels[4]])["entry"]["label"],
        "M1-T5"
    );
}

#[test]
fn a_killed_task_done_leaves_one_decision_when_repeated() {
    let repo = planned();
    let args = ["task", "done", "M1-T1", "-d", "Once"];
    let started = std::time::Instant::now();
    repo.run(BINARY, &args, b"").ok();
    let whole_run = started.elapsed();
    // The first round is the moment between the two writes.
    repo.git(&["checkout", "--", ".memory"]);
    for step in 0..30 {
        repo.memory(&args);
        assert_eq!(
            (
                repo.titles(&["list", "-t", "decision"]).len(),
                text(&repo.entry("M1-T1")["status"]).as_str()
            ),
            (1, "done")
        );
        repo.git(&["stash", "-qu"]);
        let mut child = repo
            .command(BINARY, &args)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run * step / 30);
        child.kill().and_then(|()| child.wait()).unwrap();
    }
}

#[test]
fn a_repeated_title_is_named_and_a_dropped_task_stays_dropped() {
    let repo = planned();
    repo.try_memory(&["task", "add", "M1", "Sign it"])
        .ok()
        .stderr
        .lacks("too");
    repo.try_memory(&["task", "add", "M1", "Sign it"])
        .ok()
        .stderr
        .has("M1-T4 has this title too");
    repo.memory(&["task", "done", "M1-T5", "--drop", "A repeat"]);
    repo.error("conflict", &["task", "done", "M1-T5", "-d", "Sign twice"])
        .has("is dropped")
        .has("task reopen");
    assert!(repo.titles(&["list", "-t", "decision"]).is_empty());
}

#[test]
fn status_and_plan_read_as_a_whole() {
    let repo = planned();
    repo.memory(&[
        "milestone",
        "add",
        "Import",
        "--done-when",
        "CSV reads back",
    ]);
    add(&repo, &["M1", "Fax"]);
    add(&repo, &["M2", "Read CSV", "--after", "M1-T2"]);
    add(&repo, &["Update the manual"]);
    repo.memory(&["task", "done", "M1-T1", "-n", "M1-T3"]);
    repo.memory(&[
        "task",
        "done",
        "M1-T4",
        "--drop",
        "Nobody asked",
        "--commit",
    ]);
    repo.work(&["Render pages"]);
    repo.memory(&["task", "start", "M1-T2"]);
    insta::assert_snapshot!("status", repo.memory(&["status"]));
    insta::assert_snapshot!("plan", repo.memory(&["plan"]));
}

#[test]
fn a_repeated_decision_keeps_the_text_that_is_new() {
    let repo = planned();
    for text in ["Commas occur.", "So do line breaks.", "Commas occur.", ""] {
        let decision = format!("Quote every field\n{text}");
        repo.memory(&["task", "done", "M1-T1", "-d", &decision]);
    }
    let decisions = repo.json(&["list", "-t", "decision", "--full"]);
    assert_eq!(
        each(&decisions["entries"], "body"),
        ["Commas occur.\n\nSo do line breaks."]
    );
    repo.memory(&["forget", "M1-D1"]);
    let again = repo.json(&["task", "done", "M1-T1", "-d", "Quote every field"]);
    assert_eq!(again["decision"]["label"], "M1-D2");
}

#[test]
fn a_milestone_never_closes_over_a_task_that_is_added_at_the_same_time() {
    let repo = planned();
    for number in 2..10 {
        let milestone = format!("M{number}");
        repo.memory(&["milestone", "add", "Goal"]);
        let (added, closed) = std::thread::scope(|scope| {
            let adding = scope.spawn(|| repo.try_memory(&["task", "add", &milestone, "Late"]));
            let closed = repo.try_memory(&["milestone", "close", &milestone]);
            (adding.join().unwrap(), closed)
        });
        let mut statuses = [added.status, closed.status];
        statuses.sort();
        assert_eq!(statuses, [0, 3], "{added:?} {closed:?}");
    }
}

#[test]
fn a_refused_command_creates_no_store() {
    let repo = Repo::new();
    repo.error("not_found", &["task", "add", "M1", "Step"]);
    repo.error("not_found", &["task", "done", "T1"]);
    repo.error(
        "secret",
        &["milestone", "add", "Goal", "--goal", &made_up_key()],
    );
    assert!(!repo.exists(".memory"));
}

/// A task on the branch `other`, of which only that branch tells. Returns the task's path.
fn add_on_another_branch(repo: &Repo) -> String {
    repo.git(&["switch", "-qc", "other"]);
    let path = repo.path_of(&add(repo, &["M1", "Theirs", "--commit"]));
    repo.git(&["switch", "-q", "main"]);
    repo.write(".git/memory-labels.json", "damaged");
    path
}

#[test]
fn no_label_is_given_out_while_a_branch_cannot_be_read() {
    let repo = planned();
    let path = add_on_another_branch(&repo);
    for lost in [".memory/task", &path] {
        let id = repo.git(&["rev-parse", &format!("other:{lost}")]);
        let object = format!(".git/objects/{}/{}", &id[..2], id[2..].trim());
        repo.run("mv", &[&object, "../object"], b"").ok();
        let refused = repo.try_memory(&["task", "add", "M1", "Ours"]).exits(3);
        refused.stderr.has("cannot tell which labels are taken");
        repo.run("mv", &["../object", &object], b"").ok();
    }
    assert_eq!(add(&repo, &["M1", "Ours"]), "M1-T5");
}

#[test]
fn a_partial_clone_is_told_how_to_see_the_labels_of_a_branch() {
    let repo = planned();
    add_on_another_branch(&repo);
    repo.add_remote();
    repo.beside("origin.git")
        .git(&["config", "uploadpack.allowFilter", "true"]);
    let partial = repo.teammate("partial", &["--filter=blob:none"]);
    partial.memory(&["milestone", "add", "Needs no task's file"]);
    partial.follow_hint(&partial.error("git", &["task", "add", "M1", "Ours"]));
    assert_eq!(add(&partial, &["M1", "Ours"]), "M1-T5");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn no_label_is_given_out_while_a_worktree_cannot_be_read() {
    let repo = planned();
    repo.git(&["worktree", "add", "-q", "../other"]);
    let user = repo.unprivileged(&["src"]);
    repo.run("chmod", &["0", "../other/.memory/task"], b"").ok();
    user.error("io", &["task", "add", "M1", "Ours"])
        .has("other/.memory/task");
    repo.run("chmod", &["777", "../other/.memory/task"], b"")
        .ok();
    std::fs::remove_dir_all(repo.beside("other").root).unwrap();
    assert_eq!(add(&user, &["M1", "Ours"]), "M1-T4");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn no_label_is_given_out_without_the_lock() {
    let repo = planned();
    let user = repo.unprivileged(&["src"]);
    // The folder can then be neither opened, nor given a file to lock in its place.
    repo.run("chmod", &["111", ".git"], b"").ok();
    user.error("io", &["task", "add", "M1", "Ours"])
        .has("cannot lock");
    repo.run("chmod", &["555", ".git"], b"").ok();
    assert_eq!(add(&user, &["M1", "Ours"]), "M1-T4");
    repo.run("chmod", &["777", ".git"], b"").ok();
}

#[test]
fn a_broken_file_keeps_its_label() {
    let repo = planned();
    repo.write(
        ".memory/task/broken.md",
        "---\nlabel: M1-T7\n<<<<<<< ours\n---\n",
    );
    assert_eq!(add(&repo, &["M1", "Next"]), "M1-T8");
}

#[test]
fn a_block_that_a_goal_leaves_open_does_not_swallow_the_rest() {
    let repo = Repo::new();
    let goal = "Run\n```sh\nmake";
    repo.memory(&[
        "milestone",
        "add",
        "Build",
        "--goal",
        goal,
        "--done-when",
        "It passes",
    ]);
    text(&repo.entry("M1")["body"]).has("make\n```\n\nDone when: It passes");
}
