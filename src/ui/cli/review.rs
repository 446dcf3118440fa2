//! `review`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::terminal::Ui;
use crate::ops::review::{Audience, review};
use crate::project::Project;
use crate::store::FOLDER;
use crate::ui::text::{github, review_markdown};

/// Show which entries a branch adds, changes or puts in doubt
#[derive(Args)]
pub struct Review {
    /// Review the commits that HEAD has and BASE lacks; BASE is the default branch unless you name
    /// another. `...BRANCH` reviews a branch that is not checked out
    #[arg(value_name = "BASE[...HEAD]")]
    range: Option<String>,
    /// Text, Markdown for a comment, or annotations for GitHub Actions
    #[arg(long, default_value = "text")]
    format: Format,
    /// Exit 1 if the branch brings invalid entries, stale entries, entries that are likely wrong,
    /// broken rules, or dead references (repeatable)
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    fail_on: Vec<Finding>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
enum Finding {
    /// An entry with an error
    Invalid,
    /// An entry whose code it changed
    Stale,
    /// An entry that it made likely wrong
    Likely,
    /// A broken rule that no marker excuses
    Rules,
    /// An instruction file that cites what it removed
    References,
}

impl Review {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let audience = match self.format {
            Format::Text => Audience::User,
            Format::Markdown | Format::Github => Audience::Forge,
        };
        let review = review(project, self.range.as_deref(), audience)?;
        ui.fail_if(self.fail_on.iter().any(|finding| match finding {
            Finding::Invalid => review.problems.iter().any(|problem| problem.is_error()),
            Finding::Stale => !review.made_stale.is_empty(),
            Finding::Likely => review.likely_wrong().next().is_some(),
            Finding::Rules => review.are_rules_unchecked || !review.broken_rules.is_empty(),
            Finding::References => review.are_references_unchecked || !review.references.is_empty(),
        }));
        match self.format {
            Format::Text => ui.page(&review)?,
            Format::Markdown => ui.print_as(&review, || review_markdown(&review))?,
            Format::Github => ui.print_as(&review, || github::review(&review))?,
        }
        if project.head() == Some(review.head) && !project.repo.dirty(FOLDER)?.is_empty() {
            ui.note(format!(
                "{FOLDER} has uncommitted changes, which a review does not show."
            ));
        }
        Ok(())
    }
}
