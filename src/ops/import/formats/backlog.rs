//! Backlog.md: a file for each task, draft, milestone, decision and document.

use std::collections::HashMap;
use std::path::Path;

use super::adr::Adr;
use crate::base::files::read_settings;
use crate::model::yaml::{self, Node};
use crate::model::{Kind, Relation, Status, encoding, lenient, name, record};
use crate::ops::import::file::File;
use crate::ops::import::format::{Format, PointedTo};
use crate::ops::import::item::{Item, Output};
use crate::ops::import::note::Note;
use crate::ops::import::prose::take_date;

const FOLDERS: [&str; 2] = ["backlog", ".backlog"];
const SETTINGS: [&str; 2] = ["config.yml", "config.yaml"];
/// Stands at the root, and may name any folder.
const ROOT_SETTINGS: &str = "backlog.config.yml";
/// The keys that an item has a field for, and those that only serve the board.
const KEYS: [&str; 10] = [
    "status",
    "created_date",
    "updated_date",
    "reporter",
    "labels",
    "milestone",
    "dependencies",
    "parent_task_id",
    "ordinal",
    "onStatusChange",
];

pub struct Backlog;

/// In the order in which they get an id that several files have. Backlog.md uses an archived id again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shelf {
    Tasks,
    Completed,
    Drafts,
    Milestones,
    Docs,
    Decisions,
}

/// Where a file is in a backlog.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Location<'a> {
    is_archived: bool,
    shelf: Shelf,
    /// The backlog's own folder. A repository may have several.
    root: &'a str,
}

impl Format for Backlog {
    fn name(&self) -> &'static str {
        "backlog"
    }

    /// Other projects have folders of this name too. Without settings, only a file that is named as
    /// Backlog.md names them counts: `task-12 - Title.md`.
    fn owns(&self, path: &str) -> bool {
        let is_backlog =
            |folder: &str| FOLDERS.contains(&folder.rsplit('/').next().unwrap_or(folder));
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
        let has_id = |id: &str| id.contains('-') && id.ends_with(|c: char| c.is_ascii_digit());
        file == ROOT_SETTINGS
            || SETTINGS.contains(&file) && FOLDERS.contains(&folder.trim_start_matches('/'))
            || name::is_markdown(path)
                && file.split_once(" - ").is_some_and(|(id, _)| has_id(id))
                && location(path).is_some_and(|it| is_backlog(it.root))
    }

    fn configured_folders(&self, root: &Path, output: &mut Output) -> Vec<String> {
        let has_settings = |folder: &&str| {
            SETTINGS
                .iter()
                .any(|it| root.join(folder).join(it).is_file())
        };
        let mut folders =
            Vec::from_iter(FOLDERS.into_iter().filter(has_settings).map(str::to_owned));
        match read_settings(root, ROOT_SETTINGS) {
            Ok(None) => {}
            // `read` says so if it cannot be understood.
            Ok(Some(bytes)) => {
                let text = encoding::plain_text(&bytes).unwrap_or_default();
                let named = ["backlog_directory", "backlogDirectory"].iter();
                let mut named = named.filter_map(|key| lenient::labelled_value(&text, key));
                match named.find(|folder| !folder.is_empty()) {
                    Some(folder) => folders.push(folder.trim_start_matches("./").to_owned()),
                    None => folders.extend(FOLDERS.map(str::to_owned)),
                }
            }
            Err(error) => output.skip(ROOT_SETTINGS, format!("it cannot be read: {error}")),
        }
        folders
    }

    fn accepts(&self, file: &PointedTo<'_>) -> bool {
        file.is_markdown() || SETTINGS.iter().any(|name| file.path.ends_with(name))
    }

    /// The settings say what a task's status means.
    fn reads_files_alone(&self) -> bool {
        false
    }

    fn read(&self, files: &[File], output: &mut Output) {
        let mut columns = Vec::new();
        let mut located = Vec::new();
        let mut decisions = Vec::new();
        for file in files {
            match location(&file.path) {
                _ if file.path.ends_with(".yml") || file.path.ends_with(".yaml") => {
                    columns = board_columns(file, output);
                }
                Some(it) if it.shelf == Shelf::Decisions => decisions.push(file.clone()),
                Some(it) if file.stem() != "readme" => located.push((it, Note::of(file))),
                _ => output.skip(&file.path, "it is no task, milestone, decision or document"),
            }
        }
        located.sort_by_key(|(location, _)| *location);

        let mut ids = Ids::default();
        let mut items = Vec::new();
        for (location, note) in &located {
            let mut item = item(note, *location, &columns, output);
            ids.add(note, *location, &mut item);
            items.push(item);
        }
        for ((location, note), item) in located.iter().zip(&mut items) {
            link(note, location.root, &ids, item);
        }
        output.items.extend(items);
        Adr.read(&decisions, output);
    }
}

fn location(path: &str) -> Option<Location<'_>> {
    let mut found = None;
    for (slash, _) in path.match_indices('/') {
        let (above, folder) = path[..slash]
            .rsplit_once('/')
            .unwrap_or(("", &path[..slash]));
        let shelf = match folder.to_lowercase().as_str() {
            "tasks" => Shelf::Tasks,
            "completed" => Shelf::Completed,
            "drafts" => Shelf::Drafts,
            "milestones" => Shelf::Milestones,
            "docs" => Shelf::Docs,
            "decisions" => Shelf::Decisions,
            _ => continue,
        };
        let archive = above
            .strip_suffix("archive")
            .map(|it| it.trim_end_matches('/'));
        let root = archive.unwrap_or(above);
        found = Some(Location {
            is_archived: archive.is_some(),
            shelf,
            root,
        });
        // Documents may have folders of any name, and the backlog may itself be in `docs/`.
        if FOLDERS
            .iter()
            .any(|name| root.to_lowercase().ends_with(name))
        {
            break;
        }
    }
    found
}

/// The statuses that the project has set, from the first to the one that ends a task.
fn board_columns(settings: &File, output: &mut Output) -> Vec<String> {
    match yaml::parse_foreign(&settings.text) {
        Ok(read) => {
            let statuses = read.get("statuses").map(Node::texts).unwrap_or_default();
            statuses.into_iter().map(str::to_lowercase).collect()
        }
        Err(problem) => {
            output.skip(&settings.path, format!("it cannot be read: {problem}"));
            Vec::new()
        }
    }
}

fn item(note: &Note<'_>, location: Location<'_>, columns: &[String], output: &mut Output) -> Item {
    let kind = match location.shelf {
        Shelf::Milestones => Kind::Milestone,
        Shelf::Docs | Shelf::Decisions => Kind::Context,
        Shelf::Tasks | Shelf::Completed | Shelf::Drafts => Kind::Task,
    };
    let priority = match note
        .key("priority")
        .unwrap_or_default()
        .to_lowercase()
        .as_str()
    {
        "high" => Some("p1"),
        "medium" => Some("p2"),
        "low" => Some("p3"),
        _ => None,
    };
    let taken = Vec::from_iter(KEYS.into_iter().chain(priority.map(|_| "priority")));
    let mut item = note.to_item_without(&taken, kind, output);
    if let Some(title) = note.key("title").filter(|title| *title != item.title) {
        item.body = format!("## {}\n\n{}", item.title, item.body);
        item.title = title;
    }
    let lines = item.body.lines().filter(|line| !is_section_marker(line));
    item.body = Vec::from_iter(lines).join("\n");
    if let Some(stated) = note.key("created_date") {
        item.created = take_date(&stated, note.file, output).date;
    }
    item.author = note
        .key("reporter")
        .map(|it| it.trim_start_matches('@').to_owned());
    item.tags.extend(note.key("type"));
    item.tags
        .extend(lenient::tags(&note.key("labels").unwrap_or_default()));
    item.tags.extend(priority.map(str::to_owned));
    item.paths = lenient::tags(&note.key("modified_files").unwrap_or_default());
    if item.kind == Kind::Task {
        read_task_status(note, location, columns, &mut item, output);
    } else if location.is_archived {
        item.status = Some(Status::forgotten(&item.kind));
    }
    item
}

fn read_task_status(
    note: &Note<'_>,
    location: Location<'_>,
    columns: &[String],
    task: &mut Item,
    output: &mut Output,
) {
    let path = &note.file.path;
    let stated = note.key("status").unwrap_or_default();
    let column = columns.iter().position(|it| *it == stated.to_lowercase());
    let by_word = record::foreign_status(&stated, &Kind::Task);
    let ending = by_word.filter(|status| !status.in_force());
    let is_last_column = column.is_some_and(|column| column > 0 && column + 1 == columns.len());
    match location.shelf {
        _ if ending.is_some() => task.status = ending,
        Shelf::Completed => task.status = Some(Status::Done),
        _ if is_last_column && by_word.is_none() => task.status = Some(Status::Done),
        _ if location.is_archived => task.status = Some(Status::Dropped),
        Shelf::Drafts => task.hold("draft", path, output),
        _ if stated.is_empty() => output.doubt(path, "no status was found, so it is open"),
        _ if column == Some(0) => {}
        _ if stated.eq_ignore_ascii_case("blocked") => task.hold("blocked", path, output),
        _ => task.read_status(&stated, path, output),
    }
    if task.status.is_some_and(|status| !status.in_force()) {
        let updated = note.key("updated_date").unwrap_or_default();
        task.closed = take_date(&updated, note.file, output).date;
    }
}

/// `<!-- SECTION:PLAN:BEGIN -->`, by which the tool finds a part again.
fn is_section_marker(line: &str) -> bool {
    let inside = line.trim().strip_prefix("<!-- ");
    let inside = inside.and_then(|rest| rest.strip_suffix(" -->"));
    inside.is_some_and(|it| !it.contains(' ') && (it.ends_with(":BEGIN") || it.ends_with(":END")))
}

/// Items' keys, by their backlog and a name in lower case.
#[derive(Default)]
struct Ids<'a>(HashMap<(&'a str, String), String>);

impl<'a> Ids<'a> {
    /// An item is known by its id, since its file is renamed with its title and moves when it ends.
    fn add(&mut self, note: &Note<'_>, location: Location<'a>, item: &mut Item) {
        let Some(id) = note.key("id") else {
            return;
        };
        let (root, name) = (location.root, id.to_lowercase());
        item.addendum.push(format!("In Backlog.md: {id}"));
        if !self.0.contains_key(&(root, name.clone())) {
            item.key = format!("backlog {} {name}", root.to_lowercase());
        }
        let other_name = match location.shelf {
            Shelf::Tasks | Shelf::Completed => Some(task_number(&name)),
            Shelf::Milestones => Some(item.title.to_lowercase()),
            _ => None,
        };
        for name in other_name.into_iter().chain([name]) {
            self.0.entry((root, name)).or_insert(item.key.clone());
        }
    }

    fn find(&self, root: &'a str, name: &str) -> Option<String> {
        self.0.get(&(root, name.to_lowercase())).cloned()
    }

    fn find_task(&self, root: &'a str, id: &str) -> Option<String> {
        self.find(root, id)
            .or_else(|| self.find(root, &task_number(id)))
    }
}

/// A project may change the prefix of its tasks, and their padding, so `task-07` is `BACK-7`.
fn task_number(id: &str) -> String {
    let number = id.rsplit('-').next().unwrap_or(id);
    format!("#{}", number.trim_start_matches('0'))
}

fn link<'a>(note: &Note<'_>, root: &'a str, ids: &Ids<'a>, item: &mut Item) {
    let mut unlinked = Vec::new();
    for (key, relation) in [
        ("dependencies", Relation::After),
        ("parent_task_id", Relation::Related),
    ] {
        for id in lenient::tags(&note.key(key).unwrap_or_default()) {
            match ids.find_task(root, &id) {
                Some(other) => item.link(relation, other),
                None => {
                    item.link(relation, format!("backlog {id}"));
                    unlinked.push((key.to_owned(), id));
                }
            }
        }
    }
    if let Some(name) = note.key("milestone") {
        match ids.find(root, &name) {
            Some(milestone) => item.link(Relation::Milestone, milestone),
            None => unlinked.push(("milestone".to_owned(), name)),
        }
    }
    item.keep(unlinked);
}
