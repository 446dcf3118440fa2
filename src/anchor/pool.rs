//! Sets of files to search, shared by all the anchors that search them.
//!
//! A wide commit can cost hundreds of anchors their code, and each would then search thousands of
//! files. So the diff is made once, each file is read once into an index of its words or its lines,
//! and an anchor opens only the files that the index points to.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::codebase::Codebase;
use super::fingerprint::{Fingerprint, Mark, stable_hash};
use super::lines::{mark_of, words};
use super::outline::{Symbol, short_name};
use super::renames::file_name;
use super::snapshot::Content;
use super::syntax::Syntax;
use crate::git::Oid;
use crate::store::FOLDER;

/// Pools are held until they list this many files together.
const HELD_PATHS: usize = 100_000;

/// Code moves only between files of one kind.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FileType {
    Family(Syntax),
    Extension(String),
}

/// The pools of one snapshot.
pub struct Pools {
    code: Rc<Codebase>,
    index: Rc<RefCell<Index>>,
    held: RefCell<HashMap<(Selection, FileType), Rc<Pool>>>,
    held_paths: Cell<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Selection {
    /// The files whose content differs from that in a commit. With no commit, all.
    ChangedSince(Option<Oid>),
    Uncommitted,
}

pub struct Pool {
    pub code: Rc<Codebase>,
    index: Rc<RefCell<Index>>,
    /// In order.
    pub files: Vec<String>,
    /// The selected files that the snapshot no longer has.
    pub removed: Vec<String>,
    by_file_name: HashMap<String, Vec<usize>>,
    /// Those that could not be read into the index of words, once the others have been.
    without_words: OnceCell<Vec<usize>>,
    marks: OnceCell<Vec<Option<Rc<[Mark]>>>>,
    namesakes: RefCell<HashMap<Question, Namesakes>>,
}

/// A short name, and the commit that `Namesake::earlier` is about.
type Question = (String, Option<Oid>);

struct Namesakes {
    list: Rc<Vec<Namesake>>,
    /// Those that are as they were at the origin have been left out.
    is_sifted: bool,
}

/// A symbol that has a short name which was asked for.
#[derive(Clone)]
pub struct Namesake {
    pub path: String,
    pub symbol: Symbol,
    /// For the askers to share the symbol of this full name at their origin.
    pub earlier: OnceCell<Option<Symbol>>,
}

/// What is held of the files that were read for any pool of a snapshot.
#[derive(Default)]
struct Index {
    /// The files whose words are in `by_word`.
    with_words: HashSet<String>,
    paths: Vec<String>,
    /// Positions in `paths`, by the hash of a word.
    by_word: HashMap<u32, Vec<u32>>,
    marks: HashMap<String, Rc<[Mark]>>,
}

impl FileType {
    pub fn of(path: &str) -> FileType {
        let ending = file_name(path).rsplit_once('.').map(|(_, ending)| ending);
        match (Syntax::of(path), ending) {
            (Some(syntax), _) => FileType::Family(syntax.family()),
            (None, Some(ending)) => FileType::Extension(ending.to_lowercase()),
            // Most files with no ending from which code moves are shell scripts.
            (None, None) => FileType::of("script.sh"),
        }
    }
}

impl Pools {
    pub fn new(code: Rc<Codebase>) -> Pools {
        Pools {
            code,
            index: Rc::default(),
            held: RefCell::default(),
            held_paths: Cell::new(0),
        }
    }

    pub fn get(&self, selection: Selection, file_type: &FileType) -> Result<Rc<Pool>> {
        let key = (selection, file_type.clone());
        if let Some(known) = self.held.borrow().get(&key) {
            return Ok(Rc::clone(known));
        }
        let pool = Rc::new(self.select(selection, file_type)?);
        let mut held = self.held.borrow_mut();
        if self.held_paths.get() > HELD_PATHS {
            held.clear();
            self.held_paths.set(0);
        }
        self.held_paths.update(|paths| paths + pool.files.len());
        held.insert(key, Rc::clone(&pool));
        Ok(pool)
    }

    fn select(&self, selection: Selection, file_type: &FileType) -> Result<Pool> {
        let snapshot = &self.code.snapshot;
        let (mut files, mut removed) = (Vec::new(), Vec::new());
        match selection {
            Selection::Uncommitted => files.clone_from(snapshot.uncommitted()?),
            Selection::ChangedSince(commit) => {
                let repo = &snapshot.repo;
                for change in repo.diff(commit, snapshot.tip(), |top| top != FOLDER)? {
                    if change.new.is_none() {
                        removed.push(change.path);
                    } else if change.new != change.old {
                        files.push(change.path);
                    }
                }
            }
        }
        files.retain(|path| FileType::of(path) == *file_type);
        files.sort();
        removed.retain(|path| FileType::of(path) == *file_type);
        removed.sort();

        let mut by_file_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (position, path) in files.iter().enumerate() {
            let name = file_name(path).to_owned();
            by_file_name.entry(name).or_default().push(position);
        }
        Ok(Pool {
            code: Rc::clone(&self.code),
            index: Rc::clone(&self.index),
            files,
            removed,
            by_file_name,
            without_words: OnceCell::new(),
            marks: OnceCell::new(),
            namesakes: RefCell::default(),
        })
    }
}

impl Pool {
    /// Whether the file is in the pool, or would be if it had not been removed.
    pub fn covers(&self, path: &str) -> bool {
        is_among(&self.files, path) || is_among(&self.removed, path)
    }

    /// All the files, beginning with those of this name.
    pub fn likeliest_first<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a String> {
        let positions = self.by_file_name.get(name).into_iter().flatten();
        let of_that_name = positions.map(|&position| &self.files[position]);
        of_that_name.chain(
            self.files
                .iter()
                .filter(move |path| file_name(path) != name),
        )
    }

    /// The symbols of this short name, in the readable files that have its telling word. Those that
    /// `is_as_at_origin` accepts cannot be lost code, and may be left out.
    ///
    /// Telling that takes the file's earlier version, which is not worth reading for one asker. But
    /// if a change has many functions of one name and loses many, each would be compared with all
    /// the others. So the list is sifted when it is asked for a second time.
    pub fn namesakes(
        &self,
        name: &str,
        word: Option<&str>,
        origin: Option<Oid>,
        is_as_at_origin: impl Fn(&Namesake) -> bool,
    ) -> Result<Rc<Vec<Namesake>>> {
        let question = (name.to_owned(), origin);
        if let Some(known) = self.namesakes.borrow_mut().get_mut(&question) {
            if !known.is_sifted {
                Rc::make_mut(&mut known.list).retain(|namesake| !is_as_at_origin(namesake));
                known.is_sifted = true;
            }
            return Ok(Rc::clone(&known.list));
        }
        let mut namesakes = Vec::new();
        for path in self.mentioning(word) {
            let Content::Present(source) = self.code.source(&path)? else {
                continue;
            };
            for symbol in &source.outline().symbols {
                if short_name(&symbol.name) == name {
                    namesakes.push(Namesake {
                        path: path.clone(),
                        symbol: symbol.clone(),
                        earlier: OnceCell::new(),
                    });
                }
            }
        }
        let list = Rc::new(namesakes);
        let unsifted = Namesakes {
            list: Rc::clone(&list),
            is_sifted: false,
        };
        self.namesakes.borrow_mut().insert(question, unsifted);
        Ok(list)
    }

    /// The files that `namesakes` could not look into.
    pub fn unreadable(&self) -> impl Iterator<Item = &String> {
        let positions = self.index_words().iter();
        positions.map(|&position| &self.files[position])
    }

    /// The files with the first and last line of a range at the right distance, and those that
    /// cannot be read.
    pub fn may_hold_lines(&self, print: &Fingerprint) -> Vec<&String> {
        let marks = self
            .marks
            .get_or_init(|| self.files.iter().map(|path| self.marks_of(path)).collect());
        let has_ends = |range: &[Mark]| print.ends == Some([range[0], range[range.len() - 1]]);
        let mut files = Vec::new();
        for (path, marks) in self.files.iter().zip(marks) {
            match marks {
                Some(marks) if !marks.windows(print.size.max(1)).any(has_ends) => {}
                _ => files.push(path),
            }
        }
        files
    }

    /// The readable files that have a word. With no word, all of them.
    fn mentioning(&self, word: Option<&str>) -> Vec<String> {
        self.index_words();
        let index = self.index.borrow();
        let paths: Vec<&String> = match word {
            Some(word) => {
                let positions = index.by_word.get(&stable_hash(word)).into_iter().flatten();
                positions.map(|&at| &index.paths[at as usize]).collect()
            }
            None => index.paths.iter().collect(),
        };
        let own = paths.into_iter().filter(|path| is_among(&self.files, path));
        own.cloned().collect()
    }

    /// Returns the positions of the files that cannot be read. Whoever opens one learns why.
    fn index_words(&self) -> &[usize] {
        self.without_words.get_or_init(|| {
            let mut index = self.index.borrow_mut();
            let mut unreadable = Vec::new();
            for (position, path) in self.files.iter().enumerate() {
                if index.with_words.contains(path) {
                    continue;
                }
                match self.code.source(path) {
                    Ok(Content::Present(source)) => index.add_words(path, &source.text),
                    Ok(Content::Missing) => {}
                    Ok(Content::Hidden(_)) | Err(_) => unreadable.push(position),
                }
            }
            unreadable
        })
    }

    /// `None` if the file cannot be read. Whoever opens it learns why.
    fn marks_of(&self, path: &str) -> Option<Rc<[Mark]>> {
        let mut index = self.index.borrow_mut();
        if let Some(known) = index.marks.get(path) {
            return Some(Rc::clone(known));
        }
        let marks: Rc<[Mark]> = match self.code.source(path) {
            Ok(Content::Present(source)) => source.text.lines().filter_map(mark_of).collect(),
            Ok(Content::Missing) => Rc::default(),
            Ok(Content::Hidden(_)) | Err(_) => return None,
        };
        index.marks.insert(path.to_owned(), Rc::clone(&marks));
        Some(marks)
    }
}

impl Index {
    fn add_words(&mut self, path: &str, text: &str) {
        let position = self.paths.len() as u32;
        self.paths.push(path.to_owned());
        self.with_words.insert(path.to_owned());
        for word in words(text) {
            let files = self.by_word.entry(stable_hash(word)).or_default();
            if files.last() != Some(&position) {
                files.push(position);
            }
        }
    }
}

fn is_among(sorted: &[String], path: &str) -> bool {
    let found = sorted.binary_search_by(|other| other.as_str().cmp(path));
    found.is_ok()
}
