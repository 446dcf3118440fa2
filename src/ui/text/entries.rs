//! How an entry and a commit look, in whichever command shows them.

use super::references::Repeats;
use super::{BAD, FAINT, ID, Page, STRONG, WARNING};
use crate::base::text::{clip, some_of};
use crate::index::Snippet;
use crate::model::markdown;
use crate::project::{CommitView, SourceChange, View};

const SHOWN_WARNINGS: usize = 5;
const SHOWN_FILES: usize = 3;

pub fn likely_warning(view: &View) -> Option<String> {
    let evidence = view.judgement.likely()?;
    if view.judgement.is_rule_broken {
        return Some(format!(
            "Its rule is broken. {evidence} Fix the code, or change the rule."
        ));
    }
    Some(format!("Likely wrong, so do not rely on it. {evidence}"))
}

/// Where there is room for one line, what to say of an entry that is not likely wrong.
pub fn lesser_warning(view: &View) -> Option<String> {
    let possible = status_warning(view).or(view.possible_doubt().map(str::to_owned));
    let worst = possible.or_else(|| Some(view.warnings().first()?.to_string()))?;
    view.judgement
        .likely()
        .is_none()
        .then(|| clip(&worst, 300).into_owned())
}

/// Why an entry or a record that counts as in force may not be.
pub fn status_warning(view: &View) -> Option<String> {
    let path = &view.source.path;
    let (news, advice) = match (view.source.status, view.source.change) {
        (Some(status), _) => (
            format!("is now {}", status.name()),
            "brings that in, unless the entry was edited here",
        ),
        (None, Some(SourceChange::Gone)) => (
            format!("is no longer at {path}"),
            "follows it, if it was moved",
        ),
        (None, Some(SourceChange::Changed)) => {
            (format!("has changed: see {path}"), "brings that in")
        }
        (None, None) => return view.status_doubt.clone(),
    };
    Some(format!(
        "The record that it was imported from {news}. `git memory import --update` {advice}."
    ))
}

/// One for each thing that the part of a document cites and the code has lost.
pub(super) fn reference_warnings(view: &View) -> Vec<String> {
    let warning = |repeats: &Repeats<'_>| repeats.fate_since(|name| format!("`{name}`")) + ".";
    let all = Repeats::among(&view.references);
    all.iter().map(warning).collect()
}

impl Page {
    /// Says once what could not be checked of these entries.
    pub fn unchecked<'a>(&mut self, views: impl IntoIterator<Item = &'a View>) -> &mut Page {
        let mut reasons = views
            .into_iter()
            .filter_map(|view| view.judgement.unchecked.as_ref());
        match reasons.next() {
            Some(reason) => self.note(reason),
            None => self,
        }
    }

    /// One line that names an entry. If it is likely wrong, that is said before anything else.
    pub fn entry(&mut self, view: &View) -> &mut Page {
        self.put(ID, &view.id).text(format!("  {:<10} ", view.kind));
        if let Some(label) = &view.label {
            self.text(format!("{label} "));
        }
        let mut facts = Vec::new();
        facts.extend(view.day.clone());
        facts.push(view.marks());
        if view.pinned {
            facts.push("pinned".to_owned());
        }
        self.put(STRONG, clip(&view.title, 300))
            .put(FAINT, format!("  ({})", facts.join(", ")))
            .end();
        if let Some(warning) = likely_warning(view) {
            self.put(BAD, format!("    ! {warning}")).end();
        }
        self
    }

    pub fn warnings(&mut self, view: &View) -> &mut Page {
        if let Some(warning) = status_warning(view) {
            self.put(WARNING, format!("    ! {warning}")).end();
        }
        if let Some(evidence) = view.possible_doubt() {
            self.put(WARNING, format!("    ! {evidence}")).end();
        }
        for warning in reference_warnings(view).iter().take(SHOWN_WARNINGS) {
            self.put(WARNING, format!("    ! {warning}")).end();
        }
        // The code is expected to move on from an entry that is retired.
        if view.status.in_force() {
            for warning in view.warnings().into_iter().take(SHOWN_WARNINGS) {
                self.put(WARNING, format!("    ! {warning}")).end();
            }
        }
        self
    }

    /// The text, if the view has it.
    pub fn body(&mut self, view: &View) -> &mut Page {
        let text = view.shown_body();
        self.indented(markdown::trim_blank_lines(&text))
    }

    /// One line that names a commit.
    pub fn commit(&mut self, commit: &CommitView) -> &mut Page {
        self.put(ID, commit.id.short())
            .text(format!("  {}", clip(&commit.subject, 200)))
            .put(FAINT, format!("  ({}, {})", commit.day(), commit.author))
            .end();
        if let Some(revert) = commit.reverted_by {
            let warning = format!("    ! Reverted by {}.", revert.short());
            self.put(WARNING, warning).end();
        }
        self
    }

    /// Each with its message or else its snippet, if the view has one, and its first files.
    pub fn commits(&mut self, commits: &[CommitView]) -> &mut Page {
        for commit in commits {
            let snippet = commit.snippet.as_ref().map(Snippet::laid_out);
            let text = commit.body.as_deref().or(snippet.as_deref());
            self.commit(commit).indented(text.unwrap_or_default());
            if !commit.files.is_empty() {
                let files = some_of(&commit.files, SHOWN_FILES);
                self.put(FAINT, format!("    {files}")).end();
            }
        }
        self
    }
}
