//! Files as people and other tools write them.

use serde_json::{Value, json};

use crate::harness::{Repo, Text, each};

const CLEAN: &str = "---\nstatus: proposed\nid: 1234e567\ntags: [a, b]\n\
    created: 2026-03-24T00:00:00Z\nauthor: Someone\n---\n# Café\n\nText.\n";

#[test]
fn every_usual_spelling_reads_like_the_clean_one() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        format!("\n\n{CLEAN}"),
        CLEAN
            .replace("status: proposed", "Status: PROPOSED")
            .replace("tags: [a, b]", "TAGS: a, b"),
        CLEAN
            .replace("2026-03-24T00:00:00Z", "March 24, 2026")
            .replace("---\n# Café\n", "title: Café\n---\n"),
    ];
    let repo = Repo::new();
    repo.write(".memory/Lessons/deep/x.md", CLEAN);
    let clean = repo.entry("1234e567");
    assert_eq!(
        (&clean["type"], &clean["title"], &clean["body"]),
        (&"lesson".into(), &"Café".into(), &"Text.".into())
    );
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        repo.write(".memory/Lessons/deep/x.md", &bytes);
        assert_eq!(
            repo.entry("1234e567"),
            clean,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

/// One decision, as people and other tools write it.
const LOOSE: [&str; 7] = [
    "---\ntitle: Rule 1: be short\nstatus: On hold (2026-03-25)\ntags: #a #b\n\
     created: 2026-03-24 (revised)\nauthor: Someone\n---\nText.\n",
    "---\nname: Rule 1: be short\nStatus: 🚧 **Draft**\ntags: [#a, #b]\n\
     date: 24 March 2026\ndeciders: [Someone]\n---\nText.\n",
    "---\nstatus:proposed\ntags：a, b\nlast-updated: 2026-03-24\nauthors: Someone\n---\n\
     #\u{a0}Rule 1: be short\n",
    "---\nstatus: ~~Accepted~~ Proposed\ntags:\n  - #a\n  - #b\ncreated: 2026-03-24\n\
     author: Someone\nauthor: Someone\n---\n**Title:** Rule 1: be short\n",
    "---\ntags: [\"a, b\"]\nmetadata:\n  status: draft\n  date: 2026-03-24\n  author: Someone\n\
     ---\n# Rule 1: be short\n",
    "---\ntags: a, b\n---\n# Rule 1: be short\n\n- Status: proposed\n- Date: 2026-03-24\n\
     - Deciders: Someone\n",
    "---\ntags: a, b\nauthor: Someone\n---\n# Rule 1: be short\n\nDate: 2026-03-24\n\n\
     ## Status\n\nProposed\n",
];

fn facts(entry: &Value) -> Value {
    json!(["title", "status", "tags", "created", "author"].map(|key| &entry[key]))
}

#[test]
fn what_an_import_understands_is_understood_in_the_store_too() {
    let meant = json!([
        "Rule 1: be short",
        "proposed",
        ["a", "b"],
        "2026-03-24T00:00:00Z",
        "Someone"
    ]);
    let repo = Repo::new();
    for text in LOOSE {
        repo.write("adr/x.md", text);
        let import = repo.json(&["import", "--dry-run"]);
        assert_eq!(facts(&import["entries"][0]), meant, "{text}");
        repo.write(".memory/decision/x.md", text);
        assert_eq!(facts(&repo.entry("x")), meant, "{text}");
        assert_eq!(repo.try_memory(&["list"]).ok().stderr, "", "{text}");
        repo.memory(&["check"]);
    }
}

#[test]
fn editing_a_loose_entry_keeps_its_other_lines_and_its_facts() {
    let (repo, path) = (Repo::new(), ".memory/decision/x.md");
    for text in LOOSE {
        repo.write(path, text);
        let mut expected = facts(&repo.entry("x"));
        repo.memory(&["forget", "x"]);
        expected[1] = json!("archived");
        assert_eq!(facts(&repo.entry("x")), expected, "{text}");
        let edited = repo.read(path);
        for line in text.lines() {
            if !line.to_lowercase().starts_with("status:") {
                edited.has(&format!("{line}\n"));
            }
        }
    }

    repo.write(path, LOOSE[0]);
    repo.memory(&["edit", "x", "--tag", "c"]);
    let id = format!("id: {}\n", repo.entry("x")["id"].as_str().unwrap());
    let without_id = repo.read(path).has(&id).replace(&id, "");
    assert_eq!(without_id, LOOSE[0].replace("#a #b", "[a, b, c]"));
    repo.memory(&["check"])
        .has("x.md:2: warning: `title` is not strict YAML")
        .lacks("`tags`");
}

#[test]
fn replacing_the_text_that_retired_an_entry_does_not_revive_it() {
    let repo = Repo::new();
    repo.write(".memory/decision/x.md", "# Use fax\n\nStatus: Withdrawn\n");
    repo.memory(&["edit", "x", "-m", "Nobody has one."]);
    assert_eq!(repo.entry("x")["status"], "archived");
}

#[test]
fn an_edit_that_would_leave_two_meanings_is_refused() {
    let (repo, path) = (Repo::new(), ".memory/decision/x.md");
    let text = "---\nstatus: active\nstatus: active\n---\n# Twice\n";
    repo.write(path, text);
    repo.error("invalid", &["forget", "x"])
        .has("`status` cannot be changed safely");
    assert_eq!(repo.read(path), text);
}

#[test]
fn a_bare_markdown_file_is_an_entry_and_keeps_its_id() {
    let repo = Repo::new();
    repo.write(".memory/decision/use-tabs.md", "Because.\n");
    repo.commit("By hand");
    let before = repo.entry("use-tabs");
    assert_eq!(
        (&before["title"], &before["status"]),
        (&"use tabs".into(), &"active".into())
    );
    assert_eq!(
        each(&repo.json(&["check"])["problems"], "code"),
        ["missing_id"]
    );
    repo.memory(&["check", "--fix"]);
    repo.git(&[
        "mv",
        ".memory/decision/use-tabs.md",
        ".memory/decision/moved.md",
    ]);
    assert_eq!(repo.entry("moved")["id"], before["id"]);
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_are_served() {
    let repo = Repo::new();
    repo.remember("Good ledger entry", &["-m", "```\n<<<<<<< quoted\n```"]);
    repo.write(".memory/lesson/yaml.md", "---\nid: a\ntitle: [a}\n---\n");
    repo.write(".memory/lesson/latin.md", b"# Fine\n\ncaf\xe9\n");
    repo.write(
        ".memory/lesson/date.md",
        "---\ncreated: 03/04/2026\n---\n# Undated\n",
    );
    for command in [&["list"][..], &["recall", "ledger"], &["brief"]] {
        let output = repo.try_memory(command).ok();
        output.stdout.has("Good ledger entry");
        output
            .stderr
            .has("yaml.md:3: ")
            .has("latin.md:3: ")
            .has("date.md:2: the date `03/04/2026` is ambiguous");
    }
    repo.error("invalid", &["edit", "yaml", "--tag", "x"])
        .has("yaml.md:3");
    assert_eq!(
        repo.read(".memory/lesson/yaml.md"),
        "---\nid: a\ntitle: [a}\n---\n"
    );
}

#[test]
fn an_entry_has_many_names() {
    let repo = Repo::new();
    repo.write(
        ".memory/lesson/first-abcd1111.md",
        "---\nid: abcd1111\nlabel: M2-D1\n---\n# First\n\nSee [[second]].\n",
    );
    repo.write(
        ".memory/lesson/second-abcd2222.md",
        "---\nid: abcd2222\n---\n# Second\n",
    );
    for name in [
        "ABCD1111",
        "abcd1",
        "m2-d1",
        "M2-D1.abcd",
        "first",
        "../.memory/lesson/first-abcd1111.md",
        ".memory/lesson/first-abcd1111.md",
    ] {
        assert_eq!(repo.inside("src").entry(name)["title"], "First", "{name}");
    }
    repo.error("ambiguous", &["show", "abcd"])
        .has("abcd1111  First")
        .has("abcd2222  Second");
    repo.error("not_found", &["show", "secnod"])
        .has("did you mean second");
    assert_eq!(
        each(&repo.json(&["show", "second"])["backlinks"], "title"),
        ["First"]
    );
}

#[test]
fn the_journal_says_who_did_what() {
    let repo = Repo::new();
    let id = repo.remember("Entry", &["--commit"]);
    repo.remember("Other", &["--commit"]);
    repo.memory(&["edit", &id, "--append", "More.", "--commit"]);
    repo.memory(&["forget", &id, "--commit"]);
    assert_eq!(
        each(&repo.json(&["log", &id])["events"], "action"),
        ["retired", "changed", "added"]
    );
    repo.memory(&["log", "-p"])
        .has("+More.")
        .has("Other")
        .has("Test User");
    assert_eq!(
        repo.json(&["show", &id])["introduced"]["subject"],
        "Remember: Entry"
    );
}

#[test]
fn stored_text_cannot_drive_the_terminal() {
    let repo = Repo::new();
    repo.write(
        ".memory/lesson/x.md",
        "# Title \u{1b}[2J\n\nBell\u{7} \u{9b}31m and \u{202e}reversed\n",
    );
    for command in [
        &["show", "x"][..],
        &["list", "--full"],
        &["brief"],
        &["recall", "bell"],
        &["show", "x", "--json"],
    ] {
        repo.memory(command)
            .has("reversed")
            .lacks("\u{1b}")
            .lacks("\u{7}")
            .lacks("\u{9b}")
            .lacks("\u{202e}");
    }
    repo.try_memory(&["check"])
        .exits(1)
        .stdout
        .has("x.md:3: error: this line holds the invisible character U+202E");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn colour_and_pager_follow_git() {
    let repo = Repo::new();
    repo.remember("Entry", &[]);
    let screen = |repo: &Repo, setting: &str| {
        repo.on_terminal(&["-c", setting, "memory", "list"])
            .finish()
            .1
    };
    screen(&repo, "core.pager=sed s/^/paged:/").has("paged:\u{1b}[33m");
    screen(&repo.with_env("GIT_PAGER", "cat"), "color.ui=never")
        .has("Entry")
        .lacks("\u{1b}");
    screen(&repo.with_env("NO_COLOR", "1"), "core.pager=cat")
        .has("Entry")
        .lacks("\u{1b}");
}

#[test]
fn why_warns_of_a_mistyped_file_though_its_folder_has_entries() {
    let repo = Repo::new();
    repo.write("src/core.py", "x = 1\n");
    repo.commit_file("src/formatting.py", "y = 1\n", "Format");
    repo.remember("All of it is typed", &["--anchor", "src"]);
    let why = |path| repo.try_memory(&["why", path]);

    let mistyped = why("src/formating.py").ok();
    mistyped.stdout.has("All of it is typed");
    (mistyped.stderr).has("`src/formating.py` names no file (did you mean src/formatting.py?)");
    why("src/nope.py")
        .ok()
        .stderr
        .has("names no file")
        .lacks("core.py");
    why("nope.py").exits(3).stderr.lacks("core.py");

    repo.write("src/new.py", "z = 1\n");
    repo.git(&["rm", "-q", "src/core.py"]);
    for path in ["src/new.py", "src/core.py", "src"] {
        why(path).ok().stderr.lacks("names no file");
    }
}
