//! When git fails or its files are damaged, that is said, and never taken for an answer.

use crate::harness::{Repo, Text, skip, text};

/// On a pushed branch, with one entry that is merged.
fn pushed_branch(clone_flags: &[&str]) -> Repo {
    let origin = Repo::new();
    origin.remember("Keep the ledger", &["--commit"]);
    origin.add_remote();
    let repo = origin.teammate("clone", clone_flags);
    repo.git(&["switch", "-qc", "side"]);
    repo.work(&["Add refunds"]);
    repo.memory(&["handoff", "--next", "Go on", "--commit"]);
    repo.git(&["push", "-q"]);
    shown_handoff(&repo).has("Pushed to");
    repo
}

fn shown_handoff(repo: &Repo) -> String {
    let listed = repo.json(&["list", "-t", "handoff"]);
    repo.memory(&["show", &text(&listed["entries"][0]["id"])])
}

/// With a git that fails whenever it is given this argument. It goes where git looks for its own
/// programs, because git puts that folder first on the PATH of `git memory`.
fn failing_at(repo: &Repo, argument: &str) -> Repo {
    let real = repo.run("sh", &["-c", "command -v git"], b"").ok().stdout;
    let script = format!(
        "#!/bin/sh\ncase \" $* \" in *' {argument} '*) echo 'fatal: out of order' >&2; exit 128;; \
         esac\nexec '{}' \"$@\"\n",
        real.trim()
    );
    let folder = repo.beside("failing");
    folder.write_script("git", &script);
    repo.with_env("GIT_EXEC_PATH", folder.root)
}

fn assert_publishing_is_unknown(repo: &Repo) {
    shown_handoff(repo).has("Cannot tell whether it is pushed");
}

fn assert_standing_is_unknown_and_the_rest_works(repo: &Repo) {
    assert_eq!(repo.json(&["list"])["entries"][0]["standing"], "unknown");
    let listed = repo.try_memory(&["list"]).ok();
    listed.stdout.has("Keep the ledger").has("standing unknown");
    assert_eq!(listed.stderr.has("cannot tell").lines().count(), 1);
    repo.try_memory(&["handoff"]).all().lacks("Not pushed");
    let id = repo.remember("Lock the rows", &["--anchor", "src/lib.rs#main"]);
    repo.memory(&["edit", &id, "--tag", "rows"]);
    repo.memory(&["recall", "rows"]).has("Lock the rows");
}

#[test]
fn a_damaged_file_of_the_default_branch() {
    for content in ["", "garbage\n", "ref: refs/remotes/origin/main\n"] {
        let repo = pushed_branch(&[]);
        repo.write(".git/refs/remotes/origin/main", content);
        assert_standing_is_unknown_and_the_rest_works(&repo);
        assert_publishing_is_unknown(&repo);
        repo.error("git", &["review"])
            .has("refs/remotes/origin/main");
    }
}

#[test]
fn a_damaged_file_of_another_branch_spoils_only_what_depends_on_it() {
    let repo = pushed_branch(&[]);
    repo.write(".git/refs/remotes/origin/side", "garbage\n");
    assert_eq!(repo.entry("keep-the-ledger")["standing"], "merged");
    let written = repo.try_memory(&["handoff", "--next", "Go further"]).ok();
    written.all().lacks("Not pushed");
    assert_publishing_is_unknown(&repo);
}

#[test]
fn damaged_packed_refs() {
    for content in [
        "garbage\n",
        "# pack-refs with: peeled fully-peeled sorted \ngarbage\n",
    ] {
        let repo = pushed_branch(&[]);
        repo.write(".git/packed-refs", content);
        assert_standing_is_unknown_and_the_rest_works(&repo);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a script in place of git")]
fn a_reftable_that_git_cannot_list() {
    let probe = Repo::new().try_git(&["init", "-q", "--ref-format=reftable", "../probe"]);
    if probe.status == 0 {
        let repo = pushed_branch(&["--ref-format=reftable"]);
        let repo = failing_at(&repo, "for-each-ref");
        assert_standing_is_unknown_and_the_rest_works(&repo);
        assert_publishing_is_unknown(&repo);
    } else if std::env::var_os("TEST_GIT").is_none() {
        skip("this git has no reftable");
    }
}

#[test]
fn a_damaged_current_branch_is_not_taken_for_an_unborn_one() {
    let repo = Repo::new();
    repo.write(".git/refs/heads/main", "garbage\n");
    repo.error("git", &["list"]).has("refs/heads/main");
}

#[test]
fn a_damaged_index_is_gits_fault_and_not_ours() {
    let repo = Repo::new();
    repo.write(".git/index", "garbage".repeat(20));
    repo.error("git", &["check", "--staged"]).has("index");
}

#[test]
fn nothing_is_committed_over_a_merge_that_cannot_be_read() {
    let repo = Repo::new();
    repo.write(".git/MERGE_HEAD", "garbage\n");
    repo.error("git", &["remember", "Keep the ledger", "--commit"])
        .has("cannot read MERGE_HEAD");
    assert_eq!(repo.git(&["diff", "--cached", "--name-only"]), "");
}

#[test]
#[cfg_attr(windows, ignore = "needs a script in place of git")]
fn a_setting_that_cannot_be_read_is_not_taken_to_be_unset() {
    let repo = Repo::new();
    let id = repo.remember("Keep the ledger", &[]);
    repo.memory(&["hooks", "install"]);
    let failing = failing_at(&repo, "--get");
    failing.error("git", &["brain", "init"]).has("out of order");
    failing
        .error("git", &["hooks", "uninstall"])
        .has("out of order");
    failing_at(&repo, "var")
        .with_env("GIT_EDITOR", "true")
        .error("git", &["edit", &id])
        .has("out of order");
}

#[test]
#[cfg_attr(windows, ignore = "needs a script in place of git")]
fn a_setting_for_a_clone_that_git_refuses_does_not_become_the_users() {
    let repo = Repo::new();
    repo.write("../elsewhere/note.md", "# Note\n");
    failing_at(&repo, "--git-dir").error("git", &["brain", "link", "../elsewhere"]);
    repo.read("../home/.gitconfig").lacks("elsewhere");
}

#[test]
fn the_log_shows_the_git_that_is_given_input_too() {
    let repo = Repo::new().with_env("GIT_MEMORY_LOG", "debug");
    let log = repo
        .try_memory(&["remember", "Keep the ledger", "--commit"])
        .ok()
        .stderr;
    log.has("check-ignore").has("check-attr");
}
