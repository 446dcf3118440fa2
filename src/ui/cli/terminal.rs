//! The terminal: output, colour, the pager and questions.

use std::fmt;
use std::io::{self, BufRead, IsTerminal, Write};
use std::rc::Rc;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::pager;
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, Remedy};
use crate::base::text::{count, is_unprintable, yes_or_no};
use crate::git::Repo;
use crate::model::{Problem, secret};
use crate::ui::text::{BAD, Page, Report, WARNING};

const MENTIONED_PROBLEMS: usize = 10;
const NEEDS_APPROVAL: &str = "this needs your approval, so nothing was changed";

/// The user was asked, and said no. It ends the command, but it is not shown as a failure.
#[derive(Debug)]
pub struct Declined;

impl fmt::Display for Declined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Nothing was changed.")
    }
}

impl std::error::Error for Declined {}

/// Whether text on a terminal goes through the pager.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Paging {
    Never,
    OnTerminal,
}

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
        self.report(report, Paging::Never)
    }

    /// As `print`, through the pager on a terminal.
    pub fn page(&mut self, report: &impl Report) -> Result<()> {
        self.report(report, Paging::OnTerminal)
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

    fn report(&mut self, report: &impl Report, paging: Paging) -> Result<()> {
        self.fail_if(report.has_findings());
        if self.json {
            return write_json(report);
        }
        let page = Page::of(report);
        let is_terminal = io::stdout().is_terminal();
        let text = if self.wants_colour(is_terminal) {
            page.styled().to_owned()
        } else {
            page.plain()
        };
        let was_paged = match &self.repo {
            Some(repo) if paging == Paging::OnTerminal && is_terminal => pager::show(repo, &text),
            _ => false,
        };
        if !was_paged {
            write_out(text.as_bytes())?;
        }
        for note in page.notes() {
            self.note(note);
        }
        Ok(())
    }

    fn wants_colour(&self, is_terminal: bool) -> bool {
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            return false;
        }
        match self.colour_setting().as_deref() {
            Some("never" | "false" | "no" | "off" | "0") => false,
            Some("always") => true,
            _ => is_terminal && std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
        }
    }

    fn colour_setting(&self) -> Option<String> {
        let repo = self.repo.as_ref()?;
        let setting = repo
            .config("color.memory")
            .or_else(|| repo.config("color.ui"))?;
        Some(setting.to_lowercase())
    }

    /// Shows a line on stderr.
    pub fn note(&self, text: impl AsRef<str>) {
        self.aside(Page::default().line(text));
    }

    /// Shows a page on stderr.
    pub fn aside(&self, page: &Page) {
        let choice = if self.wants_colour(io::stderr().is_terminal()) {
            ColorChoice::Always
        } else {
            ColorChoice::Never
        };
        let mut text = page.styled().to_owned();
        for note in page.notes() {
            text += &format!("{note}\n");
        }
        // If stderr cannot be written, there is nowhere to say so.
        let _ = AutoStream::new(io::stderr(), choice).write_all(text.as_bytes());
    }

    /// Warns of the first few.
    pub fn mention(&self, problems: &[Problem]) {
        let mut page = Page::default();
        for problem in problems.iter().take(MENTIONED_PROBLEMS) {
            page.put(WARNING, "warning")
                .line(format!(": {problem} ({})", problem.remedy));
        }
        if problems.len() > MENTIONED_PROBLEMS {
            let more = count(problems.len() - MENTIONED_PROBLEMS, "more problem");
            page.line(format!("`{}` lists {more}.", Command::memory("check")));
        }
        self.aside(&page);
    }

    /// A progress bar on a terminal, which takes what is done and how much there is. `counter` is
    /// the template for those numbers.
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
        !self.json && io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// One line, which is empty if the user skips the question.
    pub fn ask(&self, question: &str) -> Result<String> {
        Ok(self.ask_until_end(question)?.unwrap_or_default())
    }

    /// As `ask`, with `None` once the input has ended.
    pub fn ask_until_end(&self, question: &str) -> Result<Option<String>> {
        self.aside(Page::default().text(format!("{question} ")));
        let mut line = Vec::new();
        io::stdin()
            .lock()
            .read_until(b'\n', &mut line)
            .context("cannot read the answer")?;
        if !line.ends_with(b"\n") {
            // The terminal has echoed no line end, so what comes next would follow the question.
            self.aside(Page::default().end());
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&line).trim().to_owned()))
    }

    /// Without a terminal, the answer is no.
    pub fn confirm(&self, question: &str) -> Result<bool> {
        if !self.can_ask() {
            return Ok(false);
        }
        loop {
            match yes_or_no(&self.ask(&format!("{question} [y/N]"))?) {
                Some(answer) => return Ok(answer),
                None => self.note("Please answer y or n."),
            }
        }
    }

    /// Goes on only with `--yes` or a yes. Without a terminal it shows the proposal, and never
    /// waits.
    pub fn approve(&self, yes: bool, proposal: &Page, question: &str) -> Result<()> {
        if yes {
            return Ok(());
        }
        let mut message = String::new();
        if self.json {
            message = proposal.plain();
        } else if self.can_ask() {
            self.aside(proposal);
            if self.confirm(question)? {
                return Ok(());
            }
            return Err(Declined.into());
        } else {
            write_out(proposal.plain().as_bytes())?;
        }
        message += NEEDS_APPROVAL;
        Err(Code::NeedsApproval.because(message, "to approve, run it again with --yes"))
    }

    /// Prints what would be done, for a script to approve. Its JSON has the usual `error` beside
    /// its own fields.
    pub fn propose(&mut self, report: &impl Report, remedy: impl Into<Remedy>) -> Result<()> {
        let error = Code::NeedsApproval.because(NEEDS_APPROVAL, remedy);
        if !self.json {
            self.print(report)?;
            return Err(error);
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
        self.show_failure(&error).exit_status()
    }

    pub fn show_failure(&self, error: &anyhow::Error) -> Code {
        if let Some(declined) = error.downcast_ref::<Declined>() {
            self.note(declined.to_string());
            return Code::NeedsApproval;
        }
        let mut failure = Failure::of(error);
        // A message may repeat what was typed.
        failure.message = secret::redact(&failure.message);
        failure.remedy = secret::redact(&failure.remedy.to_string()).into();
        // If stdout cannot be written, the error is at least shown on stderr.
        let was_written = self.json && write_json(&serde_json::json!({"error": failure})).is_ok();
        if !was_written {
            let mut page = Page::default();
            page.put(BAD, "error")
                .line(format!(": {}", failure.message))
                .line(format!("hint: {}", failure.remedy));
            self.aside(&page);
        }
        failure.code
    }
}

pub fn write_json(value: &impl Serialize) -> Result<()> {
    let json = escape_unprintable(serde_json::to_string(value)?);
    write_out((json + "\n").as_bytes())
}

/// JSON leaves some control characters raw, and it is read in terminals too.
fn escape_unprintable(json: String) -> String {
    if !json.contains(is_unprintable) {
        return json;
    }
    let mut escaped = String::new();
    for c in json.chars() {
        if is_unprintable(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                escaped += &format!("\\u{unit:04x}");
            }
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// A closed pipe is a quiet success.
pub fn write_out(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}
