//! `inbox` on a terminal: one draft at a time, as `git add -p` goes through hunks.

use anyhow::Result;

use super::inbox::{accept, in_editor};
use super::terminal::Ui;
use crate::base::text::count;
use crate::ops::remember::inbox::{self, Acceptance, DamagedView, DraftView};
use crate::project::Project;
use crate::project::inbox::{Draft, DraftFile, DraftState, Drafts};
use crate::store::Stored;
use crate::ui::text::Page;

const KEYS: &str = "\
a    accept: make an entry of it
e    edit it, and see it again
d    dismiss it; the same text is not drafted again
s    skip it for now
q    quit";

enum Outcome {
    Accepted(Box<Stored>),
    Dismissed,
    Skipped,
    Quit,
}

/// Returns the entries that were made.
pub fn run(project: &Project, ui: &Ui, files: &[DraftFile]) -> Result<Vec<Stored>> {
    let (mut accepted, mut dismissed) = (Vec::new(), 0);
    if files.is_empty() {
        ui.note("No drafts are waiting.");
        return Ok(accepted);
    }
    for (position, file) in (1..).zip(files) {
        let question = format!(
            "({position}/{}) [a]ccept, [e]dit, [d]ismiss, [s]kip, [q]uit, [?]:",
            files.len()
        );
        match settle(project, ui, file, &question)? {
            Outcome::Accepted(entry) => accepted.push(*entry),
            Outcome::Dismissed => dismissed += 1,
            Outcome::Skipped => {}
            Outcome::Quit => break,
        }
    }
    ui.note(format!(
        "\nAccepted {}, dismissed {dismissed}, and {} left.",
        count(accepted.len(), "draft"),
        project.inbox().count()?
    ));
    Ok(accepted)
}

/// Asks until there is an answer. Whenever the draft's file has changed, it is shown again first,
/// so that what is accepted is what was read.
fn settle(project: &Project, ui: &Ui, file: &DraftFile, question: &str) -> Result<Outcome> {
    let mut shown = String::new();
    loop {
        let mut now = project.inbox().load_all(vec![file.clone()]);
        let Some(page) = describe(project, ui, &now) else {
            ui.note(format!(
                "\n{} was accepted or dismissed elsewhere.",
                file.id()
            ));
            return Ok(Outcome::Skipped);
        };
        if page.styled() != shown {
            ui.aside(&page);
            page.styled().clone_into(&mut shown);
        }
        let Some(answer) = ui.ask_until_end(question)? else {
            return Ok(Outcome::Quit);
        };
        match act(project, ui, file, now.readable.pop(), &answer) {
            Ok(Some(outcome)) => return Ok(outcome),
            Ok(None) => {}
            Err(error) => {
                ui.show_failure(&error);
            }
        }
    }
}

/// `now` holds the draft, readable or damaged, unless it is gone.
fn describe(project: &Project, ui: &Ui, now: &Drafts) -> Option<Page> {
    let mut page = Page::default();
    page.end();
    match now.readable.first() {
        Some(draft) => {
            // A fault in an entry beside it should not end the dialogue.
            let view = DraftView::in_full(project, draft).unwrap_or_else(|error| {
                ui.show_failure(&error);
                DraftView::of(project, draft)
            });
            page.draft_in_full(&view).gap()
        }
        None => page.damaged_draft(&DamagedView::of(now.damaged.first()?)),
    };
    Some(page)
}

/// `shown` is `None` for a damaged draft. With no outcome, the user is asked again.
fn act(
    project: &Project,
    ui: &Ui,
    file: &DraftFile,
    shown: Option<Draft>,
    answer: &str,
) -> Result<Option<Outcome>> {
    Ok(match (answer.to_lowercase().as_str(), shown) {
        ("a" | "y" | "accept", Some(draft)) => {
            let entry = accept(project, ui, &Acceptance::of(project, draft)?)?;
            ui.note("Accepted.");
            Some(Outcome::Accepted(Box::new(entry)))
        }
        ("a" | "y" | "accept", None) => {
            ui.note("It cannot be read, so edit it or dismiss it.");
            None
        }
        ("e" | "edit", _) => {
            in_editor(project, ui, file, false)?;
            None
        }
        ("d" | "dismiss", _) => {
            let moved = inbox::move_to(project, DraftState::Dismissed, std::slice::from_ref(file))?;
            for note in Page::of(&moved).notes() {
                ui.note(note);
            }
            Some(Outcome::Dismissed)
        }
        ("s" | "n" | "skip", _) => Some(Outcome::Skipped),
        ("q" | "quit", _) => Some(Outcome::Quit),
        _ => {
            ui.note(KEYS);
            None
        }
    })
}
