//! Anchors on the keys of config files and the sections of Markdown.

use crate::harness::{Repo, Text, text};

struct Sample {
    file: &'static str,
    key: &'static str,
    content: &'static str,
    /// The same with other layout, comments and quotes, and in another order.
    reformatted: &'static str,
    /// The file without the key.
    rest: &'static str,
}

/// Each has `10` in its key's value, and `other` outside it.
const SAMPLES: [Sample; 5] = [
    Sample {
        file: "a.json",
        key: "jobs.test",
        content: "{\"name\": \"other\", \"jobs\": {\"test\": {\"minutes\": 10, \"on\": [\"push\", 1.50]}}}\n",
        reformatted: "// Why.\n{\n  jobs: {\n    'test': {\n      \"on\": [\"p\\u0075sh\", 1.5,], /* Why. */\n      \"minutes\": 10,\n    },\n  },\n  \"name\": \"other\"\n}\n",
        rest: "{\"name\": \"other\"}\n",
    },
    Sample {
        file: "a.yml",
        key: "jobs.test",
        content: "name: other\njobs:\n  test:\n    minutes: 10\n    on: [push, True]\n    run: one two\n",
        reformatted: "---\nshared: &shared {minutes: 10}\n\"jobs\":\n    test:  # Why.\n        run: >\n          one\n          two\n        'on':\n        - \"push\"\n        - true\n        <<: *shared\nname: other\n",
        rest: "name: other\n",
    },
    Sample {
        file: "a.toml",
        key: "jobs.test",
        content: "name = \"other\"\n\n[jobs.test]\nminutes = 10\non = [\"push\", 1000]\n",
        reformatted: "# Why.\n\"jobs\".test = { on = [\n  'push', # Why.\n  1_000,\n], minutes = 10 }\nname = 'other'\n",
        rest: "name = \"other\"\n",
    },
    Sample {
        file: "a.ini",
        key: "jobs",
        content: "[name]\nis = other\n\n[jobs]\nminutes = 10\non = push, pull\n",
        reformatted: "; Why.\n[jobs]\non =\n    push\n    # Why.\n    pull\nminutes: \"10\"  # Why.\n[name]\nis=other\n",
        rest: "[name]\nis = other\n",
    },
    Sample {
        file: "a.md",
        key: "test-jobs",
        content: "# The other\n\n## Test jobs\n\nThey take *10* minutes, as [this](b.md) says.\n\n* On push\n\n### Why\n\nBecause.\n",
        reformatted: "Test jobs\n=========\n<!-- Why. -->\nThey take _10_\nminutes, as [this][b] says.\n\n-   On push\n\n## Why ##\nBecause.\n\n# The other\n\n[b]: b.md\n",
        rest: "# The other\n",
    },
];

#[test]
fn each_format_tells_refactors_from_changes() {
    for Sample {
        file,
        key,
        content,
        reformatted,
        rest,
    } in SAMPLES
    {
        let (repo, path, other) = (
            Repo::new(),
            format!("old/{file}"),
            format!("new/other_{file}"),
        );
        repo.commit_file(&path, content, "Add");
        let id = repo.remember("Claim", &["--anchor", &format!("{path}#{key}"), "--commit"]);
        let expect = |what: &str, verdict: &str| {
            // Before the change is committed, and after.
            for _ in 0..2 {
                assert_eq!(repo.verdict(&id), verdict, "{file}: {what}");
                repo.commit(what);
            }
            repo.git(&["reset", "-q", "--hard", "HEAD~2"]);
        };
        let rewrite = |what: &str, new: &str, verdict: &str| {
            repo.write(&path, new);
            expect(what, verdict);
        };
        rewrite("reformat, comment and reorder", reformatted, "fresh");
        let from_windows = format!("\u{feff}\n\n{content}").replace('\n', "\r\n");
        rewrite("shift, BOM and CRLF", &from_windows, "fresh");
        rewrite(
            "edit another key",
            &content.replace("other", "else"),
            "fresh",
        );
        rewrite("edit", &content.replace("10", "11"), "changed");
        rewrite("delete it", rest, "gone");
        repo.write(&other, reformatted);
        rewrite("move it", rest, &format!("moved {other}#{key}"));
        repo.write(&other, content.replace("10", "11"));
        rewrite("move and edit it", rest, &format!("changed {other}#{key}"));
        repo.git(&["mv", "old", "new"]);
        expect("rename the file", &format!("moved new/{file}#{key}"));
    }
}

const WORKFLOW: &str = "\
steps:
  - run: clean
  - name: Build it
    run: make
    shell: bash
  - name: Test
    shell: bash
  - uses: actions/setup-node@v4
";
const MANIFESTS: &str = "\
kind: Service
metadata: {name: web}
---
kind: Deployment
metadata: {name: web}
spec: {replicas: 2}
";

#[test]
fn dots_slashes_items_and_documents_have_spellings() {
    let repo = Repo::new();
    repo.write("package.json", r#"{"editor.tabSize": 2, "scripts": {"test:unit": "a", "test:2": "b"}, "exports": {"./../cli": "c"}, "devDependencies": {"@types/node": "20"}}"#);
    repo.write("ci.yml", WORKFLOW);
    repo.write("k8s.yaml", MANIFESTS);
    repo.write(
        "Cargo.toml",
        "[[bin]]\nname = 'a'\npath = 'b'\n[target.'cfg(unix)']\nc = 1\n",
    );
    repo.write("tox.ini", "[testenv:lint]\ndeps = a\n");
    repo.write(".editorconfig", "root = true\n[*.py]\nindent_size = 4\n");
    repo.write("README.md", "# Getting started: CI/CD\n");
    for (typed, stored) in [
        (
            "package.json#editor.tabSize",
            "package.json#\"editor.tabSize\"",
        ),
        (
            "package.json#scripts.test:unit",
            "package.json#scripts.test:unit",
        ),
        (
            "package.json#scripts.test:2",
            "package.json#scripts.\"test:2\"",
        ),
        (
            "package.json#@types/node",
            "package.json#devDependencies.@types%2Fnode",
        ),
        ("ci.yml#steps[0].run", "ci.yml#steps[0].run"),
        ("ci.yml#steps[3]", "ci.yml#steps[uses=setup-node]"),
        (
            "Cargo.toml#[target.cfg(unix)]",
            "Cargo.toml#target.cfg(unix)",
        ),
        ("ci.yml#steps[1].run", "ci.yml#steps[name=Build it].run"),
        (
            "k8s.yaml#spec.replicas",
            "k8s.yaml#[Deployment=web].spec.replicas",
        ),
        ("k8s.yaml#[0]", "k8s.yaml#[Service=web]"),
        ("Cargo.toml#bin[a].path", "Cargo.toml#bin[name=a].path"),
        (
            "Cargo.toml#target.'cfg(unix)'",
            "Cargo.toml#target.cfg(unix)",
        ),
        ("tox.ini#testenv:lint.deps", "tox.ini#testenv:lint.deps"),
        (
            ".editorconfig#*.py.indent_size",
            ".editorconfig#\"*.py\".indent_size",
        ),
        (
            "package.json#exports[\"./../cli\"]",
            "package.json#exports.\".%2F..%2Fcli\"",
        ),
        (
            "README.md#Getting started: CI/CD",
            "README.md#getting-started-cicd",
        ),
    ] {
        let id = repo.remember(typed, &["--anchor", typed]);
        let entry = repo.entry(&id);
        assert_eq!(text(&entry["anchors"][0]["at"]), stored);
        assert_eq!(text(&entry["anchors"][0]["state"]), "fresh", "{typed}");
        repo.memory(&["why", stored]).has(&id);
        repo.memory(&["edit", &id, "--unanchor", typed]);
    }
}

#[test]
fn an_item_is_followed_when_others_are_added_and_is_not_taken_for_them() {
    let repo = Repo::new();
    repo.commit_file("ci.yml", WORKFLOW, "Add");
    let ids = ["steps[0].run", "steps[1].shell"]
        .map(|key| repo.remember(key, &["--anchor", &format!("ci.yml#{key}"), "--commit"]));
    let verdicts = |old: &str, new: &str| {
        repo.write("ci.yml", WORKFLOW.replacen(old, new, 1));
        ids.each_ref().map(|id| repo.verdict(id))
    };
    assert_eq!(
        verdicts("steps:", "steps:\n  - uses: cache"),
        ["moved ci.yml#steps[1].run", "fresh"]
    );
    assert_eq!(verdicts("bash", "zsh"), ["fresh", "changed"]);
    assert_eq!(verdicts("    shell: bash\n", ""), ["fresh", "gone"]);
    assert_eq!(
        verdicts("Build it", "Make"),
        ["fresh", "changed ci.yml#steps[name=Make].shell"]
    );
    assert_eq!(
        verdicts("steps:", "other: 1\n---\nsteps:"),
        [
            "moved ci.yml#[1].steps[0].run",
            "moved ci.yml#[1].steps[name=Build it].shell"
        ]
    );
}

#[test]
fn a_key_under_another_name_has_changed_and_a_later_namesake_is_not_ours() {
    let repo = Repo::new();
    let package = r#"{"dependencies": {"vite": "5", "zod": "3"}}"#;
    repo.commit_file("a/package.json", package, "Add");
    let id = repo.remember(
        "Claim",
        &["--anchor", "a/package.json#dependencies.vite", "--commit"],
    );
    repo.write(
        "a/package.json",
        r#"{"dependencies": {"zod": "3"}, "devDependencies": {"vite": "5"}}"#,
    );
    assert_eq!(
        repo.verdict(&id),
        "changed a/package.json#devDependencies.vite"
    );

    repo.commit_file(
        "a/package.json",
        r#"{"dependencies": {"zod": "3"}}"#,
        "Drop vite",
    );
    repo.commit_file("b/package.json", package, "Add another package");
    assert_eq!(repo.verdict(&id), "gone");
}

#[test]
fn a_config_file_with_an_error_cannot_be_checked() {
    let repo = Repo::new();
    for (anchor, sound, broken) in [
        ("a.json#a", "{\n\"a\": 1}", "{\n\"a\": 1, ]"),
        ("a.yml#a", "a: 1\n", "a: 1\nb: c: d\n"),
        ("a.toml#a", "a = 1\n", "a = 1\nb\n"),
    ] {
        let file = anchor.split('#').next().unwrap();
        repo.write(file, sound);
        let id = repo.remember(anchor, &["--anchor", anchor]);
        repo.write(file, broken);
        assert_eq!(repo.verdict(&id), "unknown");
        repo.memory(&["stale"])
            .has(&format!("{file} does not parse at line 2"));
        repo.error("not_found", &["remember", "x", "--anchor", anchor])
            .has("does not parse at line 2");
    }
}

#[test]
fn a_key_of_a_large_file_is_judged_like_any_other() {
    let repo = Repo::new();
    let lock = |version: &str| {
        let others: String = (0..3000)
            .map(|n| format!("\"package-{n}\": {{\"version\": \"1\"}},\n"))
            .collect();
        format!("{{\n{others}\"zod\": {{\"version\": \"{version}\"}}\n}}\n")
    };
    repo.commit_file("lock.json", &lock("3"), "Add");
    let id = repo.remember("Claim", &["--anchor", "lock.json#zod.version", "--commit"]);
    for _ in 0..2 {
        assert_eq!(repo.verdict(&id), "fresh");
    }
    repo.commit_file("lock.json", &lock("4"), "Upgrade zod");
    repo.memory(&["stale", "-p"])
        .has("Upgrade zod")
        .has("+\"zod\": {\"version\": \"4\"}");
}

#[test]
fn a_step_is_known_by_its_action_or_by_its_name_in_another_job() {
    let repo = Repo::new();
    let steps = "a:\n- {uses: x/java@1, cache: true}\n- {uses: x/node@1, cache: true}\n- {name: Lint, run: old}\n";
    repo.commit_file("ci.yml", steps, "Add");
    let ids = ["a[1].cache", "a[Lint]"]
        .map(|key| repo.remember(key, &["--anchor", &format!("ci.yml#{key}"), "--commit"]));
    repo.write("ci.yml", "a:\n- uses: first\n- {uses: x/java@2, cache: true}\n- {uses: x/node@2, cache: false}\nb:\n- {name: Lint, uses: new}\n");
    assert_eq!(
        ids.map(|id| repo.verdict(&id)),
        ["changed", "changed ci.yml#b[name=Lint]"]
    );
}
