//! Anchors through history, and the commands that report and renew them.

use crate::harness::{Repo, Text, each, text};

const CODE: &str = "def fee(amount):\n    rate = lookup_rate(amount.currency)\n    return round(amount * rate, 2)\n\n\n\
                    def refund(transfer):\n    entries = ledger.entries_of(transfer)\n    return [entry.reversed() for entry in entries]\n";
const SCHEMA: &str = "-- Accounts\nCREATE TABLE accounts (\n  id bigint PRIMARY KEY,\n  owner text NOT NULL,\n  balance numeric NOT NULL\n);\n";

/// Entries on `fee` and on `refund`, committed on main.
fn anchored() -> (Repo, String, String) {
    let repo = Repo::new();
    repo.commit_file("pay.py", CODE, "Add payments");
    let [fee, refund] = ["fee", "refund"].map(|name| {
        repo.remember(
            &format!("About {name}"),
            &["--anchor", &format!("pay.py#{name}"), "--commit"],
        )
    });
    (repo, fee, refund)
}

fn change_fee(repo: &Repo) -> String {
    repo.replace("pay.py", "rate, 2", "rate, 4");
    repo.commit("Round to four places")
}

#[test]
fn lines_are_found_again_in_any_text() {
    let repo = Repo::new();
    repo.commit_file("schema.sql", SCHEMA, "Add");
    let id = repo.remember("Claim", &["--anchor", "schema.sql:2-6", "--commit"]);
    let after = |new: String| {
        repo.write("schema.sql", new);
        repo.verdict(&id)
    };
    assert_eq!(
        after(SCHEMA.replace('\n', "  \r\n\r\n    ")),
        "fresh schema.sql:3-11"
    );
    assert_eq!(after(SCHEMA.replace("  owner", "    owner")), "changed");
    assert_eq!(
        after(format!(
            "-- More\n{}",
            SCHEMA.replace("  owner", "  opened date,\n  owner")
        )),
        "changed schema.sql:3-8"
    );
    assert_eq!(after("SELECT 1;\n".into()), "gone");
    repo.write("tables.sql", SCHEMA);
    assert_eq!(after("SELECT 1;\n".into()), "moved tables.sql:2-6");
    repo.error(
        "not_found",
        &["remember", "x", "--anchor", "tables.sql:5-99"],
    )
    .has("from 1 to 6");
}

#[test]
fn a_copy_that_was_always_there_is_no_move() {
    let repo = Repo::new();
    repo.write(
        "a.py",
        "class A:\n    def close(self):\n        pass\n\nclass B:\n    def close(self):\n        pass\n",
    );
    repo.write("copy.py", CODE);
    repo.commit_file("pay.py", CODE, "Add");
    let ids =
        ["a.py#A.close", "pay.py#fee"].map(|at| repo.remember(at, &["--anchor", at, "--commit"]));
    repo.write(
        "a.py",
        "class A:\n    pass\n\nclass B:\n    def close(self):\n        pass\n",
    );
    repo.replace("copy.py", "refund", "undo");
    repo.commit_file("pay.py", "", "Delete");
    assert_eq!(ids.each_ref().map(|id| repo.verdict(id)), ["gone", "gone"]);
    repo.add_remote();
    assert_eq!(
        repo.teammate("shallow", &["--depth=1"]).verdict(&ids[0]),
        "gone"
    );
}

#[test]
fn paths_folders_and_globs_follow_renames() {
    let repo = Repo::new();
    repo.write("app/[id]/page.tsx", CODE);
    repo.write("c#/a.cs", "class A {}\n");
    repo.commit_file("db/schema.sql", SCHEMA, "Add");
    let ids = [
        "db/schema.sql",
        "db",
        "db/*.sql",
        "app/[id]/page.tsx",
        "c#/a.cs",
    ]
    .map(|at| repo.remember(at, &["--anchor", at, "--commit"]));
    let verdicts = |repo: &Repo| ids.each_ref().map(|id| repo.verdict(id));
    std::fs::rename(repo.root.join("db"), repo.root.join("sql")).unwrap();
    assert_eq!(
        verdicts(&repo),
        [
            "moved sql/schema.sql",
            "moved sql/",
            "moved sql/*.sql",
            "fresh",
            "fresh"
        ]
    );
    repo.commit("Rename");
    repo.git(&["mv", "sql", "src/sql"]);
    repo.git(&["rm", "-qr", "app"]);
    repo.commit("Rename again, and delete");
    assert_eq!(
        verdicts(&repo),
        [
            "moved src/sql/schema.sql",
            "moved src/sql/",
            "moved src/sql/*.sql",
            "gone",
            "fresh"
        ]
    );
    assert_eq!(repo.titles(&["why", "src/sql/schema.sql"]).len(), 3);
    repo.add_remote();
    assert_eq!(
        verdicts(&repo.teammate("shallow", &["--depth=1"])),
        ["unknown", "unknown", "unknown", "unknown", "fresh"]
    );
    repo.memory(&["stale", "--fix"]);
    assert_eq!(
        verdicts(&repo),
        ["fresh", "fresh", "fresh", "gone", "fresh"]
    );
}

#[test]
fn no_history_is_needed() {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "side"]);
    repo.write("pay.py", CODE);
    let ids = ["pay.py#fee", "pay.py#refund", "pay.py:1-3", "pay.py:6-8"]
        .map(|at| repo.remember(at, &["--anchor", at]));
    repo.commit("Add payments");
    change_fee(&repo);
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--squash", "side"]);
    repo.commit("Squashed");
    repo.git(&["push", "-q"]);
    for (name, flags) in [
        ("whole", &[][..]),
        ("shallow", &["--depth=1"]),
        ("crlf", &["-c", "core.autocrlf=true"]),
    ] {
        let clone = repo.teammate(name, flags);
        assert_eq!(
            ids.each_ref().map(|id| clone.verdict(id)),
            ["changed", "fresh", "changed", "fresh"],
            "{name}"
        );
        assert_eq!(clone.entry(&ids[0])["standing"], "merged");
    }
    repo.git(&["mv", "pay.py", "src/money.py"]);
    repo.commit("Move");
    repo.git(&["push", "-q"]);
    let clone = repo.teammate("moved", &["--depth=1"]);
    assert_eq!(
        ids.map(|id| clone.verdict(&id)),
        [
            "changed src/money.py#fee",
            "moved src/money.py#refund",
            "changed src/money.py:1-3",
            "moved src/money.py:6-8"
        ]
    );
}

#[test]
fn stale_names_the_commits_responsible_and_every_reader_warns() {
    let (repo, fee, _) = anchored();
    repo.memory(&["hooks", "install"]);
    repo.memory(&["stale", "--check"]);
    change_fee(&repo).has(&format!(
        "changed code that is described by 1 entry:\n  {fee} About fee"
    ));
    repo.replace("pay.py", "def refund", "# Reverses.\ndef refund");
    repo.commit("Comment on refunds").lacks("changed code");
    let stale = repo.json(&["stale"])["entries"].take();
    assert_eq!(
        (
            each(&stale, "id"),
            each(&stale[0]["causes"][0]["commits"], "subject")
        ),
        (vec![fee.clone()], vec!["Round to four places".to_owned()])
    );
    repo.try_memory(&["stale", "--check", "-p"])
        .exits(1)
        .stdout
        .has("-    return round(amount * rate, 2)")
        .has("+    return round(amount * rate, 4)");
    for command in [
        &["recall", "fee"][..],
        &["show", &fee],
        &["brief"],
        &["list"],
        &["why", "pay.py"],
    ] {
        repo.memory(command).has("pay.py#fee has changed");
    }
}

#[test]
fn two_branches_that_confirm_the_same_code_agree() {
    let (repo, fee, refund) = anchored();
    change_fee(&repo);
    repo.git(&["branch", "side"]);
    repo.memory(&["confirm", &fee, "--commit"])
        .has("round(amount * rate, 4)");
    repo.wait_days(3);
    repo.git(&["switch", "-q", "side"]);
    repo.memory(&["confirm", &fee, &refund, "--commit"]);
    assert_eq!(
        each(&repo.json(&["review"])["confirmed"], "title"),
        ["About fee", "About refund"]
    );
    repo.git(&["merge", "-q", "--no-edit", "main"]);
    repo.memory(&["stale", "--check"]);
    text(&repo.entry(&refund)["confirmation"]["date"]).has("2026-01-08");

    repo.write("pay.py", "def other(): pass\n");
    repo.error("not_found", &["confirm", &fee]).has("--anchor");
    repo.memory(&["confirm", &fee, "--anchor", "pay.py#other"]);
    assert_eq!(each(&repo.entry(&fee)["anchors"], "at"), ["pay.py#other"]);
}

#[test]
fn fix_rewrites_only_where_unchanged_content_now_stands() {
    let (repo, fee, refund) = anchored();
    repo.write(
        ".memory/lesson/typed.md",
        "---\nanchors: ['pay.py:6-8', pay.py#refund]\n---\n# Typed by hand\n",
    );
    assert_eq!(repo.verdict("typed"), "unknown");
    repo.memory(&["check"]).has("has no fingerprint");
    repo.memory(&["check", "--fix"]);
    change_fee(&repo);
    let before = repo.read(&repo.path_of(&fee));
    repo.git(&["mv", "pay.py", "money.py"]);
    repo.replace("money.py", "def fee", "import ledger\ndef fee");
    assert_eq!(
        each(&repo.json(&["stale", "--fix"])["entries"], "id"),
        [fee.as_str()]
    );
    assert_eq!(
        each(&repo.entry("typed")["anchors"], "at"),
        ["money.py:7-9", "money.py#refund"]
    );
    assert_eq!(
        (repo.verdict(&refund), repo.read(&repo.path_of(&fee))),
        ("fresh".to_owned(), before)
    );
}

#[test]
fn why_joins_anchors_with_blame() {
    let (repo, ..) = anchored();
    repo.remember("Regulators want four places", &[]);
    change_fee(&repo);
    let why = repo.json(&["why", "pay.py:3"]);
    assert_eq!(
        each(&why["entries"], "title"),
        ["About fee", "Regulators want four places"]
    );
    assert_eq!(
        each(&why["entries"], "because"),
        ["anchored", "committed_together"]
    );
    assert_eq!(each(&why["commits"], "subject"), ["Round to four places"]);
    assert_eq!(repo.titles(&["why", "pay.py#refund"]), ["About refund"]);
    repo.error("not_found", &["why", "pai.py"]).has("pay.py");
}

#[test]
fn a_review_blames_a_change_only_for_what_it_did() {
    let (repo, ..) = anchored();
    change_fee(&repo);
    repo.git(&["switch", "-qc", "side"]);
    repo.write("pay.py", repo.read("pay.py") + "\ndef other(): pass\n");
    repo.commit("Change the file of what was stale already");
    repo.memory(&["review", "--fail-on", "stale"]);
    repo.replace("pay.py", "reversed", "negated");
    repo.commit("Negate");
    repo.write("pay.py", "not what is reviewed");
    let review = repo.json(&["review"]);
    assert_eq!(
        (
            each(&review["made_stale"], "title"),
            each(&review["applies"], "title")
        ),
        (vec!["About refund".into()], vec!["About fee".into()])
    );
    text(&review["made_stale"][0]["changes"][0]["diff"])
        .has("+    return [entry.negated()")
        .lacks("rate");
    repo.try_memory(&["review", "--fail-on", "stale", "--format", "markdown"])
        .exits(1)
        .stdout
        .has("### Made stale by this change")
        .has("`pay.py#refund` has changed");
}

#[test]
fn anchors_may_be_typed_as_other_tools_print_them() {
    let (repo, ..) = anchored();
    for (typed, stored) in [
        ("../pay.py#L1-L3", "pay.py:1-3"),
        ("../pay.py::fee", "pay.py#fee"),
        ("src/lib.rs", "src/lib.rs"),
    ] {
        assert_eq!(
            repo.entry(&repo.inside("src").remember(typed, &["--anchor", typed]))["anchors"][0]["at"],
            stored
        );
    }
    assert_eq!(
        each(&repo.json(&["why", "pay.py:4"])["commits"], "subject"),
        ["Add payments"]
    );
}

#[test]
fn why_keeps_the_latest_change_when_it_leaves_commits_out() {
    let repo = Repo::new();
    let mut text = String::new();
    for n in 0..9 {
        text += &format!("a{n}\nb{n}\nc{n}\n");
        repo.commit_file("list.txt", &text, &format!("Add {n}"));
    }
    repo.commit_file("list.txt", &text.replace("a0", "z"), "Tweak");
    let why = repo.json(&["why", "list.txt"]);
    assert_eq!(
        (&why["commits"][0]["subject"], &why["truncated"]),
        (&"Tweak".into(), &true.into())
    );
    assert_eq!(repo.json(&["why", "list.txt:1-3"])["truncated"], false);
}

#[test]
fn a_successor_takes_the_pin_and_the_anchors_that_still_lead_to_code() {
    let repo = Repo::new();
    repo.write("gone.txt", "x");
    repo.commit_file("pay.py", "def fee():\n    return 1\n", "Add");
    let old = repo.remember(
        "Fees are 1",
        &["--pin", "--anchor", "pay.py#fee", "--anchor", "gone.txt"],
    );
    repo.git(&["rm", "-q", "gone.txt"]);
    repo.commit_file("pay.py", "def fee():\n    return 2\n", "Raise");
    let said = repo
        .try_memory(&["remember", "Fees are 2", "--supersedes", &old])
        .ok()
        .stderr;
    said.has("is pinned and anchored to pay.py#fee.");
    assert_eq!(repo.titles(&["list", "--pinned"]), ["Fees are 2"]);
    repo.memory(&["stale", "--check"]);
    let own = repo.remember(
        "Fees moved",
        &["--supersedes", "fees-are-2", "--anchor", "src/"],
    );
    assert_eq!(each(&repo.entry(&own)["anchors"], "at"), ["src/"]);
}
