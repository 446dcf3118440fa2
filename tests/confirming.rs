//! Confirmations on parallel branches, and what a reviewer sees of them.

use crate::harness::{Merge, Repo, Text, each, made_up_key, text};

const FEE: &str = "\
def fee(amount):
    rate = 3
    check(amount)
    log(amount)
    audit(amount)
    count(amount)
    return amount * rate / 100
";

/// With one merged entry on `fee`, whose id it returns.
fn with_fee() -> (Repo, String) {
    let repo = Repo::with_remote();
    repo.commit_file("pay.py", FEE, "Add fees");
    let why = "A share is fair to small orders.";
    let rejected = "A flat fee: it hurts small orders";
    let id = repo.remember(
        "Fees are a share of the amount",
        &[
            "-t",
            "decision",
            "-m",
            why,
            "--rejected",
            rejected,
            "--anchor",
            "pay.py#fee",
            "--commit",
        ],
    );
    repo.push();
    (repo, id)
}

fn change_and_confirm(repo: &Repo, id: &str, branch: &str, (old, new): (&str, &str)) {
    repo.branch_off(branch);
    repo.replace("pay.py", old, new);
    repo.memory(&["confirm", id, "-m", "It is still a share."]);
    repo.commit(branch);
    repo.push();
}

/// Two branches that changed different lines of `fee`, and confirmed it, have been merged.
fn confirmed_twice(how: Merge) -> (Repo, String) {
    let (repo, id) = with_fee();
    change_and_confirm(&repo, &id, "one", ("check(", "verify("));
    change_and_confirm(
        &repo.teammate("second", &[]),
        &id,
        "two",
        ("count(", "tally("),
    );
    repo.land("one", how);
    repo.land("two", how);
    repo.pull_main();
    (repo, id)
}

#[test]
fn parallel_confirmations_merge_and_hold() {
    for how in Merge::ALL {
        let (repo, id) = confirmed_twice(how);
        repo.read("pay.py").has("verify(").has("tally(");
        assert_eq!(repo.verdict(&id), "fresh", "{how:?}");
        repo.memory(&["stale", "--check"]);
        let shallow = repo.teammate("shallow", &["--depth", "1"]);
        assert_eq!(shallow.verdict(&id), "fresh", "{how:?}");
    }
}

#[test]
fn a_later_change_is_shown_from_the_merged_code() {
    let (repo, id) = confirmed_twice(Merge::Squash);
    repo.replace("pay.py", "rate = 3", "rate = 4");
    repo.commit("Raise the fee");
    repo.memory(&["stale", &id])
        .has("A share is fair")
        .has("+    rate = 4")
        .lacks("+    verify(")
        .lacks("+    tally(");
}

#[test]
fn an_edit_that_nobody_confirmed_is_not_carried_along() {
    for order in [["one", "two"], ["two", "one"]] {
        let (repo, id) = with_fee();
        change_and_confirm(&repo, &id, "one", ("check(", "verify("));
        repo.branch_off("two");
        repo.replace("pay.py", "amount * rate / 100", "rate");
        repo.commit("Charge a flat fee");
        repo.push();
        for branch in order {
            repo.land(branch, Merge::Squash);
        }
        repo.pull_main();
        assert_eq!(repo.verdict(&id), "changed", "{order:?}");
    }
}

#[test]
fn a_confirmation_does_not_vouch_for_a_sentence_that_it_never_saw() {
    let (repo, id) = with_fee();
    change_and_confirm(&repo, &id, "one", ("check(", "verify("));
    repo.branch_off("two");
    repo.memory(&[
        "edit",
        &id,
        "-m",
        "Each amount goes through check.",
        "--commit",
    ]);
    repo.push();
    repo.land("one", Merge::Squash);
    repo.land("two", Merge::Squash);
    repo.pull_main();
    assert_eq!(repo.verdict(&id), "changed");
}

#[test]
fn code_that_goes_back_to_an_earlier_confirmed_version_has_changed() {
    let (repo, id) = with_fee();
    for (old, new) in [
        ("check(", "verify("),
        ("audit(", "inspect("),
        ("rate / 100", "rate / 99"),
    ] {
        repo.replace("pay.py", old, new);
        repo.memory(&["confirm", &id]);
        repo.commit(new);
    }
    for (new, old) in [("rate / 99", "rate / 100"), ("inspect(", "audit(")] {
        repo.replace("pay.py", new, old);
        assert_eq!(repo.verdict(&id), "changed", "without {new}");
        repo.git(&["restore", "pay.py"]);
    }
    repo.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(repo.verdict(&id), "fresh");
}

#[test]
fn undoing_one_side_of_a_confirmed_merge_is_a_change() {
    for how in Merge::ALL {
        let (repo, id) = confirmed_twice(how);
        repo.replace("pay.py", "tally(", "count(");
        assert_eq!(repo.verdict(&id), "changed", "{how:?}");
        repo.commit("Count again");
        assert_eq!(repo.verdict(&id), "changed", "{how:?}");
    }
}

#[test]
fn branches_that_grew_from_another_count_its_edit_once() {
    let (repo, id) = with_fee();
    change_and_confirm(&repo, &id, "develop", ("rate = 3", "rate = 4"));
    for (branch, old, new) in [("one", "log(", "note("), ("two", "count(", "tally(")] {
        repo.git(&["switch", "-qc", branch, "develop"]);
        repo.replace("pay.py", old, new);
        repo.memory(&["confirm", &id, "--anchor", "pay.py#fee"]);
        repo.commit(branch);
    }
    repo.git(&["merge", "-q", "--no-edit", "one"]);
    assert_eq!(repo.verdict(&id), "fresh");
}

#[test]
fn an_export_takes_confirmations_along() {
    let (repo, id) = confirmed_twice(Merge::Squash);
    repo.write(
        "../memory.jsonl",
        repo.memory(&["export", "--format", "jsonl"]),
    );
    repo.git(&["rm", "-qr", ".memory"]);
    repo.commit("Begin anew");
    repo.memory(&["import", "../memory.jsonl", "--yes"]);
    assert_eq!(repo.verdict(&id), "fresh");
}

#[test]
fn retiring_an_entry_does_not_hide_its_claim_or_the_diff() {
    let (repo, id) = with_fee();
    let ways: [&[&str]; 3] = [
        &["forget", &id],
        &["remember", "Fees are flat", "--supersedes", &id],
        &["forget", &id, "--purge", "--yes"],
    ];
    for (n, args) in ways.into_iter().enumerate() {
        repo.branch_off(&format!("flat-{n}"));
        repo.replace("pay.py", "amount * rate / 100", "FLAT_FEE");
        repo.memory(args);
        repo.commit("Charge a flat fee");
        for format in ["text", "markdown"] {
            repo.memory(&["review", "--format", format])
                .has("A share is fair to small orders.")
                .has("+    return FLAT_FEE");
        }
    }
}

#[test]
fn a_confirmation_whose_entry_is_gone_gets_a_warning() {
    let (repo, id) = confirmed_twice(Merge::Squash);
    repo.git(&["rm", "-q", &repo.path_of(&id)]);
    repo.try_memory(&["check"])
        .ok()
        .all()
        .has("there is no such entry");
}

#[test]
fn an_edit_made_after_a_confirmation_keeps_it() {
    let (repo, id) = confirmed_twice(Merge::Commit);
    repo.memory(&["edit", &id, "--title", "Fees grow with the amount"]);
    assert_eq!(repo.verdict(&id), "fresh");
}

#[test]
fn consolidate_folds_merged_confirmations_into_the_entry() {
    let (repo, id) = confirmed_twice(Merge::Squash);
    assert_eq!(repo.files(".memory/confirmations").len(), 2);
    repo.memory(&["consolidate", "--yes"]);
    assert!(repo.files(".memory/confirmations").is_empty());
    assert_eq!(repo.verdict(&id), "fresh");
    repo.read(&repo.path_of(&id)).has("confirmed: 2026-01-05");
}

#[test]
fn consolidate_leaves_a_confirmation_that_a_reviewer_has_yet_to_see() {
    let (repo, id) = with_fee();
    change_and_confirm(&repo, &id, "one", ("check(", "verify("));
    repo.memory(&["consolidate", "--yes"]);
    assert_eq!(repo.files(".memory/confirmations").len(), 1);
}

#[test]
fn a_reviewer_sees_the_claim_the_diff_and_who_confirmed() {
    let (repo, id) = with_fee();
    let second = repo.teammate("second", &[]);
    change_and_confirm(&second, &id, "flat", ("amount * rate / 100", "FLAT_FEE"));
    for format in ["text", "markdown"] {
        second
            .memory(&["review", "--format", format])
            .has("A share is fair to small orders.")
            .has("A flat fee")
            .has("+    return FLAT_FEE")
            .has("Confirmed by second")
            .has("It is still a share.");
    }
    let shown = second.entry(&id);
    assert_eq!(text(&shown["confirmation"]["by"]), "second");
    assert_eq!(text(&shown["confirmation"]["why"]), "It is still a share.");
}

#[test]
fn a_change_under_an_entry_that_was_stale_is_shown_with_its_own_diff() {
    let (repo, id) = with_fee();
    repo.replace("pay.py", "check(", "verify(");
    repo.commit("Verify");
    repo.push();
    repo.branch_off("flat");
    repo.replace("pay.py", "amount * rate / 100", "FLAT_FEE");
    repo.commit("Charge a flat fee");
    for format in ["text", "markdown"] {
        repo.memory(&["review", "--format", format])
            .has(&id)
            .has("stale before")
            .has("+    return FLAT_FEE")
            .lacks("+    verify(");
    }
    repo.try_memory(&["review", "--fail-on", "stale"]).exits(1);
}

/// `one` and `two` have confirmed their edits as version 0.1 does, by writing the new fingerprint
/// into the entry. `two` is checked out.
fn confirmed_in_the_entry_itself() -> (Repo, String) {
    let (repo, id) = with_fee();
    let path = repo.path_of(&id);
    let hash = regex::Regex::new("hash: .*").unwrap();
    let hash_in = |path: &str| hash.find(&repo.read(path)).unwrap().as_str().to_owned();
    for (branch, old, new) in [("one", "check(", "verify("), ("two", "count(", "tally(")] {
        repo.branch_off(branch);
        repo.replace("pay.py", old, new);
        let twin = repo.path_of(&repo.remember(branch, &["--anchor", "pay.py#fee", "--local"]));
        repo.replace(&path, &hash_in(&path), &hash_in(&twin));
        repo.commit(branch);
    }
    (repo, id)
}

#[test]
fn one_command_mends_a_conflict_between_fingerprints() {
    for merge in [
        &["merge", "one"][..],
        &["merge", "--squash", "one"],
        &["rebase", "one"],
    ] {
        let (repo, id) = confirmed_in_the_entry_itself();
        repo.try_git(merge).exits(1);
        let refusal = repo.try_memory(&["check"]).exits(1).all();
        refusal.has("git memory check --fix");
        repo.memory(&["check", "--fix"]);
        repo.commit("Merge");
        assert_eq!(repo.verdict(&id), "fresh", "{merge:?}");
    }
}

#[test]
fn mending_that_conflict_confirms_nothing_that_neither_side_did() {
    for is_code in [true, false] {
        let (repo, id) = confirmed_in_the_entry_itself();
        if is_code {
            repo.replace("pay.py", "rate / 100", "rate / 10");
        } else {
            repo.replace(
                &repo.path_of(&id),
                "A share is fair",
                "It calls check, and is fair",
            );
        }
        repo.commit("Change more");
        repo.try_git(&["merge", "one"]).exits(1);
        repo.try_memory(&["check", "--fix"])
            .ok()
            .all()
            .has("nobody has confirmed");
        assert_eq!(repo.verdict(&id), "changed");
    }
}

#[test]
fn a_reason_with_a_credential_is_refused() {
    let (repo, id) = with_fee();
    repo.replace("pay.py", "check(", "verify(");
    let said = repo
        .try_memory(&["confirm", &id, "-m", &made_up_key()])
        .exits(3);
    said.all().has("GitHub token").lacks(&made_up_key());
    assert!(repo.files(".memory/confirmations").is_empty());
}

#[test]
fn a_broken_confirmation_is_named_and_counts_for_nothing() {
    let (repo, id) = with_fee();
    change_and_confirm(&repo, &id, "one", ("check(", "verify("));
    let file = repo
        .files(".memory/confirmations")
        .into_keys()
        .next()
        .unwrap();
    std::fs::write(&file, "by: [").unwrap();
    assert_eq!(repo.verdict(&id), "changed");
    let problems = repo.try_memory(&["check"]).exits(1).all();
    problems.has(file.file_name().unwrap().to_str().unwrap());
}

#[test]
fn the_post_commit_hook_names_moved_code_and_a_confirmation_left_behind() {
    let (repo, id) = with_fee();
    repo.memory(&["hooks", "install"]);
    repo.replace("pay.py", "check(", "verify(");
    repo.memory(&["confirm", &id]);
    let said = repo.try_git(&["commit", "-qam", "Verify"]).ok().all();
    said.has(&format!("left uncommitted: confirmations/{id}"));
    repo.commit("Confirm");
    repo.git(&["mv", "pay.py", "fees.py"]);
    repo.commit("Move")
        .has("moved code")
        .has(&id)
        .has("fees.py#fee");
    assert_eq!(each(&repo.json(&["stale", &id])["entries"], "id"), [id]);
}

/// With the id of an entry that says 78, of code that now says 100.
fn with_contradicted_width() -> (Repo, String) {
    let repo = Repo::new();
    repo.write(
        "text.py",
        "def wrap_text(text):\n    return fill(text, width=78)\n",
    );
    let id = repo.remember(
        "`wrap_text` wraps at 78",
        &["--anchor", "text.py#wrap_text"],
    );
    repo.commit("Wrap");
    repo.replace("text.py", "78", "100");
    repo.commit("Wrap later");
    (repo, id)
}

#[test]
fn confirming_repeats_the_evidence_that_it_overrules_and_can_be_taken_back() {
    let (repo, id) = with_contradicted_width();
    let said = repo.try_memory(&["confirm", &id]).ok().stderr;
    said.has("is likely wrong. It says \"78\"")
        .has(&format!("--supersedes {id}"))
        .lacks("still names");
    repo.try_memory(&["confirm", &id])
        .ok()
        .stderr
        .lacks("overrules");

    let (_, rest) = said.split_once("To take it back, delete ").unwrap();
    std::fs::remove_file(repo.root.join(rest.lines().next().unwrap())).unwrap();
    assert_eq!(repo.entry(&id)["doubt"], "likely");
}

#[test]
fn confirming_after_a_rename_says_that_the_text_has_the_old_name() {
    let (repo, id) = with_contradicted_width();
    repo.replace("text.py", "wrap_text", "fold");
    repo.commit("Rename");
    let output = repo.try_memory(&["confirm", &id, "--anchor", "text.py#fold"]);
    (output.ok().stderr)
        .has("still names `wrap_text`, which is gone")
        .has("and undo the change to .memory/");
}

#[test]
fn doctor_shows_a_likely_doubt_and_an_edit_does_not_confirm() {
    let (repo, id) = with_contradicted_width();
    repo.memory(&["doctor"])
        .has("likely wrong. It says \"78\"")
        .has(&format!("correct it with `git memory edit {id}`, replace"));
    let edit = |title| {
        repo.try_memory(&["edit", &id, "--title", title])
            .ok()
            .stderr
    };
    edit("Wrap at 100").has(&format!(
        "still stale. If it holds now: git memory confirm {id}"
    ));
    repo.memory(&["confirm", &id]);
    repo.try_memory(&["edit", &id, "--tag", "text"])
        .ok()
        .stderr
        .lacks("stale");
}
