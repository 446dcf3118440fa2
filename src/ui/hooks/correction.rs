//! Asks an agent that the user has corrected whether that is worth a draft.

use std::path::Path;

use anyhow::Result;

use super::said::AlreadySaid;
use crate::base::remedy::Command;
use crate::ops::learn::{self, Agent};
use crate::ops::setup::hosts::Host;
use crate::project::Project;

const SETTING: &str = "memory.askAfterCorrection";
/// Each question costs the user a turn of their model. `learn` finds the later corrections.
const MOST_QUESTIONS: usize = 3;

/// True once for a correction, and only if the next call will know that it was.
pub fn is_question_due(
    project: &Project,
    host: Host,
    session: &str,
    transcript: &Path,
) -> Result<bool> {
    let agent = match host {
        Host::Claude => Agent::Claude,
        Host::Codex => Agent::Codex,
        Host::Gemini => Agent::Gemini,
        Host::Cursor | Host::Copilot | Host::Opencode => return Ok(false),
    };
    let repo = &project.repo;
    if repo.config(SETTING).is_some() && !repo.config_flag(SETTING) {
        return Ok(false);
    }
    let (said, occasion) = (AlreadySaid::new(project), format!("corrections {session}"));
    if said.all(&occasion)?.len() >= MOST_QUESTIONS {
        return Ok(false);
    }
    let Some(correction) = learn::last_correction(project, agent, transcript)? else {
        return Ok(false);
    };
    Ok(said.claim(&occasion, &correction.to_string())? && said.lasts())
}

/// A host gives this to the agent as an instruction, so it holds no word of the transcript.
pub fn question(remember: Command) -> String {
    format!(
        "The user seems to have corrected you in this turn. If that will hold beyond this task, and \
         the memory does not say it yet, draft it for their approval: `{}`. If not, stop without \
         comment. This reminder comes once, and `git config {SETTING} false` lets the user turn it \
         off.",
        remember.words("TITLE -m WHY --anchor auto --draft")
    )
}
