//! The labelled values that are about a whole record: in its front matter, on lines or in tables
//! below its title, or in sections of their own.

use super::mention::clauses;
use super::table;
use super::vocabulary::{self, Label, Meaning};
use crate::model::date;
use crate::model::lenient::Note;
use crate::model::markdown::{self, Heading};

#[derive(Default)]
pub struct Facts {
    /// Those of the front matter come first.
    facts: Vec<Fact>,
    /// The lines at the top that have no label.
    loose_lines: Vec<String>,
}

struct Fact {
    label: Option<Label>,
    written_label: String,
    value: String,
    is_in_text: bool,
}

impl Facts {
    pub fn of(note: &Note<'_>, body: &str) -> Facts {
        let mut facts = Facts::default();
        for (key, value) in note.pairs() {
            facts.add(&key, &value);
        }
        for fact in &mut facts.facts {
            fact.is_in_text = false;
        }

        let text = table::html_as_markdown(&without_code(body));
        let headings = markdown::headings(&text);
        let start_of = |at: usize| headings.get(at).map_or(text.len(), |it| it.range.start);
        facts.read_lines(&text[..start_of(0)]);
        for (at, heading) in headings.iter().enumerate() {
            let below = &text[heading.range.end..start_of(at + 1)];
            // The title stays in the body if something stands above it, or if it is no `#` heading.
            let is_title = at == 0 && (heading.level == 1 || text[..start_of(0)].trim().is_empty());
            let is_outer = !is_under_a_section(&headings, at);
            facts.read_section(heading, below, is_title, is_outer);
        }
        facts
    }

    fn read_section(&mut self, heading: &Heading, below: &str, is_title: bool, is_outer: bool) {
        let (name, beside) = split_label(&heading.text).unwrap_or((&heading.text, ""));
        match vocabulary::label(name) {
            Some(Label::Metadata) => self.read_lines(below),
            // "Current state" and the like are as often about the system.
            Some(Label::Status) if is_outer || vocabulary::plain(name) == "status" => {
                let mut section = Facts::default();
                section.read_lines(below);
                let stated = match section.value(Label::Status) {
                    Some(value) => format!("{value}\n{}", section.loose_lines.join("\n")),
                    None => below.to_owned(),
                };
                if is_outer || self.status().is_none() && !is_among_several(below) {
                    self.add(name, &format!("{beside}\n{stated}"));
                    self.facts.extend(section.facts);
                }
            }
            Some(Label::Date | Label::Deciders | Label::Author) if is_outer => {
                let value = format!("{beside}\n{below}");
                let first = value.lines().find(|line| !line.trim().is_empty());
                let first = first.unwrap_or_default();
                self.add(name, markdown::item_text(first).unwrap_or(first));
            }
            _ if is_outer && is_about_superseding(name) => {
                for line in beside.lines().chain(below.lines()) {
                    self.add(name, line);
                }
            }
            _ if is_title && opens_with_label(below) => self.read_lines(below),
            _ => {}
        }
    }

    fn read_lines(&mut self, text: &str) {
        let unquoted = text.lines().map(|it| it.strip_prefix("> ").unwrap_or(it));
        let lines: Vec<&str> = unquoted.filter(|it| !it.trim().is_empty()).collect();
        let mut at = 0;
        while let Some(line) = lines.get(at) {
            if let Some(table) = table::read(&lines[at..]) {
                for (label, value) in &table.pairs {
                    self.add(label, value);
                }
                at += table.lines;
                continue;
            }
            at += 1;
            if let Some(status) = status_without_colon(line) {
                self.add("status", &status);
                continue;
            }
            let (label, value) = split_label(line).unwrap_or((line, ""));
            if trimmed(value).is_empty() && vocabulary::label(label).is_some() {
                // The value is on the next line, or in a list.
                let is_item = |line: &&&str| markdown::item_text(line.trim()).is_some();
                let is_nested = |next: &&&str| next.starts_with(' ') || !is_item(&line);
                let items = lines[at..].iter().take_while(is_item).take_while(is_nested);
                let is_value = |next: &&&str| !opens_with_label(next) && !is_item(next);
                let count = items
                    .count()
                    .max(lines[at..].iter().take(1).filter(is_value).count());
                let values = lines[at..at + count].iter();
                let values = values.map(|it| markdown::item_text(it.trim()).unwrap_or(it));
                self.add(label, &Vec::from_iter(values).join("\n"));
                at += count;
            } else if value.is_empty() {
                self.loose_lines.push((*line).to_owned());
            } else {
                self.read_labelled_line(line);
            }
        }
    }

    /// One line may hold several values: "Date: 2026-03-24 · Status: accepted".
    fn read_labelled_line(&mut self, line: &str) {
        let parts: Vec<&str> = line.split(['|', '·', '•']).collect();
        let parts = if parts.iter().skip(1).any(|part| opens_with_label(part)) {
            parts
        } else {
            vec![line]
        };
        for (label, value) in parts.into_iter().filter_map(split_label) {
            self.add(label, value);
        }
    }

    pub fn add(&mut self, label: &str, value: &str) {
        let value = trimmed(value);
        if !value.is_empty() {
            self.facts.push(Fact {
                label: vocabulary::label(label),
                written_label: label.to_owned(),
                value: value.to_owned(),
                is_in_text: true,
            });
        }
    }

    fn with_label(&self, label: Label) -> impl Iterator<Item = &Fact> {
        let facts = self.facts.iter();
        facts.filter(move |fact| fact.label == Some(label))
    }

    pub fn value(&self, label: Label) -> Option<&str> {
        Some(&self.with_label(label).next()?.value)
    }

    pub fn value_in_text(&self, label: Label) -> Option<&str> {
        Some(&self.with_label(label).find(|fact| fact.is_in_text)?.value)
    }

    /// The first status that is stated, and each notice at the top such as "**Deprecated.**"
    pub fn status(&self) -> Option<String> {
        let labelled = self.facts.iter().filter(|fact| is_labelled_notice(fact));
        let labelled =
            labelled.map(|fact| format!("{}: {}", trimmed(&fact.written_label), fact.value));
        // After any other prose, such a line is about what that prose names.
        let is_prose = |line: &&String| line.contains(char::is_alphabetic) && !line.contains("[!");
        let first_prose = self.loose_lines.iter().find(is_prose);
        let loose = first_prose.filter(|line| is_notice(line));
        let stated = self.value(Label::Status).map(unwrapped);
        let lines = Vec::from_iter(stated.into_iter().chain(labelled).chain(loose.cloned()));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// A record may state one status in its front matter and another in its text.
    pub fn all_statuses(&self) -> String {
        let values = self.with_label(Label::Status).map(|it| it.value.as_str());
        Vec::from_iter(values).join("\n")
    }

    /// The lines in which the name of another record says something of this one.
    pub fn lines_about_the_record(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for fact in &self.facts {
            if fact.label == Some(Label::Status) {
                lines.extend(unwrapped(&fact.value).lines().map(str::to_owned));
            } else if is_about_superseding(&fact.written_label) {
                lines.push(format!("{}: {}", fact.written_label, numbered(&fact.value)));
            } else if fact.label.is_none() {
                lines.push(format!("see also {}", fact.value));
            }
        }
        lines
    }
}

/// A blank line stands in for each block, so that what is around it stays apart.
fn without_code(body: &str) -> String {
    let mut text = body.to_owned();
    for range in markdown::code_ranges(body, false).into_iter().rev() {
        // The rows of an HTML table are often indented, which Markdown takes for code.
        if !body[range.clone()].trim_start().starts_with('<') {
            text.replace_range(range, "\n");
        }
    }
    markdown::without_comments(&text).to_string()
}

/// Whether a heading is below another that is no title and no heading over metadata.
fn is_under_a_section(headings: &[Heading], at: usize) -> bool {
    let mut above = headings[..at].iter().enumerate().rev();
    let parent = above.find(|(_, heading)| heading.level < headings[at].level);
    parent.is_some_and(|(place, parent)| {
        let is_title = place == 0 && headings[1..].iter().all(|it| it.level > parent.level);
        !is_title && vocabulary::label(&parent.text) != Some(Label::Metadata)
    })
}

/// A status under another heading may be that of an option, which is rejected as a rule.
fn is_among_several(below: &str) -> bool {
    first_meaning(below.trim().lines().next().unwrap_or_default()) == Some(Meaning::Rejected)
}

fn split_label(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.split_once([':', '：'])?;
    (!value.starts_with("//")).then_some((label, value))
}

/// "**Status** Accepted", "Status - Accepted", or a badge at `…/badge/status-accepted-green`.
fn status_without_colon(line: &str) -> Option<String> {
    let (label, value) = match line.split_once("/badge/") {
        Some((_, badge)) => {
            let mut parts = badge.split('-');
            (parts.next()?, parts.next()?.replace("%20", " "))
        }
        None => {
            let (label, value) = line.trim_start_matches(['-', '*', ' ']).split_once(' ')?;
            (
                label,
                value.trim_start_matches(['-', '–', '—', ' ']).to_owned(),
            )
        }
    };
    let is_status = vocabulary::label(label) == Some(Label::Status)
        && split_label(line).is_none_or(|(label, _)| vocabulary::label(label).is_none())
        && !line.contains('|');
    (is_status && first_meaning(&value).is_some()).then_some(value)
}

fn opens_with_label(text: &str) -> bool {
    let line = text.trim_start().lines().next().unwrap_or_default();
    line.starts_with('|') || split_label(line).is_some_and(|it| vocabulary::label(it.0).is_some())
}

fn trimmed(value: &str) -> &str {
    value.trim_matches([' ', '\t', '\n', '*', '|', '`', '"', '\'', '\\', '>'])
}

fn first_meaning(text: &str) -> Option<Meaning> {
    let statement = clauses(text).first()?.statement()?;
    statement.stands_alone.then_some(statement.meaning)
}

fn is_about_superseding(label: &str) -> bool {
    let label = label.replace("By", " by");
    matches!(
        first_meaning(&label),
        Some(Meaning::Supersedes | Meaning::Superseded)
    )
}

/// Whether a line is a status by itself. "Proposed by Ann" only names an author.
fn is_notice(line: &str) -> bool {
    match first_meaning(line) {
        Some(Meaning::Superseded | Meaning::Deprecated | Meaning::Rejected) => true,
        Some(Meaning::Accepted | Meaning::Proposed) => !vocabulary::plain(line).contains(' '),
        _ => false,
    }
}

/// "Deprecated: 2026-03-24" or "Superseded by: ADR 7". Templates have "Superseded by: none" and
/// "deprecated: false", and "Rejected: the way of ADR 3" names an option.
fn is_labelled_notice(fact: &Fact) -> bool {
    let names_a_record = || {
        let named = clauses(&numbered(&fact.value));
        named.iter().any(|clause| !clause.mentions.is_empty())
    };
    let is_dated = || date::find(&fact.value).is_some_and(|found| found.range.start == 0);
    fact.label.is_none()
        && is_notice(&fact.written_label)
        && (fact.value == "true"
            || is_dated()
            || is_about_superseding(&fact.written_label) && names_a_record())
}

/// Under a label such as `supersedes`, a number by itself is a record's.
fn numbered(value: &str) -> String {
    let items = value
        .split(',')
        .map(|item| match item.trim().parse::<u32>() {
            Ok(number) => format!("ADR {number}"),
            Err(_) => item.to_owned(),
        });
    Vec::from_iter(items).join(",")
}

/// A status with each sentence on one line, so that the end of one does not pass for a status.
fn unwrapped(value: &str) -> String {
    const MOST_WORDS_OF_A_STATUS: usize = 5;
    let mut text = String::new();
    let mut previous = "";
    for line in value.lines() {
        let is_cut_off = previous.ends_with(char::is_alphabetic)
            && previous.split(' ').count() > MOST_WORDS_OF_A_STATUS;
        if previous.ends_with(" by") || is_cut_off && line.starts_with(char::is_lowercase) {
            text.pop();
            text.push(' ');
        }
        text += line;
        text.push('\n');
        previous = line;
    }
    text.trim_end().to_owned()
}
