//! Branches and revisions. gix cannot read reftable, so there git lists the refs for us.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;

use super::{Oid, Repo};
use crate::base::error::Code;

#[derive(Clone, Debug)]
pub struct Branch {
    /// Such as `main`.
    pub name: String,
    /// Such as `origin/main`, or the name again for a local branch.
    pub shown: String,
    pub tip: Oid,
}

/// Each ref's commit and, if it is symbolic, the ref that it points to.
pub(super) type Table = BTreeMap<String, (Option<Oid>, Option<String>)>;

impl Repo {
    /// `None` before the first commit.
    pub fn head(&self) -> Option<Oid> {
        self.reference("HEAD")
    }

    /// The branch that is checked out, or being rebased.
    pub fn branch(&self) -> Option<String> {
        let rebased = |folder: &str| {
            std::fs::read_to_string(self.git_dir.join(folder).join("head-name")).ok()
        };
        let name = self
            .symbolic("HEAD")
            .or_else(|| rebased("rebase-merge"))
            .or_else(|| rebased("rebase-apply"))?;
        name.trim_end()
            .strip_prefix("refs/heads/")
            .map(str::to_owned)
    }

    pub fn reference(&self, name: &str) -> Option<Oid> {
        *self
            .references
            .borrow_mut()
            .entry(name.to_owned())
            .or_insert_with(|| self.read_reference(name))
    }

    /// After something that may have moved them.
    pub fn reread_references(&self) {
        self.references.take();
        self.reftable.take();
    }

    fn read_reference(&self, name: &str) -> Option<Oid> {
        match self.table() {
            Some(table) => table.get(name)?.0,
            None => Some(Oid(self
                .inner
                .try_find_reference(name)
                .ok()??
                .peel_to_id()
                .ok()?
                .detach())),
        }
    }

    fn symbolic(&self, name: &str) -> Option<String> {
        match self.table() {
            Some(table) => table.get(name)?.1.clone(),
            None => Some(
                self.inner
                    .try_find_reference(name)
                    .ok()??
                    .target()
                    .try_name()?
                    .as_bstr()
                    .to_string(),
            ),
        }
    }

    /// The commit that a revision typed by the user names. Git reads it, so all of its syntax works.
    pub fn resolve(&self, revision: &str) -> Result<Oid> {
        let verify = |spec: &str| {
            self.run(["rev-parse", "--verify", "--quiet", "--end-of-options", spec])
                .ok()
        };
        let commit =
            verify(revision).and_then(|object| verify(&format!("{}^{{commit}}", object.trim())));
        commit.and_then(|hex| Oid::parse(&hex)).ok_or_else(|| {
            Code::NotFound.because(
                format!("`{revision}` is not a commit here"),
                "check the name, or `git fetch` it",
            )
        })
    }

    /// The remotes, `origin` first.
    pub fn remotes(&self) -> Vec<String> {
        let mut names: Vec<String> = self
            .inner
            .remote_names()
            .iter()
            .map(ToString::to_string)
            .collect();
        names.sort_by_key(|name| name != "origin");
        names
    }

    /// The remote-tracking branches of this name.
    pub fn remote_branches(&self, name: &str) -> Vec<Branch> {
        let on = |remote: &String| {
            let shown = format!("{remote}/{name}");
            Some(Branch {
                name: name.to_owned(),
                tip: self.reference(&format!("refs/remotes/{shown}"))?,
                shown,
            })
        };
        self.remotes().iter().filter_map(on).collect()
    }

    /// The commits of all local and remote-tracking branches.
    pub fn branch_tips(&self) -> Vec<Oid> {
        self.list_refs()
            .into_values()
            .filter_map(|(tip, _)| tip)
            .collect()
    }

    /// The branch that work is merged into, by its remote-tracking ref where there is one.
    pub fn default_branch(&self) -> Option<&Branch> {
        self.default_branch
            .get_or_init(|| self.find_default_branch())
            .as_ref()
    }

    fn find_default_branch(&self) -> Option<Branch> {
        let remotes = self.remotes();
        let remote_head = |remote: &String| {
            let target = self.symbolic(&format!("refs/remotes/{remote}/HEAD"))?;
            target.strip_prefix("refs/remotes/").map(str::to_owned)
        };
        let named = |name: String| {
            let local = || {
                Some(Branch {
                    tip: self.reference(&format!("refs/heads/{name}"))?,
                    shown: name.clone(),
                    name: name.clone(),
                })
            };
            let qualified = || {
                let short = remotes
                    .iter()
                    .find_map(|remote| name.strip_prefix(&format!("{remote}/")))?;
                self.remote_branches(short)
                    .into_iter()
                    .find(|branch| branch.shown == name)
            };
            self.remote_branches(&name)
                .into_iter()
                .next()
                .or_else(qualified)
                .or_else(local)
        };
        (self.config("memory.defaultBranch").into_iter())
            .chain(remotes.iter().filter_map(remote_head))
            .chain(self.config("init.defaultBranch"))
            .chain(["main", "master", "trunk"].map(str::to_owned))
            .find_map(named)
    }

    fn table(&self) -> Option<Rc<Table>> {
        self.config("extensions.refStorage")
            .filter(|format| format != "files")?;
        Some(Rc::clone(
            self.reftable
                .borrow_mut()
                .get_or_insert_with(|| Rc::new(self.list_refs())),
        ))
    }

    fn list_refs(&self) -> Table {
        let format = "--format=%(refname) %(objectname) %(symref)";
        let listed = self
            .run(["for-each-ref", format, "refs/heads", "refs/remotes"])
            .unwrap_or_default();
        let mut table = Table::new();
        for mut words in listed.lines().map(str::split_whitespace) {
            if let (Some(name), Some(id)) = (words.next(), words.next()) {
                table.insert(
                    name.to_owned(),
                    (Oid::parse(id), words.next().map(str::to_owned)),
                );
            }
        }
        let branch = self
            .run(["symbolic-ref", "--quiet", "HEAD"])
            .ok()
            .map(|name| name.trim().to_owned());
        let head = match &branch {
            Some(branch) => table.get(branch).and_then(|found| found.0),
            None => self.resolve("HEAD").ok(),
        };
        table.insert("HEAD".to_owned(), (head, branch));
        table
    }
}
