//! The commands that look after memory.

use super::{BAD, FAINT, GOOD, ID, Page, Report, WARNING};
use crate::anchor::State;
use crate::base::text::count;
use crate::model::Problem;
use crate::ops::upkeep::{Action, Checked, Health, Proposal, Stale};
use crate::project::receipts::Outcomes;

pub(super) const WHAT_TO_DO: &str =
    "Reread each. If it still holds: git memory confirm ENTRY. If not, edit or forget it.";

impl Page {
    pub fn proposal(&mut self, proposal: &Proposal) -> &mut Page {
        let action = match proposal.action {
            Action::Merge => "Merge",
            Action::Archive => "Archive",
            Action::Promote => "Copy to the brain",
            Action::Validate => "Validate",
            Action::Contradiction => "Possible contradiction",
        };
        self.gap()
            .put(ID, &proposal.id)
            .line(format!("  {action}: {}", proposal.reason));
        for view in &proposal.entries {
            self.text("  ").entry(view).body(view);
        }
        self
    }

    pub fn problems(&mut self, problems: &[Problem]) -> &mut Page {
        for problem in problems {
            let (style, severity) = if problem.is_error() {
                (BAD, "error")
            } else {
                (WARNING, "warning")
            };
            self.text(format!("{}:{}: ", problem.path, problem.line))
                .put(style, severity)
                .line(format!(": {}", problem.message));
            self.put(FAINT, format!("    {}", problem.remedy)).end();
        }
        self
    }
}

impl Report for Checked {
    fn render(&self, page: &mut Page) {
        for path in &self.fixed {
            page.line(format!("Fixed {path}"));
        }
        page.problems(&self.problems);
        let found = match (self.errors(), self.problems.len() - self.errors()) {
            (0, 0) => "no problems".to_owned(),
            (errors, warnings) => {
                format!("{}, {}", count(errors, "error"), count(warnings, "warning"))
            }
        };
        page.note(format!(
            "Checked {}: {found}.",
            count(self.checked, "entry")
        ));
    }

    fn has_findings(&self) -> bool {
        self.errors() > 0
    }
}

impl Report for Stale {
    fn render(&self, page: &mut Page) {
        for path in &self.fixed {
            page.line(format!("Fixed {path}"));
        }
        for doubted in &self.entries {
            page.entry(&doubted.entry);
            for (verdict, cause) in doubted
                .entry
                .anchors
                .iter()
                .filter(|verdict| verdict.state != State::Fresh)
                .zip(&doubted.causes)
            {
                page.put(WARNING, format!("    ! {verdict}")).end();
                if cause.uncommitted {
                    page.line("      by uncommitted changes");
                }
                for commit in &cause.commits {
                    page.text("      ").commit(commit);
                }
                page.patch(cause.diff.as_deref().unwrap_or_default());
            }
        }
        let any = |state| {
            self.entries
                .iter()
                .flat_map(|doubted| &doubted.entry.anchors)
                .any(|anchor| anchor.state == state)
        };
        if any(State::Changed) || any(State::Gone) {
            page.note(WHAT_TO_DO);
        }
        if any(State::Moved) {
            page.note("To follow the code that only moved: git memory stale --fix");
        }
        if any(State::Unknown) {
            page.note(
                "An anchor cannot be checked if it has no fingerprint (`git memory check --fix`), \
                 if its file does not parse, or if this clone lacks the file or its history.",
            );
        }
        if self.entries.is_empty() {
            page.note(format!(
                "Checked {}: nothing is stale.",
                count(self.checked, "anchor")
            ));
        }
    }
}

impl Report for Health {
    fn render(&self, page: &mut Page) {
        const PER_KIND: usize = 20;
        for run in self.problems.chunk_by(|a, b| a.code == b.code) {
            page.problems(&run[..run.len().min(PER_KIND)]);
            if run.len() > PER_KIND {
                page.line(format!(
                    "and {} more like these, which --json lists",
                    run.len() - PER_KIND
                ));
            }
        }
        page.gap()
            .put(FAINT, "type         in force  retired  last change")
            .end();
        for (kind, stats) in &self.stats {
            let day = stats
                .last_change
                .as_deref()
                .and_then(|time| time.split('T').next())
                .unwrap_or_default();
            page.line(format!(
                "{kind:<12} {:>8} {:>8}  {day}",
                stats.in_force, stats.retired
            ));
        }
        page.note(format!("{}.", count(self.problems.len(), "finding")));
    }

    fn has_findings(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }
}

impl Report for Outcomes {
    fn render(&self, page: &mut Page) {
        for receipt in &self.entries {
            let (style, word) = receipt
                .reason
                .map_or((GOOD, "eligible".to_owned()), |lapse| {
                    (WARNING, format!("{lapse:?}").to_lowercase())
                });
            page.put(style, format!("{word:<13}")).entry(&receipt.entry);
        }
        for (index, pattern) in self.patterns.iter().enumerate() {
            let page = if index == 0 {
                page.heading("Patterns")
            } else {
                &mut *page
            };
            page.text(format!(
                "{:.2} ({} passed, {} failed)  ",
                pattern.score, pattern.eligible, pattern.failed
            ))
            .entry(&pattern.entry);
        }
        if self.entries.is_empty() {
            page.note("No receipts. `git memory observe` writes one.");
        }
    }
}
