//! What must hold for any input, where that takes the binary or git. Each case starts many
//! processes, so there are few. The file format's own properties are in src/model/properties.rs.

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::Value;

use crate::harness::{Repo, for_any, text};

const CASES: u32 = 4;
const FILE: &str = "---
# Comment
status: active
id: abcd1234
tags: [one]
created: 2026-01-01
extra: {a: 1}
author: Someone
anchors:
  - at: src/

---
# Title

Text.
";
/// The flags of `edit`, in the groups that two branches may change independently.
const GROUPS: [&[&str]; 6] = [
    &["--status", "proposed"],
    &["--tag", "two", "--pin"],
    &["--related", "other"],
    &["--anchor", "src/lib.rs#main"],
    &["--title", "New"],
    &["--append", "More."],
];
/// Pieces of the formats that are read, split at `|`.
const PIECES: &str = "---\n|\n|# |## |- |- [x] |M1-T1 |M1-D1 |: closed |(dropped:|[[|]]|```|<!--|\
    -->|anchors:|id: |  - at: |hash: l1.a.3.b.cdef|2026-03-24|03/04/2026|\"|#|:|*|{|\r|é|İ|数|\
    \u{301}|ß|src/lib.rs|{\"id\":\"a\",\"title\":\"b\"}";
/// Where the importers look. `N` stands for a number.
const SOURCES: [&str; 6] = [
    ".zerochat/N.md",
    ".agents/memory/N/decisions.md",
    "docs/adr/N.md",
    ".claude/memory/N.md",
    ".mnemonics/x/N.md",
    "N/.beads/issues.jsonl",
];

fn noise() -> impl Strategy<Value = String> {
    let known = prop::sample::select(Vec::from_iter(PIECES.split('|'))).prop_map(str::to_owned);
    let piece = prop_oneof![4 => known, 1 => "[^\\x00]{0,4}"];
    vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

#[test]
fn a_title_tag_and_text_come_back_through_the_command_line() {
    let words = "[!-+.-~é数🙂]{1,8}";
    for_any(CASES, [words; 3], |[title, tag, body]| {
        let repo = Repo::empty(&[]);
        let flags = [format!("--tag={tag}"), format!("--message={body}")];
        let shown = repo.entry(&repo.remember(&title, &[&flags[0], &flags[1]]));
        assert_eq!(
            [&shown["title"], &shown["tags"][0], &shown["body"]],
            [&title, &tag, &body]
        );
    });
}

#[test]
fn git_merges_independent_edits() {
    let cases = (any::<[bool; GROUPS.len()]>(), any::<bool>());
    for_any(CASES, cases, |(is_ours, crlf)| {
        let repo = Repo::new();
        repo.remember("Other", &[]);
        let path = ".memory/lesson/x.md";
        let original = FILE.replace('\n', if crlf { "\r\n" } else { "\n" });
        repo.commit_file(path, &original, "Add");
        let edit = |flags: &[&str]| repo.memory(&[&["edit", "x"], flags].concat());

        for branch in ["theirs", "ours"] {
            repo.git(&["switch", "-qc", branch, "main"]);
            for (flags, is_ours) in GROUPS.into_iter().zip(is_ours) {
                if is_ours == (branch == "ours") {
                    edit(flags);
                }
            }
            repo.commit(branch);
        }
        repo.git(&["merge", "-q", "--no-edit", "theirs"]);
        let merged = repo.read(path);

        repo.write(path, original);
        edit(&GROUPS.concat());
        assert_eq!(merged, repo.read(path));
    });
}

/// The harness fails on any panic.
#[test]
fn noise_is_read_or_refused_for_a_reason() {
    for_any(CASES, vec(noise(), 60), |texts| {
        let repo = Repo::new();
        for (n, noise) in texts.iter().enumerate() {
            let entry = match n % 2 {
                0 => format!("---\n{noise}\n---\n{noise}"),
                _ => noise.clone(),
            };
            repo.write(&format!(".memory/lesson/{n}.md"), entry);
            let source = SOURCES[n % SOURCES.len()].replace('N', &n.to_string());
            repo.write(&source, noise);
        }
        repo.write("a.py", &texts[2]);

        assert_eq!(repo.json(&["import", "--yes"])["written"], true);
        assert!(repo.json(&["recall", "--", &texts[0]])["entries"].is_array());
        assert!(text(&repo.json(&["brief"])["text"]).starts_with("# Where we are"));
        // Among so many files, some are broken past mending.
        for command in ["check", "doctor"] {
            let output = repo.try_memory(&["--json", command]).exits(1);
            let found: Value = serde_json::from_str(&output.stdout).unwrap();
            assert!(found["problems"][0].is_object(), "{command}: {found}");
        }
        repo.try_memory(&["check", "--fix"]).exits(1);
        repo.error("not_found", &["why", "a.py#no_such_function"]);

        let anchor = format!("--anchor=missing{}", texts[1]);
        let output = repo.try_memory(&["--json", "remember", "x", &anchor]);
        let refusal: Value = serde_json::from_str(&output.exits(3).stdout).unwrap();
        let code = text(&refusal["error"]["code"]);
        assert!(code == "not_found" || code == "invalid", "{refusal}");
    });
}
