//! What a file is, as far as its path tells.

use crate::doubt::vocabulary::is_code;
use crate::store::name_in_store;

/// No name in these is in use. Logs and tables go on naming what the code has lost.
const RECORDS_AND_MEDIA: &str = "avif bin bmp csv db diff eot gif golden gz icns ico jar jpeg jpg \
    jsonl log mov mp3 mp4 ndjson onnx otf patch pdf png sqlite tsv ttf txt wasm wav webm webp woff \
    woff2 zip";
/// These may use a name, but are too often recorded or generated to vouch for one.
const DATA: &str = "htm html ipynb json plist resx strings xcstrings xlf xml xsd";
const SETTINGS: &str = "cfg conf env ini jsonc properties toml yaml yml";
/// What lies in these folders is somebody else's, or is made up for a test.
const FOREIGN_FOLDERS: [&str; 11] = [
    ".venv",
    "__fixtures__",
    "__snapshots__",
    "cassettes",
    "fixtures",
    "node_modules",
    "site-packages",
    "testdata",
    "third_party",
    "vendor",
    "venv",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Program,
    Settings,
    Data,
    /// Documents, logs, media and recorded data.
    Other,
}

impl Sort {
    pub fn of(path: &str) -> Sort {
        let name = file_name(path);
        let ending = name.rsplit_once('.').map(|(_, it)| it.to_lowercase());
        let is_among = |endings: &str| endings.split(' ').any(|it| Some(it) == ending.as_deref());
        let is_a_record = is_among(RECORDS_AND_MEDIA)
            || (is_among(DATA) || is_among(SETTINGS)) && is_foreign(path);
        if name == "CMakeLists.txt" || name.starts_with("requirements") {
            Sort::Settings
        } else if !is_code(path) || is_a_record || name_in_store(path).is_some() {
            Sort::Other
        } else if is_among(DATA) {
            Sort::Data
        } else if is_among(SETTINGS) || name.starts_with('.') {
            Sort::Settings
        } else {
            Sort::Program
        }
    }

    /// How large a file is searched for the use of a name.
    pub fn most_bytes(self) -> u64 {
        match self {
            Sort::Program => 8 << 20,
            Sort::Settings | Sort::Data => 256 << 10,
            Sort::Other => 0,
        }
    }
}

/// Whether a definition in this file would be the project's own.
pub fn may_define(path: &str) -> bool {
    matches!(Sort::of(path), Sort::Program | Sort::Settings) && !is_foreign(path)
}

pub fn is_foreign(path: &str) -> bool {
    let mut folders = path.trim_end_matches('/').rsplit('/').skip(1);
    folders.any(|folder| FOREIGN_FOLDERS.contains(&folder))
}

/// The last part of a path, also of a folder's.
pub fn file_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
