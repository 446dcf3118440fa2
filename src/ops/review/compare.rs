//! Works out a review: first what the change did to the entries that it edited, and then what it
//! did to the others, by superseding them or by touching their code.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::audience::Audience;
use super::code::CodeCheck;
use super::documents::DocumentCheck;
use super::range::Range;
use super::report::{Changed, Retired, Review, Successor};
use super::rules::RuleCheck;
use super::staleness::WithChanges;
use crate::base::remedy::{Command, remedy};
use crate::base::text::some_of;
use crate::model::handoff::Body;
use crate::model::{Kind, Problem, ProblemCode, Relation, Supersessions, diff};
use crate::project::handoffs::questions::Questions;
use crate::project::judge::Judge;
use crate::project::plan::TaskView;
use crate::project::{Action, Project, Revision, View};
use crate::store::{FOLDER, Loaded, Stored, name_in_store};

struct Comparison<'a> {
    /// The project as the user has it now.
    project: &'a Project,
    /// The project as the change leaves it.
    after: &'a Project,
    /// Every entry there.
    entries: &'a [Stored],
    supersessions: Supersessions<'a>,
    /// The paths of the store's files that the change touched.
    touched_entries: HashSet<String>,
    code: CodeCheck<'a>,
    audience: Audience,
}

/// `range` is `BASE`, `BASE...HEAD` or nothing.
pub fn review(project: &Project, range: Option<&str>, audience: Audience) -> Result<Review> {
    let range = Range::resolve(&project.repo, range.unwrap_or_default())?;
    let Range { base, head, .. } = range;
    let after = project.at_commit(head)?;
    let Loaded {
        entries,
        unreadable,
    } = after.shared().load_all();
    let before = project.at_commit(base)?;
    let (touched_entries, touched_code): (Vec<_>, Vec<_>) = project
        .repo
        .diff(Some(base), Some(head), |_| true)?
        .into_iter()
        .map(|change| change.path)
        .partition(|path| name_in_store(path).is_some());
    let comparison = Comparison {
        project,
        after: &after,
        entries: &entries,
        supersessions: Supersessions::among(entries.iter().map(|stored| &stored.entry)),
        touched_entries: touched_entries.into_iter().collect(),
        code: CodeCheck {
            before: &before,
            after: &after,
            code_before: after.tracker().at(base),
            touched: &touched_code,
            audience,
        },
        audience,
    };
    let revisions = project.revisions(Some(base), head, |_| true)?;

    let mut review = Review::empty(&range);
    review.problems = comparison.problems(&unreadable)?;
    for mut revision in revisions.iter().cloned() {
        comparison.make_presentable(&mut revision.entry)?;
        if let Some(before) = &mut revision.before {
            comparison.make_presentable(before)?;
        }
        comparison.sort_in(&revision, &mut review)?;
    }
    comparison.find_side_effects(&revisions, &mut review)?;
    let is_in_force =
        |stored: &&Stored| comparison.supersessions.status_of(&stored.entry).in_force();
    let rules = RuleCheck {
        after: &after,
        in_force: entries.iter().filter(is_in_force).collect(),
        touched_entries: &comparison.touched_entries,
        touched_code: &touched_code,
        audience,
    };
    review.weakened_rules = rules.weakened(base)?;
    rules.find_broken(&range, &mut review)?;
    let documents = DocumentCheck {
        before: &before,
        after: &after,
        touched: &touched_code,
        audience,
    };
    documents.add_to(&mut review);
    sort(&mut review);

    // What could not be read is no fault of the change, but the review may be short of it.
    if let Some(unknown) = comparison.left_unread(&unreadable) {
        project.report(unknown);
    }
    for problem in after.problems() {
        if problem.code == ProblemCode::CannotTell {
            project.report(problem);
        }
    }
    Ok(review)
}

impl Comparison<'_> {
    /// Only those of the files that the change touched.
    fn problems(&self, unreadable: &[Problem]) -> Result<Vec<Problem>> {
        let is_touched = |path: &str| self.touched_entries.contains(path);
        let edited = self
            .entries
            .iter()
            .filter(|stored| is_touched(&stored.path));
        let config = self.after.shared().config();
        let judge = Judge::new(config.as_ref().ok(), self.entries, unreadable);
        let judge = judge.with_documents_of(self.after)?;
        let found = judge.problems(&Vec::from_iter(edited.cloned()));
        let mut problems = unreadable.to_vec();
        problems.extend(config.err());
        problems.extend(found);
        problems.extend(self.after.shared().faults_of_confirmations());
        problems.retain(|problem| is_touched(&problem.path));
        Ok(problems)
    }

    fn left_unread(&self, unreadable: &[Problem]) -> Option<Problem> {
        let mut paths = Vec::from_iter(unreadable.iter().map(|problem| &problem.path));
        paths.retain(|path| !self.touched_entries.contains(*path));
        if paths.is_empty() {
            return None;
        }
        let paths = some_of(&paths, 3);
        let message =
            format!("cannot tell what the change means for {paths}, which cannot be read");
        let remedy = remedy!["on that branch, ", Command::memory("check"), " says why"];
        Some(Problem::warning(ProblemCode::CannotTell, 1, message, remedy).at(FOLDER))
    }

    fn make_presentable(&self, stored: &mut Stored) -> Result<()> {
        self.audience.make_presentable(&self.after.repo, stored)
    }

    /// Puts an entry whose file the change touched under its heading.
    fn sort_in(&self, revision: &Revision, review: &mut Review) -> Result<()> {
        let (stored, before) = (&revision.entry, revision.before.as_ref());
        match revision.action {
            Action::Added => review.added.push(self.with_text(stored)),
            Action::Deleted => review.deleted.push(WithChanges {
                entry: self.after.full_view(stored),
                changes: self.code.changes_under(stored),
            }),
            // It is shown with its code.
            Action::Confirmed => {}
            Action::Retired => review.retired.push(self.retired(stored, before)?),
            Action::Changed | Action::Restored => review.changed.push(self.changed(stored, before)),
        }
        if revision.action != Action::Deleted && stored.entry.kind.is_plan() {
            review.plan.push(TaskView::of(self.after, stored));
        }
        Ok(())
    }

    /// With the status that links give it, whatever its file says.
    fn view(&self, stored: &Stored) -> View {
        View {
            status: self.supersessions.status_of(&stored.entry),
            ..self.after.view(stored)
        }
    }

    fn with_text(&self, stored: &Stored) -> View {
        let body = match stored.entry.kind {
            Kind::Handoff => self.handoff_text(stored),
            _ => stored.entry.body.clone(),
        };
        View {
            body: Some(body),
            ..self.view(stored)
        }
    }

    /// With the answers that other handoffs have given. Those may be private or on no shared
    /// branch, so a forge does not get them.
    fn handoff_text(&self, handoff: &Stored) -> String {
        let mut body = Body::new(&handoff.entry.body);
        if matches!(self.audience, Audience::User) {
            let closed = Questions::close_answered(self.project, handoff, &mut body);
            self.project
                .or_unknown("which questions are answered", closed);
        }
        body.prose()
    }

    fn changed(&self, stored: &Stored, before: Option<&Stored>) -> Changed {
        let old = before.map_or("", |before| before.document.source());
        let new = stored.document.source();
        Changed {
            entry: match stored.entry.kind {
                Kind::Handoff => self.with_text(stored),
                _ => self.view(stored),
            },
            diff: diff::words(old, new),
            patch: diff::unified(old, new),
            is_reworded: before.is_some_and(|before| wording(before) != wording(stored)),
        }
    }

    fn retired(&self, stored: &Stored, before: Option<&Stored>) -> Result<Retired> {
        let ids = self.supersessions.successors(&stored.entry.id);
        let mut successors = Vec::new();
        for successor in self.entries.iter().filter(|it| ids.contains(&&it.entry.id)) {
            let mut shown = successor.clone();
            self.make_presentable(&mut shown)?;
            successors.push(Successor {
                id: shown.entry.id,
                title: shown.entry.title,
            });
        }
        let diff = before.map(|before| diff::words(&wording(before), &wording(stored)));
        let changes = self.code.changes_under(before.unwrap_or(stored));
        Ok(Retired {
            // A reviewer holds its claim against the code's diff.
            entry: if changes.is_empty() {
                self.view(stored)
            } else {
                self.with_text(stored)
            },
            changes,
            reason: stored.entry.reason.clone(),
            superseded_by: ids.iter().copied().cloned().collect(),
            successors,
            diff: diff.filter(|diff| !diff.is_empty()),
        })
    }

    /// Finds the entries that the change superseded by a link alone, and those whose code it
    /// touched.
    fn find_side_effects(&self, revisions: &[Revision], review: &mut Review) -> Result<()> {
        let newly_superseded = newly_superseded(revisions);
        let edits: HashMap<&str, &Revision> = revisions
            .iter()
            .map(|revision| (revision.entry.path.as_str(), revision))
            .collect();
        for stored in self.entries {
            let entry = &stored.entry;
            let edit = edits.get(stored.path.as_str()).copied();
            if self.supersessions.status_of(entry).in_force() {
                self.code.weigh(stored, edit, review)?;
            } else if entry.status.in_force()
                && edit.is_none_or(|edit| edit.action == Action::Confirmed)
                && newly_superseded.contains(entry.id.as_str())
            {
                let mut shown = stored.clone();
                self.make_presentable(&mut shown)?;
                review.retired.push(self.retired(&shown, None)?);
            }
        }
        Ok(())
    }
}

fn wording(stored: &Stored) -> String {
    format!("{}\n{}", stored.entry.title, stored.entry.body)
}

/// The targets of the `supersedes` links that the change added. That a handoff follows another is
/// no news.
fn newly_superseded(revisions: &[Revision]) -> HashSet<&str> {
    let mut targets = HashSet::new();
    for revision in revisions {
        if revision.action == Action::Deleted {
            continue;
        }
        let old: Vec<&str> = match &revision.before {
            Some(before) => before.entry.linked(Relation::Supersedes).collect(),
            None => Vec::new(),
        };
        let new = revision.entry.entry.linked(Relation::Supersedes);
        targets.extend(new.filter(|target| !old.contains(target)));
    }
    targets
}

/// The most doubtful come first. Of what is added, decisions come first and handoffs last.
/// Otherwise the oldest comes first.
fn sort(review: &mut Review) {
    review
        .doubted
        .sort_by_key(|doubted| Reverse(doubted.entry.judgement.doubt));
    review
        .confirmed
        .sort_by_key(|each| Reverse(each.overruled.as_ref().map(|it| it.doubt)));
    review
        .made_stale
        .sort_by_key(|stale| Reverse(stale.entry.judgement.doubt));
    for broken in [&mut review.broken_rules, &mut review.excused_rules] {
        broken.sort_by_cached_key(|each| (each.breach.file.clone(), each.breach.line));
    }
    review.added.sort_by_cached_key(|view| {
        let rank = match view.kind {
            Kind::Decision => 0,
            Kind::Handoff if view.status.in_force() => 2,
            Kind::Handoff => 3,
            _ => 1,
        };
        (rank, view.created.clone())
    });
    review
        .plan
        .sort_by_cached_key(|task| (task.entry.created.clone(), task.entry.label.clone()));
}
