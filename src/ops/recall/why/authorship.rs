//! The commits that wrote a piece of code, without those that only reformatted it.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;

use super::code::Code;
use crate::anchor::Compared;
use crate::git::{Blamed, Commit, FileKind, Oid, Spaces};
use crate::model::secret;
use crate::project::Project;

/// How many are shown.
pub const COMMITS: usize = 8;
/// Where a project lists its reformatting commits. Forges read it unasked, and git does not.
const IGNORED_COMMITS: &str = ".git-blame-ignore-revs";
/// Words that a subject has only when it is about formatting. "Format" and "black" are not such.
const FORMATTING_WORDS: [&str; 8] = [
    "reformat",
    "reformatted",
    "rustfmt",
    "gofmt",
    "goimports",
    "prettier",
    "isort",
    "ktfmt",
];
/// Behind one reformatting may lie another, and each costs another round of blame.
const MAX_BLAMES: usize = 4;
/// In the history of a folder, a commit that changed more files than this is not looked into.
const MAX_COMPARED_FILES: usize = 500;

#[derive(Default)]
pub struct Authorship {
    /// The latest change and those that wrote most lines, newest first.
    pub commits: Vec<Commit>,
    pub truncated: bool,
    pub blame_failed: Option<String>,
    pub reformatted: Vec<Oid>,
}

struct Search<'a> {
    project: &'a Project,
    code: &'a Code,
    head: Oid,
    listed: HashSet<Oid>,
    reformatted: Vec<Oid>,
}

/// By `git blame` for a file, and by the path's history for a folder, for a file that is deleted,
/// or where blame fails.
pub fn authorship(project: &Project, code: &Code) -> Result<Authorship> {
    let Some(head) = project.head() else {
        return Ok(Authorship::default());
    };
    let mut search = Search {
        project,
        code,
        head,
        listed: listed_as_reformatting(project)?,
        reformatted: Vec::new(),
    };
    let mut blame_failed = None;
    let mut commits = if can_be_blamed(project, head, &code.path)? {
        match search.by_blame() {
            Ok(commits) => commits,
            Err(error) => {
                log::warn!("blame failed, so the file's history stands in: {error:#}");
                blame_failed = Some(secret::redact(&error.to_string()));
                search.by_history()?
            }
        }
    } else {
        search.by_history()?
    };
    let truncated = commits.len() > COMMITS;
    commits.truncate(COMMITS);
    commits.sort_by_key(|commit| Reverse(commit.committed));
    Ok(Authorship {
        commits,
        truncated,
        blame_failed,
        reformatted: search.reformatted,
    })
}

impl Search<'_> {
    /// Blames again and again, each time without the reformatting commits that would be shown.
    fn by_blame(&mut self) -> Result<Vec<Commit>> {
        let mut ranked = Vec::new();
        for _ in 0..MAX_BLAMES {
            let blamed = self.blame()?;
            // Git leaves a line with an ignored commit if it finds no older line like it.
            let (passed_over, others): (Vec<_>, Vec<_>) = blamed
                .into_iter()
                .partition(|it| self.reformatted.contains(&it.id));
            if others.is_empty() {
                self.reformatted
                    .retain(|id| passed_over.iter().all(|it| it.id != *id));
                ranked = self.latest_first(passed_over)?;
                break;
            }
            ranked = self.latest_first(others)?;
            let known = self.reformatted.len();
            for (blamed, commit) in ranked.iter().take(COMMITS) {
                if self.listed.contains(&commit.id) || self.only_reformatted_code(commit, blamed)? {
                    self.reformatted.push(commit.id);
                }
            }
            if self.reformatted.len() == known {
                break;
            }
        }
        let commits = ranked.into_iter().map(|(_, commit)| commit);
        Ok(commits
            .filter(|it| !self.reformatted.contains(&it.id))
            .collect())
    }

    /// Whoever wrote a line counts though it was indented later. So does whoever changed only its
    /// white space, since in a string or a Python block that is a real change.
    fn blame(&self) -> Result<Vec<Blamed>> {
        let (repo, code) = (&self.project.repo, self.code);
        let mut blamed = repo.blame(&code.path, &code.spans, &self.reformatted, Spaces::Ignored)?;
        for other in repo.blame(&code.path, &code.spans, &self.reformatted, Spaces::Count)? {
            match blamed.iter_mut().find(|known| known.id == other.id) {
                Some(known) if known.path == other.path => {
                    known.lines.extend(other.lines);
                    known.lines.sort_unstable();
                    known.lines.dedup();
                }
                Some(_) => {}
                None => blamed.push(other),
            }
        }
        blamed.retain(|it| self.is_known(it.id));
        Ok(blamed)
    }

    /// Blame puts those with most lines first. The latest change is kept however small it was.
    fn latest_first(&self, blamed: Vec<Blamed>) -> Result<Vec<(Blamed, Commit)>> {
        let mut ranked = Vec::new();
        for blamed in blamed {
            let commit = self.project.repo.commit(blamed.id)?;
            ranked.push((blamed, commit));
        }
        let latest = ranked.iter().map(|(_, commit)| commit.committed).max();
        ranked.sort_by_key(|(_, commit)| Some(commit.committed) != latest);
        Ok(ranked)
    }

    fn by_history(&mut self) -> Result<Vec<Commit>> {
        let repo = &self.project.repo;
        let mut commits = Vec::new();
        for id in repo.path_history(self.head, &[&self.code.path], Some(COMMITS * 4))? {
            if commits.len() > COMMITS {
                break;
            }
            let commit = repo.commit(id)?;
            if self.listed.contains(&id) || self.only_reformatted_files(&commit)? {
                self.reformatted.push(id);
            } else if self.is_known(id) {
                commits.push(commit);
            }
        }
        Ok(commits)
    }

    /// Where a shallow clone is cut off, one commit seems to have written everything.
    fn is_known(&self, id: Oid) -> bool {
        !self.project.repo.shallow_boundary().contains(&id)
    }

    fn only_reformatted_code(&self, commit: &Commit, blamed: &Blamed) -> Result<bool> {
        let repo = &self.project.repo;
        let Some((parent, old_path)) = &blamed.previous else {
            return Ok(false);
        };
        let old = repo.find(*parent, old_path)?.map(|file| file.id);
        let new = repo.find(blamed.id, &blamed.path)?.map(|file| file.id);
        let passes = |compared| self.only_reformatted(&blamed.path, [old, new], compared);
        if calls_itself_formatting(commit) {
            Ok(passes(Compared::Characters)? || passes(Compared::Lines(&blamed.lines))?)
        } else if self.code.spans.is_empty() {
            // What it deleted from the file has left no line to be blamed for.
            passes(Compared::Everything)
        } else {
            passes(Compared::Lines(&blamed.lines))
        }
    }

    fn only_reformatted_files(&self, commit: &Commit) -> Result<bool> {
        let repo = &self.project.repo;
        // Such a clone may lack the trees and files to compare.
        if repo.parent(commit).is_none() || repo.is_partial() {
            return Ok(false);
        }
        let mut changes = repo.changes(commit)?;
        changes.retain(|change| std::path::Path::new(&change.path).starts_with(&self.code.path));
        if changes.is_empty() || changes.len() > MAX_COMPARED_FILES {
            return Ok(false);
        }
        let compared = if calls_itself_formatting(commit) {
            Compared::Characters
        } else {
            Compared::Everything
        };
        for change in changes {
            let is_text = !change.is_submodule && !change.changes_mode;
            if !is_text
                || !self.only_reformatted(&change.path, [change.old, change.new], compared)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn only_reformatted(
        &self,
        path: &str,
        blobs: [Option<Oid>; 2],
        compared: Compared<'_>,
    ) -> Result<bool> {
        let [Some(old), Some(new)] = blobs else {
            return Ok(false);
        };
        let repo = &self.project.repo;
        Ok(match (repo.try_blob(old)?, repo.try_blob(new)?) {
            (Some(old), Some(new)) => {
                self.project
                    .tracker()
                    .is_reformatting(path, [&old, &new], compared)
            }
            _ => false,
        })
    }
}

fn calls_itself_formatting(commit: &Commit) -> bool {
    let subject = commit.raw_subject.to_lowercase();
    let mut words = subject.split(|c: char| !c.is_alphanumeric());
    words.any(|word| FORMATTING_WORDS.contains(&word))
}

fn listed_as_reformatting(project: &Project) -> Result<HashSet<Oid>> {
    let list = match project.committed_file(IGNORED_COMMITS)? {
        Some(file) if file.kind == FileKind::File => project.repo.try_blob(file.id)?,
        _ => None,
    };
    let list = String::from_utf8_lossy(list.as_deref().unwrap_or_default());
    let lines = list.trim_start_matches('\u{feff}').lines();
    Ok(lines
        .filter_map(|line| Oid::parse(line.split('#').next()?))
        .collect())
}

/// Whether the path is a file, both in the commit and on the disk.
fn can_be_blamed(project: &Project, head: Oid, path: &str) -> Result<bool> {
    if !project.repo.root().join(path).is_file() {
        return Ok(false);
    }
    let committed = project.repo.find(head, path)?;
    Ok(committed.is_some_and(|file| file.kind == FileKind::File))
}
