//! The kinds of files in which something can be named, and how each is asked.

use super::fingerprint::Scheme;
use super::keys::{self, Format};
use super::lang::Language;
use super::lines::words;
use super::outline::{Outline, short_name};
use super::sections;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    Code(Language),
    Config(Format),
    Markdown,
}

impl Syntax {
    /// By the name of a file alone.
    pub fn of(path: &str) -> Option<Syntax> {
        if let Some(language) = Language::of(path) {
            Some(Syntax::Code(language))
        } else if let Some(format) = Format::of(path) {
            Some(Syntax::Config(format))
        } else {
            sections::is_markdown(path).then_some(Syntax::Markdown)
        }
    }

    /// A script needs no ending, since its first line says what it is.
    pub fn of_script(text: &str) -> Option<Syntax> {
        Language::of_script(text).map(Syntax::Code)
    }

    /// Content moves freely between the files of one family.
    pub fn family(self) -> Syntax {
        match self {
            Syntax::Code(language) => Syntax::Code(language.family()),
            other => other,
        }
    }

    /// It may be provisional.
    pub fn first_outline(self, text: &str) -> Outline {
        match self {
            Syntax::Code(language) => language.first_outline(text),
            Syntax::Config(format) => format.outline(text),
            Syntax::Markdown => sections::outline(text),
        }
    }

    /// How to say that a file lacks a name.
    pub fn lacks(self) -> &'static str {
        match self {
            Syntax::Code(_) => "does not define",
            Syntax::Config(_) => "has no key",
            Syntax::Markdown => "has no section",
        }
    }
}

/// A word that stands in every file that has a symbol of this name, so that the others need not be
/// parsed. An operator has none, and a section's name is not spelled as its heading is.
pub fn telling_word(name: &str, scheme: Scheme) -> Option<String> {
    let own = match scheme {
        Scheme::Section => return None,
        Scheme::Key => {
            let last_key = keys::path::steps(name)
                .into_iter()
                .rfind(|step| !step.is_item())?;
            last_key.text().to_owned()
        }
        _ => short_name(name).replace("%2F", "/"),
    };
    // These names are made of words that stand apart in the code.
    let own = own.strip_prefix("operator").map_or(own.as_str(), |_| "");
    words(own).max_by_key(|word| word.len()).map(str::to_owned)
}
