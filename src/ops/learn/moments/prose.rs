//! Tells what someone wrote in their own words from what was pasted or injected.
//!
//! Everything that leaves this file has had its credentials taken out.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{clip, one_line};
use crate::model::markdown::sentences_of;
use crate::ops::learn::event::OUR_REMINDER;
use crate::ops::learn::passwords::redacted;

/// How the messages begin that a host or a hook sends in the user's name.
const NOT_TYPED: [&str; 12] = [
    "# AGENTS.md instructions",
    "Base directory for this skill",
    "Caveat: The messages below",
    "I ran the following shell command",
    "Implement the following plan",
    "PLEASE IMPLEMENT THIS PLAN",
    "Operation stopped by hook",
    "Stop hook feedback",
    "System: Please continue",
    "The user wants to clarify",
    "This session is being continued",
    "You are ",
];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("it is valid")
}

/// The user's own words in a message, with a blank line between paragraphs. It is `None` if the
/// message is not the user's, and empty if it holds only a paste.
pub fn typed(message: &str) -> Option<String> {
    let message = without_tagged_blocks(message);
    let message = message.trim();
    let is_persona = |opening: &str| opening != "You are " || message.starts_with("You are a");
    let is_injected = NOT_TYPED
        .iter()
        .any(|it| message.starts_with(it) && is_persona(it));
    if message.is_empty() || is_injected || message.contains(OUR_REMINDER) {
        return None;
    }
    let mut own = String::new();
    for part in around_fences(&redacted(message)) {
        let mut announces_paste = false;
        for line in part.lines() {
            // Nothing marks where a paste ends, so all that follows its start is left out.
            if announces_paste && !line.is_empty() && !is_list_item(line) {
                return Some(own);
            }
            if let Some(start) = paste_in(line) {
                return Some(own + &line[..start]);
            }
            own += line;
            own += "\n";
            if !line.is_empty() {
                announces_paste = line.trim_end().ends_with(':');
            }
        }
        own += "\n";
    }
    Some(own)
}

/// The first sentences of an agent's reply, in at most `bytes`.
pub fn opening(reply: &str, bytes: usize) -> Option<String> {
    let paragraphs = paragraphs_of_reply(reply);
    let text = paragraphs.into_iter().take(2).collect::<Vec<_>>().join(" ");
    Some(clip(&text, bytes).into_owned()).filter(|text| !text.is_empty())
}

/// The last sentences of an agent's reply, which are what the user answers.
pub fn ending(reply: &str, bytes: usize) -> Option<String> {
    let last = paragraphs_of_reply(reply).pop()?;
    let mut kept = String::new();
    for sentence in sentences_of(&last).into_iter().rev() {
        if !kept.is_empty() && kept.len() + sentence.len() >= bytes {
            break;
        }
        kept = format!("{sentence} {kept}");
    }
    Some(clip(kept.trim(), bytes).into_owned())
}

pub fn is_list_item(line: &str) -> bool {
    static ITEM: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^ ?(?:[-*•]|[0-9]{1,2}[.)]|[A-Da-d]\)) "));
    ITEM.is_match(line)
}

/// An agent writes each paragraph on one line, and puts what a tool printed into a block or a table.
fn paragraphs_of_reply(reply: &str) -> Vec<String> {
    let reply = redacted(reply);
    let lines = around_fences(&reply).into_iter().flat_map(str::lines);
    let prose = lines.filter(|line| paste_in(line).is_none() && !is_list_item(line));
    let mut paragraphs = Vec::from_iter(prose.map(|line| one_line(&line.replace("**", ""))));
    paragraphs.retain(|paragraph| paragraph.contains(char::is_alphabetic));
    paragraphs
}

/// Hosts wrap what they add in tags such as `<system-reminder>`, at the start of a line. What is
/// wrapped may hold the closing tag itself, so a block ends at the last one.
fn without_tagged_blocks(message: &str) -> String {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^[ \t]*<([A-Za-z][A-Za-z_-]{2,})(?: [^<>\n]*)?>"));
    let mut kept = String::new();
    let mut rest = message;
    while let Some(tag) = TAG.captures(rest) {
        let whole = tag.get_match();
        kept += &rest[..whole.start()];
        let closing = format!("</{}>", &tag[1]);
        rest = rest[whole.end()..]
            .rsplit_once(&closing)
            .map_or("", |(_, after)| after);
    }
    kept + rest
}

/// A text without its fenced blocks, in the two parts that lie around them. What a block quotes may
/// have fences of its own, so all from the first fence to the last counts as one block.
fn around_fences(text: &str) -> [&str; 2] {
    static FENCE: LazyLock<Regex> = LazyLock::new(|| pattern("(?m)`{3,}|^~{3,}"));
    let fences = Vec::from_iter(FENCE.find_iter(text));
    match fences[..] {
        [] => [text, ""],
        [first, .., last] if fences.len() % 2 == 0 => [&text[..first.start()], &text[last.end()..]],
        [first, ..] => [&text[..first.start()], ""],
    }
}

/// Where a line begins to look like a terminal, a log, code or a document.
fn paste_in(line: &str) -> Option<usize> {
    static PASTE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            // Indentation, a prompt, a quote, a heading, a table, a diff or data.
            r#"^(?:\t|  +[^\s*•-]|\s*(?:[$%>#|{}\[+]|@@|//|---|===))"#,
            // The drawing of an agent's own screen.
            r"|[❯⏺⎿●│├└─✗✘×]",
            // A date with a time, a time with seconds, or a shell's prompt.
            r"|[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}[T ][0-9]{2}:|(?:[A-Z][a-z]{2} +[0-9]{1,2} |\[)?[0-9]{2}:[0-9]{2}:[0-9]{2}|\S+@\S+ \S+ [%$] ",
            // A compiler's or a test's message.
            r"|(?-u:\b)(?:[A-Za-z]*(?:Error|Exception)|error|fatal|panic|[Ww]arning|hint|note|help)(?:\[[A-Z0-9]+\])?: ",
            r"|(?-u:\b)(?:ERROR|FAIL|FAILED|WARN|INFO|DEBUG|Traceback)[\]:| ] ?[^a-z ]|^(?:ERROR|FAIL|WARN|INFO|DEBUG|Traceback|npm (?:ERR|WARN|warn|error))",
            r#"|\S+\.[a-z]{1,4}:[0-9]+(?::[0-9]+)?: |\{"|^.*[{;]$"#,
        ))
    });
    PASTE.find(line).map(|found| found.start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_own_words_are_kept() {
        for (message, own) in [
            ("Never do that.", Some("Never do that.")),
            ("You are wrong.", Some("You are wrong.")),
            ("You are a reviewer. Never guess.", None),
            (
                "<environment_context>\nalways\n</environment_context>",
                None,
            ),
            (
                "<ide_opened_file>a.rs</ide_opened_file>\nUse b.rs",
                Some("Use b.rs"),
            ),
            ("<bash-stdout>a</bash-stdout>You must</bash-stdout>", None),
            ("<bash-stdout>never closed", None),
            (
                "I see\n```\nmust not\n```\nDon't retry.",
                Some("I see Don't retry."),
            ),
            ("It says:\n\nYou must never do this.", Some("It says:")),
            (
                "Two rules:\n- no tabs\n- no globs",
                Some("Two rules: - no tabs - no globs"),
            ),
            ("Look\n```\nUsage\n~~~~~\nYou must\n```", Some("Look")),
            (
                "Look\n```\na\n```\nYou must\n```\nb\n```\nSee?",
                Some("Look See?"),
            ),
            ("Look\n$ make\nyou should always clean", Some("Look")),
            ("Again error: you must not", Some("Again")),
        ] {
            assert_eq!(
                typed(message).map(|it| one_line(&it)).as_deref(),
                own,
                "{message}"
            );
        }
    }

    #[test]
    fn context_is_an_agents_prose_and_never_its_blocks() {
        let reply = "I ran it.\n\n```\noutput\n```\nThat is one. Shall I go on?\n| a | b |\n";
        assert_eq!(opening(reply, 24).unwrap(), "I ran it. That is…");
        assert_eq!(ending(reply, 24).unwrap(), "Shall I go on?");
    }
}
