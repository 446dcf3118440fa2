//! `setup`, where a file is not the plain file that it seems.

use serde_json::json;

use crate::harness::{Repo, Text, has_program, symlink};

const CLAUDE: [&str; 3] = ["setup", "claude", "--yes"];

fn link(repo: &Repo, path: &str, target: &str) {
    symlink(target, repo.root.join(path)).unwrap();
}

/// Commits and pushes everything, and clones that.
fn clone_of(repo: &Repo, flags: &[&str]) -> Repo {
    repo.commit("Configure agents");
    repo.add_remote();
    repo.teammate("clone", flags)
}

/// The error of a `setup` that must fail, and write nothing.
fn refusal(repo: &Repo) -> String {
    let before = repo.git(&["status", "--porcelain", "--untracked-files=all"]);
    let error = repo.error("invalid", &CLAUDE);
    assert_eq!(
        repo.git(&["status", "--porcelain", "--untracked-files=all"]),
        before
    );
    error
}

#[test]
fn a_link_that_is_checked_out_as_text_is_followed() {
    let origin = Repo::new();
    origin.write("docs/rules.md", "# Rules\n");
    origin.write("tools/claude/settings.json", "{}\n");
    link(&origin, "AGENTS.md", "docs/rules.md");
    link(&origin, "CLAUDE.md", "AGENTS.md");
    link(&origin, ".claude", "tools/claude");
    let repo = clone_of(&origin, &["-c", "core.symlinks=false"]);
    repo.memory(&CLAUDE);
    origin.memory(&CLAUDE);
    for each in [&repo, &origin] {
        each.git(&["add", "-A"]);
    }
    assert_eq!(repo.git(&["write-tree"]), origin.git(&["write-tree"]));
    repo.read("docs/rules.md")
        .has("## Project memory")
        .lacks("@AGENTS.md");
    // Claude is seen to be set up, so what it needs stays.
    assert_eq!(
        repo.json(&["setup", "--remove", "copilot", "--yes"])["edits"],
        json!([])
    );
    repo.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(repo.git(&["diff", "HEAD"]), "");
}

#[test]
fn a_link_as_text_may_not_lead_out_or_round() {
    for (target, said) in [
        ("../rules.md", "outside"),
        (".git/config", "outside"),
        ("CLAUDE.md", "circle"),
    ] {
        let origin = Repo::new();
        link(&origin, "CLAUDE.md", target);
        refusal(&clone_of(&origin, &["-c", "core.symlinks=false"]))
            .has("CLAUDE.md")
            .has(said);
    }
}

#[test]
fn a_link_that_the_first_release_wrote_into_is_reported_and_can_be_mended() {
    let origin = Repo::new();
    link(&origin, "CLAUDE.md", "AGENTS.md");
    let repo = clone_of(&origin, &["-c", "core.symlinks=false"]);
    repo.write(
        "CLAUDE.md",
        "AGENTS.md\n<!-- git-memory: begin -->\n@AGENTS.md\n<!-- git-memory: end -->\n",
    );
    refusal(&repo).has("git records CLAUDE.md as a link");
    repo.memory(&["setup", "--remove", "--yes"]);
    assert_eq!(repo.read("CLAUDE.md"), "AGENTS.md");
}

#[test]
fn a_file_that_has_replaced_a_link_is_a_file() {
    let repo = Repo::new();
    link(&repo, "CLAUDE.md", "AGENTS.md");
    repo.commit("Link");
    std::fs::remove_file(repo.root.join("CLAUDE.md")).unwrap();
    repo.write("CLAUDE.md", "# Mine\n");
    repo.memory(&CLAUDE);
    repo.read("CLAUDE.md").has("@AGENTS.md");
}

#[test]
#[cfg_attr(windows, ignore = "needs a named pipe")]
fn a_pipe_is_never_read() {
    let repo = Repo::new();
    repo.memory(&["init"]);
    repo.run(
        "sh",
        &["-c", "mkdir .cursor && mkfifo CLAUDE.md .cursor/hooks.json"],
        b"",
    )
    .ok();
    refusal(&repo).has("CLAUDE.md is not a regular file");
    repo.memory(&["setup", "--remove", "codex", "--yes"]);
    repo.memory(&["setup", "--remove", "--yes"]);
    let payload = br#"{"hook_event_name": "sessionStart", "cursor_version": "3"}"#;
    repo.run("git", &["memory", "hook", "claude"], payload)
        .ok()
        .stdout
        .has("additional_context");
}

#[test]
fn a_file_in_a_folders_place_is_named() {
    let repo = Repo::new();
    repo.write(".claude", "");
    refusal(&repo).has(".claude is not a folder");
}

#[test]
fn an_lfs_pointer_is_not_written() {
    if !has_program("git-lfs") {
        return;
    }
    let origin = Repo::new();
    origin.git(&["lfs", "install"]);
    origin.git(&["lfs", "track", "AGENTS.md"]);
    origin.commit_file("AGENTS.md", "# Rules\n", "Add rules");
    origin
        .with_env("GIT_LFS_SKIP_SMUDGE", "1")
        .git(&["clone", "-q", ".", "../clone"]);
    let repo = origin.beside("clone");
    repo.follow_hint(refusal(&repo).has("AGENTS.md cannot be changed: it is a Git LFS pointer"));
    repo.memory(&CLAUDE);
    repo.read("AGENTS.md")
        .has("# Rules")
        .has("## Project memory");
}

#[test]
fn a_locked_file_is_called_locked() {
    if !has_program("git-crypt") {
        return;
    }
    let origin = Repo::new();
    origin.run("git-crypt", &["init"], b"").ok();
    origin.write(".gitattributes", ".mcp.json filter=git-crypt\n");
    origin.write(".mcp.json", "{}\n");
    refusal(&clone_of(&origin, &[]))
        .has(".mcp.json")
        .has("git-crypt unlock");
}

#[test]
fn a_file_that_a_sparse_checkout_leaves_out_is_not_written_anew() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let repo = Repo::new();
        repo.commit_file(
            ".claude/settings.json",
            "{\"model\": \"ours\"}\n",
            "Configure Claude",
        );
        repo.git(&["sparse-checkout", "set", "--cone", index, "src"]);
        repo.follow_hint(
            refusal(&repo)
                .has(".claude/settings.json")
                .has("sparse checkout"),
        );
        repo.try_memory(&CLAUDE).ok().stderr.has("git add --sparse");
        repo.read(".claude/settings.json").has("\"ours\"");

        repo.git(&["add", "--sparse", "-A"]);
        repo.commit("Set up");
        repo.git(&["sparse-checkout", "set", "--cone", index, "src"]);
        assert!(!repo.exists(".claude/settings.json"));
        assert_eq!(repo.json(&CLAUDE)["edits"], json!([]));
        repo.error("invalid", &["setup", "--remove", "--yes"])
            .has("sparse checkout");
    }
}

#[test]
fn a_submodule_is_not_written_to() {
    let repo = Repo::new();
    repo.git(&["clone", "-q", ".", "../agent-files"]);
    repo.git(&[
        "submodule",
        "add",
        "-q",
        repo.beside("agent-files").root.to_str().unwrap(),
        ".claude/skills",
    ]);
    let without_its_files = clone_of(&repo, &[]);
    for repo in [repo, without_its_files] {
        refusal(&repo).has(".claude/skills is another repository");
    }
}

#[test]
fn files_that_git_ignores_are_named() {
    let repo = Repo::new();
    repo.write(".gitignore", ".mcp.json\n");
    let said = repo.try_memory(&CLAUDE).ok().stderr;
    repo.follow_hint(
        said.has("Git ignores .mcp.json,")
            .has("Commit the other files"),
    );
    repo.git(&["ls-files"]).has(".mcp.json");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn shared_files_stay_while_another_hosts_file_cannot_be_read() {
    let repo = Repo::new();
    repo.memory(&["setup", "claude", "codex", "--yes"]);
    let user = repo.unprivileged(&["src"]);
    repo.run("chmod", &["0", ".codex/hooks.json"], b"").ok();
    user.error("io", &["setup", "claude", "--remove", "--yes"])
        .has("cannot tell whether codex needs");
    repo.read("AGENTS.md").has("Project memory");
}
