//! Pull requests, as a forge merges them into the bare `origin`.

use super::Repo;

#[derive(Clone, Copy, Debug)]
pub enum Merge {
    Squash,
    Rebase,
    Commit,
}

impl Merge {
    pub const ALL: [Merge; 3] = [Merge::Squash, Merge::Rebase, Merge::Commit];
}

impl Repo {
    /// Begins a branch at the newest `main` of `origin`.
    pub fn branch_off(&self, name: &str) {
        self.git(&["fetch", "-q"]);
        self.git(&["switch", "-q", "--no-track", "-c", name, "origin/main"]);
    }

    pub fn push(&self) {
        self.git(&["push", "-q"]);
    }

    pub fn pull_main(&self) {
        self.git(&["switch", "-q", "main"]);
        self.git(&["pull", "-q", "--ff-only", "origin", "main"]);
    }

    /// Merges a pushed branch in a clone that has no hooks and no `git memory`, and fails the test
    /// on a conflict. The branch is left in place, as many teams leave it.
    #[track_caller]
    pub fn land(&self, branch: &str, how: Merge) {
        let forge = self.forge();
        let theirs = format!("origin/{branch}");
        match how {
            Merge::Squash => {
                forge.git(&["merge", "-q", "--squash", &theirs]);
                let author = forge.git(&["log", "-1", "--format=--author=%an <%ae>", &theirs]);
                let subject = format!("Merge {branch} (#1)");
                forge.git(&["commit", "-q", author.trim(), "-m", &subject]);
            }
            Merge::Rebase => {
                forge.git(&["switch", "-q", "--detach", &theirs]);
                forge.git(&["rebase", "-q", "--force-rebase", "origin/main"]);
            }
            Merge::Commit => {
                forge.git(&["merge", "-q", "--no-ff", "--no-edit", &theirs]);
            }
        }
        forge.git(&["push", "-q", "origin", "HEAD:refs/heads/main"]);
    }

    /// The forge's own clone, at the newest `main`.
    pub fn forge(&self) -> Repo {
        if !self.beside("forge").exists(".git") {
            self.teammate("forge", &[]);
        }
        let forge = self.beside("forge").without_binary();
        forge.git(&["fetch", "-q"]);
        forge.git(&["switch", "-q", "--detach", "origin/main"]);
        forge
    }
}
