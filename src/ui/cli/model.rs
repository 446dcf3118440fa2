//! `model`.

use anyhow::Result;
use clap::Subcommand;

use super::terminal::Ui;
use crate::base::feature::Feature;
use crate::index::meaning::install;
use crate::ui::environment;

/// Manage the local model that lets recall search by meaning
#[derive(Subcommand)]
pub enum Model {
    /// Download the model (23 MB), or copy a model from a folder
    Install {
        /// A folder with a model's ONNX file and vocabulary; by default, all-MiniLM-L6-v2 is
        /// downloaded from Hugging Face
        #[arg(value_name = "NAME|DIR")]
        source: Option<String>,
    },
    /// Show which model is in use
    Status,
    /// Delete the installed model
    Remove,
}

impl Model {
    pub fn run(self, ui: &mut Ui) -> Result<()> {
        Feature::Model.require()?;
        let settings = &environment::settings()?;
        let status = match self {
            Model::Install { source } => {
                let progress = ui.progress("Downloading", "{bytes}/{total_bytes}");
                install::install(settings, source.as_deref(), progress)?
            }
            Model::Status => install::status(settings)?,
            Model::Remove => {
                let before = install::status(settings)?;
                install::remove(settings)?;
                let after = install::status(settings)?;
                // A folder that the environment names is the user's, and stays.
                if after.path != before.path
                    && let Some(removed) = before.path
                {
                    ui.note(format!("Removed {}.", removed.display()));
                }
                after
            }
        };
        ui.print(&status)
    }
}
