//! Staging and committing, which only git itself should do.

use anyhow::Result;

use super::command::{git, output};
use super::{Oid, Repo};

/// A command line has a limit, and git compares each path with each file.
const PATHS_PER_COMMAND: usize = 200;

impl Repo {
    /// Stages these files, even if a rule of `.gitignore` matches them or a folder above them.
    pub fn stage(&self, files: &[String]) -> Result<()> {
        for some in files.chunks(PATHS_PER_COMMAND) {
            let mut add = self.git();
            add.args(["add", "--force"]);
            if self.is_sparse() {
                add.arg("--sparse");
            }
            output(add.arg("--").args(some))?;
        }
        Ok(())
    }

    /// Makes the index hold what `HEAD` does under a folder.
    pub fn unstage(&self, folder: &str) -> Result<()> {
        self.run(["reset", "--quiet", "--", folder])?;
        Ok(())
    }

    /// Commits these paths, and leaves whatever else is staged as it was.
    pub fn commit_only(&self, paths: &[String], message: &str) -> Result<Option<Oid>> {
        // The user's hooks run under this commit, and must not inherit the settings of `self.git`.
        let mut commit = git();
        commit
            .current_dir(&self.root)
            .args(["commit", "--quiet", "--only", "-m", message, "--"])
            .args(paths);
        output(&mut commit)?;
        self.reread_references()?;
        Ok(self.head())
    }
}
