//! Takes the credentials out of an entry that has been read, so that no output can repeat one.
//!
//! Commands refuse to write a credential, but a file may be written by hand. Hiding them here, in
//! every field at once, is safer than hiding them in each output: there a snippet or a word diff
//! may already have cut a credential from the words that give it away. The file's own text, in
//! `Document`, is never touched.

use aho_corasick::{AhoCorasick, MatchKind};

use super::secret::{self, REDACTED};
use super::yaml::{Node, Value};
use super::{Document, Entry, Kind};

/// Which credentials to take out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hide {
    /// Those that nobody marked as harmless.
    Unmarked,
    /// The marked ones too, for text that is published.
    All,
}

impl Entry {
    /// `document` is the file that this entry was read from.
    pub fn hide_credentials(&mut self, document: &Document, hide: Hide) {
        let Some(secrets) = Secrets::of(document.source(), hide) else {
            return;
        };
        // With no `..` here, a new field does not compile until someone has decided whether it can
        // hold a secret.
        let Entry {
            id: _,
            kind,
            status: _,
            pinned: _,
            created: _,
            confirmed: _,
            closed: _,
            reason,
            title,
            label,
            tags,
            author,
            links,
            anchors,
            rules,
            body,
            fields,
            flaws,
        } = self;
        for text in [title, body]
            .into_iter()
            .chain(label)
            .chain(tags)
            .chain(author)
            .chain(reason)
        {
            secrets.hide_in(text);
        }
        for link in links {
            secrets.hide_in(&mut link.target);
        }
        for anchor in anchors {
            secrets.hide_in(&mut anchor.at.0);
        }
        for rule in rules {
            secrets.hide_in(&mut rule.pattern);
        }
        for flaw in flaws {
            secrets.hide_in(&mut flaw.message);
        }
        secrets.hide_in_yaml(fields);
        // A type is respelled when it is read, so its credential would not be found in it.
        if fields
            .get("type")
            .and_then(Node::text)
            .is_some_and(|written| written.contains(REDACTED))
        {
            *kind = Kind::Context;
        }
    }
}

impl Document {
    /// The whole file, as it may be shown.
    pub fn shown(&self) -> String {
        let mut text = self.source().to_owned();
        if let Some(secrets) = Secrets::of(self.source(), Hide::Unmarked) {
            secrets.hide_in(&mut text);
        }
        text
    }
}

/// The values of one file's credentials.
struct Secrets {
    /// `None` if there are too many to search for, and then nothing of the file is shown.
    values: Option<AhoCorasick>,
}

impl Secrets {
    fn of(source: &str, hide: Hide) -> Option<Secrets> {
        let mut found = secret::find(source);
        found.retain(|credential| {
            (hide == Hide::All || !credential.allowed) && !credential.range.is_empty()
        });
        if found.is_empty() {
            return None;
        }
        let mut builder = AhoCorasick::builder();
        // Labels and links change their letter case when they are read.
        builder
            .match_kind(MatchKind::LeftmostLongest)
            .ascii_case_insensitive(true);
        Some(Secrets {
            values: builder
                .build(
                    found
                        .into_iter()
                        .map(|credential| &source[credential.range]),
                )
                .ok(),
        })
    }

    fn hide_in(&self, text: &mut String) {
        let Some(values) = &self.values else {
            return REDACTED.clone_into(text);
        };
        let mut kept = String::new();
        values.replace_all_with(text, &mut kept, |_, _, kept| {
            kept.push_str(REDACTED);
            true
        });
        *text = kept;
    }

    fn hide_in_yaml(&self, node: &mut Node) {
        match &mut node.value {
            Value::Null => {}
            Value::Text(text, _) => self.hide_in(text),
            Value::List(items) => {
                for item in items {
                    self.hide_in_yaml(item);
                }
            }
            Value::Map(fields) => {
                for field in fields {
                    self.hide_in_yaml(&mut field.node);
                }
            }
        }
    }
}
