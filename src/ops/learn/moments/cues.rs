//! The English phrases by which a sentence is weighed.
//!
//! Phrases are separated by commas, and match whole words in any case, with or without their
//! apostrophes. `^` stands for the start of a sentence or a clause, after fillers such as "hmm".

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::base::text::is_among;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// It says outright that this is meant to last.
    Standing,
    /// It speaks of all cases.
    General,
    /// It tells how things are done here, or what was decided.
    Practice,
    Should,
    Prohibition,
    Preference,
    Alternative,
    /// It says when something applies.
    Condition,
    Reason,
    /// It tells the agent that it has got something wrong.
    Correction,
    /// It is content, even if it begins with "no".
    Thanks,
    /// It is about the work in hand.
    Passing,
    /// It is about commits, branches and reviews.
    Chore,
    /// It tells what someone saw or did.
    Report,
    Doubt,
    /// It opens as a question does. Many people leave the question mark out.
    Question,
    /// It asks for something, in the form of a question.
    Request,
    /// The writer is a person who speaks to someone.
    Personal,
    /// It reads like a review that a program wrote.
    Review,
}

const PHRASES: [(Cue, &str); 19] = [
    (
        Cue::Standing,
        "from now on, going forward, in future, in the future please, for future reference, next time, as a rule, \
        rule of thumb, the rule is, by convention, our convention, the convention, our policy, our standard, \
        ^ remember, please remember, keep in mind, note this, by design, is intentional, thats intentional, intentionally, memorize, \
        on purpose, deliberate, deliberately, ^ never, ^ always, please never, please always, should never, \
        should always, must never, must always, we never, we always, lets always, lets never, dont ever, never again, \
        i told you, how many times, ^ stop using, ^ stop adding",
    ),
    (
        Cue::General,
        "always, never, ever, everywhere, anywhere, wherever, whenever, in general, generally, every time, \
        for all, for every, for any, in all, in this repo, in this project, in this codebase, in the codebase, \
        our codebase, consistent, consistently, consistency, by default, only one, only ever, at all times, \
        source of truth, in any case, regardless, no matter, guarantee, principle, overriding, philosophy, invariant, any time, anytime, all tests, any new, all new, in our code",
    ),
    (
        Cue::Practice,
        "we use, we also use, we are using, were using, we dont use, we do not use, we dont support, we dont want, \
        we do not want, we dont need, we dont care, we only, to agents md, to claude md, into agents md, into claude md, to gemini md, we cant, we cannot, we keep, we decided, \
        we agreed, we chose, weve found, we found that, we rely, we dont do, we dont allow, this project uses, \
        this repo uses, the idea is, the idea was, the goal is, the point is, the intention, the intent is, \
        the goal, the whole point, the purpose, is meant to, are meant to, is supposed to, is acceptable, is expected, is deprecated, is legacy, \
        is generated, are generated, belongs in, belong in, lives in, live in, backwards compatibility, \
        backward compatibility, backwards compatible",
    ),
    (
        Cue::Should,
        "should, must, has to, have to, needs to, need to be, make sure, ensure, ought",
    ),
    (
        Cue::Prohibition,
        "^ dont, ^ do not, please dont, please do not, lets not, avoid, should not, shouldnt, \
        must not, mustnt, not allowed, no need to, ^ stop",
    ),
    (
        Cue::Preference,
        "prefer, preferred, preferably, id rather, i would rather, i dont like, i do not like, i hate, \
        i dislike, not a fan, i dont want, i do not want, ideally, we want, id like to see, its better, better not to, better to, way nicer, is important, more important,  ^ use, please use, lets use",
    ),
    (Cue::Alternative, "instead, rather than, ^ not"),
    (
        Cue::Condition,
        "^ if, ^ when, only if, only when, unless, in that case, as long as",
    ),
    (
        Cue::Reason,
        "because, since, otherwise, so that, the reason, that way, this way, thats why, as it, as they, as we, as the, given the, given that, due to, which means, trade off, tradeoff, the problem with, the problem is, so we can, so we dont, so it doesnt, so users,  \
        or else, too slow, too expensive, too much, too many, easier to, harder to, hard to, to avoid, \
        to prevent, to keep, to save, confusing, misleading, risk, breaks, would break, will break",
    ),
    (
        Cue::Correction,
        "^ no ^, ^ no dont, ^ no we, ^ no use, ^ no thats, ^ no the, ^ no it, ^ no you, ^ nope, ^ nah, \
        ^ wrong, thats wrong, is wrong, youre wrong, you are wrong, not correct, incorrect, thats not, \
        that is not, not what i, i said, told you, ^ no i mean, no reason to, i asked for, you forgot, you missed, you broke, \
        you shouldnt, you should not, you should have used, why did you, why are you, theres already, \
        there is already, we already have, stop doing, stop using, stop adding",
    ),
    (
        Cue::Thanks,
        "thanks, thank you, thats all, thats it, thats fine, its fine, perfect, looks good, all good, nothing else",
    ),
    (
        Cue::Passing,
        "for now, right now, this time, for this one, just yet, later, today, tomorrow, yesterday, \
        this pr, this branch, the branch, this session, the plan, next step, follow up, followup, go ahead, \
        continue, proceed, ^ then, ^ first, ^ now, ^ next, quickly, quick, dont worry, not worry, nevermind, \
        the above, currently, want to add, can you add, can you also, lets say, try it, this one, that one, option",
    ),
    (
        Cue::Chore,
        "^ commit, commit this, commit it, commit and, and commit, ^ push, and push, rebase, rebasing, \
        merge conflict, merge conflicts, conflicts, merged, pr, prs, review comments, review comment, \
        feedback, create an issue, ticket, ^ review, lets review, take a look, have a look, look at, \
        investigate, ^ check, double check, check if, to make sure, debug, https, http",
    ),
    (
        Cue::Report,
        "i see, im seeing, i am seeing, we are seeing, seeing, i dont see, i cant see, i get, im getting, \
        i got, i did, i just, ive just, i ran, i tried, i noticed, ive noticed, i have a, i made, i was, \
        we just, still, seems, seem, looks like, happened, doesnt work, didnt work, not working, is failing, \
        are failing, it failed, that failed, didnt, wasnt, would have expected, should have, should be there, \
        should work, should be fine, should be ok, should be good, should now, should be done, apparently",
    ),
    (
        Cue::Doubt,
        "maybe, perhaps, i wonder, wondering, i guess, not sure, i dont know, might, probably, possibly, \
        i assume, what if, what about, how about, what do you think, thoughts, i thought, im confused, \
        i dont understand, or should, or do we",
    ),
    (
        Cue::Question,
        "^ shouldnt we, ^ shouldnt the, ^ shouldnt it, ^ should we, ^ should i, ^ why, ^ how do, ^ how can, \
        ^ what is, ^ whats, ^ is it, ^ is there, ^ are there, ^ do we, ^ does it, ^ can we, ^ can you, ^ could we, ^ could you",
    ),
    (
        Cue::Request,
        "^ can we, ^ could we, ^ can you, ^ could you, ^ cant we, ^ why dont you",
    ),
    (
        Cue::Personal,
        "i, im, id, ive, ill, we, weve, wed, lets, our, us, you, your, youre, please, me, my",
    ),
    (
        Cue::Review,
        "^ consider, could lead to, can lead to, this means, this could, this can cause, potentially, \
        severity, suggestion, suggested, recommended, recommendation, silently, the function, this function, \
        the test, this test, the comment, the docstring, for clarity, maintainability",
    ),
];

/// Words that may stand before the real start of a sentence.
const FILLERS: &str = "hmm hm mh um umm uh oh ah ok okay yes yeah yep well so and but also please just wait \
    actually sorry cool great alright";

/// The cues in one sentence.
#[derive(Clone, Copy, Default)]
pub struct Cues(u32);

impl Cues {
    pub fn of(sentence: &str) -> Cues {
        static MATCHER: LazyLock<(AhoCorasick, Vec<Cue>)> = LazyLock::new(|| {
            let (mut phrases, mut cues) = (Vec::new(), Vec::new());
            for (cue, list) in PHRASES {
                phrases.extend(list.split(',').map(|phrase| format!(" {} ", phrase.trim())));
                cues.resize(phrases.len(), cue);
            }
            (
                AhoCorasick::new(phrases).expect("they are few and short"),
                cues,
            )
        });
        let (matcher, cues) = &*MATCHER;
        let mut found = Cues::default();
        for hit in matcher.find_overlapping_iter(&spelled_for_matching(sentence)) {
            found.0 |= 1 << cues[hit.pattern().as_usize()] as u32;
        }
        found
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 & (1 << cue as u32) != 0
    }

    pub fn add(&mut self, more: Cues) {
        self.0 |= more.0;
    }
}

/// Lower-case words with a space around each, and `^` before each clause. Code and quotations are
/// left out, since their words are not the writer's.
fn spelled_for_matching(sentence: &str) -> String {
    let prose = Vec::from_iter(sentence.split(['`', '"', '“', '”']).step_by(2)).join(" ");
    let prose = prose
        .to_lowercase()
        .replace(['\'', '’'], "")
        .replace(" - ", ",")
        .replace("never mind", "nevermind");
    let mut spelled = " ".to_owned();
    for clause in prose.split([',', ';', ':', '(', '—', '!']) {
        let words = clause
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let mut is_opening = true;
        for word in words {
            if is_opening {
                spelled += "^ ";
            }
            is_opening &= is_among(word, FILLERS);
            spelled += if word == "u" { "you" } else { word };
            spelled += " ";
        }
    }
    spelled + "^ "
}
