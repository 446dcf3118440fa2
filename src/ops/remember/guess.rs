//! Picks a type from the plain cues in a text.

use crate::model::Kind;

/// In order of precedence: "we decided never to…" is a decision.
const CUES: [(Kind, &[&str]); 6] = [
    (
        Kind::Decision,
        &[
            "decided",
            "decision",
            "chose",
            "chosen",
            "we picked",
            "settled on",
            "switched to",
            "going with",
            "instead of",
        ],
    ),
    (
        Kind::Preference,
        &[
            "prefer",
            "prefers",
            "preferred",
            "preference",
            "likes",
            "dislikes",
        ],
    ),
    (
        Kind::Lesson,
        &[
            "learned",
            "learnt",
            "lesson",
            "turns out",
            "turned out",
            "gotcha",
            "beware",
            "root cause",
            "pitfall",
        ],
    ),
    (
        Kind::Convention,
        &["never", "always", "must", "convention", "do not", "don't"],
    ),
    (
        Kind::Issue,
        &[
            "bug",
            "broken",
            "flaky",
            "fails",
            "crashes",
            "leaks",
            "known issue",
            "workaround",
        ],
    ),
    (Kind::Pattern, &["pattern", "recipe", "whenever"]),
];

/// The title's cues count before the body's.
pub fn kind(title: &str, body: &str) -> Kind {
    let cued = |text: &str| {
        let lower = text.to_lowercase().replace('’', "'");
        let words: Vec<&str> = lower
            .split(|c: char| !c.is_alphanumeric() && c != '\'')
            .filter(|word| !word.is_empty())
            .collect();
        let text = format!(" {} ", words.join(" "));
        CUES.iter()
            .find(|(_, cues)| cues.iter().any(|cue| text.contains(&format!(" {cue} "))))
            .map(|(kind, _)| kind.clone())
    };
    cued(title)
        .or_else(|| cued(body.split("\n\n").next().unwrap_or_default()))
        .unwrap_or(Kind::Context)
}
