//! Makes an anchor from what a user typed, or says what they may have meant.

use std::rc::Rc;

use anyhow::Result;

use super::hints;
use super::lang::Language;
use super::place::Place;
use super::snapshot::Content;
use super::source::Source;
use super::tracker::Tracker;
use crate::base::error::Code;
use crate::base::remedy::{Command, Remedy, remedy};
use crate::base::text::near_paths;
use crate::git::{FileKind, real_path};
use crate::model::target::{Part, Target};
use crate::model::{Anchor, Location};

impl Tracker {
    /// An anchor on what `at` names now, with its full name and its fingerprint.
    pub fn create(&self, at: &str) -> Result<Anchor> {
        let target = self.code.target(at)?;
        if target.part == Part::Whole {
            return Ok(Anchor {
                at: self.path_location(at)?,
                hash: None,
            });
        }
        let place = self.place(&target)?;
        Ok(Anchor {
            at: location(&place.target.to_string())?,
            hash: Some(place.fingerprint().to_string()),
        })
    }

    /// What a symbol or a range that a user typed names.
    pub fn place(&self, target: &Target) -> Result<Place> {
        let path = &target.path;
        let source = match self.code.source(path)? {
            Content::Present(source) => source,
            Content::Missing => return Err(self.no_file(path)),
            Content::Hidden(_) => {
                return Err(Code::Invalid.because(
                    format!("{path} is not a text file that can be read here"),
                    "anchor the whole file instead",
                ));
            }
        };
        match &target.part {
            Part::Symbol(name) => symbol_place(path, &source, name),
            _ => lines_place(target, &source),
        }
    }

    fn path_location(&self, at: &str) -> Result<Location> {
        let snapshot = &self.code.snapshot;
        let root = snapshot.repo.root();
        if !real_path(&root.join(at)).starts_with(root) {
            Err(Code::Invalid.because(
                format!("`{at}` is a link that leads outside the work tree"),
                "name a file of this repository",
            ))
        } else if snapshot.kind(at)? == Some(FileKind::Folder) {
            location(&format!("{}/", at.trim_end_matches('/')))
        } else if self.names_anything(at)? {
            location(at)
        } else {
            Err(self.no_file(at))
        }
    }

    fn no_file(&self, path: &str) -> anyhow::Error {
        // The files are only for the hint. If git cannot list them, the other hint shows why.
        let files = self.code.snapshot.files().map_or(&[][..], Vec::as_slice);
        let folders = files
            .iter()
            .filter_map(|file| Some(file.rsplit_once('/')?.0));
        let near = near_paths(path, files.iter().map(String::as_str).chain(folders));
        let remedy: Remedy = if near.is_empty() {
            remedy![
                "paths are relative to the current folder; check it with ",
                Command::git("ls-files")
            ]
        } else {
            format!("did you mean {}?", near.join(", ")).into()
        };
        let nor = if path.contains(['/', '.']) {
            ""
        } else {
            " and no definition"
        };
        Code::NotFound.because(format!("`{path}` names no file{nor}"), remedy)
    }
}

/// A target without lines stands for all of them.
fn lines_place(target: &Target, source: &Rc<Source>) -> Result<Place> {
    let count = source.text.lines().count();
    let (first, last) = match target.part {
        Part::Lines(first, last) => (first, last),
        _ => (1, count),
    };
    match Place::of_lines(&target.path, source, (first, last)) {
        Some(place) if first >= 1 && last <= count => Ok(place),
        _ => Err(Code::NotFound.because(
            format!("`{target}` has no text to anchor"),
            hints::for_unknown_lines(&target.path, &source.text, (first, last)),
        )),
    }
}

fn symbol_place(path: &str, source: &Rc<Source>, name: &str) -> Result<Place> {
    let Some(syntax) = source.syntax else {
        return Err(Code::Invalid.because(
            format!(
                "symbols are known only in {}, keys in JSON, YAML, TOML and INI, and sections in Markdown",
                Language::names()
            ),
            hints::lines_instead(path, &source.text, name),
        ));
    };
    match source.matching(path, name).as_slice() {
        [symbol] => Ok(Place::of_symbol(path, source, symbol)),
        [] => Err(Code::NotFound.because(
            format!("{path} {} `{name}`", syntax.lacks()),
            hints::for_unknown_name(path, source, name),
        )),
        several => {
            let names: Vec<&str> = several.iter().map(|symbol| symbol.name.as_str()).collect();
            Err(Code::Ambiguous.because(
                format!("{path} has several `{name}`"),
                format!("name one of {}", hints::to_choose_from(&names)),
            ))
        }
    }
}

fn location(at: &str) -> Result<Location> {
    Location::parse(at).ok_or_else(|| {
        Code::Invalid.because(
            format!("`{at}` is outside the work tree"),
            "name a file of this repository",
        )
    })
}
