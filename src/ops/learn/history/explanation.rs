//! Finds the passage of a commit's message that teaches most, and rates how lasting it is.
//!
//! "Because" alone is no sign of that, since most reasons are about one bug, which is now gone. What
//! lasts is a way that was not taken, a price that was accepted, a constraint or a trap. A passage is
//! rated by which of those it has, each counted once, so that length earns nothing.

use std::collections::BTreeSet;
use std::ops::Range;

use super::cues::{Cue, cues};
use super::prose::paragraphs;
use crate::base::text::{Phrases, clip, is_among};

const MAX_QUOTE_BYTES: usize = 600;
/// A shorter quote has seldom said what it is about.
const SELF_CONTAINED_BYTES: usize = 300;
const MOST_SENTENCES: usize = 3;
const FEWEST_WORDS: usize = 10;
/// A bare reason has less, and a reason with a constraint more.
const LEAST_MERIT: f64 = 2.3;
const WORTH_OF_A_REVERT: f64 = 1.5;
/// A message that has several of these, wherever, weighs a design and does not just tell of a bug.
const WEIGHING: [Cue; 7] = [
    Cue::Alternative,
    Cue::Intent,
    Cue::Counterfactual,
    Cue::Constraint,
    Cue::Contrast,
    Cue::Trap,
    Cue::Outside,
];
/// Any message has them all if it is long enough.
const MOST_WEIGHING: usize = 4;
const WORTH_OF_WEIGHING: f64 = 0.4;
/// Of two passages that say the same, the shorter is quoted.
const COST_OF_A_SENTENCE: f64 = 0.15;
/// A sentence that begins so needs the one before it.
const BACK_REFERENCES: &str = "\
    also alternatively and another both but doing hence however instead it it's moreover namely \
    otherwise secondly so such that that's therefore these they this those thus unfortunately which";
/// A subject that has one of these among its first words is of a change with no lasting reasons.
const CHORES: &str = "\
    changelog ci cleanup doc docs document documentation example examples lint readme release review spelling style \
    test tests tidy typo typos";

/// So is one that has any of these.
const TIDYING: &str = "dead obsolete redundant simplify unnecessary unneeded unused";

#[derive(Debug)]
pub struct Explanation {
    pub quote: String,
    pub merit: f64,
}

/// Some sentences in a row, of one paragraph.
struct Passage {
    paragraph: usize,
    sentences: Range<usize>,
    merit: f64,
}

/// `None` if the message explains nothing that is likely to last.
pub fn explanation(subject: &str, body: &str, is_revert: bool) -> Option<Explanation> {
    let paragraphs = paragraphs(body);
    let mut best: Option<Passage> = None;
    let mut in_message = BTreeSet::new();
    for (paragraph, sentences) in paragraphs.iter().enumerate() {
        let cued = Vec::from_iter(sentences.iter().map(|sentence| cues(sentence)));
        in_message.extend(cued.iter().flatten().copied());
        for range in runs(sentences) {
            let cues = BTreeSet::from_iter(cued[range.clone()].iter().flatten().copied());
            let merit = merit(&cues, is_revert);
            if merit < LEAST_MERIT {
                continue;
            }
            let merit = merit - flaws(&sentences[range.clone()]);
            if merit >= LEAST_MERIT && best.as_ref().is_none_or(|best| merit > best.merit) {
                best = Some(Passage {
                    paragraph,
                    sentences: range,
                    merit,
                });
            }
        }
    }
    let best = best?;
    let quote = quote(&paragraphs, &best);
    let weighing = WEIGHING.iter().filter(|cue| in_message.contains(cue));
    let merit = best.merit + WORTH_OF_WEIGHING * weighing.take(MOST_WEIGHING).count() as f64;
    Some(Explanation {
        merit: merit * share_for_subject(subject, is_revert) * share_for_tense(&quote, is_revert),
        quote,
    })
}

/// Every run of sentences that is short enough to quote. One sentence always is.
fn runs(sentences: &[String]) -> impl Iterator<Item = Range<usize>> {
    let from = move |first: usize| {
        let ends = first + 1..=sentences.len().min(first + MOST_SENTENCES);
        ends.map(move |end| first..end)
    };
    let all = (0..sentences.len()).flat_map(from);
    all.filter(|run| run.len() == 1 || bytes(&sentences[run.clone()]) <= MAX_QUOTE_BYTES)
}

fn bytes(sentences: &[String]) -> usize {
    sentences.iter().map(|sentence| sentence.len() + 1).sum()
}

/// A reason seldom stands alone. What comes before it says what it is a reason for, and the sentence
/// after it what followed, so they are quoted too where there is room.
fn quote(paragraphs: &[Vec<String>], passage: &Passage) -> String {
    let all = paragraphs.concat();
    let opening = paragraphs[..passage.paragraph]
        .iter()
        .map(Vec::len)
        .sum::<usize>();
    let closing = opening + paragraphs[passage.paragraph].len();
    let (mut start, mut end) = (
        opening + passage.sentences.start,
        opening + passage.sentences.end,
    );
    let fits = |run: Range<usize>| bytes(&all[run]) <= MAX_QUOTE_BYTES;
    if start > opening && fits(start - 1..end) {
        start -= 1;
    }
    if end < closing && !all[end].ends_with(':') && fits(start..end + 1) {
        end += 1;
    }
    let stands_alone = |run: Range<usize>| {
        !refers_back(&all[run.start]) && bytes(&all[run]) >= SELF_CONTAINED_BYTES
    };
    // A paragraph that does not end its sentence leads up to code, which is not quoted.
    let is_whole = |sentence: &str| sentence.trim_end_matches(')').ends_with(['.', '!', '?']);
    while start > 0
        && is_whole(&all[start - 1])
        && !stands_alone(start..end)
        && fits(start - 1..end)
    {
        start -= 1;
    }
    clip(&all[start..end].join(" "), MAX_QUOTE_BYTES).into_owned()
}

fn refers_back(sentence: &str) -> bool {
    let opening = Phrases::of(sentence);
    let mut words = opening.words();
    let is_a_reference = words.next().is_some_and(|it| is_among(it, BACK_REFERENCES));
    is_a_reference
        && !words
            .next()
            .is_some_and(|it| is_among(it, "change commit patch pr"))
}

fn merit(cues: &BTreeSet<Cue>, is_revert: bool) -> f64 {
    let has = |cue| cues.contains(&cue);
    let worth = |cue: &Cue| match cue {
        Cue::Intent => 2.5,
        // Many an alternative is only another way to arrange the same code.
        Cue::Alternative => 2.0,
        Cue::Constraint | Cue::Trap | Cue::Reason => 1.5,
        Cue::Counterfactual | Cue::Outside | Cue::Stakes => 1.0,
        Cue::Contrast if has(Cue::Alternative) => 0.25,
        Cue::Contrast => 0.75,
        Cue::Behaviour => 0.5,
        Cue::Harm => 0.25,
        Cue::Past if is_revert => 0.0,
        Cue::Past | Cue::Taste => -1.0,
        Cue::Chore => -1.5,
        Cue::Passing => -2.0,
    };
    // A revert is itself a way that was tried, so it need only say why that failed.
    let says_why = has(Cue::Reason) || has(Cue::Harm) || has(Cue::Constraint) || has(Cue::Trap);
    let for_revert = if is_revert && says_why && !has(Cue::Alternative) {
        WORTH_OF_A_REVERT
    } else {
        0.0
    };
    // One cue by itself is as often a turn of phrase, as in "this offers an alternative".
    let is_alone = cues.iter().filter(|cue| worth(cue) > 0.0).count() == 1;
    let share = if is_alone && !is_revert { 0.5 } else { 1.0 };
    cues.iter().map(worth).sum::<f64>() * share + for_revert
}

/// What makes a passage hard to understand by itself.
fn flaws(passage: &[String]) -> f64 {
    let words = Vec::from_iter(passage.iter().flat_map(|it| it.split(' ')));
    let is_plain = |word: &&&str| {
        let letters = word.chars().filter(|c| c.is_alphabetic()).count();
        letters * 2 > word.len() && !word.contains("://")
    };
    let plain_words = words.iter().filter(is_plain).count();
    let mut flaws = COST_OF_A_SENTENCE * (passage.len() - 1) as f64;
    for (is_flawed, cost) in [
        (plain_words < FEWEST_WORDS, f64::INFINITY),
        // It is a log, a table or a list of links.
        (plain_words * 3 < words.len() * 2, 2.0),
        (
            words.iter().filter(|it| it.contains("://")).count() > 1,
            2.0,
        ),
        (bytes(passage) > MAX_QUOTE_BYTES, 1.0),
        // What it leads up to is not quoted.
        (passage.iter().any(|it| it.ends_with([':', '?'])), 2.0),
        // It is an aside.
        (words[0].starts_with('('), 0.5),
    ] {
        if is_flawed {
            flaws += cost;
        }
    }
    flaws
}

fn share_for_subject(subject: &str, is_revert: bool) -> f64 {
    let subject = Phrases::of(subject);
    let opens_with = |list| subject.words().take(3).any(|word| is_among(word, list));
    if opens_with(CHORES) || subject.words().any(|word| is_among(word, TIDYING)) {
        0.6
    } else if is_revert {
        1.0
    } else if opens_with("move refactor remove removing rename") {
        0.8
    } else if opens_with("fix fixed fixes") {
        0.9
    } else {
        1.0
    }
}

/// What still holds is told in the present tense, and a bug that is gone in the past. The sentences
/// around a passage may also say that it will not hold for long, or hardly matters.
fn share_for_tense(quote: &str, is_revert: bool) -> f64 {
    let is_passing = (cues(quote).iter()).any(|cue| matches!(cue, Cue::Passing | Cue::Taste));
    let quote = Phrases::of(quote);
    let count = |list| quote.words().filter(|word| is_among(word, list)).count();
    let past = count("did didn't had was wasn't were weren't");
    let present = count("are aren't can can't cannot does doesn't don't has is isn't it's must");
    if past > present && !is_revert || is_passing {
        0.8
    } else {
        1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merit_of(body: &str) -> f64 {
        explanation("Queue writes", body, false).map_or(0.0, |it| it.merit)
    }

    #[test]
    fn the_quote_is_the_reason_and_what_it_refers_to() {
        let steps = "One more function was renamed. ".repeat(20);
        let reason = "The bank allows one session.\n\nSo we cannot write in parallel, because a \
            second login ends the first.";
        let body = format!("Writes go to a queue. {steps}\n\n{reason}\n\n{steps}");
        let quote = explanation("Queue writes", &body, false).unwrap().quote;
        assert!(quote.ends_with(&reason.replace("\n\n", " ")));
        assert!(quote.len() < 400 && !quote.contains("queue"));
    }

    #[test]
    fn what_lasts_is_worth_more_than_a_bare_reason_however_long() {
        let bare = "The total was wrong because the loop began at the second row. ";
        assert_eq!(merit_of(&bare.repeat(20)), 0.0);
        let lasting = "We tried a lock on each row, but the bank cannot take two sessions at once.";
        assert!(merit_of(lasting) > LEAST_MERIT);
        assert!(merit_of(&format!("For now, {lasting}")) < merit_of(lasting));
    }

    #[test]
    fn a_revert_counts_only_if_it_says_why() {
        let why = "Pooling broke transfers, since the proxy hands one session to many clients.";
        assert!(explanation("Revert \"Pool\"", why, true).is_some());
        assert!(explanation("Revert \"Pool\"", "It broke the build.", true).is_none());
    }

    proptest::proptest! {
        #[test]
        fn any_message_can_be_read(
            body in "(because |we tried |é|word |```|- |## |[ \n\t`.:#<>]){0,60}"
        ) {
            explanation("", &body, true);
        }
    }
}
