//! Text that a user gives is stored whole, shown whole, and changes nothing about the rest of its
//! entry.

use crate::harness::{Repo, Text, made_up_key, text};

/// Each would once have cut a summary short, or swallowed what stands below it.
const AWKWARD: [&str; 7] = [
    "Did it.\n\n## Next steps\n1. Deploy\n\nOpen questions\n---\n- Enough?",
    "The log was:\n```\nerror: boom",
    "Keep <!-- build:js --> in the page",
    "<!-- generated types -->\n<!-- never closed",
    "<pre>\nraw",
    "Now this.\n\nEarlier:\n\nThat.",
    "Quoting a handoff:\n<!-- generated abc -->\n<<<<<<< ours",
];

fn on_a_branch() -> Repo {
    let repo = Repo::new();
    repo.git(&["switch", "-c", "work"]);
    repo.work(&["Add refunds"]);
    repo
}

#[track_caller]
fn shows_every_line(output: &str, text: &str) {
    for line in text.lines().filter(|line| !line.is_empty()) {
        output.has(line);
    }
}

#[test]
fn a_summary_is_shown_whole_and_leaves_the_sections_alone() {
    for summary in AWKWARD {
        let repo = on_a_branch();
        repo.memory(&["handoff", "-m", summary, "--next", "First step"]);
        let written = repo.json(&["handoff", "-m", summary, "--next", "Second step"]);
        let brief = repo.json(&["brief"]);
        assert_eq!(brief["next_steps"], serde_json::json!(["Second step"]));
        shows_every_line(&text(&brief["text"]), summary);
        text(&brief["text"])
            .has("- Add refunds")
            .lacks("Earlier notes");
        shows_every_line(
            &repo.memory(&["show", &text(&written["entry"]["id"])]),
            summary,
        );
        assert_eq!(
            repo.json(&["handoff", "-m", summary])["outcome"],
            "unchanged"
        );
    }
}

#[test]
fn steps_and_questions_cannot_reach_into_each_other() {
    let repo = on_a_branch();
    let steps = ["<!-- opens", "```", "## Files modified", "closes -->"];
    let mut args = vec!["handoff", "--question", "Is <!-- this --> shown?"];
    args.extend(steps.iter().flat_map(|step| ["--next", step]));
    repo.memory(&args);
    let brief = repo.json(&["brief"]);
    assert_eq!(brief["next_steps"], serde_json::json!(steps));
    text(&brief["text"]).has("Q1. Is <!-- this --> shown?");
    repo.memory(&["handoff", "--answered", "1: yes"]);
    repo.memory(&["brief"]).lacks("Q1.");
}

#[test]
fn a_quoted_summary_still_has_its_credentials_refused() {
    let repo = on_a_branch();
    let key = made_up_key();
    repo.error("secret", &["handoff", "-m", &format!("```\nTOKEN={key}")]);
    // These are known only by the line before the value.
    let value = &key["ghp_".len()..];
    for form in [
        "password:\n  VALUE",
        "- name: DB_PASSWORD\n  value: VALUE",
        "<password>\nVALUE\n</password>",
    ] {
        let summary = format!("## Next steps\n{}", form.replace("VALUE", value));
        repo.error("secret", &["handoff", "-m", &summary]);
    }
    let by_hand = format!("# Handoff\n\n<!-- as given -->\n\n> é\n>\n> password:\n>   {value}\n");
    repo.write(".memory/handoff/by-hand.md", by_hand);
    repo.memory(&["brief"]).has("  [redacted]").lacks(value);
}

#[test]
fn a_handoff_keeps_what_is_said_again_or_said_of_a_command() {
    let repo = on_a_branch();
    for summary in ["Green.", "Red.", "Green."] {
        repo.memory(&["handoff", "-m", summary]);
    }
    repo.memory(&["handoff", "--tested", "`true` passed (exit 0) on my laptop"]);
    repo.memory(&["handoff", "--run", "true"]);
    repo.memory(&["handoff", "--run", "true"]);
    let file = text(&repo.json(&["handoff", "--dry-run"])["text"]);
    file.has("# Handoff: work\n\nGreen.\n\nEarlier:\n\nRed.")
        .has("on my laptop");
    assert_eq!(file.matches("`true` passed (exit 0) at").count(), 1);
}

#[test]
fn rejected_options_outlive_whatever_the_text_holds() {
    let repo = Repo::new();
    // A conflict's marker in an entry's own text is refused, so the last one is left out.
    for (number, body) in AWKWARD[..6].iter().enumerate() {
        let title = format!("Decision {number}");
        let id = repo.remember(&title, &["-m", body, "--rejected", "Locks <!-- slow"]);
        shows_every_line(&repo.memory(&["show", &id]), body);
        repo.memory(&[
            "edit",
            &id,
            "--append",
            body,
            "--rejected",
            "Queues --> lossy",
        ]);
        repo.memory(&["edit", &id, "-m", "Plain."]);
        let expected = "Plain.\n\n## Rejected\n\n- Locks <!-- slow\n- Queues --> lossy";
        assert_eq!(repo.entry(&id)["body"], expected);
        shows_every_line(&repo.memory(&["show", &id]), expected);
    }
}

#[test]
fn words_in_a_comment_are_recalled() {
    let repo = Repo::new();
    repo.remember(
        "Keep the marker",
        &["-m", "The page needs <!-- bundler --> in it"],
    );
    repo.memory(&["recall", "bundler"])
        .has("needs <!-- bundler --> in it");
}

#[test]
fn an_edit_leaves_what_stands_above_the_title_and_keeps_the_title() {
    let repo = Repo::new();
    let path = ".memory/decision/locks.md";
    repo.write(
        path,
        "<!-- SPDX-License-Identifier: MIT -->\n# Row locks\n\nThey scale.\n",
    );
    repo.memory(&["edit", path, "--rejected", "Table locks"]);
    let text = "<!-- SPDX-License-Identifier: MIT -->\n# Row locks\n\nThey scale.\n\n## Rejected\n\n- Table locks\n";
    assert!(repo.read(path).ends_with(text), "{}", repo.read(path));

    let untitled = ".memory/lesson/retries.md";
    repo.write(untitled, "Back off.\n");
    repo.memory(&["edit", untitled, "--append", "# Details"]);
    let labelled = ".memory/lesson/queue.md";
    repo.write(labelled, "Title: Use a queue\n\nOld.\n");
    repo.memory(&["edit", labelled, "-m", "New."]);
    assert_eq!(repo.entry(labelled)["title"], "Use a queue");
    assert_eq!(repo.entry(untitled)["title"], "retries");
}

#[test]
fn code_in_a_summary_reads_as_it_was_pasted() {
    let repo = on_a_branch();
    repo.memory(&[
        "handoff",
        "-m",
        "Log:\n```sh\n# zebra crossing",
        "--next",
        "Go on",
    ]);
    repo.memory(&["brief"])
        .has("```sh\n# zebra crossing\n```\nNext steps:");
    let found = repo.json(&["recall", "zebra crossing"]);
    text(&found["entries"][0]["snippet"])
        .has("zebra")
        .lacks(">");
}
