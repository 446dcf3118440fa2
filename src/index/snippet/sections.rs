//! A text as sections of sentences, each with the part that it plays in a record.

use pulldown_cmark::{Event, Parser, Tag};

use crate::base::text::one_line;
use crate::model::markdown::{self, Block};

/// The words in a heading that give its section a role. The first that fits holds, so "Decision
/// drivers" is background.
const ROLES: [(Role, &str); 4] = [
    (
        Role::Reference,
        "status|links|references|see also|related|deciders|more information",
    ),
    (
        Role::Background,
        "context|background|problem|drivers|history",
    ),
    (
        Role::Other,
        "consequence|options|alternative|rejected|pros and cons",
    ),
    (
        Role::Decision,
        "decision|outcome|chosen|resolution|solution|conclusion",
    ),
];

const MAX_WORDS_OF_A_LABEL: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What was decided. In a text with no such heading, that is its opening.
    Decision,
    Other,
    /// How things stood before, which is often the opposite of what was decided.
    Background,
    /// Dates, names and links.
    Reference,
}

pub struct Section {
    pub heading: Option<String>,
    pub role: Role,
    pub sentences: Vec<Sentence>,
}

pub struct Sentence {
    pub text: String,
    /// It is code, a table, or little more than links.
    pub is_aside: bool,
}

/// The sections that have text.
pub fn sections(text: &str) -> Vec<Section> {
    let headings = markdown::headings(text);
    let end_of = |next: usize| headings.get(next).map_or(text.len(), |it| it.range.start);
    let mut sections = Vec::new();
    // The headings above this one, with their levels.
    let mut outer: Vec<(usize, Role)> = Vec::new();
    for (position, heading) in headings.iter().enumerate() {
        outer.retain(|(level, _)| *level < heading.level);
        let inherited = outer.last().map_or(Role::Other, |(_, role)| *role);
        let role = role_of(&heading.text).unwrap_or(inherited);
        outer.push((heading.level, role));
        sections.push(Section {
            heading: Some(links_as_text(&heading.text).0),
            role,
            sentences: sentences(&text[heading.range.end..end_of(position + 1)]),
        });
    }
    sections.retain(|section| !section.sentences.is_empty());
    let is_record = sections.iter().any(|it| it.role == Role::Decision);
    let opening = Section {
        heading: None,
        role: if is_record {
            Role::Background
        } else {
            Role::Decision
        },
        sentences: sentences(&text[..end_of(0)]),
    };
    if !opening.sentences.is_empty() {
        sections.insert(0, opening);
    }
    sections
}

fn role_of(heading: &str) -> Option<Role> {
    let heading = heading.to_lowercase();
    // A longer heading is about a subject of its own: "DNS resolution in the old network".
    let is_label = heading.split_whitespace().count() <= MAX_WORDS_OF_A_LABEL;
    let fits = |words: &str| is_label && words.split('|').any(|word| heading.contains(word));
    ROLES
        .into_iter()
        .find(|(_, words)| fits(words))
        .map(|(role, _)| role)
}

fn sentences(text: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for block in markdown::blocks(text) {
        let (sign, words) = match block {
            Block::Code(code) => {
                sentences.extend(code.lines().map(|line| Sentence {
                    text: one_line(line),
                    is_aside: true,
                }));
                continue;
            }
            Block::Item {
                marker,
                words,
                is_struck,
            } => {
                let strike = if is_struck { "~~" } else { "" };
                (format!("{} {strike}", marker.trim()), words)
            }
            Block::Heading(words) | Block::Paragraph(words) => (String::new(), words),
        };
        let typed = one_line(&words);
        let (shown, linked_bytes) = links_as_text(&typed);
        let is_aside = linked_bytes * 2 > shown.len() || shown.starts_with('<');
        for (position, sentence) in markdown::sentences_of(&shown).into_iter().enumerate() {
            let sign = if position == 0 { &sign } else { "" };
            let text = format!("{sign}{sentence}");
            sentences.push(Sentence { text, is_aside });
        }
    }
    sentences.retain(|sentence| !sentence.text.is_empty());
    sentences
}

/// The line with each link's words in its place, and how many of its bytes are links.
fn links_as_text(line: &str) -> (String, usize) {
    let bare_links = |text: &str| -> usize {
        let links = text.split(' ').filter(|word| word.contains("://"));
        links.map(str::len).sum()
    };
    let (mut shown, mut read_to, mut linked_bytes) = (String::new(), 0, 0);
    for (event, range) in Parser::new(line).into_offset_iter() {
        if matches!(event, Event::Start(Tag::Link { .. } | Tag::Image { .. }))
            && range.start >= read_to
            && let Some((words, _)) = line[range.clone()].split_once("](")
        {
            let words = words.trim_start_matches(['!', '[']);
            shown.extend([&line[read_to..range.start], words]);
            linked_bytes += words.len();
            read_to = range.end;
        }
    }
    shown += &line[read_to..];
    linked_bytes += bare_links(&shown);
    (shown, linked_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_has_its_own_role_or_that_of_the_one_above() {
        let text = "Date: today\n\n## Decision drivers\n\nA.\n\n## Decision\n\nB.\n\n\
                    ### Storage\n\nC.\n\n### Consequences\n\nD.\n\n## Links\n\nE.";
        let roles = Vec::from_iter(sections(text).iter().map(|section| section.role));
        use Role::*;
        assert_eq!(
            roles,
            [Background, Background, Decision, Decision, Other, Reference]
        );
    }

    #[test]
    fn a_link_shows_its_words_and_a_line_of_links_is_an_aside() {
        let found = sentences("We follow [the guide](g.md) in all of this.\n\n- [Guide](g.md)");
        let found = Vec::from_iter(found.iter().map(|it| (it.text.as_str(), it.is_aside)));
        assert_eq!(
            found,
            [
                ("We follow the guide in all of this.", false),
                ("- Guide", true)
            ]
        );
    }
}
