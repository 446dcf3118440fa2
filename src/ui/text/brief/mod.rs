//! The brief in words. This file says what it holds and in which order, and `budget` decides how
//! much of that fits.

mod budget;
mod handoff;
mod plan;
mod team;

use anstyle::Style;
use serde::Serialize;

use super::{Page, Report, STRONG, WARNING, Wording, lesser_warning, likely_warning};
use crate::base::remedy::Command;
use crate::base::text::{clip, count, some_of};
use crate::git::{Commit, Oid};
use crate::index::Row;
use crate::model::date;
use crate::ops::recall::{Brief, EntryGroup, Topic};
use crate::project::about::About;
use crate::project::elsewhere::Workload;
use crate::project::handoffs::questions::Asked;
use crate::project::inbox::none_waiting;
use crate::project::{CommitView, View};
use budget::{Block, Item, Line, Omitted, Rest, Role};

pub const DEFAULT_BUDGET: usize = 6000;
const OTHER_HANDOFFS: usize = 3;
const IDENTITY_LINES: usize = 10;
const TITLE_BYTES: usize = 160;
/// The project's description takes at most the budget divided by this.
const DESCRIPTION_SHARE: usize = 12;
/// With less room than this, it is left out.
const FEWEST_DESCRIPTION_BYTES: usize = 60;

/// A brief as it is printed, and as `--json` gives it.
#[derive(Serialize)]
pub struct WordedBrief {
    pub text: String,
    project: About,
    handoff: Option<View>,
    /// The newest commits that no handoff covers.
    since: Vec<CommitView>,
    /// The next task of the plan.
    next: Option<View>,
    /// The handoff's next steps.
    next_steps: Vec<String>,
    /// Its branch has been merged, so those steps may be done.
    left_over: bool,
    /// The open questions of other handoffs.
    questions: Vec<Asked>,
    elsewhere: Workload,
    /// How many wait in the inbox.
    #[serde(skip_serializing_if = "none_waiting")]
    drafts: Option<usize>,
    /// The entries that the text shows.
    entries: Vec<View>,
    omitted: Vec<Omitted>,
    /// The text again, with what each line is.
    #[serde(skip)]
    lines: Vec<Line>,
}

/// The `scale` to gather a brief with, so that it can fill this many bytes.
pub fn scale_for(budget: usize) -> usize {
    budget.div_ceil(DEFAULT_BUDGET)
}

/// The text takes at most `budget` bytes.
pub fn word(brief: Brief, budget: usize, wording: Wording) -> WordedBrief {
    let blocks = blocks(&brief, budget, wording);
    let fitted = budget::fit(&title(&brief), blocks, budget, wording);
    let mut text = String::new();
    for line in &fitted.lines {
        text += &line.text;
        text.push('\n');
    }
    let (handoff, next_steps, left_over) = match brief.handoff {
        Some(handoff) => (
            Some(handoff.entry),
            handoff.next_steps,
            handoff.is_left_over,
        ),
        None => (None, Vec::new(), false),
    };
    WordedBrief {
        text,
        project: brief.project,
        handoff,
        since: brief.since,
        next: brief.plan.next,
        next_steps,
        left_over,
        questions: brief.questions,
        elsewhere: brief.elsewhere,
        drafts: brief.drafts,
        entries: fitted.entries,
        omitted: fitted.omitted,
        lines: fitted.lines,
    }
}

impl Report for WordedBrief {
    fn render(&self, page: &mut Page) {
        for line in &self.lines {
            let style = match line.role {
                Role::Heading => STRONG,
                Role::Warning => WARNING,
                Role::Text => Style::new(),
            };
            page.put(style, &line.text).end();
        }
    }
}

fn title(brief: &Brief) -> String {
    if let Some(visited) = &brief.visited {
        return format!(
            "Where the work stands on {}",
            clip(&visited.place.to_string(), 200)
        );
    }
    let place = clip(brief.branch.as_deref().unwrap_or("a detached HEAD"), 80);
    format!("Where we are in {}, on {place}", brief.project.name)
}

/// The most important first. A block with no items is not shown.
fn blocks(brief: &Brief, budget: usize, wording: Wording) -> Vec<Block> {
    let mut blocks = vec![
        team::standing_of_branch(brief, wording),
        commits_since(brief),
        uncommitted(&brief.uncommitted),
        plan::block(&brief.plan),
        team::answers(brief),
        team::work_elsewhere(&brief.elsewhere, wording),
        team::questions(&brief.questions, wording),
        inbox(brief.drafts, wording),
    ];
    match &brief.handoff {
        // Work that is merged is no place to start from.
        Some(merged) if merged.is_left_over && brief.visited.is_none() => {
            blocks.push(handoff::block(merged, budget));
        }
        Some(handoff) => blocks.insert(1, handoff::block(handoff, budget)),
        None => blocks.insert(1, no_handoff(brief, wording)),
    }
    blocks.insert(0, description(brief, budget));
    blocks.extend(brief.groups.iter().map(|group| entries(brief, group)));
    blocks.extend([
        other_handoffs(&brief.other_handoffs),
        last_commits(brief),
        about_project(brief),
        about_user(&brief.identity),
    ]);
    blocks
}

/// What the project is, in the line below the title.
fn description(brief: &Brief, budget: usize) -> Block {
    let about = &brief.project;
    let room = budget / DESCRIPTION_SHARE;
    let line = match (&about.description, &about.source) {
        _ if room < FEWEST_DESCRIPTION_BYTES || purpose_leads_the_pinned(brief) => None,
        (Some(words), _) if about.purpose.is_some() => {
            Some(format!("Purpose: {}", clip(words, room)))
        }
        (Some(words), Some(file)) => Some(format!("From {file}: {}", clip(words, room))),
        _ => None,
    };
    Block::new("", Vec::from_iter(line.as_deref().map(Item::text)))
}

/// Then it is shown there, whole, and need not be said twice.
fn purpose_leads_the_pinned(brief: &Brief) -> bool {
    let pinned = brief.groups.iter().find(|it| it.topic == Topic::Pinned);
    let Some(first) = pinned.and_then(|group| group.entries.first()) else {
        return false;
    };
    brief.project.purpose.as_ref() == Some(&first.entry.id)
        && first.entry.title.len() <= TITLE_BYTES
}

fn no_handoff(brief: &Brief, wording: Wording) -> Block {
    let line = match brief.visited {
        Some(_) => "This branch has none.".to_owned(),
        None => format!(
            "None yet. {} writes one.",
            wording(&Command::memory("handoff"))
        ),
    };
    Block::new("Handoff", vec![Item::text(&line)])
}

fn commits_since(brief: &Brief) -> Block {
    let heading = match &brief.handoff {
        Some(merged) if merged.is_left_over => "Committed with no handoff",
        Some(_) => "Committed since, with no handoff",
        None => "Committed on this branch, with no handoff",
    };
    let mut items = Vec::new();
    for commit in &brief.since {
        let mut line = commit_line(commit.id, commit.day(), &commit.author, &commit.subject);
        if commit.squashed {
            line += " [a squash of handed-off work, which may include later work]";
        }
        items.push(Item::text(&line));
    }
    Block::new(heading, items).essential(6).rest(Rest {
        what: "later commit",
        command: Command::git("log"),
        unlisted: brief.more_since,
    })
}

fn last_commits(brief: &Brief) -> Block {
    let heading = if brief.since.is_empty() {
        "Last commits"
    } else {
        "Other recent commits"
    };
    let item = |commit: &Commit| {
        let day = date::day(commit.authored);
        let line = commit_line(commit.id, &day, &commit.author, &commit.subject());
        Item::text(&line)
    };
    let items = brief.last_commits.iter().map(item).collect();
    Block::new(heading, items).essential(3).rest(Rest {
        what: "recent commit",
        command: Command::git("log"),
        unlisted: 0,
    })
}

fn commit_line(id: Oid, day: &str, author: &str, subject: &str) -> String {
    let (author, subject) = (clip(author, 30), clip(subject, 100));
    format!("- {} {day} {author}: {subject}", id.short())
}

fn uncommitted(files: &[String]) -> Block {
    let mut items = Vec::new();
    if !files.is_empty() {
        items.push(Item::text(&clip(&some_of(files, 10), 400)));
    }
    Block::new("Uncommitted now", items)
}

fn inbox(drafts: Option<usize>, wording: Wording) -> Block {
    let line = drafts.filter(|&drafts| drafts > 0).map(|drafts| {
        let command = wording(&Command::memory("inbox"));
        format!(
            "{} for a person to approve; see {command}.",
            count(drafts, "draft")
        )
    });
    Block::new("Inbox", Vec::from_iter(line.as_deref().map(Item::text)))
}

fn entries(brief: &Brief, group: &EntryGroup) -> Block {
    let visited = brief.visited.as_ref();
    // The heading, what one of its entries is called, and how many are essential.
    let (heading, what, essential) = match group.topic {
        Topic::LikelyWrong => ("Likely wrong", "doubtful entry", 3),
        Topic::Pinned => ("Pinned", "pinned entry", 5),
        Topic::Context => ("Context", "context entry", 1),
        Topic::InFlight if visited.is_some() => (
            "About the files that this branch changes",
            "anchored entry",
            3,
        ),
        Topic::InFlight => ("About the files you are changing", "anchored entry", 3),
        Topic::Issues => ("Open issues", "issue", 2),
        Topic::Lessons => ("Recent lessons", "lesson", 2),
        Topic::Decisions => ("Recent decisions", "decision", 1),
        Topic::Conventions => ("Conventions", "convention", 1),
        Topic::Preferences => ("Preferences", "preference", 0),
    };
    let command = match group.topic.kind() {
        Some(kind) => Command::memory("list -t").value(kind),
        None if group.topic == Topic::Pinned => Command::memory("list --pinned"),
        None if group.topic == Topic::LikelyWrong => Command::memory("stale"),
        None => match visited.and_then(|visited| visited.place.branch.as_ref()) {
            Some(branch) => Command::memory("recall -n 50 --at").value(branch),
            None => Command::memory("recall -n 50"),
        },
    };
    let mut items = Vec::new();
    for excerpt in &group.entries {
        items.push(entry_item(&excerpt.entry, &excerpt.opening.laid_out()));
    }
    Block::new(heading, items).essential(essential).rest(Rest {
        what,
        command,
        unlisted: group.more,
    })
}

fn entry_item(view: &View, opening: &str) -> Item {
    let mut item = Item::text(&format!(
        "- {} [{} {}, {}]",
        clip(&view.title, TITLE_BYTES),
        view.kind,
        view.name(),
        view.marks()
    ));
    if let Some(warning) = likely_warning(view) {
        item.push(Role::Warning, &format!("  ! {warning}"));
    } else {
        for line in opening.lines() {
            item.push(Role::Text, &format!("  {line}"));
        }
    }
    if let Some(warning) = lesser_warning(view) {
        item.push(Role::Warning, &format!("  ! {warning}"));
    }
    item.entry = Some(view.clone());
    item
}

fn other_handoffs(rows: &[Row]) -> Block {
    let mut items = Vec::new();
    for row in rows.iter().take(OTHER_HANDOFFS) {
        let day = row.dated.map(date::day).unwrap_or_default();
        let author = clip(row.author.as_deref().unwrap_or("someone"), 30);
        let topic = clip(row.title.trim_start_matches("Handoff: "), 80);
        let line = format!("- {} {day} {author}: {topic}", row.id);
        items.push(Item::text(&line));
    }
    Block::new("Other handoffs", items).essential(1).rest(Rest {
        what: "other handoff",
        command: Command::memory("list -t handoff"),
        unlisted: rows.len().saturating_sub(OTHER_HANDOFFS),
    })
}

fn about_project(brief: &Brief) -> Block {
    let mut items = Vec::new();
    for (opening, names) in [
        ("Built with", &brief.stack),
        ("Instructions are in", &brief.instruction_files),
    ] {
        if !names.is_empty() {
            items.push(Item::text(&format!("{opening} {}.", names.join(", "))));
        }
    }
    let entries = brief.groups.iter().flat_map(|group| &group.entries);
    let mut unchecked = entries.filter_map(|excerpt| excerpt.entry.judgement.unchecked.as_ref());
    items.extend(
        unchecked
            .next()
            .map(|reason| Item::text(&clip(reason, 300))),
    );
    Block::new("Project", items)
}

fn about_user(identity: &[String]) -> Block {
    let lines = identity.iter().take(IDENTITY_LINES);
    let items = lines.map(|line| Item::text(&clip(line, 300))).collect();
    Block::new("About you, from the brain", items)
}
