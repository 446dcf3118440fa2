//! How a snippet is shown: in lines for a reader, and as one line in JSON.

use serde::{Serialize, Serializer};

use crate::model::secret;

/// Each paragraph, list item, table row and line of code in it begins a line.
#[derive(Clone, Debug, Default)]
pub struct Snippet(String);

impl Snippet {
    pub fn one_line(&self) -> String {
        self.0.replace('\n', " ")
    }

    /// With its tables in columns.
    pub fn laid_out(&self) -> String {
        let lines = Vec::from_iter(self.0.lines());
        let mut shown = Vec::new();
        for run in lines.chunk_by(|a, b| is_row(a) && is_row(b)) {
            match run {
                [line] if !is_row(line) => shown.push((*line).to_owned()),
                rows => shown.extend(in_columns(rows)),
            }
        }
        shown.join("\n")
    }

    /// Joining its lines can put a credential beside the word that gives it away.
    pub fn redacted(self) -> Snippet {
        let joined = self.one_line();
        match secret::redact(&joined) {
            redacted if redacted == joined => Snippet(secret::redact(&self.0)),
            redacted => Snippet(redacted),
        }
    }
}

impl From<String> for Snippet {
    fn from(text: String) -> Snippet {
        Snippet(text)
    }
}

impl Serialize for Snippet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.one_line())
    }
}

/// A row may be cut short at either end. A line of a shell pipeline is no row.
fn is_row(line: &str) -> bool {
    line.trim_start_matches('…').starts_with('|') && line.ends_with(['|', '…'])
}

fn in_columns(rows: &[&str]) -> Vec<String> {
    let is_rule = |row: &str| row.chars().all(|c| "|-: …".contains(c));
    let rows = Vec::from_iter(
        rows.iter()
            .filter(|row| !is_rule(row))
            .map(|row| cells(row)),
    );
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let mut lines = Vec::new();
    for row in &rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            line += &format!("{cell:<0$}  ", width(column));
        }
        lines.push(line.trim_end().to_owned());
    }
    lines
}

fn cells(row: &str) -> Vec<String> {
    let (gap, row) = row.split_once('|').unwrap_or_default();
    // A row has no line end in it, so one can stand in for the pipes that belong to a cell.
    let row = row.replace("\\|", "\n");
    let cells = row.trim_end_matches('|').split('|');
    let mut cells = Vec::from_iter(cells.map(|cell| cell.trim_matches(' ').replace('\n', "|")));
    cells[0].insert_str(0, gap);
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_table_keeps_its_columns_and_a_pipeline_its_pipes() {
        let shown = |text: &str| Snippet::from(text.to_owned()).laid_out();
        assert_eq!(shown("…| a \\| b | c |\n| d | e…"), "…a | b  c\nd       e…");
        assert_eq!(shown("ls\n| sort | uniq"), "ls\n| sort | uniq");
    }
}
