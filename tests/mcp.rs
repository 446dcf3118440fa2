//! The MCP server, with the official clients and with raw messages.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{Repo, Text, made_up_key, skip, text};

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
            .run(program, &[&script, mode], include_bytes!("clients/calls.json"))
            .ok();
        let result: Value = serde_json::from_str(&output.stdout).unwrap();
        text(&result["version"]).has(version);
        let tools = result["tools"].as_array().unwrap();
        assert!(tools.len() == 10 && tools.iter().all(|tool| calls.iter().any(|call| call.0 == *tool)));
        for (index, (_, _, expected)) in calls.iter().enumerate() {
            text(&result["answers"][index]).has("<project-memory>").has(expected);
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
    std::os::unix::fs::symlink("../outside.md", repo.root.join("link.md")).unwrap();
    repo.commit("Add a link");
    let mut server =
        repo.command("git", &["memory", "mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let mut call = move |tool: &str, arguments: Value| {
        let params = json!({"name": format!("memory_{tool}"), "arguments": arguments, "_meta": meta});
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}))
            .unwrap();
        output.next().unwrap().unwrap()
    };
    repo.git(&["switch", "-qc", "side"]);
    call("remember", json!({"title": "Flags live in Redis", "entry": null, "type": ""}));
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
        ("remember", json!({"title": "x", "anchors": ["link.md:1-3"]})),
        ("remember", json!({"title": "x", "anchors": ["link.md"]})),
        ("remember", json!({"title": "x", "type": "../.."})),
        ("remember", json!({"title": "x", "text": made_up_key()})),
        ("handoff", json!({"run": ["touch ran"]})),
    ];
    for (tool, arguments) in refused {
        call(tool, arguments).has("\"isError\":true").lacks("Private").lacks(&made_up_key());
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    drop(call);
    assert!(server.wait().unwrap().success());
}
