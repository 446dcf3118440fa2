//! The commits that `learn` offers: those that explain a choice or a revert, about code that stands.

use serde_json::Value;

use crate::harness::{Repo, Text, each, made_up_key, text};

const QUEUE: &str = "We tried a lock on each row, but the bank cannot take two sessions at once.";
const ROUNDING: &str = "Amounts must be rounded last, because the tax office sums whole lines.";

fn ledger() -> Repo {
    let repo = Repo::new();
    repo.commit_file("README.md", "A ledger\n", "Begin");
    repo
}

/// Commits a file with one line of its own.
fn explain(repo: &Repo, path: &str, subject: &str, body: &str) -> String {
    let code = format!("def work(): return '{subject}'\n");
    repo.commit_file(path, &code, &format!("{subject}\n\n{body}"));
    repo.git(&["rev-parse", "HEAD"]).trim().to_owned()
}

fn candidates(repo: &Repo) -> Value {
    repo.json(&["learn", "--source", "commits"])["candidates"].take()
}

fn subjects(repo: &Repo) -> Vec<String> {
    each(&candidates(repo), "context")
}

#[test]
fn a_candidate_quotes_the_reason_and_names_the_files() {
    let repo = ledger();
    let body = format!(
        "<!-- Say why. -->\n## Summary\n\nWrites go to a queue.\n\n{QUEUE}\nFixes #4\n\n\
         - [x] I ran the tests\n\nSigned-off-by: A <a@example.com>"
    );
    repo.write("tests/test_queue.py", "def test_the_queue(): pass\n");
    let commit = explain(&repo, "src/queue.py", "Queue writes", &body);
    let found = &candidates(&repo)[0];
    assert_eq!(found["kind"], "choice");
    assert_eq!(found["quote"], format!("Writes go to a queue. {QUEUE}"));
    assert_eq!(found["files"], serde_json::json!(["src/queue.py"]));
    assert_eq!(text(&found["source"]["commit"]), commit);
}

#[test]
fn what_lasts_comes_first_and_a_bare_reason_is_not_offered() {
    let repo = ledger();
    explain(&repo, "queue.py", "Queue writes", QUEUE);
    explain(&repo, "tax.py", "Round last", ROUNDING);
    let bare = "The total was wrong because the loop began at the second row. ".repeat(8);
    explain(&repo, "sum.py", "Sum all rows", &bare);
    assert_eq!(subjects(&repo), ["Queue writes", "Round last"]);
}

#[test]
fn bots_bumps_and_credentials_are_left_out() {
    let repo = ledger();
    explain(&repo, "deps.txt", "Bump bank from 1.0 to 1.1", QUEUE);
    let bot = repo.with_env("GIT_AUTHOR_NAME", "helper[bot]");
    explain(&bot, "queue.py", "Queue writes", QUEUE);
    let key = made_up_key();
    explain(
        &repo,
        "tax.py",
        "Round last",
        &format!("{ROUNDING} Try {key} on it."),
    );
    assert_eq!(subjects(&repo), ["Round last"]);
    candidates(&repo).to_string().lacks(&key);
}

#[test]
fn a_revert_that_says_why_takes_the_place_of_its_commit() {
    let repo = ledger();
    explain(&repo, "queue.py", "Write at once", "");
    let queue = explain(&repo, "queue.py", "Queue writes", QUEUE);
    explain(&repo, "tax.py", "Round last", ROUNDING);
    assert_eq!(subjects(&repo).len(), 2);

    repo.git(&["revert", "--no-edit", "HEAD"]);
    repo.git(&["revert", "--no-commit", &queue]);
    let why = "The queue broke refunds, since the bank answers them in another order.";
    repo.commit(&format!(
        "Revert \"Queue writes\"\n\nThis reverts commit {queue}.\n\n{why}"
    ));
    let found = candidates(&repo);
    assert_eq!(each(&found, "kind"), ["revert"]);
    assert_eq!(each(&found, "quote"), [why]);
}

#[test]
fn a_squash_with_a_revert_in_it_is_no_revert() {
    let repo = ledger();
    let body = format!(
        "* Pool\n\n* Revert \"Pool\"\n\nThis reverts commit 0123456789.\n\n* Queue\n\n{QUEUE}"
    );
    explain(&repo, "queue.py", "Queue writes", &body);
    assert_eq!(each(&candidates(&repo), "kind"), ["choice"]);
}

#[test]
fn a_reason_follows_its_code_and_goes_with_it() {
    let repo = ledger();
    explain(&repo, "src/queue.py", "Queue writes", QUEUE);
    explain(&repo, "src/tax.py", "Round last", ROUNDING);
    repo.git(&["mv", "src", "lib"]);
    repo.commit("Move the code");
    assert_eq!(candidates(&repo)[0]["files"][0], "lib/queue.py");

    repo.git(&["rm", "-q", "lib/queue.py"]);
    explain(&repo, "lib/tax.py", "Leave tax to the bank", "");
    assert_eq!(subjects(&repo), [""; 0]);
}

#[test]
fn a_reason_that_was_given_twice_is_offered_and_dismissed_once() {
    let repo = ledger();
    explain(&repo, "queue.py", "Queue writes", QUEUE);
    let again = format!("{QUEUE} Really.\n\n(cherry picked from commit 0123456789)");
    explain(&repo, "old/queue.py", "[1.x] Queue writes", &again);
    let ids = each(&candidates(&repo), "id");
    assert_eq!(ids.len(), 1);
    repo.memory(&["learn", "--dismiss", &ids[0]]);
    assert_eq!(subjects(&repo), [""; 0]);
}

#[test]
fn only_new_commits_are_rated_and_those_of_another_branch_are_not_offered() {
    let repo = ledger();
    let logged = repo.with_env("GIT_MEMORY_LOG", "debug");
    let log = || {
        logged
            .try_memory(&["learn", "--source", "commits"])
            .ok()
            .all()
    };
    explain(&repo, "queue.py", "Queue writes", QUEUE);
    repo.memory(&["recall", "queue"]);
    log().has("Queue writes").has("commits to rate");
    log().has("Queue writes").lacks("commits to rate");

    repo.git(&["switch", "-qc", "tax"]);
    explain(&repo, "tax.py", "Round last", ROUNDING);
    log().has("Round last").has("commits to rate: 1\n");
    repo.git(&["switch", "-q", "-"]);
    assert_eq!(subjects(&repo), ["Queue writes"]);
}

#[test]
fn an_empty_repository_and_a_shallow_clone_give_what_they_have() {
    assert_eq!(subjects(&Repo::empty(&[])), [""; 0]);

    let repo = Repo::with_remote();
    explain(&repo, "queue.py", "Queue writes", QUEUE);
    explain(&repo, "tax.py", "Round last", ROUNDING);
    repo.push();
    let shallow = repo.teammate("bo", &["--depth=1"]);
    assert_eq!(subjects(&shallow), ["Round last"]);
    assert_eq!(candidates(&shallow)[0]["files"], serde_json::json!([]));
    shallow.git(&["fetch", "-q", "--unshallow"]);
    assert_eq!(subjects(&shallow), ["Queue writes", "Round last"]);
}
