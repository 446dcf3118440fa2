//! The page in real Chromium. Each test here makes a project and its page, and a script beside this
//! file then uses that page as a reader would.

use crate::harness::{Repo, has_program, skip};

pub const LEDGER: &str =
    "from retries import retry\n\n\ndef append(entry):\n    return retry(write, entry, times=3)\n";
/// A PNG of one pixel.
pub const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0:~\x9bU\
    \0\0\0\nIDATx\x9cc`\0\0\0\x02\0\x01H\xaf\xa4q\0\0\0\0IEND\xaeB`\x82";
const RETRIES: &str = "PostgreSQL aborts one side of a deadlock. See [the record](../../docs/adr/0001-cents.md#decision).

| Attempt | Waits |
|---|--:|
| 1 | 10 ms |

```python
retry(write, entry)  # A line of code that is far too long for the screen of a phone, and so must scroll.
```";

/// The script gets the page in `PAGE`, and starts in the project.
fn read_in_chromium(repo: &Repo, script: &str) {
    let Some(modules) = std::env::var_os("TEST_NODE_MODULES") else {
        return assert!(!skip("Playwright is not installed"));
    };
    if !has_program("chromium") {
        return;
    }
    repo.memory(&["browse", "--output", "../page.html"]);
    let script = format!("{}/tests/page/{script}", env!("CARGO_MANIFEST_DIR"));
    let reader = repo
        .with_env("NODE_PATH", modules)
        .with_env("PAGE", repo.beside("page.html").root);
    let output = reader.run("node", &["--test-reporter=spec", &script], b"");
    assert!(output.status == 0, "{}", output.all());
}

/// With something for every screen.
fn ledger() -> Repo {
    let repo = Repo::new();
    repo.git(&["remote", "add", "origin", "git@github.com:acme/ledger.git"]);
    repo.write(
        "README.md",
        "# Ledger\n\nLedger keeps the accounts of a small shop, and sends its invoices.\n",
    );
    repo.write("AGENTS.md", "# Packages\n\nAlways use pnpm.\n\n# Tests\n\nRun them before you push. See [above](#packages).\n");
    repo.write("docs/adr/cents.png", PICTURE);
    let context = "Floats drift.\n\n".repeat(60);
    repo.write(
        "docs/adr/0001-cents.md",
        format!("# 1. Keep amounts in cents\n\nDate: 2025-03-05\n\n## Status\n\nAccepted\n\n## Context\n\n{context}## Decision\n\nStore whole cents.\n\n![The flow of money](cents.png)\n"),
    );
    let own = "https://github.com/acme/ledger/blob/main/docs/adr/0001-cents.md";
    let rounding = format!(
        "# Round once\n\n## Status\n\nAccepted\n\n## Context\n\n- It narrows [the first]({own})\n  - A little\n\n![Wide](wide.svg)\n"
    );
    repo.write("docs/adr/0012-rounding.md", rounding);
    repo.write(
        "docs/adr/wide.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' width='2000' height='200'/>",
    );
    repo.commit_file("src/books/ledger.py", LEDGER, "Add the ledger");
    for round in 0..6 {
        repo.commit_file(
            "src/mail/invoice.py",
            &format!("LAYOUT = {round}\n"),
            "Adjust the invoice",
        );
    }
    repo.git(&["tag", "v1.0"]);
    add_decisions(&repo);
    add_work(&repo);
    repo
}

fn add_decisions(repo: &Repo) {
    repo.wait_days(40);
    let first = repo.remember("Lock the table", &["-t", "decision"]);
    let second = repo.remember("Lock each row", &["-t", "decision", "--supersedes", &first]);
    let flags = [
        "-t",
        "decision",
        "-m",
        RETRIES,
        "--rejected",
        "Queue the writes: too slow",
        "--tag",
        "database",
    ];
    let links = [
        "--supersedes",
        &second,
        "--anchor",
        "src/books/ledger.py#append",
        "--commit",
    ];
    let retries = repo.remember(
        "Retry ledger writes three times",
        &[&flags[..], &links].concat(),
    );
    repo.git(&["config", "user.name", "Second User"]);
    let lesson = format!("The café's till sends each payment twice. Compare [[{retries}]].");
    repo.remember(
        "Payments arrive twice",
        &[
            "-t", "lesson", "-m", &lesson, "--tag", "database", "--tag", "till", "--pin",
        ],
    );
    repo.git(&["config", "--unset", "user.name"]);
    for number in 0..50 {
        repo.write(
            &format!(".memory/context/shop-{number}.md"),
            format!("# Shop {number}\n\nIt opens at nine.\n"),
        );
    }
    repo.replace("src/books/ledger.py", "times=3", "times=1");
    repo.commit("Fail fast");
}

fn add_work(repo: &Repo) {
    repo.memory(&["milestone", "add", "Refunds"]);
    for title in ["Model a refund", "Pay it back", "Word the mail"] {
        repo.memory(&["task", "add", "M1", title]);
    }
    repo.memory(&["task", "add", "M1", "Announce refunds", "--after", "M1-T2"]);
    repo.memory(&["task", "done", "M1-T1"]);
    repo.memory(&["task", "start", "M1-T2"]);
    repo.memory(&[
        "handoff",
        "--next",
        "Call the bank",
        "--question",
        "Which currency?",
        "--commit",
    ]);
    repo.git(&["checkout", "-qb", "mail"]);
    repo.git(&["config", "user.name", "Second User"]);
    repo.memory(&["task", "start", "M1-T3"]);
    repo.memory(&["task", "done", "M1-T3"]);
    repo.commit_file("src/mail/refund.txt", "Sorry\n", "Draft the mail");
    repo.git(&["config", "--unset", "user.name"]);
    repo.git(&["checkout", "-q", "main"]);
}

#[test]
fn each_screen_shows_its_part_of_the_memory() {
    read_in_chromium(&ledger(), "screens.cjs");
}

#[test]
fn a_reader_finds_the_way_by_search_link_or_keyboard() {
    read_in_chromium(&ledger(), "navigation.cjs");
}

#[test]
fn it_suits_a_phone_a_screen_reader_the_dark_and_paper() {
    read_in_chromium(&ledger(), "access.cjs");
}

#[test]
fn an_empty_store_explains_what_to_do() {
    read_in_chromium(&Repo::new(), "empty.cjs");
}

#[test]
fn history_that_cannot_be_read_is_not_called_absent() {
    let repo = Repo::new();
    repo.work(&["One", "Two"]);
    let tree = repo.git(&["rev-parse", "HEAD~^{tree}"]);
    let (folder, file) = tree.trim().split_at(2);
    std::fs::remove_file(repo.root.join(format!(".git/objects/{folder}/{file}"))).unwrap();
    read_in_chromium(&repo, "damaged.cjs");
}

#[test]
fn hostile_text_stays_text() {
    const MARKUP: &str = "<img src=x onerror=alert(1)>";
    let repo = Repo::new();
    let path = format!("src/{MARKUP}'$(touch pwned).js");
    repo.git(&["config", "user.name", &"\"onmouseover=alert(1)".repeat(4)]);
    repo.write("README.md", "# A`</title><script>alert(1)</script>`b\n");
    repo.write(
        "evil.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>"#,
    );
    repo.commit_file(
        &path,
        &format!("const a = 1; // </script>{MARKUP}\n"),
        "Add",
    );
    repo.memory(&["milestone", "add", MARKUP]);
    repo.memory(&["task", "add", "M1", MARKUP]);
    let title = format!("Hostile </script><!--<script>{MARKUP}");
    let anchor = format!("{path}:1-1");
    let flags = [
        "-t",
        "decision",
        "--anchor",
        &anchor,
        "--rejected",
        MARKUP,
        "--commit",
    ];
    repo.remember(
        &title,
        &[&["-m", include_str!("hostile.txt")], &flags[..]].concat(),
    );
    repo.write(".memory/lesson/proto.md", "---\nid: constructor\ntags: [__proto__]\nauthor: __proto__\n---\n# Turned \u{202e}around\n");
    repo.replace(&path, "a = 1", "a = 2");
    repo.commit(&format!("Revert \"{MARKUP}\""));
    repo.git(&["tag", "v1<script>alert(1)</script>"]);
    repo.memory(&[
        "handoff",
        "--next",
        MARKUP,
        "--question",
        MARKUP,
        "--commit",
    ]);
    read_in_chromium(&repo, "hostile.cjs");
}
