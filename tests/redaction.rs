//! A credential that got past the check, in a file written by hand or in history, leaves in no
//! output.

use serde_json::json;

use crate::harness::{Repo, Text, made_up_key, text};

/// Made up. It looks like nothing by itself, so only the words before it give it away.
const PASSWORD: &str = "q7Rk2Vw9Zt4Lm8Bn";
const KEY_LINE: &str = "Xc6Hd1Jf5Gs0PyA2eU7iO4aW9zK3vN8bT6rD1hM5jC0xS7gF2q7Rk2Vw9Zt4Lm8A";

fn private_key() -> String {
    format!(
        "-----BEGIN RSA {0} KEY-----\n{1}-----END RSA {0} KEY-----",
        "PRIVATE",
        format!("{KEY_LINE}\n").repeat(9)
    )
}

/// On the branch `side`, with credentials in every field of an entry, in anchored code and in a
/// commit's message.
fn leaky() -> Repo {
    let (repo, token) = (Repo::new(), made_up_key());
    repo.commit_file(
        "deploy.py",
        &format!("def deploy():\n    password = \"{PASSWORD}\"\n    return 1\n"),
        "Deploy",
    );
    repo.write("key.pem", private_key());
    repo.remember(
        "Deploys are fast",
        &["--anchor", "deploy.py#deploy", "--anchor", "key.pem:3-5"],
    );
    repo.write(
        ".memory/lesson/old.md",
        format!("---\nid: old00000\n---\n# Deploy\n\npassword: {PASSWORD}\n"),
    );
    repo.write(
        ".memory/lesson/edited.md",
        format!(
            "---\nid: edited00\n---\n# Deploy key\n\n{}\n",
            private_key()
        ),
    );
    repo.commit("Add entries");
    repo.git(&["switch", "-qc", "side"]);

    let front = format!(
        "tags: [deploy, {token}]\nauthor: {token}\nrelated: {token}\npinned: true\nanchors: [deploy.py]"
    );
    let body = format!(
        "# Deploy with {token}\n\nTo deploy, use password: {PASSWORD}\n\n{}\n",
        private_key()
    );
    repo.write(
        ".memory/decision/new.md",
        format!("---\nid: new00000\n{front}\n---\n{body}"),
    );
    let retired = format!(
        "---\nid: old00000\nstatus: archived\nreason: rotated {token}\n---\n# Deploy\n\npassword: gone\n"
    );
    repo.write(".memory/lesson/old.md", retired);
    for file in [".memory/lesson/edited.md", "key.pem"] {
        repo.write(
            file,
            repo.read(file).replacen(
                &format!("{KEY_LINE}\n{KEY_LINE}\n{KEY_LINE}"),
                &format!("{KEY_LINE}\n{KEY_LINE}\n{}B", &KEY_LINE[..63]),
                1,
            ),
        );
    }
    repo.write(
        ".memory/task/t.md",
        format!("---\nid: task0000\nlabel: T1\n---\n# Rotate {token}\n"),
    );
    repo.replace("deploy.py", "return 1", "return 2");
    repo.commit(&format!("Deploy with {token}\n\nThe password: {PASSWORD}"));
    repo
}

#[track_caller]
fn assert_clean(output: &str) {
    let output = output.to_lowercase();
    for secret in [&made_up_key()[4..20], &PASSWORD[..10], &KEY_LINE[..20]] {
        output.lacks(&secret.to_lowercase());
    }
}

#[test]
fn no_command_repeats_a_credential() {
    let repo = leaky();
    let commands = [
        "brief",
        "recall deploy --explain",
        "recall deploy --full --all",
        "list --all --full",
        "show new00000",
        "show old00000",
        "why deploy.py",
        "log -p",
        "stale -p",
        "status",
        "plan",
        "task next",
        "export",
        "export --format markdown",
        "review",
        "review --format markdown",
        "review --format github",
        "doctor",
        "handoff --dry-run",
        "consolidate --dry-run",
        "confirm deploys-are-fast",
        "edit new00000 --append More",
    ];
    for command in commands {
        for json in [None, Some("--json")] {
            let output = repo.try_memory(
                &json
                    .into_iter()
                    .chain(command.split(' '))
                    .collect::<Vec<_>>(),
            );
            assert!(
                output.status <= 1 && !output.all().is_empty(),
                "{command}: {output:?}"
            );
            assert_clean(&output.all());
        }
    }
    assert_clean(repo.memory(&["browse", "-o", "-"]).has("[redacted]"));
    repo.memory(&["show", "new00000"])
        .has("password: [redacted]");
    repo.try_memory(&["export"])
        .stderr
        .has("which is not exported");
}

#[test]
fn no_agent_is_sent_one() {
    let repo = leaky();
    for payload in [
        json!({"hook_event_name": "SessionStart"}),
        json!({"hook_event_name": "PostToolUse", "tool_input": {"file_path": "deploy.py"}}),
    ] {
        let output = repo.run(
            "git",
            &["memory", "hook", "claude"],
            payload.to_string().as_bytes(),
        );
        assert_clean(output.stdout.has("[redacted]"));
    }
}

#[test]
fn no_error_diff_file_name_or_commit_repeats_one() {
    let (repo, token) = (Repo::new(), made_up_key());
    assert_clean(
        repo.try_memory(&["list", "--store", &token])
            .exits(2)
            .stderr
            .has("[redacted]"),
    );
    repo.write(
        ".mcp.json",
        format!("{{\n  \"mcpServers\": {{\n    \"a\": {{\"token\": \"{token}\"}}\n  }}\n}}\n"),
    );
    assert_clean(
        repo.try_memory(&["setup", "claude"])
            .exits(4)
            .stdout
            .has("[redacted]"),
    );
    repo.remember(
        &format!("Tests use {token}"),
        &["--allow-secret", "--commit"],
    );
    assert_clean(&repo.git(&["log", "--name-only"]));
}

#[test]
fn the_file_keeps_its_text_through_every_edit() {
    let repo = leaky();
    repo.memory(&["edit", "new00000", "--rejected", "Tokens in chat"]);
    repo.read(".memory/decision/new.md")
        .has(PASSWORD)
        .has(&private_key())
        .lacks("[redacted]");

    let handoff = repo.json(&["handoff", "-m", "Begun."])["entry"]["path"].take();
    let path = handoff.as_str().unwrap();
    repo.replace(path, "Begun.", &format!("password: {PASSWORD}"));
    assert_clean(&repo.memory(&["--json", "handoff", "--next", "Go on"]));
    repo.read(path).has(PASSWORD);
}

#[test]
fn an_allowed_one_is_shown_to_the_team_and_not_published() {
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "side"]);
    let id = repo.remember(
        "Tests log in",
        &[
            "-m",
            &format!("password: {PASSWORD}"),
            "--allow-secret",
            "--commit",
        ],
    );
    repo.memory(&["show", &id]).has(PASSWORD);
    repo.memory(&["export"]).has(PASSWORD);
    assert_clean(&repo.memory(&["review", "--format", "markdown"]));
}

#[test]
fn an_allowed_one_stays_allowed_as_a_handoff_is_updated_and_followed() {
    let (repo, token) = (Repo::new(), made_up_key());
    let (question, step) = (format!("Is {token} live?"), format!("Revoke {token}"));
    repo.memory(&[
        "handoff",
        "--question",
        &question,
        "--next",
        &step,
        "--allow-secret",
        "--commit",
    ]);
    repo.work(&["One"]);
    text(&repo.json(&["handoff"])["text"])
        .has(&question)
        .has(&step);
    text(&repo.json(&["handoff", "--answered", "1: No"])["text"])
        .has(&format!("~~Q1. {question}~~ Answered"));
    repo.error(
        "secret",
        &["handoff", "-m", &format!("password: {PASSWORD}")],
    );
}

#[test]
fn none_leaves_in_a_branchs_name_a_type_or_a_list_of_arguments() {
    let (repo, token) = (Repo::with_remote(), made_up_key());
    repo.git(&["switch", "-qc", &format!("fix/{token}")]);
    repo.write(
        ".memory/odd.md",
        format!("---\ntype: {token}\n---\n# Odd\n"),
    );
    repo.work(&["One"]);
    repo.memory(&["hooks", "install"]);
    assert_clean(repo.try_git(&["push", "-q"]).ok().stderr.has("no handoff"));
    for command in ["brief", "list", "check", "status"] {
        assert_clean(&repo.try_memory(&[command]).all());
    }
    let server = format!("\"a\": {{\"args\": [\"--api-key\",\n      \"{PASSWORD}\"]}}");
    repo.write(
        ".mcp.json",
        format!("{{\n  \"mcpServers\": {{\n    {server}\n  }}\n}}\n"),
    );
    assert_clean(
        repo.try_memory(&["setup", "claude"])
            .stdout
            .has("[redacted]"),
    );
}
