//! A build with `--no-default-features` says what it lacks, and does everything else.

use crate::harness::{Repo, Text};

#[test]
fn what_needs_a_missing_feature_names_it() {
    let repo = Repo::new();
    for (command, feature) in [
        (&["model", "install"][..], "model"),
        (&["model", "status"], "model"),
        (&["recall", "--mode", "hybrid", "retries"], "model"),
        (&["mcp"], "mcp"),
    ] {
        let output = repo
            .run("git", &[&["memory"], command].concat(), b"")
            .exits(3);
        output.stderr.has("was built without");
        output.stderr.has(&format!("--features {feature}"));
    }
}

#[test]
fn a_model_that_another_build_installed_is_passed_over() {
    let repo = Repo::new();
    repo.write("model/vocab.txt", "");
    repo.write("model/model.onnx", "");
    repo.memory(&["remember", "Retry ledger writes", "-t", "lesson"]);
    let script = "GIT_MEMORY_MODEL=$PWD/model git memory recall ledger";
    let output = repo.run("sh", &["-c", script], b"").ok();
    output.stdout.has("Retry ledger writes");
    assert_eq!(output.stderr, "");
}

#[test]
fn init_offers_no_model_and_setup_warns_of_the_server() {
    let repo = Repo::new();
    let init = repo.run("git", &["memory", "init"], b"").ok();
    init.all().lacks("model install");
    let setup = repo.run("git", &["memory", "setup", "claude", "--yes"], b"");
    setup.ok().stderr.has("built without the MCP server");
}
