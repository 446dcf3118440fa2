//! What is printed when the command line is not run: a mistake in it, the help, or the version.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::terminal::Ui;
use super::tips::Typed;
use crate::base::error::Code;
use crate::base::remedy::remedy;
use crate::base::text::one_line;
use crate::model::secret;

/// Returns the exit status.
pub fn report(error: clap::Error, args: &[OsString]) -> u8 {
    if matches!(
        error.kind(),
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion
    ) {
        print(&error);
        return 0;
    }
    let typed = Typed::of(args);
    let tip = typed.tip(&error);
    let help = typed.help();
    let error = with_tip(without_pointer_to_help(error), tip.as_deref());
    let text = error.render().to_string();
    if wants_json(args) {
        let first_paragraph = text.split("\n\n").next().unwrap_or_default();
        let message = one_line(first_paragraph.trim_start_matches("error: "));
        let tip = tip.map(|tip| tip + "; ").unwrap_or_default();
        let failure = Code::Usage.because(message, remedy![tip, "see ", help]);
        return Ui::new(true).finish(Err(failure));
    }

    let ui = Ui::new(false);
    // The message may repeat what was typed.
    let redacted = secret::redact(&text);
    if redacted == text {
        print(&error);
    } else {
        ui.note(redacted.trim_end());
    }
    if error.kind() != ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        ui.note(format!("\nFor more information, try `{help}`."));
    }
    Code::Usage.exit_status()
}

fn print(error: &clap::Error) {
    if let Err(failure) = error.print() {
        // Most often the help was piped to `head`.
        log::warn!("cannot print the usage: {failure}");
    }
}

/// Clap ends with "try '--help'". Git hands `git memory --help` to man, which may have no page.
fn without_pointer_to_help(error: clap::Error) -> clap::Error {
    error.with_cmd(&clap::Command::default().disable_help_flag(true))
}

/// Our tip takes the place of clap's, which go by spelling alone.
fn with_tip(mut error: clap::Error, tip: Option<&str>) -> clap::Error {
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedSubcommand);
        error.remove(ContextKind::SuggestedArg);
        let tips = ContextValue::StyledStrs(vec![tip.to_owned().into()]);
        error.insert(ContextKind::Suggested, tips);
    }
    error
}

fn wants_json(args: &[OsString]) -> bool {
    let mut options = args.iter().take_while(|arg| *arg != "--");
    options.any(|arg| arg == "--json")
}
