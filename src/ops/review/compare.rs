//! Works out a review: first what the change did to the entries that it edited, and then what it
//! did to the others, by superseding them or by touching their code.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::audience::Audience;
use super::range::Range;
use super::report::{Changed, Retired, Review};
use super::rules::RuleCheck;
use super::staleness::{MadeStale, code_changes};
use crate::anchor::Tracker;
use crate::base::remedy::{Command, remedy};
use crate::base::text::some_of;
use crate::model::target::Reach;
use crate::model::{Anchor, Entry, Kind, Problem, ProblemCode, Relation, Supersessions, diff};
use crate::project::judge::Judge;
use crate::project::plan::TaskView;
use crate::project::{Action, Project, Revision, View, handoffs};
use crate::store::{FOLDER, Loaded, Stored, name_in_store};

struct Comparison<'a> {
    /// The project as the change leaves it.
    after: &'a Project,
    /// Every entry there.
    entries: &'a [Stored],
    supersessions: Supersessions<'a>,
    /// The paths of the files that the change touched, in the store and outside it.
    touched_entries: HashSet<String>,
    touched_code: Vec<String>,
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
    let mut comparison = Comparison {
        after: &after,
        entries: &entries,
        supersessions: Supersessions::among(entries.iter().map(|stored| &stored.entry)),
        touched_entries: HashSet::new(),
        touched_code: Vec::new(),
        audience,
    };
    for change in project.repo.diff(Some(base), Some(head), |_| true)? {
        if name_in_store(&change.path).is_some() {
            comparison.touched_entries.insert(change.path);
        } else {
            comparison.touched_code.push(change.path);
        }
    }
    let mut revisions = project.revisions(Some(base), head, |_| true)?;
    for revision in &mut revisions {
        comparison.make_presentable(&mut revision.entry)?;
        if let Some(before) = &mut revision.before {
            comparison.make_presentable(before)?;
        }
    }

    let mut review = Review::empty(base, head);
    review.problems = comparison.problems(&unreadable);
    for revision in &revisions {
        comparison.sort_in(revision, &mut review);
    }
    comparison.find_side_effects(&revisions, &mut review)?;
    let is_in_force =
        |stored: &&Stored| comparison.supersessions.status_of(&stored.entry).in_force();
    let rules = RuleCheck {
        after: &after,
        in_force: entries.iter().filter(is_in_force).collect(),
        touched_entries: &comparison.touched_entries,
        touched_code: &comparison.touched_code,
        audience,
    };
    review.weakened_rules = rules.weakened(base)?;
    rules.find_broken(&range, &mut review)?;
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
    fn problems(&self, unreadable: &[Problem]) -> Vec<Problem> {
        let is_touched = |path: &str| self.touched_entries.contains(path);
        let edited = self
            .entries
            .iter()
            .filter(|stored| is_touched(&stored.path));
        let config = self.after.shared().config();
        let judge = Judge::new(config.as_ref().ok(), self.entries, unreadable);
        let found = judge.problems(&Vec::from_iter(edited.cloned()));
        let mut problems = unreadable.to_vec();
        problems.extend(config.err());
        problems.extend(found);
        problems.retain(|problem| is_touched(&problem.path));
        problems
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
    fn sort_in(&self, revision: &Revision, review: &mut Review) {
        let (stored, before) = (&revision.entry, revision.before.as_ref());
        match revision.action {
            Action::Added => review.added.push(self.added(stored)),
            Action::Deleted => review.deleted.push(self.after.full_view(stored)),
            Action::Confirmed => review.confirmed.push(self.view(stored)),
            Action::Retired => review.retired.push(self.retired(stored, before)),
            Action::Changed | Action::Restored => review.changed.push(self.changed(stored, before)),
        }
        if revision.action != Action::Deleted && stored.entry.kind.is_plan() {
            review.plan.push(TaskView::of(self.after, stored));
        }
    }

    /// With the status that links give it, whatever its file says.
    fn view(&self, stored: &Stored) -> View {
        View {
            status: self.supersessions.status_of(&stored.entry),
            ..self.after.view(stored)
        }
    }

    fn added(&self, stored: &Stored) -> View {
        let mut body = stored.entry.body.clone();
        if stored.entry.kind == Kind::Handoff {
            let refreshed = Entry {
                body: handoffs::refreshed(self.after, stored).text().to_owned(),
                ..stored.entry.clone()
            };
            body = refreshed.prose();
        }
        View {
            body: Some(body),
            ..self.view(stored)
        }
    }

    fn changed(&self, stored: &Stored, before: Option<&Stored>) -> Changed {
        let old = before.map_or("", |before| before.document.source());
        let new = stored.document.source();
        Changed {
            entry: self.view(stored),
            diff: diff::words(old, new),
            patch: diff::unified(old, new),
            is_reworded: before.is_some_and(|before| wording(before) != wording(stored)),
        }
    }

    fn retired(&self, stored: &Stored, before: Option<&Stored>) -> Retired {
        let successors = self.supersessions.successors(&stored.entry.id);
        let diff = before.map(|before| diff::words(&wording(before), &wording(stored)));
        Retired {
            entry: self.view(stored),
            reason: stored.entry.reason.clone(),
            superseded_by: successors.iter().copied().cloned().collect(),
            diff: diff.filter(|diff| !diff.is_empty()),
        }
    }

    /// Finds the entries that the change superseded by a link alone, made stale, or touched the
    /// files of. Most entries are none of these, and are never made presentable.
    fn find_side_effects(&self, revisions: &[Revision], review: &mut Review) -> Result<()> {
        let newly_superseded = newly_superseded(revisions);
        let edits: HashMap<&str, &Revision> = revisions
            .iter()
            .map(|revision| (revision.entry.path.as_str(), revision))
            .collect();
        let code_before = self.after.tracker().at(review.base);
        for stored in self.entries {
            let entry = &stored.entry;
            let edit = edits.get(stored.path.as_str()).copied();
            if self.supersessions.status_of(entry).in_force() {
                self.weigh_code(stored, edit, &code_before, review)?;
            } else if entry.status.in_force()
                && edit.is_none()
                && newly_superseded.contains(entry.id.as_str())
            {
                let mut shown = stored.clone();
                self.make_presentable(&mut shown)?;
                review.retired.push(self.retired(&shown, None));
            }
        }
        Ok(())
    }

    /// `edit` is what the change did to the entry's own file.
    fn weigh_code(
        &self,
        stored: &Stored,
        edit: Option<&Revision>,
        code_before: &Tracker,
        review: &mut Review,
    ) -> Result<()> {
        let code_after = self.after.tracker();
        let (mut is_stale, mut is_on_touched_file) = (false, false);
        for anchor in &stored.entry.anchors {
            let verdict = code_after.check(anchor);
            is_stale |= verdict.state.is_stale();
            is_on_touched_file |=
                self.touches(&anchor.at) || verdict.now.is_some_and(|now| self.touches(&now));
        }
        let judgement = self.after.weigh(code_after, stored);
        let doubt = judgement.doubt;
        if !is_stale && !is_on_touched_file && doubt.is_none() {
            return Ok(());
        }
        let mut shown = stored.clone();
        self.make_presentable(&mut shown)?;
        let earlier = edit.map_or(Some(stored), |edit| edit.before.as_ref());
        let is_doubted = match earlier {
            Some(earlier) => {
                self.after
                    .has_doubt_grown(earlier, code_before, code_after, &judgement)
            }
            None => doubt.is_some(),
        };
        if is_doubted {
            let mut view = self.after.full_view(&shown);
            // The evidence against an encrypted entry would give its words away.
            view.judgement.doubt = doubt;
            view.judgement
                .evidence
                .get_or_insert_with(|| "Its code has changed.".to_owned());
            review.doubted.push(view);
        }
        let is_new = |anchor: &Anchor| edit.is_some_and(|edit| brings(edit, anchor));
        let changes = code_changes(code_before, code_after, &shown, is_new);
        if !changes.is_empty() {
            let entry = self.after.full_view(&shown);
            review.made_stale.push(MadeStale { entry, changes });
        } else if edit.is_none() && is_on_touched_file && !is_doubted {
            review.applies.push(self.after.full_view(&shown));
        }
        Ok(())
    }

    fn touches(&self, place: &str) -> bool {
        let reach = Reach::of(place);
        self.touched_code.iter().any(|file| reach.covers(file))
    }
}

fn wording(stored: &Stored) -> String {
    format!("{}\n{}", stored.entry.title, stored.entry.body)
}

/// Whether an anchor came with this edit. One that only followed its code to a new place did not.
fn brings(edit: &Revision, anchor: &Anchor) -> bool {
    let is_same = |old: &Anchor| old == anchor || old.hash.is_some() && old.hash == anchor.hash;
    match &edit.before {
        Some(before) => !before.entry.anchors.iter().any(is_same),
        None => true,
    }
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
        .sort_by_key(|view| Reverse(view.judgement.doubt));
    review
        .made_stale
        .sort_by_key(|stale| Reverse(stale.entry.judgement.doubt));
    for broken in [&mut review.broken_rules, &mut review.excused_rules] {
        broken.sort_by_cached_key(|each| (each.breach.file.clone(), each.breach.line));
    }
    review.added.sort_by_cached_key(|view| {
        let rank = match view.kind {
            Kind::Decision => 0,
            Kind::Handoff => 2,
            _ => 1,
        };
        (rank, view.created.clone())
    });
    review
        .plan
        .sort_by_cached_key(|task| (task.entry.created.clone(), task.entry.label.clone()));
}
