//! Documents that a project already has are read where they lie.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Repo, Text, each, made_up_key, symlink, text};

const AGENTS: &str = "# Guide\n\n## Packages\n\nAlways use pnpm, never npm.\n\n## Money\n\n\
    `src/ledger.py` keeps amounts in whole cents.\n";
const POLLING: &str = "docs/adr/0001-poll.md";
const PUSHING: &str = "docs/adr/0002-push.md";

fn record(title: &str, status: &str, decision: &str) -> String {
    format!("# {title}\n\nDate: 2024-03-05\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n")
}

fn documented() -> Repo {
    let repo = Repo::new();
    repo.write(
        "src/ledger.py",
        "def post_entry(cents):\n    return cents\n",
    );
    repo.commit("Add the ledger");
    repo.write("AGENTS.md", AGENTS);
    repo.write(
        POLLING,
        record("Poll for jobs", "Accepted", "Workers ask every minute."),
    );
    repo.commit("Write things down");
    repo
}

/// `FILE:LINE` of each document in an answer, and the title of each entry.
fn places(repo: &Repo, args: &[&str]) -> Vec<String> {
    let place = |entry: &Value| match entry["line"].as_u64() {
        Some(line) => format!("{}:{line}", text(&entry["path"])),
        None => text(&entry["title"]),
    };
    repo.json(args)["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect()
}

/// Until then the caches do not trust a file or a folder, and would hide a fault in their keys.
fn settle(repo: &Repo) {
    std::thread::sleep(Duration::from_millis(2100));
    repo.memory(&["recall", "anything"]);
}

#[test]
fn they_are_recalled_with_no_store_and_nothing_is_written() {
    let repo = documented();
    let found = &repo.json(&["recall", "pnpm"])["entries"][0];
    let facts =
        ["store", "path", "line", "type", "title", "standing"].map(|key| found[key].clone());
    assert_eq!(
        json!(facts),
        json!([
            "document",
            "AGENTS.md",
            3,
            "convention",
            "Packages",
            "merged"
        ])
    );
    repo.memory(&["recall", "pnpm"])
        .has("Packages  (AGENTS.md:3)")
        .has("Always use pnpm");
    let decision = &repo.json(&["recall", "how do workers get jobs?"])["entries"][0];
    assert_eq!(
        [&decision["type"], &decision["status"]],
        ["decision", "active"]
    );
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn other_commands_leave_them_out_unless_asked() {
    let repo = documented();
    repo.remember("Deploy on Mondays", &["--commit"]);
    let commands: [&[&str]; 7] = [
        &["list", "--all"],
        &["export"],
        &["check"],
        &["types"],
        &["consolidate", "--dry-run"],
        &["recall", "pnpm", "--store", "project"],
        &["reindex"],
    ];
    let before = commands.map(|args| repo.json(args));
    assert_eq!(places(&repo, &["list", "--store", "document"]).len(), 3);
    assert_eq!(commands.map(|args| repo.json(args)), before);
    assert_eq!(each(&before[0]["entries"], "title"), ["Deploy on Mondays"]);
    repo.memory(&["brief"]).lacks("Poll for jobs").lacks("pnpm");
    assert_eq!(
        repo.json(&["remember", "Always use pnpm, never npm"])["similar"],
        json!([])
    );
}

#[test]
fn an_export_that_asks_for_them_can_be_imported_as_entries() {
    let exported = documented().memory(&["export", "--documents"]);
    let other = Repo::new();
    other.write("../all.jsonl", exported);
    other.memory(&["import", "../all.jsonl", "--yes"]);
    let mut titles = other.titles(&["list"]);
    titles.sort();
    assert_eq!(titles, ["Money", "Packages", "Poll for jobs"]);
    assert_eq!(other.json(&["check"])["problems"], json!([]));
}

#[test]
fn a_change_shows_at_once_whether_git_knows_the_file_or_not() {
    let repo = documented();
    std::fs::create_dir_all(repo.root.join("web/empty")).unwrap();
    repo.write(".gitignore", "build/\n.cursor/\n");
    repo.write("build/AGENTS.md", "Kiwi is generated.\n");
    settle(&repo);
    assert!(places(&repo, &["recall", "kiwi"]).is_empty());

    repo.replace("AGENTS.md", "pnpm", "yarn");
    repo.write("web/empty/CLAUDE.md", "Mango needs care.\n");
    repo.write("api/deep/er/GEMINI.md", "Papaya needs care.\n");
    repo.write(".cursor/rules/fruit.mdc", "Guava needs care.\n");
    assert!(places(&repo, &["recall", "pnpm"]).is_empty());
    assert_eq!(
        repo.json(&["recall", "yarn"])["entries"][0]["standing"],
        "uncommitted"
    );
    assert_eq!(
        places(&repo, &["recall", "mango"]),
        ["web/empty/CLAUDE.md:1"]
    );
    assert_eq!(
        places(&repo, &["recall", "papaya"]),
        ["api/deep/er/GEMINI.md:1"]
    );
    assert_eq!(
        places(&repo, &["recall", "guava"]),
        [".cursor/rules/fruit.mdc:1"]
    );
    settle(&repo);

    std::fs::rename(repo.root.join("api"), repo.root.join("service")).unwrap();
    assert_eq!(
        places(&repo, &["recall", "papaya"]),
        ["service/deep/er/GEMINI.md:1"]
    );
    repo.write(".gitignore", "web/\n");
    assert!(places(&repo, &["recall", "mango"]).is_empty());
    assert_eq!(places(&repo, &["recall", "kiwi"]), ["build/AGENTS.md:1"]);
    assert_eq!(
        places(&repo, &["recall", "pnpm", "--at", "HEAD"]),
        ["AGENTS.md:3"]
    );
}

#[test]
fn a_superseded_record_leads_to_its_successor_whichever_of_them_says_so() {
    let repo = documented();
    let pushing = |status| repo.write(PUSHING, record("Push work", status, "The server sends it."));
    let question = ["recall", "poll every minute"];
    pushing("Proposed\n\nSupersedes ADR-0001");
    assert_eq!(places(&repo, &question), [format!("{POLLING}:1")]);
    pushing("Accepted\n\nSupersedes ADR-0001");
    assert_eq!(places(&repo, &question), [format!("{PUSHING}:1")]);

    repo.replace(POLLING, "Accepted", "Partly superseded by ADR-0002");
    repo.memory(&question)
        .has("Poll for jobs")
        .has("replaces a part of it");
    repo.replace(POLLING, "Partly superseded by ADR-0002", "Accepted");

    pushing("Accepted");
    repo.replace(
        POLLING,
        "Accepted",
        "Superseded by [the next](0002-push.md)",
    );
    assert_eq!(places(&repo, &question), [format!("{PUSHING}:1")]);
    repo.memory(&["show", "ADR-1"])
        .has("superseded by")
        .has("Push work");
    repo.memory(&["show", PUSHING])
        .has("supersedes")
        .has("Poll for jobs");
}

#[test]
fn why_gives_what_names_the_code_then_what_came_with_it_then_the_rules_for_it() {
    let repo = documented();
    repo.write(
        ".cursor/rules/py.mdc",
        "---\ndescription: Python\nglobs: *.py\n---\nUse type hints.\n",
    );
    repo.write(
        ".claude/rules/web.md",
        "---\npaths: [web/**]\n---\nUse React.\n",
    );
    repo.write("src/AGENTS.md", "Keep modules small.\n");
    repo.write(
        "ARCHITECTURE.md",
        "# Flow\n\nAll writes go through `post_entry`.\n",
    );
    repo.commit("Add rules");
    repo.write(PUSHING, record("Round down", "Accepted", "Banks do so."));
    repo.replace("src/ledger.py", "return cents", "return int(cents)");
    repo.commit("Round");

    let asked = ["why", "src/ledger.py#post_entry"];
    let expected = [
        "ARCHITECTURE.md:1",
        "AGENTS.md:7",
        "docs/adr/0002-push.md:1",
        "src/AGENTS.md:1",
        ".cursor/rules/py.mdc:5",
    ];
    assert_eq!(places(&repo, &asked), expected);
    let entries = &repo.json(&asked)["entries"];
    assert_eq!(
        each(entries, "because")[1..4],
        ["mentioned", "committed_together", "anchored"]
    );
    assert_eq!(entries[4]["anchors"][0]["at"], "**/*.py");
    repo.memory(&asked)
        .has("In the project's documents")
        .has("Use type hints.");
}

#[test]
fn a_file_name_alone_counts_only_where_it_leaves_no_doubt() {
    let repo = documented();
    repo.write("CONTRIBUTING.md", "Routes are in `index.ts`.\n");
    repo.commit_file("web/index.ts", "export {}\n", "Add the web");
    assert_eq!(
        places(&repo, &["why", "web/index.ts"]),
        ["CONTRIBUTING.md:1"]
    );
    repo.write("GEMINI.md", "A `CardReader` is slow.\n");
    repo.commit_file(
        "lib/card_reader.rb",
        "class CardReader; end\n",
        "Read cards",
    );
    assert_eq!(
        places(&repo, &["why", "lib/card_reader.rb"]),
        ["GEMINI.md:1"]
    );
    repo.commit_file("api/index.ts", "export {}\n", "Add the API");
    assert!(places(&repo, &["why", "web/index.ts"]).is_empty());
}

#[test]
fn they_cannot_be_changed_but_an_entry_can_link_to_one_or_supersede_it() {
    let repo = documented();
    let id = text(&repo.json(&["recall", "pnpm"])["entries"][0]["id"]);
    for args in [
        &["edit", &id, "--title", "New"][..],
        &["edit", "AGENTS.md:5"],
        &["forget", "AGENTS.md#packages"],
        &["confirm", &id],
        &["restore", &id],
    ] {
        repo.error("invalid", args).has("open AGENTS.md:3");
    }
    repo.error("ambiguous", &["show", "AGENTS.md"])
        .has("AGENTS.md:7");

    let flags = [
        "--supersedes",
        &id,
        "--related",
        "ADR-1",
        "-m",
        "See [[0001-poll]].",
        "--commit",
    ];
    let newer = repo.remember("Install with bun", &flags);
    assert_eq!(places(&repo, &["recall", "pnpm"]), ["Install with bun"]);
    assert_eq!(repo.entry(&id)["status"], "superseded");
    repo.memory(&["show", &newer])
        .has("Packages")
        .has("Poll for jobs")
        .lacks("no such entry");
    repo.memory(&["show", POLLING]).has("Install with bun");
    assert_eq!(repo.json(&["check"])["problems"], json!([]));
    assert_eq!(repo.json(&["review", "HEAD~"])["problems"], json!([]));

    repo.replace("AGENTS.md", "cents", "pence");
    repo.memory(&["restore", &id, "--commit"]);
    assert_eq!(places(&repo, &["recall", "pnpm"]), ["AGENTS.md:3"]);
    assert_eq!(repo.git(&["status", "--porcelain"]).trim(), "M AGENTS.md");
    std::fs::remove_file(repo.root.join(POLLING)).unwrap();
    assert_eq!(
        each(&repo.json(&["check"])["problems"], "code"),
        ["dangling_link"; 2]
    );
}

#[test]
fn nothing_is_shown_twice() {
    let repo = documented();
    repo.write("CLAUDE.md", AGENTS);
    symlink("AGENTS.md", repo.root.join("GEMINI.md")).unwrap();
    repo.write(
        ".serena/memories/notes.md",
        "# Notes\n\n## Clocks\n\nClocks drift at night.\n",
    );
    repo.commit("Add copies");
    assert_eq!(places(&repo, &["recall", "pnpm"]), ["AGENTS.md:3"]);

    repo.memory(&["import", "--yes"]);
    assert_eq!(
        places(&repo, &["recall", "poll for jobs"]),
        ["Poll for jobs"]
    );
    assert_eq!(places(&repo, &["recall", "clocks drift"]), ["Notes"]);

    // What the sources have gained since is not hidden behind their copies.
    repo.replace(
        ".serena/memories/notes.md",
        "night.\n",
        "night.\n\n## Disks\n\nDisks fill up.\n",
    );
    assert_eq!(
        places(&repo, &["recall", "disks"]),
        [".serena/memories/notes.md:7"]
    );
    repo.replace(POLLING, "Accepted", "Deprecated");
    repo.memory(&["recall", "poll for jobs"])
        .has("imported from is now archived");
}

#[test]
fn the_config_adds_and_excludes_paths() {
    let repo = documented();
    repo.write("guides/cache.md", "# Caching\n\nPurge Varnish.\n");
    repo.write(
        "rfcs/streams.md",
        record("Use streams", "Rejected", "Kafka."),
    );
    repo.write(".adr-dir", "choices\n");
    repo.write(
        "choices/0001-fonts.md",
        record("Fonts", "Accepted", "Helvetica."),
    );
    settle(&repo);
    assert!(places(&repo, &["recall", "varnish"]).is_empty());
    assert_eq!(
        places(&repo, &["recall", "helvetica"]),
        ["choices/0001-fonts.md:1"]
    );

    let config =
        "documents:\n  include: [guides/*.md]\n  decisions: rfcs/\n  exclude: [AGENTS.md]\n";
    repo.write(".memory/config.yaml", config);
    assert_eq!(places(&repo, &["recall", "varnish"]), ["guides/cache.md:1"]);
    assert_eq!(repo.entry("rfcs/streams.md")["status"], "archived");
    assert!(places(&repo, &["recall", "pnpm"]).is_empty());

    repo.write(
        ".memory/config.yaml",
        "documents:\n  include: [../secrets]\n",
    );
    repo.try_memory(&["check"])
        .exits(1)
        .all()
        .has("`include` points outside");
}

#[test]
fn no_credential_outside_file_or_other_project_gets_in() {
    let repo = documented();
    let key = made_up_key();
    repo.write(
        "CONTRIBUTING.md",
        format!("# Staging\n\nSign in to staging with {key}.\n"),
    );
    repo.write("../private.md", "Rhubarb is private.\n");
    symlink("../private.md", repo.root.join("CLAUDE.md")).unwrap();
    symlink("..", repo.root.join("up")).unwrap();
    repo.write("vendor/lib/AGENTS.md", "Rhubarb is theirs.\n");
    repo.git(&["init", "-q", "nested"]);
    repo.write("nested/AGENTS.md", "Rhubarb is nested.\n");

    repo.memory(&["recall", "staging", "--full"])
        .has("[redacted]")
        .lacks(&key);
    assert!(places(&repo, &["recall", "rhubarb"]).is_empty());
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_its_fault_is_named() {
    let repo = documented();
    let crlf = AGENTS.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        crlf.into_bytes(),
        format!("\u{feff}{AGENTS}").into_bytes(),
        utf16,
    ] {
        repo.write("AGENTS.md", bytes);
        assert_eq!(places(&repo, &["recall", "cents"]), ["AGENTS.md:7"]);
    }

    repo.write("AGENTS.md", b"# Guide\n\nCaf\xe9 takes cents.\n");
    repo.replace(POLLING, "Accepted", "Simmering");
    let recalled = repo.try_memory(&["recall", "cents"]).ok();
    recalled
        .stderr
        .has("AGENTS.md:3")
        .has("passed over")
        .has("UTF-8");
    assert_eq!(
        repo.try_memory(&["list"])
            .ok()
            .all()
            .matches("AGENTS.md")
            .count(),
        0
    );
    assert_eq!(repo.json(&["check"])["problems"], json!([]));
    let problems = &repo.json(&["check", "--documents"])["problems"];
    assert_eq!(each(problems, "path"), ["AGENTS.md", POLLING]);
    // A status that cannot be told is not passed off as "accepted".
    repo.memory(&["recall", "poll for jobs"]).has("Simmering");
}

#[test]
fn an_agent_is_told_of_a_files_documents_unless_its_host_loads_them() {
    let repo = documented();
    repo.remember("Deploy on Mondays", &[]);
    repo.write(
        ".cursor/rules/py.mdc",
        "---\nglobs: src/*.py\n---\nUse type hints.\n",
    );
    repo.write(
        ".claude/rules/py.md",
        "---\npaths: src/*.py\n---\nLog every write.\n",
    );
    repo.write("CLAUDE.md", "@AGENTS.md\n");
    repo.write(
        PUSHING,
        record("Round down", "Accepted", "`src/ledger.py` rounds down."),
    );
    let told = |host: &str| {
        let input = json!({"file_path": "src/ledger.py"});
        let payload = json!({"hook_event_name": "PostToolUse", "session_id": "s", "cwd": repo.root, "tool_input": input});
        repo.run(
            "git",
            &["memory", "hook", host],
            payload.to_string().as_bytes(),
        )
        .ok()
        .stdout
    };
    told("claude")
        .has("Round down")
        .has("Use type hints")
        .lacks("Log every")
        .lacks("whole cents");
    assert_eq!(told("claude"), "");
    told("cursor")
        .has("Log every")
        .lacks("Use type hints")
        .lacks("whole cents");
    told("gemini").has("whole cents");
}

#[test]
fn over_mcp_a_section_that_the_host_has_loaded_is_named_and_not_quoted() {
    let repo = documented();
    let answer_for = |client: &str| {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
            "io.modelcontextprotocol/clientInfo": {"name": client, "version": "1"},
        });
        let params =
            json!({"name": "memory_recall", "arguments": {"query": "pnpm"}, "_meta": meta});
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        repo.run("git", &["memory", "mcp"], format!("{call}\n").as_bytes())
            .ok()
            .stdout
    };
    answer_for("codex-mcp-client")
        .has("AGENTS.md:3")
        .lacks("Always use pnpm");
    answer_for("claude-code").has("Always use pnpm");
    answer_for("another").has("Always use pnpm");
    symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    answer_for("claude-code")
        .has("AGENTS.md:3")
        .lacks("Always use pnpm");
}

#[test]
fn what_a_source_gains_after_its_import_is_found() {
    let repo = documented();
    let with_link = "Workers ask every minute. See [the guide](../../AGENTS.md) first.";
    repo.write(POLLING, record("Poll for jobs", "Accepted", with_link));
    repo.write(PUSHING, record("Round down", "Accepted", "Banks do so."));
    repo.write("GEMINI.md", "# Deploy\n\nSee [the guide](AGENTS.md).\n");
    repo.commit("Write more");
    repo.memory(&["import", "--yes"]);
    repo.memory(&["import", "GEMINI.md", "--yes"]);
    repo.memory(&["recall", "poll for jobs"]).lacks("    !");
    assert_eq!(places(&repo, &["recall", "deploy"]), ["Deploy"]);

    repo.replace("GEMINI.md", ").\n", "), and never on Fridays.\n");
    assert_eq!(places(&repo, &["recall", "fridays"]), ["GEMINI.md:1"]);
    repo.replace(POLLING, "first.", "first.\n\n- [ ] Add a heartbeat");
    let at_its_source = format!("{POLLING}:1");
    assert_eq!(places(&repo, &["recall", "heartbeat"]), [at_its_source]);
    let both = ["recall", "poll for jobs"];
    assert_eq!(places(&repo, &both), ["Poll for jobs"]);
    assert_eq!(repo.json(&both)["entries"][0]["source_change"], "changed");
    repo.memory(&both).has("imported from has changed");

    // An entry that was edited here differs on purpose.
    let id = text(&repo.json(&["recall", "round down"])["entries"][0]["id"]);
    repo.memory(&["edit", &id, "-m", "We like it."]);
    repo.memory(&["recall", "round down"]).lacks("    !");

    repo.git(&["rm", "-qf", POLLING]);
    repo.memory(&both)
        .has("is no longer at docs/adr/0001-poll.md");
    // With all records gone, the team has moved over to the entries.
    repo.git(&["rm", "-qf", PUSHING]);
    repo.memory(&both).lacks("    !");
}

#[test]
fn the_file_hook_needs_no_store_but_keeps_to_the_agents_own_project() {
    let (repo, other) = (documented(), documented());
    let told = |about: &Repo| {
        let input = json!({"file_path": about.root.join("src/ledger.py")});
        let payload =
            json!({"hook_event_name": "PostToolUse", "cwd": repo.root, "tool_input": input});
        let args = ["memory", "hook", "claude"];
        repo.run("git", &args, payload.to_string().as_bytes())
            .ok()
            .stdout
    };
    told(&repo).has("whole cents");
    assert_eq!(told(&other), "");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn translations_and_tables_of_contents_are_left_out_and_rules_for_a_mode_are_not() {
    let repo = documented();
    repo.write("locales/de/CONTRIBUTING.md", "Immer pnpm benutzen.\n");
    repo.write("locales/AGENTS.md", "Run pnpm to sort the keys.\n");
    repo.write(".roo/rules-code/lock.md", "Commit the pnpm lock.\n");
    repo.write(
        "CONTRIBUTING.md",
        "# Help\n\n## Contents\n\n- [About pnpm](#pnpm)\n  1. [More](#more)\n\n## Mail\n\nWrite.\n",
    );
    let mut found = places(&repo, &["recall", "pnpm"]);
    found.sort();
    let expected = [
        ".roo/rules-code/lock.md:1",
        "AGENTS.md:3",
        "locales/AGENTS.md:1",
    ];
    assert_eq!(found, expected);
    repo.write(".cursor/rules/all.mdc", "Be brief.\n");
    repo.memory(&["brief"])
        .has("Instructions are in AGENTS.md, .cursor/rules/.");
}

#[test]
fn neither_a_link_nor_the_config_opens_a_file_that_git_ignores() {
    let repo = documented();
    repo.commit_file(".gitignore", ".env\n", "Ignore");
    repo.write(".env", "The host is walrus.\n");
    symlink(".env", repo.root.join("CONTRIBUTING.md")).unwrap();
    assert!(places(&repo, &["recall", "walrus"]).is_empty());

    repo.write("notes.txt", "A walrus is slow.\n");
    let config = "documents:\n  include: [.env, notes.txt]\n";
    repo.write(".memory/config.yaml", config);
    assert_eq!(places(&repo, &["recall", "walrus"]), ["notes.txt:1"]);
}

#[test]
fn the_users_own_ignore_file_counts_at_once() {
    let repo = documented();
    repo.write("scratch/AGENTS.md", "A walrus is slow.\n");
    repo.git(&["config", "core.excludesFile", ".git/mine"]);
    settle(&repo);
    assert_eq!(places(&repo, &["recall", "walrus"]).len(), 1);
    repo.write(".git/mine", "scratch/\n");
    assert!(places(&repo, &["recall", "walrus"]).is_empty());
}

#[test]
fn a_link_to_a_section_stays_with_it_when_its_heading_is_repeated() {
    let repo = Repo::new();
    let both = "# Web\n\n## Tests\n\nRun jest.\n\n# Api\n\n## Tests\n\nRun pytest.\n";
    repo.commit_file("AGENTS.md", both, "Write");
    repo.error("not_found", &["show", "AGENTS.md:12"]);
    repo.remember("Use vitest", &["--supersedes", "AGENTS.md:3"]);
    repo.write(
        "AGENTS.md",
        format!("# Cli\n\n## Tests\n\nRun bats.\n\n{both}"),
    );
    assert_eq!(
        places(&repo, &["list", "--store", "document"]).len(),
        2,
        "only the section on jest is superseded"
    );
    assert_eq!(places(&repo, &["recall", "bats"]), ["AGENTS.md:3"]);
    assert_eq!(places(&repo, &["recall", "jest"]), ["Use vitest"]);
}

#[test]
fn superseding_a_section_supersedes_its_copies() {
    let repo = documented();
    repo.write("CLAUDE.md", AGENTS);
    repo.remember("Install with bun", &["--supersedes", "CLAUDE.md:3"]);
    assert_eq!(repo.entry("AGENTS.md:3")["status"], "superseded");
    repo.memory(&["recall", "pnpm"]).lacks("Always use pnpm");
}

#[test]
fn a_linked_file_speaks_for_the_links_folder() {
    let repo = documented();
    repo.write("docs/python.md", "Use type hints.\n");
    symlink("../docs/python.md", repo.root.join("src/AGENTS.md")).unwrap();
    let found = places(&repo, &["why", "src/ledger.py"]);
    assert_eq!(found, ["AGENTS.md:7", "docs/python.md:1"]);
}

#[test]
fn records_that_supersede_each_other_are_named() {
    let repo = documented();
    for (path, other) in [(POLLING, "ADR-2"), (PUSHING, "ADR-1")] {
        let status = format!("Accepted\n\nSupersedes {other}");
        repo.write(path, record(path, &status, "So be it."));
    }
    let problems = &repo.json(&["check", "--documents"])["problems"];
    assert_eq!(each(problems, "code"), ["supersede_cycle"; 2]);
}

#[test]
fn a_record_from_elsewhere_does_not_stand_for_its_namesake_here() {
    let (repo, other) = (documented(), documented());
    other.write(POLLING, record("Use queues", "Accepted", "They scale."));
    let folder = other.root.join("docs");
    repo.memory(&["import", folder.to_str().unwrap(), "--yes"]);
    repo.memory(&["recall", "queues"]).lacks("    !");
    let found = places(&repo, &["recall", "poll for jobs"]);
    assert_eq!(found, [format!("{POLLING}:1")]);
}
