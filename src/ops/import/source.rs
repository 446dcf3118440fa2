//! Finds and reads the files to import. It never writes, and follows no link.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{FORMATS, Format, Skipped};
use crate::base::error::Code;
use crate::git::real_path;
use crate::model::{encoding, name};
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

/// The files under the `typed` path, or all of the project's, by format. `named` is the only format to take.
pub fn find(
    project: &Project,
    typed: Option<&str>,
    named: Option<&str>,
) -> Result<Vec<(&'static Format, Vec<Found>)>> {
    let files = match typed {
        Some(typed) => files_under(project, typed)?,
        None => project_files(project)?,
    };
    let choice = Choice {
        typed,
        named,
        adr_folders: super::adr::configured_folders(project.repo.root()),
    };
    let mut groups: BTreeMap<usize, Vec<Found>> = BTreeMap::new();
    for (path, file) in files
        .into_iter()
        .filter(|(path, _)| name_in_store(path).is_none())
    {
        let found = Found { path, file };
        if let Some(format) = choice
            .format_of(&found)
            .filter(|_| found.file.symlink_metadata().is_ok())
        {
            groups.entry(format).or_default().push(found);
        }
    }
    Ok(groups
        .into_iter()
        .map(|(format, files)| (&FORMATS[format], files))
        .collect())
}

fn files_under(project: &Project, typed: &str) -> Result<BTreeMap<String, PathBuf>> {
    let (root, place) = (project.repo.root(), real_path(&project.absolute(typed)));
    if !place.exists() {
        return Err(
            Code::NotFound.because(format!("there is no {typed}"), "name a file or a folder")
        );
    }
    // Outside the repository, a tool's dot folder still tells the format.
    let is_dot_folder = |folder: &&Path| {
        folder
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let top = place
        .ancestors()
        .take(3)
        .find(is_dot_folder)
        .unwrap_or(&place);
    let base = if place.starts_with(root) {
        root
    } else {
        top.parent().unwrap_or(&place)
    };
    let mut files = BTreeMap::new();
    walk(
        &place,
        &slashed(place.strip_prefix(base).unwrap_or(&place)),
        &mut files,
    );
    Ok(files)
}

fn project_files(project: &Project) -> Result<BTreeMap<String, PathBuf>> {
    let root = project.repo.root();
    let mut files: BTreeMap<_, _> = project
        .repo
        .worktree_files()?
        .into_iter()
        .map(|path| (path.clone(), root.join(path)))
        .collect();
    for folder in TOOLS_FOLDERS
        .iter()
        .filter(|folder| real_path(&root.join(folder)).starts_with(root))
    {
        walk(&root.join(folder), folder, &mut files);
    }
    if let Some(home) = &project.settings.home {
        let mangled = slashed(root).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        walk(
            &home.join(".claude/projects").join(mangled).join("memory"),
            "~/.claude/memory",
            &mut files,
        );
    }
    Ok(files)
}

/// What the user said, and the project's settings, that tell a file's format.
struct Choice<'a> {
    typed: Option<&'a str>,
    named: Option<&'a str>,
    adr_folders: Vec<String>,
}

impl Choice<'_> {
    /// A position in `FORMATS`. A file in a format's own place is that format's; any other only by what was typed.
    fn format_of(&self, Found { path, file }: &Found) -> Option<usize> {
        let lower = format!("/{}", path.to_lowercase());
        let in_adr_folder = name::is_markdown(path)
            && self
                .adr_folders
                .iter()
                .any(|folder| path.starts_with(folder));
        let is_home =
            |format: &Format| (format.claims)(&lower) || format.name == "adr" && in_adr_folder;
        let is_lines = [".jsonl", ".ndjson"]
            .iter()
            .any(|ending| lower.ends_with(ending));
        let position = |name: &str| FORMATS.iter().position(|format| format.name == name);
        if let Some(named) = self.named {
            let is_readable = |typed| match named {
                "beads" | "jsonl" => is_lines || file.ends_with(typed),
                _ => name::is_markdown(path),
            };
            return position(named)
                .filter(|&index| is_home(&FORMATS[index]) || self.typed.is_some_and(is_readable));
        }
        FORMATS
            .iter()
            .position(is_home)
            .or_else(|| match self.typed? {
                _ if super::zecher::holds_many(&lower) => position("zecher"),
                typed if is_lines && file.file_name() == Path::new(typed).file_name() => {
                    position("jsonl")
                }
                _ => None,
            })
    }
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
        let skipped = |reason: String| Skipped {
            path: self.path.clone(),
            reason,
        };
        if !self
            .file
            .symlink_metadata()
            .is_ok_and(|found| found.is_file() && found.len() <= MAX_FILE_BYTES)
        {
            return Err(skipped(
                "it is a link, or over the limit of 256 MiB".to_owned(),
            ));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(&self.file)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .map_err(|error| skipped(error.to_string()))?;
        let text = encoding::plain_text(&bytes)
            .map_err(|problem| skipped(format!("{problem} ({})", problem.remedy)))?;
        if text.trim().is_empty() {
            Err(skipped("it is empty".to_owned()))
        } else {
            // On many Mac keyboards `#` takes Option, which turns the next space into a no-break one and spoils the heading.
            Ok(File {
                text: if name::is_markdown(&self.path) {
                    text.replace("#\u{a0}", "# ")
                } else {
                    text
                },
                path: self.path,
            })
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
        self.path
            .rsplit('/')
            .nth(1)
            .unwrap_or_default()
            .to_lowercase()
    }

    pub fn key(&self) -> String {
        self.path.to_lowercase()
    }

    /// Each line as JSON, with its place. Those that are not are listed as skipped.
    pub fn records(&self, harvest: &mut super::Harvest) -> Vec<(String, serde_json::Value)> {
        let lines = self
            .text
            .lines()
            .zip(1..)
            .filter(|(line, _)| !line.trim().is_empty());
        let parse = |(line, number): (&str, usize)| {
            let place = format!("{}:{number}", self.path);
            let record = serde_json::from_str::<serde_json::Value>(line)
                .ok()
                .filter(|record| record.is_object());
            if record.is_none() {
                harvest.skip(&place, "the line is not a JSON object");
            }
            Some((place, record?))
        };
        lines.filter_map(parse).collect()
    }
}
