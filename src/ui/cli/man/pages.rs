//! The text of the man pages, from the definition of the commands.

use std::io;

use clap::CommandFactory;
use clap_mangen::roff::{Roff, roman};

use crate::ui::cli::{Cli, examples};

/// The page that `git memory --help` opens.
pub const MAIN: &str = "git-memory.1";
pub const EXAMPLES_HEADING: &str = "EXAMPLES";

pub struct ManPage {
    pub file_name: String,
    pub text: String,
}

pub fn main() -> io::Result<ManPage> {
    render(&definition())
}

/// The main page comes last, so that an installation which was cut short counts as missing.
pub fn all() -> io::Result<Vec<ManPage>> {
    let mut pages = Vec::new();
    collect(&definition(), &mut pages)?;
    Ok(pages)
}

fn definition() -> clap::Command {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    command
}

fn collect(command: &clap::Command, pages: &mut Vec<ManPage>) -> io::Result<()> {
    for subcommand in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        collect(subcommand, pages)?;
    }
    pages.push(render(command)?);
    Ok(())
}

fn render(command: &clap::Command) -> io::Result<ManPage> {
    let source = concat!("git-memory ", env!("CARGO_PKG_VERSION"));
    let man = clap_mangen::Man::new(command.clone()).source(source);
    let mut bytes = Vec::new();
    man.render(&mut bytes)?;
    let mut text = String::from_utf8_lossy(&bytes).into_owned();
    if let Some(examples) = command.get_bin_name().and_then(examples::of) {
        text += &examples_section(examples);
    }
    Ok(ManPage {
        file_name: man.get_filename(),
        text,
    })
}

/// clap_mangen would run the examples' lines together into one paragraph.
fn examples_section(examples: &str) -> String {
    let mut roff = Roff::new();
    roff.control("SH", [EXAMPLES_HEADING]).control("nf", []);
    for line in examples.lines() {
        roff.text([roman(line)]);
    }
    // Unlike `to_roff`, this keeps apostrophes straight, so that a command can be copied.
    roff.control("fi", []).render()
}
