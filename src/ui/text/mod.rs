//! Results as text, for every front end.

mod brain;
pub mod brief;
pub mod context;
mod elsewhere;
mod entries;
mod export;
pub mod github;
mod import;
mod inbox;
pub mod learn;
mod plan;
mod recall;
mod references;
mod remember;
mod review;
mod review_markdown;
pub mod rules;
mod setup;
mod survey;
mod upkeep;

use anstyle::{AnsiColor, Style};

use crate::base::remedy::{Command, Remedy};
use crate::base::text::printable;

pub use brain::card_line;
pub use entries::{lesser_warning, likely_warning};
pub use export::markdown as export_markdown;
pub use inbox::created_brain;
pub use review_markdown::markdown as review_markdown;

pub const ID: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Magenta.on_default();

/// An operation's result. Its JSON is what it serializes to.
pub trait Report: serde::Serialize {
    fn render(&self, page: &mut Page);

    /// Whether a check found something.
    fn has_findings(&self) -> bool {
        false
    }
}

/// How a front end names a suggested command to its reader.
pub type Wording = fn(&Command) -> String;

/// The wording for a reader who has a shell.
pub fn for_shell(command: &Command) -> String {
    format!("`{command}`")
}

/// Text for a terminal. Whatever goes in is escaped, so only the page itself can send a control
/// sequence.
pub struct Page {
    styled: String,
    notes: Vec<String>,
    wording: Wording,
}

impl Default for Page {
    fn default() -> Page {
        Page::worded(for_shell)
    }
}

impl Page {
    /// An empty page, which names commands in this way.
    pub fn worded(wording: Wording) -> Page {
        Page {
            styled: String::new(),
            notes: Vec::new(),
            wording,
        }
    }

    pub fn of(report: &impl Report) -> Page {
        let mut page = Page::default();
        report.render(&mut page);
        page
    }

    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Page {
        self.styled += &format!("{style}{}{style:#}", printable(text.as_ref()));
        self
    }

    pub fn text(&mut self, text: impl AsRef<str>) -> &mut Page {
        self.put(Style::new(), text)
    }

    pub fn line(&mut self, text: impl AsRef<str>) -> &mut Page {
        self.text(text).end()
    }

    pub fn end(&mut self) -> &mut Page {
        self.styled.push('\n');
        self
    }

    /// A blank line, unless nothing stands above it.
    pub fn gap(&mut self) -> &mut Page {
        if self.styled.is_empty() || self.styled.ends_with("\n\n") {
            self
        } else {
            self.end()
        }
    }

    pub fn heading(&mut self, text: impl AsRef<str>) -> &mut Page {
        self.gap().put(STRONG, text).end()
    }

    pub fn indented(&mut self, text: &str) -> &mut Page {
        for line in text.lines() {
            self.line(format!("    {line}").trim_end());
        }
        self
    }

    /// A unified diff.
    pub fn patch(&mut self, patch: &str) -> &mut Page {
        for line in patch.lines() {
            let style = match line.chars().next() {
                Some('+') => GOOD,
                Some('-') => BAD,
                Some('@') => FAINT,
                _ => Style::new(),
            };
            self.text("    ").put(style, line).end();
        }
        self
    }

    /// Something that is not a result, for stderr.
    pub fn note(&mut self, text: impl AsRef<str>) -> &mut Page {
        self.notes.push(printable(text.as_ref()).into_owned());
        self
    }

    /// A note that names commands, in the words of this page's reader.
    pub fn advise(&mut self, advice: Remedy) -> &mut Page {
        self.note(advice.worded(self.wording))
    }

    /// A command in the words of this page's reader, for a place that needs no backticks.
    pub fn command(&self, command: &Command) -> String {
        let worded = (self.wording)(command);
        let bare = worded.strip_prefix('`').and_then(|it| it.strip_suffix('`'));
        bare.unwrap_or(&worded).to_owned()
    }

    /// A note that ends in a command, after a colon.
    pub fn suggest(&mut self, purpose: impl AsRef<str>, command: Command) -> &mut Page {
        let command = self.command(&command);
        self.note(format!("{}: {command}", purpose.as_ref()))
    }

    pub fn styled(&self) -> &str {
        &self.styled
    }

    pub fn plain(&self) -> String {
        anstream::adapter::strip_str(&self.styled).to_string()
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
