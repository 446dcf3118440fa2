//! `recall` and `list`.

use crate::harness::{Repo, Text, each, text};

fn stocked() -> Repo {
    let repo = Repo::new();
    repo.write("db/schema.sql", "");
    repo.commit("Add a schema for the ledger");
    repo.remember(
        "Keep the ledger in PostgreSQL",
        &[
            "-t",
            "decision",
            "-m",
            "Transfers need serializable transactions.",
            "--tag",
            "db",
            "--anchor",
            "db/",
        ],
    );
    repo.remember(
        "Raise maxRetryCount for the café API",
        &[
            "-t",
            "lesson",
            "-m",
            "The HTTPServer drops idle connections.",
        ],
    );
    repo.wait_days(30);
    repo.remember("数据库连接池不要超过二十个", &[]);
    repo.remember(
        "Write the parser in C++",
        &[
            "-t",
            "decision",
            "-m",
            "Connections that are idle cost nothing there.",
        ],
    );
    repo.remember("Releases go out on Tuesdays", &[]);
    repo
}

#[test]
fn a_query_is_a_sentence() {
    let repo = stocked();
    for (query, wanted) in [
        (
            "Which database did we pick for transferring money in the ledger?",
            "Keep the ledger",
        ),
        ("max_retry_count", "Raise"),
        ("http server", "Raise"),
        ("CAFE", "Raise"),
        ("连接池应该多大", "数据库"),
        ("池", "数据库"),
        ("c++", "Write the parser"),
        ("postgersql", "Keep the ledger"),
        ("postgres", "Keep the ledger"),
        (
            "Remind me, which database ended up holding our ledger after that long discussion?",
            "Keep the ledger",
        ),
        ("\"idle connections\"", "Raise"),
        ("tuesday AND (\"NEAR* -x", "Releases"),
    ] {
        let found = repo.titles(&["recall", "--", query]);
        assert!(
            found.len() == 1 && found[0].starts_with(wanted),
            "{query}: {found:?}"
        );
    }
    assert!(
        repo.titles(&["recall", "What did she bake for the birthday?"])
            .is_empty()
    );
}

#[test]
fn filters_narrow_entries_and_commits() {
    let repo = stocked();
    let ledger = ["Keep the ledger in PostgreSQL"];
    assert_eq!(repo.titles(&["list", "--tag", "DB"]), ledger);
    assert_eq!(
        repo.inside("db").titles(&["list", "--path", "schema.sql"]),
        ledger
    );
    assert_eq!(
        repo.titles(&["list", "-t", "decisions", "--since", "2 weeks ago"]),
        ["Write the parser in C++"]
    );
    assert_eq!(repo.titles(&["recall", "idle", "-t", "lesson"]).len(), 1);
    assert!(repo.titles(&["list", "--author", "nobody"]).is_empty());
    let commits = |flags: &[&str]| {
        each(
            &repo.json(&[&["recall", "ledger"], flags].concat())["commits"],
            "subject",
        )
        .len()
    };
    assert_eq!(
        [
            commits(&[]),
            commits(&["--path", "db"]),
            commits(&["--path", "src"]),
            commits(&["--no-commits"])
        ],
        [1, 1, 0, 0]
    );
}

#[test]
fn it_is_useful_with_no_entries_and_follows_the_branch() {
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "side"]);
    repo.commit_file(
        "cache.rs",
        "",
        "Expire sessions\n\nThe browser keeps cookies for too long.",
    );
    let found = repo.json(&["recall", "why do cookies expire?"]);
    assert_eq!(
        (
            &found["commits"][0]["subject"],
            &found["commits"][0]["files"][0]
        ),
        (&"Expire sessions".into(), &"cache.rs".into())
    );
    assert!(!repo.exists(".memory"));
    repo.git(&["switch", "-q", "main"]);
    repo.memory(&["recall", "cookies"]).lacks("Expire");
    repo.memory(&["recall", "cookies", "--at", "side"])
        .has("Expire");
}

#[test]
fn standing_follows_the_text_and_branches_keep_their_own() {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "side"]);
    let id = repo.remember("Feature flags live in Redis", &[]);
    let standing = || text(&repo.entry(&id)["standing"]);
    assert_eq!(standing(), "uncommitted");
    repo.commit("Remember");
    assert_eq!(standing(), "branch");
    repo.git(&["switch", "-q", "main"]);
    assert!(repo.titles(&["recall", "redis"]).is_empty());
    assert_eq!(repo.titles(&["recall", "redis", "--at", "side"]).len(), 1);
    repo.git(&["merge", "-q", "side"]);
    repo.git(&["push", "-q"]);
    assert_eq!(standing(), "merged");
    repo.replace(&repo.path_of(&id), "Redis", "Vault");
    assert_eq!(standing(), "uncommitted");
    assert_eq!(
        repo.titles(&["recall", "vault"]),
        ["Feature flags live in Vault"]
    );
}

#[test]
fn a_superseded_entry_answers_with_its_successor() {
    let repo = Repo::new();
    let old = repo.remember("Use MongoDB", &["-t", "decision"]);
    let middle = repo.remember("Use SQLite", &["-t", "decision", "--supersedes", &old]);
    repo.write(
        ".memory/decision/new.md",
        format!("---\nsupersedes: [{middle}]\n---\n# Use PostgreSQL\n"),
    );
    assert_eq!(repo.titles(&["recall", "mongodb"]), ["Use PostgreSQL"]);
    assert_eq!(
        each(
            &repo.json(&["recall", "sqlite", "--all"])["entries"],
            "status"
        ),
        ["superseded"]
    );
    repo.memory(&["brief"]).lacks("MongoDB").lacks("SQLite");
    repo.read(&repo.path_of(&old)).has("status: superseded");
    repo.memory(&["restore", &old]);
    assert_eq!(repo.titles(&["recall", "mongodb"]), ["Use MongoDB"]);
}

#[test]
fn the_files_in_flight_lift_and_stand_in_for_a_query() {
    let repo = Repo::new();
    repo.commit_file("src/other.rs", "", "Add another");
    repo.remember("Timeouts here", &["--anchor", "src/lib.rs"]);
    repo.remember("Timeouts there", &["--anchor", "src/other.rs"]);
    assert_eq!(repo.titles(&["recall", "timeouts"])[0], "Timeouts there");
    repo.write("src/lib.rs", "edited");
    assert_eq!(repo.titles(&["recall", "timeouts"])[0], "Timeouts here");
    repo.memory(&["recall", "timeouts", "--explain"])
        .has("× 1.2 for being anchored to a file that you are changing");
    assert_eq!(repo.titles(&["recall"]), ["Timeouts here"]);
}

#[test]
fn a_damaged_cache_is_rebuilt_silently() {
    let repo = stocked();
    let expected = repo.memory(&["recall", "ledger"]);
    let damages: [fn(Vec<u8>) -> Vec<u8>; 3] = [
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        |bytes| vec![0x5a; bytes.len()],
        |bytes| {
            bytes
                .iter()
                .enumerate()
                .map(|(at, &byte)| if at < 8192 { byte } else { 0xff })
                .collect()
        },
    ];
    for damage in damages {
        for (file, (bytes, _)) in repo.files(".git/memory-cache") {
            std::fs::write(file, damage(bytes)).unwrap();
        }
        assert_eq!(repo.try_memory(&["recall", "ledger"]).ok().all(), expected);
    }
    assert_eq!(repo.json(&["reindex"])["entries"], 5);
}

#[test]
fn any_filter_stands_in_for_a_question() {
    let repo = Repo::new();
    repo.remember("Plain", &[]);
    repo.wait_days(30);
    let flags = ["-t", "lesson", "--tag", "db", "--anchor", "src/lib.rs"];
    repo.git(&["config", "user.name", "Other"]);
    repo.remember("Wanted", &[&flags[..], &["--pin", "--local"]].concat());
    assert!(repo.titles(&["recall"]).is_empty());
    for filter in [
        "--pinned",
        "--store=local",
        "--type=lesson",
        "--tag=db",
        "--path=src",
        "--since=yesterday",
        "--author=other",
    ] {
        assert_eq!(repo.titles(&["recall", filter]), ["Wanted"], "{filter}");
    }
}

#[test]
fn no_commit_is_pinned() {
    let repo = stocked();
    for args in [&["recall", "ledger"][..], &["recall", "--path", "db"]] {
        repo.memory(args).has("Add a schema");
        repo.memory(&[args, &["--pinned"]].concat())
            .lacks("Add a schema");
    }
}
