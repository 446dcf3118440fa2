//! `learn`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use super::commit::mention_new_files;
use super::input;
use super::remember::through_editor;
use super::terminal::Ui;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::{count, printable};
use crate::ops::learn::{self, Candidate, Request, Sources};
use crate::ops::remember::{self, Changes, Destination};
use crate::project::{Project, slashed};
use crate::store::Scope;
use crate::ui::text::Page;
use crate::ui::text::learn::{DEFAULT_BUDGET, InFull, within};

const KEYS: &str = "\
w [TITLE]  write an entry here at the prompt
e [TITLE]  write it in your editor, starting from the quote
d          dismiss it, so that it is not offered again
s          skip it
q          quit";
/// How many candidates `-i` goes through unless `--limit` says otherwise.
const ONE_SITTING: usize = 30;

/// Suggest entries from your agents' transcripts and git's log
#[derive(Args)]
pub struct Learn {
    /// Show these candidates in full, with where each was found
    #[arg(value_name = "ID", conflicts_with_all = ["interactive", "limit", "budget", "all", "dismiss"])]
    ids: Vec<String>,
    /// Look only here
    #[arg(long, value_enum)]
    source: Option<Source>,
    /// Only from this date on, or within a span such as 2w
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Also read the conversations held in this folder, such as another clone (repeatable)
    #[arg(long, value_name = "FOLDER")]
    also_in: Vec<PathBuf>,
    /// The most candidates to show
    #[arg(short = 'n', long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    limit: Option<usize>,
    /// The most bytes to print
    #[arg(long, value_name = "BYTES", default_value_t = DEFAULT_BUDGET)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(2000..=1_000_000))]
    budget: usize,
    /// Also show the candidates that were used or dismissed, and those that the memory has already
    #[arg(long)]
    all: bool,
    /// Go through the candidates, and turn each into an entry or dismiss it
    #[arg(short, long, conflicts_with = "budget")]
    interactive: bool,
    /// Do not offer these candidates again
    #[arg(long, value_name = "ID", num_args = 1..)]
    #[arg(conflicts_with_all = ["interactive", "limit", "budget", "all"])]
    dismiss: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Source {
    Transcripts,
    Commits,
}

impl Learn {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let request = Request {
            sources: match self.source {
                None => Sources::All,
                Some(Source::Transcripts) => Sources::Transcripts,
                Some(Source::Commits) => Sources::Commits,
            },
            since: input::since(project, self.since.as_deref())?,
            also_in: self
                .also_in
                .iter()
                .map(std::path::absolute)
                .collect::<Result<_, _>>()?,
            limit: self.limit.unwrap_or(usize::MAX),
            all: self.all,
        };
        for folder in request.also_in.iter().filter(|folder| !folder.exists()) {
            ui.note(format!(
                "{} does not exist, so it is taken for an earlier place of this project.",
                folder.display()
            ));
        }
        if !self.dismiss.is_empty() {
            ui.print(&learn::dismiss(project, &request, &self.dismiss)?)
        } else if !self.ids.is_empty() {
            ui.page(&InFull(learn::in_full(project, &request, &self.ids)?))
        } else if self.interactive {
            go_through(project, ui, &request)
        } else {
            ui.page(&within(project, &request, self.budget)?)
        }
    }
}

enum Answer {
    Written,
    Dismissed,
    Skipped,
    Quit,
}

fn go_through(project: &Project, ui: &mut Ui, request: &Request) -> Result<()> {
    if !ui.can_ask() {
        return Err(Code::Usage.because(
            "`learn -i` asks questions, so it needs a terminal and cannot give JSON",
            remedy![Command::memory("learn"), " lists the same candidates"],
        ));
    }
    let limit = if request.limit == usize::MAX {
        ONE_SITTING
    } else {
        request.limit
    };
    let request = Request {
        limit,
        ..request.clone()
    };
    let digest = learn::learn(project, &request, |_| true)?;
    if digest.candidates.is_empty() {
        return ui.print(&digest);
    }
    let (mut written, mut dismissed) = (0, 0);
    for (position, candidate) in (1..).zip(&digest.candidates) {
        ui.aside(Page::default().end().candidate(candidate));
        let question = format!(
            "({position}/{}) [w]rite, [e]dit, [d]ismiss, [s]kip, [q]uit, [?]:",
            digest.candidates.len()
        );
        match settle(project, ui, candidate, &question)? {
            Answer::Written => written += 1,
            Answer::Dismissed => dismissed += 1,
            Answer::Skipped => {}
            Answer::Quit => break,
        }
    }
    ui.note(format!(
        "\nWrote {}, and dismissed {dismissed}.",
        count(written, "entry")
    ));
    mention_new_files(project, ui);
    Ok(())
}

fn settle(project: &Project, ui: &Ui, candidate: &Candidate, question: &str) -> Result<Answer> {
    loop {
        let Some(line) = ui.ask_until_end(question)? else {
            return Ok(Answer::Quit);
        };
        let (key, title) = line.split_once(' ').unwrap_or((&line, ""));
        let answer = match (key.to_lowercase().as_str(), title.trim()) {
            ("w", title) => write(project, ui, candidate, title, false),
            ("e", title) => write(project, ui, candidate, title, true),
            ("d", "") => {
                let settled = project
                    .inbox()
                    .settle_candidates(&Vec::from_iter(candidate.ids().cloned()));
                settled.map(|()| Some(Answer::Dismissed))
            }
            ("s" | "n", "") => Ok(Some(Answer::Skipped)),
            ("q", "") => Ok(Some(Answer::Quit)),
            _ => {
                ui.note(KEYS);
                Ok(None)
            }
        };
        match answer {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) => {}
            Err(error) => {
                ui.show_failure(&error);
            }
        }
    }
}

/// The person words the entry and so approves it, which is why it does not pass through the inbox.
/// There is no answer if they give up halfway.
fn write(
    project: &Project,
    ui: &Ui,
    candidate: &Candidate,
    title: &str,
    in_editor: bool,
) -> Result<Option<Answer>> {
    let title = match title {
        "" => ui.ask("The claim, in one line (Enter to go back):")?,
        title => title.to_owned(),
    };
    if title.is_empty() {
        return Ok(None);
    }
    let body = if in_editor {
        Some(candidate.as_body())
    } else {
        match ui.ask_until_end("Why? (Enter for the quote as it is):")? {
            Some(why) if why.is_empty() => Some(candidate.as_body()),
            Some(why) => Some(why),
            None => return Ok(None),
        }
    };
    let mut anchors = Vec::new();
    for file in &candidate.files {
        if ui.confirm(&format!("Anchor it to {}?", printable(file)))? {
            anchors.push(slashed(&project.repo.root().join(file)));
        }
    }
    let changes = Changes {
        title: Some(title),
        body,
        anchors,
        kind: Some(candidate.reason.kind().to_string()),
        ..Changes::default()
    };
    let to = Destination {
        scope: Scope::Project,
        is_draft: false,
        candidates: candidate.ids().cloned().collect(),
    };
    let remembered = if in_editor {
        through_editor(project, ui, &to, &changes)?
    } else {
        remember::remember_to(project, &to, &changes)?
    };
    let page = Page::of(&remembered);
    ui.aside(&page);
    Ok(Some(Answer::Written))
}
