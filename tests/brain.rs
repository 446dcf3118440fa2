//! Memory across projects.

use crate::harness::{Repo, Text, each, text};

/// A home of its own, with one project and a brain that syncs with `remote`.
fn machine(remote: &Repo) -> Repo {
    let repo = Repo::new();
    repo.memory(&["brain", "init", "--remote", remote.root.to_str().unwrap()]);
    repo
}

fn promote(repo: &Repo, title: &str) {
    repo.memory(&[
        "promote",
        &repo.remember(title, &["-t", "lesson", "--anchor", "src/"]),
        "--move",
        "--yes",
    ]);
}

#[test]
fn two_machines_share_lessons_and_lose_nothing() {
    let remote = Repo::empty(&["--bare"]);
    let [one, two] = [machine(&remote), machine(&remote)];
    one.write(
        "../home/.local/share/git-memory/brain/identity.yaml",
        "language: German\n",
    );
    one.error(
        "needs_approval",
        &["promote", &one.remember("Not approved", &[])],
    );
    for (repo, title) in [(&one, "Clocks drift"), (&two, "Disks fill")] {
        promote(repo, title);
        repo.memory(&["brain", "sync"]);
    }
    one.memory(&["brain", "sync"]);
    for repo in [&one, &two] {
        repo.git(&["init", "-q", "../third"]);
        let third = repo.beside("third");
        assert_eq!(
            each(
                &third.json(&["recall", "clocks or disks, not approved"])["entries"],
                "store"
            ),
            ["brain", "brain"]
        );
        third
            .memory(&["brief"])
            .has("Clocks drift [lesson")
            .has(", brain]")
            .has("language: German");
        assert!(third.titles(&["list"]).is_empty());
    }
    one.beside("third")
        .memory(&["edit", "clocks-drift", "--append", "One."]);
    two.beside("third")
        .memory(&["edit", "clocks-drift", "--append", "Two."]);
    one.memory(&["brain", "sync"]);
    two.error("conflict", &["brain", "sync"])
        .has("clocks-drift")
        .has("brain merge origin/main");
    two.memory(&["brain", "init", "--remote", "/nowhere/brain.git"]);
    two.error("network", &["brain", "sync"])
        .has("committed here");
    assert_eq!(two.beside("third").entry("clocks-drift")["body"], "Two.");
}

#[test]
fn a_scan_writes_only_confirmed_rows() {
    let repo = Repo::new();
    repo.memory(&["brain", "init"]);
    for n in 0..200 {
        repo.write(&format!("../code/g{}/p{n:03}/package.json", n / 20), "{}");
        repo.write(
            &format!("../code/g{}/node_modules/d{n}/package.json", n / 20),
            "{}",
        );
    }
    std::os::unix::fs::symlink("..", repo.beside("code/g0/loop").root).unwrap();
    repo.error("needs_approval", &["brain", "scan", "../code"]);
    let mut session = repo
        .on_terminal(&["memory", "brain", "scan", "../code"])
        .answer("p000", "c")
        .answer("p001", "e")
        .answer("Name", "Shop")
        .answer("Stack", "");
    for n in 2..200 {
        session = session.answer(&format!("p{n:03}"), "");
    }
    session.finish().1.has("Scanning");
    assert_eq!(
        each(&repo.json(&["brain", "projects"])["projects"], "name"),
        ["Shop", "p000"]
    );

    let hash = |name: &str| {
        text(
            &repo
                .beside("home")
                .json(&["brain", "scan", &format!("../{name}"), "--yes"])["projects"][0]["hash"],
        )
    };
    let before = hash("project");
    std::fs::rename(&repo.root, repo.beside("moved").root).unwrap();
    assert_eq!(hash("moved"), before);
}

#[test]
fn someones_own_brain_is_ignored_until_linked_and_then_only_read() {
    let repo = Repo::new();
    repo.write("_brain/README.md", "# Start here\n\nAbout clocks.\n");
    repo.write(
        "_brain/tasks/time.md",
        "---\nstatus: [not: yaml\n---\n# Clocks drift\n",
    );
    repo.write("_brain/identity.yaml", "style:\n  verbosity: concise\n");
    let (before, id) = (repo.files("_brain"), repo.remember("Disks fill", &[]));
    assert!(repo.titles(&["recall", "clocks"]).is_empty());
    repo.try_memory(&["brain"]).ok().stderr.has("_brain");
    repo.memory(&["brain", "link"]).has("only read");
    assert_eq!(
        repo.try_memory(&["recall", "clocks"])
            .ok()
            .all()
            .has("Clocks drift")
            .has("Start here")
            .lacks("warning")
            .matches("brain")
            .count(),
        2
    );
    repo.memory(&["brief"])
        .has("## Pinned\n- Start here")
        .has("style: verbosity concise");
    repo.error("usage", &["promote", &id, "--yes"]).has("--to");
    for args in [
        &["forget", "time"][..],
        &["brain", "init"],
        &["brain", "sync"],
        &["brain", "scan", ".", "--yes"],
    ] {
        repo.error("invalid", args);
    }
    repo.error("conflict", &["promote", &id, "--to", "README.md", "--yes"]);
    assert_eq!(repo.files("_brain"), before);
    repo.memory(&["promote", &id, "--to", "new/disks.md", "--yes"]);
    repo.read("_brain/new/disks.md").has("# Disks fill");
    std::fs::remove_dir_all(repo.root.join("_brain")).unwrap();
    assert_eq!(repo.try_memory(&["recall", "disks"]).ok().stderr, "");
}

#[test]
fn what_recurs_in_two_projects_is_proposed_for_the_brain() {
    let repo = Repo::new();
    repo.memory(&["brain", "init"]);
    repo.git(&["init", "-q", "../second"]);
    for project in [&repo, &repo.beside("second")] {
        project.remember(
            "Pin the toolchain in CI",
            &[
                "-t",
                "lesson",
                "-m",
                "A compiler update broke the nightly build.",
            ],
        );
    }
    let actions = || {
        each(
            &repo.json(&["consolidate", "--dry-run"])["proposals"],
            "action",
        )
    };
    assert!(actions().is_empty());
    repo.memory(&["brain", "scan", "..", "--yes"]);
    assert_eq!(actions(), ["promote"]);
    repo.memory(&["consolidate", "--yes"]);
    assert_eq!(
        (
            actions().len(),
            repo.titles(&["list", "--store", "brain"]).len()
        ),
        (0, 1)
    );
}

#[test]
fn a_promoted_entry_is_shown_once_and_can_be_promoted_again() {
    let repo = Repo::new();
    repo.memory(&["brain", "init"]);
    repo.remember("Never deploy on Friday", &[]);
    for text in ["First.", "Second."] {
        repo.memory(&["edit", "never-deploy-on-friday", "-m", text]);
        repo.memory(&["promote", "never-deploy-on-friday", "--yes"]);
        assert_eq!(
            each(&repo.json(&["recall", "friday"])["entries"], "store"),
            ["project"]
        );
        assert_eq!(
            each(
                &repo.json(&["list", "--store", "brain", "--full"])["entries"],
                "body"
            ),
            [text]
        );
    }
    repo.write(
        "../home/.local/share/git-memory/brain/identity.yaml",
        "rules: [oops\n",
    );
    repo.try_memory(&["brief"])
        .ok()
        .stderr
        .has("identity.yaml:");
}

const BRAIN: &str = "../home/.local/share/git-memory/brain";

#[test]
fn what_is_written_while_the_user_is_asked_is_not_overwritten() {
    let repo = Repo::new();
    repo.write("_brain/README.md", "# Start here\n");
    repo.memory(&["brain", "link"]);
    let id = repo.remember("Disks fill", &[]);
    let asking = repo
        .on_terminal(&["memory", "promote", &id, "--to", "disks.md"])
        .press("Promote it?", "");
    repo.write("_brain/disks.md", "# Mine\n");
    asking
        .answer("", "y")
        .finish()
        .1
        .has("changed in the meantime");
    assert_eq!(repo.read("_brain/disks.md"), "# Mine\n");
}

#[test]
fn an_entry_that_was_edited_after_it_was_shown_is_not_moved() {
    let repo = Repo::new();
    repo.memory(&["brain", "init"]);
    let id = repo.remember("Disks fill", &[]);
    let asking = repo
        .on_terminal(&["memory", "promote", &id, "--move"])
        .press("Promote it?", "");
    repo.memory(&["edit", &id, "--append", "Logs do it."]);
    asking.answer("", "y").finish().1.has("is not archived");
    assert_eq!(repo.entry(&id)["status"], "active");
}

#[test]
fn the_copy_of_a_superseded_entry_is_not_in_force() {
    let repo = Repo::new();
    repo.memory(&["brain", "init"]);
    repo.write(".memory/lesson/old.md", "---\nid: old\n---\n# Old\n");
    repo.write(
        ".memory/lesson/new.md",
        "---\nsupersedes: old\n---\n# New\n",
    );
    let copy = repo.json(&["promote", "old", "--yes"])["entry"].take();
    assert_eq!(copy["status"], "superseded");
}

#[test]
fn a_broken_card_is_named() {
    let repo = Repo::new();
    repo.memory(&["brain", "init"]);
    repo.write(&format!("{BRAIN}/projects/broken.yaml"), "name: [oops\n");
    for command in [&["brain", "projects"], &["consolidate", "--dry-run"]] {
        repo.try_memory(command).ok().stderr.has("broken.yaml");
    }
}
