//! The rules of docs/ARCHITECTURE.md, checked against the source.

mod source;

use std::collections::{BTreeMap, BTreeSet};

use source::{Names, SourceFile, source_files};

/// From the top down.
const LAYERS: [&str; 10] = [
    "ui", "ops", "project", "doubt", "index", "anchor", "store", "git", "model", "base",
];

/// Gives the ways in which a file breaks a rule.
type Rule = fn(&SourceFile) -> Vec<String>;

fn depth(layer: &str) -> usize {
    let known = LAYERS.iter().position(|known| *known == layer);
    known.unwrap_or_else(|| panic!("`{layer}` is not a layer"))
}

fn is_in(file: &SourceFile, layers: &[&str]) -> bool {
    layers.contains(&file.module[0].as_str())
}

/// The paths that lead to other code of ours, from the crate's root.
fn own_paths(file: &SourceFile) -> impl Iterator<Item = Names> {
    let all = file.paths.iter().chain(&file.re_exports);
    let own = all.filter(|path| path[0] == "crate" || path[0] == "super");
    own.map(|path| file.absolute(path))
}

/// The paths that have one of these runs of names in them.
fn mentions(file: &SourceFile, unwanted: &[&str]) -> Vec<String> {
    let paths = file.paths.iter().map(|path| path.join("::"));
    let has = |path: &String, names: &str| format!("::{path}::").contains(&format!("::{names}::"));
    paths
        .filter(|path| unwanted.iter().any(|names| has(path, names)))
        .collect()
}

fn uses_only_layers_below(file: &SourceFile) -> Vec<String> {
    let upwards = own_paths(file).filter(|path| depth(&path[0]) < depth(&file.module[0]));
    upwards.map(|path| path.join("::")).collect()
}

fn calls_no_other_operation(file: &SourceFile) -> Vec<String> {
    if !is_in(file, &["ops"]) {
        return Vec::new();
    }
    let others =
        own_paths(file).filter(|path| path[0] == "ops" && path.get(1) != file.module.get(1));
    others.map(|path| path.join("::")).collect()
}

fn only_ui_prints(file: &SourceFile) -> Vec<String> {
    if is_in(file, &["ui"]) {
        return Vec::new();
    }
    let mut found = mentions(
        file,
        &[
            "io::stdout",
            "io::stderr",
            "io::stdin",
            "anstream",
            "indicatif",
            "clap",
        ],
    );
    let printing = ["print", "println", "eprint", "eprintln", "dbg"];
    found.extend(
        file.macros
            .iter()
            .filter(|name| printing.contains(&name.as_str()))
            .cloned(),
    );
    found
}

/// `git` reads git's own variables, as git and gix do.
fn only_ui_reads_the_environment(file: &SourceFile) -> Vec<String> {
    if is_in(file, &["ui", "git"]) {
        return Vec::new();
    }
    let readers = [
        "env::var",
        "env::var_os",
        "env::vars",
        "env::args",
        "env::args_os",
        "env::current_dir",
        "dirs",
    ];
    mentions(file, &readers)
}

/// `ui` starts the user's own programs, such as the editor.
fn only_git_knows_gix_or_starts_git(file: &SourceFile) -> Vec<String> {
    if is_in(file, &["git"]) {
        Vec::new()
    } else if is_in(file, &["ui"]) {
        mentions(file, &["gix"])
    } else {
        mentions(file, &["gix", "process::Command"])
    }
}

fn the_model_does_no_io(file: &SourceFile) -> Vec<String> {
    if !is_in(file, &["model"]) {
        return Vec::new();
    }
    mentions(
        file,
        &[
            "std::fs",
            "std::io",
            "std::path",
            "base::files",
            "base::cache",
            "Utc::now",
        ],
    )
}

fn writes_go_through_the_project(file: &SourceFile) -> Vec<String> {
    if !is_in(file, &["ui", "ops"]) {
        return Vec::new();
    }
    let mut found = mentions(file, &["store::Writer"]);
    let forbidden = ["writer", "expire"];
    found.extend(
        file.methods
            .iter()
            .filter(|name| forbidden.contains(&name.as_str()))
            .cloned(),
    );
    found
}

/// A message may name a git command that failed, but a command to run is a `Command`.
fn remedies_keep_their_commands_as_data(file: &SourceFile) -> Vec<String> {
    if is_in(file, &["ui"]) {
        return Vec::new();
    }
    let suggests = |text: &&String| {
        ["`git memory", "run `git", "with `git"]
            .iter()
            .any(|words| text.contains(words))
    };
    file.strings.iter().filter(suggests).cloned().collect()
}

/// Each rule, with a file that breaks it.
const RULES: [(Rule, &str, &str); 8] = [
    (
        uses_only_layers_below,
        "store/a.rs",
        "use crate::{git::Repo, project::Project};",
    ),
    (
        calls_no_other_operation,
        "ops/plan/a.rs",
        "fn f() { super::super::recall::list() }",
    ),
    (
        only_ui_prints,
        "ops/plan/a.rs",
        "fn f() { eprintln!(\"done\") }",
    ),
    (
        only_ui_reads_the_environment,
        "index/a.rs",
        "fn f() { std::env::var(\"HOME\"); }",
    ),
    (
        only_git_knows_gix_or_starts_git,
        "anchor/a.rs",
        "use std::process::{Command, Stdio};",
    ),
    (the_model_does_no_io, "model/a.rs", "use std::fs::{self};"),
    (
        writes_go_through_the_project,
        "ops/plan/a.rs",
        "fn f() { store.writer() }",
    ),
    (
        remedies_keep_their_commands_as_data,
        "model/a.rs",
        "const A: &str = \"see `git memory list`\";",
    ),
];

#[test]
fn every_file_keeps_the_rules_of_its_layer() {
    let mut broken = Vec::new();
    for file in source_files().iter().filter(|file| file.path != "main.rs") {
        for (rule, _, _) in RULES {
            broken.extend(
                rule(file)
                    .into_iter()
                    .map(|what| format!("{}: {what}", file.path)),
            );
        }
    }
    assert!(
        broken.is_empty(),
        "see docs/ARCHITECTURE.md:\n{}",
        broken.join("\n")
    );
}

#[test]
fn each_rule_notices_what_breaks_it_but_not_in_a_comment_or_a_test() {
    for (rule, path, code) in RULES {
        assert!(!rule(&SourceFile::parse(path, code)).is_empty(), "{code}");
        let harmless = format!("//! {code}\n/// {code}\n#[cfg(test)] mod tests {{ {code} }}");
        assert_eq!(rule(&SourceFile::parse(path, &harmless)), [""; 0], "{code}");
    }
}

/// The files that are on a circle of uses, or between two. Those that use nothing, or that nothing
/// uses, are taken away until no more can be.
fn on_circles(files: &[SourceFile]) -> Vec<&str> {
    let mut uses: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for file in files {
        let used = file
            .paths
            .iter()
            .filter_map(|path| defining_file(files, file.absolute(path)));
        uses.insert(&file.path, used.filter(|path| *path != file.path).collect());
    }
    loop {
        let left = uses.clone();
        uses.retain(|file, used| {
            used.iter().any(|other| left.contains_key(other))
                && left.values().any(|others| others.contains(file))
        });
        if uses.len() == left.len() {
            return uses.into_keys().collect();
        }
    }
}

/// The file that a path leads to, past any `pub use`.
fn defining_file(files: &[SourceFile], path: Names) -> Option<&str> {
    let holders = files.iter().filter(|file| path.starts_with(&file.module));
    let file = holders.max_by_key(|file| file.module.len())?;
    let name = path.get(file.module.len());
    match file.re_exports.iter().find(|export| export.last() == name) {
        Some(export) if file.absolute(export) != path => {
            defining_file(files, file.absolute(export))
        }
        _ => Some(&file.path),
    }
}

#[test]
fn the_files_of_an_operation_do_not_use_each_other_in_a_circle() {
    let circle = [
        SourceFile::parse("ops/a/mod.rs", "pub use one::One;"),
        SourceFile::parse("ops/a/one.rs", "use super::two::Two;"),
        SourceFile::parse("ops/a/two.rs", "use super::One;"),
    ];
    assert_eq!(on_circles(&circle), ["ops/a/one.rs", "ops/a/two.rs"]);

    let mut files = source_files();
    files.retain(|file| is_in(file, &["ops"]));
    assert_eq!(on_circles(&files), [""; 0]);
}
