//! Someone's word that an entry still held, with the code that it held for.
//!
//! Each is a new file that never changes, so two branches that confirm one entry do not meet in
//! its file. It is YAML and not Markdown, so that version 0.1 does not take it for an entry.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use chrono::{DateTime, Utc};

use super::line_sum::LineSum;
use super::yaml::{self, Node};
use super::{Anchor, Entry, EntryId, Problem, ProblemCode, date, encoding, problem, secret};
use crate::base::text::{one_line, short_hash};

/// In a store.
pub const FOLDER: &str = "confirmations";
const ENDING: &str = ".yaml";
const SENTENCE_KEY_LENGTH: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confirmation {
    /// From the store's root. It says which entry is meant.
    pub name: String,
    /// The name of that entry's file.
    pub file: String,
    pub by: String,
    pub date: DateTime<Utc>,
    pub why: Option<String>,
    /// A key for each sentence that the entry had.
    pub sentences: BTreeSet<String>,
    /// With any, nobody confirmed anything: the text was edited with these confirmations in place,
    /// and they go on counting.
    pub keeps: Vec<String>,
    /// The latest of those that its writer had. It takes their place.
    pub follows: Vec<String>,
    pub anchors: Vec<Renewal>,
}

/// The code under one anchor, as it was confirmed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renewal {
    /// The place and the fingerprint that the entry's own file had.
    pub at: String,
    pub was: String,
    pub hash: String,
    pub lines: Option<LineSum>,
    /// How `lines` differs from the same code where the branch began.
    pub edit: Option<LineSum>,
    /// The sum of the code that the entry was last known to hold for.
    pub from: Option<LineSum>,
}

/// The name of a new confirmation's file.
pub fn file_name(entry: &EntryId, random: &EntryId) -> String {
    format!("{FOLDER}/{entry}.{random}{ENDING}")
}

/// The id of the entry that a file of the store confirms, if it is a confirmation.
pub fn entry_of(name: &str) -> Option<&str> {
    let file = name.strip_prefix(FOLDER)?.strip_prefix('/')?;
    let (id, _) = file.strip_suffix(ENDING)?.split_once('.')?;
    (!id.is_empty() && !file.contains('/')).then_some(id)
}

/// Of an entry's confirmations, those that were made for its present text, newest first. A
/// sentence that another branch added was never held against the code that they vouch for.
pub fn for_present_text(all: &[Confirmation], entry: &Entry) -> Vec<Confirmation> {
    let present = sentence_keys(entry);
    let covers = |confirmation: &&Confirmation| {
        let edits = all
            .iter()
            .filter(|it| it.keeps.contains(&confirmation.name));
        let seen = Vec::from_iter(edits.chain([*confirmation]));
        let was_seen = |key| seen.iter().any(|it| it.sentences.contains(key));
        confirmation.keeps.is_empty() && present.iter().all(was_seen)
    };
    let mut counting = Vec::from_iter(all.iter().filter(covers).cloned());
    counting.sort_by_cached_key(|each| Reverse((each.date, each.name.clone())));
    counting
}

/// Wrapping, emphasis and the marks of lists do not count, so a formatter changes no key. These are
/// stored data.
pub fn sentence_keys(entry: &Entry) -> BTreeSet<String> {
    let mut sentences = vec![entry.title.clone(), String::new()];
    for line in entry.body.lines() {
        let item = super::markdown::item_text(line.trim_start());
        if item.is_some() || line.trim().is_empty() {
            sentences.push(String::new());
        }
        for word in item.unwrap_or(line).split_whitespace() {
            let last = sentences.len() - 1;
            sentences[last] += word;
            if word.ends_with(['.', '!', '?']) {
                sentences.push(String::new());
            }
        }
    }
    for sentence in &mut sentences {
        sentence.retain(|c| !c.is_whitespace() && !"*_\\".contains(c));
    }
    let filled = sentences.iter().filter(|sentence| !sentence.is_empty());
    filled
        .map(|sentence| short_hash(sentence, SENTENCE_KEY_LENGTH))
        .collect()
}

/// What must not be committed in a confirmation's text.
pub fn faults(text: &str) -> Vec<Problem> {
    let mut secrets = secret::scan(text);
    for secret in &mut secrets {
        secret.remedy = "give the reason without it".into();
    }
    [secrets, problem::hidden_characters(text)].concat()
}

impl Confirmation {
    /// Keys that this version does not know are passed over.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Confirmation, Problem> {
        let remedy = "restore the file, or delete it and confirm the entry again";
        let fields = yaml::parse(&encoding::plain_text(bytes)?, 1).map_err(|problem| Problem {
            remedy: remedy.into(),
            ..problem
        })?;
        let text = |key| fields.get(key).and_then(Node::text);
        let words = |key| text(key).unwrap_or_default().split_whitespace();
        let lacks = |key: &str| {
            let message = format!("this confirmation has no usable `{key}`");
            Problem::error(ProblemCode::Field, 1, message, remedy)
        };
        let shown = |text: &str| secret::redact(&one_line(text));
        let mut anchors = Vec::new();
        for item in fields.get("anchors").map_or(&[][..], Node::items) {
            anchors.push(Renewal::read(item).ok_or_else(|| lacks("anchors"))?);
        }
        let time = text("date").and_then(|time| date::parse(time).ok());
        text("sentences").ok_or_else(|| lacks("sentences"))?;
        Ok(Confirmation {
            name: name.to_owned(),
            file: text("file").ok_or_else(|| lacks("file"))?.to_owned(),
            by: shown(text("by").ok_or_else(|| lacks("by"))?),
            date: time.ok_or_else(|| lacks("date"))?,
            why: text("why").map(shown),
            sentences: words("sentences").map(str::to_owned).collect(),
            keeps: words("keeps").map(str::to_owned).collect(),
            follows: words("follows").map(str::to_owned).collect(),
            anchors,
        })
    }

    pub fn text(&self) -> String {
        let line = |key: &str, value: &str| format!("{key}: {}\n", yaml::scalar(value));
        let mut text = if self.keeps.is_empty() {
            "# The entry in this file was reread, and it still held.\n".to_owned()
        } else {
            "# The entry in this file was edited, and its confirmations still count.\n".to_owned()
        };
        text += &line("file", &self.file);
        text += &line("by", &self.by);
        text += &format!("date: {}\n", date::timestamp(self.date));
        if let Some(why) = &self.why {
            text += &line("why", why);
        }
        let sentences = Vec::from_iter(self.sentences.iter().map(String::as_str));
        text += &line("sentences", &sentences.join(" "));
        for (key, names) in [("keeps", &self.keeps), ("follows", &self.follows)] {
            if !names.is_empty() {
                text += &line(key, &names.join(" "));
            }
        }
        if !self.anchors.is_empty() {
            text += "anchors:\n";
        }
        for renewal in &self.anchors {
            text += &line("  - at", &renewal.at);
            text += &line("    was", &renewal.was);
            text += &line("    hash", &renewal.hash);
            for (key, sum) in [
                ("lines", renewal.lines),
                ("edit", renewal.edit),
                ("from", renewal.from),
            ] {
                text.extend(sum.map(|sum| line(&format!("    {key}"), &sum.to_string())));
            }
        }
        text
    }
}

impl Renewal {
    fn read(item: &Node) -> Option<Renewal> {
        let text = |key| item.get(key).and_then(Node::text);
        Some(Renewal {
            at: text("at")?.to_owned(),
            was: text("was")?.to_owned(),
            hash: text("hash")?.to_owned(),
            lines: text("lines").and_then(LineSum::parse),
            edit: text("edit").and_then(LineSum::parse),
            from: text("from").and_then(LineSum::parse),
        })
    }

    /// Whether it takes the place of the fingerprint that the anchor has now.
    pub fn replaces(&self, anchor: &Anchor) -> bool {
        anchor.hash.as_ref() == Some(&self.was)
    }

    /// Since then, the anchor may have followed its code or have got another fingerprint.
    pub fn is_of(&self, anchor: &Anchor) -> bool {
        anchor.hash.is_some() && (*self.at == *anchor.at || self.replaces(anchor))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Document;

    fn entry(body: &str) -> Entry {
        let document = Document::read(format!("# Fees\n\n{body}\n").as_bytes()).unwrap();
        Entry::parse("decision/fees.md", &document).unwrap()
    }

    fn of(name: &str, body: &str, keeps: &[&str]) -> Confirmation {
        Confirmation {
            name: name.to_owned(),
            file: "decision/fees.md".to_owned(),
            by: "Test User".to_owned(),
            date: date::parse("2026-03-04T05:06:07Z").unwrap(),
            why: Some("It only logs: \"more\" # now".to_owned()),
            sentences: sentence_keys(&entry(body)),
            keeps: keeps.iter().map(ToString::to_string).collect(),
            follows: vec!["earlier".to_owned()],
            anchors: vec![Renewal {
                at: "pay.py#fee".to_owned(),
                was: "s1.a".to_owned(),
                hash: "s1.b".to_owned(),
                lines: LineSum::parse("1e5"),
                edit: None,
                from: LineSum::parse("2f"),
            }],
        }
    }

    #[test]
    fn a_confirmation_reads_back() {
        let written = of("a", "One. Two.", &["b", "c"]);
        let read = Confirmation::parse("a", written.text().as_bytes());
        assert_eq!(read, Ok(written));
    }

    #[test]
    fn layout_is_no_new_sentence_and_another_word_is() {
        let counts =
            |body| for_present_text(&[of("a", "Be *fair*. Two\n\n* x", &[])], &entry(body));
        assert_eq!(counts("Be\n_fair_.\nTwo\n- x").len(), 1);
        assert_eq!(counts("Two").len(), 1);
        assert!(counts("Be firm. Two").is_empty());
    }

    #[test]
    fn two_edits_that_each_saw_a_confirmation_keep_it() {
        let all = [
            of("a", "One. Two.", &[]),
            of("unseen", "One. Two.", &[]),
            of("b", "First. Two.", &["a"]),
            of("c", "One. Second.", &["a"]),
        ];
        assert_eq!(for_present_text(&all, &entry("First. Second.")), all[..1]);
    }

    #[test]
    fn the_keys_of_sentences_are_pinned() {
        let keys = [short_hash("Fees", 4), short_hash("Befair.", 4)];
        assert_eq!(sentence_keys(&entry("Be fair.")), keys.into());
    }

    #[test]
    fn only_our_own_names_are_confirmations() {
        assert_eq!(entry_of("confirmations/fee.7k2m9x4q.yaml"), Some("fee"));
        for other in [
            "confirmations/a.b.md",
            "confirmations/a/b.c.yaml",
            "config.yaml",
        ] {
            assert_eq!(entry_of(other), None);
        }
    }
}
