//! The brain for someone who stands in no repository. It is one itself, so it is opened as the
//! project.

use anyhow::Result;

use super::link::current;
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::base::settings::Settings;
use crate::project::Project;

/// Returns the brain's path if it had to be created.
pub fn create_if_missing(settings: &Settings) -> Result<Option<String>> {
    current(settings)?.create_if_missing()
}

pub fn open(settings: &Settings) -> Result<Project> {
    let brain = current(settings)?;
    // The config of the repository that is opened must not name another.
    let settings = Settings {
        brain: Some(brain.path.clone()),
        ..settings.clone()
    };
    Project::open(&brain.path, settings).map_err(|error| match Failure::of(&error) {
        cause if cause.code == Code::NoRepository => cause.code.because(
            format!("cannot open the brain: {}", cause.message),
            remedy![
                "run this in a project, or run ",
                Command::memory("brain init")
            ],
        ),
        _ => error,
    })
}
