//! Something that may be worth an entry.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use super::event::Agent;
use crate::base::text::short_hash;
use crate::model::{EntryId, Kind, date};

/// How many of the files concerned a candidate names.
pub const MAX_FILES: usize = 3;

/// Every text in it is on one line, and has had its credentials taken out.
#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    pub id: String,
    #[serde(rename = "kind")]
    pub reason: Reason,
    pub quote: String,
    /// All of the user's own words, if the quote has only some.
    #[serde(skip)]
    pub message: Option<String>,
    /// What it answers: the agent's last words, a call, a failed command, or a commit's subject.
    pub context: Option<String>,
    /// How the agent's answer began.
    pub reply: Option<String>,
    /// Tracked files, from the root.
    pub files: Vec<String>,
    pub source: Source,
    #[serde(serialize_with = "as_timestamp")]
    pub date: Option<DateTime<Utc>>,
    /// In how many conversations it came up. It is 0 for a commit.
    pub conversations: usize,
    /// The ids of its other wordings, which are settled along with it.
    #[serde(skip)]
    pub other_ids: Vec<String>,
}

/// Why it is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Correction,
    Rule,
    Preference,
    /// The user refused a tool call, and said why.
    Refusal,
    /// A command failed, and then worked in another form.
    Command,
    /// A commit explains a choice, or a revert.
    Choice,
    Revert,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Source {
    Transcript {
        agent: Agent,
        path: String,
        /// There is none in a file that is not read by the line.
        line: Option<u64>,
    },
    Commit {
        commit: String,
    },
}

impl Candidate {
    /// The id comes from the words alone, so that it outlives a rebase, or the transcript.
    pub fn id_of(quote: &str) -> String {
        let letters = String::from_iter(quote.nfkc().filter(|c| c.is_alphanumeric()));
        short_hash(letters.to_lowercase(), EntryId::LENGTH)
    }

    /// A first text for its entry.
    pub fn as_body(&self) -> String {
        match (&self.source, self.reason, &self.context) {
            (Source::Commit { commit }, ..) => format!("{}\n\nSee commit {commit}.", self.quote),
            (_, Reason::Command, Some(failed)) => {
                format!("{failed}\n\nThis worked: {}", self.quote)
            }
            _ => self.quote.clone(),
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.id).chain(&self.other_ids)
    }
}

impl Reason {
    /// The type that its entry most likely has.
    pub fn kind(self) -> Kind {
        match self {
            Reason::Rule => Kind::Convention,
            Reason::Preference => Kind::Preference,
            Reason::Choice => Kind::Decision,
            Reason::Correction | Reason::Refusal | Reason::Command | Reason::Revert => Kind::Lesson,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Reason::Correction => "correction",
            Reason::Rule => "rule",
            Reason::Preference => "preference",
            Reason::Refusal => "refusal",
            Reason::Command => "command",
            Reason::Choice => "choice",
            Reason::Revert => "revert",
        }
    }
}

fn as_timestamp<S: Serializer>(time: &Option<DateTime<Utc>>, json: S) -> Result<S::Ok, S::Error> {
    time.map(date::timestamp).serialize(json)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Clones keep the ids of what was dismissed, so these must not change.
    #[test]
    fn an_id_depends_on_the_letters_alone() {
        for spelling in ["abc", "A, b’c.", "ａ b\nc"] {
            assert_eq!(Candidate::id_of(spelling), "q9w1dfwf");
        }
    }
}
