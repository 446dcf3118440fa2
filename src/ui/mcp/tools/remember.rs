//! The tool that creates, updates and confirms entries, and drafts them.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::error::{Code, Failure};
use crate::model::Rule;
use crate::ops::learn;
use crate::ops::remember::inbox::{self, DraftView};
use crate::ops::remember::{self, AUTO, Changes, Destination, Edited};
use crate::ops::upkeep::{Confirmation, Confirmed};
use crate::project::Project;
use crate::project::inbox::DraftState;
use crate::store::{Scope, Stored};
use crate::ui::mcp::outcome::Outcome;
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
    /// What it is about: PATH, PATH#Symbol, PATH#a.key, PATH:10-24 or auto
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
    /// It waits for a person's approval
    draft: bool,
    /// The candidates that it is made from
    from: Vec<String>,
}

impl Call for Remember {
    const NAME: &str = "memory_remember";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        self.must_fit_together()?;
        let Some(entry) = &self.entry else {
            return self.create(project, page);
        };
        if self.local {
            page.note("warning: `local` is for a new entry, so it was ignored");
        }
        if self.draft {
            return self.update_draft(project, entry, page);
        }
        match project.find(entry) {
            Ok(stored) => self.update(project, &stored, page),
            // Answers suggest one and the same call for updating an entry and a draft.
            Err(error) if !self.confirm && is_only_a_draft(project, entry, &error)? => {
                self.update_draft(project, entry, page)
            }
            Err(error) => Err(error),
        }
    }
}

impl Remember {
    /// An argument that was passed over in silence would let the agent think that it took effect.
    fn must_fit_together(&self) -> Result<()> {
        let (given, fault) = if self.confirm && self.entry.is_none() {
            ("confirm", "needs `entry`")
        } else if self.confirm && self.draft {
            ("confirm", "is not for a draft, which only a person accepts")
        } else if self.reason.is_some() && !self.confirm {
            ("reason", "needs `confirm`")
        } else if !self.from.is_empty() && self.entry.is_some() {
            ("from", "is not for an update")
        } else {
            return Ok(());
        };
        Err(Code::Usage.because(
            format!("`{given}` {fault}"),
            "nothing was done; correct that, and call again",
        ))
    }

    /// Every field is named, so that a new one does not compile until someone has decided whether
    /// agents may set it.
    fn changes(&self) -> Changes {
        Changes {
            title: self.title.clone(),
            body: self.text.clone(),
            append: self.append.clone(),
            rejected: self.rejected.clone(),
            kind: self.kind.clone(),
            status: None,
            pinned: None,
            tags: self.tags.clone(),
            untags: Vec::new(),
            anchors: self.anchors.clone(),
            unanchors: Vec::new(),
            rules: Rule::all_of(self.forbid.clone(), self.require.clone()),
            unrules: Vec::new(),
            supersedes: self.supersedes.clone(),
            related: Vec::new(),
            allow_secret: false,
        }
    }

    fn create(&self, project: &Project, page: &mut Page) -> Result<Outcome> {
        let to = Destination {
            scope: if self.local {
                Scope::Local
            } else {
                Scope::Project
            },
            is_draft: self.draft,
            candidates: learn::with_other_wordings(project, self.from.clone())?,
        };
        let remembered = remember::remember_to(project, &to, &self.changes())?;
        remembered.render(page);
        Ok(match remembered.placement.draft {
            Some(DraftState::Waiting) => Outcome::Drafted,
            Some(DraftState::Dismissed) => Outcome::NotDrafted,
            None if self.draft => Outcome::NotDrafted,
            None => Outcome::of_writing(project, &remembered.entry),
        })
    }

    fn update_draft(&self, project: &Project, name: &str, page: &mut Page) -> Result<Outcome> {
        let file = project.inbox().find(DraftState::Waiting, name)?;
        let edited = inbox::edit(project, &file, &self.changes())?;
        page.draft_in_full(&DraftView::of(project, &edited.draft));
        edited.advice.render(page);
        Ok(Outcome::Drafted)
    }

    fn update(&self, project: &Project, stored: &Stored, page: &mut Page) -> Result<Outcome> {
        let mut changes = self.changes();
        // The confirmation adds the places, unless new rules must be checked against them first.
        if self.confirm && changes.rules.is_empty() {
            changes.anchors.retain(|typed| typed == AUTO);
        }
        let edited = remember::edit(project, stored, &changes)?;
        let view = if self.confirm {
            let confirmed = self.confirm(project, stored, &edited)?;
            page.despite(&confirmed);
            confirmed.entry
        } else {
            let view = project.view(&edited.stored);
            page.still_stale(&view);
            view
        };
        page.entry(&view).warnings(&view).anchored_to(&edited.found);
        edited.advice.render(page);
        Ok(Outcome::of_writing(project, &view))
    }

    /// As with `confirm --anchor`, the given anchors take the place of those whose code is gone.
    fn confirm(&self, project: &Project, before: &Stored, edited: &Edited) -> Result<Confirmed> {
        let mut places = self.anchors.clone();
        places.retain(|typed| typed != AUTO);
        let why = self.reason.as_deref();
        let plan = Confirmation::of(project, edited.stored.clone(), &places, why);
        let was_edited = edited.stored.document.source() != before.document.source();
        match plan.and_then(|plan| plan.apply(project)) {
            Ok(confirmed) => Ok(confirmed),
            Err(error) if was_edited => {
                Err(error.context("your changes are saved, uncommitted, but it is not confirmed"))
            }
            Err(error) => Err(error),
        }
    }
}

/// `error` came of looking for an entry with this name.
fn is_only_a_draft(project: &Project, name: &str, error: &anyhow::Error) -> Result<bool> {
    Ok(Failure::of(error).code == Code::NotFound
        && project.inbox().state_of(name)? == Some(DraftState::Waiting))
}
