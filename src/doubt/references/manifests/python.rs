//! The scripts and tasks of poe, uv, poetry, pdm, hatch and pixi.

use toml_edit::{DocumentMut, Item};

use super::tables::{self, entries, find, members, texts};
use super::{Scripts, file_name, programs};

const ENTRY_POINTS: [&str; 3] = [
    "project.scripts",
    "project.gui-scripts",
    "tool.poetry.scripts",
];
const PIXI_TASKS: [&str; 6] = [
    "tasks",
    "target.*.tasks",
    "feature.*.tasks",
    "feature.*.target.*.tasks",
    "environments.*.tasks",
    "environments.*.target.*.tasks",
];

pub fn read_poe(scripts: &mut Scripts, path: &str, text: &str) -> Option<()> {
    if !path.ends_with(".toml") {
        scripts.allow_any();
        return Some(());
    }
    let document: DocumentMut = text.parse().ok()?;
    for root in settings(&document, "poe", file_name(path) != "pyproject.toml") {
        tables::define_all(scripts, root, "tasks");
        tables::define_all(scripts, root, "groups.*.tasks");
        let paths = texts(root, "include");
        let count = |it: &Item| it.as_array().map_or(1, |list| list.len());
        // An include may also be a table, or a program that makes tasks.
        if root.get("include").map_or(0, count) > paths.len()
            || root.get("include_script").is_some()
        {
            scripts.allow_any();
        }
        for path in paths {
            scripts.include(path);
        }
    }
    Some(())
}

pub fn read(scripts: &mut Scripts, path: &str, text: &str) -> Option<()> {
    let document: DocumentMut = text.parse().ok()?;
    let root = document.as_item();
    allow_programs(scripts, root);
    if texts(root, "project.dynamic")
        .iter()
        .any(|it| it.ends_with("scripts") || *it == "entry-points")
    {
        scripts.allow_any();
    }
    for table in ENTRY_POINTS {
        tables::define_all(scripts, root, table);
    }
    for (name, body) in entries(root, "tool.pdm.scripts") {
        define(scripts, "pdm", name, body);
    }
    for pixi in settings(&document, "pixi", file_name(path) == "pixi.toml") {
        for (name, body) in PIXI_TASKS.into_iter().flat_map(|it| entries(pixi, it)) {
            define(scripts, "pixi", name, body);
        }
    }
    for hatch in settings(&document, "hatch", file_name(path) == "hatch.toml") {
        read_environments(scripts, hatch);
    }
    Some(())
}

/// A tool's table, and the whole document if the file is the tool's own.
fn settings<'a>(document: &'a DocumentMut, tool: &str, is_own: bool) -> Vec<&'a Item> {
    let mut found = find(document.as_item(), &format!("tool.{tool}"));
    found.extend(is_own.then(|| document.as_item()));
    found
}

/// The tool is part of the body, since another tool's script is no new name for this one.
fn define(scripts: &mut Scripts, tool: &str, name: &str, body: &Item) {
    let commands = ["", "cmd", "shell"]
        .into_iter()
        .flat_map(|key| texts(body, key));
    let command = commands.into_iter().next().unwrap_or_default();
    scripts.define_beside_programs(name, command, &format!("{tool} {body}"));
}

/// Hatch runs `lint:fmt` in the environment `lint`, and `fmt` in the default one.
fn read_environments(scripts: &mut Scripts, hatch: &Item) {
    let templates = texts(hatch, "envs.*.template");
    for (environment, table) in entries(hatch, "envs") {
        let is_default = environment == "default";
        let is_inherited = is_default || templates.contains(&environment);
        let prefix = if is_default {
            String::new()
        } else {
            format!("{environment}:")
        };
        for (name, body) in [entries(table, "scripts"), entries(table, "extra-scripts")].concat() {
            define(scripts, "hatch", &format!("{prefix}{name}"), body);
            if is_inherited {
                scripts.allow(&format!("%:{name}"));
            }
            if texts(hatch, "envs.default.template").contains(&environment) {
                scripts.allow(name);
            }
        }
        if !find(table, "overrides.*.*.scripts").is_empty() {
            scripts.allow(&format!("{prefix}%"));
        }
    }
}

/// A dependency brings its programs, to any of hatch's environments.
fn allow_programs(scripts: &mut Scripts, root: &Item) {
    let spelled = |name: &str| name.to_lowercase().replace('_', "-");
    let own = [texts(root, "project.name"), texts(root, "tool.poetry.name")].concat();
    let own = Vec::from_iter(own.into_iter().map(spelled));
    for package in dependencies(root) {
        if !own.contains(&spelled(package)) {
            for program in [programs::of(package), programs::of(&spelled(package))].concat() {
                scripts.allow(&format!("%:{program}"));
                scripts.allow(&program);
            }
        }
    }
}

/// Each tool has tables of its own for them, but all have the word in their keys.
fn dependencies(root: &Item) -> Vec<&str> {
    let mut requirements = Vec::new();
    let mut waiting = vec![root];
    while let Some(table) = waiting.pop() {
        for (key, item) in members(table) {
            if !key.contains("dependenc") {
                waiting.push(item);
                continue;
            }
            requirements.extend(texts(item, ""));
            for (name, value) in members(item) {
                let list = value.as_array();
                let is_group =
                    list.is_some_and(|it| it.iter().any(|it| it.is_str()) || it.is_empty());
                if is_group || key == "dependency-groups" {
                    requirements.extend(texts(value, ""));
                } else {
                    requirements.push(name);
                }
            }
        }
    }
    let ends_name = |c: char| !c.is_alphanumeric() && !"_-.".contains(c);
    requirements
        .into_iter()
        .filter_map(|it| it.trim().split(ends_name).next())
        .collect()
}
