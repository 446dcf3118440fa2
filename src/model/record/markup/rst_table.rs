//! The rows of reStructuredText's grids, and of its tables that are written as lists or as CSV.

use std::collections::BTreeSet;

/// Markdown has no cell that spans others, so those others are empty.
pub fn grid_rows(lines: &[&str]) -> Vec<Vec<String>> {
    let is_border = |line: &&str| line.chars().all(|c| "+-=".contains(c));
    let borders = lines.iter().copied().filter(is_border);
    let corners =
        BTreeSet::from_iter(borders.flat_map(|it| it.match_indices('+').map(|(at, _)| at)));
    let cells = |line: &&str| grid_cells(line, &corners);
    let rows = lines.split(is_border);
    rows.filter_map(|row| row.iter().map(cells).reduce(side_by_side))
        .collect()
}

/// `corners` are the places at which columns meet.
fn grid_cells(line: &str, corners: &BTreeSet<usize>) -> Vec<String> {
    // With wide characters, a bar's place in the line is not its place on the screen.
    if corners.last().map(|last| last + 1) != Some(line.chars().count()) {
        return Vec::from_iter(line.trim_matches('|').split('|').map(str::to_owned));
    }
    let mut cells = vec![String::new(); corners.len()];
    let mut column = 0;
    for (at, c) in line.chars().enumerate() {
        if c == '|' && corners.contains(&at) {
            column = corners.range(..at).count();
        } else {
            cells[column].push(c);
        }
    }
    cells.pop();
    cells
}

/// Joins two lines of a row, cell by cell.
fn side_by_side(mut above: Vec<String>, below: Vec<String>) -> Vec<String> {
    above.resize(above.len().max(below.len()), String::new());
    for (cell, more) in above.iter_mut().zip(below) {
        *cell += &format!(" {more}");
    }
    above
}

/// `* -` begins a row, and `-` each further cell.
pub fn listed_rows(content: &str) -> Vec<Vec<String>> {
    let content = format!("\n{content}\n");
    let rows = content.split("\n* ").filter(|row| !row.trim().is_empty());
    let cells = |row: &str| {
        let cells = row.trim_start_matches('-').split("\n  -");
        Vec::from_iter(cells.map(str::to_owned))
    };
    rows.map(cells).collect()
}

/// A cell in quotes may hold the delimiter, line ends and doubled quotes.
pub fn csv_rows(text: &str, delimiter: char) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), String::new());
    let mut is_quoted = false;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' if is_quoted && chars.next_if_eq(&'"').is_some() => cell.push(c),
            '"' if is_quoted || cell.trim().is_empty() => is_quoted = !is_quoted,
            _ if is_quoted || c != delimiter && c != '\n' => cell.push(c),
            _ => {
                row.push(std::mem::take(&mut cell));
                if c == '\n' {
                    rows.push(std::mem::take(&mut row));
                }
            }
        }
    }
    row.push(cell);
    rows.push(row);
    rows.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
    rows
}
