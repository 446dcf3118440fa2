//! `--forbid` and `--require`.

use serde_json::{Value, json};

use crate::harness::formatters::{has_formatters, passes_both};
use crate::harness::{Repo, Text, each, text};

const CLIENT: &str = "\
import httpx


def fetch(url):
    log(url)
    return httpx.get(url, timeout=5)


def ping():
    print('ping')
";
const FORBIDDEN: &str = r"^\s*import requests\b";

/// With hooks, on a branch, and with one old violation. Returns the rule's id too.
fn project() -> (Repo, String) {
    let repo = Repo::new();
    repo.write("app/client.py", CLIENT);
    repo.write("app/old.py", "import requests\n\nOLD = 1\n");
    let flags = [
        "-m",
        "It blocks the event loop.",
        "--anchor",
        "app/",
        "--forbid",
        FORBIDDEN,
    ];
    let id = repo.remember("Never import requests", &flags);
    repo.commit("Add the app");
    repo.memory(&["hooks", "install"]);
    repo.git(&["config", "memory.remindAfter", "0"]);
    repo.git(&["switch", "-qc", "side"]);
    (repo, id)
}

fn places(broken: &Value) -> Vec<String> {
    let all = broken.as_array().unwrap().iter();
    all.map(|each| format!("{}:{}", text(&each["file"]), each["line"]))
        .collect()
}

fn broken(repo: &Repo) -> Vec<String> {
    places(&repo.json(&["review"])["broken_rules"])
}

fn after_edit(repo: &Repo, path: &str) -> String {
    let input = json!({"file_path": path});
    let event = json!({"hook_event_name": "PostToolUse", "session_id": "s", "tool_input": input});
    repo.run(
        "git",
        &["memory", "hook", "claude"],
        event.to_string().as_bytes(),
    )
    .ok()
    .stdout
}

#[test]
fn a_broken_rule_is_reported_with_its_place_and_reason_everywhere() {
    let (repo, id) = project();
    repo.write("app/new.py", "import os\r\nimport requests\r\n");
    repo.write("tools/script.py", "import requests\n");
    let to_agent = after_edit(&repo, "app/new.py");
    let before_commit = repo.commit("Use requests");
    let review = repo
        .try_memory(&["review", "--fail-on", "rules"])
        .exits(1)
        .stdout;
    let markdown = repo.memory(&["review", "--format", "markdown"]);
    for output in [to_agent, before_commit, review, markdown] {
        output
            .has("app/new.py:2")
            .has("It blocks the event loop.")
            .has(&id);
        output.lacks("old.py").lacks("script.py");
    }
    repo.memory(&["review", "--format", "github"])
        .has("::error file=app/new.py,line=2,title=This breaks a rule%3A Never import requests::");
    assert_eq!(
        repo.entry(&id)["rules"],
        json!([{"kind": "forbid", "pattern": FORBIDDEN}])
    );
}

#[test]
fn pre_commit_judges_what_is_staged_and_blocks_only_when_told_to() {
    let (repo, _) = project();
    repo.git(&["config", "memory.enforceRules", "true"]);
    repo.write("app/new.py", "import requests\n");
    repo.git(&["add", "app"]);
    repo.write("app/new.py", "import httpx\n");
    let refused = repo.try_git(&["commit", "-m", "New"]).exits(1);
    refused
        .stderr
        .has("app/new.py:1")
        .has("memory.enforceRules");
    repo.git(&["add", "app"]);
    repo.write("app/new.py", "import requests\n");
    repo.git(&["commit", "-m", "New"]);
    repo.try_git(&["commit", "-am", "All"]).exits(1);
}

#[test]
fn the_first_commit_is_checked_too() {
    let repo = Repo::empty(&[]);
    repo.memory(&["hooks", "install"]);
    repo.remember("No eval", &["--forbid", r"eval\("]);
    repo.commit_file("a.py", "eval(x)\n", "Begin")
        .has("a.py:1")
        .lacks(".memory/");
}

#[test]
fn an_old_violation_is_not_blamed_when_it_is_moved_indented_or_merged() {
    let (repo, _) = project();
    repo.git(&["mv", "app/old.py", "app/older.py"]);
    repo.write("app/older.py", "if True:\n    import requests\n\nOLD = 2\n");
    after_edit(&repo, "app/older.py").lacks("break a rule");
    assert_eq!(repo.commit("Move it"), "");
    assert!(broken(&repo).is_empty());

    repo.git(&["switch", "-q", "main"]);
    repo.commit_file("app/theirs.py", "import requests\n", "Theirs");
    repo.git(&["switch", "-q", "side"]);
    repo.git(&["merge", "-q", "--no-commit", "main"]);
    assert_eq!(repo.commit("Merge"), "");

    // A copy is new, and it is the copy that is named.
    repo.commit_file(
        "app/theirs.py",
        "import requests\nx = 1\nimport requests\n",
        "Copy",
    );
    assert_eq!(broken(&repo), ["app/theirs.py:3"]);
}

#[test]
fn a_marker_with_a_reason_excuses_one_line() {
    let (repo, id) = project();
    let marker = format!("# git-memory: allow {id}");
    let code = format!(
        "{marker}: the SDK needs it\nimport requests\nimport requests.auth  {marker} for NTLM\n"
    );
    assert_eq!(repo.commit_file("app/sdk.py", &code, "Excused"), "");
    repo.memory(&["review", "--fail-on", "rules"])
        .has("Excused: the SDK needs it")
        .has("for NTLM");
    let excused = &repo.json(&["review"])["excused_rules"];
    assert_eq!(places(excused), ["app/sdk.py:2", "app/sdk.py:3"]);

    let more = format!("{code}import requests.a\nimport requests.b  {marker}\n");
    repo.commit_file("app/sdk.py", &more, "Not excused");
    assert_eq!(broken(&repo), ["app/sdk.py:4", "app/sdk.py:5"]);
}

#[test]
fn a_rule_on_a_definition_reaches_only_its_lines() {
    let (repo, _) = project();
    repo.remember(
        "Fetch is quiet",
        &["--anchor", "fetch", "--forbid", r"print\(", "--commit"],
    );
    repo.replace("app/client.py", "print('ping')", "print('pong')");
    repo.replace("app/client.py", "log(url)", "print(url)");
    repo.commit("Print")
        .has("app/client.py:5")
        .lacks("client.py:10");
    assert_eq!(broken(&repo), ["app/client.py:5"]);
}

#[test]
fn while_a_requirement_holds_other_changes_raise_no_doubt() {
    let (repo, _) = project();
    let flags = ["--anchor", "fetch", "--require", r"timeout=\d", "--commit"];
    let id = repo.remember("Every fetch has a time limit", &flags);
    repo.git(&["branch", "-f", "main"]);
    repo.replace("app/client.py", "log(url)", "check(url)");
    assert_eq!(repo.commit("Check"), "");
    assert_eq!(
        (repo.verdict(&id), &repo.entry(&id)["doubt"]),
        ("changed".into(), &Value::Null)
    );

    repo.replace("app/client.py", ", timeout=5)", ")  # timeout=5");
    repo.commit("Comment it out")
        .has("app/client.py:6")
        .has("requires `timeout=\\d`");
    assert_eq!(repo.entry(&id)["doubt"], "possible");
    repo.replace("app/client.py", "  # timeout=5", "");
    repo.commit("Drop it");
    assert_eq!(broken(&repo), ["app/client.py:6"]);
    text(&repo.entry(&id)["evidence"]).has("It requires `timeout=\\d`");
    repo.follow_hint(&repo.error("invalid", &["confirm", &id]));
    assert_eq!(repo.entry(&id)["rules"], json!([]));
}

#[test]
fn an_agent_is_told_once_and_again_if_it_breaks_the_rule_anew() {
    let (repo, _) = project();
    for code in [
        "import requests\n",
        "import requests\nx = 1\n",
        "x = 1\n",
        "import requests\n",
    ]
    .into_iter()
    .zip([true, false, false, true])
    {
        let (code, is_told) = code;
        repo.write("app/new.py", code);
        assert_eq!(
            after_edit(&repo, "app/new.py").contains("app/new.py:1"),
            is_told,
            "{code}"
        );
    }
}

#[test]
fn every_way_to_weaken_a_rule_opens_the_review() {
    let (repo, id) = project();
    let path = repo.path_of(&id);
    let narrower = [
        "edit",
        &id,
        "--unanchor",
        "app/",
        "--anchor",
        "app/client.py",
    ];
    let ways: [(&dyn Fn(), &str); 7] = [
        (
            &|| drop(repo.memory(&["edit", &id, "--unforbid", FORBIDDEN])),
            "no longer forbids",
        ),
        (
            &|| drop(repo.memory(&narrower)),
            "no longer apply to `app/`",
        ),
        (
            &|| drop(repo.memory(&["edit", &id, "--status", "proposed"])),
            "It is retired, so",
        ),
        (&|| drop(repo.memory(&["forget", &id])), "It is retired, so"),
        (
            &|| drop(repo.git(&["rm", "-q", &path])),
            "It is retired, so",
        ),
        (
            &|| repo.replace(&path, "id:", "a: [\nid:"),
            "It is retired, so",
        ),
        (
            &|| {
                repo.write(
                    ".memory/new.md",
                    format!("---\nsupersedes: [{id}]\n---\n# New\n"),
                );
            },
            "It is retired, so",
        ),
    ];
    for (weaken, loss) in ways {
        weaken();
        repo.git(&["add", "-A"]);
        repo.git(&["commit", "--no-verify", "-qm", "Weaken"]);
        assert_eq!(
            each(&repo.json(&["review"])["weakened_rules"], "id"),
            [id.as_str()]
        );
        let markdown = repo.memory(&["review", "--format", "markdown"]);
        let first = markdown.split("###").nth(1).unwrap();
        first
            .has("Rules that this change weakens")
            .has(loss)
            .has("event loop")
            .lacks("<details>");
        repo.git(&["reset", "-q", "--hard", "main"]);
    }

    repo.git(&["mv", "app", "service"]);
    repo.commit("Move");
    repo.memory(&["stale", "--fix"]);
    repo.memory(&["edit", &id, "--forbid", "urllib", "--commit"]);
    assert_eq!(repo.json(&["review"])["weakened_rules"], json!([]));
    assert!(broken(&repo).is_empty());
}

#[test]
fn a_pattern_is_stored_letter_for_letter() {
    let repo = Repo::new();
    let patterns = [
        r"a{1,2}\s",
        " print ",
        "it's \"x\"",
        "#: [a]",
        "123",
        "$(touch ran)x",
        r"\\'",
    ];
    let id = repo.remember("Odd", &[]);
    for pattern in patterns {
        repo.memory(&["edit", &id, "--forbid", pattern]);
    }
    assert_eq!(each(&repo.entry(&id)["rules"], "pattern"), patterns);
    assert!(!repo.exists("ran"));
    if has_formatters() {
        passes_both(&repo);
    }
}

#[test]
fn a_rule_that_cannot_work_is_refused_or_reported() {
    let (repo, id) = project();
    repo.error("invalid", &["remember", "x", "--forbid", "print("])
        .has("unclosed group");
    repo.error("invalid", &["remember", "x", "--forbid", ""])
        .has("matches everything");
    repo.error("invalid", &["remember", "x", "--require", "a"])
        .has("needs an anchor");
    repo.error("invalid", &["edit", &id, "--require", "nowhere"])
        .has("does not match");
    repo.error("not_found", &["edit", &id, "--unforbid", "x"])
        .has(FORBIDDEN);

    repo.write(
        ".memory/convention/hand.md",
        "---\nid: hand\nforbid: ['(', 'a{1,2}b']\n---\n# By hand\n",
    );
    repo.try_memory(&["check"])
        .exits(1)
        .stdout
        .has("hand.md:3")
        .has("unclosed group");
    repo.write("app/new.py", "aab\n");
    after_edit(&repo, "app/new.py").has("app/new.py:1");
}

#[test]
fn entries_with_different_rules_are_not_merged() {
    let repo = Repo::new();
    for (name, pattern) in [("one", "eval"), ("two", "exec")] {
        let file = format!(
            "---\nid: {name}\ncreated: 2026-01-01\nforbid: {pattern}\n---\n# Run no text as code\n\nWhoever controls the text would control the server, and all its data.\n"
        );
        repo.write(&format!(".memory/convention/{name}.md"), file);
    }
    repo.memory(&["consolidate", "--yes"]);
    repo.try_memory(&["doctor"]).all().has("their rules differ");
    assert_eq!(repo.titles(&["list"]).len(), 2);
}

#[test]
fn renaming_the_anchored_folder_hides_no_new_line() {
    let (repo, _) = project();
    repo.git(&["mv", "app", "service"]);
    repo.replace("service/client.py", "import httpx", "import requests.auth");
    repo.commit("Move")
        .has("service/client.py:1")
        .lacks("old.py:");
}

#[test]
fn an_enforced_rule_counts_as_it_is_staged() {
    let (repo, id) = project();
    repo.git(&["config", "memory.enforceRules", "true"]);
    repo.write("app/new.py", "import requests\n");
    repo.git(&["add", "app"]);
    repo.memory(&["forget", &id]);
    repo.try_git(&["commit", "-m", "New"])
        .exits(1)
        .stderr
        .has("app/new.py:1");
    repo.commit("Retire the rule too");
}

#[test]
fn a_review_applies_the_rules_that_the_base_has_gained() {
    let (repo, _) = project();
    repo.commit_file("app/new.py", "eval(text)\n", "Evaluate");
    repo.git(&["switch", "-q", "main"]);
    repo.remember("No eval", &["--forbid", r"eval\(", "--commit"]);
    repo.git(&["switch", "-q", "side"]);
    assert_eq!(broken(&repo), ["app/new.py:1"]);
}

#[test]
fn a_requirement_is_not_met_by_a_document_a_namesake_or_a_wider_anchor() {
    let (repo, _) = project();
    repo.write("app/README.md", "Always pass timeout=5.\n");
    let [on_folder, on_function] = ["app/", "fetch"].map(|at| {
        repo.remember(
            &format!("Limit {at}"),
            &["--anchor", at, "--require", r"timeout=\d"],
        )
    });
    repo.commit("Require");
    repo.git(&["branch", "-f", "main"]);
    repo.commit_file(
        "app/client.py",
        &format!("{CLIENT}\n\ndef fetch(url):\n    pass\n"),
        "Again",
    );
    assert_eq!(repo.entry(&on_function)["doubt"], "possible");
    repo.commit_file(
        "app/client.py",
        &CLIENT.replace(", timeout=5", ""),
        "Drop it",
    );
    repo.memory(&[
        "edit",
        &on_function,
        "--unanchor",
        "fetch",
        "--anchor",
        "app/",
        "--commit",
    ]);
    let review = repo.json(&["review"]);
    assert!(each(&review["broken_rules"], "id").contains(&on_folder));
    assert_eq!(each(&review["weakened_rules"], "id"), [on_function]);
}

#[test]
fn a_broken_requirement_gives_one_instruction_and_can_be_excused() {
    let (repo, _) = project();
    let id = repo.remember(
        "Limit",
        &["--anchor", "fetch", "--require", "timeout", "--commit"],
    );
    repo.git(&["branch", "-f", "main"]);
    repo.replace("app/client.py", ", timeout=5", "");
    after_edit(&repo, "app/client.py")
        .has("Fix the code")
        .lacks("do not rely");
    repo.commit("Drop it");
    repo.memory(&["review", "--format", "github"])
        .lacks("confirm");
    repo.replace(
        "app/client.py",
        "get(url)",
        &format!("get(url)  # git-memory: allow {id} streams"),
    );
    repo.commit("Excuse it");
    repo.memory(&["review", "--fail-on", "rules,likely"])
        .has("Excused: streams");
    repo.memory(&["confirm", &id]);
}

#[test]
fn code_that_cannot_be_read_does_not_pass_in_silence() {
    let (repo, _) = project();
    repo.write("app/logo.png", b"\x89PNG\0");
    let said = repo.commit_file("app/new.py", "import requests  # \0\n", "Hide");
    for output in [said, repo.memory(&["review", "--format", "markdown"])] {
        output.has("app/new.py is not text").lacks("logo.png");
    }

    repo.add_remote();
    repo.git(&["push", "-q", "origin", "main", "side"]);
    repo.beside("origin.git")
        .git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = repo.teammate("partial", &["--filter=blob:none", "--branch=main"]);
    let review = clone.try_memory(&["review", "main...origin/side"]).ok();
    review.stdout.has("this clone has not fetched app/");
    let blocking = ["review", "main...origin/side", "--fail-on", "rules"];
    clone.try_memory(&blocking).exits(1);
    clone.follow_hint(&review.stdout);
    clone.memory(&blocking).lacks("not fetched");
}

#[test]
fn a_string_that_became_code_is_a_new_line_and_a_flood_is_cut_short() {
    let (repo, _) = project();
    repo.write("app/names.py", "\"eval(x)\",\n");
    repo.remember("No eval", &["--forbid", r"eval\("]);
    repo.commit("List");
    repo.git(&["branch", "-f", "main"]);
    repo.commit_file("app/names.py", "eval(x)\n", "Call");
    assert_eq!(broken(&repo), ["app/names.py:1"]);
    repo.commit_file("app/names.py", &"eval(y)\n".repeat(500), "Flood")
        .has("or more");
    assert_eq!(broken(&repo).len(), 50);
}

#[test]
fn an_agent_is_not_blamed_for_the_other_side_of_a_merge() {
    let (repo, _) = project();
    repo.work(&["Ours"]);
    repo.git(&["switch", "-q", "main"]);
    repo.commit_file("app/theirs.py", "import requests\n", "Theirs");
    repo.git(&["switch", "-q", "side"]);
    repo.git(&["merge", "-q", "--no-commit", "main"]);
    after_edit(&repo, "app/theirs.py").lacks("break a rule");
}
