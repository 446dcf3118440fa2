//! Which versions of an anchor's code its confirmations vouch for.
//!
//! A confirmation takes the place of those that its writer had, so only the latest count: code that
//! goes back to an earlier version has changed like any other. Several are latest when branches
//! that did not know of each other have met, and then their merge counts too.

use std::collections::{HashMap, HashSet};

use super::Anchor;
use super::confirmation::{Confirmation, Renewal};
use super::line_sum::LineSum;

/// How many combinations of edits are tried on one version. That is enough for twelve branches.
const MOST_COMBINATIONS: usize = 1 << 11;

/// A version of the code that somebody vouched for, on one of the branches that have met.
#[derive(Clone, Debug, Default, Hash)]
pub struct Side {
    pub sum: Option<LineSum>,
    /// What it may have brought to a merge. That depends on where the branches parted.
    pub edits: Vec<LineSum>,
}

/// Those that no other follows.
pub fn latest(all: &[Confirmation]) -> Vec<&Confirmation> {
    let followed: HashSet<&String> = all.iter().flat_map(|each| &each.follows).collect();
    let is_latest = |each: &&Confirmation| !followed.contains(&each.name);
    all.iter().filter(is_latest).collect()
}

/// What the latest confirmations say of an anchor. They are newest first, and so is the result.
pub fn sides<'a>(all: &'a [Confirmation], anchor: &Anchor) -> Vec<(&'a Renewal, Side)> {
    let renewal_in = |each: &'a Confirmation| each.anchors.iter().find(|it| it.is_of(anchor));
    let latest = latest(all);
    let lines = Vec::from_iter(latest.iter().map(|last| line_up_to(all, last)));
    let is_shared = |name: &str| lines.iter().filter(|line| line.contains(name)).count() > 1;
    let mut sides = Vec::new();
    for (last, line) in latest.iter().zip(&lines) {
        let Some(renewal) = renewal_in(last) else {
            continue;
        };
        // Branches that grew from another one share its edits, which must count only once.
        let is_own = |each: &&Confirmation| line.contains(&*each.name) && !is_shared(&each.name);
        let first_own = all.iter().rev().filter(is_own).find_map(renewal_in);
        let parted_at = first_own.and_then(|first| first.from);
        let since_parting = renewal.lines.zip(parted_at).map(|(now, then)| now - then);
        let mut edits = Vec::from_iter(renewal.edit.into_iter().chain(since_parting));
        edits.dedup();
        let sum = renewal.lines;
        sides.push((renewal, Side { sum, edits }));
    }
    sides
}

/// The names of a confirmation and of all that it follows.
fn line_up_to<'a>(all: &'a [Confirmation], last: &'a Confirmation) -> HashSet<&'a str> {
    let mut line = HashSet::new();
    let mut pending = vec![last];
    while let Some(next) = pending.pop() {
        if line.insert(next.name.as_str()) {
            pending.extend(all.iter().filter(|each| next.follows.contains(&each.name)));
        }
    }
    line
}

/// The sums that clean merges of the sides have, each with how many sides it takes in.
pub fn merges(sides: &[Side]) -> HashMap<LineSum, usize> {
    let mut merges = HashMap::new();
    for start in sides {
        let mut sums = Vec::from_iter(start.sum.map(|sum| (sum, 1)));
        // Git makes an edit once, however many sides have it.
        let mut used: HashSet<LineSum> = start.edits.iter().copied().collect();
        for other in sides {
            if sums.len() >= MOST_COMBINATIONS {
                break;
            }
            let without = sums.clone();
            for &edit in other.edits.iter().filter(|&&edit| used.insert(edit)) {
                sums.extend(
                    without
                        .iter()
                        .map(|&(sum, taken_in)| (sum + edit, taken_in + 1)),
                );
            }
        }
        for (sum, taken_in) in sums {
            let most = merges.entry(sum).or_default();
            *most = taken_in.max(*most);
        }
    }
    merges.retain(|&sum, _| sides.iter().all(|side| side.sum != Some(sum)));
    merges
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sum(lines: &str) -> LineSum {
        // Each line stands by itself, so that their order does not count.
        LineSum::of_neighbours(lines.split(' ').flat_map(|line| [line, ""]))
    }

    fn side(before: &str, after: &str) -> Side {
        Side {
            sum: Some(sum(after)),
            edits: vec![sum(after) - sum(before)],
        }
    }

    #[test]
    fn a_merge_has_each_edit_once() {
        let sides = [side("x", "x a"), side("x", "x a"), side("x", "x b")];
        assert_eq!(merges(&sides), HashMap::from([(sum("x a b"), 2)]));
    }

    #[test]
    fn twelve_sides_merge() {
        let sides = Vec::from_iter((0..12).map(|n| side("x", &format!("x {n}"))));
        assert!(merges(&sides).contains_key(&sum("x 0 1 2 3 4 5 6 7 8 9 10 11")));
    }
}
