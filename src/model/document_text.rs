//! Edits to the Markdown of an entry's file. Lines that an edit is not about keep their bytes.

use std::ops::Range;

use super::{Document, Problem, encoding, markdown};

impl Document {
    pub fn set_title(&mut self, title: &str) -> Result<(), Problem> {
        match self.title_range() {
            Some(range) => self.splice(range, &(markdown::title_line(title) + "\n")),
            None if self.fields().get("title").is_some() => self.set("title", title),
            None => self.insert_title(title),
        }
    }

    /// What stands below the title, with `\n` line ends.
    pub fn body(&self) -> String {
        let body = encoding::unix_lines(&self.source[self.body_start()..]);
        markdown::trim_blank_lines(&body).to_owned()
    }

    /// Replaces what stands below the title. `title` is the entry's: where the file has no heading
    /// for it and the new text has one, it is written out, or that heading would become the title.
    pub fn set_body(&mut self, title: &str, body: &str) -> Result<(), Problem> {
        let body = encoding::unix_lines(body);
        let body = markdown::trim_blank_lines(&body);
        if self.title_range().is_none() && markdown::title(body).is_some() {
            self.insert_title(title)?;
        }
        let start = self.body_start();
        if body.is_empty() || self.body().is_empty() {
            self.splice(start..self.source.len(), "")?;
            return self.append(body);
        }
        self.replace_differing_lines(self.past_blank_lines(start), body)
    }

    /// Removes the text that stands above the title. Comments alone, such as a licence, stay.
    pub fn remove_text_above_title(&mut self) -> Result<(), Problem> {
        let Some(title) = self.title_range() else {
            return Ok(());
        };
        let above = self.past_blank_lines(self.text_start)..title.start;
        if markdown::without_comments(&self.source[above.clone()])
            .trim()
            .is_empty()
        {
            return Ok(());
        }
        self.splice(above, "")
    }

    /// Adds text at the very end, after closing a code fence that is open there.
    pub fn append(&mut self, text: &str) -> Result<(), Problem> {
        let text = encoding::unix_lines(text);
        let text = markdown::trim_blank_lines(&text);
        if text.is_empty() {
            return Ok(());
        }
        let before = self.text_part();
        let mut addition = String::new();
        if !self.source.is_empty() && !self.source.ends_with('\n') {
            addition += "\n\n";
        } else if !before.trim().is_empty() && !before.ends_with("\n\n") {
            addition += "\n";
        }
        if let Some(mark) = markdown::missing_end(&before) {
            addition += &format!("{mark}\n\n");
        }
        let end = self.source.len();
        self.splice(end..end, &format!("{addition}{text}\n"))
    }

    /// Makes the file hold `text` from `start` on. The lines that are the same at either end are
    /// not written again, so they keep their own line ends.
    fn replace_differing_lines(&mut self, start: usize, text: &str) -> Result<(), Problem> {
        let old: Vec<&str> = self.source[start..].split_inclusive('\n').collect();
        let new: Vec<&str> = text.lines().collect();
        let is_same = |(old, new): &(&&str, &&str)| {
            old.ends_with('\n') && old.trim_end_matches(['\r', '\n']) == **new
        };
        let leading = old.iter().zip(&new).take_while(is_same).count();
        let (old_rest, new_rest) = (&old[leading..], &new[leading..]);
        let from_the_end = old_rest.iter().rev().zip(new_rest.iter().rev());
        let trailing = from_the_end.take_while(is_same).count();

        let bytes = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        let from = start + bytes(&old[..leading]);
        let to = from + bytes(&old_rest[..old_rest.len() - trailing]);
        let mut replacement = String::new();
        for line in &new_rest[..new_rest.len() - trailing] {
            replacement += line;
            replacement.push('\n');
        }
        self.splice(from..to, &replacement)
    }

    fn insert_title(&mut self, title: &str) -> Result<(), Problem> {
        let start = self.past_blank_lines(self.text_start);
        let gap = if start == self.source.len() { "" } else { "\n" };
        self.splice(
            start..start,
            &format!("{}\n{gap}", markdown::title_line(title)),
        )
    }

    fn body_start(&self) -> usize {
        match self.title_range() {
            Some(title) => title.end,
            None => self.past_blank_lines(self.text_start),
        }
    }

    fn past_blank_lines(&self, start: usize) -> usize {
        let lines = self.source[start..].split_inclusive('\n');
        let blank = lines.take_while(|line| line.trim().is_empty());
        start + blank.map(str::len).sum::<usize>()
    }

    fn title_range(&self) -> Option<Range<usize>> {
        let range = markdown::title(&self.source[self.text_start..])?.range;
        Some(self.text_start + range.start..self.text_start + range.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_body(file: &str, body: &str) -> String {
        let mut document = Document::read(file.as_bytes()).unwrap();
        document.set_body("Title", body).unwrap();
        assert_eq!(document.body(), body);
        document.source().to_owned()
    }

    #[test]
    fn only_the_lines_that_differ_are_written() {
        let file = "<!-- licence -->\r\n# Title\r\nOne\nTwo\r\nThree\n";
        let changed = with_body(file, "One\nNew\nThree");
        assert_eq!(changed, file.replace("Two", "New"));
        assert_eq!(
            with_body("# Title\n\nOne", "One\n\nTwo"),
            "# Title\n\nOne\n\nTwo\n"
        );
    }

    #[test]
    fn a_heading_in_a_new_text_does_not_become_the_title() {
        assert_eq!(with_body("Old\n", "# Heading"), "# Title\n\n# Heading\n");
    }

    #[test]
    fn appended_text_is_outside_an_open_fence() {
        let mut document = Document::read(b"# Title\n\n```\nlog\n").unwrap();
        document.append("After").unwrap();
        assert_eq!(document.body(), "```\nlog\n\n```\n\nAfter");
    }
}
