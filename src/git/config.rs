//! Git's settings, and what they say about the user.

use std::path::PathBuf;

use anyhow::Result;

use super::Repo;
use super::command::{answer, answer_unless, git, output};
use super::open::is_in_repository;

impl Repo {
    pub fn config(&self, key: &str) -> Option<String> {
        let value = self.inner.config_snapshot().string(key)?;
        Some(value.to_string())
    }

    /// False unless it is set to true.
    pub fn config_flag(&self, key: &str) -> bool {
        let flag = self.inner.config_snapshot().boolean(key);
        self.or_note_unusable(key, flag).unwrap_or(false)
    }

    pub fn config_number(&self, key: &str) -> Option<i64> {
        let number = self.inner.config_snapshot().integer(key);
        self.or_note_unusable(key, number)
    }

    /// Hooks read these settings, and a typo in one must not stop a commit. It counts as unset.
    fn or_note_unusable<T>(&self, key: &str, parsed: Option<T>) -> Option<T> {
        if parsed.is_none()
            && let Some(value) = self.config(key)
        {
            log::warn!("{key} cannot be `{value}`, and counts as unset");
        }
        parsed
    }

    /// Whether the disk holds symbolic links. If not, git writes a link as a small text file.
    pub fn has_symlinks(&self) -> bool {
        self.inner.config_snapshot().boolean("core.symlinks") != Some(false)
    }

    /// Sets or removes a setting of this clone.
    pub fn set_config(&self, key: &str, value: Option<&str>) -> Result<()> {
        if let Some(value) = value {
            self.run(["config", "--local", "--", key, value])?;
        } else if self.ask(["config", "--local", "--get", key])?.is_some() {
            self.run(["config", "--local", "--unset-all", key])?;
        }
        Ok(())
    }

    /// Where git looks for hooks, which gix does not know.
    pub fn hooks_dir(&self) -> Result<PathBuf> {
        let line = self.run(["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?;
        Ok(line.trim_end_matches('\n').into())
    }

    /// The user's choice of a program, such as `GIT_EDITOR`, as a line for the shell.
    pub fn program(&self, variable: &str) -> Result<Option<String>> {
        // Git 2.39 says so when there is no editor. Later ones exit with 1.
        let line = answer_unless(self.git().args(["var", variable]), "Terminal is dumb")?;
        Ok(match line.as_deref().map(str::trim) {
            None | Some("") => None,
            Some(program) => Some(program.to_owned()),
        })
    }

    /// The command with which git opens a web page, if the user has told git of a browser.
    pub fn browser(&self) -> Option<std::process::Command> {
        self.config("web.browser")?;
        let mut command = self.git();
        command.arg("web--browse");
        Some(command)
    }

    /// The name that git would give a commit's author, for an `author` key. It is never an
    /// address, since entries are published.
    pub fn user_name(&self) -> String {
        let names = self.identities("GIT_AUTHOR_NAME", "name");
        let name = names.iter().find(|name| !name.trim().is_empty());
        without_address(name.map_or("", String::as_str))
    }

    /// Whether the user is a commit's author.
    pub fn is_own(&self, commit: &super::Commit) -> bool {
        let emails = self.identities("GIT_AUTHOR_EMAIL", "email");
        let is_authors = |email: &String| email.eq_ignore_ascii_case(&commit.email);
        emails.iter().any(is_authors) || commit.author == self.user_name()
    }

    /// The user's names or addresses, in the order in which git looks for them.
    fn identities(&self, variable: &str, key: &str) -> Vec<String> {
        let mut found = Vec::new();
        found.extend(std::env::var_os(variable).map(|set| set.to_string_lossy().into_owned()));
        found.extend(self.config(&format!("author.{key}")));
        found.extend(self.config(&format!("user.{key}")));
        found
    }
}

/// A setting that names a path, also where there is no repository.
pub fn path_setting(key: &str) -> Result<Option<PathBuf>> {
    let line = answer(git().args(["config", "--type=path", "--get", key]))?;
    Ok(line.map(|path| path.trim_end_matches('\n').into()))
}

/// Sets it in this clone's config, or in the user's if `everywhere` or outside a repository.
pub fn set_setting(key: &str, value: &str, everywhere: bool) -> Result<()> {
    let file = if !everywhere && is_in_repository(git())? {
        "--local"
    } else {
        "--global"
    };
    output(git().args(["config", file, "--", key, value]))?;
    Ok(())
}

/// A person's name without e-mail addresses. If that leaves nothing, what stands before the `@`.
pub fn without_address(name: &str) -> String {
    let mut words: Vec<&str> = name.split_whitespace().collect();
    words.retain(|word| !word.contains('@'));
    if !words.is_empty() {
        return words.join(" ");
    }
    let local_part = name.split('@').next().unwrap_or(name);
    match local_part.trim_matches(['<', ' ']) {
        "" => "unknown".to_owned(),
        local_part => local_part.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_never_keeps_an_address() {
        assert_eq!(
            without_address("Test  User <user@example.com>"),
            "Test User"
        );
        assert_eq!(without_address("<user@example.com>"), "user");
        assert_eq!(without_address(" "), "unknown");
    }
}
