//! YAML. An alias counts as what it stands for, and so do the keys that `<<` brings in.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::tree::{Content, MAX_DEPTH, Member, Unreadable, Value};
use crate::anchor::lines::Span;

/// Through aliases a small file can hold any number of values.
const MAX_ALIASED_VALUES: usize = 200_000;

const IMPLIED_TAGS: [&str; 3] = ["str", "seq", "map"];

/// One member for each document that is not empty.
pub fn read(text: &str) -> Result<Vec<Member>, Unreadable> {
    // YAML would begin a line at a stray carriage return, and so number its lines unlike the file.
    let text = text.replace('\r', " ");
    let mut reader = Reader {
        events: Parser::new_from_str(&text),
        lines: text.lines().collect(),
        anchors: HashMap::new(),
        aliased_values: 0,
        last_line: 1,
    };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(documents),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (Event::Scalar(text, ScalarStyle::Plain, ..), _) if text.is_empty() || text == "~" => {}
            (event, line) => documents.push(reader.member(event, line, line, 0)?),
        }
    }
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    lines: Vec<&'a str>,
    anchors: HashMap<usize, Member>,
    aliased_values: usize,
    /// The last line with any content that has been read.
    last_line: usize,
}

impl<'a> Reader<'a> {
    /// The next event, and the line on which it begins.
    fn next(&mut self) -> Result<(Event<'a>, usize), Unreadable> {
        let (event, span) = match self.events.next() {
            Some(Ok(next)) => next,
            Some(Err(error)) => {
                return Err(Unreadable(error.marker().line().min(self.lines.len())));
            }
            None => return Ok((Event::StreamEnd, self.last_line)),
        };
        let has_text = match &event {
            Event::Scalar(text, style, ..) => !text.is_empty() || *style != ScalarStyle::Plain,
            Event::Alias(_) => true,
            // The end of a block is placed at whatever follows it.
            Event::SequenceEnd | Event::MappingEnd => span.end.index() > span.start.index(),
            _ => false,
        };
        if has_text {
            self.last_line = self
                .last_line
                .max(self.last_line_before(span.end.line(), span.end.col()));
        }
        Ok((event, span.start.line()))
    }

    /// A block of text ends where the next thing begins.
    fn last_line_before(&self, mut line: usize, column: usize) -> usize {
        let text = |line: usize| self.lines.get(line - 1).copied().unwrap_or_default();
        if line > 1 && text(line).chars().take(column).all(char::is_whitespace) {
            line -= 1;
        }
        while line > 1 && text(line).trim().is_empty() {
            line -= 1;
        }
        line
    }

    /// `first_line` is that of its key, if it has one.
    fn member(
        &mut self,
        event: Event<'a>,
        line: usize,
        first_line: usize,
        depth: usize,
    ) -> Result<Member, Unreadable> {
        if depth > MAX_DEPTH {
            return Err(Unreadable(line));
        }
        let (value, anchor, tag) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                (scalar(&text, style, tag.as_deref()), anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (self.list(depth)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.table(depth)?, anchor, tag),
            Event::Alias(anchor) => return self.alias(anchor, (first_line, line), depth),
            _ => return Err(Unreadable(line)),
        };
        let value = match tag {
            Some(tag) if !tag.is_yaml_core_schema() || !IMPLIED_TAGS.contains(&&*tag.suffix) => {
                value.tagged(&format!("{}{}", tag.handle, tag.suffix))
            }
            _ => value,
        };
        let member = Member::new(value, [(first_line, self.last_line.max(first_line))]);
        if anchor != 0 {
            self.anchors.insert(anchor, member.clone());
        }
        Ok(member)
    }

    fn alias(&mut self, anchor: usize, own: Span, depth: usize) -> Result<Member, Unreadable> {
        // An alias inside its own anchor's value finds nothing.
        let target = self.anchors.get(&anchor).ok_or(Unreadable(own.1))?;
        self.aliased_values += target.value.count;
        if self.aliased_values > MAX_ALIASED_VALUES || depth + target.value.depth > MAX_DEPTH {
            return Err(Unreadable(own.1));
        }
        let spans = target.spans.iter().copied().chain([own]);
        Ok(Member::new(target.value.clone(), spans))
    }

    fn list(&mut self, depth: usize) -> Result<Value, Unreadable> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Value::list(items)),
                (event, line) => items.push(self.member(event, line, line, depth + 1)?),
            }
        }
    }

    fn table(&mut self, depth: usize) -> Result<Value, Unreadable> {
        let (mut inherited, mut own) = (Vec::new(), Vec::new());
        loop {
            let (event, key_line) = self.next()?;
            if event == Event::MappingEnd {
                // Later members win, and a table's own keys win over those that it inherits.
                inherited.append(&mut own);
                return Ok(Value::table(inherited));
            }
            let key = self.member(event, key_line, key_line, depth + 1)?.value;
            // A key that is itself a table, as in a template's `{{ name }}`, is known by its
            // digest.
            let key = key
                .text()
                .map_or_else(|| key.fingerprint().digest, str::to_owned);
            let (event, line) = self.next()?;
            let member = self.member(event, line, key_line, depth + 1)?;
            match (key.as_str(), &member.value.content) {
                ("<<", Content::Table(members)) => inherited.extend(members.iter().cloned()),
                ("<<", Content::List(tables)) => {
                    for table in tables.iter().rev() {
                        if let Content::Table(members) = &table.value.content {
                            inherited.extend(members.iter().cloned());
                        }
                    }
                }
                _ => own.push((key, member)),
            }
        }
    }
}

/// Quotes count only where they change the type: `3.10` is a number, and `"3.10"` is not.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    if style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str") {
        // A block of text ends with a line end, and the same text on one line does not.
        return Value::string(text.trim_end_matches('\n'));
    }
    let is_number = text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.'))
        && (text.parse::<f64>().is_ok() || text.starts_with("0x") || text.starts_with("0o"));
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::bare("null"),
        "true" | "True" | "TRUE" => Value::bare("true"),
        "false" | "False" | "FALSE" => Value::bare("false"),
        ".inf" | "-.inf" | ".nan" => Value::bare(text),
        _ if is_number => Value::bare(text),
        _ => Value::string(text),
    }
}
