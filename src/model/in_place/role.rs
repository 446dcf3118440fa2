//! Which files are documents.

use serde::Serialize;

use crate::model::target::Reach;
use crate::model::{name, record};

/// Agents look for these in any folder, and in exactly this letter case.
const AGENT_FILES: [&str; 4] = ["AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md"];
const RULE_FILES: [&str; 4] = [
    ".cursorrules",
    ".clinerules",
    ".windsurfrules",
    "copilot-instructions.md",
];
const GUIDES: [&str; 2] = ["CONTRIBUTING.md", "ARCHITECTURE.md"];
/// All Markdown in these is instructions.
const RULE_FOLDERS: [&str; 9] = [
    ".cursor/rules/",
    ".claude/rules/",
    ".github/instructions/",
    ".kiro/steering/",
    ".clinerules/",
    ".windsurf/rules/",
    ".roo/rules/",
    // One for each mode, such as `rules-code/`.
    ".roo/rules-",
    ".serena/memories/",
];
/// The other files of a memory bank are logs of progress.
const MEMORY_BANK_NOTES: [&str; 4] = [
    "projectbrief.md",
    "productContext.md",
    "systemPatterns.md",
    "techContext.md",
];
/// The guides in these only repeat the project's own in other languages.
const TRANSLATION_FOLDERS: [&str; 5] = ["i18n", "l10n", "locale", "locales", "translations"];
/// The documents in these are about other projects, or are made up.
const OTHERS_FOLDERS: [&str; 11] = [
    "node_modules",
    "vendor",
    "vendored",
    "third_party",
    "third-party",
    "site-packages",
    "testdata",
    "fixtures",
    "__fixtures__",
    "templates",
    "template",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// An architecture decision record, which is one decision.
    Record,
    /// Each of its sections stands for itself.
    Instructions,
}

/// What a project's settings add to the usual places, and take from them.
#[derive(Clone, Debug, Default, Hash)]
pub struct Selection {
    /// Paths and globs of more instruction files.
    pub include: Vec<String>,
    /// Paths and globs of more decision records.
    pub decisions: Vec<String>,
    pub exclude: Vec<String>,
    /// The folders that other tools' settings name for decision records.
    pub record_folders: Vec<String>,
}

impl Selection {
    /// A function that gives the role of a path from the root. It is quick enough for every file
    /// of a project.
    pub fn roles(&self) -> impl Fn(&str) -> Option<Role> + '_ {
        let [include, decisions, exclude] = [&self.include, &self.decisions, &self.exclude]
            .map(|globs| Vec::from_iter(globs.iter().map(|glob| Reach::of(glob))));
        move |path| {
            let is_in = |reaches: &[Reach]| reaches.iter().any(|reach| reach.covers(path));
            let is_named = |reaches: &[Reach]| reaches.iter().any(|it| it.path() == Some(path));
            let is_configured_record = |folder: &String| record::is_record_in(folder, path);
            let role = if is_named(&decisions) || is_in(&decisions) && may_be_a_record(path) {
                Role::Record
            } else if is_named(&include) || is_in(&include) && is_markdown_or_rule(path) {
                Role::Instructions
            } else if let Some(role) = usual_role(path) {
                role
            } else if self.record_folders.iter().any(is_configured_record) {
                Role::Record
            } else {
                return None;
            };
            // Such a path could pass for several lines of an answer.
            (!is_in(&exclude) && !path.contains(char::is_control)).then_some(role)
        }
    }
}

fn usual_role(path: &str) -> Option<Role> {
    let role = if is_instruction_file(path) {
        Role::Instructions
    } else if record::is_record_path(path) {
        Role::Record
    } else {
        return None;
    };
    let mut folders = path.rsplit('/').skip(1);
    (!folders.any(|folder| OTHERS_FOLDERS.contains(&folder))).then_some(role)
}

pub(super) fn is_instruction_file(path: &str) -> bool {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let is_one_of = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(file));
    if RULE_FILES.contains(&file) {
        return true;
    }
    if !is_markdown_or_rule(file) {
        return false;
    }
    // Further down, `agents.md` or `architecture.md` is more often a page about that subject.
    AGENT_FILES.contains(&file)
        || GUIDES.contains(&file)
            && !folder
                .split('/')
                .any(|it| TRANSLATION_FOLDERS.contains(&it))
        || folder.is_empty() && is_one_of(&AGENT_FILES)
        || ["", "doc", "docs", ".github"].contains(&folder) && is_one_of(&GUIDES)
        || folder == "memory-bank" && is_one_of(&MEMORY_BANK_NOTES)
        || folder_above_rules(path).is_some()
}

/// For a file in one of `RULE_FOLDERS`, the folder that holds that. It is empty, or ends in a slash.
pub(super) fn folder_above_rules(path: &str) -> Option<&str> {
    let starts = path.match_indices('/').map(|(slash, _)| slash + 1);
    let is_rule_folder = |&start: &usize| {
        let rest = &path[start..];
        RULE_FOLDERS.iter().any(|folder| rest.starts_with(folder))
    };
    let start = [0].into_iter().chain(starts).find(is_rule_folder)?;
    Some(&path[..start])
}

fn is_markdown_or_rule(path: &str) -> bool {
    name::is_markdown(path) || path.ends_with(".mdc")
}

/// A folder of records also holds their index, their template and their images.
fn may_be_a_record(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path);
    record::is_record_path(&format!("adr/{file}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_are_told_by_their_paths() {
        let selection = Selection::default();
        let role = selection.roles();
        for path in [
            "AGENTS.md",
            "agents.md",
            "web/CLAUDE.md",
            ".cursorrules",
            "web/.cursor/rules/ui/forms.mdc",
            ".github/copilot-instructions.md",
            "docs/contributing.md",
            "docs/adr/AGENTS.md",
            "memory-bank/techContext.md",
        ] {
            assert_eq!(role(path), Some(Role::Instructions), "{path}");
        }
        assert_eq!(role("docs/adr/0001-queues.md"), Some(Role::Record));
        for path in [
            "README.md",
            "docs/agents.md",
            "docs/gpu/architecture.md",
            "my.cursor/rules/a.mdc",
            ".cursor/rules/logo.png",
            "vendor/lib/AGENTS.md",
            "tests/fixtures/adr/0001-a.md",
            "docs/adr/README.md",
            "memory-bank/progress.md",
        ] {
            assert_eq!(role(path), None, "{path}");
        }
    }

    #[test]
    fn settings_add_and_exclude() {
        let selection = Selection {
            include: vec!["guides".into(), "HACKING".into(), "vendor/ours".into()],
            decisions: vec!["rfcs/".into()],
            exclude: vec!["guides/old-*.md".into(), "CLAUDE.md".into()],
            record_folders: Vec::new(),
        };
        let role = selection.roles();
        for path in ["guides/a/b.md", "HACKING", "vendor/ours/AGENTS.md"] {
            assert_eq!(role(path), Some(Role::Instructions), "{path}");
        }
        assert_eq!(role("rfcs/streams.md"), Some(Role::Record));
        for path in [
            "guides/a.png",
            "guides/old-1.md",
            "CLAUDE.md",
            "rfcs/README.md",
        ] {
            assert_eq!(role(path), None, "{path}");
        }
    }
}
