//! The manual says what the binary does.

use std::path::Path;

use regex::Regex;

use crate::harness::console::{Streams, blocks, page};
use crate::harness::{Repo, Text, has_program};

#[test]
fn the_readmes_transcript_is_real() {
    let repo = Repo::new();
    repo.commit_file(
        "src/ledger.py",
        "def append(entry):\n    return retry(write, entry, times=3)\n",
        "Add the ledger",
    );
    repo.git(&["switch", "-qc", "refunds"]);
    repo.follow(&blocks(&page("README.md"))[0], Streams::Stdout);
}

/// Run it with `INSTA_UPDATE=always` to write the page afresh.
#[test]
fn the_command_reference_is_the_help() {
    let (repo, listed) = (
        Repo::empty(&[]),
        Regex::new(r"(?m)^  ([a-z]+) +[A-Z]").unwrap(),
    );
    let (mut page, mut pending) = (
        "# Commands\n\nThis page is generated from `git memory help --all` and each command's help. \
         `observe` is the earlier name of\n`outcomes record`, and still works.\n".to_owned(),
        vec![String::new()],
    );
    while let Some(command) = pending.pop() {
        let help = match command.as_str() {
            "" => repo.memory(&["help", "--all"]),
            _ => repo.memory(&Vec::from_iter(command.split_whitespace().chain(["-h"]))),
        };
        help.has("\nExamples:\n  # ");
        let own = help.lines().filter(|line| {
            command.is_empty() || !line.contains("--json  ") && !line.contains("-h, --help  ")
        });
        let own = own
            .map(|line| line.trim_end().to_owned() + "\n")
            .collect::<String>();
        page += &format!(
            "\n## git memory{command}\n\n```\n{}\n```\n",
            own.replace("Options:\n\n", "").trim_end()
        );
        let below: Vec<String> = listed
            .captures_iter(&help)
            .filter(|found| &found[1] != "help")
            .map(|found| format!("{command} {}", &found[1]))
            .collect();
        pending.extend(below.into_iter().rev());
    }
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/commands.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&file, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).unwrap() == page,
        "docs/commands.md is out of date"
    );
}

#[test]
fn the_help_fits_one_screen_and_leads_to_the_rest() {
    let repo = Repo::empty(&[]);
    let help = repo.memory(&["help"]);
    assert!(help.lines().count() < 24, "{help}");
    help.has("  recall ")
        .has("git memory help --all")
        .lacks("  reindex ");
    assert_eq!(repo.memory(&["-h"]), help);
    assert_eq!(repo.run("git-memory", &["--help"], b"").ok().stdout, help);

    let all = repo.memory(&["help", "--all"]);
    all.has("  reindex ").lacks("observe");
    for line in help.lines().chain(all.lines()) {
        assert!(line.len() <= 80, "{line}");
    }
    for words in [
        ["help", "task", "done"],
        ["task", "help", "done"],
        ["task", "done", "--help"],
    ] {
        repo.memory(&words).has("  git memory task done M2-T3");
    }
}

#[test]
fn bash_completes_after_git_memory() {
    if has_program("bash") {
        // The variables that git's own completion script sets.
        let script = r#"eval "$(git memory completions bash)"; words=(git -C . memory task do); cword=5 __git_cmd_idx=3 cur=do prev=task
                        _git_memory; echo "${COMPREPLY[@]}""#;
        assert_eq!(
            Repo::empty(&[])
                .run("bash", &["-c", script], b"")
                .ok()
                .stdout,
            "done\n"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn man_pages_are_installed_where_man_looks() {
    let repo = Repo::empty(&[]);
    repo.unprivileged(&[".git"]).memory(&["man", "--install"]);
    repo.read("../share/man/man1/git-memory.1")
        .has(".TH git-memory 1");
    repo.read("../share/man/man1/git-memory-task-done.1")
        .has("decision");
}

#[test]
fn help_forgives_flags_and_suggests_a_near_name() {
    let repo = Repo::empty(&[]);
    let of_recall = repo.memory(&["help", "recall"]);
    assert_eq!(repo.memory(&["help", "--all", "recall"]), of_recall);
    assert_eq!(repo.memory(&["help", "-h"]), repo.memory(&["help"]));
    let mistyped = repo.try_memory(&["help", "recal"]).exits(2);
    mistyped.stderr.has("recall");
}
