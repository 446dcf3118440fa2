//! The rows of an AsciiDoc table. Markdown has no cell that spans others, so those others are empty.

use std::sync::LazyLock;

use regex::Regex;

const MOST_COLUMNS: usize = 100;

/// What stands before a cell's bar, as in `2+|`, `.3+|` and `2*|`.
#[derive(Clone, Copy)]
struct Shape {
    columns: usize,
    rows: usize,
    copies: usize,
}

const PLAIN: Shape = Shape {
    columns: 1,
    rows: 1,
    copies: 1,
};

struct Cell<'a> {
    shape: Shape,
    text: &'a str,
    /// With the space around it.
    written: &'a str,
}

/// Cells may each stand on a line of their own. `cols` in the style, or else the first line, says how
/// many make a row.
pub fn rows(style: &str, text: &str) -> Vec<Vec<String>> {
    let text = format!("\n{}", text.trim().replace("\\|", "&#124;"));
    let cells = cells(&text);
    let width_up_to = |end: &str| {
        let last = cells.iter().position(|cell| cell.written.contains(end));
        let first_row = cells.iter().take(last.map_or(cells.len(), |at| at + 1));
        first_row.map(|it| it.shape.columns * it.shape.copies).sum()
    };
    let columns = stated_columns(style).unwrap_or(match width_up_to("\n") {
        0 | 1 => width_up_to("\n\n"),
        in_first_line => in_first_line,
    });
    let columns = columns.clamp(1, MOST_COLUMNS);

    // The places of the table, row after row. Those that no cell has reached yet are `None`.
    let mut places: Vec<Option<&str>> = Vec::new();
    let mut next = 0;
    for Cell { shape, text, .. } in &cells {
        for _ in 0..shape.copies {
            while places.get(next).is_some_and(Option::is_some) {
                next += 1;
            }
            let width = shape.columns.min(columns - next % columns);
            for start in (0..shape.rows).map(|row| next + row * columns) {
                places.resize(places.len().max(start + width), None);
                places[start..start + width].fill(Some(""));
            }
            places[next] = Some(text);
        }
    }
    let row = |row: &[Option<&str>]| {
        Vec::from_iter(row.iter().map(|it| it.unwrap_or_default().to_owned()))
    };
    places.chunks(columns).map(row).collect()
}

fn cells(text: &str) -> Vec<Cell<'_>> {
    let mut cells = Vec::new();
    let mut shape = PLAIN;
    let mut parts = text.split('|').enumerate().peekable();
    while let Some((at, written)) = parts.next() {
        let specified = parts.peek().and_then(|_| split_specifier(written));
        let (text, next_shape) = specified.unwrap_or((written, PLAIN));
        let text = text.trim();
        if at > 0 || !text.is_empty() {
            cells.push(Cell {
                shape,
                text,
                written,
            });
        }
        shape = next_shape;
    }
    cells
}

/// A cell's text, and the shape of the next, whose specifier ends it. A bare style, such as the `h` of
/// `h|Status`, counts only at the start of a line.
fn split_specifier(written: &str) -> Option<(&str, Shape)> {
    static SPECIFIER: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        let span = r"(?<columns>[0-9]+)?(?:\.(?<rows>[0-9]+))?(?<sign>[+*])";
        Regex::new(&format!(
            r"^(?:{span})?(?<aligned>[<^>]?(?:\.[<^>])?)[adehlms]?$"
        ))
    });
    let (text, last) = written.rsplit_once([' ', '\t', '\n'])?;
    // The pattern is fixed, and the tests show that it compiles.
    let found = SPECIFIER.as_ref().ok()?.captures(last)?;
    let number = |name| {
        Some(
            found
                .name(name)?
                .as_str()
                .parse::<usize>()
                .ok()?
                .clamp(1, MOST_COLUMNS),
        )
    };
    let (columns, rows) = (number("columns"), number("rows"));
    let shape = match found.name("sign").map(|sign| sign.as_str()) {
        None if written[text.len()..].starts_with('\n') => PLAIN,
        None if !found["aligned"].is_empty() && !text.trim().is_empty() => PLAIN,
        Some("*") => Shape {
            copies: columns?,
            ..PLAIN
        },
        Some(_) if columns.or(rows).is_some() => Shape {
            columns: columns.unwrap_or(1),
            rows: rows.unwrap_or(1),
            copies: 1,
        },
        _ => return None,
    };
    Some((text, shape))
}

/// From `cols="1,2"`, `cols="3*"` or `cols=3`.
fn stated_columns(style: &str) -> Option<usize> {
    let value = style.split_once("cols=")?.1;
    let value = match value.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next()?,
        None => value.split(',').next()?,
    };
    let repeats = |column: &str| column.split_once('*')?.0.trim().parse::<usize>().ok();
    let columns = value.split([',', ';']);
    let listed = columns.map(|column| repeats(column).unwrap_or(1).min(MOST_COLUMNS));
    Some(value.parse().unwrap_or(listed.sum()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_that_spans_others_shifts_none() {
        for (written, meant) in [
            ("|a|b|c\n2+|both|z\n|1 2+^|end", "a,b,c both,,z 1,end,"),
            ("2+|both|c\n|1|2|3", "both,,c 1,2,3"),
            ("|a|b\n.2+|tall|1\n|2\n2*|same", "a,b tall,1 ,2 same,same"),
            ("h|a\nh|b\n\n|C++\n|2+", "a,b C++,2+"),
        ] {
            let rows = Vec::from_iter(rows("", written).iter().map(|row| row.join(",")));
            assert_eq!(rows.join(" "), meant);
        }
    }
}
