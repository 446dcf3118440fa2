//! Takes credentials out of a conversation.
//!
//! The check of entries lets readable passwords pass, since it refuses a write when it errs. Here an
//! error costs only a word of a quote, and people do tell an agent their passwords in a sentence.
//! So this hides more.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::model::secret::{self, REDACTED};

const SHORTEST_PASSWORD: usize = 6;

static ABOUT_LOGGING_IN: LazyLock<Regex> = LazyLock::new(|| {
    let words = "pass(?:words?|phrase|code|wd)?|pwd?|pin|secrets?|token|key|cred(?:ential)?s|log ?in|sign ?in";
    Regex::new(&format!(r"(?i-u)(?:\b|_)(?:{words})\b")).expect("it is valid")
});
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
    let mut follows_a_mention = false;
    for line in text.split_inclusive('\n') {
        let mentions = ABOUT_LOGGING_IN.is_match(line);
        if mentions || follows_a_mention {
            kept += &WORD.replace_all(line, |word: &Captures<'_>| {
                let shown = if may_be_a_password(&word[0]) {
                    REDACTED
                } else {
                    &word[0]
                };
                shown.to_owned()
            });
        } else {
            kept += line;
        }
        follows_a_mention = mentions;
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
    word.len() >= SHORTEST_PASSWORD && is_mixed && !is_a_place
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
            "Pass $DATABASE_URL to it",
            "Use sha256sum on version 1.22.3",
        ] {
            assert_eq!(redacted(text), text);
        }
    }
}
