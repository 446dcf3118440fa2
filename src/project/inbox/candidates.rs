//! The candidates of `learn` that someone has dealt with, by writing them down or dismissing them.
//!
//! Each is an empty file named for its id, so writers need no lock, and none can undo another's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};

use super::Inbox;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::{BASE32, clip};

const FOLDER: &str = "settled";
const ID_LENGTH: usize = 8;

impl Inbox<'_> {
    pub fn settled_candidates(&self) -> Result<BTreeSet<String>> {
        let folder = self.root.join(FOLDER);
        match ids_in(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(BTreeSet::new()),
            ids => ids.with_context(|| format!("cannot read {}", folder.display())),
        }
    }

    pub fn settle_candidates(&self, ids: &[String]) -> Result<()> {
        must_be_candidate_ids(ids)?;
        let folder = self.root.join(FOLDER);
        for id in ids {
            mark(&folder, id).with_context(|| format!("cannot write in {}", folder.display()))?;
        }
        Ok(())
    }
}

pub fn must_be_candidate_ids(ids: &[String]) -> Result<()> {
    match ids.iter().find(|id| !is_candidate_id(id)) {
        None => Ok(()),
        Some(other) => Err(Code::Invalid.because(
            format!("`{}` is not the id of a candidate", clip(other, 100)),
            remedy![
                format!("give all {ID_LENGTH} characters, as "),
                Command::memory("learn"),
                " prints them"
            ],
        )),
    }
}

fn is_candidate_id(text: &str) -> bool {
    text.len() == ID_LENGTH && text.bytes().all(|byte| BASE32.contains(&byte))
}

fn ids_in(folder: &Path) -> io::Result<BTreeSet<String>> {
    let mut ids = BTreeSet::new();
    for item in folder.read_dir()? {
        let name = item?.file_name().into_string().ok();
        ids.extend(name.filter(|name| is_candidate_id(name)));
    }
    Ok(ids)
}

fn mark(folder: &Path, id: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    match File::create_new(folder.join(id)) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
