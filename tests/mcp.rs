//! The MCP server, with the official clients and with raw messages.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{Repo, Text, made_up_key, skip, symlink, text};

fn calls_every_tool(program: &str, client: &str) {
    let Some(modules) = std::env::var_os("TEST_NODE_MODULES") else {
        return assert!(!skip("the MCP clients are not installed"));
    };
    let calls: Vec<(String, Value, String)> =
        serde_json::from_str(include_str!("clients/calls.json")).unwrap();
    for (mode, version) in [("legacy", "2025-"), ("2026-07-28", "2026-07-28")] {
        let script = format!("{}/tests/clients/{client}", env!("CARGO_MANIFEST_DIR"));
        let output = Repo::new()
            .with_env("NODE_PATH", &modules)
            .run(
                program,
                &[&script, mode],
                include_bytes!("clients/calls.json"),
            )
            .ok();
        let result: Value = serde_json::from_str(&output.stdout).unwrap();
        text(&result["version"]).has(version);
        let tools = result["tools"].as_array().unwrap();
        assert!(
            tools.len() == 12
                && tools
                    .iter()
                    .all(|tool| calls.iter().any(|call| call.0 == *tool))
        );
        for (index, (_, _, expected)) in calls.iter().enumerate() {
            text(&result["answers"][index])
                .has("<project-memory>")
                .has(expected);
        }
    }
}

#[test]
fn the_python_client() {
    calls_every_tool("python3", "client.py");
}

#[test]
fn the_typescript_client() {
    calls_every_tool("node", "client.cjs");
}

#[test]
fn one_server_sees_every_change_stays_inside_and_ends_with_stdin() {
    let repo = Repo::new();
    repo.write("../outside.md", "# Private\n\ndef f(): pass\n");
    symlink("../outside.md", repo.root.join("link.md")).unwrap();
    repo.commit("Add a link");
    let mut server = repo
        .command("git", &["memory", "mcp"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) = (
        server.stdin.take().unwrap(),
        BufReader::new(server.stdout.take().unwrap()).lines(),
    );
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let mut call = move |tool: &str, arguments: Value| {
        let params =
            json!({"name": format!("memory_{tool}"), "arguments": arguments, "_meta": meta});
        writeln!(
            input,
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        )
        .unwrap();
        output.next().unwrap().unwrap()
    };
    repo.git(&["switch", "-qc", "side"]);
    call(
        "remember",
        json!({"title": "Flags live in Redis", "entry": null, "type": ""}),
    );
    repo.replace(&repo.path_of("flags-live-in-redis"), "Redis", "Vault");
    call("recall", json!({"query": "vault"})).has("Flags live in Vault");
    repo.commit("Remember");
    repo.git(&["switch", "-q", "main"]);
    call("recall", json!({"query": "vault"})).lacks("Flags");

    let outside = repo.beside("outside.md").root;
    let refused = [
        ("show", json!({"entry": "../outside.md"})),
        ("show", json!({"entry": outside})),
        ("forget", json!({"entry": ".memory/../../outside.md"})),
        ("why", json!({"place": outside})),
        ("why", json!({"place": "link.md:1"})),
        ("recall", json!({"path": ".."})),
        (
            "remember",
            json!({"title": "x", "anchors": ["link.md:1-3"]}),
        ),
        ("remember", json!({"title": "x", "anchors": ["link.md"]})),
        ("remember", json!({"title": "x", "type": "../.."})),
        ("remember", json!({"title": "x", "text": made_up_key()})),
        ("handoff", json!({"run": ["touch ran"]})),
    ];
    for (tool, arguments) in refused {
        call(tool, arguments)
            .has("\"isError\":true")
            .lacks("Private")
            .lacks(&made_up_key());
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    drop(call);
    assert!(server.wait().unwrap().success());
}

const INITIALIZE: &str = concat!(
    r#"{"jsonrpc":"2.0","id":"start","method":"initialize","params":{"#,
    r#""protocolVersion":"2025-03-26","capabilities":{},"#,
    r#""clientInfo":{"name":"test","version":"1"}}}"#,
);

/// What one server answers to these lines.
fn answers(repo: &Repo, lines: &[&[u8]]) -> Vec<Value> {
    let output = repo
        .run("git", &["memory", "mcp"], &lines.join(&b'\n'))
        .ok()
        .stdout;
    output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// A tool's answer, which begins with `error: ` if the call failed.
pub fn call(repo: &Repo, tool: &str, arguments: Value) -> String {
    let params = json!({"name": format!("memory_{tool}"), "arguments": arguments});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let result = &answers(
        repo,
        &[INITIALIZE.as_bytes(), request.to_string().as_bytes()],
    )[1]["result"];
    let prefix = if result["isError"] == true {
        "error: "
    } else {
        ""
    };
    format!("{prefix}{}", text(&result["content"][0]["text"]))
}

#[test]
fn every_request_is_answered_and_the_server_goes_on() {
    let too_long = format!(
        r#"{{"method":"ping","params":{{"a":"{}"}},"id":15}}"#,
        "x".repeat(17 << 20)
    );
    let too_deep = format!(r#"{{"id":16,"method":"ping","params":{}"#, "[".repeat(500));
    // Each line, the id of its answer, and the code if that is an error.
    let exchanges: [(&[u8], Value, Option<i64>); 22] = [
        (br#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#, json!(1), Some(-32602)),
        (br#"{"jsonrpc":"2.0","id":2,"method":"initialize","params":{}}"#, json!(2), Some(-32602)),
        (INITIALIZE.as_bytes(), json!("start"), None),
        (INITIALIZE.as_bytes(), json!("start"), None),
        (br#"{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"memory_remember","arguments":{"title":"Cut \ud83d"}}}"#, json!(3), None),
        (b"{\"jsonrpc\":\"2.0\",\"id\":4,\"method\":\"ping\",\"params\":{\"a\":\"caf\xe9\"}}", json!(4), Some(-32700)),
        (b"\xef\xbb\xbf{\"jsonrpc\":\"2.0\",\"id\":5,\"method\":\"ping\"}\r", json!(5), None),
        (br#"{"jsonrpc":"2.0","id":6,"method":"tools/ca"#, json!(6), Some(-32700)),
        (b"hello", Value::Null, Some(-32700)),
        (b"[]", Value::Null, Some(-32600)),
        (br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, Value::Null, Some(-32600)),
        (br#"{"jsonrpc":"2.0","id":7}"#, json!(7), Some(-32600)),
        (br#"{"jsonrpc":"2.0","id":8,"method":"no/such"}"#, json!(8), Some(-32601)),
        (br#"{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":5}}"#, json!(9), Some(-32602)),
        (br#"{"jsonrpc":"2.0","id":10,"method":"tools/call","params":[1]}"#, json!(10), Some(-32602)),
        (br#"{"jsonrpc":"2.0","id":11,"method":"tools/call","params":{"name":"other"}}"#, json!(11), Some(-32602)),
        (br#"{"jsonrpc":"2.0","id":12,"method":"tools/call","params":{"name":"memory_brief","arguments":"{"}}"#, json!(12), Some(-32602)),
        (br#"{"id":13.5,"method":"tools/list","params":null}"#, json!(13.5), None),
        (br#"{"jsonrpc":"2.0","id":14,"method":"subscriptions/listen","params":{"notifications":{}}}"#, json!(14), Some(-32601)),
        (too_long.as_bytes(), json!(15), Some(-32700)),
        (too_deep.as_bytes(), json!(16), Some(-32700)),
        (br#"{"jsonrpc":"2.0","id":17,"method":"ping"}"#, json!(17), None),
    ];
    let mut lines: Vec<&[u8]> = vec![
        br#"{"jsonrpc":"2.0","id":0,"result":{}}"#,
        b"",
        br#"{"jsonrpc":"2.0","method":"notifications/x"}"#,
    ];
    lines.extend(exchanges.iter().map(|(line, ..)| line));
    let repo = Repo::new();
    let answers = answers(&repo, &lines);
    let got: Vec<_> = answers
        .iter()
        .map(|answer| (&answer["id"], answer["error"]["code"].as_i64()))
        .collect();
    let expected: Vec<_> = exchanges.iter().map(|(_, id, code)| (id, *code)).collect();
    assert_eq!(got, expected);
    assert_eq!(repo.titles(&["list"]), ["Cut \u{fffd}"]);
}

#[test]
fn a_batch_gets_one_list_of_answers() {
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let batch = json!([{"jsonrpc": "2.0", "id": 1, "method": "ping"}, notification, 5]).to_string();
    let only_notifications = json!([notification]).to_string();
    let lines = [
        INITIALIZE.as_bytes(),
        only_notifications.as_bytes(),
        batch.as_bytes(),
    ];
    let error = json!({"code": -32600, "message": "a message must be a JSON object"});
    let expected = json!([
        {"jsonrpc": "2.0", "id": 1, "result": {}},
        {"jsonrpc": "2.0", "id": null, "error": error},
    ]);
    assert_eq!(answers(&Repo::new(), &lines)[1..], [expected]);
}

#[test]
fn arguments_that_can_mean_one_thing_are_accepted() {
    let repo = Repo::new();
    let arguments = json!({
        "title": "Retry three times", "text": 503, "tags": "[\"db\", \"retry\"]",
        "anchors": "src/lib.rs", "local": "false", "wait_for_previous": true,
    });
    call(&repo, "remember", arguments.to_string().into()).has("retry-three-times");
    repo.read(&repo.path_of("retry-three-times"))
        .has("tags: [db, retry]")
        .has("src/lib.rs")
        .has("\n503\n");
    call(
        &repo,
        "recall",
        json!({"query": "retry", "limit": "3", "verbose": true}),
    )
    .has("Retry three times")
    .has("`verbose`, so it was ignored");
    call(&repo, "task", json!({"action": "Add", "text": "Refunds"})).has("T1 Refunds");
    call(
        &repo,
        "task",
        json!({"action": "start", "task": "T1", "text": "A note"}),
    )
    .has("does not use `text`");
    call(&repo, "list_types", json!({"random_string": "x"})).has("decision");
}

#[test]
fn any_other_argument_is_named_and_nothing_is_written() {
    let repo = Repo::new();
    for (tool, arguments, said) in [
        (
            "remember",
            json!({"title": "x", "txet": "Why."}),
            "no argument `txet`, so nothing was done\nhint: did you mean `text`?",
        ),
        (
            "remember",
            json!({"title": "x", "private": true}),
            "no argument `private`",
        ),
        (
            "remember",
            json!({"title": "x", "rejected": [{"option": "y"}]}),
            "`rejected` takes a list of strings",
        ),
        (
            "remember",
            json!({"title": "x", "local": "maybe"}),
            "`local` takes true or false",
        ),
        (
            "recall",
            json!({"question": "why?"}),
            "no argument `question`",
        ),
        (
            "recall",
            json!({"limit": -1}),
            "`limit` takes a whole number",
        ),
        (
            "task",
            json!({"action": "finish"}),
            "`action` takes one of list, next",
        ),
        ("why", json!({}), "memory_why needs `place`"),
    ] {
        call(&repo, tool, arguments).has("error: ").has(said);
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_call_acts_on_the_worktree_that_it_names() {
    let repo = Repo::new();
    call(&repo, "remember", json!({"title": "Alone", "local": true})).lacks("worktree");
    repo.commit_file(".gitignore", ".worktrees\n", "Ignore worktrees");
    repo.git(&["worktree", "add", "-q", ".worktrees/inner"]);
    repo.git(&["worktree", "add", "-q", "../outer"]);
    let (inner, outer) = (repo.inside(".worktrees/inner"), repo.beside("outer"));
    let outer_file = outer.root.join("src/lib.rs");

    call(
        &repo,
        "remember",
        json!({"title": "Inner rule", "anchors": [".worktrees/inner/src/lib.rs#main"]}),
    )
    .has("on the branch inner");
    inner
        .read(&inner.path_of("inner-rule"))
        .has("at: src/lib.rs#main");
    call(
        &repo,
        "remember",
        json!({"title": "Outer rule", "anchors": [outer_file, ".gitignore"]}),
    )
    .has("on the branch outer");
    call(&repo, "why", json!({"place": outer_file})).has("Outer rule");
    call(
        &repo,
        "task",
        json!({"action": "add", "text": "Refunds", "cwd": outer.root.join("src")}),
    );
    outer.memory(&["task", "next"]).has("Refunds");

    repo.git(&["init", "-q", ".worktrees/stranger"]);
    repo.git(&["clone", "-q", ".", "../clone"]);
    for cwd in [".worktrees/stranger", "../clone", "..", "missing"] {
        call(&repo, "remember", json!({"title": "x", "cwd": cwd}))
            .has("error: ")
            .has("`cwd` takes one of");
    }
    call(
        &repo,
        "remember",
        json!({"title": "x", "anchors": [outer_file], "cwd": inner.root}),
    )
    .has("two worktrees");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    call(&repo, "remember", json!({"title": "Main rule"}))
        .has("on the branch main")
        .has("`cwd`");
    call(&repo, "brief", json!({})).lacks("This call used");
}

#[test]
fn a_host_need_not_describe_itself() {
    let hello = br#"{"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","clientInfo":{"name":"x"}}}"#;
    let answers = answers(&Repo::new(), &[hello, br#"{"id":2,"method":"tools/list"}"#]);
    assert_eq!(answers[1]["result"]["tools"][0]["name"], "memory_brief");
}

/// Every session of every agent pays for these bytes.
#[test]
fn the_list_of_tools_is_small_and_plain() {
    // The answer is longest in this revision, and some hosts' ids are as long as this one.
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let request = json!({"id": "x".repeat(36), "method": "tools/list", "params": {"_meta": meta}});
    let sent = Repo::empty(&[]).run("git", &["memory", "mcp"], request.to_string().as_bytes());
    let sent = sent.ok().stdout;
    assert!(sent.len() < 8000, "{}", sent.len());
    let tools = &serde_json::from_str::<Value>(&sent).unwrap()["result"]["tools"];
    insta::assert_snapshot!(format!("{tools:#}"));
}

#[test]
fn a_suggested_command_is_named_as_a_tool_where_there_is_one() {
    let repo = Repo::new();
    call(&repo, "brief", json!({})).has("None yet. `memory_handoff` writes one.");
    call(&repo, "remember", json!({"title": "x", "type": "nonsense"}))
        .has("hint: `memory_list_types` lists them");
    repo.error("invalid", &["remember", "x", "-t", "nonsense"])
        .has("`git memory types` lists them");

    let written = repo.json(&["handoff", "-m", &"Long. ".repeat(500)]);
    let id = text(&written["entry"]["id"]);
    call(&repo, "brief", json!({})).has(&format!(r#"(`memory_show {{"entry":"{id}"}}`)"#));
}

#[test]
fn an_agent_gets_whole_commit_messages_and_forgets_nothing_on_a_description() {
    let repo = Repo::new();
    let message = format!("Round once\n\n{}The very end.", "Much detail. ".repeat(80));
    repo.commit_file("fees.py", "1\n", &message);
    call(&repo, "why", json!({"place": "fees.py"})).has("The very end.");
    call(&repo, "show", json!({"entry": "HEAD"})).has("The very end.");
    let id = repo.remember("Fees are rounded up", &[]);
    call(&repo, "forget", json!({"entry": "rounding of fees"})).has(&id);
    assert_eq!(repo.entry(&id)["status"], "active");
}

#[test]
fn a_warning_comes_with_its_remedy() {
    let repo = Repo::new();
    for n in 0..12 {
        repo.write(&format!(".memory/lesson/{n}.md"), "---\nnever: closed\n");
    }
    call(&repo, "recall", json!({"query": "anything"}))
        .has("is never closed (add a line with `---` after its last key)")
        .has(r#"`memory_report {"report":"health"}` lists 2 more problems."#);
}

#[test]
fn a_large_message_is_answered_in_little_memory() {
    let many = format!("[{}0]", "0,".repeat(2_500_000));
    let long = "x".repeat(10 << 20);
    let recall = |id: u32, arguments: Value| {
        let params = json!({"name": "memory_recall", "arguments": arguments});
        json!({"id": id, "method": "tools/call", "params": params}).to_string()
    };
    let lines = [
        INITIALIZE.to_owned(),
        format!(r#"{{"id":1,"method":"ping","extra":{many}}}"#),
        format!(r#"{{"id":2,"method":"ping","params":{{"a":{many}}}}}"#),
        recall(3, json!(format!(r#"{{"query":{many}}}"#))),
        recall(4, json!({long: "text"})),
        json!(vec![json!({"id": 5, "method": "tools/list"}); 10_000]).to_string(),
    ];
    let output = Repo::new().run_within(150, "git memory mcp", lines.join("\n").as_bytes());
    let output = output.ok().stdout;
    let answers: Vec<&str> = output.lines().skip(1).collect();
    assert_eq!(answers.len(), 5, "{output}");
    answers[0].has(r#""id":1,"result""#);
    answers[1].has(r#""id":2,"#).has("more than 50000 values");
    answers[2].has("`arguments` must be an object");
    answers[3].has("has no argument `xxx");
    answers[4].has("at most 500 messages");
}
