//! Remotes, their branches, and which branch is the default one.

use anyhow::Result;

use super::refs::{BranchRefs, Target};
use super::{Oid, Repo};

#[derive(Clone, Debug)]
pub struct Branch {
    /// Such as `main`.
    pub name: String,
    /// Such as `origin/main`, or the name again for a local branch.
    pub shown: String,
    pub tip: Oid,
}

impl Branch {
    pub fn is_local(&self) -> bool {
        self.name == self.shown
    }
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

    /// All local and remote-tracking branches. Like `git branch`, it passes over one whose own file
    /// is damaged.
    pub fn branches(&self) -> Result<Vec<Branch>> {
        Ok(self.branches_of(self.branch_refs()?))
    }

    /// As `branches`, for refs that have been read already.
    pub fn branches_of(&self, refs: BranchRefs) -> Vec<Branch> {
        let remotes = self.remotes();
        let mut branches = Vec::new();
        for (full_name, tip) in refs {
            let (name, shown) = match full_name.strip_prefix("refs/remotes/") {
                Some(shown) => (without_remote(shown, &remotes), shown),
                None => {
                    let name = full_name.strip_prefix("refs/heads/").unwrap_or(&full_name);
                    (name, name)
                }
            };
            let (name, shown) = (name.to_owned(), shown.to_owned());
            branches.push(Branch { name, shown, tip });
        }
        branches
    }

    /// The commits of `HEAD` and of all branches.
    pub fn branch_tips(&self) -> Result<Vec<Oid>> {
        let tips = self.branch_refs()?.into_iter().map(|(_, tip)| tip);
        Ok(self.head().into_iter().chain(tips).collect())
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

/// A remote's name may have a slash in it, and its refs may outlive it.
fn without_remote<'a>(shown: &'a str, remotes: &[String]) -> &'a str {
    let after = |remote: &String| shown.strip_prefix(remote.as_str())?.strip_prefix('/');
    let after_first_slash = || shown.split_once('/').map_or(shown, |(_, name)| name);
    remotes
        .iter()
        .find_map(after)
        .unwrap_or_else(after_first_slash)
}
