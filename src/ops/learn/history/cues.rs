//! The English words that show what kind of thing a sentence of a commit's message says.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::base::text::Phrases;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cue {
    /// Another way was tried or weighed.
    Alternative,
    /// What looks like a mistake is meant, or its price is accepted.
    Intent,
    /// What another way would have led to.
    Counterfactual,
    Constraint,
    Trap,
    /// Something outside the project, which reading its code cannot teach.
    Outside,
    /// What is at stake is more than convenience.
    Stakes,
    /// It is a matter of taste, or of a few lines.
    Taste,
    /// How something behaves, in the present tense.
    Behaviour,
    Reason,
    Contrast,
    /// Something went wrong. That is what a revert has to say, and every fix does.
    Harm,
    /// It will not hold for long, or its author is not sure.
    Passing,
    /// It tells of tidying, or of the work and not of the code.
    Chore,
    /// It tells how things were before the commit.
    Past,
}

/// The phrases of each, with commas between them.
const PHRASES: [(Cue, &str); 15] = [
    (
        Cue::Alternative,
        "alternatively, an alternative is, the alternative, alternatives, alternative approach, \
        alternative would, another option, another approach, other option, other approach, \
        other options, i tried, we tried, also tried, was tried, also considered, we considered, \
        i considered using, could instead, could have used, we could have, i could have, tempting, \
        the obvious, opted to, opted for, opted not, we chose, i chose, was chosen, \
        decided against, decided not, decided to avoid, we decided, first attempt, \
        initial attempt, previous attempt, experimented, might think, might seem, may seem, \
        not an option, only viable, the only way, only way we",
    ),
    (
        Cue::Intent,
        "disadvantage, the cost is, performance hit, deliberately, deliberate, intentionally, \
        is intentional, on purpose, purposely, by design, trade off, tradeoff, trade offs, \
        tradeoffs, downside, downsides, drawback, at the cost of, at the expense of, not worth, \
        isn't worth, worth it, worth the, is acceptable, a compromise, we don't want, \
        we do not want, our policy, outweigh, outweighs, lesser evil",
    ),
    (
        Cue::Counterfactual,
        "would require, would break, would mean, would need, would have to, would make, would add, \
        would force, would be too, would not work, wouldn't work, won't work, otherwise, if we, \
        doing so, not enough, isn't enough, not sufficient, we could, one could, ideally, \
        in theory, in principle, naive, naively, decided",
    ),
    (
        Cue::Constraint,
        "must, cannot, can't, can not, we have to, has to, not allowed, not possible, \
        provide a way, impossible, no way to, no way of, no way for, does not support, \
        doesn't support, do not support, don't support, not supported, not guaranteed, \
        no guarantee, only works, not safe, invariant, requires that, backward compatibility, \
        backwards compatibility, limitation, rely on, relies on, it is important, it's important, \
        forbids, mandates, does not allow, doesn't allow, not portable, does not work, \
        doesn't work, should never",
    ),
    (
        Cue::Trap,
        "turns out, turned out, surprising, surprisingly, subtle, subtly, subtlety, deadlock, \
        deadlocks, workaround, work around, works around, quirk, quirks, unfortunately, caveat, \
        footgun, gotcha, pitfall, beware, despite, contrary to, undocumented, undefined behavior, \
        undefined behaviour, unsound, in the wild, counterintuitive",
    ),
    (
        Cue::Outside,
        "windows, macos, linux, freebsd, android, ios, kernel, posix, rfc, spec, specification, \
        browser, browsers, safari, firefox, chrome, compilers, gcc, clang, msvc, glibc, musl, \
        libc, third party, standard library, operating system, some servers, some clients, \
        some platforms, some systems, distros, downstream, older versions, in production",
    ),
    (
        Cue::Stakes,
        "corrupt, corrupted, corruption, corrupting, data loss, race, races, racy, concurrent, \
        concurrently, atomic, atomically, security, attacker, vulnerability, compatible, \
        compatibility, breaking change, would break, thread safe, starvation, invalidate, \
        ordering, protocol",
    ),
    (
        Cue::Taste,
        "tedious, inconvenient, convenient, cleaner, nicer, ugly, verbose, boilerplate, helper, \
        my feeling, i feel, feel strongly, wouldn't matter, doesn't matter, insignificant, \
        for consistency, more readable, seemed, probably, perhaps, refactor, duplication",
    ),
    (
        Cue::Behaviour,
        "silently, on some, on older, always, never, assumes, expects, ignores, rejects, requires, \
        treats, guarantees, in practice, even though, even if, even when, note that",
    ),
    (
        Cue::Reason,
        "because, since, so that, so we, so it, so the, to avoid, to prevent, due to, the reason, \
        rationale, therefore, thus, hence, which means, this means, that's why, is why, \
        in order to, as it, the reasons, as they",
    ),
    (
        Cue::Contrast,
        "instead, rather than, in favor of, in favour of",
    ),
    (
        Cue::Harm,
        "broke, breaks, broken, breakage, caused, causes, causing, regression, regressions, \
        regressed, fails, failed, failures, crash, crashes, hang, hangs, slower, leak, leaks, \
        incompatible",
    ),
    (
        Cue::Passing,
        "for now, not clear yet, work yet, later pr, future fix, if it turns out, temporarily, \
        for the time being, follow up, followup, todo, next commit, subsequent commit, \
        subsequent commits, later commit, future commit, future pr, separate pr, next release, \
        in preparation, not sure, unsure, don't know, no idea, i guess, hopefully, maybe, i hope, \
        let's see, let's try, will be removed, revisit, investigate, not yet, for some reason, \
        asap, at the moment, we may want, might want",
    ),
    (
        Cue::Chore,
        "dead code, cannot be reached, cannot be called, no need for, as discussed, this branch, \
        typo, typos, unused, redundant, no longer needed, no longer necessary, no longer used, \
        lint, linter, clippy, readability, oversight, forgot, by mistake, thanks, review, \
        reviewer, rebase, merge conflict, conflicted, add a test, adds a test, added a test, \
        regression test, changelog, documentation, docs, we document, wording, error message, \
        i noticed, i'd like, remove the workaround, remove the work around, undoes, \
        not a breaking change, ci",
    ),
    (
        Cue::Past,
        "presently, in the past, the current, previously, the issue was, the problem was, \
        this test, before this, prior to this, used to, until now, currently, this fixes, fixes a, \
        fix this, the bug, incorrectly, wrongly, accidentally, mistakenly",
    ),
];

/// Its words, and what it shows.
type Phrase = (Vec<&'static str>, Cue);

/// The phrases by their first words, so that a whole history can be read quickly.
static BY_FIRST_WORD: LazyLock<HashMap<&str, Vec<Phrase>>> = LazyLock::new(|| {
    let mut by_first_word: HashMap<_, Vec<_>> = HashMap::new();
    for (cue, phrases) in PHRASES {
        for phrase in phrases.split(", ") {
            let words = Vec::from_iter(phrase.split(' '));
            by_first_word
                .entry(words[0])
                .or_default()
                .push((words, cue));
        }
    }
    by_first_word
});

/// What is in backticks is code, and says nothing.
pub fn cues(sentence: &str) -> Vec<Cue> {
    let prose = Vec::from_iter(sentence.split('`').step_by(2)).join(" code ");
    let prose = Phrases::of(&prose);
    let words = Vec::from_iter(prose.words());
    let mut cues = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let phrases = BY_FIRST_WORD.get(word).into_iter().flatten();
        let fitting = phrases.filter(|(phrase, _)| words[at..].starts_with(phrase));
        // "Since 2.1" is a time, and no reason.
        let is_a_time = *word == "since"
            && (words.get(at + 1)).is_none_or(|next| next.contains(|c: char| c.is_ascii_digit()));
        cues.extend(fitting.map(|&(_, cue)| cue).filter(|_| !is_a_time));
    }
    cues
}
