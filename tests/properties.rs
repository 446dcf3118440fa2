//! What must hold for any input. The cases are seeded, so a run is the same everywhere.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::{Repo, for_any};

const CASES: u32 = 24;
const FILE: &str = "---\n# Comment\nstatus: active\nid: abcd1234\ntags: [one]\ncreated: 2026-01-01\nextra: {a: 1}\nauthor: Someone\n\
                    anchors:\n  - at: src/\n\n---\n# Title\n\nText.\n";
/// One edit of each group that may change by itself, and the line that it may replace.
const EDITS: [(&[&str], &str); 7] = [
    (&["--status", "proposed"], "status: active"),
    (&["--tag", "two"], "tags: [one]"),
    (&["--related", "other"], ""),
    (&["--anchor", "src/lib.rs#main"], ""),
    (&["--title", "New"], "# Title"),
    (&["--append", "More."], ""),
    (&["--pin"], ""),
];

fn word() -> impl Strategy<Value = String> {
    let awkward = [
        "null",
        "~",
        "no",
        "1e3",
        "0x1F",
        "2026-01-01",
        "#",
        "---",
        "a: b",
        "'",
        "\"",
        "\\",
        "[",
        "*x",
        "&y",
        "|",
        "`",
        "<b>",
    ];
    prop_oneof![
        prop::sample::select(awkward.to_vec()).prop_map(str::to_owned),
        "[!-+.-~é数🙂]{1,8}"
    ]
}

fn noise() -> impl Strategy<Value = String> {
    let pieces = [
        "---\n",
        "\n",
        "# ",
        "## ",
        "- ",
        "- [x] ",
        "M1-T1 ",
        "M1-D1 ",
        ": closed ",
        "(dropped:",
        "[[",
        "]]",
        "```",
        "<!--",
        "-->",
        "anchors:",
        "id: ",
        "  - at: ",
        "hash: l1.a.3.b.cdef",
        "2026-03-24",
        "03/04/2026",
        "\"",
        "#",
        ":",
        "*",
        "{",
        "\r",
        "é",
        "İ",
        "数",
        "\u{301}",
        "ß",
        "src/lib.rs",
        "{\"id\":\"a\",\"title\":\"b\"}",
    ];
    vec(
        prop_oneof![4 => prop::sample::select(pieces.to_vec()).prop_map(str::to_owned), 1 => "[^\\x00]{0,4}"],
        0..40,
    )
    .prop_map(|parts| parts.concat())
}

#[test]
fn any_title_tag_and_text_come_back() {
    for_any(
        CASES,
        (vec(word(), 1..4), word(), vec(word(), 1..5)),
        |(title, tag, lines)| {
            let (repo, title, body) = (Repo::empty(&[]), title.join(" "), lines.join("\n"));
            let entry = repo.json(&[
                "remember",
                &format!("--tag={tag}"),
                &format!("--message={body}"),
                "--",
                &title,
            ])["entry"]
                .take();
            let shown = repo.entry(entry["id"].as_str().unwrap());
            assert_eq!(
                [&shown["title"], &shown["tags"][0], &shown["body"]],
                [&title, &tag, &body]
            );
            // Another YAML reader must agree.
            let file = repo.read(entry["path"].as_str().unwrap());
            let front: serde_yaml::Value =
                serde_yaml::from_str(file[4..].split("\n---\n").next().unwrap()).unwrap();
            assert_eq!(
                (front["tags"][0].as_str(), front["id"].as_str()),
                (Some(tag.as_str()), entry["id"].as_str())
            );
        },
    );
}

#[test]
fn edits_touch_their_own_lines_and_independent_ones_merge() {
    for_any(
        CASES,
        (prop::array::uniform6(0..3usize), any::<bool>()),
        |(sides, crlf)| {
            let (repo, path) = (Repo::new(), ".memory/lesson/x.md");
            repo.remember("Other", &[]);
            repo.commit_file(
                path,
                &FILE.replace('\n', if crlf { "\r\n" } else { "\n" }),
                "Add",
            );
            let original = repo.read(path);
            // Pinning is in the tags' group, and so goes with them.
            let of_side = |side: usize| {
                EDITS
                    .iter()
                    .zip(sides.into_iter().chain([sides[1]]))
                    .filter(move |edit| edit.1 == side)
                    .map(|edit| edit.0)
            };
            for (side, branch) in ["a", "b"].into_iter().enumerate() {
                repo.git(&["switch", "-qc", branch, "main"]);
                for (flags, own_line) in of_side(side) {
                    let before = repo.read(path);
                    repo.memory(&[&["edit", "x"], *flags].concat());
                    let after = repo.read(path);
                    let mut kept = after.split_inclusive('\n');
                    let mut others = before
                        .split_inclusive('\n')
                        .filter(|line| line.trim_end() != *own_line);
                    assert!(others.all(|line| kept.any(|same| same == line)), "{after}");
                }
                repo.commit(branch);
            }
            repo.git(&["merge", "-q", "--no-edit", "a"]);
            let merged = repo.read(path);
            repo.write(path, original);
            for (flags, _) in of_side(0).chain(of_side(1)) {
                repo.memory(&[&["edit", "x"], *flags].concat());
            }
            assert_eq!(merged, repo.read(path));
        },
    );
}

/// The harness fails on any panic.
#[test]
fn no_input_panics() {
    for_any(CASES, vec(noise(), 30), |texts| {
        let repo = Repo::new();
        let sources = [
            ".zerochat/N.md",
            ".agents/memory/N/decisions.md",
            "docs/adr/N.md",
            ".claude/memory/N.md",
            ".mnemonics/x/N.md",
            "N/.beads/issues.jsonl",
        ];
        for (n, text) in texts.iter().enumerate() {
            repo.write(
                &format!(".memory/lesson/{n}.md"),
                if n % 2 == 0 {
                    format!("---\n{text}\n---\n{text}")
                } else {
                    text.clone()
                },
            );
            repo.write(&sources[n % 6].replace('N', &n.to_string()), text);
        }
        repo.write("a.py", &texts[2]);
        let (query, anchor, symbol) = (&texts[0], format!("--anchor={}", texts[1]), "a.py#f");
        for args in [
            &["import", "--yes"][..],
            &["check", "--fix"],
            &["recall", "--", query],
            &["remember", "x", &anchor],
            &["why", symbol],
            &["brief"],
            &["doctor"],
        ] {
            assert!((0..=3).contains(&repo.try_memory(args).status));
        }
    });
}
