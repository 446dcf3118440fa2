//! Parallel branches and parallel processes.

use crate::harness::{Repo, Text};

#[test]
fn two_offline_clones_merge_with_plain_git() {
    let first = Repo::new();
    first.write("src/other.rs", "");
    let shared = first.remember(
        "Shared",
        &[
            "-t",
            "decision",
            "-m",
            "One.\n\nTwo.",
            "--anchor",
            "src/lib.rs",
        ],
    );
    first.commit("Remember");
    first.add_remote();
    let second = first.teammate("second", &[]);
    std::thread::scope(|scope| {
        for clone in [&first, &second] {
            scope.spawn(|| {
                // The same titles at the same moment.
                let frozen = clone.with_env("GIT_MEMORY_NOW", "2026-02-01T00:00:00Z");
                for n in 0..200 {
                    frozen.remember(&format!("Note {n}"), &["--related", &shared]);
                }
                clone.memory(&["handoff", "--next", "Merge"]);
            });
        }
    });
    first.memory(&[
        "edit", &shared, "--status", "proposed", "--append", "Three.", "--commit",
    ]);
    second.memory(&[
        "edit",
        &shared,
        "--tag",
        "ledger",
        "--title",
        "Shared, renamed",
        "--anchor",
        "src/other.rs",
        "--commit",
    ]);
    first.git(&[
        "pull",
        "-q",
        "--no-rebase",
        "--no-edit",
        "../second",
        "main",
    ]);

    assert_eq!(first.titles(&["list"]).len(), 403);
    assert_eq!(first.json(&["check"])["problems"], serde_json::json!([]));
    let merged = first.read(&first.path_of(&shared));
    merged
        .has("status: proposed")
        .has("tags: [ledger]")
        .has("src/other.rs")
        .has("# Shared, renamed\n\nOne.\n\nTwo.\n\nThree.\n");
}

#[test]
fn two_statuses_for_one_entry_are_a_visible_conflict() {
    let repo = Repo::new();
    let id = repo.remember("Shared", &["--commit"]);
    repo.remember("Other", &["--commit"]);
    repo.git(&["switch", "-qc", "side"]);
    repo.memory(&["forget", &id, "--commit"]);
    repo.git(&["switch", "-q", "main"]);
    repo.memory(&["edit", &id, "--status", "proposed", "--commit"]);
    repo.try_git(&["merge", "side"]).exits(1);
    repo.try_memory(&["check"]).exits(1).stdout.has(&format!(
        "shared-{id}.md:2: error: a merge conflict's marker"
    ));
    let listed = repo.try_memory(&["list"]).ok();
    listed.stdout.has("Other");
    listed.stderr.has(&format!("shared-{id}.md:2"));
}

fn twenty(job: impl Fn(usize) + Sync) {
    std::thread::scope(|scope| {
        for n in 0..20 {
            let job = &job;
            scope.spawn(move || job(n));
        }
    });
}

#[test]
fn twenty_parallel_writers_all_land() {
    let repo = Repo::new();
    twenty(|n| drop(repo.remember(&format!("Note {n}"), &[])));
    twenty(|_| drop(repo.remember("The same note", &[])));
    assert_eq!(repo.titles(&["list"]).len(), 21);
    assert_eq!(repo.files(".memory").len(), 24);
}

#[test]
fn twenty_parallel_appends_all_land() {
    let repo = Repo::new();
    let id = repo.remember("Shared", &[]);
    twenty(|n| drop(repo.memory(&["edit", &id, "--append", &format!("Line {n}.")])));
    let file = repo.read(&repo.path_of(&id));
    for n in 0..20 {
        assert_eq!(file.matches(&format!("\nLine {n}.\n")).count(), 1, "{file}");
    }
}
