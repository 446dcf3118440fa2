//! beads: every issue is a task, with its dependencies.

use serde_json::Value;

use super::source::File;
use super::{Harvest, Item};
use crate::model::{Kind, Relation, Status, date};

const TEXTS: [(&str, &str); 5] = [
    ("description", ""),
    ("design", "## Design\n\n"),
    ("acceptance_criteria", "## Done when\n\n"),
    ("notes", "## Notes\n\n"),
    ("external_ref", "See "),
];

pub fn claims(path: &str) -> bool {
    path.ends_with("/.beads/issues.jsonl") || path.ends_with("/.beads/beads.jsonl")
}

/// Linters want no heading twice, so the comments after the first are numbered.
fn comment((text, number): (&str, usize)) -> String {
    if number == 1 {
        format!("## Comment\n\n{text}")
    } else {
        format!("## Comment {number}\n\n{text}")
    }
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    for file in files {
        for (place, issue) in file.records(harvest) {
            let text = |key: &str| issue[key].as_str().filter(|text| !text.trim().is_empty());
            let list = |key: &str| issue[key].as_array().into_iter().flatten();
            let status = text("status").unwrap_or_default().to_lowercase();
            let (Some(id), Some(title), false) = (text("id"), text("title"), status == "tombstone")
            else {
                harvest.skip(
                    place,
                    if status == "tombstone" {
                        "the issue was deleted"
                    } else {
                        "the record has no id or title"
                    },
                );
                continue;
            };
            let comments = list("comments")
                .filter_map(|comment| comment["text"].as_str())
                .zip(1..)
                .map(comment);
            let paragraphs = TEXTS
                .iter()
                .filter_map(|(key, heading)| Some(format!("{heading}{}", text(key)?)))
                .chain(comments)
                .chain([format!("In beads: {id}")]);
            let link = |dependency: &Value| {
                let relation = if dependency["type"] == "blocks" {
                    Relation::After
                } else {
                    Relation::Related
                };
                Some((
                    relation,
                    format!("beads {}", dependency["depends_on_id"].as_str()?),
                ))
            };
            let written = || {
                issue["priority"]
                    .as_str()?
                    .trim_start_matches(['P', 'p'])
                    .parse()
                    .ok()
            };
            let priority = issue["priority"]
                .as_f64()
                .or_else(written)
                .map(|priority| format!("p{priority}"));
            harvest.items.push(Item {
                key: format!("beads {id}"),
                path: file.path.clone(),
                kind: Kind::Task,
                title: title.to_owned(),
                body: paragraphs.collect::<Vec<_>>().join("\n\n"),
                status: Status::parse(&status, &Kind::Task),
                reason: text("close_reason").map(str::to_owned),
                created: text("created_at").and_then(|time| date::parse(time).ok()),
                closed: text("closed_at").and_then(|time| date::parse(time).ok()),
                author: text("created_by").or(text("owner")).map(str::to_owned),
                tags: text("issue_type")
                    .into_iter()
                    .chain(list("labels").filter_map(Value::as_str))
                    .map(str::to_owned)
                    .chain(priority)
                    .collect(),
                links: list("dependencies").filter_map(link).collect(),
                ..Item::default()
            });
        }
    }
}
