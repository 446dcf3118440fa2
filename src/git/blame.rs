//! Which commits last changed the lines of a file.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use gix::bstr::ByteSlice;

use super::command::output;
use super::{Oid, Repo};

/// Whether a commit that changed only the white space of a line is blamed for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spaces {
    Count,
    Ignored,
}

pub struct Blamed {
    pub id: Oid,
    /// What the file was called in that commit, and the numbers that the lines had there, in order.
    pub path: String,
    pub lines: Vec<usize>,
    /// The parent that had the file, and what it was called there.
    pub previous: Option<(Oid, String)>,
}

impl Repo {
    /// The commits that last changed these lines of a file, or with none given any of its lines.
    /// Those with most lines come first. The lines of an `ignored` commit go to older ones.
    pub fn blame(
        &self,
        path: &str,
        spans: &[(usize, usize)],
        ignored: &[Oid],
        spaces: Spaces,
    ) -> Result<Vec<Blamed>> {
        let blame = |option: Option<&str>| {
            let mut command = self.git();
            command.args(["blame", "--porcelain", "--no-textconv"]);
            command.args((spaces == Spaces::Ignored).then_some("-w"));
            command.args(option);
            for (first, last) in spans {
                command.arg(format!("-L{first},{last}"));
            }
            command.args(ignored.iter().map(|id| format!("--ignore-rev={id}")));
            output(command.args(["--", path]))
        };
        // People set `blame.ignoreRevsFile` for all their repositories, and git fails in those that
        // lack the file. Any other failure comes again.
        let blamed = blame(None).or_else(|_| blame(Some("--no-ignore-revs-file")))?;
        Ok(most_blamed_first(&blamed))
    }
}

/// In the output of `git blame --porcelain`, each line of the file comes after a tab, below a
/// header with its commit and its number there. The first header of a commit has more lines.
fn most_blamed_first(porcelain: &str) -> Vec<Blamed> {
    let mut commits: BTreeMap<Oid, Blamed> = BTreeMap::new();
    let mut current: Option<Oid> = None;
    for header in porcelain.lines().filter(|line| !line.starts_with('\t')) {
        let (key, value) = header.split_once(' ').unwrap_or((header, ""));
        let (first, rest) = value.split_once(' ').unwrap_or((value, ""));
        // A line that is not committed has the id of all zeros, which is none.
        if key.len() >= 40 && key.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            current = Oid::parse(key);
        }
        let Some(id) = current else { continue };
        let blamed = commits.entry(id).or_insert_with(|| Blamed {
            id,
            path: String::new(),
            lines: Vec::new(),
            previous: None,
        });
        match key {
            "filename" => blamed.path = unquoted(value),
            "previous" => blamed.previous = Oid::parse(first).map(|id| (id, unquoted(rest))),
            _ if Oid::parse(key) == current => blamed.lines.extend(first.parse::<usize>()),
            _ => {}
        }
    }
    let mut commits = Vec::from_iter(commits.into_values());
    for blamed in &mut commits {
        blamed.lines.sort_unstable();
    }
    commits.sort_by_key(|blamed| Reverse(blamed.lines.len()));
    commits
}

/// Git quotes a path with unusual characters as C does.
fn unquoted(path: &str) -> String {
    match gix::quote::ansi_c::undo(path.as_bytes().as_bstr()) {
        Ok((bytes, _)) => bytes.to_string(),
        Err(_) => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blame_counts_headers_and_not_lines_that_quote_an_id() {
        let [one, other, none] = ["1", "2", "0"].map(|digit| digit.repeat(40));
        let porcelain = format!(
            "{one} 1 1 1\nauthor A\n\t{one}\n{other} 7 2 2\nprevious {one} \"\\303\\251 a.py\"\n\
             filename b.py\n\t{one}\n{other} 8 3\n\tx\n{none} 4 4 1\nfilename c.py\n\ty\n"
        );
        let blamed = most_blamed_first(&porcelain);
        assert_eq!(
            Vec::from_iter(blamed.iter().map(|it| it.id.to_string())),
            [other, one]
        );
        assert_eq!(
            (blamed[0].path.as_str(), &blamed[0].lines[..]),
            ("b.py", &[7, 8][..])
        );
        assert_eq!(
            blamed[0].previous,
            Some((blamed[1].id, "é a.py".to_owned()))
        );
    }
}
