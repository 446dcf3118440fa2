//! Finds and reads the files to import. It never writes, and follows no link.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{FORMATS, Format, Skipped};
use crate::entry::{encoding, name};
use crate::error::Code;
use crate::project::{Project, slashed};
use crate::store::name_in_store;

const MAX_FILE_BYTES: u64 = 256 << 20;
/// People often keep these out of git.
const TOOLS_FOLDERS: [&str; 8] = [
    ".agents/memory",
    ".bmad/memory",
    ".zerochat",
    ".mnemonics",
    ".claude/memory",
    ".serena/memories",
    ".beads",
    "memory-bank",
];

pub struct Found {
    /// From the repository's root. Outside it, from the folder that was named, so that it is the same on any machine.
    path: String,
    file: PathBuf,
}

pub struct File {
    pub path: String,
    /// With `\n` line ends.
    pub text: String,
}

pub fn find(
    project: &Project,
    typed: Option<&str>,
    named: Option<&str>,
) -> Result<Vec<(&'static Format, Vec<Found>)>> {
    let (root, mut files) = (project.repo.root(), BTreeMap::new());
    if let Some(typed) = typed {
        let place = crate::git::real_path(&project.absolute(typed));
        if !place.exists() {
            return Err(Code::NotFound.because(format!("there is no {typed}"), "name a file or a folder"));
        }
        let marked = place
            .ancestors()
            .take(3)
            .find(|folder| folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
        let base =
            if place.starts_with(root) { root } else { marked.unwrap_or(&place).parent().unwrap_or(&place) };
        walk(&place, &slashed(place.strip_prefix(base).unwrap_or(&place)), &mut files);
    } else {
        files.extend(project.repo.worktree_files()?.into_iter().map(|path| (path.clone(), root.join(path))));
        for folder in
            TOOLS_FOLDERS.iter().filter(|folder| crate::git::real_path(&root.join(folder)).starts_with(root))
        {
            walk(&root.join(folder), folder, &mut files);
        }
        let mangled = slashed(root).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        dirs::home_dir().into_iter().for_each(|home| {
            walk(&home.join(".claude/projects").join(&mangled).join("memory"), "~/.claude/memory", &mut files)
        });
    }
    let adr_folders = super::adr::configured_folders(root);
    let mut groups: BTreeMap<usize, Vec<Found>> = BTreeMap::new();
    for (path, file) in files.into_iter().filter(|(path, _)| name_in_store(path).is_none()) {
        let lower = format!("/{}", path.to_lowercase());
        let is_its_own = |format: &Format| {
            (format.claims)(&lower)
                || format.name == "adr"
                    && name::is_markdown(&path)
                    && adr_folders.iter().any(|folder| path.starts_with(folder))
        };
        let is_log = typed.is_some() && super::zecher::holds_many(&lower);
        let is_lines = [".jsonl", ".ndjson"].iter().any(|ending| lower.ends_with(ending));
        let format = match (typed, named) {
            (Some(_), Some(named)) => FORMATS.iter().position(|format| {
                format.name == named
                    && (is_its_own(format)
                        || if ["beads", "jsonl"].contains(&named) {
                            is_lines || file.ends_with(typed.unwrap_or_default())
                        } else {
                            name::is_markdown(&path)
                        })
            }),
            (None, Some(named)) => {
                FORMATS.iter().position(|format| format.name == named && is_its_own(format))
            }
            _ => FORMATS.iter().position(|format| {
                is_its_own(format)
                    || format.name == "zecher" && is_log && !FORMATS.iter().any(is_its_own)
                    || format.name == "jsonl"
                        && is_lines
                        && typed.is_some_and(|typed| file.file_name() == Path::new(typed).file_name())
            }),
        };
        if let Some(format) = format.filter(|_| file.symlink_metadata().is_ok()) {
            groups.entry(format).or_default().push(Found { path, file });
        }
    }
    Ok(groups.into_iter().map(|(format, files)| (&FORMATS[format], files)).collect())
}

fn walk(place: &Path, shown: &str, files: &mut BTreeMap<String, PathBuf>) {
    match place.symlink_metadata() {
        Ok(found) if found.is_dir() => {
            for name in place
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|item| item.file_name())
                .filter(|name| name != ".git" && name != "node_modules")
            {
                walk(
                    &place.join(&name),
                    format!("{shown}/{}", name.to_string_lossy()).trim_start_matches('/'),
                    files,
                );
            }
        }
        Ok(_) => drop(files.insert(shown.to_owned(), place.to_owned())),
        Err(_) => {}
    }
}

impl Found {
    pub fn read(self) -> Result<File, Skipped> {
        let skipped = |reason: String| Skipped { path: self.path.clone(), reason };
        if !self.file.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_FILE_BYTES) {
            return Err(skipped("it is a link, or over the limit of 256 MiB".to_owned()));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(&self.file)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .map_err(|error| skipped(error.to_string()))?;
        let text = encoding::plain_text(&bytes)
            .map_err(|problem| skipped(format!("{problem} ({})", problem.hint)))?;
        if text.trim().is_empty() {
            Err(skipped("it is empty".to_owned()))
        } else {
            Ok(File { path: self.path, text })
        }
    }
}

impl File {
    /// In lower case, without folders and ending.
    pub fn stem(&self) -> String {
        name::stem(&self.path).to_lowercase()
    }

    /// The folder that it is in, in lower case.
    pub fn folder(&self) -> String {
        self.path.rsplit('/').nth(1).unwrap_or_default().to_lowercase()
    }

    pub fn key(&self) -> String {
        self.path.to_lowercase()
    }

    /// Each line as JSON, with its place. Those that are not are listed as skipped.
    pub fn records(&self, harvest: &mut super::Harvest) -> Vec<(String, serde_json::Value)> {
        let lines = self.text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let parse = |(line, number): (&str, usize)| {
            let (place, record) = (
                format!("{}:{number}", self.path),
                serde_json::from_str::<serde_json::Value>(line).ok().filter(|record| record.is_object()),
            );
            record.is_none().then(|| harvest.skip(&place, "the line is not a JSON object"));
            Some((place, record?))
        };
        lines.filter_map(parse).collect()
    }
}
