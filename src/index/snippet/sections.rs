//! A text as sections of sentences, each with the part that it plays in a record.

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use crate::base::text::one_line;
use crate::model::markdown::{self, Block, Heading};

/// The whole headings under which a decision record states its decision.
const DECISION_HEADINGS: &str = "decision|decisions|the decision|decision outcome|outcome|\
    chosen option|chosen solution|solution|resolution|conclusion";
/// The words in a short heading that give its section another role. The first that fits holds.
const ROLES: [(Role, &str); 3] = [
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
];
const MAX_WORDS_OF_A_LABEL: usize = 5;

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
    pub place: Place,
}

/// Where a sentence stands in the text's layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// It follows another in the same paragraph or item.
    Within,
    OpensParagraph,
    /// It opens a list item, or is a line of code or a row of a table.
    OpensLine,
}

/// The sections that have text. Only in a decision can a heading take the opening's role.
pub fn sections(text: &str, is_decision: bool) -> Vec<Section> {
    let text = &with_inline_links(text);
    let headings = markdown::headings(text);
    let end_of = |next: usize| headings.get(next).map_or(text.len(), |it| it.range.start);
    let mut sections = Vec::new();
    // The headings above this one that have a role of their own.
    let mut outer: Vec<(&Heading, Role)> = Vec::new();
    for (position, heading) in headings.iter().enumerate() {
        outer.retain(|(above, _)| above.level < heading.level);
        let own_role = role_of(&heading.text, is_decision);
        let (label, role) = match (own_role, outer.last()) {
            (None, Some((above, role))) => (format!("{}: {}", above.text, heading.text), *role),
            _ => (heading.text.clone(), own_role.unwrap_or(Role::Other)),
        };
        outer.extend(own_role.map(|role| (heading, role)));
        sections.push(Section {
            heading: Some(links_as_text(&label).0),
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

fn role_of(heading: &str, is_decision: bool) -> Option<Role> {
    let heading = heading.to_lowercase();
    let label = heading
        .split(':')
        .next()?
        .trim_matches(|c: char| !c.is_alphabetic());
    if is_decision && DECISION_HEADINGS.split('|').any(|usual| usual == label) {
        return Some(Role::Decision);
    }
    // A longer heading is about a subject of its own.
    let is_short = label.split_whitespace().count() <= MAX_WORDS_OF_A_LABEL;
    let fits = |words: &str| is_short && words.split('|').any(|word| label.contains(word));
    ROLES
        .into_iter()
        .find(|(_, words)| fits(words))
        .map(|(role, _)| role)
}

/// `[words][name]` becomes `[words]()`, since only the whole text tells that it is a link.
fn with_inline_links(text: &str) -> String {
    if !text.contains("]:") {
        return text.to_owned();
    }
    let (mut rewritten, mut read_to) = (String::new(), 0);
    for (event, range) in Parser::new(text).into_offset_iter() {
        if matches!(
            event,
            Event::Start(Tag::Link {
                link_type: LinkType::Reference,
                ..
            })
        ) && range.start >= read_to
            && let Some(end_of_words) = text[range.clone()].rfind("][")
        {
            rewritten.extend([&text[read_to..range.start + end_of_words], "]()"]);
            read_to = range.end;
        }
    }
    rewritten + &text[read_to..]
}

fn sentences(text: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for block in markdown::blocks(text) {
        let (sign, words) = match block {
            Block::Code(code) => {
                sentences.extend(code.lines().map(|line| Sentence {
                    text: one_line(line),
                    is_aside: true,
                    place: Place::OpensLine,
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
        // A sentence from the middle of a struck passage would seem to hold.
        let parts = if shown.contains("~~") {
            vec![&*shown]
        } else {
            markdown::sentences_of(&shown)
        };
        for (position, sentence) in parts.into_iter().enumerate() {
            let (sign, place) = match position {
                0 if sign.is_empty() => ("", Place::OpensParagraph),
                0 => (sign.as_str(), Place::OpensLine),
                _ => ("", Place::Within),
            };
            let text = format!("{sign}{sentence}");
            sentences.push(Sentence {
                text,
                is_aside,
                place,
            });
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
            // `handlers[i](event)` is code.
            && !line[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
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
        let roles = Vec::from_iter(sections(text, true).iter().map(|section| section.role));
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
