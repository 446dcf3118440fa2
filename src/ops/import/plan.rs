//! Works out what an import would write, so that it can be shown, and then writes it.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::convert::{Converted, Converter};
use super::file::File;
use super::find::find;
use super::formats::format_names;
use super::item::{Item, Output, Remark};
use crate::base::error::Code;
use crate::base::text::clip;
use crate::model::{Entry, EntryId, Kind, Problem, markdown};
use crate::project::{Project, View};
use crate::store::{Scope, Stored};

#[derive(Default)]
pub struct Request<'a> {
    /// As typed. With none, whatever the project has.
    pub path: Option<&'a str>,
    /// The only format to take.
    pub format: Option<&'a str>,
    pub allow_secret: bool,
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
    pub skipped: Vec<Remark>,
    /// Dates and statuses that were not understood. Their entries are imported without them.
    pub doubts: Vec<Remark>,
    pub written: bool,
    #[serde(skip)]
    new_entries: Vec<Stored>,
    #[serde(skip)]
    new_types: BTreeMap<Kind, String>,
}

/// The formats of which the project has files that can be seen.
pub fn detect(project: &Project) -> Result<Vec<&'static str>> {
    let mut output = Output::default();
    let groups = find(project, None, None, &mut output)?;
    for remark in &output.skipped {
        log::warn!("not searched: {}: {}", remark.path, remark.reason);
    }
    Ok(groups.iter().map(|group| group.format.name()).collect())
}

impl Import {
    pub fn plan(project: &Project, request: &Request<'_>) -> Result<Import> {
        let mut output = Output::default();
        let mut import = Import {
            formats: read_sources(project, request, &mut output)?,
            ..Import::default()
        };
        let items = std::mem::take(&mut output.items);
        log::debug!("read {} items from {:?}", items.len(), import.formats);

        let converter = Converter::new(project, &items, request.allow_secret)?;
        let mut seen = HashSet::new();
        for item in &items {
            match converter.convert(item)? {
                Converted::Refused(reason) => skip_item(item, &reason, &mut output),
                Converted::Entry(stored) if seen.insert(stored.entry.id.clone()) => {
                    import.compare_with_store(project, item, *stored, &mut output)?;
                }
                Converted::Entry(stored) => {
                    output.skip(&item.path, format!("a second copy of {}", stored.entry.id));
                }
            }
        }

        for stored in &import.new_entries {
            import.entries.push(project.view(stored));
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
        output: &mut Output,
    ) -> Result<()> {
        let rows = project.index().with_id(&stored.entry.id)?;
        if !rows.is_empty() {
            self.existing += 1;
            let earlier = project.load_all(&rows);
            if earlier
                .iter()
                .any(|earlier| differ(&earlier.entry, &stored.entry))
            {
                self.differing.push(stored.entry.id);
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

    pub fn apply(&mut self, project: &Project) -> Result<()> {
        for scope in [Scope::Project, Scope::Local] {
            if self.new_entries.iter().any(|stored| stored.scope == scope) {
                self.write_to(project, scope)?;
            }
        }
        self.written = true;
        Ok(())
    }

    /// The index is not asked here: after each write it would look at every file again.
    fn write_to(&self, project: &Project, scope: Scope) -> Result<()> {
        let store = project.store(scope)?;
        project.write(scope, |transaction| {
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
            Ok(())
        })
    }
}

/// Returns how many files of each format there are.
fn read_sources(
    project: &Project,
    request: &Request<'_>,
    output: &mut Output,
) -> Result<BTreeMap<&'static str, usize>> {
    let mut counts = BTreeMap::new();
    for group in find(project, request.path, request.format, output)? {
        counts.insert(group.format.name(), group.files.len());
        let mut files = Vec::new();
        for (path, place) in &group.files {
            match File::read(path, place) {
                Ok(file) => files.push(file),
                Err(reason) => output.skip(path, reason.to_string()),
            }
        }
        group.format.read(&files, output);
    }
    match request.path {
        Some(path) if counts.is_empty() => Err(nothing_found(path, output)),
        _ => Ok(counts),
    }
}

fn nothing_found(path: &str, output: &Output) -> anyhow::Error {
    let mut message = format!("nothing in {path} is in a format that can be told");
    for remark in &output.skipped {
        message += &format!("; skipped {}: {}", remark.path, remark.reason);
    }
    let names = format_names().join(", ");
    Code::NotFound.because(message, format!("name it with --from: {names}"))
}

fn skip_item(item: &Item, reason: &str, output: &mut Output) {
    let title = clip(&item.title, 60);
    output.skip(&item.path, format!("\"{title}\": {reason}"));
}

fn differ(one: &Entry, other: &Entry) -> bool {
    one.title != other.title || !markdown::have_same_lines(&one.body, &other.body)
}
