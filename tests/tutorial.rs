//! The tutorial and the samples show what the binary really prints.

use std::path::Path;

use crate::harness::console::{Streams, assert_shown, blocks, page};
use crate::harness::{Repo, has_program, skip};

const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
const SECONDS_IN_A_DAY: i64 = 24 * 60 * 60;

#[test]
fn every_step_of_the_tutorial_works() {
    if !Path::new(SOURCE).join(".memory").is_dir() {
        skip("the packaged crate lacks the project's own memory");
        return;
    }
    if !has_program("perl") {
        return;
    }
    let start = copy_of_this_project();
    let before = start.git(&["status", "--porcelain=v2", "--branch"]);
    let steps = blocks(&page("docs/tutorial.md"));
    start
        .with_env("TMPDIR", start.beside("home").root)
        .follow(steps.iter().flatten(), Streams::Both);
    assert_eq!(
        start.git(&["status", "--porcelain=v2", "--branch"]),
        before,
        "the tutorial must leave the reader's clone alone"
    );
}

/// The project's files as they are now, committed or not, on top of its history if that is all
/// here. HEAD is detached and there is no remote, so the tutorial can depend on neither.
fn copy_of_this_project() -> Repo {
    let copy = Repo::empty(&[]);
    if has_whole_history(&copy) {
        copy.git(&["fetch", "-q", SOURCE, "HEAD"]);
        copy.git(&["reset", "-q", "FETCH_HEAD"]);
        wait_until_after_last_commit(&copy);
    }
    copy.git(&["--work-tree", SOURCE, "add", "--all"]);
    copy.git(&["commit", "-q", "--allow-empty", "-m", "Take the files"]);
    copy.git(&["checkout", "-q", "--force", "--detach"]);
    copy
}

/// False for an unpacked archive, and for a shallow or partial clone.
fn has_whole_history(runner: &Repo) -> bool {
    let ask = |args: &[&str]| runner.try_git(&[&["-C", SOURCE], args].concat()).stdout;
    Path::new(SOURCE).join(".git").exists()
        && ask(&["rev-parse", "--is-shallow-repository"]).trim() == "false"
        && ask(&["config", "--get-regexp", r"^remote\..*\.promisor$"]).is_empty()
}

/// The harness's clock starts before the project's history ends, and a branch that is much older
/// than the default branch would be left out of the brief as idle.
fn wait_until_after_last_commit(repo: &Repo) {
    let last = repo.git(&["log", "-1", "--format=%ct"]);
    let ahead = last.trim().parse::<i64>().unwrap() - repo.now();
    repo.wait_days(ahead.max(0) / SECONDS_IN_A_DAY + 1);
}

#[test]
fn the_samples_are_real() {
    let samples = page("docs/samples.md");
    let repo = branch_that_adds_refunds();
    repo.follow(blocks(&samples).iter().flatten(), Streams::Both);

    // The comment is a quotation, so that a forge renders it as it would on a pull request.
    let (_, section) = samples.split_once("\n## A review comment\n").unwrap();
    let comment: Vec<&str> = section
        .lines()
        .filter_map(|line| line.strip_prefix('>'))
        .map(|line| line.strip_prefix(' ').unwrap_or(line))
        .collect();
    assert_shown(
        "git memory review --format markdown",
        &comment.join("\n"),
        &repo.memory(&["review", "--format", "markdown"]),
    );
}

fn branch_that_adds_refunds() -> Repo {
    let repo = Repo::new();
    let shell = |line: &str| repo.run("sh", &["-c", line], b"").ok();
    let ledger = "def append(entry):\n    return retry(write, entry, times=3)\n\n\n\
                  def total(entries):\n    return sum(entry.cents for entry in entries)\n";
    repo.commit_file("src/ledger.py", ledger, "Add the ledger");
    for entry in [
        "'Retry ledger writes three times' -t decision --anchor src/ledger.py#append \
         -m 'PostgreSQL aborts one side of a deadlock.'",
        "'Amounts are whole cents' -t convention --anchor src/ledger.py#total -m 'Floats round.'",
        r"'Never use floats for money' -t convention --anchor src/ --forbid 'float\(' \
         -m 'They lose cents. Use integers.'",
    ] {
        shell(&format!("git memory remember {entry} --commit"));
    }
    repo.add_remote();

    repo.git(&["switch", "-qc", "refunds"]);
    let refunds = "def refund(order):\n    return append(Entry(-float(order.cents)))\n";
    repo.commit_file("src/refunds.py", refunds, "Add refunds");
    let ledger = ledger.replace("times=3", "times=1");
    repo.commit_file("src/ledger.py", &ledger, "Fail fast on a deadlock");
    let ledger = ledger.replace("in entries)", "in entries if not entry.void)");
    repo.commit_file("src/ledger.py", &ledger, "Leave void entries out of totals");
    shell("git memory confirm amounts-are-whole-cents -m 'It still adds up cents.' --commit");
    shell(
        "git memory remember 'A refund is a new ledger entry' -t decision --commit \
         --anchor src/refunds.py#refund -m 'Auditors need the payment to stay as it was.'",
    );
    repo
}
