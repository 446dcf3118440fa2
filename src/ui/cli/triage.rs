//! `stale -i`: one entry at a time, as `git add -p` goes through hunks.

use std::collections::HashSet;

use anyhow::Result;

use super::commit::mention_new_files;
use super::remember::{in_editor, through_editor};
use super::terminal::Ui;
use crate::anchor::words;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::count;
use crate::model::diff;
use crate::ops::remember::{self, Changes, Destination};
use crate::ops::upkeep::{self, Confirmation, Stale, StaleEntry, StaleRequest};
use crate::project::{Project, View};
use crate::store::Stored;
use crate::ui::text::Page;

const KEYS: &str = "\
c [WHY]    confirm: it still holds
a PLACE    confirm, with its code now at this place
e          edit its text, which confirms it too
s [TITLE]  supersede it with a new entry
f [WHY]    forget it
n          skip it
d          show the whole diff
q          quit";
/// A shorter word of a claim says little about which change bears on it.
const SHORTEST_TELLING_WORD: usize = 4;

enum Outcome {
    Settled(&'static str),
    Skipped,
    AskAgain,
    Quit,
}

pub fn must_have_terminal(ui: &Ui) -> Result<()> {
    if ui.can_ask() {
        return Ok(());
    }
    Err(Code::Usage.because(
        "`stale -i` asks questions, so it needs a terminal and cannot give JSON",
        remedy![
            Command::memory("stale ENTRY"),
            " shows the same of one entry"
        ],
    ))
}

pub fn run(project: &Project, ui: &mut Ui, stale: Stale) -> Result<()> {
    let views = stale.entries.iter().map(|listed| &listed.entry);
    let flagged = Vec::from_iter(views.filter(|view| needs_rereading(view)));
    if flagged.is_empty() {
        return ui.print(&stale);
    }
    let mut settled = 0;
    for (position, view) in (1..).zip(&flagged) {
        let question = format!(
            "({position}/{}) [c]onfirm, [e]dit, [s]upersede, [f]orget, [n]ext, [d]iff, [q]uit, [?]:",
            flagged.len()
        );
        match settle(project, ui, view, &question)? {
            Outcome::Settled(word) => {
                ui.note(word);
                settled += 1;
            }
            Outcome::Skipped | Outcome::AskAgain => {}
            Outcome::Quit => break,
        }
    }
    let left = flagged.len() - settled;
    ui.note(format!(
        "\nDealt with {}, and {left} left.",
        count(settled, "entry")
    ));
    mention_new_files(project, ui);
    if !stale.references.is_empty() {
        ui.aside(Page::default().end().references_to_mend(&stale.references));
    }
    Ok(())
}

/// Code that only moved is for `--fix`.
fn needs_rereading(view: &View) -> bool {
    view.is_stale() || view.judgement.doubt.is_some()
}

fn settle(project: &Project, ui: &Ui, view: &View, question: &str) -> Result<Outcome> {
    // It is read afresh, since an earlier answer may have retired it.
    let mut stored = project.find(&view.path)?;
    let request = StaleRequest {
        entries: vec![stored.clone()],
        patch: true,
        ..StaleRequest::default()
    };
    let Some(listed) = upkeep::stale(project, request)?.entries.pop() else {
        return Ok(Outcome::Settled("It is no longer stale."));
    };
    let claim = format!("{}\n{}", stored.entry.title, stored.entry.body).to_lowercase();
    let telling = telling_words(&claim);
    let bearing = |line: &str| {
        telling_words(&line.to_lowercase())
            .intersection(&telling)
            .count()
    };
    ui.aside(
        Page::default()
            .end()
            .stale_entry(&listed, |patch| diff::shortened(patch, bearing)),
    );
    loop {
        let Some(answer) = ui.ask_until_end(question)? else {
            return Ok(Outcome::Quit);
        };
        match act(project, ui, &stored, &listed, &answer) {
            Ok(Outcome::AskAgain) => {}
            Ok(outcome) => return Ok(outcome),
            Err(error) => {
                ui.show_failure(&error);
                stored = project.find(&view.path)?;
            }
        }
    }
}

fn telling_words(text: &str) -> HashSet<String> {
    let parts = words(text).flat_map(|word| word.split('_'));
    let is_telling =
        |word: &&str| word.len() >= SHORTEST_TELLING_WORD || word.parse::<u64>().is_ok();
    parts.filter(is_telling).map(str::to_owned).collect()
}

fn act(
    project: &Project,
    ui: &Ui,
    stored: &Stored,
    listed: &StaleEntry,
    answer: &str,
) -> Result<Outcome> {
    let (key, rest) = answer.split_once(' ').unwrap_or((answer, ""));
    let rest = Some(rest.trim()).filter(|rest| !rest.is_empty());
    let confirm = |stored: &Stored, anchors: &[String], why| {
        let confirmed = Confirmation::of(project, stored.clone(), anchors, why)?.apply(project)?;
        ui.aside(Page::default().despite(&confirmed));
        anyhow::Ok(())
    };
    Ok(match (key.to_lowercase().as_str(), rest) {
        // An arrow key leaves its escape sequence in the line.
        _ if answer.contains(char::is_control) => {
            ui.note("That line holds a control character, so nothing was done.");
            Outcome::AskAgain
        }
        ("c" | "y", why) => {
            confirm(stored, &[], why)?;
            Outcome::Settled("Confirmed.")
        }
        ("a", Some(place)) => {
            confirm(stored, &[place.to_owned()], None)?;
            Outcome::Settled("Confirmed.")
        }
        ("e", None) => {
            let edited = in_editor(project, ui, stored, false)?;
            if edited.document.source() == stored.document.source() {
                ui.note("Nothing was changed, so it is not confirmed.");
                return Ok(Outcome::AskAgain);
            }
            confirm(&edited, &[], None)?;
            Outcome::Settled("Edited and confirmed.")
        }
        ("s", title) => {
            let changes = Changes {
                title: title.map(str::to_owned),
                kind: Some(stored.entry.kind.to_string()),
                supersedes: vec![stored.path.clone()],
                ..Changes::default()
            };
            let to = Destination::store(stored.scope);
            let successor = through_editor(project, ui, &to, &changes)?;
            ui.aside(Page::default().entry(&successor.entry));
            Outcome::Settled("Superseded.")
        }
        ("f", why) => {
            remember::forget(project, stored, why)?;
            Outcome::Settled("Forgotten.")
        }
        ("n", None) => Outcome::Skipped,
        ("q", None) => Outcome::Quit,
        ("d", None) => {
            ui.aside(Page::default().stale_entry(listed, str::to_owned));
            Outcome::AskAgain
        }
        _ => {
            ui.note(KEYS);
            Outcome::AskAgain
        }
    })
}
