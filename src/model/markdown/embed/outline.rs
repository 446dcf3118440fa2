//! A text's headings, and its links to them.

use std::collections::{HashMap, HashSet};

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{edited, events, link_target};
use crate::model::markdown::numbered;

const LOWEST_LEVEL: usize = 6;

pub struct Outline<'a> {
    /// That of the text's place in the document.
    name: &'a str,
    /// The number of each heading, by the id that a forge gives it in a file of its own.
    numbers: HashMap<String, usize>,
    linked: HashSet<usize>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &str, name: &'a str) -> Outline<'a> {
        let mut headings: Vec<String> = Vec::new();
        let mut is_in_heading = false;
        for (event, _) in events(text) {
            match event {
                Event::Start(Tag::Heading { .. }) => {
                    is_in_heading = true;
                    headings.push(String::new());
                }
                Event::End(TagEnd::Heading(_)) => is_in_heading = false,
                Event::Text(words) | Event::Code(words) if is_in_heading => {
                    if let Some(heading) = headings.last_mut() {
                        heading.push_str(&words);
                    }
                }
                _ => {}
            }
        }
        let (mut numbers, mut repeats) = (HashMap::new(), HashMap::new());
        for (number, heading) in headings.iter().enumerate() {
            let id = numbered(slug(heading), &mut repeats);
            numbers.entry(id).or_insert(number);
        }
        Outline {
            name,
            numbers,
            linked: HashSet::new(),
        }
    }

    /// What takes the place of `#id`, if a heading has that id. Many texts have a "Context", so the
    /// heading gets a name of its own.
    pub fn link_to(&mut self, id: &str) -> Option<String> {
        let number = *self.numbers.get(&id.to_lowercase())?;
        self.linked.insert(number);
        Some(format!("#{}", self.name_of(number)))
    }

    fn name_of(&self, number: usize) -> String {
        format!("{}-part-{}", self.name, number + 1)
    }

    /// The text with its headings from `top_level` down, and no level skipped.
    pub fn demote(&self, text: &str, top_level: usize) -> String {
        let mut edits = Vec::new();
        let mut levels_above = Vec::new();
        for (event, range) in events(text) {
            let Event::Start(Tag::Heading { level, .. }) = event else {
                continue;
            };
            levels_above.retain(|&above| above < level);
            let signs = "#".repeat(LOWEST_LEVEL.min(top_level + levels_above.len()));
            levels_above.push(level);
            let number = edits.len();
            let mut target = String::new();
            if self.linked.contains(&number) {
                target = link_target(&self.name_of(number));
            }
            let written = text[range.clone()].trim_end();
            let heading = format!("{signs} {target}{}", words_of(written));
            edits.push((range.start..range.start + written.len(), heading));
        }
        edited(text, edits)
    }
}

/// What follows the `#` signs. Only the two highest levels can be underlined instead.
fn words_of(heading: &str) -> String {
    let Some((underlined, _)) = heading.rsplit_once('\n') else {
        return heading
            .trim_start()
            .trim_start_matches('#')
            .trim_start()
            .to_owned();
    };
    let lines = underlined.lines();
    let words = lines.map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end());
    let words = Vec::from_iter(words).join(" ");
    if words.ends_with('#') {
        words + " #"
    } else {
        words
    }
}

fn slug(heading: &str) -> String {
    let mut slug = heading.trim().to_lowercase().replace(' ', "-");
    slug.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
    slug
}
