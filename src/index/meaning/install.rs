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
const DOWNLOADS: [Download; 2] = [
    Download {
        path: "vocab.txt",
        size: 231_508,
        sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    },
    Download {
        path: "onnx/model_quantized.onnx",
        size: 22_972_370,
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
];

struct Download {
    path: &'static str,
    size: u64,
    sha256: &'static str,
}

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

fn download_model(settings: &Settings, to: &Path, progress: impl Fn(u64, u64)) -> Result<()> {
    let client = Client::new(settings.proxy.as_ref())?;
    let total = DOWNLOADS.iter().map(|download| download.size).sum();
    let mut done = 0;
    for download in &DOWNLOADS {
        let report = |bytes| progress(done + bytes, total);
        fetch(&client, &settings.model_hub, download, to, report)?;
        done += download.size;
    }
    Ok(())
}

fn fetch(
    client: &Client,
    hub: &str,
    &Download { path, size, sha256 }: &Download,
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
    if found == sha256 {
        Ok(())
    } else {
        Err(failed(&"its checksum is not the expected one"))
    }
}
