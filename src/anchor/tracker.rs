//! Makes anchors, and judges them against one snapshot.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use anyhow::Result;

use super::fingerprint::Fingerprint;
use super::lang::Language;
use super::snapshot::Content;
use super::source::{Memo, Source};
use super::{Snapshot, State, Verdict};
use crate::base::cache::Folders;
use crate::base::error::Code;
use crate::base::text::{near_matches, short_hash, some_of};
use crate::git::{FileKind, Oid, real_path};
use crate::model::target::{Part, Reach, Target, glob_folder, is_glob};
use crate::model::{Anchor, Location};

pub struct Tracker {
    pub(super) snapshot: Snapshot,
    pub(super) memo: Rc<Memo>,
    verdicts: RefCell<HashMap<Anchor, Verdict>>,
    /// By path, so that a file with many anchors is read once. The memo decides how long they are held.
    sources: RefCell<HashMap<String, Weak<Source>>>,
}

/// Code that an anchor names.
#[derive(Clone)]
pub struct Place {
    pub target: Target,
    pub spans: Vec<(usize, usize)>,
    pub(super) source: Rc<Source>,
    pub(super) print: Fingerprint,
}

impl Tracker {
    pub fn new(snapshot: Snapshot, caches: &Folders) -> Tracker {
        Tracker::of(snapshot, Rc::new(Memo::new(caches)))
    }

    pub fn at(&self, commit: Oid) -> Tracker {
        Tracker::of(
            Snapshot::new(&self.snapshot.repo, Some(commit)),
            Rc::clone(&self.memo),
        )
    }

    fn of(snapshot: Snapshot, memo: Rc<Memo>) -> Tracker {
        Tracker {
            snapshot,
            memo,
            verdicts: RefCell::default(),
            sources: RefCell::default(),
        }
    }

    pub fn check(&self, anchor: &Anchor) -> Verdict {
        if let Some(known) = self.verdicts.borrow().get(anchor) {
            return known.clone();
        }
        let target = self.target(&anchor.at);
        let (state, now, place) = match anchor.hash.as_deref().and_then(Fingerprint::parse) {
            _ if target.part == Part::Whole => {
                let (state, now) = self.check_path(&anchor.at);
                (state, now, None)
            }
            Some(print) => {
                let (state, place) = self.seek(&target, &print);
                (
                    state,
                    place
                        .as_ref()
                        .filter(|place| place.target != target)
                        .map(|place| place.target.to_string()),
                    place,
                )
            }
            None => (State::Unknown, None, None),
        };
        let spans = place.map(|place| place.spans).unwrap_or_default();
        self.verdicts
            .borrow_mut()
            .entry(anchor.clone())
            .or_insert(Verdict {
                at: anchor.at.to_string(),
                state,
                now,
                spans,
            })
            .clone()
    }

    /// An anchor on what `at` names now, with its full name and its fingerprint.
    pub fn create(&self, at: &str) -> Result<Anchor> {
        let target = self.target(at);
        if target.part != Part::Whole {
            let place = self.place(&target)?;
            return Ok(Anchor {
                at: location(&place.target.to_string())?,
                hash: Some(place.print.to_string()),
            });
        }
        let root = self.snapshot.repo.root();
        if !real_path(&root.join(at)).starts_with(root) {
            return Err(Code::Invalid.because(
                format!("`{at}` is a link that leads outside the work tree"),
                "name a file of this repository",
            ));
        }
        match self.snapshot.kind(at) {
            Some(FileKind::Folder) => Ok(Anchor {
                at: location(&format!("{}/", at.trim_end_matches('/')))?,
                hash: None,
            }),
            found if found.is_some() || self.matches_any(at) => Ok(Anchor {
                at: location(at)?,
                hash: None,
            }),
            _ => Err(self.no_file(at)),
        }
    }

    /// A hash of the names and contents of the files that these paths cover, whatever their line ends.
    pub fn content_hash(&self, paths: &[impl AsRef<str>]) -> Result<String> {
        let reaches: Vec<Reach> = paths.iter().map(|path| Reach::of(path.as_ref())).collect();
        let line = |file: &String| match self.snapshot.read_bytes(file) {
            Content::Bytes(bytes) if bytes.contains(&0) => {
                Some(format!("{file}\0{}\n", short_hash(bytes, 32)))
            }
            Content::Bytes(bytes) => Some(format!(
                "{file}\0{}\n",
                short_hash(
                    bytes
                        .into_iter()
                        .filter(|&byte| byte != b'\r')
                        .collect::<Vec<u8>>(),
                    32
                )
            )),
            Content::Hidden => Some(format!(
                "{file}\0{:?}\n",
                self.snapshot
                    .tip()
                    .and_then(|tip| Some(self.snapshot.repo.find(tip, file).ok()??.id.to_string()))
            )),
            Content::Missing => None,
        };
        let covered = self
            .snapshot
            .files()
            .iter()
            .filter(|file| reaches.iter().any(|reach| reach.covers(file)));
        Ok(short_hash(covered.filter_map(line).collect::<String>(), 16))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.snapshot.kind(path).is_some()
    }

    /// A path that exists is taken literally, before it is read as a symbol or a range.
    pub fn target(&self, at: &str) -> Target {
        let parsed = Target::parse(at);
        if parsed.part != Part::Whole && self.snapshot.kind(at).is_some() {
            Target::whole(at)
        } else {
            parsed
        }
    }

    /// The code that a verdict found.
    pub fn code(&self, verdict: &Verdict) -> Option<String> {
        Some(
            self.source(&verdict.path())
                .ok()?
                .shown_excerpt(&verdict.spans),
        )
        .filter(|code| !code.is_empty())
    }

    /// What a symbol or a range that a user typed names.
    pub fn place(&self, target: &Target) -> Result<Place> {
        let path = &target.path;
        let source = self.source(path).map_err(|state| match state {
            State::Gone => self.no_file(path),
            _ => Code::Invalid.because(
                format!("{path} is not a text file that can be read here"),
                "anchor the whole file instead",
            ),
        })?;
        let name = match &target.part {
            Part::Symbol(name) => name,
            part => {
                let count = source.text.lines().count();
                let span = if let Part::Lines(first, last) = *part {
                    (first, last)
                } else {
                    (1, count)
                };
                let place =
                    Place::of_lines(path, &source, span).filter(|_| span.0 >= 1 && span.1 <= count);
                let hint = || {
                    format!(
                        "name FIRST-LAST from 1 to {count}, the lower first, and not blank lines alone"
                    )
                };
                return place.ok_or_else(|| {
                    Code::NotFound.because(format!("`{target}` names no text"), hint())
                });
            }
        };
        if Language::of(path).is_none() {
            return Err(Code::Invalid.because(
                format!("symbols are known only in {}", Language::names()),
                format!("name lines instead: {path}:10-24"),
            ));
        }
        let outline = self.memo.outline(&source);
        match outline.matching(name)[..] {
            [symbol] => Ok(self.symbol_place(path, &source, symbol)),
            [] => {
                let slashed: Vec<String> = outline
                    .symbols
                    .iter()
                    .map(|symbol| symbol.name.replace('.', "/"))
                    .collect();
                let near: Vec<String> = near_matches(
                    &name.replace("::", "/").replace('.', "/"),
                    slashed.iter().map(String::as_str),
                )
                .iter()
                .map(|name| name.replace('/', "."))
                .collect();
                let all: Vec<&str> = outline
                    .symbols
                    .iter()
                    .map(|symbol| symbol.name.as_str())
                    .collect();
                let hint = match outline.broken.first() {
                    _ if !near.is_empty() => format!("did you mean {}?", near.join(", ")),
                    Some((line, _)) => {
                        format!(
                            "the file does not parse at line {line}; mend that, or name lines instead"
                        )
                    }
                    None if all.is_empty() => "it defines nothing; name lines instead".to_owned(),
                    None => format!("it defines {}", some_of(&all, 10)),
                };
                Err(Code::NotFound.because(format!("{path} does not define `{name}`"), hint))
            }
            ref several => {
                let names: Vec<&str> = several.iter().map(|symbol| symbol.name.as_str()).collect();
                Err(Code::Ambiguous.because(
                    format!("{path} has several `{name}`"),
                    format!("name one of {}", some_of(&names, 10)),
                ))
            }
        }
    }

    /// A file's text, or the state of whatever is anchored in it.
    pub(super) fn source(&self, path: &str) -> Result<Rc<Source>, State> {
        if let Some(held) = self.sources.borrow().get(path).and_then(Weak::upgrade) {
            return Ok(held);
        }
        let source = match self.snapshot.read(path) {
            Content::Bytes(bytes) => self.memo.source(path, &bytes).ok_or(State::Unknown)?,
            Content::Missing => return Err(State::Gone),
            Content::Hidden => return Err(State::Unknown),
        };
        self.sources
            .borrow_mut()
            .insert(path.to_owned(), Rc::downgrade(&source));
        Ok(source)
    }

    pub(super) fn symbol_place(
        &self,
        path: &str,
        source: &Rc<Source>,
        symbol: &super::lang::Symbol,
    ) -> Place {
        let copies = self
            .memo
            .outline(source)
            .symbols
            .iter()
            .filter(|other| other.has(&symbol.print))
            .count();
        let mut print = symbol.print.clone();
        print.copies = copies;
        Place {
            target: Target {
                path: path.to_owned(),
                part: Part::Symbol(symbol.name.clone()),
            },
            spans: symbol.spans(),
            source: Rc::clone(source),
            print,
        }
    }

    fn check_path(&self, at: &str) -> (State, Option<String>) {
        if self.snapshot.kind(at).is_some() || self.matches_any(at) {
            return (State::Fresh, None);
        }
        let path = at.trim_end_matches('/');
        let renamed =
            |old: &str| Some(self.renamed(old)?).map(|new| format!("{new}{}", &at[old.len()..]));
        let in_new_folder = || {
            renamed(Some(glob_folder(at)).filter(|folder| is_glob(at) && !folder.is_empty())?)
                .filter(|glob| self.matches_any(glob))
        };
        match renamed(path).or_else(in_new_folder) {
            Some(now) => (State::Moved, Some(now)),
            // Without the commit that removed it, a rename cannot be ruled out.
            None if self.snapshot.is_in_submodule(path)
                || !self.is_removal_known(if is_glob(at) { glob_folder(at) } else { path }) =>
            {
                (State::Unknown, None)
            }
            None => (State::Gone, None),
        }
    }

    fn matches_any(&self, glob: &str) -> bool {
        let any = || {
            let reach = Reach::of(glob);
            let is_match = |file: &String| reach.covers(file) && self.snapshot.kind(file).is_some();
            // A file that matched at this commit nearly always still does, which spares listing them all.
            let witness = |tip| {
                self.memo.recall(("glob", tip, glob), || {
                    self.at(tip)
                        .snapshot
                        .files()
                        .iter()
                        .find(|file| reach.covers(file))
                        .cloned()
                })
            };
            self.snapshot
                .tip()
                .and_then(witness)
                .is_some_and(|file| is_match(&file))
                || self.snapshot.files().iter().any(is_match)
        };
        is_glob(glob) && any()
    }

    fn no_file(&self, path: &str) -> anyhow::Error {
        let files = self.snapshot.files();
        let folders = files
            .iter()
            .filter_map(|file| file.rsplit_once('/'))
            .map(|(folder, _)| folder);
        let hint = match &near_matches(path, files.iter().map(String::as_str).chain(folders))[..] {
            [] => "paths are from where you stand; check it with `git ls-files`".to_owned(),
            near => format!("did you mean {}?", near.join(", ")),
        };
        Code::NotFound.because(format!("`{path}` names no file"), hint)
    }
}

impl Place {
    pub(super) fn of_lines(path: &str, source: &Rc<Source>, span: (usize, usize)) -> Option<Place> {
        let target = Target {
            path: path.to_owned(),
            part: Part::Lines(span.0, span.1),
        };
        Some(Place {
            target,
            spans: vec![span],
            print: source.lines().fingerprint(span)?,
            source: Rc::clone(source),
        })
    }

    pub fn code(&self) -> String {
        self.source.shown_excerpt(&self.spans)
    }
}

fn location(at: &str) -> Result<Location> {
    Location::parse(at).ok_or_else(|| {
        Code::Invalid.because(
            format!("`{at}` is outside the work tree"),
            "name a file of this repository",
        )
    })
}
