//! Carries the front matter of an entry that is retired over to the one that is kept.

use super::Obstacle;
use crate::model::yaml::{self, Field, Node, Value};
use crate::model::{Document, Entry, Relation};

/// These tell the history of one file, and stay with it.
const OWN_KEYS: [&str; 10] = [
    "id",
    "type",
    "title",
    "status",
    "reason",
    "created",
    "author",
    "confirmed",
    "closed",
    "source",
];
/// These are carried by what they mean, and not as they are written.
const MERGED_KEYS: [&str; 4] = ["tags", "pinned", "anchors", "label"];
/// Prettier would break a longer line.
const LINE_WIDTH: usize = 80;

/// `members` are the ids of the kept entry and of those that it has taken in, to which it needs no link.
pub fn carry(
    document: &mut Document,
    kept: &Entry,
    retired: &Entry,
    members: &[&str],
) -> Result<(), Obstacle> {
    if retired.label.is_some() && retired.label != kept.label {
        return Err(Obstacle::Label);
    }
    let is_new = |tag: &&str| {
        !kept
            .tags
            .iter()
            .any(|known| known.eq_ignore_ascii_case(tag))
    };
    document.extend_list(
        "tags",
        retired.tags.iter().map(String::as_str).filter(is_new),
    )?;
    if retired.pinned && !kept.pinned {
        document.set_yaml("pinned", "true")?;
    }
    for relation in Relation::KEYED {
        let targets: Vec<&str> = retired
            .linked(relation)
            .filter(|target| !members.contains(target))
            .collect();
        carry_links(document, kept, relation, &targets)?;
    }
    carry_anchors(document, kept, retired)?;
    for field in retired
        .fields
        .fields()
        .iter()
        .filter(|field| is_unknown(&field.key))
    {
        carry_unknown(document, field)?;
    }
    Ok(())
}

fn is_unknown(key: &str) -> bool {
    let mut known = OWN_KEYS
        .into_iter()
        .chain(MERGED_KEYS)
        .chain(Relation::KEYED.map(Relation::key));
    !known.any(|known| yaml::same_key(known, key))
}

fn carry_links(
    document: &mut Document,
    kept: &Entry,
    relation: Relation,
    targets: &[&str],
) -> Result<(), Obstacle> {
    if !matches!(relation, Relation::Milestone | Relation::Task) {
        return Ok(document.extend_list(relation.key(), targets.iter().copied())?);
    }
    // An entry belongs to one milestone and to one task.
    let own: Vec<&str> = kept.linked(relation).collect();
    match targets {
        _ if targets.is_empty() || targets == own => Ok(()),
        [target] if own.is_empty() => Ok(document.set(relation.key(), target)?),
        _ => Err(Obstacle::Key(relation.key().to_owned())),
    }
}

fn carry_anchors(document: &mut Document, kept: &Entry, retired: &Entry) -> Result<(), Obstacle> {
    for anchor in &retired.anchors {
        match kept.anchors.iter().find(|own| own.at == anchor.at) {
            None => document.put_anchor(anchor)?,
            Some(own) if own.hash == anchor.hash => {}
            // Either fingerprint would vouch for text that was written about other code.
            Some(_) => {
                return Err(Obstacle::Fingerprint {
                    at: anchor.at.to_string(),
                });
            }
        }
    }
    let own_items = kept.fields.get("anchors").map_or(&[][..], Node::items);
    let has_a_note = |item: &&Node| {
        item.fields().iter().any(|field| {
            !["at", "hash"]
                .iter()
                .any(|key| yaml::same_key(key, &field.key))
        })
    };
    let mut with_notes = retired
        .fields
        .get("anchors")
        .into_iter()
        .flat_map(Node::items)
        .filter(has_a_note);
    if with_notes.all(|item| own_items.iter().any(|own| own.means(item))) {
        Ok(())
    } else {
        Err(Obstacle::Key("anchors".to_owned()))
    }
}

fn carry_unknown(document: &mut Document, Field { key, node, .. }: &Field) -> Result<(), Obstacle> {
    if matches!(node.value, Value::Null) {
        return Ok(());
    }
    if document.fields().get(key).is_none() {
        let value = on_one_line(node);
        let was_one_line = matches!(&node.value, Value::Text(text, _) if !text.contains('\n'));
        if was_one_line || key.len() + ": ".len() + value.len() <= LINE_WIDTH {
            document.set_yaml(key, &value)?;
        }
    }
    let is_there = document
        .fields()
        .get(key)
        .is_some_and(|own| own.means(node));
    if is_there {
        Ok(())
    } else {
        Err(Obstacle::Key(key.clone()))
    }
}

/// A value without quotation marks stays so, since another tool may read it as a number or a date.
fn on_one_line(node: &Node) -> String {
    match &node.value {
        Value::Null => "null".to_owned(),
        Value::Text(text, None) if yaml::parse(text, 1).is_ok_and(|plain| plain.means(node)) => {
            text.clone()
        }
        Value::Text(text, _) => yaml::double_quoted(text),
        Value::List(items) => format!(
            "[{}]",
            items.iter().map(on_one_line).collect::<Vec<_>>().join(", ")
        ),
        Value::Map(fields) => {
            let pair = |field: &Field| {
                format!("{}: {}", yaml::scalar(&field.key), on_one_line(&field.node))
            };
            format!(
                "{{ {} }}",
                fields.iter().map(pair).collect::<Vec<_>>().join(", ")
            )
        }
    }
}
