//! Tells generated strings from words, names and numbers.
//!
//! Entropy cannot do that at these lengths: `k8s-prod-db-v2` has as much as a password. So we
//! explain what we can as words, abbreviations and numbers, and look at how much is left.

/// What stands between the pieces of a name, a path or an expression.
const SEPARATORS: &[char] = &[
    '-', '_', '.', '/', ':', ',', ';', '(', ')', '[', ']', '{', '}', '=', '<', '>', '|', '+', '\\',
    ' ',
];

/// For each letter from a to z, the letters that commonly follow it in English and in identifiers.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeiloruy",
    "acehiklortuy",
    "adegilorsuy",
    "abcdefgilmnpqrstuvwxy",
    "aefilortuy",
    "aeghilnorsu",
    "aeiortuy",
    "abcdefgklmnoprstvxz",
    "aeosu",
    "aeinsu",
    "adefilopstuvy",
    "abeimopsuy",
    "acdefgiknostuvy",
    "abcdfgijklmnoprstuvwxy",
    "aehiloprstuy",
    "lu",
    "acdegikmnorstuvy",
    "acehiklmopqstuwy",
    "acehilorstuwy",
    "abcdefgilmnprst",
    "aeio",
    "aehinors",
    "aceipt",
    "eilmnoprst",
    "aeio",
];

/// Abbreviations that cannot be pronounced.
const ABBREVIATIONS: [&str; 30] = [
    "aes", "cbc", "cfg", "csrf", "ctx", "db", "ecdh", "ecdhe", "ecdsa", "gcm", "gcp", "hkdf",
    "hmac", "html", "http", "https", "id", "jwk", "jwks", "jwt", "kms", "oaep", "oauth", "pbkdf",
    "pkcs", "pwd", "sdk", "tcp", "uuid", "xml",
];

/// Numbers that end the names of algorithms, as in `RS256` and `Ed25519`.
const ALGORITHM_NUMBERS: [&str; 12] = [
    "128", "192", "224", "256", "384", "509", "512", "1024", "1305", "2048", "4096", "25519",
];

/// A random piece of this length is a secret even beside a word, as in `live_…`. A shorter one is a
/// name's suffix.
const LONG_PIECE: usize = 16;

/// Fewer unexplained characters than this may be an abbreviation that we do not know.
const LEAST_NOISE: usize = 7;

/// Whether a value seems to come from a random generator.
pub fn looks_random(value: &str) -> bool {
    if !has_variety(value) {
        return false;
    }
    let pieces = || value.split(SEPARATORS);
    let is_long_noise = |piece: &str| {
        piece.len() >= LONG_PIECE && has_variety(piece) && is_noise(piece, LEAST_NOISE)
    };
    // A word among the pieces makes the value a name, unless there is so much noise that the word
    // is an accident.
    let least = if pieces().any(is_plain_word) {
        3 * LEAST_NOISE
    } else {
        LEAST_NOISE
    };
    pieces().any(is_long_noise) || is_noise(value, least)
}

/// Whether a value is words joined by separators, such as `dashboard-for-the-admin-team`.
pub fn is_phrase(value: &str) -> bool {
    value
        .split(SEPARATORS)
        .filter(|piece| is_plain_word(piece))
        .count()
        >= 2
        && !looks_random(value)
}

/// Whether a piece of a name or a path is a word of four letters or more.
pub fn is_plain_word(piece: &str) -> bool {
    piece.len() >= 4
        && piece.bytes().all(|byte| byte.is_ascii_alphabetic())
        && syllables(piece).all(is_readable)
}

pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Generated values mix letters with digits, or else use both cases freely. Words of any language
/// do neither.
fn has_variety(value: &str) -> bool {
    let count = |class: fn(&u8) -> bool| value.bytes().filter(class).count();
    let (lower, upper) = (count(u8::is_ascii_lowercase), count(u8::is_ascii_uppercase));
    if count(u8::is_ascii_digit) > 0 {
        lower + upper >= 3
    } else {
        value.len() >= 12 && lower.min(upper) * 4 >= lower + upper
    }
}

/// Whether most of a value, and at least `least` characters of it, cannot be explained.
fn is_noise(value: &str, least: usize) -> bool {
    let (mut noise, mut length) = (0, 0);
    // A number that stands alone, such as a date or an account, says nothing either way.
    for piece in value
        .split(SEPARATORS)
        .filter(|piece| !piece.bytes().all(|byte| byte.is_ascii_digit()))
    {
        noise += noise_in(piece);
        length += piece.len();
    }
    noise >= least && noise * 2 > length
}

/// How many characters of a piece are no part of a word or of the number after a word.
fn noise_in(piece: &str) -> usize {
    let has = |class: fn(&u8) -> bool| piece.as_bytes().iter().any(class);
    let has_both_cases = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    if piece.len() <= 3 && !has_both_cases {
        // Such as `k8s`, `eu` and `v2`.
        return 0;
    }
    if is_hex(piece) && has(u8::is_ascii_digit) {
        return piece.len();
    }
    let mut noise = 0;
    let mut follows_word = false;
    let mut parts = syllables(piece).peekable();
    while let Some(part) = parts.next() {
        let is_number = part.starts_with(|first: char| first.is_ascii_digit());
        let names_algorithm = parts
            .peek()
            .is_some_and(|next| ALGORITHM_NUMBERS.contains(next));
        let is_explained = if is_number {
            follows_word
        } else {
            names_algorithm || is_readable(part)
        };
        if !is_explained {
            noise += part.len();
        }
        follows_word = is_explained;
    }
    noise
}

/// Splits where the kind of character changes: `parseHTTPHeader2` gives `parse`, `HTTP`, `Header`
/// and `2`.
fn syllables(piece: &str) -> impl Iterator<Item = &str> {
    let mut rest = piece;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let run =
            |from: usize, class: fn(&u8) -> bool| rest.bytes().skip(from).take_while(class).count();
        let length = match first {
            '0'..='9' => run(0, u8::is_ascii_digit),
            'a'..='z' => run(0, u8::is_ascii_lowercase),
            'A'..='Z' => {
                let capitals = run(0, u8::is_ascii_uppercase);
                match run(capitals, u8::is_ascii_lowercase) {
                    0 => capitals,
                    small if capitals == 1 => 1 + small,
                    _ => capitals - 1,
                }
            }
            _ => first.len_utf8(),
        };
        let (part, after) = rest.split_at(length);
        rest = after;
        Some(part)
    })
}

/// Whether a run of letters could be a word, or several without spaces.
fn is_readable(letters: &str) -> bool {
    if ABBREVIATIONS
        .iter()
        .any(|known| letters.eq_ignore_ascii_case(known))
    {
        return true;
    }
    if letters.len() < 3 || !letters.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return false;
    }
    let is_odd = |pair: &&[u8]| {
        let followers = FOLLOWERS[usize::from(pair[0].to_ascii_lowercase() - b'a')];
        !followers.as_bytes().contains(&pair[1].to_ascii_lowercase())
    };
    letters.as_bytes().windows(2).filter(is_odd).count() <= (letters.len() - 1) / 5
}
