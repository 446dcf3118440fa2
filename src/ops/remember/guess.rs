//! Picks a type from the plain cues in a text.

use crate::model::kind;

/// In order of precedence: "we decided never to…" is a decision.
const CUES: [(&str, &[&str]); 6] = [
    (
        kind::DECISION,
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
        kind::PREFERENCE,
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
        kind::LESSON,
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
        kind::CONVENTION,
        &["never", "always", "must", "convention", "do not", "don't"],
    ),
    (
        kind::ISSUE,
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
    (kind::PATTERN, &["pattern", "recipe", "whenever"]),
];

/// The title's cues count before the body's.
pub fn kind(title: &str, body: &str) -> &'static str {
    let cued = |text: &str| {
        let lower = text.to_lowercase().replace('’', "'");
        let words: Vec<&str> = lower
            .split(|c: char| !c.is_alphanumeric() && c != '\'')
            .filter(|word| !word.is_empty())
            .collect();
        let text = format!(" {} ", words.join(" "));
        CUES.iter()
            .find(|(_, cues)| cues.iter().any(|cue| text.contains(&format!(" {cue} "))))
            .map(|(kind, _)| *kind)
    };
    cued(title)
        .or_else(|| cued(body.split("\n\n").next().unwrap_or_default()))
        .unwrap_or(kind::CONTEXT)
}
