//! Where a project keeps its plan, and the signs that a plan is out of date.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::base::files::read_settings;
use crate::base::text::count;
use crate::index::Filter;
use crate::model::{Kind, date, encoding, markdown};
use crate::project::Project;
use crate::store::{FOLDER, Scope};

/// Each tool, by a path that only it makes.
const TOOLS: [(&str, &str); 10] = [
    (".beads", "beads"),
    ("backlog/tasks", "Backlog.md"),
    ("backlog/config.yml", "Backlog.md"),
    (".backlog", "Backlog.md"),
    ("backlog.config.yml", "Backlog.md"),
    (".taskmaster", "Task Master"),
    (".specify", "Spec Kit"),
    ("openspec/changes", "OpenSpec"),
    (".kiro/specs", "Kiro"),
    (".planning", "planning folder"),
];
/// Beside the root.
const FOLDERS: [&str; 3] = ["docs", "doc", ".github"];
const TEXT_ENDINGS: [&str; 7] = ["", "md", "markdown", "txt", "rst", "adoc", "org"];
/// A plan is called old once the project has gone on for this long without touching it.
const OLD_AFTER_DAYS: i64 = 180;

#[derive(Serialize)]
pub struct PlanPlace {
    /// From the root. The config may give a web address.
    pub path: String,
    pub kind: PlanKind,
    /// The name of the tool that keeps it.
    pub tool: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PlanKind {
    /// Milestones or tasks among the entries.
    Store,
    /// What the config's `plan` names.
    Config,
    Roadmap,
    /// A file such as TODO.md.
    List,
    Tool,
}

#[derive(Serialize)]
pub struct Outdated {
    pub path: String,
    /// Follows the path.
    pub reason: String,
}

pub fn plan_places(project: &Project) -> Result<Vec<PlanPlace>> {
    let place = |path: &str, kind| PlanPlace {
        path: path.to_owned(),
        kind,
        tool: None,
    };
    let mut places = Vec::new();
    if has_own_plan(project)? {
        places.push(place(FOLDER, PlanKind::Store));
    }
    let configured = project.config().plan.as_deref();
    places.extend(configured.map(|path| place(path, PlanKind::Config)));
    let root = project.repo.root();
    for (path, kind) in plan_files(root)? {
        if Some(path.as_str()) != configured.map(|it| it.trim_start_matches("./")) {
            places.push(place(&path, kind));
        }
    }
    for (path, tool) in TOOLS {
        if root.join(path).exists() && places.iter().all(|it| it.tool != Some(tool)) {
            places.push(PlanPlace {
                tool: Some(tool),
                ..place(path, PlanKind::Tool)
            });
        }
    }
    Ok(places)
}

/// Whether the store has a milestone or a task, even one that has ended.
pub fn has_own_plan(project: &Project) -> Result<bool> {
    let filter = Filter {
        kinds: vec![Kind::Milestone.into(), Kind::Task.into()],
        scopes: vec![Scope::Project],
        all: true,
        ..Filter::default()
    };
    Ok(!project.index().list(&filter)?.is_empty())
}

/// The root's come first. An empty file is no plan.
fn plan_files(root: &Path) -> Result<Vec<(String, PlanKind)>> {
    let mut files = Vec::new();
    for folder in [""].into_iter().chain(FOLDERS) {
        let place = root.join(folder);
        if !place.is_dir() || (!folder.is_empty() && place.is_symlink()) {
            continue;
        }
        let first = files.len();
        for item in place.read_dir()? {
            let name = item?.file_name().to_string_lossy().into_owned();
            let Some(kind) = kind_of_file(&name, folder.is_empty()) else {
                continue;
            };
            let path = format!("{folder}/{name}");
            let path = path.trim_start_matches('/');
            if read_settings(root, path)?.is_some_and(|bytes| !bytes.trim_ascii().is_empty()) {
                files.push((path.to_owned(), kind));
            }
        }
        // ROADMAP.md comes before ROADMAP-2019.md.
        files[first..].sort_by_key(|(path, _)| (path.len(), path.clone()));
    }
    Ok(files)
}

/// Among the docs, a page called "plan" or "tasks" is more often about a feature.
fn kind_of_file(name: &str, is_at_root: bool) -> Option<PlanKind> {
    let lower = name.to_lowercase();
    let (stem, ending) = lower.rsplit_once('.').unwrap_or((&lower, ""));
    // In lower case and with no ending, it may be a script.
    if !TEXT_ENDINGS.contains(&ending) || (ending.is_empty() && name == lower) {
        return None;
    }
    let words: Vec<&str> = stem.split(['-', '_', ' ', '.']).collect();
    match words[..] {
        ["roadmap"] | ["project" | "product", "roadmap"] => Some(PlanKind::Roadmap),
        ["todo" | "todos" | "backlog" | "milestones"]
        | ["implementation" | "project" | "development", "plan"] => Some(PlanKind::List),
        _ if !is_at_root => None,
        ["roadmap", ..] | [.., "roadmap"] => Some(PlanKind::Roadmap),
        ["plan" | "plans" | "planning" | "tasks"] | ["todo", ..] => Some(PlanKind::List),
        _ => None,
    }
}

pub fn outdated_plans(project: &Project, places: &[PlanPlace]) -> Result<Vec<Outdated>> {
    let mut outdated = Vec::new();
    for place in places {
        let reason = match place.kind {
            PlanKind::Store | PlanKind::Tool => None,
            PlanKind::Config if place.path.contains("://") => None,
            _ => why_outdated(project, place.path.split('#').next().unwrap_or_default())?,
        };
        outdated.extend(reason.map(|reason| Outdated {
            path: place.path.clone(),
            reason,
        }));
    }
    Ok(outdated)
}

fn why_outdated(project: &Project, path: &str) -> Result<Option<String>> {
    let repo = &project.repo;
    if !repo.root().join(path).exists() {
        // A config may name its plan in words, and a sparse checkout may leave it out.
        let was_a_file = match project.head() {
            Some(head) => !repo.path_history(head, &[path], Some(1))?.is_empty(),
            None => false,
        };
        let is_gone = was_a_file && !project.tracker().exists(path);
        return Ok(is_gone.then(|| "is gone, but the config's `plan` names it".to_owned()));
    }
    // A file in another encoding still has its dates.
    let text = read_settings(repo.root(), path)?.and_then(|it| encoding::plain_text(&it).ok());
    if text.as_deref().is_some_and(has_only_ticked_boxes) {
        return Ok(Some("has every box ticked".to_owned()));
    }
    let Some(head) = project.head() else {
        return Ok(None);
    };
    // A link stays as it is while its file changes.
    let is_link = repo.root().join(path).is_symlink();
    let Some(last) = repo.path_history(head, &[path], Some(1))?.pop() else {
        return Ok(None);
    };
    let changed = repo.commit(last)?.committed;
    let days = (repo.commit(head)?.committed - changed).num_days();
    if is_link || days <= OLD_AFTER_DAYS || !repo.dirty(path)?.is_empty() {
        return Ok(None);
    }
    Ok(Some(format!(
        "was last changed on {}, {} before the latest commit",
        date::day(changed),
        count((days / 30).unsigned_abs() as usize, "month")
    )))
}

/// An item that has no box may be open, so then nothing is claimed.
fn has_only_ticked_boxes(text: &str) -> bool {
    let lines = text.lines().map(str::trim_start);
    let mut items = lines.filter_map(markdown::item_text).peekable();
    items.peek().is_some() && items.all(|item| item.starts_with("[x]") || item.starts_with("[X]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_is_known_by_its_name_and_place() {
        for (name, at_root, in_docs) in [
            (
                "Roadmap.rst",
                Some(PlanKind::Roadmap),
                Some(PlanKind::Roadmap),
            ),
            ("TODO", Some(PlanKind::List), Some(PlanKind::List)),
            ("plan.md", Some(PlanKind::List), None),
            ("test-plan.md", None, None),
            ("roadmap.png", None, None),
            ("tasks.py", None, None),
            ("todo", None, None),
        ] {
            assert_eq!(kind_of_file(name, true), at_root, "{name}");
            assert_eq!(kind_of_file(name, false), in_docs, "{name}");
        }
    }
}
