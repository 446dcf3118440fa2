//! What the pre-commit framework tells its jobs, in variables.

use anyhow::Result;

use crate::project::Project;

/// The pre-commit framework runs a job with no stage at every stage that is wired up, and tells
/// most apart by a variable.
pub fn is_at_another_stage() -> bool {
    let signs = [
        "REMOTE_NAME",
        "CHECKOUT_TYPE",
        "IS_SQUASH_MERGE",
        "REWRITE_COMMAND",
        "PRE_REBASE_UPSTREAM",
    ];
    signs.iter().any(|sign| variable(sign).is_some())
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(format!("PRE_COMMIT_{name}"))?;
    Some(value.to_string_lossy().into_owned())
}

/// The line that git would have given pre-push on stdin.
pub fn pushed_line(project: &Project) -> Result<Option<String>> {
    let (Some(local), Some(remote)) = (variable("LOCAL_BRANCH"), variable("REMOTE_BRANCH")) else {
        return Ok(None);
    };
    let tip = match variable("TO_REF") {
        Some(tip) => Some(tip),
        None => project.repo.reference(&local)?.map(|tip| tip.to_string()),
    };
    let remote_tip = variable("FROM_REF").unwrap_or_default();
    Ok(tip.map(|tip| format!("{local} {tip} {remote} {remote_tip}")))
}
