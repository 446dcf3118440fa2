//! What agent hosts call: the brief at the start, a file's entries when it is touched, and
//! reminders at the end.

use anyhow::Result;

use super::answer::Shape;
use super::payload::{Event, Payload};
use super::projects;
use super::session::Session;
use crate::ops::setup::hosts::Host;
use crate::project::Project;
use crate::ui::text::brief::DEFAULT_BUDGET;

/// What to print. `event` is for a host whose payload does not name it.
pub fn run(mut host: Host, event: Option<&str>) -> Result<Option<String>> {
    let payload = Payload::read()?;
    let event_name = payload.event_name().or(event).unwrap_or_default();
    let Some(event) = Event::named(event_name) else {
        log::debug!("the event {event_name:?} is not one that we answer");
        return Ok(None);
    };
    let folders = payload.folders()?;
    let projects = projects::in_folders(&folders)?;
    log::debug!(
        "{event_name} in {folders:?}, of which {} have a memory",
        projects.len()
    );

    // Cursor runs Claude's hooks beside its own.
    if host == Host::Claude && payload.is_from_cursor() {
        let has_own_hooks = |project: &Project| Host::Cursor.is_set_up(&project.repo);
        if projects.iter().any(has_own_hooks) {
            return Ok(None);
        }
        host = Host::Cursor;
    }
    let shape = Shape::of(host, &payload);
    let id = payload.session().map(|id| format!("{} {id}", host.name()));
    let session = Session::new(host, id, projects);

    Ok(match event {
        Event::Start => session
            .start(DEFAULT_BUDGET / shape.copies())?
            .map(|brief| shape.context(event_name, &brief)),
        Event::ToolUsed => session
            .touch(&payload.files(&folders), &folders, payload.is_reading())?
            .map(|entries| shape.context(event_name, &entries)),
        Event::Stop if payload.is_ordinary_stop() => session
            .reminder(payload.transcript().as_deref())?
            .map(|reason| shape.go_on(event_name, &reason)),
        Event::Stop => None,
    })
}
