//! JSON, with the comments and the other liberties of JSONC and JSON5.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::tree::{MAX_DEPTH, Member, Unreadable, Value};
use crate::anchor::lines::LineNumbers;

pub fn read(text: &str) -> Result<Vec<Member>, Unreadable> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| Unreadable(error.line_display()))?;
    let lines = LineNumbers::of(text);
    let root = parsed.value.iter();
    root.map(|root| member(root, root.start(), &lines, 0))
        .collect()
}

/// `start` is the first byte of its key, if it has one.
fn member(
    node: &ast::Value<'_>,
    start: usize,
    lines: &LineNumbers,
    depth: usize,
) -> Result<Member, Unreadable> {
    if depth > MAX_DEPTH {
        return Err(Unreadable(lines.at(start)));
    }
    let value = match node {
        ast::Value::StringLit(string) => Value::string(&string.value),
        ast::Value::NumberLit(number) => Value::bare(&plain_number(number.value)),
        ast::Value::BooleanLit(truth) => Value::bare(&truth.value.to_string()),
        ast::Value::NullKeyword(_) => Value::bare("null"),
        ast::Value::Array(array) => {
            let mut items = Vec::new();
            for item in &array.elements {
                items.push(member(item, item.start(), lines, depth + 1)?);
            }
            Value::list(items)
        }
        ast::Value::Object(object) => {
            let mut members = Vec::new();
            for property in &object.properties {
                let own = member(&property.value, property.start(), lines, depth + 1)?;
                members.push((property.name.as_str().to_owned(), own));
            }
            Value::table(members)
        }
    };
    Ok(Member::new(value, [lines.span(start..node.end())]))
}

/// Tools that rewrite JSON turn `1.50` into `1.5`, and `1.0` into `1`.
fn plain_number(text: &str) -> String {
    let text = text.to_lowercase();
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}
