//! Gives out labels such as `M2-T3`. A new one is higher than any that this clone can see, or has
//! given out.

use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::error::Code;
use crate::base::files::write_atomically;
use crate::base::lock::FolderLock;
use crate::base::remedy::{Command, remedy};
use crate::git::{File, FileKind, Oid};
use crate::index::Filter;
use crate::model::label::{Label, Series};
use crate::model::{Kind, Problem, ProblemCode, name};
use crate::project::{Project, slashed};
use crate::store::{FOLDER, Scan, Scope, Store, Stored, name_in_store};

/// Holds the lock that all worktrees of a clone share. Take it before the store's, and keep it
/// until the labelled entry is written.
pub struct Labels<'a> {
    project: &'a Project,
    _lock: FolderLock,
}

impl<'a> Labels<'a> {
    pub fn lock(project: &'a Project) -> Result<Labels<'a>> {
        let folder = project.repo.common_dir();
        let _lock = FolderLock::acquire(folder, "memory-labels.mutex")
            .with_context(|| format!("cannot lock {} to give out a label", folder.display()))?;
        Ok(Labels { project, _lock })
    }

    /// Writes the next label of a series into an entry's document.
    pub fn assign(&self, stored: &mut Stored, series: &Series) -> Result<()> {
        let mut issued = Issued::read(self.project.repo.common_dir())?;
        let highest = Search::highest(self.project, series)
            .context("cannot tell which labels are taken")?
            .max(issued.highest(series));
        let Some(number) = highest.checked_add(1) else {
            return Err(Code::Limit.because(
                format!("no label comes after {}{highest}", series.as_str()),
                format!(
                    "give that entry a lower one, and delete {}",
                    issued.file.display()
                ),
            ));
        };
        let series = series.clone();
        let label = Label { series, number };
        issued.record(&label)?;
        log::debug!("the next label is {label}");
        label
            .write(&mut stored.document)
            .map_err(Problem::into_error)
    }
}

/// The highest number given out in each series. It covers entries that were stashed, deleted, or
/// on a branch that is gone.
struct Issued {
    file: PathBuf,
    numbers: BTreeMap<String, u32>,
}

impl Issued {
    fn read(git_folder: &Path) -> Result<Issued> {
        let file = git_folder.join("memory-labels.json");
        let numbers = match std::fs::read(&file) {
            Ok(bytes) => serde_json::from_slice(&bytes).unwrap_or_else(|error| {
                log::warn!("{} is damaged, and begins anew: {error}", file.display());
                BTreeMap::new()
            }),
            Err(error) if error.kind() == ErrorKind::NotFound => BTreeMap::new(),
            Err(error) => return Err(error).context(format!("cannot read {}", file.display())),
        };
        Ok(Issued { file, numbers })
    }

    fn highest(&self, series: &Series) -> u32 {
        self.numbers.get(series.as_str()).copied().unwrap_or(0)
    }

    fn record(&mut self, label: &Label) -> Result<()> {
        let series = label.series.as_str().to_owned();
        self.numbers.insert(series, label.number);
        let read_only = [ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem];
        match write_atomically(&self.file, &serde_json::to_vec(&self.numbers)?) {
            // A sandbox may keep git's folder read-only. The entry itself then shows its label.
            Err(error) if read_only.contains(&error.kind()) => {
                log::warn!(
                    "{label} is not recorded in {}: {error}",
                    self.file.display()
                );
                Ok(())
            }
            written => written.with_context(|| format!("cannot write {}", self.file.display())),
        }
    }
}

/// Looks for the highest number of a series: in this work tree, in the others, and at the tip of
/// every branch.
///
/// An entry keeps its label, so each file name is read only where it is first met. A file that
/// cannot be read at all stops the search, unless it lies in the folder of another type.
struct Search<'a> {
    series: &'a Series,
    highest: u32,
    names_seen: HashSet<String>,
}

impl<'a> Search<'a> {
    fn highest(project: &Project, series: &'a Series) -> Result<u32> {
        let mut search = Search {
            series,
            highest: 0,
            names_seen: HashSet::new(),
        };
        search.in_index(project)?;
        // The index lacks the broken files.
        search.in_store(project.shared()).map_err(refusal)?;
        search.in_other_worktrees(project)?;
        search.on_branches(project)?;
        Ok(search.highest)
    }

    fn in_index(&mut self, project: &Project) -> Result<()> {
        let rows = project.index().list(&Filter {
            all: true,
            scopes: vec![Scope::Project],
            ..Filter::default()
        })?;
        for row in rows {
            self.count(row.label.as_deref().and_then(Label::parse));
            self.names_seen.insert(row.name);
        }
        Ok(())
    }

    fn in_other_worktrees(&mut self, project: &Project) -> Result<()> {
        for root in project.repo.other_worktrees()? {
            let folder = root.join(FOLDER);
            let shown = slashed(&folder);
            // Git goes on listing a worktree that was deleted. What it gave out is in `Issued`.
            if folder
                .try_exists()
                .with_context(|| format!("cannot read {shown}"))?
            {
                let store = Store::in_folder(Scope::Project, folder, shown);
                self.in_store(&store).map_err(refusal)?;
            }
        }
        Ok(())
    }

    fn on_branches(&mut self, project: &Project) -> Result<()> {
        let repo = &project.repo;
        let mut stores_seen = HashSet::new();
        // Only the first tip's store is listed whole. Of the others, what differs from it will do.
        let mut first = None;
        for tip in repo.branch_tips()? {
            let Some(folder) = repo.find(tip, FOLDER)? else {
                continue;
            };
            if !stores_seen.insert(folder.id) {
                continue;
            }
            let mut files = Vec::new();
            for change in repo.diff(first, Some(tip), |top| top == FOLDER)? {
                if let Some(id) = change.new
                    && name_in_store(&change.path).is_some_and(name::is_entry)
                {
                    let (path, kind) = (change.path, FileKind::File);
                    files.push(File { path, id, kind });
                }
            }
            self.in_store(&Store::of_files(repo, files))
                .map_err(|problem| refusal_for_commit(problem, tip))?;
            first = first.or(Some(tip));
        }
        Ok(())
    }

    fn in_store(&mut self, store: &Store) -> Result<(), Problem> {
        let Scan {
            stamps,
            problems: unseen,
        } = store.scan();
        let root = store.path("");
        for problem in unseen {
            let name = problem.path.strip_prefix(&root).unwrap_or_default();
            if problem.code == ProblemCode::Unreadable && self.may_be_in(name) {
                return Err(problem);
            }
        }
        let mut names: Vec<String> = stamps.into_iter().map(|stamp| stamp.name).collect();
        names.retain(|name| self.names_seen.insert(name.clone()));
        let labels = store.load_each(&names, |loaded| {
            loaded.map(|found| found.and_then(|stored| Label::of(&stored.entry)))
        });
        for (name, label) in names.iter().zip(labels) {
            match label {
                Ok(label) => self.count(label),
                Err(_) => self.in_broken_file(store, name)?,
            }
        }
        Ok(())
    }

    fn in_broken_file(&mut self, store: &Store, name: &str) -> Result<(), Problem> {
        match store.read(name) {
            Ok(bytes) => {
                let bytes = bytes.unwrap_or_default();
                self.count(Label::in_broken_file(&String::from_utf8_lossy(&bytes)));
                Ok(())
            }
            // A file that is too large to be an entry has no label.
            Err(problem) if problem.code == ProblemCode::Limit || !self.may_be_in(name) => Ok(()),
            Err(problem) => Err(problem),
        }
    }

    /// Whether a label of the series could be in this file or folder of a store.
    fn may_be_in(&self, name: &str) -> bool {
        let top = name.split('/').find(|part| !part.is_empty());
        match (top.and_then(Kind::parse), self.series.kind()) {
            (Some(folder), Some(kind)) => folder.kind == kind || folder.kind.is_custom(),
            _ => true,
        }
    }

    fn count(&mut self, labels: impl IntoIterator<Item = Label>) {
        for label in labels {
            if label.series == *self.series {
                self.highest = self.highest.max(label.number);
            }
        }
    }
}

fn refusal(problem: Problem) -> anyhow::Error {
    Code::Io.because(problem.to_string(), problem.remedy)
}

/// A partial clone may lack many of a branch's files, and one command fetches them all.
fn refusal_for_commit(problem: Problem, commit: Oid) -> anyhow::Error {
    let message = format!("in the commit {}, {problem}", commit.short());
    let mut remedy = problem.remedy;
    if problem.code == ProblemCode::Unreadable {
        let read_all = Command::git("grep --count label:")
            .value(commit)
            .words("--");
        remedy = remedy![
            remedy,
            "; in a partial clone, ",
            read_all.value(format!(":/{FOLDER}")),
            " fetches all such files"
        ];
    }
    Code::Git.because(message, remedy)
}
