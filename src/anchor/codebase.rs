//! The files of one snapshot, read as source code.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::{Rc, Weak};

use anyhow::Result;

use super::snapshot::{Content, Obstacle, Snapshot};
use super::source::{Source, Sources};
use crate::base::text::short_hash;
use crate::model::target::{Part, Reach, Target};

pub struct Codebase {
    pub snapshot: Snapshot,
    pub sources: Rc<Sources>,
    /// So that a file with many anchors is read once. `sources` decides how long each is held.
    by_path: RefCell<HashMap<String, Weak<Source>>>,
    /// Each anchor that looks like something in a new file asks for that file at its origin.
    missing: RefCell<HashSet<String>>,
}

impl Codebase {
    pub fn new(snapshot: Snapshot, sources: &Rc<Sources>) -> Codebase {
        Codebase {
            snapshot,
            sources: Rc::clone(sources),
            by_path: RefCell::default(),
            missing: RefCell::default(),
        }
    }

    pub fn source(&self, path: &str) -> Result<Content<Rc<Source>>> {
        if let Some(held) = self.by_path.borrow().get(path).and_then(Weak::upgrade) {
            return Ok(Content::Present(held));
        }
        if self.missing.borrow().contains(path) {
            return Ok(Content::Missing);
        }
        let bytes = match self.snapshot.read(path)? {
            Content::Present(bytes) => bytes,
            Content::Missing => {
                self.missing.borrow_mut().insert(path.to_owned());
                return Ok(Content::Missing);
            }
            Content::Hidden(obstacle) => return Ok(Content::Hidden(obstacle)),
        };
        let Some(source) = self.sources.of(path, &bytes) else {
            return Ok(Content::Hidden(Obstacle::NotText));
        };
        self.by_path
            .borrow_mut()
            .insert(path.to_owned(), Rc::downgrade(&source));
        Ok(Content::Present(source))
    }

    /// A path that exists is taken literally, before it is read as a symbol or a range.
    pub fn target(&self, at: &str) -> Result<Target> {
        let parsed = Target::parse(at);
        if parsed.part != Part::Whole && self.snapshot.has(at)? {
            return Ok(Target::whole(at));
        }
        // `package.json#scripts.test:2` is a key, and no line.
        if let (Part::Lines(..), Part::Symbol(_)) = (&parsed.part, Target::parse(&parsed.path).part)
            && !self.snapshot.has(&parsed.path)?
        {
            let path = Target::parse(&parsed.path).path;
            if self.snapshot.has(&path)? {
                let part = Part::Symbol(at[path.len() + 1..].to_owned());
                return Ok(Target { path, part });
            }
        }
        Ok(parsed)
    }

    /// A hash of the names and contents of the files that these paths cover, whatever their line
    /// ends. Outcomes store it, so its value must never change.
    pub fn content_hash(&self, paths: &[impl AsRef<str>]) -> Result<String> {
        let reaches: Vec<Reach> = paths.iter().map(|path| Reach::of(path.as_ref())).collect();
        let mut listing = String::new();
        for file in self.snapshot.files()? {
            if reaches.iter().any(|reach| reach.covers(file))
                && let Some(hash) = self.file_hash(file)?
            {
                listing += &format!("{file}\0{hash}\n");
            }
        }
        Ok(short_hash(listing, 16))
    }

    /// `None` for a file that was deleted.
    fn file_hash(&self, path: &str) -> Result<Option<String>> {
        match self.snapshot.read_unfiltered(path)? {
            Content::Present(mut bytes) => {
                let is_text = !bytes.contains(&0);
                if is_text {
                    bytes.retain(|&byte| byte != b'\r');
                }
                Ok(Some(short_hash(bytes, 32)))
            }
            Content::Missing => Ok(None),
            // Git's id for the committed file stands in for its content.
            Content::Hidden(_) => {
                let committed = match self.snapshot.tip() {
                    Some(tip) => self.snapshot.repo.find(tip, path)?,
                    None => None,
                };
                Ok(Some(match committed {
                    Some(file) => format!("Some(\"{}\")", file.id),
                    None => "None".to_owned(),
                }))
            }
        }
    }
}
