//! Makes entries of a document. Their ids come from the file's path, so every clone has the same.

use super::reach;
use super::sections::sections;
use crate::base::text::{clip, one_line};
use crate::model::record::{self, Record};
use crate::model::{
    Anchor, Entry, EntryId, Kind, Link, Problem, ProblemCode, Relation, Status, lenient, markdown,
    name, secret,
};

const MAX_TITLE_BYTES: usize = 200;

/// A decision record, or one section of an instruction file.
pub struct Part {
    /// The file's path, and for a section `#` and its slug.
    pub name: String,
    pub line: usize,
    /// The first that is no longer its own.
    pub end_line: usize,
    pub entry: Entry,
    /// The records that, by this one's word, have replaced it.
    pub replaced_by: Vec<EntryId>,
    /// It says that a later record replaces only a part of it, whatever that one says.
    pub is_partly_replaced: bool,
    /// Why a record that counts as in force may not be.
    pub status_doubt: Option<String>,
}

/// `links` are the symbolic links that lead to the file.
pub fn parts_of_instructions(path: &str, links: &[String], text: &str) -> Vec<Part> {
    let (front_matter, below) = markdown::split_front_matter(text);
    let first_line = 1 + text[..text.len() - below.len()].matches('\n').count();
    let places = reach::places_by_all_names(path, links, front_matter).into_iter();
    let anchors = Vec::from_iter(places.map(|at| Anchor { at, hash: None }));
    let file = path.rsplit('/').next().unwrap_or(path);
    let own_title = match lenient::labelled_value(front_matter, "description") {
        Some(description) if description.contains(char::is_alphanumeric) => {
            clip(&secret::redact(&one_line(&description)), MAX_TITLE_BYTES).into_owned()
        }
        _ => file.to_owned(),
    };

    let mut parts = Vec::new();
    for section in sections(below, first_line) {
        let name = format!("{path}#{}", section.slug);
        let id = EntryId::derived_from(&format!("document\0{path}#{}", section.identity));
        let entry = Entry {
            title: section.title.unwrap_or_else(|| own_title.clone()),
            anchors: anchors.clone(),
            body: section.body,
            ..Entry::blank(id, kind_of_sections(path))
        };
        parts.push(Part {
            name,
            line: section.line,
            end_line: section.end_line,
            entry,
            replaced_by: Vec::new(),
            is_partly_replaced: false,
            status_doubt: None,
        });
    }
    parts
}

/// Some files describe the project, and the others say how to work on it.
fn kind_of_sections(path: &str) -> Kind {
    if name::stem(path).eq_ignore_ascii_case("architecture") || path.starts_with("memory-bank/") {
        Kind::Context
    } else {
        Kind::Convention
    }
}

pub fn part_of_record(path: &str, text: &str, names: &record::Names) -> Part {
    let record = Record::read(path, text);
    let (mut links, mut replaced_by) = (Vec::new(), Vec::new());
    for link in record.links(path, names) {
        let id = id_of_record(&link.path);
        let relation = match link.relation {
            record::RecordRelation::Supersedes => Relation::Supersedes,
            record::RecordRelation::Related => Relation::Related,
            record::RecordRelation::SupersededBy => {
                replaced_by.push(id);
                continue;
            }
        };
        links.push(Link {
            relation,
            target: id.to_string(),
            line: record.title_line,
        });
    }
    let flaw = |doubt: &String| {
        let remedy = "write it as the other records do";
        Problem::warning(ProblemCode::Field, 1, secret::redact(doubt), remedy).at(path)
    };
    let status = record.status.unwrap_or(Status::Active);
    let entry = Entry {
        title: secret::redact(&record.title),
        status: status.in_effect(!replaced_by.is_empty()),
        tags: record.tags.iter().map(|tag| secret::redact(tag)).collect(),
        created: record.created,
        author: record.author.as_deref().map(secret::redact),
        links,
        body: markdown::without_comments(&secret::redact(&record.body)),
        flaws: record.doubts.iter().map(flaw).collect(),
        ..Entry::blank(id_of_record(path), Kind::Decision)
    };
    Part {
        name: path.to_owned(),
        line: record.title_line,
        end_line: text.lines().count() + 1,
        is_partly_replaced: record.is_partly_superseded(),
        status_doubt: status_doubt(&record).filter(|_| entry.status.in_force()),
        entry,
        replaced_by,
    }
}

fn status_doubt(record: &Record) -> Option<String> {
    let stated = secret::redact(&one_line(&record.stated_status));
    let stated = clip(&stated, MAX_TITLE_BYTES);
    if record.is_partly_superseded() {
        Some("A later record replaces a part of it.".to_owned())
    } else if record.status.is_some() {
        None
    } else if stated.is_empty() {
        Some("It states no status.".to_owned())
    } else {
        Some(format!("Its status was not understood: \"{stated}\"."))
    }
}

/// The id that `import` gives its copy, so that a link to one also leads to the other.
pub fn id_of_record(path: &str) -> EntryId {
    EntryId::of_import(&path.to_lowercase())
}
