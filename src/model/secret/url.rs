//! Finds the password in `scheme://user:password@host`.

use std::ops::Range;

use super::randomness::{is_phrase, looks_random};
use super::value::{self, Evidence};
use super::{Finding, head, tail};

const KIND: &str = "a password in a URL";

/// Passwords that images and tutorials ship with, besides those that are placeholders or repeat the
/// user's name.
const DEFAULT_PASSWORDS: [&str; 8] = [
    "minioadmin",
    "minio123",
    "testpass",
    "rootpass",
    "admin123",
    "changeit",
    "12345678",
    "cassandra",
];

pub fn find(text: &str) -> Vec<Finding> {
    let mut found = Vec::new();
    if !text.contains('@') {
        return found;
    }
    for (at, separator) in text.match_indices("://") {
        let start = at + separator.len();
        // It ends at the next slash at the latest, so no byte is read for two URLs.
        let ends_authority =
            |letter: char| !letter.is_ascii_graphic() || "/\"'`<>".contains(letter);
        let authority = text[start..]
            .split(ends_authority)
            .next()
            .unwrap_or_default();
        found.extend(
            secret_in(authority).map(|at| Finding::new(KIND, start + at.start..start + at.end)),
        );
    }
    // Go's MySQL driver leaves the scheme out: `user:password@tcp(host)/database`.
    for (at, _) in text.match_indices("@tcp(") {
        let before = tail(&text[..at], value::JUDGED_BYTES);
        let login = before
            .rsplit(char::is_whitespace)
            .next()
            .unwrap_or_default();
        if let Some((_, password)) = login.rsplit_once(':')
            && value::is_secret(password, Evidence::Password)
        {
            found.push(Finding::new(KIND, at - password.len()..at));
        }
    }
    found
}

/// The place of the secret in `user:password@host`.
fn secret_in(authority: &str) -> Option<Range<usize>> {
    let (login, host) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    if password.is_empty() || password == "x-oauth-basic" {
        // Some services take a token in place of the user's name.
        return (user.len() >= 20 && value::is_secret(user, Evidence::Strong))
            .then_some(0..user.len());
    }
    let judged = head(password, value::JUDGED_BYTES);
    let is_generated = judged.len() >= 8 && looks_random(judged) && !value::is_sequence(judged);
    let is_real = is_generated
        || value::is_secret(judged, Evidence::Password)
        || (!is_local(host) && is_chosen_password(user, judged));
    (is_real && !value::is_placeholder(judged)).then_some(user.len() + 1..login.len())
}

/// On a real host, any password counts that is not a variable, a description or a well-known
/// default.
fn is_chosen_password(user: &str, password: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_.%+=!~*&^-".contains(&byte);
    let lower = password.to_ascii_lowercase();
    let is_variable = password.starts_with('%') && password.ends_with('%');
    let is_description = (is_phrase(password)
        || !password.contains(|letter: char| letter.is_ascii_digit()))
        && ["token", "key", "pass", "pwd"]
            .iter()
            .any(|noun| lower.ends_with(noun));
    password.len() >= 8
        && password.bytes().all(is_plain)
        && password != user
        && !is_variable
        && !is_description
        && !DEFAULT_PASSWORDS.contains(&lower.as_str())
}

/// Whether a host is this machine, a container beside it, or a name that is reserved for examples.
fn is_local(host: &str) -> bool {
    const DOMAINS: [&str; 9] = [
        "localhost",
        "local",
        "test",
        "invalid",
        "example",
        "example.com",
        "example.org",
        "example.net",
        "docker.internal",
    ];
    if let Some(address) = host.strip_prefix('[') {
        return address.starts_with("::1]");
    }
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    let name = host
        .split(|letter| !is_in_name(letter))
        .next()
        .unwrap_or_default()
        .trim_end_matches('.');
    let is_within = |domain: &&str| {
        name.strip_suffix(domain)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    !name.contains('.')
        || name.starts_with("127.")
        || name == "0.0.0.0"
        || DOMAINS.iter().any(is_within)
}
