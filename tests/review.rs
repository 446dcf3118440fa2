//! `review`.

use crate::harness::{Repo, Text, each, made_up_key};

#[test]
fn a_review_sorts_the_change_and_ignores_what_main_did_since() {
    let repo = Repo::new();
    let [changed, archived, replaced, deleted] = ["Changed", "Archived", "Replaced", "Deleted"]
        .map(|title| repo.remember(title, &["-m", "Retry three times."]));
    repo.remember("Applies", &["--anchor", "src/"]);
    repo.commit_file("docs/a.md", "", "Remember");
    repo.remember("Elsewhere", &["--anchor", "docs/", "--commit"]);
    repo.git(&["switch", "-qc", "side"]);
    repo.memory(&["edit", &changed, "-m", "Retry five times."]);
    repo.memory(&["forget", &archived, "--reason", "No longer true"]);
    let added = repo.remember("Added", &["--supersedes", &replaced]);
    repo.memory(&["forget", &deleted, "--purge", "--yes"]);
    repo.work(&["Touch the source"]);
    repo.git(&["switch", "-q", "main"]);
    repo.remember("Later on main", &["--commit"]);

    let review = repo.json(&["review", "main...side"]);
    let titles = ["added", "changed", "retired", "deleted", "applies"]
        .map(|part| each(&review[part], "title").join(" "));
    assert_eq!(
        titles,
        [
            "Added",
            "Changed",
            "Archived Replaced",
            "Deleted",
            "Applies"
        ]
    );
    assert_eq!(
        review["changed"][0]["diff"],
        "Retry [-three-]{+five+} times."
    );
    repo.memory(&["review", "main...side"])
        .has("No longer true")
        .has(&format!("Superseded by “Added” ({added})"));
    repo.memory(&["review", "main...side", "--format", "markdown"])
        .has("1 added · 1 changed · 2 retired · 1 deleted")
        .has("+Retry five times.");
}

#[test]
fn only_the_changes_own_faults_fail_it() {
    let repo = Repo::new();
    repo.commit_file(".memory/lesson/old.md", "---\na: [b\n---\n", "Break one");
    repo.git(&["switch", "-qc", "side"]);
    repo.work(&["Harmless"]);
    repo.memory(&["review", "--fail-on", "invalid"]);
    repo.commit_file(
        ".memory/lesson/a,b.md",
        &format!("---\nid: abcd\n---\n# Key\n\n{}\n", made_up_key()),
        "Leak",
    );
    repo.try_memory(&["review", "--fail-on", "invalid", "--format", "github"])
        .exits(1)
        .stdout
        .has("::error file=.memory/lesson/a%2Cb.md,line=6,")
        .lacks("old.md");
    for format in ["text", "markdown"] {
        repo.memory(&["review", "--format", format])
            .has("a,b.md:6")
            .lacks(&made_up_key());
    }
}

#[test]
fn entries_stay_text_in_a_comment_of_bounded_size() {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "side"]);
    let body = "````\n</details><img src=x> @everyone\n::error::boom\n```\n| a | b |\n|---|---|\n"
        .repeat(40);
    for n in 0..300 {
        repo.write(
            &format!(".memory/lesson/n{n}.md"),
            format!("---\nid: n{n}\n---\n# <img src=x> @everyone `a | [b](c) ![d](e)\n\n{body}"),
        );
    }
    repo.commit("Add many");
    let comment = repo.memory(&["review", "--format", "markdown"]);
    assert!(
        comment
            .has("300 added")
            .has("and 250 more")
            .has("  > ")
            .len()
            < 65_536
    );
    assert!(
        !comment
            .lines()
            .any(|line| line.trim_start().starts_with("::"))
    );
    let mut in_code = false;
    for event in Parser::new_ext(&comment, Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. } | Tag::Table(_))) => {
                panic!("{tag:?} in {comment}")
            }
            Event::Html(html) | Event::InlineHtml(html) => assert!(!html.contains("img"), "{html}"),
            Event::Text(text) if !in_code => assert!(!text.contains('@'), "{text}"),
            _ => {}
        }
    }
}

/// An entry whose id is its file's name. `keys` are whole lines of front matter.
fn write_entry(repo: &Repo, name: &str, keys: &str, text: &str) {
    let (_, id) = name.split_once('/').unwrap();
    let front = format!("id: {id}\ncreated: 2026-01-01\nauthor: Test User\n{keys}");
    repo.write(
        &format!(".memory/{name}.md"),
        format!("---\n{front}---\n\n# {text}\n"),
    );
}

#[test]
fn a_review_reads_as_a_whole() {
    let repo = Repo::new();
    repo.write("pay.py", "def fee(amount):\n    return amount * 3 / 100\n");
    write_entry(
        &repo,
        "decision/fee",
        "anchors: [pay.py#fee]\n",
        "Fees are three percent",
    );
    write_entry(
        &repo,
        "convention/cents",
        "anchors: [pay.py]\n",
        "Money is in cents",
    );
    write_entry(&repo, "pattern/retry", "", "Retry\n\nThree times.");
    write_entry(&repo, "decision/mongo", "", "Use MongoDB");
    write_entry(&repo, "context/fax", "", "Orders come by fax");
    write_entry(&repo, "task/raise", "label: T1\n", "Raise the fee");
    repo.memory(&["check", "--fix"]);
    repo.commit("Remember");
    repo.git(&["switch", "-qc", "side"]);
    repo.replace("pay.py", "3", "4");
    repo.replace(".memory/pattern/retry.md", "Three", "Five");
    let text = "Use SQLite\n\nOne file is enough. See [[backups]].";
    write_entry(&repo, "decision/sqlite", "supersedes: [mongo]\n", text);
    repo.git(&["rm", "-q", ".memory/context/fax.md"]);
    repo.memory(&["task", "done", "T1"]);
    repo.commit("Raise the fee");
    for format in ["text", "markdown", "github"] {
        let said = repo.try_memory(&["review", "--format", format]).ok().all();
        let commit = &repo.git(&["rev-parse", "HEAD"])[..8];
        insta::assert_snapshot!(format, said.replace(commit, "COMMIT"));
    }
}

#[test]
fn a_review_agrees_with_list_on_what_is_superseded() {
    let repo = Repo::new();
    let keys = "supersedes: [itself]\nanchors: [src/]\n";
    write_entry(&repo, "lesson/itself", keys, "Links to itself");
    repo.commit("Remember");
    repo.git(&["switch", "-qc", "side"]);
    write_entry(&repo, "lesson/first", "", "First");
    write_entry(&repo, "lesson/second", "supersedes: [first]\n", "Second");
    repo.work(&["Touch the source"]);
    let review = repo.json(&["review"]);
    assert_eq!(each(&review["applies"], "id"), ["itself"]);
    assert_eq!(each(&review["added"], "status"), ["superseded", "active"]);
}

#[test]
fn a_review_says_which_entries_it_could_not_weigh() {
    let repo = Repo::new();
    write_entry(
        &repo,
        "lesson/broken",
        "anchors: [src/]\n<<<<<<< ours\n",
        "Broken",
    );
    repo.commit("Remember");
    repo.git(&["switch", "-qc", "side"]);
    repo.work(&["Touch the source"]);
    let said = repo.try_memory(&["review"]).ok().stderr;
    said.has("cannot tell what the change means for .memory/lesson/broken.md");
}

#[test]
fn a_review_shows_the_documents_about_its_code_and_the_records_that_it_changes() {
    let repo = Repo::new();
    let record = |title: &str, status: &str| {
        format!("# {title}\n\n## Status\n\n{status}\n\n## Decision\n\nSo be it.\n")
    };
    repo.write("docs/adr/0001-locks.md", record("Use locks", "Accepted"));
    repo.write("docs/adr/0002-logs.md", record("Keep logs", "Proposed"));
    repo.write("docs/adr/0003-fees.md", record("Flat fees", "Accepted"));
    let sections = (1..=9).map(|number| format!("## Rule {number}\n\nMind thing {number}.\n\n"));
    let rules = format!("---\nglobs: src/**\n---\n{}", String::from_iter(sections));
    repo.write(".cursor/rules/src.mdc", rules);
    let guide = "# Guide\n\nBe brief.\n\n## Entry\n\nKeep `src/lib.rs` empty.\n";
    repo.commit_file("AGENTS.md", guide, "Write it down");
    repo.git(&["switch", "-qc", "side"]);
    let superseded = "Superseded by [4](0004-queues.md)";
    repo.replace("docs/adr/0001-locks.md", "Accepted", superseded);
    repo.replace("docs/adr/0002-logs.md", "Proposed", "Accepted");
    repo.replace("docs/adr/0003-fees.md", "So be it", "So it is");
    repo.write("docs/adr/0004-queues.md", record("Use queues", "Accepted"));
    repo.commit_file("src/lib.rs", "fn main() { run() }\n", "Use queues");

    let review = repo.json(&[
        "review",
        "--fail-on",
        "invalid,stale,likely,rules,references",
    ]);
    let titles = ["added", "changed", "retired"].map(|part| each(&review[part], "title").join(" "));
    assert_eq!(titles, ["Use queues", "Keep logs", "Use locks"]);
    let closest = &review["applies"][0];
    assert!(
        closest["store"] == "document" && closest["path"] == "AGENTS.md" && closest["line"] == 5
    );
    assert_eq!(each(&review["applies"], "title").len(), 8);
    assert_eq!(review["more_documents"], 2);
    repo.memory(&["review"])
        .has("AGENTS.md:5")
        .has("Superseded by “Use queues”")
        .has("and 2 more in documents");
    repo.memory(&["review", "--format", "markdown"])
        .has("in `AGENTS.md:5`)")
        .has("- and 2 more in documents");
}

#[test]
fn an_entry_that_the_branch_added_and_superseded_does_not_read_as_current() {
    let repo = Repo::new();
    repo.commit_file("pay.py", "def fee():\n    return 3\n", "Add fees");
    repo.git(&["switch", "-qc", "fees"]);
    let old = repo.remember("Fees are flat", &["--anchor", "pay.py#fee", "--commit"]);
    repo.replace("pay.py", "3", "rate()");
    repo.remember("Fees follow a rate", &["--supersedes", &old]);
    repo.commit("Use a rate");
    for format in ["text", "markdown"] {
        let review = repo.memory(&["review", "--format", format]);
        let (current, retired) = review.split_once("Added, and already retired").unwrap();
        current.has("Fees follow a rate").lacks("Fees are flat");
        retired
            .has("Fees are flat")
            .has("superseded")
            .lacks("has changed");
    }
    assert_eq!(each(&repo.json(&["review"])["added"], "id").len(), 2);
}
