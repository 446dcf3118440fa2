//! Remember, commit, hand off, push; and a teammate who picks it up, whatever git did to the
//! commits meanwhile.

use crate::harness::{Repo, Text, each, text};

fn with_long_history() -> Repo {
    let (repo, mut stream) = (Repo::empty(&[]), String::new());
    for n in 0..2000 {
        let subject = if n == 700 {
            "Retry ledger writes after a deadlock".to_owned()
        } else {
            format!("Adjust widget {n}")
        };
        let (content, time) = (format!("{n}\n"), 1_700_000_000 + n * 600);
        stream += &format!(
            "commit refs/heads/main\ncommitter Earlier <earlier@example.com> {time} +0000\n"
        );
        stream += &format!(
            "data {}\n{subject}\nM 644 inline src/f{}.txt\ndata {}\n{content}\n",
            subject.len(),
            n % 40,
            content.len()
        );
    }
    repo.run("git", &["fast-import", "--quiet"], stream.as_bytes())
        .ok();
    repo.git(&["reset", "-q", "--hard"]);
    repo.add_remote();
    repo
}

/// A pushed branch with two commits and a handoff, then one commit that has none.
fn handed_off() -> Repo {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "ledger"]);
    repo.work(&["Add the ledger", "Add transfers"]);
    repo.memory(&["handoff", "--next", "Add refunds", "--commit"]);
    repo.work(&["Begin refunds"]);
    repo.git(&["push", "-q"]);
    repo
}

fn teammate_hands_off_on_main(repo: &Repo) {
    let other = repo.teammate("other", &[]);
    other.work(&["Add a logo"]);
    other.memory(&["handoff", "--next", "Pick colours", "--commit"]);
    other.git(&["push", "-q"]);
    repo.git(&["fetch", "-q"]);
}

#[track_caller]
fn assert_resumes(reader: &Repo, next: &str, since: &[&str]) {
    let brief = reader.json(&["brief"]);
    assert_eq!(brief["next_steps"][0], next, "{}", text(&brief["text"]));
    assert_eq!(
        each(&brief["since"], "subject"),
        since,
        "{}",
        text(&brief["text"])
    );
}

#[test]
fn a_second_clone_resumes_from_the_first() {
    let repo = with_long_history();
    repo.memory(&["hooks", "install"]);
    repo.git(&["switch", "-qc", "ledger"]);
    let why = "Transfers need serializable transactions, and we retry writes after a deadlock.";
    repo.remember(
        "Keep the ledger in PostgreSQL",
        &[
            "-m",
            why,
            "--rejected",
            "DynamoDB: no constraints",
            "--anchor",
            "src/f1.txt",
        ],
    );
    repo.remember("Never round amounts before summing", &[]);
    repo.remember("The sandbox bank resets at midnight", &[]);
    repo.work(&["One", "Two", "Three", "Four"]).lacks("handoff");
    repo.work(&["Five"])
        .has("5 commits on ledger with no handoff");
    repo.memory(&["handoff", "--next", "Add refunds", "--commit"]);
    repo.try_git(&["push", "-q"]).ok().all().lacks("handoff");
    repo.work(&["Begin refunds"]);
    repo.try_git(&["push", "-q"])
        .ok()
        .all()
        .has("1 commit on ledger with no handoff");

    let reader = repo.teammate("reader", &["-b", "ledger"]);
    assert_resumes(&reader, "Add refunds", &["Begin refunds"]);
    reader
        .memory(&["brief"])
        .has("This branch's handoff, by Test User")
        .has("Pushed to `origin/ledger`")
        .has("- Five");
    let found = reader.json(&[
        "recall",
        "What do we do when writing to the ledger hits a deadlock?",
    ]);
    assert_eq!(
        found["entries"][0]["title"],
        "Keep the ledger in PostgreSQL"
    );
    assert_eq!(found["entries"][0]["standing"], "branch");
    assert_eq!(
        each(&found["commits"], "subject"),
        ["Retry ledger writes after a deadlock"]
    );
    assert_eq!(
        each(&reader.json(&["review"])["added"], "type"),
        ["decision", "convention", "context", "handoff"]
    );
}

#[test]
fn a_rebase_keeps_what_is_covered() {
    let repo = handed_off();
    teammate_hands_off_on_main(&repo);
    repo.git(&["rebase", "-q", "origin/main"]);
    repo.git(&["push", "-qf"]);
    let reader = repo.teammate("reader", &["-b", "ledger"]);
    assert_resumes(&reader, "Add refunds", &["Begin refunds"]);
    assert_eq!(
        each(&reader.json(&["review"])["added"], "title"),
        ["Handoff: ledger"]
    );
}

#[test]
fn merging_main_does_not_swap_the_handoff() {
    let repo = handed_off();
    teammate_hands_off_on_main(&repo);
    repo.git(&["merge", "-q", "--no-edit", "origin/main"]);
    assert_resumes(&repo, "Add refunds", &["Begin refunds"]);
    let written = repo.json(&["handoff", "--commit"]);
    assert_eq!(
        (
            text(&written["outcome"]).as_str(),
            written["covers"].as_u64()
        ),
        ("updated", Some(3))
    );
    text(&written["text"]).lacks("logo");
    assert_eq!(
        each(&repo.json(&["review"])["added"], "title"),
        ["Handoff: ledger"]
    );
}

#[test]
fn a_stacked_branch_builds_on_the_one_below() {
    let repo = handed_off();
    repo.git(&["switch", "-qc", "refunds"]);
    repo.work(&["Finish refunds"]);
    assert_resumes(&repo, "Add refunds", &["Finish refunds", "Begin refunds"]);
    repo.memory(&["brief"])
        .has("From ledger, which this branch builds on");
    text(&repo.json(&["handoff", "--next", "Ship", "--commit"])["text"])
        .has("- Finish refunds")
        .lacks("Add transfers")
        .has("previous:");
    assert_resumes(&repo, "Ship", &[]);
    assert_eq!(
        each(&repo.json(&["review", "ledger"])["added"], "title"),
        ["Handoff: refunds"]
    );
}

fn squash_merge(repo: &Repo) {
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--squash", "ledger"]);
    repo.commit("Ledger (#1)");
    repo.git(&["push", "-q", "origin", "main", ":ledger"]);
    repo.git(&["branch", "-qD", "ledger"]);
}

#[test]
fn a_squash_of_what_was_handed_off_is_covered() {
    let repo = handed_off();
    repo.remember("Refunds reverse a transfer", &["--anchor", "src/lib.rs"]);
    repo.memory(&["handoff", "--commit"]);
    squash_merge(&repo);
    repo.work(&["Tidy up"]);
    repo.git(&["push", "-q"]);
    let reader = repo.teammate("reader", &[]);
    assert_resumes(&reader, "Add refunds", &["Tidy up"]);
    assert_eq!(reader.json(&["brief"])["left_over"], true);
    reader
        .memory(&["brief"])
        .has("Merged into `origin/main`")
        .has("This is Test User's, from ledger");
    assert_eq!(
        reader.titles(&["recall", "--path", "src/lib.rs", "how do refunds work"]),
        ["Refunds reverse a transfer"]
    );
    assert_eq!(repo.json(&["handoff"])["covers"], 1);
}

#[test]
fn a_squash_with_later_work_says_so() {
    let repo = handed_off();
    squash_merge(&repo);
    let reader = repo.teammate("reader", &[]);
    assert_resumes(&reader, "Add refunds", &["Ledger (#1)"]);
    reader.memory(&["brief"]).has("may include later work");
}

#[test]
fn three_pushes_leave_one_handoff() {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "ledger"]);
    for step in ["First", "Second", "Third"] {
        repo.work(&[step]);
        repo.memory(&[
            "handoff",
            "-m",
            &format!("{step} summary"),
            "--next",
            &format!("After {step}"),
            "--commit",
        ]);
        repo.git(&["push", "-q"]);
    }
    let added = repo.json(&["review"])["added"].take();
    assert_eq!(each(&added, "type"), ["handoff"]);
    text(&added[0]["body"])
        .has("- First\n- Second\n- Third")
        .has("First summary")
        .has("1. After Third")
        .has("- After First")
        .lacks("None recorded");
    repo.memory(&["brief"]).has("Third summary\nNext steps:\n1. After Third\nEarlier steps, which may be done by now: After Second; After First").has("outdated: Second summary First summary");
    assert_eq!(repo.json(&["handoff"])["outcome"], "unchanged");
}
