//! Whether the code had a thing when it was cited.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::Result;

use super::Gap;
use super::definers::{self, Definer};
use super::layout::{self, Layout};
use super::manifests::{self, Scripts};
use super::names::Definition;
use super::present::{Missing, Present};
use super::sorts::is_foreign;
use super::timeline::Moment;
use super::written::{Dates, Writing};
use crate::git::{File, Oid};
use crate::model::citations::{Runner, Thing};

/// Of the places that a citation may have meant, so many are followed.
const MAX_HOLDERS: usize = 4;

/// One version of a manifest, as one runner reads it.
type Manifest = (Runner, String, Oid);

pub struct Past<'a> {
    present: &'a Present<'a>,
    /// Every path of every commit in question.
    layout: Layout,
    definers: HashMap<(Oid, &'a str), Definer>,
    manifests: RefCell<HashMap<Runner, Rc<Vec<String>>>>,
    scripts: RefCell<HashMap<Manifest, Option<Rc<Scripts>>>>,
}

/// How things stood when a citation was written.
pub enum Then {
    /// In one place or more.
    Held(Vec<Held>),
    Absent,
    Unknown(Gap),
}

/// Where a thing was when it was cited.
#[derive(Clone)]
pub struct Held {
    pub moment: Moment,
    /// The path itself, or the file that defined it.
    pub holder: String,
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
        let mut commits = BTreeSet::new();
        let mut questions = BTreeSet::new();
        for (missing, dates) in dated {
            for Writing { moment, .. } in &dates.writings {
                if let Thing::Name(name) = &missing.cited.citation.thing {
                    questions.insert((moment.landed, moment.commit, name.as_str()));
                } else {
                    commits.insert((moment.landed, moment.commit));
                }
            }
        }
        let questions = questions
            .into_iter()
            .map(|(_, commit, name)| (commit, name));
        let mut layout = Layout::default();
        let mut listed = present.listed.clone();
        for file in present.committed.values() {
            layout.add(layout::path_of(file));
        }
        for (_, commit) in commits {
            for file in present.repo.files_beyond(commit, &mut listed)? {
                layout.add(layout::path_of(&file));
            }
        }
        Ok(Past {
            present,
            layout,
            definers: definers::find(present, questions.collect())?,
            manifests: RefCell::default(),
            scripts: RefCell::default(),
        })
    }

    pub fn of(&self, missing: &Missing<'a>, dates: &Dates) -> Result<Then> {
        let mut gap = dates.gap;
        for writing in &dates.writings {
            let citation = missing.cited.citation;
            let holders = match &citation.thing {
                Thing::Path(path) => self.of_path(path, citation.is_casual, writing)?,
                Thing::Name(name) => self.of_name(name, citation.is_casual, writing),
                Thing::Script(runner, name) => self.of_script(*runner, name, writing)?,
            };
            // A namesake that has come since may be the thing itself, moved.
            let is_old = |namesake| holders.others.contains(namesake);
            let meant = match (&holders.exact[..], &missing.namesakes[..]) {
                ([], []) => &holders.others[..],
                ([nearest, ..], namesakes) if namesakes.iter().all(is_old) => {
                    std::slice::from_ref(nearest)
                }
                _ => &[],
            };
            if !meant.is_empty() {
                let held = |holder: &String| Held {
                    moment: writing.moment,
                    holder: holder.clone(),
                };
                return Ok(Then::Held(
                    meant.iter().take(MAX_HOLDERS).map(held).collect(),
                ));
            }
            gap = gap.or(holders.is_incomplete.then_some(Gap::Files));
        }
        Ok(gap.map_or(Then::Absent, Then::Unknown))
    }

    fn of_path(&self, cited: &str, is_casual: bool, writing: &Writing) -> Result<Holders> {
        let mut holders = Holders::default();
        for path in self.layout.matching(cited) {
            let found = self.present.repo.find(writing.moment.commit, path)?;
            if found.is_none_or(|file| layout::path_of(&file) != *path) {
                continue;
            }
            if layout::is_exactly(path, cited, &writing.file) {
                holders.exact.push(path.clone());
            } else if !is_foreign(path) && !is_casual {
                holders.others.push(path.clone());
            }
        }
        Ok(holders.in_order())
    }

    fn of_name(&self, name: &'a str, is_casual: bool, writing: &Writing) -> Holders {
        let mut holders = Holders::default();
        match self.definers.get(&(writing.moment.commit, name)) {
            Some(Definer::Files(paths, how)) if *how == Definition::Firm || !is_casual => {
                holders.others.clone_from(paths);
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
                    holders.exact.push(path.clone());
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
}

impl Holders {
    /// The nearest of the exact ones is the deepest, and the likeliest of the others is not.
    fn in_order(mut self) -> Holders {
        self.exact.sort_by(|a, b| (b.len(), a).cmp(&(a.len(), b)));
        self.others.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        self
    }
}
