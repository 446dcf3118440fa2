//! YAML as a tree of text with line numbers.
//!
//! Built from parser events, because a serde reader hides what the format needs: scalars as they
//! were spelled (`1234e567` is an id), where each key stands, and aliases before they are expanded.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Problem, ProblemCode, encoding};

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
    /// Its meaning is plain, but a strict YAML reader would refuse it or read something else.
    pub is_loose: bool,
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

    /// The value of a key, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let node = &self.field(key)?.node;
        (!matches!(node.value, Value::Null)).then_some(node)
    }

    /// Without the space around it. Empty text counts as none.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text, _) if !text.trim().is_empty() => Some(text.trim()),
            _ => None,
        }
    }

    /// With the space around it.
    pub fn exact_text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text, _) => Some(text),
            _ => None,
        }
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
    Reader::new(&with_plain_line_ends(source), first_line, Tolerate::Nothing).document()
}

/// As `parse`, but a key may stand twice if its value is the same.
pub(super) fn parse_with_repeats(source: &str, first_line: usize) -> Result<Node, Problem> {
    Reader::new(&with_plain_line_ends(source), first_line, Tolerate::Repeats).document()
}

/// Parses another tool's file, as strictly as that tool would. Aliases read as null.
pub fn parse_foreign(source: &str) -> Result<Node, Problem> {
    Reader::new(source, 1, Tolerate::Aliases).document()
}

/// YAML would begin a line at a stray carriage return, and so number its lines unlike the file.
fn with_plain_line_ends(source: &str) -> String {
    encoding::unix_lines(source).replace('\r', " ")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tolerate {
    Nothing,
    Repeats,
    Aliases,
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    first_line: usize,
    tolerate: Tolerate,
}

impl<'a> Reader<'a> {
    fn new(source: &'a str, first_line: usize, tolerate: Tolerate) -> Reader<'a> {
        Reader {
            events: Parser::new_from_str(source),
            first_line,
            tolerate,
        }
    }

    fn document(mut self) -> Result<Node, Problem> {
        let mut root = None;
        loop {
            let (event, line) = self.next()?;
            match event {
                Event::StreamEnd => return Ok(root.unwrap_or_default()),
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
                _ if root.is_some() => return Err(broken(line, "a second document begins")),
                _ => root = Some(self.node(event, line, 0)?),
            }
        }
    }

    /// The next event, and its line in the file.
    fn next(&mut self) -> Result<(Event<'a>, usize), Problem> {
        let lines_above = self.first_line - 1;
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, lines_above + span.start.line())),
            Some(Err(error)) if error.info().contains("recursion limit") => {
                Err(too_deep(self.first_line))
            }
            Some(Err(error)) => Err(broken(lines_above + error.marker().line(), error.info())),
            None => Ok((Event::StreamEnd, self.first_line)),
        }
    }

    fn node(&mut self, event: Event<'a>, line: usize, depth: usize) -> Result<Node, Problem> {
        let value = match event {
            Event::Scalar(text, style, ..) => scalar_value(text.into_owned(), style),
            Event::Alias(_) if self.tolerate == Tolerate::Aliases => Value::Null,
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
            let (event, line) = self.next()?;
            if matches!(event, Event::SequenceEnd) {
                return Ok(items);
            }
            items.push(self.node(event, line, depth)?);
        }
    }

    fn map(&mut self, depth: usize) -> Result<Vec<Field>, Problem> {
        let is_top_level = depth == 1;
        let mut fields: Vec<Field> = Vec::new();
        let mut positions = HashMap::new();
        loop {
            let (event, line) = self.next()?;
            if matches!(event, Event::MappingEnd) {
                return Ok(fields);
            }
            // A key that is not text, such as a list, has no name that we could ask for.
            let key_node = self.node(event, line, depth)?;
            let key = key_node.text().unwrap_or_default().to_owned();
            let (event, value_line) = self.next()?;
            let node = self.node(event, value_line, depth)?;

            let identity = if is_top_level {
                key.to_lowercase()
            } else {
                key.clone()
            };
            let first = *positions.entry(identity).or_insert(fields.len());
            let is_repeat = first < fields.len() && !key.is_empty();
            let may_repeat = is_top_level && self.tolerate == Tolerate::Repeats;
            if is_repeat && !(may_repeat && fields[first].node.means(&node)) {
                return Err(repeated(line, &key));
            }
            fields.push(Field {
                key,
                line,
                node,
                is_loose: is_repeat,
            });
        }
    }
}

fn scalar_value(text: String, style: ScalarStyle) -> Value {
    match style {
        ScalarStyle::Plain if matches!(text.as_str(), "" | "~" | "null") => Value::Null,
        ScalarStyle::SingleQuoted => Value::Text(text, Some('\'')),
        ScalarStyle::DoubleQuoted => Value::Text(text, Some('"')),
        _ => Value::Text(text, None),
    }
}

fn repeated(line: usize, key: &str) -> Problem {
    Problem::error(
        ProblemCode::Yaml,
        line,
        format!("the key `{key}` appears twice"),
        "keep one of the two lines",
    )
}

fn broken(line: usize, cause: &str) -> Problem {
    let hint = "fix that line; a value with `: ` or a leading `*`, `[` or `@` needs double quotes";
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

/// A scalar that any reader of YAML 1.1 or 1.2 takes for this very text, in a `[list]` too.
pub fn scalar(text: &str) -> String {
    if has_only_plain_characters(text) && !may_be_another_type(text) {
        text.to_owned()
    } else {
        quoted(text)
    }
}

fn has_only_plain_characters(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || " _./#:+-@()'".contains(c);
    text.starts_with(|c: char| c.is_alphanumeric() || "_./".contains(c))
        && text.chars().all(is_plain)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
}

/// Whether some reader would take it for a number, a date, a truth value or null.
fn may_be_another_type(text: &str) -> bool {
    const KEYWORDS: [&str; 11] = [
        "null", "true", "false", "yes", "no", "on", "off", "y", "n", ".inf", ".nan",
    ];
    let is_in_number = |c: char| c.is_ascii_hexdigit() || "xoXO_.:+-TZ ".contains(c);
    let is_numeric = text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && text.chars().all(is_in_number);
    is_numeric || KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// In the quotation marks that Prettier would choose: single ones where double ones would be all
/// that needs escaping.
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
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            c if needs_escape(c) => quoted += &format!("\\u{:04x}", u32::from(c)),
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

/// YAML forbids these in its text, or takes them for line ends.
fn needs_escape(c: char) -> bool {
    c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn scalars_keep_their_spelling_and_keys_their_line() {
        let node = parse("id: 1234e567\r\n\r\nDue-Date: ~\r\n", 2).unwrap();
        assert_eq!(node.get("id").and_then(Node::text), Some("1234e567"));
        assert_eq!(node.field("due_date").unwrap().line, 4);
        assert!(node.get("due_date").is_none());
    }

    #[test]
    fn only_another_tools_file_may_have_aliases() {
        let source = "a: &x 1\nb: *x\n";
        assert_eq!(parse(source, 1).unwrap_err().code, ProblemCode::Limit);
        assert!(parse_foreign(source).unwrap().get("b").is_none());
    }

    proptest! {
        #[test]
        fn another_reader_takes_a_scalar_for_its_text(text in "[ -~é\n\t\u{85}\u{2028}]{0,6}") {
            let list = format!("[{}]", scalar(&text));
            let read: serde_yaml::Value = serde_yaml::from_str(&list).unwrap();
            prop_assert_eq!(read[0].as_str(), Some(text.as_str()));
        }
    }
}
