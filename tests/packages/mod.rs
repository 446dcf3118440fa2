//! The wheel, the npm packages and the archive, each installed as a user would, with no Rust on PATH.
//!
//! They are packed once, around the binary under test. To try and to time those of a release, name
//! their folder in `TEST_PACKAGES`.

mod jobs;
mod npm;
mod script;
mod wheel;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Instant;

use serde_json::json;

use crate::harness::server::serve;
use crate::harness::{BINARY, Output, Repo, Text, has_program};

const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The folder of packages, or nothing if the tools that make them are not installed.
fn packages() -> Option<&'static Path> {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let pack = || {
        if let Some(given) = std::env::var_os("TEST_PACKAGES") {
            return Path::new(&given).canonicalize().unwrap();
        }
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
        let _ = std::fs::remove_dir_all(&folder);
        // A debug build is larger than a release may be.
        let packed = run_packer(&folder, "1000");
        assert!(packed.status.success(), "{packed:?}");
        folder
    };
    has_packing_tools().then(|| FOLDER.get_or_init(pack).as_path())
}

fn has_packing_tools() -> bool {
    has_program("maturin") && has_program("wheel")
}

/// This keeps the real environment, since maturin asks cargo about the crate.
fn run_packer(folder: &Path, megabytes: &str) -> std::process::Output {
    Command::new(format!("{SOURCE}/contrib/package/build.py"))
        .args(["--binary", BINARY, "--max-megabytes", megabytes, "--out"])
        .arg(folder)
        .output()
        .unwrap()
}

/// A project of a user who has neither Rust nor git-memory, and whose `~/.local/bin` is on PATH.
fn newcomer() -> Repo {
    let repo = Repo::with_remote();
    let path = shell(&repo, r#"printf %s "$PATH""#).ok().stdout;
    let folders = std::env::split_paths(&path).filter(|folder| {
        ["cargo", "rustc", "git-memory"]
            .iter()
            .all(|program| !folder.join(program).exists())
    });
    repo.with_env("PATH", std::env::join_paths(folders).unwrap())
        .with_programs_from(repo.beside("home/.local/bin").root)
}

fn shell(repo: &Repo, script: &str) -> Output {
    repo.run("sh", &["-ec", script], b"")
}

/// Runs a command that installs, and says how long it took if the packages are a release's.
#[track_caller]
fn install(repo: &Repo, command: &str) -> String {
    let start = Instant::now();
    let said = shell(repo, command).ok().all();
    if std::env::var_os("TEST_PACKAGES").is_some() {
        let seconds = start.elapsed().as_secs_f64();
        // Written past the test runner's capture.
        let _ = writeln!(std::io::stderr(), "{seconds:5.1} s  {command}");
    }
    said
}

/// Serves the packages as GitHub serves a release, and returns the address of the repository
/// `owner/git-memory`. `alter` may change a file on its way, or withhold it.
fn serve_release(packages: &'static Path, alter: fn(&str, Vec<u8>) -> Option<Vec<u8>>) -> String {
    let release = format!("/owner/git-memory/releases/download/v{VERSION}/");
    let server = serve(move |request| {
        let name = request.target.strip_prefix(&release);
        let file = name.and_then(|name| alter(name, std::fs::read(packages.join(name)).ok()?));
        file.map_or((404, Vec::new()), |bytes| (200, bytes))
    });
    format!("{server}/owner/git-memory")
}

fn intact(_name: &str, bytes: Vec<u8>) -> Option<Vec<u8>> {
    Some(bytes)
}

fn with_damaged_archive(name: &str, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    if name.ends_with(".tar.gz") {
        bytes.push(0);
    }
    Some(bytes)
}

/// Copies the code that the packages were made from, and what installs it.
fn copy_source(repo: &Repo, folder: &str) -> Repo {
    let copy = repo.beside(folder);
    std::fs::create_dir_all(&copy.root).unwrap();
    let script = r#"here=$PWD; cd "$SOURCE"
        cp -R .cargo Cargo.lock Cargo.toml build.rs contrib hooks install.sh src templates "$here""#;
    shell(&copy.with_env("SOURCE", SOURCE), script).ok();
    copy
}

/// Puts other code of the same version in a copy of the source, which cargo builds in a second.
fn change_code(source: &Repo) {
    shell(source, "rm -r src").ok();
    let package = format!("name = \"git-memory\"\nversion = \"{VERSION}\"\n");
    source.write("Cargo.toml", format!("[package]\n{package}"));
    source.write("Cargo.lock", format!("version = 4\n[[package]]\n{package}"));
    source.write("build.rs", "fn main() {}");
    source.write("src/main.rs", r#"fn main() { println!("other code"); }"#);
}

/// With the toolchain's own folder on PATH, which needs no rustup.
fn with_rust(repo: &Repo) -> Repo {
    repo.with_programs_from(Path::new(env!("CARGO")).parent().unwrap())
}

/// A day's work, in which each git hook and an agent's hook has something to say.
fn runs_the_daily_loop(repo: &Repo) {
    repo.memory(&["init"]);
    repo.memory(&["hooks", "install"]);
    repo.git(&["switch", "-qc", "ledger"]);
    repo.commit("Add the memory");
    repo.remember(
        "Main does nothing",
        &["--anchor", "src/lib.rs#main", "--commit"],
    );
    repo.memory(&["recall", "what does main do?"])
        .has("Main does nothing");

    repo.wait_days(1);
    repo.work(&["1", "2", "3", "4", "5"]).has("with no handoff");
    repo.try_git(&["push", "-q"]).ok().all().has("no handoff");
    repo.write(".memory/lesson/broken.md", "---\nid: a: b\n---\n");
    repo.git(&["add", "-A"]);
    repo.try_git(&["commit", "-m", "Break an entry"])
        .exits(1)
        .all()
        .has("broken.md:2");
    repo.git(&["rm", "-qf", ".memory/lesson/broken.md"]);

    repo.memory(&["handoff", "--next", "Decide on retries", "--commit"]);
    repo.memory(&["brief"]).has("Decide on retries");
    let event = json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": repo.root});
    let event = event.to_string();
    repo.run("git", &["memory", "hook", "claude"], event.as_bytes())
        .ok()
        .stdout
        .has("Decide on retries");
}

/// Git hands `--help` to `man`.
fn shows_the_man_page(repo: &Repo) {
    if has_program("man") {
        repo.memory(&["--help"]).has("SYNOPSIS").has("git-memory");
    }
}

#[test]
fn a_package_that_is_too_large_stops_the_build() {
    if has_packing_tools() {
        let folder = tempfile::tempdir().unwrap();
        let packed = run_packer(folder.path(), "1");
        assert!(!packed.status.success());
        String::from_utf8_lossy(&packed.stderr).has("over the limit of 1 MB");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
