//! A handoff's text. Generated lines stand between comments, so that a later run replaces them and nothing else.

use std::ops::Range;

use crate::base::text::{one_line, short_hash};
use crate::model::{NONE_RECORDED as NONE, RESTART_PROMPT, markdown};

/// The opening comment lists a key for each generated line, which tells them from lines typed in between.
const OPEN: &str = "<!-- generated ";
const CLOSE: &str = "<!-- /generated -->";
const EARLIER: &str = "Earlier:";
const WHAT_CHANGED: &str = "What changed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Implemented,
    Tested,
    Published,
    Pending,
    Decisions,
    Questions,
    Next,
    Files,
    Restart,
}

impl Section {
    const ALL: [Section; 9] = {
        use Section::*;
        [
            Implemented,
            Tested,
            Published,
            Pending,
            Decisions,
            Questions,
            Next,
            Files,
            Restart,
        ]
    };

    pub fn name(self) -> &'static str {
        match self {
            Section::Implemented => "Implemented",
            Section::Tested => "Tested",
            Section::Published => "Published",
            Section::Pending => "Pending",
            Section::Decisions => "Decisions made",
            Section::Questions => "Open questions",
            Section::Next => "Next steps",
            Section::Files => "Files modified",
            Section::Restart => RESTART_PROMPT,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Question {
    pub number: Option<usize>,
    pub text: String,
    /// The line that it begins on.
    line: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body(String);

impl Body {
    pub fn new(text: &str) -> Body {
        Body(format!("{}\n", text.trim_end()))
    }

    pub fn blank() -> Body {
        let heading = |(index, section): (usize, &Section)| {
            format!(
                "\n{} {}\n\n{NONE}\n",
                if index < 4 { "###" } else { "##" },
                section.name()
            )
        };
        Body(format!(
            "## {WHAT_CHANGED}\n{}",
            Section::ALL
                .iter()
                .enumerate()
                .map(heading)
                .collect::<String>()
        ))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn has(&self, section: Section) -> bool {
        self.range(section).is_some()
    }

    /// What stands above the first section: the last note, and those before it.
    pub fn summary(&self) -> (String, String) {
        let end = self
            .headings()
            .first()
            .map_or(self.0.len(), |heading| heading.range.start);
        let text = markdown::without_comments(&self.0[..end]);
        let mark = format!("\n{EARLIER}\n");
        let (last, earlier) = text.split_once(&mark).unwrap_or((&text, ""));
        (
            last.trim().to_owned(),
            earlier.replace(&mark, "\n").trim().to_owned(),
        )
    }

    pub fn add_summary(&mut self, text: &str) {
        let text = text.trim();
        if !text.is_empty() && !format!("\n{}", self.0).contains(&format!("\n{text}\n")) {
            let mark = if self.summary().0.is_empty() {
                String::new()
            } else {
                format!("{EARLIER}\n\n")
            };
            self.0.insert_str(0, &format!("{text}\n\n{mark}"));
        }
    }

    /// A section's lines as a reader sees them.
    pub fn lines(&self, section: Section) -> Vec<String> {
        let text = markdown::without_comments(self.raw(section));
        text.lines()
            .filter(|line| !["", NONE].contains(&line.trim()))
            .map(str::to_owned)
            .collect()
    }

    pub fn set_generated(&mut self, section: Section, lines: &[String]) {
        let keys: String = lines.iter().map(|line| line_key(line)).collect();
        // Formatters want a blank line around each list and paragraph.
        let is_item = |line: &String| item_text(line).is_some();
        let runs: Vec<String> = lines
            .chunk_by(|a, b| is_item(a) && is_item(b))
            .map(|run| run.join("\n"))
            .collect();
        let block = format!("{OPEN}{keys} -->\n\n{}\n\n{CLOSE}", runs.join("\n\n"));
        let (before, after) = self.typed(section);
        self.set(
            section,
            &[&before, if lines.is_empty() { "" } else { &block }, &after],
        );
    }

    /// Adds a list item, in place of the one that begins with `replaces`.
    pub fn add_item(&mut self, section: Section, item: &str, replaces: &str) {
        let kept = self
            .raw(section)
            .lines()
            .filter(|line| *line != NONE && !line.starts_with(&format!("- {replaces}")));
        let kept = kept.collect::<Vec<_>>().join("\n");
        let text = match markdown::last_bullet(&kept) {
            Some(bullet) => format!("{}\n{bullet} {item}", kept.trim()),
            None => format!("{}\n\n- {item}", kept.trim()),
        };
        self.set(section, &[&text]);
    }

    /// The steps that were named last.
    pub fn next_steps(&self) -> Vec<String> {
        let lines = self.lines(Section::Next);
        let current = lines.iter().take_while(|line| *line != EARLIER);
        items(current.map(String::as_str))
            .into_iter()
            .map(|(_, text)| text)
            .collect()
    }

    /// The steps that were named before those, and may be done.
    pub fn earlier_steps(&self) -> Vec<String> {
        let lines = self.lines(Section::Next);
        items(
            lines
                .iter()
                .skip_while(|line| *line != EARLIER)
                .skip(1)
                .map(String::as_str),
        )
        .into_iter()
        .map(|(_, text)| text)
        .collect()
    }

    /// Puts new steps on top. Those that were there move below them, since every typed word is kept.
    pub fn set_next_steps(&mut self, steps: &[String]) {
        if steps.is_empty() || steps == self.next_steps() {
            return;
        }
        let is_repeated = |line: &str| steps.iter().any(|step| item_text(line) == Some(step));
        let old = self
            .raw(Section::Next)
            .lines()
            .filter(|line| ![EARLIER, NONE, ""].contains(line) && !is_repeated(line));
        let old = old.map(|line| {
            item_text(line).map_or_else(|| line.to_owned(), |text| format!("- {text}"))
        });
        let old = old.collect::<Vec<_>>().join("\n");
        let new: Vec<String> = steps
            .iter()
            .enumerate()
            .map(|(index, step)| format!("{}. {step}", index + 1))
            .collect();
        self.set(
            Section::Next,
            &[
                &new.join("\n"),
                if old.is_empty() { "" } else { EARLIER },
                &old,
            ],
        );
    }

    pub fn open_questions(&self) -> Vec<Question> {
        let lines = self.lines(Section::Questions);
        let open = items(lines.iter().map(String::as_str))
            .into_iter()
            .filter(|(_, text)| !text.starts_with("~~"));
        let question = |(line, text): (&str, String)| {
            let numbered = text
                .strip_prefix('Q')
                .and_then(|rest| rest.split_once(". "));
            let numbered =
                numbered.and_then(|(number, rest)| Some((number.parse().ok()?, rest.to_owned())));
            Question {
                number: numbered.as_ref().map(|found| found.0),
                text: numbered.map_or(text, |found| found.1),
                line: line.to_owned(),
            }
        };
        open.map(question).collect()
    }

    /// The highest number that a question has had here, answered or not.
    pub fn last_question(&self) -> usize {
        let number = |line: &str| {
            item_text(line)?
                .trim_start_matches('~')
                .strip_prefix('Q')?
                .split('.')
                .next()?
                .parse::<u32>()
                .ok()
        };
        self.raw(Section::Questions)
            .lines()
            .filter_map(number)
            .max()
            .unwrap_or(0) as usize
    }

    pub fn add_question(&mut self, number: usize, text: &str) {
        self.add_item(
            Section::Questions,
            &format!("Q{number}. {text}"),
            &format!("Q{number}. {text}"),
        );
    }

    /// Gives a question that was typed in by hand its number.
    pub fn number_question(&mut self, question: &Question, number: usize) {
        self.rewrite(question, |text| format!("Q{number}. {text}"));
    }

    pub fn answer(&mut self, question: &Question, note: &str) {
        self.rewrite(question, |text| format!("~~{text}~~ {note}"));
    }

    fn rewrite(&mut self, question: &Question, rewrite: impl Fn(&str) -> String) {
        let new = format!(
            "- {}",
            rewrite(item_text(&question.line).unwrap_or(&question.line))
        );
        let lines: Vec<&str> = self
            .raw(Section::Questions)
            .lines()
            .map(|line| {
                if markdown::without_comments(line) == question.line {
                    &new
                } else {
                    line
                }
            })
            .collect();
        self.set(Section::Questions, &[&lines.join("\n")]);
    }

    /// What people typed above the generated block, and what they typed in or below it.
    fn typed(&self, section: Section) -> (String, String) {
        let mut before = String::new();
        let mut after = String::new();
        let mut keys = None;
        let mut passed = false;
        for line in self.raw(section).lines().filter(|line| *line != NONE) {
            if let Some(rest) = line.strip_prefix(OPEN) {
                (keys, passed) = (Some(rest.as_bytes()), true);
            } else if line.trim() == CLOSE {
                keys = None;
            } else if !keys
                .is_some_and(|keys| keys.chunks(3).any(|key| key == line_key(line).as_bytes()))
            {
                let typed = if passed { &mut after } else { &mut before };
                // The blank lines around generated ones would pile up.
                if !(keys.is_some() && line.trim().is_empty() && typed.ends_with("\n\n")) {
                    *typed += &format!("{line}\n");
                }
            }
        }
        (before, after)
    }

    fn set(&mut self, section: Section, paragraphs: &[&str]) {
        let filled: Vec<&str> = paragraphs
            .iter()
            .map(|text| markdown::trim_blank_lines(text))
            .filter(|text| !text.is_empty())
            .collect();
        let text = if filled.is_empty() {
            NONE.to_owned()
        } else {
            filled.join("\n\n")
        };
        match self.range(section) {
            Some(range) if range.end == self.0.len() => {
                self.0.replace_range(range, &format!("\n{text}\n"))
            }
            Some(range) => self.0.replace_range(range, &format!("\n{text}\n\n")),
            None => self.0 += &format!("\n## {}\n\n{text}\n", section.name()),
        }
    }

    fn raw(&self, section: Section) -> &str {
        self.range(section).map_or("", |range| &self.0[range])
    }

    /// A section runs to the next heading of ours, so that people's own headings stay inside it. Of two with
    /// one name the last is ours, because a summary stands above them all.
    fn range(&self, section: Section) -> Option<Range<usize>> {
        let headings = self.headings();
        let at = headings
            .iter()
            .rposition(|heading| heading.text.eq_ignore_ascii_case(section.name()))?;
        Some(
            headings[at].range.end
                ..headings
                    .get(at + 1)
                    .map_or(self.0.len(), |next| next.range.start),
        )
    }

    fn headings(&self) -> Vec<markdown::Heading> {
        let names = || {
            Section::ALL
                .into_iter()
                .map(Section::name)
                .chain([WHAT_CHANGED])
        };
        let mut headings = markdown::headings(&self.0);
        headings.retain(|heading| names().any(|name| name.eq_ignore_ascii_case(&heading.text)));
        headings
    }
}

/// Layout does not count, so that a Markdown formatter does not turn generated lines into typed ones.
fn line_key(line: &str) -> String {
    short_hash(
        line.chars()
            .filter(|c| c.is_alphanumeric())
            .collect::<String>(),
        3,
    )
}

fn item_text(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(' ')?;
    let is_number = marker
        .strip_suffix(['.', ')'])
        .is_some_and(|number| number.parse::<u32>().is_ok());
    (is_number || ["-", "*", "+"].contains(&marker)).then_some(text.trim())
}

/// Each list item or loose line, with its first line and its whole text.
fn items<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(&'a str, String)> {
    let mut items: Vec<(&str, String)> = Vec::new();
    for line in lines.filter(|line| !line.starts_with('#')) {
        match items.last_mut() {
            Some((_, text)) if line.starts_with(char::is_whitespace) => {
                *text = one_line(&format!("{text} {line}"));
            }
            _ => items.push((line, item_text(line).unwrap_or(line.trim_end()).to_owned())),
        }
    }
    items
}
