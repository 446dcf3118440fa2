//! A status in prose, such as "✅ Accepted (2026-03-24)" or "~~Accepted~~ Replaced by ADR 7".

use unicode_normalization::UnicodeNormalization;

use crate::model::{Kind, Status};

/// A status in prose is told by how it begins. Signs and words that are struck out do not count.
pub fn status(text: &str, kind: &Kind) -> Option<Status> {
    let words = words_of(text);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    // An issue is over once it is dealt with. A decision that has been carried out still holds.
    let outlives_its_work = kind.is_knowledge() && *kind != Kind::Issue;
    match words[..] {
        [] => None,
        ["not", "started", ..] | ["on", "hold", ..] | ["to", "do", ..] => {
            Status::parse("proposed", kind)
        }
        ["not", word, ..] => is_approval(word).then(|| Status::forgotten(kind)),
        ["declined" | "reverted" | "withdrawn" | "abandoned", ..] | ["rolled", "back", ..] => {
            Some(Status::forgotten(kind))
        }
        ["replaced", ..] => Status::parse("superseded", kind),
        ["in", "progress", ..] => Status::parse("doing", kind),
        [word, ..] if outlives_its_work && is_completion(word) => Some(Status::initial(kind)),
        [word, ..] => Status::parse(word, kind),
    }
}

/// The status of a record that lists one a line as its history. Once retired, it stays so.
pub fn status_of_lines(text: &str, kind: &Kind) -> Option<Status> {
    text.lines()
        .filter_map(|line| status(line, kind))
        .max_by_key(|status| !status.in_force())
}

/// As `status_of_lines`, for what an entry's own text says. That is prose first, in which "Fixed the
/// first cause" or "Replaced the cron job" retires nothing. So a line counts only if it is a status and
/// no more, apart from a date, a remark in brackets, and the successor that it names.
pub fn status_in_text(text: &str, kind: &Kind) -> Option<Status> {
    let is_only_a_status = |line: &&str| {
        let words = words_of(line.split('(').next().unwrap_or(line));
        match &words[..] {
            [_] => true,
            [first, second, ..] if second == "by" => {
                ["superseded", "superceded", "replaced"].contains(&first.as_str())
            }
            [first, _] => ["not", "on", "in", "to", "rolled"].contains(&first.as_str()),
            _ => false,
        }
    };
    let lines: Vec<&str> = text.lines().filter(is_only_a_status).collect();
    status_of_lines(&lines.join("\n"), kind)
}

/// In lower case, without signs and without what is struck out.
fn words_of(text: &str) -> Vec<String> {
    let not_struck_out: String = text.split("~~").step_by(2).collect();
    let lower = not_struck_out.nfkc().collect::<String>().to_lowercase();
    let words = lower.split(|c: char| !c.is_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// After "not", these turn a proposal down. "Not yet decided" and "not done" leave it open.
fn is_approval(word: &str) -> bool {
    matches!(
        word,
        "accepted" | "approved" | "adopted" | "active" | "applicable" | "needed" | "planned"
    )
}

fn is_completion(word: &str) -> bool {
    matches!(
        word,
        "done" | "completed" | "implemented" | "adopted" | "fixed" | "resolved" | "closed"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_is_told_by_how_it_begins() {
        for (text, kind, meant) in [
            ("Accepted (2024-01-01)", Kind::Decision, Status::Active),
            ("✅ **Accepted**", Kind::Decision, Status::Active),
            ("Implemented in v2", Kind::Decision, Status::Active),
            ("ｄｒａｆｔ", Kind::Decision, Status::Proposed),
            ("on hold", Kind::Decision, Status::Proposed),
            ("Replaced by ADR 7", Kind::Decision, Status::Superseded),
            ("~~Accepted~~ Deprecated", Kind::Decision, Status::Archived),
            ("Not accepted", Kind::Decision, Status::Archived),
            ("Fixed in v2", Kind::Issue, Status::Archived),
            ("🚧 In progress", Kind::Task, Status::Doing),
            ("Not started", Kind::Task, Status::Open),
            ("Done!", Kind::Task, Status::Done),
        ] {
            assert_eq!(status(text, &kind), Some(meant), "{text}");
        }
    }

    #[test]
    fn nothing_is_retired_on_a_guess() {
        for text in ["", "✅", "Hmm", "Not yet decided", "not done", "Rolled out"] {
            assert_eq!(status(text, &Kind::Decision), None, "{text}");
        }
    }

    #[test]
    fn a_sentence_in_an_entrys_text_is_no_status() {
        for text in [
            "Replaced the cron job",
            "Fixed one cause.",
            "Done: the parser.",
        ] {
            for kind in [Kind::Decision, Kind::Issue, Kind::Task] {
                assert_eq!(status_in_text(text, &kind), None, "{text}");
            }
        }
        for text in [
            "Accepted\nSuperseded by [ADR 7](7.md)",
            "⛔ Replaced (since May)",
        ] {
            assert_eq!(
                status_in_text(text, &Kind::Decision),
                Some(Status::Superseded)
            );
        }
    }

    #[test]
    fn a_history_ends_with_retirement_in_either_order() {
        for text in ["Accepted\n\nDeprecated", "Deprecated\nAccepted"] {
            let status = status_of_lines(text, &Kind::Decision);
            assert_eq!(status, Some(Status::Archived));
        }
    }
}
