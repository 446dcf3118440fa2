//! `review`: what a pull request does to the memory. It reads two trees, and never the work tree.

mod staleness;

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use crate::base::error::Code;
use crate::git::{Change, Oid};
use crate::model::target::Reach;
use crate::model::{Anchor, Document, Entry, EntryId, Hide, Kind, Problem, Relation, Status, diff};
use crate::ops::upkeep;
use crate::project::plan::Task;
use crate::project::{Action, Project, Revision, View, handoffs};
use crate::store::{Stored, name_in_store};

pub use staleness::{MadeStale, code_changes};

#[derive(Serialize)]
pub struct Review {
    /// Where the change left its base.
    pub base: Oid,
    pub head: Oid,
    pub added: Vec<View>,
    pub changed: Vec<Changed>,
    pub retired: Vec<Retired>,
    pub deleted: Vec<View>,
    pub confirmed: Vec<View>,
    /// The change altered the code under them.
    pub made_stale: Vec<MadeStale>,
    /// Other entries in force that are anchored to the touched files.
    pub applies: Vec<View>,
    /// The tasks and milestones among those added, changed and retired.
    pub plan: Vec<Task>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
pub struct Changed {
    #[serde(flatten)]
    pub entry: View,
    /// As `git diff --word-diff` writes it.
    pub diff: String,
    #[serde(skip)]
    pub patch: String,
    #[serde(skip)]
    is_reworded: bool,
}

#[derive(Serialize)]
pub struct Retired {
    #[serde(flatten)]
    pub entry: View,
    pub reason: Option<String>,
    pub superseded_by: Vec<EntryId>,
    /// What else changed in its text, if anything did.
    pub diff: Option<String>,
}

/// Who gets to read a review.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Whoever runs the command, and so can read the files.
    User,
    /// Everyone who can see the pull request.
    Forge,
}

/// `range` is `BASE`, `BASE...HEAD` or nothing.
pub fn review(project: &Project, range: Option<&str>, audience: Audience) -> Result<Review> {
    let (base, head) = ends(project, range.unwrap_or_default())?;
    let after = project.at_commit(head)?;
    let (mut all, mut problems) = after.shared().load_all();
    let mut revisions = project.revisions(Some(base), head, |_| true)?;
    let changes = project.repo.diff(Some(base), Some(head), |_| true)?;
    let is_touched = |path: &str| touches(&changes, path);

    let judged: Vec<Stored> = all
        .iter()
        .filter(|stored| is_touched(&stored.path))
        .cloned()
        .collect();
    problems.extend(
        after
            .shared()
            .config()
            .err()
            .into_iter()
            .chain(upkeep::judge(after.shared(), &judged, &all)),
    );
    problems.retain(|problem| is_touched(&problem.path));
    let versions = revisions
        .iter_mut()
        .flat_map(|revision| revision.before.iter_mut().chain([&mut revision.entry]));
    for stored in versions.chain(&mut all) {
        hide_secrets(project, stored, audience)?;
    }
    let planned = revisions.iter().filter(|revision| {
        revision.action != Action::Deleted && revision.entry.entry.kind.is_plan()
    });
    let mut plan: Vec<Task> = planned
        .map(|revision| Task::of(&after, &revision.entry, &[]))
        .collect();
    plan.sort_by(|a, b| {
        (&a.entry.created, &a.entry.label).cmp(&(&b.entry.created, &b.entry.label))
    });
    let (added, changed, retired, deleted, confirmed, made_stale, applies) = Default::default();
    let mut review = Review {
        base,
        head,
        added,
        changed,
        retired,
        deleted,
        confirmed,
        made_stale,
        applies,
        plan,
        problems,
    };
    for revision in &revisions {
        review.sort_in(&after, revision, &all);
    }

    review.weigh_code_changes(&after, &changes, &revisions, &all);
    review.added.sort_by_key(|view| {
        (
            view.kind == Kind::Handoff,
            view.kind != Kind::Decision,
            view.created.clone(),
        )
    });
    Ok(review)
}

impl Review {
    /// Added, changed and retired entries apart from the plan's, which are shown as a checklist. A task whose
    /// text changed is among the changed too.
    pub fn beside_plan(&self) -> (Vec<&View>, Vec<&Changed>, Vec<&Retired>) {
        (
            self.added
                .iter()
                .filter(|view| !view.kind.is_plan())
                .collect(),
            self.changed
                .iter()
                .filter(|changed| !changed.entry.kind.is_plan() || changed.is_reworded)
                .collect(),
            self.retired
                .iter()
                .filter(|retired| !retired.entry.kind.is_plan() || retired.diff.is_some())
                .collect(),
        )
    }

    /// Finds what the change did to entries without editing them: superseded, made stale, or only touched their files.
    fn weigh_code_changes(
        &mut self,
        after: &Project,
        changes: &[Change],
        revisions: &[Revision],
        all: &[Stored],
    ) {
        let superseded: HashSet<&str> = all
            .iter()
            .flat_map(|stored| &stored.entry.links)
            .filter(|link| link.relation.retires())
            .map(|link| link.target.as_str())
            .collect();
        let files: Vec<&str> = changes
            .iter()
            .map(|change| change.path.as_str())
            .filter(|path| name_in_store(path).is_none())
            .collect();
        let tracker = after.tracker();
        let before = after.tracker().at(self.base);
        for stored in all.iter().filter(|stored| stored.entry.status.in_force()) {
            let entry = &stored.entry;
            let is_edited = touches(changes, &stored.path);
            if superseded.contains(entry.id.as_str()) {
                let is_news = !is_edited
                    && revisions
                        .iter()
                        .any(|revision| newly_supersedes(revision, &entry.id));
                if is_news {
                    self.retired.push(retirement(after, stored, None, all));
                }
                continue;
            }
            let revision = revisions
                .iter()
                .find(|revision| is_edited && revision.entry.path == stored.path);
            let had = |anchor: &Anchor, old: &Stored| {
                old.entry
                    .anchors
                    .iter()
                    .any(|own| own == anchor || own.hash.is_some() && own.hash == anchor.hash)
            };
            let is_new = |anchor: &Anchor| {
                revision.is_some_and(|revision| {
                    !revision.before.as_ref().is_some_and(|old| had(anchor, old))
                })
            };
            let is_on_touched_file = |anchor: &Anchor| {
                [Some(anchor.at.to_string()), tracker.check(anchor).now]
                    .iter()
                    .flatten()
                    .map(|at| Reach::of(at))
                    .any(|reach| files.iter().any(|file| reach.covers(file)))
            };
            let changes = code_changes(&before, tracker, stored, is_new);
            if !changes.is_empty() {
                self.made_stale.push(MadeStale {
                    entry: after.full_view(stored),
                    changes,
                });
            } else if !is_edited && entry.anchors.iter().any(is_on_touched_file) {
                self.applies.push(after.full_view(stored));
            }
        }
    }

    fn sort_in(&mut self, after: &Project, revision: &Revision, all: &[Stored]) {
        let stored = &revision.entry;
        let before = revision.before.as_ref();
        match revision.action {
            Action::Added if stored.entry.kind == Kind::Handoff => {
                let body = Entry {
                    body: handoffs::refreshed(after, stored).text().to_owned(),
                    ..stored.entry.clone()
                }
                .prose();
                self.added.push(View {
                    body: Some(body),
                    ..after.view(stored)
                });
            }
            Action::Added => self.added.push(after.full_view(stored)),
            Action::Deleted => self.deleted.push(after.full_view(stored)),
            Action::Confirmed => self.confirmed.push(after.view(stored)),
            Action::Retired => self.retired.push(retirement(after, stored, before, all)),
            Action::Changed | Action::Restored => {
                let old = before.map_or("", |before| before.document.source());
                let new = stored.document.source();
                let (diff, patch) = (diff::words(old, new), diff::unified(old, new));
                let is_reworded = before.is_some_and(|old| {
                    (&old.entry.title, &old.entry.body) != (&stored.entry.title, &stored.entry.body)
                });
                self.changed.push(Changed {
                    entry: after.view(stored),
                    diff,
                    patch,
                    is_reworded,
                });
            }
        }
    }
}

/// `changes` are in the order of their paths.
fn touches(changes: &[Change], path: &str) -> bool {
    changes
        .binary_search_by(|change| change.path.as_str().cmp(path))
        .is_ok()
}

/// A review lands in logs and comments, which outlive the commit that is rewritten to drop a credential.
fn hide_secrets(project: &Project, stored: &mut Stored, audience: Audience) -> Result<()> {
    stored.entry.hide_credentials(&stored.document, Hide::All);
    if audience == Audience::Forge && project.repo.encrypting_filter(&stored.path)?.is_some() {
        let entry = stored.entry.clone();
        stored.entry = Entry {
            title: "An encrypted entry".to_owned(),
            status: entry.status,
            links: entry.links,
            anchors: entry.anchors,
            ..Entry::blank(entry.id, entry.kind)
        };
        stored.document = Document::read(b"").map_err(Problem::into_error)?;
    }
    Ok(())
}

fn retirement(
    after: &Project,
    stored: &Stored,
    before: Option<&Stored>,
    all: &[Stored],
) -> Retired {
    let entry = &stored.entry;
    let successors = all.iter().filter(|other| {
        other
            .entry
            .linked(Relation::Supersedes)
            .any(|id| entry.id == *id)
    });
    let text = |stored: &Stored| format!("{}\n{}", stored.entry.title, stored.entry.body);
    Retired {
        entry: View {
            status: if entry.status.in_force() {
                Status::Superseded
            } else {
                entry.status
            },
            ..after.view(stored)
        },
        reason: entry.reason.clone(),
        superseded_by: successors.map(|other| other.entry.id.clone()).collect(),
        diff: before
            .map(|before| diff::words(&text(before), &text(stored)))
            .filter(|diff| !diff.is_empty()),
    }
}

fn newly_supersedes(revision: &Revision, id: &str) -> bool {
    let supersedes = |stored: &Stored| {
        stored
            .entry
            .linked(Relation::Supersedes)
            .any(|target| target == id)
    };
    revision.action != Action::Deleted
        && supersedes(&revision.entry)
        && !revision.before.as_ref().is_some_and(supersedes)
}

fn ends(project: &Project, range: &str) -> Result<(Oid, Oid)> {
    let repo = &project.repo;
    let (base, head) = range
        .split_once("...")
        .or_else(|| range.split_once(".."))
        .unwrap_or((range, ""));
    let head = match head {
        "" => repo.head().ok_or_else(|| {
            Code::NotFound.because("there is no commit to review", "commit first")
        })?,
        named => repo.resolve(named)?,
    };
    let no_default = || {
        Code::NotFound.because(
            "there is no default branch to compare with",
            "name the base, or set memory.defaultBranch",
        )
    };
    let tip = if base.is_empty() {
        repo.default_branch()?.ok_or_else(no_default)?.tip
    } else {
        repo.resolve(base)?
    };
    let base = repo.merge_base(tip, head)?.ok_or_else(|| {
        let hint = if repo.shallow_boundary().is_empty() {
            "name another base"
        } else {
            "this clone is shallow: run `git fetch --unshallow`"
        };
        Code::NotFound.because("the base and the change have no commit in common", hint)
    })?;
    Ok((base, head))
}
