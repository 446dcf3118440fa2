//! Which scripts are dead, for each runner and each way of defining one.

use serde_json::{Value, json};

use crate::harness::Repo;

/// What is reported of a command once the files have changed, each as `[cited, now]`.
fn reported(command: &str, before: (&str, &str), after: &[(&str, &str)]) -> Value {
    let repo = Repo::new();
    repo.write(before.0, before.1);
    repo.commit_file(
        "AGENTS.md",
        &format!("Run `{command}`.\n"),
        "Write the guide",
    );
    repo.write(before.0, "");
    for (path, text) in after {
        repo.write(path, text);
    }
    repo.commit("Change the scripts");
    let stale = repo.json(&["stale"]);
    let references = stale["references"].as_array().unwrap().iter();
    references
        .map(|it| json!([it["cited"], it["now"]]))
        .collect()
}

/// The command is dead once its manifest is emptied, and alive with each of these in its place.
#[track_caller]
fn survives(command: &str, before: (&str, &str), changes: &[&str]) {
    let empty = if before.0.ends_with(".json") {
        "{}"
    } else {
        ""
    };
    assert_eq!(
        reported(command, before, &[(before.0, empty)]),
        json!([[command, null]])
    );
    for text in changes {
        assert_eq!(
            reported(command, before, &[(before.0, text)]),
            json!([]),
            "{text}"
        );
    }
}

#[test]
fn a_rake_task_may_come_from_a_library_a_loop_or_another_file() {
    let seed = "namespace :db do\n  task :seed\nend\n";
    survives(
        "rake db:seed",
        ("Rakefile", seed),
        &[&seed.replace("  task", "# Fills it\n  task")],
    );
    survives(
        "rake rubocop",
        ("Rakefile", "task :rubocop\n"),
        &["RuboCop::RakeTask.new\n"],
    );
    survives(
        "rake release",
        ("Rakefile", "task :release\n"),
        &["require \"bundler/gem_tasks\"\n"],
    );
    let (lint, each) = (
        ("Rakefile", "task :lint\n"),
        "%w[lint fmt].each do |n|\n  task n\nend\n",
    );
    survives("rake lint", lint, &[each]);
    assert_eq!(
        reported("rake lint", lint, &[("rakelib/a.rake", each)]),
        json!([])
    );
}

#[test]
fn a_python_script_may_move_to_another_table_or_become_a_dependency() {
    let tables = [
        "[feature.dev.tasks]\nlint = 'x'\n",
        "[target.linux-64.tasks]\nlint = 'x'\n",
    ];
    survives(
        "pixi run lint",
        ("pixi.toml", "[tasks]\nlint = 'x'\n"),
        &tables,
    );
    let hatch = (
        "pyproject.toml",
        "[tool.hatch.envs.default.scripts]\nfmt = 'x'\n",
    );
    let moved = ("hatch.toml", "[envs.default.scripts]\nfmt = 'x'\n");
    assert_eq!(reported("hatch run fmt", hatch, &[moved]), json!([]));
    let own = (
        "pyproject.toml",
        "[project.scripts]\nblack = 'a:b'\nruff = 'a:c'\n",
    );
    survives(
        "poetry run black",
        own,
        &["[tool.poetry.dependencies]\nblack = '^24'\n"],
    );
    survives(
        "uv run ruff",
        own,
        &["[project]\ndependencies = ['ruff']\n"],
    );
    let nox = "@nox.session(name=\"type-check\")\ndef types(session):\n    pass\n";
    survives(
        "nox -s type-check",
        ("noxfile.py", nox),
        &[&nox.replace('=', " = ")],
    );
}

#[test]
fn a_package_script_may_leave_a_program_or_a_default_behind() {
    let typescript = r#"{"scripts": {"tsc": "tsc -b"}, "devDependencies": {"typescript": "5"}}"#;
    survives(
        "yarn tsc",
        ("package.json", typescript),
        &[&typescript.replace("scripts", "x")],
    );
    let unheard_of = r#"{"scripts": {"zap": "zap -b"}, "devDependencies": {"tools": "5"}}"#;
    let dropped = ("package.json", &*unheard_of.replace("scripts", "x"));
    assert_eq!(
        reported("yarn zap", ("package.json", unheard_of), &[dropped]),
        json!([])
    );

    let start = (
        "package.json",
        r#"{"scripts": {"start": "node server.js"}}"#,
    );
    survives("npm start", start, &[]);
    let default = [("package.json", "{}"), ("server.js", "")];
    assert_eq!(reported("npm start", start, &default), json!([]));
}

#[test]
fn a_target_or_a_task_may_be_spelled_otherwise_or_be_out_of_sight() {
    let conflict = "<<<<<<< HEAD\n=======\n>>>>>>> other\n";
    let make = [
        "ifdef CI\n  lint:\n\tx\nendif\n",
        ".DEFAULT:\n\tx $@\n",
        "include ../rules.mk\n",
        conflict,
    ];
    survives("make lint", ("Makefile", "lint:\n\tx\n"), &make);
    let task = ["\"tasks\":\n  lint: x\n", "tasks: {lint: x}\n", conflict];
    survives("task lint", ("Taskfile.yml", "tasks:\n  lint: x\n"), &task);
    survives(
        "just serve",
        ("justfile", "serve:\n  x\n"),
        &["serve a \\\n  b:\n  x\n"],
    );
    survives(
        "cargo lint",
        (".cargo/config.toml", "[alias]\nlint = 'clippy'\n"),
        &["[alias\n"],
    );
}

#[test]
fn a_renamed_script_comes_with_its_new_command() {
    let package = r#"{"scripts": {"NAME": "prettier ."}, "devDependencies": {"prettier": "3"}}"#;
    let package = ("package.json", package);
    let tox = (
        "tox.ini",
        "[testenv:NAME]\ncommands = x\n[testenv:unit]\ncommands = y\n",
    );
    let task = "tasks:\n  NAME: x\n  all:\n    aliases: [a]\n    cmds: [echo lint]\n";
    let hatch = "[tool.hatch.envs.lint.scripts]\nNAME = 'x'\n";
    let nox = "@nox.session\ndef NAME(session):\n    session.run('x')\n";
    let rake = "namespace :db do\n  task NAME: :environment do\n    sh 'x'\n  end\nend\n";
    for (command, name, (path, text)) in [
        ("npm run ", "prettier", package),
        ("npm run ", "build.prod", package),
        ("turbo ", "lint-all", package),
        (
            "pdm ",
            "lint",
            ("pyproject.toml", "[tool.pdm.scripts]\nNAME = 'x'\n"),
        ),
        ("hatch run lint:", "fmt", ("pyproject.toml", hatch)),
        ("tox -e ", "lint", tox),
        ("tox -e unit,", "docs", tox),
        ("nox -s ", "lint", ("noxfile.py", nox)),
        ("rake db:", "seed", ("Rakefile", rake)),
        ("make ", "docker/build", ("Makefile", "NAME:\n\tx\n")),
        ("task ", "lint", ("Taskfile.yml", task)),
    ] {
        let (old, new) = (format!("{command}{name}"), format!("{command}other"));
        let (before, after) = (text.replace("NAME", name), text.replace("NAME", "other"));
        assert_eq!(
            reported(&old, (path, &before), &[(path, &after)]),
            json!([[old, new]])
        );
    }
}

#[test]
fn a_new_name_is_not_given_if_the_tool_would_take_it_for_its_own_command() {
    let before = ("package.json", r#"{"scripts": {"check": "vitest"}}"#);
    let after = ("package.json", r#"{"scripts": {"test": "vitest"}}"#);
    assert_eq!(
        reported("bun check", before, &[after]),
        json!([["bun check", null]])
    );
}
