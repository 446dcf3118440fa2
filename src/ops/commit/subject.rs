//! The subject of a commit that `--commit` makes, in the style of the repository.

use anyhow::{Context, Result};

use crate::base::files;
use crate::base::text::clip;
use crate::model::secret;
use crate::project::Project;
use crate::project::handoffs::coverage::COMMIT_PREFIX;

pub const PREFIX_SETTING: &str = "memory.commitPrefix";
const MAX_BYTES: usize = 72;
/// How many commits tell a repository's style.
const RECENT: usize = 20;
/// Those of the Conventional Commits presets. Other projects put an area before the colon, as in
/// `net: fix a leak`.
const TYPES: [&str; 11] = [
    "build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test",
];

/// What a commit does.
pub struct Subject {
    /// Such as "Remember" or "Hand off main".
    action: String,
    /// The title of the entry that it is about.
    title: Option<String>,
}

impl Subject {
    pub fn new(action: impl Into<String>) -> Subject {
        Subject {
            action: action.into(),
            title: None,
        }
    }

    /// For a command that wrote nothing itself, and commits what earlier ones left.
    pub fn update() -> Subject {
        Subject::new("Update the project's memory")
    }

    pub fn about(action: &str, title: &str) -> Subject {
        // A commit's message has no place for the marker that allows a credential.
        Subject {
            action: action.to_owned(),
            title: Some(secret::redact(title)),
        }
    }

    /// `title` is the handoff's. In a shallow clone, this wording is how its commit is known again.
    pub fn handoff(title: &str) -> Subject {
        let topic = secret::redact(title.trim_start_matches("Handoff: "));
        Subject::new(format!("{COMMIT_PREFIX}{}", clip(&topic, 60)))
    }

    pub(super) fn line(&self, project: &Project) -> Result<String> {
        let configured = project
            .repo
            .config(PREFIX_SETTING)
            .or_else(|| project.config().commit_prefix.clone());
        let prefix = match configured {
            Some(prefix) => prefix,
            None => detected_prefix(project)?,
        };
        Ok(self.after(prefix.trim()))
    }

    fn after(&self, prefix: &str) -> String {
        if prefix.ends_with(':') {
            return self.in_conventional_style(prefix);
        }
        let line = match &self.title {
            Some(title) => format!("{prefix} {}: {title}", self.action),
            None => format!("{prefix} {}", self.action),
        };
        clip(line.trim_start(), MAX_BYTES).into_owned()
    }

    /// commitlint wants lower case and no full stop, but lets anything stand in quotation marks.
    fn in_conventional_style(&self, prefix: &str) -> String {
        let opening = format!("{prefix} {}", with_small_initial(&self.action));
        let Some(title) = &self.title else {
            return clip(opening.trim_end_matches('.'), MAX_BYTES).into_owned();
        };
        let room = MAX_BYTES.saturating_sub(opening.len() + " \"\"".len());
        format!("{opening} \"{}\"", clip(&title.replace('"', "'"), room))
    }
}

fn with_small_initial(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(initial) => initial.to_lowercase().chain(letters).collect(),
        None => String::new(),
    }
}

fn detected_prefix(project: &Project) -> Result<String> {
    let commits = match project.head() {
        Some(head) => project.repo.commits(head, &[], RECENT)?,
        None => Vec::new(),
    };
    // Git words the subject of a merge.
    let subjects: Vec<&str> = commits
        .iter()
        .filter(|commit| !commit.is_merge())
        .map(|commit| commit.raw_subject.as_str())
        .collect();
    // A project that has only just adopted commitlint has no history to show it.
    if are_mostly_conventional(&subjects) || has_commitlint(project)? {
        Ok(conventional_prefix(&subjects))
    } else {
        Ok(String::new())
    }
}

fn has_commitlint(project: &Project) -> Result<bool> {
    let root = project.repo.root();
    for item in root
        .read_dir()
        .context("cannot list the repository's root")?
    {
        let name = item?.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(".commitlintrc") || name.starts_with("commitlint.config.") {
            return Ok(true);
        }
    }
    let package = files::read_settings(root, "package.json").context("cannot read package.json")?;
    Ok(String::from_utf8_lossy(&package.unwrap_or_default()).contains("\"commitlint\":"))
}

/// The part of a Conventional Commit's subject before the colon.
struct Header<'a> {
    kind: &'a str,
    has_scope: bool,
}

impl Header<'_> {
    fn of(subject: &str) -> Option<Header<'_>> {
        let header = subject.split_once(": ")?.0.trim_end_matches('!');
        let kind = header.split('(').next()?;
        TYPES.contains(&kind).then_some(Header {
            kind,
            has_scope: kind != header,
        })
    }
}

fn are_mostly_conventional(subjects: &[&str]) -> bool {
    let headers = subjects.iter().copied().filter_map(Header::of);
    headers.count() * 2 > subjects.len()
}

/// The type, and perhaps the scope, that a project with these subjects will accept.
fn conventional_prefix(subjects: &[&str]) -> String {
    let headers: Vec<Header<'_>> = subjects.iter().copied().filter_map(Header::of).collect();
    // `chore` starts no release and stays out of changelogs, but Angular's preset does not allow
    // it.
    let uses = |kind: &str| headers.iter().any(|header| header.kind == kind);
    let lacks_chore = !uses("chore") && (uses("docs") || uses("build"));
    let kind = if lacks_chore { "docs" } else { "chore" };
    // A project may allow only its own scopes, so we name one only where none goes without.
    let needs_scope = headers.len() >= 5 && headers.iter().all(|header| header.has_scope);
    if needs_scope {
        format!("{kind}(memory):")
    } else {
        format!("{kind}:")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_follows_most_subjects() {
        let cases: [(&[&str], &str); 6] = [
            (&[], ""),
            (
                &[
                    "net: fix a leak",
                    "docs: mend a link",
                    "runtime: grow stacks",
                ],
                "",
            ),
            (
                &["feat!: drop v1", "fix(api): retry", "Initial commit"],
                "chore:",
            ),
            (
                &["feat: add", "docs: explain", "chore(deps): bump"],
                "chore:",
            ),
            (&["feat: add", "build: bump"], "docs:"),
            (
                &[
                    "fix(a): one",
                    "fix(b): two",
                    "feat(a): three",
                    "fix(c): four",
                    "ci(d): five",
                ],
                "chore(memory):",
            ),
        ];
        for (subjects, prefix) in cases {
            assert_eq!(are_mostly_conventional(subjects), !prefix.is_empty());
            if !prefix.is_empty() {
                assert_eq!(conventional_prefix(subjects), prefix, "{subjects:?}");
            }
        }
        assert_eq!(conventional_prefix(&["Initial commit"]), "chore:");
    }

    #[test]
    fn a_subject_fits_its_prefix() {
        let subject = Subject::about("Remember", "Use \"PostgreSQL\".");
        assert_eq!(subject.after(""), "Remember: Use \"PostgreSQL\".");
        assert_eq!(
            subject.after("[skip ci]"),
            "[skip ci] Remember: Use \"PostgreSQL\"."
        );
        assert_eq!(
            subject.after("chore:"),
            "chore: remember \"Use 'PostgreSQL'.\""
        );
        assert_eq!(
            Subject::new("Hand off v2.").after("docs(memory):"),
            "docs(memory): hand off v2"
        );
        let long = Subject::about("Remember", &"word ".repeat(40)).after("chore:");
        assert!(long.len() <= MAX_BYTES && long.ends_with("…\""), "{long}");
    }
}
