//! Which code an instruction file is about: the globs that it states, or else its own folder.

use super::role::{folder_above_rules, is_instruction_file};
use crate::model::{Location, MAX_ANCHORS, markdown};

/// Those of Cursor and Windsurf, of Claude Code and Cline, of Copilot, and of Kiro.
const GLOB_KEYS: [&str; 4] = ["globs", "paths", "applyTo", "fileMatchPattern"];
/// A file in one of these speaks for the folder above.
const SIDE_FOLDERS: [&str; 6] = [
    ".github",
    ".claude",
    ".gemini",
    "doc",
    "docs",
    "memory-bank",
];

/// An agent that finds a link applies the text to the link's folder, wherever it leads.
pub fn places_by_all_names(path: &str, links: &[String], front_matter: &str) -> Vec<Location> {
    let mut names = Vec::from_iter(links.iter().map(String::as_str));
    if links.is_empty() || is_instruction_file(path) {
        names.insert(0, path);
    }
    let mut all = Vec::new();
    for name in names {
        let own = places(name, front_matter);
        if own.is_empty() {
            return own;
        }
        all.extend(Vec::from_iter(
            own.into_iter().filter(|it| !all.contains(it)),
        ));
    }
    all.truncate(MAX_ANCHORS);
    all
}

/// There are none for a file that is about the whole project.
fn places(path: &str, front_matter: &str) -> Vec<Location> {
    let home = home_of(path);
    let mut places = Vec::new();
    for key in GLOB_KEYS {
        // In Cursor's rules and Kiro's, `*.ts` is written for files at any depth.
        let floats = matches!(key, "globs" | "fileMatchPattern");
        for glob in values(front_matter, key) {
            let glob = glob.trim_start_matches("./").trim_start_matches('/');
            // An anchor cannot leave files out.
            if glob.is_empty() || glob.starts_with('!') {
                continue;
            }
            let folder = if glob.starts_with(home) { "" } else { home };
            let is_name = glob.contains(['*', '?', '{']) && !glob.contains('/');
            let depth = if floats && is_name { "**/" } else { "" };
            let place = Location::parse(&format!("{folder}{depth}{glob}"));
            places.extend(place.filter(|place| !places.contains(place)));
        }
    }
    if places.is_empty() {
        places.extend(Location::parse(home.trim_end_matches('/')));
    }
    places.truncate(MAX_ANCHORS);
    places
}

/// Whether the agent that a file was written for loads it at the start of every session, and not
/// only for some files or when it is asked to.
pub fn applies_everywhere(path: &str, text: &str) -> bool {
    let (front_matter, _) = markdown::split_front_matter(text);
    let says = |key, value: &str| values(front_matter, key) == [value];
    if !home_of(path).is_empty() {
        false
    } else if path.starts_with(".cursor/") {
        says("alwaysApply", "true")
    } else if path.starts_with(".github/instructions/") {
        says("applyTo", "**")
    } else {
        let is_on_demand = says("inclusion", "manual") || says("trigger", "manual");
        !is_on_demand && places(path, front_matter).is_empty()
    }
}

/// The folder that a file speaks for. It is empty, or ends in a slash.
fn home_of(path: &str) -> &str {
    if let Some(folder) = folder_above_rules(path) {
        return folder;
    }
    // A guide that the config adds is not about the folder that it happens to be kept in.
    if !is_instruction_file(path) {
        return "";
    }
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    // Agents apply these to the very folder that they are in, even if that is `docs`.
    let is_for_agents = ["AGENTS", "CLAUDE", "GEMINI"]
        .iter()
        .any(|name| path[folder.len()..].starts_with(name));
    let mut start = 0;
    for part in folder.split_inclusive('/') {
        let name = part.trim_end_matches('/');
        if SIDE_FOLDERS.contains(&name) && (name.starts_with('.') || !is_for_agents) {
            break;
        }
        start += part.len();
    }
    &folder[..start]
}

/// The values of a key, on its own line or in a list below it. This is no YAML parser, since
/// Cursor writes `globs: *.ts, *.tsx`, which is no YAML.
pub(super) fn values(front_matter: &str, key: &str) -> Vec<String> {
    let mut lines = front_matter.lines();
    let on_own_line = lines.find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'));
    let Some(on_own_line) = on_own_line else {
        return Vec::new();
    };
    let below =
        lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-', ']', '#']));
    let mut values = Vec::new();
    for line in [on_own_line].into_iter().chain(below) {
        let line = format!(" {line}");
        let line = line.split(" #").next().unwrap_or_default().trim();
        let list = line.strip_prefix("- ").unwrap_or(line);
        for item in split_at_commas(without_list_brackets(list)) {
            let item = item.trim_matches([' ', '\t', '"', '\'']);
            if !["", "null", "~", "|", ">", ">-", "|-"].contains(&item) {
                values.push(item.to_owned());
            }
        }
    }
    values
}

/// A list may begin and end on different lines. A glob's own brackets come in pairs.
fn without_list_brackets(line: &str) -> &str {
    let line = line.strip_prefix('[').unwrap_or(line);
    let has_spare = line.matches(']').count() > line.matches('[').count();
    line.strip_suffix(']').filter(|_| has_spare).unwrap_or(line)
}

/// The comma in `*.{ts,tsx}` is the glob's own.
fn split_at_commas(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    list.split(move |c| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(path: &str, front_matter: &str) -> Vec<String> {
        let places = places(path, front_matter);
        places.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn globs_are_read_however_they_are_listed() {
        for front_matter in [
            "globs: src/*.{ts,tsx}, lib/**\nalwaysApply: false\n",
            "globs: \"src/*.{ts,tsx},lib/**\"\n",
            "globs: ['src/*.{ts,tsx}', \"./lib/**\"] # both\n",
            "globs: [\n  \"src/*.{ts,tsx}\",\n  \"lib/**\"\n]\n",
            "paths:\n  - \"src/*.{ts,tsx}\"\n  # and\n  - lib/**\n  - '!lib/old/**'\n  - ../out\n",
        ] {
            let found = of(".cursor/rules/a.mdc", front_matter);
            assert_eq!(found, ["src/*.{ts,tsx}", "lib/**"], "{front_matter}");
        }
        assert!(of(".cursor/rules/a.mdc", "globs:\nalwaysApply: true\n").is_empty());
    }

    #[test]
    fn a_file_speaks_for_the_folder_that_it_is_in() {
        assert_eq!(of("web/AGENTS.md", ""), ["web"]);
        assert_eq!(of("docs/AGENTS.md", ""), ["docs"]);
        assert_eq!(of("web/docs/ARCHITECTURE.md", ""), ["web"]);
        assert_eq!(
            of("web/.cursor/rules/a.mdc", "globs: *.ts"),
            ["web/**/*.ts"]
        );
        assert_eq!(of(".claude/rules/a.md", "paths: '*.md'"), ["*.md"]);
        for path in [
            "AGENTS.md",
            "guides/cache.md",
            ".claude/CLAUDE.md",
            "docs/ru/CONTRIBUTING.md",
        ] {
            assert!(of(path, "").is_empty(), "{path}");
        }
    }
}
