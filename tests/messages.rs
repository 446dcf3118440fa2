//! Messages that a newcomer has to be able to act on.

use crate::harness::{Repo, Text, each, made_up_key, text};

#[test]
#[cfg_attr(windows, ignore = "it needs a Unix terminal")]
fn a_no_is_not_a_failure_and_a_missing_terminal_asks_for_approval() {
    let repo = Repo::new();
    let id = repo.remember("Fees are flat", &[]);
    let line = format!("alias.purge=!git memory forget {id} --purge; echo exit $?");
    let asked = repo.on_terminal(&["-c", &line, "purge"]);
    let (_, shown) = asked.answer("Delete?", "n").finish();
    shown
        .has("Nothing was changed.")
        .has("exit 4")
        .lacks("error")
        .lacks("--yes");
    let unasked = repo.try_memory(&["forget", &id, "--purge"]).exits(4);
    unasked.stderr.has("needs your approval").has("--yes");
}

#[test]
fn an_excerpt_keeps_its_lists_and_tables_and_is_one_line_in_json() {
    let repo = Repo::new();
    let body = "It aborts. We retry.\n\n| Bank | Tries |\n|---|---|\n| Northern | 3 |";
    repo.remember(
        "Retry writes",
        &["-m", body, "--rejected", "Locks: too slow"],
    );
    repo.memory(&["recall", "retry"]).has(
        "    It aborts. We retry.\n    Bank      Tries\n    Northern  3\n    \
         Rejected:\n    - Locks: too slow\n",
    );
    assert_eq!(
        text(&repo.json(&["recall", "retry"])["entries"][0]["snippet"]),
        "It aborts. We retry. | Bank | Tries | |---|---| | Northern | 3 | Rejected: - Locks: too slow"
    );
}

#[test]
fn an_entry_in_doubt_can_be_replaced_and_its_confirmation_shows_little_code() {
    let repo = Repo::new();
    let code = format!("def fee():\n{}    return 3\n", "    step()\n".repeat(40));
    repo.commit_file("pay.py", &code, "Add fees");
    let id = repo.remember("The fee is 3", &["--anchor", "pay.py#fee", "--commit"]);
    repo.memory(&["hooks", "install"]);
    repo.replace("pay.py", "3", "4");
    for args in [
        &["commit", "-qam", "Raise the fee"][..],
        &["memory", "stale"],
        &["memory", "doctor"],
    ] {
        repo.try_git(args)
            .all()
            .has("git memory remember TITLE --supersedes");
    }
    repo.memory(&["confirm", &id])
        .has("def fee():")
        .has("… and 30 more lines")
        .lacks("return 4");
}

#[test]
fn the_beginning_of_a_slug_names_its_entry_as_a_candidate() {
    let repo = Repo::new();
    repo.remember("Retry ledger writes three times on a deadlock", &[]);
    for typed in ["retry", "retry-ledger", "retry-legder", "retry-ledger.md"] {
        repo.error("not_found", &["confirm", typed])
            .has("did you mean retry-ledger-writes-three-times");
    }
    repo.error("not_found", &["confirm", "refund"])
        .lacks("did you mean");
}

#[test]
fn a_refusal_names_the_part_that_holds_the_credential() {
    let repo = Repo::new();
    let key = format!("Use {}", made_up_key());
    for (args, part) in [
        (&["Staging", "-m", &key][..], "written: its text holds"),
        (
            &["Staging", "-m", "Log in.", "-m", &key],
            "written: line 3 of its text holds",
        ),
        (&[&key], "written: its title holds"),
        (&[&key, "-m", "Log in."], "written: its title holds"),
    ] {
        repo.error("secret", &[&["remember"], args].concat())
            .has(part);
    }
}

#[test]
fn a_copied_lesson_is_one_finding() {
    let repo = Repo::new();
    repo.remember("Flush the queue before a deploy", &["-t", "lesson"]);
    repo.remember("Flush the queue before each deploy", &["-t", "lesson"]);
    let codes = each(&repo.json(&["doctor"])["problems"], "code").join(" ");
    codes.has("duplicate").lacks("recurring_lesson");
}

#[test]
fn a_handoff_without_commits_does_not_count_them() {
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "fees"]);
    let said = repo.try_memory(&["handoff", "--next", "Ask the bank"]).ok();
    said.stderr.has("Wrote a handoff.");
}

#[test]
fn an_update_opens_with_what_it_updated() {
    let repo = Repo::new();
    let note = ".serena/memories/testing.md";
    repo.commit_file(note, "# Testing\n\nRun make.\n", "Add a note");
    repo.memory(&["import", "--yes"]);
    repo.commit("Import");
    repo.commit_file(note, "# Testing\n\nRun just.\n", "Change the note");
    let said = repo.memory(&["import", "--update", "--yes"]);
    said.has("Updated 1 entry from serena").lacks("Imported 0");
}

#[test]
fn the_one_hook_that_is_off_is_named() {
    let repo = Repo::new();
    repo.memory(&["hooks", "install"]);
    repo.run("rm", &[".git/hooks/pre-push"], b"").ok();
    repo.try_memory(&["hooks", "status"])
        .all()
        .has("To turn pre-push on");
}
