//! The scripts that a project defines, in the files that each runner reads.

use std::collections::BTreeMap;

use jsonc_parser::cst::CstRootNode;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use super::sorts::{file_name, folder_of};
use crate::model::citations::{Runner, identifiers};

const PYTHON_TABLES: [&str; 8] = [
    "project.scripts",
    "project.gui-scripts",
    "tool.poe.tasks",
    "tool.poetry.scripts",
    "tool.pdm.scripts",
    "tool.hatch.envs.default.scripts",
    "tool.pixi.tasks",
    "tasks",
];

#[derive(Default)]
pub struct Scripts {
    /// What each one does, as its file says it. That is empty where it is not read.
    pub bodies: BTreeMap<String, String>,
    /// What may also run, such as an installed program. A `%` stands for anything.
    possible: Vec<String>,
}

/// Whether a runner reads the file at this path.
pub fn is_for(runner: Runner, path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    let name = name.trim_start_matches('.');
    let is_yaml = name.ends_with(".yml") || name.ends_with(".yaml");
    match runner {
        _ if path.ends_with('/') => false,
        Runner::Npm => name == "package.json",
        Runner::Deno => ["deno.json", "deno.jsonc", "package.json"].contains(&name),
        Runner::Composer => name == "composer.json",
        Runner::Make => {
            name.contains("makefile")
                || [".inc", ".mak", ".make", ".mk"]
                    .iter()
                    .any(|it| name.ends_with(it))
        }
        Runner::Just => name.ends_with("justfile") || name.ends_with(".just"),
        Runner::Mise => {
            file_task(path).is_some()
                || name.ends_with(".toml") && (path.contains("mise") || path.contains("task"))
        }
        Runner::Task => is_yaml && path.to_lowercase().contains("task"),
        Runner::Python => {
            ["pyproject.toml", "pixi.toml"].contains(&name) || name.ends_with("tasks.toml")
        }
        Runner::Tox => ["tox.ini", "tox.toml", "pyproject.toml", "setup.cfg"].contains(&name),
        Runner::Nox => name == "noxfile.py",
        Runner::Rake => name == "rakefile" || name.ends_with(".rake"),
        Runner::Cargo => path.ends_with(".cargo/config.toml") || path.ends_with(".cargo/config"),
    }
}

/// Whether a manifest in another folder may bring its scripts to the one at hand.
pub fn may_be_included(runner: Runner, path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    match runner {
        Runner::Make | Runner::Just => !["makefile", "justfile"].contains(&name.as_str()),
        Runner::Mise | Runner::Task | Runner::Rake => true,
        _ => false,
    }
}

/// Whether a command in `file` reads this manifest without being sent to another folder.
pub fn is_at_hand(manifest: &str, file: &str) -> bool {
    super::layout::folders_above(file).any(|folder| folder == folder_of(manifest))
}

impl Scripts {
    /// A file that cannot be read may have any script, and vouches for none.
    pub fn of(runner: Runner, path: &str, bytes: &[u8]) -> Scripts {
        let text = crate::model::encoding::plain_text(bytes);
        let text = text.unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned());
        let mut scripts = Scripts::default();
        if scripts.read(runner, path, &text).is_none() {
            return Scripts::unknown();
        }
        scripts
    }

    pub fn unknown() -> Scripts {
        Scripts {
            bodies: BTreeMap::new(),
            possible: vec!["%".to_owned()],
        }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.bodies.contains_key(name)
    }

    pub fn may_run(&self, name: &str) -> bool {
        self.names(name) || self.possible.iter().any(|it| it == "%")
    }

    /// As `may_run`, but a file that takes any name at all does not count.
    pub fn names(&self, name: &str) -> bool {
        let fits = |pattern: &String| match pattern.split_once('%') {
            Some(("", "")) => false,
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => pattern == name,
        };
        self.defines(name) || self.possible.iter().any(fits)
    }

    fn read(&mut self, runner: Runner, path: &str, text: &str) -> Option<()> {
        match runner {
            Runner::Npm | Runner::Deno | Runner::Composer => self.read_json(text)?,
            Runner::Make => self.read_makefile(text),
            Runner::Just => self.read_justfile(text),
            Runner::Mise => match file_task(path) {
                Some(name) => self.define(&name, text),
                // A file that is included has nothing but tasks.
                None if path.contains("task") => self.read_tables(text, &["", "tasks"])?,
                None => self.read_tables(text, &["tasks"])?,
            },
            Runner::Task => self.read_taskfile(text),
            Runner::Python => {
                self.read_tables(text, &PYTHON_TABLES)?;
                // A dependency brings its programs.
                let quoted = text.split('"').skip(1).step_by(2);
                let packages = quoted.filter_map(|it| it.split(['>', '=', '~', '[']).next());
                self.possible
                    .extend(packages.filter(|it| !it.contains('%')).map(str::to_owned));
                self.possible
                    .retain(|it| !text.contains(&format!("name = \"{it}\"")));
            }
            Runner::Tox => self.read_tox(path, text)?,
            Runner::Nox => self.read_noxfile(text),
            Runner::Rake => self.read_rakefile(text),
            Runner::Cargo => self.read_tables(text, &["alias"])?,
        }
        Some(())
    }

    fn define(&mut self, name: &str, body: &str) {
        *self.bodies.entry(name.to_owned()).or_default() += body.trim();
    }

    fn read_json(&mut self, text: &str) -> Option<()> {
        let with_comments = || {
            CstRootNode::parse(text, &Default::default())
                .ok()?
                .to_serde_value()
        };
        let json: Value = serde_json::from_str(text).ok().or_else(with_comments)?;
        let members = |key: &str| {
            json.get(key)
                .and_then(Value::as_object)
                .into_iter()
                .flatten()
        };
        for (name, body) in members("scripts").chain(members("tasks")) {
            self.define(name, &body.to_string());
        }
        let packages = members("dependencies").chain(members("devDependencies"));
        self.possible
            .extend(packages.chain(members("bin")).map(|(name, _)| name.clone()));
        Some(())
    }

    fn read_tables(&mut self, text: &str, tables: &[&str]) -> Option<()> {
        let document: DocumentMut = text.parse().ok()?;
        for table in tables {
            let mut keys = table.split_terminator('.');
            let found = keys.try_fold(document.as_item(), |item, key| item.get(key));
            for (name, body) in found
                .and_then(Item::as_table_like)
                .iter()
                .flat_map(|it| it.iter())
            {
                self.define(name, &body.to_string());
                let aliases = body.get("alias").map(Item::to_string).unwrap_or_default();
                self.possible.extend(script_words(&aliases));
            }
        }
        Some(())
    }

    fn read_makefile(&mut self, text: &str) {
        let text = text.replace("\\\n", " ");
        let mut values = Vec::new();
        let mut has_computed_targets = false;
        for (head, body) in blocks(&text) {
            let head = head.split('#').next().unwrap_or(head);
            match head.split_once(':') {
                Some((targets, rest))
                    if !targets.contains('=') && !rest.trim_start_matches(':').starts_with('=') =>
                {
                    for target in targets.split_whitespace() {
                        has_computed_targets |= target.contains('$');
                        if target.contains('%') {
                            self.possible.push(target.to_owned());
                        } else if let Some(at @ 1..) = target.find('$') {
                            self.possible.push(format!("{}%", &target[..at]));
                        } else {
                            self.define(target, &format!("{rest}\n{body}"));
                        }
                    }
                }
                _ => values.extend(script_words(head)),
            }
        }
        if has_computed_targets {
            self.possible.extend(values);
        }
    }

    fn read_justfile(&mut self, text: &str) {
        for (head, body) in blocks(text) {
            let mut words = script_words(head);
            match (words.next(), head.split_once(':')) {
                (Some(first), _) if ["alias", "mod"].contains(&first.as_str()) => {
                    self.define(&words.next().unwrap_or_default(), "");
                }
                (Some(_), Some((name, rest)))
                    if !rest.starts_with('=') && !head.starts_with('[') =>
                {
                    let name = script_words(name).next().unwrap_or_default();
                    self.define(&name, &format!("{rest}\n{body}"));
                }
                _ => {}
            }
        }
    }

    fn read_taskfile(&mut self, text: &str) {
        let sections = blocks(text);
        for (_, tasks) in sections
            .iter()
            .filter(|(head, _)| head.starts_with("tasks:"))
        {
            let first = tasks.lines().next().unwrap_or_default();
            let indent = &first[..first.len() - first.trim_start().len()];
            let lines = tasks
                .lines()
                .map(|line| line.strip_prefix(indent).unwrap_or(line));
            for (head, body) in blocks(&Vec::from_iter(lines).join("\n")) {
                let (name, rest) = head.split_once(": ").unwrap_or((head, ""));
                let name = name
                    .trim_end()
                    .trim_end_matches(':')
                    .trim_matches(['"', '\'']);
                self.define(name, &format!("{rest}\n{body}"));
                // The file may be included under a prefix.
                self.possible
                    .extend([format!("%:{name}"), name.replace('*', "%")]);
                let aliases = body.split_once("aliases:").unwrap_or_default().1;
                self.possible.extend(script_words(aliases));
            }
        }
    }

    fn read_tox(&mut self, path: &str, text: &str) -> Option<()> {
        if path.ends_with(".toml") {
            self.read_tables(text, &["env", "tool.tox.env"])?;
        }
        for (head, body) in blocks(text) {
            if let Some(name) = head.trim_end().strip_prefix("[testenv:") {
                self.define(name.trim_end_matches(']'), "");
            }
            // Names are put together from factors, as in `py{311,312}-lint`.
            if head.contains('{') || head.starts_with("env") {
                let words = Vec::from_iter(script_words(&format!("{head} {body}")));
                self.possible
                    .extend(words.iter().map(|it| format!("{it}%")));
            }
        }
        Some(())
    }

    fn read_noxfile(&mut self, text: &str) {
        for line in text.lines() {
            if let Some((_, name)) = line
                .strip_prefix("def ")
                .and_then(|it| identifiers(it).next())
            {
                self.define(name, "");
            } else if let Some((_, named)) = line.split_once("name=") {
                self.define(&script_words(named).next().unwrap_or_default(), "");
            }
        }
    }

    fn read_rakefile(&mut self, text: &str) {
        let mut namespaces: Vec<(usize, String)> = Vec::new();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let indent = line.len() - line.trim_start().len();
            namespaces.retain(|&(outer, _)| outer < indent);
            let mut words = script_words(line).map(|word| word.trim_matches(':').to_owned());
            match (words.next().as_deref(), words.next()) {
                (Some("namespace"), Some(name)) => namespaces.push((indent, name + ":")),
                (Some("task" | "multitask"), Some(name)) => {
                    let prefix = String::from_iter(namespaces.iter().map(|(_, it)| it.as_str()));
                    self.define(&(prefix + &name), "");
                }
                // Libraries make tasks, as in `Rake::TestTask.new(:spec)`.
                (Some(first), _) if first.ends_with("Task") => {
                    let words = script_words(line).map(|it| it.trim_matches(':').to_owned());
                    self.possible
                        .extend(words.chain(["test", "spec"].map(str::to_owned)));
                }
                _ => {}
            }
        }
    }
}

/// `mise-tasks/lint/go.sh` is `lint:go`. The config may name any other folder of tasks.
fn file_task(path: &str) -> Option<String> {
    let (_, name) = path
        .split_once("tasks/")
        .filter(|_| !path.ends_with(".toml"))?;
    let name = name.split('.').next()?.trim_end_matches("/_default");
    Some(name.replace('/', ":"))
}

/// Each line that is not indented, with the indented ones below it. Comments are left out.
fn blocks(text: &str) -> Vec<(&str, String)> {
    let mut blocks: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        match blocks.last_mut() {
            Some((_, body)) if line.starts_with(char::is_whitespace) => {
                *body += &format!("{line}\n");
            }
            _ => blocks.push((line, String::new())),
        }
    }
    blocks
}

fn script_words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_-:".contains(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_has_its_scripts_read() {
        use Runner::*;
        let rake = "namespace :db do\n  task seed: :environment do\n  end\nend\ntask :lint\n";
        for (runner, path, text, names) in [
            (
                Npm,
                "web/package.json",
                r#"{"scripts": {"a:b": "x"}}"#,
                "a:b",
            ),
            (
                Deno,
                "deno.jsonc",
                "{// c\n\"tasks\": {\"dev\": \"x\"}}",
                "dev",
            ),
            (
                Make,
                "Makefile",
                "A := b\n# c: d\nall lint: x\n\techo e: f\n",
                "all lint",
            ),
            (
                Just,
                "justfile",
                "v := '1'\nalias t := test\n[unix]\n@test a='b':\n  x\n",
                "t test",
            ),
            (
                Mise,
                "mise.toml",
                "[tasks.\"lint:full\"]\nrun = 'x'\n",
                "lint:full",
            ),
            (Mise, "mise-tasks/lint/go.sh", "x", "lint:go"),
            (Mise, "tasks.toml", "[clean]\nrun = 'x'\n", "clean"),
            (
                Task,
                "Taskfile.yml",
                "vars:\n  a: b\ntasks:\n  t:unit:\n    cmds: [x]\n",
                "t:unit",
            ),
            (
                Python,
                "pyproject.toml",
                "[tool.poe.tasks]\nfmt = 'x'\n",
                "fmt",
            ),
            (Tox, "tox.ini", "[testenv]\na = b\n[testenv:docs]\n", "docs"),
            (
                Nox,
                "noxfile.py",
                "@nox.session\ndef lint(session):\n",
                "lint",
            ),
            (Rake, "lib/tasks/db.rake", rake, "db:seed lint"),
            (
                Cargo,
                ".cargo/config.toml",
                "[alias]\nxtask = 'run'\n",
                "xtask",
            ),
        ] {
            assert!(is_for(runner, path), "{path}");
            let scripts = Scripts::of(runner, path, text.as_bytes());
            assert_eq!(
                Vec::from_iter(scripts.bodies.keys().cloned()).join(" "),
                names
            );
            assert!(!scripts.may_run("other"), "{path}");
        }
    }

    #[test]
    fn patterns_and_unreadable_files_may_run_what_they_do_not_define() {
        let make = Scripts::of(
            Runner::Make,
            "Makefile",
            b"T = a b\n$(T):\n\tx\ntest-%:\n\tx\n",
        );
        assert!(make.may_run("a") && make.may_run("test-unit") && !make.may_run("lint"));
        let broken = Scripts::of(Runner::Npm, "package.json", b"{\n<<<<<<< HEAD");
        assert!(broken.may_run("lint") && !broken.defines("lint"));
    }
}
