//! An agent that has only the MCP tools looks after the memory, and leaves approval to a person.

use serde_json::{Value, json};

use crate::harness::{Repo, Text, each, text};
use crate::mcp::call;

const UNCOMMITTED: &str = "Saved, and uncommitted";

/// What stands before the quoted data.
fn own_words(answer: &str) -> &str {
    answer.split_once("The block below").expect(answer).0
}

/// Makes the first call of a tool that an answer names, with a value for its placeholder.
fn follow(repo: &Repo, answer: &str, tool: &str, (placeholder, value): (&str, &str)) -> String {
    let (_, named) = answer.split_once(&format!("memory_{tool} ")).expect(answer);
    let arguments = named[..=named.find('}').unwrap()].replace(placeholder, value);
    call(repo, tool, serde_json::from_str(&arguments).unwrap())
}

fn report(repo: &Repo, which: &str) -> String {
    call(repo, "report", json!({"report": which}))
}

/// With the id of a committed entry about `retries` in `net.py`.
fn with_anchored_entry() -> (Repo, String) {
    let repo = Repo::new();
    repo.write("net.py", "def retries():\n    return 3\n");
    let id = repo.remember("`retries` is 3", &["--anchor", "net.py#retries"]);
    repo.commit("Retry");
    (repo, id)
}

#[test]
fn it_sees_what_is_stale_and_confirms_it_as_the_answer_says() {
    let (repo, id) = with_anchored_entry();
    repo.commit_file("net.py", "def retries():\n    return 5\n", "Retry more");
    let all = report(&repo, "stale");
    all.has(&id).has("Retry more").lacks("+    return 5");
    call(&repo, "report", json!({"report": "stale", "entry": id}))
        .has("-    return 3")
        .has("+    return 5");
    assert_eq!(own_words(&all), "");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    // The entry's own file stays as it was committed.
    own_words(&follow(&repo, &all, "remember", ("ENTRY", &id))).has(UNCOMMITTED);
    report(&repo, "stale").has("nothing is stale");
}

#[test]
fn it_says_where_lost_code_is_now_as_the_health_check_says() {
    let (repo, id) = with_anchored_entry();
    repo.commit_file("net.py", "POLICY = {'attempts': 3}\n", "Use a table");
    let arguments = json!({"entry": id, "confirm": true, "append": "See the table."});
    call(&repo, "remember", arguments).has("error: your changes are saved");

    let health = report(&repo, "health");
    health.has("memory_forget").lacks("git memory confirm");
    let (_, if_it_holds) = health.split_once("if it holds after all").expect(&health);
    follow(&repo, if_it_holds, "remember", ("PLACE", "net.py#POLICY")).has(UNCOMMITTED);
    repo.read(&repo.path_of(&id))
        .has("net.py#POLICY")
        .lacks("net.py#retries");
}

#[test]
fn it_adds_a_rule_to_an_entry_and_the_rule_is_checked() {
    let (repo, id) = with_anchored_entry();
    let arguments = json!({"entry": id, "forbid": ["while True"], "require": ["return"]});
    own_words(&call(&repo, "remember", arguments)).has(UNCOMMITTED);
    repo.commit("Add rules");
    repo.write("net.py", "def retries():\n    while True: return 3\n");
    repo.git(&["commit", "-qam", "Loop"]);
    repo.memory(&["review", "HEAD~"]).has(&id).has("while True");
}

#[test]
fn it_opens_closes_and_reopens_a_milestone() {
    let repo = Repo::new();
    let task = |arguments: Value| call(&repo, "task", arguments);
    task(json!({"action": "list"})).has(r#"memory_task {"action":"add_milestone""#);
    task(json!({
        "action": "add_milestone", "text": "Payouts", "goal": "Pay sellers", "done_when": "One is paid",
    }))
    .has(UNCOMMITTED);
    repo.memory(&["show", "M1"])
        .has("Goal: Pay sellers")
        .has("Done when: One is paid");
    task(json!({"action": "add", "text": "Refunds", "milestone": "M1"}));
    let close = json!({"action": "close_milestone", "milestone": "M1"});
    task(close.clone()).has("error: ").has("M1-T1");
    task(json!({"action": "close_milestone"})).has("needs `milestone`");
    task(json!({"action": "done", "task": "M1-T1"}));
    task(close);
    assert_eq!(repo.entry("M1")["status"], "closed");

    let refused = task(json!({"action": "reopen", "task": "M1-T1"}));
    follow(&repo, &refused, "task", ("M1", "M1")).has(UNCOMMITTED);
    assert_ne!(repo.entry("M1")["status"], "closed");
}

#[test]
fn proposals_are_listed_and_left_to_a_person() {
    let (repo, id) = with_anchored_entry();
    let lesson = ["-t", "lesson", "-m", "Upstream releases break the build."];
    repo.remember("Pin every dependency", &lesson);
    repo.commit_file("net.py", "", "Retry no more");
    repo.git(&["init", "-q", "../other"]);
    let other = repo.beside("other");
    other.remember("Pin every dependency", &lesson);
    other.commit("Learn");
    repo.memory(&["brain", "init"]);
    repo.memory(&["brain", "scan", "..", "--yes"]);

    let listed = report(&repo, "proposals");
    own_words(&listed).has("A person").has("git memory promote");
    listed.has("Copy to the brain").has("Archive").has(&id);
    let proposals = repo.json(&["consolidate", "--dry-run"]);
    for proposal in proposals["proposals"].as_array().unwrap() {
        let id = text(&proposal["id"]);
        listed.has(&format!("runs: git memory consolidate --apply {id}"));
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert_eq!(repo.json(&["brain"])["entries"], 0);
}

#[test]
fn a_draft_can_be_listed_and_mended_and_waits_for_a_person() {
    let (repo, id) = with_anchored_entry();
    let arguments = json!({
        "title": "Wait a second between `retries()`", "draft": true, "anchors": ["auto"],
    });
    let drafted = call(&repo, "remember", arguments);
    own_words(&drafted).has("draft").has("`git memory inbox`");
    own_words(&follow(&repo, &drafted, "remember", ("TYPE", "lesson"))).has("Saved as a draft");

    let listed = report(&repo, "inbox");
    own_words(&listed).has("A person");
    let draft = text(&repo.json(&["inbox"])["drafts"][0]["id"]);
    listed.has(&format!("{draft}  lesson"));
    call(&repo, "report", json!({"report": "inbox", "entry": draft})).has("net.py#retries");
    call(&repo, "recall", json!({"query": "wait a second"})).lacks(&draft);

    for arguments in [
        json!({"entry": draft, "confirm": true}),
        json!({"entry": draft, "confirm": true, "draft": true}),
        json!({"entry": id, "append": "Unapproved.", "draft": true}),
    ] {
        call(&repo, "remember", arguments).has("error: ");
    }
    let repeat = json!({"title": "`retries` is 3", "draft": true});
    own_words(&call(&repo, "remember", repeat)).has("No draft was made");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    repo.memory(&["inbox", "--accept", &draft, "--yes"]);
    assert_eq!(repo.entry(&draft)["type"], "lesson");
}

#[test]
fn it_learns_and_then_drafts_or_dismisses_as_the_answer_says() {
    let repo = Repo::new();
    let said = [
        "No, we always keep amounts in cents, because floats round.",
        "Never mock the clock in the scheduler's tests.",
    ];
    for (number, words) in (1..).zip(said) {
        repo.transcript("claude", number).agent("Done.").user(words);
    }
    let digest = call(&repo, "learn", json!({}));
    digest.has(said[0]).has(said[1]).lacks("git memory");
    call(&repo, "learn", json!({"source": "commits"})).lacks(said[0]);
    call(&repo, "learn", json!({"budget": 1})).has(said[0]);
    call(&repo, "learn", json!({"dismiss": ["abcd1234"]})).has("error: there is no candidate");
    assert!(!repo.exists(".git/memory-inbox"));

    let ids = each(&repo.json(&["learn"])["candidates"], "id");
    call(&repo, "learn", json!({"show": ids[0]}))
        .has(said[0])
        .has("Source: ");
    own_words(&follow(&repo, &digest, "remember", ("ID", &ids[0]))).has("Saved as a draft");
    own_words(&follow(&repo, &digest, "learn", ("ID", &ids[1]))).has("in this clone only");
    call(&repo, "learn", json!({})).has("Nothing new");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn no_tool_changes_the_brain() {
    let repo = Repo::new();
    let original = repo.remember("Pin every dependency", &[]);
    repo.memory(&["brain", "init"]);
    let id = text(&repo.json(&["promote", &original, "--yes"])["entry"]["id"]);
    let before = repo.entry(&id);
    for (tool, arguments) in [
        ("remember", json!({"entry": id, "append": "Or do not."})),
        ("remember", json!({"entry": id, "confirm": true})),
        ("forget", json!({"entry": id})),
    ] {
        call(&repo, tool, arguments).has("error: ").has("a person");
    }
    assert_eq!(repo.entry(&id), before);

    let brain = repo.beside(&text(&repo.json(&["brain"])["path"]));
    call(&brain, "remember", json!({"title": "Use tabs"})).has("error: ");
    assert_eq!(repo.json(&["brain"])["entries"], 1);
}

#[test]
fn every_write_says_how_far_it_has_come() {
    let repo = Repo::new();
    let first = json!({"title": "Round half up"});
    call(&repo, "remember", first.clone());
    repo.commit("Remember");
    assert_eq!(own_words(&call(&repo, "remember", first)), "");
    for (tool, arguments, said) in [
        ("remember", json!({"title": "Log in UTC"}), UNCOMMITTED),
        ("forget", json!({"entry": "round-half-up"}), UNCOMMITTED),
        ("task", json!({"action": "add", "text": "Tax"}), UNCOMMITTED),
        ("task", json!({"action": "start"}), UNCOMMITTED),
        ("handoff", json!({"summary": "Begun"}), UNCOMMITTED),
        (
            "remember",
            json!({"title": "My port is 81", "local": true}),
            "in this clone only",
        ),
    ] {
        own_words(&call(&repo, tool, arguments)).has(said);
        repo.commit("Go on");
    }
    let next = call(&repo, "task", json!({"action": "next"}));
    assert_eq!(own_words(&next), "");
}

#[test]
fn arguments_that_do_not_go_together_are_refused() {
    let repo = Repo::new();
    for (tool, arguments, said) in [
        (
            "remember",
            json!({"title": "x", "confirm": true}),
            "`entry`",
        ),
        (
            "remember",
            json!({"title": "x", "reason": "y"}),
            "`confirm`",
        ),
        (
            "report",
            json!({"report": "health", "entry": "x"}),
            "`stale`",
        ),
        ("report", json!({}), "one of stale, health"),
    ] {
        call(&repo, tool, arguments).has("error: ").has(said);
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn it_is_told_what_it_overrules_and_its_successor_keeps_the_type() {
    let (repo, id) = with_anchored_entry();
    repo.commit_file("net.py", "def retries():\n    return 5\n", "Retry more");
    call(&repo, "remember", json!({"entry": id, "type": "decision"})).has("still stale");
    let answer = call(&repo, "remember", json!({"entry": id, "confirm": true}));
    answer.has("overrules the evidence");
    follow(&repo, &answer, "remember", ("TITLE", "Five tries"));
    assert_eq!(repo.entry("five-tries")["type"], "decision");
}
