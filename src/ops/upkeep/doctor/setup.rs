//! What is wrong around the store: with hooks, agents' texts, formatters and ignore rules.

use anyhow::{Context, Result};

use crate::base::files;
use crate::base::remedy::{Command, Remedy, remedy};
use crate::model::{Problem, ProblemCode, encoding};
use crate::project::Project;
use crate::project::agent_texts::{OWN_FILES, SECTION_FILE, has_outdated_section};
use crate::project::hooks::Hooks;
use crate::store::{FOLDER, PRETTIER_SETTINGS};

fn warning(code: ProblemCode, message: impl Into<String>, remedy: impl Into<Remedy>) -> Problem {
    Problem::warning(code, 1, message, remedy).at(FOLDER)
}

pub fn hooks(project: &Project) -> Result<Vec<Problem>> {
    let status = Hooks::of(project)?.status();
    let mut problems = Vec::new();
    for alike in status.hooks.chunk_by(|a, b| a.obstacle == b.obstacle) {
        if let Some(obstacle) = &alike[0].obstacle {
            let names = Vec::from_iter(alike.iter().map(|hook| hook.name)).join(", ");
            let message = format!(
                "git does not run git-memory's hooks ({names}): {}",
                obstacle.reason
            );
            problems.push(warning(ProblemCode::Hooks, message, obstacle.hint.clone()));
        }
    }
    for outdated in &status.warnings {
        problems.push(warning(
            ProblemCode::Hooks,
            &outdated.reason,
            outdated.hint.clone(),
        ));
    }
    if !status.on_path {
        problems.push(warning(
            ProblemCode::Hooks,
            "git-memory is not on PATH, so hooks do nothing",
            remedy![
                "add its folder to PATH, and run ",
                Command::memory("hooks status")
            ],
        ));
    }
    Ok(problems)
}

/// The texts that `setup` would renew. One that someone has changed is theirs, and is not named.
pub fn agent_texts(project: &Project) -> Vec<Problem> {
    let mut outdated = Vec::new();
    if file_is(project, SECTION_FILE, has_outdated_section) {
        outdated.push(SECTION_FILE);
    }
    for file in OWN_FILES {
        if file_is(project, file.path, |text| {
            Ok((file.versions)().is_outdated(text))
        }) {
            outdated.push(file.path);
        }
    }
    let problem = |path| {
        let message =
            "these instructions for agents were written by an earlier version of git-memory";
        let remedy = remedy!["to renew it, run ", Command::memory("setup")];
        warning(ProblemCode::OutdatedSetup, message, remedy).at(path)
    };
    outdated.into_iter().map(problem).collect()
}

/// A file that cannot be read gets a warning, and stops no other check.
fn file_is(project: &Project, path: &str, is_outdated: impl Fn(&str) -> Result<bool>) -> bool {
    let read_and_judge = || {
        let Some(bytes) = files::read_settings(project.repo.root(), path)? else {
            return Ok(false);
        };
        // `setup` writes into no file that is not Unicode text.
        encoding::plain_text(&bytes).map_or(Ok(false), |text| is_outdated(&text))
    };
    let answer = read_and_judge().with_context(|| path.to_owned());
    project.or_unknown("whether what `setup` wrote is outdated", answer) == Some(true)
}

pub fn prettier(project: &Project) -> Result<Option<Problem>> {
    let store = project.shared();
    // Settings that cannot be read are there all the same, and `init` would leave them.
    let lacks_settings = store.exists() && matches!(store.read(PRETTIER_SETTINGS), Ok(None));
    if !lacks_settings || !uses_prettier(project)? {
        return Ok(None);
    }
    Ok(Some(warning(
        ProblemCode::Prettier,
        "Prettier may rewrite entries, and take words such as `__tests__` for emphasis",
        remedy!["to keep it out of the store, run ", Command::memory("init")],
    )))
}

fn uses_prettier(project: &Project) -> Result<bool> {
    for name in ["package.json", ".pre-commit-config.yaml"] {
        if let Some(settings) = files::read_settings(project.repo.root(), name)?
            && String::from_utf8_lossy(&settings).contains("prettier")
        {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn ignored_store(project: &Project) -> Result<Option<Problem>> {
    let Some(ignored) = project.store_ignored_by()? else {
        return Ok(None);
    };
    let rule = ignored.rule();
    let show_rule = Command::git("check-ignore -v").value(format!(":/{FOLDER}/"));
    Ok(Some(warning(
        ProblemCode::Ignored,
        format!("git ignores the store because of {rule}, so nobody else gets it"),
        remedy!["remove that rule, which ", show_rule, " shows too"],
    )))
}
