//! Makes entries of items, from nothing but the source and the commit that is checked out.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::Item;
use crate::base::error::Code;
use crate::base::text::{is_hidden, one_line};
use crate::git::{Commit, FileKind, without_address};
use crate::model::{
    Anchor, Document, EntryId, Header, Kind, Location, Problem, Relation, Status, date, markdown,
    name, stays_inside,
};
use crate::project::Project;
use crate::store::{Scope, Stored, name_in_store};

const MAX_ANCHORS: usize = 10;

pub struct Converter<'a> {
    project: &'a Project,
    /// The keys that a project entry may link to.
    public: HashSet<&'a str>,
    by_name: HashMap<String, &'a str>,
    introductions: HashMap<String, Option<Commit>>,
    allow_secret: bool,
}

fn id_of(key: &str) -> EntryId {
    EntryId::derived_from(&format!("import\0{key}"))
}

impl<'a> Converter<'a> {
    pub fn new(
        project: &'a Project,
        items: &'a [Item],
        allow_secret: bool,
    ) -> Result<Converter<'a>> {
        let public = || items.iter().filter(|item| !item.is_private);
        let is_committed = |item: &Item| {
            project.head().is_some_and(|head| {
                project
                    .repo
                    .find(head, &item.path)
                    .is_ok_and(|found| found.is_some())
            })
        };
        if !project.repo.shallow_boundary().is_empty()
            && items
                .iter()
                .any(|item| item.needs_history() && is_committed(item))
        {
            return Err(Code::Git.because(
                "dates and authors come from history, which this shallow clone lacks",
                "run `git fetch --unshallow` first",
            ));
        }
        let by_name = public()
            .flat_map(|item| {
                item.names
                    .iter()
                    .map(|own| (name::slug(own), item.key.as_str()))
            })
            .collect();
        Ok(Converter {
            project,
            public: public().map(|item| item.key.as_str()).collect(),
            by_name,
            introductions: HashMap::new(),
            allow_secret,
        })
    }

    pub fn convert(&mut self, item: &Item) -> Result<Stored> {
        let (name, mut document) = match &item.whole {
            Some((name, text)) => (
                name.clone(),
                Document::read(text.as_bytes()).map_err(Problem::into_error)?,
            ),
            None => (
                name::file_name(&item.kind, &item.title, &id_of(&item.key)),
                self.document(item).map_err(Problem::into_error)?,
            ),
        };
        if self.allow_secret {
            document.allow_secrets().map_err(Problem::into_error)?;
        }
        self.project
            .store(if item.is_private {
                Scope::Local
            } else {
                Scope::Project
            })?
            .check(&name, &document, None)
    }

    fn document(&mut self, item: &Item) -> Result<Document, Problem> {
        let project = self.project;
        let introduction = || {
            project
                .head()
                .and_then(|head| project.repo.introduction(head, &item.path).ok()?)
        };
        let first = item
            .needs_history()
            .then(|| {
                self.introductions
                    .entry(item.path.clone())
                    .or_insert_with(introduction)
                    .clone()
            })
            .flatten();
        let created = item
            .created
            .or(first.as_ref().map(|commit| commit.authored));
        let author = without_address(
            &item
                .author
                .clone()
                .or(first.map(|commit| commit.author))
                .unwrap_or_default(),
        );
        let header = Header {
            id: &id_of(&item.key),
            status: item.status.unwrap_or(Status::initial(&item.kind)),
            created: created.unwrap_or_default(),
            author: &author,
        };
        let mut document = Document::new(
            &header,
            &visible(&one_line(&item.title)),
            &visible(&self.relinked(&item.body)),
        )?;
        if created.is_none() {
            document.remove("created")?;
        }
        document.set_or_remove("reason", item.reason.as_deref().map(one_line).as_deref())?;
        if let Some(closed) = item.closed {
            document.set_yaml("closed", &date::day(closed))?;
        }
        document.extend_list(
            "tags",
            item.tags
                .iter()
                .map(|tag| tag.trim())
                .filter(|tag| !tag.is_empty()),
        )?;
        document.set_or_remove("label", item.label.as_deref())?;
        for (relation, key) in item
            .links
            .iter()
            .filter(|(_, key)| *key != item.key && self.public.contains(key.as_str()))
        {
            match relation {
                Relation::Milestone | Relation::Task => {
                    document.set(relation.key(), &id_of(key))?
                }
                _ => document.extend_list(relation.key(), [id_of(key).as_str()])?,
            }
        }
        document.set("source", &item.path)?;
        for anchor in &self.anchors(item) {
            document.put_anchor(anchor)?;
        }
        Ok(document)
    }

    /// The source's `[[names]]` become our ids, and keep their words.
    fn relinked(&self, body: &str) -> String {
        let mut text = body.to_owned();
        let targets: HashSet<String> = markdown::mentions(body)
            .into_iter()
            .map(|(target, _)| target)
            .collect();
        for inner in body
            .split("[[")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once("]]")?.0))
        {
            let target = inner
                .split(['|', '#'])
                .next()
                .unwrap_or_default()
                .rsplit('/')
                .next()
                .unwrap_or_default();
            if let Some(key) = self
                .by_name
                .get(&name::slug(target))
                .filter(|_| targets.contains(&target.to_lowercase()))
            {
                text = text.replace(
                    &format!("[[{inner}]]"),
                    &format!("[[{}|{inner}]]", id_of(key)),
                );
            }
        }
        text
    }

    /// The committed files and folders that the text names. A bare word is too often just a word.
    fn anchors(&self, item: &Item) -> Vec<Anchor> {
        let Some(head) = self.project.head().filter(|_| item.kind != Kind::Handoff) else {
            return Vec::new();
        };
        let mut seen = HashSet::new();
        let words = [&item.title, &item.body]
            .into_iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"/._-@+".contains(c)));
        let paths = words
            .map(|word| word.trim_end_matches('.').trim_start_matches("./"))
            .filter(|word| word.contains(['/', '.']));
        let anchor = |path: &str| {
            let slash = if self.project.repo.find(head, path).ok()??.kind == FileKind::Folder {
                "/"
            } else {
                ""
            };
            Some(Anchor {
                at: Location::parse(&format!("{path}{slash}"))?,
                hash: None,
            })
        };
        let candidates = paths.map(|path| path.trim_end_matches('/')).filter(|path| {
            stays_inside(path)
                && !path.contains("//")
                && *path != item.path
                && name_in_store(path).is_none()
        });
        candidates
            .filter(|path| seen.insert(*path))
            .filter_map(anchor)
            .take(MAX_ANCHORS)
            .collect()
    }
}

impl Item {
    fn needs_history(&self) -> bool {
        self.whole.is_none() && (self.created.is_none() || self.author.is_none())
    }
}

/// Hidden characters are spelled out, so that they are neither lost nor hidden.
fn visible(text: &str) -> String {
    text.chars()
        .map(|c| {
            if is_hidden(c) {
                c.escape_unicode().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}
