//! A hook's answer, in the shape that its host reads.

use serde_json::json;

use super::payload::Payload;
use crate::ops::setup::hosts::Host;
use crate::ui::text::context::quoted;

/// Hosts cut what is longer than 10,000.
const MAX_BYTES: usize = 9_500;

#[derive(Clone, Copy)]
pub struct Shape {
    host: Host,
    /// VS Code runs Copilot's hooks and Claude's, and reads only `hookSpecificOutput`. Copilot CLI
    /// can send the same payload and reads the top level, so such a payload is answered in both
    /// places.
    may_be_vs_code: bool,
}

impl Shape {
    pub fn of(host: Host, payload: &Payload) -> Shape {
        let may_be_vs_code = match host {
            Host::Copilot => payload.event_name().is_some(),
            Host::Claude => payload.has_timestamp(),
            _ => false,
        };
        Shape {
            host,
            may_be_vs_code,
        }
    }

    /// How many times an answer holds its context.
    pub fn copies(self) -> usize {
        if self.host == Host::Copilot && self.may_be_vs_code {
            2
        } else {
            1
        }
    }

    /// Adds text to the agent's context.
    pub fn context(self, event: &str, text: &str) -> String {
        let text = quoted(text, MAX_BYTES / self.copies());
        let specific = json!({"hookEventName": event, "additionalContext": text});
        let answer = match self.host {
            Host::Opencode => return text,
            Host::Cursor => json!({"additional_context": text}),
            Host::Copilot if self.may_be_vs_code => {
                json!({"additionalContext": text, "hookSpecificOutput": specific})
            }
            Host::Copilot => json!({"additionalContext": text}),
            Host::Claude | Host::Codex | Host::Gemini => json!({"hookSpecificOutput": specific}),
        };
        answer.to_string()
    }

    /// Gives an agent that is about to stop one more turn.
    pub fn go_on(self, event: &str, reason: &str) -> String {
        let mut answer = match self.host {
            Host::Cursor => json!({"followup_message": reason}),
            Host::Gemini => json!({"decision": "deny", "reason": reason}),
            _ => json!({"decision": "block", "reason": reason}),
        };
        if self.may_be_vs_code {
            answer["hookSpecificOutput"] =
                json!({"hookEventName": event, "decision": "block", "reason": reason});
        }
        answer.to_string()
    }
}
