//! `check`, `stale` and `confirm`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::commit::{Commit, Committed, mention_new_files};
use super::terminal::Ui;
use super::triage;
use crate::base::text::{clip, count};
use crate::ops::commit::{NewCommit, Subject};
use crate::ops::upkeep::{self, Confirmation, Confirmed, StaleRequest};
use crate::project::{Project, View};
use crate::ui::text::{FAINT, Page, Report, github};

/// `confirm` shows enough of the code for the user to see that it is the code that was meant.
const CONFIRMED_LINES: usize = 12;
const LINE_BYTES: usize = 200;

/// Check the entries' files for mistakes and credentials
#[derive(Args)]
pub struct Check {
    /// Check only what is staged for the next commit
    #[arg(long)]
    staged: bool,
    /// Add missing ids, fingerprint anchors that were typed by hand, and resolve the merge
    /// conflicts that can be resolved without losing anyone's text
    #[arg(long, conflicts_with = "staged")]
    fix: bool,
    /// Also list the documents that cannot be read, and the decision records whose status is
    /// unclear
    #[arg(long, conflicts_with = "staged")]
    documents: bool,
    /// Text, or annotations for GitHub Actions
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Github,
}

impl Check {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let mut checked = if self.staged {
            upkeep::check_staged(project)?
        } else if self.fix {
            upkeep::fix_and_check(project)?
        } else {
            upkeep::check(project)?
        };
        if self.documents {
            checked = upkeep::check_documents(project, checked)?;
        }
        match self.format {
            Format::Text => ui.print(&checked),
            Format::Github => ui.print_as(&checked, || github::problems(&checked.problems)),
        }
    }
}

/// List the entries and instructions that may be out of date
#[derive(Args)]
pub struct Stale {
    /// Show only these entries, each with its text and how its code changed; or check only this
    /// instruction file, such as AGENTS.md
    #[arg(value_name = "ENTRY")]
    entries: Vec<String>,
    /// Go through the entries one at a time, and confirm, edit, supersede or forget each
    #[arg(short, long, conflicts_with = "check")]
    interactive: bool,
    /// Exit 1 if any entry's code has changed or gone
    #[arg(long)]
    check: bool,
    /// Rewrite the anchors whose code only moved
    #[arg(long)]
    fix: bool,
    /// After --fix, commit all changes in .memory/, and nothing else
    #[arg(long, requires = "fix", conflicts_with = "interactive")]
    commit: bool,
    /// Show how the code changed
    #[arg(short, long)]
    patch: bool,
}

impl Stale {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        if self.interactive {
            triage::must_have_terminal(ui)?;
        }
        let request = StaleRequest {
            fix: self.fix,
            patch: self.patch || !self.entries.is_empty(),
            ..StaleRequest::naming(project, &self.entries)?
        };
        let mut stale = upkeep::stale(project, request)?;
        if self.interactive {
            return triage::run(project, ui, stale);
        }
        let is_any_stale = stale.entries.iter().any(|listed| listed.entry.is_stale());
        ui.fail_if(self.check && is_any_stale);
        let commit = if self.commit {
            commit_fixes(project, ui, &mut stale)?
        } else {
            None
        };
        ui.page(&Committed::new(stale, commit))
    }
}

fn commit_fixes(
    project: &Project,
    ui: &Ui,
    stale: &mut upkeep::Stale,
) -> Result<Option<NewCommit>> {
    let fixed = project.find_all(&stale.fixed)?;
    let mut fixed = Vec::from_iter(fixed.iter().map(|stored| project.view(stored)));
    let subject = match fixed.len() {
        0 => Subject::update(),
        entries => Subject::new(format!("Update the anchors of {}", count(entries, "entry"))),
    };
    let commit = Commit { commit: true }.run(project, ui, &subject, &mut fixed)?;
    // An entry is still listed if another of its anchors is not fresh.
    for listed in &mut stale.entries {
        if let Some(view) = fixed.iter().find(|view| view.path == listed.entry.path) {
            listed.entry.standing = view.standing;
        }
    }
    Ok(commit)
}

/// Record that an entry still holds for the code as it is now
#[derive(Args)]
pub struct Confirm {
    /// Each entry's id (or its start), label, path, or file name without .md
    #[arg(required = true, value_name = "ENTRY")]
    entries: Vec<String>,
    /// Where the code is now, in place of an anchor that is gone or stale in the same file
    /// (repeatable)
    #[arg(long)]
    anchor: Vec<String>,
    /// Why it still holds, for whoever reviews the change
    #[arg(short, long, value_name = "TEXT")]
    message: Option<String>,
    #[command(flatten)]
    commit: Commit,
}

#[derive(serde::Serialize)]
struct AllConfirmed {
    entry: Option<View>,
    entries: Vec<Confirmed>,
}

impl Confirm {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        // Nothing is written until every entry is known to be confirmable.
        let mut planned = Vec::new();
        for stored in project.find_all(&self.entries)? {
            let why = self.message.as_deref();
            planned.push(Confirmation::of(project, stored, &self.anchor, why)?);
        }
        let mut entries = Vec::new();
        for confirmation in planned {
            entries.push(confirmation.apply(project)?);
        }
        let how_many = count(entries.len(), "entry");
        let subject = Subject::new(format!("Confirm {how_many} against the code"));
        let views = entries.iter_mut().map(|confirmed| &mut confirmed.entry);
        let commit = self.commit.run(project, ui, &subject, views)?;
        let entry = entries.first().map(|first| first.entry.clone());
        let is_committed = commit.is_some();
        ui.print(&Committed::new(AllConfirmed { entry, entries }, commit))?;
        if !is_committed && !ui.json {
            mention_new_files(project, ui);
        }
        Ok(())
    }
}

impl Report for AllConfirmed {
    fn render(&self, page: &mut Page) {
        for confirmed in &self.entries {
            page.entry(&confirmed.entry).despite(confirmed);
            for renewed in &confirmed.renewed {
                page.put(FAINT, format!("  now holds for {}:", renewed.at));
                let code = renewed.code.as_deref().unwrap_or_default();
                page.end();
                for line in code.lines().take(CONFIRMED_LINES) {
                    page.line(format!("    {}", clip(line, LINE_BYTES)).trim_end());
                }
                if let more @ 1.. = code.lines().count().saturating_sub(CONFIRMED_LINES) {
                    page.put(FAINT, format!("    … and {}", count(more, "more line")))
                        .end();
                }
            }
        }
    }
}
