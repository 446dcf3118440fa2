//! Where a repository's files and commits are on the web, going by the address of its remote.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// All but the signs that mean the same in a path and in an address.
pub const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

const MAX_PARTS_BEFORE_A_PATH: usize = 4;

/// How one sort of forge spells its addresses. Each part follows the repository's own.
pub struct Layout {
    pub name: &'static str,
    /// Whole hosts, and the first word of a host of one's own.
    hosts: &'static [&'static str],
    commit: &'static str,
    tag: &'static str,
    /// It holds `{commit}` and `{path}`. Every forge leads on from there to a folder.
    file: &'static str,
    /// It holds `{first}` and `{last}`.
    lines: &'static str,
}

pub const LAYOUTS: [Layout; 6] = [
    Layout {
        name: "GitHub",
        hosts: &["github"],
        commit: "commit/",
        tag: "releases/tag/",
        file: "blob/{commit}/{path}",
        lines: "#L{first}-L{last}",
    },
    Layout {
        name: "GitLab",
        hosts: &["gitlab", "salsa.debian.org"],
        commit: "-/commit/",
        tag: "-/tags/",
        file: "-/blob/{commit}/{path}",
        lines: "#L{first}-{last}",
    },
    Layout {
        name: "Forgejo",
        hosts: &["forgejo", "codeberg.org"],
        ..GITEA
    },
    GITEA,
    Layout {
        name: "Bitbucket",
        hosts: &["bitbucket.org"],
        commit: "commits/",
        tag: "src/",
        file: "src/{commit}/{path}",
        lines: "#lines-{first}:{last}",
    },
    Layout {
        name: "SourceHut",
        hosts: &["git.sr.ht"],
        commit: "commit/",
        tag: "refs/",
        file: "tree/{commit}/item/{path}",
        lines: "#L{first}-{last}",
    },
];

const GITEA: Layout = Layout {
    name: "Gitea",
    hosts: &["gitea"],
    commit: "commit/",
    tag: "src/tag/",
    file: "src/commit/{commit}/{path}",
    lines: "#L{first}-L{last}",
};

pub struct Forge {
    layout: &'static Layout,
    /// The repository's page. It holds no user or password.
    pub address: String,
}

impl Layout {
    pub fn named(name: &str) -> Option<&'static Layout> {
        LAYOUTS.iter().find(|it| it.name.eq_ignore_ascii_case(name))
    }

    fn of_host(host: &str) -> Option<&'static Layout> {
        let name = host.split(':').next()?;
        let (first_word, _) = name.split_once('.')?;
        let is_its = |known: &&str| *known == name || *known == first_word;
        LAYOUTS.iter().find(|it| it.hosts.iter().any(is_its))
    }
}

impl Forge {
    /// `stated` is the sort of forge, for a host whose name does not tell.
    pub fn of(remote: &str, stated: Option<&'static Layout>) -> Option<Forge> {
        let (scheme, rest) = remote.trim().split_once("://").unwrap_or(("", remote));
        let (authority, path) = rest.split_once(if scheme.is_empty() { ':' } else { '/' })?;
        let host = authority.rsplit('@').next()?.to_lowercase();
        let (scheme, host) = match scheme {
            "http" | "https" => (scheme, host.as_str()),
            // The port is that of ssh, and so is the host that some forges keep for port 443.
            "" | "ssh" | "git" | "git+ssh" => {
                let name = host.split(':').next()?;
                let bare = name.strip_prefix("ssh.").or(name.strip_prefix("altssh."));
                ("https", bare.unwrap_or(name))
            }
            _ => return None,
        };
        // People with two accounts give ssh a host such as `github.com-work`.
        let host = match host.split_once(".com-") {
            Some((name, alias)) if !alias.contains('.') => &format!("{name}.com"),
            _ => host,
        };
        let path = path.split(['?', '#']).next()?.trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        let is_plain = |text: &str, signs: &str| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || signs.contains(c);
            !text.is_empty() && text.chars().all(is_allowed)
        };
        let layout = stated.or_else(|| Layout::of_host(host))?;
        (is_plain(host, ".-:") && is_plain(path, "./-_~+%")).then(|| Forge {
            layout,
            address: format!("{scheme}://{host}/{path}"),
        })
    }

    pub fn name(&self) -> &'static str {
        self.layout.name
    }

    pub fn commit(&self, id: &str) -> String {
        format!("{}/{}{id}", self.address, self.layout.commit)
    }

    pub fn tag(&self, name: &str) -> String {
        let name = utf8_percent_encode(name, ENCODED);
        format!("{}/{}{name}", self.address, self.layout.tag)
    }

    /// What may be the path in an address of one of this repository's files, the longest first. A
    /// branch's name may have slashes, so the address alone does not tell.
    pub fn paths_in<'a>(&self, address: &'a str) -> impl Iterator<Item = &'a str> {
        let address = address.split(['#', '?']).next().unwrap_or_default();
        let (opening, _) = self.layout.file.split_once('/').unwrap_or_default();
        let own = format!("{}/{opening}/", self.address);
        let rest = match address.split_at_checked(own.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(&own) => rest,
            _ => "",
        };
        rest.match_indices('/')
            .map(|(slash, _)| &rest[slash + 1..])
            .take(MAX_PARTS_BEFORE_A_PATH)
    }

    /// A file or a folder as a commit has it.
    pub fn file(&self, commit: &str, path: &str, lines: Option<(usize, usize)>) -> String {
        let encoded = utf8_percent_encode(path, ENCODED).to_string();
        let file = self.layout.file.replace("{commit}", commit);
        let mut address = format!("{}/{}", self.address, file.replace("{path}", &encoded));
        if let Some((first, last)) = lines {
            let lines = self.layout.lines.replace("{first}", &first.to_string());
            address += &lines.replace("{last}", &last.to_string());
        }
        address
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(remote: &str) -> Option<String> {
        Forge::of(remote, None).map(|forge| forge.address)
    }

    #[test]
    fn every_spelling_of_a_remote_gives_its_page_and_no_credential() {
        for remote in [
            "https://github.com/acme/ledger",
            "https://github.com/acme/ledger.git/",
            "https://someone:p%40ss@GitHub.com/acme/ledger.git?token=x",
            "git@github.com:acme/ledger.git",
            "git@github.com-work:acme/ledger.git",
            "ssh://git@ssh.github.com:443/acme/ledger.git",
        ] {
            let expected = "https://github.com/acme/ledger";
            assert_eq!(address(remote).as_deref(), Some(expected), "{remote}");
        }
        let own = "http://gitlab.example.com:8080/a/b/c";
        assert_eq!(address(own).as_deref(), Some(own));
    }

    #[test]
    fn what_is_no_known_forge_has_no_page() {
        for remote in [
            "/srv/github.com/ledger",
            "file:///github.com/a/b",
            "https://example.com/acme/ledger",
            "github:acme/ledger",
            "javascript://github.com/a/b",
            "https://github.com/a\"b",
            "https://github.com/",
        ] {
            assert_eq!(address(remote), None, "{remote}");
        }
    }

    #[test]
    fn a_path_stays_a_path() {
        let forge = Forge::of("git@example.com:a/b", Layout::named("gitlab")).unwrap();
        assert_eq!(
            forge.file("c0ffee", "src/{first} #1.py", Some((3, 9))),
            "https://example.com/a/b/-/blob/c0ffee/src/%7Bfirst%7D%20%231.py#L3-9"
        );
    }
}
