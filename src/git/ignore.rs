//! What `.gitignore` keeps out of commits.

use std::path::PathBuf;

use anyhow::Result;

use super::Repo;
use super::command::{answer_in, fields, finish};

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
        let input: String = paths.iter().map(|path| format!("./{path}\0")).collect();
        let done = finish(&mut command, Some(&input))?;
        let Some(matches) = answer_in(&command, &done)? else {
            return Ok(Vec::new());
        };
        let mut ignored = Vec::new();
        for [source, line, pattern, path] in fields(&matches).as_chunks().0 {
            // Git also reports the patterns that bring a path back.
            if !pattern.starts_with('!') {
                ignored.push(Ignored {
                    path: path.trim_start_matches("./").to_owned(),
                    pattern: pattern.clone(),
                    source: source.clone(),
                    line: line.clone(),
                });
            }
        }
        Ok(ignored)
    }

    /// The files of patterns outside the work tree: this clone's own, and the user's.
    pub fn outer_ignore_files(&self) -> [Option<PathBuf>; 2] {
        let variable = |name| {
            std::env::var_os(name)
                .filter(|it| !it.is_empty())
                .map(PathBuf::from)
        };
        let users = match self.config("core.excludesFile") {
            Some(path) => match path.strip_prefix("~/") {
                Some(below) => variable("HOME").map(|home| home.join(below)),
                None => Some(self.root().join(path)),
            },
            None => variable("XDG_CONFIG_HOME")
                .or_else(|| Some(variable("HOME")?.join(".config")))
                .map(|config| config.join("git/ignore")),
        };
        [Some(self.common_dir().join("info/exclude")), users]
    }

    /// The folders in which git ignores whatever may come, each with a slash at its end.
    pub fn ignored_folders(&self) -> Result<Vec<String>> {
        let options = ["--others", "--ignored", "--exclude-standard", "--directory"];
        let mut listed = fields(&self.run([&["ls-files", "-z"], &options[..]].concat())?);
        listed.retain(|path| path.ends_with('/'));
        // That list also has the folders whose present files all happen to be ignored.
        let ignored = self.ignored(&listed)?;
        Ok(ignored.into_iter().map(|ignored| ignored.path).collect())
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
        Ok(fields(&listed))
    }
}

impl Ignored {
    /// Such as "`*.log` in .gitignore, line 3".
    pub fn rule(&self) -> String {
        format!("`{}` in {}, line {}", self.pattern, self.source, self.line)
    }
}
