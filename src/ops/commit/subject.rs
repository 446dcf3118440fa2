//! The subject of a commit that `--commit` makes, in the style of the repository.

use anyhow::Result;

use crate::base::files;
use crate::base::text::clip;
use crate::model::secret;
use crate::project::Project;
use crate::project::handoffs::coverage::COMMIT_PREFIX;

pub const PREFIX_SETTING: &str = "memory.commitPrefix";
const MAX_BYTES: usize = 72;
/// How many commits tell a repository's style.
const RECENT: usize = 20;
/// Those of the Conventional Commits presets. Other projects put an area before the colon, as in `net: fix a leak`.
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
        if !prefix.ends_with(':') {
            let title = self
                .title
                .as_ref()
                .map(|title| format!(": {title}"))
                .unwrap_or_default();
            return clip(
                format!("{prefix} {}{title}", self.action).trim_start(),
                MAX_BYTES,
            )
            .into_owned();
        }
        // commitlint wants lower case and no full stop, but lets anything stand between quotation marks.
        let mut letters = self.action.chars();
        let first: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_lowercase)
            .collect();
        let opening = format!("{prefix} {first}{}", letters.as_str());
        let Some(title) = &self.title else {
            return clip(opening.trim_end_matches('.'), MAX_BYTES).into_owned();
        };
        let room = MAX_BYTES.saturating_sub(opening.len() + " \"\"".len());
        format!("{opening} \"{}\"", clip(&title.replace('"', "'"), room))
    }
}

fn detected_prefix(project: &Project) -> Result<String> {
    let commits = match project.head() {
        Some(head) => project.repo.commits(head, &[], RECENT)?,
        None => Vec::new(),
    };
    let own_words = commits.iter().filter(|commit| !commit.is_merge());
    let subjects: Vec<&str> = own_words
        .map(|commit| commit.raw_subject.as_str())
        .collect();
    Ok(conventional_prefix(&subjects, has_commitlint(project)?))
}

/// A project that has only just adopted commitlint has no history to show it.
fn has_commitlint(project: &Project) -> Result<bool> {
    let names = project
        .repo
        .root()
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|item| item.file_name());
    let is_config =
        |name: &str| name.starts_with(".commitlintrc") || name.starts_with("commitlint.config.");
    let package = files::read_settings(project.repo.root(), "package.json")?.unwrap_or_default();
    let is_in_package = String::from_utf8_lossy(&package).contains("\"commitlint\":");
    Ok(is_in_package
        || names
            .into_iter()
            .any(|name| is_config(&name.to_string_lossy())))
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

/// Empty unless most subjects are Conventional Commits, or a linter demands them.
fn conventional_prefix(subjects: &[&str], is_demanded: bool) -> String {
    let headers: Vec<Header<'_>> = subjects
        .iter()
        .filter_map(|subject| Header::of(subject))
        .collect();
    if headers.len() * 2 <= subjects.len() && !is_demanded {
        return String::new();
    }
    // `chore` starts no release and stays out of changelogs, but Angular's preset does not allow it.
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
            assert_eq!(conventional_prefix(subjects, false), prefix, "{subjects:?}");
        }
        assert_eq!(conventional_prefix(&["Initial commit"], true), "chore:");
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
