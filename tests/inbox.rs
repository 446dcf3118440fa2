//! Drafts, and the inbox in which they wait for approval.

use crate::harness::{Repo, Text, each, made_up_key, text};

const INBOX: &str = ".git/memory-inbox";

/// Returns the draft's id.
#[track_caller]
fn draft(repo: &Repo, title: &str, flags: &[&str]) -> String {
    repo.remember(title, &[&["--draft"], flags].concat())
}

#[track_caller]
fn waiting(repo: &Repo) -> Vec<String> {
    each(&repo.json(&["inbox"])["drafts"], "title")
}

#[test]
fn a_draft_has_no_effect_until_it_is_accepted() {
    let repo = Repo::new();
    repo.commit_file("pay.py", "def charge():\n    return 1\n", "Charge");
    let old = repo.remember("Fees are flat", &["--commit"]);
    let flags = [
        "--pin",
        "--anchor",
        "pay.py",
        "--forbid",
        "float",
        "--supersedes",
        &old,
    ];
    let said =
        repo.try_memory(&[&["remember", "Zebras pay double", "--draft"], &flags[..]].concat());
    said.ok().all().has(INBOX).has("waits in the inbox");

    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
    assert!(!repo.exists(".git/memory-local"));
    assert_eq!(repo.entry(&old)["status"], "active");
    repo.write("pay.py", "def charge():\n    return float(1)\n");
    for command in [
        &["list", "--all"][..],
        &["recall", "pay double"],
        &["brief"],
        &["why", "pay.py"],
        &["export"],
        &["stale"],
        &["review", "--fail-on", "rules"],
    ] {
        repo.memory(command).lacks("Zebras");
    }
    assert_eq!(waiting(&repo), ["Zebras pay double"]);
}

#[test]
fn a_draft_is_validated_like_an_entry_and_a_refusal_leaves_nothing() {
    let repo = Repo::new();
    let refused = |code, flags: &[&str]| {
        repo.error(code, &[&["remember", "Keys", "--draft"], flags].concat())
    };
    refused("secret", &["-m", &made_up_key(), "--from", "abcd2345"]);
    refused("not_found", &["--anchor", "nowhere.py#f"]);
    refused("usage", &["--commit"]);
    refused("invalid", &["--from", "../../x"]).has("not the id of a candidate");
    assert!(waiting(&repo).is_empty());
    assert!(!repo.exists(INBOX));
}

#[test]
fn a_repeat_makes_no_second_draft() {
    let repo = Repo::new();
    let first = draft(&repo, "Clocks drift", &[]);
    let again = repo.json(&["remember", "Clocks drift", "--draft", "--tag", "time"]);
    assert_eq!(text(&again["entry"]["id"]), first);
    assert_eq!(again["entry"]["tags"][0], "time");
    assert_eq!(
        (&again["created"], &again["draft"]),
        (&false.into(), &"waiting".into())
    );

    let entry = repo.remember("Disks fill", &[]);
    let said = repo.try_memory(&["remember", "Disks fill", "--draft", "--pin"]);
    said.ok().all().has(&entry).has("no draft was made");
    assert_eq!(repo.entry(&entry)["pinned"], false);
    assert_eq!(waiting(&repo), ["Clocks drift"]);
}

#[test]
fn parallel_writers_in_several_worktrees_lose_nothing() {
    let repo = Repo::new();
    repo.work(&["Start"]);
    repo.git(&["worktree", "add", "-q", "../other"]);
    let script = "for n in 1 2 3 4 5 6; do
        git memory remember --draft \"Note $n\" --from aaaaaaa$n &
        git -C ../other memory remember --draft 'The same' --from bbbbbbb$n &
    done; wait";
    repo.run("sh", &["-c", script], b"")
        .ok()
        .all()
        .lacks("error");
    assert_eq!(waiting(&repo.beside("other")).len(), 7);
    assert_eq!(repo.files(&format!("{INBOX}/settled")).len(), 12);
}
