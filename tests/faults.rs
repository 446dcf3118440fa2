//! Kills, full disks, crowds and interrupts, with nothing lost.

use std::process::{ExitStatus, Stdio};

use crate::harness::{BINARY, Repo, Text, each};

#[cfg(unix)]
fn was_killed(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGKILL)
}

/// `Child::kill` gives this status, and a command that fails by itself gives a higher one.
#[cfg(windows)]
fn was_killed(status: ExitStatus) -> bool {
    status.code() == Some(1)
}

#[test]
fn five_hundred_killed_writers_leave_whole_files() {
    let repo = Repo::new();
    let id = repo.remember("Shared", &["--commit"]);
    let started = std::time::Instant::now();
    repo.run(BINARY, &["edit", &id, "--append", "Begin."], b"")
        .ok();
    let whole_run = started.elapsed();

    let mut finished = Vec::new();
    for n in 0..500u32 {
        let line = format!("Line {n}.");
        let args = if n % 2 == 0 {
            ["edit", &id, "--append", &line]
        } else {
            ["remember", &line, "-m", "Whole."]
        };
        let mut command = repo.command(BINARY, &args);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        // However slow the machine is, some writers of each kind are left to finish.
        let is_spared = n % 25 == 24;
        if !is_spared {
            // The moments are spread evenly over a run, and a little past its end.
            std::thread::sleep(whole_run * (n * 37 % 100) / 70);
            child.kill().unwrap();
        }
        let status = child.wait().unwrap();
        if status.success() {
            finished.push(line);
        } else {
            assert!(was_killed(status), "{args:?}: {status}");
        }
    }
    assert!((20..500).contains(&finished.len()), "{}", finished.len());

    for changed in repo.git(&["status", "--porcelain", "-uall"]).lines() {
        assert!(changed.ends_with(".md"), "{changed}");
    }
    assert_eq!(repo.json(&["check"])["problems"], serde_json::json!([]));
    let entries = repo.json(&["list", "--full"])["entries"].take();
    for body in each(&entries, "body") {
        let is_shared = body.starts_with("Begin.") && body.ends_with('.');
        assert!(is_shared || body == "Whole.", "{body}");
    }
    let everything = entries.to_string();
    for line in finished {
        everything.has(&line);
    }
    repo.remember("No lock is left", &[]);
}

#[test]
fn fifty_readers_and_writers_at_once() {
    let repo = Repo::new();
    let id = repo.remember("Shared ledger", &[]);
    let run = |n: usize| {
        let line = format!("Line {n}.");
        let (args, expected): (&[&str], _) = match n % 5 {
            0 => (&["remember", &line], format!("/line-{n}-")),
            1 => (&["edit", &id, "--append", &line], id.clone()),
            2 => (&["recall", "ledger"], "Shared ledger".to_owned()),
            3 => (&["brief"], "Where we are".to_owned()),
            _ => (&["reindex"], "Indexed".to_owned()),
        };
        let said = repo.try_memory(args).ok().all();
        said.has(&expected).lacks("warning");
    };
    std::thread::scope(|scope| {
        for n in 0..50 {
            scope.spawn(move || run(n));
        }
    });
    assert_eq!(repo.titles(&["list"]).len(), 11);
    assert_eq!(repo.read(&repo.path_of(&id)).matches("Line").count(), 10);
}

/// A limit on the size of files fails a write halfway, as a full disk does.
#[test]
#[cfg_attr(windows, ignore = "needs ulimit")]
fn a_write_that_fails_halfway_keeps_the_old_file() {
    let repo = Repo::new();
    let id = repo.remember("Shared ledger", &["--commit"]);
    let cramped = |args: &[&str]| {
        let script = "trap '' XFSZ; ulimit -f 4; exec git memory \"$@\"";
        repo.run("sh", &[&["-c", script, "sh"], args].concat(), b"")
    };
    cramped(&["edit", &id, "--append", &"word ".repeat(2000)])
        .exits(3)
        .stderr
        .has("cannot write .memory/context/shared");
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
    cramped(&["recall", "ledger"])
        .ok()
        .stdout
        .has("Shared ledger");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn a_read_only_store_is_read_and_says_why_it_is_not_written() {
    let repo = Repo::new();
    let id = repo.remember("Shared ledger", &[]);
    let user = repo.unprivileged(&[".memory"]);
    user.error("io", &["edit", &id, "--append", "More."])
        .has("permissions");
    assert_eq!(user.titles(&["recall", "ledger"]), ["Shared ledger"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn an_interrupt_at_any_prompt_changes_nothing() {
    let repo = Repo::new();
    repo.write(".serena/memories/note.md", "Text.");
    repo.write("gone.txt", "");
    let id = repo.remember("Entry", &["--anchor", "gone.txt"]);
    std::fs::remove_file(repo.root.join("gone.txt")).unwrap();
    repo.memory(&["brain", "init"]);
    let state = || {
        (
            repo.files(""),
            repo.files("../home"),
            repo.files(".git/hooks"),
        )
    };
    let before = state();
    let prompts: [(&[&str], &str); 8] = [
        (&["init"], "[y/N]"),
        (&["handoff"], "Next step"),
        (&["forget", &id, "--purge"], "Delete?"),
        (&["import"], "Import them?"),
        (&["setup", "claude"], "Make these changes?"),
        (&["promote", &id], "Promote it?"),
        (&["consolidate"], "Apply it?"),
        (&["brain", "scan", "."], "[S]kip?"),
    ];
    for (args, prompt) in prompts {
        let terminal = repo.on_terminal(&[&["memory"], args].concat());
        let (succeeded, screen) = terminal.press(prompt, "\u{3}").finish();
        assert!(!succeeded, "{args:?}: {screen}");
        assert_eq!(state(), before, "{args:?}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs ulimit")]
fn input_past_a_limit_is_refused_in_little_memory_and_time() {
    let repo = Repo::new();
    repo.write(
        ".memory/lesson/deep.md",
        format!("---\na: {}\n---\n", "[".repeat(60_000)),
    );
    // Each alias doubles the one before.
    let mut aliases = "a0: &a0 [x]\n".to_owned();
    for n in 1..40 {
        aliases += &format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1);
    }
    repo.write(".memory/lesson/bomb.md", format!("---\n{aliases}---\n"));
    std::fs::File::create(repo.root.join(".memory/lesson/huge.md"))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    let capped = |line: &str| repo.run_within(300, line, b"");
    capped("git memory check")
        .exits(1)
        .stdout
        .has("deep.md:2")
        .has("alias")
        .has("1 MiB");
    capped("git memory remember x -F - < /dev/zero")
        .exits(3)
        .stderr
        .has("1 MiB");
}
