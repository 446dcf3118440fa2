//! A warm cache must give what none would.

use std::fs;

use proptest::prelude::*;

use crate::harness::{Repo, Text, for_any};

const WORDS: [&str; 6] = ["ledger", "ledges", "refund", "kernel", "kennel", "socket"];

#[derive(Clone, Debug)]
enum Step {
    /// Every text has the same size, and a rewrite keeps the file's modification time.
    Write {
        file: usize,
        words: [usize; 3],
        supersedes: usize,
    },
    Break(usize),
    Delete(usize),
    Commit(usize),
    Switch,
    Rewind,
}

fn step() -> impl Strategy<Value = Step> {
    let write = (0..5usize, [0..6usize, 0..6, 0..6], 0..10usize);
    prop_oneof![
        6 => write.prop_map(|(file, words, supersedes)| Step::Write { file, words, supersedes }),
        1 => (0..5usize).prop_map(Step::Break),
        2 => (0..5usize).prop_map(Step::Delete),
        2 => (0..6usize).prop_map(Step::Commit),
        2 => Just(Step::Switch),
        1 => Just(Step::Rewind),
    ]
}

fn take(repo: &Repo, step: &Step) {
    let path = |file: &usize| format!(".memory/lesson/n{file}.md");
    match step {
        Step::Write {
            file,
            words,
            supersedes,
        } => {
            let (full, [title, first, second]) =
                (repo.root.join(path(file)), words.map(|word| WORDS[word]));
            let modified = full.metadata().and_then(|found| found.modified());
            repo.write(
                &path(file),
                format!(
                    "---\nid: n{file}\nsupersedes: [n{supersedes}]\n---\n\
                     # {title}\n\n{first} {second}\n"
                ),
            );
            if let Ok(time) = modified {
                fs::File::options()
                    .write(true)
                    .open(&full)
                    .unwrap()
                    .set_modified(time)
                    .unwrap();
            }
        }
        Step::Break(file) => repo.write(&path(file), "---\n[\n---\n"),
        Step::Delete(file) => drop(fs::remove_file(repo.root.join(path(file)))),
        Step::Commit(word) => drop(repo.commit(WORDS[*word])),
        Step::Switch => drop(repo.git(&["switch", "-q", "--discard-changes", "-"])),
        Step::Rewind => drop(repo.try_git(&["reset", "-q", "--hard", "HEAD~"])),
    }
}

fn assert_same_as_with_no_cache(repo: &Repo) {
    let answers = || {
        [
            &["recall", "ledger kernle socket", "--json"][..],
            &["list", "--all"],
        ]
        .map(|args| repo.try_memory(args).ok().all())
    };
    let (cache, aside) = (
        repo.root.join(".git/memory-cache"),
        repo.root.join(".git/aside"),
    );
    let warm = answers();
    fs::rename(&cache, &aside).unwrap();
    assert_eq!(warm, answers());
    fs::remove_dir_all(&cache)
        .and_then(|()| fs::rename(&aside, &cache))
        .unwrap();
}

#[test]
fn answers_do_not_depend_on_the_cache() {
    for_any(10, prop::collection::vec(step(), 10..20), |steps| {
        let repo = Repo::new();
        repo.git(&["switch", "-qc", "side"]);
        for step in &steps {
            take(&repo, step);
            assert_same_as_with_no_cache(&repo);
        }
    });
}

#[test]
fn a_settled_file_that_is_rewritten_with_its_old_size_and_time_is_seen() {
    let repo = Repo::new();
    take(
        &repo,
        &Step::Write {
            file: 0,
            words: [0; 3],
            supersedes: 9,
        },
    );
    // Until then the cache does not trust a file's metadata at all.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    assert_eq!(repo.titles(&["recall", "ledger"]), ["ledger"]);
    take(
        &repo,
        &Step::Write {
            file: 0,
            words: [2; 3],
            supersedes: 9,
        },
    );
    assert_eq!(repo.titles(&["recall", "refund"]), ["refund"]);
}

#[test]
fn a_large_store_is_answered_while_it_is_checked_and_again_if_it_has_changed() {
    let repo = Repo::new();
    // Long texts of distinct words make a large cache from few files.
    for file in 0..100 {
        let words: String = (0..1500).map(|n| format!("w{file}x{n} ")).collect();
        repo.write(
            &format!(".memory/context/{file}.md"),
            format!("# Note\n\n{words}"),
        );
    }
    repo.write(".memory/lesson/a.md", "# Lock the ledger\n");
    repo.write(".memory/lesson/broken.md", "---\nid: [\n---\n# Broken\n");
    std::thread::sleep(std::time::Duration::from_millis(2100));
    repo.memory(&["list"]);
    let logged = repo.with_env("GIT_MEMORY_LOG", "debug");
    let said = |args: &[&str]| logged.try_memory(args).ok().all();
    let again = "the answer is worked out again";
    for command in [&["recall", "ledger"][..], &["brief"]] {
        let settled = said(command);
        settled.has("Lock the ledger").lacks(again);
        assert_eq!(
            settled.matches("warning: .memory/lesson/broken.md").count(),
            1
        );
    }

    repo.write(".memory/lesson/b.md", "# Sort the ledger\n");
    said(&["recall", "ledger"])
        .has("Sort the ledger")
        .has(again);
    fs::remove_file(repo.root.join(".memory/lesson/a.md")).unwrap();
    repo.remember("Audit the ledger", &["--local", "-t", "lesson"]);
    repo.write(".memory/lesson/broken.md", "# Mended\n");
    said(&["brief"])
        .has("Audit the ledger")
        .has("Mended")
        .lacks("Lock the")
        .lacks("warning");
}

fn with_ledger() -> Repo {
    let repo = Repo::new();
    repo.remember("Keep the ledger", &["--local"]);
    repo.remember("Lock the ledger", &[]);
    repo.memory(&["list"]);
    repo
}

fn alter_cache(repo: &Repo, sql: &str) {
    let file = repo.root.join(".git/memory-cache/entries.db");
    let db = rusqlite::Connection::open(file).unwrap();
    db.execute_batch(sql).unwrap();
}

#[test]
fn what_another_build_cached_is_not_used() {
    let repo = with_ledger();
    alter_cache(&repo, "UPDATE files SET status = 'archived'");
    assert!(repo.titles(&["list"]).is_empty(), "the cache is not read");
    alter_cache(&repo, "PRAGMA user_version = 7");
    assert_eq!(repo.titles(&["list"]).len(), 2);
}

#[test]
fn a_value_that_we_cannot_have_cached_rebuilds_the_cache() {
    let repo = with_ledger();
    repo.memory(&["forget", "lock-the-ledger"]);
    let answers = || [repo.memory(&["list"]), repo.memory(&["list", "--all"])];
    let expected = answers();
    for damage in [
        "UPDATE files SET status = 'x'",
        "UPDATE files SET scope = 'x'",
        "UPDATE files SET dated = 1 << 62",
        "UPDATE buckets SET sums = x'00'",
    ] {
        alter_cache(&repo, damage);
        let logged = repo.with_env("GIT_MEMORY_LOG", "debug");
        logged.try_memory(&["list"]).ok().stderr.has("rebuilding");
        assert_eq!(answers(), expected, "{damage}");
    }
}

#[test]
fn the_tag_that_a_type_implies_is_asked_only_of_that_type() {
    let repo = Repo::new();
    repo.remember("Ledger lesson", &["-t", "lesson"]);
    repo.remember("Ledger layers", &["-t", "architectural-decision"]);
    repo.remember("Ledger colour", &["-t", "decision"]);
    repo.remember("Ledger history", &["--tag", "architecture"]);
    for command in [&["list"][..], &["recall", "ledger"]] {
        let titles = |types| {
            let mut titles = repo.titles(&[command, &["-t", types]].concat());
            titles.sort();
            titles
        };
        assert_eq!(
            titles("lesson,architectural-decision"),
            ["Ledger layers", "Ledger lesson"]
        );
        assert_eq!(
            titles("architectural-decision,decision"),
            ["Ledger colour", "Ledger layers"]
        );
    }
}
