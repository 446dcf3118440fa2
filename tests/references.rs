//! What instruction files cite, and what no longer exists.

use serde_json::{Value, json};

use crate::harness::{Repo, Text, each, has_program, symlink};

const PAY: &str = "def charge_card(amount):\n    fee = amount * 2\n    return amount + fee\n";
const GUIDE: &str = "# Guide\n\nPayments are in `src/pay.py`, and `charge_card` takes them.\n\n\
                     ```sh\nnpm run lint:all\n```\n";

fn with_a_guide() -> Repo {
    let repo = Repo::new();
    repo.write("src/pay.py", PAY);
    repo.write("package.json", r#"{"scripts": {"lint:all": "eslint ."}}"#);
    repo.commit_file("AGENTS.md", GUIDE, "Write the guide");
    repo
}

fn head(repo: &Repo) -> String {
    repo.git(&["rev-parse", "HEAD"]).trim().to_owned()
}

/// Returns the commit.
fn remove(repo: &Repo, path: &str) -> String {
    repo.git(&["rm", "-rq", path]);
    repo.commit(&format!("Remove {path}"));
    head(repo)
}

fn references(repo: &Repo) -> Value {
    repo.json(&["stale"])["references"].clone()
}

fn dead(repo: &Repo) -> Vec<String> {
    each(&references(repo), "cited")
}

#[test]
fn a_path_a_name_and_a_script_come_with_their_commits_and_new_names() {
    let repo = with_a_guide();
    repo.try_memory(&["stale"])
        .all()
        .has("1 instruction file: nothing is stale");
    repo.replace("src/pay.py", "charge_card", "take_payment");
    repo.replace("package.json", "lint:all", "lint");
    repo.commit("Rename");
    let renamed = head(&repo);
    repo.git(&["mv", "src/pay.py", "src/billing.py"]);
    repo.replace("src/billing.py", "* 2", "* 3");
    repo.commit("Move");
    let moved = head(&repo);
    repo.git(&["mv", "src/billing.py", "src/money.py"]);
    repo.commit("Move again");

    let reference = |line: usize, cited: &str, kind: &str, commit: &str, now: &str| json!({"file": "AGENTS.md", "line": line, "cited": cited, "kind": kind, "commit": commit, "now": now});
    let expected = json!([
        reference(3, "src/pay.py", "path", &moved, "src/money.py"),
        reference(3, "charge_card", "name", &renamed, "take_payment"),
        reference(6, "npm run lint:all", "script", &renamed, "npm run lint"),
    ]);
    assert_eq!(references(&repo), expected);
    assert_eq!(references(&repo.inside("src")), expected);
    let shown = repo.try_memory(&["stale", "--check"]).ok();
    shown
        .stdout
        .has("`src/pay.py` is now `src/money.py`\n    cited in AGENTS.md:3\n");
    shown
        .stderr
        .has("Correct or delete")
        .lacks("nothing is stale");
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn what_was_never_there_or_was_not_the_projects_own_is_left_alone() {
    let repo = Repo::new();
    repo.write(
        "old.py",
        "# def in_a_comment():\nfrom bank import wire_money\nwire_money()\n",
    );
    repo.write("docs/notes.md", "def in_a_document():\n");
    repo.write("gone/early.py", "");
    repo.commit("Add code");
    remove(&repo, "gone");
    let guide = "See `gone/early.py`, `path/to/x.py`, `in_a_comment`, `in_a_document`, \
                 `wire_money` and `make all`.\n";
    repo.commit_file("AGENTS.md", guide, "Write the guide");
    remove(&repo, "old.py");
    remove(&repo, "docs");
    assert_eq!(references(&repo), json!([]));
}

#[test]
fn a_comment_or_a_document_does_not_keep_a_name_alive() {
    let repo = with_a_guide();
    repo.write("CHANGELOG.md", "Dropped charge_card.\n");
    repo.commit_file("src/pay.py", "# Once charge_card.\n", "Drop it");
    assert_eq!(dead(&repo), ["charge_card"]);
    assert_eq!(references(&repo)[0]["now"], Value::Null);
}

#[test]
fn wrapping_a_line_or_moving_it_to_another_file_does_not_hide_it() {
    let repo = with_a_guide();
    let removal = remove(&repo, "src/pay.py");
    repo.replace(
        "AGENTS.md",
        "Payments are in `src",
        "All payments\nare in\n`src",
    );
    repo.commit("Wrap");
    repo.write(
        "CLAUDE.md",
        format!("Be brief.\n\n{}", repo.read("AGENTS.md")),
    );
    repo.commit_file("AGENTS.md", "See the other file.\n", "Move the guide");
    let found = references(&repo);
    assert_eq!(each(&found, "file"), ["CLAUDE.md", "CLAUDE.md"]);
    assert_eq!(
        (&found[0]["line"], &found[0]["commit"]),
        (&json!(7), &json!(removal))
    );

    let told = "Die Datei `src/pay.py` gibt es nicht mehr.\n";
    repo.commit_file("CLAUDE.md", told, "Say so");
    assert_eq!(references(&repo), json!([]));
}

#[test]
fn paths_may_be_relative_partial_or_linked_and_a_namesake_is_another_file() {
    let repo = Repo::new();
    for path in [
        "cmd/cli/commands/a.go",
        "web/docs/a b.md",
        "tests/setup.py",
        "demo/tests/setup.py",
        "lib/kept.py",
    ] {
        repo.write(path, path);
    }
    repo.write(
        "web/AGENTS.md",
        "Read [this](docs/a%20b.md) and `kept.py`.\n",
    );
    repo.commit_file(
        "AGENTS.md",
        "See `cli/commands` and tests/setup.py.\n",
        "Write",
    );
    repo.git(&["mv", "cmd/cli/commands", "cmd/cli/verbs"]);
    repo.git(&["mv", "lib/kept.py", "src/kept.py"]);
    repo.git(&["rm", "-rq", "web/docs", "tests"]);
    repo.commit("Tidy");
    assert_eq!(
        dead(&repo),
        ["cli/commands", "tests/setup.py", "docs/a b.md"]
    );
    assert_eq!(references(&repo)[0]["now"], "cmd/cli/verbs/");
}

#[test]
fn a_file_that_git_now_ignores_is_not_dead() {
    let repo = with_a_guide();
    repo.write(".gitignore", "pay.py\n");
    remove(&repo, "src/pay.py");
    assert_eq!(references(&repo), json!([]));
}

#[test]
fn the_work_tree_counts_at_once_whatever_is_cached() {
    let repo = with_a_guide();
    assert_eq!(references(&repo), json!([]));
    repo.git(&["mv", "src/pay.py", "src/moved.py"]);
    let found = references(&repo);
    assert_eq!(each(&found, "now"), ["src/moved.py"]);
    assert_eq!(found[0]["commit"], Value::Null);
    repo.write("src/moved.py", "");
    assert_eq!(dead(&repo), ["src/pay.py", "charge_card"]);
    repo.commit("Empty it");
    assert_eq!(
        each(&references(&repo), "commit"),
        [head(&repo), head(&repo)]
    );
    repo.write("src/new.py", PAY);
    assert_eq!(dead(&repo), ["src/pay.py"]);
    repo.commit_file("src/pay.py", "", "Bring both back");
    assert_eq!(references(&repo), json!([]));
    let again = remove(&repo, "src/pay.py");
    assert_eq!(each(&references(&repo), "commit"), [again]);
    repo.write("AGENTS.md", "Mended.\n");
    assert_eq!(references(&repo), json!([]));
}

#[test]
fn a_second_run_searches_nothing_and_a_commit_costs_only_its_files() {
    let repo = with_a_guide().with_env("GIT_MEMORY_LOG", "debug");
    repo.work(&["a", "b"]);
    remove(&repo, "src/pay.py");
    let log = || repo.try_memory(&["stale"]).ok().stderr;
    log().has("old files searched").lacks("blame");
    log().lacks("files searched").lacks("commits read to date");
    repo.commit_file("src/other.py", "x = 1\n", "Add");
    log()
        .has("files searched for 1 names: 1\n")
        .lacks("old files searched");
}

#[test]
fn the_commit_is_the_one_that_removed_it_and_not_a_move_or_a_merge() {
    let repo = with_a_guide();
    repo.write("src/cards.py", PAY);
    repo.commit_file("src/pay.py", "", "Move the function");
    repo.git(&["switch", "-qc", "side"]);
    let removal = remove(&repo, "src/cards.py");
    repo.work(&["later"]);
    repo.git(&["switch", "-q", "main"]);
    repo.work(&["meanwhile"]);
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    repo.work(&["one", "two", "three", "four", "five", "six", "seven"]);
    assert_eq!(each(&references(&repo), "commit"), [removal]);
}

#[test]
fn a_line_written_on_a_branch_dies_of_what_main_did_meanwhile() {
    let repo = Repo::new();
    repo.commit_file("Makefile", "docs:\n\ttrue\n", "Add a target");
    repo.git(&["switch", "-qc", "side"]);
    repo.commit_file("CONTRIBUTING.md", "Run `make docs`.\n", "Write");
    repo.git(&["switch", "-q", "main"]);
    let removal = remove(&repo, "Makefile");
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    assert_eq!(each(&references(&repo), "commit"), [removal]);
}

#[test]
fn a_name_narrows_the_report_to_that_entry_or_file() {
    let repo = with_a_guide();
    repo.commit_file("src/AGENTS.md", "Fees are in `pay.py`.\n", "Write more");
    let id = repo.remember("Keep main empty", &["--commit"]);
    remove(&repo, "src/pay.py");
    assert_eq!(repo.json(&["stale", &id])["references"], json!([]));
    let of_one = repo.inside("src").json(&["stale", "AGENTS.md"]);
    assert_eq!(each(&of_one["references"], "cited"), ["pay.py"]);
}

#[test]
fn a_shallow_or_partial_clone_says_what_it_cannot_tell_and_fetches_nothing() {
    let repo = with_a_guide();
    remove(&repo, "src/pay.py");
    repo.add_remote();
    repo.beside("origin.git")
        .git(&["config", "uploadpack.allowFilter", "true"]);

    let shallow = repo.teammate("shallow", &["--depth=1"]);
    let said = shallow.try_memory(&["stale"]).ok().stderr;
    said.has("shallow, so 2 references")
        .lacks("nothing is stale");
    shallow.git(&["fetch", "-q", "--unshallow"]);
    assert_eq!(dead(&shallow), ["src/pay.py", "charge_card"]);

    let partial = repo.teammate("partial", &["--filter=blob:none"]);
    let objects = partial.git(&["count-objects", "-v"]);
    let stale = partial.json(&["stale"]);
    assert_eq!(each(&stale["references"], "cited"), ["src/pay.py"]);
    stale["unchecked"]
        .to_string()
        .has("partial, so 1 reference");
    assert_eq!(partial.git(&["count-objects", "-v"]), objects);
    partial.git(&["fetch", "-q", "--refetch", "--no-filter"]);
    assert_eq!(dead(&partial), ["src/pay.py", "charge_card"]);
}

#[test]
fn a_review_reports_only_what_its_change_removed() {
    let repo = with_a_guide();
    remove(&repo, "package.json");
    repo.git(&["switch", "-qc", "side"]);
    repo.work(&["harmless"]);
    repo.memory(&["review", "--fail-on", "references"]);
    repo.git(&["mv", "src/pay.py", "src/@all.py"]);
    repo.commit("Move");
    repo.git(&["switch", "-q", "main"]);

    let review = |flags: &[&str]| repo.try_memory(&[&["review", "main...side"], flags].concat());
    let found = &repo.json(&["review", "main...side"])["references"];
    assert_eq!(each(found, "cited"), ["src/pay.py"]);
    review(&["--fail-on", "invalid,stale,likely,rules"]).ok();
    let blocked = review(&["--fail-on", "references"]).exits(1);
    blocked.stdout.has("Dead references").has("AGENTS.md:3");
    let comment = review(&["--format", "markdown"]).ok().stdout;
    comment
        .has("1 cited but gone")
        .has("`AGENTS.md:3`: `src/pay.py` is now `src/@all.py`");
    let notes = review(&["--format", "github"]).ok().stdout;
    notes.has("::warning file=AGENTS.md,line=3,");

    repo.git(&["switch", "-q", "side"]);
    repo.replace("AGENTS.md", "src/pay.py", "src/");
    repo.commit("Mend the guide");
    review(&["--fail-on", "references"]).ok();
}

#[test]
fn what_was_in_several_places_dies_with_the_last() {
    let repo = Repo::new();
    repo.write("src/a.py", PAY);
    repo.write("src/b.py", PAY);
    repo.write("src/c.py", "charge_card(1)\n");
    repo.commit_file("AGENTS.md", "Call `charge_card`.\n", "Write");
    remove(&repo, "src/a.py");
    let last = remove(&repo, "src/b.py");
    assert_eq!(references(&repo), json!([]));
    repo.git(&["switch", "-qc", "side"]);
    remove(&repo, "src/c.py");
    assert_eq!(each(&references(&repo), "commit"), [last]);
    repo.try_memory(&["review", "--fail-on", "references"])
        .exits(1);
}

#[test]
fn what_now_lies_in_a_submodule_is_not_called_dead() {
    let repo = with_a_guide();
    let commit = remove(&repo, "src");
    let link = format!("160000,{commit},src");
    repo.git(&["update-index", "--add", "--cacheinfo", &link]);
    repo.git(&["commit", "-qm", "Make it a submodule"]);
    repo.git(&["checkout", "-q", "--", "src"]);
    let stale = repo.json(&["stale"]);
    assert_eq!(
        (&stale["references"], &stale["unchecked"]),
        (&json!([]), &json!([]))
    );
}

#[test]
fn a_script_of_another_package_does_not_stand_in_for_the_one_at_hand() {
    let repo = Repo::new();
    let manifest = r#"{"scripts": {"build": "tsc"}}"#;
    repo.write("package.json", manifest);
    repo.write("web/package.json", manifest);
    let guide = "Run `npm run build`.\n\n```sh\ncd web\nnpm run build\n```\n";
    repo.commit_file("AGENTS.md", guide, "Write");
    repo.write("package.json", "{\n<<<<<<< ours\n");
    assert_eq!(references(&repo), json!([]));
    repo.commit_file("package.json", "{}", "Drop it");
    assert_eq!(dead(&repo), ["npm run build"]);
    assert_eq!(references(&repo)[0]["line"], 1);
}

#[test]
fn a_link_or_a_folder_names_the_files_that_it_stands_for() {
    let repo = with_a_guide();
    symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    repo.commit_file(".cursor/rules/fees.mdc", "See `pay.py`.\n", "Write more");
    remove(&repo, "src/pay.py");
    let files = |name| each(&repo.json(&["stale", name])["references"], "file");
    assert_eq!(files("CLAUDE.md"), ["AGENTS.md"; 2]);
    assert_eq!(files(".cursor/rules/"), [".cursor/rules/fees.mdc"]);
    assert_eq!(files(".").len(), 3);
}

#[test]
fn show_why_and_doctor_say_that_a_section_cites_what_is_gone() {
    let repo = with_a_guide();
    let sections = "# Fees\n\n`src/pay.py` has `charge_card`.\n\n# Tests\n\nTest `src/pay.py`.\n";
    repo.commit_file("AGENTS.md", sections, "Split the guide");
    repo.replace("src/pay.py", "charge_card", "take_payment");
    repo.commit("Rename");
    let warning = "`charge_card` is now `take_payment`";
    repo.memory(&["show", "AGENTS.md#fees"]).has(warning);
    repo.memory(&["show", "AGENTS.md#tests"]).lacks(warning);
    repo.memory(&["why", "src/pay.py"]).has(warning);
    let entries = &repo.json(&["why", "src/pay.py"])["entries"];
    assert_eq!(each(&entries[0]["references"], "cited"), ["charge_card"]);
    assert_eq!(entries[1]["references"], Value::Null);

    repo.remember("Keep main empty", &["--commit"]);
    repo.try_memory(&["doctor"])
        .all()
        .has("AGENTS.md:3")
        .has(warning);
}

#[test]
fn a_name_after_its_package_is_checked_and_a_block_comment_does_not_keep_it_alive() {
    let repo = Repo::new();
    repo.write("pkg/pay/pay.go", "package pay\n\nfunc NewCard() {}\n");
    repo.write("site.css", "/*\n  For NewCard.\n*/\na { top: 0 }\n");
    repo.write("page.erb", "<!--\n  For NewCard.\n-->\n<p>Hello</p>\n");
    repo.commit_file("AGENTS.md", "Call `pkg/pay.NewCard()`.\n", "Write");
    repo.commit_file("pkg/pay/pay.go", "package pay\n", "Remove it");
    assert_eq!(dead(&repo), ["NewCard"]);
}

#[test]
fn a_merge_takes_the_blame_only_if_it_is_what_removed_it() {
    let repo = Repo::new();
    repo.work(&["start"]);
    repo.git(&["switch", "-qc", "side"]);
    repo.write("src/pay.py", PAY);
    repo.commit_file("AGENTS.md", "See `src/pay.py`.\n", "Write");
    repo.git(&["switch", "-q", "main"]);
    repo.work(&["meanwhile"]);
    repo.git(&["switch", "-q", "side"]);
    repo.git(&["merge", "-q", "--no-commit", "main"]);
    let removal = remove(&repo, "src/pay.py");
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "--no-edit", "side"]);
    assert_eq!(each(&references(&repo), "commit"), [removal]);
}

#[test]
fn an_example_of_what_is_forbidden_is_not_relied_on() {
    let repo = with_a_guide();
    let rules =
        "**Don't keep** fees in the code (e.g. `charge_card`).\n\nDon't edit `src/pay.py`.\n";
    repo.commit_file("AGENTS.md", rules, "Forbid");
    remove(&repo, "src/pay.py");
    assert_eq!(dead(&repo), ["src/pay.py"]);
}

#[test]
fn a_review_blocks_if_it_cannot_read_an_instruction_file() {
    let repo = with_a_guide();
    repo.write("CLAUDE.md", b"Caf\xe9 is in `src/pay.py`.\n");
    repo.commit("Write in Latin-1");
    repo.git(&["switch", "-qc", "side"]);
    repo.work(&["harmless"]);
    let blocked = repo.try_memory(&["review", "--fail-on", "references"]);
    blocked.exits(1).all().has("checked without CLAUDE.md");
}

#[test]
fn what_is_encrypted_is_neither_dead_nor_sound() {
    if !has_program("git-crypt") {
        return;
    }
    for (secret, lost) in [("src/pay.py", None), ("AGENTS.md", Some("src/pay.py"))] {
        let repo = with_a_guide();
        repo.run("git-crypt", &["init"], b"").ok();
        repo.git(&["switch", "-qc", "side"]);
        repo.write(".gitattributes", format!("{secret} filter=git-crypt\n"));
        repo.git(&["add", "--renormalize", "."]);
        repo.commit("Encrypt");
        if let Some(path) = lost {
            remove(&repo, path);
        }
        assert!(dead(&repo).is_empty());
        let unchecked = format!("checked without {secret}");
        repo.try_memory(&["stale"]).all().has(&unchecked);
        let review = repo.try_memory(&["review", "--fail-on", "references"]);
        review.exits(1).all().has(&unchecked).lacks("charge_card");
    }
}

#[test]
fn a_manifest_that_cannot_be_parsed_is_named() {
    let repo = with_a_guide();
    repo.write("package.json", "{\"scripts\": ");
    assert!(dead(&repo).is_empty());
    let said = repo.try_memory(&["stale"]).all();
    said.has("checked without package.json");
}
