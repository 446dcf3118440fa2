//! The keys that only a handoff has.

use chrono::{DateTime, Utc};

use crate::model::{Document, Entry, EntryId, Problem, Relation, date, encoding};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Handoff {
    /// There is none on a detached HEAD.
    pub branch: Option<String>,
    /// What the writer said the work is about, which keeps two handoffs on one branch apart.
    pub topic: Option<String>,
    /// The highest number that a question has had, here or in the handoffs before.
    pub questions: usize,
    pub coverage: Coverage,
}

/// The work that a handoff covers. Commit ids do not outlive a rebase or a squash, so `base` and
/// `head` are only hints, and the keys decide.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// The commit that the work began from.
    pub base: Option<String>,
    pub head: Option<String>,
    /// A key for each commit, oldest first.
    pub commits: Vec<String>,
    /// A key for each changed file, with its last content.
    pub files: Vec<String>,
    /// A key for each changed file, with the lines that were added and removed.
    pub edits: Vec<String>,
}

impl Handoff {
    pub fn of(entry: &Entry) -> Handoff {
        let text = |key| entry.field(key).map(str::to_owned);
        let words = |key| match entry.field(key) {
            Some(words) => words.split_whitespace().map(str::to_owned).collect(),
            None => Vec::new(),
        };
        // If someone has spoiled the count, the questions in the text still give one.
        let questions = entry
            .field("questions")
            .and_then(|count| count.parse::<u32>().ok());
        Handoff {
            branch: text("branch"),
            topic: text("topic"),
            questions: questions.unwrap_or(0) as usize,
            coverage: Coverage {
                base: text("base"),
                head: text("head"),
                commits: words("commits"),
                files: words("files"),
                edits: words("edits"),
            },
        }
    }

    /// `previous` is the handoff that this one follows, and so retires.
    pub fn write(
        &self,
        document: &mut Document,
        previous: Option<&EntryId>,
    ) -> Result<(), Problem> {
        let Handoff {
            branch,
            topic,
            questions,
            coverage,
        } = self;
        document.set_or_remove("branch", branch.as_deref())?;
        document.set_or_remove("topic", topic.as_deref())?;
        if let Some(previous) = previous {
            document.set(Relation::Previous.key(), previous)?;
        }
        if *questions > 0 {
            document.set_yaml("questions", &questions.to_string())?;
        }
        document.set_or_remove("base", coverage.base.as_deref())?;
        document.set_or_remove("head", coverage.head.as_deref())?;
        for (key, words) in [
            ("commits", &coverage.commits),
            ("files", &coverage.files),
            ("edits", &coverage.edits),
        ] {
            let words = words.join(" ");
            document.set_or_remove(key, (!words.is_empty()).then_some(&words))?;
        }
        Ok(())
    }

    /// A handoff's front matter, without what each update writes anew.
    pub fn lasting_keys(document: &Document) -> Result<String, Problem> {
        let mut rest = document.clone();
        for key in [
            "as_of",
            "questions",
            "base",
            "head",
            "commits",
            "files",
            "edits",
        ] {
            rest.remove(key)?;
        }
        let whole = encoding::unix_lines(rest.source());
        Ok(whole
            .strip_suffix(&rest.text_part())
            .unwrap_or(&whole)
            .to_owned())
    }

    /// Records when it was last brought up to date.
    pub fn set_updated(document: &mut Document, time: DateTime<Utc>) -> Result<(), Problem> {
        document.set_yaml("as_of", &date::timestamp(time))
    }
}

impl Entry {
    /// The branch that a handoff was written on.
    pub fn branch(&self) -> Option<&str> {
        self.field("branch")
    }
}
