//! Links to the forge. What has not been pushed gets none, since it would lead nowhere.

use std::cell::OnceCell;
use std::collections::HashSet;

use anyhow::Result;

use super::site::{CommitLink, Named};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::git::{Commit, Oid};
use crate::model::forge::{Forge, LAYOUTS, Layout};
use crate::model::{date, secret};
use crate::project::Project;

/// For a host whose name does not tell which sort of forge it is.
const SETTING: &str = "memory.forge";

pub struct Web<'a> {
    project: &'a Project,
    forge: Option<Forge>,
    unpushed: HashSet<Oid>,
    /// The newest commit of this history that the forge has. Files are linked as it has them.
    base: Option<Oid>,
    /// The files that are not as `base` has them, if that can be told.
    changed: OnceCell<Option<HashSet<String>>>,
}

impl<'a> Web<'a> {
    pub fn of(project: &'a Project) -> Result<Web<'a>> {
        let mut web = Web {
            project,
            forge: None,
            unpushed: HashSet::new(),
            base: None,
            changed: OnceCell::new(),
        };
        let stated = stated_layout(project)?;
        for remote in project.repo.remotes() {
            let address = project.repo.config(&format!("remote.{remote}.url"));
            web.forge = address.and_then(|address| Forge::of(&address, stated));
            if web.forge.is_some() {
                let found = web.find_base(&remote);
                if project.or_unknown("what has been pushed", found).is_none() {
                    web.forge = None;
                }
                break;
            }
        }
        Ok(web)
    }

    fn find_base(&mut self, remote: &str) -> Result<()> {
        let repo = &self.project.repo;
        let Some(head) = self.project.head() else {
            return Ok(());
        };
        let mut branches = repo.branches()?;
        branches.retain(|it| !it.is_local() && it.shown.starts_with(&format!("{remote}/")));
        let pushed = Vec::from_iter(branches.iter().map(|branch| branch.tip));
        // A checkout of one tag, as CI makes, knows none of the remote's branches.
        if !pushed.is_empty() {
            self.unpushed = repo.walk(head, &pushed)?.collect::<Result<_>>()?;
        }
        self.base = Some(head);
        while let Some(commit) = self.base.filter(|it| self.unpushed.contains(it)) {
            self.base = repo.parent(&repo.commit(commit)?);
        }
        Ok(())
    }

    pub fn forge_link(&self) -> Option<Named> {
        self.forge.as_ref().map(|forge| Named {
            name: forge.name().to_owned(),
            url: Some(forge.address.clone()),
        })
    }

    /// See [`Forge::paths_in`].
    pub fn paths_in<'b>(&self, address: &'b str) -> impl Iterator<Item = &'b str> {
        self.forge
            .iter()
            .flat_map(move |forge| forge.paths_in(address))
    }

    pub fn commit(&self, id: Oid) -> Option<String> {
        let forge = self.forge.as_ref()?;
        (!self.unpushed.contains(&id)).then(|| forge.commit(&id.to_string()))
    }

    /// For a word in a text, which may be the beginning of a commit's id.
    pub fn commit_beginning(&self, digits: &str) -> Option<String> {
        self.forge.as_ref()?;
        self.commit(self.project.repo.commit_beginning(digits)?)
    }

    pub fn commit_link(&self, commit: &Commit) -> CommitLink {
        CommitLink {
            id: commit.id.short(),
            subject: commit.subject(),
            author: secret::redact(&commit.author),
            day: date::day(commit.authored),
            time: commit.authored.timestamp(),
            url: self.commit(commit.id),
        }
    }

    pub fn tag(&self, name: &str) -> Named {
        let shown = secret::redact(name);
        let forge = self.forge.as_ref().filter(|_| shown == name);
        Named {
            url: forge.map(|forge| forge.tag(name)),
            name: shown,
        }
    }

    /// The lines are left out if the file has changed since, as they may then be other lines there.
    pub fn file(&self, path: &str, lines: Option<(usize, usize)>) -> Option<String> {
        let (forge, base) = (self.forge.as_ref()?, self.base?);
        let path = path.trim_end_matches('/');
        let found = self.project.repo.find(base, path);
        self.project
            .or_unknown("which files were pushed", found)??;
        let lines = lines.filter(|_| self.is_unchanged(path));
        let is_harmless = secret::find(path).is_empty();
        is_harmless.then(|| forge.file(&base.to_string(), path, lines))
    }

    fn is_unchanged(&self, path: &str) -> bool {
        let project = self.project;
        let list = || -> Result<HashSet<String>> {
            let committed = project.repo.diff(self.base, project.head(), |_| true)?;
            let committed = committed.into_iter().map(|change| change.path);
            Ok(committed
                .chain(project.tracker().uncommitted()?.iter().cloned())
                .collect())
        };
        let changed = self
            .changed
            .get_or_init(|| project.or_unknown("which files were pushed", list()));
        changed.as_ref().is_some_and(|it| !it.contains(path))
    }
}

fn stated_layout(project: &Project) -> Result<Option<&'static Layout>> {
    let Some(name) = project.repo.config(SETTING) else {
        return Ok(None);
    };
    let known = Vec::from_iter(LAYOUTS.iter().map(|it| it.name.to_lowercase())).join(", ");
    Layout::named(&name).map(Some).ok_or_else(|| {
        Code::Invalid.because(
            format!("{SETTING} is `{name}`, which is none of {known}"),
            remedy![
                "correct it, or run ",
                Command::git("config --unset").value(SETTING)
            ],
        )
    })
}
