//! Signs that an entry will be of little use to its readers. The words are English.
//!
//! A false remark annoys more than a missing one, so each rule asks for plain evidence.

use super::markdown;
use crate::base::text::{Phrases, is_among};

/// What a report of work begins with.
const DEEDS: &str = "\
    added addressed adjusted built bumped changed cleaned committed completed continued created \
    debugged deleted deployed did documented finished fixed implemented improved investigated \
    looked made merged migrated moved polished pushed ran refactored released removed renamed \
    resolved reviewed rewrote shipped spent started tested tidied tweaked updated upgraded wrote";
/// Of those, these hardly ever describe a thing.
const PLAIN_DEEDS: &str =
    "debugged implemented investigated refactored rewrote tidied tweaked wrote";
/// After one of the others, these show that it is a verb. In "Added columns are nullable" it is not.
const OBJECTS: &str = "\
    a all an another at few into it more my on our several some support that the these this those \
    three two up";
/// These are objects too if nothing more is said of them, as in "Fixed failing tests".
const CHORES: &str = "\
    bug bugs build changelog ci dependencies deps docs documentation errors lint pr readme test \
    tests typo typos warnings";
const OPENINGS: &[&str] = &[
    "currently working on",
    "daily update",
    "done for today",
    "progress update",
    "session summary",
    "still working on",
    "summary of today's",
    "today's progress",
    "today's work",
    "worked on",
];
const TIMES: &[&str] = &[
    "just now",
    "last night",
    "next up",
    "this afternoon",
    "this evening",
    "this morning",
    "this session",
    "this week",
    "today",
    "tomorrow",
    "tonight",
    "yesterday",
];
const REASONS: &[&str] = &[
    "as it",
    "as they",
    "as we",
    "avoids",
    "because",
    "cannot",
    "can't",
    "due to",
    "for compatibility",
    "for its",
    "for performance",
    "for safety",
    "for security",
    "for simplicity",
    "for speed",
    "given",
    "in order to",
    "lacks",
    "needs",
    "otherwise",
    "owing to",
    "reason",
    "requires",
    "since",
    "so",
    "thanks to",
    "too",
    "which",
    "why",
];
/// After "to", these give a purpose.
const PURPOSES: &str = "\
    allow avoid comply cut enable ensure get guarantee improve keep let limit lower make match \
    minimise minimize prevent protect reduce satisfy save simplify speed stay stop support";
/// With one of these, a report of work also says what holds from now on.
const LESSONS: &[&str] = &[
    "always",
    "caused by",
    "do not",
    "don't",
    "in favor of",
    "in favour of",
    "instead",
    "must",
    "never",
    "only",
    "root cause",
    "should",
    "turned out",
    "turns out",
];
/// These say that something was decided, and not why.
const ONLY_DECIDING: &str = "a agreed chose decided decision have i is it the to use was we will";
/// A longer text may well teach something, whatever its title says.
const MOST_DIARY_WORDS: usize = 30;
/// "Too slow" is a reason.
const FEWEST_REASON_WORDS: usize = 2;

/// Whether it only says what somebody did, as "Fixed the tests today" does.
pub fn is_a_diary_line(title: &str, body: &str) -> bool {
    let whole = Phrases::of(&format!("{title}\n{body}"));
    let title = Phrases::of(title);
    if has_a_cue_of_reason(&whole) || whole.has_any(LESSONS) {
        return false;
    }
    let is_preamble = |word: &&str| {
        is_among(
            word,
            "also have i i'm i've just today we we're we've yesterday",
        )
    };
    let words = Vec::from_iter(title.words().skip_while(is_preamble));
    let has_a_doer = words.len() < title.words().count();
    let opens_a_report = OPENINGS.iter().any(|opening| {
        let opening = Vec::from_iter(opening.split(' '));
        words.starts_with(&opening)
    });
    let is_dated = title.has_any(TIMES);
    let tells_a_deed = match words[..] {
        ["working", "on", ..] => has_a_doer || is_dated || title.has("next"),
        [verb, next, ..] if is_among(verb, DEEDS) => {
            let ends_in_a_chore = words.len() <= 4 && is_among(words[words.len() - 1], CHORES);
            let is_a_verb = is_among(verb, PLAIN_DEEDS) || is_among(next, OBJECTS);
            has_a_doer || is_dated || is_a_verb || ends_in_a_chore
        }
        _ => false,
    };
    let is_short = body.split_whitespace().count() <= MOST_DIARY_WORDS;
    opens_a_report || tells_a_deed && (is_short || is_dated)
}

/// Whether a decision says why. Reasons need no cue, so any text that adds to the title counts.
pub fn gives_a_reason(title: &str, body: &str) -> bool {
    let stated = Phrases::of(title);
    // "Keep one ledger: transfers need transactions". Other languages' cues are not known.
    let has_two_parts = [": ", "; ", " — ", " – ", " - ", " ("]
        .iter()
        .filter_map(|joint| title.split_once(joint))
        .any(|(first, second)| first.contains(' ') && second.contains(' '));
    let is_foreign = title.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
    if has_two_parts || is_foreign || has_a_cue_of_reason(&stated) {
        return true;
    }
    let text = markdown::without_comments(body);
    let prose = text.lines().filter(|line| !line.starts_with('#'));
    prose.into_iter().any(|line| {
        let line_words = Phrases::of(line);
        let new = line_words
            .words()
            .filter(|word| !stated.has(word) && !is_among(word, ONLY_DECIDING));
        new.count() >= FEWEST_REASON_WORDS || !line.is_ascii()
    })
}

fn has_a_cue_of_reason(text: &Phrases) -> bool {
    let mut pairs = text.words().zip(text.words().skip(1));
    text.has_any(REASONS)
        || pairs.any(|(first, second)| first == "to" && is_among(second, PURPOSES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_of_work_is_a_diary_line() {
        for title in [
            "Fixed the tests today",
            "Worked on the importer, next the exporter",
            "Today I refactored billing",
            "Fixed failing tests",
            "Updated README",
            "Refactored billing module",
            "Implemented OAuth login this morning",
            "We're working on refunds",
            "Added a retry to the client",
        ] {
            assert!(is_a_diary_line(title, ""), "{title}");
        }
    }

    #[test]
    fn a_claim_is_no_diary_line_whatever_it_begins_with() {
        for title in [
            "Added columns are nullable",
            "Fixed window rate limits let bursts through",
            "Merged branches lose their handoffs",
            "Today's date comes from the clock in Settings",
            "Working on Windows takes a short path",
            "Removed the cache because it hid stale reads",
            "Moved the lock to avoid a deadlock",
        ] {
            assert!(!is_a_diary_line(title, ""), "{title}");
        }
        assert!(!is_a_diary_line(
            "Fixed the tests today",
            "They must run in UTC."
        ));
    }

    #[test]
    fn a_reason_may_be_in_the_title_the_text_or_the_options() {
        for (title, body, expected) in [
            ("Use PostgreSQL", "", false),
            ("Use PostgreSQL", "We decided to use PostgreSQL.", false),
            ("Use PostgreSQL for the ledger", "Use PostgreSQL.", false),
            ("Use PostgreSQL", "## Rejected\n\n- DynamoDB", false),
            (
                "Use PostgreSQL",
                "## Rejected\n\n- DynamoDB: no joins",
                true,
            ),
            ("Use PostgreSQL", "Transfers need transactions.", true),
            ("Use PostgreSQL to avoid a second store", "", true),
            ("Use PostgreSQL: the team knows it", "", true),
            ("账本使用数据库", "", true),
        ] {
            assert_eq!(gives_a_reason(title, body), expected, "{title} {body}");
        }
    }
}
