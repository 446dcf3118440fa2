//! Takes credentials out of a conversation, or a commit's message.
//!
//! The check of entries lets readable passwords pass, since it refuses a write when it errs. Here an
//! error costs only a word of a quote, and people do tell an agent their passwords in a sentence.
//! So this hides more.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::text::is_among;
use crate::model::secret::{self, REDACTED};

const SHORTEST_PASSWORD: usize = 6;

/// Names of things, which look like a password once they have their number.
const NUMBERED_NAMES: &str =
    "aes argon base blake ed hs http ipv log4j md node oauth pbkdf python rs rsa sha tls utf x";

static ABOUT_PASSWORDS: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"pass(?:word|phrase|code|wd)|_pass\b|sudo -S|\b(?:pwd?|cred(?:ential)?s|log ?in|sign ?in)\b";
    Regex::new(&format!("(?i-u){words}")).expect("it is valid")
});
/// These words have other meanings, so only a word with a capital in it is hidden near them.
static ABOUT_KEYS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)(?:\b|_)(?:key|token|secret)s?\b").expect("it is valid"));
/// The places in an address or a command that hold nothing but a password.
static IN_ITS_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let before = [
        r"(://[^\s:/@]*:)[^\s@/]+(@)",
        r"((?:mysql|mariadb)[^\n]* -p)[^\s]+()",
        r"(sshpass -p ?)[^\s]+()",
        r"( (?:-u|--user)[ =][^\s:]+:)[^\s]+()",
        r"(--pass(?:word)?[ =])[^\s]+()",
    ];
    Regex::new(&before.join("|")).expect("it is valid")
});
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[^\s"'`=,()]+"#).expect("it is valid"));

pub fn redacted(text: &str) -> String {
    let text = secret::redact(text);
    let text = IN_ITS_PLACE.replace_all(&text, |found: &Captures<'_>| {
        let around = Vec::from_iter(found.iter().skip(1).flatten().map(|part| part.as_str()));
        around.join(REDACTED)
    });
    let mut kept = String::new();
    let mut line_before = "";
    for line in text.split_inclusive('\n') {
        let is_about = |subject: &Regex| subject.is_match(line) || subject.is_match(line_before);
        let is_about_passwords = is_about(&ABOUT_PASSWORDS);
        if is_about_passwords || is_about(&ABOUT_KEYS) {
            kept += &WORD.replace_all(line, |found: &Captures<'_>| {
                let word = &found[0];
                let has_both_cases =
                    word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
                let is_hidden = may_be_a_password(word) && (is_about_passwords || has_both_cases);
                if is_hidden { REDACTED } else { word }.to_owned()
            });
        } else {
            kept += line;
        }
        if !line.trim().is_empty() {
            line_before = line;
        }
    }
    kept
}

/// It mixes letters with digits or signs, and is no path, file or address.
fn may_be_a_password(word: &str) -> bool {
    let word = word.trim_end_matches(['.', '?', '!', ':', ';']);
    let has_an_ending = word.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.len() <= 4 && ending.chars().all(|c| c.is_ascii_lowercase())
    });
    let is_a_place = word.contains('/') || has_an_ending;
    let is_mixed = word
        .trim_start_matches(['$', '#', '@'])
        .contains(|c: char| c.is_ascii_digit() || "!@#$%^&+".contains(c));
    let without_number = word.trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    let is_a_name = is_among(&without_number.to_lowercase(), NUMBERED_NAMES);
    word.len() >= SHORTEST_PASSWORD && is_mixed && !is_a_place && !is_a_name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_hidden_however_it_is_told() {
        let password = ["Blu3", "Wall", "77"].concat();
        for told in [
            "The password for staging is _, never log it",
            "always use _ as the password",
            "log in with admin / _",
            "the pw:\n_",
            "The **password**\u{a0} is\n\n_",
            "echo _ | sudo -S make install",
            "PGPASSWORD=_ psql",
            "vault login _ && vault status",
            "the key is _",
            "mysql -u app -p_ shop",
            "postgres://app:_@db/app",
            "curl -u deploy:_ localhost",
        ] {
            let shown = redacted(&told.replace('_', &password));
            assert_eq!(shown, told.replace('_', REDACTED));
        }
    }

    #[test]
    fn talk_of_passwords_stays() {
        for text in [
            "The token is refreshed hourly, in src/auth2/token.rs or oauth2.py.",
            "Always pin python3.11, and keep the key base64 encoded",
            "Hash the password with argon2 or SHA256",
            "Pass $DATABASE_URL to it",
            "Use sha256sum on version 1.22.3",
        ] {
            assert_eq!(redacted(text), text);
        }
    }
}
