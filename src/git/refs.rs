//! Refs and revisions. gix cannot read reftable, so there git lists the refs for us.
//!
//! A ref that does not exist is `None`. One that cannot be read is an error, and never taken for
//! that.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;

use super::{Oid, Repo};
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};

/// Git follows no longer a chain of symbolic refs.
const MAX_SYMBOLIC_DEPTH: usize = 5;

/// What has been read so far. A command asks for some refs hundreds of times, and should get one
/// answer.
#[derive(Default)]
pub(super) struct Known {
    head: Head,
    by_name: HashMap<String, Option<Oid>>,
    /// A failure is kept too, or git would be started again for each question.
    reftable: Option<Result<Rc<Table>, Failure>>,
}

/// What is checked out. It is read as the repository is opened.
#[derive(Default)]
struct Head {
    commit: Option<Oid>,
    branch: Option<String>,
}

/// What one ref holds.
#[derive(Clone)]
pub(super) enum Target {
    Object(Oid),
    /// The name of another ref.
    Symbolic(String),
}

/// Every local and remote-tracking branch, by full name.
type Table = BTreeMap<String, Target>;

/// The full name and the commit of each local and remote-tracking branch.
pub type BranchRefs = Vec<(String, Oid)>;

/// The files of the branches. Unlike a `Repo`, this can go to another thread.
pub struct BranchFiles(gix::RefStore);

impl BranchFiles {
    /// `None` if any is damaged. Git passes over what it can then, and names what it cannot.
    pub fn read(&self) -> Option<BranchRefs> {
        let read = self.read_all();
        read.inspect_err(|error| log::debug!("asking git for the branches: {error}"))
            .ok()
    }

    fn read_all(&self) -> Result<BranchRefs> {
        let files = self.0.iter()?;
        let mut refs = Vec::new();
        for prefix in ["refs/heads/", "refs/remotes/"] {
            for reference in files.prefixed(prefix.try_into()?)? {
                let reference = reference?;
                if let gix::refs::Target::Object(tip) = reference.target
                    && !tip.is_null()
                {
                    refs.push((reference.name.as_bstr().to_string(), Oid(tip)));
                }
            }
        }
        Ok(refs)
    }
}

impl Repo {
    /// `None` before the first commit.
    pub fn head(&self) -> Option<Oid> {
        self.refs.borrow().head.commit
    }

    /// The branch that is checked out, or being rebased.
    pub fn branch(&self) -> Option<String> {
        self.refs.borrow().head.branch.clone()
    }

    /// Reads `HEAD`, and forgets the other refs. Call it after something that may have moved them.
    pub fn reread_references(&self) -> Result<()> {
        self.refs.take();
        let (full_name, commit) = if self.uses_reftable() {
            // It does without the list of all branches, which a command may have no need of.
            let name = self.ask(["symbolic-ref", "--quiet", "HEAD"])?;
            (name, self.verify("HEAD")?)
        } else {
            match self.target("HEAD")? {
                Some(Target::Symbolic(name)) => (Some(name), self.follow("HEAD")?),
                Some(Target::Object(commit)) => (None, Some(commit)),
                None => return Err(unreadable("HEAD", "there is none")),
            }
        };
        let full_name = match full_name {
            None => self.rebased_branch()?,
            checked_out => checked_out,
        };
        let branch = full_name
            .as_deref()
            .and_then(|name| name.trim_end_matches('\n').strip_prefix("refs/heads/"));
        self.refs.borrow_mut().head = Head {
            commit,
            branch: branch.map(str::to_owned),
        };
        Ok(())
    }

    /// The object that `HEAD` or a branch names, by its full name.
    pub fn reference(&self, name: &str) -> Result<Option<Oid>> {
        if name == "HEAD" {
            return Ok(self.head());
        }
        if let Some(known) = self.refs.borrow().by_name.get(name) {
            return Ok(*known);
        }
        let found = self.follow(name)?;
        self.refs
            .borrow_mut()
            .by_name
            .insert(name.to_owned(), found);
        Ok(found)
    }

    fn follow(&self, name: &str) -> Result<Option<Oid>> {
        let mut next = name.to_owned();
        for _ in 0..=MAX_SYMBOLIC_DEPTH {
            match self.target(&next)? {
                None => return Ok(None),
                Some(Target::Object(id)) => return Ok(Some(id)),
                Some(Target::Symbolic(other)) => next = other,
            }
        }
        Err(unreadable(name, "its symbolic refs go round in a circle"))
    }

    pub(super) fn target(&self, name: &str) -> Result<Option<Target>> {
        if self.uses_reftable() {
            return Ok(self.reftable()?.get(name).cloned());
        }
        // Names come from entries and settings too, and one that git would refuse names no ref.
        if gix::validate::reference::name(name.into()).is_err() {
            return Ok(None);
        }
        // gix would open `packed-refs` first, and damage there is nothing to a ref with a file.
        let files = &self.inner.refs;
        let found = match files.try_find_loose(name) {
            Ok(Some(loose)) => Ok(Some(loose.into())),
            Ok(None) => files.try_find(name),
            Err(error) => Err(error),
        };
        let found = found.map_err(|error| unreadable(name, error))?;
        Ok(found.map(|reference| match reference.target {
            gix::refs::Target::Object(id) => Target::Object(Oid(id)),
            gix::refs::Target::Symbolic(other) => Target::Symbolic(other.as_bstr().to_string()),
        }))
    }

    /// The commit that a revision typed by the user names. Git reads it, so all of its syntax
    /// works.
    pub fn resolve(&self, revision: &str) -> Result<Oid> {
        let commit = match self.verify(revision)? {
            Some(object) => self.verify(&format!("{object}^{{commit}}"))?,
            None => None,
        };
        commit.ok_or_else(|| {
            // This is only for the hint, and what was typed may be no valid name for a branch.
            let remote = self.remote_branches(revision).unwrap_or_default();
            let remedy = match remote.first() {
                Some(branch) => remedy![format!("did you mean {}?", branch.shown)],
                None => remedy!["check the name, or ", Command::git("fetch"), " it"],
            };
            Code::NotFound.because(format!("`{revision}` is not a commit here"), remedy)
        })
    }

    pub(super) fn verify(&self, revision: &str) -> Result<Option<Oid>> {
        let found = self.ask([
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            revision,
        ])?;
        Ok(found.and_then(|hex| Oid::parse(&hex)))
    }

    fn uses_reftable(&self) -> bool {
        let format = self.config("extensions.refStorage");
        format.is_some_and(|format| format != "files")
    }

    fn reftable(&self) -> Result<Rc<Table>> {
        let list = || match self.list_branches() {
            Ok(table) => Ok(Rc::new(table)),
            Err(error) => Err(Failure::of(&error)),
        };
        let mut known = self.refs.borrow_mut();
        Ok(known.reftable.get_or_insert_with(list).clone()?)
    }

    /// What a merge, a rebase or a cherry-pick that has stopped is bringing in.
    pub fn incoming_commits(&self) -> Result<Vec<Oid>> {
        let mut commits = Vec::new();
        for name in ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"] {
            commits.extend(self.verify(name)?);
        }
        Ok(commits)
    }

    /// As they are now.
    pub(super) fn branch_refs(&self) -> Result<BranchRefs> {
        if let Some(refs) = self.branch_files().and_then(|files| files.read()) {
            return Ok(refs);
        }
        let mut refs = Vec::new();
        for (name, target) in self.list_branches()? {
            if let Target::Object(tip) = target {
                refs.push((name, tip));
            }
        }
        Ok(refs)
    }

    /// `None` if the refs are not kept in files.
    pub fn branch_files(&self) -> Option<BranchFiles> {
        (!self.uses_reftable()).then(|| BranchFiles(self.inner.refs.clone()))
    }

    fn list_branches(&self) -> Result<Table> {
        let format = "--format=%(refname) %(objectname) %(symref)";
        let listed = self.run(["for-each-ref", format, "refs/heads", "refs/remotes"])?;
        let mut table = Table::new();
        for line in listed.lines() {
            let (name, target) = match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
                [name, _, other] => (name, Some(Target::Symbolic(other.to_owned()))),
                [name, id] => (name, Oid::parse(id).map(Target::Object)),
                _ => (line, None),
            };
            let target = target.ok_or_else(|| unreadable(name, "git lists it without a commit"))?;
            table.insert(name.to_owned(), target);
        }
        Ok(table)
    }
}

fn unreadable(name: &str, cause: impl std::fmt::Display) -> anyhow::Error {
    super::damaged(format!("cannot read the ref {name}"), cause)
}
