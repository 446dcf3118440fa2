//! What a newcomer is told is true, agrees with the other commands, and leads on.

use crate::harness::{Repo, Text};

const CODE: &str = "def fee(cents):\n    return cents // 100 + 30\n";

/// Runs a command that must succeed, and returns both of its streams.
#[track_caller]
fn said(repo: &Repo, line: &str) -> String {
    let line = format!("git memory {line}");
    repo.run("sh", &["-c", &line], b"").ok().all()
}

fn last_subject(repo: &Repo) -> String {
    repo.git(&["log", "-1", "--format=%s"]).trim().to_owned()
}

fn with_anchored_entry() -> Repo {
    let repo = Repo::new();
    repo.commit_file("pay.py", CODE, "Add fees");
    said(
        &repo,
        "remember 'Fees round down' -t decision --anchor pay.py#fee --commit",
    );
    repo
}

#[test]
fn the_writer_of_a_handoff_hears_of_a_failed_check() {
    let repo = Repo::new();
    said(&repo, "handoff --run 'exit 3' --run true --commit")
        .has("The check `exit 3` failed (exit 3).")
        .lacks("`true`");
}

#[test]
fn an_answer_needs_no_next_step() {
    let repo = Repo::new();
    said(&repo, "handoff --question 'Which currency?' --question Why").has("no next step");
    said(&repo, "handoff --answered '1: euros'").lacks("next step");
    said(&repo, "handoff --answered '2: because' -m 'Half done.'").has("no next step");
}

#[test]
fn an_answer_on_the_same_branch_reaches_the_asker() {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "refunds"]);
    repo.work(&["Add refunds"]);
    said(&repo, "handoff --question 'Which currency?' --commit");
    repo.git(&["push", "-q", "origin", "refunds"]);
    let teammate = repo.teammate("teammate", &[]);
    teammate.git(&["switch", "-q", "refunds"]);
    said(&teammate, "handoff --answered '1: euros' --commit");
    said(&teammate, "brief").lacks("Answered by colleagues");
    teammate.git(&["push", "-q", "origin", "refunds"]);
    repo.git(&["pull", "-q", "origin", "refunds"]);
    said(&repo, "brief").has("Which currency?").has("euros");
    said(&repo, "handoff --next 'Use euros'");
    said(&repo, "brief").lacks("Answered by colleagues");
}

#[test]
fn status_and_the_brief_agree_about_handoffs() {
    let repo = Repo::with_remote();
    let teammate = repo.teammate("teammate", &[]);
    said(&teammate, "status").has("Handoff      none yet");

    said(&repo, "handoff --next Rest --commit");
    said(&repo, "status").has("Handoff      up to date");
    repo.work(&["Add refunds"]);
    repo.git(&["push", "-q", "origin", "main"]);
    teammate.git(&["pull", "-q"]);
    said(&teammate, "brief").has("with no handoff");
    said(&teammate, "status").has("`git memory brief` lists 1 commit with no handoff");
}

#[test]
fn status_counts_every_anchored_entry_that_stale_lists() {
    let repo = with_anchored_entry();
    repo.commit_file("tax.py", "def tax():\n    return 19\n", "Add tax");
    said(&repo, "remember 'Tax is flat' --anchor tax.py#tax --commit");
    repo.write(
        ".memory/lesson/typed.md",
        "---\nid: abcd1234\nanchors:\n  - at: tax.py#tax\n    hash: future9:0123\n---\n# Typed\n",
    );
    repo.git(&["mv", "pay.py", "fees.py"]);
    repo.commit_file("tax.py", "def tax():\n    return 7\n", "Lower the tax");
    assert_eq!(repo.titles(&["stale"]).len(), 3);
    said(&repo, "status").has("1 entry; 1 whose code only moved; 1 that cannot be checked; see");
}

#[test]
fn a_broken_rule_says_whether_it_stopped_the_commit() {
    let repo = with_anchored_entry();
    said(&repo, "remember 'No floats' --forbid float --commit");
    said(&repo, "hooks install");
    repo.commit_file("a.py", "float(1)\n", "Use a float")
        .has("warning: this commit breaks a rule")
        .has("the commit was not stopped");

    repo.write("b.py", "float(2)\n");
    repo.write(".memory/lesson/bad.md", "---\npinned: maybe\n---\n# Bad\n");
    repo.git(&["add", "-A"]);
    let refused = repo.try_git(&["commit", "-m", "More"]).exits(1).all();
    refused.has("the commit was stopped").lacks("not stopped");
}

#[test]
fn consolidate_names_what_it_applied_and_commits_it() {
    let repo = with_anchored_entry();
    repo.commit_file("pay.py", &CODE.replace("30", "25"), "Lower the fee");
    said(&repo, "confirm fees-round-down --commit");
    for title in ["Always retry ledger writes", "Never retry ledger writes"] {
        repo.remember(title, &["-t", "decision", "--commit"]);
    }
    let before = last_subject(&repo);
    repo.error("needs_approval", &["consolidate", "--commit"]);
    repo.error("usage", &["consolidate", "--dry-run", "--commit"]);
    assert_eq!(last_subject(&repo), before);

    let output = said(&repo, "consolidate --yes --commit");
    let (applied, left) = output.split_once("Not applied").expect(&output);
    applied
        .has("Applied 1 proposal")
        .has("Copy this entry's merged confirmations")
        .has("Fees round down");
    left.has("Possible contradiction").lacks("Fees");
    assert_eq!(last_subject(&repo), "Consolidate 1 entry");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn stale_commits_its_fixes_and_nothing_else() {
    let repo = with_anchored_entry();
    repo.git(&["mv", "pay.py", "fees.py"]);
    repo.commit("Rename");
    repo.write("other.txt", "staged");
    repo.git(&["add", "other.txt"]);
    repo.error("usage", &["stale", "--commit"]);
    assert!(repo.json(&["stale", "--fix", "--commit"])["commit"].is_string());
    assert_eq!(last_subject(&repo), "Update the anchors of 1 entry");
    assert_eq!(repo.git(&["status", "--porcelain"]).trim(), "A  other.txt");
    assert!(repo.json(&["stale", "--fix", "--commit"])["commit"].is_null());
}

#[test]
fn a_wrong_guess_is_led_to_the_right_command() {
    let repo = Repo::new();
    for (guess, tip, help) in [
        ("answer 1", "handoff --answered", "help"),
        ("questions", "`git memory brief`", "help"),
        ("done M1-T1", "task done TASK", "help"),
        ("supersede", "--supersedes ENTRY", "help"),
        ("uninstall", "hooks uninstall", "help"),
        ("lessons", "list -t lesson`", "help"),
        ("milestone list", "`git memory plan`", "help milestone"),
        ("task move", "task add MILESTONE TITLE", "help task"),
        ("doctor --fix", "check --fix", "help doctor"),
        ("list decisions", "list -t decision`", "help list"),
        ("list fees", "recall WORDS", "help list"),
        ("list --author Test User", "needs quotes", "help list"),
        ("task done M1-T1 well", "needs quotes", "help task done"),
    ] {
        let words = Vec::from_iter(guess.split(' '));
        let help = format!("`git memory {help}`");
        let refusal = repo.try_memory(&words).exits(2).stderr;
        refusal.has(tip).has(&help).lacks("--help").lacks("similar");
        repo.error("usage", &words).has(tip).has(&help);
        repo.follow_hint(&refusal);
    }
    repo.error("usage", &["status", "now"]).lacks("quotes");
    repo.error("not_found", &["task", "done", "M1-T9"])
        .has("`git memory task list`");
    repo.error("not_found", &["milestone", "close", "M9"])
        .has("`git memory plan`");
    said(&repo, "help").has("  forget ").has("  plan ");
}

#[test]
fn a_search_with_no_question_says_what_it_looked_at() {
    let repo = Repo::new();
    said(&repo, "recall")
        .has("unmerged changes, and you have none")
        .has("git memory recall QUESTION");
    repo.write("new.py", CODE);
    said(&repo, "recall").has("they touch 1 file");
    said(&repo, "recall birthday").lacks("no question");
    said(&repo, "recall -t lesson").lacks("no question");
}

#[test]
fn the_last_commits_of_a_brief_are_work() {
    let repo = with_anchored_entry();
    for number in 0..10 {
        repo.commit_file(".memory/notes.txt", &number.to_string(), "Keep notes");
    }
    said(&repo, "brief")
        .has(": Add fees")
        .lacks("Keep notes")
        .lacks("Remember:");
}

#[test]
fn a_brief_tells_another_branch_from_this_one() {
    let repo = with_anchored_entry();
    said(&repo, "task add Widths");
    said(&repo, "task add 'Document widths' --after T1 --commit");
    repo.git(&["switch", "-qc", "wide"]);
    repo.commit_file("pay.py", &format!("{CODE}\nWIDTH = 2\n"), "Add widths");
    said(&repo, "task done T1 --commit");
    repo.git(&["switch", "-q", "main"]);
    said(&repo, "brief").has("by T1 (done by Test User on wide) until that work is merged");
    said(&repo, "brief wide")
        .has("## About the files that this branch changes")
        .lacks("you are changing");
    // The brief names this command for the entries that it has no room for.
    said(&repo, "recall -n 50 --at wide").has("Fees round down");
}
