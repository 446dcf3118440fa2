//! Git's hooks: pre-commit, post-commit and pre-push.

mod framework;
mod post_commit;
mod pre_push;

use anyhow::Result;

use crate::ops::upkeep;
use crate::project::Project;
use crate::ui::environment;
use crate::ui::text::Page;

/// Returns whether git should stop.
pub fn run(name: &str, page: &mut Page) -> Result<bool> {
    let open = environment::open_here;
    match name {
        "pre-commit" if !framework::is_at_another_stage() => pre_commit(&open()?, page),
        "post-commit" => {
            post_commit::run(&open()?, page)?;
            Ok(false)
        }
        "pre-push" => pre_push::run(&open()?, page),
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
