//! Credentials in a text that we stored as a quotation.
//!
//! Some are known only by what stands on the line before, and the `> ` that we put in front of each
//! line would hide that. So such a text is also searched as it was given.

use super::Finding;
use crate::model::markdown::{self, Marker};

/// One quotation without its signs.
#[derive(Default)]
struct Unquoted {
    text: String,
    /// For each line, where it begins in `text` and how much later that is in the original.
    shifts: Vec<(usize, usize)>,
}

/// What `find` reports in the marked quotations of a text, at its places in that text.
pub fn in_quotations(text: &str, find: fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    let mut found = Vec::new();
    for quotation in quotations(text) {
        for finding in find(&quotation.text) {
            let start = quotation.in_original(finding.range.start);
            found.push(Finding {
                kind: finding.kind,
                // A credential lies within one line.
                range: start..start + finding.range.len(),
                marked_at: quotation.in_original(finding.marked_at),
            });
        }
    }
    found
}

fn quotations(text: &str) -> Vec<Unquoted> {
    let mut all = Vec::new();
    if !text.contains("<!--") {
        return all;
    }
    let mut lines = markdown::lines(text).peekable();
    while let Some((_, line)) = lines.next() {
        if Marker::on_line(line) != Some(Marker::AsGiven) {
            continue;
        }
        lines.next_if(|(_, line)| line.trim().is_empty());
        let mut quotation = Unquoted::default();
        while let Some((start, line)) = lines.next_if(|(_, line)| line.starts_with('>')) {
            let signs = if line.starts_with("> ") { 2 } else { 1 };
            let here = quotation.text.len();
            quotation.shifts.push((here, start + signs - here));
            quotation.text += &line[signs..];
        }
        all.push(quotation);
    }
    all
}

impl Unquoted {
    fn in_original(&self, offset: usize) -> usize {
        let lines_up_to_it = self.shifts.partition_point(|&(start, _)| start <= offset);
        offset
            + self.shifts[..lines_up_to_it]
                .last()
                .map_or(0, |&(_, shift)| shift)
    }
}
