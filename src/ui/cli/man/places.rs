//! Where man looks for pages, and which of those folders `init` may write to.
//!
//! For each folder `PREFIX/bin` on PATH, man looks in `PREFIX/share/man`. So what counts is the
//! folder through which git finds us, which often holds only a link, and not where the binary lies.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::files::is_executable;
use crate::base::settings::Settings;

/// The folders in which package managers keep what they installed.
const PACKAGE_FOLDERS: [&str; 2] = ["node_modules", "Cellar"];
const SYSTEM_PACKAGE_FOLDERS: [&str; 3] = ["/nix", "/gnu", "/snap"];
/// What marks a prefix as a Python or conda environment.
const ENVIRONMENT_SIGNS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

/// The folder on PATH through which git finds this program, if it does.
pub fn folder_on_path(settings: &Settings) -> Option<&Path> {
    let name = format!("git-memory{}", env::consts::EXE_SUFFIX);
    let mut folders = settings.path.iter();
    let folder = folders.find(|folder| is_executable(&folder.join(&name)))?;
    // Git sets this for the commands that it starts. What it found may be a script that started us.
    let was_started_by_git = env::var_os("GIT_EXEC_PATH").is_some();
    let is_us = was_started_by_git
        || env::current_exe().is_ok_and(|binary| is_same(&binary, &folder.join(&name)));
    (is_us && folder.is_absolute()).then_some(folder)
}

/// Where man looks for the pages of the programs in a folder.
pub fn beside(programs: &Path) -> PathBuf {
    programs.parent().unwrap_or(programs).join("share/man/man1")
}

/// The user's own folder of pages, if man has a reason to look there.
pub fn in_home(settings: &Settings) -> Option<PathBuf> {
    let prefix = settings.home.as_ref()?.join(".local");
    let manpath = env::var_os("MANPATH").unwrap_or_default();
    let is_searched = settings.path.contains(&prefix.join("bin"))
        || env::split_paths(&manpath).any(|folder| folder == prefix.join("share/man"));
    is_searched.then(|| beside(&prefix.join("bin")))
}

/// The folders that may be written to unasked, the best first.
pub fn for_a_guest(settings: &Settings) -> Vec<PathBuf> {
    let Some(programs) = folder_on_path(settings) else {
        return Vec::new();
    };
    let mut folders = Vec::new();
    if programs == Path::new("/usr/bin") || programs == Path::new("/bin") {
        // /usr/share/man belongs to the system's packages.
        folders.push(beside(Path::new("/usr/local/bin")));
    } else if !is_managed(programs) && !is_among_own_files(programs, settings) {
        folders.push(beside(programs));
    }
    folders.extend(in_home(settings));
    folders.dedup();
    folders
}

/// Whether a build tool or a package manager owns what is around this folder of programs.
fn is_managed(programs: &Path) -> bool {
    let real = resolved(programs);
    let is_package_folder = |folder: &Path| {
        PACKAGE_FOLDERS.iter().any(|name| folder.ends_with(name))
            || SYSTEM_PACKAGE_FOLDERS.iter().any(|name| folder == Path::new(name))
            // Cargo and other tools mark their build folders and caches in this way.
            || folder.join("CACHEDIR.TAG").exists()
    };
    let is_environment =
        |prefix: &Path| ENVIRONMENT_SIGNS.iter().any(|it| prefix.join(it).exists());
    let link_target = resolved(&programs.join("git-memory"));
    let is_from_homebrew = link_target.ancestors().any(|it| it.ends_with("Cellar"));
    // Other names are those of build folders, such as `release`, and of version managers' `shims`.
    !programs.ends_with("bin")
        || real.ancestors().any(is_package_folder)
        || real.parent().is_some_and(is_environment)
        || is_from_homebrew
}

/// Whether a new `share/` beside this folder would turn up in the listing of the home folder, or in
/// a repository's status. A home folder that is itself a repository, for its dotfiles, has ways to
/// ignore what programs put below it.
fn is_among_own_files(programs: &Path, settings: &Settings) -> bool {
    let home = settings.home.as_deref().map(resolved);
    let is_home = |folder: &Path| Some(folder) == home.as_deref();
    let prefix = resolved(programs.parent().unwrap_or(programs));
    let mut below_home = prefix.ancestors().take_while(|folder| !is_home(folder));
    is_home(&prefix) || below_home.any(|folder| folder.join(".git").exists())
}

/// The file that `man git-memory` would show. It is an error if man cannot be started.
pub fn page_that_man_finds() -> std::io::Result<Option<PathBuf>> {
    let mut man = Command::new("man");
    let output = man
        .args(["-w", "git-memory"])
        .stdin(Stdio::null())
        .output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    // Minimal systems have a stand-in for man, which prints an apology and succeeds.
    let page = printed.lines().next().map(PathBuf::from);
    Ok(page.filter(|page| page.is_file()))
}

pub fn is_same(one: &Path, other: &Path) -> bool {
    resolved(one) == resolved(other)
}

/// Without symbolic links. A path that does not exist is taken as it is.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
