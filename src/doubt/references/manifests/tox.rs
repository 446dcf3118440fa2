//! The environments of tox, in INI and in TOML.

use toml_edit::DocumentMut;

use super::{Scripts, blocks, file_name, script_words, tables};

/// Tox runs these without being told of them.
const INTERPRETERS: [&str; 5] = ["py", "py2%", "py3%", "pypy%", "3.%"];

pub fn read(scripts: &mut Scripts, path: &str, text: &str) -> Option<()> {
    if !path.ends_with(".toml") {
        return read_ini(scripts, text);
    }
    let document: DocumentMut = text.parse().ok()?;
    let place = if file_name(path) == "tox.toml" {
        ""
    } else {
        "tool.tox"
    };
    for root in tables::find(document.as_item(), place) {
        scripts.possible.extend(INTERPRETERS.map(str::to_owned));
        tables::define_all(scripts, root, "env");
        for (name, _) in tables::entries(root, "env_base") {
            allow_factors(scripts, name);
        }
        for list in ["env_list", "envlist"]
            .into_iter()
            .filter_map(|key| root.get(key))
        {
            allow_list(scripts, &list.to_string());
        }
        for ini in tables::texts(root, "legacy_tox_ini") {
            let indents = ini.lines().filter(|it| !it.trim().is_empty());
            let indent = indents.map(|it| it.len() - it.trim_start().len()).min();
            let lines = ini.lines().filter_map(|it| it.get(indent?..));
            read_ini(scripts, &Vec::from_iter(lines).join("\n"))?;
        }
    }
    Some(())
}

fn read_ini(scripts: &mut Scripts, text: &str) -> Option<()> {
    let lines = text.lines().filter(|it| !it.trim_start().starts_with(';'));
    // A section's heading may be indented.
    let lines = lines.map(|it| {
        if it.trim_start().starts_with("[testenv") {
            it.trim_start()
        } else {
            it
        }
    });
    let text = Vec::from_iter(lines).join("\n");
    let mut section = "";
    for (head, body) in blocks(&text) {
        let mut setting = body.clone();
        if let Some(heading) = head.trim_start().strip_prefix('[') {
            section = heading.split_once(']')?.0;
        } else {
            let (key, value) = head.split_once(['=', ':'])?;
            if ["env_list", "envlist"].contains(&key.trim()) {
                allow_list(scripts, &format!("{value}\n{body}"));
            }
            setting = format!("{key}=\n{value}\n{body}");
        }
        if !section.starts_with("testenv") {
            continue;
        }
        scripts.possible.extend(INTERPRETERS.map(str::to_owned));
        // A condition, as in `lint: ruff check`, makes an environment too.
        for (condition, _) in setting.lines().filter_map(|it| it.trim().split_once(": ")) {
            if !condition.replace(", ", ",").contains([' ', '=']) {
                allow_factors(scripts, condition);
            }
        }
        match section.strip_prefix("testenv:").map(str::trim) {
            Some(names) if names.contains(['{', ',']) => allow_list(scripts, names),
            Some(name) => scripts.define(name, &format!(" {setting}")),
            None => {}
        }
    }
    Some(())
}

fn allow_list(scripts: &mut Scripts, list: &str) {
    scripts
        .possible
        .extend(script_words(list).map(str::to_owned));
    // Names are put together from factors, as in `py{311,312}-lint`.
    if list.contains('{') {
        allow_factors(scripts, list);
        let starts = list
            .rsplit('{')
            .skip(1)
            .filter_map(|it| it.rsplit([',', ' ', '\n', '}']).next());
        let ends = list
            .split('}')
            .skip(1)
            .filter_map(|it| it.split([',', ' ', '\n', '{']).next());
        scripts.possible.extend(
            starts
                .filter(|it| !it.is_empty())
                .map(|it| format!("{it}%")),
        );
        scripts
            .possible
            .extend(ends.filter(|it| !it.is_empty()).map(|it| format!("%{it}")));
    }
}

fn allow_factors(scripts: &mut Scripts, text: &str) {
    for factor in script_words(text)
        .flat_map(|it| it.split('-'))
        .filter(|it| !it.is_empty())
    {
        let patterns = [
            factor.to_owned(),
            format!("{factor}-%"),
            format!("%-{factor}"),
        ];
        scripts.possible.extend(patterns);
    }
}
