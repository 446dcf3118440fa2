//! Drafts, and the inbox in which they wait for approval.

use crate::harness::{Repo, Text, each, made_up_key, text};

const CODE: &str = "def charge():\n    return 1\n";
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
    repo.commit_file("pay.py", CODE, "Charge");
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
    repo.commit_file("pay.py", CODE, "Charge");
    let flags = ["--draft", "--pin", "--anchor", "charge"];
    let said = repo.try_memory(&[&["remember", "Disks fill"][..], &flags].concat());
    let said = said.ok().all();
    said.has(&entry).has("no draft was made").lacks("Anchored");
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

/// The file of a waiting draft.
#[track_caller]
fn file_of(repo: &Repo, id: &str) -> String {
    text(&repo.json(&["inbox", id])["drafts"][0]["path"])
}

#[test]
fn accepting_needs_approval_and_shows_all_that_it_would_do() {
    let repo = Repo::new();
    repo.commit_file("pay.py", CODE, "Charge");
    let old = repo.remember("Fees are flat", &["--forbid", "percent", "--commit"]);
    let alike = repo.remember("Zebras pay double fees today", &["--commit"]);
    let mut flags = vec!["-m", "Stripes cost.", "--pin", "--anchor", "pay.py#charge"];
    flags.extend([
        "--forbid",
        "float",
        "--supersedes",
        &old,
        "--from",
        "abcd2345",
    ]);
    let id = draft(&repo, "Zebras pay double fees", &flags);
    let drafted = repo.read(&file_of(&repo, &id));
    repo.commit_file("pay.py", &CODE.replace('1', "2"), "Charge more");

    repo.error("needs_approval", &["inbox", "--accept", &id])
        .has("    Stripes cost.")
        .has("the team shares")
        .has("in every brief")
        .has("float")
        .has("changed")
        .has("Fees are flat")
        .has("ends its rule: it forbids percent")
        .has(&alike);
    assert_eq!(repo.entry(&old)["status"], "active");

    let accepted = repo.json(&["inbox", "--accept", &id, "--yes", "--commit"]);
    assert!(accepted["commit"].is_string());
    assert_eq!(repo.read(&repo.path_of(&id)), drafted.lacks("abcd2345"));
    repo.read(&repo.path_of(&old)).has("status: superseded");
    assert_eq!(repo.verdict(&id), "changed");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert!(waiting(&repo).is_empty());
}

#[test]
fn each_draft_goes_to_the_store_that_it_was_meant_for() {
    let repo = Repo::new();
    draft(&repo, "Zulu", &[]);
    repo.wait_days(1);
    draft(&repo, "Mike", &["--local"]);
    repo.wait_days(1);
    draft(&repo, "Alpha", &["--brain"]);
    assert_eq!(repo.json(&["brain"])["exists"], false);
    assert_eq!(waiting(&repo), ["Zulu", "Mike", "Alpha"]);
    let accepted = repo.try_memory(&["inbox", "--accept", "--all", "--yes", "--json"]);
    accepted.ok().stderr.has("Created the brain");
    for (store, title) in [("project", "Zulu"), ("local", "Mike"), ("brain", "Alpha")] {
        assert_eq!(repo.titles(&["list", "--store", store]), [title]);
    }
    assert!(repo.titles(&["inbox", "--accept", "--all"]).is_empty());
}

#[test]
fn a_dismissed_draft_is_not_drafted_again_and_can_be_brought_back() {
    let repo = Repo::new();
    let id = draft(&repo, "Clocks drift", &[]);
    let dismissed = repo.try_memory(&["inbox", "--dismiss", &id[..4]]).ok();
    let again = repo.json(&["remember", "Clocks drift", "--draft"]);
    assert_eq!(again["draft"], "dismissed");
    assert!(waiting(&repo).is_empty());
    repo.memory(&["inbox", "--dismissed"]).has("Clocks drift");
    repo.error("not_found", &["inbox", "--accept", &id, "--yes"])
        .has("--restore");
    repo.follow_hint(&dismissed.stderr);
    assert_eq!(waiting(&repo), ["Clocks drift"]);
}

#[test]
fn flags_that_make_no_sense_together_are_refused() {
    let repo = Repo::new();
    let id = draft(&repo, "Clocks drift", &[]);
    for flags in [
        &["--accept"][..],
        &["--dismiss"],
        &["--accept", &id, "--all"],
        &["--accept", "--dismiss", &id],
        &["--accept", "--dismissed", "--all"],
        &["--dismiss", &id, "--commit"],
        &["--commit"],
    ] {
        repo.error("usage", &[&["inbox"], flags].concat());
    }
    repo.error("not_found", &["inbox", "--dismiss", &id, "nothing"]);
    assert_eq!(waiting(&repo), ["Clocks drift"]);
}

#[test]
fn a_draft_is_edited_like_an_entry_and_other_commands_point_to_the_inbox() {
    let repo = Repo::new();
    let old = repo.remember("Clocks are right", &[]);
    let id = draft(&repo, "Clocks drift", &["-t", "issue"]);
    for command in ["show", "forget"] {
        repo.follow_hint(repo.error("not_found", &[command, &id]).has("inbox"));
    }
    repo.error("not_found", &["edit", &id, "--pin", "--commit"])
        .has("draft");
    repo.error("secret", &["edit", &id, "-m", &made_up_key()]);
    repo.memory(&[
        "edit",
        &id,
        "-t",
        "lesson",
        "--title",
        "Time slips",
        "--supersedes",
        &old,
    ]);
    assert_eq!(repo.entry(&old)["status"], "active");
    repo.with_env("GIT_EDITOR", "echo 'Use NTP.' >>")
        .memory(&["inbox", "--edit", &id]);

    repo.memory(&["inbox", "--accept", &id, "--yes"]);
    repo.read(&format!(".memory/lesson/time-slips-{id}.md"))
        .has("Use NTP.")
        .lacks("type:");
}

#[test]
fn an_interrupted_acceptance_is_finished_and_overwrites_nothing() {
    let repo = Repo::new();
    let id = draft(&repo, "Clocks drift", &[]);
    let file = file_of(&repo, &id);
    let drafted = repo.read(&file);
    for _ in 0..2 {
        repo.memory(&["inbox", "--accept", &id, "--yes"]);
        assert!(waiting(&repo).is_empty());
        repo.write(&file, &drafted);
    }
    repo.memory(&["edit", &id, "-m", "Since then."]);
    repo.follow_hint(&repo.error("conflict", &["inbox", "--accept", &id, "--yes"]));
    assert_eq!(repo.titles(&["list"]), ["Clocks drift"]);
    assert_eq!(repo.entry(&id)["body"], "Since then.");
}

#[test]
fn a_draft_stays_if_its_entry_cannot_be_written() {
    let repo = Repo::new();
    let old = repo.remember("Clocks are right", &[]);
    draft(&repo, "Disks fill", &[]);
    let id = draft(&repo, "Clocks drift", &["--supersedes", &old]);
    repo.memory(&["forget", &old, "--purge", "--yes"]);
    repo.memory(&["inbox", &id]).has("which is not here");
    repo.error("not_found", &["inbox", "--accept", "--all", "--yes"])
        .has("inbox --edit");
    repo.write(".memory/config.yaml", "format: 99\n");
    repo.error(
        "newer_format",
        &["inbox", "--accept", "disks-fill", "--yes"],
    );
    assert_eq!(waiting(&repo).len(), 2);
}

#[test]
fn what_was_remembered_while_a_draft_waited_gets_what_the_draft_adds() {
    let repo = Repo::new();
    repo.commit_file("pay.py", CODE, "Charge");
    let flags = ["--anchor", "pay.py#charge", "--tag", "fees"];
    let id = draft(&repo, "Fees are flat", &flags);
    let entry = repo.remember("Fees are flat", &[]);
    let accepted = repo.json(&["inbox", "--accept", &id, "--yes"])["entry"].take();
    assert_eq!(text(&accepted["id"]), entry);
    assert_eq!(accepted["tags"][0], "fees");
    assert_eq!(repo.verdict(&entry), "fresh");
}

#[test]
fn a_damaged_draft_is_named_and_can_be_mended_or_dismissed() {
    let repo = Repo::new();
    let ids = ["One", "Two", "Three"].map(|title| draft(&repo, title, &[]));
    repo.write(&file_of(&repo, &ids[0]), "");
    repo.replace(
        &file_of(&repo, &ids[1]),
        "status: active",
        "status: [active",
    );
    repo.memory(&["inbox"]).has(&format!("{}  damaged", ids[0]));
    assert_eq!(repo.json(&["status"])["drafts"], 3);
    repo.error("invalid", &["inbox", "--accept", &ids[0], "--yes"]);
    let accepted = repo.try_memory(&["inbox", "--accept", "--all", "--yes"]);
    accepted.ok().stderr.has(&ids[0]);

    repo.memory(&["inbox", "--dismiss", &ids[0]]);
    repo.with_env("GIT_EDITOR", "sed -i.bak 's/.active/ active/'")
        .memory(&["inbox", "--edit", &ids[1]]);
    assert_eq!(waiting(&repo), ["Two"]);
    assert_eq!(repo.json(&["status"])["drafts"], 1);
}

#[test]
fn status_and_brief_give_the_number_and_nothing_else() {
    let repo = Repo::new();
    for command in ["status", "brief"] {
        repo.memory(&[command]).lacks("Inbox");
        assert!(repo.json(&[command]).get("drafts").is_none());
    }
    assert!(!repo.exists(INBOX));
    draft(&repo, "Clocks drift", &["--pin"]);
    draft(&repo, "Disks fill", &["--local"]);
    for command in ["status", "brief"] {
        repo.memory(&[command]).has("2 drafts").lacks("Clocks");
        assert_eq!(repo.json(&[command])["drafts"], 2);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn an_inbox_that_cannot_be_listed_is_not_called_empty() {
    let repo = Repo::new();
    draft(&repo, "Clocks drift", &[]);
    let locked_out = repo.unprivileged(&[INBOX]);
    let tray = format!("{INBOX}/waiting/project");
    repo.run("chmod", &["000", &tray], b"").ok();
    locked_out.error("io", &["inbox"]);
    assert_eq!(locked_out.json(&["status"]).get("drafts"), Some(&().into()));
    repo.run("chmod", &["755", &tray], b"").ok();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn each_key_settles_one_draft() {
    let repo = Repo::new();
    for title in ["Alpha", "Bravo", "Charlie", "Delta", "Echo"] {
        draft(&repo, title, &["-m", &format!("The claim of {title}.")]);
        repo.wait_days(1);
    }
    let (succeeded, screen) = repo
        .with_env("GIT_EDITOR", "echo 'And more.' >>")
        .on_terminal(&["memory", "inbox", "--commit"])
        .answer("(1/5)", "")
        .answer("(1/5)", "a")
        .answer("(2/5)", "e")
        .answer("(2/5)", "a")
        .answer("(3/5)", "d")
        .answer("(4/5)", "s")
        .answer("(5/5)", "q")
        .finish();
    assert!(succeeded, "{screen}");
    screen
        .has("skip it for now")
        .has("The claim of Echo.")
        .has("    And more.")
        .has("Accepted 2 drafts, dismissed 1, and 2 left.");
    assert_eq!(waiting(&repo), ["Delta", "Echo"]);
    assert_eq!(repo.titles(&["list"]), ["Bravo", "Alpha"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn a_draft_that_changes_while_the_user_is_asked_is_shown_again() {
    let repo = Repo::new();
    let id = draft(&repo, "Clocks drift", &[]);
    let asking = repo.on_terminal(&["memory", "inbox"]).press("(1/1)", "");
    repo.memory(&["remember", "Clocks drift", "--draft", "--pin"]);
    let (_, screen) = asking.answer("", "a").press("(1/1)", "\x04").finish();
    screen.has("changed in the meantime").has("in every brief");
    repo.error("not_found", &["show", &id]);
}

#[test]
fn the_anchors_that_are_suggested_for_a_draft_can_be_taken() {
    let repo = Repo::new();
    repo.commit_file("pay.py", CODE, "Charge");
    let said = repo.json(&["remember", "`charge()` must not round", "--draft"]);
    assert_eq!(said["suggested_anchors"][0], "pay.py#charge");
    let id = text(&said["entry"]["id"]);
    let edited = repo.try_memory(&["edit", &id, "--anchor", "auto"]).ok();
    edited.stderr.has("Anchored to pay.py#charge");
    repo.memory(&["inbox", &id]).has("pay.py#charge (fresh)");
}

#[test]
fn a_commit_names_the_entries_that_go_with_the_accepted_ones() {
    let repo = Repo::new();
    repo.remember("Written earlier", &[]);
    repo.memory(&["remember", "Wanted", "--draft"]);
    let printed = repo
        .try_memory(&["inbox", "--accept", "--all", "--yes", "--commit"])
        .ok();
    printed
        .stderr
        .has("other changes: .memory/context/written-earlier")
        .lacks("context/wanted");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix permissions")]
fn a_sandbox_that_cannot_write_in_gits_folder_is_told_what_to_do() {
    let sandboxed = Repo::new().unprivileged(&[".git"]);
    sandboxed
        .error("io", &["remember", "Wanted", "--draft"])
        .has("memory_remember");
}
