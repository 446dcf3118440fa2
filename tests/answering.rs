//! Everyday questions, put to a store of a few entries.

use crate::harness::{Repo, Text, each, text};

const POSTGRES: &str = "Keep orders in PostgreSQL";
const JWT: &str = "JWT auth with 15-min expiry";

fn small_store() -> Repo {
    let repo = Repo::new();
    let reason = "We decided on it since the database must handle transactions.";
    repo.remember(POSTGRES, &["-t", "decision", "-m", reason]);
    repo.remember(
        JWT,
        &["-t", "decision", "-m", "We decided to add no sessions."],
    );
    repo.remember(
        "Deploy on Tuesdays",
        &["-t", "decision", "-m", "The release is quiet then."],
    );
    repo
}

#[test]
fn the_frame_of_a_question_matches_nothing() {
    let repo = small_store();
    for question in [
        "what did we decide about kubernetes?",
        "how do we handle refunds?",
        "I am going to add pagination",
        "how do we handle it?",
    ] {
        let recalled = repo.json(&["recall", question]);
        for list in ["entries", "guesses"] {
            assert_eq!(each(&recalled[list], "title"), [""; 0], "{question}");
        }
    }
}

#[test]
fn a_word_meets_its_short_form() {
    let repo = small_store();
    let asked = |question| repo.titles(&["recall", question]);
    assert_eq!(asked("what did we decide about authentication?"), [JWT]);
    assert_eq!(asked("which db do we use?"), [POSTGRES]);
}

#[test]
fn the_frame_favours_a_type_and_alone_it_lists_that_type() {
    let repo = Repo::new();
    repo.remember("Refunds are batched", &["-t", "decision"]);
    repo.remember("Refunds were doubled", &["-t", "lesson"]);
    let asked = |question| repo.titles(&["recall", question]);
    assert_eq!(
        asked("what did we decide on refunds?")[0],
        "Refunds are batched"
    );
    assert_eq!(
        asked("what went wrong with refunds?")[0],
        "Refunds were doubled"
    );
    assert_eq!(asked("what have we learned?"), ["Refunds were doubled"]);
}

#[test]
fn a_far_weaker_match_is_left_out() {
    let repo = small_store();
    repo.remember("Ledger snapshots expire after a release", &[]);
    assert_eq!(
        repo.titles(&["recall", "ledger snapshots transactions"]),
        ["Ledger snapshots expire after a release"]
    );
}

#[test]
fn with_no_answer_the_nearest_titles_are_guesses_and_not_output() {
    let repo = small_store();
    let question = "how are release binaries signed for notarization?";
    let recalled = repo.json(&["recall", question]);
    assert_eq!(each(&recalled["entries"], "title"), [""; 0]);
    assert_eq!(each(&recalled["guesses"], "title"), ["Deploy on Tuesdays"]);
    let shown = repo.try_memory(&["recall", question]).ok();
    assert_eq!(shown.stdout, "");
    shown.stderr.has("only guesses").has("Deploy on Tuesdays");
    let answered = repo.json(&["recall", "release"]);
    assert_eq!(each(&answered["guesses"], "title"), [""; 0]);
}

#[test]
fn the_snippet_of_a_decision_record_is_its_decision() {
    let repo = Repo::new();
    let record = "## Status\n\nAccepted. See [the queue plan](queue.md).\n\n## Context\n\n\
        Our queue is slow, and the queue loses jobs.\n\n## Decision\n\nWe will run NATS.\n";
    repo.write(
        ".memory/decision/queue.md",
        format!("# Replace the queue\n\n{record}"),
    );
    let recalled = repo.json(&["recall", "what did we decide about the queue?"]);
    assert_eq!(
        text(&recalled["entries"][0]["snippet"]),
        "Decision: We will run NATS."
    );
}

#[test]
fn show_takes_a_description_and_lists_what_fits_if_that_is_more_than_one() {
    let repo = small_store();
    let shown = repo.json(&["show", "the", "postgres", "decision"]);
    assert_eq!(shown["entry"]["title"], POSTGRES);
    repo.remember("Back PostgreSQL up each night", &[]);
    let listed = repo.error("not_found", &["show", "about postgres"]);
    listed.has(POSTGRES).has("Back PostgreSQL up").lacks("JWT");
    assert_eq!(repo.entry(&POSTGRES.to_lowercase())["title"], POSTGRES);
    // A script that asks for an entry which is gone must not get another.
    repo.error("not_found", &["show", "transactions"])
        .has(POSTGRES);
    repo.error("not_found", &["show", "birthday cake"])
        .has("no entry is called");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn forget_retires_nothing_on_a_description_until_one_is_chosen() {
    let repo = small_store();
    repo.error(
        "not_found",
        &["forget", "the jwt expiry", "--purge", "--yes"],
    )
    .has(JWT);
    let choose = |answer| {
        let session = repo.on_terminal(&["memory", "forget", "jwt", "expiry"]);
        session.answer("Which number", answer).finish().0
    };
    assert!(!choose("") && !choose("2"));
    assert_eq!(repo.titles(&["recall", "jwt"]), [JWT]);
    assert!(choose("1"));
    assert!(repo.titles(&["recall", "jwt"]).is_empty());
}

#[test]
fn forget_with_one_mistyped_name_among_several_changes_nothing() {
    let repo = small_store();
    let id = repo.remember("Ledger", &[]);
    repo.error("not_found", &["forget", &id, "sessions"])
        .lacks("may describe");
    assert_eq!(repo.entry(&id)["status"], "active");
}

#[test]
fn the_verb_of_a_question_or_a_small_number_is_no_answer_by_itself() {
    let repo = small_store();
    repo.remember("4. Store money as cents", &[]);
    for question in ["how do we store images?", "why did we upgrade to yarn 4?"] {
        assert_eq!(repo.titles(&["recall", question]), [""; 0], "{question}");
    }
    assert_eq!(
        repo.titles(&["recall", "how do we deploy?"]),
        ["Deploy on Tuesdays"]
    );
    // Half of a description is not enough to show an entry for it.
    repo.error("not_found", &["show", "money laundering"]);
}

#[test]
fn a_title_that_is_all_frame_is_found_word_for_word() {
    let repo = small_store();
    repo.remember("How we work", &[]);
    repo.remember("Work offline", &[]);
    assert_eq!(repo.titles(&["recall", "how we work"]), ["How we work"]);
    assert_eq!(
        repo.titles(&["recall", "what decisions did we make?"])
            .len(),
        3
    );
}
