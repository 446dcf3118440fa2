//! Whether the code had a thing when it was cited.
//!
//! The commits in question share most of their files, so each version of a file is searched once,
//! for all names. What is still there unchanged is known to lack them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Gap;
use super::layout::{self, Layout};
use super::manifests::{self, Scripts};
use super::names::{Definition, Finder};
use super::present::{Missing, Present};
use super::sorts::{is_foreign, may_define};
use super::timeline::Moment;
use super::written::{Dates, Writing};
use crate::anchor::Table;
use crate::doubt::blame::is_test;
use crate::git::{File, FileKind, Listed, Oid, Scanned};
use crate::model::citations::{Runner, Thing};

/// A larger file is generated.
const MAX_FILE_BYTES: u64 = 512 << 10;

pub struct Past<'a> {
    present: &'a Present<'a>,
    /// Every path of every commit in question.
    layout: Layout,
    definers: HashMap<(Oid, &'a str), Definer>,
    manifests: RefCell<HashMap<Runner, Rc<Vec<String>>>>,
    scripts: RefCell<HashMap<(Runner, String, Oid), Option<Rc<Scripts>>>>,
}

/// Where a thing was when it was cited.
pub struct Held {
    pub moment: Moment,
    /// The path itself, or the file that defined it.
    pub holder: String,
}

/// The file of one commit that best defines one name.
#[derive(Clone, Serialize, Deserialize)]
enum Definer {
    File(String, Definition),
    None,
    Unknown,
}

/// The places that had a thing in one commit, the likeliest first.
#[derive(Default)]
struct Holders {
    /// Where the citation says.
    exact: Vec<String>,
    others: Vec<String>,
    is_incomplete: bool,
}

impl<'a> Past<'a> {
    pub fn new(present: &'a Present<'a>, dated: &[(&Missing<'a>, Dates)]) -> Result<Past<'a>> {
        let mut past = Past {
            present,
            layout: Layout::default(),
            definers: HashMap::new(),
            manifests: RefCell::default(),
            scripts: RefCell::default(),
        };
        let mut commits = BTreeSet::new();
        let mut questions: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
        for (missing, dates) in dated {
            for Writing { moment, .. } in &dates.writings {
                let when = (moment.landed, moment.commit);
                match &missing.cited.citation.thing {
                    Thing::Name(name) => match present.memo.get(key(moment.commit, name)) {
                        Some(known) => drop(past.definers.insert((moment.commit, name), known)),
                        None => drop(questions.entry(when).or_default().insert(name)),
                    },
                    _ => drop(commits.insert(when)),
                }
            }
        }
        let mut listed = present.listed.clone();
        for file in present.committed.values() {
            past.layout.add(layout::path_of(file));
        }
        for (_, commit) in commits {
            for file in present.repo.files_beyond(commit, &mut listed)? {
                past.layout.add(layout::path_of(&file));
            }
        }
        if !questions.is_empty() {
            past.find_definers(&questions)?;
        }
        Ok(past)
    }

    /// Where it was, or else what kept this from being told.
    pub fn holder(
        &self,
        missing: &Missing<'a>,
        dates: &Dates,
    ) -> Result<Result<Held, Option<Gap>>> {
        let mut gap = dates.gap;
        for writing in &dates.writings {
            let citation = missing.cited.citation;
            let holders = match &citation.thing {
                Thing::Path(path) => self.of_path(path, writing)?,
                Thing::Name(name) => self.of_name(name, citation.is_casual, writing),
                Thing::Script(runner, name) => self.of_script(*runner, name, writing)?,
            };
            // A namesake that has come since may be the thing itself, moved.
            let is_old = |namesake| holders.others.contains(namesake);
            let holder = match &missing.namesakes[..] {
                [] => holders.exact.first().or(holders.others.first()),
                namesakes => holders
                    .exact
                    .first()
                    .filter(|_| namesakes.iter().all(is_old)),
            };
            if let Some(holder) = holder.cloned() {
                let moment = writing.moment;
                return Ok(Ok(Held { moment, holder }));
            }
            gap = gap.or(holders.is_incomplete.then_some(Gap::Files));
        }
        Ok(Err(gap))
    }

    fn of_path(&self, cited: &str, writing: &Writing) -> Result<Holders> {
        let mut holders = Holders::default();
        for path in self.layout.matching(cited) {
            let found = self.present.repo.find(writing.moment.commit, path)?;
            if found.is_none_or(|file| layout::path_of(&file) != *path) {
                continue;
            }
            if layout::is_exactly(path, cited, &writing.file) {
                holders.exact.push(path.clone());
            } else if !is_foreign(path) {
                holders.others.push(path.clone());
            }
        }
        Ok(holders.in_order())
    }

    fn of_name(&self, name: &'a str, is_casual: bool, writing: &Writing) -> Holders {
        let mut holders = Holders::default();
        match self.definers.get(&(writing.moment.commit, name)) {
            Some(Definer::File(path, how)) if *how == Definition::Firm || !is_casual => {
                holders.others.push(path.clone());
            }
            Some(Definer::Unknown) => holders.is_incomplete = true,
            _ => {}
        }
        holders
    }

    fn of_script(&self, runner: Runner, name: &str, writing: &Writing) -> Result<Holders> {
        let mut holders = Holders::default();
        for path in self.manifests(runner).iter() {
            let Some(file) = self.present.repo.find(writing.moment.commit, path)? else {
                continue;
            };
            match self.scripts(runner, file)? {
                None => holders.is_incomplete = true,
                Some(scripts) if !scripts.defines(name) => {}
                Some(_) if manifests::is_at_hand(path, &writing.file) => {
                    holders.exact.push(path.clone())
                }
                Some(_) => holders.others.push(path.clone()),
            }
        }
        Ok(holders.in_order())
    }

    fn manifests(&self, runner: Runner) -> Rc<Vec<String>> {
        let is_one = |path: &&String| manifests::is_for(runner, path) && !is_foreign(path);
        let list = || Rc::new(self.layout.paths().filter(is_one).cloned().collect());
        Rc::clone(
            self.manifests
                .borrow_mut()
                .entry(runner)
                .or_insert_with(list),
        )
    }

    /// `None` if the clone lacks the file.
    fn scripts(&self, runner: Runner, file: File) -> Result<Option<Rc<Scripts>>> {
        let key = (runner, file.path.clone(), file.id);
        if let Some(known) = self.scripts.borrow().get(&key) {
            return Ok(known.clone());
        }
        let bytes = self.present.repo.try_blob(file.id)?;
        let scripts = bytes.map(|bytes| Rc::new(Scripts::of(runner, &file.path, &bytes)));
        self.scripts.borrow_mut().insert(key, scripts.clone());
        Ok(scripts)
    }

    fn find_definers(
        &mut self,
        questions: &BTreeMap<(usize, Oid), BTreeSet<&'a str>>,
    ) -> Result<()> {
        let Present { repo, memo, .. } = *self.present;
        let (mut listed, mut files) = (Listed::default(), Vec::new());
        for &(_, commit) in questions.keys() {
            files.extend(repo.files_beyond(commit, &mut listed)?);
        }
        files.retain(|file| {
            file.kind == FileKind::File && !self.present.is_unedited(&file.path, file.id)
        });
        let mut files = Vec::from_iter(files.iter().filter(|file| may_define(&file.path)));
        files.sort_by_key(|file| &file.path);
        let names = Vec::from_iter(BTreeSet::from_iter(questions.values().flatten().copied()));
        log::debug!(
            "old files searched for {} names: {}",
            names.len(),
            files.len()
        );
        let finder = Finder::new(&names)?;
        let scanned = repo.scan(
            &files,
            |_| MAX_FILE_BYTES,
            |it, bytes| finder.defined(&it.path, bytes),
        )?;

        let mut found: HashMap<&str, Vec<(Definition, &File)>> = HashMap::new();
        let mut lacking = Vec::new();
        for (&file, scanned) in files.iter().zip(scanned) {
            match scanned {
                Scanned::Read(defined) => {
                    for (position, how) in defined {
                        found.entry(names[position]).or_default().push((how, file));
                    }
                }
                Scanned::Skipped => {}
                Scanned::Lacking => lacking.extend(file.path.contains('.').then_some(file)),
            }
        }
        for definers in found.values_mut() {
            definers.sort_by_key(|&(how, file)| (std::cmp::Reverse(how), is_test(&file.path)));
        }
        for (&(_, commit), names) in questions {
            let is_there = |file: &File| Ok(repo.find(commit, &file.path)?.as_ref() == Some(file));
            let is_incomplete = first(lacking.iter(), |file| is_there(file))?.is_some();
            for &name in names {
                let definers = found.get(name).into_iter().flatten();
                let definer = match first(definers, |(_, file)| is_there(file))? {
                    Some(&(how, file)) => Definer::File(file.path.clone(), how),
                    None if is_incomplete => Definer::Unknown,
                    None => Definer::None,
                };
                if !is_incomplete {
                    memo.put(key(commit, name), &definer);
                }
                self.definers.insert((commit, name), definer);
            }
        }
        Ok(())
    }
}

impl Holders {
    /// The nearest of the exact ones is the deepest, and the likeliest of the others is not.
    fn in_order(mut self) -> Holders {
        self.exact.sort_by(|a, b| (b.len(), a).cmp(&(a.len(), b)));
        self.others.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        self
    }
}

fn key(commit: Oid, name: &str) -> crate::anchor::Key {
    Table::History.key(("definer", commit, name))
}

fn first<T>(
    items: impl Iterator<Item = T>,
    is_it: impl Fn(&T) -> Result<bool>,
) -> Result<Option<T>> {
    for item in items {
        if is_it(&item)? {
            return Ok(Some(item));
        }
    }
    Ok(None)
}
