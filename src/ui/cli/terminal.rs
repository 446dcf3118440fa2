//! The terminal: output, colour, the pager and questions.

use std::io::{IsTerminal, Write};
use std::process::Stdio;
use std::rc::Rc;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::input::shell;
use crate::base::error::{Code, Failure};
use crate::base::text::{count, is_unprintable};
use crate::git::Repo;
use crate::model::{Problem, secret};
use crate::ui::text::{BAD, Page, Report, WARNING};

const MENTIONED_PROBLEMS: usize = 10;

pub struct Ui {
    pub json: bool,
    repo: Option<Rc<Repo>>,
    /// The exit status of a command that does not fail.
    status: u8,
}

impl Ui {
    pub fn new(json: bool) -> Ui {
        Ui {
            json,
            repo: None,
            status: 0,
        }
    }

    /// Takes colour and pager from git's settings.
    pub fn follow(&mut self, repo: &Rc<Repo>) {
        self.repo = Some(Rc::clone(repo));
    }

    pub fn print(&mut self, report: &impl Report) -> Result<()> {
        self.report(report, false)
    }

    /// As `print`, through the pager on a terminal.
    pub fn page(&mut self, report: &impl Report) -> Result<()> {
        self.report(report, true)
    }

    /// As `print`, with another text than the report's own.
    pub fn print_as(&mut self, report: &impl Report, text: impl FnOnce() -> String) -> Result<()> {
        self.fail_if(report.has_findings());
        if self.json {
            write_json(report)
        } else {
            write_out(text().as_bytes())
        }
    }

    /// Makes the exit status 1.
    pub fn fail_if(&mut self, found_something: bool) {
        self.status = self.status.max(found_something.into());
    }

    fn report(&mut self, report: &impl Report, paged: bool) -> Result<()> {
        self.fail_if(report.has_findings());
        if self.json {
            return write_json(report);
        }
        let page = Page::of(report);
        let is_terminal = std::io::stdout().is_terminal();
        let text = if self.wants_colour(is_terminal) {
            page.styled().to_owned()
        } else {
            page.plain()
        };
        if !(paged && is_terminal && self.through_pager(&text).is_some()) {
            write_out(text.as_bytes())?;
        }
        for note in page.notes() {
            self.note(note);
        }
        Ok(())
    }

    fn through_pager(&self, text: &str) -> Option<()> {
        let repo = self.repo.as_ref().filter(|repo| {
            !text.is_empty() && repo.config("pager.memory").as_deref() != Some("false")
        })?;
        let pager = repo.program("GIT_PAGER").filter(|pager| pager != "cat")?;
        let mut command = shell(&pager);
        command
            .env("LESS", std::env::var_os("LESS").unwrap_or("FRX".into()))
            .stdin(Stdio::piped());
        let mut child = command.spawn().ok()?;
        let _ = child.stdin.take()?.write_all(text.as_bytes());
        // 127 is the shell's word for a pager that is not installed.
        child
            .wait()
            .ok()
            .filter(|status| status.code() != Some(127))
            .map(drop)
    }

    fn wants_colour(&self, is_terminal: bool) -> bool {
        let setting = self.repo.as_ref().and_then(|repo| {
            repo.config("color.memory")
                .or_else(|| repo.config("color.ui"))
        });
        match setting.map(|value| value.to_lowercase()).as_deref() {
            Some("never" | "false" | "no" | "off" | "0") => false,
            _ if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => false,
            Some("always") => true,
            _ => is_terminal && std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
        }
    }

    pub fn note(&self, text: impl AsRef<str>) {
        self.aside(Page::default().line(text));
    }

    /// Shows a page on stderr.
    pub fn aside(&self, page: &Page) {
        let choice = if self.wants_colour(std::io::stderr().is_terminal()) {
            ColorChoice::Always
        } else {
            ColorChoice::Never
        };
        let notes: String = page
            .notes()
            .iter()
            .map(|note| format!("{note}\n"))
            .collect();
        let _ = AutoStream::new(std::io::stderr(), choice)
            .write_all([page.styled(), &notes].concat().as_bytes());
    }

    pub fn mention(&self, problems: &[Problem]) {
        let mut page = Page::default();
        for problem in problems.iter().take(MENTIONED_PROBLEMS) {
            page.put(WARNING, "warning")
                .line(format!(": {problem} ({})", problem.remedy));
        }
        if let more @ 1.. = problems.len().saturating_sub(MENTIONED_PROBLEMS) {
            page.line(format!(
                "`git memory check` lists {}.",
                count(more, "more problem")
            ));
        }
        self.aside(&page);
    }

    /// A progress bar on a terminal, which takes what is done and how much there is. `counter` is its template.
    pub fn progress(&self, verb: &str, counter: &str) -> impl Fn(u64, u64) + use<> {
        let style = ProgressStyle::with_template(&format!("{verb} {{wide_bar}} {counter} {{eta}}"));
        let bar = ProgressBar::no_length()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        move |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        }
    }

    pub fn can_ask(&self) -> bool {
        !self.json && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    /// One line, which is empty if the user skips the question.
    pub fn ask(&self, question: &str) -> Result<String> {
        self.aside(Page::default().text(format!("{question} ")));
        let mut line = Vec::new();
        std::io::BufRead::read_until(&mut std::io::stdin().lock(), b'\n', &mut line)
            .context("cannot read the answer")?;
        Ok(String::from_utf8_lossy(&line).trim().to_owned())
    }

    pub fn confirm(&self, question: &str) -> Result<bool> {
        Ok(self.can_ask()
            && ["y", "yes"].contains(
                &self
                    .ask(&format!("{question} [y/N]"))?
                    .to_lowercase()
                    .as_str(),
            ))
    }

    /// Goes on only with `--yes` or a yes. Without a terminal it shows the proposal, and never waits.
    pub fn approve(&self, yes: bool, proposal: &Page, question: &str) -> Result<()> {
        if yes {
            return Ok(());
        }
        if self.can_ask() {
            self.aside(proposal);
        } else if !self.json {
            write_out(proposal.plain().as_bytes())?;
        }
        let message = if self.json {
            format!("{}nothing was changed", proposal.plain())
        } else {
            "nothing was changed".to_owned()
        };
        if self.confirm(question)? {
            Ok(())
        } else {
            Err(Code::NeedsApproval.because(message, "to approve, run it again with --yes"))
        }
    }

    /// Prints what would be done, for a script to approve. Its JSON has the usual `error` beside its own fields.
    pub fn propose(&mut self, report: &impl Report, hint: &str) -> Result<()> {
        let error = Code::NeedsApproval.because("nothing was changed", hint);
        if !self.json {
            return self.print(report).and(Err(error));
        }
        let mut value = serde_json::to_value(report)?;
        value["error"] = serde_json::to_value(Failure::of(&error))?;
        self.status = Code::NeedsApproval.exit_status();
        write_json(&value)
    }

    /// Reports a failure, and gives the exit status.
    pub fn finish(&self, result: Result<()>) -> u8 {
        let Err(error) = result else {
            return self.status;
        };
        let mut failure = Failure::of(&error);
        // A message may repeat what was typed.
        failure.message = secret::redact(&failure.message);
        failure.remedy = secret::redact(&failure.remedy.to_string()).into();
        if !self.json || write_json(&serde_json::json!({"error": failure})).is_err() {
            self.aside(
                Page::default()
                    .put(BAD, "error")
                    .line(format!(": {}", failure.message))
                    .line(format!("hint: {}", failure.remedy)),
            );
        }
        failure.code.exit_status()
    }
}

pub fn write_json(value: &impl Serialize) -> Result<()> {
    let mut text = serde_json::to_string(value)? + "\n";
    // JSON leaves some control characters raw, and it is read in terminals too.
    if text.contains(is_unprintable) {
        let escape = |c: char| {
            c.encode_utf16(&mut [0; 2])
                .iter()
                .map(|unit| format!("\\u{unit:04x}"))
                .collect()
        };
        text = text
            .chars()
            .map(|c| {
                if is_unprintable(c) {
                    escape(c)
                } else {
                    c.to_string()
                }
            })
            .collect();
    }
    write_out(text.as_bytes())
}

/// A closed pipe is a quiet success.
fn write_out(bytes: &[u8]) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}
