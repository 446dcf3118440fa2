//! The content of a config file, whatever its format.
//!
//! A value's digest is made of its members' digests, so that all the values of a large file, and of
//! one that repeats itself through aliases, are fingerprinted in one pass. Digests are stored data.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::anchor::fingerprint::{Fingerprint, Scheme, Sketch};
use crate::anchor::lines::{Span, words};

/// Deeper nesting could overflow the stack.
pub const MAX_DEPTH: usize = 100;

/// A file cannot be read from this line on.
#[derive(Debug)]
pub struct Unreadable(pub usize);

pub struct Value {
    pub content: Content,
    digest: String,
    /// In words.
    size: usize,
    sketch: Sketch,
    /// How many values it is made of, and how deep they are nested.
    pub count: usize,
    pub depth: usize,
}

pub enum Content {
    Scalar(String),
    List(Vec<Member>),
    /// In the order of the file.
    Table(Vec<(String, Member)>),
}

/// A value in its place.
#[derive(Clone)]
pub struct Member {
    pub value: Rc<Value>,
    /// All the lines that have a part in it, with its key. In order.
    pub spans: Vec<Span>,
}

impl Value {
    pub fn string(text: &str) -> Value {
        Value::scalar("string", text)
    }

    /// A number, a truth value, a date or null. `10` is not `"10"`.
    pub fn bare(text: &str) -> Value {
        Value::scalar("bare", text)
    }

    pub fn list(items: Vec<Member>) -> Value {
        let mut value = Value::around("list", items.iter().map(|item| ("", item)));
        value.content = Content::List(items);
        value
    }

    /// Of two members with one key, the later counts. The order of keys does not.
    pub fn table(members: Vec<(String, Member)>) -> Value {
        let mut kept: Vec<(String, Member)> = Vec::new();
        let mut positions = BTreeMap::new();
        for (key, member) in members {
            let position = *positions.entry(key.clone()).or_insert(kept.len());
            match kept.get_mut(position) {
                Some((_, earlier)) => {
                    earlier.value = member.value;
                    earlier.spans.extend(member.spans);
                }
                None => kept.push((key, member)),
            }
        }
        let by_key = positions
            .iter()
            .map(|(key, &at)| (key.as_str(), &kept[at].1));
        let mut value = Value::around("table", by_key);
        value.content = Content::Table(kept);
        value
    }

    /// With a tag of YAML's, such as `!Ref`.
    pub fn tagged(mut self, tag: &str) -> Value {
        self.digest = Fingerprint::digest_of(&["tag", tag, &self.digest]);
        self
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::new(Scheme::Key, self.digest.clone(), self.size, self.sketch)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        let Content::Table(members) = &self.content else {
            return None;
        };
        let (_, member) = members.iter().find(|(own, _)| own == key)?;
        Some(&member.value)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar(text) => Some(text),
            _ => None,
        }
    }

    fn scalar(kind: &str, text: &str) -> Value {
        let words: Vec<&str> = words(text).collect();
        Value {
            content: Content::Scalar(text.to_owned()),
            digest: Fingerprint::digest_of(&[kind, text]),
            size: words.len().max(1),
            sketch: Sketch::of(&words),
            count: 1,
            depth: 0,
        }
    }

    /// The caller gives it its content.
    fn around<'m>(kind: &'m str, members: impl Iterator<Item = (&'m str, &'m Member)>) -> Value {
        let mut value = Value::scalar(kind, "");
        let mut digests = vec![kind];
        for (key, Member { value: own, .. }) in members {
            digests.extend([key, &own.digest]);
            value.size = value.size.saturating_add(own.size).saturating_add(1);
            value.sketch = value.sketch.with(&own.sketch).with(&Sketch::of(&[key]));
            value.count = value.count.saturating_add(own.count);
            value.depth = value.depth.max(own.depth + 1);
        }
        value.digest = Fingerprint::digest_of(&digests);
        value
    }
}

impl Member {
    /// Its members may stand outside its own lines: in later tables of TOML, or behind aliases.
    pub fn new(value: impl Into<Rc<Value>>, own: impl IntoIterator<Item = Span>) -> Member {
        let value = value.into();
        let mut spans = Vec::from_iter(own);
        match &value.content {
            Content::Scalar(_) => {}
            Content::List(items) => spans.extend(items.iter().flat_map(|item| &item.spans)),
            Content::Table(members) => {
                spans.extend(members.iter().flat_map(|(_, member)| &member.spans));
            }
        }
        Member {
            value,
            spans: joined(spans),
        }
    }
}

/// In order, and with those that touch made one.
fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable();
    let mut joined: Vec<Span> = Vec::new();
    for (first, last) in spans {
        match joined.last_mut() {
            Some(previous) if first <= previous.1 + 1 => previous.1 = previous.1.max(last),
            _ => joined.push((first, last)),
        }
    }
    joined
}
