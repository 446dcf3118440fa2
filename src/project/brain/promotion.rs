//! Copying an entry to the brain.

use std::path::Path;

use anyhow::{Context, Result};

use crate::base::error::Code;
use crate::base::files::write_atomically;
use crate::base::lock::FolderLock;
use crate::model::{Document, Entry, EntryId, Header, Problem, name, stays_inside};
use crate::project::Project;
use crate::store::{Scope, Store, Stored};

/// A copy that is ready to be written, once the user has approved it.
pub struct Promotion {
    pub copy: Stored,
    /// What the copy's file held when the promotion was worked out.
    found: Option<Vec<u8>>,
}

impl Promotion {
    /// `to` is the copy's path inside the brain. Without one, an earlier copy is brought up to
    /// date.
    pub fn of(project: &Project, original: &Stored, to: Option<&str>) -> Result<Promotion> {
        let brain = project.brain_store()?;
        must_be_promotable(original)?;
        // A credential is refused below, which is better than a copy with a hole in it.
        let entry = Entry {
            status: original.entry.status,
            ..original.as_written()
        };
        let earlier = match to {
            Some(_) => None,
            None => earlier_copy(project, &entry)?,
        };
        let name = match &earlier {
            Some(name) => name.clone(),
            None => new_file_name(brain, &entry, to)?,
        };
        let document = copy_of(project, &entry, to).map_err(Problem::into_error)?;
        let promotion = Promotion {
            copy: brain.check(&name, &document, None)?,
            found: brain.read(&name).map_err(Problem::into_error)?,
        };
        if promotion.replaces() && earlier.is_none() {
            return Err(Code::Conflict.because(
                format!("{} is there already", promotion.copy.path),
                "name another file with --to",
            ));
        }
        Ok(promotion)
    }

    /// Whether an earlier copy differs, and will be overwritten.
    pub fn replaces(&self) -> bool {
        let bytes = self.copy.document.to_bytes();
        self.found.as_ref().is_some_and(|found| *found != bytes)
    }

    /// Returns the brain's path if it had to be created.
    pub fn apply(&self, project: &Project) -> Result<Option<String>> {
        let brain = project.brain_store()?;
        if let Some(root) = brain.root().filter(|_| brain.is_foreign()) {
            self.write_into_foreign(brain, root)?;
            return Ok(None);
        }
        let created = project.create_missing_brain()?;
        project.write(Scope::Brain, |transaction| {
            self.must_be_as_found(brain)?;
            transaction.put(&self.copy)
        })?;
        Ok(created)
    }

    /// A transaction would refuse a folder in another tool's layout, or make it a store.
    fn write_into_foreign(&self, brain: &Store, root: &Path) -> Result<()> {
        let _lock = FolderLock::acquire(root, ".git-memory.lock")
            .with_context(|| format!("cannot lock {}", brain.path("")))?;
        self.must_be_as_found(brain)?;
        let file = root.join(&self.copy.name);
        // A link reads as no file, and would be replaced.
        if file.is_symlink() {
            return Err(brain.link(&self.copy.name).into_error());
        }
        write_atomically(&file, &self.copy.document.to_bytes())
            .with_context(|| format!("cannot write {}", self.copy.path))
    }

    /// The user approved replacing what was there then, and nothing that was written since.
    fn must_be_as_found(&self, brain: &Store) -> Result<()> {
        let now = brain.read(&self.copy.name).map_err(Problem::into_error)?;
        if now == self.found || now == Some(self.copy.document.to_bytes()) {
            return Ok(());
        }
        Err(Code::Conflict.because(
            format!("{} has changed in the meantime", self.copy.path),
            "promote the entry again",
        ))
    }
}

/// The id of an entry's copy, which is the same each time that it is promoted.
pub(super) fn copy_id(original: &EntryId) -> EntryId {
    EntryId::derived_from(&format!("brain\0{original}"))
}

fn must_be_promotable(original: &Stored) -> Result<()> {
    let (scope, kind) = (original.scope, &original.entry.kind);
    if scope != Scope::Brain && kind.is_knowledge() {
        return Ok(());
    }
    Err(Code::Invalid.because(
        format!("a {} {kind} cannot be promoted", scope.name()),
        "promote a lesson, a pattern or the like",
    ))
}

/// The name of the file that the entry was copied to before.
fn earlier_copy(project: &Project, entry: &Entry) -> Result<Option<String>> {
    let mut rows = project.index().with_id(&copy_id(&entry.id))?;
    rows.retain(|row| row.scope == Scope::Brain);
    Ok(rows.pop().map(|row| row.name))
}

fn new_file_name(brain: &Store, entry: &Entry, to: Option<&str>) -> Result<String> {
    let is_read = |to| name::is_entry(to) || brain.is_foreign() && name::is_markdown(to);
    match to {
        Some(to) if is_read(to) && stays_inside(to) => Ok(to.to_owned()),
        None if !brain.is_foreign() => {
            let id = copy_id(&entry.id);
            Ok(name::file_name(&entry.kind, &entry.title, &id))
        }
        _ => Err(Code::Usage.because(
            "the copy needs a Markdown file's path inside the brain",
            "give one with --to, such as lessons/retries.md",
        )),
    }
}

fn copy_of(project: &Project, entry: &Entry, to: Option<&str>) -> Result<Document, Problem> {
    // With no `..` here, a new field does not compile until someone has decided whether it travels.
    let Entry {
        id,
        kind,
        title,
        status,
        tags,
        created,
        author,
        body,
        // These mean nothing in another project.
        label: _,
        links: _,
        anchors: _,
        rules: _,
        fields: _,
        // A pin in the brain would be in the brief of every project.
        pinned: _,
        // The history of the original's file.
        confirmed: _,
        closed: _,
        reason: _,
        flaws: _,
    } = entry;
    let header = Header {
        id: &copy_id(id),
        status: *status,
        created: created.unwrap_or(project.now()),
        author: &author.clone().unwrap_or_else(|| project.repo.user_name()),
    };
    let mut document = Document::new(&header, title, body)?;
    // The folder that the user chose need not name the type.
    if to.is_some() {
        document.set("type", kind.name())?;
    }
    document.set_list("tags", tags)?;
    let folder = project.repo.root().file_name().unwrap_or_default();
    document.set("source", &format!("{}#{id}", folder.to_string_lossy()))?;
    Ok(document)
}
