//! An anchor that cannot be checked says why, and nothing is archived or rewritten for it.

use crate::anchor_history::{anchored, delete_function, function, write_entry};
use crate::harness::{Repo, Text, each, text};

/// With a `git` on PATH that fails one subcommand.
fn with_failing(repo: &Repo, subcommand: &str) -> Repo {
    let git = repo.run("sh", &["-c", "command -v git"], b"").ok().stdout;
    let folder = repo.beside(&format!("failing-{subcommand}"));
    let script = format!(
        "#!/bin/sh\nfor word; do\n  [ \"$word\" = {subcommand} ] && echo 'fatal: out of order' >&2 \
         && exit 128\ndone\nexec '{}' \"$@\"\n",
        git.trim()
    );
    folder.write_script("git", &script);
    repo.with_programs_from(folder.root)
}

/// Git would put its own folder first on PATH, so the binary is started without it.
fn json(repo: &Repo, args: &[&str]) -> serde_json::Value {
    let output = repo.run("git-memory", &[&["--json"], args].concat(), b"");
    serde_json::from_str(&output.stdout).unwrap()
}

fn record_outcome(repo: &Repo, scope: &str) -> serde_json::Value {
    json(
        repo,
        &[
            "outcomes", "record", "fee", "-m", "Held", "--scope", scope, "--", "true",
        ],
    )
}

/// Returns the reason, once it is sure that the only entry is left alone.
#[track_caller]
fn why_unknown(repo: &Repo) -> String {
    let before = repo.files(".memory");
    let anchor = json(repo, &["stale", "--fix"])["entries"][0]["anchors"][0].take();
    assert_eq!(anchor["state"], "unknown", "{anchor}");
    let consolidated = json(repo, &["consolidate", "--yes"]);
    assert!(consolidated["error"].is_null(), "{consolidated}");
    assert_eq!(
        json(repo, &["confirm", "fee"])["error"]["code"],
        "not_found"
    );
    assert_eq!(repo.files(".memory"), before);
    text(&anchor["reason"])
}

/// Takes a loose object away, and returns what puts it back.
fn lose(repo: &Repo, object: &str) -> impl FnOnce() {
    let id = repo.git(&["rev-parse", object]);
    let (folder, name) = id.trim().split_at(2);
    let file = repo.root.join(".git/objects").join(folder).join(name);
    let aside = repo.beside("lost-object").root;
    std::fs::rename(&file, &aside).unwrap();
    move || std::fs::rename(aside, file).unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "needs a script in place of git")]
fn a_moved_function_is_not_gone_when_git_status_fails() {
    let repo = anchored(&["fee"]);
    delete_function(&repo, "fee");
    repo.write("code/new.py", function("fee"));
    why_unknown(&with_failing(&repo, "status")).has("`git status` failed: fatal: out of order");
    assert_eq!(repo.verdict("fee"), "moved code/new.py#fee");
    assert!(repo.entry("fee")["anchors"][0].get("reason").is_none());
}

#[test]
#[cfg_attr(windows, ignore = "needs a script in place of git")]
fn a_renamed_file_is_not_gone_when_git_cannot_tell_renames() {
    let repo = anchored(&["fee"]);
    repo.git(&["mv", "code/fee.py", "code/charge.py"]);
    repo.commit("Rename");
    why_unknown(&with_failing(&repo, "diff-tree")).has("`git diff-tree` failed");
    assert_eq!(repo.verdict("fee"), "moved code/charge.py#fee");
}

#[test]
#[cfg_attr(windows, ignore = "needs a script in place of git")]
fn a_glob_is_not_gone_and_no_scope_is_hashed_when_files_cannot_be_listed() {
    let repo = Repo::new();
    repo.write("db/one.sql", "SELECT 1;\n");
    write_entry(&repo, "fee", "db/*.sql");
    repo.memory(&["check", "--fix"]);
    let failing = with_failing(&repo, "ls-files");
    let anchor = &json(&failing, &["stale"])["entries"][0]["anchors"][0];
    assert_eq!(anchor["state"], "unknown");
    text(&anchor["reason"]).has("`git ls-files` failed");

    let before = repo.files(".memory");
    json(&failing, &["consolidate", "--yes"]);
    let recorded = record_outcome(&failing, "db");
    assert_eq!(recorded["error"]["code"], "git", "{recorded}");
    assert_eq!(repo.files(".memory"), before);
}

#[test]
fn damaged_history_is_unknown_and_is_not_remembered() {
    for object in ["HEAD~2", "HEAD~2:code", "HEAD~2:code/fee.py"] {
        let repo = anchored(&["fee"]);
        delete_function(&repo, "fee");
        repo.commit("Delete");
        repo.work(&["Later"]);
        let put_back = lose(&repo, object);
        let anchor = &repo.json(&["stale"])["entries"][0]["anchors"][0];
        assert_eq!(anchor["state"], "unknown", "{object}");
        text(&anchor["reason"]).has("cannot read");
        put_back();
        assert_eq!(repo.verdict("fee"), "gone", "{object}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn a_file_that_may_not_be_read_is_unknown_and_fails_a_scope() {
    let repo = anchored(&["fee"]);
    let user = repo.unprivileged(&["code"]);
    repo.run("chmod", &["000", "code"], b"").ok();
    let stale = user.memory(&["stale"]);
    let recorded = record_outcome(&user, "code");
    repo.run("chmod", &["777", "code"], b"").ok();
    stale.has("code/fee.py#fee cannot be checked: cannot read code/fee.py");
    assert_eq!(recorded["error"]["code"], "io", "{recorded}");
}

#[test]
fn what_a_newer_version_wrote_is_unknown() {
    let repo = anchored(&["fee"]);
    repo.commit_file("code/fee.cobol", "PROCEDURE DIVISION.\n", "Add");
    let entry = ".memory/lesson/fee.md";
    repo.replace(entry, "fee.py#", "fee.cobol#");
    why_unknown(&repo).has("does not know the language of code/fee.cobol");
    repo.replace(entry, "s1.", "s9.");
    why_unknown(&repo).has("newer version");
    repo.replace(entry, "fee.cobol#", "fee.py@");
    why_unknown(&repo).has("newer version");

    repo.memory(&["confirm", "fee", "--anchor", "code/other.py"]);
    assert_eq!(
        each(&repo.entry("fee")["anchors"], "at"),
        ["code/fee.py@fee", "code/other.py"]
    );
}

#[test]
fn an_entry_whose_earlier_version_is_lost_was_not_added() {
    let repo = anchored(&["fee"]);
    repo.git(&["switch", "-qc", "side"]);
    repo.replace(".memory/lesson/fee.md", "# Rule", "# New rule");
    repo.commit("Reword");
    let _put_back = lose(&repo, "main:.memory/lesson/fee.md");
    let review = repo.try_memory(&["review", "--json"]).ok();
    review.all().has("cannot tell what a commit did to");
    let review: serde_json::Value = serde_json::from_str(&review.stdout).unwrap();
    assert_eq!(each(&review["changed"], "title"), ["New rule fee"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn code_that_may_lie_in_an_unreadable_folder_keeps_its_entry() {
    let repo = Repo::new();
    repo.commit_file("pay.py", "def fee():\n    return 1\n", "Add fees");
    let id = repo.remember("Fees are flat", &["--anchor", "pay.py#fee", "--commit"]);
    repo.run("sh", &["-c", "mkdir new && mv pay.py new"], b"")
        .ok();
    let user = repo.unprivileged(&["new"]);
    repo.run("chmod", &["000", "new"], b"").ok();
    let output = user.try_memory(&["consolidate", "--yes"]).ok();
    repo.run("chmod", &["755", "new"], b"").ok();
    output
        .stderr
        .has("cannot tell what has changed in the folder 'new/'");
    assert_eq!(repo.entry(&id)["status"], "active");
}
