//! Repositories in a temporary home, with nothing of the machine's settings and a clock that ticks
//! once a command.

mod cases;
pub mod console;
mod files;
mod forge;
pub mod formatters;
mod memory;
mod output;
#[cfg(unix)]
mod pty;
pub mod server;
pub mod system;
pub mod terminal;
pub mod transcript;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

pub use cases::for_any;
pub use forge::Merge;
pub use output::{Output, Text, each, text};
pub use system::symlink;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-memory");
/// 2026-01-05T10:00:00Z.
const START: i64 = 1_767_607_200;
const NOBODY: u32 = 65534;
const GIT_CONFIG: &str = r#"[user]
name = Test User
email = user@example.com
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
[protocol "file"]
allow = always
[safe]
directory = *
"#;

/// The folder and the clock that a test's repositories share.
struct World {
    _folder: tempfile::TempDir,
    /// That folder as git spells it: with links followed, as from /var to /private/var on macOS, and
    /// without the `\\?\` that Windows puts before such a path.
    top: PathBuf,
    clock: AtomicI64,
}

/// A folder to run commands in, with the environment and the user to run them as.
#[derive(Clone)]
pub struct Repo {
    world: Arc<World>,
    pub root: PathBuf,
    env: BTreeMap<String, OsString>,
    #[cfg_attr(windows, expect(dead_code, reason = "only Unix changes the user"))]
    user: Option<u32>,
}

impl Repo {
    /// With one commit.
    pub fn new() -> Repo {
        let repo = Repo::empty(&[]);
        repo.commit_file("src/lib.rs", "fn main() {}\n", "Begin");
        repo
    }

    pub fn empty(init_flags: &[&str]) -> Repo {
        let folder = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        let world = Arc::new(World {
            _folder: folder,
            top: top.clone(),
            clock: AtomicI64::new(START),
        });
        let home = top.join("home");
        let config = [GIT_CONFIG, system::GIT_CONFIG].concat();
        files::write(&home.join(".gitconfig"), config.as_bytes());
        let env = system::variables(&home).into_iter().chain([
            ("PATH", path_with_binary()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("GIT_CEILING_DIRECTORIES", top.clone().into()),
            ("LANG", "C.UTF-8".into()),
            ("TZ", "UTC".into()),
        ]);
        let repo = Repo {
            world,
            root: top.join("project"),
            env: env.map(|(name, value)| (name.to_owned(), value)).collect(),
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
            &system::file_url(&self.beside("origin.git").root),
        ]);
        self.git(&["fetch", "-q"]);
        self.git(&["config", "push.default", "current"]);
    }

    /// A clone of `origin` that belongs to the user of this name.
    pub fn teammate(&self, name: &str, flags: &[&str]) -> Repo {
        let url = self.git(&["remote", "get-url", "origin"]);
        let clone = self.beside(name);
        let places = [url.trim(), clone.root.to_str().unwrap()];
        self.git(&[&["clone", "-q"], flags, &places].concat());
        clone.git(&["config", "user.name", name]);
        clone.git(&["config", "user.email", &format!("{name}@example.com")]);
        clone.git(&["config", "push.default", "current"]);
        clone
    }

    /// Another folder of the same world.
    pub fn beside(&self, name: &str) -> Repo {
        Repo {
            root: self.world.top.join(name),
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
        let mut folders = vec![PathBuf::from(folder.into())];
        folders.extend(std::env::split_paths(&self.env["PATH"]));
        self.with_env("PATH", std::env::join_paths(folders).unwrap())
    }

    pub fn without_binary(&self) -> Repo {
        let folders = std::env::split_paths(&self.env["PATH"])
            .filter(|folder| !system::holds_program(folder, "git-memory"));
        self.with_env("PATH", std::env::join_paths(folders).unwrap())
    }

    /// As a user who may write to everything but these folders. Root may write anywhere, so it
    /// becomes `nobody`.
    pub fn unprivileged(&self, read_only: &[&str]) -> Repo {
        if cfg!(windows) {
            panic!("this test needs Unix permissions, so Windows must ignore it");
        }
        let user = system::is_root().then_some(NOBODY);
        // That user may not be able to reach the build's folder.
        let bin = self.beside("bin").root;
        fs::create_dir_all(&bin).unwrap();
        self.run("cp", &[BINARY, bin.to_str().unwrap()], b"").ok();
        self.run("chmod", &["-R", "a+rwX", ".."], b"").ok();
        self.run("chmod", &[&["-R", "a-w"], read_only].concat(), b"")
            .ok();
        Repo {
            user,
            ..self.without_binary().with_programs_from(bin)
        }
    }

    /// The time that the next command will see, in seconds since 1970.
    pub fn now(&self) -> i64 {
        self.world.clock.load(Ordering::Relaxed)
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
        #[cfg(unix)]
        if let Some(user) = self.user {
            use std::os::unix::process::CommandExt;
            command.uid(user).gid(user);
        }
        let stamp = chrono::DateTime::from_timestamp(now, 0)
            .unwrap()
            .to_rfc3339();
        for name in ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE", "GIT_MEMORY_NOW"] {
            command.env(name, &stamp);
        }
        command.envs(&self.env);
        command
    }

    /// Fails the test if the program panics.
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

    /// Runs a line of shell that gets no more than this much memory, and a minute of CPU time.
    /// Only Linux enforces such a limit on memory, so elsewhere the line runs with no limits.
    pub fn run_within(&self, megabytes: usize, line: &str, stdin: &[u8]) -> Output {
        let line = if cfg!(target_os = "linux") {
            format!("ulimit -d {}; ulimit -t 60; {line}", megabytes * 1024)
        } else {
            line.to_owned()
        };
        // Each thread's stack counts, so their number must not depend on the machine.
        self.with_env("RAYON_NUM_THREADS", "2")
            .run("sh", &["-c", &line], stdin)
    }

    pub fn try_git(&self, args: &[&str]) -> Output {
        self.run("git", args, b"")
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args).ok().stdout
    }
}

/// Shaped like a credential, and put together here so that no scanner takes this for a leak.
pub fn made_up_key() -> String {
    ["ghp", "_", "x7Kq92LmZp4Rt8Vb", "N3cY6wHs1JdF5gA0eUiO"].concat()
}

/// Whether a program is on PATH. If not, the test says that it skips; in CI that is a failure.
pub fn has_program(name: &str) -> bool {
    let found = std::env::split_paths(&path_with_binary())
        .any(|folder| system::holds_program(&folder, name));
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

/// The binary that was just built comes before any that is installed.
fn path_with_binary() -> OsString {
    let mut folders = vec![folder_of(Path::new(BINARY))];
    folders.extend(inherited_path());
    std::env::join_paths(folders).unwrap()
}

/// `TEST_GIT` names the git to test against.
fn inherited_path() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(git) = std::env::var_os("TEST_GIT") {
        folders.push(folder_of(Path::new(&git)));
    }
    folders.extend(system::gits_own_tools());
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    folders
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap().to_owned()
}
