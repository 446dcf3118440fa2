//! `browse`: everything that the page shows, as data. `ui::page` puts it into the file.
//!
//! | Job | Files |
//! |---|---|
//! | What is asked for, and what the page is given | `request`, `site` |
//! | Which entries it holds, and what a link may call them | `catalog` |
//! | One entry, its text and its code | `entry`, `text`, `pictures`, `code` |
//! | Links to the forge | `web` |
//! | The other screens | `map`, `history`, `team` |

mod catalog;
mod code;
mod entry;
mod history;
mod map;
mod pictures;
mod request;
mod site;
mod team;
mod text;
mod web;

use anyhow::Result;

use crate::model::{date, secret};
use crate::project::plan::Plan;
use crate::project::{PrivateFiles, Project};
use crate::store::{FOLDER, name_in_store};
use catalog::Catalog;
pub use request::Request;
pub use site::Site;
use web::Web;

pub fn browse(project: &Project, request: &Request) -> Result<Site> {
    let private = PrivateFiles::of(project);
    let catalog = Catalog::choose(project, request, &private)?;
    let web = Web::of(project)?;
    let plan = Plan::across_branches(project)?;
    let is_filtered = request.is_filtered();
    let history = history::read(project, &web, is_filtered);

    let mut describer = entry::Describer::new(project, &catalog, &web, &private, request.with_code);
    let mut entries = describer.describe_all()?;
    team::add_plan(&plan, &catalog, &mut entries);
    let (pictures, excerpts) = describer.into_shared();
    let map = map::places(project, &catalog, &entries, &history, is_filtered);
    let elsewhere = (!is_filtered).then(|| team::shared_elsewhere(project, &private));
    let questions = team::questions(project, &catalog, elsewhere.as_ref())?;
    let branches = match &elsewhere {
        Some(shared) => team::branches(project, &catalog, shared)?,
        None => site::Branches::default(),
    };

    let about = project.about_from(|path| match name_in_store(path) {
        Some(_) => catalog.in_file(path).is_some(),
        None => !private.has(path),
    });
    let head = project.head().map(|head| project.repo.commit(head));
    let is_shared = |path: &str| path.starts_with(FOLDER) || !path.starts_with(['/', '.']);
    let problems = project.problems();
    Ok(Site {
        name: about.name,
        description: about.description,
        forge: web.forge_link(),
        made: date::day(project.now()),
        commit: head.transpose()?.map(|commit| web.commit_link(&commit)),
        branch: project
            .branch()
            .filter(|_| project.at.is_none())
            .map(|it| secret::redact(&it)),
        is_past: project.at.is_some(),
        is_filtered,
        starts_with_retired: request.filter.all,
        warnings: problems.iter().filter(|it| is_shared(&it.path)).count(),
        withheld: catalog.withheld,
        plan_elsewhere: project.config().plan.as_deref().map(secret::redact),
        plan: team::order(&plan, &catalog),
        map: project.or_unknown("which files there are", map),
        entries,
        pictures,
        excerpts,
        questions,
        branches,
        history: history.summary,
        releases: history.releases,
        reverts: history.reverts,
    })
}
