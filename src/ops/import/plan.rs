//! Works out what an import would write, so that it can be shown, and then writes it.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::convert::{Converted, Converter};
use super::find::{Search, find};
use super::identity::id_for;
use super::item::{Item, Output, Remark};
use super::matching::choose_ids;
use super::past::Past;
use super::places::Places;
use super::sources::Sources;
use super::update::{Update, updated};
use super::{origin, remarks};
use crate::base::error::{Code, Failure};
use crate::base::text::clip;
use crate::index::Filter;
use crate::model::mark;
use crate::model::{Entry, EntryId, Kind, Problem, markdown, stays_inside};
use crate::project::{Project, View};
use crate::store::{Scope, Stored};

#[derive(Default)]
pub struct Request<'a> {
    /// As typed. With none, whatever the project has.
    pub path: Option<&'a str>,
    /// The only format to take.
    pub format: Option<&'a str>,
    pub allow_secret: bool,
    /// Also change the entries that were imported before, where their source has changed.
    pub update: bool,
}

#[derive(Default, Serialize)]
pub struct Import {
    /// How many files of each format were found.
    pub formats: BTreeMap<&'static str, usize>,
    pub entries: Vec<View>,
    /// How many were imported before, and are left as they are now.
    pub existing: usize,
    /// The ids of those whose text is no longer the source's, because either was edited.
    pub differing: Vec<EntryId>,
    /// Those that were not edited here and whose source has changed, if no update was asked for.
    pub outdated: Vec<Earlier>,
    /// The same entries, if one was.
    pub updated: Vec<Earlier>,
    /// Those that differ from their source and may have been edited here. An update leaves them alone.
    pub edited: Vec<Earlier>,
    /// In an update, those in force that their source no longer has. They are left alone too.
    pub gone: Vec<Earlier>,
    pub skipped: Vec<Remark>,
    /// What was not found or not understood. The entries are imported without it.
    pub doubts: Vec<Remark>,
    pub written: bool,
    #[serde(skip)]
    new_entries: Vec<Stored>,
    #[serde(skip)]
    new_types: BTreeMap<Kind, String>,
    #[serde(skip)]
    updates: Vec<Update>,
    #[serde(skip)]
    places: Places,
    #[serde(skip)]
    pub is_update: bool,
}

/// An entry that was imported before.
#[derive(Serialize)]
pub struct Earlier {
    pub id: EntryId,
    pub title: String,
    pub source: String,
    /// It has the mark by which an edit here is told for certain.
    pub is_marked: bool,
}

impl<'a> Request<'a> {
    /// An update of the whole project also reads the files that `earlier` entries were imported from.
    fn search(&self, earlier: &'a [Entry]) -> Search<'a> {
        let named = earlier
            .iter()
            .filter(|_| self.update && self.path.is_none());
        let named = named.filter_map(|it| it.source().zip(origin::named_format(it)));
        Search {
            typed: self.path,
            format: self.format,
            named_before: named.collect(),
        }
    }
}

impl Earlier {
    fn of(entry: &Entry) -> Earlier {
        Earlier {
            id: entry.id.clone(),
            title: entry.title.clone(),
            source: entry.source().unwrap_or_default().to_owned(),
            is_marked: mark::of(entry).is_some(),
        }
    }
}

/// The formats of which the project has files that can be seen.
pub fn detect(project: &Project) -> Result<Vec<&'static str>> {
    let mut output = Output::default();
    let groups = find(project, &Search::default(), &mut output)?;
    for remark in &output.skipped {
        log::warn!("not searched: {}: {}", remark.path, remark.reason);
    }
    Ok(groups.iter().map(|group| group.format.name()).collect())
}

impl Import {
    pub fn plan(project: &Project, request: &Request<'_>) -> Result<Import> {
        let mut output = Output::default();
        let earlier = all_entries(project)?;
        let sources = Sources::read(project, &request.search(&earlier), &mut output)?;
        let mut import = Import {
            formats: sources
                .0
                .iter()
                .map(|it| (it.format.name(), it.found))
                .collect(),
            is_update: request.update,
            ..Import::default()
        };
        let mut items = std::mem::take(&mut output.items);
        log::debug!("read {} items from {:?}", items.len(), import.formats);
        import.places = choose_ids(project, &earlier, &mut items)?;

        let converter = Converter::new(project, &items, request.allow_secret)?;
        let mut past = Past::new(project, &sources, &converter, &items);
        let mut firsts: HashMap<EntryId, &Item> = HashMap::new();
        let (mut refused, mut newly_shared) = (Vec::new(), Vec::new());
        for item in &items {
            let stored = match converter.convert(item, &mut output)? {
                Converted::Entry(stored) => *stored,
                Converted::Refused(reason) => {
                    skip_item(item, &reason, &mut output);
                    refused.push(item);
                    continue;
                }
            };
            if let Some(first) = firsts.get(&stored.entry.id) {
                remarks::skip_copy(item, first, &stored.entry.id, &mut output);
                continue;
            }
            firsts.insert(stored.entry.id.clone(), item);
            let new_so_far = import.new_entries.len();
            import.compare_with_store(project, item, stored, &mut past, &mut output)?;
            if import.new_entries.len() > new_so_far && !item.is_private {
                newly_shared.push(item);
            }
        }
        remarks::note_missing_successors(&refused, &items, &mut output);
        remarks::note_circles(&items, &mut output);
        remarks::note_ignored(project, &newly_shared, &mut output);
        if request.update {
            let seen = firsts.into_keys().chain(items.iter().map(id_for)).collect();
            import.gone = gone(project, request, &sources, &items, &seen)?;
        }

        import.entries = Vec::from_iter(import.new_entries.iter().map(|new| project.view(new)));
        let changed = import.updates.iter().map(|update| &update.after);
        for stored in import.new_entries.iter().chain(changed) {
            let kind = &stored.entry.kind;
            if !project.config().knows(kind) {
                let description = output.types.get(kind).cloned().unwrap_or_default();
                import.new_types.insert(kind.clone(), description);
            }
        }
        import.skipped = output.skipped;
        import.doubts = output.doubts;
        Ok(import)
    }

    /// Counts an entry as new, or as imported before.
    fn compare_with_store(
        &mut self,
        project: &Project,
        item: &Item,
        stored: Stored,
        past: &mut Past<'_>,
        output: &mut Output,
    ) -> Result<()> {
        let rows = project.index().with_id(&stored.entry.id)?;
        if !rows.is_empty() {
            self.existing += 1;
            let mut earlier = project.load_all(&rows);
            if earlier.iter().any(|it| differ(&it.entry, &stored.entry)) {
                self.differing.push(stored.entry.id.clone());
            }
            // An export has whole files, with no word on which side is the newer.
            earlier.retain(|it| it.scope != Scope::Brain && item.exported.is_none());
            for earlier in earlier {
                self.compare_with_earlier(project, item, earlier, &stored, past, output)?;
            }
            return Ok(());
        }
        // The index lacks a file that is broken, and that must not be overwritten either.
        match project.store(stored.scope)?.read(&stored.name) {
            Ok(None) => self.new_entries.push(stored),
            Ok(Some(_)) => self.existing += 1,
            Err(problem) => {
                let reason = format!("cannot tell whether it was imported before: {problem}");
                skip_item(item, &reason, output);
            }
        }
        Ok(())
    }

    /// `fresh` is what a first import would write of `item` now.
    fn compare_with_earlier(
        &mut self,
        project: &Project,
        item: &Item,
        earlier: Stored,
        fresh: &Stored,
        past: &mut Past<'_>,
        output: &mut Output,
    ) -> Result<()> {
        let Some(document) = updated(&earlier, fresh, item).transpose() else {
            return Ok(());
        };
        let is_unedited = match mark::of(&earlier.entry) {
            Some(_) => mark::is_unedited(&earlier.as_written()),
            None => past.has_written(&earlier, item)?,
        };
        if !is_unedited {
            self.edited.push(Earlier::of(&earlier.entry));
            return Ok(());
        }
        if item.is_private && earlier.scope != Scope::Local {
            skip_item(item, "it is personal now, and its entry is shared", output);
            return Ok(());
        }
        let document = document.map_err(Problem::into_error);
        match document.and_then(|document| Update::new(project, earlier, document)) {
            Err(refusal) => skip_item(item, &Failure::of(&refusal).message, output),
            Ok(update) if self.is_update => {
                self.existing = self.existing.saturating_sub(1);
                self.differing.pop_if(|id| *id == fresh.entry.id);
                self.updated.push(Earlier::of(&update.after.entry));
                self.updates.push(update);
            }
            Ok(update) => self.outdated.push(Earlier::of(&update.before.entry)),
        }
        Ok(())
    }

    pub fn apply(&mut self, project: &Project) -> Result<()> {
        for scope in [Scope::Project, Scope::Local] {
            let changed = self.updates.iter().map(|update| &update.after);
            let mut all = self.new_entries.iter().chain(changed);
            if all.any(|stored| stored.scope == scope) {
                self.write_to(project, scope)?;
            }
        }
        self.places.save(project);
        self.written = true;
        Ok(())
    }

    /// The index is not asked here: after each write it would look at every file again.
    fn write_to(&self, project: &Project, scope: Scope) -> Result<()> {
        let store = project.store(scope)?;
        project.write(scope, |transaction| {
            let updates = || self.updates.iter().filter(|it| it.after.scope == scope);
            for Update { before, .. } in updates() {
                if transaction.current(before)?.document.source() != before.document.source() {
                    let message = format!("{} was changed during the import", before.path);
                    return Err(Code::Conflict.because(message, "run the import again"));
                }
            }
            if scope == Scope::Project {
                transaction.add_types(&self.new_types)?;
            }
            for stored in self.new_entries.iter().filter(|new| new.scope == scope) {
                // Another import may have run while the user was being asked.
                let present = store.read(&stored.name).map_err(Problem::into_error)?;
                if present.is_none() {
                    transaction.put(stored)?;
                }
            }
            for update in updates() {
                transaction.put(&update.after)?;
            }
            Ok(())
        })
    }
}

/// Those of the project's and the local store, retired ones too.
fn all_entries(project: &Project) -> Result<Vec<Entry>> {
    let rows = project.index().list(&Filter {
        all: true,
        ..Filter::own()
    })?;
    let loaded = project.load_all(&rows).into_iter();
    Ok(loaded.map(|stored| stored.entry).collect())
}

/// The entries in force that are not among those `seen`, though their source was read or is deleted.
fn gone(
    project: &Project,
    request: &Request<'_>,
    sources: &Sources,
    items: &[Item],
    seen: &HashSet<EntryId>,
) -> Result<Vec<Earlier>> {
    let places = Places::load(project);
    let rows = project.index().list(&Filter {
        scopes: vec![Scope::Project, Scope::Local],
        ..Filter::default()
    })?;
    let is_whole_project = request.path.is_none() && request.format.is_none();
    let mut gone = Vec::new();
    for stored in project.load_all(rows.iter().filter(|row| !seen.contains(&row.id))) {
        let Some(source) = stored.entry.source().filter(|it| stays_inside(it)) else {
            continue;
        };
        // Outside the repository, the same `source` need not be the same file.
        let is_outside = stored.entry.is_from_outside();
        let is_their_source = |item: &Item| {
            let place = places.of(&stored.entry.id);
            item.path == source
                && (item.is_outside == is_outside || mark::of(&stored.entry).is_none())
                && place.is_none_or(|place| place == item.file_on_disk)
        };
        let is_read = sources.with_file(source).is_some()
            && (items.iter().any(is_their_source) || items.iter().all(|it| it.path != source));
        let is_missing =
            is_whole_project && !is_outside && !project.repo.root().join(source).exists();
        // A source that history never had is outside the repository.
        let is_deleted = match project.head().filter(|_| is_missing) {
            Some(head) => !project
                .repo
                .path_history(head, &[source], Some(1))?
                .is_empty(),
            None => false,
        };
        if is_deleted || is_read {
            gone.push(Earlier::of(&stored.entry));
        }
    }
    Ok(gone)
}

fn skip_item(item: &Item, reason: &str, output: &mut Output) {
    let title = clip(&item.title, 60);
    output.skip(&item.path, format!("\"{title}\": {reason}"));
}

fn differ(one: &Entry, other: &Entry) -> bool {
    one.title != other.title || !markdown::have_same_lines(&one.body, &other.body)
}
