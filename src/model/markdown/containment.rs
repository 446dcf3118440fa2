//! Keeps a text that someone gave us from changing how the text below it is read.
//!
//! In CommonMark nearly every block ends at a blank line followed by a heading. The exceptions are
//! a code fence and a few kinds of raw HTML, such as a comment, which run on until their own
//! closing mark. So text that leaves one open gets that mark before anything is written below it.
//! Where a text must also come back exactly as it was given, or its headings would pass for ours,
//! it is put into a block quotation, which ends whatever is open inside it. A line in a list item
//! needs neither.

use pulldown_cmark::{Event, Parser, Tag};

use super::comments::Marker;

/// How the kinds of raw HTML that survive a blank line begin, and what ends each.
const HTML_ENDS: [(&str, &str); 8] = [
    ("<!--", "-->"),
    ("<![cdata[", "]]>"),
    ("<!", ">"),
    ("<?", "?>"),
    ("<pre", "</pre>"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<textarea", "</textarea>"),
];

/// The closing mark of a block that the text leaves open, and that would swallow a heading below
/// it.
pub fn missing_end(text: &str) -> Option<&str> {
    let start = open_block(text)?;
    Some(closing_mark(text[start..].trim_start()))
}

/// The text without white space at its end, and with no block left open.
pub fn closed(text: &str) -> String {
    let text = text.trim_end();
    match missing_end(text) {
        Some(mark) => format!("{text}\n{mark}"),
        None => text.to_owned(),
    }
}

/// Where the open block begins. The parser itself is asked, with a heading below the text.
pub fn open_block(text: &str) -> Option<usize> {
    if !text.contains(['`', '~', '<']) {
        return None;
    }
    let probe = format!("{text}\n\n# End\n");
    Parser::new(&probe)
        .into_offset_iter()
        .find_map(|(event, range)| {
            let can_stay_open = matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock));
            (can_stay_open && range.end > text.len() + "\n\n".len()).then_some(range.start)
        })
}

fn closing_mark(block: &str) -> &str {
    if let Some(sign @ ('`' | '~')) = block.chars().next() {
        let fence_length = block.len() - block.trim_start_matches(sign).len();
        return &block[..fence_length];
    }
    let begins_with = |opening: &str| {
        let beginning = block.get(..opening.len());
        beginning.is_some_and(|beginning| beginning.eq_ignore_ascii_case(opening))
    };
    let kind = HTML_ENDS.iter().find(|(opening, _)| begins_with(opening));
    kind.map_or("", |(_, end)| end)
}

/// Any text as a marked block quotation, which [`from_quotations`] turns back into that text.
pub fn quotation(text: &str) -> String {
    let mut quotation = format!("{}\n", Marker::AsGiven);
    for line in text.lines() {
        quotation += if line.is_empty() { "\n>" } else { "\n> " };
        quotation += line;
    }
    quotation
}

/// The text with each marked quotation as it was given.
pub fn from_quotations(text: &str) -> String {
    let mut plain = String::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if Marker::on_line(line) != Some(Marker::AsGiven) {
            plain += line;
            plain.push('\n');
            continue;
        }
        lines.next_if(|line| line.trim().is_empty());
        while let Some(quoted) = lines.next_if(|line| line.starts_with('>')) {
            plain += quoted.strip_prefix("> ").unwrap_or(&quoted[1..]);
            plain.push('\n');
        }
    }
    plain
}

#[cfg(test)]
pub mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::markdown::headings;

    /// Texts made of the pieces that have a meaning to Markdown or to us.
    pub fn awkward_text() -> impl Strategy<Value = String> {
        let pieces = vec![
            "\n",
            "\n",
            "\n\n",
            " ",
            "    ",
            "\t",
            "word",
            "é",
            "```",
            "````",
            "~~~",
            "`",
            "<!--",
            "-->",
            "<PRE>",
            "<script",
            "<?",
            "<![CDATA[",
            "<!X",
            "<div>",
            "## Next steps",
            "# Title",
            "## Rejected",
            "Open questions\n---",
            "Earlier:",
            "None recorded.",
            "- ",
            "1. ",
            "> ",
            ">",
            "~~",
            "<!-- as given -->",
            "<!-- generated abc -->",
            "<!-- /generated -->",
            "<<<<<<< ours",
            "[a]: b",
        ];
        prop::collection::vec(prop::sample::select(pieces), 1..12)
            .prop_map(|pieces| pieces.concat())
    }

    fn last_heading(text: &str) -> Option<String> {
        headings(&format!("{text}\n\n## Below\n"))
            .pop()
            .map(|heading| heading.text)
    }

    #[test]
    fn only_an_open_block_gets_a_closing_mark() {
        assert_eq!(closed("Log:\n````sh\n```\n"), "Log:\n````sh\n```\n````");
        assert_eq!(closed("<!-- note"), "<!-- note\n-->");
        for text in [
            "```\ndone\n```",
            "an inline <!-- opener",
            "- ```\n  in a list",
        ] {
            assert_eq!(closed(text), text);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(1000))]

        #[test]
        fn a_closed_text_swallows_nothing(text in awkward_text()) {
            prop_assert!(closed(&text).starts_with(text.trim_end()));
            prop_assert_eq!(last_heading(&closed(&text)), Some("Below".to_owned()));
        }

        #[test]
        fn a_quotation_has_no_heading_and_gives_its_text_back(text in awkward_text()) {
            let quotation = quotation(&text);
            prop_assert_eq!(headings(&format!("{quotation}\n\n## Below\n")).len(), 1);
            let plain = from_quotations(&quotation);
            prop_assert_eq!(plain.trim_end(), text.trim_end());
        }
    }
}
