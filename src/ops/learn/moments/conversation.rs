//! Follows a conversation from event to event.
//!
//! It can be stored at any point and taken up later, which is how a transcript that has grown is
//! read from where it ended.

use std::collections::VecDeque;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::commands::{self, Failure};
use super::prose;
use super::weigh::{self, Setting};
use crate::base::text::{clip, one_line, stable_digest, whole_words};
use crate::ops::learn::candidate::{MAX_FILES, Reason};
use crate::ops::learn::event::{Call, Event, Outcome, Record};
use crate::ops::learn::passwords::redacted;

/// How many calls can wait for their results at once.
const MAX_OPEN_CALLS: usize = 16;
/// So many commands later, a failure has nothing to do with what is run.
const COMMANDS_TO_MEND: usize = 3;
const LONGEST_QUEUE: usize = 20;
const MAX_COMMAND_BYTES: usize = 2000;
const MESSAGE_BYTES: usize = 3000;
const CONTEXT_BYTES: usize = 160;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moment {
    pub reason: Reason,
    pub quote: String,
    /// All of the user's own words, if the quote has only some.
    pub message: Option<String>,
    pub context: Option<String>,
    pub reply: Option<String>,
    /// The files that the agent was changing, as it named them.
    pub files: Vec<String>,
    pub folder: Option<String>,
    pub time: Option<String>,
    pub line: Option<u64>,
    /// How likely it is to hold beyond its conversation. See `weigh`.
    pub weight: f64,
    turn: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Conversation {
    pub moments: Vec<Moment>,
    turn: u32,
    /// A digest of the words with which the user has corrected the agent in this turn.
    correction: Option<u64>,
    folder: Option<String>,
    time: Option<String>,
    line: Option<u64>,
    /// What the agent has done since the user last spoke. The latest file comes first.
    last_reply: String,
    edited: Vec<String>,
    /// The user stopped the agent, or refused a call without a word. What they say next is why.
    stopped: Option<Stop>,
    /// The last moment is from the user's last words, and the agent has not answered them yet.
    awaits_reply: bool,
    open_calls: VecDeque<(String, Call)>,
    /// What the last few commands came to, since the last edit.
    failures: VecDeque<Option<Failure>>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Stop {
    Interrupted,
    Refused(Call),
}

impl Conversation {
    pub fn hear(&mut self, record: Record, line: Option<u64>) {
        if record.folder.is_some() && record.folder != self.folder {
            // The new folder may be another project's, and so may the old one.
            self.folder = record.folder;
            self.forget_context();
        }
        (self.time, self.line) = (record.time, line);
        for event in record.events {
            match event {
                Event::Prompt(text) => self.hear_prompt(&text),
                Event::Interjection(text) => {
                    if let Some(typed) = prose::typed(&text) {
                        self.hear_user(&typed, None);
                    }
                }
                Event::Reply(text) => self.hear_reply(text),
                Event::Call { id, call } => self.hear_call(id, call),
                Event::Result { id, outcome } => self.hear_result(&id, outcome),
                Event::Interrupted => {
                    self.stopped.get_or_insert(Stop::Interrupted);
                }
                Event::Undone(turns) => {
                    let last_kept = self.turn.saturating_sub(turns);
                    self.moments.retain(|moment| moment.turn <= last_kept);
                    (self.turn, self.correction) = (last_kept, None);
                    self.awaits_reply = false;
                }
            }
        }
    }

    /// The ids of the commands whose results are still to come. Of other calls only a refusal
    /// matters.
    pub fn awaited(&self) -> impl Iterator<Item = &str> {
        let commands = self
            .open_calls
            .iter()
            .filter(|(_, call)| matches!(call, Call::Run(_)));
        commands.map(|(id, _)| id.as_str())
    }

    pub fn correction(&self) -> Option<u64> {
        self.correction
    }

    /// Drops all that was said or done in a folder that is not wanted.
    pub fn keep_only_in(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let count = self.moments.len();
        self.moments
            .retain(|moment| moment.folder.as_deref().is_none_or(&is_wanted));
        self.awaits_reply &= self.moments.len() == count;
        if self
            .folder
            .as_deref()
            .is_some_and(|folder| !is_wanted(folder))
        {
            self.forget_context();
            self.correction = None;
        }
    }

    fn forget_context(&mut self) {
        self.last_reply.clear();
        self.edited.clear();
        self.open_calls.clear();
        self.failures.clear();
        (self.stopped, self.awaits_reply) = (None, false);
    }

    /// Takes the credentials out of what has not been needed yet, and so is still as it was read.
    pub fn prepare_for_keeping(&mut self) {
        self.last_reply = prose::ending(&self.last_reply, CONTEXT_BYTES).unwrap_or_default();
        let open = self.open_calls.iter_mut().map(|(_, call)| call);
        let refused = self.stopped.iter_mut().filter_map(|stop| match stop {
            Stop::Refused(call) => Some(call),
            Stop::Interrupted => None,
        });
        for call in open.chain(refused) {
            if let Call::Run(command) = call {
                *command = redacted(command);
            }
        }
        for failure in self.failures.iter_mut().flatten() {
            failure.command = redacted(&failure.command);
        }
    }

    fn hear_prompt(&mut self, text: &str) {
        let Some(typed) = prose::typed(text) else {
            return;
        };
        self.turn += 1;
        self.correction = None;
        let stop = self.stopped.take();
        self.hear_user(&typed, stop);
        self.last_reply.clear();
        self.edited.clear();
    }

    fn hear_user(&mut self, typed: &str, stop: Option<Stop>) {
        let setting = match &stop {
            Some(Stop::Refused(_)) => Setting::Refusal,
            Some(Stop::Interrupted) => Setting::Interruption,
            None if self.turn <= 1 && self.last_reply.is_empty() => Setting::Opening,
            None => Setting::Answer,
        };
        let verdict = weigh::message(typed, setting);
        if verdict.is_correction {
            self.correction = Some(stable_digest(&[one_line(typed).as_bytes()]));
        }
        self.awaits_reply = false;
        let Some(passage) = verdict.passage else {
            return;
        };
        let mut moment = self.moment(passage.reason, passage.text, passage.weight);
        let message = clip(&one_line(typed), MESSAGE_BYTES).into_owned();
        moment.message = Some(message).filter(|message| *message != moment.quote);
        moment.files.clone_from(&self.edited);
        moment.context = match stop {
            Some(Stop::Refused(Call::Edit(files))) => {
                moment.files = files;
                Some("An edit was refused.".to_owned())
            }
            Some(Stop::Refused(Call::Run(command))) => {
                Some(format!("Refused: {}", shown(&command)))
            }
            Some(Stop::Refused(Call::Other(tool))) => Some(format!("Refused: {}", shown(&tool))),
            _ => prose::ending(&self.last_reply, CONTEXT_BYTES).map(|it| format!("Agent: {it}")),
        };
        // A message that waited in the queue is written again when its turn comes.
        let mut recent = self.moments.iter().enumerate().rev().take(LONGEST_QUEUE);
        if let Some((place, _)) = recent.find(|(_, earlier)| earlier.quote == moment.quote) {
            self.moments.remove(place);
        }
        self.moments.push(moment);
        self.awaits_reply = true;
    }

    fn hear_reply(&mut self, text: String) {
        if std::mem::take(&mut self.awaits_reply)
            && let Some(moment) = self.moments.last_mut()
        {
            moment.reply = prose::opening(&text, CONTEXT_BYTES);
        }
        self.last_reply = text;
        // The agent went on, so the next prompt answers this and not what was refused.
        self.stopped = None;
    }

    fn hear_call(&mut self, id: String, mut call: Call) {
        match &mut call {
            Call::Edit(files) => {
                files.truncate(MAX_FILES);
                self.edited.retain(|file| !files.contains(file));
                self.edited.splice(0..0, files.iter().cloned());
                self.edited.truncate(MAX_FILES);
                // If the command works after this, the edit may be why.
                self.failures.clear();
            }
            Call::Run(command) => {
                if command.contains("memory remember") {
                    self.correction = None;
                }
                *command = whole_words(command, MAX_COMMAND_BYTES).to_owned();
            }
            Call::Other(tool) if tool.ends_with("memory_remember") => self.correction = None,
            Call::Other(_) => {}
        }
        self.open_calls.push_front((id, call));
        self.open_calls.truncate(MAX_OPEN_CALLS);
    }

    fn hear_result(&mut self, id: &str, outcome: Outcome) {
        let place = self.open_calls.iter().position(|(open, _)| open == id);
        let Some((_, call)) = place.and_then(|place| self.open_calls.remove(place)) else {
            return;
        };
        match (outcome, call) {
            (Outcome::Refused(Some(reason)), call) => {
                if let Some(typed) = prose::typed(&reason) {
                    self.hear_user(&typed, Some(Stop::Refused(call)));
                }
            }
            (Outcome::Refused(None), call) => self.stopped = Some(Stop::Refused(call)),
            (Outcome::Failed(cause), Call::Run(command)) => {
                self.note_command(Some(Failure { command, cause }));
            }
            (Outcome::Worked, Call::Run(command)) => self.hear_success(&command),
            _ => {}
        }
    }

    fn hear_success(&mut self, command: &str) {
        let mut failures = self.failures.iter().flatten();
        let mended =
            failures.find_map(|failure| Some((failure, commands::mends(failure, command)?)));
        let Some((failure, weight)) = mended else {
            return self.note_command(None);
        };
        let mut moment = self.moment(Reason::Command, shown(command), weight);
        if let Some(elsewhere) = commands::folder(command) {
            let from = Path::new(self.folder.as_deref().unwrap_or_default());
            moment.folder = Some(from.join(elsewhere).to_string_lossy().into_owned());
        }
        moment.context = Some(format!("This had failed: {}", shown(&failure.command)));
        self.moments.push(moment);
        self.awaits_reply = false;
        self.failures.clear();
    }

    fn note_command(&mut self, failure: Option<Failure>) {
        self.failures.push_front(failure);
        self.failures.truncate(COMMANDS_TO_MEND);
    }

    fn moment(&self, reason: Reason, quote: String, weight: f64) -> Moment {
        Moment {
            reason,
            quote,
            message: None,
            context: None,
            reply: None,
            files: Vec::new(),
            folder: self.folder.clone(),
            time: self.time.clone(),
            line: self.line,
            weight,
            turn: self.turn,
        }
    }
}

/// A command's first line. The rest may be a file that it writes.
fn shown(command: &str) -> String {
    let command = redacted(command).replace("\\\n", " ");
    let first_line = one_line(command.trim().lines().next().unwrap_or_default());
    clip(&first_line, CONTEXT_BYTES).into_owned()
}
