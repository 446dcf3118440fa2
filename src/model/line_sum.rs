//! A hash of some lines that can be added and subtracted.
//!
//! It is the sum of a hash for each line. So the difference between two versions stands for the
//! edit alone, whatever the rest of the text is, and the result of a clean merge is one side plus
//! the other side's edit. That lets a few bytes recognize a change after a squash, when its commits
//! and its version of the file are gone. These are stored data, and a test pins them.

use std::fmt;
use std::ops::{Add, Sub};

use crate::base::text::stable_digest;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LineSum(u64);

impl LineSum {
    /// Each line is hashed with the next one, so their order counts. Git merges only edits that
    /// have a line between them, and those share no pair. Several blank lines count as one.
    pub fn of_neighbours<'a>(lines: impl IntoIterator<Item = &'a str>) -> LineSum {
        let mut sum = LineSum::default();
        let mut above = "";
        for line in lines.into_iter().map(str::trim_end).chain([""]) {
            if !(above.is_empty() && line.is_empty()) {
                sum = sum + LineSum(stable_digest(&[above.as_bytes(), line.as_bytes()]));
            }
            above = line;
        }
        sum
    }

    pub fn parse(text: &str) -> Option<LineSum> {
        u64::from_str_radix(text, 16).ok().map(LineSum)
    }
}

impl fmt::Display for LineSum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Add for LineSum {
    type Output = LineSum;

    fn add(self, other: LineSum) -> LineSum {
        LineSum(self.0.wrapping_add(other.0))
    }
}

impl Sub for LineSum {
    type Output = LineSum;

    fn sub(self, other: LineSum) -> LineSum {
        LineSum(self.0.wrapping_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ordered(lines: &str) -> LineSum {
        LineSum::of_neighbours(lines.split(' '))
    }

    #[test]
    fn a_merge_is_one_side_plus_the_other_sides_edit() {
        let [base, ours, theirs] = ["a b  c", "a X Y  c", "a b  Z"].map(ordered);
        assert_eq!(ours + (theirs - base), ordered("a X Y  Z"));
        assert_ne!(ours + (theirs - base), ordered("a Y X  Z"));
    }

    #[test]
    fn line_ends_do_not_count() {
        assert_eq!(ordered("a\r b\r"), ordered("a b"));
    }

    #[test]
    fn sums_are_pinned_and_read_back() {
        assert_eq!(ordered("a b").to_string(), "3696dd7f8aa0a2e1");
        assert_eq!(LineSum::parse("3696dd7f8aa0a2e1"), Some(ordered("a b")));
    }
}
