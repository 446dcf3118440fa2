//! The whole output of the commands that people run most. After a change that is meant, review the
//! snapshots with `cargo insta review`, or rewrite them with `INSTA_UPDATE=always`.

use insta::assert_snapshot;
use regex::Regex;

use crate::harness::{Output, Repo, each};

const LEDGER: &str = "def transfer(source, target, cents):
    source.balance -= cents
    target.balance += cents


def round_fee(fee):
    return round(fee, 2)
";

/// Runs a line of `git memory` arguments, split as a shell would.
fn run(repo: &Repo, line: &str) -> Output {
    let words = shell_words::split(line).unwrap();
    repo.try_memory(&Vec::from_iter(words.iter().map(String::as_str)))
}

/// A project with merged decisions, a plan, and a branch that was handed off and went on.
fn ledger() -> Repo {
    let repo = Repo::with_remote();
    let memory = |line: &str| run(&repo, line).ok();
    repo.write("Cargo.toml", "");
    let message = "Add the ledger\n\nTransfers move cents between two accounts.";
    repo.commit_file("ledger.py", LEDGER, message);
    memory("remember 'Keep the ledger in MongoDB' -t decision --commit");
    memory(
        "remember 'Keep the ledger in PostgreSQL' -t decision --tag db --pin \
         -m 'Transfers need serializable transactions.' --rejected 'DynamoDB: no constraints' \
         --anchor 'ledger.py#transfer' --supersedes keep-the-ledger-in-mongodb",
    );
    memory(
        "remember 'Round fees once' -t lesson --anchor 'ledger.py#round_fee' \
         -m 'Rounding each transfer lost cents. See [[keep-the-ledger-in-postgresql]].'",
    );
    memory("milestone add Payments");
    memory("task add M1 Refunds");
    repo.commit("Record what the ledger taught us");
    repo.git(&["push", "-q"]);

    repo.wait_days(1);
    repo.git(&["switch", "-qc", "refunds"]);
    repo.replace("ledger.py", "round(fee, 2)", "int(fee * 100) / 100");
    repo.commit("Truncate fees");
    memory("remember 'The sandbox bank rejects refunds' -t issue --commit");
    memory(
        "handoff -m 'Fees are truncated.' --next 'Add refunds' --next 'Mail a receipt' \
         --question 'Which currency?' --tested 'By hand' --commit",
    );
    repo.work(&["Begin refunds"]);
    memory("remember 'My sandbox login is in the wiki' -t context --local");
    repo.write("notes.txt", "");
    repo
}

/// Each command with what it printed, and its exit status unless that is 0.
fn transcript(repo: &Repo, lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        let output = run(repo, line);
        text += &format!("$ git memory {line}\n{}", output.stdout);
        for line in output.stderr.lines() {
            text += format!("[stderr] {line}").trim_end();
            text.push('\n');
        }
        if output.status != 0 {
            text += &format!("[exit {}]\n", output.status);
        }
        text.push('\n');
    }
    with_stable_ids(repo, text)
}

/// Entries' ids are random, and so are those of the commits that hold them. Each becomes a word of
/// the same length, numbered from the oldest.
fn with_stable_ids(repo: &Repo, mut text: String) -> String {
    let entries = repo.json(&["list", "--all"])["entries"].take();
    let ids = each(&entries, "id");
    for (n, id) in (1..).zip(ids.iter().rev()) {
        text = text.replace(id, &format!("entry{n:03}"));
    }
    let commits = repo.git(&["rev-list", "--reverse", "HEAD"]);
    for (n, id) in (1..).zip(commits.lines()) {
        let any_length = Regex::new(&format!("{}[0-9a-f]*", &id[..7])).unwrap();
        text = any_length
            .replace_all(&text, format!("commit{n:02}"))
            .into();
    }
    text
}

/// One test, since the project takes longer to make than all of these take to run.
#[test]
fn reading() {
    let repo = ledger();
    let snapshot = |name: &str, lines: &[&str]| assert_snapshot!(name, transcript(&repo, lines));
    snapshot("brief", &["brief", "brief --budget 900"]);
    snapshot(
        "recall",
        &[
            "recall where do we keep the ledger",
            "recall transfers --full",
            "recall",
            "recall birthday",
        ],
    );
    snapshot(
        "show",
        &[
            "show keep-the-ledger-in-postgresql",
            "show round-fees-once",
            "show keep-the-ledger-in-mongodb",
        ],
    );
    snapshot(
        "list",
        &["list", "list -t decision --all --full", "list -t pattern"],
    );
    snapshot("why", &["why ledger.py#transfer", "why ledger.py:7"]);
    snapshot("log", &["log", "log keep-the-ledger-in-mongodb --patch"]);
}

#[test]
fn remembering() {
    let repo = Repo::new();
    let lines = [
        "brief",
        "remember 'Never round amounts before summing'",
        "remember 'Never round amounts before summing'",
        "remember 'Keep the ledger in PostgreSQL' -t decision --anchor src/lib.rs#main",
        "remember 'Keep our ledger in PostgreSQL!' -t decision",
    ];
    assert_snapshot!("remember", transcript(&repo, &lines));
}

#[test]
fn mistakes() {
    let repo = Repo::new();
    repo.remember("Round fees once", &[]);
    let lines = [
        "search fees",
        "remember Round fees",
        "remember Fees -t lessno",
        "remember Fees --anchor src/lib.sr",
        "show round-fees-onse",
        "--json show nothing",
        "list --since 03/04/2026",
        "why src/lib.rs#mian",
        "recall fees --mode hybrid",
    ];
    assert_snapshot!("mistakes", transcript(&repo, &lines));
}
