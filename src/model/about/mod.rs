//! What a project calls itself, and what it says that it is, in its manifest or README. Where the
//! words may be about something else, such as a template or a release, there is no answer.

mod boilerplate;
mod manifest;
mod markup;
mod passages;
mod prose;
mod readme;

pub use manifest::{MANIFESTS, Manifest};
pub use readme::{READMES, Readme};

/// The repository's name in the address of a remote. A path on this machine has none: it is only
/// another clone's folder.
pub fn name_in_address(address: &str) -> Option<String> {
    let path = match address.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?.1,
        None => {
            let (host, path) = address.split_once(':')?;
            // One letter is a drive.
            (host.len() > 1 && !host.contains(['/', '\\'])).then_some(path)?
        }
    };
    let path = path.split(['?', '#']).next()?;
    let mut names = path.rsplit('/').map(|name| name.trim_end_matches(".git"));
    names.find(|name| !name.is_empty()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_remote_on_a_host_gives_a_name() {
        for (address, name) in [
            ("https://example.com/acme/ledger.git", Some("ledger")),
            ("https://example.com/acme/ledger/?a=b/c", Some("ledger")),
            ("git@example.com:ledger", Some("ledger")),
            ("ssh://example.com:22/srv/ledger/.git", Some("ledger")),
            ("https://me:word@example.com", None),
            ("file:///srv/ledger.git", None),
            ("../a:b", None),
            (r"C:\code\ledger", None),
        ] {
            assert_eq!(name_in_address(address).as_deref(), name, "{address}");
        }
    }
}
