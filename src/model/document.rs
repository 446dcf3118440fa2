//! An entry's file as it was written. `splice` edits its front matter and `document_text` its
//! Markdown, and both leave every other byte alone.

use std::collections::HashSet;
use std::ops::Range;

use chrono::{DateTime, Utc};

use super::encoding::{self, Encoding};
use super::yaml::{self, Node, Value};
use super::{
    Entry, EntryId, Kind, MAX_BYTES, MAX_FRONT_MATTER_BYTES, Problem, Status, date, markdown,
    secret,
};
use crate::base::remedy::{Command, remedy};
use crate::model::ProblemCode;

#[derive(Clone, Debug)]
pub struct Document {
    encoding: Encoding,
    pub(super) source: String,
    /// The lines between the two `---`.
    pub(super) front: Option<Range<usize>>,
    /// Where the Markdown begins.
    pub(super) text_start: usize,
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
            let mut problem = conflict(first_line + line);
            if yaml.contains(" hash: ") || yaml.contains("\nconfirmed: ") {
                problem.remedy = remedy![
                    "if both sides only confirmed it, ",
                    Command::memory("check --fix"),
                    " resolves this; otherwise resolve the conflict"
                ];
            }
            return Err(problem);
        }
        document.fields = super::lenient::parse_front_matter(yaml, first_line)?;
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

    /// Replaces part of the source with text that has `\n` line ends. Nothing changes if the result
    /// is broken.
    pub(super) fn splice(&mut self, range: Range<usize>, text: &str) -> Result<(), Problem> {
        let mut source = self.source.clone();
        source.replace_range(range, &text.replace('\n', encoding::line_end(&self.source)));
        *self = Self::from_source(source, self.encoding)?;
        Ok(())
    }

    /// Changes the type. A status that the new type lacks becomes its first.
    pub fn set_kind(&mut self, entry: &Entry, kind: &Kind) -> Result<(), Problem> {
        if !Status::all_for(kind).contains(&entry.status) {
            self.set("status", Status::initial(kind).name())?;
        }
        self.set("type", kind.name())
    }

    /// Marks every line that holds a credential as allowed.
    pub fn allow_secrets(&mut self) -> Result<(), Problem> {
        self.allow_lines(|_| true)
    }

    /// Marks the lines whose credentials were all allowed in the file that their text was taken
    /// from.
    pub fn allow_secrets_as_in(&mut self, earlier: &Document) -> Result<(), Problem> {
        let mut allowed = HashSet::new();
        for credential in secret::find(&earlier.source) {
            if credential.allowed {
                allowed.insert(&earlier.source[credential.range]);
            }
        }
        self.allow_lines(|line| {
            let mut found = secret::find(line).into_iter().peekable();
            found.peek().is_some()
                && found.all(|credential| allowed.contains(&line[credential.range]))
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
