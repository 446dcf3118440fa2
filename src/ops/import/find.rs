//! Finds the files to import, and tells their formats. It never writes, and follows no link.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::format::{Folder, Format, PointedTo};
use super::formats::FORMATS;
use super::item::Output;
use crate::base::error::Code;
use crate::base::text::count;
use crate::git::real_path;
use crate::model::{record, stays_inside};
use crate::project::{Project, slashed};
use crate::store::name_in_store;

const LINKED_FOLDER: &str =
    "it leads through a link, which is followed only if you name the folder";

/// Each file's place on the disk, by the path that stands for it in reports and ids.
type Files = BTreeMap<String, Place>;

pub struct Place {
    pub path: PathBuf,
    /// Its entries go to the local store.
    pub is_private: bool,
    /// Its format does not own it, so it is read only because someone has named it.
    pub is_named: bool,
}

/// Which files to look for.
#[derive(Default)]
pub struct Search<'a> {
    /// With none, all of the project's files.
    pub typed: Option<&'a str>,
    /// The only format to take.
    pub format: Option<&'a str>,
    /// The files that earlier imports named, each with the name of its format.
    pub named_before: HashMap<&'a str, &'a str>,
}

impl From<PathBuf> for Place {
    fn from(path: PathBuf) -> Place {
        Place {
            path,
            is_private: false,
            is_named: false,
        }
    }
}

pub struct FilesOfFormat {
    pub format: &'static dyn Format,
    pub files: Files,
    configured_folders: Vec<String>,
}

/// The files, by format. Folders and settings that cannot be read are listed as skipped.
pub fn find(
    project: &Project,
    search: &Search<'_>,
    output: &mut Output,
) -> Result<Vec<FilesOfFormat>> {
    let (typed, named_format) = (search.typed, search.format);
    let mut groups = Vec::new();
    for &format in FORMATS {
        if named_format.is_none_or(|named| named == format.name()) {
            groups.push(FilesOfFormat {
                format,
                files: Files::new(),
                configured_folders: format.configured_folders(project.repo.root(), output),
            });
        }
    }
    let typed_place = typed.map(|typed| real_path(&project.absolute(typed)));
    let files = match typed.zip(typed_place.as_deref()) {
        Some((typed, place)) => files_at(project, typed, place, output)?,
        None => files_of_project(project, &mut groups, output)?,
    };

    for (path, mut place) in files {
        if name_in_store(&path).is_some() {
            continue;
        }
        let lower = format!("/{}", path.to_lowercase());
        let mut chosen = groups.iter().position(|group| group.owns(&path, &lower));
        place.is_named = chosen.is_none();
        if chosen.is_none()
            && let Some(typed_place) = &typed_place
        {
            let file = PointedTo {
                path: &lower,
                is_named: place.path == *typed_place,
            };
            chosen = groups.iter().position(|group| match named_format {
                Some(_) => group.format.accepts(&file),
                None => group.format.recognizes(&file),
            });
        } else if chosen.is_none()
            && let Some(&name) = search.named_before.get(path.as_str())
        {
            let mut formats = groups.iter().map(|group| group.format);
            chosen = formats.position(|it| it.name() == name && it.reads_files_alone());
        }
        if chosen.is_none() && hides_sources(project, &groups, &path, &place.path) {
            output.skip(&path, LINKED_FOLDER);
        }
        // Git also lists the tracked files that have been deleted.
        if let Some(index) = chosen
            && !place
                .path
                .symlink_metadata()
                .is_err_and(|error| is_absence(&error))
        {
            groups[index].files.insert(path, place);
        }
    }
    groups.retain(|group| !group.files.is_empty());
    if typed.is_some()
        && groups.len() > 1
        && let Some(rest) = groups.pop_if(|group| group.format.is_last_resort())
    {
        let (files, format) = (count(rest.files.len(), "other file"), rest.format.name());
        let reason = format!("{files} in it, which --from {format} imports");
        output.skip(typed.unwrap_or_default(), reason);
    }
    Ok(groups)
}

impl FilesOfFormat {
    fn owns(&self, path: &str, lower: &str) -> bool {
        let mut folders = self.configured_folders.iter();
        self.format.owns(lower) || folders.any(|folder| record::is_among_records_in(folder, path))
    }
}

/// Whether this is a link in the place of a format's folder, to one that is not searched anyway.
fn hides_sources(project: &Project, groups: &[FilesOfFormat], path: &str, place: &Path) -> bool {
    let is_searched = |folder: &str| {
        let file = format!("{folder}/0001-any.md");
        let lower = format!("/{}", file.to_lowercase());
        groups.iter().any(|group| group.owns(&file, &lower))
    };
    if !is_searched(path) || !place.is_symlink() || place.is_file() {
        return false;
    }
    let target = real_path(place);
    let inside = target.strip_prefix(project.repo.root());
    !inside.is_ok_and(|inside| is_searched(&slashed(inside)))
}

fn files_at(project: &Project, typed: &str, place: &Path, output: &mut Output) -> Result<Files> {
    let cannot_read = || format!("cannot read {typed}");
    match place.metadata() {
        Ok(metadata) if metadata.is_dir() => {
            place.read_dir().with_context(cannot_read)?;
        }
        Ok(_) => {}
        Err(error) if is_absence(&error) => {
            let message = format!("there is no {typed}");
            return Err(Code::NotFound.because(message, "name a file or a folder"));
        }
        Err(error) => return Err(error).with_context(cannot_read),
    }
    let mut files = Files::new();
    walk(
        place,
        &shown(project.repo.root(), place),
        &mut files,
        output,
    );
    Ok(files)
}

/// Outside the repository a path begins with the last name that the user typed, or with a tool's
/// dot folder just above it, which still tells the format.
fn shown(root: &Path, place: &Path) -> String {
    if let Ok(inside) = place.strip_prefix(root) {
        return slashed(inside);
    }
    let top = place
        .ancestors()
        .take(3)
        .find(|folder| is_dot_folder(folder));
    let base = top.unwrap_or(place).parent().unwrap_or(place);
    slashed(place.strip_prefix(base).unwrap_or(place))
}

fn is_dot_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

fn files_of_project(
    project: &Project,
    groups: &mut [FilesOfFormat],
    output: &mut Output,
) -> Result<Files> {
    let root = project.repo.root();
    let mut files = Files::new();
    for path in project.repo.worktree_files()? {
        let place = root.join(&path);
        files.insert(path, place.into());
    }
    for group in groups {
        for folder in &group.configured_folders {
            let place = root.join(folder);
            if stays_inside(folder) && !real_path(&place).starts_with(root) {
                files.remove(folder);
                output.skip(folder, LINKED_FOLDER);
            }
        }
        for folder in group.format.folders() {
            let place = root.join(folder);
            // A link on the way could lead to anything on this machine.
            if real_path(&place).starts_with(root) {
                walk(&place, folder, &mut files, output);
            } else if place.exists() {
                files.remove(*folder);
                output.skip(folder, LINKED_FOLDER);
            }
        }
        for folder in group.format.folders_on_machine(project, output) {
            add_folder(&folder, &mut files, output);
            group.configured_folders.push(folder.shown);
        }
    }
    Ok(files)
}

/// Several folders may be shown as one, and then the first to have a name keeps it.
fn add_folder(folder: &Folder, files: &mut Files, output: &mut Output) {
    let mut found = Files::new();
    walk(&folder.place, &folder.shown, &mut found, output);
    for (path, mut place) in found {
        place.is_private = folder.is_private;
        match files.get(&path) {
            Some(first) if first.path != place.path => {
                let reason = format!("{} has the same name", first.path.display());
                output.skip(&place.path.to_string_lossy(), reason);
            }
            _ => drop(files.insert(path, place)),
        }
    }
}

/// Adds the file at `place`, or every file under it.
fn walk(place: &Path, shown: &str, files: &mut Files, output: &mut Output) {
    if let Err(error) = try_walk(place, shown, files, output)
        && !is_absence(&error)
    {
        output.skip(shown, format!("it cannot be read: {error}"));
    }
}

fn try_walk(place: &Path, shown: &str, files: &mut Files, output: &mut Output) -> io::Result<()> {
    if !place.symlink_metadata()?.is_dir() {
        files.insert(shown.to_owned(), place.to_owned().into());
        return Ok(());
    }
    for item in place.read_dir()? {
        let name = item?.file_name();
        if name != ".git" && name != "node_modules" {
            let path = format!("{shown}/{}", name.to_string_lossy());
            walk(
                &place.join(name),
                path.trim_start_matches('/'),
                files,
                output,
            );
        }
    }
    Ok(())
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_does_not_depend_on_the_machine() {
        for (place, path) in [
            ("/project/doc/adr", "doc/adr"),
            ("/elsewhere/my/notes", "notes"),
            ("/elsewhere/.serena/memories/a.md", ".serena/memories/a.md"),
        ] {
            assert_eq!(shown(Path::new("/project"), Path::new(place)), path);
        }
    }
}
