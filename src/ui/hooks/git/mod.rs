//! Git's hooks: pre-commit, post-commit and pre-push.

mod framework;
mod post_commit;
mod pre_commit;
mod pre_push;

use anyhow::Result;

use crate::ui::environment;
use crate::ui::text::Page;

/// Returns whether git should stop.
pub fn run(name: &str, page: &mut Page) -> Result<bool> {
    let open = environment::open_here;
    match name {
        "pre-commit" if !framework::is_at_another_stage() => pre_commit::run(&open()?, page),
        "post-commit" => {
            post_commit::run(&open()?, page)?;
            Ok(false)
        }
        "pre-push" => pre_push::run(&open()?, page),
        _ => Ok(false),
    }
}
