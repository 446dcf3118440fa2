//! The real Prettier and markdownlint.

use super::{Repo, has_program};

/// Line length is a matter of style, and the text is the user's.
const RULES: &str = r#"{"MD013": false}"#;

pub fn has_formatters() -> bool {
    has_program("prettier") && has_program("markdownlint-cli2")
}

#[track_caller]
pub fn passes_markdownlint(repo: &Repo) {
    repo.write("../.markdownlint.json", RULES);
    repo.run(
        "markdownlint-cli2",
        &["--config", "../.markdownlint.json", "**/*.md"],
        b"",
    )
    .ok();
}

/// With no config, since the store's own tells Prettier to pass over it.
#[track_caller]
pub fn passes_both(repo: &Repo) {
    repo.run("prettier", &["--no-config", "--check", "."], b"")
        .ok();
    passes_markdownlint(repo);
}
