//! Entries, fingerprints and caches that the release wrote.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{FIXTURES, pinned, with_released_store};
use crate::harness::{Repo, Text, text};

/// Whether `now` has everything that `then` had. Its objects may have gained fields.
fn includes(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then
            .iter()
            .all(|(key, value)| now.get(key).is_some_and(|own| includes(own, value))),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len()
                && now
                    .iter()
                    .zip(then)
                    .all(|(own, value)| includes(own, value))
        }
        _ => now == then,
    }
}

#[test]
fn a_format_1_store_opens_whole() {
    let repo = with_released_store();
    assert_eq!(repo.json(&["check"])["problems"], json!([]));
    let listed = repo.json(&["list", "--all", "--full"]);
    let entries = listed["entries"].as_array().unwrap();
    let promised = pinned("entries.jsonl");
    assert_eq!(entries.len(), promised.lines().count());
    for (entry, line) in entries.iter().zip(promised.lines()) {
        assert!(
            includes(entry, &serde_json::from_str(line).unwrap()),
            "{entry}\nwas\n{line}"
        );
    }
    assert_eq!(repo.json(&["stale"])["entries"], json!([]));
    assert_eq!(repo.json(&["outcomes"])["entries"][0]["eligible"], true);
    let brief = repo.json(&["brief"]);
    assert_eq!(brief["next"]["label"], "M1-T3");
    assert_eq!(brief["next_steps"], json!(["Add refunds"]));
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

/// Teammates upgrade one at a time, so both versions must give the same code the same fingerprint.
#[test]
fn fingerprints_are_those_of_the_release() {
    let repo = Repo::new();
    let samples: Vec<Value> = serde_json::from_str(&pinned("fingerprints.json")).unwrap();
    for sample in samples {
        repo.write(&text(&sample["file"]), text(&sample["code"]));
        let anchors: BTreeMap<String, String> =
            serde_json::from_value(sample["anchors"].clone()).unwrap();
        for (at, hash) in anchors {
            let id = repo.remember(&at, &["--anchor", &at]);
            repo.read(&repo.path_of(&id))
                .has(&format!("  - at: {at}\n    hash: {hash}\n"));
        }
    }
}

#[test]
fn what_the_release_left_in_gits_folder_still_serves() {
    let repo = with_released_store();
    repo.run(
        "cp",
        &[
            "-R",
            &format!("{FIXTURES}/release-0.1/git-folder/."),
            ".git",
        ],
        b"",
    )
    .ok();
    repo.replace(
        ".memory/lesson/one-lesson-n9yfecvp.md",
        "One lesson",
        "Newer than the cache",
    );
    repo.replace("pay.py", "2", "3");

    let recalled = repo.try_memory(&["recall", "newer than the cache"]).ok();
    recalled.stdout.has("n9yfecvp");
    assert_eq!(recalled.stderr, "");
    assert_eq!(repo.titles(&["stale"]), ["Fees double"]);
    assert_eq!(
        repo.titles(&["list", "--store", "local"]),
        ["A private note"]
    );
    // The release handed out M1-T4 on another branch.
    assert_eq!(
        repo.json(&["task", "add", "M1", "Later"])["entry"]["label"],
        "M1-T5"
    );
}

/// Two people may each begin a store or a brain, with different versions. Git merges only what they wrote alike.
#[test]
fn a_new_store_and_a_new_brain_begin_with_the_releases_bytes() {
    let repo = Repo::new();
    repo.memory(&["init"]);
    assert_eq!(
        repo.git(&["hash-object", ".memory/config.yaml", ".memory/README.md"]),
        "f4186c600c8f4449023e22f35af7122ca18cb5ed\n621eb13f1e889a70311c6231c2e4feb8acda9c07\n"
    );
    repo.memory(&["brain", "init"]);
    let brain = text(&repo.json(&["brain"])["path"]);
    assert_eq!(
        repo.git(&["-C", &brain, "rev-parse", "HEAD"]),
        "f03d2e06d4ce66bea7bc72de8134aa91dd5270a7\n"
    );
}
