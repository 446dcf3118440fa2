//! What `recall`, `show` and `why` make of commits.

use serde_json::Value;

use crate::harness::{Repo, Text, each, text};

fn with_history() -> Repo {
    let repo = Repo::new();
    repo.work(&[
        "Add the parser",
        "Print totals",
        "Read the settings",
        "Sort the rows",
    ]);
    repo
}

fn commits(repo: &Repo, question: &str) -> Value {
    repo.json(&["recall", question])["commits"].clone()
}

fn subjects(repo: &Repo, question: &str) -> Vec<String> {
    each(&commits(repo, question), "subject")
}

fn head(repo: &Repo) -> String {
    repo.git(&["rev-parse", "HEAD"]).trim().to_owned()
}

/// Merges a branch with these commits, as GitHub does.
fn merge_pull_request(repo: &Repo, title: &str, work: &[&str]) {
    repo.git(&["switch", "-qc", "topic"]);
    repo.work(work);
    repo.git(&["switch", "-q", "main"]);
    let message = format!("Merge pull request #7 from team/topic\n\n{title}");
    repo.git(&["merge", "-q", "--no-ff", "-m", &message, "topic"]);
    repo.git(&["branch", "-qd", "topic"]);
}

#[test]
fn a_subject_counts_however_long_its_message_and_the_reason_is_shown() {
    let repo = with_history();
    let details: String = (0..200)
        .map(|n| format!("Flag number{n} moves. "))
        .collect();
    let message =
        format!("Replace clap with lexopt\n\n{details}We do it because builds were slow.");
    repo.commit_file("cli.rs", "1", &message);
    repo.commit_file(
        "notes.txt",
        "1",
        "Tidy up\n\nLeft over from clap and lexopt.",
    );
    let found = commits(&repo, "clap lexopt");
    assert_eq!(found[0]["subject"], "Replace clap with lexopt");
    text(&found[0]["snippet"]).has("because builds were slow");
    repo.memory(&["recall", "lexopt"])
        .has("because builds were slow")
        .lacks("number7 ");
}

#[test]
fn the_paths_that_a_commit_changed_are_searched() {
    let repo = with_history();
    repo.commit_file("billing/refunds.py", "1", "Fix rounding");
    repo.commit_file("charts/axis.py", "1", "Fix rounding");
    assert_eq!(
        commits(&repo, "refunds rounding")[0]["files"][0],
        "billing/refunds.py"
    );
}

#[test]
fn a_merge_is_found_by_its_title_and_shares_a_place_with_its_commits() {
    let repo = with_history();
    merge_pull_request(
        &repo,
        "Retry failed payouts",
        &["wip", "Retry twice", "Retry thrice"],
    );
    let found = commits(&repo, "retry payouts");
    assert_eq!(each(&found, "snippet"), ["Retry failed payouts"]);

    merge_pull_request(&repo, "Cache the tariffs", &["Cache tariffs in memory"]);
    assert_eq!(
        subjects(&repo, "cache tariffs"),
        ["Cache tariffs in memory"]
    );

    repo.git(&["switch", "-qc", "invoices"]);
    repo.work(&["Draft"]);
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "--no-edit", "invoices"]);
    assert!(subjects(&repo, "merge branch invoices").is_empty());
}

#[test]
fn a_bump_ranks_below_work_and_a_change_that_was_made_twice_is_shown_once() {
    let repo = with_history();
    repo.commit_file("a.txt", "1", "Use serde for all the settings files");
    repo.commit_file("b.txt", "1", "Bump serde to 1.2");
    assert_eq!(subjects(&repo, "serde")[1], "Bump serde to 1.2");
    assert_eq!(subjects(&repo, "serde version")[0], "Bump serde to 1.2");
    repo.commit_file("c.txt", "1", "Escape the footer (#4)");
    repo.commit_file("c.txt", "2", "Escape the footer (#5)");
    assert_eq!(subjects(&repo, "footer"), ["Escape the footer (#5)"]);
}

#[test]
fn a_commit_is_marked_while_its_revert_stands() {
    let repo = with_history();
    repo.commit_file("pool.py", "1", "Pool the connections");
    let pooled = head(&repo);
    let reverted_by = || {
        let found = commits(&repo, "pool connections");
        let own = found
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["id"] == *pooled);
        let shown = repo.json(&["show", &pooled[..8]]);
        assert_eq!(own.unwrap()["reverted_by"], shown["commit"]["reverted_by"]);
        shown["commit"]["reverted_by"].clone()
    };
    repo.git(&["revert", "--no-edit", "--reference", "HEAD"]);
    let revert = head(&repo);
    assert_eq!(reverted_by(), *revert);
    let warning = format!("! Reverted by {}", &revert[..8]);
    repo.memory(&["recall", "pool"]).has(&warning);
    repo.memory(&["recall", "--path", "pool.py"]).has(&warning);
    repo.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(reverted_by(), Value::Null);
    repo.git(&["reset", "-q", "--hard", &pooled]);
    assert_eq!(reverted_by(), Value::Null);
}

#[test]
fn the_commits_of_a_reverted_merge_are_marked() {
    let repo = with_history();
    merge_pull_request(&repo, "Speed", &["Pool the connections", "Tidy"]);
    repo.git(&["revert", "--no-edit", "-m1", "HEAD"]);
    assert_eq!(
        commits(&repo, "pool connections")[0]["reverted_by"],
        *head(&repo)
    );
}

#[test]
fn a_revert_is_seen_without_an_id_and_of_a_merge_that_says_nothing() {
    let repo = with_history();
    repo.commit_file("pool.py", "1", "Pool the connections (#4)");
    repo.commit_file("pool.py", "2", "Revert \"Pool the connections (#4)\" (#5)");
    let revert = head(&repo);
    repo.commit_file(
        "pool.py",
        "3",
        "Pool the connections (#6)\n\nNow with a limit.",
    );
    let found = repo.json(&["recall", "--path", "pool.py"])["commits"].clone();
    assert_eq!(
        [&found[0]["reverted_by"], &found[2]["reverted_by"]],
        [&Value::Null, &revert.into()]
    );
    subjects(&repo, "pool connections").join("\n").has("(#6)");

    repo.git(&["switch", "-qc", "tariffs"]);
    repo.commit_file("tariffs.py", "1", "Cache the tariffs");
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "--no-edit", "tariffs"]);
    repo.memory(&["show", "HEAD"])
        .has("Merged in")
        .has("Cache the tariffs");
    repo.git(&["revert", "--no-edit", "-m1", "HEAD"]);
    assert_eq!(
        commits(&repo, "cache tariffs")[0]["reverted_by"],
        *head(&repo)
    );
}

#[test]
fn commits_with_a_slow_clock_take_no_others_out_of_the_index() {
    let repo = with_history();
    assert_eq!(subjects(&repo, "parser"), ["Add the parser"]);
    for n in 0..12 {
        let date = format!("GIT_COMMITTER_DATE=2001-01-01T00:00:{n:02}Z");
        repo.run(
            "env",
            &[&date, "git", "commit", "--allow-empty", "-qm", "Late"],
            b"",
        )
        .ok();
    }
    assert_eq!(subjects(&repo, "parser"), ["Add the parser"]);
    assert_eq!(subjects(&repo, "sort rows"), ["Sort the rows"]);
}

#[test]
fn why_shows_a_change_of_white_space_that_matters_and_a_deletion_beside_a_reformatting() {
    let repo = Repo::new();
    repo.commit_file(
        "a.py",
        "if ready:\n    start()\n    log('a')\n",
        "Start when ready",
    );
    repo.commit_file("a.py", "if ready:\n    start()\nlog('a')\n", "Always log");
    let subjects = |place| each(&repo.json(&["why", place])["commits"], "subject");
    assert_eq!(subjects("a.py:3"), ["Always log", "Start when ready"]);

    let code = "print('a long greeting')\nprepare_everything()\ncheck_login()\n";
    repo.commit_file("b.py", code, "Greet");
    repo.commit_file(
        "b.py",
        &code.replace('\'', "\"").replace("check_login()\n", ""),
        "Drop the login",
    );
    assert_eq!(subjects("b.py")[0], "Drop the login");

    repo.commit_file("c.rs", "use a::{c, b};\n", "Import");
    repo.commit_file("c.rs", "use a::{b, c};\n", "Run rustfmt");
    assert_eq!(subjects("c.rs"), ["Import"]);
}

#[test]
fn the_limit_counts_commits_too() {
    let repo = with_history();
    for n in 0..8 {
        repo.commit_file("ledger.py", &n.to_string(), &format!("Ledger step{n}"));
    }
    for asked in [
        &["recall", "ledger"][..],
        &["recall", "--path", "ledger.py"],
    ] {
        let count =
            |flags: &[&str]| each(&repo.json(&[asked, flags].concat())["commits"], "id").len();
        assert_eq!([count(&[]), count(&["-n7"]), count(&["-n2"])], [5, 7, 2]);
    }
}

#[test]
fn whole_messages_come_from_show_and_from_why_with_full() {
    let repo = with_history();
    let message = format!("Round once\n\n{}The very end.", "Much detail. ".repeat(80));
    repo.commit_file("fees.py", "1\n", &message);
    repo.memory(&["show", &head(&repo)[..7]])
        .has("The very end.")
        .has("fees.py");
    repo.git(&["tag", "-am", "Release", "v1.0"]);
    for revision in ["HEAD~0", "v1.0"] {
        repo.memory(&["show", revision]).has("The very end.");
    }
    repo.memory(&["why", "fees.py", "--full"])
        .has("The very end.");
    let short = repo.try_memory(&["why", "fees.py"]).ok().all();
    short.lacks("The very end.").has("--full");
    repo.error("not_found", &["show", "0123456789"]);
    repo.error("not_found", &["show", "HEAD~99"])
        .has("not a commit");
}

#[test]
fn why_passes_over_a_commit_that_only_reformatted() {
    let repo = Repo::new();
    let path = "fees/fé es.py";
    let code = "def fee(amount):\n    return round_up('cents', amount, 2)\n";
    repo.commit_file(path, code, "Round fees up, as the bank does");
    let wrapped = "def fee(amount):\n    return round_up(\n        \"cents\", amount, 2,\n    )\n";
    repo.commit_file(path, wrapped, "Adopt the house style");
    let formatted = head(&repo);
    for place in [&format!("{path}#fee"), path, "fees"] {
        let why = repo.json(&["why", place]);
        assert_eq!(
            each(&why["commits"], "subject"),
            ["Round fees up, as the bank does"]
        );
        assert_eq!(why["reformatted"][0], *formatted, "{place}");
    }

    repo.commit_file(
        path,
        &wrapped.replace("cents", "cent s"),
        "Run the formatter",
    );
    let subjects = || each(&repo.json(&["why", path])["commits"], "subject");
    assert_eq!(subjects()[0], "Run the formatter");
    let listed = format!("# Style\r\n{} # the second\r\n", head(&repo));
    repo.commit_file(".git-blame-ignore-revs", &listed, "Ignore it");
    assert_eq!(subjects(), ["Round fees up, as the bank does"]);
}
