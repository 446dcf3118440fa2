//! The blocks of reStructuredText.

use super::rst_inline::{Targets, inline, substitution, targets};
use super::rst_table::{csv_rows, grid_rows, listed_rows};
use super::{Converted, link, table};
use crate::model::markdown;

const ADORNMENTS: &str = "=-~^*#\"'+`_.:";
/// Deeper blocks stay as they were written.
const MAX_DEPTH: usize = 20;

struct Converter<'a> {
    out: Converted,
    targets: &'a Targets,
    /// The sign of each level of heading, in the order in which they were met, and whether it
    /// stands above the heading too.
    styles: Vec<(char, bool)>,
    depth: usize,
}

pub fn convert(text: &str) -> Converted {
    let text = text.replace('\t', "        ");
    Converter::run(&text, &targets(&text), 0)
}

impl Converter<'_> {
    fn run(text: &str, targets: &Targets, depth: usize) -> Converted {
        let mut converter = Converter {
            out: Converted::default(),
            targets,
            styles: Vec::new(),
            depth,
        };
        let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
        let mut at = 0;
        while at < lines.len() {
            at += converter.read(&lines[at..], at + 1);
        }
        converter.out
    }

    /// Converts the block that the first of these lines begins, and returns how many lines it has.
    fn read(&mut self, lines: &[&str], number: usize) -> usize {
        let line = lines[0];
        if line.is_empty() {
            self.out.gap();
            return 1;
        }
        if let Some(count) = self.heading(lines, number).or_else(|| self.table(lines)) {
            return count;
        }
        if line.starts_with(' ') {
            let (count, quoted) = indented(lines);
            let quoted = self.nested(&quoted);
            self.out.block("", &quoted);
            return count;
        }
        let (count, below) = indented(&lines[1..]);
        if let Some(rest) = line.strip_prefix(".. ").or((line == "..").then_some("")) {
            self.explicit(rest, &below);
        } else if let Some((marker, text)) = item(line) {
            let text = self.nested(&format!("{text}\n{below}"));
            let indent = " ".repeat(marker.find(' ').map_or(2, |space| space + 1));
            let text = text.trim().replace('\n', &format!("\n{indent}"));
            for line in format!("{marker}{text}").lines() {
                self.out.line(line);
            }
        } else {
            return self.paragraph(lines);
        }
        count + 1
    }

    fn heading(&mut self, lines: &[&str], number: usize) -> Option<usize> {
        let has_overline = adornment(lines[0]).is_some();
        let text_at = usize::from(has_overline);
        let text = lines.get(text_at)?.trim();
        let sign = adornment(lines.get(text_at + 1)?)?;
        if self.depth > 0 || text.is_empty() || has_overline && lines[0] != lines[2] {
            return None;
        }
        let style = (sign, has_overline);
        if !self.styles.contains(&style) {
            self.styles.push(style);
        }
        let level = self.styles.iter().position(|known| *known == style)? + 1;
        let text = inline(text, self.targets);
        self.out.heading(level, &text, number + text_at);
        Some(text_at + 2)
    }

    /// A paragraph that ends in `::` opens a block of code.
    fn paragraph(&mut self, lines: &[&str]) -> usize {
        let is_in_it = |line: &&&str| !line.is_empty() && !line.starts_with(' ');
        let count = lines.iter().take_while(is_in_it).count().max(1);
        let text = inline(&lines[..count].join("\n"), self.targets);
        let Some(opening) = text.strip_suffix("::") else {
            let is_rule = count == 1 && adornment(&text).is_some();
            self.out.block("", if is_rule { "---" } else { &text });
            return count;
        };
        let has_colon = opening.ends_with(|c: char| !c.is_whitespace());
        let colon = if has_colon { ":" } else { "" };
        self.out.block("", &format!("{opening}{colon}"));
        let (code_lines, code) = indented(&lines[count..]);
        self.code("", &code);
        count + code_lines
    }

    /// A directive, a target, a footnote or a comment. `opening` is what follows the two dots.
    fn explicit(&mut self, opening: &str, below: &str) {
        if let Some(target) = opening.strip_prefix('_') {
            // The addresses that have a name are in their links. A bare label has no words.
            let is_in_links = target.contains(": ") && !target.starts_with("_:");
            if !is_in_links && (!target.ends_with(':') || !below.trim().is_empty()) {
                self.out.block("", &format!("{target} {}", below.trim()));
            }
            return;
        }
        if let Some((name, definition)) = substitution(opening) {
            // What is used stands in the text. What is not is shown here, so that it is not lost.
            if !self.targets.contains_key(&name.to_lowercase()) {
                let (directive, argument) = definition;
                self.directive(directive, argument, below);
            }
            return;
        }
        if opening.starts_with(['[', '|']) {
            let text = self.nested(&format!("{opening}\n{below}"));
            return self.out.block("", &text);
        }
        match opening.split_once("::") {
            Some((name, argument)) if !name.trim().contains(' ') => {
                self.directive(name.trim(), argument.trim(), below);
            }
            _ => self.out.comment(&format!("{opening}\n{below}")),
        }
    }

    fn directive(&mut self, name: &str, argument: &str, below: &str) {
        let (options, content) = split_options(below);
        let option = |wanted| {
            let (_, value) = options.iter().find(|(name, _)| *name == wanted)?;
            Some(value.as_str())
        };
        match name {
            "code" | "code-block" | "sourcecode" => {
                self.title_of_block(option("caption").unwrap_or_default());
                self.code(argument, &content);
            }
            "math" | "mermaid" | "graphviz" | "uml" | "raw" | "toctree" => {
                self.code(name, &format!("{argument}\n{content}"));
            }
            "image" | "figure" => {
                let picture = link(option("alt").unwrap_or_default(), argument);
                let caption = self.nested(&content);
                self.out.block("", &format!("!{picture}\n\n{caption}"));
            }
            "include" | "literalinclude" => {
                self.out.note_inclusion(argument);
                let text = format!("Includes {}", link("", argument));
                self.out.block("", &text);
            }
            "contents" | "sectnum" => {}
            "csv-table" => {
                self.title_of_block(argument);
                if let Some(file) = option("file").or(option("url")) {
                    self.directive("include", file, "");
                }
                let delimiter = option("delim")
                    .and_then(|it| it.parse().ok())
                    .unwrap_or(',');
                let header = option("header").unwrap_or_default();
                let header_delimiter = if header.contains(delimiter) {
                    delimiter
                } else {
                    ','
                };
                let rows = [
                    csv_rows(header, header_delimiter),
                    csv_rows(&content, delimiter),
                ];
                self.write_table(rows.concat());
            }
            "list-table" => {
                self.title_of_block(argument);
                self.write_table(listed_rows(&content));
            }
            _ => {
                let text = self.nested(&format!("{argument}\n{below}"));
                self.out
                    .block("> ", &format!("**{name}:** {}", text.trim()));
            }
        }
    }

    /// A table that is drawn with `+---+`, or whose columns are marked with `===  ===`.
    fn table(&mut self, lines: &[&str]) -> Option<usize> {
        let border = lines[0];
        let is_made_of = |line: &str, signs: &str| line.chars().all(|c| signs.contains(c));
        let count = lines.iter().take_while(|line| !line.is_empty()).count();
        let mut rows: Vec<Vec<String>> = Vec::new();
        if border.starts_with("+-") && is_made_of(border, "+-") {
            rows = grid_rows(&lines[..count]);
        } else if border.starts_with('=') && border.contains(" =") && is_made_of(border, "= ") {
            let starts = Vec::from_iter(border.match_indices(" =").map(|(at, _)| at + 1));
            for line in lines[..count].iter().filter(|it| !is_made_of(it, "=- ")) {
                let mut cells = vec![String::new(); starts.len() + 1];
                for (at, c) in line.chars().enumerate() {
                    cells[starts.partition_point(|start| *start <= at)].push(c);
                }
                rows.push(cells);
            }
        } else {
            return None;
        }
        self.write_table(rows);
        Some(count)
    }

    fn title_of_block(&mut self, title: &str) {
        self.out.block("", &inline(title, self.targets));
    }

    fn write_table(&mut self, mut rows: Vec<Vec<String>>) {
        for cell in rows.iter_mut().flatten() {
            *cell = inline(cell, self.targets);
        }
        self.out.block("", &table(&rows));
    }

    fn code(&mut self, language: &str, code: &str) {
        let code = markdown::trim_blank_lines(code);
        if !code.is_empty() {
            self.out.block("", &markdown::code_block(language, code));
        }
    }

    fn nested(&mut self, text: &str) -> String {
        if self.depth >= MAX_DEPTH {
            return text.to_owned();
        }
        let converted = Converter::run(text, self.targets, self.depth + 1);
        self.out.doubts.extend(converted.doubts);
        converted.markdown
    }
}

/// The sign of a line that is one sign, at least three times.
fn adornment(line: &str) -> Option<char> {
    let sign = line.chars().next().filter(|c| ADORNMENTS.contains(*c))?;
    (line.len() >= 3 && line.chars().all(|c| c == sign)).then_some(sign)
}

/// How many of these lines belong to an indented block at their start, and its text without the indentation.
fn indented(lines: &[&str]) -> (usize, String) {
    let is_inside = |line: &&&str| line.is_empty() || line.starts_with(' ');
    let mut block = Vec::from_iter(lines.iter().take_while(is_inside));
    while block.pop_if(|line| line.is_empty()).is_some() {}
    let filled = block.iter().filter(|line| !line.is_empty());
    let indents = filled.map(|line| line.len() - line.trim_start_matches(' ').len());
    let indent = indents.min().unwrap_or_default();
    let text = block.iter().map(|it| it.get(indent..).unwrap_or_default());
    (block.len(), Vec::from_iter(text).join("\n"))
}

/// An item of a list or a field: what opens it in Markdown, and its first line.
fn item(line: &str) -> Option<(String, &str)> {
    if let Some((name, value)) = field(line) {
        return Some((format!("- **{name}**: "), value));
    }
    let (marker, text) = line.split_once(' ').unwrap_or((line, ""));
    let marker = match marker {
        "-" | "*" | "+" | "•" => "-",
        "#." => "1.",
        _ if markdown::item_text(line).is_some() => marker,
        _ => return None,
    };
    Some((format!("{marker} "), text.trim_start()))
}

/// A directive's options, each of which may go on over indented lines, and the content below them.
fn split_options(below: &str) -> (Vec<(&str, String)>, String) {
    let mut options: Vec<(&str, String)> = Vec::new();
    let mut lines = below.lines().peekable();
    while let Some(&line) = lines.peek() {
        match (field(line), options.last_mut()) {
            (Some((name, value)), _) => options.push((name, value.to_owned())),
            (None, Some((_, value))) if line.starts_with(' ') => *value += line,
            _ => break,
        }
        lines.next();
    }
    (options, Vec::from_iter(lines).join("\n"))
}

/// `:name: value`.
fn field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    let is_field = !name.is_empty() && (value.is_empty() || value.starts_with(' '));
    is_field.then(|| (name, value.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_become_markdown() {
        let converted = convert(
            ".. _label:\n\n#####\nTitle\n#####\n\n:Status: Accepted\n\nWhy\n===\n\nRun::\n\n    a *b\n\n\
             * One\n  more\n\n  #. Two\n\n.. note:: Mind ``it``.\n\n.. image:: a.png\n   :alt: Plan\n",
        );
        assert_eq!(
            converted.markdown,
            "# Title\n\n- **Status**: Accepted\n\n## Why\n\nRun:\n\n```\na *b\n```\n\n\
             - One\n  more\n\n  1. Two\n\n> **note:** Mind `it`.\n\n![Plan](a.png)\n\n"
        );
        assert_eq!(converted.title_line, Some(4));
    }

    #[test]
    fn a_cell_that_spans_others_shifts_none() {
        let grid = "+---+---+---+\n| both  | C |\n+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n";
        let table = "| both |  | C |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n\n";
        assert_eq!(convert(grid).markdown, table);
    }

    #[test]
    fn substitutions_are_made_and_prose_is_no_html() {
        let converted = convert(
            "See |Plan| in |it|, a List<T>.\n\n.. |Plan| image:: img/a.png\n   :alt: The plan\n\
             .. |it| replace:: ``our`` tool\n.. |unused| image:: b.png\n",
        );
        assert_eq!(
            converted.markdown,
            "See ![The plan](img/a.png) in `our` tool, a List\\<T>.\n\n![b.png](b.png)\n\n"
        );
    }

    #[test]
    fn each_kind_of_table_is_one_table() {
        for text in [
            "+---+---+\n| A | B |\n+===+===+\n| 1 | 2 |\n|   | 3 |\n+---+---+\n",
            "===  ===\nA    B\n===  ===\n1    2 3\n===  ===\n",
            ".. list-table::\n   :header-rows: 1\n\n   * - A\n     - B\n   * - 1\n     - 2\n       3\n",
            ".. csv-table::\n   :header: \"A\",\n      \"B\"\n\n   1, \"2\n   3\"\n",
        ] {
            let table = "| A | B |\n| --- | --- |\n| 1 | 2 3 |\n\n";
            assert_eq!(convert(text).markdown, table, "{text}");
        }
    }
}
