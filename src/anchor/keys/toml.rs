//! TOML. A table is the same whether it has a header, stands inline, or is made by dotted keys.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike};

use super::tree::{MAX_DEPTH, Member, Unreadable, Value};
use crate::anchor::lines::LineNumbers;

pub fn read(text: &str) -> Result<Vec<Member>, Unreadable> {
    let reader = Reader {
        lines: LineNumbers::of(text),
    };
    let document = Document::parse(text).map_err(|error| reader.unreadable(error.span()))?;
    Ok(vec![reader.table(document.as_table(), None, 0)?])
}

struct Reader {
    lines: LineNumbers,
}

type Bytes = Option<Range<usize>>;

impl Reader {
    fn table(
        &self,
        table: &dyn TableLike,
        bytes: Bytes,
        depth: usize,
    ) -> Result<Member, Unreadable> {
        if depth > MAX_DEPTH {
            return Err(self.unreadable(bytes));
        }
        let mut members = Vec::new();
        for (key, item) in table.iter() {
            let member = match item {
                Item::None => continue,
                Item::Value(value) => self.value(value, depth + 1)?,
                // A table that no header names has only the lines of its members.
                Item::Table(inner) if inner.is_implicit() => self.table(inner, None, depth + 1)?,
                Item::Table(inner) => self.table(inner, inner.span(), depth + 1)?,
                Item::ArrayOfTables(tables) => {
                    let items = tables
                        .iter()
                        .map(|inner| self.table(inner, inner.span(), depth + 1));
                    Member::new(Value::list(items.collect::<Result<_, _>>()?), None)
                }
            };
            members.push((key.to_owned(), member));
        }
        Ok(self.placed(Value::table(members), bytes))
    }

    fn value(&self, node: &toml_edit::Value, depth: usize) -> Result<Member, Unreadable> {
        let value = match node {
            toml_edit::Value::String(string) => Value::string(string.value()),
            toml_edit::Value::Integer(number) => Value::bare(&number.value().to_string()),
            toml_edit::Value::Float(number) => Value::bare(&format!("{:?}", number.value())),
            toml_edit::Value::Boolean(truth) => Value::bare(&truth.value().to_string()),
            toml_edit::Value::Datetime(time) => Value::bare(&time.value().to_string()),
            toml_edit::Value::Array(array) => {
                let items = array.iter().map(|item| self.value(item, depth + 1));
                Value::list(items.collect::<Result<_, _>>()?)
            }
            toml_edit::Value::InlineTable(table) => return self.table(table, node.span(), depth),
        };
        Ok(self.placed(value, node.span()))
    }

    fn placed(&self, value: Value, bytes: Bytes) -> Member {
        Member::new(value, bytes.map(|bytes| self.lines.span(bytes)))
    }

    fn unreadable(&self, bytes: Bytes) -> Unreadable {
        Unreadable(bytes.map_or(1, |bytes| self.lines.at(bytes.start)))
    }
}
