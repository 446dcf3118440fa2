//! What the tests do in one way on Linux, and in another on macOS or Windows.

use std::ffi::OsString;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Where the product keeps the brain and the model, from a home.
pub const DATA_FOLDER: &str = if cfg!(windows) {
    "AppData/Roaming/git-memory"
} else if cfg!(target_os = "macos") {
    "Library/Application Support/git-memory"
} else {
    ".local/share/git-memory"
};

/// Git for Windows checks out a link as a plain file unless it is told otherwise.
pub const GIT_CONFIG: &str = if cfg!(windows) {
    "[core]\nsymlinks = true\nlongpaths = true\n"
} else {
    ""
};

/// Without these, a program on Windows cannot open a socket, start another or make a temporary file.
const WINDOWS_VARIABLES: [&str; 6] = [
    "SystemRoot",
    "SystemDrive",
    "ComSpec",
    "PATHEXT",
    "TEMP",
    "TMP",
];

/// The variables that make this folder the user's home, and those that the system cannot do without.
pub fn variables(home: &Path) -> Vec<(&'static str, OsString)> {
    let mut variables = vec![("HOME", home.into())];
    if cfg!(windows) {
        let app_data = home.join("AppData");
        variables.push(("USERPROFILE", home.into()));
        variables.push(("APPDATA", app_data.join("Roaming").into()));
        variables.push(("LOCALAPPDATA", app_data.join("Local").into()));
        for name in WINDOWS_VARIABLES {
            variables.extend(std::env::var_os(name).map(|value| (name, value)));
        }
    }
    variables
}

/// The folder in which Git for Windows keeps `sh`, `cp` and the like. It is seldom on PATH.
pub fn gits_own_tools() -> Option<PathBuf> {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let asked = Command::new("git").arg("--exec-path").output().unwrap();
        let programs = PathBuf::from(String::from_utf8(asked.stdout).unwrap().trim());
        let mut folders = programs.ancestors().map(|top| top.join("usr").join("bin"));
        folders
            .find(|folder| holds_program(folder, "sh"))
            .expect("the tests need the sh of Git for Windows")
    });
    cfg!(windows).then(|| FOLDER.clone())
}

pub fn holds_program(folder: &Path, name: &str) -> bool {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    folder.join(file).is_file()
}

pub fn may_be_in_a_name(character: char) -> bool {
    !(cfg!(windows) && r#"<>:"|?*\"#.contains(character))
}

/// The address by which git reaches a repository on this disk as it would a server.
pub fn file_url(path: &Path) -> String {
    let slashed = path
        .to_str()
        .unwrap()
        .replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", slashed.trim_start_matches('/'))
}

#[cfg(unix)]
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Windows allows this to an administrator, and to everyone in Developer Mode.
#[cfg(windows)]
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    // A link whose target has forward slashes leads nowhere, so the target is spelled again.
    let target: PathBuf = target.as_ref().components().collect();
    let folder = link.as_ref().parent().unwrap();
    if folder.join(&target).is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}

#[cfg(unix)]
pub fn make_executable(file: &Path) {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
}

/// Git and its `sh` run any file that begins with `#!`.
#[cfg(windows)]
pub fn make_executable(_: &Path) {}

#[cfg(unix)]
pub fn mode(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata)
}

/// A file here has only the owner's bits, since its folder decides what others may do.
#[cfg(windows)]
pub fn mode(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() {
        0o400
    } else {
        0o600
    }
}

#[cfg(unix)]
pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(windows)]
pub fn is_root() -> bool {
    false
}
