//! pre-commit, post-commit and pre-push.

use std::ffi::OsString;
use std::io::{BufRead, IsTerminal};
use std::time::Duration;

use anyhow::Result;

use super::prompt::{PATIENCE, Terminal};
use super::said::AlreadySaid;
use crate::base::text::{clip, count, some_of};
use crate::git::{Commit, Oid};
use crate::index::Filter;
use crate::model::{date, name};
use crate::ops::handoff::{self, Request};
use crate::ops::review::code_changes;
use crate::ops::upkeep;
use crate::project::hooks::{Hooks, PROMPT_SETTING};
use crate::project::{Project, handoffs};
use crate::store::{FOLDER, Scope, Stored, name_in_store};
use crate::ui::environment;
use crate::ui::text::Page;

/// Returns whether git should stop.
pub fn run(name: &str, page: &mut Page) -> Result<bool> {
    let open = environment::open_here;
    match name {
        "pre-commit" if !is_at_another_stage() => pre_commit(&open()?, page),
        "post-commit" => post_commit(&open()?, page),
        "pre-push" => pre_push(&open()?, page),
        _ => Ok(false),
    }
}

fn pre_commit(project: &Project, page: &mut Page) -> Result<bool> {
    let checked = upkeep::check_staged(project)?;
    if checked.errors() > 0 || !project.repo.is_replaying() {
        page.problems(&checked.problems);
    }
    if checked.errors() > 0 {
        page.line("git memory: the commit was stopped. Mend the staged entries, and `git add` them again.");
    }
    Ok(checked.errors() > 0)
}

fn post_commit(project: &Project, page: &mut Page) -> Result<bool> {
    let repo = &project.repo;
    let Some(head) = repo.head().filter(|_| !repo.is_replaying()) else {
        return Ok(false);
    };
    let commit = repo.commit(head)?;
    let once = AlreadySaid::new(project);
    let today = date::day(project.now());
    if project.is_memory_only(&commit) {
        return Ok(false);
    }
    name_made_stale(project, &commit, page)?;
    let dirty = if project.shared().exists() {
        repo.dirty(FOLDER)?
    } else {
        Vec::new()
    };
    let mut left: Vec<&str> = dirty
        .iter()
        .filter_map(|path| name_in_store(path))
        .filter(|name| name::is_entry(name))
        .collect();
    if !left.is_empty() && !once.claim(&today, &left.join("\n"))? {
        left.clear();
    }
    if !left.is_empty() {
        page.line(format!(
            "git memory: {} left uncommitted: {}",
            count(left.len(), "entry"),
            some_of(&left, 2)
        ));
        page.line(format!(
            "  To include {}: git add :/{FOLDER} && git commit --amend --no-edit",
            if left.len() == 1 { "it" } else { "them" }
        ));
    }

    let (Some(threshold), Some(branch)) = (super::remind_after(repo), repo.branch()) else {
        return Ok(false);
    };
    let uncovered = handoffs::owed(project)?;
    if uncovered >= threshold && once.claim(&today, &branch)? {
        page.line(format!(
            "git memory: {} on {branch} with no handoff.",
            count(uncovered, "commit")
        ));
        if !(repo.config_flag(PROMPT_SETTING) && ask_for_handoff(project, page)?) {
            page.line("  Before you push or stop: git memory handoff --commit");
        }
    }
    Ok(false)
}

fn name_made_stale(project: &Project, commit: &Commit, page: &mut Page) -> Result<()> {
    let Some(parent) = project.repo.parent(commit).filter(|_| !commit.is_merge()) else {
        return Ok(());
    };
    let files: Vec<String> = project
        .repo
        .diff(Some(parent), Some(commit.id), |top| top != FOLDER)?
        .into_iter()
        .map(|change| change.path)
        .collect();
    let before = project.tracker().at(parent);
    let after = project.tracker().at(commit.id);
    let entries = project.load_all(&project.index().anchored_to(&files, &Filter::own())?);
    let stale: Vec<_> = entries
        .iter()
        .filter_map(|stored| {
            Some((
                &stored.entry,
                code_changes(&before, &after, stored, |_| false).pop()?,
            ))
        })
        .collect();
    if !stale.is_empty() {
        page.line(format!(
            "git memory: this commit changed the code under {}:",
            count(stale.len(), "entry")
        ));
        for (entry, change) in stale.iter().take(3) {
            page.line(format!(
                "  {} {} ({})",
                entry.id,
                clip(&entry.title, 60),
                change.verdict
            ));
        }
        page.line(
            "  See how with `git memory stale -p`. If one still holds: git memory confirm ENTRY",
        );
    }
    Ok(())
}

/// Returns whether one was written.
fn ask_for_handoff(project: &Project, page: &mut Page) -> Result<bool> {
    let Some(terminal) = Terminal::open() else {
        return Ok(false);
    };
    super::say(page);
    if !terminal
        .ask("Write one now? [y/N]", PATIENCE)
        .is_some_and(|answer| answer.starts_with(['y', 'Y']))
    {
        return Ok(false);
    }
    // Someone is there, and may need time to type.
    let next = terminal
        .ask("Next step (Enter for none):", Duration::from_secs(300))
        .filter(|step| !step.is_empty());
    let written = handoff::write(
        project,
        &Request {
            next: Vec::from_iter(next),
            ..Request::default()
        },
    )?;
    if let Some(entry) = &written.entry {
        page.line(format!("Wrote {}", entry.path))
            .line("  Commit it with: git memory handoff --commit");
    }
    Ok(true)
}

struct Pushed {
    branch: String,
    tip: Oid,
    remote_tip: Option<Oid>,
}

fn pre_push(project: &Project, page: &mut Page) -> Result<bool> {
    let stdin = std::io::stdin();
    let refs: Vec<String> = if stdin.is_terminal() {
        Vec::new()
    } else {
        stdin.lock().lines().map_while(Result::ok).collect()
    };
    // This comes first, since an error in what follows lets the push go on.
    if !stand_in_for_lfs(project, &refs, page)? {
        return Ok(true);
    }
    remind_of_handoffs(project, refs, page)
}

/// The pre-push files of version 0.1 hold Git LFS's place and do not do its work, and people upgrade the binary
/// without installing the hooks again. Returns whether the push may go on.
fn stand_in_for_lfs(project: &Project, refs: &[String], page: &mut Page) -> Result<bool> {
    if !project.repo.uses_lfs() || !Hooks::of(project)?.keeps_lfs_out() {
        return Ok(true);
    }
    // They follow `git-memory hook pre-push`. The shim passes them on, and a committed script does not.
    let arguments: Vec<OsString> = std::env::args_os().skip(3).collect();
    if arguments.is_empty() {
        page.line(
            "git memory: our pre-push script is from an earlier version, and uploads no Git LFS objects.",
        );
        page.line(
            "  Run `git memory hooks install`, and upload what is missing with `git lfs push --all REMOTE`.",
        );
        return Ok(true);
    }
    project.repo.upload_lfs_objects(
        &arguments,
        &refs
            .iter()
            .map(|line| format!("{line}\n"))
            .collect::<String>(),
    )
}

/// Returns whether to refuse the push.
fn remind_of_handoffs(project: &Project, refs: Vec<String>, page: &mut Page) -> Result<bool> {
    let repo = &project.repo;
    let mut lacking = false;
    for Pushed {
        branch,
        tip,
        remote_tip,
    } in pushed(project, refs)?
    {
        let uncovered = |handoffs: &[Stored]| -> Result<usize> {
            let mut not_there_yet = 0;
            for work in handoffs::uncovered(project, tip, Some(&branch), handoffs, None)?.work {
                if let Some(remote) = remote_tip
                    && repo.has(remote)
                    && repo.reaches(remote, work.commit.id)?
                {
                    break;
                }
                not_there_yet += 1;
            }
            Ok(not_there_yet)
        };
        let commits = uncovered(&handoffs::committed(project, tip)?)?;
        if commits == 0 {
            continue;
        }
        lacking = true;
        page.line(
            if repo.head() == Some(tip)
                && uncovered(&handoffs::recorded(project, &[Scope::Project])?)? == 0
            {
                format!(
                    "git memory: the handoff for {branch} is not committed, so this push lacks it."
                )
            } else {
                format!(
                    "git memory: this push has {} on {branch} with no handoff.",
                    count(commits, "commit")
                )
            },
        );
    }
    let refuses = lacking && repo.config_flag("memory.requireHandoff");
    if lacking {
        let verdict = if refuses {
            "memory.requireHandoff stopped the push. Run"
        } else {
            "To add one, run"
        };
        page.line(format!(
            "  {verdict} `git memory handoff --commit`, and push again."
        ));
    }
    Ok(refuses)
}

/// The branches that git names on stdin. The pre-commit framework reads that itself, and passes on one.
fn pushed(project: &Project, mut lines: Vec<String>) -> Result<Vec<Pushed>> {
    let variable = |name: &str| std::env::var(format!("PRE_COMMIT_{name}")).ok();
    if let (true, Some(local), Some(remote)) = (
        lines.is_empty(),
        variable("LOCAL_BRANCH"),
        variable("REMOTE_BRANCH"),
    ) {
        let tip = match variable("TO_REF") {
            Some(tip) => tip,
            None => project
                .repo
                .reference(&local)?
                .map(|tip| tip.to_string())
                .unwrap_or_default(),
        };
        lines.push(format!(
            "{local} {tip} {remote} {}",
            variable("FROM_REF").unwrap_or_default()
        ));
    }
    let parse = |line: &String| {
        let [local, tip, remote, remote_tip] = line.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let remote = remote.strip_prefix("refs/heads/")?;
        let current = project.repo.branch().filter(|_| local == "HEAD");
        let branch = local
            .strip_prefix("refs/heads/")
            .or(current.as_deref())
            .unwrap_or(remote)
            .to_owned();
        Some(Pushed {
            branch,
            tip: Oid::parse(tip)?,
            remote_tip: Oid::parse(remote_tip),
        })
    };
    Ok(lines.iter().filter_map(parse).collect())
}

/// The pre-commit framework runs a job with no stage at every stage that is wired up, and tells most apart by a variable.
fn is_at_another_stage() -> bool {
    let signs = [
        "REMOTE_NAME",
        "CHECKOUT_TYPE",
        "IS_SQUASH_MERGE",
        "REWRITE_COMMAND",
        "PRE_REBASE_UPSTREAM",
    ];
    signs
        .iter()
        .any(|sign| std::env::var_os(format!("PRE_COMMIT_{sign}")).is_some())
}
