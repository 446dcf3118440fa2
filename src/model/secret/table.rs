//! Finds secrets in the column of a Markdown table whose heading names them.

use super::value::{self, Evidence};
use super::{Finding, assignment, markdown, name, runs};

pub fn find(text: &str) -> Vec<Finding> {
    let mut found = Vec::new();
    if !text.contains('|') {
        return found;
    }
    let mut previous = "";
    let mut columns: Vec<Option<Evidence>> = Vec::new();
    for (line_start, line) in markdown::lines(text) {
        if !line.contains('|') {
            columns.clear();
        } else if is_rule(line) {
            columns = cells(previous)
                .map(|(_, heading)| evidence(heading))
                .collect();
        } else {
            for ((start, cell), column) in cells(line).zip(&columns) {
                let blanks = cell.len() - cell.trim_start().len();
                let Some(range) =
                    column.and_then(|evidence| value::secret_at(cell, blanks, evidence))
                else {
                    continue;
                };
                let start = line_start + start;
                found.push(Finding::new(
                    assignment::KIND,
                    start + range.start..start + range.end,
                ));
            }
        }
        previous = line;
    }
    found
}

/// Whether this is the line of dashes below the headings.
fn is_rule(line: &str) -> bool {
    line.contains('-')
        && line
            .chars()
            .all(|sign| "|-:>".contains(sign) || sign.is_whitespace())
}

/// Each cell of a row, with its offset.
fn cells(row: &str) -> impl Iterator<Item = (usize, &str)> {
    runs(row, |byte| byte != b'|').map(|cell| (cell.start, &row[cell]))
}

fn evidence(heading: &str) -> Option<Evidence> {
    let last_word = runs(heading, |byte| byte.is_ascii_alphanumeric()).last()?;
    name::evidence(heading, last_word)
}
