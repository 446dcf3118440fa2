//! beads: every issue is a task, with its dependencies, and what `bd remember` stored is context.

use serde_json::Value;

use crate::git::without_address;
use crate::model::{Kind, Relation, Status};
use crate::ops::import::file::{File, JsonLine};
use crate::ops::import::format::{Format, PointedTo};
use crate::ops::import::item::{Item, Output};
use crate::ops::import::prose::{Titled, titled};

/// The keys that hold text, each with what goes before that text in the task.
const TEXTS: [(&str, &str); 5] = [
    ("description", ""),
    ("design", "## Design\n\n"),
    ("acceptance_criteria", "## Done when\n\n"),
    ("notes", "## Notes\n\n"),
    ("external_ref", "See "),
];

/// The other keys that a task has a field for, and those that only serve beads.
const KEYS: &str = "_type id title description design acceptance_criteria notes external_ref comments status \
    priority issue_type labels dependencies created_by owner created_at closed_at close_reason updated_at \
    started_at content_hash source_repo compaction_level original_size dependency_count dependent_count \
    comment_count";

pub struct Beads;

impl Format for Beads {
    fn name(&self) -> &'static str {
        "beads"
    }

    fn owns(&self, path: &str) -> bool {
        path.ends_with("/.beads/issues.jsonl") || path.ends_with("/.beads/beads.jsonl")
    }

    fn folders(&self) -> &'static [&'static str] {
        &[".beads"]
    }

    fn accepts(&self, file: &PointedTo<'_>) -> bool {
        file.is_json_lines() || file.is_named
    }

    fn read(&self, files: &[File], output: &mut Output) {
        for file in files {
            for issue in file.json_lines(output) {
                match issue.text("_type") {
                    Some("memory") => read_memory(&issue, file, output),
                    _ => read_issue(&issue, file, output),
                }
            }
        }
    }
}

fn read_memory(memory: &JsonLine, file: &File, output: &mut Output) {
    let (Some(key), Some(value)) = (memory.flat("key"), memory.flat("value")) else {
        return output.skip(&memory.place, "the memory has no key or value");
    };
    let Titled { title, body } = titled(&value);
    let mut item = Item {
        key: format!("beads memory {key}"),
        path: file.path.clone(),
        line: Some(memory.place.clone()),
        kind: Kind::Context,
        title,
        body,
        ..Item::default()
    };
    item.keep(memory.other_values("_type key value"));
    item.addendum.push(format!("In beads: {key}"));
    output.items.push(item);
}

fn read_issue(issue: &JsonLine, file: &File, output: &mut Output) {
    let status = issue.filled_text("status").unwrap_or_default();
    if status.eq_ignore_ascii_case("tombstone") {
        return output.skip(&issue.place, "the issue was deleted");
    }
    let (Some(id), Some(title)) = (issue.filled_text("id"), issue.filled_text("title")) else {
        return output.skip(&issue.place, "the record has no id or title");
    };
    let author = issue
        .filled_text("created_by")
        .or(issue.filled_text("owner"));
    let mut task = Item {
        key: key_of(id),
        path: file.path.clone(),
        line: Some(issue.place.clone()),
        kind: Kind::Task,
        title: title.to_owned(),
        body: body(issue, id),
        reason: issue.filled_text("close_reason").map(str::to_owned),
        created: issue.time("created_at", output),
        closed: issue.time("closed_at", output),
        author: author.map(str::to_owned),
        tags: tags(issue),
        ..Item::default()
    };
    match status.to_lowercase().as_str() {
        held @ ("blocked" | "deferred") => task.hold(held, &issue.place, output),
        // An agent has it on its hook.
        "hooked" => task.status = Some(Status::Doing),
        _ => task.read_status(status, &issue.place, output),
    }
    task.released_status = Status::parse(status, &Kind::Task).or(Some(Status::Open));
    let mut others = issue.other_values(KEYS);
    for (_, assignee) in others
        .iter_mut()
        .filter(|(key, it)| key == "assignee" && !it.is_empty())
    {
        *assignee = without_address(assignee);
    }
    task.keep(others);
    for dependency in issue.list("dependencies") {
        let relation = match dependency["type"].as_str() {
            Some("blocks" | "waits-for" | "conditional-blocks") => Relation::After,
            _ => Relation::Related,
        };
        if let Some(other) = dependency["depends_on_id"].as_str() {
            task.link(relation, key_of(other));
        }
    }
    output.items.push(task);
}

fn key_of(id: &str) -> String {
    format!("beads {id}")
}

fn body(issue: &JsonLine, id: &str) -> String {
    let mut paragraphs = Vec::new();
    for (key, opening) in TEXTS {
        if let Some(text) = issue.filled_text(key) {
            paragraphs.push(format!("{opening}{text}"));
        }
    }
    let comments = issue.list("comments").iter();
    for (number, text) in (1..).zip(comments.filter_map(|comment| comment["text"].as_str())) {
        // Linters want no heading twice.
        paragraphs.push(match number {
            1 => format!("## Comment\n\n{text}"),
            _ => format!("## Comment {number}\n\n{text}"),
        });
    }
    paragraphs.push(format!("In beads: {id}"));
    paragraphs.join("\n\n")
}

fn tags(issue: &JsonLine) -> Vec<String> {
    let mut tags = Vec::from_iter(issue.filled_text("issue_type").map(str::to_owned));
    for label in issue.list("labels").iter().filter_map(Value::as_str) {
        tags.push(label.to_owned());
    }
    if let Some(priority) = priority(issue) {
        tags.push(format!("p{priority}"));
    }
    tags
}

/// `1`, `"1"` or `"P1"`.
fn priority(issue: &JsonLine) -> Option<f64> {
    match &issue.object["priority"] {
        Value::String(written) => written.trim_start_matches(['P', 'p']).parse().ok(),
        other => other.as_f64(),
    }
}
