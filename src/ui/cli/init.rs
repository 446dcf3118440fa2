//! `init`.

use anyhow::Result;
use clap::Args;

use super::man;
use super::terminal::Ui;
use crate::base::error::{Code, Failure};
use crate::base::feature::Feature;
use crate::base::text::one_line;
use crate::index::meaning::install;
use crate::model::Kind;
use crate::ops::import::{self, Import};
use crate::ops::remember::{self, Changes};
use crate::ops::setup::init::{self, Approval, Initialized, Step, Suggestion};
use crate::ops::setup::{hooks, survey};
use crate::ops::{brain, plan};
use crate::project::Project;
use crate::project::about::PURPOSE_TAG;
use crate::project::hooks::Hooks;
use crate::store::Scope;
use crate::ui::text::Page;

/// Create .memory/, and offer to set up hooks and coding agents
///
/// If `git memory --help` would not find the man pages, init also installs them, without asking.
#[derive(Args)]
pub struct Init {
    /// What the project is for, in one sentence that every brief will show
    #[arg(long, value_name = "TEXT")]
    purpose: Option<String>,
    /// The first milestone, unless there are milestones or tasks already
    #[arg(long, value_name = "TITLE")]
    milestone: Option<String>,
    /// The file or web address of a plan that you keep elsewhere, so that the brief can point to it
    #[arg(long, value_name = "PLACE")]
    plan: Option<String>,
    /// Install the hooks, set up the agents that the project uses, record its roadmap, and ask
    /// nothing
    #[arg(short, long)]
    yes: bool,
    /// Show what the project has and what would be offered, and change nothing
    #[arg(long, conflicts_with_all = ["purpose", "milestone", "plan", "yes"])]
    dry_run: bool,
}

/// The steps after the survey: each is taken, or left as a suggestion.
struct Offers<'a> {
    project: &'a Project,
    ui: &'a Ui,
    flags: &'a Init,
    done: Initialized,
}

impl Init {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        // A flag that is refused leaves nothing behind.
        let plan = self.plan.as_deref();
        let plan = plan
            .map(|it| init::place_of_plan(project, it))
            .transpose()?;
        check_title(project, &Kind::Context, self.purpose.as_deref())?;
        check_title(project, &Kind::Milestone, self.milestone.as_deref())?;

        let formats = project.or_unknown("what there is to import", import::detect(project));
        let survey = survey::survey(project, formats.clone());
        if !ui.json {
            ui.print(&survey)?;
        }
        let mut done = Initialized::after(survey);
        done.is_dry_run = self.dry_run;
        done.created = !self.dry_run && init::create_store(project)?;
        let mut offers = Offers {
            project,
            ui,
            flags: &self,
            done,
        };
        // An import may bring a plan, so it comes first.
        offers.import(&formats.unwrap_or_default())?;
        offers.beginning(plan)?;
        offers.brain()?;
        offers.hooks()?;
        offers.agents()?;
        offers.model()?;
        let mut done = offers.done;
        if self.dry_run {
            done.folders_for_man_pages = man::folders_to_try(project);
        } else {
            done.man_pages = man::install_if_needed(project);
        }
        ui.print(&done)
    }
}

/// Fails if the store would refuse an entry with this title.
fn check_title(project: &Project, kind: &Kind, typed: Option<&str>) -> Result<()> {
    let Some(title) = typed.map(one_line).filter(|title| !title.is_empty()) else {
        return Ok(());
    };
    let draft = project.draft(Scope::Project, kind, &title, "");
    let Err(error) = draft.and_then(|draft| project.validate(&draft, None)) else {
        return Ok(());
    };
    // The store's own remedy names a flag that `init` lacks.
    if Failure::of(&error).code == Code::Secret {
        let remedy = "leave it out, and revoke it if it was real";
        return Err(Code::Secret.because("this text holds a credential", remedy));
    }
    Err(error)
}

impl Offers<'_> {
    fn import(&mut self, formats: &[&'static str]) -> Result<()> {
        for step in init::imports(formats) {
            if self.offer(&step)? {
                let mut request = import::Request::default();
                if let Step::ImportOnly { format } = step {
                    request.format = Some(format);
                }
                let mut import = Import::plan(self.project, &request)?;
                import.apply(self.project)?;
                self.ui.aside(&Page::of(&import));
            }
        }
        Ok(())
    }

    /// The purpose and the plan. Only a project that is known to have no plan is asked for them.
    fn beginning(&mut self, given_plan: Option<String>) -> Result<()> {
        let (project, flags) = (self.project, self.flags);
        let places = project.or_unknown("where the plan is kept", survey::plan_places(project));
        let has_no_plan = given_plan.is_none() && places.as_ref().is_some_and(Vec::is_empty);
        let asks = has_no_plan && self.can_ask();

        let asks_purpose = asks && project.purpose()?.is_none();
        let question = asks_purpose.then_some("What is this project for?");
        if let Some(title) = self.title(flags.purpose.as_deref(), question, &Kind::Context)? {
            self.state_purpose(title)?;
        }
        let question = asks.then_some("What is the first milestone?");
        if let Some(title) = self.title(flags.milestone.as_deref(), question, &Kind::Milestone)? {
            self.first_milestone(title)?;
        }

        self.done.plan = given_plan;
        if self.done.plan.is_none()
            && self.done.milestone.is_none()
            && let Some(path) = places.as_deref().and_then(init::unrecorded_roadmap)
            && self.offer(&Step::RecordPlan { path: path.into() })?
        {
            self.done.plan = Some(path.to_owned());
        }
        match &self.done.plan {
            Some(place) => init::record_plan(project, place),
            None => Ok(()),
        }
    }

    /// What a flag gave, or else the answer to the question, if there is one to ask. An answer that
    /// the store would refuse is asked for again, and an empty one skips.
    fn title(
        &self,
        given: Option<&str>,
        question: Option<&str>,
        kind: &Kind,
    ) -> Result<Option<String>> {
        let typed = match (given, question) {
            (None, Some(question)) => loop {
                let answer = self.ui.ask(&format!("{question} (Enter to skip)"))?;
                match check_title(self.project, kind, Some(&answer)) {
                    Ok(()) => break answer,
                    Err(error) => self.ui.show_failure(&error),
                };
            },
            _ => given.unwrap_or_default().to_owned(),
        };
        Ok(Some(one_line(&typed)).filter(|title| !title.is_empty()))
    }

    /// Another purpose than the one in force supersedes it.
    fn state_purpose(&mut self, title: String) -> Result<()> {
        let project = self.project;
        let earlier = project.purpose()?;
        if let Some(same) = earlier.as_ref().filter(|row| row.title == title) {
            self.done.purpose = project.load(same).map(|stored| project.view(&stored));
            return Ok(());
        }
        let changes = Changes {
            title: Some(title),
            kind: Some(Kind::Context.to_string()),
            pinned: Some(true),
            tags: vec![PURPOSE_TAG.to_owned()],
            supersedes: Vec::from_iter(earlier.map(|row| row.id.to_string())),
            ..Changes::default()
        };
        self.done.purpose = Some(remember::remember(project, Scope::Project, &changes)?.entry);
        Ok(())
    }

    fn first_milestone(&mut self, title: String) -> Result<()> {
        let project = self.project;
        let namesakes = project.index().titled(&Kind::Milestone, &title)?;
        let milestone = if let Some(same) = namesakes.first() {
            project.load(same)
        } else if survey::has_own_plan(project)? {
            self.offer(&Step::AddMilestone { title })?;
            None
        } else {
            Some(plan::add_milestone(project, &title, None, None)?)
        };
        self.done.milestone = milestone.map(|stored| project.view(&stored));
        Ok(())
    }

    fn brain(&mut self) -> Result<()> {
        let project = self.project;
        let status = brain::status(&project.settings, project.repo.root());
        if let Some(status) = project.or_unknown("whether there is a brain to link", status)
            && let Some(folder) = status.detected
        {
            let step = Step::LinkBrain {
                folder: folder.clone(),
            };
            if self.offer(&step)? {
                brain::link(&folder, false)?;
            }
        }
        Ok(())
    }

    fn hooks(&mut self) -> Result<()> {
        let present = Hooks::of(self.project)?;
        if let Some(step) = init::missing_hooks(&present)
            && self.offer(&step)?
        {
            let report = hooks::install(&present, &hooks::Options::default())?;
            self.ui.aside(&Page::of(&report));
        }
        Ok(())
    }

    fn agents(&mut self) -> Result<()> {
        if !init::uses_agents(&self.project.repo) {
            self.offer(&Step::SetUpFirstAgent)?;
            return Ok(());
        }
        let missing = init::missing_agent_setup(&self.project.repo);
        // Only someone who has asked for the set-up is stopped by a file that is in its way.
        let missing = if self.flags.yes {
            missing?
        } else {
            (self.project.or_unknown("what the agents lack", missing)).flatten()
        };
        if let Some(setup) = missing
            && self.offer(&Step::SetUpAgents {
                pointing: setup.pointing.clone(),
            })?
        {
            setup.apply(&self.project.repo)?;
            self.ui.aside(&Page::of(&setup));
        }
        Ok(())
    }

    /// All else is set up by now, so a download that fails does not make `init` fail.
    fn model(&mut self) -> Result<()> {
        let (settings, step) = (&self.project.settings, Step::InstallModel);
        let current =
            (self.project).or_unknown("whether there is a model", install::current(settings));
        let is_lacking = Feature::Model.is_built() && matches!(current, Some(None));
        if !is_lacking || !self.offer(&step)? {
            return Ok(());
        }
        let progress = self.ui.progress("Downloading", "{bytes}/{total_bytes}");
        match install::install(settings, None, progress) {
            Ok(status) => self.ui.aside(&Page::of(&status)),
            Err(error) => {
                self.ui.show_failure(&error);
                self.done.suggestions.push(step.suggestion());
            }
        }
        Ok(())
    }

    fn can_ask(&self) -> bool {
        self.ui.can_ask() && !self.flags.yes && !self.flags.dry_run
    }

    /// Returns whether to take the step.
    fn offer(&mut self, step: &Step) -> Result<bool> {
        let suggestion = step.suggestion();
        let is_accepted = match step.approval() {
            Approval::OwnCommand => false,
            Approval::Blanket if self.flags.yes => true,
            _ if !self.can_ask() => false,
            Approval::Personal | Approval::Blanket => {
                let Suggestion { command, reason } = &suggestion;
                // The question names the command, so a step that is declined is not suggested again.
                return self.ui.confirm(&format!("Run `{command}` to {reason}?"));
            }
        };
        if !is_accepted {
            self.done.suggestions.push(suggestion);
        }
        Ok(is_accepted)
    }
}
