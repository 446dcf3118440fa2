//! The wheel, through pip, pipx, uv and the pre-commit framework.

use super::{SOURCE, install, newcomer, packages, runs_the_daily_loop, shell, shows_the_man_page};
use crate::harness::{Repo, Text, has_program};

/// A user of this program, whose installers see our packages in place of an index.
fn user_of(program: &str) -> Option<Repo> {
    let packages = packages().filter(|_| has_program(program))?;
    let repo = newcomer()
        .with_env("PIP_NO_INDEX", "1")
        .with_env("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        .with_env("PIP_FIND_LINKS", packages)
        .with_env("UV_OFFLINE", "1")
        .with_env("UV_FIND_LINKS", packages);
    Some(repo)
}

#[test]
fn pip() {
    let Some(repo) = user_of("python3") else {
        return;
    };
    install(
        &repo,
        "python3 -m venv ../venv && ../venv/bin/pip install git-memory-cli",
    );
    let repo = repo.with_programs_from(repo.beside("venv/bin").root);
    shows_the_man_page(&repo);
    runs_the_daily_loop(&repo);
}

#[test]
fn pipx() {
    let Some(repo) = user_of("pipx") else { return };
    install(&repo, "pipx install git-memory-cli");
    shows_the_man_page(&repo);
    runs_the_daily_loop(&repo);
}

#[test]
fn uv_tool() {
    let Some(repo) = user_of("uv") else { return };
    install(&repo, "uv tool install git-memory-cli");
    runs_the_daily_loop(&repo);
    // uv links no man pages, so this is the work of `init`.
    shows_the_man_page(&repo);
}

#[test]
fn pre_commit_with_the_config_in_the_manual() {
    let Some(repo) = user_of("pre-commit") else {
        return;
    };
    let manual = std::fs::read_to_string(format!("{SOURCE}/docs/installing.md")).unwrap();
    let config = manual
        .split("```")
        .filter_map(|block| block.strip_prefix("yaml\n"))
        .find(|block| block.contains("additional_dependencies"))
        .unwrap();
    repo.commit_file(".pre-commit-config.yaml", config, "Check the memory");
    // There is no index to fetch setuptools from, for the framework's own empty package. pip reads
    // this variable the wrong way round.
    let repo = repo.with_env("PIP_NO_BUILD_ISOLATION", "0");
    install(&repo, "pre-commit install --install-hooks");

    let entry = ".memory/lesson/retries.md";
    repo.write(entry, "---\nid: a: b\n---\n");
    shell(&repo, "git add -A; git commit -m Remember")
        .exits(1)
        .all()
        .has("retries.md:2");
    repo.commit_file(entry, "# Retry three times\n", "Remember")
        .has("Passed");
}
