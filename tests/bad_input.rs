//! Every mistake gets its code and a next step, and changes nothing.

use crate::harness::{Repo, Text, symlink};

#[test]
fn mistakes_are_named_and_change_nothing() {
    let repo = Repo::new();
    let id = repo.remember("Entry", &[]);
    repo.write("../huge", "x".repeat(2 << 20));
    repo.write("../binary", b"\xff\x00\xfe");
    let before = repo.files("");
    let cases: [(&str, &[&str], &str); 20] = [
        ("usage", &["remember"], "TITLE"),
        ("usage", &["recall", "--bogus"], "--bogus"),
        ("usage", &["list", "--since", "03/04/2026"], "ambiguous"),
        ("usage", &["brief", "--budget", "1"], "300"),
        ("invalid", &["remember", " "], "empty"),
        (
            "invalid",
            &["remember", "x", "-t", "lessno"],
            "did you mean `lesson`",
        ),
        ("invalid", &["remember", "x", "-t", "../up"], "not a type"),
        (
            "invalid",
            &["remember", "x", "-t", "handoff"],
            "git memory handoff",
        ),
        (
            "invalid",
            &["remember", "x", "--anchor", "../outside"],
            "outside",
        ),
        (
            "invalid",
            &["remember", "x", "--anchor", ".git/config"],
            "outside",
        ),
        (
            "not_found",
            &["remember", "x", "--anchor", "src/lib.sr"],
            "src/lib.rs",
        ),
        (
            "not_found",
            &["remember", "x", "--supersedes", "nothing"],
            "no entry",
        ),
        ("io", &["remember", "x", "-F", "missing"], "missing"),
        ("limit", &["remember", "x", "-F", "../huge"], "1 MiB"),
        ("invalid", &["remember", "x", "-F", "../binary"], "UTF-8"),
        (
            "invalid",
            &["edit", &id, "--status", "done"],
            "active, proposed",
        ),
        ("invalid", &["edit", &id, "--supersedes", &id], "itself"),
        ("not_found", &["forget", &id, "nothing"], "nothing"),
        ("not_found", &["show", "../../etc/passwd.md"], "no entry"),
        ("not_found", &["review", "nowhere"], "not a commit"),
    ];
    for (code, args, said) in cases {
        repo.error(code, args).has(said);
    }
    assert_eq!(repo.files(""), before);
    repo.beside("home")
        .error("no_repository", &["list"])
        .has("git init");
}

#[test]
fn a_newer_format_is_read_and_not_written() {
    let repo = Repo::new();
    repo.remember("Entry", &[]);
    repo.write(".memory/config.yaml", "format: 2\n");
    repo.error("newer_format", &["remember", "x"])
        .has("upgrade");
    repo.try_memory(&["list"])
        .ok()
        .all()
        .has("Entry")
        .has("format 2");
}

#[test]
fn limits_are_named() {
    let repo = Repo::new();
    let files = [
        ("a: &x [1]\nb: *x".to_owned(), "alias"),
        (format!("a: {}{}", "[".repeat(40), "]".repeat(40)), "16"),
        (format!("a: {}", "x".repeat(70_000)), "64 KiB"),
        (format!("anchors: [{}]", "a, ".repeat(201)), "200"),
    ];
    for (front, limit) in files {
        repo.write(".memory/lesson/x.md", format!("---\n{front}\n---\n# X\n"));
        repo.try_memory(&["check"]).exits(1).stdout.has(limit);
    }
}

#[test]
fn links_in_the_store_are_not_followed() {
    let repo = Repo::new();
    repo.memory(&["init"]);
    repo.write("../outside/private.md", "# Private\n");
    symlink("../../outside", repo.root.join(".memory/lesson")).unwrap();
    repo.try_memory(&["list"])
        .ok()
        .all()
        .lacks("Private")
        .has("symbolic link");
    repo.error("not_found", &["show", ".memory/lesson/private.md"]);
    repo.error("invalid", &["remember", "x", "-t", "lesson"]);
    assert_eq!(repo.files("../outside").len(), 1);
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let repo = Repo::new();
    repo.remember("Entry", &[]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let done = repo
        .command("git", &["memory", "list"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}
