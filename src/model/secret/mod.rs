//! Finds credentials in text. It favours precision: a check that cries wolf gets switched off.
//!
//! Every entry that is loaded passes through here, so the finders are plain scans with nothing to
//! compile. Each looks a bounded way around a candidate, which keeps the time linear in the text.

mod assignment;
mod command;
mod name;
mod private_key;
mod provider;
mod quoted;
mod randomness;
mod shapes;
mod table;
#[cfg(test)]
mod tests;
mod url;
mod value;

use std::ops::Range;

use super::{Problem, markdown};
use crate::model::ProblemCode;

const MARKER: &str = "git-memory: allow-secret";
pub const MARKDOWN_MARKER: &str = "<!-- git-memory: allow-secret -->";
pub const YAML_MARKER: &str = "# git-memory: allow-secret";

/// What stands in the place of a credential in any output.
pub const REDACTED: &str = "[redacted]";

/// A credential in a text. A private key gives one for each of its lines.
#[derive(Debug, PartialEq, Eq)]
pub struct Credential {
    pub kind: &'static str,
    /// The secret part. It never holds a line end.
    pub range: Range<usize>,
    /// The writer marked it as harmless.
    pub allowed: bool,
}

/// What a finder reports.
struct Finding {
    kind: &'static str,
    range: Range<usize>,
    /// A place on the line whose marker allows it.
    marked_at: usize,
}

impl Finding {
    fn new(kind: &'static str, range: Range<usize>) -> Finding {
        Finding {
            kind,
            marked_at: range.start,
            range,
        }
    }
}

/// The credentials in a text, in order and without overlaps.
pub fn find(text: &str) -> Vec<Credential> {
    let findings = findings(text);
    if findings.is_empty() {
        return Vec::new();
    }
    let lines = Lines::of(text);
    let credential = |finding: Finding| Credential {
        allowed: lines.is_marked_at(finding.marked_at),
        kind: finding.kind,
        range: finding.range,
    };
    findings.into_iter().map(credential).collect()
}

/// A problem for each line that holds a credential and no marker, and one for a whole private key.
/// It never repeats the credential.
pub fn scan(text: &str) -> Vec<Problem> {
    let mut problems: Vec<Problem> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for Credential {
        kind,
        range,
        allowed,
    } in find(text)
    {
        if allowed || private_key::is_later_line(kind, &text[range.clone()]) {
            continue;
        }
        line += text[counted..range.start].matches('\n').count();
        counted = range.start;
        if problems.last().is_none_or(|last| last.line != line) {
            let hint = format!(
                "remove it, and revoke it if it was real; if it is harmless, end the line with \
                 {MARKDOWN_MARKER}, which --allow-secret does when you write or edit an entry"
            );
            problems.push(Problem::error(
                ProblemCode::Secret,
                line,
                format!("this line holds {kind}"),
                hint,
            ));
        }
    }
    problems
}

/// The text with its credentials taken out, the allowed ones too. Every line stays a line.
pub fn redact(text: &str) -> String {
    let mut text = text.to_owned();
    // Taking one credential out can change how its neighbour reads, so the result is searched
    // again.
    loop {
        let findings = findings(&text);
        if findings.is_empty() {
            return text;
        }
        let mut kept = String::new();
        let mut from = 0;
        for finding in findings {
            kept.extend([&text[from..finding.range.start], REDACTED]);
            from = finding.range.end;
        }
        text = kept + &text[from..];
    }
}

/// What all the finders report, in order, with overlapping reports joined.
fn findings(text: &str) -> Vec<Finding> {
    // Where two finders report the same text, the earlier one in this list names its kind.
    let finders = [
        private_key::find,
        provider::find,
        url::find,
        command::find,
        assignment::find,
        table::find,
    ];
    let mut all = Vec::new();
    for (rank, finder) in finders.into_iter().enumerate() {
        let found = finder(text)
            .into_iter()
            .chain(quoted::in_quotations(text, finder));
        all.extend(found.map(|finding| (rank, finding)));
    }
    all.sort_by_key(|(_, finding)| finding.range.start);

    let mut joined: Vec<Finding> = Vec::new();
    let mut last_rank = 0;
    for (rank, finding) in all {
        match joined.last_mut() {
            Some(last) if finding.range.start < last.range.end => {
                last.range.end = last.range.end.max(finding.range.end);
                if rank < last_rank {
                    (last.kind, last.marked_at, last_rank) =
                        (finding.kind, finding.marked_at, rank);
                }
            }
            _ => {
                joined.push(finding);
                last_rank = rank;
            }
        }
    }
    joined
}

/// Where each line of a text starts, and whether it has the marker.
struct Lines {
    starts: Vec<usize>,
    marked: Vec<bool>,
}

impl Lines {
    fn of(text: &str) -> Lines {
        let (starts, marked) = markdown::lines(text)
            .map(|(start, line)| (start, line.contains(MARKER)))
            .unzip();
        Lines { starts, marked }
    }

    fn is_marked_at(&self, offset: usize) -> bool {
        self.marked[self.starts.partition_point(|&start| start <= offset) - 1]
    }
}

/// The place of each unbroken run of the bytes that `belongs` accepts. It must treat all bytes
/// outside ASCII alike, or a run could end inside a character.
fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|&byte| belongs(byte))?;
        end = start
            + bytes[start..]
                .iter()
                .take_while(|&&byte| belongs(byte))
                .count();
        Some(start..end)
    })
}

/// At most the first `limit` bytes of a text.
fn head(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// At most the last `limit` bytes of a text.
fn tail(text: &str, limit: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(limit))..]
}
