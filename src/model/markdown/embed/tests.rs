use proptest::prelude::*;
use pulldown_cmark::{Event, HeadingLevel, Tag};

use super::*;
use crate::model::markdown::awkward_text;

struct Around;

impl Surroundings for Around {
    fn name(&self) -> &str {
        "e"
    }

    fn top_level(&self) -> usize {
        4
    }

    fn destination(&self, written: &str) -> Option<String> {
        Some(format!("/{written}"))
    }

    fn mention(&self, target: &str, words: Option<&str>) -> Option<String> {
        (target == "known").then(|| format!("[{}](#k)", words.unwrap_or("`a|b`")))
    }
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (written, wanted) in cases {
        assert_eq!(embedded(written, &Around), *wanted);
    }
}

#[test]
fn headings_move_down_and_skip_no_level() {
    check(&[
        ("## A\n#### B\n## C ##", "#### A\n##### B\n#### C ##"),
        (
            "# A\n## B\n### C\n#### D",
            "#### A\n##### B\n###### C\n###### D",
        ),
        ("> In\n> C#\n> ---\n> text", "> #### In C# #\n> text"),
        ("```\n# Code\n```", "```\n# Code\n```"),
        ("<h1>A</h1>", "<h4>A</h4>"),
    ]);
}

#[test]
fn a_link_to_a_heading_keeps_to_its_own_text() {
    let text = "[a](#%C3%A9t%C3%A9-1) [b](#none)\n# Été\n# `Été`?";
    let target = link_target("e-part-2");
    let wanted = format!("[a](#e-part-2) [b](/#none)\n#### Été\n#### {target}`Été`?");
    check(&[(text, &wanted)]);
}

#[test]
fn labels_get_a_prefix() {
    check(&[
        (
            "[a] [a][] ![b][A] [c]\n\n[a]: x\n> [a]: y",
            "[a][e a] [a][e a] ![b][e A] [c]\n\n[e a]: /x\n> [e a]: y",
        ),
        (
            "- [x] A[^1][^2]\n\n[^1]: B",
            "- [x] A[^e-1][^2]\n\n[^e-1]: B",
        ),
        (
            "- [x] A\n\n- [ ] B\n\n[a]: x",
            "- [x] A\n\n- [ ] B\n\n[e a]: /x",
        ),
        ("`[a]: x`\n- b [c]: d", "`[a]: x`\n- b [c]: d"),
    ]);
}

#[test]
fn html_with_no_partner_becomes_text() {
    check(&[
        ("A Vec<String> </div>", "A Vec&lt;String> &lt;/div>"),
        ("<details>\n```", "&lt;details>\n```\n```"),
        ("- <!-- open\n\nB", "- &lt;!-- open\n\nB"),
        ("<div>\n<a href=\"\n</div>", "<div>\n&lt;a href=\"\n</div>"),
        ("A <b>\n\n|</b>|\n|-|", "A &lt;b>\n\n|&lt;/b>|\n|-|"),
        ("A <xmp></xmp>", "A &lt;xmp>&lt;/xmp>"),
        ("<a name=\"a\"/> B", "<a name=\"a\"></a> B"),
        (
            "A <b>[^1]\n\n[^1]: </b> B",
            "A &lt;b>[^e-1]\n\n[^e-1]: &lt;/b> B",
        ),
    ]);
}

#[test]
fn html_that_ends_stays() {
    for text in [
        "<details><summary>A</summary>\n\nB<br><!-- <i> -->\n\n</details>",
        "> <table\n> border=1><tr><td>1 < 2<td>B</table>",
        "    <div>",
    ] {
        check(&[(text, text)]);
    }
}

#[test]
fn mentions_become_links_where_one_can_stand() {
    check(&[
        (
            "[[Known|it]] [[other]] Oh![[known|it]]",
            "[it](#k) [[other]] Oh\\![it](#k)",
        ),
        ("|A|\n|-|\n|[[known]]|", "|A|\n|-|\n|[`a\\|b`](#k)|"),
        (
            "`[[known]]` \\[[known]] [a [[known]]](b)",
            "`[[known]]` \\[[known]] [a [[known]]](/b)",
        ),
    ]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn no_text_changes_the_one_below(first in awkward_text(), second in awkward_text()) {
        let text = embedded(&format!("{first}{second}"), &Around);
        prop_assert_eq!(html::repairs(&text, 4), []);
        let whole = format!("{text}\n\n### Below\n\n[a]\n");
        let mut high_headings = 0;
        for (event, range) in events(&whole) {
            match event {
                Event::Start(Tag::Heading { level, .. }) if level < HeadingLevel::H4 => {
                    high_headings += 1;
                    prop_assert!(range.start > text.len());
                }
                Event::Start(Tag::Link { .. }) => prop_assert!(range.start < text.len()),
                _ => {}
            }
        }
        prop_assert_eq!(high_headings, 1);
    }
}
