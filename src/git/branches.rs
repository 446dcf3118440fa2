//! Remotes, their branches, and which branch is the default one.

use anyhow::Result;

use super::refs::Target;
use super::{Oid, Repo};

#[derive(Clone, Debug)]
pub struct Branch {
    /// Such as `main`.
    pub name: String,
    /// Such as `origin/main`, or the name again for a local branch.
    pub shown: String,
    pub tip: Oid,
}

impl Repo {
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

    /// The commits of `HEAD` and of all local and remote-tracking branches. Like `git branch`, it
    /// passes over a branch whose own file is damaged.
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
        if let Some(configured) = self.config("memory.defaultBranch") {
            match self.branch_named(&configured)? {
                Some(branch) => return Ok(Some(branch)),
                None => log::warn!("memory.defaultBranch names {configured}, which is not here"),
            }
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
        let usual = ["main", "master", "trunk"];
        for name in initial.as_deref().into_iter().chain(usual) {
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
}
