//! What `.gitignore` keeps out of commits.

use std::io::Write;
use std::process::Stdio;

use anyhow::{Context, Result};

use super::Repo;
use super::command::failure;

/// An untracked path that `git add` passes over.
#[derive(Clone, Debug)]
pub struct Ignored {
    pub path: String,
    pub pattern: String,
    /// The file that holds the pattern.
    pub source: String,
    pub line: String,
}

impl Repo {
    /// Those of the paths that git ignores. They need not exist.
    pub fn ignored(&self, paths: &[String]) -> Result<Vec<Ignored>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let mut command = self.git();
        // It takes paths literally anyway, and refuses to be told so.
        command.args([
            "--no-literal-pathspecs",
            "check-ignore",
            "-z",
            "--verbose",
            "--stdin",
        ]);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().context("could not start git")?;
        let mut input = child.stdin.take().context("could not start git")?;
        let listed: String = paths.iter().map(|path| format!("./{path}\0")).collect();
        // Git answers while it reads, so a long list would fill both pipes. If it stops reading, its status says why.
        let done = std::thread::scope(|scope| {
            scope.spawn(move || input.write_all(listed.as_bytes()));
            child.wait_with_output()
        })?;
        // It exits 1 when nothing is ignored.
        if !matches!(done.status.code(), Some(0 | 1)) {
            return Err(failure(&command, &done));
        }
        let answer = String::from_utf8_lossy(&done.stdout);
        let fields: Vec<&str> = answer.split('\0').collect();
        let mut ignored = Vec::new();
        for &[source, line, pattern, path] in fields.as_chunks().0 {
            if !pattern.starts_with('!') {
                let path = path.trim_start_matches("./").to_owned();
                ignored.push(Ignored {
                    path,
                    pattern: pattern.into(),
                    source: source.into(),
                    line: line.into(),
                });
            }
        }
        Ok(ignored)
    }

    /// The untracked files under a folder that git ignores.
    pub fn ignored_files(&self, folder: &str) -> Result<Vec<String>> {
        let listed = self.run([
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--",
            folder,
        ])?;
        Ok(listed.split_terminator('\0').map(str::to_owned).collect())
    }
}

impl Ignored {
    /// Such as "`*.log` in .gitignore, line 3".
    pub fn rule(&self) -> String {
        format!("`{}` in {}, line {}", self.pattern, self.source, self.line)
    }
}
