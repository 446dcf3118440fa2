//! The anchors that `remember` suggests for what a text names, and `--anchor auto`.

use serde_json::Value;

use crate::harness::{Repo, Text, each, symlink, text};

fn shop() -> Repo {
    let repo = Repo::new();
    repo.write(
        "src/cart.py",
        "class Cart:\n    def total(self):\n        return 1\n\n    def close(self): pass\n",
    );
    repo.write("src/till.py", "def close():\n    return Cart().total()\n");
    repo.write("lib/stock.py", "def save_all():\n    return 1\n");
    repo.write("vendor/orm.py", "def save_all(): pass\n");
    repo.write("tests/test_cart.py", "def timeout(): pass\n");
    repo.write("package.json", "{\"engines\": {\"node\": \">=18\"}}\n");
    repo.write(".gitignore", "build/\n");
    repo.write("build/out.js", "function minify_all() {}\n");
    repo.commit("Add the shop");
    repo
}

fn with_auto(repo: &Repo, title: &str, flags: &[&str]) -> Value {
    repo.json(&[&["remember", title, "--anchor", "auto"], flags].concat())
}

fn anchors(result: &Value) -> String {
    each(&result["entry"]["anchors"], "at").join(" ")
}

#[test]
fn auto_takes_the_definitions_keys_and_paths_that_a_text_names() {
    let repo = shop();
    for (title, expected) in [
        ("Never call save_all in a loop", "lib/stock.py#save_all"),
        ("`total` of `Cart` leaves out tax", "src/cart.py#Cart.total"),
        ("`Cart::close` is not idempotent", "src/cart.py#Cart.close"),
        ("Call total() last", "src/cart.py#Cart.total"),
        ("CI reads `engines.node`", "package.json#engines.node"),
        ("till.py is loaded first", "src/till.py"),
        ("Nothing in lib/ may print", "lib/"),
        ("`close` in src/till.py flushes", "src/till.py#close"),
    ] {
        let result = with_auto(&repo.inside("lib"), title, &[]);
        assert_eq!(anchors(&result), expected, "{title}");
        assert_eq!(each(&result["remarks"], "code"), [""; 0], "{title}");
    }
}

#[test]
fn an_ambiguous_name_is_reported_unless_another_anchor_settles_it() {
    let repo = shop();
    let result = with_auto(&repo, "`close` blocks", &[]);
    assert_eq!(anchors(&result), "");
    assert_eq!(each(&result["remarks"], "code"), ["ambiguous_name"]);
    text(&result["remarks"][0]["message"]).has("src/cart.py#Cart.close, src/till.py#close");

    let result = with_auto(&repo, "`close` waits", &["--anchor", "src/cart.py"]);
    assert_eq!(anchors(&result), "src/cart.py src/cart.py#Cart.close");
}

#[test]
fn what_was_rejected_ignored_or_only_spelled_alike_is_not_anchored() {
    let repo = shop();
    for (title, flags) in [
        ("Queue writes", &["--rejected", "`save_all`: it locks"][..]),
        ("Queue writes instead of calling `save_all`", &[]),
        ("build/out.js has minify_all", &[]),
        ("Pass a `timeout` to `orm.session.save_all`", &[]),
    ] {
        let result = with_auto(&repo, title, &[flags, &["-t", "lesson"]].concat());
        assert_eq!(anchors(&result), "", "{title}");
        assert_eq!(result["created"], true);
        assert_eq!(each(&result["remarks"], "code"), ["nothing_to_anchor"]);
    }
}

#[test]
fn a_suggestion_comes_with_a_command_that_works_from_there() {
    let repo = shop();
    repo.write("src/lib/stock.py", "def count(): pass\n");
    let inside = repo.inside("src");
    let result = inside.json(&["remember", "Never call save_all in a loop"]);
    assert_eq!(anchors(&result), "");
    assert_eq!(result["suggested_anchors"][0], "lib/stock.py#save_all");
    inside.follow_hint(&format!("hint: {}", text(&result["remarks"][0]["hint"])));
    let entry = repo.entry(&text(&result["entry"]["id"]));
    assert_eq!(each(&entry["anchors"], "at"), ["lib/stock.py#save_all"]);

    let anchored = [
        "remember",
        "save_all locks",
        "--anchor",
        "lib/stock.py#save_all",
    ];
    assert_eq!(each(&repo.json(&anchored)["remarks"], "code"), [""; 0]);
}

#[test]
fn an_edit_reads_the_whole_text_and_confirms_nothing() {
    let repo = shop();
    let id = repo.remember("save_all takes a lock", &["--anchor", "auto"]);
    repo.commit("Remember it");
    repo.replace("lib/stock.py", "return 1", "return 2");
    let edit = [
        "edit",
        &id,
        "--append",
        "So does Cart.total.",
        "--anchor",
        "auto",
    ];
    let said = repo.try_memory(&edit).ok().all();
    said.has("Anchored to src/cart.py#Cart.total");
    let states = each(&repo.entry(&id)["anchors"], "state");
    assert_eq!(states, ["changed", "fresh"]);
}

#[test]
fn a_draft_takes_auto_and_its_suggestion_can_be_followed() {
    let repo = shop();
    let draft = with_auto(&repo, "save_all takes a lock", &["--draft"]);
    assert_eq!(anchors(&draft), "lib/stock.py#save_all");

    let draft = repo.json(&["remember", "Cart.total leaves out tax", "--draft"]);
    repo.follow_hint(&text(&draft["remarks"][0]["hint"]));
    let inbox = repo.json(&["inbox"]).to_string();
    inbox.has("src/cart.py#Cart.total");
}

#[test]
fn a_folder_called_auto_is_still_a_folder() {
    let repo = shop();
    repo.write("auto/configure", "true\n");
    assert_eq!(anchors(&with_auto(&repo, "save_all locks", &[])), "auto/");
}

#[test]
fn only_a_name_starts_a_search_and_a_large_project_is_searched_only_on_request() {
    let repo = shop();
    let logged = repo.with_env("GIT_MEMORY_LOG", "debug");
    let log = |title| logged.try_memory(&["remember", title]).ok().all();
    log("Deploy to GitHub on Mondays, e.g. at noon").lacks(" grep ");
    log("save_all locks").has(" grep ");

    repo.write("data.bin", vec![0; 33 << 20]);
    repo.commit("Add data");
    log("save_all is slow").lacks(" grep ").has("--anchor auto");
    log("save_all in lib/stock.py is old").has("--anchor 'lib/stock.py#save_all'");
    let result = with_auto(&repo, "save_all may fail", &[]);
    assert_eq!(anchors(&result), "lib/stock.py#save_all");
}

#[test]
fn a_failed_search_does_not_stop_the_write() {
    let repo = shop();
    repo.git(&["config", "grep.threads", "-1"]);
    let said = repo.try_memory(&["remember", "save_all locks"]).ok().all();
    said.has("cannot tell what code the entry names");
    assert_eq!(repo.titles(&["list"]), ["save_all locks"]);
}

#[test]
fn auto_passes_over_what_cannot_be_anchored() {
    let repo = Repo::new();
    symlink("../outside.txt", repo.root.join("link.txt")).unwrap();
    repo.commit_file("store.py", "def save_all():\n    pass\n", "Add the store");
    let id = repo.remember("Never edit link.txt or save_all", &["--anchor", "auto"]);
    assert_eq!(
        each(&repo.entry(&id)["anchors"], "at"),
        ["store.py#save_all"]
    );
}
