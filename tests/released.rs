//! What every later version must keep: a store in format 1 opens whole, and the JSON keeps its fields.
//! Never change the files under fixtures/format-1. The snapshots may only gain.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{Repo, each};

fn frozen() -> Repo {
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "side"]);
    repo.run("cp", &["-R", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/."), "."], b"").ok();
    repo.commit("Add the store");
    repo
}

#[test]
fn a_format_1_store_opens_whole() {
    let repo = frozen();
    assert_eq!(repo.json(&["check"])["problems"], serde_json::json!([]));
    let entries = repo.json(&["list", "--all", "--full"])["entries"].take();
    assert_eq!(
        BTreeSet::from_iter(each(&entries, "type")),
        BTreeSet::from_iter(each(&repo.json(&["types"])["types"], "name"))
    );
    assert_eq!(repo.json(&["stale"])["entries"], serde_json::json!([]));
    assert_eq!(repo.json(&["outcomes"])["entries"][0]["eligible"], true);
    let brief = repo.json(&["brief"]);
    assert_eq!((&brief["next"]["label"], &brief["next_steps"][0]), (&"M1-T3".into(), &"Add refunds".into()));
    insta::assert_snapshot!(
        entries.as_array().unwrap().iter().map(|entry| format!("{entry}\n")).collect::<String>()
    );
}

fn fields(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    match value {
        // Every entry has the same fields, which the snapshot above pins.
        Value::Object(object) => {
            let is_common = |key: &str| {
                object.contains_key("standing")
                    && "id label type title status tags pinned created author path store standing anchors"
                        .split(' ')
                        .any(|own| own == key)
            };
            found.extend(object.contains_key("standing").then(|| format!("{path}=entry")));
            for (key, inner) in object.iter().filter(|(key, _)| !is_common(key)) {
                fields(inner, &format!("{path}.{key}"), found);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for item in items {
                fields(item, &format!("{path}[]"), found);
            }
        }
        _ => drop(found.insert(path.to_owned())),
    }
}

#[test]
fn the_json_keeps_its_fields() {
    let repo = frozen();
    repo.replace("pay.py", "2", "3");
    repo.commit("Triple the fee");
    let commands = [
        "init",
        "brief",
        "recall fee --explain",
        "show fees-double",
        "why pay.py",
        "stale -p",
        "review",
        "log -p",
        "types",
        "check",
        "doctor",
        "status",
        "plan",
        "task list",
        "task done M1-T2 -d Why",
        "outcomes",
        "consolidate --dry-run",
        "confirm fees-double",
        "remember New",
        "edit new --pin",
        "handoff",
        "export",
        "import",
        "hooks status",
        "setup --yes",
        "brain",
        "model status",
        "reindex",
    ];
    let shape = |command: &str| {
        let mut found = BTreeSet::new();
        fields(&repo.json(&command.split(' ').collect::<Vec<_>>()), "", &mut found);
        format!("{command}\n{}", found.into_iter().map(|field| format!("  {field}\n")).collect::<String>())
    };
    insta::assert_snapshot!(commands.map(shape).concat());
}
