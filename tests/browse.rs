//! `browse`: what goes into the file, and what stays out. `page/` has what a browser makes of it.

use serde_json::{Value, json};

use crate::harness::{Repo, Text, each, has_program, made_up_key, symlink, system, text};
use crate::page::{LEDGER, PICTURE};

/// The whole file.
fn page(repo: &Repo, flags: &[&str]) -> String {
    repo.memory(&[&["browse", "--output", "-"], flags].concat())
}

/// The data that the page's script is given.
fn site(repo: &Repo, flags: &[&str]) -> Value {
    let html = page(repo, flags);
    let (_, data) = html.split_once(r#"id="site">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

fn entry<'a>(site: &'a Value, title: &str) -> &'a Value {
    let mut entries = site["entries"].as_array().unwrap().iter();
    entries.find(|it| it["title"] == title).unwrap()
}

/// With an entry that a later commit made wrong.
fn doubted() -> Repo {
    let repo = Repo::new();
    repo.commit_file("src/ledger.py", LEDGER, "Add the ledger");
    repo.remember(
        "Retry ledger writes three times",
        &["--anchor", "src/ledger.py#append", "--commit"],
    );
    repo.replace("src/ledger.py", "times=3", "times=1");
    repo.commit("Fail fast");
    repo
}

#[test]
fn the_page_is_opened_and_leaves_the_work_tree_alone() {
    let repo = Repo::new();
    repo.write_script("../my browser", "#!/bin/sh\ncp \"$1\" ../opened.html\n");
    let browser = repo.beside("my browser").root;
    let written = repo.with_env("BROWSER", &browser).json(&["browse"]);
    assert_eq!(written["opened"], true);
    let opened = repo.read("../opened.html");
    assert!(opened.starts_with("<!doctype html>") && opened.len() < 150_000);
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
    let file = std::fs::metadata(text(&written["path"])).unwrap();
    assert_eq!(system::mode(&file) & 0o077, 0);

    repo.git(&["config", "web.browser", "mine"]);
    repo.git(&["config", "browser.mine.cmd", "echo >../by-git"]);
    repo.memory(&["browse"]).has("Opened");
    repo.read("../by-git").has("memory-page.html");
}

#[test]
fn without_a_browser_the_file_is_named() {
    let repo = Repo::new();
    for repo in [repo.with_env("BROWSER", "no-such-browser"), repo] {
        let output = repo.try_memory(&["browse"]).ok();
        output.stdout.has("Wrote ").has(".git/memory-page.html");
        output.stderr.has("No browser could be started");
    }
}

#[test]
fn output_only_writes_and_replaces_nothing_but_a_page() {
    let repo = Repo::new().with_env("BROWSER", "touch opened #");
    for file in [
        "_site/deep/index.html",
        "_site/deep/index.html",
        "here.html",
    ] {
        assert_eq!(repo.json(&["browse", "-o", file])["opened"], false);
    }
    let added = repo.git(&["ls-files", "--others"]);
    assert_eq!(added.trim(), "_site/deep/index.html\nhere.html");
    repo.error("conflict", &["browse", "-o", "src/lib.rs"]);
    repo.read("src/lib.rs").has("fn main");
    repo.error("usage", &["browse", "-o", "src"])
        .has("src/index.html");
    repo.error("io", &["browse", "-o", "src/lib.rs/page.html"]);
    repo.error("usage", &["browse", "-o", "-"]);
}

#[test]
fn what_is_private_is_left_out_until_it_is_asked_for() {
    let repo = Repo::new();
    repo.memory(&["brain", "init"]);
    let shared = repo.remember("Shared", &["--commit"]);
    repo.remember("Localword", &["--local", "--supersedes", &shared]);
    repo.memory(&["handoff", "--local", "--question", "Localword?"]);
    repo.remember("Brainword", &["--brain"]);
    repo.memory(&["remember", "Draftword", "--draft", "--related", &shared]);
    repo.write(".git/info/exclude", ".cursor/\nmine.md\n");
    repo.write(".memory/lesson/mine.md", "# Excludedword\n");
    repo.write(
        ".cursor/rules/mine.mdc",
        "# Ignoredword\n\nKeep it short.\n",
    );
    let home = repo.beside("").root.display().to_string();

    let words = [
        "Localword",
        "Brainword",
        "Draftword",
        "Ignoredword",
        "Excludedword",
    ];
    for (flag, expected) in [
        ("--all", &[][..]),
        ("--local", &["Localword", "Ignoredword", "Excludedword"]),
        ("--brain", &["Brainword"]),
        ("--drafts", &["Draftword"]),
    ] {
        let html = page(&repo, &[flag]);
        let found = Vec::from_iter(words.into_iter().filter(|word| html.contains(word)));
        assert_eq!(found, expected, "{flag}");
        html.lacks(home.trim_end_matches('/')).lacks("memory-local");
    }
    assert_eq!(entry(&site(&repo, &[]), "Shared")["status"], "active");
    assert_eq!(
        entry(&site(&repo, &["--local"]), "Shared")["status"],
        "superseded"
    );
    let said = |flag| {
        repo.try_memory(&["browse", "-o", "../p.html", flag])
            .ok()
            .stderr
    };
    said("--drafts").has("1 private entry");
    said("--all").has("2 entries. --local");
}

#[test]
fn a_filter_leaves_no_trace_of_the_other_entries() {
    let repo = Repo::new();
    let hidden = repo.remember("Hiddenword", &[]);
    repo.memory(&["task", "add", "Hiddenword task"]);
    repo.memory(&["handoff", "--question", "Hiddenword?", "--commit"]);
    repo.git(&["checkout", "-qb", "hiddenword"]);
    repo.work(&["Hiddenword"]);
    repo.git(&["checkout", "-q", "main"]);
    repo.remember(
        "Public",
        &[
            "--tag",
            "public",
            "--related",
            &hidden,
            "-m",
            &format!("See [[{hidden}]]."),
        ],
    );

    page(&repo, &["--tag", "public"]).lacks("iddenword");
    assert_eq!(
        each(&site(&repo, &["--tag", "public"])["entries"], "title"),
        ["Public"]
    );
    assert_eq!(
        each(&site(&repo, &[])["branches"]["listed"], "name"),
        ["hiddenword"]
    );
}

#[test]
fn at_shows_the_memory_the_code_and_the_pictures_of_then() {
    let repo = doubted();
    repo.write("docs/a.png", PICTURE);
    repo.remember("Drawn", &["-m", "![A](/docs/a.png)"]);
    repo.commit("Draw");
    repo.git(&["rm", "-q", "docs/a.png"]);
    repo.git(&["tag", "v2"]);

    assert_eq!(site(&repo, &[])["pictures"], json!([]));
    text(&site(&repo, &["--at", "HEAD"])["pictures"][0]).has("data:image/png");
    let then = site(&repo, &["--at", "HEAD~2"]);
    assert_eq!(
        each(&then["entries"], "title"),
        ["Retry ledger writes three times"]
    );
    assert_eq!(
        (&then["entries"][0]["doubt"], &then["releases"]),
        (&Value::Null, &json!([]))
    );
    text(&then["excerpts"][0]["text"]).has("times=3");
    repo.error("not_found", &["browse", "--at", "nowhere"]);
}

#[test]
fn no_code_leaves_out_every_line_of_source_and_keeps_the_doubt() {
    let repo = doubted();
    repo.remember("The whole file", &["--anchor", "src/ledger.py"]);
    page(&repo, &[])
        .has("times=3")
        .has("times=1")
        .has("import retry");
    page(&repo, &["--no-code"])
        .lacks("times=")
        .lacks("import retry")
        .has("Fail fast");
    let site = site(&repo, &["--no-code"]);
    assert_eq!(
        entry(&site, "Retry ledger writes three times")["doubt"],
        "likely"
    );
}

#[test]
fn an_entry_cannot_pull_in_a_file_that_is_not_shared() {
    let repo = Repo::new();
    repo.write("notes.txt", "Privateword\n");
    repo.write("shot.png", PICTURE);
    repo.write("../outside.png", PICTURE);
    repo.write("text.png", "Privateword\n");
    symlink("notes.txt", repo.root.join("link.txt")).unwrap();
    symlink("shot.png", repo.root.join("link.png")).unwrap();
    repo.write(".gitignore", "notes.txt\nshot.png\n");
    let pictures =
        "![](/shot.png) ![](/link.png) ![](../../../outside.png) ![](/text.png) ![](/.git/config)";
    let file =
        format!("---\nanchors: [notes.txt, link.txt, .git/config]\n---\n# Pull\n\n{pictures}\n");
    repo.write(".memory/lesson/pull.md", file);
    let site = site(&repo, &[]);
    assert_eq!(
        (&site["pictures"], &site["excerpts"]),
        (&json!([]), &json!([]))
    );
    site.to_string()
        .has("shot.png is not shared")
        .has("git ignores or encrypts");
}

#[test]
fn what_git_crypt_hides_stays_hidden() {
    if !has_program("git-crypt") {
        return;
    }
    let repo = Repo::new();
    repo.run("git-crypt", &["init"], b"").ok();
    let folders =
        ["context", "handoff", "task", "confirmations"].map(|it| format!(".memory/{it}/**"));
    let encrypted = folders
        .iter()
        .map(String::as_str)
        .chain(["src/ledger.py", "README.md"]);
    repo.write(
        ".gitattributes",
        String::from_iter(encrypted.map(|it| format!("{it} filter=git-crypt\n"))),
    );
    repo.write(
        "README.md",
        "# Cryptword\n\nCryptword keeps the accounts of a shop, and sends invoices.\n",
    );
    repo.commit_file("src/ledger.py", LEDGER, "Encrypt");
    repo.remember("Cryptword", &["-t", "context", "--pin", "--tag", "purpose"]);
    repo.memory(&["task", "add", "Cryptword"]);
    let id = repo.remember(
        "Retry three times",
        &["-t", "lesson", "--anchor", "src/ledger.py#append"],
    );
    repo.replace("src/ledger.py", "times=3", "times=4");
    repo.memory(&["confirm", &id, "-m", "Cryptword"]);
    repo.commit("Remember");
    repo.git(&["checkout", "-qb", "side"]);
    repo.memory(&["task", "start", "T1"]);
    repo.memory(&["handoff", "--next", "Cryptword", "--question", "Cryptword?"]);
    repo.commit_file("side.txt", "", "Work");
    repo.git(&["checkout", "-q", "main"]);
    repo.commit_file(
        "src/ledger.py",
        &LEDGER.replace("times=3", "times=1"),
        "Fail fast",
    );

    page(&repo, &[])
        .has("Retry three times")
        .lacks("ryptword")
        .lacks("times=");
    page(&repo, &["--local"]).has("Cryptword");
    assert_eq!(
        site(&repo, &[])["entries"][0]["anchors"][0]["change"]["is_uncommitted"],
        false
    );
    let export = repo.try_memory(&["export", "--format", "markdown"]).ok();
    export.stdout.has("Retry three times").lacks("ryptword");
    export.stderr.has("2 entries. --local");
}

#[test]
fn a_drawing_is_shown_unless_it_could_run_or_holds_a_credential() {
    let repo = Repo::new();
    repo.remember("Drawn", &["-m", "![](/a.svg)"]);
    let svg = |inside: &str| format!("<svg xmlns='http://www.w3.org/2000/svg'>{inside}</svg>");
    let handler = "<!DOCTYPE svg [<!ATTLIST svg onload CDATA 'alert(1)'>]>";
    let attributes = String::from_iter((0..5000).map(|it| format!(" a{it}=''")));
    for (drawing, refusal) in [
        (svg("<g aria-label='Frontend JavaScript: React'/>"), None),
        (svg("<script>alert(1)</script>"), Some("holds a script")),
        (
            svg("<a href=' Java&#9;Script:alert(1)'/>"),
            Some("holds a script"),
        ),
        (handler.to_owned() + &svg(""), Some("holds a script")),
        (
            svg(&made_up_key().replace('_', "&#95;")),
            Some("holds a credential"),
        ),
        (
            svg(&format!("<g{attributes}/>")),
            Some("has too many attributes"),
        ),
        (
            "<svg/>".to_owned(),
            Some("is no PNG, JPEG, GIF, WebP, AVIF or SVG"),
        ),
    ] {
        repo.write("a.svg", &drawing);
        let picture = site(&repo, &[])["entries"][0]["text"][0]["children"][0].clone();
        assert_eq!(
            picture["missing"],
            json!(refusal.map(|it| format!("a.svg {it}"))),
            "{drawing}"
        );
    }
}

#[test]
fn a_credential_is_redacted_wherever_it_stands() {
    let repo = Repo::new();
    let key = made_up_key();
    repo.git(&[
        "remote",
        "add",
        "origin",
        &format!("https://me:{key}@github.com/acme/ledger"),
    ]);
    repo.write(
        "a.svg",
        format!("<svg xmlns='http://www.w3.org/2000/svg'><text>{key}</text></svg>"),
    );
    repo.commit_file(
        &format!("src/{key}/a.py"),
        &format!("KEY = '{key}'\n"),
        &format!("Add {key}"),
    );
    repo.git(&["tag", &key]);
    repo.git(&["checkout", "-qb", &key]);
    let escaped = key.replace('_', "\\_");
    let encoded = key.replace('_', "%5F");
    repo.write(
        ".memory/lesson/b.md",
        format!("# B\n\n## {escaped}\n\n[a]({encoded})\n\n```{escaped}\n```\n"),
    );
    page(&repo, &[])
        .to_lowercase()
        .lacks(&key[4..].to_lowercase());
    repo.write(
        ".memory/lesson/a.md",
        format!("# A\n\n{escaped} [a](https://example.com/{escaped}) ![](/a.svg)\n"),
    );
    page(&repo, &[])
        .has("https://github.com/acme/ledger")
        .lacks(&key[4..]);
    let picture = text(&site(&repo, &[])["pictures"][0]);
    let encoded = picture.split_once(',').unwrap().1;
    repo.run("base64", &["--decode"], encoded.as_bytes())
        .ok()
        .stdout
        .has("[redacted]</text>");
}

#[test]
fn only_what_was_pushed_links_to_the_forge() {
    let repo = doubted();
    let revision = |name| repo.git(&["rev-parse", name]).trim().to_owned();
    let anchor = || site(&repo, &[])["entries"][0]["anchors"][0].clone();
    assert_eq!(anchor()["url"], Value::Null);

    repo.git(&[
        "remote",
        "add",
        "origin",
        "git@code.example.com:acme/ledger.git",
    ]);
    assert_eq!(anchor()["url"], Value::Null);
    repo.git(&["config", "memory.forge", "gitbucket"]);
    repo.error("invalid", &["browse"]).has("gitlab");
    repo.git(&["config", "memory.forge", "gitlab"]);

    let web = "https://code.example.com/acme/ledger/-";
    repo.git(&["update-ref", "refs/remotes/origin/main", "HEAD~"]);
    assert_eq!(
        anchor()["url"],
        format!("{web}/blob/{}/src/ledger.py", revision("HEAD~"))
    );
    assert_eq!(anchor()["change"]["commits"][0]["url"], Value::Null);
    repo.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let head = revision("HEAD");
    assert_eq!(
        anchor()["url"],
        format!("{web}/blob/{head}/src/ledger.py#L4-5")
    );
    assert_eq!(
        anchor()["change"]["commits"][0]["url"],
        format!("{web}/commit/{head}")
    );
}

#[test]
fn a_busy_file_is_one_that_people_change_and_nothing_explains() {
    let repo = Repo::new();
    for round in 0..6 {
        for file in [
            "src/pay/card.rs",
            "src/tax/rates.rs",
            "src/mail/smtp_sender.rs",
            "Cargo.lock",
            "tests/pay.rs",
        ] {
            repo.write(file, format!("// {round}\n"));
        }
        repo.commit("Work");
        let bot = repo.with_env("GIT_AUTHOR_NAME", "dependabot[bot]");
        bot.commit_file("package.json", &format!("{round}"), "Bump");
    }
    repo.remember("Rates", &["--anchor", "src/tax/"]);
    repo.remember("Everything", &["--anchor", "src/"]);
    repo.write("app.json", "{}");
    repo.write(
        "AGENTS.md",
        "# Mail\n\nOnly `SmtpSender` talks to the server. `App` has `src/pay/`.\n",
    );
    site(&repo, &[])["map"].to_string().lacks("app.json");
    let busy = |flags: &[&str]| {
        let site = site(&repo, flags);
        let places = site["map"].as_array().unwrap().iter();
        Vec::from_iter(
            places
                .filter(|it| it["is_busy"] == true)
                .map(|it| text(&it["path"])),
        )
    };
    assert_eq!(busy(&[]), ["src/pay/card.rs"]);
    assert_eq!(busy(&["--pinned"]), [""; 0]);
}

#[test]
fn a_repository_with_no_commit_or_a_broken_entry_still_gets_its_page() {
    let repo = Repo::empty(&[]);
    assert_eq!(site(&repo, &[])["entries"], json!([]));
    repo.remember("Sound", &[]);
    repo.write(".memory/lesson/broken.md", "---\nid: [\n---\n# Broken\n");
    let site = site(&repo, &[]);
    assert_eq!(
        (each(&site["entries"], "title"), &site["warnings"]),
        (vec!["Sound".to_owned()], &json!(1))
    );
}
