//! Each entry as the page shows it.

use anyhow::Result;
use rayon::prelude::*;

use super::catalog::{Catalog, Listed};
use super::code::CodeReader;
use super::pictures::Pictures;
use super::site::{Entry, Excerpt, Handoff, Link, Named};
use super::text::{self, Linker};
use super::web::Web;
use crate::doubt::Doubt;
use crate::doubt::references::DeadReference;
use crate::model::handoff::{Body, Section, passed_on};
use crate::model::markdown::to_tree;
use crate::model::markdown::tree::Node;
use crate::model::{Kind, REJECTED, Relation, secret};
use crate::project::{PrivateFiles, Project, SourceChange, View};
use crate::store::{Scope, Stored};

pub struct Describer<'a> {
    project: &'a Project,
    catalog: &'a Catalog,
    web: &'a Web<'a>,
    with_code: bool,
    private: &'a PrivateFiles<'a>,
    pictures: Pictures<'a>,
    code: CodeReader<'a>,
}

impl<'a> Describer<'a> {
    pub fn new(
        project: &'a Project,
        catalog: &'a Catalog,
        web: &'a Web<'a>,
        private: &'a PrivateFiles<'a>,
        with_code: bool,
    ) -> Self {
        Describer {
            project,
            catalog,
            web,
            with_code,
            private,
            pictures: Pictures::of(project),
            code: CodeReader::new(project, with_code),
        }
    }

    /// In the order of the catalog.
    pub fn describe_all(&mut self) -> Result<Vec<Entry>> {
        let (project, catalog) = (self.project, self.catalog);
        let stored = Vec::from_iter(catalog.entries.iter().map(|listed| &listed.stored));
        let mut views = project.views(&stored);
        for (view, references) in views.iter_mut().zip(project.references_of(&stored)) {
            view.references = references;
        }
        let texts: Vec<Vec<Node>> = stored.par_iter().copied().map(parse).collect();
        let all = catalog.entries.iter().zip(views).zip(texts);
        all.map(|((listed, view), text)| self.describe(listed, view, text))
            .collect()
    }

    /// The pictures and the excerpts that the entries refer to.
    pub fn into_shared(self) -> (Vec<String>, Vec<Excerpt>) {
        (self.pictures.addresses, self.code.excerpts)
    }

    fn describe(&mut self, listed: &Listed, view: View, text: Vec<Node>) -> Result<Entry> {
        let stored = &listed.stored;
        let anchors = self.code.anchors(stored, &view, self.web, self.private)?;
        let reasons = self.reasons_for_doubt(&view);
        let mut linker = Linker {
            catalog: self.catalog,
            web: self.web,
            private: self.private,
            pictures: &mut self.pictures,
            from: stored,
        };
        let mut text = linker.link(text);
        let evidence = reasons
            .iter()
            .map(|it| linker.link(text::with_quoted_code(it)));
        let evidence = Vec::from_iter(evidence);
        let links = self.links(listed, &text)?;
        let is_in_repository = [Scope::Project, Scope::Document].contains(&stored.scope);
        Ok(Entry {
            key: listed.key.clone(),
            name: view.name().to_owned(),
            is_draft: listed.is_draft,
            is_private: listed.is_private,
            time: stored.entry.dated().map(|time| time.timestamp()),
            file: (is_in_repository && !listed.is_draft).then(|| Named {
                name: secret::redact(&stored.path),
                url: self.web.file(&stored.path, None),
            }),
            line: view.line.filter(|_| view.kind != Kind::Decision),
            rejected: text::take_section(&mut text, REJECTED)
                .into_iter()
                .skip(1)
                .collect(),
            text,
            reason: stored.entry.reason.clone(),
            links,
            anchors,
            // A dead reference does not show that the rest of its section is wrong.
            doubt: view
                .judgement
                .doubt
                .or(evidence.first().map(|_| Doubt::Possible)),
            evidence,
            cautions: cautions(&view),
            handoff: (view.kind == Kind::Handoff).then(|| Handoff {
                next_steps: Body::new(&stored.entry.body).next_steps(),
            }),
            planned: None,
            kind: view.kind,
            title: view.title,
            status: view.status,
            store: view.store,
            standing: view.standing,
            tags: view.tags,
            is_pinned: view.pinned,
            day: view.day,
            author: view.author,
            rules: view.rules,
            confirmation: view
                .confirmation
                .filter(|_| !self.has_private_confirmation(stored)),
        })
    }

    fn has_private_confirmation(&self, stored: &Stored) -> bool {
        let subject = self.project.subject(stored);
        let mut names = subject.confirmations.iter().map(|it| &it.name);
        stored.scope == Scope::Project
            && names.any(|name| self.private.has(&self.project.shared().path(name)))
    }

    fn reasons_for_doubt(&self, view: &View) -> Vec<String> {
        let judgement = &view.judgement;
        let mut reasons = Vec::new();
        if let Some(evidence) = &judgement.evidence {
            let anchored = view.anchors.iter().map(|verdict| verdict.path());
            let mut files = anchored.chain(judgement.place.iter().map(|(path, _)| path.clone()));
            let may_quote = self.with_code && !files.any(|path| self.private.has(&path));
            reasons.push(if may_quote {
                evidence.clone()
            } else {
                "Code that it depends on has changed. The evidence would quote that code, so it is left out.".to_owned()
            });
        }
        if view.status.in_force() {
            reasons.extend(view.references.iter().map(fate));
        }
        reasons
    }

    fn links(&self, listed: &Listed, text: &[Node]) -> Result<Vec<Link>> {
        let stored = &listed.stored;
        let written = stored.entry.links.iter();
        let mut all = Vec::from_iter(written.map(|link| (link.relation, link.target.clone())));
        // Often it is only the older record that tells of the newer.
        if stored.scope == Scope::Document {
            for older in self.project.index().records_replaced_by(&stored.entry.id)? {
                all.retain(|(_, target)| older.id != **target);
                all.push((Relation::Supersedes, older.id.to_string()));
            }
        }
        let mut links = Vec::new();
        for (relation, written) in all {
            let found = match relation {
                Relation::Mention => self.catalog.named(&written),
                _ => self.catalog.with_id(&written),
            };
            let link = Link {
                relation: relation.key(),
                key: found.map(|listed| listed.key.clone()),
                written,
            };
            if !links.contains(&link) {
                links.push(link);
            }
        }
        for key in text::linked_entries(text) {
            if key != listed.key && links.iter().all(|it| it.key.as_ref() != Some(&key)) {
                links.push(Link {
                    relation: Relation::Mention.key(),
                    written: key.clone(),
                    key: Some(key),
                });
            }
        }
        Ok(links)
    }
}

fn parse(Stored { entry, .. }: &Stored) -> Vec<Node> {
    let body = match entry.kind {
        Kind::Handoff => Body::new(&passed_on(&entry.body)).prose(),
        _ => entry.prose(),
    };
    let mut nodes = to_tree(&body);
    if entry.kind == Kind::Handoff {
        text::put_first(
            &mut nodes,
            &[Section::Next.name(), Section::Questions.name()],
        );
    }
    if body.contains(['\\', '&']) {
        text::redact(&mut nodes);
    }
    nodes
}

fn fate(reference: &DeadReference) -> String {
    let fate = reference.fate(|name| format!("`{name}`"));
    let since = reference
        .commit
        .map(|id| format!(", since commit {}", id.short()));
    secret::redact(&format!(
        "It cites something that is no longer there: {fate}{}.",
        since.unwrap_or_default()
    ))
}

fn cautions(view: &View) -> Vec<String> {
    let source = &view.source;
    let record = format!("The record that it was imported from, {},", source.path);
    let mut cautions = Vec::new();
    // The cause may name files of this machine, so it is left to `stale`.
    if view.judgement.unchecked.is_some() {
        let caution = "It could not be fully compared with the code, so it may be wrong unnoticed.";
        cautions.push(caution.to_owned());
    }
    cautions.extend(view.status_doubt.clone());
    cautions.extend(
        source
            .status
            .map(|status| format!("{record} is now {}.", status.name())),
    );
    cautions.extend(source.change.map(|change| match change {
        SourceChange::Changed => format!("{record} has changed since."),
        SourceChange::Gone => format!("{record} is gone."),
    }));
    cautions
}
