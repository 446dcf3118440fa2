//! The tools that archive an entry and write a handoff.
//!
//! Each names every field of the operation's request, so that a new one does not compile until
//! someone has decided whether agents may set it.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::error::{Code, Failure};
use crate::ops::{handoff, remember};
use crate::project::Project;
use crate::ui::mcp::outcome::Outcome;
use crate::ui::mcp::tool::{Call, Effect};
use crate::ui::text::{Page, Report};

/// Archive an entry that no longer holds. Its file stays.
#[derive(Deserialize, JsonSchema)]
pub struct Forget {
    /// An id, label or slug
    entry: String,
    reason: Option<String>,
}

impl Call for Forget {
    const NAME: &str = "memory_forget";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        let stored = match project.find(&self.entry) {
            Err(error) if Failure::of(&error).code == Code::NotFound => {
                let candidates = project.described(&self.entry, error)?;
                return Err(candidates.to_choose_from("forget"));
            }
            found => found?,
        };
        let archived = remember::forget(project, &stored, self.reason.as_deref())?;
        let view = project.view(&archived);
        page.entry(&view);
        Ok(Outcome::of_writing(project, &view))
    }
}

/// Record where the work stands, before stopping or pushing. Git fills in commits and
/// files. It updates this branch's handoff, and commits nothing.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Handoff {
    /// What works, and what does not yet
    summary: Option<String>,
    /// Next steps, in order
    next: Vec<String>,
    questions: Vec<String>,
    /// Questions to close: "2" or "2: the answer"
    answered: Vec<String>,
    /// What you tested, and the result
    tested: Vec<String>,
    /// A short name for the work
    topic: Option<String>,
}

impl Call for Handoff {
    const NAME: &str = "memory_handoff";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        let request = handoff::Request {
            topic: self.topic,
            summary: self.summary,
            next: self.next,
            questions: self.questions,
            answered: self.answered,
            tested: self.tested,
            runs: Vec::new(),
            local: false,
            dry_run: false,
            allow_secret: false,
            always: false,
        };
        let written = handoff::write(project, &request)?;
        written.render(page);
        Ok(match &written.entry {
            Some(entry) => Outcome::of_writing(project, entry),
            None => Outcome::Read,
        })
    }
}
