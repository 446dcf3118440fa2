use super::*;

/// Each as "line kind cited".
fn found(text: &str) -> Vec<String> {
    let describe = |it: Citation| {
        let kind = match it.thing {
            Thing::Path(_) => "path",
            Thing::Name(_) => "name",
            Thing::Script(..) => "script",
        };
        format!("{} {kind} {}", it.line, it.cited)
    };
    citations(text).into_iter().map(describe).collect()
}

fn cited(text: &str) -> Vec<String> {
    citations(text).into_iter().map(|it| it.cited).collect()
}

#[test]
fn paths_are_found_in_prose_links_patterns_and_blocks() {
    let text = "---\nglobs: a/b.rs\n---\nSee src/a.py, (`lib/`) and\n[the guide](docs/b%20c.md#top), \
                or @notes.md.\n\n```\n├── api/test_api.py   # tests\napp/(auth)/[id]/page.tsx:12\n\
                ```\n\nNot https://x.org/a.md or `/review`, but `gen/**/*.rs` and pkg/__init__.py.";
    let expected = [
        "4 path src/a.py",
        "4 path lib/",
        "5 path docs/b c.md",
        "5 path notes.md",
        "8 path api/test_api.py",
        "9 path app/(auth)/[id]/page.tsx",
        "12 path gen/",
        "12 path pkg/__init__.py",
    ];
    assert_eq!(found(text), expected);
}

#[test]
fn names_are_known_by_backticks_or_by_their_spelling() {
    let text = "Call `append`, `Store::flush_all()` or max_size in **AgentPanel**. OpenAI and \
                macOS use `snake_case`, `test_*` and `--dry_run`.";
    assert_eq!(
        cited(text),
        ["append", "flush_all", "max_size", "AgentPanel"]
    );
}

#[test]
fn scripts_are_found_behind_their_runners() {
    for (command, scripts) in [
        ("npm run build:web -- --watch", &["npm run build:web"][..]),
        ("CI=1 pnpm --filter web lint", &["pnpm --filter web lint"]),
        ("npm install && npm test", &["npm test"]),
        ("bun test", &[]),
        (
            "make -j4 lint docs  then wait",
            &["make -j4 lint", "make -j4 lint docs"],
        ),
        ("$ just deploy prod", &["just deploy"]),
        ("tox -e docs", &["tox -e docs"]),
        ("bundle exec rake db:seed", &["rake db:seed"]),
        ("echo make sure", &[]),
    ] {
        assert_eq!(cited(&format!("```sh\n{command}\n```")), scripts);
    }
    assert_eq!(cited("make sure to npm run dev."), ["npm run dev"]);
    assert!(!citations("`cd web && npm run dev`")[0].is_placed);
}

#[test]
fn what_is_said_to_be_gone_or_unwanted_is_left_out() {
    for text in [
        "`a.py` was removed in favour of `b.py`.",
        "Use `b.py` instead of `a.py`.",
        "Do not use `a.py` or `c.py`; use `b.py`.",
        "Never `a.py`, use `b.py`.",
        "Do not edit `b.py`. There is no `a.py`.",
        "Never migrate without `b.py`. If ~~`a.py`~~ fails, stop.",
        "These were deleted:\n\n- `a.py`\n\nSee `b.py`.",
        "```sh\n# Wrong\npython a.py\n# Right\npython b.py\n```",
        "<!--\n`a.py`\n-->\n<rules>\nRead `b.py`\n</rules>",
    ] {
        assert_eq!(cited(text), ["b.py"], "{text}");
    }
}

#[test]
fn logs_and_finished_work_are_left_out() {
    for text in [
        "- [2025-04-01 10:00] Split `a.py`\n  - and `c.py`\n- Read `b.py`",
        "- Split `a.py`. (April 1, 2025)\n- Read `b.py`",
        "# Notes of 2025-04-01\n\n## 2025-04-02\n\n### More\n\n`a.py`\n\n## Layout\n\n`b.py`",
        "## Recent changes\n\n`a.py`\n\n## Layout\n\n`b.py` sends `2025-04-01`",
        "- [x] Write `a.py`\n- [ ] Test `b.py`",
    ] {
        assert_eq!(cited(text), ["b.py"], "{text}");
    }
}

#[test]
fn a_sentence_is_known_through_wrapping_but_not_through_rewriting() {
    let citation = citations("Fees are worked out in `fees.py` alone.").remove(0);
    for (earlier, likeness) in [
        (
            "# Fees\n\nFees are **worked\nout** in [it](fees.py)\nalone.",
            Likeness::Same,
        ),
        ("All fees are worked out in `fees.py`.", Likeness::TouchedUp),
        (
            "Fees are worked out alone.\n\nSee `fees.py`.",
            Likeness::None,
        ),
        (
            "Fees are worked out in `old_fees.py` alone.",
            Likeness::None,
        ),
    ] {
        let each = citation
            .surroundings(earlier)
            .map(|it| citation.likeness_to(it));
        assert_eq!(each.max().unwrap_or(Likeness::None), likeness, "{earlier}");
    }
}

#[test]
fn what_only_shows_a_style_or_belongs_to_a_sample_is_left_out() {
    for text in [
        "Files in `b.py` use PascalCase, such as `Field.tsx`.",
        "Give `b.py` its own types (`type AgentName string`).",
        "```js\n// b.py\nfunction makeOne() {}\nmakeOne('out/a.txt');\n```",
        "Read `b.py` instead of passing `event_loop`.",
    ] {
        assert_eq!(cited(text), ["b.py"], "{text}");
    }
}

proptest::proptest! {
    #[test]
    fn any_text_can_be_read(
        text in "(a_b|é|no |npm run |make |src/|x\\.py|\\*\\*|```|- |[ \n`()\\[\\]#:.<>|~]){0,30}"
    ) {
        for citation in citations(&text) {
            proptest::prop_assert!(citation.line <= text.lines().count());
proptest::prop_assert!(citation.surroundings(&text).all(|it| !it.is_empty()));
        }
    }
}
