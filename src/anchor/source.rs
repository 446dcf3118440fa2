//! The text of a file, and what is worked out from it when it is first needed.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::find::{self, Sameness};
use super::fingerprint::{Fingerprint, Scheme};
use super::lang::{self, Behaviour, Mentions};
use super::lines::{Lines, Span};
use super::memo::{Memo, Table};
use super::outline::{Outline, Symbol};
use super::syntax::Syntax;
use super::{keys, sections};
use crate::base::text::digest;
use crate::model::{encoding, secret};

/// A search through a large repository reads many files, and must not hold them all.
const HELD_BYTES: usize = 16 << 20;
/// Reading back the outline of a larger file, such as a lock file, costs more than a command may.
const LARGE_BYTES: usize = 64 << 10;

pub struct Source {
    pub text: String,
    /// `None` if nothing in it can be named.
    pub syntax: Option<Syntax>,
    /// Stands for its content and its syntax.
    pub key: u64,
    memo: Rc<Memo>,
    first_outline: OnceCell<Outline>,
    completed_outline: OnceCell<Outline>,
    /// Where each full name stands among the outline's symbols.
    positions: OnceCell<HashMap<String, usize>>,
    mentions: OnceCell<Mentions>,
    lines: OnceCell<Lines>,
    without_credentials: OnceCell<String>,
    code: OnceCell<String>,
    pub(super) assignments: OnceCell<BTreeSet<String>>,
    behaviours: OnceCell<HashMap<String, Behaviour>>,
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
        let syntax = Syntax::of(path);
        let key = digest((syntax, bytes));
        let mut held = self.held.borrow_mut();
        if let Some(known) = held.get(&key) {
            return Some(Rc::clone(known));
        }
        let text = decode(bytes)?;
        let source = Rc::new(Source {
            syntax: syntax.or_else(|| Syntax::of_script(&text)),
            text,
            key,
            memo: Rc::clone(&self.memo),
            first_outline: OnceCell::new(),
            completed_outline: OnceCell::new(),
            positions: OnceCell::new(),
            mentions: OnceCell::new(),
            lines: OnceCell::new(),
            without_credentials: OnceCell::new(),
            code: OnceCell::new(),
            assignments: OnceCell::new(),
            behaviours: OnceCell::new(),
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
    pub fn syntax(&self) -> Option<Syntax> {
        self.syntax
    }

    /// It is empty if the syntax is not known.
    pub fn outline(&self) -> &Outline {
        match (self.syntax, self.first_outline()) {
            (Some(Syntax::Code(language)), first) if first.is_provisional => {
                let complete = || language.completed(&self.text, first);
                self.completed_outline
                    .get_or_init(|| self.kept("completed", complete))
            }
            (_, first) => first,
        }
    }

    /// What a user may mean by a name, if this is the file at `path`.
    pub fn matching(&self, path: &str, typed: &str) -> Vec<&Symbol> {
        match self.syntax {
            Some(Syntax::Code(_)) => {
                let is_qualifier = |word: &str| lang::typed::is_qualifier(word, path, &self.text);
                lang::typed::matching(self.outline(), typed, &is_qualifier)
            }
            Some(Syntax::Config(_)) => keys::typed::matching(self.outline(), typed),
            Some(Syntax::Markdown) => sections::matching(self.outline(), typed),
            None => Vec::new(),
        }
    }

    /// The symbol that an anchor names.
    pub fn find(&self, name: &str, print: &Fingerprint) -> Option<(Symbol, Sameness)> {
        if print.scheme == Scheme::Key && self.text.len() > LARGE_BYTES {
            // Only the answer is kept, or a walk through history would fill the cache with
            // outlines.
            return self.kept((name, print.to_string()), || {
                find::find(self.first_outline.get_or_init(|| self.parse()), name, print)
            });
        }
        if print.scheme == Scheme::Symbol
            && let Some(symbol) = self.first_outline().named(name)
            && symbol.has(print)
        {
            return Some((symbol.clone(), Sameness::Unchanged));
        }
        let (symbol, sameness) = find::find(self.outline(), name, print)?;
        // What did not parse when it was anchored may do so in another layout.
        if let Some(Syntax::Code(language)) = self.syntax
            && print.scheme == Scheme::Tokens
            && symbol.print.scheme != Scheme::Tokens
            && language.digest_of_tokens(&self.text, &symbol.spans) == print.digest
        {
            return Some((symbol, Sameness::Unchanged));
        }
        Some((symbol, sameness))
    }

    /// Two versions of a file for which this is the same have the same symbols with this word.
    /// `None` where it is as cheap to parse them.
    pub fn mentions_of(&self, word: &str) -> Option<u64> {
        match self.syntax? {
            Syntax::Code(language) if language.has_macros() => {
                let work_out = || self.kept("mentions", || language.mentions(&self.text));
                Some(self.mentions.get_or_init(work_out).of_word(word))
            }
            _ => None,
        }
    }

    fn first_outline(&self) -> &Outline {
        self.first_outline.get_or_init(|| match self.syntax {
            Some(_) => self.kept("first", || self.parse()),
            None => Outline::default(),
        })
    }

    /// The answer to a question about this text, from the memo if it is there.
    fn kept<T: Serialize + DeserializeOwned>(
        &self,
        question: impl Hash,
        work_out: impl FnOnce() -> T,
    ) -> T {
        let key = Table::Outlines.key((self.key, question));
        self.memo.get(key).unwrap_or_else(|| {
            let answer = work_out();
            self.memo.put(key, &answer);
            answer
        })
    }

    fn parse(&self) -> Outline {
        self.syntax
            .map_or_else(Outline::default, |syntax| syntax.first_outline(&self.text))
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

    /// The text without its comments. Every line keeps its number.
    pub fn code(&self) -> &str {
        self.code
            .get_or_init(|| without_comments(self.syntax, &self.text))
    }

    /// Only a definition in code that parses has one.
    pub fn behaviour(&self, full_name: &str) -> Option<&Behaviour> {
        let Some(Syntax::Code(language)) = self.syntax else {
            return None;
        };
        let work_out = || self.kept("behaviours", || language.behaviours(&self.text));
        self.behaviours.get_or_init(work_out).get(full_name)
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::of(&self.text))
    }

    /// These lines, without credentials. Those are sought in the whole file, since the lines may be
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

/// What `Source::code` gives for a file, on any thread, and without the comments of style sheets
/// and markup. `None` for a binary file.
pub fn code_in(path: &str, bytes: &[u8]) -> Option<String> {
    let text = decode(bytes)?;
    let syntax = Syntax::of(path).or_else(|| Syntax::of_script(&text));
    let code = without_comments(syntax, &text);
    Some(match path.rsplit('.').next() {
        _ if syntax.is_some() => code,
        Some("css" | "less" | "sass" | "scss") => without_blocks(&code, "/*", "*/"),
        _ => without_blocks(&code, "<!--", "-->"),
    })
}

/// One that never ends stays, since it may be no comment at all.
fn without_blocks(mut text: &str, open: &str, close: &str) -> String {
    let mut code = String::new();
    while let Some((before, rest)) = text.split_once(open)
        && let Some((comment, after)) = rest.split_once(close)
    {
        code += before;
        code.extend(comment.matches('\n'));
        text = after;
    }
    code + text
}

/// Where the language is not known, only the most usual comments are.
fn without_comments(syntax: Option<Syntax>, text: &str) -> String {
    match syntax {
        Some(Syntax::Code(language)) => language.without_comments(text),
        Some(Syntax::Markdown) => text.to_owned(),
        Some(Syntax::Config(_)) | None => {
            let mut code = String::with_capacity(text.len());
            for line in text.lines() {
                let signs = ["#", "//", "-- "];
                if !signs.iter().any(|sign| line.trim_start().starts_with(sign)) {
                    code += line.split(" # ").next().unwrap_or(line);
                }
                code.push('\n');
            }
            code
        }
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
