//! Recognizes the names that secrets are given, such as `DB_PASSWORD`, `apiKey` and "access token".

use std::ops::Range;

use super::tail;
use super::value::Evidence;

#[derive(Clone, Copy)]
enum Noun {
    Password,
    /// `pass`, which is also a verb and the end of other words.
    Pass,
    Token,
    Key,
    /// A word that is used for much else.
    Vague,
}

const NOUNS: [(&str, Noun); 12] = [
    ("password", Noun::Password),
    ("passwd", Noun::Password),
    ("passphrase", Noun::Password),
    ("pwd", Noun::Password),
    ("requirepass", Noun::Password),
    ("pass", Noun::Pass),
    ("secret", Noun::Token),
    ("token", Noun::Token),
    ("key", Noun::Key),
    ("auth", Noun::Vague),
    ("credential", Noun::Vague),
    ("credentials", Noun::Vague),
];

/// Words that make a key or a token one that opens something. Most keys belong to maps, caches and
/// tables.
const SECRET_QUALIFIERS: [&str; 22] = [
    "api",
    "access",
    "secret",
    "private",
    "priv",
    "auth",
    "client",
    "consumer",
    "app",
    "application",
    "account",
    "admin",
    "master",
    "encryption",
    "hmac",
    "jwt",
    "license",
    "refresh",
    "service",
    "shared",
    "subscription",
    "webhook",
];

/// Words that make a key or a token an identifier, or a password a hash.
const HARMLESS_QUALIFIERS: [&str; 28] = [
    "page",
    "next",
    "continuation",
    "pagination",
    "cursor",
    "resume",
    "sync",
    "change",
    "cancellation",
    "idempotency",
    "request",
    "correlation",
    "fencing",
    "lock",
    "lease",
    "csrf",
    "xsrf",
    "cache",
    "partition",
    "primary",
    "object",
    "project",
    "site",
    "host",
    "gpg",
    "anon",
    "hashed",
    "encrypted",
];

/// How strongly the name that ends with the given word promises a secret, if at all.
pub fn evidence(text: &str, word: Range<usize>) -> Option<Evidence> {
    let letters = text[word.clone()].trim_end_matches(|last: char| last.is_ascii_digit());
    let &(spelling, noun) = NOUNS
        .iter()
        .find(|(spelling, _)| ends_with(letters, spelling))?;
    let noun_start = word.start + letters.len() - spelling.len();
    let before = tail(&text[..noun_start], 48);

    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    let rest_of_name = &before[before.trim_end_matches(is_in_name).len()..];
    let is_compound = rest_of_name.contains(|letter: char| letter.is_ascii_alphabetic());
    let qualifier = before.strip_suffix(['_', '-', '.', ' ']).unwrap_or(before);
    let is_qualified_by = |words: &[&str]| words.iter().any(|word| ends_with(qualifier, word));
    let lower_name = rest_of_name.to_ascii_lowercase();
    let is_published = lower_name.contains("public") || lower_name.contains("publishable");
    let is_harmless = is_published || is_qualified_by(&HARMLESS_QUALIFIERS);
    let is_capitalized = text[noun_start..].starts_with(|first: char| first.is_ascii_uppercase());
    let starts_word = noun_start == word.start || is_capitalized;

    match noun {
        Noun::Password if is_qualified_by(&["hashed", "encrypted"]) => None,
        Noun::Password => Some(Evidence::Password),
        _ if is_harmless => None,
        Noun::Pass if starts_word && is_compound => Some(Evidence::Password),
        Noun::Token | Noun::Key if is_qualified_by(&SECRET_QUALIFIERS) => Some(Evidence::Strong),
        Noun::Token if is_compound => Some(Evidence::Strong),
        Noun::Token => Some(Evidence::Weak),
        // An environment variable, such as `STRIPE_KEY`.
        Noun::Key if before.ends_with('_') && letters == "KEY" => Some(Evidence::Weak),
        Noun::Pass | Noun::Vague if starts_word => Some(Evidence::Weak),
        Noun::Key | Noun::Pass | Noun::Vague => None,
    }
}

/// The text after a name's ending that leaves it a secret's name, as in `API_KEY_PROD`, but not
/// `API_KEY_ID`.
pub fn after_suffix(text: &str) -> &str {
    const SUFFIXES: [&str; 12] = [
        "base",
        "value",
        "data",
        "prod",
        "production",
        "live",
        "staging",
        "dev",
        "old",
        "new",
        "b64",
        "hex",
    ];
    let Some(rest) = text.strip_prefix(['_', '-']) else {
        return text;
    };
    let (suffix, after) = rest.split_at(
        rest.bytes()
            .take(12)
            .take_while(u8::is_ascii_alphanumeric)
            .count(),
    );
    let is_number = !suffix.is_empty() && suffix.bytes().all(|byte| byte.is_ascii_digit());
    if is_number
        || SUFFIXES
            .iter()
            .any(|known| suffix.eq_ignore_ascii_case(known))
    {
        after
    } else {
        text
    }
}

fn ends_with(text: &str, ending: &str) -> bool {
    let start = text.len().checked_sub(ending.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
}
