//! What checking anchors costs as history grows, and that the cache never changes an answer.

use serde_json::Value;

use crate::harness::{Repo, Text, each, text};

/// A function that is large enough to be known again, and is like no other.
pub fn function(name: &str) -> String {
    format!(
        "def {name}({name}_in):\n    {name}_a = {name}_load({name}_in, {name}_mode)\n    \
         {name}_b = {name}_check({name}_a, {name}_limit)\n    return {name}_a * {name}_b\n\n\n"
    )
}

/// One file for each name, with the function of that name and an entry on it.
pub fn anchored(names: &[&str]) -> Repo {
    let repo = Repo::new();
    for name in names {
        let code = function(name) + &function(&format!("{name}_helper"));
        repo.write(&format!("code/{name}.py"), code);
        write_entry(&repo, name, &format!("code/{name}.py#{name}"));
    }
    repo.write("code/other.py", function("other"));
    repo.memory(&["check", "--fix"]);
    repo.commit("Add code and entries");
    repo
}

pub fn write_entry(repo: &Repo, name: &str, at: &str) {
    let entry = format!("---\nanchors: ['{at}']\n---\n# Rule {name}\n");
    repo.write(&format!(".memory/lesson/{name}.md"), entry);
}

pub fn delete_function(repo: &Repo, name: &str) {
    repo.replace(&format!("code/{name}.py"), &function(name), "");
}

fn append(repo: &Repo, path: &str, code: &str) {
    repo.write(path, repo.read(path) + code);
}

/// Adds commits that change one text file.
fn pass_time(repo: &Repo, commits: usize) {
    let mut stream = "reset refs/heads/main\nfrom refs/heads/main^0\n".to_owned();
    for n in 0..commits {
        stream += &format!(
            "commit refs/heads/main\ncommitter A <a@example.com> 1767607200 +0000\ndata 0\n\
             M 644 inline log.txt\ndata <<END\n{n}\nEND\n"
        );
    }
    repo.run("git", &["fast-import", "--quiet"], stream.as_bytes())
        .ok();
    repo.git(&["reset", "-q", "--hard"]);
}

/// What the log of a command says that it did for its anchors.
#[derive(Debug)]
struct Cost {
    commits_read: usize,
    files_searched: usize,
    rename_searches: usize,
}

fn cost(repo: &Repo, args: &[&str]) -> Cost {
    let logged = repo.with_env("GIT_MEMORY_LOG", "debug");
    let log = logged.try_memory(args).ok().stderr;
    log.has("commits read for anchors").lacks(" rev-list ");
    let total = |what: &str| {
        let lines = log.lines().filter(|line| line.contains(what));
        let numbers = lines.map(|line| line.rsplit(' ').next().unwrap().parse::<usize>());
        numbers.map(Result::unwrap).sum()
    };
    Cost {
        commits_read: total("commits read for anchors"),
        files_searched: total("files searched for"),
        rename_searches: log.matches(" diff-tree ").count(),
    }
}

/// Each stale entry's verdict and the commits to blame, once it is sure that an empty cache gives
/// the same. The cache that has seen every earlier step is kept.
#[track_caller]
fn stale(repo: &Repo) -> Vec<String> {
    let warm = repo.json(&["stale", "-p"]);
    let [cache, aside] = ["memory-cache", "aside"].map(|name| repo.root.join(".git").join(name));
    std::fs::rename(&cache, &aside).unwrap();
    assert_eq!(warm, repo.json(&["stale", "-p"]));
    std::fs::remove_dir_all(&cache).unwrap();
    std::fs::rename(&aside, &cache).unwrap();

    let summary = |entry: &Value| {
        let anchor = &entry["anchors"][0];
        let place = anchor["now"].as_str().or(anchor["at"].as_str()).unwrap();
        let blamed = each(&entry["causes"][0]["commits"], "subject").join(", ");
        format!("{} {place} ({blamed})", text(&anchor["state"]))
    };
    let mut lines = Vec::from_iter(warm["entries"].as_array().unwrap().iter().map(summary));
    lines.sort();
    lines
}

#[test]
fn one_walk_serves_all_anchors_and_a_new_commit_costs_only_itself() {
    let repo = anchored(&["deleted", "renamed", "removed", "moved"]);
    delete_function(&repo, "deleted");
    repo.replace("code/renamed.py", "def renamed(", "def other_name(");
    repo.git(&["rm", "-q", "code/removed.py"]);
    repo.git(&["mv", "code/moved.py", "code/elsewhere.py"]);
    for n in 0..20 {
        repo.write(&format!("code/new{n}.py"), function(&format!("new{n}")));
    }
    repo.commit("Disturb");
    pass_time(&repo, 100);

    let cold = cost(&repo, &["stale"]);
    assert!((100..110).contains(&cold.commits_read), "{cold:?}");
    assert_eq!(cold.rename_searches, 1);

    let is_small = |cost: Cost| {
        let searched_little = cost.files_searched <= 6 && cost.rename_searches == 0;
        assert!(cost.commits_read <= 5 && searched_little, "{cost:?}");
    };
    let commands = [
        &["recall", "rule"][..],
        &["stale"],
        &["hook", "post-commit"],
    ];
    for (n, command) in commands.into_iter().enumerate() {
        append(&repo, "code/deleted.py", &format!("STEP = {n}\n"));
        repo.commit("Touch the file of a stale anchor");
        is_small(cost(&repo, command));
        append(&repo, "code/other.py", &format!("STEP = {n}\n"));
        repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
        is_small(cost(&repo, command));
    }
}

#[test]
fn the_hook_reads_no_history_for_what_its_own_commit_removed() {
    let repo = anchored(&["fee", "tax"]);
    pass_time(&repo, 50);
    delete_function(&repo, "fee");
    repo.git(&["rm", "-q", "code/tax.py"]);
    repo.commit("Remove both");
    assert_eq!(cost(&repo, &["hook", "post-commit"]).commits_read, 1);
}

#[test]
fn the_cache_follows_an_amend_a_reset_and_pruned_commits() {
    let repo = anchored(&["fee"]);
    delete_function(&repo, "fee");
    repo.commit("Delete");
    let gone = ["gone code/fee.py#fee (Delete)"];
    assert_eq!(stale(&repo), gone);

    append(&repo, "code/other.py", &function("fee"));
    repo.commit("Revive");
    assert_eq!(stale(&repo), ["moved code/other.py#fee (Revive, Delete)"]);

    repo.replace("code/other.py", "fee_a * fee_b", "fee_a + fee_b");
    repo.git(&["commit", "-qa", "--amend", "-m", "Edit"]);
    assert_eq!(stale(&repo), ["changed code/other.py#fee (Edit, Delete)"]);

    repo.git(&["reset", "-q", "--hard", "HEAD~"]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "-q", "--prune=now"]);
    assert_eq!(stale(&repo), gone);

    repo.git(&["reset", "-q", "--hard", "HEAD~"]);
    assert_eq!(stale(&repo), [""; 0]);
}

#[test]
fn the_cache_follows_a_switch_a_rebase_and_a_merge() {
    let repo = anchored(&["fee", "tax"]);
    repo.git(&["switch", "-qc", "side"]);
    repo.git(&["mv", "code/fee.py", "code/charge.py"]);
    repo.commit("Rename");
    let moved = "moved code/charge.py#fee (Rename)";
    assert_eq!(stale(&repo), [moved]);

    repo.git(&["switch", "-q", "main"]);
    delete_function(&repo, "tax");
    repo.commit("Delete");
    let gone = "gone code/tax.py#tax (Delete)";
    assert_eq!(stale(&repo), [gone]);

    repo.git(&["switch", "-qc", "rebased", "side"]);
    repo.git(&["rebase", "-q", "main"]);
    assert_eq!(stale(&repo), [gone, moved]);

    // Both sides change the file, so the merge is a change of it too, and is not to blame.
    repo.git(&["switch", "-q", "side"]);
    append(&repo, "code/tax.py", "RATE = 1\n");
    repo.commit("Add a rate");
    assert_eq!(stale(&repo), [moved]);
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    assert_eq!(stale(&repo), [gone, moved]);
}

#[test]
fn the_cache_follows_a_shallow_clone_as_it_deepens() {
    let repo = anchored(&["fee"]);
    write_entry(&repo, "path", "code/other.py");
    repo.commit_file("code/copy.py", &function("fee"), "Copy");
    delete_function(&repo, "fee");
    repo.git(&["mv", "code/other.py", "code/another.py"]);
    repo.commit("Disturb");
    repo.work(&["Later"]);
    repo.add_remote();
    let clone = repo.teammate("shallow", &["--depth=1"]);
    assert_eq!(
        stale(&clone),
        ["moved code/copy.py#fee ()", "unknown code/other.py ()"]
    );
    clone.git(&["fetch", "-q", "--deepen=2"]);
    assert_eq!(
        stale(&clone),
        [
            "gone code/fee.py#fee (Disturb)",
            "moved code/another.py (Disturb)"
        ]
    );
}

#[test]
fn the_cache_follows_a_partial_clone_as_it_fetches() {
    let repo = anchored(&["fee"]);
    repo.commit_file("code/copy.py", &function("fee"), "Copy");
    delete_function(&repo, "fee");
    repo.commit("Delete");
    repo.add_remote();
    repo.beside("origin.git")
        .git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = repo.teammate("blobless", &["--filter=blob:none"]);
    assert_eq!(stale(&clone), ["moved code/copy.py#fee ()"]);
    clone.git(&["show", "HEAD~:code/fee.py"]);
    assert_eq!(stale(&clone), ["gone code/fee.py#fee (Delete)"]);
}

/// Only the first 200 changed files are compared for a renamed function, and all are searched for
/// unchanged code.
#[test]
fn the_cache_follows_files_into_and_out_of_those_that_are_compared() {
    let repo = anchored(&["fee", "tax", "tip"]);
    write_entry(&repo, "lines", "code/tip.py:1-4");
    repo.memory(&["check", "--fix"]);
    for name in ["fee", "tax", "tip"] {
        delete_function(&repo, name);
    }
    for n in 0..200 {
        repo.write(&format!("a/{n}.py"), format!("N = {n}\n"));
    }
    repo.write("b.py", function("fee").replace("def fee(", "def charge("));
    repo.write("z.py", function("tax") + &function("tip"));
    repo.commit("Wide");
    let with_fee = |fee: &str| {
        let moved = ["#tax", "#tip", ":7-10"].map(|part| format!("moved z.py{part} (Wide)"));
        [&[format!("{fee} (Wide)")][..], &moved].concat()
    };
    assert_eq!(stale(&repo), with_fee("gone code/fee.py#fee"));

    repo.git(&["rm", "-q", "a/1.py", "a/2.py"]);
    repo.commit("Make room");
    assert_eq!(stale(&repo), with_fee("changed b.py#charge"));

    repo.commit_file("a/more.py", "N = 0\n", "Take the room");
    assert_eq!(stale(&repo), with_fee("gone code/fee.py#fee"));
}

#[test]
fn a_commit_is_shown_with_its_first_fifty_files() {
    let repo = anchored(&["fee"]);
    delete_function(&repo, "fee");
    for n in 0..20 {
        for path in ["a-", "a.", "a/", "a0"] {
            repo.write(&format!("{path}{n}"), "");
        }
    }
    repo.commit("Wide");
    let listed = repo.git(&["diff", "--name-only", "HEAD~"]);
    let commit = &repo.json(&["stale"])["entries"][0]["causes"][0]["commits"][0];
    assert_eq!(commit["files"], Value::from_iter(listed.lines().take(50)));
}
