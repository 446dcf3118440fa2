//! pre-push: names the branches that are pushed without a handoff.

use std::ffi::OsString;
use std::io::{IsTerminal, Read};

use anyhow::{Context, Result};

use super::framework;
use crate::base::text::count;
use crate::git::Oid;
use crate::project::hooks::Hooks;
use crate::project::{Project, handoffs};
use crate::store::{Scope, Stored};
use crate::ui::text::Page;

/// A branch that is being pushed.
struct Pushed {
    branch: String,
    tip: Oid,
    /// `None` if the remote does not have the branch yet.
    remote_tip: Option<Oid>,
}

/// Returns whether to refuse the push.
pub fn run(project: &Project, page: &mut Page) -> Result<bool> {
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
        format!("git memory: this push includes {commits} on {branch} with no handoff.")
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
        framework::pushed_line(project)?.unwrap_or_default()
    } else {
        refs.to_owned()
    };
    let current_branch = project.repo.branch();
    let parse = |line| Pushed::parse(line, current_branch.as_deref());
    Ok(refs.lines().filter_map(parse).collect())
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
