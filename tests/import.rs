//! `import` and `export`, on small untidy files of each format.

use serde_json::Value;

use crate::harness::{Repo, Text, each, made_up_key, text};

const FILES: [(&str, &str); 22] = [
    (
        ".agents/memory/decisions.md",
        "---\ntitle: Decisions\n---\n# Decisions\n\n## Format\n```\n### YYYY-MM-DD — title\n```\n\
         \n---\n\n## 2026-03-24 — Queue the mails\n- **Context**: See src/lib.rs.\n\
         - **Status**: superseded by the next\n\n### Consequences\nSlower.\n\n\
         ## Batch the mails (2026-03-25)\nFaster.\n",
    ),
    (
        ".agents/memory/lessons.md",
        "# Lessons\n\n- Clocks drift\n- Disks fill\n  at night\n\n## Release week — 2026-03-24\n\n\
         ### Tags are forever\nSo check them.\n",
    ),
    (
        ".agents/memory/sessions/2026-03-24-mail.md",
        "# Session\n\n## Next steps\n- Send\n",
    ),
    (
        ".bmad/memory/journal.ndjson",
        "{\"ts\":\"2026-03-24T10:00:00Z\",\"agent\":\"builder\",\"task\":\"Build\",\
         \"outcome\":\"success\"}\ncorrupt\n",
    ),
    (
        ".zerochat/plan.md",
        "# Plan\n## M1 Set up: closed 2026-03-24\n## M2 Mail: the basics\nGoal: Send.\n\
         - [ ] M2-T1 Bounce\n  - [x] M2-T2 Send (and retry) (2026-03-24)\n\
         - [x] M2-T3 Fax (dropped: nobody (at all) asked)\n",
    ),
    (
        ".zerochat/archive/M1.md",
        "## M1 Set up\nGoal: Begin.\n- [x] M1-T1 Install (2026-03-24)\n",
    ),
    (
        ".zerochat/archive/log_M1-M1.md",
        "# Archive\n- 2026-03-24 M1-D1 Use tabs\n- 2026-03-24 M1-D2 Use make\n",
    ),
    (
        ".zerochat/log.md",
        "# Log\n- 2026-03-24 M1-D2 Use make\n- 2026-03-24 M2-D1 Use SMTP (M2-T2) (M2-T2)\n\
         - 2026-03-25 M2-D2 Supersedes M2-D1: use an API\n",
    ),
    (
        ".mnemonics/design-decision/round-buttons.md",
        "---\ncreated: '2026-03-24T10:00:00.000Z'\nmemory_type: design-decision\ntags: ui, look\n\
         related: [/elsewhere/.mnemonics/runbook/restart.md]\n---\nSee [[restart]].\n",
    ),
    (
        ".mnemonics/runbook/restart.md",
        "**Title:** Restart the queue\n",
    ),
    (".mnemonics/index.md", "# Index\n"),
    (
        "doc/adr/0001-use-files.md",
        "# 1. Use files\n\nDate: 2026-03-24\n\n## Status\n\nSuperceded by [2](0002-use-sql.md)\n",
    ),
    (
        "doc/adr/0002-use-sql.md",
        "---\nstatus: on hold # for now\ndeciders: Someone <someone@example.com>\n---\n# Use SQL\n\
         \n```\n- Status: rejected\n```\n",
    ),
    ("doc/adr/template.md", "# Title\n"),
    (".log4brains.yml", "project:\n  adrFolder: ./notes\n"),
    (
        "notes/20260324-cache.md",
        "# Cache\n\n- Status: draft\n- Tags: speed memory\n",
    ),
    (
        "memory-bank/decisionLog.md",
        "# Log\n\n## Decision\n\n-\n\n## Rationale\n\n## Decision\n\n\
         [2026-03-24 16:00:00] - Sticky proxies\n\n## Rationale\n\nFewer bans.\n\n## YYYY-MM-DD\n\
         ### Sample\nText\n",
    ),
    ("memory-bank/progress.md", "# Progress\n\nHalf.\n"),
    (
        ".claude/memory/feedback_short.md",
        "---\nname: Be short - rule 1: always\ntype: feedback\n---\nSee [[user-role]].\n",
    ),
    (
        ".claude/memory/user_role.md",
        "---\nname: ''\nmetadata:\n  type: user\n---\nWorks nights.\n",
    ),
    (".serena/memories/code_style.md", "Two spaces.\n"),
    (
        ".beads/issues.jsonl",
        "{\"id\":\"a.b-1\",\"title\":\"Pour\",\"status\":\"in_progress\",\"priority\":1,\
         \"owner\":\"someone@example.com\",\
         \"created_at\":\"2026-03-24T10:00:00.123456789+01:00\"}\n\
         {\"id\":\"a.b-1.1\",\"title\":\"Build\",\"dependencies\":[{\"depends_on_id\":\"a.b-1\",\
         \"type\":\"blocks\"},{\"depends_on_id\":\"x\",\"type\":\"blocks\"}]}\n\
         {\"id\":\"x\",\"title\":\"Gone\",\"status\":\"tombstone\"}\n",
    ),
];

fn with_sources(saved: impl Fn(&str, &str) -> (String, Vec<u8>)) -> Repo {
    let repo = Repo::new();
    for (path, bytes) in FILES.iter().map(|(path, text)| saved(path, text)) {
        repo.write(&path, bytes);
    }
    repo.commit("Add the sources");
    repo
}

fn as_written() -> Repo {
    with_sources(|path, text| (path.into(), text.into()))
}

fn summary(repo: &Repo) -> String {
    let line = |entry: &Value| {
        let facts = [
            "id", "type", "status", "store", "created", "author", "label", "title", "body",
        ]
        .map(|key| entry[key].as_str().unwrap_or("-").replace('\n', "⏎"));
        format!(
            "{} {} {:?}\n",
            facts.join(" | "),
            entry["tags"],
            each(&entry["anchors"], "at")
        )
    };
    repo.json(&["list", "--all", "--full"])["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn every_format_is_found_and_nothing_is_written_unasked() {
    let repo = as_written();
    repo.try_memory(&["init", "--yes"])
        .ok()
        .stderr
        .has("To import what was found (zerochat): git memory import --from zerochat");
    repo.commit("Init");
    repo.try_memory(&["import"])
        .exits(4)
        .stdout
        .has("1  preference, private to this clone");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    let said = repo.memory(&["import", "--yes"]);
    insta::assert_snapshot!(format!(
        "{said}\n{}\n{}",
        repo.memory(&["plan"]),
        summary(&repo)
    ));
    assert_eq!(repo.git(&["diff", "--name-only"]), ".memory/config.yaml\n");
    assert_eq!(
        each(&repo.json(&["check"])["problems"], "message"),
        ["[[user-role]] names no entry"]
    );
}

#[test]
fn two_people_import_the_same_bytes_and_a_second_run_keeps_edits() {
    let repo = as_written();
    repo.add_remote();
    let other = repo.teammate("other", &[]);
    for clone in [&repo, &other] {
        clone.memory(&["import", "--yes"]);
        clone.commit("Import");
        clone.wait_days(9);
    }
    assert_eq!(
        repo.git(&["rev-parse", "HEAD:.memory"]),
        other.git(&["rev-parse", "HEAD:.memory"])
    );
    repo.memory(&["edit", "clocks-drift", "--append", "Ours."]);
    repo.replace(
        ".agents/memory/lessons.md",
        "- Clocks",
        "- Cables break\n- Clocks",
    );
    assert_eq!(repo.titles(&["import", "--yes"]), ["Cables break"]);
    let edited = repo.entry("clocks-drift");
    assert_eq!(edited["body"], "Ours.");
    assert_eq!(
        repo.json(&["import"])["differing"],
        serde_json::json!([edited["id"]])
    );
    repo.teammate("cut", &["--depth=1"])
        .error("git", &["import"])
        .has("unshallow");
}

/// Checks that the sources give the usual entries after `save` has changed their paths or bytes.
fn assert_imports_alike(expected: &str, save: impl Fn(&str, &str) -> (String, Vec<u8>)) {
    let repo = with_sources(save);
    repo.memory(&["import", "--yes"]);
    assert_eq!(summary(&repo), expected);
}

fn usual_entries() -> String {
    let repo = as_written();
    repo.memory(&["import", "--yes"]);
    summary(&repo)
}

#[test]
fn other_ways_of_saving_give_the_same_entries() {
    let expected = usual_entries();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            let with_mark = format!("\u{feff}{text}");
            with_mark
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for encode in encodings {
        assert_imports_alike(&expected, |path, text| (path.into(), encode(text)));
    }
    assert_imports_alike(&expected.replace("doc/adr", "Doc/ADR"), |path, text| {
        let path = path
            .replace("doc/adr", "Doc/ADR")
            .replace("lessons.md", "LESSONS.MD");
        (path, text.into())
    });
}

#[test]
fn other_ways_of_typing_give_the_same_entries() {
    let expected = usual_entries();
    let ways: [&[(&str, &str)]; 3] = [
        &[("# ", "#\u{a0}"), ("\"priority\":1", "\"priority\":\"P1\"")],
        &[
            ("Date: 2026-03-24", "DATE: 24 March 2026"),
            ("status:", "Status:"),
            ("] M2-T", "] m2-t"),
            ("tags: ui, look", "tags: #ui #look"),
        ],
        &[
            ("2026-03-24 ", "March 24, 2026 "),
            ("2026-03-24)", "24.03.2026)"),
            ("2026-03-24\n", "3/24/2026\n"),
        ],
    ];
    for replacements in ways {
        for (usual, _) in replacements {
            let is_in_a_source = FILES.iter().any(|(_, text)| text.contains(usual));
            assert!(is_in_a_source, "no source holds {usual:?}");
        }
        assert_imports_alike(&expected, |path, text| {
            let mut text = text.to_owned();
            for (usual, other) in replacements {
                text = text.replace(usual, other);
            }
            (path.into(), text.into())
        });
    }
}

#[test]
fn what_cannot_be_taken_is_listed_with_its_cause() {
    let repo = Repo::new();
    repo.write("../notes/latin.md", b"caf\xe9");
    repo.write("../notes/key.md", format!("# Key\n{}", made_up_key()));
    repo.write("../notes/vague.md", "# Vague\n\nDate: 03/04/2026\n");
    repo.write("../data/rows.csv", "a,b\n");
    repo.error("not_found", &["import", "../data"])
        .has("name it with --from");
    repo.error("not_found", &["import", "../data", "--from", "serena"])
        .has("no file of the kind that the format serena reads");
    let said = repo.memory(&["import", "../notes", "--from", "adr", "--yes"]);
    said.has("Imported 1 entry")
        .has("notes/latin.md: line 1")
        .has("GitHub token")
        .has("`03/04/2026` is ambiguous")
        .lacks(&made_up_key());
}

#[test]
fn an_export_imports_to_the_same_entries() {
    let repo = as_written();
    repo.memory(&["import", "--yes"]);
    repo.write(".memory/lesson/by-hand.md", "No front matter.\r\n");
    repo.memory(&["export"]).lacks("Works nights");
    let empty = Repo::new();
    empty.write("../all.jsonl", repo.memory(&["export", "--local"]));
    empty.memory(&["import", "../all.jsonl", "--yes"]);
    assert_eq!(summary(&empty), summary(&repo));
    empty.memory(&["types"]).has("runbook");
    empty.write(
        "../mine.jsonl",
        "{\"title\": \"From a script\", \"name\": \"../../escape.md\", \"text\": \"Why.\"}\n",
    );
    text(&empty.json(&["import", "../mine.jsonl", "--yes"])["entries"][0]["path"])
        .has(".memory/context/from-a-script-");
    repo.memory(&["export", "--format", "markdown"])
        .has("</a>Use SQL\n\ndecision · ");
}

#[test]
fn dead_decisions_stay_dead_and_logs_are_cut() {
    let repo = Repo::new();
    for (n, status) in [
        "## Status\n~~Accepted~~ Deprecated",
        "## Status\nNot accepted",
        "| Status | Deprecated |\n|---|---|",
        "Status: Hmm",
    ]
    .iter()
    .enumerate()
    {
        repo.write(
            &format!("adr/{n}.md"),
            format!("# Choice {n}\n\n{status}\n"),
        );
    }
    repo.write(
        "memory-bank/decisionLog.md",
        "# Log\n[2026-03-24 10:00:00] - Use REST\nSimple.\n[2026-03-25 10:00:00] - Use JSON\n",
    );
    repo.write("decisions.md", "## 2026-03-26 Use uv\nFast.\n");
    repo.memory(&["import", "--yes"])
        .has("note adr/3.md: the status \"Hmm\"");
    repo.memory(&["import", "decisions.md", "--yes"]);
    assert_eq!(
        repo.titles(&["list", "-t", "decision"]),
        ["Use uv", "Use JSON", "Use REST", "Choice 3"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn what_cannot_be_read_is_not_taken_for_absent() {
    let repo = Repo::new();
    repo.write(".gitignore", ".serena\n");
    repo.write(".serena/memories/locked/note.md", "Text.\n");
    repo.write("doc/adr/0001-files.md", "# Use files\n");
    repo.write(".log4brains.yml", "project: [\n");
    repo.commit("Add the sources");
    let user = repo.unprivileged(&["src"]);
    repo.run("chmod", &["0", ".serena/memories/locked", "doc/adr"], b"")
        .ok();
    user.memory(&["import", "--dry-run"])
        .has("skipped .serena/memories/locked: it cannot be read: Permission denied")
        .has("skipped doc/adr/0001-files.md: Permission denied")
        .has("skipped .log4brains.yml: it cannot be read");
    for path in ["doc/adr", "doc/adr/0001-files.md"] {
        user.error("io", &["import", path]).has("Permission denied");
    }
    repo.run("chmod", &["-R", "u+rwx", "."], b"").ok();
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn a_store_that_cannot_be_read_does_not_count_as_holding_the_entry() {
    let repo = Repo::new();
    repo.write("adr/0001-files.md", "# Use files\n");
    repo.remember("Ours", &["-t", "decision"]);
    let user = repo.unprivileged(&["src"]);
    repo.run("chmod", &["0", ".memory/decision"], b"").ok();
    let import = user.json(&["import", "--yes"]);
    repo.run("chmod", &["-R", "u+rwx", "."], b"").ok();
    assert_eq!(import["existing"], 0);
    text(&import["skipped"][0]["reason"]).has("cannot tell whether it was imported before");
}

#[test]
fn nothing_is_imported_without_the_history_that_dates_it() {
    let repo = Repo::new();
    repo.commit_file("adr/0001-files.md", "# Use files\n", "Decide");
    let lost = repo.git(&["rev-parse", "HEAD"]);
    repo.work(&["Later"]);
    let object = format!(".git/objects/{}/{}", &lost[..2], lost[2..].trim());
    repo.run("rm", &["-f", &object], b"").ok();
    repo.error("git", &["import", "--yes"])
        .has("cannot tell who added adr/0001-files.md");
    assert!(!repo.exists(".memory"));
}

#[test]
fn a_date_in_json_that_is_not_understood_is_named() {
    let repo = Repo::new();
    repo.write(
        ".beads/issues.jsonl",
        r#"{"id": "a", "title": "Pour", "created_at": "03/04/2026"}"#,
    );
    repo.memory(&["import", "--yes"])
        .has("note .beads/issues.jsonl:1: the date `03/04/2026` is ambiguous");
}
