//! An import knows which source each entry came from, wherever that is and however it moves.

use serde_json::Value;

use crate::harness::*;

const MINIMAL: &str = "docs/adr/0007-minimal-model.md";
const NONE: [&str; 0] = [];

fn update(repo: &Repo, path: &[&str]) -> Value {
    repo.json(&[&["import", "--update", "--yes"], path].concat())
}

fn bodies(repo: &Repo) -> Vec<String> {
    let mut bodies = each(&repo.json(&["list", "--all", "--full"])["entries"], "body");
    bodies.sort();
    bodies
}

/// Version 0.1 wrote none of the keys by which later ones know an entry.
fn as_released(repo: &Repo, path: &str) {
    let text = repo.read(path);
    let is_old = |line: &&str| !line.starts_with("imported:") && !line.starts_with("source_");
    repo.write(path, Vec::from_iter(text.lines().filter(is_old)).join("\n"));
}

#[test]
fn sources_with_the_same_name_keep_their_own_entries() {
    let repo = Repo::with_remote();
    repo.commit_file("notes/todo.md", "# Todo\n\nOurs.\n", "Add a note");
    repo.write("../o1/notes/todo.md", "# Todo\n\nMilk.\n");
    repo.write("../o2/notes/todo.md", "# Todo\n\nRoof.\n");
    let places = ["../o1/notes", "notes", "../o2/notes"];
    for place in places {
        update(&repo, &[place]);
    }
    assert_eq!(bodies(&repo), ["Milk.", "Ours.", "Roof."]);
    repo.replace("../o2/notes/todo.md", "Roof", "Walls");
    repo.commit("Import");
    repo.push();
    for place in places {
        assert_eq!(each(&update(&repo, &[place])["gone"], "id"), NONE);
    }
    assert_eq!(bodies(&repo), ["Milk.", "Ours.", "Walls."]);

    // A teammate's clone does not know the places, and goes by the text.
    let other = repo.teammate("other", &[]);
    repo.write("../o1/notes/todo.md", "# Todo\n\nMilk.\nTea.\n");
    update(&other, &[]);
    update(&other, &["../o1/notes"]);
    assert_eq!(bodies(&other), ["Milk.\nTea.", "Ours.", "Roof."]);
}

#[test]
fn what_the_release_took_from_outside_is_still_recognised() {
    let repo = Repo::new();
    repo.write("../adr/1.md", "# Poll\n\nOften.\n");
    let path = text(&update(&repo, &["../adr"])["entries"][0]["path"]);
    as_released(&repo, &path);
    std::fs::remove_file(repo.root.join(".git/memory-imports.json")).unwrap();
    repo.write("../adr/1.md", "# Push\n\nAt once.\n");
    assert_eq!(
        each(&update(&repo, &["../adr"])["edited"], "title"),
        ["Poll"]
    );
    assert_eq!(bodies(&repo), ["Often."]);
}

#[test]
fn names_that_differ_in_letter_case_are_two_notes() {
    let repo = Repo::new();
    repo.write("notes/a.md", "# Small\n\nOne.\n");
    if repo.exists("notes/A.md") {
        return;
    }
    update(&repo, &["notes"]);
    repo.write("notes/A.md", "# Large\n\nTwo.\n");
    assert_eq!(repo.titles(&["import", "notes", "--yes"]), ["Large"]);
    repo.replace("notes/A.md", "Two", "Three");
    update(&repo, &["notes"]);
    assert_eq!(bodies(&repo), ["One.", "Three."]);
}

#[test]
fn an_entry_follows_its_record_when_that_moves() {
    for has_mark in [true, false] {
        let repo = Repo::new();
        repo.commit_file(MINIMAL, "# Small model\n\nStatus: accepted\n", "Decide");
        let first = update(&repo, &[])["entries"][0].clone();
        let (id, path) = (text(&first["id"]), text(&first["path"]));
        if !has_mark {
            as_released(&repo, &path);
        }
        repo.commit("Import");
        let archived = "docs/adr/archive/0007-small-model.md";
        repo.write(archived, "# Small model\n\nStatus: deprecated\n");
        repo.git(&["rm", "-q", MINIMAL]);
        repo.commit("Retire it");
        assert_eq!(
            each(&repo.json(&["import"])["outdated"], "id"),
            [id.as_str()]
        );
        let done = update(&repo, &[]);
        assert_eq!(each(&done["updated"], "id"), [id.as_str()]);
        assert_eq!(each(&done["gone"], "id"), NONE);
        repo.read(&path).has("status: archived").has(archived);

        // It is still known when it changes, links lead to it, and its old path is free.
        repo.write(archived, "# Tiny model\n\nStatus: accepted\n");
        let newer =
            "# Large model\n\nStatus: accepted\n\n- Supersedes [it](archive/0007-small-model.md)\n";
        repo.write(MINIMAL, newer);
        let large = update(&repo, &[])["entries"].clone();
        assert_eq!(each(&large, "title"), ["Large model"]);
        repo.read(&text(&large[0]["path"]))
            .has(&format!("supersedes: [{id}]"));
        repo.read(&path).has("# Tiny model").has("superseded");
        assert_eq!(update(&repo, &[])["existing"], 2);
    }
}

#[test]
fn an_entry_follows_no_other_record_and_none_of_two() {
    let record = "# Small model\n\nStatus: accepted\n";
    let other = [("docs/adr/0007-queue.md", "# Queue\n\nStatus: accepted\n")];
    let twins = [("a/adr/0007-a.md", record), ("b/adr/0007-b.md", record)];
    for files in [&other[..], &twins] {
        let repo = Repo::new();
        repo.commit_file(MINIMAL, record, "Decide");
        update(&repo, &[]);
        repo.git(&["rm", "-q", MINIMAL]);
        for (path, text) in files {
            repo.write(path, text);
        }
        assert_eq!(each(&update(&repo, &[])["gone"], "source"), [MINIMAL]);
    }
}

#[test]
fn a_plain_update_reads_what_was_named_before_as_it_was_read_then() {
    let repo = Repo::new();
    repo.write("notes/a.md", "# A\n\nOld.\n");
    repo.write("records/b.md", "# B\n\nOld.\n");
    repo.write("adr/1.md", "# C\n\nSame.\n");
    update(&repo, &["notes"]);
    update(&repo, &["records", "--from", "adr"]);
    for path in ["notes/a.md", "records/b.md"] {
        repo.replace(path, "Old", "New");
    }
    repo.write("notes/unasked.md", "# Unasked\n");
    update(&repo, &[]);
    assert_eq!(bodies(&repo), ["New.", "New.", "Same."]);
    assert_eq!(repo.titles(&["list", "-t", "context"]), ["A"]);
    assert_eq!(each(&repo.json(&["check"])["problems"], "message"), NONE);
}

#[test]
fn many_files_get_the_authors_that_git_gives_without_a_walk_for_each() {
    let repo = Repo::new();
    let path = |number: usize| format!("adr/{number}.md");
    let commit = |author: &str, numbers: &[usize]| {
        for &number in numbers {
            repo.write(&path(number), format!("# {number}\n\nBy {author}.\n"));
        }
        repo.wait_days(1);
        repo.git(&["add", "-A"]);
        let author = format!("--author={author} <a@example.com>");
        repo.git(&["commit", "-qm", "Decide", &author]);
    };
    commit("Ann", &[0, 1, 2, 3]);
    repo.git(&["checkout", "-qb", "side"]);
    commit("Bob", &[1, 4, 5, 6]);
    repo.git(&["checkout", "-q", "-"]);
    repo.git(&["rm", "-q", &path(2)]);
    commit("Cy", &[5, 6, 7]);
    repo.git(&["merge", "-q", "--no-commit", "-Xours", "side"]);
    commit("Di", &[2, 6, 8, 9]);

    let logging = repo.with_env("GIT_MEMORY_LOG", "debug");
    logging
        .try_memory(&["import", "--yes"])
        .ok()
        .stderr
        .lacks("-- adr/");
    for entry in repo.json(&["list"])["entries"].as_array().unwrap() {
        let file = path(text(&entry["title"]).parse().unwrap());
        let authors = repo.git(&["log", "--format=%an", "--", &file]);
        assert_eq!(entry["author"].as_str(), authors.lines().last(), "{file}");
    }
}

#[test]
fn ignored_notes_are_not_shared_without_a_word() {
    let repo = Repo::new();
    repo.write(".gitignore", ".serena/\n");
    repo.write(".serena/memories/a.md", "One.\n");
    repo.write(".serena/memories/b.md", "Two.\n");
    repo.memory(&["import", "--yes"])
        .has("a.md: git ignores this and 1 other source (`.serena/` in .gitignore, line 1)");
    repo.memory(&["import"]).lacks("ignores");
}

#[test]
fn of_two_mulch_lines_the_newer_counts_and_the_other_is_named() {
    let repo = Repo::new();
    let line = |id: &str, content: &str, day: &str| {
        format!(
            r#"{{"id":"{id}","type":"convention","content":"{content}","recorded_at":"{day}"}}"#
        )
    };
    let lines = [
        line("a", "Old", "2025-01-01"),
        line("a", "New", "2026-01-01"),
        line("a", "Between", "2025-06-01"),
        line("b", "Undated", "9999999-01-01"),
    ];
    repo.write(".mulch/expertise/api.jsonl", lines.join("\n"));
    repo.memory(&["import", "--yes"])
        .has("skipped .mulch/expertise/api.jsonl:1: a second copy")
        .has("with another text; .mulch/expertise/api.jsonl:2 is the one taken")
        .has("api.jsonl:4: `9999999-01-01` is not a date");
    assert_eq!(repo.titles(&["list"]), ["New", "Undated"]);
}

#[test]
fn a_folder_of_records_that_is_elsewhere_is_listed_as_skipped() {
    let repo = Repo::new();
    repo.write("../records/0001-a.md", "# A\n");
    repo.write("docs/guide.md", "# Guide\n");
    symlink("../../records", repo.root.join("docs/adr")).unwrap();
    repo.memory(&["import"])
        .has("skipped docs/adr: it leads through a link");
    for (folder, said) in [
        ("../records", "skipped .adr-dir: it names ../records"),
        ("/no/records", "skipped .adr-dir: it names no/records"),
        ("docs/adr", "skipped docs/adr"),
    ] {
        repo.write(".adr-dir", folder);
        assert_eq!(repo.memory(&["import"]).matches(said).count(), 1, "{said}");
    }
    assert_eq!(repo.titles(&["import", "docs/adr", "--yes"]), ["A"]);
}

#[test]
fn a_record_that_nothing_in_force_replaces_gets_a_note() {
    let repo = Repo::new();
    let record = |title: &str, older: u8| {
        format!("# {title}\n\nStatus: accepted\nSupersedes: ADR-{older}\n")
    };
    repo.write("adr/1.md", "# One\n\nStatus: accepted\n");
    repo.write("adr/2.md", record("Two", 1) + "\n" + &made_up_key());
    repo.write("adr/3.md", record("Three", 4));
    repo.write("adr/4.md", record("Four", 3));
    repo.memory(&["import", "--yes"])
        .has("note adr/1.md: \"One\" is superseded by adr/2.md, which was skipped")
        .has("note adr/3.md: \"Three\" and another record supersede each other");
}
