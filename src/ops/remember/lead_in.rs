//! The words with which people ask for something to be remembered, as in "Save this learning: …".
//! They may name the type, and are no part of the claim.

use crate::base::text::is_among;
use crate::model::Kind;

/// What a lead-in that ends in a colon or a dash calls the entry.
const NOUNS: [(&str, Option<Kind>); 7] = [
    (
        "gotcha insight learned learning learnings learnt lesson lessons pitfall takeaway til",
        Some(Kind::Lesson),
    ),
    ("decision", Some(Kind::Decision)),
    ("convention rule", Some(Kind::Convention)),
    ("preference", Some(Kind::Preference)),
    ("pattern", Some(Kind::Pattern)),
    ("issue", Some(Kind::Issue)),
    ("fyi memory note record remember save", None),
];
/// The other words that such a lead-in may have.
const FILLERS: &str = "\
    a add an as capture down following for future i important it key known later log my new our \
    please self store that the this to today we what write";
/// These need no sign after them. Of those that fit, the first counts.
const PHRASES: [(&str, Option<Kind>); 16] = [
    ("today i learned that ", Some(Kind::Lesson)),
    ("today i learned ", Some(Kind::Lesson)),
    ("i learned that ", Some(Kind::Lesson)),
    ("we learned that ", Some(Kind::Lesson)),
    ("til that ", Some(Kind::Lesson)),
    ("til ", Some(Kind::Lesson)),
    ("please remember that ", None),
    ("please remember to ", Some(Kind::Convention)),
    ("remember that ", None),
    ("remember to ", Some(Kind::Convention)),
    ("don't forget that ", None),
    ("don't forget to ", Some(Kind::Convention)),
    ("keep in mind that ", None),
    ("please note that ", None),
    ("note that ", None),
    ("for future reference, ", None),
];
/// These take a capital at the start of a title. Another word may be a name, such as `npm`.
const ORDINARY_WORDS: &str = "\
    a all always an any avoid do don't each every i if it keep never no only our prefer run tests \
    the there this use we when you";

pub struct Claim {
    pub title: String,
    /// The type that the lead-in names.
    pub kind: Option<Kind>,
}

/// A title that is nothing but a lead-in stays as it is.
pub fn claim(title: &str) -> Claim {
    let title = title.trim();
    let (kind, rest) = before_a_sign(title)
        .or_else(|| as_a_phrase(title))
        .map(|(kind, rest)| (kind, rest.trim()))
        .filter(|(_, rest)| rest.contains(char::is_alphanumeric))
        .unwrap_or((None, title));
    if rest.len() == title.len() {
        let title = title.to_owned();
        return Claim { title, kind };
    }
    // After "Remember to" comes a verb.
    let is_an_order = title[..title.len() - rest.len()].ends_with(" to ");
    let first = rest.split([' ', ',']).next().unwrap_or_default();
    let mut title = rest.to_owned();
    if (is_an_order || is_among(first, ORDINARY_WORDS))
        && let Some(initial) = title.get_mut(..1)
    {
        initial.make_ascii_uppercase();
    }
    Claim { title, kind }
}

fn before_a_sign(title: &str) -> Option<(Option<Kind>, &str)> {
    let (lead_in, rest) = [": ", " - ", " – ", " — "]
        .iter()
        .filter_map(|sign| title.split_once(sign))
        .min_by_key(|(lead_in, _)| lead_in.len())?;
    let mut kinds = Vec::new();
    for word in lead_in.to_lowercase().replace(',', " ").split_whitespace() {
        match NOUNS.iter().find(|(nouns, _)| is_among(word, nouns)) {
            Some((_, kind)) => kinds.push(kind.clone()),
            None if is_among(word, FILLERS) => {}
            None => return None,
        }
    }
    // Alone, these more often name the part of a program that the entry is about.
    let is_a_topic = is_among(&lead_in.to_lowercase(), "memory record save");
    (!kinds.is_empty() && !is_a_topic).then(|| (kinds.into_iter().flatten().next(), rest))
}

fn as_a_phrase(title: &str) -> Option<(Option<Kind>, &str)> {
    PHRASES.iter().find_map(|(phrase, kind)| {
        let (opening, rest) = title.split_at_checked(phrase.len())?;
        // "Til" may be short for "until".
        let fits = opening.eq_ignore_ascii_case(phrase)
            && (!phrase.starts_with("til") || opening.starts_with("TIL"));
        fits.then(|| (kind.clone(), rest))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_in_names_the_type_and_leaves_the_title() {
        for (typed, title, kind) in [
            ("Save this learning: never retry", "Never retry", "lesson"),
            (
                "Lessons learned - npm ci is slow",
                "npm ci is slow",
                "lesson",
            ),
            ("TIL that DNS is cached", "DNS is cached", "lesson"),
            ("Record this decision: one: two", "one: two", "decision"),
            ("Remember that we chose Go", "We chose Go", ""),
            ("Note to self: the port is 80", "The port is 80", ""),
            ("Remember to bump the key", "Bump the key", "convention"),
        ] {
            let claim = claim(typed);
            assert_eq!(claim.title, title);
            assert_eq!(
                claim.kind.map(|it| it.to_string()).unwrap_or_default(),
                kind
            );
        }
    }

    #[test]
    fn words_that_belong_to_the_claim_stay() {
        for title in [
            "Learning rate: keep it small",
            "Remember me: the cookie lasts a month",
            "Memory: the parser holds one file",
            "Issue 12: uploads time out",
            "Lesson learned:",
            "TIL: …",
            "Til Monday the queue is frozen",
            "é: x",
        ] {
            assert_eq!(claim(title).title, title);
        }
    }
}
