//! pre-commit: checks the staged entries, and the staged code against the rules.

use anyhow::Result;

use crate::base::text::count;
use crate::doubt::rules::MAX_BREACHES;
use crate::git::Change;
use crate::ops::{review, upkeep};
use crate::project::Project;
use crate::ui::text::{Page, rules};

const ENFORCE_SETTING: &str = "memory.enforceRules";
const SHOWN_BREACHES: usize = 10;

/// Returns whether to refuse the commit.
pub fn run(project: &Project, page: &mut Page) -> Result<bool> {
    let staged = project.repo.staged_changes(project.head())?;
    let has_faulty_entries = check_entries(project, &staged, page)?;
    // A failure here must not let a faulty entry through.
    let breaks_rules =
        check_rules(project, &staged, has_faulty_entries, page).unwrap_or_else(|error| {
            page.line(format!("git memory: the rules were not checked: {error:#}"));
            false
        });
    Ok(has_faulty_entries || breaks_rules)
}

fn check_entries(project: &Project, staged: &[Change], page: &mut Page) -> Result<bool> {
    let checked = upkeep::check_changes(project, staged)?;
    let refuses = checked.errors() > 0;
    if refuses || !project.repo.is_replaying() {
        page.problems(&checked.problems);
    }
    if refuses {
        page.line(
            "git memory: the commit was stopped. Fix the staged entries, and `git add` them \
             again.",
        );
    }
    Ok(refuses)
}

/// `is_stopped` says that the commit is refused already, for another reason.
fn check_rules(
    project: &Project,
    staged: &[Change],
    is_stopped: bool,
    page: &mut Page,
) -> Result<bool> {
    let is_enforced = project.repo.config_flag(ENFORCE_SETTING);
    if project.repo.is_replaying() && !is_enforced {
        return Ok(false);
    }
    let checked = review::check_staged_code(project, staged, is_enforced)?;
    for cause in checked.unreadable.iter().take(SHOWN_BREACHES) {
        page.line(format!(
            "git memory: cannot tell whether the commit keeps the rules: {cause}"
        ));
    }
    let broken = checked.broken;
    let Some(first) = broken.first() else {
        return Ok(false);
    };
    let mut places = count(broken.len(), "place");
    if broken.len() >= MAX_BREACHES {
        places += " or more";
    }
    let severity = if is_enforced { "" } else { "warning: " };
    page.line(format!(
        "git memory: {severity}this commit breaks a rule in {places}:"
    ));
    for each in broken.iter().take(SHOWN_BREACHES) {
        page.broken_rule(each);
    }
    page.line(rules::how_to_excuse(&first.id));
    if is_enforced {
        page.line(format!(
            "git memory: the commit was stopped, since {ENFORCE_SETTING} is set."
        ));
    } else if !is_stopped {
        page.line(format!(
            "git memory: the commit was not stopped, since {ENFORCE_SETTING} is not set."
        ));
    }
    Ok(is_enforced)
}
