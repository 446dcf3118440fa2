//! The sections of a Markdown file. Each runs from its heading to the next of its level or above,
//! and is named as a link to it would be: `getting-started`.
//!
//! A fingerprint covers what a reader sees, and where links lead. It is stored data.

use std::collections::HashMap;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::fingerprint::{Fingerprint, Scheme};
use super::lines::LineNumbers;
use super::outline::{Outline, Symbol, short_name};
use crate::model::markdown::{heading_slug, numbered};

pub fn is_markdown(path: &str) -> bool {
    let ending = path
        .rsplit_once('.')
        .map(|(_, ending)| ending.to_lowercase());
    matches!(ending.as_deref(), Some("md" | "markdown" | "mdx" | "mdc"))
}

struct Heading {
    level: usize,
    title: String,
    /// As in `# Title {#id}`.
    id: Option<String>,
    /// Where its section begins among the bytes of the text, and among the tokens.
    byte: usize,
    token: usize,
}

#[derive(Default)]
struct Reader {
    tokens: Vec<String>,
    headings: Vec<Heading>,
    /// The text since the last block began or ended.
    pending: String,
    depth: usize,
}

pub fn outline(text: &str) -> Outline {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reader = Reader::default();
    for (event, bytes) in Parser::new_ext(text, options).into_offset_iter() {
        reader.read(event, bytes.start);
    }
    let Reader {
        tokens, headings, ..
    } = reader;

    let lines = LineNumbers::of(text);
    let mut symbols = Vec::new();
    for (position, (name, link)) in names(&headings).into_iter().enumerate() {
        let heading = &headings[position];
        let next = headings[position + 1..]
            .iter()
            .find(|next| next.level <= heading.level);
        let (end_byte, end_token) =
            next.map_or((text.len(), tokens.len()), |next| (next.byte, next.token));
        let span = lines.span(heading.byte..text[..end_byte].trim_end().len());
        let print = Fingerprint::of_tokens(Scheme::Section, &tokens[heading.token..end_token]);
        symbols.push(Symbol {
            alias: (link != name).then_some(link),
            ..Symbol::new(name, vec![span], print)
        });
    }
    Outline::of(symbols)
}

/// The sections that a heading, a link's name or `Parent > Heading` may mean.
pub fn matching<'o>(outline: &'o Outline, typed: &str) -> Vec<&'o Symbol> {
    if let Some(exact) = outline.named(typed) {
        return vec![exact];
    }
    let wanted = letters(typed);
    let by_heading = outline.all_where(|section| {
        letters(&section.name) == wanted || letters(short_name(&section.name)) == wanted
    });
    if !by_heading.is_empty() {
        return by_heading;
    }
    if let Some((parent, own)) = typed.rsplit_once(" > ") {
        let parents = matching(outline, parent);
        let mut sections = matching(outline, own);
        sections.retain(|section| parents.iter().any(|parent| holds(parent, section)));
        return sections;
    }
    let by_link = outline.all_where(|section| section.alias.as_deref() == Some(typed));
    if !by_link.is_empty() {
        return by_link;
    }
    outline.all_where(|section| has_version(short_name(&section.name), &wanted))
}

fn holds(parent: &Symbol, section: &Symbol) -> bool {
    let (first, last) = parent.spans[0];
    (first + 1..=last).contains(&section.spans[0].0)
}

/// A changelog's heading is known by its version, whatever follows: `[2.0.1] - 2024-05-01`.
fn has_version(heading: &str, version: &str) -> bool {
    let version = version.trim_start_matches('v');
    let is_whole_version =
        version.starts_with(|c: char| c.is_ascii_digit()) && version.matches('-').count() >= 2;
    let heading = heading
        .trim_start_matches("version-")
        .trim_start_matches('v');
    let rest = heading.strip_prefix(version);
    is_whole_version && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

impl Reader {
    fn read(&mut self, event: Event<'_>, byte: usize) {
        match event {
            Event::Text(text) | Event::Html(text) => self.pending += &text,
            Event::InlineHtml(html) => self.pending += &without_comments(&html),
            Event::Code(code) => self.pending += &format!("`{code}`"),
            Event::FootnoteReference(name) => self.pending += &format!("[^{name}]"),
            Event::TaskListMarker(is_done) => self.pending += if is_done { "[x] " } else { "[ ] " },
            Event::SoftBreak | Event::HardBreak => self.pending.push(' '),
            // Its text says where it leads.
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink | LinkType::Email,
                ..
            }) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.tokens.push(dest_url.to_string());
            }
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::Start(tag) => self.begin_block(&tag, byte),
            Event::End(tag) => self.end_block(tag),
            _ => {}
        }
    }

    fn begin_block(&mut self, tag: &Tag<'_>, byte: usize) {
        self.add_words();
        // A heading in a quotation or a list begins no section.
        if let (Tag::Heading { level, id, .. }, 0) = (tag, self.depth) {
            self.headings.push(Heading {
                level: *level as usize,
                title: String::new(),
                id: id.as_ref().map(|id| id.to_string()),
                byte,
                token: self.tokens.len(),
            });
        }
        // It matters in which column or under which item something stands.
        match tag {
            Tag::TableCell => self.tokens.push("|".to_owned()),
            Tag::Item => self.tokens.push("-".repeat(self.depth)),
            _ => {}
        }
        self.depth += 1;
    }

    fn end_block(&mut self, tag: TagEnd) {
        self.depth = self.depth.saturating_sub(1);
        match (tag, self.headings.last_mut()) {
            (TagEnd::Heading(_), Some(heading)) if self.depth == 0 => {
                heading.title.clone_from(&self.pending);
            }
            (TagEnd::HtmlBlock, _) => self.pending = without_comments(&self.pending),
            (TagEnd::CodeBlock, _) => {
                let code = std::mem::take(&mut self.pending);
                self.tokens
                    .extend(code.lines().map(|line| line.trim_end().to_owned()));
            }
            _ => {}
        }
        self.add_words();
    }

    fn add_words(&mut self) {
        let text = std::mem::take(&mut self.pending);
        self.tokens
            .extend(text.split_whitespace().map(str::to_owned));
    }
}

/// For each heading its name, and the name that a forge gives it. Where a heading stands twice, the
/// forge counts them, which one more above would upset. So the name has its parent instead.
fn names(headings: &[Heading]) -> Vec<(String, String)> {
    let slugs: Vec<String> = headings
        .iter()
        .map(|heading| heading_slug(&with_signs_spelled(&heading.title)))
        .collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for slug in &slugs {
        *uses.entry(slug).or_default() += 1;
    }
    let (mut given_names, mut given_links) = (HashMap::new(), HashMap::new());
    let mut parents: Vec<usize> = Vec::new();
    let mut names: Vec<(String, String)> = Vec::new();
    for (position, (heading, own)) in headings.iter().zip(&slugs).enumerate() {
        parents.retain(|&parent| headings[parent].level < heading.level);
        let name = match parents.last() {
            Some(&parent) if uses[own.as_str()] > 1 => format!("{}.{own}", names[parent].0),
            _ => own.clone(),
        };
        let link = numbered(heading_slug(&heading.title), &mut given_links);
        names.push((
            numbered(name, &mut given_names),
            heading.id.clone().unwrap_or(link),
        ));
        parents.push(position);
    }
    names
}

/// A link loses the signs that tell `C++` from `C#`, and `1.1.10` from `1.11.0`.
fn with_signs_spelled(title: &str) -> String {
    let mut spelled = String::new();
    let mut signs = String::new();
    for c in title.chars() {
        let follows_word = spelled.ends_with(char::is_alphanumeric) && signs.is_empty();
        match c {
            '+' if follows_word => spelled += "-plus",
            '#' if follows_word => spelled += "-sharp",
            _ if !c.is_alphanumeric() => signs.push(c),
            _ => {
                let parts_numbers =
                    c.is_ascii_digit() && spelled.ends_with(|c: char| c.is_ascii_digit());
                spelled += if parts_numbers && !signs.is_empty() {
                    "-"
                } else {
                    &signs
                };
                spelled.push(c);
                signs.clear();
            }
        }
    }
    spelled + &signs
}

/// What is left of a name however it is typed: its letters, and its numbers, which stay apart.
fn letters(name: &str) -> String {
    let spelled = with_signs_spelled(name).to_lowercase();
    let mut kept = String::new();
    for word in spelled.split(|c: char| !c.is_alphanumeric()) {
        let is_digit = |c: char| c.is_ascii_digit();
        if kept.ends_with(is_digit) && word.starts_with(is_digit) {
            kept.push('-');
        }
        kept += word;
    }
    kept
}

fn without_comments(html: &str) -> String {
    let mut kept = String::new();
    let mut rest = html;
    while let Some((before, inside)) = rest.split_once("<!--")
        && let Some((_, after)) = inside.split_once("-->")
    {
        kept += before;
        rest = after;
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOG: &str = "---\na: b\n---\n# What's `new`?\n\n## 2.0\n\n### Fixed\n\n```\n# Not one\n```\n\n\
                       1.0\n---\n\n> # Nor this\n\n### Fixed\n\nAll.\n\n";

    #[test]
    fn sections_are_named_by_their_headings_and_hold_those_below_them() {
        let outline = outline(LOG);
        let sections = outline
            .symbols
            .iter()
            .map(|section| (&*section.name, section.spans[0]));
        assert_eq!(
            Vec::from_iter(sections),
            [
                ("whats-new", (4, 21)),
                ("2-0", (6, 12)),
                ("2-0.fixed", (8, 12)),
                ("1-0", (14, 21)),
                ("1-0.fixed", (19, 21))
            ]
        );
    }

    #[test]
    fn a_heading_may_be_typed_as_it_reads_or_as_a_link_has_it() {
        let outline = outline(LOG);
        let names = |typed| {
            Vec::from_iter(
                matching(&outline, typed)
                    .iter()
                    .map(|section| &*section.name),
            )
        };
        assert_eq!(names("What's new?"), ["whats-new"]);
        assert_eq!(names("Fixed"), ["2-0.fixed", "1-0.fixed"]);
        assert_eq!(names("1.0 > Fixed"), ["1-0.fixed"]);
        assert_eq!(names("fixed-1"), ["1-0.fixed"]);
    }
}
