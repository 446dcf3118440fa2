//! The tool that finds what may be worth a draft.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::error::Code;
use crate::ops::learn::{self, Request, Sources};
use crate::project::Project;
use crate::ui::mcp::outcome::Outcome;
use crate::ui::mcp::tool::{Call, Effect};
use crate::ui::text::learn::{DEFAULT_BUDGET, InFull, within};
use crate::ui::text::{Page, Report};

/// Any one candidate fits.
const MIN_BUDGET: usize = 2000;
/// With the marks of a quote on each line, the answer must still be short enough not to be cut.
const MAX_BUDGET: usize = 24_000;

/// Candidates for entries, from past chats and commits. Check each against the code, then
/// draft or dismiss it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Learn {
    source: Option<Source>,
    /// Bytes
    budget: Option<usize>,
    /// Ids, in full
    show: Vec<String>,
    /// Ids to drop
    dismiss: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Source {
    Transcripts,
    Commits,
}

impl Call for Learn {
    const NAME: &str = "memory_learn";
    /// A dismissal is written down. Listing the candidates writes nothing.
    const EFFECT: Effect = Effect::Adds;
    /// It reads the conversations of every worktree.
    const LISTS_CWD: bool = false;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        let request = Request {
            sources: match self.source {
                None => Sources::All,
                Some(Source::Transcripts) => Sources::Transcripts,
                Some(Source::Commits) => Sources::Commits,
            },
            since: None,
            // Which other folders' conversations may be read is for a person to say.
            also_in: Vec::new(),
            all: false,
            limit: usize::MAX,
        };
        if !self.dismiss.is_empty() && !self.show.is_empty() {
            let message = "`show` and `dismiss` cannot be given together";
            return Err(Code::Usage.because(message, "make a call for each"));
        }
        if !self.dismiss.is_empty() {
            learn::dismiss(project, &request, &self.dismiss)?.render(page);
            return Ok(Outcome::Private);
        }
        if !self.show.is_empty() {
            InFull(learn::in_full(project, &request, &self.show)?).render(page);
            return Ok(Outcome::Read);
        }
        let budget = self.budget.unwrap_or(DEFAULT_BUDGET);
        within(project, &request, budget.clamp(MIN_BUDGET, MAX_BUDGET))?.render(page);
        Ok(Outcome::Read)
    }
}
