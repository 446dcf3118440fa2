//! The parts of an entry that a command can set, and `edit`.

use anyhow::Result;

use super::change_with;
use crate::anchor::State;
use crate::base::error::Code;
use crate::base::text::{one_line, some_of};
use crate::model::name::clean_title;
use crate::model::{
    Anchor, Document, MAX_ANCHORS, NamedKind, Problem, REJECTED, Relation, Status, markdown,
};
use crate::project::Project;
use crate::store::{Scope, Stored, Writer};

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
    /// As typed, from where the user stands.
    pub anchors: Vec<String>,
    pub unanchors: Vec<String>,
    pub supersedes: Vec<String>,
    pub related: Vec<String>,
    pub allow_secret: bool,
}

/// Changes whose names have been looked up, so that applying them cannot fail halfway for a mistyped one.
pub struct Resolved<'a> {
    changes: &'a Changes,
    pinned: Option<bool>,
    anchors: Vec<Anchor>,
    pub superseded: Vec<Stored>,
    related: Vec<Stored>,
}

pub fn edit(project: &Project, entry: &Stored, changes: &Changes) -> Result<Stored> {
    let mut resolved = changes.resolve(project, entry.scope)?;
    resolved.inherit(project, !entry.entry.anchors.is_empty());
    let writer = project.store(entry.scope)?.lock()?;
    let written = change_with(project, &writer, &entry.name, |stored| {
        resolved.apply(project, stored)
    })?;
    resolved.mark_superseded(project, &writer, entry.scope)?;
    Ok(written)
}

/// Replaces an entry's file with what came back from an editor.
pub fn replace(
    project: &Project,
    entry: &Stored,
    bytes: &[u8],
    allow_secret: bool,
) -> Result<Stored> {
    let store = project.store(entry.scope)?;
    let mut edited = store
        .parse(&entry.name, bytes)
        .map_err(|problem| problem.at("").into_error())?;
    if edited.entry.id != entry.entry.id {
        let hint = format!("put back `id: {}`, which links to it use", entry.entry.id);
        return Err(Code::Invalid.because("an entry's id cannot change", hint));
    }
    if allow_secret {
        edited
            .document
            .allow_secrets()
            .map_err(Problem::into_error)?;
    }
    store.lock()?.change(&entry.name, |now| {
        if now.document.source() != entry.document.source() {
            return Err(Code::Conflict.because(
                format!("{} changed while you edited it", now.path),
                "edit it again",
            ));
        }
        now.document = edited.document;
        Ok(())
    })
}

impl Changes {
    pub fn resolve(&self, project: &Project, scope: Scope) -> Result<Resolved<'_>> {
        let superseded = project.find_all(&self.supersedes)?;
        let related = project.find_all(&self.related)?;
        if let Some(private) = superseded
            .iter()
            .chain(&related)
            .find(|other| scope != Scope::Local && other.scope != scope)
        {
            let message = format!(
                "a {} entry cannot link to the {} entry {}",
                scope.name(),
                private.scope.name(),
                private.entry.id
            );
            return Err(Code::Invalid.because(
                message,
                "others would not have it; leave the link out, or add --local",
            ));
        }
        if let Some(planned) = superseded
            .iter()
            .find(|other| !Status::all_for(&other.entry.kind).contains(&Status::Superseded))
        {
            let message = format!("a {} cannot be superseded", planned.entry.kind);
            return Err(Code::Invalid.because(message, "close it, or link to it with --related"));
        }
        Ok(Resolved {
            changes: self,
            pinned: self.pinned,
            anchors: self
                .anchors
                .iter()
                .map(|typed| project.anchor(typed))
                .collect::<Result<_>>()?,
            superseded,
            related,
        })
    }
}

impl Resolved<'_> {
    /// An entry takes the pin of those that it supersedes, and with no anchors of its own, theirs that still lead to code.
    pub fn inherit(&mut self, project: &Project, is_anchored: bool) -> bool {
        let older = || {
            self.superseded
                .iter()
                .filter(|older| older.scope != Scope::Brain)
                .map(|older| &older.entry)
        };
        let renewed = |anchor: &Anchor| {
            let verdict = project.tracker().check(anchor);
            project
                .tracker()
                .create(&verdict.now.unwrap_or(verdict.at))
                .ok()
                .filter(|_| verdict.state != State::Gone)
        };
        let anchors = older()
            .filter(|_| self.anchors.is_empty() && !is_anchored)
            .flat_map(|entry| &entry.anchors);
        let anchors: Vec<Anchor> = anchors.filter_map(renewed).take(MAX_ANCHORS).collect();
        let takes_pin = self.pinned.is_none() && older().any(|entry| entry.pinned);
        let inherits = takes_pin || !anchors.is_empty();
        self.pinned = self.pinned.or(takes_pin.then_some(true));
        self.anchors.extend(anchors);
        inherits
    }

    pub fn apply(&self, project: &Project, stored: &mut Stored) -> Result<()> {
        let (changes, entry) = (self.changes, &stored.entry);
        let NamedKind {
            kind,
            tag: implied_tag,
        } = match &changes.kind {
            Some(typed) => knowledge_kind(project, typed)?,
            None => entry.kind.clone().into(),
        };
        if kind != entry.kind && !entry.kind.is_knowledge() {
            return Err(Code::Invalid.because(
                format!("a {} cannot change its type", entry.kind),
                "`git memory remember` it afresh",
            ));
        }
        let parse_status = |typed: &String| {
            let hint = format!("use one of: {}", Status::choices(&kind));
            Status::parse(typed, &kind).ok_or_else(|| {
                Code::Invalid.because(format!("`{typed}` is not a status of a {kind}"), hint)
            })
        };
        let status = changes.status.as_ref().map(parse_status).transpose()?;
        let status = status
            .or((!Status::all_for(&kind).contains(&entry.status)).then(|| Status::initial(&kind)));
        if self
            .superseded
            .iter()
            .any(|other| other.entry.id == entry.id)
        {
            return Err(
                Code::Invalid.because("an entry cannot supersede itself", "name the older entry")
            );
        }
        let title = changes.title.as_deref().map(clean_title).transpose()?;
        let unanchors = changes
            .unanchors
            .iter()
            .map(|typed| own_anchor(project, stored, typed))
            .collect::<Result<Vec<_>>>()?;
        let tags = self.tags(stored, implied_tag)?;
        let kind = (kind != entry.kind).then_some(kind);

        let (document, entry) = (&mut stored.document, &stored.entry);
        let mut write = || -> Result<(), Problem> {
            if let Some(title) = &title {
                document.set_title(title)?;
            }
            if let Some(body) = &new_body(&entry.body, changes) {
                document.set_body(body)?;
            }
            if let Some(text) = &changes.append {
                document.add_paragraph(text)?;
            }
            if let Some(status) = &status {
                document.set("status", status.name())?;
            }
            if let Some(kind) = &kind {
                document.set("type", kind.name())?;
            }
            if let Some(tags) = &tags {
                document.set_list("tags", tags)?;
            }
            match self.pinned {
                Some(true) if !entry.pinned => document.set_yaml("pinned", "true")?,
                Some(false) => document.remove("pinned")?,
                _ => {}
            }
            link(document, Relation::Supersedes, &self.superseded)?;
            link(document, Relation::Related, &self.related)?;
            for at in &unanchors {
                document.remove_anchor(at)?;
            }
            for anchor in &self.anchors {
                document.put_anchor(anchor)?;
            }
            if changes.allow_secret {
                document.allow_secrets()
            } else {
                Ok(())
            }
        };
        write().map_err(Problem::into_error)
    }

    /// Sets the status too, for those who read the older file alone. Another store's files are left as they are.
    pub fn mark_superseded(
        &self,
        project: &Project,
        writer: &Writer<'_>,
        scope: Scope,
    ) -> Result<()> {
        for older in self.superseded.iter().filter(|older| older.scope == scope) {
            change_with(project, writer, &older.name, |older| {
                older
                    .document
                    .set("status", Status::Superseded.name())
                    .map_err(Problem::into_error)
            })?;
        }
        Ok(())
    }

    /// The whole new list, if it differs.
    fn tags(&self, stored: &Stored, implied: Option<&str>) -> Result<Option<Vec<String>>> {
        let split = |typed: &[String]| -> Vec<String> {
            typed
                .iter()
                .flat_map(|tags| tags.split(','))
                .map(one_line)
                .filter(|tag| !tag.is_empty())
                .collect()
        };
        let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
        let mut tags = stored.entry.tags.clone();
        for unwanted in split(&self.changes.untags) {
            let Some(index) = tags.iter().position(|tag| same(tag, &unwanted)) else {
                return Err(Code::NotFound.because(
                    format!("the entry has no tag `{unwanted}`"),
                    has("tags", &stored.entry.tags),
                ));
            };
            tags.remove(index);
        }
        for wanted in split(&self.changes.tags)
            .into_iter()
            .chain(implied.map(str::to_owned))
        {
            if !tags.iter().any(|tag| same(tag, &wanted)) {
                tags.push(wanted);
            }
        }
        Ok(Some(tags).filter(|tags| *tags != stored.entry.tags))
    }
}

/// A type that `remember` and `edit` may write.
pub fn knowledge_kind(project: &Project, typed: &str) -> Result<NamedKind> {
    let found = project.kind(typed)?;
    match found.kind.own_command() {
        Some(command) => Err(Code::Invalid.because(
            format!("the type {} has a command of its own", found.kind),
            format!("use `git memory {command}`"),
        )),
        None => Ok(found),
    }
}

fn link(document: &mut Document, relation: Relation, targets: &[Stored]) -> Result<(), Problem> {
    document.extend_list(
        relation.key(),
        targets.iter().map(|target| target.entry.id.as_str()),
    )
}

/// The anchor that a user means: as it is stored, or from where they stand.
fn own_anchor(project: &Project, stored: &Stored, typed: &str) -> Result<String> {
    let spellings = [
        project.path_from_root(typed).unwrap_or_default(),
        typed.trim_end_matches('/').to_owned(),
    ];
    let anchors: Vec<&str> = stored
        .entry
        .anchors
        .iter()
        .map(|anchor| anchor.at.as_str())
        .collect();
    let found = spellings.iter().find_map(|spelling| {
        anchors
            .iter()
            .find(|at| at.trim_end_matches('/') == spelling)
    });
    let missing = || {
        Code::NotFound.because(
            format!("the entry has no anchor `{typed}`"),
            has("anchors", &anchors),
        )
    };
    found.map(|at| (*at).to_owned()).ok_or_else(missing)
}

fn has(what: &str, items: &[impl AsRef<str>]) -> String {
    if items.is_empty() {
        format!("it has no {what}")
    } else {
        format!("its {what} are {}", some_of(items, 10))
    }
}

/// A text with more rejected options. Those that it has are not repeated.
pub fn with_rejected(body: &str, rejected: &[String]) -> String {
    let section = markdown::section(body, REJECTED);
    let listed = section.clone().map_or("", |section| &body[section]);
    let bullet = markdown::last_bullet(listed);
    let mut lines = String::new();
    for option in rejected {
        let line = format!("{} {}\n", bullet.unwrap_or('-'), one_line(option));
        if !format!("{body}\n").contains(&line) {
            lines += &line;
        }
    }
    match section {
        _ if lines.is_empty() => body.to_owned(),
        Some(section) => {
            let gap = if bullet.is_some() { "" } else { "\n" };
            format!(
                "{}\n{gap}{lines}\n{}",
                body[..section.end].trim_end(),
                &body[section.end..]
            )
        }
        None => format!("{}\n\n## {REJECTED}\n\n{lines}", body.trim_end()),
    }
}

/// The new text, if it changes. One that says nothing of rejected options keeps the old text's.
fn new_body(old: &str, changes: &Changes) -> Option<String> {
    let kept = |new: &String| match markdown::section(old, REJECTED)
        .filter(|_| markdown::section(new, REJECTED).is_none())
    {
        Some(section) => format!("{}\n\n## {REJECTED}\n{}", new.trim_end(), &old[section]),
        None => new.clone(),
    };
    Some(with_rejected(
        &changes.body.as_ref().map_or_else(|| old.to_owned(), kept),
        &changes.rejected,
    ))
    .filter(|new| new != old)
}
