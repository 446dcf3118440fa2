//! The tools that write entries and handoffs.
//!
//! Each names every field of the operation's request, so that a new one does not compile until
//! someone has decided whether agents may set it.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::error::{Code, Failure};
use crate::model::Rule;
use crate::ops::handoff;
use crate::ops::remember::{self, Changes};
use crate::ops::upkeep::Confirmation;
use crate::project::Project;
use crate::store::Scope;
use crate::ui::mcp::tool::{Call, Effect};
use crate::ui::text::{Page, Report};

/// Record what the code cannot show: a decision with its reasons, a lesson, a convention. With
/// `entry` it updates that one. No secrets: entries are committed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Remember {
    /// The claim, in one line
    title: Option<String>,
    /// The reasons, in Markdown. In an update it replaces the text
    text: Option<String>,
    /// decision, lesson, pattern, convention, preference, issue or context
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Options turned down, each with why
    rejected: Vec<String>,
    /// What it is about: PATH, PATH#Symbol, PATH#a.key or PATH:10-24
    anchors: Vec<String>,
    /// Regexes that no added line may match
    forbid: Vec<String>,
    /// Regexes that the code must match
    require: Vec<String>,
    tags: Vec<String>,
    /// Entries that this one replaces
    supersedes: Vec<String>,
    /// An entry to update
    entry: Option<String>,
    /// A paragraph to add
    append: Option<String>,
    /// You reread `entry`, and it holds
    confirm: bool,
    /// With `confirm`: why it holds
    reason: Option<String>,
    /// Private to this clone
    local: bool,
}

impl Call for Remember {
    const NAME: &str = "memory_remember";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, project: &Project, page: &mut Page) -> Result<()> {
        let changes = Changes {
            title: self.title,
            body: self.text,
            append: self.append,
            rejected: self.rejected,
            kind: self.kind,
            status: None,
            pinned: None,
            tags: self.tags,
            untags: Vec::new(),
            anchors: self.anchors,
            unanchors: Vec::new(),
            rules: Rule::all_of(self.forbid, self.require),
            unrules: Vec::new(),
            supersedes: self.supersedes,
            related: Vec::new(),
            allow_secret: false,
        };
        if let Some(entry) = &self.entry {
            let edited = remember::edit(project, &project.find(entry)?, &changes)?;
            let view = if self.confirm {
                Confirmation::of(project, edited.stored, &[], self.reason.as_deref())?
                    .apply(project)?
                    .entry
            } else {
                project.view(&edited.stored)
            };
            edited
                .advice
                .render(page.entry(&view).anchored_to(&edited.found));
        } else {
            let scope = if self.local {
                Scope::Local
            } else {
                Scope::Project
            };
            remember::remember(project, scope, &changes)?.render(page);
        }
        Ok(())
    }
}

/// Archive an entry that no longer holds. Its file stays.
#[derive(Deserialize, JsonSchema)]
pub struct Forget {
    /// An id, label or slug
    entry: String,
    /// Why it no longer holds
    reason: Option<String>,
}

impl Call for Forget {
    const NAME: &str = "memory_forget";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, project: &Project, page: &mut Page) -> Result<()> {
        let stored = match project.find(&self.entry) {
            Err(error) if Failure::of(&error).code == Code::NotFound => {
                let candidates = project.described(&self.entry, error)?;
                return Err(candidates.to_choose_from("forget"));
            }
            found => found?,
        };
        let archived = remember::forget(project, &stored, self.reason.as_deref())?;
        page.entry(&project.view(&archived));
        Ok(())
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
    /// Open questions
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

    fn run(self, project: &Project, page: &mut Page) -> Result<()> {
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
        handoff::write(project, &request)?.render(page);
        Ok(())
    }
}
