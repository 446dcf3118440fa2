//! Our git hooks, alone and beside a plain hook.

use crate::harness::{BINARY, Repo, Text, has_program, made_up_key, symlink};

const FIVE: [&str; 5] = ["One", "Two", "Three", "Four", "Five"];

fn hooked(flags: &[&str]) -> Repo {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "ledger"]);
    repo.memory(&[&["hooks", "install"], flags].concat());
    repo
}

#[test]
fn a_bad_staged_entry_stops_every_kind_of_commit() {
    let repo = hooked(&[]);
    let path = repo.path_of(&repo.remember("Entry", &["--commit"]));
    let good = repo.read(&path);
    let faults = [
        (format!("{good}\n{}\n", made_up_key()), ":10: error"),
        (good.replace("status: active", "status: a: b"), ":2: error"),
    ];
    for (bad, place) in faults {
        for commit in [
            &["commit", "-m", "x"][..],
            &["commit", "-am", "x"],
            &["commit", "-m", "x", &path],
        ] {
            repo.write(&path, &bad);
            if commit.len() == 3 && commit[1] == "-m" {
                repo.git(&["add", &path]);
                // Only what is staged counts.
                repo.write(&path, &good);
            }
            repo.try_git(commit)
                .exits(1)
                .stderr
                .has(&format!("{path}{place}"))
                .lacks(&made_up_key());
            repo.git(&["reset", "-q", "--hard"]);
        }
    }
    repo.write(&path, "---\nbroken: [\n---\n");
    repo.write("other.txt", "");
    repo.git(&["add", "other.txt"]);
    repo.git(&["commit", "-m", "An unstaged fault stops nothing"]);
}

#[test]
fn a_staged_copy_of_an_entry_is_a_duplicate() {
    let repo = hooked(&[]);
    let path = repo.path_of(&repo.remember("Entry", &["--commit"]));
    repo.write(".memory/lesson/copy.md", repo.read(&path));
    repo.git(&["add", "-A"]);
    repo.try_git(&["commit", "-m", "x"])
        .exits(1)
        .stderr
        .has("copy.md:3")
        .has(&path);
}

#[test]
#[cfg_attr(windows, ignore = "the ln of Git for Windows makes copies")]
fn an_existing_hook_keeps_its_name_neighbours_input_and_verdict() {
    let repo = Repo::with_remote();
    let hook = "#!/bin/sh\n. \"$(dirname \"$0\")/helper\"\necho \"$(basename \"$0\") $GREETING $1 $(wc -l)\" >> ../calls\ntest ! -e ../refuse\n";
    repo.write_script(".git/hooks/dispatch", hook);
    repo.write(".git/hooks/helper", "GREETING=hello\n");
    for name in ["pre-commit", "pre-push"] {
        symlink("dispatch", repo.root.join(".git/hooks").join(name)).unwrap();
    }
    let before = (repo.files(".git/hooks"), repo.read(".git/config"));
    repo.memory(&["hooks", "install", "--prompt"]);
    assert_eq!(
        repo.json(&["hooks", "install"])["changed"],
        serde_json::json!([])
    );
    repo.work(&["One"]);
    repo.try_git(&["push", "-q"]).ok().stderr.has("no handoff");
    assert_eq!(
        repo.read("../calls")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        "pre-commit hello 0 pre-push hello origin 1"
    );
    repo.write("../refuse", "");
    repo.try_git(&["commit", "--allow-empty", "-m", "x"])
        .exits(1);
    repo.memory(&["hooks", "uninstall"]);
    assert_eq!((repo.files(".git/hooks"), repo.read(".git/config")), before);
    assert!(!repo.exists(".git/hooks.before-git-memory"));
}

#[test]
fn a_tracked_hooks_folder_gets_a_block_and_a_shared_one_needs_approval() {
    let repo = Repo::with_remote();
    repo.write_script("githooks/pre-push", "#!/bin/sh\ncat > ../refs\nexit 0");
    repo.git(&["config", "core.hooksPath", "githooks"]);
    let before = repo.files("");
    repo.memory(&["hooks", "install"]);
    repo.work(&["One"]);
    repo.try_git(&["push", "-q"]).ok().stderr.has("no handoff");
    assert_eq!(
        repo.read("../refs").has("refs/heads/main").lines().count(),
        1
    );
    repo.memory(&["hooks", "uninstall"]);
    repo.git(&["rm", "-q", "src/One.txt"]);
    assert_eq!(repo.files(""), before);

    repo.git(&[
        "config",
        "core.hooksPath",
        repo.beside("shared-hooks").root.to_str().unwrap(),
    ]);
    repo.error("needs_approval", &["hooks", "install"])
        .has("--yes");
    assert!(!repo.exists("../shared-hooks"));
    assert_eq!(
        repo.json(&["hooks", "install", "--yes"])["hooks"][0]["runs"],
        true
    );
}

#[test]
fn the_reminder_comes_once_a_branch_a_day_and_not_in_a_rebase() {
    let repo = hooked(&[]);
    assert_eq!(repo.work(&FIVE).matches("no handoff").count(), 1);
    repo.work(&["Six"]).lacks("handoff");
    repo.wait_days(1);
    repo.try_git(&["rebase", "-qf", "main"])
        .ok()
        .all()
        .lacks("git memory");
    repo.work(&["Seven"])
        .has("7 commits on ledger with no handoff");
}

#[test]
fn an_entry_that_commit_all_missed_is_named() {
    let repo = hooked(&[]);
    repo.remember("Forgotten", &[]);
    repo.write("src/lib.rs", "changed");
    repo.try_git(&["commit", "-qam", "x"])
        .ok()
        .stderr
        .has("1 entry left uncommitted: context/forgotten-");
}

#[test]
fn a_push_is_refused_only_on_request() {
    let repo = hooked(&[]);
    repo.work(&["One"]);
    repo.git(&["config", "memory.requireHandoff", "true"]);
    repo.try_git(&["push", "-q"])
        .exits(1)
        .stderr
        .has("memory.requireHandoff stopped the push");
    repo.git(&["tag", "v1"]);
    repo.git(&["push", "-q", "origin", "v1"]);
    repo.memory(&["handoff"]);
    repo.try_git(&["push", "-q"])
        .exits(1)
        .stderr
        .has("the handoff for ledger is not committed");
    repo.memory(&["handoff", "--commit"]);
    repo.git(&["push", "-q"]);
    repo.git(&["push", "-q", "origin", ":ledger"]);
}

#[test]
fn git_goes_on_without_the_binary_the_store_or_the_cache() {
    let repo = hooked(&[]);
    repo.work(&["With no store"]);
    repo.write(".git/memory-cache/entries.db", "garbage".repeat(1000));
    assert_eq!(repo.work(&["With a ruined cache"]), "");
    repo.write(".memory/lesson/broken.md", "---\n[\n---\n");
    assert_eq!(repo.without_binary().work(&["With no binary"]), "");
    repo.without_binary().git(&["push", "-q"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn hooks_ask_nothing_by_default() {
    let repo = hooked(&[]);
    repo.work(&FIVE[..4]);
    let (succeeded, screen) = repo
        .on_terminal(&["commit", "--allow-empty", "-m", "Five"])
        .finish();
    assert!(succeeded);
    screen.has("no handoff").lacks("?");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn the_prompt_writes_a_handoff_and_commits_nothing() {
    let repo = hooked(&["--prompt"]);
    repo.work(&FIVE[..4]);
    let session = repo
        .on_terminal(&["commit", "--allow-empty", "-m", "Five"])
        .answer("Write one now?", "y");
    session
        .answer("Next step", "Add refunds")
        .finish()
        .1
        .has("Wrote .memory/handoff/");
    repo.memory(&["brief"]).has("1. Add refunds");
    assert_eq!(repo.git(&["status", "--porcelain"]), "?? .memory/\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn the_prompt_gives_up_on_silence() {
    let repo = hooked(&["--prompt"]);
    repo.work(&FIVE[..4]);
    let (succeeded, screen) = repo
        .on_terminal(&["commit", "--allow-empty", "-m", "Five"])
        .finish();
    assert!(succeeded);
    screen
        .has("Write one now?")
        .has("git memory handoff --commit");
    assert!(repo.titles(&["list"]).is_empty());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs strace")]
fn the_users_hook_runs_wherever_an_install_is_killed() {
    if !has_program("strace") {
        return;
    }
    for call in [
        "linkat", "renameat", "rename", "chmod", "fchmod", "write", "mkdir",
    ] {
        let repo = Repo::new();
        repo.write_script(
            ".git/hooks/pre-commit",
            "#!/bin/sh\necho refused >&2; exit 1\n",
        );
        let before = repo.files(".git/hooks");
        let (trace, kill) = (
            format!("trace=?{call}"),
            format!("inject=?{call}:signal=KILL:when=1"),
        );
        repo.run(
            "strace",
            &[
                "-o",
                "/dev/null",
                "-e",
                &trace,
                "-e",
                &kill,
                BINARY,
                "hooks",
                "install",
            ],
            b"",
        );
        repo.try_git(&["commit", "--allow-empty", "-m", "x"])
            .exits(1)
            .stderr
            .has("refused");

        repo.memory(&["hooks", "install"]);
        repo.try_git(&["commit", "--allow-empty", "-m", "x"])
            .exits(1)
            .stderr
            .has("refused");
        repo.memory(&["hooks", "uninstall"]);
        assert_eq!(repo.files(".git/hooks"), before, "killed at {call}");
        assert!(
            !repo.exists(".git/hooks.before-git-memory"),
            "killed at {call}"
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs strace")]
fn a_killed_setup_leaves_nothing_for_git_to_add() {
    if has_program("strace") {
        let repo = Repo::new();
        let kill = "inject=fdatasync:signal=KILL:when=1";
        repo.run(
            "strace",
            &[
                "-o",
                "/dev/null",
                "-e",
                kill,
                BINARY,
                "setup",
                "claude",
                "--yes",
            ],
            b"",
        )
        .exits(-1);
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
        repo.memory(&["setup", "claude", "--yes"]);
        repo.git(&["status", "--porcelain", "--ignored"])
            .lacks("!!");
    }
}

#[test]
fn a_newer_format_is_named_and_still_checked_for_credentials() {
    let repo = hooked(&[]);
    repo.write(".memory/config.yaml", "format: 2\n");
    repo.write(
        ".memory/lesson/new.md",
        "---\nwhat: format: 2 allows\n---\n",
    );
    repo.commit("Upgrade")
        .has("newer format")
        .has("upgrade git-memory");
    repo.write(".memory/lesson/new.md", made_up_key());
    repo.try_git(&["commit", "-am", "Leak"])
        .exits(1)
        .stderr
        .has("new.md:1: error")
        .lacks(&made_up_key());
}

#[test]
fn a_conflict_inside_a_code_block_is_told_from_a_quoted_one() {
    let repo = hooked(&[]);
    let quotation = "```\n<<<<<<< ours\n=======\n>>>>>>> theirs\n```";
    let body = |command: &str| format!("{quotation}\n\nThen:\n\n```sh\n{command}\n```");
    let id = repo.remember("Merge so", &["-m", &body("make a"), "--commit"]);
    repo.git(&["switch", "-qc", "other"]);
    repo.memory(&["edit", &id, "-m", &body("make b"), "--commit"]);
    repo.git(&["switch", "-q", "ledger"]);
    repo.memory(&["edit", &id, "-m", &body("make c"), "--commit"]);
    repo.try_git(&["merge", "other"]).exits(1);

    repo.try_memory(&["check"])
        .exits(1)
        .stdout
        .has("could not merge this code block");
    repo.try_git(&["commit", "-qam", "Merge"])
        .exits(1)
        .stderr
        .has("could not merge this code block");
    repo.git(&["add", "-A"]);
    repo.try_git(&["commit", "-qm", "Merge"])
        .exits(1)
        .stderr
        .has("could not merge this code block");
    repo.git(&["checkout", "other", "--", ".memory"]);
    repo.memory(&["edit", &id, "--append", "Resolved."]);
    repo.commit("Merge");
    repo.memory(&["check"]);
}

#[test]
fn another_worktrees_tracked_hook_is_not_moved_aside() {
    let repo = Repo::new();
    repo.write_script("githooks/pre-commit", "#!/bin/sh\n");
    repo.commit("Add a hook");
    repo.git(&[
        "config",
        "core.hooksPath",
        repo.root.join("githooks").to_str().unwrap(),
    ]);
    repo.git(&["worktree", "add", "-q", "../second"]);
    let second = repo.beside("second");
    let refusal = second.error("conflict", &["hooks", "install", "--yes"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    second.follow_hint(&refusal);
    assert_eq!(second.json(&["hooks", "status"])["hooks"][0]["runs"], true);
}

#[test]
fn an_earlier_hook_is_kept_unless_every_byte_is_the_same() {
    let repo = Repo::new();
    // A compiled hook is no text, and these two read alike as text.
    let [first, second] = [b"\x7fELF\xfe", b"\x7fELF\xff"];
    for hook in [first, second] {
        repo.write(".git/hooks/pre-commit", hook);
        repo.memory(&["hooks", "install"]);
    }
    let kept: Vec<Vec<u8>> = repo
        .files(".git/hooks.before-git-memory")
        .into_values()
        .map(|file| file.0)
        .collect();
    assert_eq!(kept, [second, first]);
}

#[test]
fn hook_in_place_of_hooks_is_an_error_and_a_later_versions_hook_is_not() {
    let repo = Repo::new();
    for word in ["install", "uninstall", "status"] {
        let output = repo.try_memory(&["hook", word]).exits(2);
        output.stderr.has(&format!("`git memory hooks {word}`"));
    }
    repo.try_memory(&["hook"]).exits(2);
    assert_eq!(repo.try_memory(&["hook", "post-rewrite"]).ok().all(), "");
}

#[test]
fn a_change_to_a_tracked_file_is_said_to_reach_the_team() {
    const CONFIG: &str = ".pre-commit-config.yaml";
    let repo = Repo::new();
    let hooks = |command| repo.try_memory(&["hooks", command]).ok().stderr;
    repo.commit_file(CONFIG, "repos:\n  - repo: meta\n    hooks: []\n", "Lint");
    hooks("install").has(&format!("Git tracks {CONFIG}, so committing it changes"));
    hooks("uninstall").lacks("Git tracks");

    hooks("install");
    repo.commit("Check the memory");
    let shared = repo.read(CONFIG);
    let said = hooks("uninstall");
    let (_, restore) = said.split_once("team's hooks: ").expect(&said);
    repo.run("sh", &["-c", restore.lines().next().unwrap()], b"")
        .ok();
    assert_eq!(repo.read(CONFIG), shared);

    repo.write(CONFIG, shared + "fail_fast: true\n");
    hooks("uninstall").has("git restore -p");
}
