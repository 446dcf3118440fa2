//! Branches and revisions. gix cannot read reftable, so there git lists the refs for us.
//!
//! A ref that does not exist is `None`. One that cannot be read is an error, and never taken for that.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::rc::Rc;

use anyhow::{Context, Result};

use super::{Oid, Repo};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};

/// Git follows no longer a chain of symbolic refs.
const MAX_SYMBOLIC_DEPTH: usize = 5;

#[derive(Clone, Debug)]
pub struct Branch {
    /// Such as `main`.
    pub name: String,
    /// Such as `origin/main`, or the name again for a local branch.
    pub shown: String,
    pub tip: Oid,
}

/// What is checked out. It is read as the repository is opened, so a command gets one answer.
#[derive(Default)]
pub(super) struct Head {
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

/// `HEAD` and every branch, by full name.
pub(super) type Table = BTreeMap<String, Target>;

impl Repo {
    /// `None` before the first commit.
    pub fn head(&self) -> Option<Oid> {
        self.head.borrow().commit
    }

    /// The branch that is checked out, or being rebased.
    pub fn branch(&self) -> Option<String> {
        self.head.borrow().branch.clone()
    }

    /// Reads `HEAD`, and forgets the other refs. Call it after something that may have moved them.
    pub fn reread_references(&self) -> Result<()> {
        self.references.take();
        self.reftable.take();
        let full_name = match self.target("HEAD")? {
            Some(Target::Symbolic(name)) => Some(name),
            _ => self.rebased_branch()?,
        };
        let branch = full_name.and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned()));
        let commit = self.reference("HEAD")?;
        self.head.replace(Head { commit, branch });
        Ok(())
    }

    fn rebased_branch(&self) -> Result<Option<String>> {
        for folder in ["rebase-merge", "rebase-apply"] {
            let file = self.git_dir.join(folder).join("head-name");
            match std::fs::read(&file) {
                Ok(name) => return Ok(Some(String::from_utf8_lossy(&name).trim_end().to_owned())),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => {
                    return Err(error).with_context(|| format!("cannot read {}", file.display()));
                }
            }
        }
        Ok(None)
    }

    /// The object that a ref names, by its full name.
    pub fn reference(&self, name: &str) -> Result<Option<Oid>> {
        if let Some(known) = self.references.borrow().get(name) {
            return Ok(*known);
        }
        let found = self.follow(name)?;
        self.references.borrow_mut().insert(name.to_owned(), found);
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

    fn target(&self, name: &str) -> Result<Option<Target>> {
        if let Some(table) = self.reftable()? {
            return Ok(table.get(name).cloned());
        }
        // Names come from entries and settings too, and one that git would refuse names no ref.
        if gix::validate::reference::name(name.into()).is_err() {
            return Ok(None);
        }
        let found = self.inner.try_find_reference(name);
        let found = found.map_err(|error| unreadable(name, error))?;
        Ok(found.map(|reference| match reference.target() {
            gix::refs::TargetRef::Object(id) => Target::Object(Oid(id.to_owned())),
            gix::refs::TargetRef::Symbolic(other) => Target::Symbolic(other.as_bstr().to_string()),
        }))
    }

    /// The commit that a revision typed by the user names. Git reads it, so all of its syntax works.
    pub fn resolve(&self, revision: &str) -> Result<Oid> {
        let commit = match self.verify(revision)? {
            Some(object) => self.verify(&format!("{object}^{{commit}}"))?,
            None => None,
        };
        commit.ok_or_else(|| {
            Code::NotFound.because(
                format!("`{revision}` is not a commit here"),
                remedy!["check the name, or ", Command::git("fetch"), " it"],
            )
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

    /// The remotes, `origin` first.
    pub fn remotes(&self) -> Vec<String> {
        let names = self.inner.remote_names();
        let mut names: Vec<String> = names.iter().map(ToString::to_string).collect();
        names.sort_by_key(|name| name != "origin");
        names
    }

    /// The remote-tracking branches of this name.
    pub fn remote_branches(&self, name: &str) -> Result<Vec<Branch>> {
        let mut branches = Vec::new();
        for remote in self.remotes() {
            branches.extend(self.remote_branch(&remote, name)?);
        }
        Ok(branches)
    }

    fn remote_branch(&self, remote: &str, name: &str) -> Result<Option<Branch>> {
        let tip = self.reference(&format!("refs/remotes/{remote}/{name}"))?;
        Ok(tip.map(|tip| Branch {
            name: name.to_owned(),
            shown: format!("{remote}/{name}"),
            tip,
        }))
    }

    /// The commits of `HEAD` and of all local and remote-tracking branches.
    pub fn branch_tips(&self) -> Result<Vec<Oid>> {
        let mut tips = Vec::from_iter(self.head());
        for target in self.list_branches()?.into_values() {
            if let Target::Object(tip) = target {
                tips.push(tip);
            }
        }
        Ok(tips)
    }

    /// The branch that work is merged into, by its remote-tracking ref where there is one.
    pub fn default_branch(&self) -> Result<Option<&Branch>> {
        if let Some(known) = self.default_branch.get() {
            return Ok(known.as_ref());
        }
        let found = self.find_default_branch()?;
        log::debug!("the default branch is {found:?}");
        Ok(self.default_branch.get_or_init(|| found).as_ref())
    }

    /// The first that exists of: the configured one, each remote's own, and the usual names.
    fn find_default_branch(&self) -> Result<Option<Branch>> {
        if let Some(configured) = self.config("memory.defaultBranch")
            && let Some(branch) = self.branch_named(&configured)?
        {
            return Ok(Some(branch));
        }
        for remote in self.remotes() {
            if let Some(Target::Symbolic(full)) =
                self.target(&format!("refs/remotes/{remote}/HEAD"))?
                && let Some(name) = full.strip_prefix("refs/remotes/")
                && let Some(branch) = self.branch_named(name)?
            {
                return Ok(Some(branch));
            }
        }
        let initial = self.config("init.defaultBranch");
        for name in initial
            .as_deref()
            .into_iter()
            .chain(["main", "master", "trunk"])
        {
            if let Some(branch) = self.branch_named(name)? {
                return Ok(Some(branch));
            }
        }
        Ok(None)
    }

    /// `name` is like `main` or like `origin/main`. A remote's branch comes before the local one.
    fn branch_named(&self, name: &str) -> Result<Option<Branch>> {
        let remotes = self.remotes();
        for remote in &remotes {
            if let Some(branch) = self.remote_branch(remote, name)? {
                return Ok(Some(branch));
            }
        }
        for remote in &remotes {
            if let Some(short) = name.strip_prefix(&format!("{remote}/"))
                && let Some(branch) = self.remote_branch(remote, short)?
            {
                return Ok(Some(branch));
            }
        }
        let tip = self.reference(&format!("refs/heads/{name}"))?;
        Ok(tip.map(|tip| Branch {
            name: name.to_owned(),
            shown: name.to_owned(),
            tip,
        }))
    }

    /// The refs, in a repository that does not keep them as files.
    fn reftable(&self) -> Result<Option<Rc<Table>>> {
        if self
            .config("extensions.refStorage")
            .is_none_or(|format| format == "files")
        {
            return Ok(None);
        }
        if self.reftable.borrow().is_none() {
            let mut table = self.list_branches()?;
            let head = match self.ask(["symbolic-ref", "--quiet", "HEAD"])? {
                Some(branch) => Some(Target::Symbolic(branch.trim().to_owned())),
                None => self.verify("HEAD")?.map(Target::Object),
            };
            table.extend(head.map(|target| ("HEAD".to_owned(), target)));
            self.reftable.replace(Some(Rc::new(table)));
        }
        Ok(self.reftable.borrow().clone())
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
