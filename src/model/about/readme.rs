//! The name in a README's title, and the paragraph that says what the project is.

use super::boilerplate::{is_generic_name, is_section_name, is_template_text};
use super::markup::{from_asciidoc, from_restructured_text};
use super::passages::{Passage, passages};
use super::prose::{defines, description, squashed};
use crate::model::markdown::{conflict_line, split_front_matter};

/// The first of these that exists is the README.
pub const READMES: [&str; 25] = [
    "README.md",
    "Readme.md",
    "readme.md",
    "ReadMe.md",
    "README.MD",
    "README.markdown",
    "Readme.markdown",
    "readme.markdown",
    "ReadMe.markdown",
    "README.mdx",
    "readme.mdx",
    "README.rst",
    "Readme.rst",
    "readme.rst",
    "README.adoc",
    "Readme.adoc",
    "readme.adoc",
    "README.asciidoc",
    "README.txt",
    "Readme.txt",
    "readme.txt",
    "README",
    "Readme",
    "readme",
    ".github/README.md",
];
const READ_BYTES: usize = 24 << 10;
/// How many headings and paragraphs can be part of the opening.
const READ_PASSAGES: usize = 16;
const MOST_WORDS_IN_NAME: usize = 5;
const FEWEST_WORDS_IN_SLOGAN: usize = 4;
/// A shorter "X is a …" is more often a remark than a definition.
const FEWEST_WORDS_IN_DEFINITION: usize = 7;
/// Headings below which a project describes itself, without their spaces.
const OVERVIEWS: &str = "about abouttheproject aboutthisproject description intro introduction \
    overview projectoverview purpose summary whatisit whatisthis whatitdoes 介绍 简介 项目简介 概要";

pub struct Readme {
    /// What the title calls the project.
    pub name: Option<String>,
    /// What the title says after the name.
    tagline: Option<String>,
    /// What follows the title, up to any text from a template.
    body: Vec<Passage>,
}

impl Readme {
    pub fn parse(path: &str, text: &str) -> Readme {
        let text = &text[..text.floor_char_boundary(READ_BYTES)];
        let mut body = match path.rsplit('.').next() {
            _ if conflict_line(text).is_some() => Vec::new(),
            Some("rst") => passages(&from_restructured_text(text)),
            Some("adoc" | "asciidoc") => passages(&from_asciidoc(text)),
            _ => passages(split_front_matter(text).1),
        };
        body.truncate(READ_PASSAGES);
        let title = take_title(&mut body);
        let (mut name, tagline) = title.as_deref().map(split_title).unwrap_or_default();
        if let Some(at) = body.iter().position(|it| is_template_text(&it.text)) {
            body.truncate(at);
            // With no words of the project's own above it, the title is the template's too.
            name.take_if(|_| body.iter().all(|passage| passage.heading.is_some()));
        }
        // A logo often stands in for the title.
        let defined = || defined_word(&body.iter().find(|it| it.heading.is_none())?.text);
        Readme {
            name: name.or_else(defined),
            tagline,
            body,
        }
    }

    /// `other_names` are what the project is called elsewhere.
    pub fn description(&self, other_names: &[&str]) -> Option<String> {
        let mut names = other_names.to_vec();
        names.extend(self.name.as_deref());
        let definition = |passage: &Passage| {
            let found = described_by(passage).filter(|_| defines(&passage.text, &names))?;
            let words = found.split(". ").next()?.split(' ').count();
            (words >= FEWEST_WORDS_IN_DEFINITION).then_some(found)
        };
        let introduction = below_heading(&self.body);
        (introduction.iter().find_map(definition))
            .or_else(|| introduction.iter().find_map(described_by))
            .or_else(|| described_by(self.overview(&names)?))
            .or_else(|| self.body.iter().find_map(definition))
            .or_else(|| description(self.tagline.as_ref()?))
            .or_else(|| described_by(self.below_slogan(&names)?))
    }

    /// The first paragraph, if it begins with the project's name and has only slogans above it. A
    /// section's name is shorter than a slogan, and news has a number.
    fn below_slogan(&self, names: &[&str]) -> Option<&Passage> {
        let at = self.body.iter().position(|it| it.heading.is_none())?;
        let is_slogan = |heading: &Passage| {
            heading.text.split(' ').count() >= FEWEST_WORDS_IN_SLOGAN
                && !heading.text.contains(|c: char| c.is_ascii_digit())
                && !heading.text.to_lowercase().starts_with("how ")
        };
        let words = Vec::from_iter(self.body[at].text.split(' ').take(MOST_WORDS_IN_NAME));
        let mut openings = (1..=words.len()).map(|count| squashed(&words[..count].concat()));
        let is_named = openings.any(|opening| names.iter().any(|name| squashed(name) == opening));
        (is_named && self.body[..at].iter().all(is_slogan)).then(|| &self.body[at])
    }

    /// The first paragraph of a section such as "About", or of one that has the project's name.
    fn overview(&self, names: &[&str]) -> Option<&Passage> {
        let is_overview = |passage: &Passage| {
            let words = squashed(&passage.text);
            let subject = (words.strip_prefix("whatis")).or(words.strip_prefix("about"));
            passage.heading.is_some()
                && (OVERVIEWS.split(' ').any(|overview| overview == words)
                    || names
                        .iter()
                        .any(|name| subject.unwrap_or(&words) == squashed(name)))
        };
        let at = self.body.iter().position(is_overview)?;
        below_heading(&self.body[at + 1..]).first()
    }
}

/// Takes out the first heading, if it is the title, and the banners above it.
fn take_title(passages: &mut Vec<Passage>) -> Option<String> {
    let at = passages.iter().position(|it| it.heading.is_some())?;
    let level = passages[at].heading;
    let is_alone_at_its_level = passages[at + 1..].iter().all(|it| it.heading != level);
    let is_title = match level {
        Some(1) => at == 0 || is_alone_at_its_level,
        _ => at == 0 && is_alone_at_its_level,
    };
    let title = passages[at].text.clone();
    if !is_title || is_section_name(&title) {
        return None;
    }
    passages.drain(..=at);
    Some(title)
}

/// The name and the tagline in a title such as "Ledger: accounts that add up".
fn split_title(title: &str) -> (Option<String>, Option<String>) {
    let title = title.strip_prefix("Welcome to ").unwrap_or(title);
    let title = title.trim_start_matches([' ', '-']);
    let splits = [" - ", " – ", " — ", ": ", " | ", "："].map(|sign| title.split_once(sign));
    let first = splits
        .into_iter()
        .flatten()
        .min_by_key(|(name, _)| name.len());
    let (name, tagline) = first.unwrap_or((title, ""));
    let name = name.split(" (").next().unwrap_or(name);
    let name = name.trim_matches(|c: char| !c.is_alphanumeric() && !"+#.@{}".contains(c));
    let is_name = name.split(' ').count() <= MOST_WORDS_IN_NAME
        && !is_generic_name(name)
        && !name.starts_with("your ")
        && !name.contains(" + ");
    let tagline = if is_name { tagline } else { "" };
    (
        is_name.then(|| name.to_owned()),
        Some(tagline.to_owned()).filter(|words| !words.is_empty()),
    )
}

/// The name in "Ledger is a …".
fn defined_word(paragraph: &str) -> Option<String> {
    let word = paragraph.split(' ').next()?.trim_matches('`');
    let is_pronoun = ["this", "it", "here", "there", "below", "what"].contains(&&*squashed(word));
    (defines(paragraph, &[word]) && !is_pronoun && !is_generic_name(word)).then(|| word.to_owned())
}

/// The paragraphs up to the next heading.
fn below_heading(passages: &[Passage]) -> &[Passage] {
    let end = passages.iter().position(|it| it.heading.is_some());
    &passages[..end.unwrap_or(passages.len())]
}

fn described_by(passage: &Passage) -> Option<String> {
    if passage.heading.is_some() || passage.is_mostly_links() {
        return None;
    }
    description(&passage.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAID: &str = "Keeps accounts for small shops.";

    fn read(path: &str, text: &str) -> (Option<String>, Option<String>) {
        let readme = Readme::parse(path, text);
        (readme.name.clone(), readme.description(&[]))
    }

    #[test]
    fn what_surrounds_the_description_is_passed_over() {
        for text in [
            "# Ledger\n\nSAID\n",
            "Ledger\n======\n[![CI](a.svg)](b) ![x][y]\nSAID\n",
            "---\ntitle: x\n---\n# 📒 Ledger :tada: [![CI](a)](b)\n\n> SAID\n",
            "<!-- a\n\nlong comment here -->\n<h1 align=center><img\nsrc=a><br>Ledger</h1>\n<p>SAID</p>",
            "# Ledger\n\n[English](a) | [Deutsch](b) | [Français](c)\n\nSAID\n",
            "# Ledger\n\n> [!NOTE]\n> Three more words.\n\n**Warning:** it may change.\n\nSAID\n",
            "# Ledger (beta)\n\n- one two three\n\n```\nmake it now\n```\n\nSAID See the manual too.\n",
            "# Ledger\n\n## Contents\n\n- a\n\n## What is Ledger?\n\nSAID\n",
            "Our friends sell fine hats.\n\n# Ledger\n\n<table><td>Buy more hats</td></table>\n\nSAID\n",
            "# Ledger: SAID\n\n## Usage\n\nType the sum in.\n",
        ] {
            let expected = (Some("Ledger".to_owned()), Some(SAID.to_owned()));
            assert_eq!(
                read("README.md", &text.replace("SAID", SAID)),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn other_markups_are_read() {
        let rst = ".. image:: a.svg\n   :alt: The build is green\n\n******\nLedger\n******\n\n\
                   |ci| |docs|\n\nKeeps `accounts <https://example.com>`_ for small shops_.\n";
        let adoc = "= Ledger\nAnn Author and others\n:toc:\n\nimage:a.svg[The build is green]\n\n\
                    Keeps https://example.com[accounts] for small shops.\n\n== Usage\n";
        for (path, text) in [("README.rst", rst), ("README.adoc", adoc)] {
            let expected = (Some("Ledger".to_owned()), Some(SAID.to_owned()));
            assert_eq!(read(path, text), expected, "{path}");
        }
    }

    #[test]
    fn a_template_or_directions_say_nothing() {
        for text in [
            "",
            "# Frontend Kit\n\nThis project was generated with a tool.\n\nIt has many fine parts.\n",
            "# Installation\n\nUnpack the archive somewhere.\n",
            "## Building\n\nUnpack the archive somewhere.\n\n## Testing\n",
            "# {{ name }}\n\n{{ what it is for }}\n",
            "<<<<<<< ours\n# One\n\nKeeps one thing.\n=======\n# Two\n>>>>>>> theirs\n",
            "packages/ledger/README.md",
        ] {
            assert_eq!(read("README.md", text), (None, None), "{text}");
        }
    }

    #[test]
    fn a_definition_beats_a_remark_and_is_found_below_news() {
        let said = "Ledger is a small program that keeps accounts.";
        for above in ["Nobody else will need this.", "## Version 2 is out"] {
            let text = format!("# Ledger\n\n{above}\n\n{said}\n");
            assert_eq!(read("README.md", &text).1.as_deref(), Some(said));
        }
    }

    #[test]
    fn a_paragraph_below_a_slogan_counts_if_it_begins_with_the_name() {
        let said = "LedgerBox keeps the accounts of every shop.";
        for (heading, counts) in [("Count anything, at any time.", true), ("Usage", false)] {
            let text =
                format!("# The books that shops and banks trust\n\n## {heading}\n\n{said}\n");
            let found = Readme::parse("README.md", &text).description(&["ledgerbox"]);
            assert_eq!(found.as_deref(), counts.then_some(said));
        }
    }

    #[test]
    fn a_first_sentence_can_give_the_name_and_a_generic_title_does_not() {
        let defining = "![Logo](a.svg)\n\n`ledger` is a program for accounts.\n";
        assert_eq!(read("README.md", defining).0.as_deref(), Some("ledger"));
        let said = "This is a program for accounts.";
        let generic = read("README.md", &format!("# Backend\n\n{said}\n"));
        assert_eq!(generic, (None, Some(said.to_owned())));
    }

    #[test]
    fn a_description_may_be_in_any_script_or_begin_like_a_label() {
        for said in [
            "一个简单的记账工具。",
            "Ведёт счета небольших магазинов.",
            "Version control for accounts.",
            "Note-taking for shops & stalls.",
        ] {
            let text = format!("# Ledger\n\n<p>{}</p>\n", said.replace('&', "&amp;"));
            assert_eq!(read("README.md", &text).1.as_deref(), Some(said));
        }
    }
}
