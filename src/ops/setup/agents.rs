//! `setup`: adds each host's parts to the user's files, and takes them out again.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::edit::Edit;
use super::hosts::{Host, Parts};
use super::part::Part;
use super::pointers::{is_never_created, other_pointers, pointers};
use super::target::Target;
use crate::base::error::Failure;
use crate::git::Repo;
use crate::model::encoding;
use crate::project::agent_texts::SECTION_FILE;

#[derive(Serialize)]
pub struct Setup {
    pub hosts: Vec<Host>,
    pub edits: Vec<Edit>,
    pub removed: bool,
    /// The files in which someone has changed what `setup` wrote. Their text is neither replaced
    /// nor removed.
    pub kept: Vec<String>,
    /// The edited files that git ignores, and that a commit would therefore leave out.
    pub ignored: Vec<String>,
    /// Other agents' instruction files that could not be edited, which stops nothing else.
    pub skipped: Vec<Skipped>,
    /// The edited files that are to lead to AGENTS.md.
    #[serde(skip)]
    pub pointing: Vec<String>,
    /// Whether this is a sparse checkout, where a plain `git add` may refuse the new files.
    #[serde(skip)]
    pub is_sparse: bool,
}

#[derive(Serialize)]
pub struct Skipped {
    pub path: &'static str,
    pub reason: String,
}

impl Setup {
    /// With no host named, those that the project uses.
    pub fn plan(repo: &Repo, named: &[Host]) -> Result<Setup> {
        let mut setup = Setup::for_hosts(repo, |host| match named {
            [] => host.is_used(repo),
            _ => named.contains(host),
        });
        setup.plan_each(repo, named, HashSet::new(), Setup::plan_adding)?;
        Ok(setup)
    }

    /// With no host named, all of them.
    pub fn plan_removal(repo: &Repo, named: &[Host]) -> Result<Setup> {
        let mut setup = Setup::for_hosts(repo, |host| named.is_empty() || named.contains(host));
        setup.removed = true;
        let mut left_alone = files_of_other_hosts(repo, &setup.hosts)?;
        if is_any_pointing(repo, &other_pointers(repo, named)) {
            left_alone.insert(Target::find(repo, &repo.root().join(SECTION_FILE))?.path);
        }
        setup.plan_each(repo, named, left_alone, Setup::plan_removing)?;
        Ok(setup)
    }

    pub fn apply(&self, repo: &Repo) -> Result<()> {
        // The user may have taken a while to approve. If any file has changed, none is written.
        for edit in &self.edits {
            edit.verify(repo)?;
        }
        for edit in &self.edits {
            edit.apply(repo)?;
        }
        Ok(())
    }

    fn for_hosts(repo: &Repo, is_meant: impl Fn(&Host) -> bool) -> Setup {
        Setup {
            hosts: Host::ALL.into_iter().filter(is_meant).collect(),
            edits: Vec::new(),
            removed: false,
            kept: Vec::new(),
            ignored: Vec::new(),
            skipped: Vec::new(),
            pointing: Vec::new(),
            is_sparse: repo.is_sparse(),
        }
    }

    /// A file is edited once, though it may have several hosts, or a link as a second name. Those in
    /// `settled` are not edited at all.
    fn plan_each(
        &mut self,
        repo: &Repo,
        named: &[Host],
        mut settled: HashSet<String>,
        plan: fn(&mut Setup, &Repo, &Path, &str, &Part) -> Result<()>,
    ) -> Result<()> {
        let mut plan_once = |setup: &mut Setup, path: &str, part: &Part| {
            let file = repo.root().join(path);
            let real_path = Target::find(repo, &file)?.path;
            if settled.insert(real_path.clone()) {
                plan(setup, repo, &file, &real_path, part)?;
            }
            anyhow::Ok(())
        };
        for (path, part) in parts_of(repo, &self.hosts) {
            plan_once(self, path, &part)?;
        }
        for (path, part) in pointers(repo, named) {
            if let Err(error) = plan_once(self, path, &part) {
                let reason = Failure::of(&error).message;
                self.skipped.push(Skipped { path, reason });
            }
        }
        Ok(())
    }

    fn plan_adding(
        &mut self,
        repo: &Repo,
        file: &Path,
        real_path: &str,
        part: &Part,
    ) -> Result<()> {
        let edit = Edit::adding(repo, file, |text| {
            self.note_if_changed(real_path, part, text)?;
            part.add(text)
        })?;
        if let Some(edit) = edit {
            if !repo.ignored(&[real_path.to_owned()])?.is_empty() {
                self.ignored.push(real_path.to_owned());
            }
            if matches!(part, Part::Pointer(_)) {
                self.pointing.push(real_path.to_owned());
            }
            self.edits.push(edit);
        }
        Ok(())
    }

    fn plan_removing(
        &mut self,
        repo: &Repo,
        file: &Path,
        real_path: &str,
        part: &Part,
    ) -> Result<()> {
        let remove = |text: &str| {
            self.note_if_changed(real_path, part, text)?;
            part.remove(text)
        };
        let edit = if is_never_created(repo, file) {
            Edit::removing_from_theirs(repo, file, remove)?
        } else {
            Edit::removing(repo, file, remove)?
        };
        if let Some(edit) = edit {
            self.edits
                .extend(edit.back_to_committed(repo, |text| part.add(text)));
        }
        Ok(())
    }

    fn note_if_changed(&mut self, path: &str, part: &Part, text: &str) -> Result<()> {
        if part.is_changed(text)? {
            self.kept.push(path.to_owned());
        }
        Ok(())
    }
}

fn parts_of(repo: &Repo, hosts: &[Host]) -> Parts {
    let mut parts = vec![(SECTION_FILE, Part::Section)];
    for host in hosts {
        parts.extend(host.parts(repo));
    }
    parts
}

/// Whether one of these files has a pointer of ours. We have not written into one that cannot be
/// read.
fn is_any_pointing(repo: &Repo, files: &Parts) -> bool {
    files.iter().any(|(path, part)| {
        let target = Target::find(repo, &repo.root().join(path)).ok();
        let bytes = target.and_then(|target| target.content);
        let text = bytes.and_then(|bytes| encoding::plain_text(&bytes).ok());
        text.is_some_and(|text| part.is_pointer_in(&text))
    })
}

/// The files that the hosts which stay set up still need.
fn files_of_other_hosts(repo: &Repo, leaving: &[Host]) -> Result<HashSet<String>> {
    let mut staying = Vec::new();
    for host in Host::ALL.into_iter().filter(|host| !leaving.contains(host)) {
        let in_doubt = || format!("cannot tell whether {} needs the shared files", host.name());
        if host.has_our_hooks(repo).with_context(in_doubt)? {
            staying.push(host);
        }
    }
    let mut files = HashSet::new();
    if staying.is_empty() {
        return Ok(files);
    }
    for (path, _) in parts_of(repo, &staying) {
        match Target::find(repo, &repo.root().join(path)) {
            Ok(target) => {
                files.insert(target.path);
            }
            // If a leaving host has this file too, reaching it for that one fails in the same way.
            Err(error) => log::warn!("{path} is passed over: {error:#}"),
        }
    }
    Ok(files)
}
