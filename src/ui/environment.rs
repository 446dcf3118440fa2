//! Reads the process's environment into settings, and turns on the log.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use log::LevelFilter;

use crate::base::error::Code;
use crate::base::settings::{Settings, Variable};
use crate::base::text::printable;
use crate::model::{date, secret};
use crate::project::Project;

/// In the order in which ureq reads them.
const PROXY_VARIABLES: [&str; 6] = [
    "ALL_PROXY",
    "all_proxy",
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
];

/// The variables with which hook managers turn hooks off.
const HOOK_SWITCHES: [&str; 4] = ["HUSKY", "LEFTHOOK", "LEFTHOOK_EXCLUDE", "SKIP"];

pub fn settings() -> Result<Settings> {
    let mut hook_switches = std::collections::BTreeMap::new();
    for name in HOOK_SWITCHES {
        if let Some(set) = variable(name) {
            hook_switches.insert(name, set.value.to_string_lossy().into_owned());
        }
    }
    let data = windows_folder("APPDATA").or_else(dirs::data_dir);
    let caches = windows_folder("LOCALAPPDATA").or_else(dirs::cache_dir);
    Ok(Settings {
        now: clock()?,
        home: windows_folder("USERPROFILE").or_else(dirs::home_dir),
        data_folder: data.map(|data| data.join("git-memory")),
        cache_folder: caches.map(|caches| caches.join("git-memory")),
        brain: folder("GIT_MEMORY_BRAIN"),
        bmad_brain: folder("BMAD_PLUS_BRAIN"),
        claude_folder: folder("CLAUDE_CONFIG_DIR"),
        claude_project: variable("CLAUDE_CODE_PROJECT_DIR_NAME").map(|name| name.value),
        codex_folder: folder("CODEX_HOME"),
        gemini_home: folder("GEMINI_CLI_HOME"),
        model: folder("GIT_MEMORY_MODEL"),
        model_hub: match variable("HF_ENDPOINT") {
            Some(hub) => hub.value.to_string_lossy().into_owned(),
            None => "https://huggingface.co".to_owned(),
        },
        proxy: PROXY_VARIABLES.into_iter().find_map(variable),
        path: match variable("PATH") {
            Some(path) => env::split_paths(&path.value).collect(),
            None => Vec::new(),
        },
        hook_switches,
    })
}

/// The project that the user stands in.
pub fn open_here() -> Result<Project> {
    open(&env::current_dir().context("cannot read the current folder")?)
}

pub fn open(folder: &Path) -> Result<Project> {
    Project::open(folder, settings()?)
}

/// `GIT_MEMORY_LOG=debug` prints what a command does, and each failure that it works around, on
/// stderr.
pub fn start_log() {
    let Some(wanted) = variable("GIT_MEMORY_LOG") else {
        return;
    };
    let level = match wanted.value.to_string_lossy().as_ref() {
        "0" | "false" => LevelFilter::Off,
        // Any other word, such as `1`, shows that someone wants to see something.
        word => word.parse().unwrap_or(LevelFilter::Debug),
    };
    let started = std::time::Instant::now();
    env_logger::Builder::new()
        // Other crates' logs could show a proxy's password.
        .filter_module(env!("CARGO_CRATE_NAME"), level)
        .format(move |output, record| {
            let module = record.target().trim_start_matches("git_memory::");
            let message = secret::redact(&record.args().to_string());
            writeln!(
                output,
                "[{:>5} ms {} {module}] {}",
                started.elapsed().as_millis(),
                record.level(),
                printable(&message)
            )
        })
        .init();
}

/// `GIT_MEMORY_NOW` fixes the clock, for tests and reproducible scripts.
fn clock() -> Result<DateTime<Utc>> {
    let Some(fixed) = variable("GIT_MEMORY_NOW") else {
        return Ok(Utc::now());
    };
    let fixed = fixed.value.to_string_lossy();
    date::parse(&fixed).map_err(|error| {
        let message = format!("GIT_MEMORY_NOW: {}", error.describe(&fixed));
        Code::Usage.because(message, date::HINT)
    })
}

/// A variable that is empty counts as not set.
fn variable(name: &'static str) -> Option<Variable> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(Variable { name, value })
}

fn folder(name: &'static str) -> Option<PathBuf> {
    variable(name).map(|set| set.value.into())
}

/// On Windows `dirs` asks the system and reads no variable, so a script or a test that sets up a
/// home of its own would write into the user's.
fn windows_folder(name: &'static str) -> Option<PathBuf> {
    folder(name).filter(|_| cfg!(windows))
}
