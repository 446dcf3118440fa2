//! `brief`: where were we.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::budget::{self, Block, Item, Omitted};
use crate::base::text::{clip, count, one_line, some_of};
use crate::git::Commit;
use crate::index::{Filter, Query, Row, snippet};
use crate::model::handoff::{Body, Section};
use crate::model::{EntryId, Kind, Relation, date, secret};
use crate::project::handoffs::{self, Chosen, Whose, Work};
use crate::project::plan::Plan;
use crate::project::{CommitView, Project, View, stack};
use crate::store::{Scope, Stored};

pub const DEFAULT_BUDGET: usize = 6000;
const LISTED_SINCE: usize = 20;
const LAST_COMMITS: usize = 10;

#[derive(Serialize)]
pub struct Brief {
    pub text: String,
    pub handoff: Option<View>,
    /// The newest commits that no handoff covers.
    pub since: Vec<CommitView>,
    /// The next task of the plan.
    pub next: Option<View>,
    /// The handoff's next steps.
    pub next_steps: Vec<String>,
    pub entries: Vec<View>,
    pub omitted: Vec<Omitted>,
}

pub fn brief(project: &Project, budget: usize) -> Result<Brief> {
    let index = project.index();
    let chosen = handoffs::choose(project)?;
    let handoff = chosen.as_ref().map(|chosen| &chosen.handoff);
    let since = handoffs::since(project, handoff)?;
    let uncommitted = project.uncommitted()?;
    let mut entries = Entries {
        project,
        seen: HashSet::new(),
        scale: budget.div_ceil(DEFAULT_BUDGET),
    };
    let whole = |rows: Vec<Row>| (rows.len(), rows);
    let newest = |kind: Kind| {
        index
            .newest(&kind, 20 * entries.scale)
            .map(|(rows, total)| (total, rows))
    };
    let [
        context,
        issues,
        lessons,
        decisions,
        conventions,
        preferences,
    ] = [
        Kind::Context,
        Kind::Issue,
        Kind::Lesson,
        Kind::Decision,
        Kind::Convention,
        Kind::Preference,
    ]
    .map(newest);
    let mut anchored = index.anchored_to(&project.in_flight(&uncommitted)?, &Filter::own())?;
    anchored.retain(|row| row.kind != Kind::Handoff);
    let plan = Plan::load(project)?;
    let listed = |kind: Kind| format!("git memory list -t {kind}");

    let blocks = vec![
        chosen
            .as_ref()
            .map_or_else(no_handoff, |chosen| handoff_block(project, chosen, budget)),
        since_block(&since, handoff.is_some()),
        lines(
            "Uncommitted now",
            (!uncommitted.is_empty()).then(|| clip(&some_of(&uncommitted, 10), 400).into_owned()),
        ),
        lines("Plan", plan_lines(project, &plan)),
        entries.block(
            "Pinned",
            whole(index.pinned()?),
            (5, 20),
            "pinned entry",
            "git memory list --pinned".into(),
        ),
        entries.block(
            "Context",
            context?,
            (1, 3),
            "context entry",
            listed(Kind::Context),
        ),
        entries.block(
            "About the files in flight",
            whole(anchored),
            (3, 8),
            "anchored entry",
            "git memory recall -n 50".into(),
        ),
        entries.block("Open issues", issues?, (2, 5), "issue", listed(Kind::Issue)),
        entries.block(
            "Recent lessons",
            lessons?,
            (2, 4),
            "lesson",
            listed(Kind::Lesson),
        ),
        entries.block(
            "Recent decisions",
            decisions?,
            (1, 4),
            "decision",
            listed(Kind::Decision),
        ),
        entries.block(
            "Conventions",
            conventions?,
            (1, 4),
            "convention",
            listed(Kind::Convention),
        ),
        entries.block(
            "Preferences",
            preferences?,
            (0, 3),
            "preference",
            listed(Kind::Preference),
        ),
        other_handoffs(chosen.as_ref().map_or(&[], |chosen| &chosen.others)),
        last_commits(project, &since)?,
        lines("Project", about(project)),
        lines("About you, from the brain", identity(project)),
    ];
    let name = project
        .repo
        .root()
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let place = project.repo.branch().map_or_else(
        || "a detached HEAD".to_owned(),
        |branch| clip(&secret::redact(&branch), 80).into_owned(),
    );
    let fitted = budget::fit(
        &format!("Where we are in {}, on {place}", clip(&name, 60)),
        blocks,
        budget,
    );
    let commit = |work: &Work| CommitView {
        squashed: work.squashed,
        ..project.commit_view(&work.commit)
    };
    Ok(Brief {
        text: fitted.text,
        handoff: handoff.map(|handoff| project.view(handoff)),
        since: since.iter().take(LISTED_SINCE).map(commit).collect(),
        next: plan
            .next(&project.repo.user_name())
            .map(|task| project.view(task)),
        next_steps: handoff
            .map(|handoff| Body::new(&handoff.entry.body).next_steps())
            .unwrap_or_default(),
        entries: fitted.entries,
        omitted: fitted.omitted,
    })
}

fn lines(heading: &str, lines: impl IntoIterator<Item = String>) -> Block {
    let items: Vec<Item> = lines.into_iter().map(Item::from).collect();
    Block {
        heading: heading.to_owned(),
        essential: items.len(),
        items,
        ..Block::default()
    }
}

fn plan_lines(project: &Project, plan: &Plan) -> Vec<String> {
    let me = project.repo.user_name();
    let named = |stored: &Stored| {
        format!(
            "{} {}",
            project.name(stored),
            clip(&stored.entry.title, 160)
        )
    };
    let milestone = plan.current(&me).map(|milestone| {
        let progress = plan.progress(project, milestone);
        let done = format!(
            "{} of {} done",
            progress.done,
            count(progress.total, "task")
        );
        let prose = milestone.entry.prose();
        let goal = prose.lines().filter(|line| !line.trim().is_empty()).take(2);
        let goal: String = goal
            .map(|line| format!("\n  {}", clip(&one_line(line), 160)))
            .collect();
        format!("Milestone: {} ({done}){goal}", named(milestone))
    });
    let next = plan
        .next(&me)
        .map(|task| format!("Next task: {}", named(task)));
    let under_way = plan
        .under_way()
        .take(3)
        .map(|task| format!("Under way: {}", named(task)));
    let elsewhere = project
        .config()
        .plan
        .as_ref()
        .map(|plan| format!("The plan is kept in {}.", clip(plan, 200)));
    milestone
        .into_iter()
        .chain(next)
        .chain(under_way)
        .chain(elsewhere)
        .collect()
}

fn no_handoff() -> Block {
    lines(
        "Handoff",
        ["None yet. `git memory handoff` writes one.".to_owned()],
    )
}

fn handoff_block(project: &Project, chosen: &Chosen, budget: usize) -> Block {
    let view = project.view(&chosen.handoff);
    let body = handoffs::refreshed(project, &chosen.handoff);
    let author = clip(view.author.as_deref().unwrap_or("someone"), 60);
    let branch = clip(
        chosen.handoff.entry.field("branch").unwrap_or("no branch"),
        80,
    );
    let whose = match chosen.whose {
        Whose::ThisBranch => format!("This branch's handoff, by {author}"),
        Whose::Below => format!("From {branch}, which this branch builds on, by {author}"),
        Whose::Mine => format!("Your own latest handoff ({author}), from {branch}"),
        Whose::Another => format!("You have no handoff here. This is {author}'s, from {branch}"),
    };
    let mut items = vec![format!(
        "{whose}, {} ({}, {}).",
        view.day.as_deref().unwrap_or("undated"),
        view.id,
        view.marks()
    )];
    let section = |section: Section, lines: Vec<String>| -> Vec<String> {
        let heading = format!(
            "{}:{}",
            section.name(),
            if lines.len() == 1 && !lines[0].starts_with(['-', '1']) {
                ' '
            } else {
                '\n'
            }
        );
        let line = |(index, line): (usize, &String)| {
            format!(
                "{}{}",
                if index == 0 { &heading } else { "" },
                clip(line, (budget / 12).max(100))
            )
        };
        lines.iter().take(40).enumerate().map(line).collect()
    };
    let steps = body
        .next_steps()
        .into_iter()
        .enumerate()
        .map(|(index, step)| format!("{}. {step}", index + 1));
    let questions = body
        .open_questions()
        .into_iter()
        .map(|open| match open.number {
            Some(number) => format!("- Q{number}. {}", open.text),
            None => format!("- {}", open.text),
        });
    let crate::model::handoff::Summary {
        latest: summary,
        earlier: earlier_notes,
    } = body.summary();
    if !summary.is_empty() {
        items.push(clip(&summary, budget / 8).into_owned());
    }
    items.extend(section(Section::Next, steps.collect()));
    let aside = |name: &str, text: String| {
        (!text.is_empty()).then(|| format!("{name}: {}", clip(&one_line(&text), budget / 15)))
    };
    items.extend(aside(
        "Earlier steps, which may be done",
        body.earlier_steps().join("; "),
    ));
    items.extend(section(Section::Questions, questions.collect()));
    for part in [
        Section::Implemented,
        Section::Tested,
        Section::Published,
        Section::Pending,
        Section::Decisions,
    ] {
        items.extend(section(part, body.lines(part)));
    }
    items.extend(aside("Earlier notes, which may be outdated", earlier_notes));
    let previous = chosen
        .handoff
        .entry
        .linked(Relation::Previous)
        .find_map(|id| project.index().with_id(id).ok()?.pop());
    items.extend(previous.map(|row| {
        format!(
            "It follows {}, by {}.",
            row.id,
            clip(row.author.as_deref().unwrap_or("someone"), 60)
        )
    }));
    let sizes = items.iter().scan(0, |bytes, item| {
        Some(std::mem::replace(bytes, *bytes + item.len()) + item.len())
    });
    let essential = sizes
        .take_while(|&bytes| bytes <= budget * 2 / 5)
        .count()
        .max(2);
    let source = Some(("handoff line", format!("git memory show {}", view.id)));
    Block {
        essential,
        source,
        ..lines(&clip(&view.title, 100), items)
    }
}

fn since_block(since: &[Work], has_handoff: bool) -> Block {
    let heading = if has_handoff {
        "Committed since, with no handoff"
    } else {
        "Committed on this branch, with no handoff"
    };
    let note = |work: &Work| {
        if work.squashed {
            " [a squash of handed-off work, which may include later work]"
        } else {
            ""
        }
    };
    let listed = since
        .iter()
        .take(LISTED_SINCE)
        .map(|work| commit_line(&work.commit) + note(work));
    let source = Some(("later commit", "git log".to_owned()));
    Block {
        essential: 6,
        unloaded: since.len().saturating_sub(LISTED_SINCE),
        source,
        ..lines(heading, listed)
    }
}

fn last_commits(project: &Project, since: &[Work]) -> Result<Block> {
    let mut commits = project
        .head()
        .map(|head| project.repo.commits(head, &[], LAST_COMMITS))
        .transpose()?
        .unwrap_or_default();
    commits.retain(|commit| {
        !since
            .iter()
            .take(LISTED_SINCE)
            .any(|work| work.commit.id == commit.id)
    });
    let heading = if since.is_empty() {
        "Last commits"
    } else {
        "Other recent commits"
    };
    Ok(Block {
        essential: 3,
        source: Some(("recent commit", "git log".to_owned())),
        ..lines(heading, commits.iter().map(commit_line))
    })
}

fn commit_line(commit: &Commit) -> String {
    format!(
        "- {} {} {}: {}",
        commit.id.short(),
        date::day(commit.authored),
        clip(&commit.author, 30),
        clip(&commit.subject(), 100)
    )
}

fn other_handoffs(rows: &[Row]) -> Block {
    let line = |row: &Row| {
        let author = row.author.as_deref().unwrap_or("someone");
        let day = row.dated.map(date::day).unwrap_or_default();
        format!(
            "- {} {day} {}: {}",
            row.id,
            clip(author, 30),
            clip(row.title.trim_start_matches("Handoff: "), 80)
        )
    };
    let source = Some(("other handoff", "git memory list -t handoff".to_owned()));
    Block {
        essential: 1,
        unloaded: rows.len().saturating_sub(3),
        source,
        ..lines("Other handoffs", rows.iter().take(3).map(line))
    }
}

fn identity(project: &Project) -> Vec<String> {
    let lines = project.store(Scope::Brain).ok().and_then(|brain| {
        crate::project::brain::identity(brain)
            .map_err(|problem| project.report(problem))
            .ok()
    });
    lines
        .unwrap_or_default()
        .iter()
        .take(10)
        .map(|line| clip(&secret::redact(line), 300).into_owned())
        .collect()
}

fn about(project: &Project) -> Vec<String> {
    let root = project.repo.root();
    let instructions: Vec<&str> = ["AGENTS.md", "CLAUDE.md"]
        .into_iter()
        .filter(|name| root.join(name).is_file())
        .collect();
    let facts = [
        ("Built with", stack(root)),
        ("Instructions are in", instructions),
    ];
    facts
        .into_iter()
        .filter(|fact| !fact.1.is_empty())
        .map(|(opening, names)| format!("{opening} {}.", names.join(", ")))
        .collect()
}

/// Makes blocks of entries, each entry once.
struct Entries<'a> {
    project: &'a Project,
    seen: HashSet<EntryId>,
    /// A larger budget takes more of each.
    scale: usize,
}

impl Entries<'_> {
    fn block(
        &mut self,
        heading: &str,
        (total, rows): (usize, Vec<Row>),
        (essential, most): (usize, usize),
        what: &'static str,
        command: String,
    ) -> Block {
        let unseen: Vec<&Row> = rows
            .iter()
            .filter(|row| !row.is_copy && !self.seen.contains(&row.id))
            .collect();
        let shown = &unseen[..unseen.len().min(most.saturating_mul(self.scale))];
        self.seen.extend(shown.iter().map(|row| row.id.clone()));
        let item = |stored: Stored| {
            let view = self.project.view(&stored);
            let mut text = format!(
                "- {} [{} {}, {}]",
                clip(&view.title, 160),
                view.kind,
                view.name(),
                view.marks()
            );
            let opening = snippet(
                &stored.entry,
                &Query::default(),
                if view.pinned { 300 } else { 140 },
            );
            if !opening.is_empty() {
                text += &format!("\n  {opening}");
            }
            text.extend(
                view.warnings()
                    .first()
                    .map(|warning| format!("\n  ! {}", clip(&warning.to_string(), 200))),
            );
            Item {
                text,
                entry: Some(view),
            }
        };
        Block {
            heading: heading.to_owned(),
            items: self
                .project
                .load_all(shown.iter().copied())
                .into_iter()
                .map(item)
                .collect(),
            essential,
            unloaded: total - rows.len() + unseen.len() - shown.len(),
            source: Some((what, command)),
        }
    }
}
