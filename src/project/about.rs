//! What the project is called, and what it is. The name is only for show: the brain knows a project
//! by its root commit.

use std::cell::LazyCell;

use anyhow::Result;
use serde::Serialize;

use super::Project;
use crate::anchor::{Content, Snapshot};
use crate::base::text::{clip, one_line};
use crate::index::{Filter, Row};
use crate::model::about::{MANIFESTS, Manifest, READMES, Readme, name_in_address};
use crate::model::{EntryId, Kind, Problem, encoding, secret};
use crate::store::Scope;

/// Marks the context entry that says what the project is for.
pub const PURPOSE_TAG: &str = "purpose";
const NAME_BYTES: usize = 60;
const DESCRIPTION_BYTES: usize = 300;

#[derive(Serialize)]
pub struct About {
    pub name: String,
    /// On one line.
    pub description: Option<String>,
    /// The file that the description comes from.
    pub source: Option<String>,
    /// The entry that it comes from, if someone has stated the purpose.
    #[serde(skip)]
    pub purpose: Option<EntryId>,
}

impl Project {
    pub fn about(&self) -> About {
        self.about_from(|_| true)
    }

    /// With nothing from a file whose path `may_read` refuses.
    pub fn about_from(&self, may_read: impl Fn(&str) -> bool) -> About {
        let files = Snapshot::new(&self.repo, self.at);
        let manifest = self
            .first_manifest(&files)
            .filter(|(path, _)| may_read(path));
        let readme = LazyCell::new(|| self.readme(&files).filter(|(path, _)| may_read(path)));
        let stated_name = manifest.as_ref().and_then(|(_, it)| it.name.clone());
        let name = stated_name
            .or_else(|| readme.as_ref()?.1.name.clone())
            .or_else(|| self.name_on_remote())
            .unwrap_or_else(|| self.name_of_first_checkout());

        let from_manifest = || {
            let (path, manifest) = manifest.as_ref()?;
            Some(((*path).to_owned(), manifest.description.clone()?))
        };
        let from_readme = || {
            let (path, readme) = readme.as_ref()?;
            Some(((*path).to_owned(), readme.description(&[&name])?))
        };
        let purpose = self.or_unknown("what the project is for", self.purpose());
        let purpose = purpose
            .flatten()
            .and_then(|row| self.load_all([&row]).pop())
            .filter(|stored| may_read(&stored.path));
        let described = match (&purpose, &manifest) {
            (Some(stored), _) => Some((stored.path.clone(), stored.entry.title.clone())),
            (_, Some((_, it))) if it.is_unpublished => from_readme().or_else(from_manifest),
            _ => from_manifest().or_else(from_readme),
        };
        let (source, description) = described.unzip();
        About {
            name: fit_to_show(&name, NAME_BYTES),
            description: description.map(|words| fit_to_show(&words, DESCRIPTION_BYTES)),
            source,
            purpose: purpose.map(|stored| stored.entry.id),
        }
    }

    /// The newest entry in force that states it.
    pub fn purpose(&self) -> Result<Option<Row>> {
        // There may be thousands of context entries, and few are pinned.
        let pinned = self.index().pinned()?;
        if pinned.iter().all(|row| row.kind != Kind::Context) {
            return Ok(None);
        }
        let filter = Filter {
            tags: vec![PURPOSE_TAG.to_owned()],
            scopes: vec![Scope::Project],
            pinned: true,
            ..Filter::kind(Kind::Context)
        };
        Ok(self.index().list(&filter)?.into_iter().next())
    }

    /// The first that says anything.
    fn first_manifest(&self, files: &Snapshot) -> Option<(&'static str, Manifest)> {
        MANIFESTS.into_iter().find_map(|path| {
            let manifest = self.parsed(files, path, |text| Manifest::parse(path, text))?;
            (manifest.name.is_some() || manifest.description.is_some()).then_some((path, manifest))
        })
    }

    fn readme(&self, files: &Snapshot) -> Option<(&'static str, Readme)> {
        READMES.into_iter().find_map(|path| {
            let readme = self.parsed(files, path, |text| Ok(Readme::parse(path, text)))?;
            Some((path, readme))
        })
    }

    /// These files are not ours, so one that cannot be read earns no warning in every brief.
    /// Nothing is claimed from it.
    fn parsed<T>(
        &self,
        files: &Snapshot,
        path: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Option<T> {
        // Most of the names are missing, and the snapshot would ask git's index about each.
        if self.at.is_none() && !self.repo.root().join(path).exists() {
            return None;
        }
        let read = || match files.read(path)? {
            Content::Present(bytes) => {
                parse(&encoding::plain_text(&bytes).map_err(Problem::into_error)?).map(Some)
            }
            Content::Missing | Content::Hidden(_) => Ok(None),
        };
        read().unwrap_or_else(|error| {
            let cause = secret::redact(&format!("{error:#}"));
            log::warn!("{path} says nothing about the project: {cause}");
            None
        })
    }

    fn name_on_remote(&self) -> Option<String> {
        let remote = self.repo.remotes().into_iter().next()?;
        name_in_address(&self.repo.config(&format!("remote.{remote}.url"))?)
    }

    /// A later worktree is more often named after its branch.
    fn name_of_first_checkout(&self) -> String {
        let common = self.repo.common_dir();
        let folder = match common.parent() {
            Some(checkout) if common.ends_with(".git") => checkout,
            _ => self.repo.root(),
        };
        let name = folder.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }
}

fn fit_to_show(text: &str, bytes: usize) -> String {
    clip(&secret::redact(&one_line(text)), bytes).into_owned()
}
