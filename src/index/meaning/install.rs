//! Where the model lives, and how it gets there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Files, Model, NAME, REPOSITORY, download_model};
use crate::base::error::Code;
use crate::base::feature::Feature;
use crate::base::settings::Settings;

#[derive(Serialize)]
pub struct Status {
    pub installed: bool,
    pub path: Option<PathBuf>,
    pub bytes: u64,
    /// `GIT_MEMORY_MODEL` names it.
    pub from_environment: bool,
}

/// The model that `recall` uses, if there is one and this build can run it.
pub fn current(settings: &Settings) -> Result<Option<Files>> {
    if !Feature::Model.is_built() {
        return Ok(None);
    }
    let installed = own_folder(settings).filter(|folder| folder.is_dir());
    match settings.model.clone().or(installed) {
        Some(folder) => Files::in_folder(&folder).map(Some),
        None => Ok(None),
    }
}

pub fn status(settings: &Settings) -> Result<Status> {
    let Some(files) = current(settings)? else {
        return Ok(Status {
            installed: false,
            path: None,
            bytes: 0,
            from_environment: false,
        });
    };
    let graph = (files.graph.metadata())
        .with_context(|| format!("cannot read {}", files.graph.display()))?;
    Ok(Status {
        installed: true,
        bytes: graph.len(),
        from_environment: own_folder(settings).as_ref() != Some(&files.folder),
        path: Some(files.folder),
    })
}

/// `source` is a folder or our model's name. `progress` gets the bytes so far and in all.
pub fn install(
    settings: &Settings,
    source: Option<&str>,
    progress: impl Fn(u64, u64),
) -> Result<Status> {
    let home = home(settings)?;
    let parent = home.parent().unwrap_or(&home);
    let staging = fs::create_dir_all(parent)
        .and_then(|()| tempfile::tempdir_in(parent))
        .with_context(|| format!("cannot write to {}", parent.display()))?;
    let source = source.unwrap_or(NAME);
    if Path::new(source).is_dir() {
        copy_model(source.as_ref(), staging.path())?;
    } else if source.eq_ignore_ascii_case(NAME) || source.eq_ignore_ascii_case(REPOSITORY) {
        download_model(settings, staging.path(), progress)?;
    } else {
        return Err(Code::NotFound.because(
            format!("`{source}` is neither a folder nor a known model"),
            format!("leave it out to get {NAME}"),
        ));
    }
    // The model that is there stays until the new one has proved that it runs.
    Model::load(&Files::in_folder(staging.path())?)?.embed("test")?;
    remove(settings)?;
    fs::rename(staging.path(), &home)
        .with_context(|| format!("cannot write {}", home.display()))?;
    status(settings)
}

/// Removes our own copy. A folder that `GIT_MEMORY_MODEL` names is the user's.
pub fn remove(settings: &Settings) -> Result<()> {
    let home = home(settings)?;
    if home.exists() {
        fs::remove_dir_all(&home).with_context(|| format!("cannot remove {}", home.display()))
    } else {
        Ok(())
    }
}

fn own_folder(settings: &Settings) -> Option<PathBuf> {
    Some(settings.data_folder.as_ref()?.join("model"))
}

fn home(settings: &Settings) -> Result<PathBuf> {
    own_folder(settings).ok_or_else(|| {
        Code::NotFound.because(
            "there is no home folder to keep a model in",
            "name a model's folder in GIT_MEMORY_MODEL",
        )
    })
}

fn copy_model(from: &Path, to: &Path) -> Result<()> {
    let files = Files::in_folder(from)?;
    for file in [files.graph, files.vocabulary] {
        let copy = to.join(file.file_name().unwrap_or_default());
        fs::copy(&file, copy).with_context(|| format!("cannot copy {}", file.display()))?;
    }
    Ok(())
}
