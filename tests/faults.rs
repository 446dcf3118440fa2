//! Kills, full disks, crowds and interrupts, with nothing lost.

use std::process::Stdio;

use crate::harness::{BINARY, Repo, Text, each};

#[test]
fn five_hundred_killed_writers_leave_whole_files() {
    let repo = Repo::new();
    let id = repo.remember("Shared", &["--commit"]);
    let started = std::time::Instant::now();
    repo.run(BINARY, &["edit", &id, "--append", "Begin."], b"")
        .ok();
    let (whole_run, mut finished) = (started.elapsed(), Vec::new());
    for n in 0..500u32 {
        let line = format!("Line {n}.");
        let args = if n % 2 == 0 {
            ["edit", &id, "--append", &line]
        } else {
            ["remember", &line, "-m", "Whole."]
        };
        let mut child = repo
            .command(BINARY, &args)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run * (n * 37 % 100) / 70);
        child.kill().unwrap();
        finished.extend(child.wait().unwrap().success().then_some(line));
    }
    assert!(
        repo.git(&["status", "--porcelain", "-uall"])
            .lines()
            .all(|line| line.ends_with(".md"))
    );
    assert_eq!(repo.json(&["check"])["problems"], serde_json::json!([]));
    let entries = repo.json(&["list", "--full"])["entries"].take();
    assert!(
        each(&entries, "body")
            .iter()
            .all(|body| body == "Whole." || body.starts_with("Begin.") && body.ends_with('.'))
    );
    let all = entries.to_string();
    assert!(finished.iter().all(|line| all.contains(line)));
    repo.remember("No lock is left", &[]);
}

#[test]
fn fifty_readers_and_writers_at_once() {
    let repo = Repo::new();
    let id = repo.remember("Shared ledger", &[]);
    std::thread::scope(|scope| {
        for n in 0..50 {
            let (repo, id, line) = (&repo, &id, format!("Line {n}."));
            scope.spawn(move || {
                let commands = [
                    &["remember", &line][..],
                    &["edit", id, "--append", &line],
                    &["recall", "ledger"],
                    &["brief"],
                    &["reindex"],
                ];
                repo.try_memory(commands[n % 5])
                    .ok()
                    .all()
                    .lacks("warning")
                    .has(["", "Shared", "Shared", "Where", "Indexed"][n % 5]);
            });
        }
    });
    assert_eq!(
        (
            repo.titles(&["list"]).len(),
            repo.read(&repo.path_of(&id)).matches("Line").count()
        ),
        (11, 10)
    );
}

/// A limit on the size of files fails a write halfway, as a full disk does.
#[test]
fn a_write_that_fails_halfway_keeps_the_old_file() {
    let repo = Repo::new();
    let id = repo.remember("Shared ledger", &["--commit"]);
    let cramped = |args: &[&str]| {
        repo.run(
            "sh",
            &[
                &[
                    "-c",
                    "trap '' XFSZ; ulimit -f 4; exec git memory \"$@\"",
                    "sh",
                ],
                args,
            ]
            .concat(),
            b"",
        )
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
fn a_read_only_store_is_read_and_says_why_it_is_not_written() {
    let repo = Repo::new();
    let id = repo.remember("Shared ledger", &[]);
    let user = repo.unprivileged(&[".memory"]);
    user.error("io", &["edit", &id, "--append", "More."])
        .has("permissions");
    assert_eq!(user.titles(&["recall", "ledger"]), ["Shared ledger"]);
}

#[test]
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
        assert!(
            !repo
                .on_terminal(&[&["memory"], args].concat())
                .press(prompt, "\u{3}")
                .finish()
                .0
        );
        assert_eq!(state(), before, "{args:?}");
    }
}

#[test]
fn input_past_a_limit_is_refused_in_little_memory_and_time() {
    let repo = Repo::new();
    repo.write(
        ".memory/lesson/deep.md",
        format!("---\na: {}\n---\n", "[".repeat(60_000)),
    );
    repo.write(
        ".memory/lesson/bomb.md",
        format!(
            "---\na0: &a0 [x]\n{}---\n",
            (1..40)
                .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
                .collect::<String>()
        ),
    );
    std::fs::File::create(repo.root.join(".memory/lesson/huge.md"))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    let capped = |line: &str| {
        repo.with_env("RAYON_NUM_THREADS", "2").run(
            "sh",
            &["-c", &format!("ulimit -d 300000; ulimit -t 20; {line}")],
            b"",
        )
    };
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
