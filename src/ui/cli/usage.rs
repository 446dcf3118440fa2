//! What is printed when the command line is not run: a mistake in it, the help, or the version.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::terminal::Ui;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::one_line;
use crate::model::secret;

/// Our commands, and other tools' names for them.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("remember", &["add", "new", "create", "save", "note"]),
    ("recall", &["search", "find", "grep", "query"]),
    ("forget", &["rm", "remove", "delete", "archive"]),
    ("list", &["ls"]),
];

/// Returns the exit status.
pub fn report(mut error: clap::Error, args: &[OsString]) -> u8 {
    add_tip(&mut error);
    let text = error.render().to_string();
    let was_asked_for = matches!(
        error.kind(),
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion
    );
    if !was_asked_for && wants_json(args) {
        let first_paragraph = text.split("\n\n").next().unwrap_or_default();
        let message = one_line(first_paragraph.trim_start_matches("error: "));
        let failure = Code::Usage.because(message, remedy!["see ", Command::memory("help")]);
        return Ui::new(true).finish(Err(failure));
    }

    // The message may repeat what was typed.
    let redacted = secret::redact(&text);
    if !was_asked_for && redacted != text {
        Ui::new(false).note(redacted.trim_end());
    } else if let Err(failure) = error.print() {
        // Most often the help was piped to `head`.
        log::warn!("cannot print the usage: {failure}");
    }
    if was_asked_for {
        0
    } else {
        Code::Usage.exit_status()
    }
}

fn wants_json(args: &[OsString]) -> bool {
    let mut options = args.iter().take_while(|arg| *arg != "--");
    options.any(|arg| arg == "--json")
}

/// Adds what clap cannot know: other tools' names for our commands, and that a text needs quotes.
fn add_tip(error: &mut clap::Error) {
    let tip = if let Some(ours) = meant_command(error) {
        error.remove(ContextKind::SuggestedSubcommand);
        format!("the command for that is `{}`", Command::memory(ours))
    } else if is_stray_word(error) {
        "a text of several words needs quotes".to_owned()
    } else {
        return;
    };
    let tips = ContextValue::StyledStrs(vec![tip.into()]);
    error.insert(ContextKind::Suggested, tips);
}

fn meant_command(error: &clap::Error) -> Option<&'static str> {
    let typed = error.get(ContextKind::InvalidSubcommand)?.to_string();
    // Under `task` or `brain`, such a word would mean something else.
    let usage = error.get(ContextKind::Usage)?.to_string();
    if !usage.contains("git memory [OPTIONS] [COMMAND]") {
        return None;
    }
    let mut synonyms = SYNONYMS.iter();
    let (ours, _) = synonyms.find(|(_, theirs)| theirs.contains(&typed.as_str()))?;
    Some(ours)
}

fn is_stray_word(error: &clap::Error) -> bool {
    let typed = error.get(ContextKind::InvalidArg);
    error.kind() == ErrorKind::UnknownArgument
        && typed.is_some_and(|word| !word.to_string().starts_with('-'))
}
