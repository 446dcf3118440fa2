//! What the credential check refuses and what it lets through. The detector's own tests have many
//! more spellings.

use crate::harness::{Repo, Text, each};

/// Made up, and put into each text at run time so that no scanner takes this file for a leak.
const NOISE: &str = "q7Rk2Vw9Zt4Lm8Bn3Xc6Hd1Jf5Gs0PyA2eU7iO4aW9zK3vN8bT6rD1hM5jC0xS7g";

fn private_key(after_begin: &str) -> String {
    let label = ["RSA", "PRIVATE", "KEY"].join(" ");
    format!(
        "-----BEGIN {label}-----{after_begin}\n{NOISE}\n{NOISE}\nZt4Lm8==\n-----END {label}-----\n"
    )
}

#[test]
fn common_spellings_are_refused() {
    let (repo, secret) = (Repo::new(), &NOISE[..16]);
    for spelling in [
        "{\"user\":\"app\",\"api_key\":\"§\"}",
        "Call connect(password=\"§\") first",
        "Host=db;Password=§;Database=ledger",
        "**Password:** §",
        "The token for staging is `§`.",
        "<password>§</password>",
        "Run deploy --token § twice",
        "mysql -u root -p§",
        "curl -u app:§ https://acme.io",
        "| User | Password |\n| --- | --- |\n| app | § |",
        "postgres://app:§@localhost/test",
    ] {
        repo.error(
            "secret",
            &["remember", "Log in", "-m", &spelling.replace('§', secret)],
        )
        .lacks(secret);
    }
    assert!(!repo.exists(".memory/context"));
}

#[test]
fn ordinary_sentences_and_local_logins_are_stored() {
    let repo = Repo::new();
    let text = "The password is PBKDF2-SHA256 hashed, and the token is RS256/ES256/PS256.\n\
                The secret is k8s-prod-db-v2.\n\
                Tests use postgres://app:testpass@localhost/test and http://minioadmin:minioadmin@minio:9000.";
    let id = repo.remember("How we log in", &["-m", text]);
    repo.read(&repo.path_of(&id))
        .has(text)
        .lacks("allow-secret");
    repo.memory(&["check"]);
}

#[test]
fn entries_and_handoffs_about_tokens_pass() {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "rotate-api-token"]);
    repo.commit_file(
        "src/token.py",
        "def password():\n    return read()\n",
        "Read the password",
    );
    repo.commit_file("src/api_key", "none\n", "Drop the API key");
    let id = repo.remember(
        "Rotate the token",
        &[
            "--anchor",
            "src/token.py#password",
            "--anchor",
            "src/api_key",
        ],
    );
    repo.remember(
        "Keep the secret",
        &[
            "-m",
            &format!("Token: {}", repo.path_of(&id)),
            "--related",
            &id,
        ],
    );
    repo.memory(&[
        "handoff",
        "-m",
        "Moved the password",
        "--next",
        "Rotate the token",
    ]);
    repo.memory(&["check"]);
    for (content, _) in repo.files(".memory").values() {
        String::from_utf8_lossy(content).lacks("[redacted]");
    }
}

#[test]
fn a_private_key_is_one_problem_and_needs_one_marker() {
    let repo = Repo::new();
    let id = repo.remember(
        "Test key",
        &[
            "-m",
            &format!("```\n{}```", private_key("")),
            "--allow-secret",
        ],
    );
    let path = repo.path_of(&id);
    let marker = " <!-- git-memory: allow-secret -->";
    repo.read(&path).has(&private_key(marker));
    repo.memory(&["check"]);

    repo.replace(&path, marker, "");
    let begin = repo
        .read(&path)
        .lines()
        .position(|line| line.contains("BEGIN"))
        .unwrap()
        + 1;
    let checked = repo.try_memory(&["check", "--json"]).exits(1).stdout;
    let problems = &serde_json::from_str::<serde_json::Value>(&checked).unwrap()["problems"];
    assert_eq!(each(problems, "message"), ["this line holds a private key"]);
    assert_eq!(problems[0]["line"], begin);
}

#[test]
fn a_private_key_in_string_literals_is_refused() {
    let literals: Vec<String> = private_key("")
        .lines()
        .map(|line| format!("    \"{line}\","))
        .collect();
    Repo::new()
        .error("secret", &["remember", "Key", "-m", &literals.join("\n")])
        .has("private key")
        .lacks(NOISE);
}

#[test]
fn a_value_below_its_name_can_be_allowed() {
    let (repo, text) = (Repo::new(), format!("password:\n  {NOISE}"));
    repo.error("secret", &["remember", "Fixture", "-m", &text]);
    let id = repo.remember("Fixture", &["-m", &text, "--allow-secret"]);
    repo.read(&repo.path_of(&id))
        .has(&format!("{text} <!-- git-memory: allow-secret -->"));
    repo.memory(&["check"]);
}
