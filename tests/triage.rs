//! `stale ENTRY` and `stale -i`.

use crate::harness::{Repo, Text, text};

const NAMES: [&str; 5] = ["alpha", "bravo", "charlie", "delta", "echo"];

/// An entry on each of these functions, and all of them have changed.
fn all_stale(names: &[&str]) -> (Repo, Vec<String>) {
    let repo = Repo::new();
    let mut ids = Vec::new();
    for name in names {
        let file = format!("{name}.py");
        repo.write(&file, format!("def {name}():\n    return 1\n"));
        let (why, anchor) = (format!("The claim of {name}."), format!("{file}#{name}"));
        ids.push(repo.remember(name, &["-t", "lesson", "-m", &why, "--anchor", &anchor]));
    }
    repo.commit("Remember");
    for name in names {
        repo.replace(&format!("{name}.py"), "1", "2");
    }
    repo.commit("Return two");
    (repo, ids)
}

#[test]
fn stale_with_an_entry_shows_its_claim_and_diff_alone() {
    let (repo, ids) = all_stale(&NAMES[..2]);
    repo.memory(&["stale", &ids[1]])
        .has("The claim of bravo.")
        .has("+    return 2")
        .lacks("alpha");
    repo.error("not_found", &["stale", "nothing-like-it"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn each_key_settles_one_entry() {
    let (repo, _) = all_stale(&NAMES);
    let order = repo.titles(&["stale"]);
    let editor = repo.with_env("GIT_EDITOR", "echo 'It returns two now.' >>");
    let (succeeded, screen) = editor
        .on_terminal(&["memory", "stale", "-i"])
        .answer("(1/5)", "?")
        .answer("(1/5)", "c Only the number changed")
        .answer("(2/5)", "e")
        .answer("(3/5)", "s Two is right")
        .answer("(4/5)", "f It is gone")
        .answer("(5/5)", "n")
        .finish();
    assert!(succeeded, "{screen}");
    screen
        .has("show the whole diff")
        .has("The claim of echo.")
        .has("return 2")
        .has("Dealt with 4 entries, and 1 left.");

    let entries = Vec::from_iter(order.iter().map(|title| repo.entry(title)));
    assert_eq!(
        text(&entries[0]["confirmation"]["why"]),
        "Only the number changed"
    );
    text(&entries[1]["body"]).has("It returns two now.");
    assert_eq!(text(&entries[2]["status"]), "superseded");
    assert_eq!(text(&entries[3]["status"]), "archived");
    assert_eq!(repo.titles(&["stale"]), order[4..]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn an_editor_that_changes_nothing_confirms_nothing() {
    let (repo, ids) = all_stale(&NAMES[..1]);
    let (succeeded, screen) = repo
        .with_env("GIT_EDITOR", "true")
        .on_terminal(&["memory", "stale", "-i"])
        .answer("(1/1)", "e")
        .answer("(1/1)", "q")
        .finish();
    assert!(succeeded, "{screen}");
    assert_eq!(repo.verdict(&ids[0]), "changed");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn the_most_doubtful_comes_first_and_a_refusal_asks_again() {
    let (repo, _) = all_stale(&NAMES[..3]);
    repo.git(&["rm", "-q", "bravo.py"]);
    repo.commit("Remove bravo");
    let (_, screen) = repo
        .on_terminal(&["memory", "stale", "-i"])
        .answer("(1/3)", "c")
        .press("(1/3)", "\x04")
        .finish();
    screen
        .has("The claim of bravo.")
        .lacks("alpha")
        .has("Dealt with 0 entries, and 3 left.");
}

#[test]
fn with_no_terminal_it_names_the_other_way() {
    let (repo, _) = all_stale(&NAMES[..1]);
    repo.try_memory(&["stale", "-i"])
        .exits(2)
        .stderr
        .has("stale ENTRY");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn a_line_that_was_not_entered_or_holds_an_arrow_key_does_nothing() {
    let (repo, _) = all_stale(&NAMES[..1]);
    repo.on_terminal(&["memory", "stale", "-i"])
        .answer("(1/1)", "c It holds\x1b[D")
        .press("(1/1)", "f\x04\x04")
        .finish();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}
