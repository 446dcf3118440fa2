//! When an entry is in doubt, what the evidence is, and where it is shown.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::harness::{Repo, Text, each, made_up_key, text};

const LEDGER: &str = "\
from limits import MAX_ROWS

PAUSE = 20


def append(entry):
    rows = entry.rows[:MAX_ROWS]
    return retry(write, rows, times=3, pause=PAUSE)


def total(entries):
    return math.floor(sum(entries))


def legacy_export(entries):
    return dump(entries, indent=4)
";
const PACKAGE: &str = r#"{
  "dependencies": {
    "moment": "^2.29.0",
    "vitest": "^3.1.0",
    "zod": "^3.22.0"
  }
}
"#;

fn project() -> Repo {
    let repo = Repo::empty(&[]);
    repo.write("src/limits.py", "MAX_ROWS = 500\n");
    repo.write("package.json", PACKAGE);
    repo.commit_file("src/ledger.py", LEDGER, "Begin");
    repo
}

/// Writes and commits an entry. An empty anchor is none.
fn note(repo: &Repo, title: &str, anchor: &str) -> String {
    match anchor {
        "" => repo.remember(title, &["-t", "decision", "--commit"]),
        _ => repo.remember(title, &["-t", "decision", "--anchor", anchor, "--commit"]),
    }
}

/// Returns how evidence names the commit.
fn change(repo: &Repo, path: &str, old: &str, new: &str) -> String {
    repo.write(path, repo.read(path).has(old).replace(old, new));
    repo.commit("Change it");
    format!("Commit {}", &repo.git(&["rev-parse", "HEAD"])[..8])
}

/// The doubt and its evidence, or nothing.
#[track_caller]
fn doubt(repo: &Repo, id: &str) -> String {
    let entry = repo.entry(id);
    assert_eq!(entry["doubt"].is_null(), entry["evidence"].is_null());
    match entry["doubt"].as_str() {
        Some(doubt) => format!("{doubt}: {}", text(&entry["evidence"])),
        None => String::new(),
    }
}

#[test]
fn a_value_that_changed_is_evidence_with_any_anchor_or_none() {
    let repo = project();
    let anchors = [
        "src/ledger.py#append",
        "src/ledger.py",
        "src/",
        "src/*.py",
        "",
    ];
    let ids = anchors.map(|anchor| note(&repo, &format!("We pass `times=3` at{anchor}"), anchor));
    change(&repo, "src/ledger.py", "indent=4", "indent=2");
    for id in &ids {
        assert_eq!(doubt(&repo, id), "");
    }
    let commit = change(&repo, "src/ledger.py", "times=3", "times=1");
    change(&repo, "src/ledger.py", "indent=2", "indent=8");
    for id in &ids {
        let evidence = format!("likely: It says `times=3`. {commit} made that `times=1`.");
        assert_eq!(doubt(&repo, id), evidence);
    }
    change(&repo, "src/ledger.py", "times=1", "times=7");
    doubt(&repo, &ids[0]).has(&format!("{commit} changed that, and it is now `times=7`."));
}

#[test]
fn a_version_holds_for_as_much_of_it_as_the_entry_gives() {
    let repo = project();
    let ids = [
        ("We are on vitest 3", "package.json"),
        ("Tests use vitest 3", ""),
    ];
    let ids = ids.map(|(title, anchor)| note(&repo, title, anchor));
    change(&repo, "package.json", "^3.1.0", "^3.2.4");
    change(&repo, "package.json", "^3.22.0", "^4.0.0");
    assert_eq!(ids.each_ref().map(|id| doubt(&repo, id)), ["", ""]);
    let commit = change(&repo, "package.json", "^3.2.4", "^4.0.1");
    for id in &ids {
        let evidence = format!(r#"It says "vitest 3". {commit} made that `"vitest": "^4.0.1"`."#);
        assert_eq!(doubt(&repo, id), format!("likely: {evidence}"));
    }
    assert_eq!(repo.verdict(&ids[0]), "fresh");
    repo.memory(&["show", &ids[0]])
        .has("package.json (exists; 3 commits have touched it since)")
        .lacks("fresh");
    repo.memory(&["stale", "--check"]).has(&ids[0]).has(&ids[1]);
}

#[test]
fn a_name_a_path_or_a_package_that_left_the_code_needs_no_anchor() {
    let repo = project();
    let name = note(&repo, "Reports call legacy_export", "");
    let path = note(&repo, "Limits live in src/limits.py", "");
    let package = note(&repo, "Dates are handled by Moment", "");
    let never_there = note(&repo, "Deploy with `kubectl` from ops/deploy.sh", "");
    repo.write("CHANGELOG.md", "Removed legacy_export and moment\n");
    repo.write(
        "src/other.py",
        "# legacy_export\n\"\"\"legacy_export\"\"\"\n",
    );
    repo.git(&["mv", "src/limits.py", "src/bounds.py"]);
    repo.replace("package.json", "    \"moment\": \"^2.29.0\",\n", "");
    let commit = change(&repo, "src/ledger.py", "def legacy_export", "def write_out");

    doubt(&repo, &name).has(&format!("likely: It names `legacy_export`. {commit} "));
    let moved =
        format!("likely: It names `src/limits.py`. {commit} moved that to `src/bounds.py`.");
    assert_eq!(doubt(&repo, &path), moved);
    doubt(&repo, &package).has(&format!(
        "likely: It says \"Moment\". {commit} removed that"
    ));
    assert_eq!(doubt(&repo, &never_there), "");

    repo.commit_file("src/old.py", "def legacy_export(): pass\n", "Bring it back");
    assert_eq!(doubt(&repo, &name), "");
}

#[test]
fn under_a_path_only_the_lines_that_an_entry_is_about_count() {
    let repo = project();
    let ids = ["src/ledger.py", "src/"].map(|anchor| {
        let title = format!("`total` never rounds up ({})", anchor.len());
        note(&repo, &title, anchor)
    });
    change(&repo, "src/ledger.py", "times=3", "times=1");
    change(
        &repo,
        "src/ledger.py",
        "def total(entries):",
        "def total(entries: list):  # a sum",
    );
    assert_eq!(ids.each_ref().map(|id| doubt(&repo, id)), ["", ""]);
    repo.replace("src/ledger.py", "math.floor", "math.ceil");
    for id in &ids {
        doubt(&repo, id)
            .has("possible: A line that it is about has changed in src/ledger.py")
            .has("is now `return math.ceil(sum(entries))`");
    }
    repo.memory(&["recall", "total"])
        .has("! A line that it is about");
}

#[test]
fn a_constant_counts_as_part_of_the_definition_that_uses_it() {
    let repo = project();
    let vague = note(&repo, "Writes are retried", "append");
    let exact = note(&repo, "An entry has at most 500 rows", "append");
    let unrelated = note(&repo, "Sums are rounded", "total");
    change(&repo, "src/ledger.py", "PAUSE = 20", "PAUSE = 25");
    let uses = "possible: src/ledger.py#append uses `PAUSE`, which has changed";
    assert_eq!(
        doubt(&repo, &vague),
        format!("{uses}: `PAUSE = 20` is now `PAUSE = 25`.")
    );
    let commit = change(&repo, "src/limits.py", "500", "900");
    let evidence =
        format!("It says \"500\". {commit} changed `MAX_ROWS = 500` to `MAX_ROWS = 900`.");
    assert_eq!(doubt(&repo, &exact), format!("likely: {evidence}"));
    assert_eq!(doubt(&repo, &unrelated), "");
    repo.memory(&["stale", "--check"]);
}

#[test]
fn a_change_that_cannot_alter_behaviour_raises_no_doubt() {
    let repo = project();
    repo.memory(&["hooks", "install"]);
    let title = "An append retries with its rows";
    let ids = ["append", "src/ledger.py"]
        .map(|at| note(&repo, &format!("{title} {}", at.len() + 90), at));
    repo.replace(
        "src/ledger.py",
        "append(entry):",
        "append(entry: Entry) -> None:",
    );
    repo.replace("src/ledger.py", "    rows =", "    kept =");
    repo.replace("src/ledger.py", "write, rows", "write, kept");
    assert_eq!(repo.commit("Tidy"), "");
    assert_eq!(ids.each_ref().map(|id| doubt(&repo, id)), ["", ""]);
    assert_eq!(repo.verdict(&ids[0]), "changed");
    repo.memory(&["recall", "retries"]).lacks("!");
    repo.try_memory(&["stale", "--check"])
        .exits(1)
        .stdout
        .has("has changed, which raises no doubt");
}

#[test]
fn a_value_that_only_got_a_name_or_a_helper_is_no_evidence() {
    let repo = project();
    let id = note(&repo, "We call `retry` with `times=3`", "append");
    repo.replace("src/ledger.py", "PAUSE = 20", "PAUSE = 20\nTIMES = 3");
    change(&repo, "src/ledger.py", "times=3", "times=TIMES");
    doubt(&repo, &id).has("possible: ");
    let helper = "return patiently(rows)\n\n\ndef patiently(rows):\n    return retry(write";
    change(&repo, "src/ledger.py", "return retry(write", helper);
    doubt(&repo, &id).has("possible: ");
}

#[test]
fn what_was_removed_or_rejected_may_be_absent_but_must_not_come_back() {
    let repo = project();
    let told = [
        note(&repo, "Remove `legacy_export`, which is slow", ""),
        note(&repo, "We no longer need legacy_export", "legacy_export"),
        note(&repo, "Never call `legacy_export`", "src/ledger.py#total"),
    ];
    let flags = [
        "--rejected",
        "`lock_table`, or `legacy_export`",
        "--anchor",
        "append",
        "--commit",
    ];
    let rejecting = repo.remember("Retry", &flags);
    let last = &LEDGER[LEDGER.find("def legacy").unwrap()..];
    change(&repo, "src/ledger.py", last, "");
    for id in told.iter().chain([&rejecting]) {
        assert_eq!(doubt(&repo, id), "");
    }
    let commit = change(
        &repo,
        "src/ledger.py",
        "    rows =",
        "    lock_table()\n    rows =",
    );
    doubt(&repo, &rejecting)
        .has("likely: It rejects \"`lock_table`, or `legacy_export`\".")
        .has(&format!(
            "{commit} added `lock_table()` to src/ledger.py#append."
        ));
}

#[test]
fn code_that_is_gone_or_deprecated_is_evidence_unless_it_has_an_heir() {
    let repo = project();
    repo.commit_file(
        "setup.cfg",
        "[tool:pytest]\ntestpaths = tests\n",
        "Configure",
    );
    let gone = note(&repo, "Rows are capped", "src/limits.py");
    let key = note(&repo, "Examples are skipped", "setup.cfg#testpaths");
    let deprecated = note(&repo, "Export like this", "legacy_export");
    repo.git(&["rm", "-q", "src/limits.py", "setup.cfg"]);
    repo.write("pyproject.toml", "[tool.pytest]\ntestpaths = [\"tests\"]\n");
    let commit = change(
        &repo,
        "src/ledger.py",
        "def legacy",
        "# Deprecated: use dump\ndef legacy",
    );
    let removed = format!("likely: It is about `src/limits.py`. {commit} deleted that.");
    assert_eq!(doubt(&repo, &gone), removed);
    doubt(&repo, &key)
        .has("possible: ")
        .has("pyproject.toml#tool.pytest.testpaths may have taken");
    doubt(&repo, &deprecated)
        .has("likely: ")
        .has("deprecated: `# Deprecated: use dump`");
}

#[test]
fn only_confirming_or_rewording_clears_a_doubt() {
    let repo = project();
    change(&repo, "src/ledger.py", "pause=PAUSE", "pause=0");
    let ids = ["append", "src/ledger.py", ""].map(|anchor| {
        note(
            &repo,
            &format!("We pass `times=3` and `pause=0` ({})", anchor.len() + 90),
            anchor,
        )
    });
    change(&repo, "src/ledger.py", "times=3", "times=2");
    for id in &ids {
        repo.memory(&[
            "edit", id, "--tag", "ledger", "--append", "More.", "--commit",
        ]);
        doubt(&repo, id).has("likely: It says `times=3`");
        repo.memory(&["confirm", id]);
        assert_eq!(doubt(&repo, id), "");
    }
    repo.commit("Confirm");
    // The second doubt of one day needs a confirmation of its own.
    change(&repo, "src/ledger.py", "pause=0", "pause=9");
    for id in &ids {
        doubt(&repo, id).has("likely: It says `pause=0`");
        repo.memory(&["confirm", id, "--commit"]);
        assert_eq!(doubt(&repo, id), "");
    }

    let reworded = note(&repo, "The pause is `PAUSE = 20`", "src/ledger.py");
    change(&repo, "src/ledger.py", "PAUSE = 20", "PAUSE = 30");
    repo.memory(&[
        "edit",
        &reworded,
        "--title",
        "The pause is `PAUSE = 30`",
        "--commit",
    ]);
    assert_eq!(doubt(&repo, &reworded), "");
    change(&repo, "src/ledger.py", "PAUSE = 30", "PAUSE = 40");
    doubt(&repo, &reworded).has("likely: It says `PAUSE = 30`");
}

#[test]
fn a_doubt_outlasts_a_move_a_squash_and_any_state_of_the_caches() {
    let repo = project();
    repo.git(&["switch", "-qc", "side"]);
    let id = note(&repo, "Sums use `floor`", "src/ledger.py");
    assert_eq!(doubt(&repo, &id), "");
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--squash", "side"]);
    repo.commit("Squash");
    repo.git(&["mv", "src/ledger.py", "src/books.py"]);
    let commit = change(&repo, "src/books.py", "math.floor", "math.ceil");
    repo.memory(&["stale", "--fix"]).has("Fixed");
    repo.commit("Follow the move");
    let warm = doubt(&repo, &id);
    warm.has(&format!("likely: It names `floor`. {commit} changed"));
    std::fs::remove_dir_all(repo.root.join(".git/memory-cache")).unwrap();
    assert_eq!(doubt(&repo, &id), warm);
    repo.git(&["switch", "-q", "side"]);
    assert_eq!(doubt(&repo, &id), "");
}

#[test]
fn a_local_entry_counts_from_the_first_commit_after_it() {
    let repo = project();
    let id = repo.remember("Reports call `legacy_export`", &["--local"]);
    let seconds = repo
        .git(&["log", "-1", "--format=%ct"])
        .trim()
        .parse()
        .unwrap();
    let file = std::fs::File::open(repo.root.join(repo.path_of(&id))).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
        .unwrap();
    repo.work(&["The work that it was about"]);
    change(&repo, "src/ledger.py", "legacy_export", "write_out");
    doubt(&repo, &id).has("likely: It names `legacy_export`");
    repo.memory(&["confirm", &id]);
    assert_eq!(doubt(&repo, &id), "");
}

#[test]
fn every_reader_is_told_first_of_what_is_likely_wrong() {
    let repo = project();
    repo.memory(&["hooks", "install"]);
    let likely = note(&repo, "Writes use `times=3`", "append");
    let possible = note(&repo, "Writes are retried", "append");
    let unanchored = note(&repo, "Writes end in `legacy_export`", "");
    repo.git(&["switch", "-qc", "side"]);
    repo.replace("src/ledger.py", "times=3", "times=1");
    repo.replace("src/ledger.py", "def legacy_export", "def write_out");
    let after_commit = repo.commit("Fail fast");
    after_commit.has(&unanchored);

    let read =
        json!({"hook_event_name": "PostToolUse", "tool_input": {"file_path": "src/ledger.py"}});
    let to_agent = repo.run(
        "git",
        &["memory", "hook", "claude"],
        read.to_string().as_bytes(),
    );
    let markdown = repo.memory(&["review", "--format", "markdown"]);
    let mut outputs = vec![after_commit, to_agent.stdout, markdown];
    outputs.extend(["stale", "brief", "review"].map(|command| repo.memory(&[command])));
    for output in outputs {
        output.has("It says `times=3`").has(&possible);
        assert!(
            output.find(&likely).unwrap() < output.find(&possible).unwrap(),
            "{output}"
        );
    }
    for command in [&["recall", "writes"][..], &["show", &likely], &["brief"]] {
        repo.memory(command)
            .has("! Likely wrong, so do not rely on it. It says `times=3`");
    }
    repo.memory(&["review", "--format", "github"])
        .has("file=src/ledger.py,line=8,title=This is now likely wrong");
}

#[test]
fn a_review_blocks_only_on_what_the_change_made_likely_wrong() {
    let repo = project();
    let earlier = note(&repo, "Reports call `legacy_export`", "");
    let id = note(&repo, "Writes use `times=3`", "append");
    change(&repo, "src/ledger.py", "def legacy_export", "def write_out");
    repo.git(&["switch", "-qc", "side"]);
    change(&repo, "src/ledger.py", "pause=PAUSE", "pause=0");
    let blocking = ["review", "--fail-on", "likely"];
    repo.memory(&blocking).lacks(&earlier);
    change(&repo, "src/ledger.py", "times=3", "times=1");
    repo.try_memory(&blocking).exits(1);
    assert_eq!(
        each(&repo.json(&["review"])["doubted"], "id"),
        [id.as_str()]
    );
    repo.memory(&["confirm", &id, "--commit"]);
    repo.memory(&blocking);
}

#[test]
fn a_shallow_clone_says_what_it_cannot_check() {
    let repo = project();
    let id = note(&repo, "We are on vitest 3", "package.json");
    change(&repo, "package.json", "^3.1.0", "^4.0.0");
    repo.add_remote();
    let clone = repo.teammate("shallow", &["--depth", "1"]);
    assert_eq!(doubt(&clone, &id), "");
    text(&clone.entry(&id)["unchecked"]).has("This clone is shallow");
    for command in [
        &["stale"][..],
        &["show", &id],
        &["recall", "vitest"],
        &["brief"],
    ] {
        clone
            .try_memory(command)
            .ok()
            .all()
            .has("This clone is shallow")
            .lacks("no commit has");
    }
    clone.git(&["fetch", "-q", "--unshallow"]);
    doubt(&clone, &id).has("likely: ");
    assert!(clone.entry(&id).get("unchecked").is_none());
}

#[test]
fn evidence_shows_no_credential() {
    let repo = project();
    let id = note(&repo, "Writes use `times=3`", "append");
    let key = made_up_key();
    change(
        &repo,
        "src/ledger.py",
        "times=3",
        &format!("times=\"{key}\""),
    );
    doubt(&repo, &id)
        .has("likely: ")
        .lacks(&key)
        .lacks(&key.to_lowercase());
}

#[test]
fn a_coincidence_of_words_is_no_evidence() {
    let repo = project();
    repo.replace("package.json", "\"moment\"", "\"array-flatten\"");
    repo.commit("Depend");
    let rejecting = [
        "--rejected",
        "A `max_lines` option",
        "--anchor",
        "append",
        "--commit",
    ];
    let ids = [
        note(&repo, "There are three reasons", "append"),
        note(&repo, "Node has `Array.prototype.flat`", "package.json"),
        note(
            &repo,
            "vitest 3 hangs, and vitest 4 will do",
            "package.json",
        ),
        repo.remember("Keep it simple", &rejecting),
    ];
    repo.replace("src/ledger.py", "times=3", "times=max_lines");
    repo.replace(
        "src/ledger.py",
        "    rows =",
        "    max_lines = 1\n    rows =",
    );
    repo.replace("package.json", "^3.1.0", "^4.0.0");
    change(
        &repo,
        "package.json",
        "    \"array-flatten\": \"^2.29.0\",\n",
        "",
    );
    for id in &ids {
        doubt(&repo, id).lacks("likely");
    }
}

#[test]
fn what_went_to_another_file_is_followed_there() {
    let repo = project();
    let anchored = note(&repo, "Exports go through `dump`", "src/ledger.py");
    let unanchored = note(&repo, "Exports need `dump`", "");
    repo.write(
        "src/export.py",
        "def write_out(all):\n    return dump(all)\n",
    );
    let commit = change(
        &repo,
        "src/ledger.py",
        "dump(entries, indent=4)",
        "write_out(entries)",
    );
    let moved = format!("possible: It names `dump`. {commit} moved that to src/export.py.");
    assert_eq!(
        [doubt(&repo, &anchored), doubt(&repo, &unanchored)],
        [moved, String::new()]
    );
    let commit = change(&repo, "src/export.py", "dump(all)", "str(all)");
    for id in [&anchored, &unanchored] {
        doubt(&repo, id).has(&format!(
            "likely: It names `dump`. {commit} removed that from src/export.py"
        ));
    }
}

#[test]
fn a_value_may_be_given_in_a_sentence_in_any_script() {
    let repo = project();
    repo.commit_file("src/app.js", "app.set('trust proxy', false);\n", "Serve");
    let titles = [
        "`trust proxy` is `false`",
        "`PAUSE` defaults to 20",
        "legacy_exportを使う",
    ];
    let ids = titles.map(|title| note(&repo, title, ""));
    repo.replace("src/app.js", "false", "true");
    repo.replace("src/ledger.py", "PAUSE = 20", "PAUSE = 25");
    change(&repo, "src/ledger.py", "legacy_export", "write_out");
    for id in &ids {
        doubt(&repo, id).has("likely: ");
    }
}

#[test]
fn a_key_that_still_has_the_cited_version_raises_no_doubt() {
    let repo = project();
    let id = note(&repo, "We stay on zod 3", "package.json#dependencies.zod");
    change(&repo, "package.json", "^3.22.0", "^3.25.1");
    assert_eq!(doubt(&repo, &id), "");
}

#[test]
fn a_doubt_outlasts_a_new_name_for_the_entrys_file() {
    let repo = project();
    let id = note(&repo, "Reports call `legacy_export`", "");
    change(&repo, "src/ledger.py", "legacy_export", "write_out");
    repo.git(&["mv", &repo.path_of(&id), ".memory/decision/reports.md"]);
    repo.commit("Rename the entry");
    doubt(&repo, &id).has("likely: ");
}

#[test]
fn a_confirmation_that_is_committed_ahead_of_its_code_says_so() {
    let repo = project();
    let id = note(&repo, "Writes use `times=3`", "src/ledger.py");
    repo.replace("src/ledger.py", "times=3", "times=1");
    let confirmed = repo.try_memory(&["confirm", &id, "--commit"]).ok();
    confirmed.stderr.has("Commit that code");
    confirmed.stdout.has("Likely wrong");
}
