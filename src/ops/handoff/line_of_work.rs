//! The line of work that a handoff belongs to: one person's, on one branch and topic. It decides
//! whether `handoff` updates an entry or writes a new one, and which one that follows.

use anyhow::Result;

use crate::model::handoff::Handoff;
use crate::model::name;
use crate::project::Project;
use crate::store::{Scope, Stored};

pub struct LineOfWork<'a> {
    pub project: &'a Project,
    pub scope: Scope,
    pub branch: Option<String>,
    /// With none named, any topic is meant.
    pub topic: Option<String>,
}

impl LineOfWork<'_> {
    pub fn title(&self) -> String {
        let subject = self.topic.as_deref().or(self.branch.as_deref());
        format!("Handoff: {}", subject.unwrap_or("detached HEAD"))
    }

    /// A pull request carries one handoff, so one that has not reached the default branch is
    /// brought up to date.
    pub fn to_update<'a>(&self, handoffs: &'a [Stored]) -> Result<Option<&'a Stored>> {
        for handoff in handoffs {
            if self.is_live_on_topic(handoff)
                && self.is_mine(handoff)
                && self.is_on_branch(handoff)
                && !self.is_merged(handoff)?
            {
                return Ok(Some(handoff));
            }
        }
        Ok(None)
    }

    /// The handoff that a new one follows. A feature branch is handed from one person to the next,
    /// and on the default branch everyone follows their own.
    pub fn to_follow<'a>(&self, handoffs: &'a [Stored]) -> Result<Option<&'a Stored>> {
        let mut live = handoffs
            .iter()
            .filter(|handoff| self.is_live_on_topic(handoff));
        if !self.project.is_default(self.branch.as_deref())?
            && let Some(anyones) = live.clone().find(|handoff| self.is_on_branch(handoff))
        {
            return Ok(Some(anyones));
        }
        Ok(live.find(|handoff| self.is_mine(handoff)))
    }

    pub fn is_mine(&self, handoff: &Stored) -> bool {
        handoff.entry.author == Some(self.project.repo.user_name())
    }

    fn is_on_branch(&self, handoff: &Stored) -> bool {
        handoff.entry.branch() == self.branch.as_deref()
    }

    fn is_live_on_topic(&self, handoff: &Stored) -> bool {
        if handoff.scope != self.scope || !handoff.entry.status.in_force() {
            return false;
        }
        match (&self.topic, Handoff::of(&handoff.entry).topic) {
            (Some(wanted), Some(own)) => name::slug(wanted) == name::slug(&own),
            _ => true,
        }
    }

    fn is_merged(&self, handoff: &Stored) -> Result<bool> {
        let repo = &self.project.repo;
        match repo.default_branch()? {
            Some(default) => Ok(repo.find(default.tip, &handoff.path)?.is_some()),
            None => Ok(false),
        }
    }
}
