//! `doctor`, `consolidate` and outcomes.

use serde_json::Value;

use crate::harness::{Repo, Text, each, text};

const WHY: &str =
    "PostgreSQL aborts one of two serializable transactions that touch the same account.";

fn untidy() -> Repo {
    let repo = Repo::new();
    repo.commit_file("old.rs", "", "Add");
    repo.memory(&["milestone", "add", "Begin"]);
    repo.memory(&["task", "add", "M1", "Choose"]);
    repo.memory(&["task", "done", "M1-T1", "-d", "Prototype in Python"]);
    repo.memory(&["milestone", "close", "M1"]);
    repo.remember(
        "The exporter is fragile",
        &["--anchor", "old.rs", "--commit"],
    );
    repo.wait_days(100);
    repo.git(&["rm", "-q", "old.rs"]);
    repo.remember(
        "Retry ledger writes on deadlock",
        &[
            "-t",
            "pattern",
            "-m",
            WHY,
            "-m",
            "Three tries, one after the other, are enough.",
            "--tag",
            "db",
        ],
    );
    repo.remember(
        "Ledger writes are retried on deadlocks",
        &[
            "-t",
            "pattern",
            "-m",
            WHY,
            "--tag",
            "ledger",
            "--anchor",
            "src/",
            "--rejected",
            "Locks",
        ],
    );
    repo.remember(
        "Always squash feature branches",
        &["-m", "It keeps history linear."],
    );
    repo.remember(
        "Never squash feature branches",
        &["-m", "It keeps history linear."],
    );
    repo.remember(
        "Sessions last 30 minutes",
        &[
            "-m",
            "The gateway enforces the session limit for every client.",
        ],
    );
    repo.remember(
        "Sessions last 60 minutes",
        &[
            "-m",
            "The gateway enforces the session limit for every client.",
        ],
    );
    repo.remember(
        "Friday deploy broke billing",
        &[
            "-t",
            "lesson",
            "-m",
            "The migration locked the invoices table during peak traffic.",
        ],
    );
    repo.remember(
        "Outage in March",
        &[
            "-t",
            "lesson",
            "-m",
            "A billing migration locked the invoices table at peak traffic again.",
        ],
    );
    repo.commit("Remember");
    repo
}

fn proposal(repo: &Repo, action: &str) -> Value {
    repo.json(&["consolidate", "--dry-run"])["proposals"]
        .as_array()
        .unwrap()
        .iter()
        .find(|found| found["action"] == action)
        .unwrap()
        .clone()
}

#[test]
fn findings_name_their_command_and_change_nothing() {
    let repo = untidy();
    let before = repo.files("");
    let health = repo.json(&["doctor"]);
    assert_eq!(
        each(&health["problems"], "code"),
        [
            "stale",
            "unreviewed",
            "contradiction",
            "contradiction",
            "duplicate",
            "recurring_lesson",
            "hooks"
        ]
    );
    assert!(
        each(&health["problems"], "hint")
            .iter()
            .all(|hint| hint.contains("`git memory "))
    );
    assert_eq!(health["stats"]["lesson"]["in_force"], 2);
    repo.error("needs_approval", &["consolidate"]).has("--yes");
    assert_eq!(
        each(
            &repo.json(&["consolidate", "--dry-run"])["proposals"],
            "action"
        ),
        [
            "contradiction",
            "contradiction",
            "merge",
            "archive",
            "archive"
        ]
    );
    assert_eq!(repo.files(""), before);
}

#[test]
fn yes_merges_into_the_richest_and_leaves_contradictions() {
    let repo = untidy();
    let files = repo.files(".memory").len();
    assert_eq!(
        each(&repo.json(&["consolidate", "--yes"])["proposals"], "action"),
        ["contradiction", "contradiction"]
    );
    let kept = repo.json(&["list", "-t", "pattern", "--full"])["entries"].take();
    text(&kept[0]["body"])
        .has("enough.\n\n## Rejected\n")
        .has("\n- Locks");
    assert_eq!(each(&kept, "title"), ["Retry ledger writes on deadlock"]);
    assert_eq!(
        (&kept[0]["tags"], &kept[0]["anchors"][0]["at"]),
        (&serde_json::json!(["db", "ledger"]), &"src/".into())
    );
    assert_eq!(
        (
            repo.files(".memory").len(),
            repo.titles(&["list", "-t", "convention"]).len()
        ),
        (files, 2)
    );
    repo.error(
        "conflict",
        &[
            "consolidate",
            "--apply",
            &text(&proposal(&repo, "contradiction")["id"]),
        ],
    )
    .has("--supersedes");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn proposals_are_approved_one_by_one_and_lapse_with_their_entries() {
    let repo = untidy();
    let merge = proposal(&repo, "merge");
    repo.memory(&[
        "edit",
        &text(&merge["entries"][1]["id"]),
        "--tag",
        "new",
        "--commit",
    ]);
    repo.error("conflict", &["consolidate", "--apply", &text(&merge["id"])])
        .has("changed");
    assert!(
        repo.on_terminal(&["memory", "consolidate"])
            .answer("Apply it?", "n")
            .answer("Apply it?", "y")
            .answer("Apply it?", "")
            .finish()
            .0
    );
    assert_eq!(
        repo.git(&["status", "--porcelain"])
            .has("exporter")
            .lines()
            .count(),
        1
    );
    assert_eq!(
        repo.json(&[
            "consolidate",
            "--apply",
            &text(&proposal(&repo, "merge")["id"])
        ])["applied"][0]["action"],
        "merge"
    );
}

#[test]
fn doctor_finds_what_only_a_merge_can_cause() {
    let repo = Repo::new();
    let old = repo.remember("Use MongoDB", &[]);
    for title in ["One", "Two"] {
        repo.memory(&["task", "add", title, "--commit"]);
    }
    for (branch, title, order) in [
        ("a", "Pick SQLite", ["T1", "T2"]),
        ("b", "Go with Redis", ["T2", "T1"]),
    ] {
        repo.git(&["switch", "-qc", branch, "main"]);
        repo.remember(title, &["--supersedes", &old]);
        repo.memory(&["task", "after", order[0], order[1], "--commit"]);
    }
    repo.git(&["merge", "-q", "--no-edit", "a"]);
    assert_eq!(
        each(&repo.json(&["doctor"])["problems"], "code"),
        ["two_successors", "cycle", "cycle", "hooks"]
    );
}

fn record_outcome(repo: &Repo, id: &str, flags: &[&str], command: &str) -> String {
    let output = repo.try_memory(
        &[
            &[
                "outcomes", "record", id, "--json", "--scope", "src", "-m", "It holds",
            ],
            flags,
            &["--", command],
        ]
        .concat(),
    );
    text(
        &serde_json::from_str::<Value>(&output.exits(i32::from(command == "false")).stdout)
            .unwrap()["entry"]["id"],
    )
}

fn lapses(repo: &Repo) -> Vec<String> {
    repo.json(&["outcomes"])["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|outcome| outcome["reason"].as_str().unwrap_or("eligible").to_owned())
        .collect()
}

#[test]
fn an_outcome_outlives_history_and_lapses_with_text_or_code() {
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "side"]);
    let id = repo.remember("Retry on deadlock", &["-t", "pattern"]);
    repo.work(&["Retry"]);
    record_outcome(&repo, &id, &["--commit"], "true");
    repo.git(&["switch", "-q", "main"]);
    repo.commit_file("README", "", "Elsewhere");
    repo.git(&["rebase", "-q", "main", "side"]);
    assert_eq!(lapses(&repo), ["eligible"]);
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--squash", "side"]);
    repo.memory(&["edit", &id, "--tag", "db"]);
    repo.commit("Squash");
    let score = |ranking| {
        let found = repo.json(&["recall", "deadlock", "-t", "pattern", "--ranking", ranking]);
        found["entries"][0]["score"].as_f64().unwrap()
    };
    assert!((score("evidence") / score("relevance") - 1.25).abs() < 0.01);
    repo.write("src/new.rs", "");
    assert_eq!(
        (lapses(&repo), score("evidence")),
        (vec!["stale".to_owned()], score("relevance"))
    );
    repo.git(&["clean", "-fq"]);
    repo.memory(&["edit", &id, "--append", "Twice."]);
    assert_eq!(lapses(&repo), ["stale"]);
}

#[test]
fn outcomes_dispute_and_replace_each_other_and_prove_a_pattern() {
    let repo = Repo::new();
    let id = repo.remember("Retry on deadlock", &["-t", "pattern"]);
    repo.memory(&["task", "add", "Open"]);
    repo.error(
        "conflict",
        &[
            "outcomes", "record", &id, "--scope", "src", "-m", "x", "--task", "T1", "--", "touch",
            "ran",
        ],
    );
    assert!(!repo.exists("ran"));
    let first = record_outcome(&repo, &id, &[], "true");
    let dispute = record_outcome(&repo, &id, &["--contradicts", &first], "false");
    assert_eq!(lapses(&repo), ["contradicted", "contradicted"]);
    record_outcome(&repo, &id, &["--supersedes", &dispute], "true");
    record_outcome(&repo, &id, &[], "true");
    assert_eq!(
        lapses(&repo),
        ["eligible", "eligible", "superseded", "eligible"]
    );
    assert_eq!(repo.json(&["outcomes"])["patterns"][0]["score"], 0.8);
    repo.memory(&["consolidate", "--yes"]);
    assert_eq!(repo.entry(&id)["status"], "validated");
}

#[test]
fn one_swapped_word_is_never_merged() {
    let repo = Repo::new();
    for word in ["before", "after"] {
        repo.remember(
            &format!("Run migrations {word} deploying the billing service"),
            &[],
        );
    }
    assert_eq!(
        each(&repo.json(&["consolidate", "--yes"])["proposals"], "action"),
        ["contradiction"]
    );
}

#[test]
fn only_the_tasks_on_a_cycle_are_blamed_for_it() {
    let repo = Repo::new();
    for (id, after) in [
        ("first", ""),
        ("one", "first, two"),
        ("two", "one"),
        ("later", "two"),
        ("last", "later"),
    ] {
        repo.write(
            &format!(".memory/task/{id}.md"),
            format!("---\nid: {id}\nafter: [{after}]\n---\n# {id}\n"),
        );
    }
    let mut hints = each(&repo.json(&["doctor"])["problems"], "hint");
    hints.retain(|hint| hint.contains("task after"));
    hints.sort();
    assert_eq!(
        hints,
        ["one two", "two one"].map(|pair| format!("run `git memory task after {pair} --remove`"))
    );
}

/// An entry whose id is its file's name. `keys` are whole lines of front matter.
fn write_entry(repo: &Repo, name: &str, keys: &str, title: &str) {
    let (_, id) = name.split_once('/').unwrap();
    let text = format!("---\nid: {id}\n{keys}---\n\n# {title}\n");
    repo.write(&format!(".memory/{name}.md"), text);
}

/// With entries on code that has since changed, moved and gone.
fn outdated() -> Repo {
    let repo = Repo::new();
    let fee = "def fee(amount):\n    return amount * 3 / 100 + 30\n";
    let total = "def total(lines):\n    return sum(line.price * line.count for line in lines)\n";
    repo.write("pay.py", format!("{fee}\n{total}"));
    repo.write("fax.py", "");
    write_entry(
        &repo,
        "decision/fee",
        "anchors: [pay.py#fee]\n",
        "Fees are three percent",
    );
    write_entry(
        &repo,
        "lesson/total",
        "anchors: [pay.py#total]\n",
        "Round once, at the end",
    );
    write_entry(&repo, "issue/fax", "anchors: [fax.py]\n", "The modem hangs");
    repo.memory(&["check", "--fix"]);
    repo.commit("Remember");
    repo.git(&["rm", "-q", "fax.py"]);
    repo.write("cart.py", total);
    repo.commit_file("pay.py", &fee.replace("3 /", "4 /"), "Raise the fee");
    repo
}

#[test]
fn stale_reads_as_a_whole() {
    let said = outdated().try_memory(&["stale", "--patch"]).ok().all();
    let commits = regex::Regex::new(r"\b[0-9a-f]{8}\b").unwrap();
    insta::assert_snapshot!("stale", commits.replace_all(&said, "COMMIT"));
}

#[test]
fn doctor_reads_as_a_whole() {
    let repo = outdated();
    let created = |day: u8| format!("created: 2026-01-0{day}\n");
    write_entry(
        &repo,
        "convention/always",
        &created(1),
        "Always squash feature branches",
    );
    write_entry(
        &repo,
        "convention/never",
        &created(2),
        "Never squash feature branches",
    );
    write_entry(
        &repo,
        "context/typo",
        "pinned: maybe\nrelated: [gone]\n",
        "Invoices are PDFs",
    );
    write_entry(&repo, "milestone/m", "status: closed\n", "Export");
    write_entry(&repo, "task/csv", "milestone: m\n", "Write CSV");
    repo.memory(&["hooks", "install"]);
    let said = repo.try_memory(&["doctor"]).exits(1).all();
    let (_, after) = said.split_once("Commit ").expect(&said);
    insta::assert_snapshot!("doctor", said.replace(&after[..8], "COMMIT"));
}

#[test]
fn entries_that_supersede_each_other_are_named_and_can_be_restored() {
    let repo = Repo::new();
    let [tabs, spaces] = ["Use tabs", "Use spaces"].map(|title| repo.remember(title, &[]));
    repo.commit("Remember");
    for (branch, newer, older) in [("one", &tabs, &spaces), ("two", &spaces, &tabs)] {
        repo.git(&["switch", "-qc", branch, "main"]);
        repo.memory(&["edit", newer, "--supersedes", older, "--commit"]);
    }
    repo.git(&["merge", "-q", "--no-commit", "one"]);
    let hint_of = |command: &[&str]| {
        let problems = repo.json(command)["problems"].take();
        assert_eq!(each(&problems, "code")[..2], ["supersede_cycle"; 2]);
        text(&problems[0]["message"]).has(&tabs).has(&spaces);
        text(&problems[0]["hint"])
    };
    let hint = hint_of(&["check", "--staged"]);
    repo.commit("Merge");
    for command in ["check", "doctor", "review"] {
        assert_eq!(hint_of(&[command]), hint);
    }
    repo.follow_hint(&hint);
    assert_eq!(repo.titles(&["list"]), ["Use spaces"]);
    assert!(each(&repo.json(&["check"])["problems"], "code").is_empty());
}

#[test]
fn a_link_to_a_broken_file_is_not_called_dangling() {
    let repo = Repo::new();
    let target = repo.remember("Use tabs", &[]);
    repo.remember("Configure the editor", &["--related", &target]);
    repo.replace(&repo.path_of(&target), "status: active", "<<<<<<< ours");
    repo.try_memory(&["check"])
        .exits(1)
        .stdout
        .has("use-tabs")
        .lacks("names no entry");
}

#[test]
fn an_anchor_that_cannot_be_checked_keeps_its_entry() {
    let repo = Repo::new();
    write_entry(
        &repo,
        "issue/kept",
        "anchors: [gone.rs, src/lib.rs#main]\n",
        "It is slow",
    );
    write_entry(
        &repo,
        "issue/over",
        "anchors: [gone.rs]\n",
        "The modem hangs",
    );
    assert_eq!(
        each(&repo.entry("kept")["anchors"], "state"),
        ["gone", "unknown"]
    );
    repo.memory(&["consolidate", "--yes"]);
    assert_eq!(repo.titles(&["list"]), ["It is slow"]);
}

#[test]
fn an_entry_of_unknown_age_is_not_taken_for_the_newer() {
    let repo = Repo::new();
    write_entry(
        &repo,
        "convention/old",
        "",
        "Always squash feature branches",
    );
    repo.commit("Remember by hand");
    let newer = repo.remember("Never squash feature branches", &["--commit"]);
    repo.add_remote();
    let shallow = repo.teammate("shallow", &["--depth=1"]);
    let said = shallow.try_memory(&["consolidate", "--dry-run"]).ok();
    said.stdout.has(&format!("edit {newer} --supersedes old"));
    said.stderr
        .has("cannot tell when")
        .has("git fetch --unshallow");
}

#[test]
fn decisions_are_not_archived_for_their_age_when_reviews_are_off() {
    let repo = Repo::new();
    write_entry(
        &repo,
        "milestone/m",
        "status: closed\nclosed: 2025-01-01\n",
        "Begin",
    );
    write_entry(&repo, "decision/d", "milestone: m\n", "Prototype in Python");
    assert_eq!(proposal(&repo, "archive")["entries"][0]["id"], "d");
    repo.write(".memory/config.yaml", "format: 1\nreview_after_days: 0\n");
    repo.memory(&["consolidate", "--yes"]);
    assert_eq!(repo.entry("d")["status"], "active");
}

#[test]
fn a_shared_outcome_cannot_link_to_a_private_one() {
    let repo = Repo::new();
    let private = record_outcome(&repo, &repo.remember("Mine", &["--local"]), &[], "true");
    let shared = repo.remember("Ours", &[]);
    let outcome = [
        "outcomes", "record", &shared, "--scope", "src", "-m", "It holds",
    ];
    let dispute = ["--contradicts", &private, "--", "true"];
    repo.error("invalid", &[&outcome[..], &dispute].concat())
        .has("cannot link to the local entry");
}

#[test]
fn a_file_that_cannot_be_fixed_is_named_and_the_others_are_fixed() {
    let repo = Repo::new();
    repo.write(
        ".memory/lesson/a.md",
        "---\n{tags: [a]}\n---\n# In braces\n",
    );
    repo.write(".memory/lesson/b.md", "# Plain\n");
    let output = repo.try_memory(&["check", "--fix"]).ok();
    output.stderr.has(".memory/lesson/a.md:1: it was not fixed");
    repo.read(".memory/lesson/b.md").has("id: ");
}
