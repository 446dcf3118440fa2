//! The daily loop in every shape of repository.

use crate::harness::{Repo, Text, each, made_up_key, skip, system};

const CODE: &str = "def fee(amount):\n    return amount * 2\n";

/// `main` has code in and out of `src/`, and an entry about each.
fn origin(init_flags: &[&str]) -> Repo {
    let repo = Repo::empty(init_flags);
    repo.write("far/away.py", CODE);
    repo.commit_file("src/pay.py", CODE, "Add payments");
    repo.remember(
        "Far fees double",
        &["--anchor", "far/away.py#fee", "--commit"],
    );
    repo.remember("Fees double", &["--anchor", "src/pay.py#fee", "--commit"]);
    repo.add_remote();
    repo.git(&[
        "-C",
        "../origin.git",
        "config",
        "uploadpack.allowFilter",
        "true",
    ]);
    repo
}

fn on_branch(repo: Repo) -> Repo {
    repo.git(&["switch", "-qc", "side"]);
    repo
}

fn daily_loop(repo: &Repo) {
    repo.memory(&["hooks", "install"]);
    assert_eq!(repo.titles(&["recall", "fees", "-t", "context"]).len(), 2);
    assert_eq!(
        [repo.verdict("fees-double"), repo.verdict("far-fees-double")],
        ["fresh", "fresh"]
    );
    let id = repo.inside("src").remember(
        "Keep the ledger in PostgreSQL",
        &["--anchor", "pay.py:1-2", "--commit"],
    );
    repo.replace("src/pay.py", "2", "3");
    repo.try_git(&["commit", "-qam", "Triple the fee"])
        .ok()
        .stderr
        .has("changed code that is described by 2 entries");
    repo.memory(&["confirm", &id]);
    repo.memory(&["edit", "far-fees-double", "--tag", "far"]);
    repo.memory(&["task", "add", "Refunds"]);
    repo.memory(&["handoff", "--next", "Add refunds", "--commit"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    repo.try_git(&["push", "-q", "origin", "HEAD:refs/heads/side"])
        .ok()
        .stderr
        .lacks("git memory");
    repo.memory(&["brief"])
        .has("1. Add refunds")
        .has("- Triple the fee")
        .has("Next task: T1");
    assert_eq!(
        each(&repo.json(&["recall", "tripled"])["commits"], "subject"),
        ["Triple the fee"]
    );
    let review = repo.json(&["review"]);
    assert_eq!(
        ["added", "changed", "made_stale"].map(|part| each(&review[part], "id").len()),
        [3, 1, 1]
    );
    repo.memory(&["why", "src/pay.py#fee"])
        .has("Fees double")
        .has("Triple the fee");
    for command in ["doctor", "check", "log", "status"] {
        repo.memory(&[command]);
    }
    repo.write(".memory/lesson/key.md", made_up_key());
    repo.git(&["add", "--sparse", ".memory/lesson/key.md"]);
    repo.try_git(&["commit", "-m", "Leak"])
        .exits(1)
        .stderr
        .has("key.md:1");
}

#[test]
fn clones_of_every_kind() {
    let origin = origin(&[]);
    let kinds = [
        ("shallow", "--depth=1"),
        ("blobless", "--filter=blob:none"),
        ("crlf", "-ccore.autocrlf=true"),
        ("with späces 数据", "--no-tags"),
    ];
    for (name, flag) in kinds {
        daily_loop(&on_branch(origin.teammate(name, &[flag])));
        origin.git(&["push", "-q", "origin", ":side"]);
    }
}

#[test]
fn a_sparse_checkout_with_and_without_a_sparse_index() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let repo = on_branch(origin(&[]));
        repo.git(&["sparse-checkout", "set", "--cone", index, "src"]);
        assert!(!repo.exists(".memory") && !repo.exists("far"));
        daily_loop(&repo);
    }
}

#[test]
fn linked_worktrees_of_a_clone_and_of_a_bare_repository() {
    let repo = origin(&[]);
    repo.git(&["clone", "-q", "--bare", "../origin.git", "../bare.git"]);
    for (main, name) in [(repo.clone(), "one"), (repo.beside("bare.git"), "two")] {
        main.git(&["worktree", "add", "-q", "-b", "side", &format!("../{name}")]);
        daily_loop(&repo.beside(name));
        repo.git(&["push", "-q", "origin", ":side"]);
    }
}

#[test]
fn a_submodule() {
    let repo = origin(&[]);
    repo.git(&["submodule", "add", "-q", "../origin.git", "part"]);
    repo.remember("About the part", &["--anchor", "part/src/pay.py#fee"]);
    daily_loop(&on_branch(repo.inside("part")));
    repo.commit("Add a part");
    repo.git(&["submodule", "deinit", "-f", "part"]);
    assert_eq!(repo.verdict("about-the-part"), "unknown");
}

#[test]
fn sha256() {
    daily_loop(&on_branch(origin(&["--object-format=sha256"])));
}

#[test]
fn reftable() {
    let repo = origin(&[]);
    if repo
        .try_git(&["init", "-q", "--ref-format=reftable", "../probe"])
        .status
        == 0
    {
        daily_loop(&on_branch(
            repo.teammate("table", &["--ref-format=reftable"]),
        ));
    } else if std::env::var_os("TEST_GIT").is_none() {
        skip("this git has no reftable");
    }
}

#[test]
fn a_detached_head() {
    let repo = origin(&[]);
    repo.git(&["switch", "-q", "--detach"]);
    daily_loop(&repo);
}

#[test]
fn an_unborn_branch() {
    let repo = Repo::empty(&[]);
    repo.memory(&["init", "--yes"]);
    repo.write("pay.py", CODE);
    repo.remember("Fees double", &["--anchor", "pay.py#fee"]);
    for command in [
        &["recall", "fees"][..],
        &["brief"],
        &["why", "pay.py"],
        &["show", "fees-double"],
    ] {
        repo.memory(command).has("Fees double");
    }
    for command in ["doctor", "log", "status", "stale", "reindex"] {
        repo.memory(&[command]);
    }
    repo.error("not_found", &["review"]);
    repo.memory(&["handoff", "--commit"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "?? pay.py\n");
}

#[test]
fn in_the_middle_of_a_rebase() {
    let repo = on_branch(origin(&[]));
    repo.memory(&["hooks", "install"]);
    repo.commit_file("src/pay.py", &CODE.replace('2', "3"), "Triple");
    repo.git(&["switch", "-q", "main"]);
    repo.commit_file("src/pay.py", &CODE.replace('2', "4"), "Quadruple");
    repo.try_git(&["rebase", "main", "side"]).exits(1);
    repo.remember("Both changed the fee", &[]);
    repo.memory(&["handoff", "--next", "Resolve it"]);
    repo.memory(&["brief"]).has("on side").has("1. Resolve it");
    repo.write("src/pay.py", CODE);
    repo.git(&["add", "-A"]);
    repo.with_env("GIT_EDITOR", "true")
        .try_git(&["rebase", "--continue"])
        .ok()
        .all()
        .lacks("git memory");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn a_read_only_git_folder_and_home() {
    let repo = on_branch(origin(&[]));
    repo.memory(&["recall", "fees"]);
    let user = repo.unprivileged(&[".git", "../home"]);
    let id = user.remember(
        "Keep the ledger in PostgreSQL",
        &["--anchor", "src/pay.py#fee"],
    );
    for command in [
        &["edit", &id, "--append", "Why."][..],
        &["task", "add", "Refunds"],
        &["handoff", "--next", "Go"],
        &["check"],
        &["stale"],
    ] {
        user.memory(command);
    }
    assert_eq!(
        user.titles(&["recall", "ledger", "-t", "context"]),
        ["Keep the ledger in PostgreSQL"]
    );
    user.memory(&["brief"]).has("1. Go");
    user.error("io", &["remember", "Private", "--local"])
        .has("memory-local");
}

#[test]
fn a_separate_git_folder() {
    let origin = origin(&[]);
    let elsewhere = format!(
        "--separate-git-dir={}",
        origin.beside("elsewhere").root.display()
    );
    daily_loop(&on_branch(origin.teammate("separate", &[&elsewhere])));
}

#[test]
fn a_worktree_that_was_moved_without_git() {
    let repo = origin(&[]);
    repo.git(&["worktree", "add", "-q", "-b", "side", "../before"]);
    repo.run("mv", &["../before", "../after"], b"").ok();
    daily_loop(&repo.beside("after"));
}

#[test]
fn a_git_folder_that_the_environment_names() {
    let repo = origin(&[]);
    repo.run("mv", &[".git", "../store"], b"").ok();
    assert_eq!(
        repo.with_env("GIT_DIR", "../store").titles(&["list"]).len(),
        2
    );
    let from_below = repo
        .inside("src")
        .with_env("GIT_DIR", "../../store")
        .with_env("GIT_WORK_TREE", "..");
    from_below.remember("From below", &["--anchor", "pay.py#fee", "--commit"]);
    assert_eq!(from_below.git(&["status", "--porcelain"]), "");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn someone_elses_repository_opens_exactly_when_git_opens_it() {
    if !system::is_root() {
        // Only root can make a repository that belongs to someone else.
        return;
    }
    let repo = origin(&[]);
    repo.git(&["config", "--global", "--unset", "safe.directory"]);
    let guest = repo.unprivileged(&[".git"]);
    guest
        .error("no_repository", &["list"])
        .has("dubious ownership");
    let by_variable = guest
        .with_env("GIT_CONFIG_COUNT", "1")
        .with_env("GIT_CONFIG_KEY_0", "safe.directory")
        .with_env("GIT_CONFIG_VALUE_0", "*");
    by_variable.memory(&["list"]).has("Fees double");
    guest
        .git(&["-c", "safe.directory=*", "memory", "list"])
        .has("Fees double");
}

#[test]
fn the_author_is_the_one_that_git_would_name() {
    let repo = Repo::new();
    repo.git(&["config", "author.name", "Configured Author"]);
    for (repo, title) in [
        (repo.clone(), "One"),
        (repo.with_env("GIT_AUTHOR_NAME", "Named Author"), "Two"),
    ] {
        let id = repo.remember(title, &["--commit"]);
        assert_eq!(
            repo.entry(&id)["author"],
            repo.git(&["log", "-1", "--format=%an"]).trim()
        );
    }
}

#[test]
fn why_names_only_the_lines_commits_though_the_file_of_ignored_revisions_is_missing() {
    let repo = origin(&[]);
    repo.commit_file(
        "src/pay.py",
        &format!("{CODE}\ndef other(): pass\n"),
        "Add another function",
    );
    repo.git(&[
        "config",
        "--global",
        "blame.ignoreRevsFile",
        ".git-blame-ignore-revs",
    ]);
    assert_eq!(
        each(&repo.json(&["why", "src/pay.py#fee"])["commits"], "subject"),
        ["Add payments"]
    );
}

#[test]
fn a_path_is_stored_in_gits_spelling_on_a_disk_that_allows_others() {
    let repo = origin(&[]);
    repo.commit_file("caf\u{e9}/Menu.py", CODE, "Add a menu");
    repo.git(&["config", "core.ignoreCase", "true"]);
    repo.git(&["config", "core.precomposeUnicode", "true"]);
    for (typed, stored) in [
        ("SRC/Pay.py#fee", "src/pay.py#fee"),
        ("Far/", "far/"),
        ("cafe\u{301}/menu.PY:1-2", "caf\u{e9}/Menu.py:1-2"),
    ] {
        assert_eq!(
            repo.entry(&repo.remember(typed, &["--anchor", typed]))["anchors"][0]["at"],
            stored
        );
    }
}
