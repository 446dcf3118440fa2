//! The parts of an entry that `remember` and `edit` can set, and how each is written.

use anyhow::Result;

use super::named_code::{self, Effort, NamedCode};
use super::{lead_in, rules, tags};
use crate::anchor::State;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::some_of;
use crate::model::lifecycle::StatusChange;
use crate::model::name::clean_title;
use crate::model::target::Part;
use crate::model::{
    Anchor, Document, Entry, Kind, Location, MAX_ANCHORS, NamedKind, Problem, Relation, Rule,
    Status, rejected,
};
use crate::project::{Project, Transaction};
use crate::store::{Scope, Stored};

/// As the user gave them. What is `None` or empty stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub title: Option<String>,
    pub body: Option<String>,
    pub append: Option<String>,
    pub rejected: Vec<String>,
    pub kind: Option<String>,
    pub status: Option<String>,
    pub pinned: Option<bool>,
    pub tags: Vec<String>,
    pub untags: Vec<String>,
    /// As typed, from where the user stands. `auto` stands for the code that the text names.
    pub anchors: Vec<String>,
    pub unanchors: Vec<String>,
    pub rules: Vec<Rule>,
    pub unrules: Vec<Rule>,
    pub supersedes: Vec<String>,
    pub related: Vec<String>,
    pub allow_secret: bool,
}

/// Changes whose names have been looked up, so that a mistyped one stops the command before
/// anything is locked or written.
pub struct Resolved<'a> {
    changes: &'a Changes,
    kind: Option<NamedKind>,
    pinned: Option<bool>,
    anchors: Vec<Anchor>,
    /// What `auto` found, if it was among the anchors.
    named: Option<NamedCode>,
    superseded: Vec<Stored>,
    related: Vec<Stored>,
}

impl Changes {
    /// Whether they would leave any entry as it is.
    pub fn are_empty(&self) -> bool {
        let only_a_permission = Changes {
            allow_secret: self.allow_secret,
            ..Changes::default()
        };
        *self == only_a_permission
    }

    /// For a new entry in this store.
    pub fn resolve(&self, project: &Project, scope: Scope) -> Result<Resolved<'_>> {
        self.resolve_with(project, scope, None)
    }

    /// For an entry that is there, whose text and anchors then count for `auto`.
    pub fn resolve_for(&self, project: &Project, stored: &Stored) -> Result<Resolved<'_>> {
        self.resolve_with(project, stored.scope, Some(stored))
    }

    fn resolve_with(
        &self,
        project: &Project,
        scope: Scope,
        old: Option<&Stored>,
    ) -> Result<Resolved<'_>> {
        let superseded = link_targets(project, &self.supersedes)?;
        let related = link_targets(project, &self.related)?;
        project.must_be_linkable(scope, &superseded)?;
        project.must_be_linkable(scope, &related)?;
        for older in &superseded {
            if !Status::all_for(&older.entry.kind).contains(&Status::Superseded) {
                let message = format!("a {} cannot be superseded", older.entry.kind);
                return Err(
                    Code::Invalid.because(message, "close it, or link to it with --related")
                );
            }
        }
        let kind = match &self.kind {
            Some(typed) => Some(knowledge_kind(project, typed)?),
            None => None,
        };
        let mut places = Vec::new();
        for typed in &self.anchors {
            if !named_code::is_auto(project, typed)? {
                places.push(typed.clone());
            }
        }
        let anchors = project.anchors(&places)?;
        let has_auto = places.len() < self.anchors.len();
        Ok(Resolved {
            changes: self,
            kind,
            pinned: self.pinned,
            named: has_auto
                .then(|| self.named_code(project, old, &anchors))
                .transpose()?,
            anchors,
            superseded,
            related,
        })
    }

    /// The code that the entry's text will name, beside the anchors that it has or is given.
    fn named_code(
        &self,
        project: &Project,
        old: Option<&Stored>,
        given: &[Anchor],
    ) -> Result<NamedCode> {
        let old_title = old.map(|old| old.entry.title.as_str());
        let title = self.title.as_deref().or(old_title).unwrap_or_default();
        let body = self.body_from(&old.map(|old| old.document.body()).unwrap_or_default());
        let kept = old.map_or(&[][..], |old| &old.entry.anchors);
        let anchors = [kept, given].concat();
        let mut named = named_code::find(project, (title, &body), &anchors, Effort::Thorough)?;
        named
            .anchors
            .truncate(MAX_ANCHORS.saturating_sub(anchors.len()));
        Ok(named)
    }

    /// The text that results from an entry's old one.
    pub(super) fn body_from(&self, old: &str) -> String {
        let replaced = match &self.body {
            Some(new) => rejected::keeping_options(old, new),
            None => old.to_owned(),
        };
        let with_options = rejected::with_options(&replaced, &self.rejected);
        match &self.append {
            Some(paragraph) => rejected::with_paragraph(&with_options, paragraph),
            None => with_options,
        }
    }
}

impl Resolved<'_> {
    pub(super) fn supersedes(&self, id: &str) -> bool {
        self.superseded.iter().any(|older| older.entry.id == *id)
    }

    /// The type of a new entry that supersedes others and was given none: the one that its lead-in
    /// names, or else that of the first entry whose place it takes.
    pub(super) fn kind_as_successor(&self, project: &Project) -> Option<Kind> {
        let mut kinds = self.superseded.iter().map(|older| &older.entry.kind);
        let older = kinds.find(|kind| kind.is_knowledge() && project.config().knows(kind))?;
        let title = self.changes.title.as_deref().unwrap_or_default();
        Some(lead_in::claim(title).kind.unwrap_or_else(|| older.clone()))
    }

    pub(super) fn named(&self) -> Option<&NamedCode> {
        self.named.as_ref()
    }

    /// The anchors that `auto` stands for.
    pub(super) fn found(&self) -> &[Anchor] {
        self.named.as_ref().map_or(&[], |named| &named.anchors)
    }

    /// The anchors on symbols that the user named in some other way, and those that `auto` found.
    pub(super) fn spelled_out(&self) -> Vec<String> {
        let typed = &self.changes.anchors;
        let places = self.anchors.iter().map(|anchor| &anchor.at);
        let symbols = places.filter(|at| matches!(at.target().part, Part::Symbol(_)));
        let mut spelled: Vec<String> = symbols.map(ToString::to_string).collect();
        // With none typed, they are inherited.
        spelled.retain(|at| !typed.is_empty() && !typed.contains(at));
        spelled.extend(self.found().iter().map(|anchor| anchor.at.to_string()));
        spelled
    }

    /// Takes the pin of the entries that are superseded. An entry with no anchors of its own also
    /// takes those of theirs that may still lead to code. Returns whether it took anything.
    pub(super) fn inherit(&mut self, project: &Project, own_anchors: &[Anchor]) -> bool {
        let wants_anchors =
            self.anchors.is_empty() && self.found().is_empty() && own_anchors.is_empty();
        let mut inherits = false;
        // A brain's anchors are about other projects' code.
        for older in self
            .superseded
            .iter()
            .filter(|older| older.scope != Scope::Brain)
        {
            if older.entry.pinned && self.pinned.is_none() {
                self.pinned = Some(true);
                inherits = true;
            }
            if wants_anchors {
                let older = project.as_confirmed(project.tracker(), older);
                let renewed = older
                    .entry
                    .anchors
                    .iter()
                    .filter_map(|anchor| renewed(project, anchor));
                self.anchors.extend(renewed);
                self.anchors.truncate(MAX_ANCHORS);
                inherits |= !self.anchors.is_empty();
            }
        }
        inherits
    }

    /// Makes the changes in an entry's document. Nothing is written.
    pub(super) fn apply(&self, project: &Project, stored: &mut Stored) -> Result<()> {
        self.apply_text(stored)?;
        self.apply_keys(project, stored)
    }

    fn apply_text(&self, stored: &mut Stored) -> Result<()> {
        let document = &mut stored.document;
        let mut title = stored.entry.title.clone();
        if let Some(typed) = &self.changes.title {
            title = clean_title(typed)?;
            document.set_title(&title).map_err(Problem::into_error)?;
        }
        if self.changes.body.is_some() {
            document
                .remove_text_above_title()
                .map_err(Problem::into_error)?;
        }
        let old = document.body();
        let new = self.changes.body_from(&old);
        if new != old {
            document
                .set_body(&title, &new)
                .map_err(Problem::into_error)?;
        }
        // A hand-written entry may have had its title from a line of the old text.
        if stored.as_written().title != title {
            stored
                .document
                .set_title(&title)
                .map_err(Problem::into_error)?;
        }
        Ok(())
    }

    /// As `apply`, for an entry that has its title and text already.
    pub(super) fn apply_keys(&self, project: &Project, stored: &mut Stored) -> Result<()> {
        for older in &self.superseded {
            project.must_be_able_to_supersede(&stored.entry, older)?;
        }
        self.apply_kind(stored)?;
        if let Some(typed) = &self.changes.status {
            let kind = stored.as_written().kind;
            let status =
                Status::parse(typed, &kind).ok_or_else(|| Status::unknown(typed, &kind))?;
            project.apply_status(stored, &StatusChange::to(status))?;
        }
        let implied_tag = self.kind.as_ref().and_then(|named| named.tag);
        let tags = tags::changed(
            &stored.entry.tags,
            &self.changes.tags,
            &self.changes.untags,
            implied_tag,
        )?;
        let mut unanchored = Vec::new();
        for typed in &self.changes.unanchors {
            unanchored.push(own_anchor(project, &stored.entry, typed)?);
        }
        self.write_keys(&stored.entry, &mut stored.document, &tags, &unanchored)
            .map_err(Problem::into_error)?;
        rules::apply(project, stored, &self.changes.rules, &self.changes.unrules)?;
        if self.changes.allow_secret {
            stored
                .document
                .allow_secrets()
                .map_err(Problem::into_error)?;
        }
        Ok(())
    }

    fn apply_kind(&self, stored: &mut Stored) -> Result<()> {
        let old = &stored.entry.kind;
        match &self.kind {
            Some(new) if new.kind != *old && !old.is_knowledge() => Err(Code::Invalid.because(
                format!("a {old} cannot change its type"),
                remedy![Command::memory("remember"), " it afresh"],
            )),
            Some(new) if new.kind != *old => {
                let changed = stored.document.set_kind(&stored.entry, &new.kind);
                changed.map_err(Problem::into_error)
            }
            _ => Ok(()),
        }
    }

    fn write_keys(
        &self,
        entry: &Entry,
        document: &mut Document,
        tags: &[String],
        unanchored: &[Location],
    ) -> Result<(), Problem> {
        if tags != entry.tags {
            document.set_list("tags", tags)?;
        }
        match self.pinned {
            Some(true) if !entry.pinned => document.set_yaml("pinned", "true")?,
            Some(false) => document.remove("pinned")?,
            _ => {}
        }
        for (relation, targets) in [
            (Relation::Supersedes, &self.superseded),
            (Relation::Related, &self.related),
        ] {
            let ids = targets.iter().map(|target| target.entry.id.as_str());
            document.extend_list(relation.key(), ids)?;
        }
        for at in unanchored {
            document.remove_anchor(at)?;
        }
        for anchor in &self.anchors {
            document.put_anchor(anchor)?;
        }
        // A new fingerprint would confirm the entry, which `auto` does not ask for.
        let is_new = |found: &&Anchor| entry.anchors.iter().all(|own| own.at != found.at);
        for anchor in self.found().iter().filter(is_new) {
            document.put_anchor(anchor)?;
        }
        Ok(())
    }

    /// The link is what retires an older entry. Its status is set too, for those who read its file
    /// alone, unless that file is in another store.
    pub(super) fn mark_superseded(
        &self,
        transaction: &Transaction<'_>,
        scope: Scope,
    ) -> Result<()> {
        for older in self.superseded.iter().filter(|older| older.scope == scope) {
            transaction.set_status(older, &StatusChange::to(Status::Superseded))?;
        }
        Ok(())
    }
}

/// Entries or documents, each once.
fn link_targets(project: &Project, typed: &[String]) -> Result<Vec<Stored>> {
    let mut targets: Vec<Stored> = Vec::new();
    for name in typed {
        let target = project.find_with_documents(name)?;
        if targets.iter().all(|known| known.place() != target.place()) {
            targets.push(target);
        }
    }
    Ok(targets)
}

/// A type that `remember` and `edit` may write.
pub(super) fn knowledge_kind(project: &Project, typed: &str) -> Result<NamedKind> {
    let named = project.kind(typed)?;
    match named.kind.own_command() {
        Some(command) => Err(Code::Invalid.because(
            format!("the type {} has a command of its own", named.kind),
            remedy!["use ", Command::memory(command)],
        )),
        None => Ok(named),
    }
}

/// An older entry's anchor on its code as that is now. One that cannot be checked is taken as it
/// is.
fn renewed(project: &Project, anchor: &Anchor) -> Option<Anchor> {
    let verdict = project.tracker().check(anchor);
    if verdict.state == State::Gone {
        return None;
    }
    match project
        .tracker()
        .create(verdict.now.as_deref().unwrap_or(&anchor.at))
    {
        Ok(renewed) if verdict.state != State::Unknown || anchor.hash.is_none() => Some(renewed),
        _ => Some(anchor.clone()),
    }
}

/// The anchor that a user means: from where they stand, or as it is stored.
fn own_anchor(project: &Project, entry: &Entry, typed: &str) -> Result<Location> {
    // A path that leads outside from here may still be how the anchor is stored.
    let from_here = project.path_from_root(typed).ok();
    let places: Vec<&Location> = entry.anchors.iter().map(|anchor| &anchor.at).collect();
    for spelling in from_here
        .as_deref()
        .into_iter()
        .chain([typed.trim_end_matches('/')])
    {
        if let Some(&at) = places
            .iter()
            .find(|at| at.trim_end_matches('/') == spelling)
        {
            return Ok(at.clone());
        }
    }
    // A name may be typed as it was for `--anchor`. If that fails, the hint below helps more.
    if let Ok(spelled) = project.anchor(typed)
        && places.contains(&&spelled.at)
    {
        return Ok(spelled.at);
    }
    let hint = if places.is_empty() {
        "it has no anchors".to_owned()
    } else {
        format!("its anchors are {}", some_of(&places, 10))
    };
    Err(Code::NotFound.because(format!("the entry has no anchor `{typed}`"), hint))
}
