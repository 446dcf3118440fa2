//! AsciiDoc and reStructuredText as Markdown, as far as records use them. What Markdown has no form
//! for stays as it was written, so no words are lost.

mod asciidoc;
mod asciidoc_inline;
mod asciidoc_table;
mod rst;
mod rst_inline;
mod rst_table;

use std::sync::LazyLock;

use regex::{Captures, Regex};

#[derive(Default)]
pub struct Converted {
    pub markdown: String,
    /// The line of the source that has the title, from 1.
    pub title_line: Option<usize>,
    /// Values that the document sets without showing them, each with its name.
    pub attributes: Vec<(String, String)>,
    pub doubts: Vec<String>,
}

/// `None` for a file in neither markup.
pub fn to_markdown(path: &str, text: &str) -> Option<Converted> {
    match path.rsplit_once('.')?.1.to_lowercase().as_str() {
        "adoc" | "asciidoc" => Some(asciidoc::convert(path, text)),
        "rst" => Some(rst::convert(text)),
        _ => None,
    }
}

impl Converted {
    fn line(&mut self, line: &str) {
        if line.trim().is_empty() {
            return self.gap();
        }
        self.markdown += line.trim_end();
        self.markdown.push('\n');
    }

    fn gap(&mut self) {
        if !self.markdown.is_empty() && !self.markdown.ends_with("\n\n") {
            self.markdown.push('\n');
        }
    }

    /// Lines that stand apart from their neighbours, each after `prefix`.
    fn block(&mut self, prefix: &str, text: &str) {
        self.gap();
        for line in text.trim_end().lines() {
            self.markdown += format!("{prefix}{line}").trim_end();
            self.markdown.push('\n');
        }
        self.gap();
    }

    /// The first heading is the title, if it is of the first level. It goes to the top, above any
    /// comments and labels.
    fn heading(&mut self, level: usize, text: &str, line: usize) {
        if level == 1 && self.title_line.is_none() {
            self.title_line = Some(line);
            // A title is shown as plain text.
            let text = text.replace("\\<", "<");
            self.markdown.insert_str(0, &format!("# {text}\n\n"));
        } else {
            self.block("", &format!("{} {text}", "#".repeat(level.clamp(2, 6))));
        }
    }

    fn comment(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.line(&format!("<!-- {} -->", text.trim().replace("-->", "-- >")));
        }
    }

    fn note_inclusion(&mut self, file: &str) {
        let doubt = format!("it includes {file}, whose text was not brought in");
        self.doubts.push(doubt);
    }
}

/// The first row is the header, since Markdown has no table without one.
fn table(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or_default();
    let mut text = String::new();
    for (number, row) in rows.iter().enumerate() {
        for column in 0..columns {
            let cell = row.get(column).map_or("", String::as_str);
            let cell = crate::base::text::one_line(cell).replace('|', "\\|");
            text += &format!("| {cell} ");
        }
        text += "|\n";
        if number == 0 {
            text += &format!("{}|\n", "| --- ".repeat(columns));
        }
    }
    text
}

fn link(words: &str, destination: &str) -> String {
    let words = if words.is_empty() { destination } else { words };
    format!("[{words}]({})", destination.replace(' ', "%20"))
}

/// Neither markup has HTML in its prose, so `List<String>` must not become a tag in Markdown.
fn without_html(markdown: &str) -> String {
    static OPENING: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        let kept = r"```.+?```|``.+?``|`[^`]+`|\\<|<[A-Za-z][-+.A-Za-z0-9]+://[^ <>]*>|<[-+._A-Za-z0-9]+@[-.A-Za-z0-9]+>";
        Regex::new(&format!("{kept}|(?<tag><[A-Za-z/!?])"))
    });
    rewritten(&OPENING, markdown, |found| {
        Some(format!("\\{}", found.name("tag")?.as_str()))
    })
}

/// Rewrites each match for which `rewrite` has something. The patterns are fixed, and the tests show
/// that they compile.
fn rewritten(
    pattern: &Result<Regex, regex::Error>,
    text: &str,
    rewrite: impl Fn(&Captures<'_>) -> Option<String>,
) -> String {
    let Ok(pattern) = pattern else {
        return text.to_owned();
    };
    let replace = |found: &Captures<'_>| rewrite(found).unwrap_or_else(|| found[0].to_owned());
    pattern.replace_all(text, replace).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::model::record::Record;

    proptest! {
        #[test]
        fn no_text_upsets_a_reader(text in r"(=|-|\+|\||:|\.\. |`|_|\[|\]|\*| |\n|é|語|Status|<tr>|</td>|====\n|\|===\n|2\+|\.2\+|\+--\+\n| image:: |csv-table::\n   ){0,40}") {
            for path in ["a.adoc", "a.rst", "a.md"] {
                Record::read(path, &text);
            }
        }
    }
}
