//! Where Claude Code keeps a project's memory on this machine.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;

use crate::base::files::read_settings;
use crate::git::real_path;
use crate::model::{Problem, encoding};
use crate::ops::import::format::Folder;
use crate::ops::import::item::Output;
use crate::project::{Project, slashed};

const SETTING: &str = "autoMemoryDirectory";
/// What the paths of notes outside the repository begin with, wherever they are.
const SHOWN: &str = "~/.claude/memory";
/// Claude Code cuts a longer name of a project's folder here, and adds a hash.
const LONGEST_NAME: usize = 200;
const MANAGED_FOLDER: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

/// The folder that Claude Code uses now comes first, and then those that it may have used before.
pub fn of(project: &Project, output: &mut Output) -> Vec<Folder> {
    let (settings, root) = (&project.settings, project.repo.root());
    let own_folder = settings.claude_home();
    // All worktrees share the memory of the main one.
    let common_dir = real_path(project.repo.common_dir());
    let main_root = match common_dir.parent() {
        Some(parent) if common_dir.ends_with(".git") => parent,
        _ if project.repo.git_dir() == project.repo.common_dir() => root,
        _ => &common_dir,
    };

    let mut folders = Vec::from_iter(configured(
        project,
        main_root,
        own_folder.as_deref(),
        output,
    ));
    if let Some(projects) = own_folder.map(|folder| folder.join("projects")) {
        // The variable counts only beside CLAUDE_CONFIG_DIR.
        let named = settings
            .claude_folder
            .as_ref()
            .and(settings.claude_project.as_ref());
        let mut places = Vec::from_iter(named.map(|name| projects.join(name)));
        places.extend([main_root, root].map(|root| folder_of(&projects, root)));
        places.dedup();
        folders.extend(
            places
                .iter()
                .map(|place| folder(root, &place.join("memory"))),
        );
    }
    folders
}

/// The folder that the settings of the highest rank name.
fn configured(
    project: &Project,
    main_root: &Path,
    own_folder: Option<&Path>,
    output: &mut Output,
) -> Option<Folder> {
    const SHARED: &str = ".claude/settings.json";
    let root = project.repo.root();
    let files = [
        (Some(Path::new(MANAGED_FOLDER)), "managed-settings.json"),
        (Some(root), ".claude/settings.local.json"),
        (Some(main_root), ".claude/settings.local.json"),
        (Some(root), SHARED),
        (own_folder, "settings.json"),
    ];
    for (base, name) in files {
        match named_in(base?, name, project.settings.home.as_deref()) {
            Ok(None) => {}
            Ok(Some(place)) => {
                let mut folder = folder(root, &place);
                // Anyone may have written that file, and it could name any of the user's folders.
                folder.is_private = name == SHARED && !folder.place.starts_with(root);
                return Some(folder);
            }
            Err(error) => {
                let reason = format!("cannot tell where it puts Claude's memory: {error:#}");
                output.skip(&base?.join(name).to_string_lossy(), reason);
            }
        }
    }
    None
}

fn named_in(base: &Path, name: &str, home: Option<&Path>) -> Result<Option<PathBuf>> {
    let bytes = read_settings(base, name)?.unwrap_or_default();
    let text = encoding::plain_text(&bytes).map_err(Problem::into_error)?;
    if !text.contains(SETTING) {
        return Ok(None);
    }
    let settings = CstRootNode::parse(&text, &ParseOptions::default())?.to_serde_value();
    let Some(written) = settings.as_ref().and_then(|it| it[SETTING].as_str()) else {
        return Ok(None);
    };
    let place = match written.strip_prefix("~/") {
        Some(rest) => home.map(|home| home.join(rest)),
        None => Some(PathBuf::from(written)).filter(|place| place.is_absolute()),
    };
    let refusal = || format!("{SETTING} must be absolute, or begin with ~/");
    place.with_context(refusal).map(Some)
}

/// Named after the project's path, with `-` for each UTF-16 unit that is no ASCII letter or digit.
fn folder_of(projects: &Path, root: &Path) -> PathBuf {
    let plain = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte),
        _ => '-',
    };
    let name: String = slashed(root).encode_utf16().map(plain).collect();
    if name.len() <= LONGEST_NAME {
        return projects.join(name);
    }
    // A folder that cannot be listed is reported when it is searched.
    let others = projects.read_dir().into_iter().flatten().flatten();
    let opening = format!("{}-", &name[..LONGEST_NAME]);
    let alike = others.filter(|it| it.file_name().to_string_lossy().starts_with(&opening));
    match &Vec::from_iter(alike)[..] {
        [only] => only.path(),
        _ => projects.join(&name[..LONGEST_NAME]),
    }
}

fn folder(root: &Path, place: &Path) -> Folder {
    let place = real_path(place);
    Folder {
        shown: place.strip_prefix(root).map_or(SHOWN.to_owned(), slashed),
        place,
        is_private: false,
    }
}
