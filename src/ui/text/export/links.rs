//! Links within the document, and to the repository's files.
//!
//! A link to a file begins with `/`, which GitHub and GitLab read as the repository's root, on the
//! branch that is being viewed. So the document can be committed in any folder.

use std::cell::Cell;
use std::collections::HashSet;

use percent_encoding::{AsciiSet, utf8_percent_encode};

use super::super::review_markdown::escape::prose;
use crate::base::text::printable;
use crate::model::forge;
use crate::model::markdown::{code_span, linked_path};
use crate::ops::import::{Compilation, Reference};
use crate::project::View;

/// The name of the note to which links lead if their entry is not in the document.
pub const LEFT_OUT: &str = "left-out";

pub struct Linker<'a> {
    compilation: &'a Compilation,
    /// Of each article's place. They come from ids, so a link from outside survives a new title.
    names: Vec<String>,
    has_led_to_note: Cell<bool>,
}

impl<'a> Linker<'a> {
    pub fn new(compilation: &'a Compilation) -> Linker<'a> {
        let (mut names, mut taken) = (Vec::new(), HashSet::new());
        for article in &compilation.articles {
            // A file that was copied by hand has the id of its original.
            let mut name = format!("entry-{}", article.view.id);
            while !taken.insert(name.clone()) {
                name += "-copy";
            }
            names.push(name);
        }
        Linker {
            compilation,
            names,
            has_led_to_note: Cell::new(false),
        }
    }

    pub fn name(&self, position: usize) -> &str {
        &self.names[position]
    }

    pub fn has_led_to_note(&self) -> bool {
        self.has_led_to_note.get()
    }

    /// A link that shows the title, if the entry is in the document.
    pub fn to(&self, reference: &Reference) -> String {
        let words = match reference {
            Reference::Article(position) => title(&self.compilation.articles[*position].view),
            Reference::LeftOut(name) => format!("{} (left out)", code(name)),
            Reference::Missing(name) => format!("{} (no such entry)", code(name)),
        };
        self.worded(reference, &words)
    }

    /// `words` are Markdown.
    pub fn worded(&self, reference: &Reference, words: &str) -> String {
        match self.destination(reference) {
            Some(destination) => link(words, &destination),
            None => words.to_owned(),
        }
    }

    fn destination(&self, reference: &Reference) -> Option<String> {
        match reference {
            Reference::Article(position) => Some(format!("#{}", self.names[*position])),
            Reference::LeftOut(_) => {
                self.has_led_to_note.set(true);
                Some(format!("#{LEFT_OUT}"))
            }
            Reference::Missing(_) => None,
        }
    }

    /// Where a link in the file at `base` leads in the document, if it names an entry's file.
    pub fn to_entry_file(&self, base: &str, written: &str) -> Option<String> {
        let reference = self.compilation.files.get(&linked_path(base, written)?)?;
        match reference {
            // Only the file itself has the heading that is meant.
            Reference::Article(position)
                if written.contains('#') && self.compilation.articles[*position].has_file() =>
            {
                None
            }
            _ => self.destination(reference),
        }
    }
}

/// With its label, if it has one.
pub fn title(view: &View) -> String {
    match &view.label {
        Some(label) => prose(&format!("{label} {}", view.title)),
        None => prose(&view.title),
    }
}

pub fn code(text: &str) -> String {
    code_span(&printable(text))
}

/// `words` are Markdown, and `destination` needs no escaping.
pub fn link(words: &str, destination: &str) -> String {
    // At the start of a line that would define a label, even if the `]:` is in code.
    if words.contains("]:") {
        format!("<a href=\"{destination}\">{words}</a>")
    } else {
        format!("[{words}]({destination})")
    }
}

/// The destination for a path from the repository's root.
pub fn to_file(path: &str) -> String {
    // In Markdown a tilde can strike text through.
    const ENCODED: &AsciiSet = &forge::ENCODED.add(b'~');
    format!("/{}", utf8_percent_encode(path, ENCODED))
}
