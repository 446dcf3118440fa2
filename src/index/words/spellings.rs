//! Other ways to write the same thing: a short form, and a compound as one word or as two.

use super::common::is_listed;
use crate::index::terms;

/// Lines such as `db: database`. A pair is left out if the stem of its long form is another
/// word's too, as that of "authorization" is "author".
const SHORT_FORMS: &str = include_str!("short_forms.txt");
/// The shortest part of a compound.
const MIN_PART: usize = 3;

/// What a text may have in place of the word at this position of a question. Each is a run of
/// terms. The words are in lower case.
pub fn other_spellings(words: &[&str], position: usize) -> Vec<Vec<String>> {
    let word = words[position];
    let mut spellings = Vec::new();
    for (short, long) in short_forms() {
        if is_form_of(word, short) {
            spellings.extend([long.to_owned(), short.to_owned(), format!("{short}s")]);
        } else if is_part_of(long, words, position) {
            spellings.extend([short.to_owned(), format!("{short}s")]);
        }
    }
    spellings.extend(joined_with_neighbours(words, position));
    spellings.extend(taken_apart(word));

    let mut runs = Vec::from_iter(spellings.iter().map(|text| terms::sequence(text)));
    runs.sort();
    runs.dedup();
    let own = terms::sequence(word);
    runs.retain(|run| *run != own && !run.is_empty());
    runs
}

/// The one word that a short form stands for.
pub fn long_form(word: &str) -> Option<&'static str> {
    let (_, long) = short_forms().find(|(short, _)| is_form_of(word, short))?;
    (!long.contains(' ')).then_some(long)
}

fn short_forms() -> impl Iterator<Item = (&'static str, &'static str)> {
    SHORT_FORMS.lines().filter_map(|line| line.split_once(": "))
}

/// Whether a word is this noun or its plural. Stems would not do: "product" is no "production".
fn is_form_of(word: &str, noun: &str) -> bool {
    match word.strip_suffix("ies").zip(noun.strip_suffix('y')) {
        Some((word, noun)) => word == noun,
        None => word == noun || word.strip_suffix('s') == Some(noun),
    }
}

/// Whether the question has a long form at this position, which may be of several words.
fn is_part_of(long: &str, words: &[&str], position: usize) -> bool {
    let length = long.split(' ').count();
    (position.saturating_sub(length - 1)..=position).any(|start| {
        words.get(start..start + length).is_some_and(|run| {
            let mut pairs = run.iter().zip(long.split(' '));
            pairs.all(|(word, noun)| is_form_of(word, noun))
        })
    })
}

/// "front matter" is "frontmatter" too.
fn joined_with_neighbours(words: &[&str], position: usize) -> Vec<String> {
    let is_part = |word: &&str| is_letters(word) && !terms::is_stop_word(word);
    let near = &words[position.saturating_sub(1)..words.len().min(position + 2)];
    let pairs = near.windows(2).filter(|pair| pair.iter().all(is_part));
    pairs.map(|pair| pair.concat()).collect()
}

/// "frontmatter" is "front matter" too. Only an unusual word is cut, and only into usual ones.
fn taken_apart(word: &str) -> Vec<String> {
    let is_usual = |word: &str| terms::sequence(word).iter().all(|stem| is_listed(stem));
    if !is_letters(word) || word.len() > terms::MAX_TERM_BYTES || is_usual(word) {
        return Vec::new();
    }
    (MIN_PART..=word.len().saturating_sub(MIN_PART))
        .map(|at| word.split_at(at))
        .filter(|(first, second)| is_usual(first) && is_usual(second))
        .map(|(first, second)| format!("{first} {second}"))
        .collect()
}

fn is_letters(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(question: &str, position: usize, spelling: &str) -> bool {
        let words = Vec::from_iter(question.split(' '));
        other_spellings(&words, position).contains(&terms::sequence(spelling))
    }

    #[test]
    fn a_short_form_and_its_long_form_meet_in_the_singular_and_the_plural() {
        assert!(has("db", 0, "database") && has("databases", 0, "db") && has("dbs", 0, "db"));
        assert!(has("repositories", 0, "repos"));
        assert!(has("prs", 0, "pull request") && has("a pull request", 2, "PRs"));
        assert!(!has("a request", 1, "PR") && !has("product", 0, "prod"));
    }

    #[test]
    fn a_compound_is_one_word_or_two() {
        assert!(has("time zone", 0, "timezone") && has("time zone", 1, "timezone"));
        assert!(has("healthcheck", 0, "health check"));
        assert!(!has("a part", 1, "apart") && !has("password", 0, "pass word"));
    }

    #[test]
    fn every_line_of_the_table_is_a_pair() {
        assert_eq!(short_forms().count(), SHORT_FORMS.lines().count());
    }
}
