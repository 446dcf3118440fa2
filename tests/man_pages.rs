//! `git memory --help`, through the real git and man, after each kind of installation.

use crate::harness::{BINARY, Repo, Text, has_program, skip, symlink};

const INSTALLED: &str = "Installed the man pages";
const HOME_PAGE: &str = "../home/.local/share/man/man1/git-memory.1";

/// A repository whose PATH has a link to the binary in `folder`, as uv, pipx and npm make one.
/// `None` if the test cannot tell anything on this machine.
fn with_link_in(folder: &str) -> Option<Repo> {
    let repo = Repo::new().without_binary();
    if !has_program("man") {
        return None;
    }
    if repo.run("man", &["-w", "git-memory"], b"").status == 0 {
        skip("man finds git-memory's pages on this machine already");
        return None;
    }
    let programs = repo.beside(folder).root;
    std::fs::create_dir_all(&programs).unwrap();
    symlink(BINARY, programs.join("git-memory")).unwrap();
    Some(repo.with_programs_from(programs))
}

#[test]
fn init_installs_them_beside_the_link_through_which_git_found_us() {
    let Some(repo) = with_link_in("home/.local/bin") else {
        return;
    };
    assert_ne!(repo.try_memory(&["--help"]).status, 0);
    repo.memory(&["help", "init"]).has("man pages");
    repo.memory(&["init", "--dry-run"])
        .has("would install the man pages in")
        .lacks(INSTALLED);
    assert!(!repo.exists("../home/.local/share/man"));

    repo.memory(&["init"]).has(INSTALLED);
    repo.memory(&["--help"]).has("handoff").has("EXAMPLES");
    repo.memory(&["init"]).lacks(INSTALLED);
    repo.memory(&["init", "--dry-run"]).lacks("man pages");
}

#[test]
fn uninstalling_removes_our_pages_and_no_others() {
    let Some(repo) = with_link_in("home/.local/bin") else {
        return;
    };
    repo.memory(&["init"]).has(INSTALLED);
    let theirs = HOME_PAGE.replace(".1", "-theirs.1");
    repo.write(&theirs, ".TH theirs 1\n");
    repo.memory(&["man", "--uninstall"])
        .has("Removed the man pages");
    assert_eq!(repo.files("../home/.local/share/man").len(), 1);
    repo.memory(&["man", "--uninstall"]).has("no man pages");
}

#[test]
fn every_page_has_examples_that_can_be_copied() {
    let Some(repo) = with_link_in("prefix/bin") else {
        return;
    };
    repo.memory(&["man", "--install"])
        .has("prefix/share/man/man1");
    let pages = repo.files("../prefix/share/man/man1");
    assert!(pages.len() > 50);
    for (text, _) in pages.values() {
        String::from_utf8_lossy(text).has(".SH EXAMPLES");
    }
    let page = repo.run("man", &["git-memory-remember"], b"").ok().stdout;
    page.has("-t convention \\\n").has(r"--forbid 'print\('");
}

#[test]
fn init_renews_the_pages_that_we_wrote() {
    let Some(repo) = with_link_in("home/.local/bin") else {
        return;
    };
    repo.memory(&["man", "--install"]);
    let current = repo.read(HOME_PAGE);
    let dropped = HOME_PAGE.replace(".1", "-dropped.1");
    repo.write(&dropped, &current);
    let unsigned = ".ie \\n(.g .ds Aq \\(aq\n.TH git-memory 1\n".to_owned();
    for earlier in [current.replace("handoff", "note"), unsigned] {
        repo.write(HOME_PAGE, earlier);
        assert!(repo.json(&["init"])["man_pages"].is_string());
        assert_eq!(repo.read(HOME_PAGE), current);
    }
    assert!(!repo.exists(&dropped));
}

#[test]
fn init_leaves_the_pages_of_a_package_alone() {
    let Some(repo) = with_link_in("home/.local/bin") else {
        return;
    };
    // A package's pages are ours, copied from the folder in which the package was built.
    repo.memory(&["man", "--install"]);
    repo.replace(HOME_PAGE, "handoff", "note");
    let packaged = repo.files("../home/.local/share/man");
    repo.run("mv", &["../home/.local", "../prefix"], b"").ok();
    let repo = repo.with_programs_from(repo.beside("prefix/bin").root);
    repo.memory(&["init"]).lacks(INSTALLED);
    assert!(
        repo.files("../prefix/share/man")
            .values()
            .eq(packaged.values())
    );
    assert!(!repo.exists("../home/.local/share/man"));
}

#[test]
fn init_writes_nothing_where_a_project_or_a_package_manager_keeps_files() {
    for (folder, sign) in [
        ("project/node_modules/.bin", None),
        ("other/node_modules/git-memory-cli/bin", None),
        ("project/out/bin", None),
        ("build/release", None),
        ("target/install/bin", Some("../target/CACHEDIR.TAG")),
        ("venv/bin", Some("../venv/pyvenv.cfg")),
        ("home/dotfiles/bin", Some("../home/dotfiles/.git/HEAD")),
        ("home/bin", None),
    ] {
        let Some(repo) = with_link_in(folder) else {
            return;
        };
        if let Some(sign) = sign {
            repo.write(sign, "");
        }
        repo.memory(&["init"]).lacks(INSTALLED);

        // The user's own folder will do instead, if man looks there.
        let own_programs = repo.beside("home/.local/bin").root;
        std::fs::create_dir_all(&own_programs).unwrap();
        let repo = repo.with_programs_from(own_programs);
        repo.memory(&["init"]).has(".local/share/man/man1");
        repo.memory(&["--help"]).has("EXAMPLES");
        assert!(!repo.exists(&format!("../{folder}/../share")), "{folder}");
    }
}

#[test]
fn nothing_is_left_or_promised_where_man_does_not_look() {
    let Some(repo) = with_link_in("prefix/bin") else {
        return;
    };
    let repo = repo.with_env("MANPATH", repo.beside("home").root);
    repo.memory(&["init"]).lacks(INSTALLED);
    assert!(!repo.exists("../prefix/share"));
    let said = repo.try_memory(&["man", "--install"]).ok().stderr;
    said.has("prefix/share/man to MANPATH");
}

#[test]
fn a_folder_that_cannot_be_written_does_not_make_init_fail() {
    let Some(repo) = with_link_in("prefix/bin") else {
        return;
    };
    repo.write("../prefix/share", "A file is in the way.");
    repo.memory(&["init"]).lacks(INSTALLED);
    repo.try_memory(&["man", "--install"])
        .exits(3)
        .stderr
        .has("cannot write to");
}
