//! YAML as a tree of text with line numbers.
//!
//! Built from parser events, because a serde reader hides what the format needs: scalars as they were
//! spelled (`1234e567` is an id), where each key stands, and aliases before they are expanded.

use std::fmt::Write;

use saphyr_parser::{Event, Parser, ScalarStyle, Span};

use super::Problem;
use crate::model::ProblemCode;

const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Counted from 1.
    pub line: usize,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    /// The text, and the quotation mark that it stood in.
    Text(String, Option<char>),
    List(Vec<Node>),
    Map(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: String,
    pub line: usize,
    pub node: Node,
}

/// Keys match in any letter case, and with `-` or a space for `_`.
pub fn same_key(a: &str, b: &str) -> bool {
    let fold = |byte: u8| {
        if byte == b'-' || byte == b' ' {
            b'_'
        } else {
            byte.to_ascii_lowercase()
        }
    };
    a.len() == b.len() && a.bytes().map(fold).eq(b.bytes().map(fold))
}

impl Node {
    pub fn fields(&self) -> &[Field] {
        if let Value::Map(fields) = &self.value {
            fields
        } else {
            &[]
        }
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields().iter().find(|field| same_key(&field.key, key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.field(key)
            .map(|field| &field.node)
            .filter(|node| !matches!(node.value, Value::Null))
    }

    pub fn text(&self) -> Option<&str> {
        let Value::Text(text, _) = &self.value else {
            return None;
        };
        Some(text.trim()).filter(|text| !text.is_empty())
    }

    /// A list's items; anything else but null counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// A list of text, which may also be written as one comma-separated string.
    pub fn texts(&self) -> Vec<&str> {
        match self.text() {
            Some(text) => text
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .collect(),
            None => self.items().iter().filter_map(Node::text).collect(),
        }
    }

    /// Equality of content, whatever the layout.
    pub fn means(&self, other: &Node) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Text(a, _), Value::Text(b, _)) => a == b,
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.means(b))
            }
            (Value::Map(a), Value::Map(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b)
                        .all(|(a, b)| a.key == b.key && a.node.means(&b.node))
            }
            _ => false,
        }
    }
}

/// Parses YAML of ours, which begins on line `first_line` of its file.
pub fn parse(source: &str, first_line: usize) -> Result<Node, Problem> {
    // YAML would begin a line at a stray carriage return, and so number its lines unlike the file.
    let source = super::encoding::unix_lines(source).replace('\r', " ");
    Reader {
        events: Parser::new_from_str(&source),
        offset: first_line - 1,
        skip_aliases: false,
    }
    .document()
}

/// Parses another tool's file. Aliases read as null.
pub fn parse_foreign(source: &str) -> Result<Node, Problem> {
    Reader {
        events: Parser::new_from_str(source),
        offset: 0,
        skip_aliases: true,
    }
    .document()
}

struct Reader<'a> {
    events: Parser<'a, saphyr_parser::StrInput<'a>>,
    offset: usize,
    skip_aliases: bool,
}

impl<'a> Reader<'a> {
    fn document(mut self) -> Result<Node, Problem> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(root.unwrap_or_default()),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (_, line) if root.is_some() => {
                    return Err(broken(line, "a second document begins"));
                }
                (event, line) => root = Some(self.node(event, line, 0)?),
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, usize), Problem> {
        match self.events.next() {
            Some(Ok((event, Span { start, .. }))) => Ok((event, start.line() + self.offset)),
            Some(Err(error)) if error.info().contains("recursion limit") => {
                Err(too_deep(self.offset + 1))
            }
            Some(Err(error)) => Err(broken(error.marker().line() + self.offset, error.info())),
            None => Ok((Event::StreamEnd, self.offset + 1)),
        }
    }

    fn node(&mut self, event: Event<'a>, line: usize, depth: usize) -> Result<Node, Problem> {
        let value = match event {
            Event::Scalar(text, ScalarStyle::Plain, ..) if matches!(&*text, "" | "~" | "null") => {
                Value::Null
            }
            Event::Scalar(text, ScalarStyle::SingleQuoted, ..) => {
                Value::Text(text.into_owned(), Some('\''))
            }
            Event::Scalar(text, ScalarStyle::DoubleQuoted, ..) => {
                Value::Text(text.into_owned(), Some('"'))
            }
            Event::Scalar(text, ..) => Value::Text(text.into_owned(), None),
            Event::Alias(_) if self.skip_aliases => Value::Null,
            Event::Alias(_) => {
                return Err(Problem::error(
                    ProblemCode::Limit,
                    line,
                    "YAML aliases are not allowed",
                    "write the value out",
                ));
            }
            _ if depth >= MAX_DEPTH => return Err(too_deep(line)),
            Event::SequenceStart(..) => Value::List(self.list(depth + 1)?),
            Event::MappingStart(..) => Value::Map(self.map(depth + 1)?),
            _ => return Err(broken(line, "it ends too soon")),
        };
        Ok(Node { line, value })
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Node>, Problem> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(items),
                (event, line) => items.push(self.node(event, line, depth)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Vec<Field>, Problem> {
        let mut fields = Vec::new();
        let mut seen = std::collections::HashSet::new();
        loop {
            let (key, line) = match self.next()? {
                (Event::MappingEnd, _) => return Ok(fields),
                (event, line) => (
                    self.node(event, line, depth)?
                        .text()
                        .unwrap_or_default()
                        .to_owned(),
                    line,
                ),
            };
            let identity = if depth == 1 {
                key.to_lowercase()
            } else {
                key.clone()
            };
            if !key.is_empty() && !seen.insert(identity) {
                let message = format!("the key `{key}` appears twice");
                return Err(Problem::error(
                    ProblemCode::Yaml,
                    line,
                    message,
                    "keep one of the two lines",
                ));
            }
            let (event, value_line) = self.next()?;
            fields.push(Field {
                key,
                line,
                node: self.node(event, value_line, depth)?,
            });
        }
    }
}

fn broken(line: usize, cause: &str) -> Problem {
    let hint = "mend that line; a value with `: ` or a leading `*`, `[` or `@` needs double quotes";
    Problem::error(
        ProblemCode::Yaml,
        line,
        format!("broken YAML: {cause}"),
        hint,
    )
}

fn too_deep(line: usize) -> Problem {
    Problem::error(
        ProblemCode::Limit,
        line,
        format!("YAML is nested past the limit of {MAX_DEPTH} levels"),
        "flatten it",
    )
}

/// A scalar that any YAML reader, of version 1.1 or 1.2, takes for this very text, in a `[list]` too.
pub fn scalar(text: &str) -> String {
    const KEYWORDS: [&str; 11] = [
        "null", "true", "false", "yes", "no", "on", "off", "y", "n", ".inf", ".nan",
    ];
    let numeric = text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && text
            .chars()
            .all(|c| c.is_ascii_hexdigit() || "xoXO_.:+-TZ ".contains(c));
    let plain = text.starts_with(|c: char| c.is_alphanumeric() || "_./".contains(c))
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " _./#:+-@()'".contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !numeric
        && !KEYWORDS
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(text));
    if plain { text.to_owned() } else { quoted(text) }
}

/// In the quotation marks that Prettier would choose: single ones where double ones would be all that needs escaping.
pub fn quoted(text: &str) -> String {
    let double = double_quoted(text);
    let only_quotes_are_escaped = double.len() == text.len() + 2 + text.matches('"').count();
    if text.contains('"') && only_quotes_are_escaped {
        single_quoted(text)
    } else {
        double
    }
}

pub fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            '\n' => write!(quoted, "\\n"),
            c if c.is_control()
                || matches!(
                    c,
                    '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
                ) =>
            {
                write!(quoted, "\\u{:04x}", u32::from(c))
            }
            c => quoted.write_char(c),
        };
    }
    quoted + "\""
}
