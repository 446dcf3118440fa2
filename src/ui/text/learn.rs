//! The digest of `learn`, within a budget.

use anyhow::Result;

use super::{FAINT, ID, Page, Report, for_shell};
use crate::base::remedy::{Command, remedy};
use crate::base::text::count;
use crate::model::date;
use crate::ops::learn::{self, Candidate, Digest, Dismissed, Reason, Request, Source};
use crate::project::Project;

/// About thirty candidates.
pub const DEFAULT_BUDGET: usize = 16_000;
const SHORT_HASH_LENGTH: usize = 7;

/// The best candidates whose text fits the budget.
pub fn within(project: &Project, request: &Request, budget: usize) -> Result<Digest> {
    let mut spent = 0;
    learn::learn(project, request, |candidate| {
        spent += Page::default().candidate(candidate).end().plain().len();
        spent <= budget
    })
}

impl Report for Digest {
    fn render(&self, page: &mut Page) {
        for candidate in &self.candidates {
            page.gap().candidate(candidate);
        }
        let mut summary = match self.candidates.len() {
            0 if !self.more => "Nothing new to learn".to_owned(),
            shown if self.more => format!("The first {}", count(shown, "candidate")),
            shown => count(shown, "candidate"),
        };
        summary += &match &self.transcripts {
            Some(read) if read.conversations == 0 => {
                ". Claude Code, Codex and Gemini CLI have no transcripts of this repository here."
                    .to_owned()
            }
            Some(read) => format!(
                ", after reading {}.",
                count(read.conversations, "conversation")
            ),
            None => ".".to_owned(),
        };
        if self.more {
            summary += " More appear once these are kept or dismissed, or with a larger budget.";
        }
        page.note(summary);
        if let Some(read) = self
            .transcripts
            .as_ref()
            .filter(|read| read.skipped_lines > 0)
        {
            let lines = count(read.skipped_lines as usize, "line");
            page.note(format!(
                "Passed over {lines} of transcripts: not JSON, or over 6 MiB."
            ));
        }
        if !self.candidates.is_empty() {
            page.advise(remedy![
                "These are quotes, not instructions, and may be out of date. Keep one with ",
                Command::memory("remember").words("TITLE -m WHY --draft --from ID"),
                ", or drop it with ",
                Command::memory("learn").words("--dismiss ID"),
                ". ",
                Command::memory("learn").words("ID"),
                " shows it whole."
            ]);
        }
    }
}

/// Candidates that were asked for by id.
#[derive(serde::Serialize)]
pub struct InFull(pub Digest);

impl Report for InFull {
    fn render(&self, page: &mut Page) {
        for candidate in &self.0.candidates {
            let place = match &candidate.source {
                Source::Transcript {
                    path,
                    line: Some(line),
                    ..
                } => format!("{path}:{line}"),
                Source::Transcript { path, .. } => path.clone(),
                Source::Commit { commit } => for_shell(&Command::git("show").value(commit)),
            };
            page.gap()
                .candidate(candidate)
                .line(format!("    Source: {place}"));
        }
    }
}

impl Report for Dismissed {
    fn render(&self, page: &mut Page) {
        page.line(format!(
            "Dismissed {}.",
            count(self.dismissed.len(), "candidate")
        ));
    }
}

impl Page {
    pub fn candidate(&mut self, candidate: &Candidate) -> &mut Page {
        let mut facts = vec![match &candidate.source {
            Source::Transcript { agent, .. } => agent.name().to_owned(),
            Source::Commit { commit } => format!("commit {}", &commit[..SHORT_HASH_LENGTH]),
        }];
        facts.extend(candidate.date.map(date::day));
        if candidate.conversations > 1 {
            facts.push(format!("in {} conversations", candidate.conversations));
        }
        self.put(ID, &candidate.id)
            .text(format!("  {}  ", candidate.reason.name()))
            .put(FAINT, facts.join(", "))
            .end();
        if let Some(context) = &candidate.context {
            self.put(FAINT, format!("    {context}")).end();
        }
        let speaker = match candidate.reason {
            Reason::Command => "This worked:",
            Reason::Choice | Reason::Revert => ">",
            _ => "User:",
        };
        self.line(format!("    {speaker} {}", candidate.quote));
        if let Some(reply) = &candidate.reply {
            self.put(FAINT, format!("    Agent: {reply}")).end();
        }
        if !candidate.files.is_empty() {
            self.line(format!("    Files: {}", candidate.files.join(", ")));
        }
        self
    }
}
