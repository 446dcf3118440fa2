//! Open questions, which anyone can see and answer.

use crate::harness::{Merge, Repo, Text, each, text};

const QUESTION: &str = "Which currency?";

/// The asker, who has pushed a question on `refunds`, and a colleague who has fetched it.
fn asked() -> (Repo, Repo) {
    let asker = Repo::with_remote();
    asker.branch_off("refunds");
    asker.work(&["Add refunds"]);
    asker.memory(&["handoff", "--question", QUESTION, "--commit"]);
    asker.push();
    let colleague = asker.teammate("colleague", &[]);
    (asker, colleague)
}

fn open_questions(repo: &Repo) -> Vec<String> {
    each(&repo.json(&["status"])["questions"], "text")
}

#[test]
fn a_question_stays_in_view_through_a_merge_and_later_handoffs() {
    let (asker, colleague) = asked();
    colleague
        .memory(&["brief"])
        .has(&format!("{QUESTION} (Test User, on origin/refunds)"));
    asker.land("refunds", Merge::Squash);
    for (repo, branch) in [(&asker, "search"), (&colleague, "export")] {
        repo.branch_off(branch);
        repo.work(&[branch]);
        repo.memory(&["handoff", "--commit"]);
        assert_eq!(
            repo.memory(&["brief"]).matches(QUESTION).count(),
            1,
            "{branch}"
        );
    }
}

#[test]
fn a_colleagues_answer_closes_it_for_everyone() {
    let (asker, colleague) = asked();
    let name = format!(
        "{}/1",
        text(&colleague.json(&["status"])["questions"][0]["handoff"])
    );
    colleague.branch_off("export");
    colleague.memory(&[
        "handoff",
        "--answered",
        &format!("{name}: euros"),
        "--commit",
    ]);
    colleague.push();
    assert!(open_questions(&asker.teammate("third", &[])).is_empty());

    assert_eq!(open_questions(&asker), [QUESTION]);
    asker.git(&["fetch", "-q"]);
    assert!(open_questions(&asker).is_empty());
    asker.memory(&["brief"]).has("euros (colleague");
    text(&asker.json(&["handoff", "--commit"])["text"])
        .has("~~")
        .has("euros");
    asker.push();

    asker.land("export", Merge::Squash);
    asker.land("refunds", Merge::Squash);
    asker.pull_main();
    assert!(open_questions(&asker).is_empty());
}

#[test]
fn a_question_that_is_asked_again_is_open_again() {
    let (asker, _) = asked();
    asker.memory(&["handoff", "--answered", "1: euros"]);
    asker.memory(&["handoff", "--question", QUESTION]);
    open_questions(&asker).concat().has(QUESTION);
}

#[test]
fn an_answer_to_nothing_lists_what_is_open() {
    let (_, colleague) = asked();
    colleague
        .error("not_found", &["handoff", "--answered", "colour: red"])
        .has(QUESTION);
}

#[test]
fn consolidate_keeps_an_old_handoff_whose_question_is_open() {
    let (asker, _) = asked();
    asker.land("refunds", Merge::Squash);
    asker.pull_main();
    // The question passes to a second handoff, and a colleague's is the newest.
    asker.memory(&["handoff", "-m", "Waiting.", "--commit"]);
    asker.git(&["config", "user.name", "colleague"]);
    asker.memory(&["handoff", "-m", "Other work.", "--commit"]);
    asker.wait_days(400);
    asker.memory(&["consolidate", "--yes"]);
    assert_eq!(open_questions(&asker), [QUESTION]);
}

#[test]
fn two_people_who_use_the_same_words_have_two_questions() {
    let (asker, colleague) = asked();
    colleague.branch_off("export");
    colleague.memory(&["handoff", "--question", QUESTION, "--commit"]);
    let open = colleague.json(&["status"])["questions"].take();
    assert_eq!(each(&open, "by"), ["colleague", "Test User"]);

    let theirs = format!("{}/1: euros", text(&open[1]["handoff"]));
    colleague.memory(&["handoff", "--answered", &theirs, "--commit"]);
    colleague.memory(&["handoff", "--next", "Wait", "--commit"]);
    colleague.push();
    asker.git(&["fetch", "-q"]);
    assert_eq!(
        each(&asker.json(&["status"])["questions"], "by"),
        ["colleague"]
    );
    asker
        .teammate("third", &[])
        .error("not_found", &["handoff", "--answered", &theirs])
        .has("euros (colleague");
}

#[test]
fn a_question_keeps_its_name_when_a_later_handoff_takes_it_over() {
    let (asker, colleague) = asked();
    let first = colleague.json(&["status"])["questions"][0].take();
    asker.land("refunds", Merge::Squash);
    asker.branch_off("search");
    asker.work(&["Add search"]);
    asker.memory(&["handoff", "--commit"]);
    asker.push();
    colleague.pull_main();
    colleague.git(&["fetch", "-q"]);
    assert_eq!(
        each(&colleague.json(&["status"])["questions"], "handoff"),
        [text(&first["handoff"])]
    );
    colleague.memory(&[
        "handoff",
        "--answered",
        &format!("{}/1: euros", text(&first["handoff"])),
    ]);
    assert!(open_questions(&colleague).is_empty());
}

#[test]
fn an_answer_does_not_close_the_same_words_under_another_number() {
    let (asker, _) = asked();
    let path = text(&asker.json(&["handoff", "--answered", "1: euros"])["entry"]["path"]);
    asker.replace(&path, "- ~~Q1.", &format!("- Q2. {QUESTION}\n- ~~Q1."));
    assert_eq!(open_questions(&asker), [QUESTION]);
    asker.memory(&["brief"]).has(&format!("- Q2. {QUESTION}"));
}

#[test]
fn a_review_says_which_branch_it_is_of_and_knows_of_an_answer() {
    let (_asker, colleague) = asked();
    let name = text(&colleague.json(&["status"])["questions"][0]["handoff"]) + "/1";
    colleague.branch_off("export");
    colleague.work(&["Export"]);
    let answer = format!("{name}: euros");
    colleague.memory(&["handoff", "-m", "Done.", "--answered", &answer, "--commit"]);

    colleague
        .error("not_found", &["review", "refunds"])
        .has("did you mean origin/refunds?");
    let own = colleague.try_memory(&["review", "origin/refunds"]).ok();
    assert!(
        own.stdout
            .starts_with("Review of export against origin/refunds\n")
    );
    assert!(own.stdout.find("## Summary").unwrap() < own.stdout.find("## Tested").unwrap());
    let second_line = own.stdout.lines().nth(1).unwrap();
    second_line.has("itself: git memory review ...origin/refunds");
    colleague.memory(&["review", "main"]).lacks("itself");
    colleague
        .memory(&["review", "...origin/refunds"])
        .has("Review of origin/refunds against origin/main\n")
        .has("euros");
}
