//! An entry as every command shows it: with how far it has travelled, and what became of its code.

use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use serde::Serialize;

use super::documents::Source;
use super::handoffs::with_published;
use super::{ConfirmationView, Project};
use crate::anchor::{Passage, State, Tracker, Verdict};
use crate::doubt::references::DeadReference;
use crate::doubt::{Doubt, Judgement, Subject};
use crate::git::Oid;
use crate::model::target::is_glob;
use crate::model::{Anchor, Entry, EntryId, Kind, Rule, Status, date, markdown};
use crate::store::{Scope, Stored};

const BATCH: usize = 64;
const BATCHES_AHEAD: usize = 4;

/// How far a file's present text has travelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Uncommitted,
    Branch,
    Merged,
    /// Git could not be read, and a warning says why.
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
pub struct View {
    pub id: EntryId,
    pub label: Option<String>,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub title: String,
    pub status: Status,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub created: Option<String>,
    pub author: Option<String>,
    pub path: String,
    /// Where the part of a document begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(flatten)]
    pub source: Source,
    /// Why the status of a record may not be the true one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_doubt: Option<String>,
    /// What the part of a document cites and the code has lost, if that was looked into.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<DeadReference>,
    pub store: Scope,
    pub standing: Standing,
    pub anchors: Vec<Verdict>,
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The newest one that has a file of its own, and was made for the present text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<ConfirmationView>,
    /// Someone confirmed a text that lacked some of its present sentences.
    #[serde(skip)]
    pub has_outdated_confirmation: bool,
    pub rules: Vec<Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// The day to show beside it.
    #[serde(skip)]
    pub day: Option<String>,
}

impl Project {
    pub fn view(&self, stored: &Stored) -> View {
        self.view_with(stored, self.weigh(self.tracker(), stored))
    }

    /// For an entry that has been weighed already.
    pub fn view_with(&self, stored: &Stored, judgement: Judgement) -> View {
        let subject = self.subject(stored);
        let confirmed = subject.as_confirmed(self.tracker());
        // With no `..` here, a new field does not compile until it is in the JSON or left out on
        // purpose.
        let Entry {
            id,
            kind,
            title,
            status,
            label,
            tags,
            pinned,
            created,
            author,
            anchors,
            rules,
            // `full_view` has it.
            body: _,
            // `show` has these two.
            links: _,
            reason: _,
            // The views of tasks and milestones have it.
            closed: _,
            // Only `doctor` and `consolidate` go by it.
            confirmed: _,
            // `check` reports them.
            flaws: _,
            // Keys that only one type has are in that type's view.
            fields: _,
        } = &confirmed.entry;
        // A brain's anchors are about other projects' code.
        let anchors = if stored.scope == Scope::Brain {
            &[]
        } else {
            &anchors[..]
        };
        View {
            id: id.clone(),
            label: label.is_some().then(|| self.name(stored)),
            kind: kind.clone(),
            title: title.clone(),
            status: *status,
            tags: tags.clone(),
            pinned: *pinned,
            created: created.map(date::timestamp),
            author: author.clone(),
            path: stored.path.clone(),
            line: stored.line(),
            source: self.source_of(stored),
            status_doubt: stored
                .in_place
                .as_ref()
                .and_then(|it| it.status_doubt.clone()),
            references: Vec::new(),
            store: stored.scope,
            standing: self.standing(stored),
            anchors: anchors
                .iter()
                .map(|anchor| self.verdict(stored, anchor))
                .collect(),
            judgement,
            confirmation: subject.confirmations.first().map(ConfirmationView::of),
            has_outdated_confirmation: subject.has_outdated,
            rules: rules.clone(),
            body: None,
            day: stored.entry.dated().map(date::day),
        }
    }

    /// Matching a glob costs a list of all files, which a rule file that is only shown is not worth.
    fn verdict(&self, stored: &Stored, anchor: &Anchor) -> Verdict {
        if stored.scope == Scope::Document && is_glob(&anchor.at) {
            return Verdict {
                reason: Some("the globs of a document are not checked".to_owned()),
                ..Verdict::new(&anchor.at, State::Unknown)
            };
        }
        self.tracker().check(anchor)
    }

    /// What speaks against an entry in the code of this tracker.
    pub fn weigh(&self, tracker: &Tracker, stored: &Stored) -> Judgement {
        self.doubts().weigh(tracker, &self.subject(stored))
    }

    /// Whether a change is to blame for `judgement`. `earlier` is the entry as it was before.
    pub fn has_doubt_grown(
        &self,
        earlier: &Subject<'_>,
        before: &Tracker,
        after: &Tracker,
        judgement: &Judgement,
    ) -> bool {
        // Which old line a new one is taken for can shift with an edit nearby.
        let was_there = |(path, number): &(String, usize)| {
            let [old, new] = [before, after].map(|code| code.file(path).ok().flatten());
            let line = new
                .as_ref()
                .and_then(|new| new.file_text().lines().nth(number - 1));
            let count = |file: &Option<Passage>| {
                let lines = file.iter().flat_map(|file| file.file_text().lines());
                lines.filter(|&other| Some(other) == line).count()
            };
            count(&old) >= count(&new)
        };
        match judgement.doubt {
            None => false,
            Some(Doubt::Possible) if judgement.place.as_ref().is_some_and(was_there) => false,
            doubt => doubt > self.doubts().weigh(before, earlier).doubt,
        }
    }

    /// For each of an entry's anchors, the commit since which it has been relied on.
    pub fn anchored_since(&self, stored: &Stored) -> Result<Vec<Option<Oid>>> {
        self.doubts()
            .anchored_since(self.tracker(), &self.subject(stored))
    }

    /// What a person would type to name an entry. Two clones can make one label, and the start of
    /// its id then tells them apart.
    pub fn name(&self, stored: &Stored) -> String {
        let Entry { id, label, .. } = &stored.entry;
        let Some(label) = label else {
            return id.to_string();
        };
        if self.at.is_some() {
            return label.clone();
        }
        match self.or_unknown("whether labels are shared", self.index().labelled(label)) {
            Some(holders) if holders.iter().all(|holder| holder.id == *id) => label.clone(),
            _ => format!("{label}.{}", &id[..id.len().min(4)]),
        }
    }

    /// For a great many entries. Reading their claims is a third of the cost, and another thread does it.
    pub fn views(&self, entries: &[&Stored]) -> Vec<View> {
        self.prepare_standing(entries.iter().copied());
        let (sender, receiver) = mpsc::sync_channel(BATCHES_AHEAD);
        thread::scope(|scope| {
            scope.spawn(move || {
                let claims_of =
                    |batch: &[&Stored]| Vec::from_iter(batch.iter().map(|it| it.entry.claims()));
                entries
                    .chunks(BATCH)
                    .try_for_each(|batch| sender.send(claims_of(batch)))
            });
            let view = |(stored, claims)| {
                let judgement =
                    self.doubts()
                        .weigh_claims(self.tracker(), &self.subject(stored), || claims);
                self.view_with(stored, judgement)
            };
            entries
                .iter()
                .copied()
                .zip(receiver.into_iter().flatten())
                .map(view)
                .collect()
        })
    }

    pub fn full_view(&self, stored: &Stored) -> View {
        let body = match stored.entry.kind {
            Kind::Handoff => with_published(self, stored).text().trim_end().to_owned(),
            _ => stored.entry.body.clone(),
        };
        View {
            body: Some(body),
            ..self.view(stored)
        }
    }

    pub fn standing(&self, stored: &Stored) -> Standing {
        let standing = self.read_standing(stored);
        self.or_unknown("whether entries are committed or merged", standing)
            .unwrap_or(Standing::Unknown)
    }

    fn read_standing(&self, stored: &Stored) -> Result<Standing> {
        if !matches!(stored.scope, Scope::Project | Scope::Document) {
            return Ok(Standing::Uncommitted);
        }
        let bytes = stored.bytes();
        let is_in = |commit: Option<Oid>| self.holds(commit, &stored.path, &bytes);
        let default = self.repo.default_branch()?.map(|branch| branch.tip);
        Ok(if is_in(default)? {
            Standing::Merged
        } else if !is_in(self.head())? {
            Standing::Uncommitted
        } else if is_in(self.fork_point()?)? {
            Standing::Merged
        } else {
            Standing::Branch
        })
    }

    /// Makes the standing of many entries cheaper to tell. In a large store, reading its folders is
    /// most of that cost.
    pub fn prepare_standing<'a>(&self, entries: impl IntoIterator<Item = &'a Stored>) {
        // `standing` meets the same failure, and reports it.
        let Ok(default) = self.repo.default_branch() else {
            return;
        };
        if let Some(commit) = default.map(|branch| branch.tip).or(self.head()) {
            let shared = entries
                .into_iter()
                .filter(|stored| stored.scope == Scope::Project);
            self.repo
                .read_ahead(commit, shared.map(|stored| stored.path.as_str()));
        }
    }

    /// Whether a commit holds an entry's present text.
    pub fn is_committed_in(&self, commit: Oid, stored: &Stored) -> Result<bool> {
        self.holds(Some(commit), &stored.path, &stored.document.to_bytes())
    }

    /// Whether a commit holds these bytes at a path. Git may store CRLF as LF, or the output of a
    /// filter.
    pub(super) fn holds(&self, commit: Option<Oid>, path: &str, bytes: &[u8]) -> Result<bool> {
        let repo = &self.repo;
        let Some(commit) = commit else {
            return Ok(false);
        };
        let Some(file) = repo.find(commit, path)? else {
            return Ok(false);
        };
        if repo.blob_id(bytes) == Some(file.id) {
            return Ok(true);
        }
        if let Ok(text) = str::from_utf8(bytes)
            && text.contains('\r')
            && repo.blob_id(text.replace("\r\n", "\n").as_bytes()) == Some(file.id)
        {
            return Ok(true);
        }
        Ok(repo.is_filtered(path)? && repo.smudged(path, file.id)? == bytes)
    }
}

impl View {
    /// What a person would type to name it.
    pub fn name(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.id)
    }

    /// The text, if the view has it, without our own markers.
    pub fn shown_body(&self) -> String {
        let body = self.body.as_deref().unwrap_or_default();
        match self.kind {
            Kind::Handoff => markdown::without_markers(body),
            _ => markdown::without_allow_marks(body),
        }
    }

    pub fn is_stale(&self) -> bool {
        self.anchors.iter().any(|anchor| anchor.state.is_stale())
    }

    /// Its code has changed, but in no way that bears on it.
    pub fn is_stale_but_sound(&self) -> bool {
        let was_weighed = self.status.in_force() && self.store != Scope::Document;
        self.is_stale() && was_weighed && self.judgement.doubt.is_none()
    }

    /// The evidence for a possible doubt, where no anchor's verdict tells of it.
    pub fn possible_doubt(&self) -> Option<&str> {
        let is_untold = self.judgement.doubt == Some(Doubt::Possible) && !self.is_stale();
        self.judgement.evidence.as_deref().filter(|_| is_untold)
    }

    /// The anchors that a reader should know about, worst first.
    pub fn warnings(&self) -> Vec<&Verdict> {
        let is_sound = self.is_stale_but_sound();
        let mut warnings: Vec<_> = self
            .anchors
            .iter()
            .filter(|anchor| anchor.state == State::Moved || anchor.state.is_stale() && !is_sound)
            .collect();
        warnings.sort_by_key(|anchor| std::cmp::Reverse(anchor.state));
        warnings
    }

    /// Where it lives or how far it has come, and its status unless that is the ordinary one.
    pub fn marks(&self) -> String {
        let place = match (self.store, self.standing) {
            (Scope::Project, Standing::Uncommitted) => "uncommitted",
            (Scope::Project, Standing::Branch) => "unmerged",
            (Scope::Project, Standing::Merged) => "merged",
            (Scope::Project, Standing::Unknown) => "standing unknown",
            (scope, _) => scope.name(),
        };
        let place = match self.line {
            Some(line) => &format!("{}:{line}", self.path),
            None => place,
        };
        if self.status == Status::initial(&self.kind) {
            place.to_owned()
        } else {
            format!("{}, {place}", self.status.name())
        }
    }
}
