//! An entry's file as it was written, and edits to its text that leave every other byte alone.

use std::ops::Range;

use chrono::{DateTime, Utc};

use super::encoding::{self, Encoding};
use super::yaml::{self, Node, Value};
use super::{
    EntryId, MAX_BYTES, MAX_FRONT_MATTER_BYTES, Problem, REJECTED, Status, date, markdown, secret,
};
use crate::model::ProblemCode;

#[derive(Clone, Debug)]
pub struct Document {
    encoding: Encoding,
    pub(super) source: String,
    /// The lines between the two `---`.
    pub(super) front: Option<Range<usize>>,
    /// Where the Markdown begins.
    text_start: usize,
    fields: Node,
}

impl Document {
    pub fn read(bytes: &[u8]) -> Result<Document, Problem> {
        if bytes.len() > MAX_BYTES {
            return Err(Self::too_large());
        }
        let (source, encoding) = encoding::decode(bytes)?;
        Self::from_source(source, encoding)
    }

    /// A new entry with the keys that every entry has.
    pub fn new(header: &Header<'_>, title: &str, body: &str) -> Result<Document, Problem> {
        let id = yaml::scalar(header.id);
        let author = yaml::scalar(header.author);
        let status = header.status.name();
        let created = date::timestamp(header.created);
        let front = format!(
            "---\nstatus: {status}\nid: {id}\ncreated: {created}\nauthor: {author}\n---\n\n"
        );
        let mut document = Self::from_source(
            format!("{front}{}\n", markdown::title_line(title)),
            Encoding::default(),
        )?;
        document.append(body)?;
        Ok(document)
    }

    fn from_source(source: String, encoding: Encoding) -> Result<Document, Problem> {
        if source.len() > MAX_BYTES {
            return Err(Self::too_large());
        }
        let mut document = Document {
            encoding,
            source,
            front: None,
            text_start: 0,
            fields: Node::default(),
        };
        let Some((front, text_start)) = find_front_matter(&document.source)? else {
            return Ok(document);
        };
        let first_line = encoding::line_at(document.source.as_bytes(), front.start);
        let yaml = &document.source[front.clone()];
        if yaml.len() > MAX_FRONT_MATTER_BYTES {
            let message = "the front matter is over the limit of 64 KiB";
            return Err(Problem::error(
                ProblemCode::Limit,
                first_line,
                message,
                "move long text below it",
            ));
        }
        if let Some(line) = yaml.lines().position(markdown::is_conflict_marker) {
            return Err(conflict(first_line + line));
        }
        document.fields = yaml::parse(yaml, first_line)?;
        if !matches!(document.fields.value, Value::Map(_) | Value::Null) {
            let message = "the front matter is not a list of `key: value` lines";
            return Err(Problem::error(
                ProblemCode::Yaml,
                first_line,
                message,
                "put a space after each colon, or remove the `---` lines",
            ));
        }
        Ok(Document {
            front: Some(front),
            text_start,
            ..document
        })
    }

    pub fn too_large() -> Problem {
        Problem::error(
            ProblemCode::Limit,
            1,
            "the entry is over the limit of 1 MiB",
            "split it, or link to the long part",
        )
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.source)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn fields(&self) -> &Node {
        &self.fields
    }

    /// The Markdown, with `\n` line ends.
    pub(super) fn text_part(&self) -> String {
        encoding::unix_lines(&self.source[self.text_start..])
    }

    pub(super) fn text_line(&self) -> usize {
        encoding::line_at(self.source.as_bytes(), self.text_start)
    }

    /// Replaces part of the source with text that has `\n` line ends. Nothing changes if the result is broken.
    pub(super) fn splice(&mut self, range: Range<usize>, text: &str) -> Result<(), Problem> {
        let mut source = self.source.clone();
        source.replace_range(range, &text.replace('\n', encoding::line_end(&self.source)));
        *self = Self::from_source(source, self.encoding)?;
        Ok(())
    }

    pub fn set_title(&mut self, title: &str) -> Result<(), Problem> {
        let line = markdown::title_line(title) + "\n";
        match self.title_range() {
            Some(range) => self.splice(range, &line),
            None if self.fields.get("title").is_some() => self.set("title", title),
            None => {
                let start = self.first_text_offset();
                let gap = if start == self.source.len() { "" } else { "\n" };
                self.splice(start..start, &(line + gap))
            }
        }
    }

    /// Replaces everything below the title.
    pub fn set_body(&mut self, body: &str) -> Result<(), Problem> {
        let end = self.source.len();
        match self.title_range() {
            Some(title) => {
                self.splice(title.end..end, "")?;
                self.splice(self.first_text_offset()..title.start, "")?;
            }
            None => self.splice(self.first_text_offset()..end, "")?,
        }
        self.append(body)
    }

    /// Adds a paragraph at the end, or before rejected options that stand there, lest it read as one of them.
    pub fn add_paragraph(&mut self, text: &str) -> Result<(), Problem> {
        let text = encoding::unix_lines(text);
        let text = markdown::trim_blank_lines(&text);
        let last = markdown::headings(&self.source[self.text_start..]).pop();
        let start = last
            .filter(|heading| heading.text.eq_ignore_ascii_case(REJECTED))
            .map(|heading| self.text_start + heading.range.start);
        match start.filter(|&start| {
            !text.is_empty() && self.title_range().is_none_or(|title| title.start != start)
        }) {
            Some(start) => {
                let has_gap = self.source[..start]
                    .lines()
                    .next_back()
                    .is_none_or(|line| line.trim().is_empty());
                self.splice(
                    start..start,
                    &format!("{}{text}\n\n", if has_gap { "" } else { "\n" }),
                )
            }
            None => self.append(text),
        }
    }

    pub fn append(&mut self, text: &str) -> Result<(), Problem> {
        let text = encoding::unix_lines(text);
        let text = markdown::trim_blank_lines(&text);
        if text.is_empty() {
            return Ok(());
        }
        let before = self.text_part();
        let gap = if !self.source.is_empty() && !self.source.ends_with('\n') {
            "\n\n"
        } else if before.trim().is_empty() || before.ends_with("\n\n") {
            ""
        } else {
            "\n"
        };
        self.splice(
            self.source.len()..self.source.len(),
            &format!("{gap}{text}\n"),
        )
    }

    /// Marks every line that holds a credential as allowed.
    pub fn allow_secrets(&mut self) -> Result<(), Problem> {
        self.allow_lines(|_| true)
    }

    /// Marks the lines whose credentials were all allowed in the file that their text was taken from.
    pub fn allow_secrets_as_in(&mut self, earlier: &Document) -> Result<(), Problem> {
        let allowed = secret::find(&earlier.source)
            .into_iter()
            .filter(|credential| credential.allowed);
        let allowed: Vec<&str> = allowed
            .map(|credential| &earlier.source[credential.range])
            .collect();
        self.allow_lines(|line| {
            let found = secret::find(line);
            !found.is_empty()
                && found
                    .into_iter()
                    .all(|credential| allowed.contains(&&line[credential.range]))
        })
    }

    fn allow_lines(&mut self, is_allowed: impl Fn(&str) -> bool) -> Result<(), Problem> {
        for problem in secret::scan(&self.source).iter().rev() {
            let Some((start, line)) = markdown::lines(&self.source).nth(problem.line - 1) else {
                continue;
            };
            if !is_allowed(line) {
                continue;
            }
            let marker = if start < self.text_start {
                secret::YAML_MARKER
            } else {
                secret::MARKDOWN_MARKER
            };
            let end = start + line.trim_end().len();
            self.splice(end..end, &format!(" {marker}"))?;
        }
        Ok(())
    }

    /// Where the Markdown begins, past the blank line that may follow the front matter.
    fn first_text_offset(&self) -> usize {
        let blank = markdown::lines(&self.source[self.text_start..])
            .take_while(|(_, line)| line.trim().is_empty());
        self.text_start + blank.map(|(_, line)| line.len()).sum::<usize>()
    }

    fn title_range(&self) -> Option<Range<usize>> {
        let range = markdown::title(&self.source[self.text_start..])?.range;
        Some(self.text_start + range.start..self.text_start + range.end)
    }
}

/// The keys that every new entry has.
pub struct Header<'a> {
    pub id: &'a EntryId,
    pub status: Status,
    pub created: DateTime<Utc>,
    pub author: &'a str,
}

/// The YAML's place, and the offset after the closing `---`.
fn find_front_matter(source: &str) -> Result<Option<(Range<usize>, usize)>, Problem> {
    let mut lines = markdown::lines(source).skip_while(|(_, line)| line.trim().is_empty());
    let Some((opening, line)) = lines.next().filter(|(_, line)| line.trim() == "---") else {
        return Ok(None);
    };
    match lines.find(|(_, line)| matches!(line.trim_end(), "---" | "...")) {
        Some((closing, last)) => Ok(Some((opening + line.len()..closing, closing + last.len()))),
        None => Err(Problem::error(
            ProblemCode::Yaml,
            encoding::line_at(source.as_bytes(), opening),
            "the front matter is never closed",
            "add a line with `---` after its last key",
        )),
    }
}

pub(super) fn conflict(line: usize) -> Problem {
    let hint = "resolve the conflict, or put quoted markers in a code fence";
    Problem::error(
        ProblemCode::Conflict,
        line,
        "a merge conflict's marker is still here",
        hint,
    )
}
