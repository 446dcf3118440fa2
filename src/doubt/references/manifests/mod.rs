//! The scripts that a project defines, in the files that each runner reads.
//!
//! A reader defines only what a file spells out, since only that can be reported later. Whatever
//! else might run, it allows, by a pattern if it cannot tell the name.

mod just;
mod make;
mod mise;
mod nox;
mod packages;
mod programs;
mod python;
mod rake;
mod tables;
mod task;
mod tox;

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{folders_above, joined};
use super::sorts::{file_name, folder_of};
use crate::model::citations::Runner;
use crate::model::markdown::is_conflict_marker;

/// These serve the folder that their path begins in.
const TUCKED_AWAY: [&str; 6] = [
    ".cargo/config",
    ".cargo/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
    ".mise/config.toml",
    "mise/config.toml",
];

#[derive(Default)]
pub struct Scripts {
    /// What each one does, as its file says it. That is empty where it is not read.
    pub bodies: BTreeMap<String, String>,
    /// What may also run, such as an installed program. A `%` stands for anything.
    possible: BTreeSet<String>,
    includes: Vec<Include>,
    is_unreadable: bool,
}

/// Other manifests, whose scripts become those of the one that names them.
struct Include {
    /// A `%` stands for anything.
    path: String,
    /// The runner looks there by itself, so it means nothing if no file is there.
    is_implied: bool,
}

/// Whether a runner reads the file at this path.
pub fn is_for(runner: Runner, path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    let name = name.trim_start_matches('.');
    let is_yaml = name.ends_with(".yml") || name.ends_with(".yaml");
    match runner {
        _ if path.ends_with('/') => false,
        Runner::Npm | Runner::Yarn => name == "package.json" || packages::is_server(path),
        Runner::Deno => ["deno.json", "deno.jsonc", "package.json"].contains(&name),
        Runner::Composer => name == "composer.json",
        Runner::Make => {
            name.contains("makefile")
                || [".inc", ".mak", ".make", ".mk"]
                    .iter()
                    .any(|it| name.ends_with(it))
        }
        Runner::Just => name.ends_with("justfile") || name.ends_with(".just"),
        Runner::Mise => {
            mise::file_task(path).is_some()
                || name.ends_with(".toml") && (path.contains("mise") || path.contains("task"))
        }
        Runner::Task => is_yaml && path.to_lowercase().contains("task"),
        Runner::Poe => {
            name == "pyproject.toml"
                || name.ends_with("tasks.toml")
                || ["poe_tasks.json", "poe_tasks.yaml"].contains(&name)
        }
        Runner::Python => ["pyproject.toml", "hatch.toml", "pixi.toml"].contains(&name),
        Runner::Tox => ["tox.ini", "tox.toml", "pyproject.toml", "setup.cfg"].contains(&name),
        Runner::Nox => name == "noxfile.py",
        Runner::Rake => ["rakefile", "rakefile.rb"].contains(&name) || name.ends_with(".rake"),
        Runner::Cargo => path.ends_with(".cargo/config.toml") || path.ends_with(".cargo/config"),
    }
}

/// Whether a manifest in another folder may bring its scripts to the one at hand.
pub fn may_be_included(runner: Runner, path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    match runner {
        Runner::Make | Runner::Just => !["makefile", "justfile"].contains(&name.as_str()),
        Runner::Mise | Runner::Task | Runner::Rake => true,
        _ => false,
    }
}

/// Whether a command in `file` reads this manifest without being sent to another folder.
pub fn is_at_hand(manifest: &str, file: &str) -> bool {
    let above = |end| {
        let start = manifest.strip_suffix(end)?;
        start.strip_suffix('/').or(start.is_empty().then_some(""))
    };
    let home = TUCKED_AWAY.into_iter().find_map(above);
    folders_above(file).any(|folder| folder == folder_of(manifest) || Some(folder) == home)
}

/// Lets each of a tree's manifests run what those that it includes can. One that includes a file
/// which is not among them may run anything.
pub fn with_includes(mut all: Vec<(String, Scripts)>) -> Vec<(String, Scripts)> {
    let mut included = vec![Vec::new(); all.len()];
    for at in 0..all.len() {
        for include in std::mem::take(&mut all[at].1.includes) {
            let found = include.among(&all, at);
            if found.is_empty() && !include.is_implied {
                all[at].1.allow_any();
            }
            included[at].extend(found);
        }
    }
    for at in 0..all.len() {
        let (mut seen, mut waiting) = (BTreeSet::from([at]), included[at].clone());
        while let Some(other) = waiting.pop() {
            if seen.insert(other) {
                let Scripts {
                    bodies, possible, ..
                } = &all[other].1;
                let names = Vec::from_iter(bodies.keys().chain(possible).cloned());
                all[at].1.possible.extend(names);
                waiting.extend(&included[other]);
            }
        }
    }
    all
}

impl Include {
    /// The positions of the manifests that the one at `from` means by it.
    fn among(&self, all: &[(String, Scripts)], from: usize) -> Vec<usize> {
        if is_anything(&self.path) || self.path.starts_with('/') {
            return Vec::new();
        }
        // Make reads the path from where it was started, which may be above the file.
        let folders =
            folders_above(&all[from].0).take(if self.is_implied { 1 } else { usize::MAX });
        let mut found = folders
            .filter_map(|it| joined(it, &self.path))
            .map(|place| {
                let is_it = |path| fits(&place, path) || place.strip_prefix("%/") == Some(path);
                Vec::from_iter((0..all.len()).filter(|&at| at != from && is_it(&all[at].0)))
            });
        found.find(|it| !it.is_empty()).unwrap_or_default()
    }
}

impl Scripts {
    /// A file that cannot be read may have any script, and vouches for none.
    pub fn of(runner: Runner, path: &str, bytes: &[u8]) -> Scripts {
        let text = crate::model::encoding::plain_text(bytes);
        let text = text.unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned());
        let mut scripts = Scripts::default();
        if scripts
            .read(runner, path, &text.replace("\r\n", "\n"))
            .is_none()
        {
            return Scripts::unknown();
        }
        scripts
    }

    pub fn unknown() -> Scripts {
        Scripts {
            possible: BTreeSet::from(["%".to_owned()]),
            is_unreadable: true,
            ..Scripts::default()
        }
    }

    /// Whether this is `unknown`, and not a file that was read and takes any name.
    pub fn is_unreadable(&self) -> bool {
        self.is_unreadable
    }

    pub fn defines(&self, name: &str) -> bool {
        self.bodies.contains_key(name)
    }

    pub fn may_run(&self, name: &str) -> bool {
        self.defines(name) || self.possible.iter().any(|it| fits(it, name))
    }

    /// As `may_run`, but a file that takes any name at all does not count.
    pub fn names(&self, name: &str) -> bool {
        self.defines(name)
            || self
                .possible
                .iter()
                .any(|it| !is_anything(it) && fits(it, name))
    }

    fn read(&mut self, runner: Runner, path: &str, text: &str) -> Option<()> {
        match runner {
            Runner::Npm | Runner::Yarn if packages::is_server(path) => self.allow("start"),
            // Its path alone defines it, whatever state its text is in.
            Runner::Mise if mise::file_task(path).is_some() => mise::read(self, path, text)?,
            _ if text.lines().any(is_conflict_marker) => return None,
            Runner::Npm | Runner::Yarn | Runner::Deno | Runner::Composer => {
                packages::read(self, runner, text)?;
            }
            Runner::Make => make::read(self, path, text),
            Runner::Just => just::read(self, text),
            Runner::Mise => mise::read(self, path, text)?,
            Runner::Task => task::read(self, text)?,
            Runner::Poe => python::read_poe(self, path, text)?,
            Runner::Python => python::read(self, path, text)?,
            Runner::Tox => tox::read(self, path, text)?,
            Runner::Nox => nox::read(self, text)?,
            Runner::Rake => rake::read(self, path, text)?,
            Runner::Cargo => tables::read_cargo(self, text)?,
        }
        Some(())
    }

    /// A name with a `%` is only allowed.
    fn define(&mut self, name: &str, body: &str) {
        if name.contains('%') {
            self.allow(name);
        } else {
            let words = Vec::from_iter(body.split_whitespace());
            *self.bodies.entry(name.to_owned()).or_default() += &words.join(" ");
        }
    }

    fn allow(&mut self, pattern: &str) {
        self.possible.insert(pattern.to_owned());
    }

    fn allow_any(&mut self) {
        self.allow("%");
    }

    fn include(&mut self, path: &str) {
        self.includes.push(Include {
            path: path.replace('*', "%"),
            is_implied: false,
        });
    }

    fn include_if_there(&mut self, path: &str) {
        self.includes.push(Include {
            path: path.to_owned(),
            is_implied: true,
        });
    }
}

/// Each `%` of the pattern stands for anything.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, others)) = pattern.split_once('%') else {
        return pattern == name;
    };
    let (middle, end) = others.rsplit_once('%').unwrap_or(("", others));
    let rest = name.strip_prefix(start).and_then(|it| it.strip_suffix(end));
    let skip = |rest| {
        middle
            .split('%')
            .try_fold(rest, |rest, part| Some(str::split_once(rest, part)?.1))
    };
    rest.and_then(skip).is_some()
}

fn is_anything(pattern: &str) -> bool {
    pattern.bytes().all(|it| it == b'%')
}

/// Each line that is not indented, with the indented ones below it. Comments are left out.
fn blocks(text: &str) -> Vec<(&str, String)> {
    let mut blocks: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        match blocks.last_mut() {
            Some((_, body)) if line.starts_with(char::is_whitespace) => {
                *body += &format!("{line}\n");
            }
            _ => blocks.push((line, String::new())),
        }
    }
    blocks
}

fn script_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_-:.".contains(c));
    words.filter(|word| !word.is_empty())
}

/// `None` if the program has an error.
fn syntax_tree(language: &tree_sitter::Language, text: &str) -> Option<tree_sitter::Tree> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(language).ok()?;
    parser
        .parse(text, None)
        .filter(|tree| !tree.root_node().has_error())
}

fn children(node: tree_sitter::Node<'_>) -> Vec<tree_sitter::Node<'_>> {
    let mut cursor = node.walk();
    node.named_children(&mut cursor)
        .filter(|it| it.kind() != "comment")
        .collect()
}

#[cfg(test)]
mod tests;
