//! `setup`: adds each host's parts to the user's files, and takes them out again.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::edit::Edit;
use super::hosts::Host;
use super::part::Part;
use super::target::Target;
use crate::git::Repo;

#[derive(Serialize)]
pub struct Setup {
    pub hosts: Vec<Host>,
    pub edits: Vec<Edit>,
    pub removed: bool,
    /// The files in which someone has changed what `setup` wrote. Their text is neither replaced nor removed.
    pub kept: Vec<String>,
    /// The edited files that git ignores, and that a commit would therefore leave out.
    pub ignored: Vec<String>,
    /// Whether this is a sparse checkout, where a plain `git add` may refuse the new files.
    #[serde(skip)]
    pub is_sparse: bool,
}

impl Setup {
    /// With no host named: those that the project uses, or for a removal all.
    pub fn plan(repo: &Repo, named: &[Host], remove: bool) -> Result<Setup> {
        let is_meant = |host: &Host| {
            if named.is_empty() {
                remove || host.is_used(repo)
            } else {
                named.contains(host)
            }
        };
        let (hosts, mut staying): (Vec<Host>, Vec<Host>) =
            Host::ALL.into_iter().partition(is_meant);
        staying.retain(|host| remove && host.is_set_up(repo));

        // What a host that stays still needs is not removed. Nor is a file edited twice, under the name of a link.
        let mut seen = HashSet::new();
        if !staying.is_empty() {
            for (path, _) in parts_of(repo, &staying) {
                // A file that cannot be reached is an error only if it is to be edited.
                seen.extend(Target::find(repo, &repo.root().join(path)).map(|target| target.path));
            }
        }
        let parts = parts_of(repo, &hosts);
        let mut setup = Setup {
            hosts,
            edits: Vec::new(),
            removed: remove,
            kept: Vec::new(),
            ignored: Vec::new(),
            is_sparse: repo.is_sparse(),
        };
        for (path, part) in parts {
            let file = repo.root().join(path);
            let real_path = Target::find(repo, &file)?.path;
            if seen.insert(real_path.clone()) {
                setup.plan_file(repo, &file, real_path, &part)?;
            }
        }
        Ok(setup)
    }

    pub fn apply(&self, repo: &Repo) -> Result<()> {
        // The user may have taken a while to approve. If any file has changed since, none is written.
        for edit in &self.edits {
            edit.verify(repo)?;
        }
        self.edits.iter().try_for_each(|edit| edit.apply(repo))
    }

    fn plan_file(
        &mut self,
        repo: &Repo,
        file: &Path,
        real_path: String,
        part: &Part,
    ) -> Result<()> {
        let mut is_changed = false;
        let change = |text: &str| {
            is_changed = part.is_changed(text)?;
            if self.removed {
                part.remove(text)
            } else {
                part.add(text)
            }
        };
        let edit = if self.removed {
            Edit::removing(repo, file, change)?
                .and_then(|edit| edit.back_to_committed(repo, |text| part.add(text)))
        } else {
            Edit::adding(repo, file, change)?
        };
        if edit.is_some()
            && !self.removed
            && !repo.ignored(std::slice::from_ref(&real_path))?.is_empty()
        {
            self.ignored.push(real_path.clone());
        }
        if is_changed {
            self.kept.push(real_path);
        }
        self.edits.extend(edit);
        Ok(())
    }
}

fn parts_of(repo: &Repo, hosts: &[Host]) -> Vec<(&'static str, Part)> {
    let mut parts = vec![("AGENTS.md", Part::Section)];
    parts.extend(hosts.iter().flat_map(|host| host.parts(repo)));
    parts
}
