//! Reads the value that follows a name or a flag, and judges whether it is a real secret.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::head;
use super::randomness::{is_hex, is_plain_word, looks_random};

/// A value is judged by this many bytes at most, so that a long line full of names takes linear
/// time.
pub const JUDGED_BYTES: usize = 128;

/// How strongly the text around a value says that it is a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It is given as a password, so it may be short, or chosen by a person.
    Password,
    /// It is given as a key or a token, so it may look like a hash or a UUID.
    Strong,
    /// Only a value that can hardly be anything else counts.
    Weak,
}

/// The place of the value that starts at `at`, without its quotes, if it is a secret.
pub fn secret_at(text: &str, at: usize, evidence: Evidence) -> Option<Range<usize>> {
    let opening = opening(&text[at..]);
    let start = at + opening.length;
    let judged = head(&text[start..], JUDGED_BYTES);
    let judged = &judged[..length(judged, opening.quote)];
    if !is_secret(judged, evidence) || (opening.quote.is_none() && is_call(judged)) {
        return None;
    }
    Some(start..start + length(&text[start..], opening.quote))
}

/// Whether a value starts like `int32(` or `os.getenv(`.
fn is_call(value: &str) -> bool {
    let is_in_name =
        |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_.".contains(&byte);
    value
        .split_once('(')
        .is_some_and(|(name, _)| name.len() >= 4 && name.bytes().all(is_in_name))
}

/// Whether the text opens a string or a code span.
pub fn is_quoted(text: &str) -> bool {
    opening(text).quote.is_some()
}

/// The quotes and emphasis before a value.
struct Opening {
    length: usize,
    /// The innermost quote.
    quote: Option<u8>,
}

fn opening(text: &str) -> Opening {
    const TAGS: [&str; 4] = ["<code>", "<![CDATA[", "“", "‘"];
    let mut opening = Opening {
        length: 0,
        quote: None,
    };
    while opening.length < 12 {
        let rest = &text[opening.length..];
        match rest.as_bytes() {
            [quote @ (b'"' | b'\'' | b'`'), ..] => opening.quote = Some(*quote),
            [b'*', ..] if opening.quote.is_none() => {}
            // An escaped quote, or a string's prefix in Python, Rust or C#.
            [b'\\' | b'b' | b'r' | b'u' | b'@', b'"' | b'\'', ..] if opening.quote.is_none() => {}
            _ => {
                opening.length += TAGS
                    .iter()
                    .find(|tag| rest.starts_with(*tag))
                    .map_or(0, |tag| tag.len());
                break;
            }
        }
        opening.length += 1;
    }
    opening
}

/// The length of the value at the start of a text.
fn length(text: &str, quote: Option<u8>) -> usize {
    let bytes = text.as_bytes();
    let ends_value = |at: &usize| match bytes[*at..] {
        [byte, ..] if !byte.is_ascii_graphic() || Some(byte) == quote => true,
        [b'\\', b'n' | b'r' | b'"' | b'\'', ..] => true,
        _ if quote.is_some() => false,
        [b'"' | b'\'' | b'`', ..] | [b'<', b'/', ..] | [b'<', b'b', b'r', ..] => true,
        [b';' | b'&' | b',', ..] => starts_with_setting(&text[at + 1..]),
        _ => false,
    };
    let value = &text[..(0..bytes.len()).find(ends_value).unwrap_or(bytes.len())];
    if quote.is_some() {
        return value.len();
    }
    value
        .trim_end_matches(['.', ',', ';', ':', ')', ']', '}', '>', '*', '|', '\\'])
        .len()
}

/// Whether the next setting of a connection string or a query starts here, as in `Initial Catalog=`
/// or `page=`.
fn starts_with_setting(text: &str) -> bool {
    let name = head(text, 32).split_once('=').map_or("", |(name, _)| name);
    let is_in_name = |byte: u8| byte.is_ascii_alphabetic() || b"_-; ".contains(&byte);
    !name.is_empty() && name.bytes().all(is_in_name)
}

pub fn is_secret(value: &str, evidence: Evidence) -> bool {
    let mixes_cases = has(value, u8::is_ascii_lowercase) && has(value, u8::is_ascii_uppercase);
    // Short commit hashes and the ids of entries are in one case, and often stand after a word such
    // as "password".
    let shortest = if evidence == Evidence::Password && mixes_cases {
        8
    } else {
        12
    };
    if value.len() < shortest || (evidence == Evidence::Weak && is_hash_or_id(value)) {
        return false;
    }
    let is_plausible = looks_random(value)
        || (evidence != Evidence::Weak && is_uuid(value))
        || (evidence == Evidence::Password && meets_password_rules(value));
    let excuses = [
        is_placeholder,
        is_sequence,
        is_public,
        is_location,
        encodes_example,
    ];
    is_plausible && !excuses.iter().any(|applies| applies(value))
}

/// Whether a value is base64 for a placeholder, or for a login such as `admin:admin`.
fn encodes_example(value: &str) -> bool {
    let Some(decoded) = BASE64_STANDARD
        .decode(value)
        .ok()
        .and_then(|bytes| String::from_utf8(bytes).ok())
    else {
        return false;
    };
    let is_default =
        |(user, password): (&str, &str)| user == password || (1..8).contains(&password.len());
    is_placeholder(&decoded) || decoded.split_once(':').is_some_and(is_default)
}

/// Whether a value only shows where a secret goes.
pub fn is_placeholder(value: &str) -> bool {
    const WORDS: [&str; 16] = [
        "example",
        "xxxx",
        "your",
        "placeholder",
        "changeme",
        "redacted",
        "dummy",
        // The end of "password", however its start is spelled or escaped.
        "ssword",
        "ssw0rd",
        "****",
        "...",
        "secret",
        "postgres",
        "sample",
        "${",
        "{{",
    ];
    let lower = value.to_ascii_lowercase();
    let mut distinct: Vec<u8> = lower.bytes().collect();
    distinct.sort_unstable();
    distinct.dedup();
    let is_variable = value.contains('_')
        && value
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || b"_%$".contains(&byte));
    distinct.len() < 5 || is_variable || WORDS.iter().any(|word| lower.contains(word))
}

/// Whether a value was typed by running along the alphabet or the digits.
pub fn is_sequence(value: &str) -> bool {
    let steps = value
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[1].wrapping_sub(pair[0]) == 1)
        .count();
    steps * 2 >= value.len()
}

/// A password that a person chose to satisfy a form, such as a word, a year and an exclamation
/// mark.
fn meets_password_rules(value: &str) -> bool {
    const DEMO_WORDS: [&str; 7] = ["test", "admin", "pass", "demo", "local", "strong", "123"];
    let is_symbol = |byte: &u8| b"!@#$%^&*".contains(byte);
    let lower = value.to_ascii_lowercase();
    value.starts_with(|first: char| first.is_ascii_alphanumeric())
        && value
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || is_symbol(&byte))
        && [
            u8::is_ascii_lowercase,
            u8::is_ascii_uppercase,
            u8::is_ascii_digit,
            is_symbol,
        ]
        .into_iter()
        .all(|class| has(value, class))
        && !DEMO_WORDS.iter().any(|word| lower.contains(word))
}

/// A commit, a checksum, a key's fingerprint or a UUID.
fn is_hash_or_id(value: &str) -> bool {
    let digits = value.strip_prefix("0x").unwrap_or(value);
    is_uuid(value) || (is_hex(digits) && matches!(digits.len(), ..20 | 40 | 64))
}

/// A commit's hash, whole or shortened.
pub fn could_be_commit(value: &str) -> bool {
    is_hex(value) && matches!(value.len(), 0..=12 | 40)
}

fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && value.split('-').all(is_hex)
}

/// A value whose form says that it is hashed, encrypted or meant to be published.
fn is_public(value: &str) -> bool {
    const PREFIXES: [&str; 22] = [
        "$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$scrypt",
        "$pbkdf2", "pbkdf2", "{ssha}", "{bcrypt}", "{cipher}", "enc[", "enc(", "vault:v", "pk_",
        "pk.", "phc_", "age1",
    ];
    const DIGESTS: [&str; 5] = ["md5", "sha1", "sha256", "sha384", "sha512"];
    let lower = value.to_ascii_lowercase();
    let is_digest = lower
        .split_once([':', '-', '='])
        .is_some_and(|(label, _)| DIGESTS.contains(&label));
    let is_contract_address = value.len() == 42 && value.strip_prefix("0x").is_some_and(is_hex);
    is_digest || is_contract_address || PREFIXES.iter().any(|prefix| lower.starts_with(prefix))
}

/// A URL, a path or a resource's name. It says where a secret is, however random a part of it
/// looks.
fn is_location(value: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "md", "txt", "json", "yaml", "yml", "pem", "key", "p8", "p12", "enc", "age", "gpg",
    ];
    let is_word = |piece: &&str| is_plain_word(piece) && !has(piece, u8::is_ascii_uppercase);
    value.contains("://")
        || [
            "arn:", "urn:", "./", "../", "~/", "/tmp/", "/var/", "/etc/", "/run/",
        ]
        .iter()
        .any(|start| value.starts_with(start))
        || value
            .rsplit_once('.')
            .is_some_and(|(_, ending)| ENDINGS.contains(&ending))
        || (value.contains('/') && value.split(['/', '-', '_', '.']).filter(is_word).count() >= 2)
}

fn has(value: &str, class: fn(&u8) -> bool) -> bool {
    value.as_bytes().iter().any(class)
}
