//! The text of a file, and what is worked out from it when it is first needed.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::lang::{Language, Outline, Symbol};
use super::lines::{Lines, Span};
use super::memo::{Memo, Table};
use crate::base::text::digest;
use crate::model::{encoding, secret};

/// A search through a large repository reads many files, and must not hold them all.
const HELD_BYTES: usize = 16 << 20;

pub struct Source {
    pub text: String,
    /// `None` if this binary has no grammar for it.
    pub language: Option<Language>,
    memo: Rc<Memo>,
    outline: OnceCell<Outline>,
    /// Where each full name stands among the outline's symbols.
    positions: OnceCell<HashMap<String, usize>>,
    lines: OnceCell<Lines>,
    without_credentials: OnceCell<String>,
}

/// The sources that were read of late, by content. Most files are the same in most commits, and so
/// are parsed once.
pub struct Sources {
    memo: Rc<Memo>,
    held: RefCell<HashMap<u64, Rc<Source>>>,
    held_bytes: Cell<usize>,
}

impl Sources {
    pub fn new(memo: &Rc<Memo>) -> Sources {
        Sources {
            memo: Rc::clone(memo),
            held: RefCell::default(),
            held_bytes: Cell::new(0),
        }
    }

    /// `None` for a binary file.
    pub fn of(&self, path: &str, bytes: &[u8]) -> Option<Rc<Source>> {
        let language = Language::of(path);
        let key = digest((language, bytes));
        let mut held = self.held.borrow_mut();
        if let Some(known) = held.get(&key) {
            return Some(Rc::clone(known));
        }
        let source = Rc::new(Source {
            text: decode(bytes)?,
            language,
            memo: Rc::clone(&self.memo),
            outline: OnceCell::new(),
            positions: OnceCell::new(),
            lines: OnceCell::new(),
            without_credentials: OnceCell::new(),
        });
        if self.held_bytes.get() > HELD_BYTES {
            held.clear();
            self.held_bytes.set(0);
        }
        self.held_bytes.update(|bytes| bytes + source.text.len());
        held.insert(key, Rc::clone(&source));
        Some(source)
    }
}

impl Source {
    /// It is empty if the language is not known.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let Some(language) = self.language else {
                return Outline::default();
            };
            let key = Table::Outlines.key((language, &self.text));
            self.memo.get(key).unwrap_or_else(|| {
                let outline = Outline::parse(language, &self.text);
                self.memo.put(key, &outline);
                outline
            })
        })
    }

    /// The symbol with this very name, as another outline spells it. Unlike `Outline::named`, it
    /// is quick enough to be asked for each symbol of a large file.
    pub fn symbol(&self, full_name: &str) -> Option<&Symbol> {
        let symbols = &self.outline().symbols;
        let positions = self.positions.get_or_init(|| {
            let names = symbols.iter().map(|symbol| symbol.name.clone());
            names.zip(0..).collect()
        });
        Some(&symbols[*positions.get(full_name)?])
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::of(&self.text))
    }

    pub fn excerpt(&self, spans: &[Span]) -> String {
        lines_at(&self.text, spans)
    }

    /// As `excerpt`, without credentials. They are sought in the whole file, since the lines may be
    /// part of a key.
    pub fn shown_excerpt(&self, spans: &[Span]) -> String {
        let text = self
            .without_credentials
            .get_or_init(|| secret::redact(&self.text));
        lines_at(text, spans)
    }

    #[cfg(test)]
    pub fn for_test(path: &str, text: &str) -> Rc<Source> {
        let memo = Rc::new(Memo::new(&crate::base::cache::Folders::default()));
        Sources::new(&memo).of(path, text.as_bytes()).unwrap()
    }
}

fn decode(bytes: &[u8]) -> Option<String> {
    match encoding::plain_text(bytes) {
        Ok(text) => Some(text),
        Err(_) if bytes.contains(&0) => None,
        // Old code has Latin-1 in its comments.
        Err(_) => {
            let text: String = bytes.iter().copied().map(char::from).collect();
            Some(encoding::unix_lines(&text))
        }
    }
}

fn lines_at(text: &str, spans: &[Span]) -> String {
    let mut excerpt = String::new();
    for &(first, last) in spans {
        for line in text.lines().take(last).skip(first.saturating_sub(1)) {
            excerpt += line;
            excerpt.push('\n');
        }
    }
    excerpt
}
