//! An import loses nothing in silence, keeps links working, and follows its source on request.

use std::path::Path;

use crate::harness::*;

const POLL: &str = "docs/adr/0001-poll.md";

fn imported(files: &[(&str, &str)]) -> (Repo, String) {
    let repo = Repo::new();
    for (path, text) in files {
        repo.write(path, text);
    }
    repo.commit("Add the sources");
    let said = repo.memory(&["import", "--yes"]);
    (repo, said)
}

/// The name by which commands know the entry with this title.
fn id(repo: &Repo, title: &str) -> String {
    let all = repo.json(&["list", "--all"]);
    let mut entries = all["entries"].as_array().unwrap().iter();
    text(&entries.find(|entry| entry["title"] == title).expect(title)["id"])
}

fn field(repo: &Repo, title: &str, name: &str) -> String {
    text(&repo.entry(&id(repo, title))[name])
}

fn file_of(repo: &Repo, title: &str) -> String {
    repo.read(&repo.path_of(&id(repo, title)))
}

fn lines(records: &[&str]) -> String {
    records.join("\n") + "\n"
}

/// Makes the entries what version 0.1 wrote: no mark, and links as the source has them.
fn as_released(repo: &Repo) {
    for (path, (bytes, _)) in repo.files(".memory/decision") {
        let text = String::from_utf8(bytes).unwrap();
        let kept = text.lines().filter(|line| !line.starts_with("imported:"));
        let text = lines(&Vec::from_iter(kept)).replace("../../docs/adr/", "");
        let name = path.file_name().unwrap().to_str().unwrap();
        repo.write(&format!(".memory/decision/{name}"), text);
    }
}

#[test]
fn records_in_any_markup_retire_only_their_own_neighbours() {
    let (repo, said) = imported(&[
        (".log4brains.yml", "project:\n  adrFolder: .\n"),
        ("CHANGELOG.md", "# Changes\n"),
        ("20260324-root.md", "# At the root\n\nStatut : accepté\n"),
        ("api/adr/0001-a.rst", "Files\n=====\n\nSee ``a``.\n"),
        (
            "api/adr/0002-b.adoc",
            "= Redis\n:status: accepted\n\n* Supersedes link:0001-a.rst[ADR 1]\n",
        ),
        ("web/adr/0001-c.md", "# Render\n\nOn the server.\n"),
    ]);
    let mut in_force = repo.titles(&["list"]);
    in_force.sort();
    assert_eq!(in_force, ["At the root", "Redis", "Render"]);
    assert_eq!(field(&repo, "Files", "body"), "See `a`.");
    said.has("note web/adr/0001-c.md: no status was found")
        .lacks("note api/");
}

#[test]
fn links_and_pictures_lead_to_the_same_files() {
    let (repo, _) = imported(&[
        (
            POLL,
            "# Poll\n\n![Plan](img/a%20b.png) [code][c]\n\n[c]: ../../a.rs#L1\n",
        ),
        (
            ".agents/memory/lessons.md",
            "## Mind the clock\nSee [notes][n].\n## Mind the gap\nIt is wide.\n\n[n]: n.txt\n",
        ),
    ]);
    field(&repo, "Poll", "body")
        .has("![Plan](../../docs/adr/img/a%20b.png)")
        .has("[c]: ../../a.rs#L1");
    field(&repo, "Mind the clock", "body").has("[n]: ../../.agents/memory/n.txt");

    repo.write("../notes/one.md", "# One\n\n[Two](two.md) ![](lost.png)\n");
    repo.write("../notes/two.md", "# Two\n");
    repo.memory(&["import", "../notes", "--yes"])
        .has("these links lead nowhere: lost.png");
    let two = repo.path_of(&id(&repo, "Two")).replace(".memory", "..");
    field(&repo, "One", "body").has(&format!("[Two]({two})"));
}

#[test]
fn an_update_follows_the_source_and_spares_edits() {
    for has_marks in [true, false] {
        let push = "docs/adr/0002-push.md";
        let queue = "docs/adr/0003-queue.md";
        let (repo, _) = imported(&[
            (
                POLL,
                "# Poll\n\nStatus: accepted\n\nSee [it](0002-push.md).\n",
            ),
            (push, "# Push\n\nStatus: accepted\n"),
            (queue, "# Queue\n\nStatus: accepted\n"),
            ("docs/adr/0004-old.md", "# Old\n\nStatus: accepted\n"),
        ]);
        if !has_marks {
            as_released(&repo);
        }
        repo.memory(&["edit", &id(&repo, "Push"), "--append", "Ours."]);
        repo.memory(&["forget", &id(&repo, "Queue")]);
        repo.commit("Import");
        for path in [POLL, push, queue] {
            repo.replace(path, "accepted", "deprecated\n\nToo slow.");
        }
        repo.replace(POLL, "# Poll", "# Poll often");
        repo.git(&["rm", "-q", "docs/adr/0004-old.md"]);
        repo.commit("Think again");
        repo.add_remote();
        let other = repo.teammate("other", &[]);
        let poll = id(&repo, "Poll");

        repo.memory(&["import"])
            .has(&format!("--update brings in: {poll}"));
        repo.try_memory(&["import", "--update"]).exits(4);
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
        let done = repo.json(&["import", "--update", "--yes"]);
        assert_eq!(each(&done["updated"], "id"), [poll.as_str()]);
        assert_eq!(each(&done["edited"], "title"), ["Push", "Queue"]);
        assert_eq!(each(&done["gone"], "title"), ["Old"]);
        assert_eq!(field(&repo, "Poll often", "status"), "archived");
        field(&repo, "Poll often", "body")
            .has("Too slow.")
            .has("(../../docs/adr/0002-push.md)");
        field(&repo, "Push", "body").has("Ours.").lacks("slow");

        other.wait_days(9);
        other.memory(&["import", "--update", "--yes"]).has("Push");
        assert_eq!(other.git(&["diff"]), repo.git(&["diff"]));
        assert_eq!(each(&repo.json(&["import"])["outdated"], "id"), [""; 0]);
        assert_eq!(each(&repo.json(&["check"])["problems"], "message"), [""; 0]);
    }
}

#[test]
fn an_update_mends_a_status_that_the_release_missed() {
    let (repo, _) = imported(&[(POLL, "# Poll\n\n## Estado\n\nRechazado\n")]);
    as_released(&repo);
    let path = repo.path_of(&id(&repo, "Poll"));
    repo.replace(&path, "status: archived", "status: active");
    repo.memory(&["import", "--update", "--yes"]);
    assert_eq!(field(&repo, "Poll", "status"), "archived");
}

#[test]
fn an_update_revives_what_the_release_retired_in_another_package() {
    let (repo, _) = imported(&[
        ("api/adr/1.md", "# Files\n"),
        ("api/adr/2.md", "# Redis\n\n- Supersedes ADR 1\n"),
        ("web/adr/1.md", "# Render\n"),
    ]);
    as_released(&repo);
    let [redis, render] = ["Redis", "Render"].map(|title| id(&repo, title));
    let both = format!("supersedes: [{render}, ");
    repo.replace(&repo.path_of(&redis), "supersedes: [", &both);
    repo.replace(&repo.path_of(&render), "active", "superseded");
    repo.memory(&["import", "--update", "--yes"]);
    assert_eq!(field(&repo, "Render", "status"), "active");
    assert_eq!(field(&repo, "Files", "status"), "superseded");
}

#[test]
fn an_update_keeps_a_pin_and_moves_anchors_with_the_text() {
    let (repo, _) = imported(&[(POLL, "# Poll\n\nIn a.rs\n"), ("a.rs", ""), ("b.rs", "")]);
    let poll = id(&repo, "Poll");
    repo.replace(&repo.path_of(&poll), "source:", "pinned: true\nsource:");
    repo.replace(POLL, "a.rs", "b.rs");
    repo.memory(&["import", "--update", "--yes"]);
    assert_eq!(each(&repo.entry(&poll)["anchors"], "at"), ["b.rs"]);
    file_of(&repo, "Poll").has("pinned: true");
}

#[test]
fn json_lines_keep_every_value_and_every_files_records() {
    let repo = Repo::new();
    let record = r#"{"id":"1","title":"A","body":["x","y"],"why":{"cost":3},"status":"hmm"}"#;
    repo.write("a.jsonl", record);
    repo.write("b.jsonl", r#"{"id":"1","title":"B","description":"z"}"#);
    repo.memory(&["import", "a.jsonl", "--yes"])
        .has("a.jsonl:1: the status \"hmm\"");
    assert_eq!(repo.titles(&["import", "b.jsonl", "--yes"]), ["B"]);
    repo.memory(&["import", "b.jsonl"]).has("Imported 0");
    assert_eq!(field(&repo, "A", "body"), "x\ny\n\n- **Why**: cost: 3");
    assert_eq!(field(&repo, "B", "body"), "z");
}

#[test]
fn beads_are_handed_out_as_beads_would() {
    let issues = lines(&[
        r#"{"id":"a","title":"Later","status":"deferred","priority":0}"#,
        r#"{"id":"b","title":"Waits","priority":0,"dependencies":[{"depends_on_id":"c","type":"waits-for"}]}"#,
        r#"{"id":"c","title":"Minor","priority":3,"assignee":"Ann <ann@example.com>"}"#,
        r#"{"id":"d","title":"Urgent","priority":1}"#,
        r#"{"_type":"memory","key":"clock","value":"The clock drifts."}"#,
    ]);
    let (repo, said) = imported(&[(".beads/issues.jsonl", &issues)]);
    said.has("\"Later\" is open with the tag deferred");
    for title in ["Urgent", "Minor", "Waits", "Later"] {
        repo.memory(&["task", "next"]).has(title);
        repo.memory(&["task", "done", &id(&repo, title)]);
    }
    field(&repo, "Minor", "body").has("Ann").lacks("example");
    assert_eq!(field(&repo, "The clock drifts.", "type"), "context");
}

#[test]
fn a_backlog_becomes_a_plan_that_follows_its_files() {
    let task = |id: &str, title: &str, keys: &str| {
        let text = "<!-- AC:BEGIN -->\n- [ ] #1 It works\n<!-- AC:END -->";
        format!("---\nid: {id}\ntitle: {title}\n{keys}\n---\n\n{text}\n")
    };
    let export = "backlog/tasks/app-2 - Export.md";
    let keys =
        "status: Neu\npriority: high\nmilestone: m-1\ndependencies: [task-01]\nassignee: ['@ann']";
    let (repo, said) = imported(&[
        ("backlog/config.yml", "statuses: [Neu, Prüfung, Fertig]\n"),
        ("backlog/milestones/m-1 - a.md", &task("m-1", "Launch", "")),
        (
            "backlog/tasks/app-1 - a.md",
            &task("APP-1", "Store", "status: Prüfung"),
        ),
        (export, &task("APP-2", "Export", keys)),
        (
            "backlog/tasks/app-3 - a.md",
            &task("APP-3", "Ship", "status: Fertig"),
        ),
        (
            "backlog/archive/tasks/app-3 - b.md",
            &task("APP-3", "Shelved", "status: Neu"),
        ),
        (
            "backlog/drafts/draft-1 - a.md",
            &task("DRAFT-1", "Idea", "status: Neu"),
        ),
        ("backlog/docs/guides/setup.md", "# Set up\n"),
        (
            "backlog/decisions/decision-1 - a.md",
            &task("decision-1", "Use CSV", "status: rejected"),
        ),
    ]);
    said.has("from backlog (9 files)")
        .has("\"Prüfung\" was not understood, so it is open")
        .has("\"Idea\" is open with the tag draft");
    for (title, status) in [
        ("Ship", "done"),
        ("Shelved", "dropped"),
        ("Use CSV", "archived"),
        ("Set up", "active"),
    ] {
        assert_eq!(field(&repo, title, "status"), status);
    }
    file_of(&repo, "Export")
        .has(&id(&repo, "Store"))
        .has(&id(&repo, "Launch"))
        .has("p1")
        .has("**Assignee**: @ann")
        .lacks("AC:BEGIN");

    repo.write("backlog/completed/app-2 - CSV.md", repo.read(export));
    repo.git(&["rm", "-q", export]);
    repo.memory(&["import", "--update", "--yes"])
        .has("Updated 1 entry from backlog");
    assert_eq!(field(&repo, "Export", "status"), "done");
}

#[test]
fn mulch_keeps_its_types_reasons_and_retirements() {
    let api = lines(&[
        r#"{"id":"mx-1","type":"decision","title":"Use REST","rationale":"It is plain."}"#,
        r#"{"type":"failure","description":"Retries pile up","resolution":"Add jitter."}"#,
        r#"{"id":"mx-2","type":"pattern","name":"paging","description":"By cursor.","files":["Makefile"]}"#,
    ]);
    let web = lines(&[
        r#"{"id":"mx-1","type":"decision","title":"Use RPC","supersedes":["api:mx-1"]}"#,
        r#"{"id":"mx-3","type":"flake","test_path":"a.test"}"#,
    ]);
    let archive = lines(&[
        "# ARCHIVED",
        r#"{"id":"mx-4","type":"convention","content":"Use tabs","archive_reason":"stale"}"#,
    ]);
    let (repo, said) = imported(&[
        ("Makefile", "all:\n"),
        (".mulch/expertise/api.jsonl", &api),
        (".mulch/expertise/web.jsonl", &web),
        (".mulch/archive/api.jsonl", &archive),
    ]);
    said.has("Imported 6 entries").lacks("skipped");
    file_of(&repo, "Use REST")
        .has("status: superseded")
        .has("It is plain.");
    assert_eq!(field(&repo, "Use RPC", "status"), "active");
    assert_eq!(field(&repo, "Use tabs", "status"), "archived");
    assert_eq!(field(&repo, "Retries pile up", "type"), "lesson");
    field(&repo, "Retries pile up", "body").has("Add jitter.");
    file_of(&repo, "paging").has("at: Makefile");
}

#[test]
fn broken_front_matter_gets_a_note() {
    let (_, said) = imported(&[(POLL, "---\nstatus: accepted\ntags: [a\n---\n# Poll\n")]);
    said.has("0001-poll.md: its front matter is not YAML");
}

#[test]
fn any_markdown_that_is_named_is_taken() {
    let (repo, _) = imported(&[
        (
            ".cursor/rules/money.mdc",
            "---\nglobs: *.{rs,py}, src/**\n---\nUse cents.\n",
        ),
        ("docs/adr/1.md", "# Poll\n"),
        (
            "docs/guide.md",
            "---\nowner: Ann\n---\n# Guide\n\nStatus: veraltet\n",
        ),
    ]);
    repo.memory(&["import", ".cursor/rules/money.mdc", "--yes"]);
    let rule = repo.entry(&id(&repo, "Money"));
    assert_eq!(rule["type"], "convention");
    assert_eq!(each(&rule["anchors"], "at"), ["**/*.{rs,py}", "src/**"]);

    repo.memory(&["import", "docs", "--yes"])
        .has("1 other file in it, which --from markdown imports");
    let all = ["import", "docs", "--from", "markdown", "--yes"];
    assert_eq!(repo.titles(&all), ["Guide"]);
    file_of(&repo, "Guide")
        .has("status: archived")
        .has("**Owner**: Ann");
}

#[test]
fn claudes_memory_is_found_where_claude_looks() {
    let repo = Repo::new();
    repo.commit_file("a.txt", "a\n", "Start");
    let root = repo.git(&["rev-parse", "--show-toplevel"]);
    let top = Path::new(root.trim()).parent().unwrap();
    let name = root
        .trim()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let found = |repo: &Repo| repo.titles(&["import", "--dry-run"]);

    let repo = repo.with_env("CLAUDE_CONFIG_DIR", top.join("claude"));
    repo.write(
        &format!("../claude/projects/{name}/memory/a.md"),
        "# Main\n",
    );
    repo.git(&["worktree", "add", "-q", "../linked"]);
    assert_eq!(found(&repo.beside("linked")), ["Main"]);

    repo.write("../claude/projects/short/memory/b.md", "# Named\n");
    let named = repo.with_env("CLAUDE_CODE_PROJECT_DIR_NAME", "short");
    assert_eq!(found(&named), ["Main", "Named"]);

    repo.write("../moved/c.md", "# Moved\n");
    let settings = serde_json::json!({"autoMemoryDirectory": top.join("moved")}).to_string();
    for (file, store) in [
        ("../claude/settings.json", "project"),
        (".claude/settings.json", "local"),
        (".claude/settings.local.json", "project"),
    ] {
        repo.write(file, &settings);
        let entries = &repo.json(&["import", "--dry-run"])["entries"];
        assert_eq!(entries[1]["title"], "Moved");
        assert_eq!(entries[1]["store"], store, "{file}");
    }
}
