//! Gives the caches keys that change with the code that fills them. The package's version would
//! not do, since it stays the same from one build from git to the next. Only the package's own
//! files are read, so this works without git.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The code between a text and its stored vector. A vector is costly, so it outlives any change
/// elsewhere.
const EMBEDDING_CODE: [&str; 6] = [
    "src/index/meaning/files.rs",
    "src/index/meaning/graph.rs",
    "src/index/meaning/outline.rs",
    "src/index/meaning/wordpiece.rs",
    "src/index/meaning/model.rs",
    "src/index/meaning/vectors.rs",
];

fn main() -> io::Result<()> {
    let mut everything = DefaultHasher::new();
    for input in ["src", "Cargo.toml", "Cargo.lock"].map(Path::new) {
        // A packaged crate need not have a lock file.
        if input.exists() {
            println!("cargo::rerun-if-changed={}", input.display());
            hash_path(input, &mut everything)?;
        }
    }
    // The standard library has a say too, with its hashes and its Unicode tables.
    let compiler = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let version = Command::new(compiler).arg("--version").output()?;
    version.stdout.hash(&mut everything);
    println!("cargo::rustc-env=CODE_HASH={:x}", everything.finish());

    let mut embedding = DefaultHasher::new();
    for file in EMBEDDING_CODE {
        hash_path(Path::new(file), &mut embedding)?;
    }
    println!(
        "cargo::rustc-env=EMBEDDING_CODE_HASH={:x}",
        embedding.finish()
    );
    Ok(())
}

/// Hashes a file, or all that a folder holds apart from hidden files, such as an editor's.
fn hash_path(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.hash(hasher);
    if !path.is_dir() {
        let bytes = std::fs::read(path)
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
        bytes.hash(hasher);
        return Ok(());
    }
    let mut children: Vec<PathBuf> = Vec::new();
    for child in path.read_dir()? {
        let child = child?;
        if !child.file_name().as_encoded_bytes().starts_with(b".") {
            children.push(child.path());
        }
    }
    children.sort();
    for child in children {
        hash_path(&child, hasher)?;
    }
    Ok(())
}
