//! The instruction files of agents that need no set-up of their own. Some agents read only the
//! first such file that they find, so each that exists is pointed at AGENTS.md. None is created.

use std::path::Path;

use super::hosts::{Host, Parts};
use super::part::Part;
use crate::git::Repo;

const LINE: &str = "Read AGENTS.md too, and follow its section \"Project memory\".";

/// Each with the host that it belongs to, if that is one that `setup` can name.
const FILES: [(&str, Option<Host>); 10] = [
    (".cursorrules", Some(Host::Cursor)),
    (".windsurfrules", None),
    (".clinerules", None),
    (".roorules", None),
    (".goosehints", None),
    (".rules", None),
    (".junie/guidelines.md", None),
    ("AGENT.md", None),
    ("QWEN.md", None),
    ("WARP.md", None),
];

/// Those of the named hosts, or all if none is named.
pub fn pointers(repo: &Repo, named: &[Host]) -> Parts {
    present(repo, |host| named.is_empty() || is_among(host, named))
}

/// Those that [`pointers`] leaves out.
pub fn other_pointers(repo: &Repo, named: &[Host]) -> Parts {
    present(repo, |host| !named.is_empty() && !is_among(host, named))
}

/// Whether this is one of these files, which were there before their pointer was.
pub fn is_never_created(repo: &Repo, file: &Path) -> bool {
    FILES.iter().any(|(path, _)| repo.root().join(path) == file)
}

fn is_among(host: Option<Host>, named: &[Host]) -> bool {
    host.is_some_and(|host| named.contains(&host))
}

/// Some of the names may also be folders, which hold many rules and hide no other file.
fn present(repo: &Repo, is_meant: impl Fn(Option<Host>) -> bool) -> Parts {
    let files = FILES.into_iter();
    files
        .filter(|(path, host)| is_meant(*host) && repo.root().join(path).is_file())
        .map(|(path, _)| (path, Part::Pointer(LINE)))
        .collect()
}
