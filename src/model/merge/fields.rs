//! Carries the front matter of an entry that is retired over to the one that is kept.

use super::Obstacle;
use crate::model::yaml::{self, Field, Node, Value};
use crate::model::{Anchor, Document, Entry, Link, Relation};

/// These tell the history of one file, and stay with it.
const OWN_KEYS: [&str; 13] = [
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
    "source_format",
    "source_outside",
    "imported",
];
/// These are carried by what they mean, and not as they are written.
const MERGED_KEYS: [&str; 6] = ["tags", "pinned", "anchors", "label", "forbid", "require"];
/// Prettier would break a longer line.
const LINE_WIDTH: usize = 80;

/// `members` are the ids of the kept entry and of those that it has taken in, to which it needs no
/// link.
pub fn carry(
    document: &mut Document,
    kept: &Entry,
    retired: &Entry,
    members: &[&str],
) -> Result<(), Obstacle> {
    // With no `..` here, a new field does not compile until someone has decided whether a merge
    // carries it over. Either way, its key belongs in one of the lists above.
    let Entry {
        // Only entries of one type and status are merged.
        kind: _,
        status: _,
        // The history of one file.
        id: _,
        created: _,
        confirmed: _,
        closed: _,
        reason: _,
        author: _,
        // These are carried as text.
        title: _,
        body: _,
        label,
        tags,
        pinned,
        links,
        anchors,
        rules,
        fields,
        flaws: _,
    } = retired;
    if label.is_some() && *label != kept.label {
        return Err(Obstacle::Label);
    }
    // A rule reaches as far as its entry's anchors, so a merge must change neither.
    let places = |anchors: &[Anchor]| Vec::from_iter(anchors.iter().map(|each| each.at.clone()));
    if *rules != kept.rules || !rules.is_empty() && places(anchors) != places(&kept.anchors) {
        return Err(Obstacle::Rules);
    }
    let is_known = |tag: &str| kept.tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
    let new_tags = tags.iter().map(String::as_str).filter(|tag| !is_known(tag));
    document.extend_list("tags", new_tags)?;
    if *pinned && !kept.pinned {
        document.set_yaml("pinned", "true")?;
    }
    for relation in Relation::KEYED {
        carry_links(document, kept, relation, &targets(links, relation, members))?;
    }
    carry_anchors(document, kept, anchors)?;
    must_keep_anchor_notes(&kept.fields, fields)?;
    for field in fields.fields() {
        if is_unknown(&field.key) {
            carry_unknown(document, field)?;
        }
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

/// Where the links of one relation lead, outside the merge.
fn targets<'a>(links: &'a [Link], relation: Relation, members: &[&str]) -> Vec<&'a str> {
    links
        .iter()
        .filter(|link| link.relation == relation && !members.contains(&link.target.as_str()))
        .map(|link| link.target.as_str())
        .collect()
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

fn carry_anchors(
    document: &mut Document,
    kept: &Entry,
    anchors: &[Anchor],
) -> Result<(), Obstacle> {
    for anchor in anchors {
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
    Ok(())
}

/// People add keys of their own to an anchor. Those cannot be carried over, so the kept entry must
/// have them already.
fn must_keep_anchor_notes(kept: &Node, retired: &Node) -> Result<(), Obstacle> {
    let is_ours = |field: &Field| {
        ["at", "hash"]
            .iter()
            .any(|key| yaml::same_key(key, &field.key))
    };
    for item in anchor_items(retired) {
        let has_note = !item.fields().iter().all(is_ours);
        if has_note && !anchor_items(kept).iter().any(|own| own.means(item)) {
            return Err(Obstacle::Key("anchors".to_owned()));
        }
    }
    Ok(())
}

fn anchor_items(fields: &Node) -> &[Node] {
    fields.get("anchors").map_or(&[], Node::items)
}

/// Copies a key that git-memory does not know, if the kept entry lacks it and it fits on a line.
fn carry_unknown(document: &mut Document, field: &Field) -> Result<(), Obstacle> {
    let (key, node) = (&field.key, &field.node);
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
    match document.fields().get(key) {
        Some(own) if own.means(node) => Ok(()),
        _ => Err(Obstacle::Key(key.clone())),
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
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(on_one_line).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Map(fields) => {
            let mut pairs = Vec::new();
            for Field { key, node, .. } in fields {
                pairs.push(format!("{}: {}", yaml::scalar(key), on_one_line(node)));
            }
            format!("{{ {} }}", pairs.join(", "))
        }
    }
}
