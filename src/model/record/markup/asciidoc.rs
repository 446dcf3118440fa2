//! The blocks of AsciiDoc.

use super::asciidoc_inline::inline;
use super::asciidoc_table::rows;
use super::{Converted, link, table};
use crate::model::markdown;

const ADMONITIONS: [&str; 5] = ["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"];

#[derive(Default)]
struct Converter<'a> {
    out: Converted,
    /// What stood in brackets above the next block, such as `source,rust`.
    style: &'a str,
    way_to_module: Option<String>,
}

pub fn convert(path: &str, text: &str) -> Converted {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let mut converter = Converter {
        way_to_module: way_to_module(path),
        ..Converter::default()
    };
    let mut at = 0;
    while at < lines.len() {
        at += converter.read(&lines[at..], at + 1);
    }
    converter.out
}

impl<'a> Converter<'a> {
    /// Converts what the first of these lines begins, and returns how many lines that was.
    fn read(&mut self, lines: &[&'a str], number: usize) -> usize {
        let line = lines[0];
        if let Some(style) = style_of(line) {
            self.style = style;
            if ADMONITIONS.contains(&style) {
                self.out.block("", &format!("**{style}:**"));
            }
            return 1;
        }
        let style = std::mem::take(&mut self.style);
        if is_verbatim_delimiter(line) {
            let end = if line.starts_with("```") { "```" } else { line };
            let count = lines[1..].iter().take_while(|it| **it != end).count();
            self.delimited(line, style, &lines[1..=count]);
            return count + 2;
        }
        if style.starts_with("source") && !line.is_empty() && block_title(line).is_none() {
            let count = lines.iter().take_while(|it| !it.is_empty()).count();
            self.delimited("----", style, &lines[..count]);
            return count;
        }
        if let Some(title) = block_title(line) {
            self.style = style;
            self.out.block("", &format!("**{}**", self.inline(title)));
        } else if let Some((level, text)) = heading(line) {
            self.out.heading(level, &self.inline(text), number);
            if level == 1 {
                self.read_author(lines.get(1).copied().unwrap_or_default());
            }
        } else {
            self.read_line(line);
        }
        1
    }

    /// The line right below the title names the authors.
    fn read_author(&mut self, line: &str) {
        if line.starts_with(char::is_alphabetic) && !line.contains(':') {
            let attribute = ("author".to_owned(), line.to_owned());
            self.out.attributes.push(attribute);
        }
    }

    fn read_line(&mut self, line: &str) {
        let is_container = is_run_of(line, "=*_") || line == "--";
        if is_container || line == "+" || line == "<<<" || line == "toc::[]" {
            self.out.gap();
        } else if let Some(comment) = line.strip_prefix("//") {
            self.out.comment(comment);
        } else if let Some((name, value)) = attribute(line) {
            self.out.attributes.retain(|(known, _)| known != name);
            let attribute = (name.to_owned(), self.inline(value));
            self.out.attributes.push(attribute);
        } else if let Some(rest) = line.strip_prefix("include::") {
            let file = rest.split('[').next().unwrap_or(rest);
            self.out.note_inclusion(file);
            self.out.block("", &format!("Includes {}", link("", file)));
        } else if line == "'''" {
            self.out.block("", "---");
        } else if let Some((marker, text)) = list_item(line) {
            self.out.line(&format!("{marker} {}", self.inline(text)));
        } else if let Some((term, text)) = definition(line) {
            let (term, text) = (self.inline(term), self.inline(text));
            self.out.gap();
            self.out.line(&format!("**{term}**: {text}"));
        } else {
            let line = line.strip_suffix(" +").unwrap_or(line);
            self.out.line(&self.inline(line));
        }
    }

    fn delimited(&mut self, delimiter: &str, style: &str, lines: &[&str]) {
        let text = lines.join("\n");
        if delimiter.starts_with('/') {
            self.out.comment(&text);
        } else if delimiter.starts_with('|') {
            let mut rows = rows(style, &text);
            for cell in rows.iter_mut().flatten() {
                *cell = self.inline(cell);
            }
            self.out.block("", &table(&rows));
        } else {
            let language = match delimiter.trim_start_matches('`') {
                named if named.starts_with(char::is_alphabetic) => named,
                _ => style.split(',').nth(1).unwrap_or_default().trim(),
            };
            self.out.block("", &markdown::code_block(language, &text));
        }
    }

    fn inline(&self, text: &str) -> String {
        inline(text, &self.out.attributes, self.way_to_module.as_deref())
    }
}

/// For a page of an Antora site, in `modules/NAME/pages/`, the way up to `modules/NAME/`.
fn way_to_module(path: &str) -> Option<String> {
    let parts = Vec::from_iter(path.split('/'));
    let is_module = |parts: &[&str]| parts[0] == "modules" && parts[2] == "pages";
    let modules = parts.windows(3).position(is_module)?;
    Some("../".repeat(parts.len() - modules - 3))
}

fn is_run_of(line: &str, signs: &str) -> bool {
    let is_run = |sign| line.chars().all(|c| c == sign);
    line.len() >= 4 && signs.chars().any(is_run)
}

/// Opens a block whose lines are not read as paragraphs.
fn is_verbatim_delimiter(line: &str) -> bool {
    is_run_of(line, "-./+") || line.starts_with("|===") || line.starts_with("```")
}

/// `[source,rust]`, or an anchor such as `[[name]]`.
fn style_of(line: &str) -> Option<&str> {
    let inside = line.strip_prefix('[')?.strip_suffix(']')?;
    // A template's "[describe it here]" is text.
    let is_text = inside.split([',', '=']).next()?.trim().contains(' ');
    (!is_text && !inside.starts_with("quote,")).then_some(inside)
}

fn block_title(line: &str) -> Option<&str> {
    line.strip_prefix('.')
        .filter(|title| title.starts_with(char::is_alphanumeric))
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let (marker, text) = line.split_once(char::is_whitespace)?;
    let is_marker = !marker.is_empty() && marker.chars().all(|c| c == '=' || c == '#');
    is_marker.then(|| (marker.len(), text.trim_end_matches(" =").trim()))
}

/// `:name: value`.
fn attribute(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    let is_name = !name.is_empty() && !name.contains(' ');
    (is_name && (value.is_empty() || value.starts_with(' '))).then(|| (name, value.trim()))
}

/// The marker in Markdown, with its indentation, and the text.
fn list_item(line: &str) -> Option<(String, &str)> {
    let (marker, text) = line.trim_start().split_once(' ')?;
    let ours = match marker.chars().next()? {
        '*' if marker.chars().all(|c| c == '*') => "-",
        '.' if marker.chars().all(|c| c == '.') => "1.",
        _ => return None,
    };
    Some((format!("{}{ours}", "   ".repeat(marker.len() - 1)), text))
}

/// `Term:: text`.
fn definition(line: &str) -> Option<(&str, &str)> {
    let (term, text) = line
        .split_once(":: ")
        .or_else(|| Some((line.strip_suffix("::")?, "")))?;
    (!term.contains('`')).then(|| (term.trim_end_matches(':'), text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_become_markdown() {
        let converted = convert(
            "a.adoc",
            "// Licence\n= Use queues\nAnn Lee\n:state: accepted\n\n* Status: {state}\n** *Now*\n\n\
             == Why\n\n.Example\n[source,rust]\n----\n* let a = 1;\n----\n\nTerm:: Its meaning\n\n\
             [cols=\"1,1\"]\n|===\nh|A\n|B\n\n|1\n|2\n|===\ninclude::more.adoc[]\n",
        );
        assert_eq!(
            converted.markdown,
            "# Use queues\n\n<!-- Licence -->\nAnn Lee\n\n- Status: accepted\n   - **Now**\n\n## Why\n\n\
             **Example**\n\n```rust\n* let a = 1;\n```\n\n**Term**: Its meaning\n\n\
             | A | B |\n| --- | --- |\n| 1 | 2 |\n\nIncludes [more.adoc](more.adoc)\n\n"
        );
        assert_eq!(converted.title_line, Some(2));
        assert!(converted.doubts[0].contains("more.adoc"));
    }
}
