//! Finds the document that a user means.

use anyhow::Result;

use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::base::text::clip;
use crate::index::Row;
use crate::model::target::{Part, Target};
use crate::model::{Kind, name};
use crate::project::Project;
use crate::store::Stored;

impl Project {
    /// As `find`, for a caller that only reads, or only links to what it finds. Entries come first.
    pub fn find_with_documents(&self, typed: &str) -> Result<Stored> {
        match self.find_entry(typed) {
            Err(error) if Failure::of(&error).code == Code::NotFound => {
                self.find_document(typed)?.ok_or(error)
            }
            found => found,
        }
    }

    /// Takes an id or the start of one, a path with or without `#slug` or `:line`, and for a record
    /// also its file's name or its number, as in `ADR-7`.
    fn find_document(&self, typed: &str) -> Result<Option<Stored>> {
        let typed = typed.trim().trim_matches(['[', ']']);
        let mut parts = self.parts_at(typed)?;
        if parts.is_empty() {
            let mut rows = self.index().document_parts()?;
            let wanted = typed.to_lowercase();
            rows.retain(|row| is_called(row, &wanted));
            parts = self.load_all(&rows);
        }
        if parts.len() < 2 {
            return Ok(parts.pop());
        }
        let mut message = format!("`{typed}` could mean {} parts of documents:", parts.len());
        for part in parts.iter().take(20) {
            let (id, title) = (&part.entry.id, clip(&part.entry.title, 100));
            message += &format!("\n  {id}  {title}  ({})", part.place());
        }
        Err(Code::Ambiguous.because(message, "name one by its id, or as FILE:LINE"))
    }

    fn parts_at(&self, typed: &str) -> Result<Vec<Stored>> {
        let Target { path, part } = Target::parse(typed);
        let found = self.documents.found()?;
        // What is no path in this repository may still be another kind of name.
        let from_here = self.path_from_root(&path).ok();
        // A path that we printed is from the root, wherever the user stands.
        let mut paths = from_here.iter().chain([&path]);
        let Some(file) = paths.find_map(|path| found.file_or_alias(path)) else {
            return Ok(Vec::new());
        };
        let loaded = self
            .documents
            .load_each(&found, &[file], |parts| parts)
            .pop();
        let mut parts = loaded
            .transpose()
            .map_err(|it| it.into_error())?
            .unwrap_or_default();
        match part {
            Part::Whole => {}
            Part::Symbol(slug) => {
                parts.retain(|it| it.name == format!("{}#{}", it.path, name::slug(&slug)));
            }
            Part::Lines(line, _) => {
                let last = parts.last().and_then(|it| it.in_place.as_ref());
                if line == 0 || last.is_some_and(|last| line >= last.end_line) {
                    let message = format!("{} has no section at line {line}", file.path);
                    let list = Command::memory("list --store document");
                    return Err(Code::NotFound.because(message, remedy!["see ", list]));
                }
                let begun = parts.iter().filter(|it| it.line() <= Some(line)).count();
                parts = Vec::from_iter(parts.into_iter().nth(begun.saturating_sub(1)));
            }
        }
        for part in &mut parts {
            if let Some(row) = self.index().parts_with_id(&part.entry.id)?.pop() {
                part.entry.status = row.status;
            }
        }
        Ok(parts)
    }
}

/// The refusal to change a document.
pub fn read_only(part: &Stored) -> anyhow::Error {
    let (title, place) = (clip(&part.entry.title, 100), part.place());
    Code::Invalid.because(
        format!("\"{title}\" is part of the document {place}, and not an entry"),
        remedy![
            format!("open {place} to change it, or overrule it with "),
            Command::memory("remember TITLE --supersedes").value(&part.entry.id)
        ],
    )
}

fn is_called(row: &Row, wanted: &str) -> bool {
    if wanted.len() >= 4 && row.id.starts_with(wanted) {
        return true;
    }
    let stem = name::stem(&row.name).to_lowercase();
    let asked_number = wanted.strip_prefix("adr").and_then(number_at_start);
    let has_number = asked_number.is_some_and(|(asked, rest)| {
        let own = number_at_start(stem.trim_start_matches("adr"));
        rest.is_empty() && own.is_some_and(|(own, _)| own == asked)
    });
    row.kind == Kind::Decision && (stem == wanted || has_number)
}

/// With the text after it.
fn number_at_start(text: &str) -> Option<(u64, &str)> {
    let text = text.trim_start_matches(['-', '_', ' ']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
