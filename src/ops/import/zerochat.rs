//! ZeroChat's plan, log and archives. Labels are kept, and identify a record wherever it has moved.

use std::collections::BTreeMap;

use super::note::{take_date, titled};
use super::source::File;
use super::{Harvest, Item};
use crate::model::{Kind, Relation, Status, markdown, name};

pub fn claims(path: &str) -> bool {
    path.contains("/.zerochat/") && name::is_markdown(path)
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    let mut records: BTreeMap<String, Item> = BTreeMap::new();
    // Archives first: where a record stands in both, the plan and the log have the last word.
    let (archives, current): (Vec<&File>, Vec<&File>) =
        files.iter().partition(|file| file.folder() == "archive");
    for file in archives.into_iter().chain(current) {
        if file.stem() == "state" {
            harvest.skip(&file.path, "`git memory status` derives this from the plan");
            continue;
        }
        let is_archive = file.folder() == "archive";
        let mut open = None::<String>;
        let mut rest = String::new();
        for line in markdown::without_comments(&file.text)
            .lines()
            .filter(|line| !line.trim().is_empty())
        {
            let found = milestone(line, file, harvest)
                .or_else(|| task(line, file, harvest))
                .or_else(|| decision(line, file, harvest));
            match (found, open.as_ref().and_then(|key| records.get_mut(key))) {
                (Some(mut item), _) => {
                    if is_archive && item.kind != Kind::Task {
                        item.status = Some(Status::forgotten(&item.kind));
                    }
                    if let Some(archived) = records.get(&item.key).filter(|_| item.body.is_empty())
                    {
                        item.body.clone_from(&archived.body);
                    }
                    open = Some(item.key.clone());
                    records.insert(item.key.clone(), item);
                }
                _ if line.starts_with("# ") => open = None,
                (None, Some(item)) => item.body += &format!("\n\n{line}"),
                (None, None) => rest += &format!("{line}\n"),
            }
        }
        let title = format!("Notes from {}", file.path);
        if !rest.is_empty() {
            harvest.items.push(Item {
                key: file.key(),
                path: file.path.clone(),
                kind: Kind::Context,
                title,
                body: rest,
                ..Item::default()
            });
        }
    }
    harvest.items.extend(records.into_values());
}

/// `M4`, `M4-T1` or `M4-D1`, in upper case, and the letter of its kind.
fn label(word: &str) -> Option<(String, char)> {
    let word = word
        .trim_matches(|c: char| !c.is_ascii_alphanumeric())
        .to_uppercase();
    let (milestone, part) = word.split_once('-').unwrap_or((&word, "M0"));
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let letter = part
        .chars()
        .next()
        .filter(|letter| "MTD".contains(*letter) && is_number(&part[1..]))?;
    milestone
        .strip_prefix('M')
        .is_some_and(is_number)
        .then(|| (word.clone(), letter))
}

fn record(text: &str, (letter, kind): (char, Kind), file: &File) -> Option<Item> {
    let (word, text) = text.trim().split_once(' ')?;
    let (label, _) = label(word).filter(|label| label.1 == letter)?;
    let (title, body) = titled(text);
    let links = Vec::from_iter(
        label
            .split_once('-')
            .map(|(milestone, _)| (Relation::Milestone, format!("zerochat {milestone}"))),
    );
    Some(Item {
        key: format!("zerochat {label}"),
        path: file.path.clone(),
        kind,
        label: Some(label),
        title,
        body,
        links,
        ..Item::default()
    })
}

fn milestone(line: &str, file: &File, harvest: &mut Harvest) -> Option<Item> {
    let text = line.strip_prefix("##")?.trim_start_matches('#');
    let at = text.to_ascii_lowercase().rfind(": closed");
    let closed = at.and_then(|at| take_date(&text[at..], file, harvest).0);
    Some(Item {
        status: at.map(|_| Status::Closed),
        closed,
        ..record(
            &text[..at.unwrap_or(text.len())],
            ('M', Kind::Milestone),
            file,
        )?
    })
}

fn task(line: &str, file: &File, harvest: &mut Harvest) -> Option<Item> {
    let (mark, text) = line
        .trim()
        .strip_prefix(['-', '*'])?
        .trim_start()
        .strip_prefix('[')?
        .split_once(']')?;
    let task = |text| record(text, ('T', Kind::Task), file);
    if mark.trim().is_empty() {
        return task(text);
    } else if let Some(at) = text.to_ascii_lowercase().rfind("(dropped:") {
        let reason = text[at + "(dropped:".len()..].trim();
        return Some(Item {
            status: Some(Status::Dropped),
            reason: Some(reason.strip_suffix(')').unwrap_or(reason).to_owned()),
            ..task(&text[..at])?
        });
    }
    let dated = text
        .rfind('(')
        .map(|at| (at, take_date(&text[at..], file, harvest)))
        .filter(|(_, (date, rest))| date.is_some() && rest.is_empty());
    Some(Item {
        status: Some(Status::Done),
        closed: dated.as_ref().and_then(|found| found.1.0),
        ..task(&text[..dated.map_or(text.len(), |found| found.0)])?
    })
}

fn decision(line: &str, file: &File, harvest: &mut Harvest) -> Option<Item> {
    let text = line.strip_prefix(['-', '*'])?;
    let at = text
        .match_indices(' ')
        .take(5)
        .map(|(at, _)| at)
        .find(|&at| {
            text[at..]
                .split_whitespace()
                .next()
                .and_then(label)
                .is_some_and(|label| label.1 == 'D')
        })?;
    let mut item = Item {
        created: take_date(&text[..at], file, harvest).0,
        ..record(&text[at..], ('D', Kind::Decision), file)?
    };
    let words: Vec<&str> = text[at..].split_whitespace().collect();
    for (index, word) in words.iter().enumerate().skip(1) {
        // Replacement is prose, and often partial. Only the plain opening retires the older decision.
        let is_replaced =
            index == 2 && words[1].eq_ignore_ascii_case("supersedes") && word.ends_with([':', '.']);
        let relation = match label(word) {
            Some((other, 'D')) => (
                if is_replaced {
                    Relation::Supersedes
                } else {
                    Relation::Related
                },
                other,
            ),
            Some((task, 'T')) if index + 3 >= words.len() => (Relation::Task, task),
            _ => continue,
        };
        item.links
            .push((relation.0, format!("zerochat {}", relation.1)));
    }
    Some(item)
}
