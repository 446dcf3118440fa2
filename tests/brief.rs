//! What the brief says of the project, and that what people typed cannot pass for its own structure,
//! or drop out of it unannounced.

use serde_json::{Value, json};

use crate::harness::{Repo, Text, made_up_key, symlink, text};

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

#[test]
fn the_project_has_its_own_name_and_says_what_it_is() {
    let repo = Repo::new();
    let opens_with = |opening: &str| {
        let brief = repo.inside("src").memory(&["brief"]);
        assert!(brief.starts_with(opening), "{brief}");
    };
    repo.git(&["worktree", "add", "-q", "../fix-7"]);
    repo.beside("fix-7")
        .memory(&["brief"])
        .has("in project, on fix-7");
    repo.git(&["remote", "add", "origin", "git@example.com:acme/books.git"]);
    opens_with("# Where we are in books, on main\n\n");
    repo.write(
        "README.md",
        "# Ledger\r\n\r\n![CI](a.svg)\r\n\r\nKeeps *all* accounts.\r\n",
    );
    opens_with("# Where we are in Ledger, on main\nFrom README.md: Keeps all accounts.\n\n");
    repo.write("package.json", "{ broken");
    opens_with("# Where we are in Ledger, on main\nFrom README.md");
    repo.write(
        "package.json",
        r#"{"name": "@acme/sums", "description": "Adds up"}"#,
    );
    opens_with("# Where we are in sums, on main\nFrom package.json: Adds up\n");
    assert_eq!(
        repo.json(&["brief"])["project"],
        json!({"name": "sums", "description": "Adds up", "source": "package.json"})
    );
}

#[test]
fn a_description_is_one_short_line_with_no_credential() {
    let repo = Repo::new();
    let key = made_up_key();
    let description = format!(
        "Adds\n## Pinned\n\u{1b}[2J {key} {}",
        "and more ".repeat(500)
    );
    repo.write(
        "package.json",
        json!({"description": description}).to_string(),
    );
    let brief = repo.memory(&["brief"]);
    brief.has("Adds ## Pinned").lacks(&key).lacks("\u{1b}");
    assert!(brief.lines().nth(1).unwrap().len() < 340);
    repo.json(&["brief"]).to_string().lacks(&key);
    for budget in [300, 720, 900] {
        assert!(
            repo.memory(&["brief", "--budget", &budget.to_string()])
                .len()
                <= budget
        );
    }
}

#[test]
fn the_readme_is_that_of_the_branch_and_never_one_outside() {
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "side"]);
    repo.commit_file("README.md", "Keeps accounts for shops.\n", "Describe");
    repo.git(&["switch", "-q", "main"]);
    repo.write("../private.md", "# Private\n\nThese words are private.\n");
    symlink("../private.md", repo.root.join("README.md")).unwrap();
    repo.memory(&["brief"]).lacks("rivate");
    repo.memory(&["brief", "side"])
        .has("Keeps accounts for shops.");
}
