//! Where the model lives, and how it gets there.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::download::{Client, Refusal};
use super::{Files, Model};
use crate::base::error::Code;
use crate::base::settings::Settings;

const NAME: &str = "all-MiniLM-L6-v2";
const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
/// The commit that the checksums belong to.
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
/// Path, size and SHA-256.
const DOWNLOADS: [(&str, u64, &str); 2] = [
    (
        "vocab.txt",
        231_508,
        "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    ),
    (
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
];

#[derive(Serialize)]
pub struct Status {
    pub installed: bool,
    pub path: Option<PathBuf>,
    pub bytes: u64,
    /// `GIT_MEMORY_MODEL` names it.
    pub from_environment: bool,
}

/// The model that `recall` uses, if there is one.
pub fn current(settings: &Settings) -> Result<Option<Files>> {
    let installed = own_folder(settings).filter(|folder| folder.is_dir());
    match settings.model.clone().or(installed) {
        Some(folder) => Files::in_folder(&folder).map(Some),
        None => Ok(None),
    }
}

pub fn status(settings: &Settings) -> Result<Status> {
    let files = current(settings)?;
    Ok(Status {
        installed: files.is_some(),
        bytes: files
            .as_ref()
            .and_then(|files| files.graph.metadata().ok())
            .map_or(0, |found| found.len()),
        from_environment: files
            .as_ref()
            .is_some_and(|files| own_folder(settings).as_ref() != Some(&files.folder)),
        path: files.map(|files| files.folder),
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
    match source.unwrap_or(NAME) {
        folder if Path::new(folder).is_dir() => {
            let files = Files::in_folder(folder.as_ref())?;
            for file in [files.graph, files.vocabulary] {
                fs::copy(
                    &file,
                    staging.path().join(file.file_name().unwrap_or_default()),
                )
                .with_context(|| format!("cannot copy {}", file.display()))?;
            }
        }
        name if [NAME, REPOSITORY]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name)) =>
        {
            let client = Client::new(settings.proxy.as_ref())?;
            let mut done = 0;
            let total = DOWNLOADS.iter().map(|download| download.1).sum();
            for download in DOWNLOADS {
                fetch(
                    &client,
                    &settings.model_hub,
                    download,
                    staging.path(),
                    |bytes| progress(done + bytes, total),
                )?;
                done += download.1;
            }
        }
        other => {
            return Err(Code::NotFound.because(
                format!("`{other}` is neither a folder nor a known model"),
                format!("leave it out to get {NAME}"),
            ));
        }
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

fn fetch(
    client: &Client,
    hub: &str,
    (path, size, checksum): (&str, u64, &str),
    folder: &Path,
    progress: impl Fn(u64),
) -> Result<()> {
    let url_at = |revision: &str| {
        format!(
            "{}/{REPOSITORY}/resolve/{revision}/{path}",
            hub.trim_end_matches('/')
        )
    };
    let mut url = url_at(REVISION);
    let mut reply = client.get(&url);
    // Some mirrors hold nothing but `main`. The checksum tells whether that is still the same file.
    if matches!(reply, Err(Refusal::Absent(_))) {
        url = url_at("main");
        reply = client.get(&url);
    }
    let failed = |cause: &dyn std::fmt::Display| {
        Code::Network.because(
            format!("cannot download {url}{}: {cause}", client.route(&url)),
            "try again, or fetch the model's folder another way and name it",
        )
    };
    let mut body = reply.map_err(|refusal| failed(&refusal))?.take(size + 1);
    let mut file = File::create(folder.join(Path::new(path).file_name().unwrap_or_default()))?;
    let (mut hasher, mut buffer, mut received) = (Sha256::new(), vec![0; 64 << 10], 0);
    while let length @ 1.. = body.read(&mut buffer).map_err(|error| failed(&error))? {
        hasher.update(&buffer[..length]);
        file.write_all(&buffer[..length])
            .context("cannot save the model")?;
        received += length as u64;
        progress(received);
    }
    let found: String = hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    if found == checksum {
        Ok(())
    } else {
        Err(failed(&"its checksum is not the expected one"))
    }
}
