//! The words of a question that ask, and say nothing of what is asked about.
//!
//! A word is part of the frame by its place. "Handle" is in "how do we handle errors?", and is not
//! in "who closes the file handle?". Each list below has phrases with a `|` between them.

use crate::index::terms::is_stop_word;
use crate::model::Kind;

const PERSONS: &str = "i|we|you|me|us|let";
const QUESTION_WORDS: &str = "what|how|why|which|where|when|who";
/// What may stand between a person and their verb. Single letters are the ends of contractions.
const AUXILIARIES: &str = "do|does|did|don|doesn|didn|am|is|are|was|were|isn|aren|be|been|have|\
    has|had|haven|should|shouldn|would|could|can|will|might|must|not|t|m|s|d|re|ve|ll|just|ever|\
    already|usually|currently|normally|typically|generally|originally|actually|really|still|also|\
    now|first|please";

/// Verbs that lead on to another.
const LEADING_VERBS: &str = "going to|about to|need to|needs to|want to|like to|have to|plan to|\
    planning to|planning on|intend to|try to|trying to|decide to|decided to|choose to|chose to|\
    opt to|agree to|thinking of|thinking about|end up|ended up|to";
/// Verbs that go with any subject.
const EMPTY_VERBS: &str = "go with|go for|go about|went with|deal with|dealing with|work on|\
    working on|work with|decide|decided|choose|chose|chosen|pick|picked|settle on|settled on|\
    agree|agreed|opt for|opted for|handle|handled|handling|manage|approach|treat|use|used|using|\
    need|want|know|learn|learned|learnt|remember|recall|remind|tell|explain|help|think|wonder|\
    wondering|say|said|adding|making|writing|creating|implementing|changing|setting up";
/// Verbs that are as empty after a leading one: "I am going to add".
const VERBS_OF_WORK: &str = "add|make|write|create|implement|change|start|put|get|set up";
/// Verbs that follow a question word with no person: "what went wrong".
const IMPERSONAL_VERBS: &str =
    "went wrong|go wrong|goes wrong|decided|chosen|agreed|learned|learnt|known|happened|happens";
/// The last words of "how are errors handled?".
const CLOSING_VERBS: &str = "handled|done|decided|chosen|managed|work|used";
/// The first and the last word of "the retry decision".
const ARTICLES: &str = "the|that|our|my";
const TYPES: &str = "decision|lesson|convention|entry|note";

const OPENING_VERBS: &str = "remind me|tell me|show me|help me|explain|please|let s";
/// What a question calls its answer before it names its subject: "is there a rule for".
const NOUNS: &str = "policy|rule|rules|convention|conventions|approach|stance|position|decision|\
    decisions|plan|strategy|guidance|guideline|guidelines|gotcha|gotchas|lesson|lessons|pitfall|\
    pitfalls|problem|problems|issue|issues|notes|thoughts|advice|reason|reasons|reasoning|\
    rationale|anything|something|way|story|deal|practice|process|tips|mistake|mistakes";
const ADJECTIVES: &str = "known|best|right|usual|preferred|current|standard";
const CLOSING_WORDS: &str = "make|made|far|exist|recorded|follow|taken";
const PREPOSITIONS: &str = "on|about|for|with|around|regarding|behind|of|to|when|in|i|we";

/// The words of a frame that tell which type of entry is wanted.
const WISHES: [(Kind, &str); 3] = [
    (
        Kind::Decision,
        "decide|decided|decision|decisions|choose|chose|chosen|pick|picked|settle|settled|agree|\
         agreed|opt|opted|rationale",
    ),
    (
        Kind::Lesson,
        "wrong|learn|learned|learnt|lesson|lessons|gotcha|gotchas|pitfall|pitfalls|mistake|\
         mistakes",
    ),
    (
        Kind::Convention,
        "convention|conventions|rule|rules|policy|guideline|guidelines",
    ),
];

pub struct Frame {
    /// For each word of the question, whether it belongs to the frame.
    pub holds: Vec<bool>,
    /// The positions of the other verbs that follow a person, as "store" does in "how do we store
    /// images?". They belong to the subject, but say less of it than what follows them.
    pub verbs: Vec<usize>,
    pub wanted: Option<Kind>,
}

impl Frame {
    /// Takes the words in lower case. An empty one stands for a word that must be kept.
    pub fn of(words: &[&str]) -> Frame {
        let mut holds = vec![false; words.len()];
        let mut verbs = Vec::new();
        for start in 0..words.len() {
            let Clause { length, verb } = Clause::at(&words[start..]);
            holds[start..start + length].fill(true);
            verbs.extend(verb.map(|position| start + position));
        }
        mark_opening(words, &mut holds);
        if let ([first, .., last], Some(is_held)) = (words, holds.last_mut()) {
            *is_held |= is_among(first, QUESTION_WORDS) && is_among(last, CLOSING_VERBS);
            *is_held |= words.len() > 2 && is_among(first, ARTICLES) && is_among(last, TYPES);
        }

        let framing = words.iter().zip(&holds).filter(|(_, is_held)| **is_held);
        let wanted = framing.filter_map(|(word, _)| wish_of(word)).next();
        Frame {
            holds,
            verbs,
            wanted,
        }
    }

    /// The position of the first word after a frame that opens the question.
    pub fn subject_start(&self, words: &[&str]) -> Option<usize> {
        let is_subject = |at: &usize| !self.holds[*at] && !is_stop_word(words[*at]);
        let start = (0..words.len()).find(is_subject)?;
        self.holds[..start].contains(&true).then_some(start)
    }
}

/// Such as "we decide", "I am going to add" or "what went wrong".
#[derive(Default)]
struct Clause {
    /// How many of its words are frame.
    length: usize,
    /// The position of its verb, if that is not.
    verb: Option<usize>,
}

impl Clause {
    fn at(words: &[&str]) -> Clause {
        let is_person = is_among(words[0], PERSONS);
        if !is_person && !is_among(words[0], QUESTION_WORDS) {
            return Clause::default();
        }
        let (mut next, mut length) = (1, 0);
        loop {
            if let Some(leading) = phrase_at(&words[next..], LEADING_VERBS) {
                next += leading;
                length = next;
            } else if let Some(auxiliary) = phrase_at(&words[next..], AUXILIARIES) {
                next += auxiliary;
            } else {
                break;
            }
        }
        let (rest, has_lead) = (&words[next..], length > 0);
        let empty_verb = if has_lead {
            phrase_at(rest, EMPTY_VERBS).or_else(|| phrase_at(rest, VERBS_OF_WORK))
        } else if is_person {
            phrase_at(rest, EMPTY_VERBS)
        } else {
            phrase_at(rest, IMPERSONAL_VERBS)
        };
        Clause {
            length: empty_verb.map_or(length, |verb| next + verb),
            verb: (empty_verb.is_none() && (is_person || has_lead)).then_some(next),
        }
    }
}

/// Marks "remind me" and "what is our policy on", as long as no subject has come before them.
fn mark_opening(words: &[&str], holds: &mut [bool]) {
    let mut next = 0;
    while next < words.len() {
        let rest = &words[next..];
        // A bare "rules for caching" may be the very title that is sought.
        let noun = (next > 0 || rest[0] == "anything").then(|| noun_length(rest));
        let is_lone_word = words.len() == 1;
        match phrase_at(rest, OPENING_VERBS).or(noun.flatten()) {
            Some(length) if !is_lone_word => {
                holds[next..next + length].fill(true);
                next += length;
            }
            _ if holds[next] || is_stop_word(rest[0]) => next += 1,
            _ => return,
        }
    }
}

/// The length of "best way to" or "gotchas with", or of all the rest if that is as empty as
/// "decisions have been made so far".
fn noun_length(words: &[&str]) -> Option<usize> {
    let adjective = phrase_at(words, ADJECTIVES).unwrap_or(0);
    let (noun, rest) = words[adjective..].split_first()?;
    let is_empty = |word: &&str| {
        is_stop_word(word) || is_among(word, EMPTY_VERBS) || is_among(word, CLOSING_WORDS)
    };
    if wish_of(noun).is_some() && is_among(noun, NOUNS) && rest.iter().all(is_empty) {
        return Some(words.len());
    }
    let preposition = phrase_at(rest, PREPOSITIONS).filter(|_| is_among(noun, NOUNS))?;
    Some(adjective + 1 + preposition)
}

fn wish_of(word: &str) -> Option<Kind> {
    let wish = WISHES.into_iter().find(|(_, words)| is_among(word, words));
    wish.map(|(kind, _)| kind)
}

/// The length of the first phrase of a list with which the words begin.
fn phrase_at(words: &[&str], list: &str) -> Option<usize> {
    list.split('|').find_map(|phrase| {
        let mut length = 0;
        for word in phrase.split(' ') {
            if words.get(length) != Some(&word) {
                return None;
            }
            length += 1;
        }
        Some(length)
    })
}

fn is_among(word: &str, list: &str) -> bool {
    list.split('|').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subject(question: &str) -> String {
        let words = Vec::from_iter(question.split(' '));
        let kept = words.iter().zip(Frame::of(&words).holds);
        let kept = kept.filter(|(word, is_held)| !is_held && !is_stop_word(word));
        Vec::from_iter(kept.map(|(word, _)| *word)).join(" ")
    }

    #[test]
    fn the_usual_ways_to_ask_leave_only_the_subject() {
        for question in [
            "what did we decide about refunds",
            "how do we handle refunds",
            "i am going to add refunds",
            "i m about to work on refunds",
            "why didn t we go with refunds",
            "what went wrong with refunds",
            "how are refunds handled",
            "how to handle refunds",
            "what s our policy on refunds",
            "are there any known pitfalls around refunds",
            "remind me why we chose refunds",
            "can you help me with refunds",
            "refunds what was decided",
            "the refunds decision",
        ] {
            assert_eq!(subject(question), "refunds", "{question}");
        }
    }

    #[test]
    fn the_same_words_are_kept_where_they_are_the_subject() {
        for (question, kept) in [
            ("who closes the file handle", "closes file handle"),
            ("what did we decide about error handling", "error handling"),
            ("why did we choose go", "go"),
            ("how do we plan sprints", "plan sprints"),
            ("how do i start the worker", "start worker"),
            ("what are the firewall rules for", "firewall rules"),
            ("add a decision log", "add decision log"),
            ("explain", "explain"),
        ] {
            assert_eq!(subject(question), kept);
        }
    }

    #[test]
    fn only_the_frame_says_which_type_is_wanted() {
        let wanted = |question: &str| Frame::of(&Vec::from_iter(question.split(' '))).wanted;
        assert_eq!(wanted("what did we decide"), Some(Kind::Decision));
        assert_eq!(wanted("what went wrong with refunds"), Some(Kind::Lesson));
        assert_eq!(wanted("any gotchas"), Some(Kind::Lesson));
        assert_eq!(wanted("what are our rules"), Some(Kind::Convention));
        assert_eq!(subject("what decisions have been made so far"), "");
        assert_eq!(wanted("how do we handle wrong totals"), None);
    }
}
