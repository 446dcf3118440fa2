//! The code as it is, in the work tree or in one commit, and which citations it lacks.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::Cited;
use super::layout::{self, Layout};
use super::manifests::{self, Scripts};
use super::sightings::Sight;
use super::sorts::{Sort, file_name, is_foreign};
use crate::anchor::Memo;
use crate::base::files::read_plain;
use crate::git::{File, FileKind, Listed, Oid, Repo};
use crate::model::citations::{Runner, Thing};
use crate::store::FOLDER;

type Manifests = Rc<Vec<(String, Scripts)>>;

pub struct Present<'a> {
    pub repo: &'a Rc<Repo>,
    pub memo: &'a Memo,
    pub tip: Oid,
    /// All that the tip holds, by path.
    pub committed: BTreeMap<String, File>,
    pub listed: Listed,
    /// The paths that differ from the tip, and whether something is there now.
    pub edited: BTreeMap<String, bool>,
    pub layout: Layout,
    /// Links and submodules. What lies in them cannot be seen.
    doors: Vec<String>,
    manifests: RefCell<HashMap<Runner, Manifests>>,
    /// The manifests that a citation has needed, and that cannot be parsed.
    pub unreadable: RefCell<BTreeSet<String>>,
}

pub struct Missing<'a> {
    pub cited: Cited<'a>,
    /// The places that have a thing of that name, though not where the citation says.
    pub namesakes: Vec<String>,
    /// It may be in a file that this clone lacks.
    pub is_unsure: bool,
}

impl<'a> Present<'a> {
    pub fn new(repo: &'a Rc<Repo>, memo: &'a Memo, tip: Oid, is_on_disk: bool) -> Result<Self> {
        let mut listed = Listed::default();
        let files = repo.files_beyond(tip, &mut listed)?.into_iter();
        let committed = BTreeMap::from_iter(files.map(|file| (file.path.clone(), file)));
        let mut edited = BTreeMap::new();
        if is_on_disk {
            for path in repo.dirty_outside(FOLDER)? {
                let found = repo.root().join(&path).symlink_metadata();
                // What cannot be looked at may well be there.
                let is_there = found.map_or_else(
                    |it| it.kind() == std::io::ErrorKind::PermissionDenied,
                    |_| true,
                );
                edited.insert(path, is_there);
            }
        }
        let kept = committed
            .values()
            .filter(|file| file.kind != FileKind::Folder);
        let kept = kept.filter(|file| edited.get(&file.path) != Some(&false));
        let added = edited.iter().filter(|&(_, &is_there)| is_there);
        let mut layout = Layout::default();
        let mut folders = HashSet::new();
        let mut doors = Vec::from_iter(added.clone().map(|(path, _)| path.clone()));
        doors.retain(|path| repo.root().join(path).is_dir());
        let others = kept.clone().filter(|file| file.kind != FileKind::File);
        doors.extend(others.map(|file| file.path.clone()));
        for path in kept
            .map(|file| &file.path)
            .chain(added.map(|(path, _)| path))
        {
            layout.add(path.clone());
            folders.extend(path.match_indices('/').map(|(slash, _)| &path[..=slash]));
        }
        for folder in folders {
            layout.add(folder.to_owned());
        }
        Ok(Present {
            repo,
            memo,
            tip,
            committed,
            listed,
            edited,
            layout,
            doors,
            manifests: RefCell::default(),
            unreadable: RefCell::default(),
        })
    }

    /// In the order of `all`.
    pub fn missing<'c>(&self, all: &[Cited<'c>]) -> Result<Vec<Missing<'c>>> {
        let mut stems = Layout::default();
        for path in self.layout.paths() {
            let name = file_name(path);
            let ending = name.find('.').map_or(0, |dot| name.len() - dot);
            let path = path.trim_end_matches('/');
            stems.add(path[..path.len() - ending].to_owned());
        }
        let mut missing = Vec::new();
        for &cited in all {
            let namesakes = match &cited.citation.thing {
                // Code imports a file without its ending.
                Thing::Path(stem) | Thing::Name(stem) if stems.matching(stem).next().is_some() => {
                    None
                }
                Thing::Path(path) => self.lacks_path(cited, path),
                Thing::Name(_) => Some(Vec::new()),
                Thing::Script(runner, name) => self.lacks_script(cited, *runner, name)?,
            };
            missing.extend(namesakes.map(|namesakes| Missing {
                cited,
                namesakes,
                is_unsure: false,
            }));
        }
        let words = BTreeSet::from_iter(missing.iter().filter_map(|it| sought_word(it.cited)));
        let sights = self.look_for(&Vec::from_iter(words))?;
        missing.retain_mut(|each| {
            let sight = sought_word(each.cited).and_then(|word| sights.get(word));
            let is_a_name = matches!(each.cited.citation.thing, Thing::Name(_));
            each.is_unsure = is_a_name && sight == Some(&Sight::Unsure);
            sight != Some(&Sight::Seen)
        });
        Ok(missing)
    }

    /// Whether a place now lies in a submodule, or behind a link.
    pub fn is_out_of_sight(&self, path: &str) -> bool {
        let is_behind = |door: &String| {
            path.strip_prefix(door.trim_end_matches('/'))
                .is_some_and(|rest| rest.starts_with('/'))
        };
        self.doors.iter().any(is_behind)
    }

    /// `None` if there is no plain file, or the clone lacks it.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if self.edited.contains_key(path) {
            let read = read_plain(&self.repo.root().join(path), Sort::Program.most_bytes());
            return read.with_context(|| format!("cannot read {path}"));
        }
        match self.committed.get(path) {
            Some(file) if file.kind == FileKind::File => self.repo.try_blob(file.id),
            _ => Ok(None),
        }
    }

    /// Its namesakes, if it may be missing.
    fn lacks_path(&self, cited: Cited<'_>, path: &str) -> Option<Vec<String>> {
        let leads_through = |door: &String| {
            let mut starts = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            starts.any(|start| layout::ends_as(door, start))
        };
        // Most pairs of words with a slash between them do not even begin with a folder.
        let top = path.split_inclusive('/').next().unwrap_or(path);
        if cited.citation.is_casual
            && cited.citation.is_placed
            && self.layout.matching(top).next().is_none()
        {
            return None;
        }
        let namesakes = Vec::from_iter(self.layout.matching(path).cloned());
        let is_it =
            |it: &String| !cited.citation.is_placed || layout::is_exactly(it, path, cited.file);
        (!namesakes.iter().any(is_it) && !self.doors.iter().any(leads_through)).then_some(namesakes)
    }

    fn lacks_script(
        &self,
        cited: Cited<'_>,
        runner: Runner,
        name: &str,
    ) -> Result<Option<Vec<String>>> {
        let mut namesakes = Vec::new();
        for (path, scripts) in self.manifests(runner)?.iter() {
            let is_it = !cited.citation.is_placed || manifests::is_at_hand(path, cited.file);
            if scripts.is_unreadable() && manifests::is_at_hand(path, cited.file) {
                self.unreadable.borrow_mut().insert(path.clone());
            }
            if is_it && scripts.may_run(name)
                || manifests::may_be_included(runner, path) && scripts.names(name)
            {
                return Ok(None);
            }
            namesakes.extend(scripts.defines(name).then(|| path.clone()));
        }
        Ok(Some(namesakes))
    }

    pub fn manifests(&self, runner: Runner) -> Result<Manifests> {
        if let Some(known) = self.manifests.borrow().get(&runner) {
            return Ok(Rc::clone(known));
        }
        let paths = self
            .layout
            .paths()
            .filter(|path| manifests::is_for(runner, path));
        let mut all = Vec::new();
        for path in BTreeSet::from_iter(paths.filter(|path| !is_foreign(path))) {
            let scripts = self
                .read(path)?
                .map(|bytes| Scripts::of(runner, path, &bytes));
            all.push((path.clone(), scripts.unwrap_or_else(Scripts::unknown)));
        }
        let all = Rc::new(manifests::with_includes(all));
        self.manifests.borrow_mut().insert(runner, Rc::clone(&all));
        Ok(all)
    }
}

/// What is alive as long as the code has this word. A file of settings or data that the code still
/// names is one that it writes, or that its users do.
fn sought_word(cited: Cited<'_>) -> Option<&str> {
    match &cited.citation.thing {
        Thing::Name(name) => Some(name),
        Thing::Path(path) if Sort::of(path) != Sort::Program && !path.ends_with('/') => Some(path)
            .filter(|_| !cited.citation.is_placed)
            .map(String::as_str),
        _ => None,
    }
}
