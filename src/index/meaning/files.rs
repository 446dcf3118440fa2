//! Finds a model's files, and tells one model from another.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::stable_digest;

/// A file is recognized by this many samples, spread evenly over it.
const SAMPLES: u64 = 16;
const SAMPLE_BYTES: u64 = 4096;

/// A model's files, in the layout of its hub repository or side by side.
#[derive(Clone, Debug)]
pub struct Files {
    pub folder: PathBuf,
    pub graph: PathBuf,
    pub vocabulary: PathBuf,
}

impl Files {
    pub fn in_folder(folder: &Path) -> Result<Files> {
        Ok(Files {
            graph: find(folder, &["model_quantized.onnx", "model.onnx"])?,
            vocabulary: find(folder, &["vocab.txt", "tokenizer.json"])?,
            folder: folder.to_owned(),
        })
    }

    /// Tells one model's vectors from another's, without reading all of it.
    pub fn identity(&self) -> Result<u64> {
        let sample = |file: &Path| {
            size_and_samples(file).with_context(|| format!("cannot read {}", file.display()))
        };
        Ok(stable_digest(&[
            &sample(&self.graph)?,
            &sample(&self.vocabulary)?,
        ]))
    }
}

fn find(folder: &Path, names: &[&str]) -> Result<PathBuf> {
    for name in names {
        for file in [folder.join(name), folder.join("onnx").join(name)] {
            if file.is_file() {
                return Ok(file);
            }
        }
    }
    Err(unusable(
        folder,
        format!("it has no {}", names.join(" or ")),
    ))
}

fn size_and_samples(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut file = std::fs::File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = size.to_le_bytes().to_vec();
    for index in 0..SAMPLES {
        file.seek(SeekFrom::Start(size / SAMPLES * index))?;
        (&file).take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

pub fn unusable(folder: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    let install = Command::memory("model install");
    Code::Invalid.because(
        format!("the model in {} cannot be used: {cause}", folder.display()),
        remedy!["run ", install, ", or check GIT_MEMORY_MODEL"],
    )
}
