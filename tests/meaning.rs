//! Search by meaning, with the real model in the folder that `TEST_MODEL` names.

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};

use crate::harness::server::{refusing_socks_proxy, reply, serve, serve_bytes};
use crate::harness::{Repo, Text, each, skip, text};

fn model() -> Option<String> {
    std::env::var("TEST_MODEL")
        .ok()
        .or_else(|| skip("TEST_MODEL is not set").then(String::new))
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
    assert!(
        repo.titles(&["recall", question, "--mode", "lexical"])
            .is_empty()
    );
    assert_eq!(
        repo.titles(&["recall", question]),
        ["Sign-in tokens expire after an hour"]
    );
    repo.memory(&["recall", "ledger", "--explain"])
        .has("meaning 0.");
    assert!(
        repo.titles(&["recall", "What did she bake for the birthday?"])
            .is_empty()
    );
}

#[test]
fn a_paraphrase_is_noticed_and_never_merged() {
    let Some(model) = model() else { return };
    let plain = Repo::new();
    let repo = plain.with_env("GIT_MEMORY_MODEL", model);
    let older = repo.remember(
        "Never log access tokens",
        &["-m", "A third party stores our logs."],
    );
    repo.remember("Releases go out on Tuesdays", &[]);
    let reworded = "Keep bearer tokens out of the log files";
    let remembered = repo.json(&["remember", reworded, "-m", "An outside vendor reads them."]);
    assert_eq!(each(&remembered["similar"], "id"), [older.as_str()]);

    let actions = |repo: &Repo| each(&repo.json(&["consolidate", "--yes"])["proposals"], "action");
    assert!(actions(&plain).is_empty());
    assert_eq!(actions(&repo), ["paraphrase"]);
    let proposal = &repo.json(&["consolidate"])["proposals"][0];
    assert_eq!(each(&proposal["entries"], "title")[0], reworded);
    repo.error(
        "conflict",
        &["consolidate", "--apply", &text(&proposal["id"])],
    );
    repo.memory(&[
        "edit",
        &text(&remembered["entry"]["id"]),
        "--related",
        &older,
    ]);
    assert!(actions(&repo).is_empty());
}

#[test]
fn a_broken_model_does_not_stop_a_write_and_is_named() {
    let repo = Repo::new().with_env("GIT_MEMORY_MODEL", "nowhere");
    let said = repo.try_memory(&["remember", "Round fees once"]).ok().all();
    said.has("cannot tell which entries say the same")
        .has("nowhere");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn init_offers_the_model_and_downloads_it_only_on_a_personal_yes() {
    let (repo, asked) = hub_with(vec![reply(404, &[], b"")]);
    let suggestions = repo.json(&["init", "--yes"])["suggestions"].clone();
    assert_eq!(
        each(&suggestions, "command"),
        ["git memory setup", "git memory model install"]
    );
    text(&suggestions[1]["reason"])
        .has("by meaning")
        .has("23 MB");
    assert_eq!(asked.try_iter().count(), 0);

    repo.memory(&["milestone", "add", "A plan spares the questions"]);
    let session = repo.on_terminal(&["memory", "init"]);
    let (succeeded, shown) = session.answer("model install", "y").finish();
    assert!(succeeded && asked.try_iter().count() > 0);
    shown.has("404");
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
    repo.try_memory(&["recall", "note19"])
        .ok()
        .all()
        .has("Note19")
        .has("`git memory reindex` prepares them");
    assert!((4..20).contains(&repo.json(&["reindex"])["embedded"].as_u64().unwrap()));
    for branch in ["main", "side"] {
        repo.git(&["switch", "-q", branch]);
        assert_eq!(repo.json(&["reindex"])["embedded"], 0);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn a_download_is_checked_before_it_is_used() {
    let Some(model) = model() else { return };
    let hub = serve(move |request| {
        let bytes =
            std::fs::read(Path::new(&model).join(request.target.rsplit('/').next().unwrap()))
                .unwrap();
        (
            200,
            if request.target.starts_with("/cut/") {
                bytes[1..].to_vec()
            } else {
                bytes
            },
        )
    });
    let home = Repo::new().beside("home");
    home.with_env("HF_ENDPOINT", format!("{hub}/cut"))
        .error("network", &["model", "install"])
        .has("checksum");
    assert_eq!(home.json(&["model", "status"])["installed"], false);
    let (succeeded, screen) = home
        .with_env("HF_ENDPOINT", hub)
        .on_terminal(&["memory", "model", "install"])
        .finish();
    assert!(succeeded);
    screen.has("Downloading").has("23 MB");
    home.write("other/model.onnx", "not a model");
    home.write("other/vocab.txt", "");
    home.error("invalid", &["model", "install", "other"]);
    assert_eq!(
        home.beside("project").json(&["recall", "x"])["mode"],
        "hybrid"
    );
    assert_eq!(home.json(&["model", "remove"])["installed"], false);
}

#[test]
fn a_missing_model_stops_only_those_who_asked_for_it() {
    let repo = Repo::new();
    repo.remember("Keep the ledger", &[]);
    repo.error("not_found", &["recall", "ledger", "--mode", "hybrid"])
        .has("model install");
    let broken = repo.with_env("GIT_MEMORY_MODEL", "nowhere");
    broken
        .try_memory(&["recall", "ledger"])
        .ok()
        .all()
        .has("Keep the ledger")
        .has("Searched by words alone");
    broken.memory(&["hooks", "install"]);
    assert_eq!(broken.commit("Hooks never load it"), "");
}

/// A hub that gives these replies in turn, and then always the last. Reports the revision that each
/// request names.
fn hub_with(mut replies: Vec<Vec<u8>>) -> (Repo, Receiver<String>) {
    let (sender, asked) = channel();
    let hub = serve_bytes(move |request| {
        sender
            .send(request.target.split('/').nth(4).unwrap().to_owned())
            .unwrap();
        if replies.len() > 1 {
            replies.remove(0)
        } else {
            replies[0].clone()
        }
    });
    (Repo::new().with_env("HF_ENDPOINT", hub), asked)
}

const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";

#[test]
fn the_model_comes_from_its_revision_or_from_a_mirror_of_main() {
    let Some(model) = model() else { return };
    for revision in [REVISION, "main"] {
        let model = model.clone();
        let hub = serve(move |request| {
            let file = Path::new(&model).join(request.target.rsplit('/').next().unwrap());
            match request.target.split('/').nth(4).unwrap() {
                asked if asked == revision => (200, std::fs::read(file).unwrap()),
                "main" => (200, b"a later version".to_vec()),
                _ => (404, Vec::new()),
            }
        });
        assert_eq!(
            Repo::new()
                .with_env("HF_ENDPOINT", hub)
                .json(&["model", "install"])["installed"],
            true
        );
    }
}

#[test]
fn main_must_have_the_same_checksum() {
    let (repo, asked) = hub_with(vec![
        reply(404, &[], b""),
        reply(200, &[], b"a later version"),
    ]);
    repo.error("network", &["model", "install"]).has("checksum");
    assert_eq!(asked.try_iter().collect::<Vec<_>>(), [REVISION, "main"]);
}

#[test]
fn a_busy_hub_is_asked_again_but_not_for_ever() {
    let busy = |status| reply(status, &["Retry-After: 0"], b"");
    let (repo, asked) = hub_with(vec![
        busy(429),
        busy(503),
        reply(200, &[], b"not the model"),
    ]);
    repo.error("network", &["model", "install"]).has("checksum");
    assert_eq!(asked.try_iter().collect::<Vec<_>>(), [REVISION; 3]);

    let (repo, asked) = hub_with(vec![busy(502)]);
    repo.error("network", &["model", "install"]).has("502");
    assert_eq!(asked.try_iter().count(), 5);

    let (repo, asked) = hub_with(vec![reply(429, &["Retry-After: 3600"], b"")]);
    repo.error("network", &["model", "install"])
        .has("3600 seconds");
    assert_eq!(asked.try_iter().count(), 1);
}

#[test]
fn a_socks_proxy_is_never_bypassed() {
    let (repo, hub_asked) = hub_with(vec![reply(200, &[], b"not the model")]);
    let (proxy, proxy_asked) = refusing_socks_proxy();
    for (variable, scheme) in [
        ("ALL_PROXY", "socks5"),
        ("all_proxy", "socks5h"),
        ("HTTPS_PROXY", "socks5h"),
    ] {
        repo.with_env(variable, format!("{scheme}://{proxy}"))
            .error("network", &["model", "install"])
            .has(&format!("through the proxy {proxy}"));
        assert_eq!(proxy_asked.try_iter().collect::<Vec<_>>(), ["127.0.0.1"]);
    }
    repo.with_env("ALL_PROXY", format!("socks9://me:hunter2@{proxy}"))
        .error("network", &["model", "install"])
        .has("ALL_PROXY")
        .lacks("hunter2");
    assert_eq!(hub_asked.try_iter().count(), 0);

    let exempt = repo
        .with_env("ALL_PROXY", format!("socks5://{proxy}"))
        .with_env("NO_PROXY", "127.0.0.1");
    exempt
        .error("network", &["model", "install"])
        .has("checksum")
        .lacks("proxy");
}
