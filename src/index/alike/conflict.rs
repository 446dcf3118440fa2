//! Whether two statements about one thing disagree. Words alone cannot prove that they agree, so
//! every difference that could turn the claim round counts.

use std::collections::HashSet;

use super::lexicon::{self, Class};
use super::statement::{Statement, Word};

/// Statements that share this much of their content say one thing, or its opposite.
const SAME_TOPIC: f32 = 0.7;
/// Up to this many words in place of others name another thing. More are a rewording.
const LONGEST_REPLACEMENT: usize = 3;
/// A longer statement is data, not a sentence, and would take long to compare word by word.
const MAX_WORDS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Degree {
    /// They differ in a way that may matter.
    Doubtful,
    /// One likely says the opposite of the other.
    Opposed,
}

pub fn between(a: &Statement, b: &Statement) -> Option<Degree> {
    if a.key == b.key {
        return None;
    } else if a.words.len().max(b.words.len()) > MAX_WORDS {
        return Some(Degree::Doubtful);
    } else if are_opposed(a, b) {
        return Some(Degree::Opposed);
    }
    let is_doubtful = negate_differently(a, b)
        || have_opposite_words(a, b)
        || negates_words_of_its_own(a, b) != negates_words_of_its_own(b, a)
            && each_has_own(a, b, Word::is_claimed)
        || !have_same_order(a, b)
        || names_its_agent(a) != names_its_agent(b)
        || changed_roles(a, b) > 0
        || each_has_own(a, b, |word| word.class == Class::Value)
        || each_has_own(a, b, |word| word.is_claimed() && word.is_name)
        || replace_a_word(a, b)
        || qualifies(a, b)
        || qualifies(b, a)
        || a.spelling.differs_from(&b.spelling);
    is_doubtful.then_some(Degree::Doubtful)
}

pub fn are_opposed(a: &Statement, b: &Statement) -> bool {
    let shared = a.shared_topic(b);
    let all = a.topic.len() + b.topic.len() - shared;
    // Two opposites, such as "safe" and "unsafe", count as one word that both have.
    let is_one_word_apart = shared > 0 && (shared + 1) as f32 >= SAME_TOPIC * (all - 1) as f32;
    if !is_one_word_apart || a.key == b.key || a.words.len().max(b.words.len()) > MAX_WORDS {
        return false;
    }
    if have_opposite_words(a, b) {
        // "Never before" may well mean "after".
        return !negate_differently(a, b);
    }
    // "A calls B" is the opposite of "B calls A", and of "A is called by B".
    let is_turned_round = || exchange_places(a, b) != (names_its_agent(a) != names_its_agent(b));
    a.overlap(b) >= SAME_TOPIC
        && (negate_differently(a, b) || is_turned_round() || changed_roles(a, b) > 1)
}

/// Whether `statement` adds a word that may govern all the rest: "Remove Redis" beside "Redis", or
/// "only on staging". No list holds every verb that ends something, so any new word at the very
/// front counts.
fn qualifies(statement: &Statement, other: &Statement) -> bool {
    let opens_with_own_word = statement
        .claimed()
        .next()
        .is_some_and(|first| !other.has(&first.stem))
        && other.claimed().all(|word| statement.has(&word.stem));
    opens_with_own_word
        || own_words(statement, other)
            .any(|word| lexicon::is_limit(&word.stem) || lexicon::is_retraction(&word.stem))
}

/// Whether a word that both have is negated in one only.
fn negate_differently(a: &Statement, b: &Statement) -> bool {
    let is_unmatched = |word: &Word, other: &Statement| {
        other.has(&word.stem)
            && !other
                .claimed()
                .any(|twin| twin.stem == word.stem && twin.is_negated == word.is_negated)
    };
    a.is_denial != b.is_denial
        || a.claimed().any(|word| is_unmatched(word, b))
        || b.claimed().any(|word| is_unmatched(word, a))
}

/// "Retries are not safe", beside "Retries are fine".
fn negates_words_of_its_own(statement: &Statement, other: &Statement) -> bool {
    own_words(statement, other).any(|word| word.is_negated)
}

fn have_opposite_words(a: &Statement, b: &Statement) -> bool {
    let others: Vec<&Word> = own_words(b, a).collect();
    own_words(a, b).any(|word| {
        others
            .iter()
            .any(|other| lexicon::are_opposites(&word.stem, &other.stem))
    })
}

/// The words that `statement` has more often than `other`.
fn own_words<'a>(statement: &'a Statement, other: &'a Statement) -> impl Iterator<Item = &'a Word> {
    let count = |words: &[Word], stem: &str| words.iter().filter(|word| word.stem == stem).count();
    statement
        .words
        .iter()
        .filter(move |word| count(&statement.words, &word.stem) > count(&other.words, &word.stem))
}

fn each_has_own(a: &Statement, b: &Statement, is_wanted: impl Fn(&Word) -> bool) -> bool {
    own_words(a, b).any(&is_wanted) && own_words(b, a).any(&is_wanted)
}

/// Whether the words that both have stand in one order, once the two harmless ways to move them are
/// undone.
fn have_same_order(a: &Statement, b: &Statement) -> bool {
    // "Writes are retried" says what "retry writes" says.
    let passives: HashSet<&str> = passive_verbs(a)
        .symmetric_difference(&passive_verbs(b))
        .copied()
        .collect();
    let is_compared = |word: &&Word| {
        word.is_claimed()
            && a.has(&word.stem)
            && b.has(&word.stem)
            && !passives.contains(word.stem.as_str())
    };
    let order = |words: Vec<&Word>| -> Vec<String> {
        words
            .into_iter()
            .filter(is_compared)
            .map(|word| word.stem.clone())
            .collect()
    };
    let agree = |a: Vec<String>, b: Vec<String>| is_subsequence(&a, &b) || is_subsequence(&b, &a);
    agree(
        order(a.words.iter().collect()),
        order(b.words.iter().collect()),
    ) || agree(
        order(with_opening_phrase_last(a)),
        order(with_opening_phrase_last(b)),
    )
}

fn passive_verbs(statement: &Statement) -> HashSet<&str> {
    let after_be = statement
        .words
        .windows(2)
        .filter(|pair| pair[0].class == Class::FormOfBe);
    after_be.map(|pair| pair[1].stem.as_str()).collect()
}

/// "On deadlock, retry" says what "retry on deadlock" says.
fn with_opening_phrase_last(statement: &Statement) -> Vec<&Word> {
    let mut words: Vec<&Word> = statement.words.iter().collect();
    if let Some(first) = statement.words.first()
        && matches!(
            first.class,
            Class::Preposition | Class::Conjunction | Class::Direction
        )
    {
        let length = words
            .iter()
            .take_while(|word| word.clause == first.clause)
            .count();
        words.rotate_left(length);
    }
    words
}

fn is_subsequence(part: &[String], whole: &[String]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|word| rest.any(|other| other == word))
}

/// Whether two words have changed places round a third, as in "A over B" and "B over A".
fn exchange_places(a: &Statement, b: &Statement) -> bool {
    let only_place = |statement: &Statement, stem: &str| {
        let mut places =
            (0..statement.words.len()).filter(|&place| statement.words[place].stem == stem);
        places.next().filter(|_| places.next().is_none())
    };
    // Each word that both have once, in the order of `a`, with its place in `b`.
    let placed: Vec<(&Word, usize)> = (a.words.iter())
        .filter(|word| word.class != Class::Filler && only_place(a, &word.stem).is_some())
        .filter_map(|word| Some((word, only_place(b, &word.stem)?)))
        .collect();
    placed.iter().enumerate().any(|(index, &(_, pivot))| {
        placed[..index]
            .iter()
            .any(|&(word, place)| word.is_claimed() && place > pivot)
            && placed[index + 1..]
                .iter()
                .any(|&(word, place)| word.is_claimed() && place < pivot)
    })
}

/// "Is called by".
fn names_its_agent(statement: &Statement) -> bool {
    let is_passive = |three: &[Word]| {
        three[0].class == Class::FormOfBe
            && three[1].class == Class::Content
            && three[2].stem == "by"
    };
    statement.words.windows(3).any(is_passive)
}

/// How many shared words follow a word such as "from" or "before" in one statement, and not in the
/// other.
fn changed_roles(a: &Statement, b: &Statement) -> usize {
    let (own, others) = (roles(a, b), roles(b, a));
    own.symmetric_difference(&others).count()
}

/// Each direction, with the first word after it in its clause that `other` has too.
fn roles<'a>(statement: &'a Statement, other: &Statement) -> HashSet<(&'a str, &'a str)> {
    let mut roles = HashSet::new();
    for (place, direction) in statement.words.iter().enumerate() {
        // With no direction to set against it, this is the "to" of "fails to build".
        let is_lone_to = direction.stem == "to"
            && !other
                .words
                .iter()
                .any(|word| word.class == Class::Direction);
        if direction.class != Class::Direction || is_lone_to {
            continue;
        }
        let governed = (statement.words[place + 1..].iter())
            .take_while(|word| word.clause == direction.clause || place == 0)
            .find(|word| word.is_claimed() && other.has(&word.stem));
        roles.extend(governed.map(|word| (direction.stem.as_str(), word.stem.as_str())));
    }
    roles
}

/// "Indent with tabs", "Indent with spaces": they are alike but for one spot, where each names
/// something else.
fn replace_a_word(a: &Statement, b: &Statement) -> bool {
    let own: Vec<&str> = a.claimed().map(|word| word.stem.as_str()).collect();
    let others: Vec<&str> = b.claimed().map(|word| word.stem.as_str()).collect();
    let start = own.iter().zip(&others).take_while(|(a, b)| a == b).count();
    let end = own[start..]
        .iter()
        .rev()
        .zip(others[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    [own.len(), others.len()]
        .iter()
        .all(|length| (1..=LONGEST_REPLACEMENT).contains(&(length - start - end)))
        && each_has_own(a, b, Word::is_claimed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_all(expected: Option<Degree>, pairs: &[(&str, &str)]) {
        for (a, b) in pairs {
            let (one, other) = (Statement::of(a), Statement::of(b));
            assert_eq!(
                [between(&one, &other), between(&other, &one)],
                [expected; 2],
                "{a} / {b}"
            );
        }
    }

    #[test]
    fn a_reversed_claim_is_opposed() {
        assert_all(
            Some(Degree::Opposed),
            &[
                (
                    "Use Redis instead of Memcached",
                    "Use Memcached instead of Redis",
                ),
                (
                    "Use Redis instead of Memcached",
                    "Instead of Redis, use Memcached",
                ),
                ("Prefer tabs over spaces", "Prefer spaces over tabs"),
                ("Move from A to B", "Move from B to A"),
                ("Move from MySQL to SQLite", "Move to MySQL from SQLite"),
                ("Migrate before you deploy", "Before you migrate, deploy"),
                ("Migrate before you deploy", "Migrate after you deploy"),
                ("Service A calls service B", "Service B calls service A"),
                (
                    "The gateway calls billing",
                    "The gateway is called by billing",
                ),
                (
                    "Wait 5 seconds and try 3 times",
                    "Wait 3 seconds and try 5 times",
                ),
                ("Enable the cache", "Disable the cache"),
                ("The cache is enabled", "The cache is disabled"),
                ("Turn the cache on in tests", "Turn the cache off in tests"),
                ("The parser is safe", "The parser is unsafe"),
                ("Reads are blocking", "Reads are non-blocking"),
                (
                    "Cache reads, but don't log writes",
                    "Don’t cache reads, but log writes",
                ),
                ("Never disable the check", "Disable the check"),
                ("✅ Squash branches", "❌ Squash branches"),
                ("Assert a == b", "Assert a != b"),
                ("Wir verwenden Redis", "Wir verwenden Redis nicht"),
                ("生产环境的账本使用缓存", "生产环境的账本不使用缓存"),
            ],
        );
    }

    #[test]
    fn a_difference_that_may_matter_is_doubtful() {
        assert_all(
            Some(Degree::Doubtful),
            &[
                ("Indent with tabs", "Indent with spaces"),
                ("Wait 1.5 seconds", "Wait 5 seconds"),
                ("Try three times", "Try five times"),
                ("Wait 30 seconds", "Wait 30 minutes"),
                ("Keep size < limit", "Keep size > limit"),
                ("cp staging production", "cp production staging"),
                ("Return `a - b`", "Return `b - a`"),
                ("Retry reads", "Retry only reads"),
                ("Retries are not safe", "Retries are fine"),
                (
                    "The ledger lives in PostgreSQL",
                    "Today DynamoDB holds our whole ledger",
                ),
            ],
        );
    }

    #[test]
    fn a_rewording_agrees() {
        assert_all(
            None,
            &[
                (
                    "Retry ledger writes on deadlock",
                    "Ledger writes are retried on deadlocks",
                ),
                (
                    "Retry ledger writes on deadlock",
                    "On a deadlock, retry the ledger write",
                ),
                (
                    "Retry ledger writes",
                    "Always retry ledger writes three times",
                ),
                ("Try three times", "Try 3 times"),
                ("Never squash branches", "Don't squash branches"),
                (
                    "Use Redis for sessions",
                    "Use Redis for sessions, not Memcached",
                ),
            ],
        );
    }
}
