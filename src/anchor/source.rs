//! Source files and what is worked out from them, kept for this command and, where it is costly, for later ones.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lang::{Language, Outline};
use super::lines::Lines;
use crate::base::cache::{Cache, Folders};
use crate::base::text::digest;
use crate::model::{encoding, secret};

const REMEMBERED: i64 = 20_000;
/// A search through a large repository reads many files, and must not hold them all.
const HELD_BYTES: usize = 16 << 20;

pub struct Source {
    pub text: String,
    language: Option<Language>,
    outline: OnceCell<Outline>,
    lines: OnceCell<Lines>,
    /// The text without credentials.
    shown: OnceCell<String>,
}

pub struct Memo {
    cache: Cache,
    sources: RefCell<(HashMap<u64, Rc<Source>>, usize)>,
}

impl Memo {
    pub fn new(folders: &Folders) -> Memo {
        Memo {
            cache: Cache::new(
                folders,
                "anchors",
                "CREATE TABLE memo(key UNIQUE, value)".to_owned(),
            ),
            sources: RefCell::default(),
        }
    }

    /// `None` for a binary file.
    pub fn source(&self, path: &str, bytes: &[u8]) -> Option<Rc<Source>> {
        let language = Language::of(path);
        let key = digest((language, bytes));
        let mut held = self.sources.borrow_mut();
        if let Some(known) = held.0.get(&key) {
            return Some(Rc::clone(known));
        }
        // Old code has Latin-1 in its comments.
        let latin = || {
            (!bytes.contains(&0)).then(|| {
                encoding::unix_lines(&bytes.iter().copied().map(char::from).collect::<String>())
            })
        };
        let text = encoding::plain_text(bytes).ok().or_else(latin)?;
        if held.1 > HELD_BYTES {
            *held = Default::default();
        }
        held.1 += text.len();
        Some(Rc::clone(held.0.entry(key).or_insert(Rc::new(Source {
            text,
            language,
            outline: OnceCell::new(),
            lines: OnceCell::new(),
            shown: OnceCell::new(),
        }))))
    }

    pub fn outline<'a>(&self, source: &'a Source) -> &'a Outline {
        let parse = |language| {
            self.recall(("outline", language, &source.text), || {
                Some(Outline::parse(language, &source.text))
            })
        };
        source
            .outline
            .get_or_init(|| source.language.and_then(parse).unwrap_or_default())
    }

    /// `question` must hold everything that the answer depends on. A failure is not remembered.
    pub fn recall<T: Serialize + DeserializeOwned>(
        &self,
        question: impl Hash,
        work_out: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let key = digest(question) as i64;
        let known = self.cache.with(|db| {
            Ok(db
                .column::<String>("SELECT value FROM memo WHERE key = ?", [key])?
                .pop())
        });
        if let Some(answer) = known
            .ok()
            .flatten()
            .and_then(|json| serde_json::from_str(&json).ok())
        {
            return Some(answer);
        }
        let answer = work_out()?;
        let _ = self.cache.with(|db| {
            let transaction = db.write()?;
            db.run(
                "REPLACE INTO memo VALUES (?, ?)",
                params![key, serde_json::to_string(&answer)?],
            )?;
            db.run(
                "DELETE FROM memo WHERE rowid < ?",
                [db.last_insert_rowid() - REMEMBERED],
            )?;
            Ok(transaction.commit()?)
        });
        Some(answer)
    }
}

impl Source {
    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::of(&self.text))
    }

    pub fn excerpt(&self, spans: &[(usize, usize)]) -> String {
        lines_at(&self.text, spans)
    }

    /// As `excerpt`, without credentials. They are sought in the whole file, since the lines may be part of a key.
    pub fn shown_excerpt(&self, spans: &[(usize, usize)]) -> String {
        lines_at(self.shown.get_or_init(|| secret::redact(&self.text)), spans)
    }
}

fn lines_at(text: &str, spans: &[(usize, usize)]) -> String {
    let lines =
        |&(first, last): &(usize, usize)| text.lines().take(last).skip(first.saturating_sub(1));
    spans
        .iter()
        .flat_map(lines)
        .map(|line| format!("{line}\n"))
        .collect()
}
