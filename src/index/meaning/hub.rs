//! Fetches our model's files from the hub, and checks them.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::REPOSITORY;
use super::download::{Client, Refusal};
use crate::base::error::Code;
use crate::base::settings::Settings;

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

pub fn download_model(settings: &Settings, to: &Path, progress: impl Fn(u64, u64)) -> Result<()> {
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
