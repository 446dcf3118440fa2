//! Memory across projects.

use crate::harness::{Repo, Text, each, made_up_key, symlink, system, text};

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
        &format!("{}/identity.yaml", brain_folder()),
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
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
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
    symlink("..", repo.beside("code/g0/loop").root).unwrap();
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
        &format!("{}/identity.yaml", brain_folder()),
        "rules: [oops\n",
    );
    repo.try_memory(&["brief"])
        .ok()
        .stderr
        .has("identity.yaml:");
}

fn brain_folder() -> String {
    format!("../home/{}/brain", system::DATA_FOLDER)
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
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
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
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
    repo.write(
        &format!("{}/projects/broken.yaml", brain_folder()),
        "name: [oops\n",
    );
    for command in [&["brain", "projects"], &["consolidate", "--dry-run"]] {
        repo.try_memory(command).ok().stderr.has("broken.yaml");
    }
}

fn notes(repo: &Repo) -> Vec<String> {
    repo.titles(&["list", "--store", "brain"])
}

#[test]
fn a_note_or_a_promotion_creates_the_brain_and_says_where() {
    let repo = Repo::new();
    let note = ["remember", "Clocks drift", "--brain"];
    repo.error("secret", &[&note[..], &["-m", &made_up_key()]].concat());
    assert!(!repo.exists(&brain_folder()));
    let said = repo.try_memory(&note).ok().stderr;
    said.has("Created the brain at").has("git-memory/brain");
    repo.try_memory(&note)
        .ok()
        .stderr
        .lacks("Created")
        .has("already");
    assert!(!repo.exists(".memory"));
    repo.memory(&["brain", "sync"]);

    let other = Repo::new();
    let id = other.remember("Disks fill", &[]);
    other
        .error("needs_approval", &["promote", &id])
        .has("creates the brain");
    assert!(!other.exists(&brain_folder()));
    let said = other.try_memory(&["promote", &id, "--yes"]).ok().stderr;
    said.has("Created the brain at");
    let first_commit =
        |repo: &Repo| repo.git(&["-C", &brain_folder(), "rev-list", "--max-parents=0", "HEAD"]);
    assert_eq!(first_commit(&repo), first_commit(&other));
}

#[test]
fn a_note_takes_nothing_that_belongs_to_one_project() {
    let repo = Repo::new();
    repo.commit_file("pay.py", "def charge():\n    return 1\n", "Charge");
    let entry = repo.remember("Fees are flat", &[]);
    let note = repo.remember("Clocks are right", &["--brain"]);
    for (flags, reason) in [
        (["--anchor", "pay.py"], "cannot have an anchor"),
        (["--forbid", "float"], "cannot have a rule"),
        (["--related", &entry], "other projects would not have it"),
        (["--supersedes", &entry], "other projects would not have it"),
    ] {
        for command in [&["remember", "Time", "--brain"][..], &["edit", &note]] {
            repo.error("invalid", &[command, &flags].concat())
                .has(reason);
        }
    }
    repo.error("usage", &["remember", "Time", "--brain", "--local"]);
    let said = repo.try_memory(&[
        "remember",
        "Mind `charge()` in pay.py",
        "--brain",
        "--supersedes",
        &note,
    ]);
    said.ok().all().lacks("--anchor");
    assert_eq!(notes(&repo), ["Mind `charge()` in pay.py"]);
}

#[test]
fn notes_are_written_and_changed_outside_any_repository() {
    let repo = Repo::new();
    let outside = repo.beside("home");
    outside.error("no_repository", &["remember", "Clocks drift"]);
    outside.error(
        "no_repository",
        &["remember", "Clocks drift", "--brain", "--draft"],
    );
    let written = outside.json(&["remember", "Clocks drift", "--brain"]);
    text(&written["created_brain"]).has("git-memory/brain");
    let id = text(&written["entry"]["id"]);
    outside.memory(&["edit", &id, "--title", "Time slips"]);
    assert_eq!(notes(&repo), ["Time slips"]);
    outside.memory(&["forget", &id]);
    assert!(notes(&repo).is_empty());
    outside.memory(&["restore", &id]);
    outside.error("no_repository", &["forget", "something-else"]);
    repo.memory(&["forget", &id, "--purge", "--yes"]);
    assert!(notes(&repo).is_empty());
}

#[test]
fn parallel_first_notes_make_one_brain() {
    let repo = Repo::new();
    let script = "for n in 1 2 3 4; do
        git memory remember --brain \"Note $n\" &
        git -C ../home memory remember --brain \"Other $n\" &
    done; wait";
    let said = repo.run("sh", &["-c", script], b"").ok().all();
    assert_eq!(said.lacks("error").matches("Created the brain").count(), 1);
    assert_eq!(notes(&repo).len(), 8);
}

#[test]
fn nothing_is_written_in_the_brains_folder_that_no_project_sees() {
    let repo = Repo::new();
    repo.memory(&["brain", "init"]);
    let inside = repo.inside(&brain_folder());
    let said = inside.try_memory(&["remember", "Clocks drift", "--commit"]);
    said.ok()
        .stderr
        .has("a note for every project")
        .has("brain sync");
    assert_eq!(notes(&repo), ["Clocks drift"]);
    for command in [
        &["remember", "Private", "--local"][..],
        &["task", "add", "Tidy up"],
        &["milestone", "add", "Tidy"],
        &["handoff", "-m", "Done"],
        &["init"],
    ] {
        inside.error("invalid", command).has("is the brain");
    }
    assert!(!inside.exists(".memory") && !inside.exists(".git/memory-local"));
}

#[test]
fn a_brain_that_only_one_project_links_to_is_not_taken_for_a_project() {
    let repo = Repo::new();
    repo.with_env("GIT_MEMORY_BRAIN", "../second")
        .memory(&["brain", "init"]);
    repo.memory(&["brain", "link", "../second"]);
    let inside = repo.beside("second");
    inside
        .error("invalid", &["remember", "Clocks drift"])
        .has("brain link");
    inside.memory(&["brain", "link", "."]);
    inside.remember("Clocks drift", &[]);
    assert_eq!(notes(&repo), ["Clocks drift"]);
}

#[test]
fn entries_that_were_stranded_in_the_brains_folder_can_be_moved_in() {
    let repo = Repo::new();
    repo.with_env("GIT_MEMORY_BRAIN", "../second")
        .memory(&["brain", "init"]);
    repo.memory(&["brain", "link", "../second"]);
    repo.write(
        "../second/.memory/lesson/old.md",
        "---\nid: old1\n---\n# Disks fill\n",
    );
    assert_eq!(each(&repo.json(&["brain"])["stranded"], "id"), ["old1"]);
    let said = repo.try_memory(&["brain"]).ok().stderr;
    let command = said.has("Disks fill").lines().last().unwrap();
    repo.run("sh", &["-c", &format!("{command} --yes")], b"")
        .ok();
    assert_eq!(notes(&repo), ["Disks fill"]);
    assert_eq!(repo.try_memory(&["brain"]).ok().stderr, "");
}

#[test]
fn someones_own_brain_gets_no_note() {
    let repo = Repo::new();
    repo.git(&["init", "-q", "../notes"]);
    let inside = repo.beside("notes");
    inside.write("README.md", "# Start here\n");
    repo.memory(&["brain", "link", "../notes", "--global"]);
    for place in [&repo, &repo.beside("home")] {
        place
            .error("invalid", &["remember", "Clocks drift", "--brain"])
            .has("only read");
    }
    inside
        .error("invalid", &["remember", "Clocks drift"])
        .has("layout of its own");
    assert_eq!(
        inside.git(&["status", "--porcelain"]).trim(),
        "?? README.md"
    );
}
