//! What happens in a conversation, in the same terms for every host.
//!
//! No event holds a tool's output, so none can reach a digest.

use serde::{Deserialize, Serialize};

/// A host may write the answer of our own end-of-turn hook down as a prompt. Each has these words.
pub const OUR_REMINDER: &str = "This reminder comes once";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
}

/// The events of one record of a transcript.
#[derive(Default)]
pub struct Record {
    /// Where the agent stood, if the record says so.
    pub folder: Option<String>,
    /// What that folder had checked out, if the record says so.
    pub commit: Option<String>,
    /// The record opens a conversation in which another agent plays the user.
    pub is_between_agents: bool,
    /// As the host wrote it.
    pub time: Option<String>,
    pub events: Vec<Event>,
}

pub enum Event {
    /// A message in the user's name, which begins a turn.
    Prompt(String),
    /// A message that the user sent while the agent was at work.
    Interjection(String),
    Reply(String),
    Call {
        id: String,
        call: Call,
    },
    Result {
        id: String,
        outcome: Outcome,
    },
    Interrupted,
    /// The user took back this many turns.
    Undone(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Call {
    Edit(Vec<String>),
    Run(String),
    /// Any other tool, by its name.
    Other(String),
}

pub enum Outcome {
    Worked,
    Failed(Cause),
    /// With the user's reason, if the host has a place for one.
    Refused(Option<String>),
    /// It is still running, or the host did not say.
    Unknown,
}

/// Why a command failed, as far as its output tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// The program did not understand its arguments.
    Usage,
    /// A program, a package, a setting or a permission was missing.
    Setup,
    Other,
}

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Agent::Claude => "Claude Code",
            Agent::Codex => "Codex",
            Agent::Gemini => "Gemini CLI",
        }
    }
}

impl Cause {
    pub fn of_output(output: &str) -> Cause {
        const SETUP: [&str; 15] = [
            "command not found",
            ": not found",
            "is not recognized as",
            "no module named",
            "cannot find module",
            "not installed",
            "is not set",
            "must be set",
            "environment variable",
            "not trusted",
            "permission denied",
            "connection refused",
            "externally-managed",
            "requires the feature",
            "build constraints",
        ];
        const USAGE: [&str; 10] = [
            "unknown flag",
            "unknown option",
            "unknown command",
            "unrecognized",
            "unexpected argument",
            "invalid option",
            "usage:",
            "missing script",
            "no rule to make target",
            "no such command",
        ];
        // A program that cannot start says so at once. Further down, it is a test that speaks.
        let opening = output[..output.floor_char_boundary(1000)].to_lowercase();
        if SETUP.iter().any(|sign| opening.contains(sign)) {
            Cause::Setup
        } else if USAGE.iter().any(|sign| opening.contains(sign)) {
            Cause::Usage
        } else {
            Cause::Other
        }
    }
}
