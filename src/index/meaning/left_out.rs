//! Takes the place of the runtime and the download in a build without the feature `model`, so that
//! the code which uses them is the same in every build.

use std::path::Path;

use anyhow::Result;

use super::files::Files;
use crate::base::feature::Feature;
use crate::base::settings::Settings;

/// It has no values, since such a build can load no model.
pub enum Model {}

impl Model {
    pub fn load(_: &Files) -> Result<Model> {
        Err(Feature::Model.missing())
    }

    pub fn embed(&self, _: &str) -> Result<Vec<f32>> {
        match *self {}
    }

    pub fn embed_entries(&self, _: &[(&str, &str)]) -> Result<Vec<Vec<Vec<f32>>>> {
        match *self {}
    }
}

pub fn download_model(_: &Settings, _: &Path, _: impl Fn(u64, u64)) -> Result<()> {
    Err(Feature::Model.missing())
}
