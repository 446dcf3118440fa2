//! All that an entry states, and where that conflicts with another entry.

use std::collections::{HashMap, HashSet};

use super::conflict::{self, Degree};
use super::lexicon::{self, Class};
use super::reader::{self, Claim};
use super::statement::Statement;
use crate::model::Entry;

/// Entries that would take more comparisons of statements than this are left for a person to judge.
const MAX_COMPARISONS: usize = 4_000_000;

/// The words on which two entries disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    degree: Degree,
    pub sides: [String; 2],
}

impl Conflict {
    fn new(degree: Degree, a: &Statement, b: &Statement) -> Conflict {
        Conflict {
            degree,
            sides: [a.text.clone(), b.text.clone()],
        }
    }

    /// Whether they likely say the opposite, and do not merely differ.
    pub fn is_likely(&self) -> bool {
        self.degree == Degree::Opposed
    }
}

pub struct Claims {
    /// The title comes first.
    all: Vec<Claim>,
    /// The positions of the claims, by their statement's key.
    by_key: HashMap<u64, Vec<usize>>,
}

pub fn opposed_titles(a: &Entry, b: &Entry) -> Option<Conflict> {
    let (a, b) = (Statement::of(&a.title), Statement::of(&b.title));
    conflict::are_opposed(&a, &b).then(|| Conflict::new(Degree::Opposed, &a, &b))
}

impl Claims {
    pub fn of(entry: &Entry) -> Claims {
        let all = reader::claims(entry);
        let mut by_key: HashMap<u64, Vec<usize>> = HashMap::new();
        for (position, claim) in all.iter().enumerate() {
            by_key
                .entry(claim.statement.key)
                .or_default()
                .push(position);
        }
        Claims { all, by_key }
    }

    /// Any reason not to take the two for copies, the strongest first.
    pub fn conflict(&self, other: &Claims) -> Option<Conflict> {
        self.opposed_choice(other)
            .or_else(|| self.opposed_statement(other))
            .or_else(|| self.other_title(other))
            .or_else(|| self.doubt(other))
            .or_else(|| other.doubt(self))
    }

    /// Whether their titles are opposed, or one chooses what the other rejects.
    pub fn opposed_choice(&self, other: &Claims) -> Option<Conflict> {
        let (title, other_title) = (self.title(), other.title());
        if conflict::are_opposed(title, other_title) {
            return Some(Conflict::new(Degree::Opposed, title, other_title));
        }
        self.rejects_the_choice_of(other)
            .or_else(|| other.rejects_the_choice_of(self))
    }

    /// "Use PostgreSQL for orders" and "Use MongoDB for orders" are as close in meaning as any
    /// paraphrase, and are none.
    pub fn differs_in_one_word_of_title(&self, other: &Claims) -> bool {
        swap_one_word(self.title(), other.title())
    }

    fn title(&self) -> &Statement {
        &self.all[0].statement
    }

    fn makes(&self, claim: &Claim) -> bool {
        self.by_key.contains_key(&claim.statement.key)
    }

    /// The claims that `other` does not make in the same words.
    fn own<'a>(&'a self, other: &'a Claims) -> impl Iterator<Item = &'a Claim> {
        self.all.iter().filter(|claim| !other.makes(claim))
    }

    fn is_too_long_to_compare(&self, other: &Claims) -> bool {
        self.own(other).count() * other.all.len() > MAX_COMPARISONS
    }

    /// A sentence of which the other likely says the opposite.
    pub fn opposed_statement(&self, other: &Claims) -> Option<Conflict> {
        if self.is_too_long_to_compare(other) {
            return None;
        }
        let others: Vec<&Claim> = other.own(self).collect();
        self.own(other).find_map(|claim| {
            let opposed = others.iter().find(|twin| {
                twin.is_rejected == claim.is_rejected
                    && conflict::are_opposed(&claim.statement, &twin.statement)
            })?;
            // An entry that weighs both sides has a closer match for the claim than its opposite.
            let agrees = closest(claim, others.iter().copied())
                .iter()
                .any(|twin| conflict::between(&claim.statement, &twin.statement).is_none());
            (!agrees).then(|| Conflict::new(Degree::Opposed, &claim.statement, &opposed.statement))
        })
    }

    /// Titles are compared however little they share, and each may not name a thing that the other
    /// entry lacks.
    fn other_title(&self, other: &Claims) -> Option<Conflict> {
        let names_more = |own: &Claims, other: &Claims| {
            let is_known = |stem: &str| other.all.iter().any(|claim| claim.statement.has(stem));
            own.title().claimed().any(|word| !is_known(&word.stem))
        };
        let differs = conflict::between(self.title(), other.title()).is_some()
            || swap_one_word(self.title(), other.title())
            || names_more(self, other) && names_more(other, self);
        differs.then(|| Conflict::new(Degree::Doubtful, self.title(), other.title()))
    }

    /// The first claim of this entry that may not hold by the other.
    fn doubt(&self, other: &Claims) -> Option<Conflict> {
        let doubtful = |a: &Statement, b: &Statement| Conflict::new(Degree::Doubtful, a, b);
        if self.is_too_long_to_compare(other) {
            return Some(doubtful(self.title(), other.title()));
        }
        let others: Vec<&Claim> = other.own(self).collect();
        // What both reject, they may well reject for different reasons.
        for claim in self.own(other).filter(|claim| !claim.is_rejected) {
            let statement = &claim.statement;
            let mut twins = closest(claim, others.iter().copied());
            // One that is closer still to another of our claims is judged against that.
            twins.retain(|twin| {
                closest(twin, self.own(other))
                    .iter()
                    .any(|own| own.statement.key == statement.key)
            });
            let agrees = |twin: &&Claim| conflict::between(statement, &twin.statement).is_none();
            if twins.iter().any(agrees) {
                continue;
            } else if let Some(twin) = twins.first() {
                return Some(doubtful(statement, &twin.statement));
            }
            // It adds something, which may take back what both say: "This is no longer true."
            let is_retraction = statement.points_back() && statement.is_negative()
                || statement
                    .words
                    .iter()
                    .any(|word| lexicon::is_retraction(&word.stem));
            let taken_back = other.all.iter().find(|shared| {
                !shared.is_rejected && conflict::are_opposed(statement, &shared.statement)
            });
            if is_retraction || taken_back.is_some() {
                return Some(doubtful(
                    statement,
                    taken_back.map_or(other.title(), |claim| &claim.statement),
                ));
            }
        }
        self.moved_claim(other)
            .or_else(|| self.reordered_steps(other))
            .or_else(|| self.rejects_a_word_of(other))
    }

    /// The same words say something else under "Do" than under "Avoid".
    fn moved_claim(&self, other: &Claims) -> Option<Conflict> {
        self.all.iter().find_map(|claim| {
            let twins = other.by_key.get(&claim.statement.key)?;
            let heading = claim.under.map(|position| &self.all[position].statement);
            let heading_of = |twin: usize| {
                other.all[twin]
                    .under
                    .map(|position| &other.all[position].statement)
            };
            let stands_alike = |&twin: &usize| {
                other.all[twin].is_rejected == claim.is_rejected
                    && match (heading, heading_of(twin)) {
                        (Some(a), Some(b)) => {
                            a.key == b.key || claim.is_rejected && a.topic == b.topic
                        }
                        (Some(only), None) | (None, Some(only)) => !only.is_negative(),
                        (None, None) => true,
                    }
            };
            let other_side = heading.or(heading_of(twins[0])).unwrap_or(other.title());
            (!twins.iter().any(stands_alike))
                .then(|| Conflict::new(Degree::Doubtful, &claim.statement, other_side))
        })
    }

    fn reordered_steps(&self, other: &Claims) -> Option<Conflict> {
        fn shared_steps<'a>(own: &'a Claims, other: &Claims) -> Vec<&'a Statement> {
            let is_step_of_other = |key: u64| {
                other
                    .by_key
                    .get(&key)
                    .is_some_and(|twins| twins.iter().any(|&twin| other.all[twin].is_step))
            };
            let mut seen = HashSet::new();
            let steps = own
                .all
                .iter()
                .filter(|claim| claim.is_step)
                .map(|claim| &claim.statement);
            steps
                .filter(|step| is_step_of_other(step.key) && seen.insert(step.key))
                .collect()
        }
        let mut side_by_side = shared_steps(self, other)
            .into_iter()
            .zip(shared_steps(other, self));
        side_by_side
            .find(|(a, b)| a.key != b.key)
            .map(|(a, b)| Conflict::new(Degree::Doubtful, a, b))
    }

    fn rejected(&self) -> impl Iterator<Item = &Statement> {
        self.all
            .iter()
            .filter(|claim| claim.is_rejected)
            .map(|claim| &claim.statement)
    }

    /// The words that the title, and each statement of a choice, speak for.
    fn chosen(&self) -> HashSet<&str> {
        let is_choice = |claim: &&Claim| {
            !claim.is_rejected
                && claim
                    .statement
                    .words
                    .iter()
                    .any(|word| lexicon::is_choice(&word.stem))
        };
        let choices = self
            .all
            .iter()
            .filter(is_choice)
            .map(|claim| &claim.statement);
        let mut chosen = HashSet::new();
        for statement in choices.chain([self.title()]) {
            // What follows these words lost.
            let before_loser = (statement.words.iter())
                .take_while(|word| !["over", "than", "vs", "versus"].contains(&word.stem.as_str()));
            let affirmed =
                before_loser.filter(|word| word.class == Class::Content && !word.is_negated);
            chosen.extend(affirmed.map(|word| word.stem.as_str()));
        }
        chosen
    }

    /// The first rejected option that `is_chosen` picks, by its name and the words that only
    /// `other` speaks for.
    fn rejected_option(
        &self,
        other: &Claims,
        is_chosen: impl Fn(&Statement, &HashSet<&str>, &HashSet<&str>) -> bool,
    ) -> Option<&Statement> {
        self.rejected().next()?;
        let own = self.chosen();
        let others = &other.chosen() - &own;
        let is_rejected_by_both = |option: &Statement| {
            other
                .rejected()
                .any(|twin| name_of(twin).eq(name_of(option)))
        };
        self.rejected()
            .find(|option| is_chosen(option, &own, &others) && !is_rejected_by_both(option))
    }

    fn rejects_the_choice_of(&self, other: &Claims) -> Option<Conflict> {
        let option = self.rejected_option(other, |option, own, others| {
            let mut name = name_of(option)
                .filter(|stem| !own.contains(stem))
                .peekable();
            name.peek().is_some() && name.all(|stem| others.contains(stem))
        })?;
        Some(Conflict::new(Degree::Opposed, option, other.title()))
    }

    /// Options that are rejected in prose have no name to go by.
    fn rejects_a_word_of(&self, other: &Claims) -> Option<Conflict> {
        let option = self.rejected_option(other, |option, _, others| {
            option
                .claimed()
                .any(|word| others.contains(word.stem.as_str()))
        })?;
        Some(Conflict::new(Degree::Doubtful, option, other.title()))
    }
}

/// "Release version 2", "Use version 2".
fn swap_one_word(a: &Statement, b: &Statement) -> bool {
    let swapped: Vec<_> = a
        .words
        .iter()
        .zip(&b.words)
        .filter(|(a, b)| a.stem != b.stem)
        .collect();
    a.words.len() == b.words.len()
        && matches!(swapped[..], [(a, b)] if a.is_claimed() || b.is_claimed())
}

/// The content of an option's first clause: "Table locks" of "Table locks: too slow".
fn name_of(option: &Statement) -> impl Iterator<Item = &str> {
    let clause = option.words.first().map(|word| word.clause);
    (option.words.iter())
        .take_while(move |word| Some(word.clause) == clause && word.class != Class::FormOfBe)
        .filter(|word| word.class == Class::Content)
        .map(|word| word.stem.as_str())
}

/// The candidates that share most with a claim, if that is at least half of the shorter one's
/// content.
fn closest<'a>(claim: &Claim, candidates: impl Iterator<Item = &'a Claim>) -> Vec<&'a Claim> {
    let own = &claim.statement;
    let is_comparable = |other: &&Claim| {
        let fewest = own.topic.len().min(other.statement.topic.len());
        let most = own.topic.len().max(other.statement.topic.len());
        // "Use tabs" and "Use spaces" share no content.
        let are_bare = most <= 1
            && own
                .words
                .first()
                .is_some_and(|word| other.statement.has(&word.stem));
        other.is_rejected == claim.is_rejected
            && (are_bare || fewest > 0 && own.shared_topic(&other.statement) * 2 >= fewest)
    };
    let mut comparable: Vec<&Claim> = candidates.filter(is_comparable).collect();
    let best = comparable
        .iter()
        .map(|other| own.overlap(&other.statement))
        .fold(0.0, f32::max);
    comparable.retain(|other| own.overlap(&other.statement) >= best);
    comparable
}
