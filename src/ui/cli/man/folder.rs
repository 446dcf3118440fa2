//! Our pages in one of man's folders.
//!
//! Each page that we write begins with a comment that holds a hash of the folder's path. A package
//! may be built from such pages, but it puts them in another folder, so they are not taken for ours.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::pages::{EXAMPLES_HEADING, ManPage};
use super::places::resolved;
use crate::base::files::read_plain;
use crate::base::text::short_hash;

const MAX_PAGE_BYTES: u64 = 1 << 20;
/// How the pages of the versions that wrote no comment begin.
const EARLIER_OPENING: &str = r".ie \n(.g .ds Aq";

/// Replaces the pages, and removes those that we wrote for commands that no longer have one.
pub fn write(folder: &Path, pages: &[ManPage]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    remove_ours(folder)?;
    let signature = signature(folder);
    for page in pages {
        let file = folder.join(&page.file_name);
        // Writing through a link would change the file of the package that it leads to.
        if file.is_symlink() {
            fs::remove_file(&file)?;
        }
        fs::write(file, format!("{signature}{}", page.text))?;
    }
    Ok(())
}

/// Returns how many there were.
pub fn remove_ours(folder: &Path) -> io::Result<usize> {
    let mut count = 0;
    for file in files(folder)? {
        if is_ours(&file, folder)? {
            fs::remove_file(file)?;
            count += 1;
        }
    }
    Ok(count)
}

/// Whether the folder has a page about git-memory that someone else put there.
pub fn has_foreign_pages(folder: &Path) -> io::Result<bool> {
    for file in files(folder)? {
        if !is_ours(&file, folder)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn is_up_to_date(folder: &Path, pages: &[ManPage]) -> io::Result<bool> {
    let signature = signature(folder);
    for page in pages {
        if read(&folder.join(&page.file_name))? != format!("{signature}{}", page.text) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn signature(folder: &Path) -> String {
    let place = short_hash(resolved(folder).to_string_lossy().as_bytes(), 16);
    format!(".\\\" Installed by git-memory, which may replace it. Place: {place}\n")
}

fn is_ours(file: &Path, folder: &Path) -> io::Result<bool> {
    let text = read(file)?;
    // Those versions were never packaged, and their pages had no examples.
    let is_from_earlier_version =
        text.starts_with(EARLIER_OPENING) && !text.contains(EXAMPLES_HEADING);
    Ok(text.starts_with(&signature(folder)) || is_from_earlier_version)
}

/// A link, or a file that is missing, reads as empty.
fn read(file: &Path) -> io::Result<String> {
    let bytes = read_plain(file, MAX_PAGE_BYTES)?.unwrap_or_default();
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The pages about git-memory, compressed ones too.
fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing?,
    };
    let mut files = Vec::new();
    for item in listing {
        let item = item?;
        let name = item.file_name().to_string_lossy().into_owned();
        if name.starts_with("git-memory.") || name.starts_with("git-memory-") {
            files.push(item.path());
        }
    }
    Ok(files)
}
