//! Repositories in a temporary home, with nothing of the machine's settings and a clock that ticks once a command.

mod cases;
pub mod formatters;
pub mod server;
pub mod terminal;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use serde_json::Value;

pub use cases::for_any;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-memory");
/// 2026-01-05T10:00:00Z.
const START: i64 = 1_767_607_200;

struct World {
    folder: tempfile::TempDir,
    clock: AtomicI64,
}

#[derive(Clone)]
pub struct Repo {
    world: Arc<World>,
    pub root: PathBuf,
    env: BTreeMap<String, OsString>,
    user: Option<u32>,
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Repo {
    /// With one commit.
    pub fn new() -> Repo {
        let repo = Repo::empty(&[]);
        repo.commit_file("src/lib.rs", "fn main() {}\n", "Begin");
        repo
    }

    pub fn empty(init_flags: &[&str]) -> Repo {
        let world = Arc::new(World {
            folder: tempfile::tempdir().unwrap(),
            clock: AtomicI64::new(START),
        });
        let top = world.folder.path().canonicalize().unwrap();
        let config = "[user]\nname = Test User\nemail = user@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n\
                      [maintenance]\nauto = false\n[protocol \"file\"]\nallow = always\n[safe]\ndirectory = *\n";
        write(&top.join("home/.gitconfig"), config.as_bytes());
        let env = [
            ("HOME", top.join("home").into_os_string()),
            ("PATH", search_path(true)),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("GIT_CEILING_DIRECTORIES", top.clone().into()),
            ("LANG", "C.UTF-8".into()),
            ("TZ", "UTC".into()),
        ];
        let repo = Repo {
            world,
            root: top.join("project"),
            env: env.map(|(name, value)| (name.to_owned(), value)).into(),
            user: None,
        };
        fs::create_dir(&repo.root).unwrap();
        repo.git(&[&["init", "-q"], init_flags].concat());
        repo
    }

    /// With `main` pushed to a bare `origin`.
    pub fn with_remote() -> Repo {
        let repo = Repo::new();
        repo.add_remote();
        repo
    }

    pub fn add_remote(&self) {
        self.git(&["clone", "-q", "--bare", ".", "../origin.git"]);
        self.git(&[
            "remote",
            "add",
            "origin",
            &format!("file://{}", self.beside("origin.git").root.display()),
        ]);
        self.git(&["fetch", "-q"]);
        self.git(&["config", "push.default", "current"]);
    }

    /// A clone of `origin` that belongs to the user of this name.
    pub fn teammate(&self, name: &str, flags: &[&str]) -> Repo {
        let (url, clone) = (
            self.git(&["remote", "get-url", "origin"]),
            self.beside(name),
        );
        self.git(
            &[
                &["clone", "-q"],
                flags,
                &[url.trim(), clone.root.to_str().unwrap()],
            ]
            .concat(),
        );
        clone.git(&["config", "user.name", name]);
        clone.git(&["config", "user.email", &format!("{name}@example.com")]);
        clone.git(&["config", "push.default", "current"]);
        clone
    }

    /// Another folder of the same world.
    pub fn beside(&self, name: &str) -> Repo {
        Repo {
            root: self.world.folder.path().canonicalize().unwrap().join(name),
            ..self.clone()
        }
    }

    pub fn inside(&self, folder: &str) -> Repo {
        Repo {
            root: self.root.join(folder),
            ..self.clone()
        }
    }

    pub fn with_env(&self, name: &str, value: impl Into<OsString>) -> Repo {
        let mut repo = self.clone();
        repo.env.insert(name.to_owned(), value.into());
        repo
    }

    /// With the programs in this folder before all others.
    pub fn with_programs_from(&self, folder: impl Into<OsString>) -> Repo {
        self.with_env(
            "PATH",
            [folder.into(), self.env["PATH"].clone()].join(":".as_ref()),
        )
    }

    pub fn without_binary(&self) -> Repo {
        let folders = std::env::split_paths(&self.env["PATH"])
            .filter(|folder| !folder.join("git-memory").exists());
        self.with_env("PATH", std::env::join_paths(folders).unwrap())
    }

    /// As a user who may write to everything but these folders. Root may write anywhere, so it becomes `nobody`.
    pub fn unprivileged(&self, read_only: &[&str]) -> Repo {
        let (bin, user) = (
            self.beside("bin").root,
            rustix::process::geteuid().is_root().then_some(65534),
        );
        fs::create_dir_all(&bin).unwrap();
        self.run("cp", &[BINARY, bin.to_str().unwrap()], b"").ok();
        self.run("chmod", &["-R", "a+rwX", ".."], b"").ok();
        self.run("chmod", &[&["-R", "a-w"], read_only].concat(), b"")
            .ok();
        let path = [bin.into_os_string(), search_path(false)].join(":".as_ref());
        Repo {
            user,
            ..self.with_env("PATH", path)
        }
    }

    pub fn wait_days(&self, days: i64) {
        self.world
            .clock
            .fetch_add(days * 24 * 60 * 60, Ordering::Relaxed);
    }

    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let now = self.world.clock.fetch_add(10, Ordering::Relaxed);
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(&self.root)
            .env_clear()
            .stdin(Stdio::null());
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        let stamp = chrono::DateTime::from_timestamp(now, 0)
            .unwrap()
            .to_rfc3339();
        command
            .envs(
                ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE", "GIT_MEMORY_NOW"]
                    .map(|name| (name, &stamp)),
            )
            .envs(&self.env);
        command
    }

    pub fn run(&self, program: &str, args: &[&str], stdin: &[u8]) -> Output {
        let mut command = self.command(program, args);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let done = std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(stdin));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let output = Output {
            status: done.status.code().unwrap_or(-1),
            stdout: text(&done.stdout),
            stderr: text(&done.stderr),
        };
        assert!(
            !output.stderr.contains("panicked at"),
            "{args:?}: {}",
            output.stderr
        );
        output
    }

    pub fn try_git(&self, args: &[&str]) -> Output {
        self.run("git", args, b"")
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args).ok().stdout
    }

    pub fn try_memory(&self, args: &[&str]) -> Output {
        self.try_git(&[&["memory"], args].concat())
    }

    #[track_caller]
    pub fn memory(&self, args: &[&str]) -> String {
        self.try_memory(args).ok().stdout
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.memory(&[&["--json"], args].concat())).unwrap()
    }

    /// The error of a command that must fail with this code.
    #[track_caller]
    pub fn error(&self, code: &str, args: &[&str]) -> String {
        let output = self.try_memory(&[&["--json"], args].concat());
        let error = &serde_json::from_str::<Value>(&output.stdout).unwrap()["error"];
        let status = [("usage", 2), ("needs_approval", 4)]
            .iter()
            .find(|known| known.0 == code)
            .map_or(3, |known| known.1);
        assert_eq!(
            (error["code"].as_str(), output.status),
            (Some(code), status),
            "{args:?}: {output:?}"
        );
        assert!(!text(&error["hint"]).is_empty());
        format!("{}\n{}", text(&error["message"]), text(&error["hint"]))
    }

    /// Pastes the last command that a message gives between backticks into a shell.
    #[track_caller]
    pub fn follow_hint(&self, message: &str) {
        let command = message
            .rsplit('`')
            .nth(1)
            .unwrap_or_else(|| panic!("no command in {message}"));
        self.run("sh", &["-c", command], b"").ok();
    }

    /// Returns the new entry's id.
    #[track_caller]
    pub fn remember(&self, title: &str, flags: &[&str]) -> String {
        text(&self.json(&[&["remember"], flags, &["--", title]].concat())["entry"]["id"])
    }

    #[track_caller]
    pub fn entry(&self, name: &str) -> Value {
        self.json(&["show", name])["entry"].take()
    }

    #[track_caller]
    pub fn path_of(&self, name: &str) -> String {
        text(&self.entry(name)["path"])
    }

    /// The state of an entry's first anchor, and where its code is now if that is elsewhere.
    #[track_caller]
    pub fn verdict(&self, name: &str) -> String {
        let anchor = &self.entry(name)["anchors"][0];
        format!(
            "{} {}",
            text(&anchor["state"]),
            anchor["now"].as_str().unwrap_or_default()
        )
        .trim_end()
        .to_owned()
    }

    /// The titles that a listing command gives.
    #[track_caller]
    pub fn titles(&self, args: &[&str]) -> Vec<String> {
        each(&self.json(args)["entries"], "title")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.root.join(path), content.as_ref());
    }

    pub fn write_script(&self, path: &str, content: &str) {
        self.write(path, content);
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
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
        subjects
            .iter()
            .map(|subject| {
                self.commit_file(
                    &format!("src/{}.txt", subject.replace(' ', "-")),
                    subject,
                    subject,
                )
            })
            .collect()
    }

    /// Every file under a folder but git's objects, with its bytes and mode.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, (Vec<u8>, u32)> {
        let (mut found, mut pending) = (BTreeMap::new(), vec![self.root.join(folder)]);
        while let Some(folder) = pending.pop() {
            for path in fs::read_dir(folder)
                .into_iter()
                .flatten()
                .map(|item| item.unwrap().path())
            {
                let metadata = path.symlink_metadata().unwrap();
                if !metadata.is_dir() {
                    found.insert(
                        path.clone(),
                        (
                            fs::read(path).unwrap_or_default(),
                            metadata.permissions().mode(),
                        ),
                    );
                } else if !path.ends_with(".git") {
                    pending.push(path);
                }
            }
        }
        found
    }
}

impl Output {
    #[track_caller]
    pub fn ok(self) -> Output {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Output {
        assert_eq!(self.status, status, "{}", self.all());
        self
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// Assertions on text that show the whole of it when they fail.
pub trait Text {
    fn has(&self, part: &str) -> &str;
    fn lacks(&self, part: &str) -> &str;
}

impl Text for str {
    #[track_caller]
    fn has(&self, part: &str) -> &str {
        assert!(self.contains(part), "expected {part:?} in:\n{self}");
        self
    }

    #[track_caller]
    fn lacks(&self, part: &str) -> &str {
        assert!(!self.contains(part), "did not expect {part:?} in:\n{self}");
        self
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not text"))
        .to_owned()
}

#[track_caller]
pub fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is not a list"))
        .iter()
        .map(|item| text(&item[field]))
        .collect()
}

/// Shaped like a credential, and put together here so that no scanner takes this file for a leak.
pub fn made_up_key() -> String {
    ["ghp", "_", "x7Kq92LmZp4Rt8Vb", "N3cY6wHs1JdF5gA0eUiO"].concat()
}

/// Whether a program is on PATH. If not, the test says that it skips; in CI that is a failure.
pub fn has_program(name: &str) -> bool {
    let found = std::env::split_paths(&search_path(true)).any(|folder| folder.join(name).is_file());
    found || skip(&format!("{name} is not installed"))
}

/// Always false.
pub fn skip(reason: &str) -> bool {
    assert!(std::env::var_os("TEST_REQUIRE_ALL").is_none(), "{reason}");
    // Written past the test runner's capture, so that a plain `cargo test` shows it.
    let _ = writeln!(
        std::io::stderr(),
        "skipping {}: {reason}",
        std::thread::current().name().unwrap_or_default()
    );
    false
}

fn write(file: &Path, content: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

/// `TEST_GIT` names the git to test against. An installed `git-memory` is never the one that is tested.
fn search_path(with_binary: bool) -> OsString {
    let folder_of = |file: &Path| file.parent().unwrap().to_owned();
    let ours = with_binary.then(|| folder_of(Path::new(BINARY)));
    let git = std::env::var_os("TEST_GIT").map(|git| folder_of(Path::new(&git)));
    let inherited: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    let others = git
        .into_iter()
        .chain(inherited)
        .filter(|folder| with_binary || !folder.join("git-memory").exists());
    std::env::join_paths(ours.into_iter().chain(others)).unwrap()
}
