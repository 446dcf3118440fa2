//! `remember`, `edit`, `forget` and `restore`.

use crate::harness::{Repo, Text, each, made_up_key, text};

#[test]
fn a_new_entry_has_the_documented_shape() {
    let repo = Repo::empty(&[]).with_env("GIT_MEMORY_NOW", "2026-12-25T14:03:11Z");
    repo.write("src/a.rs", "");
    let flags = [
        "-m",
        "Why.",
        "--rejected",
        "DynamoDB",
        "--tag",
        "a,true",
        "--anchor",
        "a.rs",
        "--anchor",
        "*.rs",
        "--pin",
    ];
    let id = repo.inside("src").remember("Keep the ledger: here", &flags);
    assert_eq!(
        repo.read(&format!(".memory/decision/keep-the-ledger-here-{id}.md")),
        format!(
            "---\nstatus: active\nid: {id}\ntags: [a, \"true\"]\npinned: true\ncreated: 2026-12-25T14:03:11Z\nauthor: Test User\n\
             anchors:\n  - at: src/a.rs\n\n  - at: \"src/*.rs\"\n\n  # end of anchors\n---\n\n\
             # Keep the ledger: here\n\nWhy.\n\n## Rejected\n\n- DynamoDB\n"
        )
    );
    repo.read(".memory/config.yaml").has("format: 1");
}

#[test]
fn the_type_comes_from_cues_aliases_or_the_config() {
    let repo = Repo::new();
    for (title, kind) in [
        ("We decided never to cache", "decision"),
        ("Never cache", "convention"),
        ("QA prefers tabs", "preference"),
        ("Nevertheless", "context"),
    ] {
        repo.try_memory(&["remember", title])
            .ok()
            .stderr
            .has(&format!("Picked the type {kind}"));
    }
    assert_eq!(
        repo.entry(&repo.remember("Layers", &["-t", "architectural-decision"]))["tags"][0],
        "architecture"
    );
    repo.error("invalid", &["remember", "x", "-t", "runbook"]);
    repo.write(
        ".memory/config.yaml",
        "format: 1\ntypes:\n  - name: runbook\n    description: When it breaks\n",
    );
    repo.remember("Restart it", &["-t", "runbook"]);
    repo.memory(&["types"])
        .has("runbook         1  When it breaks");
}

#[test]
fn repeats_are_returned_or_named() {
    let repo = Repo::new();
    let id = repo.remember(
        "Retry ledger writes on deadlock",
        &["-m", "PostgreSQL aborts one transaction."],
    );
    assert_eq!(
        repo.remember(
            "Retry ledger writes on deadlock",
            &["-m", "PostgreSQL aborts one transaction.", "--tag", "db"]
        ),
        id
    );
    assert_eq!(repo.entry(&id)["tags"][0], "db");
    let near = repo.json(&[
        "remember",
        "Ledger writes are retried on deadlocks",
        "-m",
        "PostgreSQL aborts a transaction.",
    ]);
    assert_eq!(each(&near["similar"], "id"), [id]);
    assert!(
        each(
            &repo.json(&["remember", "The ledger has a new logo"])["similar"],
            "id"
        )
        .is_empty()
    );
}

#[test]
fn an_edit_changes_only_its_own_lines() {
    let repo = Repo::new();
    let file = "\u{feff}---\r\n# A comment\r\nStatus: 'active' # why\r\nid: abcd1234\r\ntags:\r\n    - one # first\r\ncreated: 2026-01-01\r\n\
                extra: {nested: [1, 2]}\r\nauthor: Someone\r\n---\r\n# Title\r\n\r\nText.\r\n";
    repo.write(".memory/lesson/x.md", file);
    repo.memory(&[
        "edit", "x", "--status", "proposed", "--tag", "two", "--title", "New", "--append", "More.",
    ]);
    let expected = file
        .replace("'active'", "'proposed'")
        .replace("first\r\n", "first\r\n    - two\r\n")
        .replace("Title", "New");
    assert_eq!(repo.read(".memory/lesson/x.md"), expected + "\r\nMore.\r\n");
}

#[test]
fn unknown_keys_outlive_superseding_and_broken_yaml_is_never_rewritten() {
    let repo = Repo::new();
    let file = "---\nstatus: active\nid: abcd1234\n# Ours\nteam:\n  owners: [a, b] # two\ncreated: 2026-01-01\nauthor: Someone\n---\n# Old\n";
    repo.write(".memory/lesson/x.md", file);
    repo.remember("New", &["--supersedes", "x"]);
    assert_eq!(
        repo.read(".memory/lesson/x.md"),
        file.replace("active", "superseded")
    );

    let broken = file.replace("[a, b]", "[a, b");
    repo.write(".memory/lesson/x.md", &broken);
    repo.error("invalid", &["edit", "x", "--tag", "more"])
        .has("broken YAML");
    repo.try_memory(&["check", "--fix"]).exits(1);
    assert_eq!(repo.read(".memory/lesson/x.md"), broken);
}

#[test]
fn forgetting_archives_and_only_purge_deletes() {
    let repo = Repo::new();
    let id = repo.remember("Entry", &[]);
    let (path, original) = (repo.path_of(&id), repo.files(".memory"));
    repo.memory(&["forget", &id, "--reason", "Outdated"]);
    repo.read(&path)
        .has("status: archived\nreason: Outdated\nid:");
    assert!(repo.titles(&["list"]).is_empty());
    repo.memory(&["restore", &id]);
    repo.try_memory(&["forget", &id, "--purge"])
        .exits(4)
        .stdout
        .has(&path);
    assert_eq!(repo.files(".memory"), original);
    repo.try_memory(&["forget", &id, "--purge", "--yes"])
        .ok()
        .stderr
        .has("history");
    assert!(!repo.exists(&path));
}

#[test]
fn local_entries_never_touch_the_project() {
    let repo = Repo::new();
    let shared = repo.remember("Shared", &["--commit"]);
    let private = repo.remember("Mine instead", &["--local", "--supersedes", &shared]);
    repo.git(&["clean", "-xfdq"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert_eq!(repo.titles(&["list"]), ["Mine instead"]);
    repo.error("invalid", &["remember", "Linked", "--related", &private])
        .has("cannot link");
}

#[test]
fn credentials_are_refused_on_every_way_in() {
    let (repo, key) = (Repo::new(), made_up_key());
    let id = repo.remember("Ids pass", &["-m", "3f786850e387550fdab836ed7e6dc881de23001b 123e4567-e89b-12d3-a456-426614174000 token=YOUR_TOKEN_HERE"]);
    let before = repo.files(".memory");
    for args in [
        &["remember", &key][..],
        &["remember", "x", "-m", &key],
        &["remember", "x", "--tag", &key],
        &["edit", &id, "--append", &key],
        &["forget", &id, "--reason", &key],
        &["handoff", "--next", &key],
        &["handoff", &key, "-m", "x"],
    ] {
        repo.error("secret", args)
            .has("line ")
            .has("GitHub")
            .lacks(&key);
    }
    assert_eq!(repo.files(".memory"), before);
    repo.memory(&["edit", &id, "--append", &key, "--allow-secret"]);
    repo.read(&repo.path_of(&id))
        .has(&format!("{key} <!-- git-memory: allow-secret -->"));
    repo.memory(&["check"]);
}

#[test]
fn the_editor_gets_a_template_and_a_refused_draft_is_kept() {
    let repo = Repo::new();
    repo.write_script(
        "../editor",
        "#!/bin/sh\ncp \"$1\" ../seen\nprintf '%s\\n' \"$TYPED\" >> \"$1\"\n",
    );
    let typing = |line: &str| {
        repo.with_env("GIT_EDITOR", "../editor")
            .with_env("TYPED", line)
    };
    let id = typing("Take a lock.").remember("Writes race", &["-t", "lesson", "-e"]);
    repo.read("../seen")
        .has("# Writes race")
        .has("<!-- What happened");
    assert_eq!(repo.entry(&id)["body"], "## Next time\n\nTake a lock.");
    let error = typing("<<<<<<< precious words").error("invalid", &["edit", &id]);
    repo.read(error.rsplit("kept in ").next().unwrap())
        .has("precious words");
    typing("More.").memory(&["edit", &id]);
    text(&repo.entry(&id)["body"])
        .has("More.")
        .lacks("precious");
    repo.error("usage", &["edit", &id]).has("-m");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn init_never_overwrites_and_asks_only_on_a_terminal() {
    let repo = Repo::new();
    let session = repo
        .on_terminal(&["memory", "init"])
        .answer("What is this project for?", "Moving money")
        .answer("first milestone", "Transfers");
    let session = session.answer("hooks install", "y");
    assert!(session.answer("model install", "n").finish().0);
    repo.memory(&["brief"])
        .has("## Pinned\n- Moving money")
        .has("Milestone: M1 Transfers");
    assert!(repo.exists(".git/hooks/pre-push"));
    repo.write(".memory/README.md", "Ours");
    assert_eq!(repo.json(&["init"])["created"], false);
    assert_eq!(repo.read(".memory/README.md"), "Ours");
}

#[test]
fn a_new_text_keeps_the_rejected_options() {
    let repo = Repo::new();
    let id = repo.remember("Ledger", &["-m", "Why.", "--rejected", "DynamoDB"]);
    repo.memory(&["edit", &id, "-m", "Better why.", "--rejected", "Redis"]);
    assert_eq!(
        repo.entry(&id)["body"],
        "Better why.\n\n## Rejected\n\n- DynamoDB\n- Redis"
    );
}

#[test]
fn an_appended_paragraph_is_no_rejected_option() {
    let repo = Repo::new();
    let id = repo.remember(
        "Push gently",
        &["-m", "Why.", "--rejected", "--force: loses work"],
    );
    repo.memory(&["edit", &id, "--append", "Confirmed."]);
    repo.memory(&["edit", &id, "--rejected", "Mail: slow"]);
    assert_eq!(
        repo.entry(&id)["body"],
        "Why.\n\nConfirmed.\n\n## Rejected\n\n- --force: loses work\n- Mail: slow"
    );
}

#[test]
fn ordinary_slips_get_a_tip() {
    let repo = Repo::new();
    repo.try_memory(&["remember", "Use", "pytest"])
        .exits(2)
        .stderr
        .has("needs quotes");
    repo.try_memory(&["rm", "x"])
        .exits(2)
        .stderr
        .has("`git memory forget`")
        .lacks("promote");
    repo.try_memory(&["task", "new", "x"])
        .exits(2)
        .stderr
        .lacks("remember");
}

/// Line ends that were converted twice look like this.
#[test]
fn a_stray_carriage_return_misleads_no_edit() {
    let repo = Repo::new();
    let path = ".memory/lesson/x.md";
    let keys =
        "id: abcd1234\r\r\ncreated: 2026-01-01\r\r\nauthor: Someone\r\r\nstatus: active\r\r\n";
    repo.write(
        path,
        format!("---\r\n{keys}---\r\n# Title\r\n\r\n---\r\nText.\r\n"),
    );
    let expected = repo.read(path).replace("active\r", "proposed");
    repo.memory(&["edit", "abcd1234", "--status", "proposed"]);
    assert_eq!(repo.read(path), expected);
}

#[test]
fn a_successor_keeps_the_type_unless_it_is_given_another() {
    let repo = Repo::new();
    for (title, flags, kind) in [
        ("Wrap at 80", &[][..], "decision"),
        ("Never wrap", &[], "decision"),
        ("Lesson learned: wrap at 90", &[], "lesson"),
        ("Wrap at 100", &["-t", "pattern"], "pattern"),
    ] {
        let old = repo.remember(&format!("Before {title}"), &["-t", "decision"]);
        let new = repo.remember(title, &[flags, &["--supersedes", &old]].concat());
        assert_eq!(repo.entry(&new)["type"], kind, "{title}");
    }
}
