//! pre-commit, post-commit and pre-push.

use std::ffi::OsString;
use std::io::{IsTerminal, Read};
use std::time::Duration;

use anyhow::{Context, Result};

use super::prompt::{PATIENCE, Terminal};
use super::said::AlreadySaid;
use crate::anchor::Verdict;
use crate::base::text::{clip, count, some_of};
use crate::git::{Commit, Oid};
use crate::index::Filter;
use crate::model::{date, name};
use crate::ops::handoff::{self, Request};
use crate::ops::upkeep;
use crate::project::hooks::{Hooks, PROMPT_SETTING};
use crate::project::{Project, handoffs};
use crate::store::{FOLDER, Scope, Stored, name_in_store};
use crate::ui::environment;
use crate::ui::text::Page;

/// How many of the entries that a commit made stale are named.
const NAMED_ENTRIES: usize = 3;
/// How long someone who has just said yes may take to type the next step.
const TIME_TO_TYPE: Duration = Duration::from_secs(300);

/// Returns whether git should stop.
pub fn run(name: &str, page: &mut Page) -> Result<bool> {
    let open = environment::open_here;
    match name {
        "pre-commit" if !is_at_another_stage() => pre_commit(&open()?, page),
        "post-commit" => {
            post_commit(&open()?, page)?;
            Ok(false)
        }
        "pre-push" => pre_push(&open()?, page),
        _ => Ok(false),
    }
}

/// Returns whether to refuse the commit.
fn pre_commit(project: &Project, page: &mut Page) -> Result<bool> {
    let checked = upkeep::check_staged(project)?;
    let refuses = checked.errors() > 0;
    if refuses || !project.repo.is_replaying() {
        page.problems(&checked.problems);
    }
    if refuses {
        page.line(
            "git memory: the commit was stopped. Mend the staged entries, and `git add` them \
             again.",
        );
    }
    Ok(refuses)
}

fn post_commit(project: &Project, page: &mut Page) -> Result<()> {
    let repo = &project.repo;
    let commit = match repo.head() {
        Some(head) if !repo.is_replaying() => repo.commit(head)?,
        _ => return Ok(()),
    };
    if project.is_memory_only(&commit) {
        return Ok(());
    }
    let said = AlreadySaid::new(project);
    name_made_stale(project, &commit, page)?;
    name_left_uncommitted(project, &said, page)?;
    remind_of_handoff(project, &said, page)
}

struct MadeStale {
    stored: Stored,
    verdict: Verdict,
}

/// The entries with an anchor that is stale after a commit and was not before. A merge brings
/// changes that were named when they were made.
fn made_stale(project: &Project, commit: &Commit) -> Result<Vec<MadeStale>> {
    let parent = match project.repo.parent(commit) {
        Some(parent) if !commit.is_merge() => parent,
        _ => return Ok(Vec::new()),
    };
    let changes = project
        .repo
        .diff(Some(parent), Some(commit.id), |top| top != FOLDER)?;
    let files: Vec<String> = changes.into_iter().map(|change| change.path).collect();
    let rows = project.index().anchored_to(&files, &Filter::own())?;
    let before = project.tracker().at(parent);
    let after = project.tracker().at(commit.id);
    let mut found = Vec::new();
    for stored in project.load_all(&rows) {
        let newly_stale = stored.entry.anchors.iter().rfind(|anchor| {
            after.check(anchor).state.is_stale() && !before.check(anchor).state.is_stale()
        });
        if let Some(anchor) = newly_stale {
            let verdict = after.check(anchor);
            found.push(MadeStale { stored, verdict });
        }
    }
    Ok(found)
}

fn name_made_stale(project: &Project, commit: &Commit, page: &mut Page) -> Result<()> {
    let stale = made_stale(project, commit)?;
    if stale.is_empty() {
        return Ok(());
    }
    let entries = count(stale.len(), "entry");
    page.line(format!(
        "git memory: this commit changed the code under {entries}:"
    ));
    for MadeStale { stored, verdict } in stale.iter().take(NAMED_ENTRIES) {
        let title = clip(&stored.entry.title, 60);
        page.line(format!("  {} {title} ({verdict})", stored.entry.id));
    }
    page.line("  See how with `git memory stale -p`. If one still holds: git memory confirm ENTRY");
    Ok(())
}

/// `git commit --all` misses new entries. The same ones are named once a day.
fn name_left_uncommitted(project: &Project, said: &AlreadySaid, page: &mut Page) -> Result<()> {
    if !project.shared().exists() {
        return Ok(());
    }
    let dirty = project.repo.dirty(FOLDER)?;
    let left: Vec<&str> = dirty
        .iter()
        .filter_map(|path| name_in_store(path))
        .filter(|name| name::is_entry(name))
        .collect();
    if left.is_empty() || !said.claim(&date::day(project.now()), &left.join("\n"))? {
        return Ok(());
    }
    page.line(format!(
        "git memory: {} left uncommitted: {}",
        count(left.len(), "entry"),
        some_of(&left, 2)
    ));
    let them = if left.len() == 1 { "it" } else { "them" };
    page.line(format!(
        "  To include {them}: git add :/{FOLDER} && git commit --amend --no-edit"
    ));
    Ok(())
}

/// Each branch is reminded once a day.
fn remind_of_handoff(project: &Project, said: &AlreadySaid, page: &mut Page) -> Result<()> {
    let repo = &project.repo;
    let (Some(threshold), Some(branch)) = (super::remind_after(repo), repo.branch()) else {
        return Ok(());
    };
    let uncovered = handoffs::owed(project)?;
    if uncovered < threshold || !said.claim(&date::day(project.now()), &branch)? {
        return Ok(());
    }
    page.line(format!(
        "git memory: {} on {branch} with no handoff.",
        count(uncovered, "commit")
    ));
    let is_written = repo.config_flag(PROMPT_SETTING) && ask_for_handoff(project, page)?;
    if !is_written {
        page.line("  Before you push or stop: git memory handoff --commit");
    }
    Ok(())
}

/// Returns whether one was written.
fn ask_for_handoff(project: &Project, page: &mut Page) -> Result<bool> {
    let Some(terminal) = Terminal::open() else {
        return Ok(false);
    };
    super::say(page);
    let answer = terminal.ask("Write one now? [y/N]", PATIENCE);
    if !answer.is_some_and(|answer| answer.starts_with(['y', 'Y'])) {
        return Ok(false);
    }
    let next = terminal
        .ask("Next step (Enter for none):", TIME_TO_TYPE)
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

/// A branch that is being pushed.
struct Pushed {
    branch: String,
    tip: Oid,
    /// `None` if the remote does not have the branch yet.
    remote_tip: Option<Oid>,
}

/// Returns whether to refuse the push.
fn pre_push(project: &Project, page: &mut Page) -> Result<bool> {
    let mut stdin = std::io::stdin();
    let mut input = Vec::new();
    if !stdin.is_terminal() {
        stdin
            .read_to_end(&mut input)
            .context("cannot read what is pushed")?;
    }
    // Git takes branch names that are not UTF-8.
    let refs = String::from_utf8_lossy(&input);
    // This comes first, since an error in what follows lets the push go on.
    if !stand_in_for_lfs(project, &refs, page)? {
        return Ok(true);
    }
    let mut lacks_handoff = false;
    for pushed in pushed_branches(project, &refs)? {
        lacks_handoff |= name_missing_handoff(project, &pushed, page)?;
    }
    if !lacks_handoff {
        return Ok(false);
    }
    let refuses = project.repo.config_flag("memory.requireHandoff");
    let opening = if refuses {
        "memory.requireHandoff stopped the push. Run"
    } else {
        "To add one, run"
    };
    page.line(format!(
        "  {opening} `git memory handoff --commit`, and push again."
    ));
    Ok(refuses)
}

/// The pre-push files of version 0.1 hold Git LFS's place and do not do its work, and people
/// upgrade the binary without installing the hooks again. Returns whether the push may go on.
fn stand_in_for_lfs(project: &Project, refs: &str, page: &mut Page) -> Result<bool> {
    if !project.repo.uses_lfs() || !Hooks::of(project)?.keeps_lfs_out() {
        return Ok(true);
    }
    // They follow `git-memory hook pre-push`. The shim passes them on, and a committed script does
    // not.
    let arguments: Vec<OsString> = std::env::args_os().skip(3).collect();
    if arguments.is_empty() {
        page.line(
            "git memory: our pre-push script is from an earlier version, and uploads no Git LFS \
             objects.",
        );
        page.line(
            "  Run `git memory hooks install`, and upload what is missing with \
             `git lfs push --all REMOTE`.",
        );
        return Ok(true);
    }
    project.repo.upload_lfs_objects(&arguments, refs)
}

/// Returns whether the push has commits on this branch that no committed handoff covers.
fn name_missing_handoff(project: &Project, pushed: &Pushed, page: &mut Page) -> Result<bool> {
    let committed = handoffs::committed(project, pushed.tip)?;
    let commits = newly_uncovered(project, pushed, &committed)?;
    if commits == 0 {
        return Ok(false);
    }
    let mut is_only_uncommitted = false;
    if project.repo.head() == Some(pushed.tip) {
        let in_work_tree = handoffs::recorded(project, &[Scope::Project])?;
        is_only_uncommitted = newly_uncovered(project, pushed, &in_work_tree)? == 0;
    }
    let branch = &pushed.branch;
    page.line(if is_only_uncommitted {
        format!("git memory: the handoff for {branch} is not committed, so this push lacks it.")
    } else {
        let commits = count(commits, "commit");
        format!("git memory: this push has {commits} on {branch} with no handoff.")
    });
    Ok(true)
}

/// How many commits none of these handoffs covers, of those that the remote does not have yet.
fn newly_uncovered(project: &Project, pushed: &Pushed, handoffs: &[Stored]) -> Result<usize> {
    let repo = &project.repo;
    let work = handoffs::uncovered(project, pushed.tip, Some(&pushed.branch), handoffs, None)?.work;
    if let Some(remote_tip) = pushed.remote_tip
        && repo.has(remote_tip)
    {
        for (newer, uncovered) in work.iter().enumerate() {
            if repo.reaches(remote_tip, uncovered.commit.id)? {
                return Ok(newer);
            }
        }
    }
    Ok(work.len())
}

/// The branches that git names on stdin. The pre-commit framework reads that itself, and passes on
/// one of them in variables.
fn pushed_branches(project: &Project, refs: &str) -> Result<Vec<Pushed>> {
    let refs = if refs.is_empty() {
        line_from_pre_commit(project)?.unwrap_or_default()
    } else {
        refs.to_owned()
    };
    let current_branch = project.repo.branch();
    let parse = |line| Pushed::parse(line, current_branch.as_deref());
    Ok(refs.lines().filter_map(parse).collect())
}

fn line_from_pre_commit(project: &Project) -> Result<Option<String>> {
    let (Some(local), Some(remote)) = (
        pre_commit_variable("LOCAL_BRANCH"),
        pre_commit_variable("REMOTE_BRANCH"),
    ) else {
        return Ok(None);
    };
    let tip = match pre_commit_variable("TO_REF") {
        Some(tip) => Some(tip),
        None => project.repo.reference(&local)?.map(|tip| tip.to_string()),
    };
    let remote_tip = pre_commit_variable("FROM_REF").unwrap_or_default();
    Ok(tip.map(|tip| format!("{local} {tip} {remote} {remote_tip}")))
}

impl Pushed {
    /// Reads `LOCAL_REF LOCAL_ID REMOTE_REF REMOTE_ID`. `None` for a tag, and for a deletion.
    fn parse(line: &str, current_branch: Option<&str>) -> Option<Pushed> {
        let [local, tip, remote, remote_tip] = line.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let remote_branch = remote.strip_prefix("refs/heads/")?;
        let local_branch = match local {
            "HEAD" => current_branch,
            _ => local.strip_prefix("refs/heads/"),
        };
        Some(Pushed {
            branch: local_branch.unwrap_or(remote_branch).to_owned(),
            tip: Oid::parse(tip)?,
            remote_tip: Oid::parse(remote_tip),
        })
    }
}

/// The pre-commit framework runs a job with no stage at every stage that is wired up, and tells
/// most apart by a variable.
fn is_at_another_stage() -> bool {
    let signs = [
        "REMOTE_NAME",
        "CHECKOUT_TYPE",
        "IS_SQUASH_MERGE",
        "REWRITE_COMMAND",
        "PRE_REBASE_UPSTREAM",
    ];
    signs.iter().any(|sign| pre_commit_variable(sign).is_some())
}

fn pre_commit_variable(name: &str) -> Option<String> {
    let value = std::env::var_os(format!("PRE_COMMIT_{name}"))?;
    Some(value.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pushed_branch_goes_by_its_local_name_where_it_has_one() {
        let [id, none] = ["1", "0"].map(|digit| digit.repeat(40));
        let branch = |local: &str, tip: &str, remote: &str| {
            let line = format!("{local} {tip} {remote} {none}");
            Pushed::parse(&line, Some("here")).map(|pushed| pushed.branch)
        };
        assert_eq!(branch("refs/heads/a", &id, "refs/heads/b").unwrap(), "a");
        assert_eq!(branch("HEAD", &id, "refs/heads/b").unwrap(), "here");
        assert_eq!(branch("HEAD~1", &id, "refs/heads/b").unwrap(), "b");
        assert_eq!(branch("refs/tags/v1", &id, "refs/tags/v1"), None);
        assert_eq!(branch("(delete)", &none, "refs/heads/b"), None);
    }
}
