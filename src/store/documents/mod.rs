//! The documents that a project already has: on disk, or as a commit holds them. They are only read.

mod read;
mod walk;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;

use super::{FOLDER, Stamp, Store, name_in_store};
use crate::base::cache::Folders;
use crate::base::files::read_settings;
use crate::base::text::digest;
use crate::git::{FileKind, Oid, Repo, real_path};
use crate::model::in_place::{Role, Selection, path_from};
use crate::model::{Problem, ProblemCode, encoding, record, stays_inside};

pub use read::InPlace;

#[derive(Clone, Debug)]
pub struct DocumentFile {
    /// From the repository's root.
    pub path: String,
    pub role: Role,
    /// The symbolic links that lead to it, such as a CLAUDE.md that stands for AGENTS.md.
    pub aliases: Vec<String>,
    /// Where a commit is read, and not the disk.
    blob: Option<Oid>,
}

pub struct Documents {
    repo: Rc<Repo>,
    at: Option<Oid>,
    caches: Folders,
    /// For its config.
    shared: Store,
    found: RefCell<Option<Rc<Found>>>,
}

#[derive(Default)]
pub struct Found {
    /// In the order of their paths.
    pub files: Vec<DocumentFile>,
    /// What kept files from being seen.
    pub problems: Vec<Problem>,
    names: OnceCell<record::Names>,
}

impl Documents {
    pub fn new(repo: &Rc<Repo>, at: Option<Oid>, caches: Folders, shared: Store) -> Documents {
        Documents {
            repo: Rc::clone(repo),
            at,
            caches,
            shared,
            found: RefCell::default(),
        }
    }

    /// They are looked for once in a command.
    pub fn found(&self) -> Result<Rc<Found>> {
        if let Some(found) = &*self.found.borrow() {
            return Ok(Rc::clone(found));
        }
        let mut problems = Vec::new();
        let selection = self.selection(&mut problems);
        let files = match self.at {
            Some(commit) => self.in_commit(commit, &selection)?,
            None => self.on_disk(&selection, &mut problems)?,
        };
        let found = Rc::new(Found {
            files: files.into_values().collect(),
            problems,
            names: OnceCell::new(),
        });
        self.found.replace(Some(Rc::clone(&found)));
        Ok(found)
    }

    /// A stamp for each file. A record's links depend on which other records there are, so its stamp
    /// covers their paths too.
    pub fn stamps(&self, found: &Found) -> Vec<Stamp> {
        let records = digest(Vec::from_iter(found.record_paths()));
        let mut stamps = Vec::new();
        for file in &found.files {
            let name = file.path.clone();
            let mut stamp = match file.blob {
                Some(blob) => Stamp {
                    name,
                    value: digest(blob),
                    racy: false,
                },
                // Reading the file will meet the same failure, and report it.
                None => Stamp::at(self.repo.root(), &name).unwrap_or(Stamp {
                    name,
                    value: 0,
                    racy: true,
                }),
            };
            // A link decides which folder a file speaks for.
            stamp.value ^= digest(&file.aliases);
            if file.role == Role::Record {
                stamp.value ^= records;
            }
            stamps.push(stamp);
        }
        stamps
    }

    fn selection(&self, problems: &mut Vec<Problem>) -> Selection {
        // The project reports a config that cannot be read.
        let mut selection = self.shared.config().unwrap_or_default().documents;
        for name in record::FOLDER_SETTINGS {
            let folders = self.settings(name).and_then(|bytes| match bytes {
                Some(bytes) => record::configured_folders(name, &encoding::plain_text(&bytes)?),
                None => Ok(Vec::new()),
            });
            match folders {
                Ok(folders) => selection.record_folders.extend(folders),
                Err(problem) => problems.push(read::passed_over(problem, name)),
            }
        }
        selection
    }

    fn settings(&self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        let read = || match self.at {
            None => Ok(read_settings(self.repo.root(), name)?),
            Some(commit) => match self.repo.find(commit, name)? {
                Some(file) if file.kind == FileKind::File => self.repo.try_blob(file.id),
                _ => Ok(None),
            },
        };
        read().map_err(|error| read::unreadable(&format!("{error:#}")))
    }

    fn on_disk(&self, selection: &Selection, problems: &mut Vec<Problem>) -> Result<ByPath> {
        let role_of = selection.roles();
        let walked = walk::walk(&self.repo, &self.caches, digest(selection), &|path| {
            role_of(path).is_some()
        })?;
        for (folder, cause) in walked.unseen {
            let message = format!("cannot tell which documents this folder has: {cause}");
            let remedy = "make it readable, or add it to .gitignore";
            problems.push(Problem::warning(ProblemCode::CannotTell, 1, message, remedy).at(folder));
        }
        let mut files = ByPath::new();
        for path in &walked.files {
            add(&mut files, path, role_of(path), None);
        }
        let root = real_path(self.repo.root());
        for link in &walked.links {
            let real = real_path(&root.join(link));
            // A clone can carry a link that leads anywhere.
            if let Some(inside) = real.strip_prefix(&root).ok().and_then(|it| it.to_str())
                && real.symlink_metadata().is_ok_and(|it| it.is_file())
            {
                add_link(
                    &mut files,
                    link,
                    &inside.replace('\\', "/"),
                    role_of(link),
                    None,
                );
            }
        }
        self.remove_private(&mut files)?;
        Ok(files)
    }

    /// A clone can carry a link or a config that names `.env`. So a file that is no document by its
    /// own path is read only if it is this repository's, and git does not ignore it.
    fn remove_private(&self, files: &mut ByPath) -> Result<()> {
        let usual = Selection::default();
        let (usual_role, head) = (usual.roles(), self.repo.head());
        let mut unknown = Vec::new();
        for path in files.keys() {
            let is_committed = || match head {
                Some(head) => self.repo.find(head, path).map(|file| file.is_some()),
                None => Ok(false),
            };
            let is_usual = usual_role(path).is_some() && files[path].aliases.is_empty();
            if !is_usual && !is_committed()? {
                unknown.push(path.clone());
            }
        }
        let is_in_another_repository = |path: &String| {
            let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            folders.any(|folder| self.repo.root().join(folder).join(".git").exists())
        };
        let (mut private, mut own): (Vec<_>, Vec<_>) =
            unknown.into_iter().partition(is_in_another_repository);
        own.retain(|path| usual_role(path).is_none());
        private.extend(self.repo.ignored(&own)?.into_iter().map(|it| it.path));
        for path in private {
            files.remove(&path);
        }
        Ok(())
    }

    fn in_commit(&self, commit: Oid, selection: &Selection) -> Result<ByPath> {
        let role_of = selection.roles();
        let mut all = self.repo.files(commit, "")?;
        all.retain(|file| name_in_store(&file.path).is_none() && role_of(&file.path).is_some());
        let mut files = ByPath::new();
        for file in all.iter().filter(|file| file.kind == FileKind::File) {
            add(&mut files, &file.path, role_of(&file.path), Some(file.id));
        }
        for link in all.iter().filter(|file| file.kind == FileKind::Symlink) {
            let written = self.repo.try_blob(link.id)?.unwrap_or_default();
            if let Some(path) = path_from(&link.path, &String::from_utf8_lossy(&written))
                && let Some(target) = self.repo.find(commit, &path)?
                && target.kind == FileKind::File
            {
                let role = role_of(&link.path);
                add_link(&mut files, &link.path, &path, role, Some(target.id));
            }
        }
        Ok(files)
    }
}

impl DocumentFile {
    /// Whether it, or a link to it, is at this path or in this folder.
    pub fn is_in(&self, place: &str) -> bool {
        let mut names = self.aliases.iter().chain([&self.path]);
        names.any(|name| place == "." || Path::new(name).starts_with(place))
    }
}

impl Found {
    pub fn file(&self, path: &str) -> Option<&DocumentFile> {
        let position = self.files.binary_search_by(|it| it.path.as_str().cmp(path));
        position.ok().map(|position| &self.files[position])
    }

    pub fn file_or_alias(&self, path: &str) -> Option<&DocumentFile> {
        let has_alias = |file: &&DocumentFile| file.aliases.iter().any(|alias| alias == path);
        self.file(path)
            .or_else(|| self.files.iter().find(has_alias))
    }

    /// The file that holds the part with this name.
    pub fn file_of_part(&self, name: &str) -> Option<&DocumentFile> {
        self.file(name)
            .or_else(|| self.file(name.rsplit_once('#')?.0))
    }

    fn record_paths(&self) -> impl Iterator<Item = &str> {
        let records = self.files.iter().filter(|file| file.role == Role::Record);
        records.map(|file| file.path.as_str())
    }

    fn names(&self) -> &record::Names {
        self.names
            .get_or_init(|| record::Names::of(self.record_paths()))
    }
}

type ByPath = BTreeMap<String, DocumentFile>;

fn add(files: &mut ByPath, path: &str, role: Option<Role>, blob: Option<Oid>) {
    if let Some(role) = role {
        files.entry(path.to_owned()).or_insert(DocumentFile {
            path: path.to_owned(),
            role,
            aliases: Vec::new(),
            blob,
        });
    }
}

/// The file that a link leads to is read under its own path, and only once.
fn add_link(files: &mut ByPath, link: &str, target: &str, role: Option<Role>, blob: Option<Oid>) {
    if stays_inside(target) && !target.starts_with(FOLDER) && !target.contains(char::is_control) {
        add(files, target, role, blob);
    }
    if let Some(file) = files.get_mut(target) {
        file.aliases.push(link.to_owned());
    }
}
