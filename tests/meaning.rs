//! Search by meaning, with the real model in the folder that `TEST_MODEL` names.

use std::path::Path;

use crate::harness::server::serve;
use crate::harness::{Repo, Text, skip};

fn model() -> Option<String> {
    std::env::var("TEST_MODEL").ok().or_else(|| skip("TEST_MODEL is not set").then(String::new))
}

#[test]
fn meaning_finds_what_words_do_not_and_still_abstains() {
    let Some(model) = model() else { return };
    let repo = Repo::new().with_env("GIT_MEMORY_MODEL", model);
    for title in [
        "Keep the ledger in PostgreSQL",
        "Releases go out on Tuesdays",
        "Sign-in tokens expire after an hour",
    ] {
        repo.remember(title, &[]);
    }
    let question = "how long is a login session valid?";
    assert!(repo.titles(&["recall", question, "--mode", "lexical"]).is_empty());
    assert_eq!(repo.titles(&["recall", question]), ["Sign-in tokens expire after an hour"]);
    repo.memory(&["recall", "ledger", "--explain"]).has("meaning 0.");
    assert!(repo.titles(&["recall", "What did she bake for the birthday?"]).is_empty());
}

#[test]
fn a_backlog_is_named_and_vectors_outlive_a_branch_switch() {
    let Some(model) = model() else { return };
    let repo = Repo::new().with_env("GIT_MEMORY_MODEL", model);
    repo.git(&["switch", "-qc", "side"]);
    for n in 0..20 {
        repo.write(&format!(".memory/lesson/{n}.md"), format!("# Note{n}\n"));
    }
    repo.commit("Add");
    repo.try_memory(&["recall", "note19"]).ok().all().has("Note19").has("`git memory reindex` embeds them");
    assert!((4..20).contains(&repo.json(&["reindex"])["embedded"].as_u64().unwrap()));
    for branch in ["main", "side"] {
        repo.git(&["switch", "-q", branch]);
        assert_eq!(repo.json(&["reindex"])["embedded"], 0);
    }
}

#[test]
fn a_download_is_checked_before_it_is_used() {
    let Some(model) = model() else { return };
    let hub = serve(move |request| {
        let bytes =
            std::fs::read(Path::new(&model).join(request.target.rsplit('/').next().unwrap())).unwrap();
        (200, if request.target.starts_with("/cut/") { bytes[1..].to_vec() } else { bytes })
    });
    let home = Repo::new().beside("home");
    home.with_env("HF_ENDPOINT", format!("{hub}/cut"))
        .error("network", &["model", "install"])
        .has("checksum");
    assert_eq!(home.json(&["model", "status"])["installed"], false);
    let (succeeded, screen) =
        home.with_env("HF_ENDPOINT", hub).on_terminal(&["memory", "model", "install"]).finish();
    assert!(succeeded);
    screen.has("Downloading").has("23 MB");
    home.write("other/model.onnx", "not a model");
    home.write("other/vocab.txt", "");
    home.error("invalid", &["model", "install", "other"]);
    assert_eq!(home.beside("project").json(&["recall", "x"])["mode"], "hybrid");
    assert_eq!(home.json(&["model", "remove"])["installed"], false);
}

#[test]
fn a_missing_model_stops_only_those_who_asked_for_it() {
    let repo = Repo::new();
    repo.remember("Keep the ledger", &[]);
    repo.error("not_found", &["recall", "ledger", "--mode", "hybrid"]).has("model install");
    let broken = repo.with_env("GIT_MEMORY_MODEL", "nowhere");
    broken.try_memory(&["recall", "ledger"]).ok().all().has("Keep the ledger").has("Searched by words alone");
    broken.memory(&["hooks", "install"]);
    assert_eq!(broken.commit("Hooks never load it"), "");
}
