//! The work tree's files, and commits of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Repo, Text, system};

impl Repo {
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.root.join(path), content.as_ref());
    }

    pub fn write_script(&self, path: &str, content: &str) {
        self.write(path, content);
        system::make_executable(&self.root.join(path));
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        self.write(path, self.read(path).has(old).replace(old, new));
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// Commits everything, and returns what git and its hooks said.
    #[track_caller]
    pub fn commit(&self, message: &str) -> String {
        self.git(&["add", "-A"]);
        self.try_git(&["commit", "-q", "--allow-empty", "-m", message])
            .ok()
            .all()
    }

    #[track_caller]
    pub fn commit_file(&self, path: &str, content: &str, message: &str) -> String {
        self.write(path, content);
        self.commit(message)
    }

    /// One commit a subject, each adding a file.
    pub fn work(&self, subjects: &[&str]) -> String {
        let mut said = String::new();
        for subject in subjects {
            let name = subject.replace(|c| c == ' ' || !system::may_be_in_a_name(c), "-");
            let path = format!("src/{name}.txt");
            said += &self.commit_file(&path, subject, subject);
        }
        said
    }

    /// Every file under a folder but git's own, with its bytes and mode. A folder that does not
    /// exist has none.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, (Vec<u8>, u32)> {
        let mut found = BTreeMap::new();
        let mut pending = vec![self.root.join(folder)];
        while let Some(folder) = pending.pop() {
            let Ok(items) = fs::read_dir(folder) else {
                continue;
            };
            for item in items {
                let path = item.unwrap().path();
                let metadata = path.symlink_metadata().unwrap();
                if !metadata.is_dir() {
                    // A link may lead to a folder, or nowhere.
                    let bytes = fs::read(&path).unwrap_or_default();
                    found.insert(path, (bytes, system::mode(&metadata)));
                } else if !path.ends_with(".git") {
                    pending.push(path);
                }
            }
        }
        found
    }
}

pub fn write(file: &Path, content: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}
