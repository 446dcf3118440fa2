//! The keys that a hand-written entry gains when a command first changes it.
//!
//! `id`, `created` and `author` never change, and so keep the other keys apart in a merge. A status
//! that only the text stated is written down too, because from then on the text is only text.

use chrono::{DateTime, Utc};

use super::{Document, Entry, Problem, Status, date};

/// When an entry was written, and by whom.
pub struct Origin {
    pub created: DateTime<Utc>,
    pub author: String,
}

impl Document {
    pub fn lacks_origin(&self) -> bool {
        self.lacks("created") || self.lacks("author")
    }

    /// `entry` is what the file named `name` said before the change.
    pub fn add_missing_keys(
        &mut self,
        name: &str,
        entry: &Entry,
        origin: &Origin,
    ) -> Result<(), Problem> {
        if self.lacks("status") {
            let was_stated = entry.status != Status::initial(&entry.kind);
            if was_stated || Entry::parse(name, self)?.status != entry.status {
                self.set("status", entry.status.name())?;
            }
        }
        if self.lacks("id") {
            self.set("id", &entry.id)?;
        }
        if self.lacks("created") {
            self.set_yaml("created", &date::timestamp(origin.created))?;
        }
        if self.lacks("author") {
            self.set("author", &origin.author)?;
        }
        Ok(())
    }

    fn lacks(&self, key: &str) -> bool {
        self.fields().get(key).is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The status of a file with no front matter, after its text is replaced.
    fn status_after(old: &str, new: &str) -> Status {
        let mut document = Document::read(format!("# Title\n\n{old}\n").as_bytes()).unwrap();
        let entry = Entry::parse("decision/a.md", &document).unwrap();
        document.set_body(&entry.title, new).unwrap();
        let origin = Origin {
            created: DateTime::default(),
            author: "Test User".to_owned(),
        };
        document
            .add_missing_keys("decision/a.md", &entry, &origin)
            .unwrap();
        Entry::parse("decision/a.md", &document).unwrap().status
    }

    #[test]
    fn a_new_text_never_changes_the_status() {
        assert_eq!(
            status_after("Status: deprecated", "Plain."),
            Status::Archived
        );
        assert_eq!(status_after("Plain.", "Status: deprecated"), Status::Active);
    }
}
