//! All that has been read of one transcript, and how to go on from there.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::lines::{self, Bookmark, Line};
use super::ownership::Origin;
use super::{claude, codex, gemini, json};
use crate::base::files::read_plain;
use crate::ops::learn::event::{Agent, Record};
use crate::ops::learn::moments::Conversation;

const MAX_PATH_BYTES: u64 = 4096;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    pub conversation: Conversation,
    /// The lines that were too long, or were not JSON.
    pub skipped_lines: u64,
    bookmark: Bookmark,
}

/// Reads only as far as it takes to learn where a conversation began. There is no origin if it has
/// not begun, or if no person takes part in it.
pub fn origin(agent: Agent, path: &Path) -> Result<Option<Origin>> {
    if agent == Agent::Gemini {
        return origin_of_chat(path);
    }
    let mut origin = None;
    let (mut has_records, mut has_lines) = (false, false);
    lines::read(path, Bookmark::default(), |line| {
        has_lines = true;
        let Line::Whole { bytes, .. } = line else {
            return ControlFlow::Continue(());
        };
        let Ok(records) = records(agent, bytes) else {
            return ControlFlow::Continue(());
        };
        has_records = true;
        for record in records {
            if let Some(path) = record.folder {
                let commit = record.commit;
                origin = (!record.is_between_agents).then_some(Origin::Folder { path, commit });
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    })?;
    ensure!(
        has_records || !has_lines,
        "none of its lines is a JSON record"
    );
    Ok(origin)
}

/// A chat is in `PROJECT/chats/`.
fn origin_of_chat(path: &Path) -> Result<Option<Origin>> {
    let Some(project) = path.ancestors().nth(2) else {
        return Ok(None);
    };
    Ok(
        match read_plain(&project.join(".project_root"), MAX_PATH_BYTES)? {
            Some(root) => Some(Origin::Folder {
                path: String::from_utf8_lossy(&root).trim().to_owned(),
                commit: None,
            }),
            None => project
                .file_name()
                .map(|name| Origin::Hashed(name.to_string_lossy().into_owned())),
        },
    )
}

impl Reading {
    /// Reads what has been added, or all of a file that was rewritten. Returns how many bytes that
    /// was.
    pub fn go_on(&mut self, agent: Agent, path: &Path) -> Result<u64> {
        if agent == Agent::Gemini || !self.bookmark.still_holds(path)? {
            *self = Reading::default();
        }
        let bytes = if agent == Agent::Gemini {
            let chat = gemini::read(path)?;
            self.skipped_lines = chat.skipped_lines;
            for (line, record) in chat.records {
                self.conversation.hear(record, line);
            }
            path.metadata()?.len()
        } else {
            let from = self.bookmark;
            self.bookmark = lines::read(path, from, |line| {
                self.take(agent, line);
                ControlFlow::Continue(())
            })?;
            self.bookmark.offset - from.offset
        };
        self.conversation.prepare_for_keeping();
        Ok(bytes)
    }

    fn take(&mut self, agent: Agent, line: Line<'_>) {
        let Line::Whole { number, bytes } = line else {
            self.skipped_lines += 1;
            return;
        };
        let can_skip = match agent {
            Agent::Claude => claude::can_skip(bytes, self.conversation.awaited()),
            _ => codex::can_skip(bytes),
        };
        if can_skip {
            return;
        }
        match records(agent, bytes) {
            Ok(records) => {
                for record in records {
                    self.conversation.hear(record, Some(number));
                }
            }
            Err(_) => self.skipped_lines += 1,
        }
    }
}

/// For the hosts that write a record on each line. Claude Code at times leaves out the line end
/// between two.
fn records(agent: Agent, line: &[u8]) -> serde_json::Result<Vec<Record>> {
    let record = match agent {
        Agent::Claude => claude::record,
        _ => codex::record,
    };
    match record(line) {
        Ok(only) => Ok(vec![only]),
        Err(_) => json::values_in(line)?.into_iter().map(record).collect(),
    }
}
