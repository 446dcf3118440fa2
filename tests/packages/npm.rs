//! The npm packages, from a stand-in for the registry.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{VERSION, install, newcomer, packages, runs_the_daily_loop, shell, shows_the_man_page};
use crate::harness::server::serve;
use crate::harness::{Repo, Text, has_program};

/// Knows only our packages, and of those with a binary only this platform's.
fn serve_registry(packages: &'static Path) -> String {
    serve(move |request| {
        let name = request.target.trim_start_matches('/');
        if name.ends_with(".tgz") {
            return (200, std::fs::read(packages.join(name)).unwrap());
        }
        let file = format!("{name}-{VERSION}.tgz");
        if !packages.join(&file).exists() {
            return (404, b"{}".to_vec());
        }
        let unpacked = Command::new("tar")
            .args(["-xzOf", &file, "package/package.json"])
            .current_dir(packages)
            .output()
            .unwrap();
        let mut manifest: Value = serde_json::from_slice(&unpacked.stdout).unwrap();
        let mut headers = request.headers.lines();
        let host = headers.find_map(|line| line.strip_prefix("host: "));
        manifest["dist"] = json!({"tarball": format!("http://{}/{file}", host.unwrap())});
        let listing = json!({
            "name": name,
            "dist-tags": {"latest": VERSION},
            "versions": {VERSION: manifest},
        });
        (200, listing.to_string().into_bytes())
    })
}

fn user_of(programs: &[&str]) -> Option<Repo> {
    let packages = packages().filter(|_| programs.iter().all(|name| has_program(name)))?;
    let repo = newcomer();
    let registry = serve_registry(packages);
    repo.write(
        "../home/.npmrc",
        format!("registry={registry}\naudit=false\nupdate-notifier=false\n"),
    );
    repo.write("package.json", r#"{"private": true}"#);
    repo.write(".gitignore", "node_modules\n");
    Some(repo)
}

/// Runs the daily loop where `node` is a script that only notes that it was started.
fn runs_the_daily_loop_without_node(repo: &Repo) {
    repo.write_script(
        "../no-node/node",
        "#!/bin/sh\ntouch \"$HOME/node-started\"\n",
    );
    runs_the_daily_loop(&repo.with_programs_from(repo.beside("no-node").root));
    assert!(!repo.exists("../home/node-started"));
}

#[test]
fn a_global_install_starts_no_node_even_without_install_scripts() {
    let Some(repo) = user_of(&["npm"]) else {
        return;
    };
    install(
        &repo,
        "npm install --global --ignore-scripts --prefix ~/.local git-memory-cli",
    );
    shows_the_man_page(&repo);
    runs_the_daily_loop_without_node(&repo);
}

#[test]
fn pnpm_in_a_project_with_husky() {
    let Some(repo) = user_of(&["pnpm", "husky"]) else {
        return;
    };
    install(&repo, "pnpm add --save-dev git-memory-cli");
    shell(&repo, "husky; echo true > .husky/pre-commit").ok();
    runs_the_daily_loop_without_node(
        &repo.with_programs_from(repo.inside("node_modules/.bin").root),
    );
    // husky puts the project's programs on PATH by itself.
    refuses_a_broken_entry(&repo);
}

#[test]
fn npm_in_a_project_with_lefthook() {
    let Some(repo) = user_of(&["npm", "lefthook"]) else {
        return;
    };
    install(&repo, "npm install --save-dev git-memory-cli");
    repo.write("lefthook.yml", "rc: ./.lefthookrc\n");
    repo.write(
        ".lefthookrc",
        "export PATH=\"$PWD/node_modules/.bin:$PATH\"\n",
    );
    shell(&repo, "npx git-memory hooks install; lefthook install").ok();
    refuses_a_broken_entry(&repo);
    let status = shell(&repo, "npx git-memory hooks status").ok();
    status.all().lacks("warning");
}

#[test]
fn under_npx_it_warns_that_plain_hooks_will_not_find_it() {
    let Some(repo) = user_of(&["npm"]) else {
        return;
    };
    shell(&repo, "npm install --save-dev git-memory-cli").ok();
    for command in ["hooks install", "doctor"] {
        let output = shell(&repo, &format!("npx git-memory {command}")).ok();
        output.all().has("node_modules/.bin").has("do nothing");
    }
}

fn refuses_a_broken_entry(repo: &Repo) {
    repo.write(".memory/lesson/broken.md", "---\nid: a: b\n---\n");
    shell(repo, "git add -A; git commit -m 'Break an entry'")
        .exits(1)
        .all()
        .has("broken.md:2");
}

#[test]
fn a_missing_binary_is_explained_and_is_no_refusal() {
    let Some(repo) = user_of(&["npm"]) else {
        return;
    };
    shell(&repo, "npm install --omit=optional git-memory-cli").ok();
    shell(&repo, "node_modules/.bin/git-memory hook pre-commit")
        .exits(127)
        .stderr
        .has("do not omit optional dependencies");
}
