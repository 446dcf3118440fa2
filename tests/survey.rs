//! What `init` finds in a project, and what it offers.

use serde_json::json;

use crate::harness::{Repo, Text, each, made_up_key};

const ROADMAP: &str = "# Roadmap\n\n- [x] Transfers\n- [ ] Refunds\n";

/// The screen of an `init` on a terminal, with these answers and a no to the hooks and the model.
fn answering(repo: &Repo, answers: &[(&str, &str)]) -> String {
    let mut session = repo.on_terminal(&["memory", "init"]);
    for (question, answer) in answers {
        session = session.answer(question, answer);
    }
    let session = session.answer("hooks install", "n");
    let (succeeded, screen) = session.answer("model install", "n").finish();
    assert!(succeeded, "{screen}");
    screen
}

#[test]
fn a_script_gives_the_purpose_and_the_milestone_once() {
    let repo = Repo::new();
    repo.write("README.md", "# Ledger\n\nKeeps accounts for shops.\n");
    let flags = [
        "init",
        "--purpose",
        "Moving money",
        "--milestone",
        "Transfers",
    ];
    let first = repo.json(&flags);
    assert_eq!(first["milestone"]["label"], "M1");
    let files = repo.files(".memory");
    assert_eq!(repo.json(&flags)["purpose"]["id"], first["purpose"]["id"]);
    assert_eq!(repo.files(".memory"), files);
    let brief = repo.memory(&["brief"]);
    brief.has("M1 Transfers").lacks("Keeps accounts");
    assert_eq!(brief.matches("Moving money").count(), 1);

    repo.try_memory(&["init", "--purpose", "Lending", "--milestone", "Loans"])
        .ok()
        .stderr
        .has("git memory milestone add Loans");
    repo.wait_days(1);
    repo.remember("Newer", &["--pin"]);
    repo.memory(&["brief"])
        .has("on main\nPurpose: Lending\n")
        .lacks("Moving money")
        .lacks("Loans");
}

#[test]
fn an_empty_flag_skips_and_a_refused_one_leaves_nothing() {
    let repo = Repo::new();
    let key = format!("Use {}", made_up_key());
    repo.error(
        "secret",
        &["init", "--purpose", "Fine", "--milestone", &key],
    );
    repo.error("not_found", &["init", "--plan", "nowhere.md"]);
    repo.error("invalid", &["init", "--plan", "../outside.md"]);
    repo.error("invalid", &["init", "--plan", "https://a.test/\nb"]);
    assert!(!repo.exists(".memory"));
    repo.memory(&["init", "--purpose", " ", "--milestone", ""]);
    assert!(repo.titles(&["list"]).is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn the_questions_are_asked_for_as_long_as_there_is_no_plan() {
    let repo = Repo::new();
    repo.remember("An entry came first", &[]);
    let (purpose, milestone) = ("project for?", "first milestone?");
    let key = made_up_key();
    answering(
        &repo,
        &[(purpose, &key), (purpose, "Money"), (milestone, "")],
    )
    .has("holds a credential")
    .lacks("--allow-secret");
    answering(&repo, &[(milestone, "Transfers")]).lacks(purpose);
    answering(&repo, &[]).has("milestones or tasks in .memory/");
    repo.memory(&["brief"]).has("Money").has("M1 Transfers");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn each_question_has_its_own_line_and_is_not_repeated() {
    let repo = Repo::new();
    let mut session = repo.on_terminal(&["memory", "init"]);
    for question in [
        "project for?",
        "milestone?",
        "hooks install",
        "model install",
    ] {
        session = session.press(question, "\u{4}");
    }
    let (succeeded, screen) = session.finish();
    assert!(succeeded, "{screen}");
    assert!(
        screen.lines().all(|line| line.matches('?').count() <= 1),
        "{screen}"
    );
    assert_eq!(screen.matches("model install").count(), 1, "{screen}");
}

#[test]
fn a_readme_is_found_in_its_usual_spellings() {
    let repo = Repo::new();
    repo.write("Readme.markdown", "# Ledger\n\nKeeps accounts for shops.\n");
    repo.memory(&["brief"]).has("Keeps accounts for shops.");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn with_yes_json_or_a_dry_run_a_terminal_is_asked_nothing() {
    for flag in ["--yes", "--json", "--dry-run"] {
        let repo = Repo::new();
        let (succeeded, screen) = repo.on_terminal(&["memory", "init", flag]).finish();
        assert!(succeeded, "{screen}");
        assert_eq!(repo.exists(".memory"), flag != "--dry-run");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn another_kind_of_plan_is_named_and_spares_the_questions() {
    for (file, named) in [
        ("TODO.md", "TODO.md"),
        (".taskmaster/config.json", ".taskmaster (Task Master)"),
    ] {
        let repo = Repo::new();
        repo.write(file, "Something\n");
        answering(&repo, &[]).has(named);
    }
    let repo = Repo::new();
    repo.write("ROADMAP.md", "\n");
    repo.write("docs/plan.md", "How to read a query's plan.\n");
    assert_eq!(repo.json(&["init"])["survey"]["planning"], json!([]));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn a_roadmap_is_recorded_only_with_approval() {
    let repo = Repo::new();
    repo.write("docs/Roadmap.md", ROADMAP);
    let offered = each(&repo.json(&["init"])["suggestions"], "command");
    assert_eq!(offered[0], "git memory init --plan docs/Roadmap.md");
    repo.memory(&["brief"]).lacks("Roadmap.md.");
    answering(&repo, &[("init --plan", "y")]);
    repo.memory(&["brief"])
        .has("The plan is kept in docs/Roadmap.md.");
    assert_eq!(repo.json(&["init", "--yes"])["plan"], json!(null));

    repo.write("docs/next: steps.md", ROADMAP);
    repo.inside("docs")
        .memory(&["init", "--plan", "next: steps.md"]);
    repo.memory(&["brief"]).has("kept in docs/next: steps.md.");
}

#[test]
fn a_plan_that_is_old_finished_or_gone_is_out_of_date() {
    let repo = Repo::new();
    repo.write("TODO.md", "- [x] All of it\n");
    repo.write("old.md", ROADMAP);
    repo.commit_file("ROADMAP.md", ROADMAP, "Plan");
    repo.memory(&["init", "--plan", "old.md"])
        .has("TODO.md has every box ticked")
        .lacks("last changed");
    repo.wait_days(400);
    repo.git(&["rm", "-q", "old.md"]);
    repo.commit("Go on");
    repo.memory(&["init"])
        .has("old.md is gone")
        .has("13 months before the latest commit");
    repo.write("ROADMAP.md", "# Roadmap\n\nAll new.\n");
    repo.memory(&["init"]).lacks("last changed");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn other_tools_memory_is_offered_for_import_and_decision_records_are_not() {
    let repo = Repo::new();
    repo.write(
        "docs/adr/0001-use-rust.md",
        "# 1. Use Rust\n\n## Status\n\nAccepted\n",
    );
    repo.try_memory(&["init"]).ok().all().lacks("import");
    repo.write(".serena/memories/note.md", "# A note\n\nText.\n");
    answering(
        &repo,
        &[
            ("import --from serena", "y"),
            ("for?", ""),
            ("milestone?", ""),
        ],
    );
    assert_eq!(repo.titles(&["list"]), ["A note"]);
}

#[test]
fn what_cannot_be_told_is_said_and_stops_nothing() {
    let repo = Repo::new();
    repo.commit_file("ROADMAP.md", ROADMAP, "Plan");
    repo.write("CLAUDE.md", "Be brief.\n");
    repo.write(".mcp.json", "{ broken");
    let tree = repo.git(&["rev-parse", "HEAD~^{tree}"]);
    let (folder, name) = tree.trim().split_at(2);
    std::fs::remove_file(repo.root.join(".git/objects").join(folder).join(name)).unwrap();
    let output = repo.try_memory(&["init"]).ok();
    output.stdout.has("ROADMAP.md").has("Created .memory/");
    output
        .stderr
        .has("cannot tell whether the plan is out of date")
        .has("cannot tell what the agents lack: .mcp.json");
    assert_eq!(repo.json(&["init"])["survey"]["outdated"], json!(null));
}

#[test]
fn the_survey_comes_first_and_stays_short() {
    let repo = Repo::new();
    repo.write("README.md", "# Ledger\n\nKeeps accounts for shops.\n");
    repo.write("AGENTS.md", "# Agents\n\nUse pnpm.\n");
    repo.write("ROADMAP.md", ROADMAP);
    for n in 0..70 {
        let status = ["Deprecated", "Proposed", "Accepted"][n.min(2)];
        let record = format!("# Choice {n}\n\n## Status\n\n{status}\n\n## Decision\n\nDo it.\n");
        repo.write(&format!("docs/adr/{:04}-choice.md", n + 1), record);
        repo.write(&format!(".cursor/rules/rule-{n}.mdc"), "Be brief.\n");
        repo.write(&format!("packages/p{n}/AGENTS.md"), "Be brief.\n");
    }
    repo.commit("Write it all down");
    let shown = repo.memory(&["init", "--dry-run"]);
    assert!(shown.starts_with("Ledger: Keeps accounts for shops.\n"));
    shown
        .has("Instructions  AGENTS.md, .cursor/rules/ (70 files), packages/p0/AGENTS.md")
        .has(" and 66 more\n")
        .has("Decisions     docs/adr/ (70 records, 1 proposed, 1 retired)\n")
        .has("Planning      ROADMAP.md\n")
        .has("read in place");
    assert!(shown.len() < 600, "{shown}");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    let survey = &repo.json(&["init"])["survey"];
    assert_eq!(survey["rules"].as_array().unwrap().len(), 141);
}

#[test]
fn the_first_few_dead_references_are_out_of_date() {
    let repo = Repo::new();
    let mut rules = "# Agents\n\n".to_owned();
    for n in 0..8 {
        repo.write(&format!("scripts/step{n}.sh"), format!("echo {n}\n"));
        rules += &format!("- Run `scripts/step{n}.sh` first.\n");
    }
    repo.commit_file("AGENTS.md", &rules, "Add the scripts");
    repo.memory(&["init", "--dry-run"]).lacks("Out of date");
    repo.git(&["rm", "-qr", "scripts"]);
    repo.commit("Drop the scripts");
    repo.memory(&["init"])
        .has("Out of date\n    AGENTS.md:3: `scripts/step0.sh` is gone, since ")
        .has("and 3 more, which `git memory stale` lists");
    let survey = &repo.json(&["init"])["survey"];
    assert_eq!(each(&survey["references"], "cited").len(), 8);
}

#[test]
fn a_project_without_agents_is_told_of_setup_and_gets_no_files_for_them() {
    let repo = Repo::new();
    let said = repo.try_memory(&["init", "--yes"]).ok().stderr;
    said.has("if you use one: git memory setup");
    assert!(!repo.exists("AGENTS.md"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn an_answer_that_is_neither_yes_nor_no_is_asked_for_again() {
    let repo = Repo::new();
    let id = repo.remember("Obsolete", &[]);
    let (succeeded, screen) = repo
        .on_terminal(&["memory", "forget", "--purge", &id])
        .answer("[y/N]", "yse")
        .answer("[y/N]", "y")
        .finish();
    assert!(succeeded, "{screen}");
    screen.has("Please answer y or n.");
}
