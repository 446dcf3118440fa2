//! The small words on which a claim turns. They are listed as they are written, and looked up by
//! their stems.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::index::terms;

/// What follows "instead" and "rather" is what was not chosen. The last few are other languages'
/// "not" and "never".
const NEGATIONS: &str = "\
    never not no non none nor neither nothing nobody cannot dont doesnt didnt cant wont shouldnt \
    mustnt isnt arent avoid without stop disable forbid forbidden prohibit disallow ban deny \
    refuse instead rather rarely seldom mistake harmful obsolete deprecated nicht kein keine nie \
    niemals pas jamais nunca não niet не нет";
/// Each says, wherever it stands, that something no longer holds.
const RETRACTIONS: &str = "\
    revert reverse undo undone abandon withdraw withdrawn supersede overrule outdated formerly \
    previously";
/// Added to a statement, each narrows it or ends what it names.
const LIMITS: &str = "only unless except or remove drop cancel replace retire reject wrong";
const AFFIRMATIONS: &str = "always prefer use enable allow keep";
const CHOICES: &str = "use prefer choose chose chosen pick adopt decide switch select go went";
const DIRECTIONS: &str = "\
    from to into onto over under above below before after until than then first last only unless \
    except versus vs";
const CONJUNCTIONS: &str = "but so because since although though whereas while if when";
const PREPOSITIONS: &str = "on in at for with during upon";
const FORMS_OF_BE: &str = "is are was were be been";
const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";
/// Each word on the left of a slash is the opposite of each on its right.
const OPPOSITES: &str = "\
    before/after, above over/below under, on/off, up/down, in inside/out outside, from/to into, \
    first/last then, more most/less least fewer, min minimum/max maximum, true/false, yes/no, \
    all every/some, must required mandatory/may optional, always/sometimes, include/exclude, \
    import/export, increase raise/decrease reduce lower, add keep/remove drop delete, \
    accept allow/reject block, start begin/end, open/close, public/private, internal/external, \
    explicit/implicit, ascending/descending, high higher/low lower, fast faster/slow slower, \
    large larger big/small smaller, long longer/short shorter, new newer newest/old older oldest, \
    early earlier/late later, good better best/bad worse worst, right correct/wrong, \
    pass succeed work/fail break, show/hide, eager eagerly/lazy lazily, upgrade/downgrade, \
    upstream/downstream, encrypt/decrypt, encode/decode, stateful/stateless";
const NEGATING_PREFIXES: [&str; 11] = [
    "un", "non", "in", "im", "ir", "il", "dis", "de", "anti", "mis", "a",
];
/// Chinese, Japanese and Korean negations, which are not set off by spaces.
const UNSPACED_NEGATIONS: [&str; 10] = [
    "不",
    "没",
    "禁",
    "勿",
    "非",
    "未",
    "无",
    "ない",
    "ません",
    "않",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Says what the statement is about.
    Content,
    /// A number, or a sign such as `<`.
    Value,
    Negation,
    /// Gives the next word a role, as "from" and "before" do.
    Direction,
    /// Begins a clause.
    Conjunction,
    /// Begins a phrase that may stand anywhere in its sentence.
    Preposition,
    FormOfBe,
    Filler,
}

/// The class of a stem, if it is one of the small words.
pub fn class(stem: &str) -> Option<Class> {
    static CLASSES: LazyLock<HashMap<String, Class>> = LazyLock::new(|| {
        let lists = [
            (NEGATIONS, Class::Negation),
            (AFFIRMATIONS, Class::Filler),
            (DIRECTIONS, Class::Direction),
            (CONJUNCTIONS, Class::Conjunction),
            (PREPOSITIONS, Class::Preposition),
            (FORMS_OF_BE, Class::FormOfBe),
        ];
        let mut classes = HashMap::new();
        for (list, class) in lists {
            classes.extend(terms::sequence(list).into_iter().map(|stem| (stem, class)));
        }
        classes
    });
    CLASSES.get(stem).copied()
}

/// Whether a statement with this stem announces a choice.
pub fn is_choice(stem: &str) -> bool {
    static STEMS: LazyLock<HashSet<String>> =
        LazyLock::new(|| terms::sequence(CHOICES).into_iter().collect());
    STEMS.contains(stem)
}

pub fn is_retraction(stem: &str) -> bool {
    static STEMS: LazyLock<HashSet<String>> =
        LazyLock::new(|| terms::sequence(RETRACTIONS).into_iter().collect());
    STEMS.contains(stem)
}

pub fn is_limit(stem: &str) -> bool {
    static STEMS: LazyLock<HashSet<String>> =
        LazyLock::new(|| terms::sequence(LIMITS).into_iter().collect());
    STEMS.contains(stem)
}

/// The number that a stem spells.
pub fn number(stem: &str) -> Option<usize> {
    static STEMS: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
        terms::sequence(NUMBERS)
            .into_iter()
            .zip(0..)
            .chain([("twice".to_owned(), 2)])
            .collect()
    });
    STEMS.get(stem).copied()
}

pub fn are_opposites(a: &str, b: &str) -> bool {
    static LISTED: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
        let mut listed: HashMap<String, Vec<String>> = HashMap::new();
        for (left, right) in OPPOSITES
            .split(',')
            .filter_map(|sides| sides.split_once('/'))
        {
            for stem in terms::sequence(left) {
                listed
                    .entry(stem)
                    .or_default()
                    .extend(terms::sequence(right));
            }
        }
        listed
    });
    let undoes = |stem: &str, other: &str| {
        // A prefix can shorten a stem: "safe" stays "safe", and "unsafe" becomes "unsaf".
        let mut rests = NEGATING_PREFIXES
            .iter()
            .filter_map(|prefix| stem.strip_prefix(prefix));
        let is_prefixed = rests.any(|rest| {
            rest.len() > 2
                && other
                    .strip_prefix(rest)
                    .is_some_and(|end| ["", "e", "abl", "ibl"].contains(&end))
        });
        is_prefixed
            || LISTED
                .get(stem)
                .is_some_and(|opposites| opposites.iter().any(|known| known == other))
    };
    undoes(a, b) || undoes(b, a)
}

pub fn unspaced_negations(text: &str) -> usize {
    if text.is_ascii() {
        return 0;
    }
    UNSPACED_NEGATIONS
        .iter()
        .map(|negation| text.matches(negation).count())
        .sum()
}
