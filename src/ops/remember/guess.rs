//! Picks a type from the plain cues in a text.

use super::lead_in;
use crate::base::text::Phrases;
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

/// A lead-in counts before the title's other cues, and those before the first paragraph's.
pub fn kind(title: &str, body: &str) -> Kind {
    let first_paragraph = body.split("\n\n").next().unwrap_or_default();
    lead_in::claim(title)
        .kind
        .or_else(|| cued(title))
        .or_else(|| cued(first_paragraph))
        .unwrap_or(Kind::Context)
}

fn cued(text: &str) -> Option<Kind> {
    let text = Phrases::of(text);
    let cued = CUES.into_iter().find(|(_, cues)| text.has_any(cues));
    cued.map(|(kind, _)| kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_cue_in_order_of_precedence_picks_the_type() {
        assert_eq!(kind("We decided never to retry", ""), Kind::Decision);
        assert_eq!(
            kind("Retries", "Don’t add them.\n\nWe decided that."),
            Kind::Convention
        );
        assert_eq!(kind("The debugger's port", ""), Kind::Context);
    }
}
