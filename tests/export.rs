//! The filters of `export`, and its Markdown as a parser reads it.

use std::collections::HashSet;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::harness::*;

/// What a reader of the exported document gets.
#[derive(Default)]
struct Document {
    source: String,
    /// As `### Words`.
    outline: Vec<String>,
    /// Each with the heading that it stands in.
    targets: Vec<(String, String)>,
    /// The words and the destination of each link and picture.
    links: Vec<(String, String)>,
    /// A line for each block, without markup.
    words: String,
    html: Vec<String>,
}

impl Document {
    /// Checks that every link leads somewhere.
    fn export(repo: &Repo, flags: &[&str]) -> Document {
        let document =
            Document::parse(repo.memory(&[&["export", "--format=markdown"], flags].concat()));
        let names: HashSet<&str> = document.targets.iter().map(|(name, _)| &**name).collect();
        assert_eq!(names.len(), document.targets.len(), "{}", document.source);
        for (words, destination) in &document.links {
            let leads_somewhere = match destination.split_at(1) {
                ("#", name) => names.contains(name),
                ("/", path) => repo.exists(&decoded(path.split('#').next().unwrap())),
                _ => destination.starts_with("https://"),
            };
            assert!(
                leads_somewhere,
                "[{words}]({destination}) in\n{}",
                document.source
            );
        }
        document
    }

    fn parse(source: String) -> Document {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS;
        let mut found = Document::default();
        // Where the words of each open heading or link begin, and the link's destination.
        let mut open = Vec::new();
        let mut name = None;
        for event in Parser::new_ext(&source, options) {
            let here = found.words.len();
            match event {
                Event::Text(words) | Event::Code(words) => found.words += &words,
                Event::TaskListMarker(is_done) => {
                    found.words += if is_done { "☑ " } else { "☐ " }
                }
                Event::FootnoteReference(label) => found.words += &format!("^{label}"),
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    found.words += &format!("^{label}: ");
                }
                Event::Start(Tag::Heading { .. }) => open.push((here, String::new())),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    open.push((here, dest_url.to_string()));
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    let (start, destination) = open.pop().unwrap();
                    found
                        .links
                        .push((found.words[start..].to_owned(), destination));
                }
                Event::End(TagEnd::Heading(level)) => {
                    let words = found.words[open.pop().unwrap().0..].to_owned();
                    found
                        .outline
                        .push(format!("{} {words}", "#".repeat(level as usize)));
                    found.targets.extend(name.take().map(|name| (name, words)));
                    found.words.push('\n');
                }
                Event::Html(html) | Event::InlineHtml(html) => match html.split_once(" name=\"") {
                    Some((_, rest)) => name = rest.split('"').next().map(str::to_owned),
                    None if &*html == "</a>" => {}
                    None => found.html.push(html.to_string()),
                },
                Event::End(TagEnd::Paragraph | TagEnd::Item)
                | Event::Start(Tag::List(_))
                | Event::HardBreak
                | Event::SoftBreak => found.words.push('\n'),
                _ => {}
            }
        }
        Document { source, ..found }
    }

    /// Of the first link with these words.
    fn destination(&self, words: &str) -> &str {
        let link = self.links.iter().find(|(own, _)| own == words);
        &link
            .unwrap_or_else(|| panic!("no link `{words}` in\n{}", self.source))
            .1
    }
}

fn decoded(path: &str) -> String {
    let mut parts = path.split('%');
    let mut bytes = Vec::from(parts.next().unwrap());
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

/// Writes a decision whose place in the document follows from its id.
fn decision(repo: &Repo, id: &str, keys: &str, title: &str, text: &str) {
    let file = format!("---\nid: {id}\n{keys}---\n# {title}\n\n{text}\n");
    repo.write(&format!(".memory/decision/{id}.md"), file);
}

#[test]
fn every_format_takes_the_filters_of_list() {
    let repo = Repo::new();
    let old = repo.remember("Old", &["-t", "decision", "--commit"]);
    repo.remember(
        "New",
        &["-t", "decision", "--supersedes", &old, "--tag", "db"],
    );
    repo.remember("Learned", &["-t", "lesson"]);
    repo.remember("Mine", &["-t", "lesson", "--local"]);
    for (flags, wanted) in [
        (&[][..], &["Learned", "New", "Old"][..]),
        (&["--all"], &["Learned", "New", "Old"]),
        (&["-t", "decision"], &["New", "Old"]),
        (&["--tag", "db"], &["New"]),
        (&["-t", "lesson", "--local"], &["Learned", "Mine"]),
        (&["--store", "local"], &["Mine"]),
        (&["--at", "HEAD"], &["Old"]),
        (&["--author", "nobody"], &[]),
    ] {
        let command = [&["export"], flags].concat();
        let mut titles = repo.titles(&command);
        titles.sort();
        assert_eq!(titles, wanted, "{flags:?}");
        assert_eq!(repo.memory(&command).lines().count(), wanted.len());
        let mut outline = Document::export(&repo, flags).outline;
        outline.sort();
        let titles = outline.iter().filter_map(|line| line.strip_prefix("### "));
        assert_eq!(Vec::from_iter(titles), wanted, "{flags:?}");
    }
    repo.error("not_found", &["export", "--at", "nowhere"]);
}

#[test]
fn links_tell_equal_and_foreign_titles_apart() {
    let repo = Repo::new();
    let text = "Context\n=======\n\nSee [why](#why), [[cccc3333]] and [[none]].\n\n### Why";
    decision(&repo, "aaaa1111", "", "Use SQL", text);
    let keys = "supersedes: [aaaa1111]\nrelated: [cccc3333]\n";
    decision(
        &repo,
        "bbbb2222",
        keys,
        "Use SQL",
        "[[aaaa1111|before]]\n\n## Why\n\n[file](cccc3333.md)",
    );
    decision(&repo, "cccc3333", "", "日本語 für Ärger", "");
    let document = Document::export(&repo, &[]);
    assert_eq!(
        document.outline,
        [
            "# Project memory",
            "## Contents",
            "## Decisions",
            "### Use SQL",
            "#### Context",
            "##### Why",
            "### Use SQL",
            "#### Why",
            "### 日本語 für Ärger"
        ]
    );
    assert_eq!(document.destination("before"), "#entry-aaaa1111");
    assert_eq!(document.destination("why"), "#entry-aaaa1111-part-2");
    (document.source)
        .has("Superseded by: [Use SQL](#entry-bbbb2222)")
        .has("Supersedes: [Use SQL](#entry-aaaa1111)")
        .has("Related: [日本語 für Ärger](#entry-cccc3333)")
        .has("[日本語 für Ärger](#entry-cccc3333) and [[none]]")
        .has("[file](#entry-cccc3333)");
    (document.words)
        .has("Use SQL (superseded)\n")
        .has("Retired: it is superseded.");
}

#[test]
fn an_entry_that_is_left_out_keeps_its_title_to_itself() {
    let repo = Repo::new();
    repo.work(&["Begin"]);
    let hidden = repo.remember("Acquire Initech", &["-t", "decision"]);
    let private = repo.remember("Initech pays badly", &["--local"]);
    let text = format!(
        "[[{hidden}]], [[acquire-initech]], [[{hidden}|acquire_initech]], [[{private}]], [it](../../{})",
        repo.path_of(&hidden)
    );
    repo.memory(&["handoff", "--next", "Go on"]);
    let keys = format!("related: [{hidden}]\n");
    repo.write(
        ".memory/lesson/shown.md",
        format!("---\nid: dddd4444\n{keys}---\n# Shown\n\n{text}\n"),
    );
    let successor = repo.remember(
        "Initech again",
        &["-t", "context", "--supersedes", "dddd4444"],
    );

    let document = Document::export(&repo, &["-t", "lesson,handoff"]);
    document.source.to_lowercase().lacks("initech");
    (document.words)
        .has(&format!("Related: {hidden} (left out)"))
        .has(&format!("Superseded by: {successor} (left out)"));
    assert_eq!(document.destination("it"), "#left-out");
    Document::export(&repo, &[]).source.lacks("badly");
}

#[test]
fn the_plan_is_a_checklist_for_each_milestone() {
    let repo = Repo::new();
    for command in [
        "milestone add Payments",
        "task add M1 Charge",
        "task add M1 Refund --after M1-T1",
        "task add M1 Mail --after M1-T2",
        "task add M1 Fax",
        "task add Tidy",
        "task done M1-T1",
        "task start M1-T2",
        "forget M1-T4 --reason Old",
    ] {
        repo.memory(&Vec::from_iter(command.split(' ')));
    }
    Document::export(&repo, &[]).words.has(
        "Plan\nM1 Payments\n1 of 3 done.\n\n\
        ☑ M1-T1 Charge\n\
        ☐ M1-T2 Refund (under way; owner: Test User; blocks M1-T3)\n\
        ☐ M1-T3 Mail (waits for M1-T2)\n\
        ☐ M1-T4 Fax (dropped)\n\
        In no milestone\n\n☐ T1 Tidy\n",
    );
    (Document::export(&repo, &["-t", "task"]).words)
        .has("M1 (left out)\n1 of 3 done.")
        .lacks("Payments");
}

#[test]
fn files_and_pictures_are_found_from_any_folder() {
    let repo = Repo::new();
    repo.write("src/a (é) #1.py", "def pay():\n    return 1\n");
    repo.write("src/old.py", "def refund():\n    return 2\n");
    repo.write("docs/adr/img/a b.png", "");
    let record = "# 1. Use SQL\n\n## Status\n\nSuperseded by [2](0002-files.md)\n\n\
        ![Diagram](img/a%20b.png) [code][c] [part](0002-files.md#status)\n\n[c]: ../../src\n";
    repo.write("docs/adr/0001-sql.md", record);
    repo.write(
        "docs/adr/0002-files.md",
        "# 2. Use files\n\n## Status\n\nAccepted\n",
    );
    repo.commit("Begin");
    let anchors = ["--anchor", "src/a (é) #1.py:2", "--anchor", "src/*.py"];
    repo.remember("Pay once", &anchors);
    repo.remember(
        "Always call `refund`",
        &["--anchor", "src/old.py#refund", "--commit"],
    );
    repo.git(&["rm", "-q", "src/old.py"]);
    repo.commit("Stop refunds");

    let document = Document::export(&repo, &["--documents"]);
    assert_eq!(document.destination("Diagram"), "/docs/adr/img/a%20b.png");
    assert_eq!(document.destination("code"), "/src");
    assert_eq!(document.destination("src/*.py"), "/src");
    assert_eq!(
        document.destination("part"),
        "/docs/adr/0002-files.md#status"
    );
    document.source.has("%231.py#L2)");
    (document.words)
        .has("Superseded by: 2. Use files")
        .has("Supersedes: 1. Use SQL")
        .has("Always call refund (likely wrong)")
        .has("In doubt: Likely wrong")
        .has("src/old.py#refund (gone)");
    let from_below = repo
        .inside("docs")
        .memory(&["export", "--format=markdown", "--documents"]);
    assert_eq!(from_below, document.source);
}

#[test]
fn no_entry_spoils_another() {
    let repo = Repo::new();
    let texts = [
        "```sh\nopen",
        "<!-- open",
        "> <!-- open",
        "<details>\n\n<table><tr><td>",
        "Some <b>bold <textarea>",
        "<div title=\"",
        "[a] one[^1]\n\n[a]: https://one.test\n[a]: https://again.test\n\n[^1]: First",
        "[a][] two[^1]\n\n[a]: https://two.test\n\n[^1]: Second",
        "[a] three[^1] \u{1b}[31m",
    ];
    for (number, text) in texts.iter().enumerate() {
        decision(
            &repo,
            &format!("aaaa000{number}"),
            "",
            &format!("Number {number}"),
            text,
        );
    }
    let title = "<img src=x> ](y) *a* &amp; [[aaaa0001]] \\ |";
    decision(&repo, "bbbb0000", "author: \"<b>[x](y)\"\n", title, "");

    let document = Document::export(&repo, &[]);
    assert_eq!(document.outline.len(), 3 + texts.len() + 1);
    assert_eq!(document.outline.last().unwrap(), &format!("### {title}"));
    assert_eq!(document.destination(title), "#entry-bbbb0000");
    assert_eq!(document.html, [""; 0]);
    let named_a = document.links.iter().filter(|(words, _)| words == "a");
    let destinations = Vec::from_iter(named_a.map(|(_, destination)| destination));
    assert_eq!(destinations, ["https://one.test", "https://two.test"]);
    (document.words)
        .has("two^entry-aaaa0007-1")
        .has("^entry-aaaa0007-1: Second")
        .has("[a] three[^1] \\u{1b}")
        .has("<b>[x](y)");
}

#[test]
fn committing_and_pushing_change_nothing_in_it() {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "work"]);
    repo.work(&["Begin"]);
    repo.remember("Use SQL", &["-t", "decision"]);
    repo.memory(&["task", "add", "Tidy"]);
    repo.memory(&["handoff", "--next", "Go on"]);
    let first = Document::export(&repo, &[]).source;
    repo.write("docs/memory.md", &first);
    repo.commit("Export");
    repo.git(&["push", "-q", "origin", "work", "work:main"]);
    repo.wait_days(40);
    assert_eq!(Document::export(&repo, &[]).source, first);
    assert_eq!(
        Document::export(&repo.teammate("Other", &[]), &[]).source,
        first
    );
}

#[test]
fn imported_records_link_to_each_other_within_the_document() {
    let repo = Repo::new();
    let record = |title: &str, text: &str| {
        format!("# {title}\n\n## Status\n\nAccepted\n\n## Decision\n\n{text}\n")
    };
    repo.write("docs/adr/0001-cents.md", record("1. Cents", "Store cents."));
    repo.write(
        "docs/adr/0002-round.md",
        record("2. Round", "Round to [whole ones](0001-cents.md)."),
    );
    repo.commit("Decide");
    let before = repo.try_memory(&["export", "--format=markdown"]).ok();
    before.stderr.has("--documents");
    repo.memory(&["import", "--yes"]);
    let document = Document::export(&repo, &[]);
    let link = document
        .links
        .iter()
        .find(|(words, _)| words == "whole ones");
    link.unwrap().1.has("#entry-");
}
