//! What a handoff and a brief say.

use crate::harness::{Repo, Text, each, made_up_key, text};

fn on_branch() -> Repo {
    let repo = Repo::with_remote();
    repo.git(&["switch", "-qc", "ledger"]);
    repo
}

fn hand_off(repo: &Repo, flags: &[&str]) -> String {
    text(&repo.json(&[&["handoff"], flags].concat())["text"])
}

#[test]
fn a_stranger_can_resume_from_the_brief() {
    let repo = on_branch();
    repo.write(".memory/decision/postgres.md", "---\nid: 7k2m9x4q\ncreated: 2026-01-05\nanchors: [src/]\n---\n# Keep the ledger in PostgreSQL\n\nFor its transactions.\n");
    repo.work(&["Add the ledger", "Add transfers"]);
    let flags = [
        "-m",
        "Transfers work.",
        "--next",
        "Add refunds",
        "--question",
        "Which currency?",
        "--tested",
        "By hand",
        "--commit",
    ];
    let id = text(&repo.json(&[&["handoff"], &flags[..]].concat())["entry"]["id"]);
    repo.work(&["Begin refunds"]);
    repo.write("notes.txt", "");
    let commits = regex::Regex::new("(?m)^- [0-9a-f]{8} ").unwrap();
    insta::assert_snapshot!(
        commits.replace_all(&repo.memory(&["brief"]).replace(&id, "ID"), "- COMMIT ")
    );
}

#[test]
fn sixty_commits_become_a_few_lines() {
    let repo = on_branch();
    for n in 0..60 {
        let area = ["api", "store", "ui"][n % 3];
        repo.commit_file(
            &format!("src/{area}/file{n}.rs"),
            "",
            &format!("Teach the {area} trick {n}"),
        );
    }
    let written = hand_off(&repo, &[]);
    written
        .has("60 commits, by area")
        .has("- **src/store** (20): Teach the store")
        .has("- `src/ui/`: ");
    assert!(
        written
            .lines()
            .filter(|line| line.starts_with("- "))
            .count()
            <= 8,
        "{written}"
    );
}

#[test]
fn typed_words_survive_every_update() {
    let repo = on_branch();
    repo.work(&["First"]);
    let path = text(&repo.json(&["handoff"])["entry"]["path"]);
    repo.replace(&path, "- First\n", "- First\n- typed inside the block\n");
    repo.replace(
        &path,
        "## Files modified\n",
        "## My notes\n\nKeep me.\n\n## Files modified\n\nTyped above.\n",
    );
    repo.work(&["Second"]);
    let written = hand_off(&repo, &["--next", "Go on"]);
    written
        .has("- First\n- Second")
        .has("typed inside the block")
        .has("Keep me.")
        .has("Typed above.");
    assert_eq!(written.matches("- First").count(), 1);
}

#[test]
fn questions_stay_open_until_answered() {
    let repo = Repo::new();
    hand_off(
        &repo,
        &[
            "--question",
            "Which currency?",
            "--question",
            "Who signs off?",
            "--commit",
        ],
    );
    repo.work(&["More"]);
    hand_off(&repo, &["--answered", "2: the treasurer", "--commit"])
        .has("- Q1. Which currency?")
        .has("~~Q2. Who signs off?~~ Answered 2026-01-05: the treasurer");
    hand_off(&repo, &["--question", "When?", "--commit"])
        .has("- Q1. Which currency?\n- Q3. When?")
        .lacks("signs");
    repo.error("not_found", &["handoff", "--answered", "2"])
        .has("Q1 Which currency?");
    assert_eq!(repo.titles(&["list"]).len(), 1);
    assert_eq!(repo.titles(&["list", "--all"]).len(), 3);
}

#[test]
fn on_the_default_branch_only_my_commits_count() {
    let repo = Repo::with_remote();
    for n in 0..12 {
        repo.work(&[&format!("Mine {n}")]);
    }
    assert_eq!(repo.json(&["handoff", "--commit"])["covers"], 10);
    repo.git(&["push", "-q"]);
    assert_eq!(repo.json(&["handoff"])["outcome"], "nothing");
    let other = repo.teammate("other", &[]);
    other.work(&["Theirs"]);
    other.git(&["push", "-q"]);
    repo.git(&["pull", "-q", "origin", "main"]);
    repo.work(&["Mine again"]);
    assert_eq!(
        each(&repo.json(&["brief"])["since"], "subject"),
        ["Mine again", "Theirs"]
    );
    hand_off(&repo, &[])
        .has("- Mine again")
        .lacks("Theirs")
        .lacks("Mine 1");
}

#[test]
fn commands_are_run_and_words_are_only_recorded() {
    let repo = on_branch();
    let written = hand_off(
        &repo,
        &[
            "--run",
            "echo noise; exit 3",
            "--run",
            "true",
            "--tested",
            "touch proof",
        ],
    );
    written
        .has("`echo noise; exit 3` failed (exit 3)")
        .has("`true` passed (exit 0)")
        .has("touch proof (the writer's word)");
    assert!(!repo.exists("proof"));
}

#[test]
fn commit_takes_the_store_alone() {
    let repo = on_branch();
    repo.write("staged.txt", "x");
    repo.git(&["add", "staged.txt"]);
    hand_off(&repo, &["--commit"]).has("Uncommitted when this was written: `staged.txt`");
    assert_eq!(repo.git(&["status", "--porcelain"]), "A  staged.txt\n");
}

#[test]
fn a_dry_run_writes_nothing_and_private_entries_stay_out() {
    let repo = on_branch();
    repo.remember("We decided something private", &["--local"]);
    repo.commit_file(
        "a.txt",
        "",
        &format!("Use {} <!-- and [[more]]", made_up_key()),
    );
    hand_off(&repo, &["--dry-run"])
        .lacks("private")
        .lacks(&made_up_key())
        .has("Use `ghp_[redacted]` `<!--` and `[[more]]`");
    assert!(!repo.exists(".memory"));
    assert_eq!(
        repo.json(&["handoff", "--local"])["entry"]["store"],
        "local"
    );
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn on_a_terminal_it_asks_for_steps_and_offers_to_commit() {
    let repo = on_branch();
    repo.work(&["First"]);
    let session = repo
        .on_terminal(&["memory", "handoff"])
        .answer("Next step", "Add refunds")
        .answer("Next step", "");
    assert!(session.answer("Commit it?", "y").finish().0);
    assert_eq!(repo.git(&["log", "-1", "--format=%s"]), "Hand off ledger\n");
    repo.memory(&["brief"]).has("1. Add refunds");
}

#[test]
fn a_brief_keeps_to_its_budget_and_says_what_it_left_out() {
    let repo = on_branch();
    for n in 0..40 {
        repo.write(
            &format!(".memory/lesson/l{n}.md"),
            format!(
                "---\npinned: {}\n---\n# 教训 {n}\n\n{}\n",
                n < 20,
                "很长的文字".repeat(200)
            ),
        );
    }
    hand_off(&repo, &["--next", "Add refunds"]);
    for budget in [400, 1500, 6000] {
        let brief = repo.json(&["brief", "--budget", &budget.to_string()]);
        let shown = text(&brief["text"]);
        assert!(shown.has("Add refunds").has("Left out: ").len() <= budget);
        assert!(
            each(&brief["omitted"], "command").contains(&"git memory list -t lesson".to_owned())
        );
    }
}

#[test]
fn a_colleagues_steps_are_kept_and_a_late_topic_becomes_the_title() {
    let repo = on_branch();
    hand_off(&repo, &["--next", "Finish the flag", "--commit"]);
    repo.git(&["push", "-q"]);
    let other = repo.teammate("other", &["-b", "ledger"]);
    hand_off(&other, &["--next", "Write docs"]);
    hand_off(&other, &["Flags"]);
    other
        .memory(&["brief"])
        .has("## Handoff: Flags")
        .has("1. Write docs")
        .has("may be done by now: Finish the flag")
        .has("by Test User.");
}

#[test]
fn a_question_in_my_brief_can_be_answered_whoever_asked_it() {
    let repo = Repo::with_remote();
    repo.memory(&["handoff", "--question", "Which encoding?", "--commit"]);
    repo.git(&["push", "-q"]);
    let other = repo.teammate("other", &[]);
    other.git(&["switch", "-qc", "csv"]);
    other.memory(&["brief"]).has("Q1. Which encoding?");
    other.error("not_found", &["handoff", "--answered", "2"]);
    hand_off(&other, &["--answered", "1: UTF-8", "--question", "A BOM?"])
        .has("~~Q1. Which encoding? (asked by Test User in ")
        .has(": UTF-8\n- Q2. A BOM?");
}

#[test]
fn a_merged_handoff_does_not_hide_my_earlier_commits() {
    let repo = Repo::new();
    repo.memory(&["handoff", "--commit"]);
    repo.work(&["Hotfix"]);
    repo.git(&["switch", "-qc", "feature"]);
    repo.work(&["Feature"]);
    repo.memory(&["handoff", "--commit"]);
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "--no-edit", "feature"]);
    assert_eq!(each(&repo.json(&["brief"])["since"], "subject"), ["Hotfix"]);
    repo.memory(&["status"]).has("1 commit with no handoff");
}

#[test]
fn a_dropped_task_is_a_decision_and_is_news_again_when_it_is_finished() {
    let repo = Repo::new();
    repo.memory(&["task", "add", "Export"]);
    repo.memory(&["task", "done", "T1", "--drop", "-1 from support"]);
    let first = hand_off(&repo, &["--next", "--dry-run support", "--commit"]);
    let (changed, decisions) = first.split_once("## Decisions made").unwrap();
    changed.lacks("Dropped");
    decisions
        .has("- Dropped T1 Export")
        .has("1. --dry-run support");
    repo.memory(&["task", "reopen", "T1"]);
    repo.memory(&["task", "done", "T1"]);
    hand_off(&repo, &["--commit"]).has("- Finished T1 Export");
    assert_eq!(repo.json(&["handoff"])["outcome"], "nothing");
}
