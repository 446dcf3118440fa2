//! What a commit's message says, apart from what tools have put there.

use crate::base::text::clip;
use crate::index::terms::{self, Form};

/// What follows in a longer message is a pasted log or a list of squashed commits.
const MAX_BODY_BYTES: usize = 8 << 10;
/// How git and the forges begin the subject of a merge.
const MERGE_SUBJECTS: [&str; 8] = [
    "Merge pull request #",
    "Merge branch ",
    "Merge branches ",
    "Merge remote-tracking branch ",
    "Merge remote branch ",
    "Merge tag ",
    "Merge commit ",
    "Merged in ",
];
/// How the lines begin that tools add, other than those that name a person.
const ADDED_LINES: [&str; 3] = [
    "Change-Id: ",
    "(cherry picked from commit ",
    "See merge request ",
];
/// What follows this line in a message of Dependabot's is data.
const DATA_FOLLOWS: &str = "---\nupdated-dependencies:";
/// What stands before an id in the message of a revert, and in the second line for a merge.
const REVERTS: &str = "This reverts commit ";
const REVERSES: &str = "changes made to ";
/// Git abbreviates an id to no less than this.
pub const SHORTEST_ID: usize = 7;

/// The stems of the words that a subject such as "Prepare for release 2.1" is made of.
const RELEASE_WORDS: &str = "releas version bump prepar prep start cut tag chore updat set new \
    next dev develop readi final rc beta alpha date number";

pub struct Message {
    pub subject: String,
    pub body: String,
}

impl Message {
    /// A merge whose subject only names branches is known by the first line of its body, where a
    /// forge puts the title of the pull request. With no such line it says nothing.
    pub fn of(subject: &str, body: &str, is_merge: bool) -> Option<Message> {
        let body = own_words(&clip(body, MAX_BODY_BYTES));
        if !is_merge || !only_names_branches(subject) {
            let subject = subject.to_owned();
            return Some(Message { subject, body });
        }
        let (title, rest) = body.split_once('\n').unwrap_or((&body, ""));
        (!title.is_empty()).then(|| Message {
            subject: title.to_owned(),
            body: rest.trim().to_owned(),
        })
    }

    /// Whether it only moves a version number, of the project or of a dependency.
    pub fn is_bump(&self) -> bool {
        let subject = self.subject.to_lowercase();
        let words = Vec::from_iter(subject.split_whitespace());
        let is_verb = |word: &&str| {
            ["bump", "updat", "upgrad"]
                .iter()
                .any(|it| word.contains(it))
        };
        let names_versions = words
            .windows(2)
            .any(|pair| ["from", "to"].contains(&pair[0]) && is_version(pair[1]));
        let is_of_dependency = words
            .first()
            .is_some_and(|first| *first == "bump" || first.contains("(deps"));
        is_of_dependency || names_versions && words.iter().any(is_verb) || is_release(&words)
    }

    /// The subject without the number that a forge adds to it.
    pub fn title(&self) -> &str {
        without_number(&self.subject)
    }

    /// The title that a subject such as `Revert "Pool connections"` names.
    pub fn reverted_title(&self) -> Option<&str> {
        let quoted = self.title().strip_prefix("Revert \"")?.strip_suffix('"')?;
        Some(without_number(quoted))
    }

    /// What stays the same when the change is made again, on another branch or in another pull
    /// request. For a bump that is only what was bumped.
    pub fn gist(&self) -> Vec<&str> {
        let words = self.title().split_whitespace();
        if self.is_bump() {
            words.filter(|word| !is_version(word)).collect()
        } else {
            words.chain(self.body.split_whitespace()).collect()
        }
    }
}

fn without_number(subject: &str) -> &str {
    let ending = subject
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" (#"));
    match ending {
        Some((title, number)) if number.parse::<u32>().is_ok() => title,
        _ => subject,
    }
}

/// A body without trailers, and without git's list of the files that had conflicts.
pub fn own_words(body: &str) -> String {
    let mut kept = String::new();
    let mut is_in_conflicts = false;
    let body = body.split_once(DATA_FOLLOWS).map_or(body, |(own, _)| own);
    for line in body.lines() {
        let uncommented = line.strip_prefix('#').unwrap_or(line);
        let is_listed = uncommented.is_empty() || uncommented.starts_with([' ', '\t']);
        is_in_conflicts = uncommented.trim() == "Conflicts:" || is_in_conflicts && is_listed;
        if !is_in_conflicts && !is_added_by_a_tool(line) {
            kept.extend([line, "\n"]);
        }
    }
    kept.trim().to_owned()
}

/// The ids, whole or abbreviated, of the commits that a body says it reverts.
pub fn reverted_ids(body: &str) -> Vec<String> {
    let ids = body.lines().filter_map(|line| id_after(REVERTS, line));
    ids.map(str::to_lowercase).collect()
}

/// A squash indents the messages that it gathers.
fn id_after<'a>(words: &str, line: &'a str) -> Option<&'a str> {
    let rest = line.trim_start().strip_prefix(words)?;
    let id = rest.split(|c: char| !c.is_ascii_hexdigit()).next()?;
    (id.len() >= SHORTEST_ID).then_some(id)
}

fn is_added_by_a_tool(line: &str) -> bool {
    let names_a_person = line
        .trim_start()
        .split_once(':')
        .is_some_and(|(key, value)| {
            let key = key.to_ascii_lowercase();
            !key.contains(' ') && (key.ends_with("-by") || key == "cc") && value.contains('@')
        });
    names_a_person
        || ADDED_LINES.iter().any(|start| line.starts_with(start))
        || [REVERTS, REVERSES]
            .iter()
            .any(|words| id_after(words, line).is_some())
}

fn only_names_branches(subject: &str) -> bool {
    let words = Vec::from_iter(subject.split(' '));
    MERGE_SUBJECTS
        .iter()
        .any(|start| subject.starts_with(start))
        || matches!(words[..], ["Merge", _] | ["Merge", _, "into", _])
}

/// Such as `v2.1`, `>=0.28` or `ledger-0.4.2`.
fn is_version(word: &str) -> bool {
    let number = word.trim_start_matches(|c: char| !c.is_ascii_digit());
    number.split_once('.').is_some_and(|(major, rest)| {
        major.parse::<u32>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit())
    })
}

/// A version with at most one word of its own beside it, such as a package's name.
fn is_release(words: &[&str]) -> bool {
    if !words.iter().any(|word| is_version(word)) {
        return false;
    }
    let mut other_words = 0;
    for word in words.iter().filter(|word| !is_version(word)) {
        terms::each(word, |stem, form, _| {
            let is_usual = RELEASE_WORDS.split(' ').any(|usual| usual == stem);
            other_words +=
                usize::from(form == Form::Word && !is_usual && stem.parse::<u32>().is_err());
        });
    }
    other_words <= 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merge_is_known_by_the_title_of_its_pull_request_or_not_at_all() {
        let subject = |subject, body| Message::of(subject, body, true).map(|it| it.subject);
        let title = subject("Merge pull request #7 from a/b", "Retry refunds\n\nMore");
        assert_eq!(title.unwrap(), "Retry refunds");
        assert_eq!(
            subject("Merge the two ledgers", "").unwrap(),
            "Merge the two ledgers"
        );
        assert!(subject("Merge branch 'main' into b", "# Conflicts:\n#\ta.py").is_none());
        assert!(subject("Merge branch 'b'", "See merge request a/b!3").is_none());
    }

    #[test]
    fn trailers_go_and_the_authors_own_lines_stay() {
        let body = "Cause: a race.\n\nConflicts:\n\ta.py\nFixes: #3\nSigned-off-by: A <a@b.c>";
        assert_eq!(own_words(body), "Cause: a race.\n\nFixes: #3");
        let own = "Caused-by: the pool\nThis reverts commit order to what it was.";
        assert_eq!(own_words(own), own);
    }

    #[test]
    fn bumps_and_releases_are_told_from_work_that_names_a_version() {
        let is_bump = |subject| Message::of(subject, "", false).unwrap().is_bump();
        for subject in [
            "Bump serde from 1.0.1 to 1.0.2",
            "chore(deps): lock file maintenance",
            "deps: update regex to v1.9",
            "Prepare for release 2.1.0-rc1",
            "ledger-0.4.2",
        ] {
            assert!(is_bump(subject), "{subject}");
        }
        for subject in ["Drop support for Python 3.7", "Release the lock", "Fix"] {
            assert!(!is_bump(subject), "{subject}");
        }
    }

    #[test]
    fn a_revert_names_a_commit_as_git_words_it() {
        let body =
            "This reverts commit 0123abc (Retry, 2026-01-05).\nThis reverts commit bad luck.";
        assert_eq!(reverted_ids(body), ["0123abc"]);
    }
}
