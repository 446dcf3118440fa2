//! What must hold of an entry's file for any input.

use std::ops::Range;

use chrono::DateTime;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};
use similar::{DiffTag, TextDiff};

use super::{Anchor, Document, Entry, EntryId, Header, Location, Problem, Status, yaml};
use crate::model::rejected;

const CASES: u32 = 400;
const FILE_NAME: &str = "lesson/x.md";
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
/// Words that YAML or Markdown would take for something else, split at commas.
const AWKWARD: &str = "null,~,no,1e3,0x1F,2026-01-01,#,---,a: b,',\",\\,[,*x,&y,|,`,<b>";
/// Pieces of entries, split at commas.
const PIECES: &str = "---\n,\n,\r\n,# ,## ,- ,  ,[[,]],[,],```,<!--,-->,anchors:,tags:,id: ,\
    author: ,  - at: ,2026-03-24,\",',#,:,: ,*,{,|,é,İ,数,\u{301},src/lib.rs";

/// Checks the same cases on every run. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` explore others.
fn for_any<S: Strategy>(strategy: S, check: impl Fn(S::Value)) {
    let config = Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(contextualize_config(config)).run(&strategy, |case| {
        check(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn one_of(list: &'static str) -> impl Strategy<Value = String> {
    select(Vec::from_iter(list.split(','))).prop_map(str::to_owned)
}

fn word() -> impl Strategy<Value = String> {
    prop_oneof![one_of(AWKWARD), "[!-~é数🙂]{1,8}"]
}

/// Any text at all, and more often one that is nearly a number or a date.
fn any_text() -> impl Strategy<Value = String> {
    let any_characters = vec(any::<char>(), 0..8).prop_map(String::from_iter);
    prop_oneof![word(), "[0-9a-fxo_.:+ TZ-]{1,10}", any_characters]
}

fn noise() -> impl Strategy<Value = String> {
    let piece = prop_oneof![6 => one_of(PIECES), 1 => "[^\\x00]{0,4}"];
    vec(piece, 0..20).prop_map(|pieces| pieces.concat())
}

fn read(text: &str) -> Document {
    Document::read(text.as_bytes()).unwrap()
}

#[test]
fn a_scalar_is_the_same_text_to_us_and_to_another_yaml_reader() {
    for_any(any_text(), |text| {
        let source = format!("key: {0}\nlist: [{0}]\n", yaml::scalar(&text));
        let ours = yaml::parse(&source, 1).unwrap();
        let theirs: serde_yaml::Value = serde_yaml::from_str(&source).unwrap();
        assert_eq!(theirs["key"].as_str(), Some(text.as_str()), "{source}");
        assert_eq!(theirs["list"][0].as_str(), Some(text.as_str()), "{source}");
        // We drop the white space around a value, and read a blank one as none.
        let trimmed = text.trim();
        if !trimmed.is_empty() {
            assert_eq!(ours.get("key").unwrap().text(), Some(trimmed));
            assert_eq!(ours.get("list").unwrap().texts(), [trimmed]);
        }
    });
}

#[test]
fn any_title_tag_and_text_come_back() {
    // A comma parts two tags, wherever they are written.
    let tag = word().prop_map(|word| word.replace(',', ";"));
    let cases = (vec(word(), 1..4), tag, vec(word(), 1..5));
    for_any(cases, |(title, tag, lines)| {
        let (title, body) = (title.join(" "), lines.join("\n"));
        let header = Header {
            id: &EntryId::parse("abcd1234").unwrap(),
            status: Status::Active,
            created: DateTime::UNIX_EPOCH,
            author: "Someone",
        };
        let mut document = Document::new(&header, &title, &body).unwrap();
        document.set_list("tags", &[&tag]).unwrap();

        let reread = Document::read(&document.to_bytes()).unwrap();
        let entry = Entry::parse(FILE_NAME, &reread).unwrap();
        assert_eq!(
            (entry.title, entry.tags, entry.body),
            (title, vec![tag], body)
        );
    });
}

/// One edit of each group of lines that two branches may change independently.
#[derive(Clone, Copy, Debug)]
enum Edit {
    Status,
    Tags,
    Link,
    Anchor,
    Title,
    Paragraph,
}

impl Edit {
    const ALL: [Edit; 6] = [
        Edit::Status,
        Edit::Tags,
        Edit::Link,
        Edit::Anchor,
        Edit::Title,
        Edit::Paragraph,
    ];

    fn apply(self, document: &mut Document, word: &str) -> Result<(), Problem> {
        match self {
            Edit::Status => document.set("status", "proposed"),
            Edit::Tags => {
                document.set_list("tags", &["one", word])?;
                document.set_yaml("pinned", "true")
            }
            Edit::Link => document.set_list("related", &[word]),
            Edit::Anchor => document.put_anchor(&Anchor {
                at: Location::parse("src/lib.rs#main").unwrap(),
                hash: Some(word.to_owned()),
            }),
            Edit::Title => document.set_title(&format!("New {word}")),
            Edit::Paragraph => {
                let body = rejected::with_paragraph(&document.body(), &format!("More {word}"));
                document.set_body("", &body)
            }
        }
    }

    /// The line of `FILE` that it may replace.
    fn own_line(self) -> Option<&'static str> {
        match self {
            Edit::Status => Some("status: active"),
            Edit::Tags => Some("tags: [one]"),
            Edit::Title => Some("# Title"),
            Edit::Link | Edit::Anchor | Edit::Paragraph => None,
        }
    }
}

fn edits_in_any_order() -> impl Strategy<Value = Vec<Edit>> {
    Just(Edit::ALL.to_vec()).prop_shuffle()
}

fn file_with_any_line_end() -> impl Strategy<Value = String> {
    select(vec!["\n", "\r\n"]).prop_map(|end| FILE.replace('\n', end))
}

fn edited(file: &str, edits: &[Edit], word: &str) -> String {
    let mut document = read(file);
    for edit in edits {
        edit.apply(&mut document, word).unwrap();
    }
    document.source().to_owned()
}

/// The lines of `before` that are replaced. Where lines are only added, the range is empty.
fn changed_lines(before: &str, after: &str) -> Vec<Range<usize>> {
    let mut changed = Vec::new();
    for step in TextDiff::from_lines(before, after).ops() {
        if step.tag() != DiffTag::Equal {
            changed.push(step.old_range());
        }
    }
    changed
}

#[test]
fn an_edit_replaces_no_line_but_its_own() {
    let cases = (file_with_any_line_end(), edits_in_any_order(), word());
    for_any(cases, |(mut before, edits, word)| {
        for edit in edits {
            let after = edited(&before, &[edit], &word);
            assert_ne!(after, before);
            let lines: Vec<&str> = before.lines().collect();
            for index in changed_lines(&before, &after).into_iter().flatten() {
                assert_eq!(Some(lines[index]), edit.own_line(), "{edit:?}:\n{after}");
            }
            before = after;
        }
    });
}

/// Git merges two changes without a conflict if a line that neither touches lies between them.
#[test]
fn independent_edits_stay_a_line_apart_and_their_order_does_not_matter() {
    let cases = (file_with_any_line_end(), edits_in_any_order(), word());
    for_any((cases, 1..Edit::ALL.len()), |((file, edits, word), cut)| {
        let (ours, theirs) = edits.split_at(cut);
        let their_changes = changed_lines(&file, &edited(&file, theirs, &word));
        for our in changed_lines(&file, &edited(&file, ours, &word)) {
            for their in &their_changes {
                let are_apart = our.end < their.start || their.end < our.start;
                assert!(are_apart, "{ours:?} at {our:?}, {theirs:?} at {their:?}");
            }
        }
        let in_usual_order = edited(&file, &Edit::ALL, &word);
        assert_eq!(edited(&file, &edits, &word), in_usual_order);
    });
}

#[test]
fn any_file_that_can_be_read_keeps_its_bytes_and_takes_a_key_or_refuses_it() {
    for_any((noise(), noise(), word()), |(front, text, value)| {
        for file in [format!("---\n{front}\n---\n{text}"), text] {
            let Ok(mut document) = Document::read(file.as_bytes()) else {
                continue;
            };
            assert_eq!(document.to_bytes(), file.as_bytes());
            if let Err(problem) = Entry::parse(FILE_NAME, &document) {
                assert!(problem.line >= 1, "{problem}");
            }
            match document.set("reason", &value) {
                Ok(()) => {
                    let reread = read(document.source());
                    let stored = reread.fields().get("reason").unwrap();
                    assert_eq!(stored.text(), Some(value.as_str()));
                }
                Err(_) => assert_eq!(document.to_bytes(), file.as_bytes()),
            }
        }
    });
}
