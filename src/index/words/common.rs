//! How common a word is in writing about software. `contrib/common_words.py` makes the table.

use std::cmp::Ordering;

/// A line for each stem, in order, with the n for which one paragraph in 2^n holds it.
const TABLE: &str = include_str!("common.txt");
/// The n of words such as "new" and "need", which tell next to nothing.
const COMMONEST: f64 = 3.0;
/// The n of a word that the table lacks.
const UNLISTED: f64 = 13.0;
const LEAST_TELLING: f64 = 0.05;

/// How much a word says about a subject, from nearly 0 for "new" to 1 for a name.
pub fn telling(stem: &str) -> f64 {
    let rarity = rarity(stem).map_or(UNLISTED, f64::from);
    ((rarity - COMMONEST) / (UNLISTED - COMMONEST)).max(LEAST_TELLING)
}

/// Whether it is an ordinary word, and so neither a name nor a typo.
pub fn is_listed(stem: &str) -> bool {
    rarity(stem).is_some()
}

/// A binary search in the text itself, since making a map of it would cost more than a search.
fn rarity(stem: &str) -> Option<u8> {
    let mut lines = TABLE;
    while !lines.is_empty() {
        let middle = lines[..lines.len() / 2].rfind('\n').map_or(0, |at| at + 1);
        let (line, later) = lines[middle..].split_once('\n')?;
        let (listed, rarity) = line.split_once(' ')?;
        match stem.cmp(listed) {
            Ordering::Less => lines = &lines[..middle],
            Ordering::Greater => lines = later,
            Ordering::Equal => return rarity.trim_end().parse().ok(),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_table_is_found() {
        for line in TABLE.lines() {
            let (stem, listed) = line.split_once(' ').unwrap();
            assert_eq!(rarity(stem), Some(listed.parse().unwrap()), "{line}");
        }
        assert!(
            ["", "404", "zzzz", "数"]
                .iter()
                .all(|stem| !is_listed(stem))
        );
    }

    #[test]
    fn a_name_tells_more_than_a_subject_and_that_more_than_an_everyday_word() {
        assert!(telling("lexopt") > telling("databas") && telling("databas") > telling("new"));
    }
}
