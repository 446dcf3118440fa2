//! How the GitHub Action and the GitLab job get their binary, from a stand-in for the release.

use serde_json::Value;

use super::{
    SOURCE, VERSION, change_code, copy_source, intact, newcomer, packages, serve_release, shell,
    with_damaged_archive, with_rust,
};
use crate::harness::{Output, Repo, Text, text};

fn read_yaml(path: &str) -> Value {
    let file = std::fs::read_to_string(format!("{SOURCE}/contrib/{path}")).unwrap();
    serde_yaml::from_str(&file).unwrap()
}

/// A runner on the server of this repository, and the action's source as the runner unpacks it.
fn runner(repository: &str) -> (Repo, Repo) {
    let repo = newcomer();
    let source = copy_source(&repo, "_actions/owner/git-memory/v1");
    let server = repository.trim_end_matches("/owner/git-memory");
    let runner = repo
        .with_env("GITHUB_SERVER_URL", server)
        .with_env(
            "GITHUB_ACTION_PATH",
            source.root.join("contrib/github-action"),
        )
        .with_env("GITHUB_OUTPUT", repo.beside("output").root)
        .with_env("GITHUB_PATH", repo.beside("path").root)
        .with_env("RUNNER_TEMP", repo.beside("temp").root);
    (runner, source)
}

fn run_step(runner: &Repo, name: &str) -> Output {
    let action = read_yaml("github-action/action.yml");
    let steps = action["runs"]["steps"].as_array().unwrap();
    let step = steps.iter().find(|step| step["name"] == name).unwrap();
    runner.run("bash", &["-eo", "pipefail", "-c", &text(&step["run"])], b"")
}

/// What `git memory --version` says in the job's later steps.
fn version_in_later_steps(runner: &Repo) -> String {
    let path = runner.read("../path");
    let job = runner.with_programs_from(path.lines().last().unwrap());
    job.memory(&["--version"])
}

#[test]
fn the_action_downloads_its_release_unless_it_is_cached() {
    let Some(packages) = packages() else { return };
    let (runner, _) = runner(&serve_release(packages, intact));
    run_step(&runner, "Install").ok().stderr.has("Downloading");
    version_in_later_steps(&runner).has(VERSION);
    assert_eq!(run_step(&runner, "Install").ok().all(), "");
}

#[test]
fn an_action_that_is_pinned_to_other_code_builds_that_code() {
    let Some(packages) = packages() else { return };
    let (runner, source) = runner(&serve_release(packages, intact));
    run_step(&runner, "Identify this version").ok();
    change_code(&source);
    run_step(&runner, "Identify this version").ok();
    let keys = runner.read("../output");
    assert_ne!(keys.lines().next(), keys.lines().last());

    run_step(&with_rust(&runner), "Install")
        .ok()
        .stderr
        .has("is not the code of release");
    version_in_later_steps(&runner).has("other code");
}

#[test]
fn the_action_builds_if_there_is_no_release_but_not_if_it_is_damaged() {
    let Some(packages) = packages() else { return };
    let install_from = |repository: String| {
        let (runner, source) = runner(&repository);
        change_code(&source);
        run_step(&with_rust(&runner), "Install")
    };
    install_from(serve_release(packages, |_, _| None))
        .ok()
        .stderr
        .has("cannot download")
        .has("Installed other code");
    install_from(serve_release(packages, with_damaged_archive))
        .exits(1)
        .stderr
        .has("but SHA256SUMS says");
}

#[test]
fn the_gitlab_job_downloads_its_release_and_reviews() {
    let Some(packages) = packages() else { return };
    let job = read_yaml("gitlab/git-memory.yml")["memory-review"].take();
    let tag = text(&job["variables"]["GIT_MEMORY_VERSION"]);
    assert_eq!(tag, format!("v{VERSION}"));
    let script: Vec<String> = job["script"].as_array().unwrap().iter().map(text).collect();

    let repo = newcomer();
    let source = copy_source(&repo, "source");
    source.git(&["init", "-q"]);
    source.commit("Release");
    source.git(&["tag", &tag]);
    // The stand-in serves only the release, so git finds the source in a folder.
    let repository = serve_release(packages, intact);
    let key = format!("url.file://{}.insteadOf", source.root.display());
    repo.git(&["config", "--global", &key, &repository]);

    repo.commit_file(".memory/lesson/retry.md", "# Retry twice\n", "Remember");
    let pipeline = repo
        .with_env("TMPDIR", repo.beside("home").root)
        .with_env("GIT_MEMORY_SOURCE", repository)
        .with_env("GIT_MEMORY_VERSION", tag)
        .with_env("CI_MERGE_REQUEST_DIFF_BASE_SHA", "HEAD~")
        .with_env("CI_COMMIT_SHA", "HEAD");
    let log = shell(&pipeline, &script.join("\n")).ok();
    log.stderr.has("Downloading");
    log.stdout.has("Retry twice");

    // The cache serves the same code under another name, and never other code.
    let run_at = |name: &str| {
        let pipeline = with_rust(&pipeline).with_env("GIT_MEMORY_VERSION", name);
        shell(&pipeline, &script.join("\n")).ok().stderr
    };
    run_at(source.git(&["rev-parse", "HEAD"]).trim()).lacks("Installed");
    change_code(&source);
    source.commit("Change the code");
    run_at("main").has("Installed other code");
}
