//! Weighs how likely a user's words are to hold beyond their conversation.
//!
//! Nearly all that people type steers the work in hand: a question, a report, "now commit that".
//! What lasts tends to say how things should be, in general, and why. So a passage gains for each
//! sort of cue that its statements have, and loses for each sign of the work in hand. One cue alone
//! is seldom enough to be offered, unless it comes up in several conversations.

use super::cues::{Cue, Cues};
use super::prose;
use crate::base::text::{clip, one_line};
use crate::index::terms;
use crate::model::markdown::sentences_of;
use crate::ops::learn::candidate::Reason;

const QUOTE_BYTES: usize = 420;
/// What weighs less than this is nearly always about the work in hand.
pub const LEAST_OFFERED_WEIGHT: f64 = 2.0;
/// With less, repetition could not raise it far enough to be offered.
const LEAST_KEPT_WEIGHT: f64 = 1.0;
/// A rule with this weight is worth a question at the end of the turn, as a correction is.
const WEIGHT_OF_A_CLEAR_RULE: f64 = 5.0;
const FEWEST_WORDS: usize = 4;
/// A longer message is a specification or a paste more often than not.
const LONG_MESSAGE_BYTES: usize = 900;

const GAINS: [(Cue, f64); 9] = [
    (Cue::Standing, 4.0),
    (Cue::General, 2.0),
    (Cue::Practice, 2.0),
    (Cue::Should, 1.5),
    (Cue::Prohibition, 1.5),
    (Cue::Preference, 1.5),
    (Cue::Correction, 1.5),
    (Cue::Reason, 1.5),
    (Cue::Alternative, 1.0),
];
const LOSSES: [(Cue, f64); 5] = [
    (Cue::Passing, 1.0),
    (Cue::Chore, 1.25),
    (Cue::Report, 1.5),
    (Cue::Doubt, 1.0),
    (Cue::Review, 1.0),
];

/// What the user was answering.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// Nothing: the conversation begins with this.
    Opening,
    Answer,
    Interruption,
    Refusal,
}

pub struct Verdict {
    /// The best passage, if any is worth keeping.
    pub passage: Option<Passage>,
    pub is_correction: bool,
}

pub struct Passage {
    pub text: String,
    pub reason: Reason,
    pub weight: f64,
}

struct Sentence<'a> {
    text: &'a str,
    cues: Cues,
    is_question: bool,
}

pub fn message(typed: &str, setting: Setting) -> Verdict {
    let paragraphs = paragraphs(typed);
    let paragraphs = Vec::from_iter(paragraphs.iter().map(|it| sentences(it)));
    let mut best: Option<Passage> = None;
    for paragraph in &paragraphs {
        for first in 0..paragraph.len() {
            let (passage, is_last) = passage_from(&paragraph[first..], setting);
            if best
                .as_ref()
                .is_none_or(|best| passage.weight > best.weight)
            {
                best = Some(passage);
            }
            if is_last {
                break;
            }
        }
    }
    if let Some(best) = &mut best {
        best.weight -= loss_by_form(typed, setting);
        best.text = with_surroundings(&best.text, &one_line(typed));
    }
    let opening = paragraphs.first().map(Vec::as_slice).unwrap_or_default();
    let is_clear_rule = best
        .as_ref()
        .is_some_and(|it| it.weight >= WEIGHT_OF_A_CLEAR_RULE);
    let is_correction =
        setting != Setting::Opening && (is_clear_rule || corrects(opening, setting));
    if let Some(best) = best.as_mut().filter(|_| is_correction) {
        // It may be as short as "Don't use npm, use pnpm".
        best.weight = best.weight.max(LEAST_OFFERED_WEIGHT);
        if setting == Setting::Answer && !is_clear_rule {
            best.reason = Reason::Correction;
        }
    }
    Verdict {
        passage: best.filter(|best| best.weight >= LEAST_KEPT_WEIGHT),
        is_correction,
    }
}

/// What the whole message says about the worth of any passage in it.
fn loss_by_form(typed: &str, setting: Setting) -> f64 {
    let mut loss = 0.0;
    if typed.len() > LONG_MESSAGE_BYTES {
        loss += 1.5;
    }
    // People paste what another model told them, which is full of "always" and "should".
    let marks_of_a_model = ["**", "—", "→", "←", "\n* "];
    if typed.len() > QUOTE_BYTES / 2 && marks_of_a_model.iter().any(|mark| typed.contains(mark)) {
        loss += 4.0;
    }
    // A first message, or a slash command, sets a task.
    if setting == Setting::Opening || typed.starts_with('/') {
        loss += 0.5;
    }
    loss
}

/// A short message is quoted whole, since its other lines say what it is about. In a long one, what
/// follows a short passage is often the list that it announces.
fn with_surroundings(passage: &str, message: &str) -> String {
    if message.len() <= QUOTE_BYTES {
        return message.to_owned();
    }
    match message.find(passage) {
        Some(start) if passage.len() < QUOTE_BYTES / 2 => {
            clip(&message[start..], QUOTE_BYTES).into_owned()
        }
        _ => passage.to_owned(),
    }
}

/// Each item of a list is a paragraph too.
fn paragraphs(typed: &str) -> Vec<String> {
    let mut paragraphs = vec![String::new()];
    for line in typed.lines() {
        if line.trim().is_empty() || prose::is_list_item(line) {
            paragraphs.push(String::new());
        }
        if let Some(last) = paragraphs.last_mut() {
            *last += line;
            *last += " ";
        }
    }
    let paragraphs = paragraphs.iter().map(|paragraph| one_line(paragraph));
    paragraphs.filter(|it| !it.is_empty()).collect()
}

fn sentences(paragraph: &str) -> Vec<Sentence<'_>> {
    let sentence = |text| {
        let cues = Cues::of(text);
        let is_question = str::contains(text, '?') || cues.has(Cue::Question);
        Sentence {
            text,
            cues,
            is_question,
        }
    };
    sentences_of(paragraph).into_iter().map(sentence).collect()
}

/// As many sentences as fit a quote, and whether they are all that there are.
fn passage_from(sentences: &[Sentence<'_>], setting: Setting) -> (Passage, bool) {
    let mut text = String::new();
    let mut taken = 0;
    for sentence in sentences {
        if taken > 0 && text.len() + sentence.text.len() > QUOTE_BYTES {
            break;
        }
        text += sentence.text;
        text += " ";
        taken += 1;
    }
    let cues = Tally::of(&sentences[..taken]);
    let reason = match setting {
        Setting::Refusal => Reason::Refusal,
        Setting::Interruption => Reason::Correction,
        Setting::Answer if cues.stated.has(Cue::Correction) => Reason::Correction,
        _ if cues.stated.has(Cue::Standing) => Reason::Rule,
        _ if cues.stated.has(Cue::Preference) => Reason::Preference,
        _ => Reason::Rule,
    };
    let passage = Passage {
        weight: cues.weight(&text, setting),
        text: clip(text.trim_end(), QUOTE_BYTES).into_owned(),
        reason,
    };
    (passage, taken == sentences.len())
}

/// The cues of a passage, by the sort of sentence that has them.
#[derive(Default)]
struct Tally {
    all: Cues,
    /// In a plain statement.
    stated: Cues,
    /// In a request that is put as a question, or in a statement that is hedged.
    suggested: Cues,
    asks: bool,
}

impl Tally {
    fn of(sentences: &[Sentence<'_>]) -> Tally {
        let mut tally = Tally::default();
        for Sentence {
            cues, is_question, ..
        } in sentences
        {
            tally.all.add(*cues);
            if *is_question && !cues.has(Cue::Request) {
                tally.asks = true;
            } else if *is_question || cues.has(Cue::Doubt) || cues.has(Cue::Report) {
                tally.suggested.add(*cues);
            } else {
                tally.stated.add(*cues);
            }
        }
        tally
    }

    fn weight(&self, text: &str, setting: Setting) -> f64 {
        let mut weight = 0.0;
        for (cue, gain) in GAINS {
            if self.stated.has(cue) {
                weight += gain;
            } else if self.suggested.has(cue) {
                weight += gain * 0.6;
            }
        }
        let words = text.split_whitespace().count();
        if weight == 0.0 || words < FEWEST_WORDS {
            return 0.0;
        }
        // "Always rebase before you open a PR" is a rule about chores, and no chore.
        let share = if self.stated.has(Cue::Standing) {
            0.4
        } else {
            1.0
        };
        for (cue, loss) in LOSSES {
            if self.all.has(cue) {
                weight -= loss * share;
            }
        }
        // "If the lock is held, we should wait" describes a behaviour, and not one change.
        if self.stated.has(Cue::Condition) && self.stated.has(Cue::Should) {
            weight += 0.75;
        }
        // "Don't do that" cannot be understood later, while an explanation takes some words.
        weight += match terms::vocabulary(text).len() {
            0..=2 => -2.0,
            3..=4 => -1.0,
            5..=13 => 0.0,
            _ => 0.5,
        };
        if matches!(setting, Setting::Refusal | Setting::Interruption) {
            weight += 0.75;
        }
        if self.asks {
            weight -= 0.5;
        }
        // People who write this much say "I", "we" or "you". A pasted review does not.
        if words > 25 && !self.all.has(Cue::Personal) {
            weight -= 2.0;
        }
        weight
    }
}

/// Whether a message opens by setting the agent right, and says enough to learn from.
fn corrects(opening: &[Sentence<'_>], setting: Setting) -> bool {
    let Tally { all, stated, .. } = Tally::of(opening);
    let words: usize = opening
        .iter()
        .map(|it| it.text.split_whitespace().count())
        .sum();
    let has_any = |cues: &[Cue]| cues.iter().any(|cue| stated.has(*cue));
    let says_how = has_any(&[
        Cue::Prohibition,
        Cue::Preference,
        Cue::Alternative,
        Cue::Practice,
        Cue::Should,
        Cue::Standing,
    ]);
    let is_told_off = stated.has(Cue::Correction) && (says_how || !all.has(Cue::Thanks));
    let objects = match setting {
        Setting::Refusal | Setting::Interruption => says_how,
        _ => {
            stated.has(Cue::Prohibition)
                || stated.has(Cue::Preference) && stated.has(Cue::Alternative)
        }
    };
    let is_for_the_moment = all.has(Cue::Passing) || all.has(Cue::Chore);
    words >= FEWEST_WORDS && (is_told_off || objects) && !is_for_the_moment
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weight(typed: &str) -> f64 {
        message(typed, Setting::Answer)
            .passage
            .map_or(0.0, |it| it.weight)
    }

    #[test]
    fn what_is_meant_to_last_outweighs_the_work_in_hand() {
        let in_order = [
            "Never mock the clock, because the scheduler reads it twice.",
            "We use pnpm here instead of npm.",
            "Maybe we should use pnpm for the installs instead, because npm is too slow",
            "I ran it and it should be there, but I still don't see it.",
        ];
        for pair in in_order.windows(2) {
            assert!(weight(pair[0]) > weight(pair[1]), "{pair:?}");
        }
        let pasted = format!(
            "We should **always** retry. {}",
            "It is a fine design. ".repeat(20)
        );
        assert!(weight(&pasted) < weight(&pasted.replace("**", "")));
        for passing in [
            "shouldnt we always retry",
            "It prints \"you must never retry\" at the end",
            "Should we always retry?",
            "Commit this and push.",
            "`never always must` is the name",
        ] {
            assert_eq!(weight(passing), 0.0, "{passing}");
        }
    }

    #[test]
    fn a_correction_sets_the_agent_right_and_says_how() {
        use Setting::{Answer, Opening, Refusal};
        for (typed, setting, is_correction) in [
            ("No, we use pnpm in here.", Answer, true),
            ("That's wrong: amounts are in cents.", Answer, true),
            ("Don't use unwrap, return the error instead.", Answer, true),
            ("Use the logger for that", Refusal, true),
            ("Use the logger for that", Answer, false),
            ("No, we use pnpm in here.", Opening, false),
            ("No, thanks, that's all", Answer, false),
            ("i already told u to mock it", Answer, true),
            ("DO NOT USE DEFAULTS, fail fast", Answer, true),
            ("use bun fs instead of node fs", Answer, true),
            ("No.", Answer, false),
            ("No problem, that all looks good.", Answer, false),
            ("No, skip the lint for now.", Answer, false),
            ("Is that wrong on Windows?", Refusal, false),
        ] {
            assert_eq!(
                message(typed, setting).is_correction,
                is_correction,
                "{typed}"
            );
        }
    }
}
