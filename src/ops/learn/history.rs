//! Commits that explain a choice or a revert.

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::candidate::{Candidate, Reason, Source};
use crate::base::text::{clip, one_line};
use crate::model::secret;
use crate::project::Project;

/// The best come first.
pub fn candidates(project: &Project, since: Option<DateTime<Utc>>) -> Result<Vec<Candidate>> {
    let Some(head) = project.head() else {
        return Ok(Vec::new());
    };
    let mut candidates = Vec::new();
    for commit in project.repo.commits(head, &[], 2000)? {
        let body = one_line(&secret::redact(&commit.body()));
        if !body.contains(" because ") || since.is_some_and(|since| commit.authored < since) {
            continue;
        }
        let subject = secret::redact(&commit.subject());
        let quote = clip(&body, 400).into_owned();
        candidates.push(Candidate {
            id: Candidate::id_of(&quote),
            reason: if subject.starts_with("Revert ") {
                Reason::Revert
            } else {
                Reason::Choice
            },
            quote,
            context: Some(subject),
            reply: None,
            files: Vec::new(),
            source: Source::Commit {
                commit: commit.id.to_string(),
            },
            date: Some(commit.authored),
            conversations: 0,
            other_ids: Vec::new(),
        });
    }
    Ok(candidates)
}
