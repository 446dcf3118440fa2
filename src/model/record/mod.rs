//! Architecture decision records: Nygard's, MADR, log4brains, and the many layouts of people's own.
//!
//! `place` knows records by their paths, and `markup` makes Markdown of those that are not. `facts` finds
//! the labelled values of one, `status` tells what they mean with the words in `vocabulary`, and `links`
//! finds the other records that it names.

mod facts;
mod links;
mod markup;
mod mention;
mod place;
mod status;
mod table;
mod vocabulary;

use chrono::{DateTime, Utc};

use self::facts::Facts;
use self::links::Reference;
pub use self::links::{Names, RecordLink, RecordRelation};
use self::markup::Converted;
pub use self::markup::to_markdown;
pub use self::place::{
    FOLDER_SETTINGS, are_named_alike, configured_folders, is_among_records, is_among_records_in,
    is_index_or_template, is_record_in, is_record_path, is_text,
};
use self::status::Standing;
pub use self::status::{NO_STATUS, foreign_status, is_status_label, not_understood, stated_status};
use self::vocabulary::Label;
use crate::model::lenient::{self, Content, Note, take_date};
use crate::model::{Kind, Status};

pub struct Record {
    pub title: String,
    /// From 1.
    pub title_line: usize,
    /// Markdown.
    pub body: String,
    /// `None` if none is stated, or if it is not understood or unclear. `doubts` then says which.
    pub status: Option<Status>,
    /// As it was written, and empty if none is stated.
    pub stated_status: String,
    pub created: Option<DateTime<Utc>>,
    pub author: Option<String>,
    pub tags: Vec<String>,
    /// What was not found or not understood, each as a clause about the record.
    pub doubts: Vec<String>,
    /// The one of `doubts` that says why it is in force, which a newer record may settle.
    pub status_doubt: Option<String>,
    standing: Option<Standing>,
    references: Vec<Reference>,
}

impl Record {
    /// `text` is decoded, and has `\n` line ends.
    pub fn read(path: &str, text: &str) -> Record {
        let converted = to_markdown(path, text).unwrap_or_else(|| Converted {
            // On many Mac keyboards `#` takes Option, which turns the next space into a no-break one.
            markdown: text.replace("#\u{a0}", "# "),
            ..Converted::default()
        });
        let note = Note::read(path, &converted.markdown);
        let Content {
            title,
            title_line,
            mut body,
        } = note.content();
        let mut facts = Facts::of(&note, &body);
        for (name, value) in &converted.attributes {
            facts.add(name, value);
        }
        let mut doubts = converted.doubts;
        doubts.extend(note.doubt());

        let references = links::references(&facts, &body);
        let (standing, status_doubt) = status::of_record(&facts, &title, &references);
        doubts.extend(status_doubt.clone());
        // An acceptance that is in doubt holds only by default, as a status that is not understood does.
        let is_unclear = standing == Some(Standing::Accepted) && status_doubt.is_some();

        let mut created = note.date(&mut doubts);
        let top = lenient::above_first_heading(&body);
        if let Some(line) = lenient::labelled_line(top, "date")
            && !body[line.range.clone()].starts_with('|')
        {
            let dated = take_date(&line.value, &mut doubts);
            created = dated.date.or(created);
            if dated.date.is_some() && dated.rest.is_empty() {
                body.replace_range(line.range, "");
            }
        } else if let Some(stated) = facts.value(Label::Date) {
            created = take_date(stated, &mut doubts).date.or(created);
        }
        doubts.dedup();

        let mut tags = lenient::tags(&note.key("tags").unwrap_or_default());
        // log4brains parts its tags with spaces too.
        if let Some(stated) = facts.value_in_text(Label::Tags) {
            tags.extend(lenient::tags(&stated.replace(' ', ",")));
        }
        let author = facts.value(Label::Deciders).or(facts.value(Label::Author));
        Record {
            title,
            title_line: converted.title_line.unwrap_or(title_line),
            body,
            status: standing
                .filter(|_| !is_unclear)
                .and_then(|standing| standing.status(&Kind::Decision)),
            stated_status: facts.status().unwrap_or_default(),
            created,
            author: author.map(|names| names.replace('\n', ", ")),
            tags,
            doubts,
            status_doubt,
            standing,
            references,
        }
    }

    /// Whether it says that only a part of it is superseded. It then stays in force, even if the
    /// newer record does not say so.
    pub fn is_partly_superseded(&self) -> bool {
        self.standing == Some(Standing::PartlySuperseded)
    }
}

#[cfg(test)]
mod tests;
