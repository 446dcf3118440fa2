//! The archive and install.sh.

use std::path::Path;

use super::{
    SOURCE, VERSION, change_code, copy_source, install, intact, newcomer, packages,
    runs_the_daily_loop, serve_release, shell, shows_the_man_page, with_damaged_archive, with_rust,
};
use crate::harness::{Repo, Text};

/// A user who has downloaded the published script to `../install.sh`.
fn user_with_script(packages: &Path) -> Repo {
    let repo = newcomer();
    let script = std::fs::read_to_string(packages.join("install.sh")).unwrap();
    repo.write_script("../install.sh", &script);
    repo
}

/// A clone of git-memory, with this remote if there is one.
fn checkout(repo: &Repo, remote: Option<&str>) -> Repo {
    let source = copy_source(repo, "a checkout");
    source.git(&["init", "-q"]);
    if let Some(remote) = remote {
        source.git(&["remote", "add", "origin", remote]);
    }
    source
}

#[test]
fn the_published_script_installs_from_a_pipe() {
    let Some(packages) = packages() else { return };
    let repo = user_with_script(packages)
        .with_env("GIT_MEMORY_REPOSITORY", serve_release(packages, intact));
    install(&repo, "cat ../install.sh | sh")
        .has(&format!("Installed git-memory {VERSION}"))
        .lacks("PATH");
    shows_the_man_page(&repo);
    runs_the_daily_loop(&repo);
}

#[test]
fn it_says_when_git_will_not_find_what_it_installed() {
    let Some(packages) = packages() else { return };
    let repo = user_with_script(packages)
        .with_env("GIT_MEMORY_REPOSITORY", serve_release(packages, intact));
    let said = shell(&repo, "../install.sh --prefix 'my tools'")
        .ok()
        .stderr;
    said.has("project/my tools/bin is not on your PATH");
    let advice = said.lines().last().unwrap();
    shell(&repo, &format!("{advice}; git memory --version")).ok();

    let repo = repo.with_programs_from(repo.inside("my tools/bin").root);
    shell(&repo, "../install.sh")
        .ok()
        .stderr
        .has("my tools/bin/git-memory comes earlier on your PATH");
}

#[test]
fn odd_prefixes_are_taken_as_they_were_meant() {
    let Some(packages) = packages() else { return };
    let repo = user_with_script(packages)
        .with_env("GIT_MEMORY_REPOSITORY", serve_release(packages, intact));
    let run = |script: &str| shell(&repo, script).ok().stderr;
    run("../install.sh --prefix=~/tools");
    assert!(repo.exists("../home/tools/bin/git-memory") && !repo.exists("~"));
    run("cd ~; ../install.sh --prefix ./.local").lacks("PATH");

    let said = run(r#"umask 077; unset HOME; ../install.sh --prefix "it's \$5""#);
    let advice = said.lines().last().unwrap();
    let script = format!(r#"{advice}; ls -l "$(command -v git-memory)""#);
    let listing = shell(&repo, &script).ok().stdout;
    listing.has("-rwxr-xr-x").has("it's $5/bin/git-memory");

    shell(
        &repo,
        "mkdir -p odd/bin/git-memory; ../install.sh --prefix odd",
    )
    .exits(1)
    .stderr
    .has("is a folder");
}

#[test]
fn it_does_not_write_through_links_and_can_do_without_man_pages() {
    let Some(packages) = packages() else { return };
    let repo = user_with_script(packages)
        .with_env("GIT_MEMORY_REPOSITORY", serve_release(packages, intact));
    repo.write("theirs", "Another installer's file");
    let script = "mkdir -p a/bin a/share/man/man1
        ln -s $PWD/theirs a/bin/git-memory; ln -s $PWD/theirs a/share/man/man1/git-memory.1
        ../install.sh --prefix a";
    shell(&repo, script).ok().stderr.has("was a link");
    assert_eq!(repo.read("theirs"), "Another installer's file");

    for place in ["b/share", "../home/.local/share"] {
        repo.write(place, "A file is in the way.");
    }
    let said = shell(&repo, "../install.sh --prefix b").ok().stderr;
    said.has("man pages").has("Installed git-memory");
}

#[test]
fn a_wrong_checksum_installs_nothing_and_builds_nothing() {
    let Some(packages) = packages() else { return };
    let remote = serve_release(packages, with_damaged_archive);
    let source = checkout(&with_rust(&newcomer()), Some(&remote));
    change_code(&source);
    shell(&source, "./install.sh")
        .exits(1)
        .stderr
        .has("but SHA256SUMS says")
        .lacks("Building");
    assert!(!source.exists("../home/.local"));
}

#[test]
fn a_checkout_downloads_from_its_remote_and_says_if_its_code_differs() {
    let Some(packages) = packages() else { return };
    let remote = serve_release(packages, intact).replace("://", "://user:password@") + ".git";
    let source = checkout(&newcomer(), Some(&remote));
    change_code(&source);
    shell(&source, "./install.sh")
        .ok()
        .stderr
        .has("The code here differs from release")
        .lacks("password");
    source.memory(&["--version"]).has(VERSION);
}

#[test]
fn a_checkout_with_no_remote_is_built_into_the_prefix_that_is_on_path() {
    let repo = newcomer();
    let source = checkout(&repo, None);
    change_code(&source);
    shell(&source, "./install.sh")
        .exits(1)
        .stderr
        .has("no address is known")
        .has("building needs cargo");

    let source = with_rust(&source).with_programs_from(repo.beside("home/.cargo/bin").root);
    let built = shell(&source, "./install.sh && git memory brief").ok();
    built.stdout.has("other code");
    built.stderr.has("/.cargo/bin/git-memory").lacks("PATH");
    shell(&source, "cargo uninstall git-memory").ok();
}

#[test]
fn with_no_release_to_be_had_the_published_script_says_why() {
    let Some(packages) = packages() else { return };
    let repo = user_with_script(packages);
    let fails = |repo: &Repo, repository: String| {
        let script = format!("../install.sh --repository {repository}");
        shell(repo, &script).exits(1).stderr
    };
    fails(&repo, serve_release(packages, |_, _| None)).has("cannot download http://127.0.0.1");
    fails(&repo, serve_release(packages, |_, _| Some("<html>".into()))).has("does not list");
    if cfg!(target_os = "linux") {
        repo.write_script("../alpine/ldd", "#!/bin/sh\necho musl libc >&2; exit 1\n");
        let alpine = repo.with_programs_from(repo.beside("alpine").root);
        fails(&alpine, serve_release(packages, intact)).has("with musl in place of glibc");
    }
    assert!(!repo.exists("../home/.local"));
}

#[test]
fn the_archive_is_where_the_metadata_for_binstall_says() {
    let Some(packages) = packages() else {
        return;
    };
    let repo = with_rust(&newcomer());
    let target = shell(&repo, "rustc --print host-tuple").ok().stdout;
    let manifest = std::fs::read_to_string(format!("{SOURCE}/Cargo.toml")).unwrap();
    let manifest: toml_edit::DocumentMut = manifest.parse().unwrap();
    let filled_in = |key: &str| {
        let template = manifest["package"]["metadata"]["binstall"][key].as_str();
        template
            .unwrap()
            .replace("{ repo }", &serve_release(packages, intact))
            .replace("{ name }", "git-memory")
            .replace("{ bin }{ binary-ext }", "git-memory")
            .replace("{ version }", VERSION)
            .replace("{ target }", target.trim())
    };
    let script = format!("curl -fsS {} | tar -tzf -", filled_in("pkg-url"));
    shell(&repo, &script)
        .ok()
        .stdout
        .has(&format!("\n{}\n", filled_in("bin-dir")))
        .has("/LICENSE-MIT\n")
        .has("/share/zsh/site-functions/_git-memory\n");
}
