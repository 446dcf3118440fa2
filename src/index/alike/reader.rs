//! Cuts an entry into its sentences, and notes where each stands.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::statement::Statement;
use crate::model::{Entry, REJECTED};

pub struct Claim {
    pub statement: Statement,
    /// The position of the heading, parent item or line with a colon that it stands under, or of
    /// the sentence that its "it" refers to.
    pub under: Option<usize>,
    pub is_rejected: bool,
    /// It is in a numbered list or in code, where order counts.
    pub is_step: bool,
}

/// The title comes first.
pub fn claims(entry: &Entry) -> Vec<Claim> {
    let title = Claim {
        statement: Statement::of(&entry.title),
        under: None,
        is_rejected: false,
        is_step: false,
    };
    let mut reader = Reader {
        all: vec![title],
        ..Reader::default()
    };
    for event in Parser::new_ext(&entry.prose(), Options::ENABLE_TABLES) {
        reader.read(event);
    }
    // "In that order" makes steps of sentences and of items without numbers.
    let names_an_order = |claim: &Claim| {
        let mut pairs = claim.statement.words.windows(2);
        pairs.any(|pair| {
            ["this", "that"].contains(&pair[0].stem.as_str()) && pair[1].stem == "order"
        })
    };
    if reader.all.iter().any(names_an_order) {
        for claim in &mut reader.all {
            claim.is_step = !claim.is_rejected;
        }
    }
    reader.all
}

#[derive(Default)]
struct Reader {
    all: Vec<Claim>,
    /// Of the block that is being read.
    text: String,
    heading: Option<usize>,
    /// The level of the heading over the rejected options, while reading below it.
    rejected_level: Option<usize>,
    /// The lists and the code block that the reader is in, the innermost last.
    open: Vec<Container>,
}

struct Container {
    is_ordered: bool,
    introduction: Option<usize>,
}

impl Reader {
    fn read(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.text.push_str(&text);
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.text.push_str(&format!("({dest_url}) "));
            }
            Event::SoftBreak => self.text.push(' '),
            Event::HardBreak => self.text.push('\n'),
            Event::End(TagEnd::TableCell) => self.text.push_str(" | "),
            Event::Start(Tag::List(first_number)) => self.enter(first_number.is_some()),
            Event::Start(Tag::CodeBlock(_)) => self.enter(true),
            Event::End(TagEnd::List(_) | TagEnd::CodeBlock) => {
                self.end_block();
                self.open.pop();
            }
            Event::Start(Tag::Heading { .. } | Tag::Paragraph) => self.end_block(),
            Event::End(TagEnd::Heading(level)) => self.end_heading(level as usize),
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Item
                | TagEnd::TableHead
                | TagEnd::TableRow
                | TagEnd::HtmlBlock,
            ) => self.end_block(),
            _ => {}
        }
    }

    fn enter(&mut self, is_ordered: bool) {
        self.end_block();
        let last = self.all.len() - 1;
        let introduces = !self.open.is_empty() || self.all[last].statement.text.ends_with(':');
        self.open.push(Container {
            is_ordered,
            introduction: introduces.then_some(last),
        });
    }

    fn end_heading(&mut self, level: usize) {
        let is_rejected = self.text.trim().eq_ignore_ascii_case(REJECTED);
        self.rejected_level = self.rejected_level.filter(|&rejected| rejected < level);
        self.heading = None;
        let position = self.all.len();
        self.end_block();
        self.heading = (position < self.all.len()).then_some(position);
        self.rejected_level = self.rejected_level.or(is_rejected.then_some(level));
    }

    fn end_block(&mut self) {
        let text = std::mem::take(&mut self.text);
        let is_rejected = self.rejected_level.is_some();
        let under = self
            .open
            .last()
            .and_then(|container| container.introduction)
            .or(self.heading);
        let is_step = !is_rejected
            && self
                .open
                .last()
                .is_some_and(|container| container.is_ordered);
        let sentences = text
            .replace(". ", ".\n")
            .replace("! ", "!\n")
            .replace("? ", "?\n")
            .replace("; ", ";\n");
        let first = self.all.len();
        for sentence in sentences.split(['\n', '。', '！', '？']) {
            let statement = Statement::of(sentence);
            if !statement.words.is_empty() {
                let follows_its_subject =
                    statement.points_back() && statement.topic.is_empty() && self.all.len() > first;
                let under = if follows_its_subject {
                    Some(self.all.len() - 1)
                } else {
                    under
                };
                self.all.push(Claim {
                    statement,
                    under,
                    is_rejected,
                    is_step,
                });
            }
        }
    }
}
