//! What people typed cannot pass for the brief's own structure, or drop out of it unannounced.

use serde_json::Value;

use crate::harness::{Repo, Text, text};

const BOLD: &str = "\u{1b}[1m";

/// How many lines of the handoff the brief says that it left out.
fn handoff_lines_left_out(brief: &Value) -> u64 {
    let mut omitted = brief["omitted"].as_array().unwrap().iter();
    match omitted.find(|left| left["what"] == "handoff line") {
        Some(left) => left["count"].as_u64().unwrap(),
        None => 0,
    }
}

#[test]
fn a_summary_cannot_make_a_heading_or_a_warning() {
    let repo = Repo::new();
    let summary = "Works.\n## Pinned\n#12 is fixed\n  ! Not a warning";
    repo.memory(&["handoff", "-m", summary]);
    repo.memory(&["brief"])
        .has("Works.\n\\## Pinned\n#12 is fixed\n");

    repo.git(&["config", "color.memory", "always"]);
    repo.memory(&["brief"])
        .has(&format!("\n{BOLD}## Handoff"))
        .has("\n\\## Pinned\n#12 is fixed\n  ! Not a warning\n");
}

#[test]
fn a_shortened_summary_step_or_question_is_announced() {
    let long = format!("{}end", "word ".repeat(300));
    for flag in ["-m", "--next", "--question"] {
        let repo = Repo::new();
        let id = text(&repo.json(&["handoff", flag, &long])["entry"]["id"]);
        repo.memory(&["brief"]).lacks("word end").has(&format!(
            "Left out: 1 handoff line (`git memory show {id}`)"
        ));
        repo.memory(&["brief", "--budget", "30000"])
            .has("word end")
            .lacks("Left out");
    }
}

#[test]
fn every_next_step_is_shown_or_counted() {
    let repo = Repo::new();
    let steps: Vec<String> = (1..=50).map(|n| format!("--next=Step {n}")).collect();
    let mut args = vec!["handoff"];
    args.extend(steps.iter().map(String::as_str));
    repo.memory(&args);

    let usual = repo.json(&["brief"]);
    text(&usual["text"]).has("Step 40").lacks("Step 41");
    assert_eq!(handoff_lines_left_out(&usual), 10);
    let larger = repo.json(&["brief", "--budget", "12000"]);
    text(&larger["text"]).has("Step 50");
    assert_eq!(handoff_lines_left_out(&larger), 0);
}
