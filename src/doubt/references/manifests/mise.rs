//! The tasks of mise, in its config and in files of their own.

use toml_edit::DocumentMut;

use super::{Scripts, script_words, tables};

/// `mise-tasks/lint/go.sh` is `lint:go`. The config may name any other folder of tasks.
pub fn file_task(path: &str) -> Option<String> {
    let (_, name) = path
        .split_once("tasks/")
        .filter(|_| !path.ends_with(".toml"))?;
    let name = name.split('.').next()?.trim_end_matches("/_default");
    Some(name.replace('/', ":"))
}

pub fn read(scripts: &mut Scripts, path: &str, text: &str) -> Option<()> {
    if let Some(name) = file_task(path) {
        scripts.define(&name, text);
        let settings = text.lines().filter_map(|line| line.split_once("MISE"));
        for (_, aliases) in settings.filter_map(|(_, it)| it.split_once("alias")) {
            scripts
                .possible
                .extend(script_words(aliases).map(str::to_owned));
        }
        return Some(());
    }
    let document: DocumentMut = text.parse().ok()?;
    let root = document.as_item();
    tables::define_all(scripts, root, "tasks");
    // A file that is included has nothing but tasks.
    if path.contains("task") {
        tables::define_all(scripts, root, "");
    }
    for included in tables::texts(root, "task_config.includes") {
        if included.ends_with(".toml") {
            scripts.include(included);
        } else {
            scripts.include(&format!("{}/*", included.trim_end_matches('/')));
        }
    }
    Some(())
}
