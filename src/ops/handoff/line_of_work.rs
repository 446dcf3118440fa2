//! The line of work that a handoff belongs to: one person's, on one branch and topic. It decides
//! whether `handoff` updates an entry or writes a new one, and which one that follows.

use anyhow::Result;

use crate::model::handoff::Handoff;
use crate::model::name;
use crate::project::{Project, handoffs};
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
                && !handoffs::is_merged(self.project, handoff)?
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

    /// Whether the steps of the handoff that this one follows are still about this work. Once a
    /// handoff is merged, they are so only under the same topic, or on the default branch itself.
    pub fn continues(&self, handoff: &Stored) -> Result<bool> {
        let project = self.project;
        let is_left_over = handoffs::is_left_over(project, handoff)?;
        if !is_left_over && !handoffs::is_merged(project, handoff)? {
            return Ok(true);
        }
        Ok(match self.topic {
            Some(_) => Handoff::of(&handoff.entry).topic.is_some(),
            None => !is_left_over && self.is_on_branch(handoff),
        })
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
}
