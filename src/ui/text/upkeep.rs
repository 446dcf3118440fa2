//! The commands that look after memory.

use super::{BAD, FAINT, GOOD, ID, Page, Report, WARNING};
use crate::anchor::State;
use crate::base::remedy::{Command, remedy};
use crate::base::text::{clip, count};
use crate::model::Problem;
use crate::ops::upkeep::{Action, Checked, Confirmed, Health, Proposal, Stale, StaleEntry};
use crate::project::View;
use crate::project::outcomes::{Outcomes, Score};

/// How many findings in a row `doctor` shows of one sort.
const FINDINGS_PER_CODE: usize = 20;
/// It follows the verdict of an anchor that is stale, if its entry is in no doubt.
pub(super) const NO_DOUBT: &str = ", which raises no doubt";

impl Page {
    pub fn proposal(&mut self, proposal: &Proposal) -> &mut Page {
        self.gap().proposal_line(proposal);
        for view in &proposal.entries {
            self.text("  ").entry(view).body(view);
        }
        self
    }

    /// Its entries are only named, because their views show them as they were before.
    pub fn applied_proposal(&mut self, proposal: &Proposal) -> &mut Page {
        self.proposal_line(proposal);
        for view in &proposal.entries {
            self.text("  ").put(ID, &view.id);
            self.line(format!("  {}", clip(&view.title, 300)));
        }
        self
    }

    fn proposal_line(&mut self, proposal: &Proposal) -> &mut Page {
        let action = match proposal.action {
            Action::Merge => "Merge",
            Action::Archive => "Archive",
            Action::Promote => "Copy to the brain",
            Action::Validate => "Validate",
            Action::Fold => "Fold",
            Action::Contradiction => "Possible contradiction",
            Action::Paraphrase => "Possible paraphrase",
        };
        self.put(ID, &proposal.id)
            .line(format!("  {action}: {}", proposal.reason))
    }

    /// `shorten` gets each diff.
    pub fn stale_entry(
        &mut self,
        listed: &StaleEntry,
        shorten: impl Fn(&str) -> String,
    ) -> &mut Page {
        let view = &listed.entry;
        self.entry(view).body(view);
        if let Some(evidence) = view.possible_doubt() {
            self.put(WARNING, format!("    ! {evidence}")).end();
        }
        let not_fresh = view.anchors.iter().filter(|it| it.state != State::Fresh);
        for (verdict, cause) in not_fresh.zip(&listed.causes) {
            if verdict.state.is_stale() && view.is_stale_but_sound() {
                self.line(format!("    {verdict}{NO_DOUBT}"));
            } else {
                self.put(WARNING, format!("    ! {verdict}")).end();
            }
            if cause.uncommitted {
                self.line("      by uncommitted changes");
            }
            for commit in &cause.commits {
                self.text("      ").commit(commit);
            }
            self.patch(&shorten(cause.diff.as_deref().unwrap_or_default()));
        }
        if view.has_outdated_confirmation {
            self.put(
                FAINT,
                "    Its text has changed since it was confirmed, so that confirmation no longer \
                 counts.",
            )
            .end();
        }
        self
    }

    /// For entries that are in doubt.
    pub(super) fn what_to_do(&mut self) -> &mut Page {
        let confirm = self.command(&Command::memory("confirm ENTRY"));
        let replace = self.command(&Command::memory("remember TITLE --supersedes ENTRY"));
        self.note(format!("Reread each entry. If it still holds: {confirm}"))
            .note(format!(
                "If not, edit it, forget it, or replace it: {replace}"
            ))
    }

    /// What a confirmation has set aside, and what it has left to correct.
    pub fn despite(&mut self, confirmed: &Confirmed) -> &mut Page {
        let View { id, path, .. } = &confirmed.entry;
        if let Some(overruled) = &confirmed.overruled {
            let mut undo = format!("delete {}", overruled.file);
            if overruled.is_entry_changed {
                undo += &format!(" and undo the change to {path}");
            }
            self.note(format!(
                "This confirmation overrules the evidence that {id} is likely wrong. {}",
                overruled.evidence
            ));
            self.note(format!("  To take it back, {undo}"));
            let supersede = Command::memory("remember").words("TITLE --supersedes");
            self.suggest("  To replace the entry instead", supersede.value(id));
        }
        for name in &confirmed.outdated_names {
            self.advise(remedy![
                format!("{id} still names `{name}`, which is gone. Correct it with "),
                Command::memory("edit").value(id),
                ", and confirm it again."
            ]);
        }
        self
    }

    /// For an entry that was just edited, which does not confirm it.
    pub fn still_stale(&mut self, view: &View) -> &mut Page {
        if !view.is_stale() || !view.status.in_force() {
            return self;
        }
        let mut confirm = Command::memory("confirm").value(&view.id);
        if view.anchors.iter().any(|it| it.state == State::Gone) {
            confirm = confirm.words("--anchor PLACE");
        }
        self.suggest("The entry is still stale. If it holds now", confirm)
    }

    pub fn problems(&mut self, problems: &[Problem]) -> &mut Page {
        for problem in problems {
            let (style, severity) = if problem.is_error() {
                (BAD, "error")
            } else {
                (WARNING, "warning")
            };
            self.text(format!("{}:{}: ", problem.path, problem.line));
            self.put(style, severity);
            self.line(format!(": {}", problem.message));
            let remedy = problem.remedy.worded(self.wording);
            self.put(FAINT, format!("    {remedy}")).end();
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
        for listed in &self.entries {
            page.stale_entry(listed, str::to_owned);
        }
        let verdicts = self.entries.iter().flat_map(|listed| &listed.entry.anchors);
        let states = Vec::from_iter(verdicts.map(|verdict| verdict.state));
        for reason in self.unchecked.iter().take(3) {
            page.note(reason);
        }
        let is_doubted = |listed: &StaleEntry| listed.entry.judgement.doubt.is_some();
        if self.entries.iter().any(is_doubted) {
            page.what_to_do();
            if self.entries.len() > 1 {
                page.note("To go through them one at a time: git memory stale -i");
            }
        } else if states.iter().any(|state| state.is_stale()) {
            let confirm = Command::memory("confirm ENTRY");
            page.suggest(
                "No entry is in doubt. To record that an entry still holds",
                confirm,
            );
        }
        if states.contains(&State::Moved) {
            page.note("To update the anchors whose code only moved: git memory stale --fix");
        }
        page.references_to_mend(&self.references);
        if self.entries.is_empty() && self.references.is_empty() {
            let anchors = count(self.checked, "anchor");
            let checked = match (self.checked, self.instruction_files) {
                (_, 0) => anchors,
                (0, files) => count(files, "instruction file"),
                (_, files) => format!("{anchors} and {}", count(files, "instruction file")),
            };
            let is_partly_known = self.instruction_files > 0 && !self.unchecked.is_empty();
            let verdict = if is_partly_known {
                "is known to be"
            } else {
                "is"
            };
            page.note(format!("Checked {checked}: nothing {verdict} stale."));
        }
    }
}

impl Report for Health {
    fn render(&self, page: &mut Page) {
        for alike in self.problems.chunk_by(|a, b| a.code == b.code) {
            let (shown, rest) = alike.split_at(alike.len().min(FINDINGS_PER_CODE));
            page.problems(shown);
            if !rest.is_empty() {
                let more = rest.len();
                page.line(format!("and {more} more like these, which --json lists"));
            }
        }
        match self.problems.len() {
            0 => page.line("No findings."),
            findings => page.line(format!("{}.", count(findings, "finding"))),
        };
        if self.stats.is_empty() {
            return;
        }
        page.heading("Entries by type");
        page.put(FAINT, "type          current  retired  last change")
            .end();
        for (kind, stats) in &self.stats {
            let (in_force, retired) = (stats.in_force, stats.retired);
            let time = stats.last_change.as_deref().unwrap_or_default();
            let day = time.split('T').next().unwrap_or_default();
            page.line(format!("{kind:<12} {in_force:>8} {retired:>8}  {day}"));
        }
    }

    fn has_findings(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }
}

impl Report for Outcomes {
    fn render(&self, page: &mut Page) {
        for outcome in &self.entries {
            let (style, word) = match outcome.reason {
                Some(reason) => (WARNING, reason.name()),
                None => (GOOD, "passed"),
            };
            page.put(style, format!("{word:<13}")).entry(&outcome.entry);
        }
        if !self.patterns.is_empty() {
            page.heading("Patterns");
        }
        for Score {
            entry,
            tally,
            score,
        } in &self.patterns
        {
            let (passed, failed) = (tally.eligible, tally.failed);
            page.text(format!("{score:.2} ({passed} passed, {failed} failed)  "));
            page.entry(entry);
        }
        if self.entries.is_empty() {
            page.note(
                "No outcomes yet. `git memory outcomes record` runs a check and records one.",
            );
        }
    }
}
