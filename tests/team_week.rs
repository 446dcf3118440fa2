//! A team's week: three clones with hooks, a bare remote, and ten pull requests.

use serde_json::json;

use crate::harness::{Merge, Repo, Text, each};

const LAST_STEP: &str = "Get the PR reviewed and merged";
const FEE_STEPS: [&str; 4] = ["check", "convert", "round", "record"];

struct Team {
    people: [Repo; 3],
    /// The entry on `fee`, which four of the pull requests change.
    fee: String,
    /// An entry of three paragraphs.
    retries: String,
}

impl Team {
    fn new() -> Team {
        let repo = Repo::with_remote();
        let steps = FEE_STEPS.map(|step| format!("    {step}(amount)\n    trace('{step}')\n\n"));
        let code = format!(
            "def fee(amount):\n{}    return amount / 30\n",
            steps.concat()
        );
        repo.write("pay.py", code);
        let fee = repo.remember("Fees are a share", &["--anchor", "pay.py#fee"]);
        let why = "Try three times.\n\nNever retry a refund.\n\nWait one second.";
        let retries = repo.remember("Retries", &["-t", "convention", "-m", why]);
        repo.memory(&["milestone", "add", "Payments"]);
        for title in [
            "Validate amounts",
            "Convert currencies",
            "Export",
            "Round",
            "Audit",
        ] {
            repo.memory(&["task", "add", "M1", title]);
        }
        repo.memory(&["task", "add", "M1", "Print exports", "--after", "M1-T3"]);
        repo.commit("Begin the week");
        repo.push();
        let people = ["first", "second", "third"].map(|name| repo.teammate(name, &[]));
        for person in &people {
            person.memory(&["hooks", "install"]);
        }
        Team {
            people,
            fee,
            retries,
        }
    }

    /// Changes one step of `fee`, confirms its entry, and finishes a task.
    fn change_fee(&self, person: &Repo, step: &str, task: &str) {
        person.branch_off(step);
        person.memory(&["task", "start", task]);
        person.replace(
            "pay.py",
            &format!("{step}(amount)"),
            &format!("{step}(amount, strict)"),
        );
        person.memory(&["confirm", &self.fee, "-m", "It is still a share."]);
        person.memory(&["task", "done", task]);
        assert_eq!(person.commit(&format!("Make {step} strict")), "");
        hand_off_and_push(person, &["--next", LAST_STEP]);
    }

    fn reword_retries(&self, person: &Repo, branch: &str, (old, new): (&str, &str)) {
        person.branch_off(branch);
        person.replace(&person.path_of(&self.retries), old, new);
        assert_eq!(person.work(&[branch]), "");
        hand_off_and_push(person, &["--next", LAST_STEP]);
    }

    fn land(&self, requests: &[(&str, Merge)]) {
        for &(branch, how) in requests {
            self.people[0].land(branch, how);
            for person in &self.people {
                person.pull_main();
                self.assert_nothing_is_owed(person, branch);
            }
        }
    }

    fn assert_nothing_is_owed(&self, person: &Repo, merged: &str) {
        let status = person.json(&["status", "--all"]);
        let owed = json!([
            status["commits_since_handoff"],
            status["stale"],
            status["uncommitted"]
        ]);
        assert_eq!(owed, json!([0, 0, 0]), "after {merged}: {status:#}");
        for branch in each(&status["elsewhere"]["branches"], "branch") {
            assert_ne!(branch.trim_start_matches("origin/"), merged);
        }
        assert_eq!(person.verdict(&self.fee), "fresh", "after {merged}");
        person.memory(&["check"]);
        person
            .memory(&["brief"])
            .lacks(&format!("1. {LAST_STEP}"))
            .lacks("Not pushed");
    }
}

/// The hooks have nothing to say about work that is handed off.
fn hand_off_and_push(person: &Repo, flags: &[&str]) {
    person.memory(&[&["handoff", "--commit"], flags].concat());
    assert_eq!(person.try_git(&["push", "-q"]).ok().all(), "");
}

fn brief_without_ids(person: &Repo) -> String {
    let commits = regex::Regex::new("(?m)^- [0-9a-f]{8} 2026").unwrap();
    let mut brief = commits
        .replace_all(&person.memory(&["brief"]), "- COMMIT 2026")
        .into_owned();
    let entries = each(&person.json(&["list", "--all"])["entries"], "id");
    let handoffs = each(&person.json(&["status"])["questions"], "handoff");
    for id in entries.iter().chain(&handoffs) {
        brief = brief.replace(id, "ID");
    }
    brief
}

#[test]
fn ten_pull_requests_merge_with_no_conflict_and_no_false_reminder() {
    let team = Team::new();
    let [first, second, third] = &team.people;

    team.change_fee(first, "check", "M1-T1");
    team.change_fee(second, "convert", "M1-T2");
    third.branch_off("export");
    third.memory(&["task", "start", "M1-T3"]);
    third.work(&["Begin the export"]);
    hand_off_and_push(
        third,
        &[
            "--next",
            "Quote the fields",
            "--question",
            "Which encoding?",
        ],
    );
    team.land(&[("check", Merge::Squash)]);

    first.branch_off("look");
    insta::assert_snapshot!("midweek_brief", brief_without_ids(first));

    team.change_fee(first, "round", "M1-T4");
    team.reword_retries(second, "attempts", ("three times", "five times"));
    team.reword_retries(third, "pauses", ("one second", "two seconds"));
    team.land(&[("convert", Merge::Squash), ("pauses", Merge::Rebase)]);

    team.change_fee(third, "record", "M1-T5");
    team.land(&[
        ("round", Merge::Rebase),
        ("attempts", Merge::Squash),
        ("record", Merge::Commit),
    ]);

    first.branch_off("encoding");
    first.remember("Files are UTF-8", &["-t", "decision"]);
    first.work(&["Declare the encoding"]);
    hand_off_and_push(first, &["--answered", "encoding: UTF-8"]);

    // A colleague takes the export over.
    second.git(&["fetch", "-q"]);
    second
        .memory(&["brief", "export"])
        .has("1. Quote the fields")
        .has("UTF-8");
    second.git(&["switch", "-q", "export"]);
    second.memory(&["task", "done", "M1-T3"]);
    second.work(&["Quote the fields"]);
    hand_off_and_push(second, &["--next", LAST_STEP]);
    for (person, branch) in [(first, "invoices"), (third, "receipts")] {
        person.branch_off(branch);
        person.memory(&["task", "add", "M1", branch]);
        person.remember(&format!("Keep {branch} for a year"), &["-t", "decision"]);
        person.work(&[branch]);
        hand_off_and_push(person, &["--next", LAST_STEP]);
        third.git(&["fetch", "-q"]);
    }
    third.git(&["branch", "-qf", "export", "origin/export"]);
    team.land(&[
        ("encoding", Merge::Commit),
        ("export", Merge::Commit),
        ("invoices", Merge::Squash),
        ("receipts", Merge::Rebase),
    ]);

    for person in &team.people {
        let status = person.json(&["status", "--all"]);
        assert_eq!(status["questions"], json!([]));
        assert_eq!(status["elsewhere"]["branches"], json!([]));
        assert_eq!(status["next"]["title"], "Print exports");
        person
            .memory(&["show", &team.retries])
            .has("five times")
            .has("two seconds");
    }
}

#[test]
fn two_edits_of_one_sentence_conflict_in_that_entry_alone() {
    let team = Team::new();
    let [first, second, _] = &team.people;
    team.reword_retries(first, "five", ("three times", "five times"));
    team.reword_retries(second, "ten", ("three times", "ten times"));
    first.land("five", Merge::Squash);
    let forge = first.forge();
    forge.try_git(&["merge", "origin/ten"]).exits(1);
    let conflicts = forge.git(&["diff", "--name-only", "--diff-filter=U"]);
    assert_eq!(conflicts.trim(), first.path_of(&team.retries));
}
