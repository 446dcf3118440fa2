//! An entry's text as plain sentences, with its code spans still in backticks.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::base::text::one_line;
use crate::model::markdown::sentences_of;

/// What the headings begin with under which a text tells of what is not so.
const OTHER_OPTIONS: [&str; 4] = ["rejected", "alternative", "considered", "pros and cons"];

pub struct Sentence {
    pub text: String,
    /// It stands among the options that were not taken.
    pub is_option: bool,
}

/// Code blocks are left out, since they are more often logs and examples than claims.
pub fn sentences(markdown: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut block = String::new();
    let mut in_code_block = false;
    // The level of the heading that began the other options.
    let mut options_level = None;
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    for event in events {
        let mut is_end_of_block = false;
        match event {
            Event::Text(text) if !in_code_block => block += &text.replace('`', "'"),
            Event::Code(code) => block += &format!("`{}`", code.replace('`', "'")),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => block.push(' '),
            Event::Start(Tag::CodeBlock(_)) => in_code_block = true,
            Event::End(TagEnd::CodeBlock) => in_code_block = false,
            Event::End(TagEnd::Heading(level)) => {
                let heading = std::mem::take(&mut block).to_lowercase();
                if options_level.is_none_or(|outer| level <= outer) {
                    let begins_options = OTHER_OPTIONS.iter().any(|word| heading.contains(word));
                    options_level = begins_options.then_some(level);
                }
            }
            Event::Start(Tag::List(_) | Tag::Heading { .. })
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead) =>
            {
                is_end_of_block = true;
            }
            _ => {}
        }
        if is_end_of_block {
            for text in sentences_of(&one_line(&std::mem::take(&mut block))) {
                sentences.push(Sentence {
                    text: text.to_owned(),
                    is_option: options_level.is_some(),
                });
            }
        }
    }
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_keep_their_code_and_know_their_section() {
        let text = "Use `a. b`, e.g. here. Then\nstop.\n\n```\nlog\n```\n\n## Rejected\n\n- Locks\n\n\
                    ### Why\n\nSlow.\n\n## Notes\n\nFine.";
        let found = sentences(text);
        let found = Vec::from_iter(found.iter().map(|each| (&*each.text, each.is_option)));
        let expected = [
            ("Use `a. b`, e.g. here.", false),
            ("Then stop.", false),
            ("Locks", true),
            ("Slow.", true),
            ("Fine.", false),
        ];
        assert_eq!(found, expected);
    }
}
